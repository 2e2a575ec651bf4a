// RSA keys for the fakes. Making one takes longer than starting a shop, so they are kept.

import { createPrivateKey, createPublicKey, generateKeyPairSync } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const FOLDER = fileURLToPath(new URL("../../node_modules/.cache/seckill", import.meta.url));

export function keysOf(owner) {
  const path = `${FOLDER}/${owner}.pem`;
  if (!existsSync(path)) {
    const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
    const draft = `${path}.${process.pid}`; // Other fakes may be starting too.
    mkdirSync(FOLDER, { recursive: true });
    writeFileSync(draft, privateKey.export({ type: "pkcs8", format: "pem" }));
    renameSync(draft, path);
  }
  const privateKey = createPrivateKey(readFileSync(path));
  return { privateKey, publicKey: createPublicKey(privateKey) };
}
