// What both games' pages share: the scrubber, the buttons and keys, playing, and the plots.

import { byId, fill } from "./components/dom.js";
import { drawPlot } from "./components/plot.js";

/**
 * @typedef {{read_ms: number, planned_ms: number, search_ms: number}} Timings
 * @typedef {(index: number) => void} Seek
 *
 * @typedef {object} Game A turn is shown in one or more steps.
 * @property {number[]} numbers What each turn is called.
 * @property {(index: number) => number} steps
 * @property {(index: number, step: number) => string} showStep Draws the stage; returns its caption.
 * @property {(index: number, seek: Seek) => import("./components/dom.js").Content[]} details
 * @property {(seek: Seek) => import("./components/dom.js").Content[]} highlights
 * @property {(index: number, step: number) => number} pause In milliseconds, while playing.
 * @property {import("./components/plot.js").Plot[]} plots
 */

/** @type {{title: string, facts: string[], turns: unknown[]}} */
export const session = JSON.parse(byId("data").textContent ?? "");

/**
 * @param {(Timings | undefined)[]} timings
 * @returns {import("./components/plot.js").Plot}
 */
export function latency(timings) {
  const series = [
    { name: "move known", values: timings.map((turn) => turn?.planned_ms) },
    { name: "board read", values: timings.map((turn) => turn?.read_ms) },
  ];
  return { title: "Latency", unit: "ms", series };
}

class Player {
  index = -1;
  step = 0;
  /** The timer of the next step while playing; else 0. */
  playing = 0;
  bookmarking = 0;
  scrubber = /** @type {HTMLInputElement} */ (byId("scrubber"));

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
    this.last = game.numbers.length - 1;
    this.plots = game.plots.flatMap((plot) => drawPlot(plot, this.seek) ?? []);
    this.scrubber.max = String(this.last);
    fill(byId("overview"), ...this.plots.map((plot) => plot.element), ...game.highlights(this.seek));
  }

  /**
   * @param {number} wanted
   * @param {number} step
   */
  show(wanted, step) {
    const index = Math.max(0, Math.min(wanted, this.last));
    if (index !== this.index) {
      fill(byId("details"), ...this.game.details(index, this.seek));
      this.plots.forEach((plot) => plot.mark(index));
      this.scrubber.value = String(index);
      // Browsers limit how often the address may change.
      clearTimeout(this.bookmarking);
      this.bookmarking = setTimeout(() => history.replaceState(null, "", `#turn=${this.game.numbers[index]}`), 400);
    }
    [this.index, this.step] = [index, step];
    byId("status").textContent = `Turn ${this.game.numbers[index]}: ${this.game.showStep(index, step)}`;
  }

  seek = (/** @type {number} */ index) => {
    this.stop();
    this.show(index, 0);
  };

  isAtEnd() {
    return this.index === this.last && this.step + 1 === this.game.steps(this.last);
  }

  forward() {
    if (this.step + 1 < this.game.steps(this.index)) this.show(this.index, this.step + 1);
    else if (this.index < this.last) this.show(this.index + 1, 0);
  }

  back() {
    if (this.step > 0) this.show(this.index, this.step - 1);
    else if (this.index > 0) this.show(this.index - 1, this.game.steps(this.index - 1) - 1);
  }

  play() {
    byId("play").textContent = "Pause";
    const next = () => {
      this.forward();
      if (this.isAtEnd()) this.stop();
      else this.play();
    };
    this.playing = setTimeout(next, this.game.pause(this.index, this.step));
  }

  stop() {
    clearTimeout(this.playing);
    this.playing = 0;
    byId("play").textContent = "Play";
  }

  toggle() {
    if (this.playing) return this.stop();
    if (this.isAtEnd()) this.show(0, 0);
    this.play();
  }
}

/** @param {Player} player */
function connect(player) {
  const stopped = (/** @type {() => void} */ action) => () => {
    player.stop();
    action();
  };
  const skip = (/** @type {number} */ turns) => () => player.seek(player.index + turns);
  const buttons = {
    earlier: skip(-1),
    back: stopped(() => player.back()),
    play: () => player.toggle(),
    forward: stopped(() => player.forward()),
    later: skip(1),
  };
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    ArrowLeft: buttons.back,
    ArrowRight: buttons.forward,
    ShiftArrowLeft: buttons.earlier,
    ShiftArrowRight: buttons.later,
    PageUp: skip(-10),
    PageDown: skip(10),
    Home: skip(-Infinity),
    End: skip(Infinity),
    " ": buttons.play,
  };
  Object.entries(buttons).forEach(([id, action]) => byId(id).addEventListener("click", action));
  player.scrubber.addEventListener("input", () => player.seek(player.scrubber.valueAsNumber));
  document.addEventListener("keydown", (event) => {
    const action = keys[(event.shiftKey ? "Shift" : "") + event.key];
    const pressesButton = event.key === " " && event.target instanceof HTMLButtonElement;
    if (!action || pressesButton || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    action();
  });
  const open = () => player.seek(player.game.numbers.indexOf(Number(location.hash.replace("#turn=", ""))));
  addEventListener("hashchange", open);
  open();
}

/** @param {Game} game */
export function start(game) {
  document.title = session.title;
  byId("title").textContent = session.title;
  byId("facts").textContent = session.facts.join(" · ");
  if (game.numbers.length) connect(new Player(game));
  else byId("player").textContent = "This session has no turns.";
}
