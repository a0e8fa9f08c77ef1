// Gives each test a server with a home of its own, and fails a test whose page throws or breaks its security policy.

import { test as base, expect } from "@playwright/test";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const ROOT = resolve(import.meta.dirname ?? new URL(".", import.meta.url).pathname, "../../..");
export const RENSAKU =
  process.env.RENSAKU ?? join(process.env.CARGO_TARGET_DIR ?? join(ROOT, "target"), "debug/rensaku");
/** Five links wait for a red piece in the first column. */
export const STAIRS = ".GBYR./.RGBYR/#RGBYR/#RGBYR";

export async function firstLine(stream) {
  return (await once(createInterface(stream), "line"))[0];
}

export async function end(child) {
  if (child.exitCode === null && child.kill()) await once(child, "exit");
}

class App {
  home = mkdtempSync(join(tmpdir(), "rensaku-"));
  data = join(this.home, "data/rensaku");
  env = { PATH: process.env.PATH, HOME: this.home, XDG_DATA_HOME: join(this.home, "data") };

  async start(flags = ["--no-open"]) {
    const options = { env: this.env, stdio: ["ignore", "pipe", "inherit"], cwd: this.home };
    this.server = spawn(RENSAKU, ["app", "--port", "0", "--json", ...flags], options);
    this.url = new URL(JSON.parse(await firstLine(this.server.stdout)).url);
    this.token = this.url.searchParams.get("token");
  }

  async restart(flags) {
    await end(this.server);
    await this.start(flags);
  }

  post(name, request = {}, { token = this.token, signal } = {}) {
    const headers = { Authorization: `Bearer ${token}` };
    return fetch(new URL(`/api/${name}`, this.url), { method: "POST", headers, body: JSON.stringify(request), signal });
  }

  async ask(name, request) {
    return JSON.parse((await (await this.post(name, request)).text()).trim().split("\n").at(-1)).result;
  }
}

/** Runs in the page, so that each run of a test is dealt the same pairs and orbs. */
function seedRandom() {
  let state = 20_240_229;
  Math.random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
}

export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern
  app: async ({}, use) => {
    const app = new App();
    await app.start();
    await use(app);
    await end(app.server);
    rmSync(app.home, { recursive: true, maxRetries: 5 });
  },
  visit: async ({ app, page }, use) => {
    await page.addInitScript(seedRandom);
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (line) => line.text().includes("Content Security Policy") && faults.push(line.text()));
    page.on(
      "request",
      (request) => /^(data:|http:\/\/127\.0\.0\.1:)/.test(request.url()) || faults.push(request.url()),
    );
    await use(async (address = "") => {
      await page.goto(`${app.url}#${address}`);
      await expect(page.locator("nav")).toBeVisible();
    });
    expect(faults).toEqual([]);
  },
});

export { expect };

export function button(page, name) {
  return page.getByRole("button", { name, exact: typeof name === "string" });
}

export function expectBoard(page, rows) {
  return expect(page.locator(".board")).toHaveAttribute("data-board", rows);
}

/** Steers the falling pair by the keys, and drops it. */
export async function place(page, x, rot) {
  await expect(page.locator(".falling .piece:not([data-cell='.'])")).toHaveCount(2);
  const before = await page.locator(".board").getAttribute("data-board");
  const sideways = Array(Math.abs(x - 2)).fill(x < 2 ? "ArrowLeft" : "ArrowRight");
  for (const key of [...Array(rot).fill("x"), ...sideways, "ArrowDown"]) await page.keyboard.press(key);
  await expect(page.locator(".board")).not.toHaveAttribute("data-board", before);
}

/** Pastes text, or a file with a `name`, a `type` and `bytes`. */
export function paste(page, given, event = "paste") {
  const pasted = ([content, name]) => {
    const data = new DataTransfer();
    if (typeof content === "string") data.setData("text/plain", content);
    else
      data.items.add(new File([Uint8Array.from(atob(content.bytes), (it) => it.charCodeAt(0))], content.name, content));
    const options = { clipboardData: data, dataTransfer: data, bubbles: true, cancelable: true };
    document.body.dispatchEvent(name === "paste" ? new ClipboardEvent(name, options) : new DragEvent(name, options));
  };
  return page.evaluate(pasted, [given.bytes ? { ...given, bytes: given.bytes.toString("base64") } : given, event]);
}
