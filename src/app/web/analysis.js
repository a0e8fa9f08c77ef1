// The analysis board: any position, its variations, and the engine's best moves.

import { card, make, terms } from "../../review/page/components/dom.js";
import { aimed, field, stacksOf } from "../../review/page/components/field.js";
import { Latest, ask } from "./api.js";
import { Board } from "./board.js";
import {
  Progress,
  acceptPastes,
  control,
  listenToKeys,
  note,
  opener,
  randomSeed,
  redraw,
  region,
  report,
  row,
  textField,
} from "./controls.js";
import { PUYO_SIZE, painted, puyoPainter } from "./painter.js";
import { load, save } from "./store.js";
import { EMPTY, addressOf, movesOf, ofAddress, ofShared, played, request } from "./study.js";
import { words } from "./words.js";

/**
 * @typedef {import("./study.js").Study} Study
 * @typedef {import("./board.js").Placement} Placement
 * @typedef {import("../../review/page/components/field.js").Chain} Chain
 * @typedef {{placement: Placement, fires: Chain, expected: Chain | null,
 *   heading_for: import("./board.js").Numbered | null}} Suggestion
 * @typedef {Parameters<typeof ofShared>[0] & {side?: number, unsure?: number[][]}} Opened
 */

const MOST_UNDOS = 100;
/** The pairs that show: the falling one, and two in NEXT. */
const PAIRS_AHEAD = 3;

class Analysis {
  study = EMPTY;
  /** @type {Study[]} What Undo goes back to. */
  earlier = [];
  /** @type {Opened[]} The fields of the last screenshot. */
  sides = [];
  /** @type {number[][]} Its cells that could not be read. */
  unsure = [];
  tools = region();
  engine = region();
  details = region();
  sharing = region();
  painter = puyoPainter((cell, letter, isNew) => this.paint(cell, letter, isNew));

  /** @param {AbortSignal} leaving */
  constructor(leaving) {
    this.requests = new Latest(leaving);
    this.reading = new Progress(new Latest(leaving));
    this.thinking = new Progress(new Latest(leaving));
    this.board = new Board(leaving, (move) => this.change(played(this.study, move), true));
    this.board.look = (x, y) => {
      const isUnsure = this.unsure.some((cell) => cell[0] === x && cell[1] === y);
      const isCursor = !this.board.steers && x === this.painter.cursor.x && y === this.painter.cursor.y;
      return `${isUnsure ? "differs" : ""} ${isCursor ? "cursor" : ""}`;
    };
    this.painter.attach(
      this.board.surface,
      (event) => this.board.cellAt(event),
      () => !this.board.steers,
    );
  }

  keys() {
    const draw = () => {
      this.board.surface.focus();
      this.board.draw();
    };
    return {
      ...(this.board.steers ? this.board.keys() : this.painter.keys(PUYO_SIZE, 1, draw)),
      "Ctrl+z": () => this.undo(),
      u: () => this.undo(),
      e: () => this.setPainting(this.board.steers),
      Backspace: () => this.seek(this.study.at - 1),
      ",": () => this.seek(this.study.at - 1),
      ".": () => this.seek(this.study.at + 1),
    };
  }

  /**
   * Shows a study, once the server has accepted it.
   * @param {Study} wanted
   * @param {{animate?: boolean, before?: () => void}} options `before` is called once it is accepted.
   */
  async show(wanted, { animate = false, before } = {}) {
    const signal = this.requests.next();
    const study = { ...wanted };
    if (study.pairs.length < study.at + PAIRS_AHEAD) {
      const dealt = await ask("deal", { seed: randomSeed(), board: study.board, pairs: study.pairs }, { signal });
      // A game's first two pairs have only three colours.
      const more = dealt.slice(study.pairs.length ? 2 : 0);
      study.pairs = [...study.pairs, ...more].slice(0, study.at + PAIRS_AHEAD);
    }
    const view = await ask("line", request(study), { signal });
    before?.();
    this.study = study;
    const pairs = study.pairs.slice(study.at, study.at + PAIRS_AHEAD);
    this.board.show({ board: view.board, pairs, reach: view.reach }, animate ? view.last : null);
    this.think(view.board, pairs.slice(0, 2), view.reach.length > 0).catch(report);
    this.draw(view);
    history.replaceState(null, "", addressOf(study));
    save("analysis", { study, earlier: this.earlier });
  }

  /** @param {Study} study */
  remember(study) {
    this.earlier = [...this.earlier, study].slice(-MOST_UNDOS);
  }

  /**
   * @param {Study} study
   * @param {boolean} animate
   */
  change(study, animate = false) {
    return this.show(study, { animate, before: () => this.remember(this.study) });
  }

  undo() {
    const study = this.earlier.at(-1);
    return study && this.show(study, { before: () => this.earlier.pop() });
  }

  /**
   * @param {number} at
   * @param {number} line
   */
  seek(at, line = this.study.line) {
    const isOnLine = at >= 0 && at <= this.study.lines[line].length / 2;
    return isOnLine && this.show({ ...this.study, line, at }, { animate: at === this.study.at + 1 });
  }

  /** @param {boolean} paints */
  setPainting(paints) {
    this.board.steers = !paints;
    this.board.surface.classList.toggle("painting", paints);
    return this.show(this.study);
  }

  /**
   * The painted field becomes the start of a new study. It shows at once, so that a stroke loses no cell.
   * @param {import("./painter.js").Cell} cell
   * @param {string} letter
   * @param {boolean} isNewStroke
   */
  paint(cell, letter, isNewStroke) {
    const board = painted(this.board.shown.board, cell, letter);
    if (isNewStroke) this.remember(this.study);
    this.unsure = this.unsure.filter(([x, y]) => x !== cell.x || y !== cell.y);
    this.study = { ...EMPTY, board, pairs: this.study.pairs.slice(this.study.at) };
    this.board.show({ ...this.board.shown, board });
    this.show(this.study).catch(report);
  }

  /** @param {string | File} given */
  async open(given) {
    const isPicture = given instanceof File && !given.type.startsWith("text/");
    const text = given instanceof File ? !isPicture && (await given.text()) : given;
    if (text && /\/simu\/pn\.html/.test(text)) {
      location.hash = `#puzzles?${new URLSearchParams({ link: text })}`;
      return;
    }
    const sides = isPicture
      ? await this.reading.during(words.reading, (signal) =>
          ask("open-picture", { name: given.name }, { file: given, signal }),
        )
      : [await ask("open", text)];
    this.sides = sides;
    await this.take(sides[0]);
  }

  /** @param {Opened} opened */
  take(opened) {
    this.unsure = opened.unsure ?? [];
    return this.change(ofShared(opened));
  }

  /**
   * @param {string} board
   * @param {string[]} pairs
   * @param {boolean} canMove
   */
  async think(board, pairs, canMove) {
    // The old moves stay in place until the new ones come, but can't be played.
    this.engine.querySelectorAll("button").forEach((move) => (move.disabled = true));
    if (!canMove) {
      this.thinking.latest.cancel();
      return redraw(this.engine, note(words.gameOver));
    }
    const tile = (
      /** @type {Suggestion} */ { placement, fires, expected, heading_for },
      /** @type {number} */ rank,
    ) => {
      const drawn = heading_for
        ? field(stacksOf(heading_for.board), undefined, heading_for.order)
        : aimed(board, pairs[0], placement);
      const outlook = fires.chain > 0 ? words.fires(fires) : expected ? words.headsFor(expected) : "…";
      const label = [make("strong", "", words.move(pairs[0], placement)), make("span", "", outlook), drawn];
      const element = control(label, () => this.change(played(this.study, placement), true), { key: `move ${rank}` });
      const preview = (/** @type {boolean} */ shows) => () => {
        Object.assign(this.board, shows ? { hint: placement, plan: heading_for } : { hint: null, plan: null });
        if (!this.board.step) this.board.draw();
      };
      ["pointerenter", "focus"].forEach((name) => element.addEventListener(name, preview(true)));
      ["pointerleave", "blur"].forEach((name) => element.addEventListener(name, preview(false)));
      return element;
    };
    const progress = (/** @type {{moves: Suggestion[], done: number, total: number}} */ stage) => {
      this.thinking.set(words.thinking, stage);
      redraw(this.engine, make("div", "tiles", ...stage.moves.map(tile)));
    };
    await this.thinking.during(words.thinking, (signal) => ask("analyse", { board, pairs }, { signal, progress }));
  }

  /** @param {"picture" | "gif"} kind */
  async download(kind) {
    const href = await this.reading.during(words.drawing, (signal) => ask(kind, request(this.study), { signal }));
    Object.assign(make("a", ""), { href, download: kind === "gif" ? "rensaku.gif" : "rensaku.png" }).click();
  }

  /** @param {string} typed */
  async setPairs(typed) {
    const letters = typed
      .normalize("NFKC")
      .toUpperCase()
      .replace(/[\s,、]/g, "");
    const pairs = letters.match(/..?/g) ?? [];
    await ask("deal", { seed: 0, board: this.study.board, pairs });
    const { at, lines, line } = this.study;
    const kept = lines[line].slice(0, 2 * at);
    await this.change({ ...this.study, pairs: [...this.study.pairs.slice(0, at), ...pairs], lines: [kept], line: 0 });
  }

  variations() {
    const { lines, line, at, pairs } = this.study;
    const moveButton = (/** @type {number} */ index) => (/** @type {Placement} */ move, /** @type {number} */ turn) =>
      control(`${turn + 1}. ${words.shortMove(pairs[turn], move)}`, () => this.seek(turn + 1, index), {
        key: `${index} ${turn}`,
        pressed: index === line && turn + 1 === at,
      });
    // A variation is listed from the move at which it leaves the lines above it.
    const shared = (/** @type {number} */ index) =>
      movesOf(lines[index]).findIndex((_, turn) =>
        lines.slice(0, index).every((other) => !other.startsWith(lines[index].slice(0, 2 * turn + 2))),
      );
    const rows = lines.map((own, index) => row(...movesOf(own).map(moveButton(index)).slice(shared(index))));
    return lines[0] && card(words.variations, make("div", "region scrolls", ...rows));
  }

  /**
   * @param {{board: string, last: import("./board.js").ChainView, score: number, potential: Chain,
   *   links: Record<string, string>}} view
   */
  draw(view) {
    const { at, lines, line, pairs } = this.study;
    const paints = !this.board.steers;
    const navigation = [
      control("‹", () => this.seek(at - 1), { name: words.back, disabled: at === 0 }),
      control("›", () => this.seek(at + 1), { name: words.forward, disabled: 2 * at >= lines[line].length }),
      control(words.undo, () => this.undo(), { disabled: !this.earlier.length }),
      control(words.paint, () => this.setPainting(!paints), { pressed: paints }),
      control(words.clear, () => this.take({ board: EMPTY.board, moves: [] })),
    ];
    const keys = make("p", "note keys", paints ? words.paintKeys : words.analysisKeys);
    redraw(this.tools, paints && this.painter.element, make("div", "row even", ...navigation), keys);
    const sides = this.sides.map((side) => control(words.side(side.side ?? 1), () => this.take(side)));
    const position = card(
      words.position,
      this.unsure.length > 0 && make("p", "alarm", words.unsureCells(this.unsure.length)),
      sides.length > 1 && row(...sides),
      row(textField(words.pairs, pairs.slice(at).join(" "), (typed) => this.setPairs(typed))),
      terms({ [words.ready]: words.worth(view.potential), [words.score]: view.score.toLocaleString("en") }),
    );
    redraw(this.details, this.board.chainCard(view.last), this.variations(), position);
    const query = new URLSearchParams({ board: view.board, pairs: pairs.slice(at).join("") });
    const files = row(
      control(words.savePicture, () => this.download("picture")),
      control(words.saveGif, () => this.download("gif")),
      control(words.playFromHere, () => (location.hash = `#trainer?${query}`)),
    );
    const links = Object.entries(view.links).map(([site, link]) => textField(site, link));
    redraw(this.sharing, card(words.share, row(...links), files));
  }
}

/** @type {import("./main.js").Page} */
export async function analysis({ stage, panels, query, leaving }) {
  const page = new Analysis(leaving);
  const open = (/** @type {string | File} */ given) => page.open(given);
  stage.append(page.board.element, page.tools);
  const opening = card(words.open, opener(words.openBoard, open), page.reading.element);
  panels.append(card(words.bestMoves, page.engine, page.thinking.element), page.details, opening, page.sharing);
  const saved = await load("analysis");
  Object.assign(page, saved);
  acceptPastes(leaving, open);
  listenToKeys(leaving, () => page.keys());
  const given = query.has("board") && ofAddress(query);
  if (!given || addressOf(given) === addressOf(page.study)) return page.show(page.study);
  await page.change(given).catch((error) => {
    report(error);
    return page.show(page.study);
  });
}
