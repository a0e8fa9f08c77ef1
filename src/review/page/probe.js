// Only for the tests: appended to a page, it acts as a visitor and writes down what each act shows.

/** Rows joined by `/`, without the empty ones on top. A marked piece is in lower case. */
function rowsOf(/** @type {Element | null} */ board) {
  /** @type {string[][]} */
  const rows = [];
  board?.querySelectorAll("span").forEach((cell, at) => {
    const [x, y] = [cell.style.getPropertyValue("--x"), cell.style.getPropertyValue("--y")];
    const letter = cell.dataset.cell ?? "";
    (rows[y ? Number(y) : Math.floor(at / 6)] ??= [])[x ? Number(x) : at % 6] =
      cell.classList.length > 1 ? letter.toLowerCase() : letter;
  });
  return rows.map((row) => row.join("")).join("/").replace(/^(\.{6}\/)+/, "");
}

/** @param {string} act A key, a turn to drag the scrubber to, or how a button's label begins. */
function perform(act) {
  const scrubber = /** @type {HTMLInputElement} */ (document.querySelector("#scrubber"));
  const button = [...document.querySelectorAll("button")].find((one) => one.textContent?.startsWith(act));
  if (/^\d+$/.test(act)) {
    scrubber.value = act;
    scrubber.dispatchEvent(new Event("input"));
  } else if (button) button.click();
  else document.body.dispatchEvent(new KeyboardEvent("keydown", { key: act, bubbles: true }));
}

/** @param {string[]} acts */
export function probe(acts) {
  const all = (/** @type {string} */ selector) => [...document.querySelectorAll(selector)];
  const shown = acts.map((act) => {
    perform(act);
    return `${all("#status")[0].textContent} | ${rowsOf(all("#stage > div")[0])}`;
  });
  const report = {
    shown,
    heading: [document.title, ...all("header > :not(noscript)").map((part) => part.textContent)],
    cards: all("h2").map((title) => title.textContent),
    figures: all("figure .field").map(rowsOf),
    elements: all("*").length,
    foreign: all("img, b").length,
  };
  // Escaped, since the browser prints the page as markup.
  const escaped = JSON.stringify(report).replace(/[<>&]/g, (sign) => `\\u00${sign.charCodeAt(0).toString(16)}`);
  document.body.textContent = `REPORT${escaped}REPORT`;
}
