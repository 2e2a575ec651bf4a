// Shipping many orders from a CSV file: first a preview, then the real thing.

import { Problem, send, withQuery } from "../lib/api.js";
import { badge, fill, find, render } from "../lib/dom.js";
import { field, onSubmit, pressed } from "../lib/forms.js";
import { explain, t } from "../lib/text.js";
import { openOfficePage } from "./office.js";

/**
 * @typedef {object} Row
 * @property {number} row
 * @property {string} order
 * @property {string} carrier
 * @property {string} tracking
 * @property {{code: string, detail: string} | null} error
 */

/** Rows with errors all show, first. The good ones are a sample. */
const GOOD_ROWS_SHOWN = 200;

const form = find("#import", HTMLFormElement);

/**
 * @param {{rows: Row[], skipped: number}} reply
 * @param {"ready" | "shipped"} outcome of the good rows
 * @returns {number} how many are good
 */
function showRows({ rows, skipped }, outcome) {
  const bad = rows.filter(({ error }) => error);
  const good = rows.filter(({ error }) => !error);
  const lines = [...bad, ...good.slice(0, GOOD_ROWS_SHOWN)].map(
    ({ row, order, carrier, tracking, error }) =>
      render("import-row", {
        row: String(row),
        order,
        carrier,
        tracking,
        error: error && explain(new Problem(error.code, error.detail), "import"),
        good: !error && badge("paid", t(`import.row.${outcome}`)),
      }),
  );
  fill({
    result: true,
    rows: lines,
    skipped: skipped > 0 && t("import.skipped", { skipped }),
    counts: t(`import.${outcome}`, { good: good.length, bad: bad.length }),
  });
  return good.length;
}

/** @param {Record<string, string>} values */
async function preview({ charset }) {
  // A copy, so that what ships is what was previewed, even if the file is saved again meanwhile.
  const [file] = field(form, "file").files ?? [];
  const csv = new Blob([await file.arrayBuffer()], { type: "text/csv" });
  /** @param {string | null} preview */
  const upload = (preview) =>
    send("POST", withQuery("/api/merchant/shipments", { charset, preview }), csv);

  async function ship() {
    showRows(await upload(null), "shipped");
    fill({ ship: false });
  }
  const good = showRows(await upload("true"), "ready");
  fill({ ship: good > 0 && pressed(ship) });
}

openOfficePage(["fulfilment"], () => {
  onSubmit(form, preview);
  form.addEventListener("change", () => fill({ result: false }));
});
