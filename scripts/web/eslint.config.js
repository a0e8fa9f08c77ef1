// Paths are from the project's root, where scripts/test runs ESLint.

import css from "@eslint/css";
import js from "@eslint/js";

export default [
  {
    files: ["src/review/page/*.js"],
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
  { files: ["src/review/page/*.css"], language: "css/css", ...css.configs.recommended },
];
