// The app's frame: the header, the language and the theme, and the page that the address names.

import { byId, fill, make } from "../../review/page/components/dom.js";
import { analysis } from "./analysis.js";
import { ask, signIn } from "./api.js";
import { choice, redraw, report } from "./controls.js";
import { live } from "./live.js";
import { pad } from "./pad.js";
import { puzzles } from "./puzzles.js";
import { review } from "./review.js";
import { load, save } from "./store.js";
import { trainer } from "./trainer.js";
import { useLanguage, words } from "./words.js";

/**
 * @typedef {{forms: string[], levels: string[], pad_presets: string[], has_desktop: boolean, overlay: string}} About
 *
 * @typedef {object} Place What a page is given.
 * @property {HTMLElement} stage For the board.
 * @property {HTMLElement} panels For the cards beside it, or under it on a phone.
 * @property {URLSearchParams} query
 * @property {AbortSignal} leaving It is aborted when another page takes this one's place.
 * @property {About} about
 *
 * @typedef {(place: Place) => Promise<void>} Page
 */

/** @type {Map<string, Page>} */
const PAGES = new Map(Object.entries({ analysis, trainer, review, puzzles, live, pad }));
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
const settings = { language: navigator.language, theme: "auto" };
let visit = new AbortController();

function applyTheme() {
  const usual = prefersDark.matches ? "dark" : "light";
  document.documentElement.dataset.theme = settings.theme === "auto" ? usual : settings.theme;
}

/** @param {string} shown */
function drawHeader(shown) {
  const links = [...PAGES.keys()].map((name) => {
    const link = Object.assign(make("a", "", words.pages[name]), {
      href: `#${name}`,
      ariaCurrent: name === shown ? "page" : null,
    });
    link.dataset.key = name;
    return link;
  });
  const setting = (
    /** @type {"language" | "theme"} */ key,
    /** @type {Record<string, string>} */ options,
    /** @type {string} */ value,
  ) => {
    const label = choice(words[key], Object.entries(options), value, (chosen) => {
      settings[key] = chosen;
      save("settings", settings);
      return key === "theme" ? applyTheme() : route();
    });
    label.firstChild?.remove();
    return label;
  };
  redraw(
    byId("header"),
    make("h1", "", "rensaku"),
    make("nav", "", ...links),
    setting("language", { en: "English", ja: "日本語" }, document.documentElement.lang),
    setting("theme", words.themes, settings.theme),
  );
}

async function route() {
  visit.abort();
  visit = new AbortController();
  const [leaving, [wanted, query]] = [visit.signal, location.hash.slice(1).split(/\?(.*)/s)];
  const name = PAGES.has(wanted) ? wanted : "analysis";
  useLanguage(settings.language);
  drawHeader(name);
  document.title = `${words.pages[name]} · rensaku`;
  const [stage, panels] = [make("div", "stage"), make("div", "panels")];
  fill(byId("message"));
  fill(byId("page"), stage, panels);
  const about = await ask("about", {}, { signal: leaving });
  await PAGES.get(name)?.({ stage, panels, query: new URLSearchParams(query), leaving, about });
}

useLanguage(settings.language);
await signIn().catch(report);
Object.assign(settings, await load("settings").catch(report));
applyTheme();
prefersDark.addEventListener("change", applyTheme);
addEventListener("hashchange", () => route().catch(report));
// Without these, a file that is dropped where no page wants it would take the app's place.
for (const name of ["dragover", "drop"]) {
  document.addEventListener(name, (event) => {
    if (/** @type {DragEvent} */ (event).dataTransfer?.types.includes("Files") || name === "dragover")
      event.preventDefault();
  });
}
route().catch(report);
// An app that was started by a double click ends some minutes after its last request.
setInterval(() => ask("about").catch(() => {}), 60_000);
