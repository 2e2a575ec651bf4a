import { sha256Words } from "../lib/sha256.js";

/** @param {MessageEvent<{subject: string, bits: number}>} event */
onmessage = ({ data: { subject, bits } }) => {
  // A proof for signing up counts once, so two searches must not find the same.
  const start = crypto.getRandomValues(new Uint32Array(1))[0].toString(36);
  const prefix = `${subject}:${start}-`;
  let tries = 0;
  while (Math.clz32(sha256Words(prefix + tries)[0]) < bits) tries++;
  postMessage(`${start}-${tries}`);
};
