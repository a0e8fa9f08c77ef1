import { readFileSync } from "node:fs";
import { STAIRS, button, expect, expectBoard, paste, place, test } from "./fixtures.js";

const ON_STAIRS = `analysis?board=${STAIRS.replaceAll("/", "").replaceAll("#", "O")}&pairs=RPGGBB`;

test("a position in the address gets suggestions, and its chain can be stepped through", async ({ page, visit }) => {
  await visit(ON_STAIRS);
  await expectBoard(page, STAIRS);
  const best = page.locator(".tiles button").first();
  await expect(best).toContainText("Heads for");
  await best.hover();
  await expect(page.locator(".board .planned[data-number]").first()).toBeVisible();
  await page.mouse.move(0, 0);
  await place(page, 0, 0);
  await expect(page.getByRole("row").last()).toHaveText("Total204,84069");
  await button(page, "Show step 2").click();
  await expect(page.locator(".board .popping[data-cell=G]")).toHaveCount(4);
  expect(page.url()).toContain("moves=00&at=1");
});

test("moves make variations, which survive a reload and a restart, and undo takes each back", async ({
  page,
  app,
  visit,
}) => {
  await visit("analysis?board=......&pairs=RGBBYY");
  await place(page, 0, 0);
  await page.keyboard.press(",");
  await expectBoard(page, "......");
  const { x, y, width } = await page.locator(".board .whole").boundingBox();
  await page.mouse.click(x + 0.75 * width, y + 50, { button: "right" });
  await page.mouse.click(x + 0.75 * width, y + 50);
  await expectBoard(page, "....RG");
  await page.reload();
  await expectBoard(page, "....RG");
  await expect.poll(async () => (await app.ask("load", { key: "analysis" })).study.lines).toEqual(["00", "41"]);
  await app.restart();
  await visit();
  await expectBoard(page, "....RG");
  await button(page, "1. RG 1↑").click();
  await expectBoard(page, "G...../R.....");
  await page.keyboard.press("u");
  await expectBoard(page, "......");
});

test("a field is painted by the mouse and by the keys alone", async ({ page, visit }) => {
  await visit();
  await button(page, "Paint").click();
  await button(page, "Blue").click();
  const { x, y, width, height } = await page.locator(".board .whole").boundingBox();
  await page.mouse.move(x + 5, y + height - 5);
  await page.mouse.down();
  await page.mouse.move(x + 0.4 * width, y + height - 5, { steps: 8 });
  await page.mouse.up();
  await expectBoard(page, "BBB...");
  for (const key of ["ArrowRight", "o", "ArrowUp", "y", "ArrowDown", "ArrowLeft", "Delete"])
    await page.keyboard.press(key);
  await expectBoard(page, "...Y../BB.#..");
});

test("links, text and pictures are opened, and a bad paste keeps the board", async ({ page, visit }) => {
  await visit();
  await expectBoard(page, "......");
  await paste(page, "https://www.puyop.com/s/980_1wc8i0");
  await expect(button(page, /^2\. BB/)).toBeVisible();
  await paste(page, "赤緑・・・・\n青青黄・・・");
  await expectBoard(page, "RG..../BBY...");
  await paste(page, "<img src=x onerror=alert(1)>");
  await expect(page.getByRole("alert")).toContainText(/row/i);
  await paste(page, { name: "<b>shot.png", type: "image/png", bytes: Buffer.from("not a picture") }, "drop");
  await expect(page.getByRole("alert")).toContainText("The picture __b_shot.png");
  await expect(page.locator("#message img, #message b")).toHaveCount(0);
  await expectBoard(page, "RG..../BBY...");
});

test("a position is shared as a link, a picture and a GIF", async ({ page, visit }) => {
  await visit(`${ON_STAIRS}&moves=00&at=1`);
  const link = await page.getByLabel("puyop").inputValue();
  for (const [label, start] of [
    ["Save a picture", "\x89PNG"],
    ["Save a GIF", "GIF8"],
  ]) {
    const [download] = await Promise.all([page.waitForEvent("download"), button(page, label).click()]);
    expect(readFileSync(await download.path(), "latin1").slice(0, 4)).toBe(start);
  }
  await button(page, "Clear").click();
  await expectBoard(page, "......");
  await page.getByLabel(/Rows or a link/).fill(link);
  await button(page, "Open").click();
  await expectBoard(page, STAIRS);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, locale: "ja-JP", colorScheme: "dark" });

  test("a tap aims and another drops, in Japanese, and no page is wider than the screen", async ({
    page,
    app,
    visit,
  }) => {
    await visit("analysis?board=......&pairs=RGBBYY");
    await expect(page.locator(".stage .status")).toHaveText("赤緑を3列目、子ぷよは上");
    for (let tap = 0; tap < 2; tap++) await page.locator(".board").tap({ position: { x: 5, y: 100 } });
    await expectBoard(page, "G...../R.....");
    await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
    for (const name of ["練習", "採点", "なぞぷよ", "ライブ", "パズドラ", "検討"]) {
      await page.getByRole("link", { name }).tap();
      await expect(page.locator(".panels .card").first()).toBeVisible();
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(360);
    }
    await page.getByLabel("テーマ").selectOption("light");
    await page.getByLabel("言語").selectOption("en");
    await expect.poll(() => app.ask("load", { key: "settings" })).toEqual({ language: "en", theme: "light" });
    await page.reload();
    await expect(page.getByRole("link", { name: "Trainer" })).toBeVisible();
    await expect(page.locator("html")).toHaveAttribute("data-theme", "light");
  });
});
