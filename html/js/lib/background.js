// Long sums, done in a web worker so that the page stays alive.

/**
 * @param {string} name of a file in workers/, which answers one message
 * @param {unknown} task
 * @returns {Promise<any>}
 */
export function inBackground(name, task) {
  const worker = new Worker(`/js/workers/${name}.js`, { type: "module" });
  return new Promise((resolve, reject) => {
    worker.onmessage = ({ data }) => resolve(data);
    worker.onerror = () => reject(new Error(`The worker ${name} failed`));
    worker.postMessage(task);
  }).finally(() => worker.terminate());
}

/**
 * A proof of work, kept for as long as the tab is, so that a reload loses no time.
 * @param {string} subject what it is for, as docs/gates.md spells it
 * @param {number} bits
 * @returns {Promise<string>}
 */
export async function prove(subject, bits) {
  const key = `proof:${subject}:${bits}`;
  const proof = sessionStorage.getItem(key) ?? (await inBackground("prove", { subject, bits }));
  sessionStorage.setItem(key, proof);
  return proof;
}
