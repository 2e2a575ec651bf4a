/** The secret of the mailed link that opened this page, or null. */
export const token = new URLSearchParams(location.hash.slice(1)).get("token");

// Opening another link in the same tab changes only what follows the #.
addEventListener("hashchange", () => location.reload());
