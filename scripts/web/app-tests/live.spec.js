// The live page and the overlay, with the practice game on a display of its own.

import { execFileSync, spawn } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { RENSAKU, button, end, expect, expectBoard, firstLine, paste, test as base } from "./fixtures.js";

const TITLE = "<b>--hint & 'ぷよ'</b>";

const test = base.extend({
  desktop: async ({ app }, use) => {
    const x = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1280x900x24", "-noreset", "-nolisten", "tcp"]);
    app.env.DISPLAY = `:${await firstLine(x.stdout)}`;
    const options = { env: { ...app.env, LC_ALL: "C.UTF-8" }, cwd: app.home };
    const run = (program, ...flags) => execFileSync(program, flags, { ...options, encoding: "utf8" }).trim();
    const children = [x, spawn("openbox", ["--startup", "echo ready"], options)];
    await firstLine(children[1].stdout);
    await app.restart();
    const practice = (...flags) => {
      children.push(spawn(RENSAKU, ["practice", "--seed", "3", "--truth", "truth.jsonl", ...flags], options));
      return run("xdotool", "search", "--sync", "--onlyvisible", "--name", "rensaku practice");
    };
    await use({ run, practice, children, options });
    await end(app.server);
    for (const child of children.reverse()) await end(child);
  },
});

function pairsPlayed(app) {
  const path = join(app.home, "truth.jsonl");
  const truths = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  return truths.filter((line) => JSON.parse(line).first_key_ms !== null).length;
}

test("a window is chosen and read, the bot plays it, the overlay follows, and Stop ends it", async ({
  page,
  context,
  app,
  desktop,
  visit,
}) => {
  const window = desktop.practice();
  desktop.run("xdotool", "set_window", "--name", TITLE, window, "windowactivate", "--sync", window);
  await visit("live");
  await expect(button(page, TITLE).locator("img")).toBeVisible();
  await button(page, TITLE).click();
  await expect(page.locator(".seen div")).toHaveCount(1);
  const overlay = await context.newPage();
  await overlay.goto(await page.getByLabel("Address of the overlay").inputValue());
  await page.getByLabel("Profile").selectOption("practice");
  await button(page, "Play").click();
  await expect.poll(() => pairsPlayed(app)).toBeGreaterThanOrEqual(4);
  await expect(overlay.getByText(/Heads for \d+ links/)).toBeVisible();
  await expect(overlay.locator(".ghost")).toHaveCount(2);
  await expect(overlay.locator("body")).toHaveCSS("background-color", "rgba(0, 0, 0, 0)");
  expect((await app.post("start", { window: TITLE, mode: "hint" })).status).toBe(400);
  await button(page, "Stop").click();
  await expect(page.getByRole("log")).toContainText(/\d+ pairs, longest chain/);
  await expect(overlay.locator(".plan")).toHaveCount(0);
  await page.getByRole("link", { name: "Review" }).click();
  await expect(button(page, /\.jsonl · \d+ pairs/)).toBeVisible();
});

test("hints for a versus game give the chance of winning, press nothing, and end with the server", async ({
  page,
  app,
  desktop,
  visit,
}) => {
  desktop.practice("--versus", "beginner");
  await visit("live");
  await button(page, "rensaku practice").click();
  await page.getByLabel("Profile").selectOption("practice");
  await page.getByLabel("Versus").check();
  await expect(page.locator(".seen div")).toHaveCount(1);
  await button(page, "Hints").click();
  await expect(page.locator(".plan")).toContainText(/Chance of winning \d+%/);
  expect(pairsPlayed(app)).toBe(0);
  await app.restart();
  await expect.poll(async () => (await app.ask("sessions"))[0].whole).toBe(true);
});

test("setup makes a profile and chooses it", async ({ page, desktop, visit }) => {
  await visit("live");
  await expect(page.getByText("No window is open")).toBeVisible();
  desktop.practice("--look", "skin-2");
  await button(page, "Refresh").click();
  await button(page, "rensaku practice").click();
  await button(page, "Setup").click();
  await expect(page.getByRole("log")).toContainText("Saved the profile", { timeout: 200_000 });
  await expect(page.getByLabel("Profile")).toHaveValue("rensaku-practice");
});

test("a screenshot and a recording of a game are opened", async ({ page, app, desktop, visit }) => {
  const window = desktop.practice("--board", "RGBY../GRYBR.");
  const grab = (...flags) =>
    desktop.run(
      "ffmpeg",
      "-v",
      "error",
      "-f",
      "x11grab",
      "-draw_mouse",
      "0",
      "-framerate",
      "30",
      "-window_id",
      window,
      "-i",
      app.env.DISPLAY,
      ...flags,
    );
  await visit();
  await expectBoard(page, "......");
  grab("-frames:v", "1", "shot.png");
  await page.locator("input[type=file]").setInputFiles(join(app.home, "shot.png"));
  await expectBoard(page, /^(.*\/)?RGBY..\/GRYBR.$/);
  desktop.children.push(spawn(RENSAKU, ["play", "--profile", "practice", "--preset", "fast"], desktop.options));
  await expect.poll(() => pairsPlayed(app)).toBeGreaterThanOrEqual(1);
  grab("-t", "7", "-c:v", "libx264", "-preset", "ultrafast", "game.mkv");
  await end(desktop.children.at(-1));
  await page.getByRole("link", { name: "Review" }).click();
  await expect(page.getByText("Past sessions")).toBeVisible();
  await expect(button(page, /\.jsonl/)).toBeVisible();
  await paste(page, { name: "game.mkv", type: "", bytes: readFileSync(join(app.home, "game.mkv")) }, "drop");
  await expect(page.getByRole("heading", { name: "game.mkv" })).toBeVisible();
  await expect(page.locator(".stage .status")).toContainText(/Move \d+: .. to column/);
});
