// Paths are from the project's root, where scripts/test runs ESLint.

import css from "@eslint/css";
import js from "@eslint/js";

export default [
  {
    files: ["src/**/*.js", "scripts/web/**/*.js"],
    rules: {
      ...js.configs.recommended.rules,
      // The type checker knows the browser's globals.
      "no-undef": "off",
      eqeqeq: "error",
      "prefer-const": "error",
      "max-len": ["error", 120],
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "A log's text must never become markup; use dom.js.",
        })),
      ],
    },
  },
  { files: ["src/**/*.css"], language: "css/css", ...css.configs.recommended },
  // The colours are variables of another file, components.css.
  { files: ["src/**/*.css"], rules: { "css/no-invalid-properties": ["error", { allowUnknownVariables: true }] } },
];
