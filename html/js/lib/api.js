// Every request that the pages make.

const REPLY_WAIT_MS = 10_000;
const LARGE_WAIT_MS = 120_000;
const LIST_LENGTH_MAX = 1000;
const TRIES_MAX = 5;
const RETRY_WAIT_MS_MAX = 10_000;

/** A refusal by the server or, with the code `network`, a reply that never came. */
export class Problem extends Error {
  /** The gate of a sale that refused, if one did. */
  gate = "";

  /** @param {string} code */
  constructor(code, detail = "", retryAfterMs = 0) {
    super(detail);
    this.code = code;
    this.retryAfterMs = retryAfterMs;
  }
}

/**
 * @param {unknown} error
 * @param {...string} codes
 * @returns {error is Problem}
 */
export function isProblem(error, ...codes) {
  return error instanceof Problem && codes.includes(error.code);
}

/**
 * Whether the same request may fare better later. It may also have taken effect already.
 * @param {unknown} error
 * @returns {error is Problem}
 */
export function isPassing(error) {
  return isProblem(error, "network", "unavailable", "busy", "rate_limited");
}

/**
 * @param {string} path
 * @param {RequestInit} request
 * @returns {Promise<any>} JSON, or the text of any other reply
 */
async function exchange(path, request, isLarge = request.body instanceof Blob) {
  const waitMs = isLarge ? LARGE_WAIT_MS : REPLY_WAIT_MS;
  let response, text;
  try {
    response = await fetch(path, { ...request, signal: AbortSignal.timeout(waitMs) });
    text = await response.text();
  } catch {
    throw new Problem("network");
  }
  const isJson = text && response.headers.get("Content-Type")?.includes("json");
  const reply = isJson ? JSON.parse(text) : text;
  if (response.ok) return reply;

  // A proxy in front of the shop may answer with a page of its own, which has no code.
  const retryAfterMs = 1000 * Number(response.headers.get("Retry-After")) || 0;
  const problem = new Problem(reply.code ?? "unavailable", reply.detail, retryAfterMs);
  throw Object.assign(problem, { gate: reply.gate ?? "" });
}

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Repeats a request that is harmless to repeat, for as long as it fails for a passing reason.
 * @template T
 * @param {() => Promise<T>} request
 * @param {(problem: Problem) => void} [onRetry]
 */
export async function persist(request, onRetry) {
  for (let tries = 1; ; tries++) {
    try {
      return await request();
    } catch (error) {
      if (!isPassing(error) || tries === TRIES_MAX || error.retryAfterMs > RETRY_WAIT_MS_MAX)
        throw error;
      onRetry?.(error);
      // The random part keeps a crowd from coming back in step.
      await sleep(error.retryAfterMs + 100 * 2 ** tries * (1 + Math.random()));
    }
  }
}

/**
 * @param {string} path
 * @param {Record<string, string | null>} query Empty values are left out.
 */
export function withQuery(path, query) {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) if (value) search.set(name, value);
  return String(search) ? `${path}?${search}` : path;
}

/**
 * @param {string} path
 * @param {Record<string, string | null>} query
 */
export function get(path, query = {}) {
  return persist(() => exchange(withQuery(path, query), {}));
}

/**
 * Gives null where the server refuses with `code`.
 * @param {string} path
 * @param {string} code
 */
export function getUnless(path, code) {
  return get(path).catch((error) => (isProblem(error, code) ? null : Promise.reject(error)));
}

/**
 * For a reply that may be many megabytes long.
 * @param {string} path
 */
export const download = (path) => exchange(path, {}, true);

/**
 * One try, never repeated.
 * @param {"GET" | "POST" | "PUT" | "PATCH" | "DELETE"} method
 * @param {string} path
 * @param {object} [body] A Blob goes as it is, anything else as JSON.
 * @param {Record<string, string>} headers
 */
export function send(method, path, body, headers = {}) {
  if (body === undefined || body instanceof Blob) return exchange(path, { method, headers, body });
  return exchange(path, {
    method,
    headers: { "Content-Type": "application/json", ...headers },
    body: JSON.stringify(body),
  });
}

/** The header that makes one action safe to send again. (`randomUUID` would need HTTPS.) */
export function newIdempotencyKey() {
  return { "Idempotency-Key": crypto.getRandomValues(new Uint32Array(4)).join("-") };
}

/**
 * Sends a list in pieces that the server takes, and adds up what `request` counts for each.
 * @param {string[]} list
 * @param {(piece: string[]) => Promise<number>} request
 */
export async function sendInPieces(list, request) {
  let sum = 0;
  for (let start = 0; start < list.length; start += LIST_LENGTH_MAX)
    sum += await request(list.slice(start, start + LIST_LENGTH_MAX));
  return sum;
}
