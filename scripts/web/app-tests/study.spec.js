// The trainer, review, puzzles and Puzzle & Dragons.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { RENSAKU, ROOT, STAIRS, button, expect, expectBoard, paste, place, test } from "./fixtures.js";

const PUZZLE = "https://ishikawapuyo.net/simu/pn.html?r4AA3r_E1E1__200";

test("the trainer judges each move, hints, retries the same pairs and records the game", async ({ page, visit }) => {
  await visit(`trainer?${new URLSearchParams({ board: STAIRS, pairs: "RPGGBB" })}`);
  await expectBoard(page, STAIRS);
  await place(page, 0, 0);
  await expect(page.getByRole("log")).toContainText("Blunder — Fired the chain too early");
  await page.keyboard.press("Backspace");
  await expectBoard(page, STAIRS);
  await page.keyboard.press("h");
  await expect(page.locator(".board .hinted")).toHaveCount(2);
  const [, column, side] = (await page.locator(".stage .status").first().textContent()).match(
    /column (\d), child (\w+)/,
  );
  await place(page, column - 1, ["above", "right", "below", "left"].indexOf(side));
  await expect(page.getByRole("log").locator("strong")).toHaveText("Best");
  await place(page, 5, 0);
  await place(page, 4, 0);
  const board = await page.locator(".board").getAttribute("data-board");
  await page.reload();
  await expectBoard(page, board);
  await button(page, "Same pairs").click();
  await expectBoard(page, STAIRS);
  await expect(page.locator(".stage .status").first()).toContainText("RP to");
  await expect(page.getByRole("row", { name: /Endless 3/ })).toBeVisible();
  await expect(page.getByRole("img", { name: "Good moves" })).toBeVisible();
});

test("a drill follows its form, and a level plays on and wins against a tower", async ({ page, visit }) => {
  await visit("trainer");
  await page.getByLabel("Mode").selectOption("form gtr");
  await expect(page.getByText("11 to go")).toBeVisible();
  await page.getByLabel("Mode").blur();
  await place(page, 0, 0);
  await expect(page.getByText("9 to go").or(page.getByText("Off the form"))).toBeVisible();
  await page.getByLabel("Mode").selectOption("level casual");
  await expect(page.locator(".opponent")).toBeVisible();
  await page.getByLabel("Mode").blur();
  while (await page.locator(".falling .piece:not([data-cell='.'])").count()) await place(page, 2, 0);
  await expect(page.locator(".stage")).toContainText("You lost");
  await expect(page.locator(".opponent .piece:not([data-cell='.'])").first()).toBeVisible();
  await expect(page.getByRole("row", { name: /Against: casual.*You lost/ })).toBeVisible();
});

test("a review lists the costliest moves, and leads to the trainer and to a puzzle", async ({ page, app, visit }) => {
  const moves = [
    { pair: "RP", x: 0, rot: 2 },
    { pair: "PP", x: 0, rot: 0 },
  ];
  const { links } = await app.ask("line", { board: STAIRS, moves });
  await visit("review");
  await expect(page.getByText("Games that are played")).toBeVisible();
  await paste(page, links.puyop);
  await button(page, /^Move 2 · .+ · [\d,]+ points/).click();
  await expect(page.getByRole("heading", { name: "Move 2" })).toBeVisible();
  await page.keyboard.press("ArrowLeft");
  await expectBoard(page, STAIRS);
  await button(page, /^PP \d/).click();
  await expect(page.locator(".stage .status")).toContainText("Better line: PP");
  await paste(page, { name: "log.jsonl", type: "", bytes: Buffer.from("{}") }, "drop");
  await expect(page.getByRole("alert")).toContainText("The log _log.jsonl");
  await page.reload();
  await button(page, "Try again from here").click();
  await expect(page).toHaveTitle(/Trainer/);
  await expectBoard(page, STAIRS);
  await page.getByRole("link", { name: "Review" }).click();
  await button(page, /Move 1 · Fire a chain of at least 5 links/).click();
  await expect(page).toHaveTitle(/Puzzles/);
  await place(page, 0, 0);
  await expect(page.getByText("Solved!")).toBeVisible();
});

test("past sessions are listed by their names as text, and a long review is cancelled", async ({
  page,
  app,
  visit,
}) => {
  mkdirSync(join(app.data, "sessions"), { recursive: true });
  cpSync(join(ROOT, "tests/fixtures/session-v2.jsonl"), join(app.data, "sessions/<i>versus.jsonl"));
  await visit("review");
  await button(page, /^<i>versus\.jsonl/).click();
  await expect(page.getByRole("img", { name: "Chance of winning" })).toBeVisible();
  await expect(page.locator(".opponent")).toBeVisible();
  const moves = Array.from({ length: 900 }, (_, at) => ({ pair: ["RR", "GG"][at % 2], x: 5 * (at % 2), rot: 0 }));
  await paste(page, (await app.ask("line", { board: "......", moves })).links.puyop);
  await expect(page.getByRole("progressbar", { name: "Grading…" })).toBeVisible();
  await button(page, "Cancel").click();
  await expect.poll(async () => (await app.ask("about")).searches).toBe(0);
  await expect(page.getByRole("heading", { name: "<i>versus.jsonl" })).toBeVisible();
});

test("a puzzle is failed, hinted, solved and answered, and a new one has one solution", async ({ page, visit }) => {
  await visit(`puzzles?${new URLSearchParams({ link: PUZZLE })}`);
  await expect(page.locator(".stage")).toContainText("Clear all pieces");
  await place(page, 0, 0);
  await page.keyboard.press("h");
  await expect(page.getByText("No solution goes on from here")).toBeVisible();
  await place(page, 0, 0);
  await expect(page.getByText("Not solved")).toBeVisible();
  await button(page, "Start again").click();
  await expect(page.getByText("2 pairs left")).toBeVisible();
  await button(page, "Hint").click();
  await expect(page.getByText(/Hint: .. to column 4, child left/)).toBeVisible();
  await place(page, 3, 3);
  await page.reload();
  await place(page, 2, 2);
  await expect(page.getByText("Solved!")).toBeVisible();
  await paste(page, PUZZLE.replace("__200", "__z00"));
  await expect(page.getByRole("alert")).toContainText("goal `z00`");
  await button(page, "Make a puzzle").click();
  await expect(page.locator(".stage")).toContainText("at least 4 links");
  await button(page, "Answer").click();
  await expect(page.getByRole("heading", { name: "1 solution" })).toBeVisible();
  await expect(page.getByText("Solved!")).toBeVisible();
});

test("a board of orbs is read from a picture, corrected, and solved for a goal", async ({ page, app, visit }) => {
  const rows = "RBGRLD/HRDBRG/BLRHGR/RGDRBL/DRHLRB";
  execFileSync(RENSAKU, ["pad", "resolve", rows, "--draw", "board.png"], { cwd: app.home });
  await visit("pad");
  await expect(button(page, "Find the route")).toBeVisible();
  await paste(page, { name: "board.png", type: "image/png", bytes: readFileSync(join(app.home, "board.png")) });
  await expectBoard(page, rows);
  await button(page, "Heart").click();
  await page.locator(".board").click({ position: { x: 10, y: 10 } });
  await expectBoard(page, `H${rows.slice(1)}`);
  await page.getByLabel("Goals of your own").fill("row:X");
  await button(page, "Find the route").click();
  await expect(page.getByRole("alert")).toContainText(/bomb/i);
  await page.getByLabel("Goals of your own").fill("row:R");
  await button(page, "Find the route").click();
  await expect(page.getByRole("heading", { name: /combos in \d+ moves/ })).toBeVisible();
  await expect(page.locator(".held")).toBeVisible();
  await expect.poll(() => page.locator(".popping[data-cell=R]").count(), { intervals: [50] }).toBeGreaterThanOrEqual(6);
  await page.reload();
  await expect(page.getByLabel("Goals of your own")).toHaveValue("row:R");
});

test("work that version 1 stored opens, and a file that can't be read is kept", async ({ page, app, visit }) => {
  cpSync(join(ROOT, "tests/fixtures/app-v1"), join(app.data, "app"), { recursive: true });
  await app.restart();
  await visit();
  await expectBoard(page, "....RG");
  await expect(button(page, "1. RG 1↑")).toBeVisible();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  for (const [name, text] of [
    ["Trainer", /Pairs1.*Endless3/],
    ["Review", /Move 2 · Left a shape/],
    ["Puzzles", /1 pair left.*1\. Clear all pieces/],
    ["Puzzle & Dragons", /Goals/],
  ]) {
    await page.getByRole("link", { name }).click();
    await expect(page.locator("main")).toContainText(text);
  }
  await expect(page.getByLabel("Goals of your own")).toHaveValue("row:R");
  const later = '{"version": 2, "value": [1]}';
  writeFileSync(join(app.data, "app/history.json"), later);
  expect(await app.ask("append", { key: "history", value: 2 })).toEqual([2]);
  expect(readFileSync(join(app.data, "app/history-2.json"), "utf8")).toBe(later);
});
