// What a sale asks of those who buy or enter.

/** @import {Account, Gates, Sale} from "../types.js" */
import { isProblem } from "../lib/api.js";
import { prove } from "../lib/background.js";
import { fill } from "../lib/dom.js";
import { duration, inOneLine } from "../lib/format.js";
import { loadAccount } from "../lib/page.js";
import { explain, t, tOr } from "../lib/text.js";

const CONFIRMATION_POLL_MS = 5000;

/** @param {Gates} gates */
export function showGates({ invite_only, min_account_age_s, email_required }) {
  const conditions = [
    invite_only && t("gate.invite"),
    min_account_age_s && t("gate.account_age", { time: duration(min_account_age_s) }),
    email_required && t("gate.email"),
  ];
  fill({ gates: inOneLine(...conditions) });
}

/**
 * Asks for an address in good time. Its link may be opened on another device, and reading the
 * account is what then gives this one a token that passes.
 * @param {Account | null} account
 */
export function askForEmail(account) {
  const lacksOne = account?.role === "buyer" && !account.email;
  fill({ "confirm-email": lacksOne });
  if (!lacksOne || !account.pending_email) return;
  setTimeout(
    async () => askForEmail(await loadAccount().catch(() => account)),
    CONFIRMATION_POLL_MS,
  );
}

/**
 * @param {Sale} sale
 * @param {Promise<Account | null>} accountLoad
 */
async function proveFor({ id, work_bits }, accountLoad) {
  const account = await accountLoad;
  if (!work_bits || account?.role !== "buyer") return undefined;
  fill({ proof: t("gate.proof.working") });
  const proof = await prove(`sale:${id}:${account.id}`, work_bits);
  fill({ proof: t("gate.proof.ready") });
  return proof;
}

/**
 * Starts on the sale's proof of work at once, so that it is ready when the countdown ends.
 * @param {Sale} sale
 * @param {Promise<Account | null>} accountLoad
 * @returns {() => Promise<string | undefined>} gives the proof, and starts afresh if that has failed
 */
export function startProof(sale, accountLoad) {
  if (!sale.work_bits) return async () => undefined;
  let proof = proveFor(sale, accountLoad);
  proof.catch(() => fill({ proof: false }));
  return () => (proof = proof.catch(() => proveFor(sale, loadAccount())));
}

/**
 * @param {unknown} error
 * @param {string} context as for `explain`
 */
export function explainRefusal(error, context) {
  return isProblem(error, "forbidden") && error.gate
    ? tOr(`gate.refused.${error.gate}`, error.message)
    : explain(error, context);
}
