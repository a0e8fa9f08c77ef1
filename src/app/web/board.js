// The board that a person plays on, by keys, mouse or touch. It also shows a chain step by step.

import { card, grid, make, number, piece } from "../../review/page/components/dom.js";
import {
  CHILD_OFFSETS,
  HEIGHT,
  WIDTH,
  field,
  figure,
  landed,
  nextPairs,
  popping,
  rowsOf,
  stacksOf,
} from "../../review/page/components/field.js";
import { Latest, pause } from "./api.js";
import { attempt, control, redraw, region, report } from "./controls.js";
import { words } from "./words.js";

/**
 * @typedef {import("../../review/page/components/field.js").Placement} Placement
 * @typedef {import("../../review/page/components/field.js").Look} Look
 * @typedef {{board: string, cleared: number[], pieces: number, score: number, garbage: number}} Step
 * @typedef {{landed: string, steps: Step[], after: string}} ChainView
 * @typedef {{board: string, order: number[][]}} Numbered A field with the step at which each piece pops.
 *
 * @typedef {object} Shown
 * @property {string} board
 * @property {string[]} pairs The falling pair first.
 * @property {Placement[]} reach With none, no pair falls.
 * @property {{opponent: string, trays: number[]} | null} [versus]
 */

const START = { x: 2, rot: 0 };
const STEP_MS = 380;

export class Board {
  /** @type {Shown} */
  shown = { board: "......", pairs: [], reach: [] };
  aim = START;
  /** @type {Placement | null} */
  hint = null;
  /** @type {Numbered | null} A chain to come, drawn faintly. */
  plan = null;
  /** @type {Look} */
  look = () => "";
  /** @type {Step | null} The step of a chain that shows in place of the position. */
  step = null;
  /** Whether the pointer and the keys steer the pair. */
  steers = true;
  surface = make("div", "board");
  sides = make("div", "boards");
  status = make("p", "status");
  buttons = region();
  element = make("div", "region", this.sides, this.status, this.buttons);

  /**
   * @param {AbortSignal} leaving
   * @param {(placement: Placement) => unknown} play
   */
  constructor(leaving, play) {
    this.play = play;
    this.animations = new Latest(leaving);
    Object.assign(this.surface, { tabIndex: 0, role: "group" });
    this.status.role = "status";
    this.surface.addEventListener("pointermove", (event) => {
      if (event.pointerType === "mouse" && this.steers && !this.step) this.steer(this.cellAt(event).x, this.aim.rot);
    });
    this.surface.addEventListener("pointerup", (event) => {
      const { x } = this.cellAt(event);
      const isAimed =
        event.pointerType === "mouse" || x === this.aim.x || x === this.aim.x + CHILD_OFFSETS[this.aim.rot];
      if (event.button !== 0 || !this.steers) return;
      if (isAimed) attempt(() => this.drop());
      else this.steer(x, this.aim.rot);
    });
    this.surface.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      this.turn(1);
    });
  }

  /** @param {MouseEvent} event */
  cellAt({ clientX, clientY }) {
    const { left, bottom, width } = (this.surface.querySelector(".whole") ?? this.surface).getBoundingClientRect();
    const [x, y] = [clientX - left, bottom - clientY].map((pixels) => Math.floor((pixels * WIDTH) / width));
    return { x: Math.max(0, Math.min(x, WIDTH - 1)), y: Math.max(0, Math.min(y, HEIGHT - 1)) };
  }

  /**
   * A pair that would stick out is pushed off the wall.
   * @param {number} x
   * @param {number} rot
   */
  steer(x, rot) {
    const aim = { x: Math.max(rot === 3 ? 1 : 0, Math.min(x, WIDTH - (rot === 1 ? 2 : 1))), rot };
    const hasChanged = aim.x !== this.aim.x || aim.rot !== this.aim.rot;
    this.aim = aim;
    if (hasChanged) this.hint = null;
    if (hasChanged || this.step) this.showStep(null);
  }

  /** @param {number} quarters Clockwise. */
  turn(quarters) {
    this.steer(this.aim.x, (this.aim.rot + quarters + 4) % 4);
  }

  isReachable() {
    return this.shown.reach.some(({ x, rot }) => x === this.aim.x && rot === this.aim.rot);
  }

  async drop() {
    if (!this.isReachable()) {
      if (this.shown.reach.length) throw new Error(words.outOfReach);
      return;
    }
    const [placement, shown] = [this.aim, this.shown];
    // Until the answer comes, the same pair can't be dropped again.
    [this.shown, this.aim] = [{ ...shown, reach: [] }, START];
    const waiting = this.shown;
    try {
      await this.play(placement);
    } finally {
      if (this.shown === waiting) this.show(shown);
    }
  }

  /** @returns {Record<string, () => unknown>} */
  keys() {
    const [left, right] = [-1, 1].map((by) => () => this.steer(this.aim.x + by, this.aim.rot));
    const [ccw, cw] = [-1, 1].map((by) => () => this.turn(by));
    const drop = () => this.drop();
    return { ArrowLeft: left, ArrowRight: right, z: ccw, x: cw, ArrowUp: cw, ArrowDown: drop, Enter: drop, " ": drop };
  }

  /**
   * @param {Shown} shown
   * @param {ChainView | null} chain It runs first, unless the person goes on.
   */
  show(shown, chain = null) {
    [this.shown, this.hint, this.plan] = [shown, null, null];
    const keys = this.keys();
    const signs = { z: "↺", ArrowLeft: "←", ArrowDown: "↓", ArrowRight: "→", x: "↻" };
    const buttons = Object.entries(signs).map(([key, sign], at) =>
      control(sign, keys[key], { name: words.steering[at] }),
    );
    redraw(this.buttons, this.steers && make("div", "row even", ...buttons));
    this.showStep(null);
    if (chain?.steps.length) this.run(chain).catch(report);
  }

  /** @param {ChainView} chain */
  async run({ steps }) {
    const signal = this.animations.next();
    for (const step of [...steps, null]) {
      this.step = step;
      this.draw();
      await pause(STEP_MS, signal);
    }
  }

  /** @param {Step | null} step */
  showStep(step) {
    this.animations.cancel();
    this.step = step;
    this.draw();
  }

  field() {
    const { board, pairs } = this.shown;
    if (this.step) return popping(stacksOf(this.step.board), this.step.cleared);
    const stacks = stacksOf(board);
    const isNew = (/** @type {number} */ x, /** @type {number} */ y) => y >= stacks[x].length;
    if (this.plan) {
      const planned = stacksOf(this.plan.board);
      return field(planned, (x, y) => (planned[x][y] === stacks[x][y] ? "" : "planned"), this.plan.order);
    }
    const aim = this.steers && pairs.length && this.isReachable() ? this.aim : null;
    const [aimed, hinted] = [aim, this.hint].map((placement) => landed(board, pairs[0] ?? "", placement));
    const drawn = this.hint ? hinted : aimed;
    const ghost = this.hint ? "ghost hinted" : "ghost";
    return field(drawn, (x, y) => (drawn[x][y] && isNew(x, y) ? ghost : this.look(x, y)));
  }

  fallingPair() {
    const cells = Array.from({ length: 2 * WIDTH }, () => ".");
    const [{ x, rot }, { pairs, reach }] = [this.aim, this.shown];
    if (this.steers && pairs.length && reach.length) {
      cells[x + (rot === 2 ? 0 : WIDTH)] = pairs[0][0];
      cells[x + CHILD_OFFSETS[rot] + (rot === 0 ? 0 : WIDTH)] = pairs[0][1];
    }
    return grid("field falling", WIDTH, 2, ...cells.map((letter) => piece(letter)));
  }

  draw() {
    const { board, pairs, reach, versus } = this.shown;
    const numbers = make("div", "columns", ...[..."123456"].map((digit) => make("span", "", digit)));
    this.surface.replaceChildren(this.fallingPair(), this.field(), numbers);
    this.surface.dataset.board = rowsOf(stacksOf(board));
    this.surface.ariaLabel = `${words.field}: ${board}`;
    const opponent = versus && figure(words.theirTray(versus.trays[1]), field(stacksOf(versus.opponent)));
    opponent?.classList.add("opponent");
    this.sides.classList.toggle("for-two", !!opponent);
    const next = nextPairs("NEXT", pairs.slice(this.steers || this.hint ? 1 : 0).slice(0, 5));
    if (this.sides.firstChild !== this.surface) this.sides.append(this.surface);
    while (this.surface.nextSibling) this.surface.nextSibling.remove();
    this.sides.append(next, opponent ?? "");
    const falls = this.steers && pairs.length && reach.length;
    this.status.textContent = falls ? words.move(pairs[0], this.hint ?? this.aim) : "";
  }

  /** @param {ChainView | null} chain */
  chainCard(chain) {
    if (!chain?.steps.length) return null;
    const line = (/** @type {import("./controls.js").Content[]} */ cells, /** @type {"td" | "th"} */ tag = "td") =>
      make("tr", "", ...cells.map((cell) => make(tag, "", cell)));
    const keys = /** @type {const} */ (["pieces", "score", "garbage"]);
    const lines = chain.steps.map((step, at) => {
      const show = control(String(at + 1), () => this.showStep(step), { name: words.showStep(at + 1) });
      return line([show, ...keys.map((key) => number(step[key]))]);
    });
    const totals = keys.map((key) => number(chain.steps.reduce((sum, step) => sum + step[key], 0)));
    const after = control(words.total, () => this.showStep(null));
    const table = make("table", "", line(words.stepColumns, "th"), ...lines, line([after, ...totals]));
    return card(words.chain(chain.steps.length), table);
  }
}
