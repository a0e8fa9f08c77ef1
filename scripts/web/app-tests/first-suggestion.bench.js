// A benchmark: the time from an edit to the first suggestion on the screen. docs/figures.md says how to run it.

import { button, expect, test } from "./fixtures.js";

const EDITS = 60;

test("the first suggestion after an edit", async ({ page, visit }) => {
  await visit();
  await button(page, "Paint").click();
  const times = [];
  for (let edit = 0; edit < EDITS; edit++) {
    // Every other edit interrupts the search for the one before.
    await expect(page.locator(".tiles")).toContainText("Heads for");
    if (edit % 2) await expect(page.getByRole("progressbar")).toHaveCount(0);
    const timed = ([x, key]) =>
      new Promise((resolve) => {
        const press = (name) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key: name, bubbles: true }));
        ["ArrowRight", ...(x === 0 ? ["ArrowUp"] : [])].forEach(press);
        const [region, start] = [document.querySelector(".tiles").parentElement, performance.now()];
        const drawn = new MutationObserver(() => {
          drawn.disconnect();
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        });
        drawn.observe(region, { childList: true });
        press(key);
      });
    times.push(await page.evaluate(timed, [edit % 6, "rgby"[(edit + Math.floor(edit / 6)) % 4]]));
  }
  times.sort((a, b) => a - b);
  console.log(`median ${times[EDITS / 2].toFixed(0)} ms, longest ${times.at(-1).toFixed(0)} ms, of ${EDITS} edits`);
});
