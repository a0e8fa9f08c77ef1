// Live: choose a game's window, see what the bot sees there, and start or stop it.

import { card, make } from "../../review/page/components/dom.js";
import { columnsOf, field, figure } from "../../review/page/components/field.js";
import { Latest, ask, pause } from "./api.js";
import { check, choice, control, note, redraw, region, report, row, textField } from "./controls.js";
import { drawPlan } from "./plan.js";
import { words } from "./words.js";

/**
 * @typedef {{side: number, place: number[], rows: string}} SeenField
 * @typedef {{running: string | null, plan: import("./plan.js").Plan | null, read: string | null, messages: string[],
 *   summary: {profile?: string, pairs?: number, max_chain?: number} | null}} Session
 */

const POLL_MS = 200;
/** Finding the fields costs a tenth of a second, so an idle page looks less often. */
const LOOK_MS = 1500;

/**
 * @param {string} caption
 * @param {string} rows
 */
function reading(caption, rows) {
  const unsure = rows.split("?").length - 1;
  return figure(unsure ? `${caption} · ${words.unsureCount(unsure)}` : caption, field(columnsOf(rows)));
}

class Live {
  choices = { window: "", profile: "", side: "", versus: false };
  /** @type {string[]} */
  profiles = [];
  /** @type {string | null} */
  running = null;
  windows = region();
  controls = region();
  messages = region();
  sight = region();
  plan = region();

  /** @param {AbortSignal} leaving */
  constructor(leaving) {
    this.leaving = leaving;
    this.looks = new Latest(leaving);
  }

  request() {
    const { window, profile, side, versus } = this.choices;
    return { window, profile: profile || null, side: Number(side) || null, versus };
  }

  /** @param {Partial<Live["choices"]>} changes */
  choose(changes) {
    Object.assign(this.choices, changes);
    sessionStorage.setItem("live", JSON.stringify(this.choices));
    this.windows.querySelectorAll("button[aria-pressed]").forEach((tile) => {
      tile.ariaPressed = String(tile.textContent === this.choices.window);
    });
    this.drawControls();
    this.keepLooking().catch(report);
  }

  async list() {
    const { windows, profiles } = await ask("windows", {}, { signal: this.leaving });
    const tile = (/** @type {{title: string, thumbnail: string | null}} */ { title, thumbnail }) => {
      const picture = thumbnail && Object.assign(make("img", ""), { src: thumbnail, alt: "" });
      return control([picture, make("span", "", title)], () => this.choose({ window: title }), { pressed: false });
    };
    this.profiles = profiles;
    redraw(this.windows, windows.length ? make("div", "tiles", ...windows.map(tile)) : note(words.noWindows));
    this.choose({});
  }

  async keepLooking() {
    const signal = this.looks.next();
    while (this.choices.window && !this.running) {
      try {
        if (!document.hidden) this.drawLook(await ask("look", this.request(), { signal }));
      } catch (error) {
        signal.throwIfAborted();
        redraw(this.sight, card(words.whatItSees, make("p", "alarm", /** @type {Error} */ (error).message)));
      }
      await pause(LOOK_MS, signal);
    }
  }

  /** @param {{picture: string, fields: SeenField[]}} look */
  drawLook({ picture, fields }) {
    const outlines = fields.map(({ place }) => {
      const [left, top, width, height] = place.map((share) => `${100 * share}%`);
      const outline = make("div", "");
      Object.assign(outline.style, { left, top, width, height });
      return outline;
    });
    const seen = make(
      "div",
      "seen",
      Object.assign(make("img", ""), { src: picture, alt: this.choices.window }),
      ...outlines,
    );
    const read = make("div", "side-by-side", ...fields.map(({ side, rows }) => reading(words.side(side), rows)));
    redraw(this.sight, card(words.whatItSees, seen, fields.length ? read : note(words.noField)));
  }

  drawControls() {
    const { window, profile, side, versus } = this.choices;
    const disabled = !window || this.running !== null;
    const start = (/** @type {"setup" | "hint" | "play"} */ mode) =>
      control(words.sessionModes[mode], () => ask("start", { ...this.request(), mode }), { disabled });
    const profiles = [["", words.automatic], ...this.profiles.map((name) => [name, name])];
    const sides = [
      ["", words.automatic],
      ["1", words.side(1)],
      ["2", words.side(2)],
    ];
    const options = row(
      choice(words.profile, profiles, profile, (value) => this.choose({ profile: value })),
      !profile && choice(words.player, sides, side, (value) => this.choose({ side: value })),
      check(words.versus, versus, (value) => this.choose({ versus: value })),
    );
    const stop = control(words.stop, () => ask("stop"), { disabled: !this.running, primary: !!this.running });
    const state = this.running ? words.running[this.running] : window ? words.liveRules : words.chooseWindow;
    redraw(
      this.controls,
      options,
      make("div", "row even", start("hint"), start("play"), start("setup"), stop),
      note(state),
    );
  }

  /** @param {Session} session */
  async take({ running, plan, read, messages, summary }) {
    const [was, isChange] = [this.running, running !== this.running];
    this.running = running;
    const saved = summary?.profile?.match(/([^/\\]*)\.toml$/)?.[1];
    const result = saved
      ? words.profileSaved(saved)
      : summary && words.sessionFacts(summary.pairs ?? 0, summary.max_chain ?? 0);
    redraw(this.messages, result && make("p", "", result), ...messages.map((message) => note(message)));
    redraw(this.plan, plan && drawPlan(plan));
    if (running && read) redraw(this.sight, card(words.whatItSees, reading(words.field, read)));
    if (isChange && was === "setup" && saved) {
      this.choices.profile = saved;
      await this.list();
    } else if (isChange) this.choose({});
  }
}

/** @type {import("./main.js").Page} */
export async function live({ stage, panels, leaving, about }) {
  if (!about.has_desktop) return stage.append(note(words.noDesktop));
  const page = new Live(leaving);
  Object.assign(page.choices, JSON.parse(sessionStorage.getItem("live") ?? "{}"));
  page.messages.role = "log";
  const address = textField(words.overlayAddress, `${about.overlay}&language=${document.documentElement.lang}`);
  stage.append(card(words.session, page.controls, page.messages), page.plan);
  panels.append(
    card(words.windows, page.windows, row(control(words.refresh, () => page.list()))),
    page.sight,
    card("OBS", note(words.overlayHow), row(address)),
  );
  page.drawControls();
  await page.list().catch(report);
  for (let shown = ""; ; await pause(POLL_MS, leaving)) {
    const session = await ask("session", {}, { signal: leaving }).catch(report);
    if (session && shown !== JSON.stringify(session)) await page.take(session).catch(report);
    shown = JSON.stringify(session);
  }
}
