// SHA-256, from FIPS 180-4. The browser's own needs HTTPS, and is slow for millions of short texts.

const BLOCK_SIZE = 64;
const LENGTH_SIZE = 8;

/** @type {number[]} */
const primes = [];
for (let n = 2; primes.length < 64; n++) if (primes.every((prime) => n % prime)) primes.push(n);

/** @param {number} root */
const fractionBits = (root) => (root % 1) * 2 ** 32;
const START = Int32Array.from(primes.slice(0, 8), (prime) => fractionBits(Math.sqrt(prime)));
const ROUND_CONSTANTS = Int32Array.from(primes, (prime) => fractionBits(Math.cbrt(prime)));

const encoder = new TextEncoder();
const schedule = new Int32Array(64);
const state = new Int32Array(8);
let bytes = new Uint8Array(0);
let view = new DataView(bytes.buffer);

/**
 * @param {number} word
 * @param {number} by
 */
const rotate = (word, by) => (word >>> by) | (word << (32 - by));

/** @param {number} offset of a block in `bytes` */
function compress(offset) {
  for (let i = 0; i < 16; i++) schedule[i] = view.getInt32(offset + 4 * i);
  for (let i = 16; i < 64; i++) {
    const far = schedule[i - 15];
    const near = schedule[i - 2];
    const sigma0 = rotate(far, 7) ^ rotate(far, 18) ^ (far >>> 3);
    const sigma1 = rotate(near, 17) ^ rotate(near, 19) ^ (near >>> 10);
    schedule[i] = schedule[i - 16] + sigma0 + schedule[i - 7] + sigma1;
  }
  let { 0: a, 1: b, 2: c, 3: d, 4: e, 5: f, 6: g, 7: h } = state;
  for (let i = 0; i < 64; i++) {
    const sum0 = rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22);
    const sum1 = rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25);
    const step = (h + sum1 + ((e & f) ^ (~e & g)) + ROUND_CONSTANTS[i] + schedule[i]) | 0;
    const majority = (a & b) ^ (a & c) ^ (b & c);
    h = g;
    g = f;
    f = e;
    e = (d + step) | 0;
    d = c;
    c = b;
    b = a;
    a = (step + sum0 + majority) | 0;
  }
  const words = [a, b, c, d, e, f, g, h];
  for (let i = 0; i < 8; i++) state[i] += words[i];
}

/**
 * @param {string} text hashed as UTF-8
 * @returns {Int32Array} the digest's eight words, until the next call
 */
export function sha256Words(text) {
  const sizeMax = 3 * text.length + BLOCK_SIZE + LENGTH_SIZE;
  if (bytes.length < sizeMax) {
    bytes = new Uint8Array(sizeMax);
    view = new DataView(bytes.buffer);
  }
  const { written } = encoder.encodeInto(text, bytes);
  const size = Math.ceil((written + 1 + LENGTH_SIZE) / BLOCK_SIZE) * BLOCK_SIZE;
  bytes.fill(0, written, size)[written] = 0x80;
  view.setUint32(size - 8, Math.floor(written / 2 ** 29));
  view.setUint32(size - 4, written << 3);

  state.set(START);
  for (let offset = 0; offset < size; offset += BLOCK_SIZE) compress(offset);
  return state;
}

/** @param {string} text */
export const sha256 = (text) =>
  Array.from(sha256Words(text), (word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
