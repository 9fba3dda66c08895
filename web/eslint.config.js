// Run from the repository's root, so that it reaches the backend's JavaScript too.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["**/pkg"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["**/*processor.js"], languageOptions: { globals: globals.audioWorklet } },
  { ignores: ["**/*processor.js"], languageOptions: { globals: globals.browser } },
  {
    files: ["web/{serve,bench/run,tests/support/{browser,suite}}.js"],
    languageOptions: { globals: globals.node },
  },
  {
    // These are the globals that the tests give their pages.
    files: ["**/*.test.js"],
    languageOptions: {
      globals: { wasm: false, Tap: false, tap: false, player: false, context: false },
    },
  },
];
