// Puzzle & Dragons: a board from a screenshot or by hand, its goals, and the route with its cascades.

import { card, make } from "../../review/page/components/dom.js";
import { OrbBoard } from "../../review/page/components/orbs.js";
import { Latest, ask, pause } from "./api.js";
import {
  Progress,
  acceptPastes,
  check,
  choice,
  control,
  listenToKeys,
  note,
  opener,
  redraw,
  region,
  row,
  textField,
} from "./controls.js";
import { Painter } from "./painter.js";
import { load, save } from "./store.js";
import { words } from "./words.js";

/**
 * @typedef {{board: string[], combos: {cells: number[][]}[]}} Wave
 * @typedef {{route: number[][], combos: number, waves: Wave[], after: string[], unmet?: string[],
 *   link: string | null}} Solution
 */

const SIZES = ["5x4", "6x5", "7x6"];
const MOVE_MS = 170;
const WAVE_MS = 800;
const MOST_UNDOS = 50;

/** @param {string} size */
function randomBoard(size) {
  const [width, height] = size.split("x").map(Number);
  const randomRow = () => Array.from({ length: width }, () => "RBGLDH"[Math.floor(6 * Math.random())]).join("");
  return Array.from({ length: height }, randomRow);
}

class Pad {
  work = {
    rows: randomBoard("6x5"),
    preset: "combos",
    goals: "",
    diagonals: false,
    earlier: /** @type {string[][]} */ ([]),
  };
  /** @type {Solution | null} */
  solution = null;
  /** Each move of the route, then each wave, then what is left. */
  step = 0;
  /** @type {OrbBoard | null} The board on which the route runs. */
  dragged = null;
  surface = Object.assign(make("div", "board painting"), { tabIndex: 0, role: "group" });
  status = Object.assign(make("p", "status"), { role: "status" });
  tools = region();
  goals = region();
  result = region();
  painter = new Painter("RBGLDHJPMX", words.orbs, (cell, letter, isNew) => this.paint(cell, letter, isNew));

  /**
   * @param {AbortSignal} leaving
   * @param {string[]} presets
   */
  constructor(leaving, presets) {
    this.presets = presets;
    this.playback = new Latest(leaving);
    this.progress = new Progress(new Latest(leaving));
    this.surface.classList.add("wide");
    this.painter.element.classList.add("lettered");
    const cellAt = (/** @type {MouseEvent} */ { clientX, clientY }) => {
      const { left, top, width } = this.surface.getBoundingClientRect();
      const size = this.size();
      const [x, y] = [clientX - left, clientY - top].map((pixels, axis) =>
        Math.max(0, Math.min(Math.floor((pixels * size[0]) / width), size[axis] - 1)),
      );
      return { x, y };
    };
    this.painter.attach(this.surface, cellAt, () => true);
  }

  size() {
    return [this.work.rows[0].length, this.work.rows.length];
  }

  /** @param {Partial<Pad["work"]>} changes */
  change(changes) {
    this.progress.latest.cancel();
    [this.work, this.solution, this.dragged] = [{ ...this.work, ...changes }, null, null];
    save("pad", this.work);
    this.seek(0);
    this.drawPanels();
  }

  /** @param {string[]} rows */
  setBoard(rows) {
    this.painter.cursor = {
      x: Math.min(this.painter.cursor.x, rows[0].length - 1),
      y: Math.min(this.painter.cursor.y, rows.length - 1),
    };
    this.change({ rows, earlier: [...this.work.earlier, this.work.rows].slice(-MOST_UNDOS) });
  }

  undo() {
    const { earlier } = this.work;
    this.painter.cursor = { x: 0, y: 0 };
    if (earlier.length) this.change({ rows: earlier.at(-1), earlier: earlier.slice(0, -1) });
  }

  /**
   * @param {import("./painter.js").Cell} cell
   * @param {string} letter
   * @param {boolean} isNewStroke
   */
  paint({ x, y }, letter, isNewStroke) {
    const rows = this.work.rows.map((own, at) => (at === y ? own.slice(0, x) + letter + own.slice(x + 1) : own));
    if (isNewStroke) this.setBoard(rows);
    else this.change({ rows });
  }

  /** @param {string | File} given */
  async open(given) {
    const read = async (/** @type {AbortSignal} */ signal) =>
      given instanceof File && !given.type.startsWith("text/")
        ? ask("pad-open-picture", { name: given.name }, { file: given, signal })
        : ask("pad-open", given instanceof File ? await given.text() : given, { signal });
    this.setBoard(await this.progress.during(words.reading, read));
  }

  async solve() {
    const { rows: board, preset, goals, diagonals } = this.work;
    const want = goals.split(/[\s,、]+/).filter(Boolean);
    const request = { board, preset, changes: { diagonals, ...(want.length > 0 && { want }) } };
    this.solution = await this.progress.during(words.thinking, (signal) => ask("pad-solve", request, { signal }));
    this.dragged = null;
    this.drawPanels();
    await this.play();
  }

  async play() {
    const [signal, moves] = [this.playback.next(), (this.solution?.route.length ?? 1) - 1];
    for (let step = 0; step <= this.lastStep(); step++) {
      this.draw(step);
      await pause(step === 0 || step >= moves ? WAVE_MS : MOVE_MS, signal);
    }
  }

  lastStep() {
    return this.solution ? this.solution.route.length + this.solution.waves.length : 0;
  }

  /** @param {number} step */
  seek(step) {
    this.playback.cancel();
    this.draw(Math.max(0, Math.min(step, this.lastStep())));
  }

  /** @param {number} step */
  draw(step) {
    const {
      solution,
      work: { rows },
    } = this;
    const moves = (solution?.route.length ?? 1) - 1;
    const wave = solution?.waves[step - moves - 1];
    const unread = rows.join("").split("?").length - 1;
    let orbs = (this.dragged ??= new OrbBoard(rows, solution?.route ?? []));
    if (solution && step > moves) {
      orbs = new OrbBoard(wave?.board ?? solution.after, []);
      wave?.combos.flatMap(({ cells }) => cells).forEach(([x, y]) => orbs.orbs[y][x].classList.add("popping"));
      this.status.textContent = wave
        ? words.wave(step - moves, wave.combos.length)
        : words.route(solution.combos, moves);
    } else {
      const { cursor } = this.painter;
      orbs.show(step);
      orbs.orbs.forEach((line, y) =>
        line.forEach((orb, x) => orb.classList.toggle("cursor", x === cursor.x && y === cursor.y)),
      );
      this.status.textContent = solution ? words.moveOf(step, moves) : unread ? words.unsureCells(unread) : "";
    }
    if (this.surface.firstChild !== orbs.element) this.surface.replaceChildren(orbs.element);
    this.surface.ariaLabel = this.surface.dataset.board = rows.join("/");
    this.step = step;
  }

  drawPanels() {
    const {
      solution,
      work: { preset, goals, diagonals, earlier },
    } = this;
    const size = this.size().join("x");
    const edits = [
      control(words.undo, () => this.undo(), { disabled: !earlier.length }),
      control(words.shuffle, () => this.setBoard(randomBoard(size))),
      control(words.findRoute, () => this.solve(), { primary: true }),
    ];
    redraw(this.tools, this.painter.element, make("div", "row even", ...edits), make("p", "note keys", words.padKeys));
    const presets = this.presets.map((name) => [name, words.padPresets[name] ?? name]);
    const options = row(
      choice(words.aim, presets, preset, (value) => this.change({ preset: value })),
      choice(
        words.size,
        SIZES.map((it) => [it, it]),
        size,
        (value) => this.setBoard(randomBoard(value)),
      ),
      check(words.diagonals, diagonals, (value) => this.change({ diagonals: value })),
    );
    // Typing goals and pressing the button at once must not cancel that search.
    const typed = textField(words.ownGoals, goals);
    const input = /** @type {HTMLInputElement} */ (typed.querySelector("input"));
    input.readOnly = false;
    input.addEventListener("input", () => save("pad", Object.assign(this.work, { goals: input.value })));
    redraw(this.goals, card(words.goals, options, row(typed), note(words.goalExamples)));
    const steps = make(
      "div",
      "row even",
      control("‹", () => this.seek(this.step - 1), { name: words.back }),
      control(words.replay, () => this.play()),
      control("›", () => this.seek(this.step + 1), { name: words.forward }),
    );
    const unmet = solution?.unmet && make("p", "alarm", words.unmet(solution.unmet.join(", ")));
    const link = solution?.link && row(textField("dawnglare", solution.link));
    redraw(this.result, solution && card(words.route(solution.combos, solution.route.length - 1), unmet, steps, link));
  }
}

/** @type {import("./main.js").Page} */
export async function pad({ stage, panels, leaving, about }) {
  const page = new Pad(leaving, about.pad_presets);
  const open = (/** @type {string | File} */ given) => page.open(given);
  stage.append(page.surface, page.status, page.tools, page.progress.element);
  panels.append(page.result, page.goals, card(words.open, opener(words.openBoard, open)));
  page.change(await load("pad"));
  acceptPastes(leaving, open);
  const draw = () => {
    page.surface.focus();
    page.seek(0);
  };
  listenToKeys(leaving, () => ({
    ...page.painter.keys(page.size(), -1, draw),
    Enter: () => page.solve(),
    u: () => page.undo(),
  }));
}
