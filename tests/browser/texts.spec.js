import { readFileSync, readdirSync } from "node:fs";
import { expect, test, textsOf } from "./support/fixtures.js";

const HTML = new URL("../../html/", import.meta.url);

const placeholders = (texts) =>
  Object.fromEntries(
    Object.entries(texts).map(([key, text]) => [key, text.match(/\{\w+\}/g)?.sort()]),
  );

test("both languages have the same texts, with the same placeholders", () => {
  expect(placeholders(textsOf("zh"))).toStrictEqual(placeholders(textsOf("en")));
});

test("every text that a page names exists", () => {
  const keys = readdirSync(HTML, { recursive: true })
    .filter((file) => /\.(html|js)$/.test(file))
    .flatMap((file) => [
      ...readFileSync(new URL(file, HTML), "utf8").matchAll(/(?:\bt\(|data-t[\w-]*=)"([^"]+)"/g),
    ])
    .map(([, key]) => key);
  const texts = textsOf("en");
  expect(keys).toContain("buy.busy");
  expect(keys.filter((key) => !(key in texts))).toEqual([]);
});
