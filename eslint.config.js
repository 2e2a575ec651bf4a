import js from "@eslint/js";
import globals from "globals";

const textStaysText = "Put text in through fill() or textContent.";

export default [
  { ignores: ["build*/", "var/", "test-results/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
  {
    files: ["html/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-globals": ["error", { name: "fetch", message: "Requests go through api.js." }],
      "no-restricted-properties": [
        "error",
        { property: "innerHTML", message: textStaysText },
        { property: "outerHTML", message: textStaysText },
        { property: "insertAdjacentHTML", message: textStaysText },
      ],
    },
  },
  { files: ["html/js/lib/api.js"], rules: { "no-restricted-globals": "off" } },
];
