// Between instants and what the clocks show in a time zone, such as "2027-03-14T02:30".

const DAY_MS = 86_400_000;

/**
 * @param {number} instant
 * @param {string} timeZone
 */
export function wallTime(instant, timeZone) {
  // Swedish dates are written as ISO 8601 has them.
  return new Date(instant).toLocaleString("sv", { timeZone }).replace(" ", "T").slice(0, 16);
}

/**
 * The instants at which a zone's clocks show a time, earliest first: none if they skip it, and
 * two if they repeat it.
 * @param {string} wall
 * @param {string} timeZone
 */
export function instantsAt(wall, timeZone) {
  const asUtc = Date.parse(`${wall}Z`);
  // A change of the clocks near this time lies between the day before and the day after.
  const offsets = [asUtc - DAY_MS, asUtc + DAY_MS].map(
    (instant) => Date.parse(`${wallTime(instant, timeZone)}Z`) - instant,
  );
  return [...new Set(offsets)]
    .map((offset) => asUtc - offset)
    .filter((instant) => wallTime(instant, timeZone) === wall);
}
