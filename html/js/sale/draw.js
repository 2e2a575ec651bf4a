// The card by which anybody checks a draw.

/** @import {Draw, DrawRecord} from "../types.js" */
import { download } from "../lib/api.js";
import { inBackground } from "../lib/background.js";
import { fill } from "../lib/dom.js";
import { pressed } from "../lib/forms.js";
import { t } from "../lib/text.js";

/**
 * The commitment as this browser first saw it: a record that fits only itself proves nothing.
 * @param {string} saleId
 * @param {Draw} draw
 */
function firstCommitment(saleId, draw) {
  const key = `commitment:${saleId}`;
  if (!localStorage.getItem(key)) localStorage.setItem(key, draw.commitment);
  return localStorage.getItem(key);
}

/**
 * @param {DrawRecord} record
 * @param {string | undefined} ticket
 */
function findings(record, ticket) {
  const order = record.order ?? [];
  const position = ticket ? order.indexOf(ticket) + 1 : 0;
  return [
    t("draw.sound", { count: order.length }),
    ticket && (position ? t("draw.position", { position }) : t("draw.absent")),
    record.public_value && t("draw.value", { value: record.public_value }),
  ];
}

/**
 * @param {string} path of the record
 * @param {string | null} commitment
 * @param {string | undefined} ticket
 */
async function verify(path, commitment, ticket) {
  fill({ verdict: false });
  /** @type {DrawRecord} */
  const record = await download(path);
  const fault =
    record.commitment === commitment ? await inBackground("verify-draw", record) : "commitment";
  const sentences = fault ? [t(`draw.fault.${fault}`)] : findings(record, ticket);
  const textContent = sentences.filter(Boolean).join(" ");
  fill({ verdict: { textContent, className: fault ? "error" : "notice" } });
}

/**
 * @param {string} saleId
 * @param {Draw} draw
 * @param {() => string | undefined} ownTicket
 */
export function showDraw(saleId, draw, ownTicket) {
  const path = `/api/sales/${saleId}/draw`;
  const commitment = firstCommitment(saleId, draw);
  const isListed = draw.state === "listed" || draw.state === "drawn";
  const awaitsValue = draw.state === "listed" && draw.public_source;
  fill({
    draw: true,
    "draw-state": t(awaitsValue ? "draw.awaits_value" : `draw.state.${draw.state}`),
    commitment: draw.commitment,
    "public-source": draw.public_source,
    "draw-caveat": t(draw.public_source ? "draw.caveat.value" : "draw.caveat.none"),
    verify: draw.state === "drawn" && pressed(() => verify(path, commitment, ownTicket())),
    record: isListed && { href: path, download: `draw-${saleId}.json` },
  });
}
