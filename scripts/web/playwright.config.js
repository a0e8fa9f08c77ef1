// The app's tests in a real browser: Chromium on the PATH, or the program that CHROMIUM names.

import { defineConfig } from "@playwright/test";
import { execFileSync } from "node:child_process";

const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "app-tests",
  testMatch: process.env.BENCH ? "*.bench.js" : "*.spec.js",
  outputDir: "../../target/app-tests",
  reporter: "list",
  workers: 1,
  // These only end a test that hangs. Other tests may be using both cores.
  timeout: 300_000,
  expect: { timeout: 90_000 },
  use: { launchOptions: { executablePath }, viewport: { width: 1200, height: 900 }, locale: "en-GB" },
});
