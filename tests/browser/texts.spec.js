import { readFileSync, readdirSync } from "node:fs";
import { expect, test, textsOf } from "./support/fixtures.js";

/** What `pattern` captures, in all the pages and sources of a folder of the project. */
function foundIn(folder, pattern) {
  const root = new URL(`../../${folder}/`, import.meta.url);
  return readdirSync(root, { recursive: true })
    .filter((file) => /\.(html|js|c)$/.test(file))
    .flatMap((file) => [...readFileSync(new URL(file, root), "utf8").matchAll(pattern)])
    .map(([, found]) => found);
}

function untranslated(keys) {
  const texts = textsOf("en");
  return keys.filter((key) => !(key in texts));
}

const placeholders = (texts) =>
  Object.fromEntries(
    Object.entries(texts).map(([key, text]) => [key, text.match(/\{\w+\}/g)?.sort()]),
  );

test("both languages have the same texts, with the same placeholders", () => {
  expect(placeholders(textsOf("zh"))).toStrictEqual(placeholders(textsOf("en")));
});

test("every text that a page names exists", () => {
  const keys = foundIn("html", /(?:\bt\(|data-t[\w-]*=)"([^"]+)"/g);
  expect(keys).toContain("buy.busy");
  expect(untranslated(keys)).toEqual([]);
});

test("every action that the server logs has a text", () => {
  const actions = foundIn("fcgi/handlers", /\.action =\s+"([^"]+)"/g);
  expect(actions).toContain("order.ship");
  expect(untranslated(actions.map((action) => `log.${action}`))).toEqual([]);
});
