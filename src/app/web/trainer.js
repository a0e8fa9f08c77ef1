// The trainer: an endless game, a drill of an opening, or a game against a level, with a verdict on each move.

import { card, make, number, terms } from "../../review/page/components/dom.js";
import { drawPlot } from "../../review/page/components/plot.js";
import { Latest, ask } from "./api.js";
import { Board } from "./board.js";
import { choice, control, listenToKeys, note, randomSeed, redraw, region, report, row } from "./controls.js";
import { append, load, save } from "./store.js";
import { words } from "./words.js";

/**
 * @typedef {import("./board.js").Placement} Placement
 * @typedef {{mark: string, fault: string | null, missed: string | null, best: Placement, pair: string}} Verdict
 *
 * @typedef {object} Game
 * @property {string} started It tells one game's result from another's.
 * @property {number} seed
 * @property {string} board
 * @property {string[]} pairs
 * @property {string | null} form
 * @property {string | null} level
 * @property {Placement[]} moves
 * @property {Placement[]} theirs
 * @property {(Verdict | null)[]} verdicts
 * @property {boolean} recorded
 *
 * @typedef {import("./board.js").Shown & {
 *   last: import("./board.js").ChainView | null, score: number, longest: number, ending: string | null,
 *   theirs: Placement[], drill: {rows: string[], missing: number | null} | null }} View
 * @typedef {{started: string, mode: string, pairs: number, longest: number, accuracy: number,
 *   ending: string | null}} Result
 */

/** A shorter game says too little to go into the history. */
const FEWEST_RECORDED = 3;
const RESULTS_LISTED = 8;

/**
 * @param {Partial<Game>} choices
 * @returns {Game}
 */
function newGame({ seed = randomSeed(), board = "......", pairs = [], form = null, level = null }) {
  const started = new Date().toISOString();
  return { started, seed, board, pairs, form, level, moves: [], theirs: [], verdicts: [], recorded: false };
}

/** @param {Game} game */
function modeOf({ form, level }) {
  return form ? `form ${form}` : level ? `level ${level}` : "endless";
}

/** @param {string} mode */
function modeWords(mode) {
  const [kind, name] = mode.split(/ (.*)/);
  return kind === "form" ? words.drill(name) : kind === "level" ? words.against(name) : words.endless;
}

/** @param {Game} game The share of its graded moves that were good or best, in percent. */
function accuracy({ verdicts }) {
  const marks = verdicts.flatMap((verdict) => verdict?.mark ?? []);
  return Math.round((100 * marks.filter((mark) => ["best", "good"].includes(mark)).length) / (marks.length || 1));
}

/** @param {Result[]} results */
function progressCards(results) {
  if (!results.length) return [card(words.progress, note(words.noGamesYet))];
  const plots = /** @type {const} */ ([
    ["accuracy", words.accuracy, "%", 100],
    ["longest", words.longestChain, "", 1],
  ]).map(([key, name, unit, top]) => {
    const plot = drawPlot({ title: name, unit, top, series: [{ name, values: results.map((it) => it[key]) }] }, (at) =>
      plot?.mark(Math.max(0, Math.min(at, results.length - 1))),
    );
    plot?.mark(results.length - 1);
    return plot?.element;
  });
  const line = (/** @type {Result} */ { started, mode, pairs, longest, accuracy: share, ending }) => {
    const date = new Date(started).toLocaleDateString(document.documentElement.lang);
    const cells = [date, modeWords(mode), String(pairs), String(longest), `${share}%`, ending && words.endings[ending]];
    return make("tr", "", ...cells.map((cell) => make("td", "", cell)));
  };
  const head = make("tr", "", ...words.resultColumns.map((title) => make("th", "", title)));
  return [
    card(words.progress, make("table", "", head, ...results.slice(-RESULTS_LISTED).reverse().map(line))),
    ...plots,
  ];
}

class Trainer {
  game = newGame({});
  /** @type {View | null} */
  view = null;
  /** Verdicts are asked for one at a time, however fast the person plays. */
  judging = Promise.resolve();
  tools = region();
  verdict = region();
  details = region();
  history = region();

  /**
   * @param {AbortSignal} leaving
   * @param {import("./main.js").About} about
   */
  constructor(leaving, about) {
    this.leaving = leaving;
    this.about = about;
    this.requests = new Latest(leaving);
    this.board = new Board(leaving, (move) => this.play(move));
  }

  /**
   * @param {Game} game
   * @param {boolean} animate
   */
  async show(game, animate = false) {
    /** @type {View} */
    const view = await ask("train", game, { signal: this.requests.next() });
    [this.game, this.view] = [{ ...game, theirs: view.theirs }, view];
    this.board.show(view, animate ? view.last : null);
    this.draw(view);
    save("trainer", this.game);
  }

  /** @param {Placement} move */
  async play(move) {
    await this.show({ ...this.game, moves: [...this.game.moves, move] }, true);
    this.judge();
  }

  /** Asks for each verdict that is missing, and records a game that is over. */
  judge() {
    const work = async () => {
      const { moves, verdicts } = this.game;
      for (let turn = verdicts.length; turn < moves.length && verdicts === this.game.verdicts; turn++) {
        verdicts[turn] = await ask(
          "verdict",
          { ...this.game, moves: moves.slice(0, turn + 1) },
          { signal: this.leaving },
        );
        this.drawVerdict();
        save("trainer", this.game);
      }
      if (this.ending() && this.game.verdicts.length === this.game.moves.length) await this.record();
    };
    this.judging = this.judging.then(work).catch(report);
  }

  ending() {
    const missing = this.view?.drill?.missing;
    return this.view?.ending ?? (missing === 0 ? "built" : missing === null ? "departed" : null);
  }

  async record() {
    const { game, view } = this;
    if (game.recorded || !view || game.moves.length < FEWEST_RECORDED) return;
    const [{ started, moves }, { longest }] = [game, view];
    const result = {
      started,
      mode: modeOf(game),
      pairs: moves.length,
      longest,
      accuracy: accuracy(game),
      ending: this.ending(),
    };
    redraw(this.history, ...progressCards(await append("history", result)));
    this.game.recorded = true;
    save("trainer", this.game);
  }

  /** @param {Partial<Game>} choices */
  async start(choices) {
    await this.judging;
    await this.record();
    await this.show(newGame(choices));
  }

  takeBack() {
    const { moves, verdicts } = this.game;
    const kept = moves.length - 1;
    // The opponent's answers to the move that is taken back are planned again.
    return (
      kept >= 0 &&
      this.show({ ...this.game, moves: moves.slice(0, kept), verdicts: verdicts.slice(0, kept), theirs: [] })
    );
  }

  async hint() {
    if (!this.view?.reach.length) return;
    const hint = await ask("hint", this.game, { signal: this.requests.next() });
    this.board.hint = hint;
    this.board.showStep(null);
    this.board.status.textContent = `${words.hint}: ${words.move(this.view.pairs[0], hint)}`;
  }

  drawVerdict() {
    const { verdicts, moves } = this.game;
    const last = verdicts.length === moves.length && verdicts.at(-1);
    const why = last && (last.missed ? words.missed[last.missed] : last.fault && words.faults[last.fault]);
    const text = last
      ? [make("strong", last.mark, words.marks[last.mark]), why && ` — ${why}`]
      : [moves.length ? words.thinking : words.verdictsComeHere];
    const better = last && last.mark !== "best" ? `${words.bestMove}: ${words.move(last.pair, last.best)}` : "\u00a0";
    const marks = verdicts.some(Boolean) && `${words.accuracy}: ${accuracy(this.game)}%`;
    redraw(this.verdict, card(words.verdict, make("p", "", ...text), note(better), note(marks)));
  }

  /** @param {View} view */
  draw({ score, longest, drill, versus, last, reach }) {
    const { form, level, moves } = this.game;
    const ending = this.ending();
    const actions = [
      control(words.hint, () => this.hint(), { disabled: !reach.length }),
      control(words.takeBack, () => this.takeBack(), { disabled: !moves.length }),
      control(words.retry, () => this.start(this.game)),
      control(words.newGame, () => this.start({ form, level })),
    ];
    const banner = ending && make("p", "status", make("strong", "", words.endings[ending]));
    const tray = versus && make("p", `status ${versus.trays[0] ? "alarm" : "note"}`, words.ownTray(versus.trays[0]));
    redraw(this.tools, banner, tray, make("div", "row even", ...actions), make("p", "note keys", words.trainerKeys));
    const modes = [
      "endless",
      ...this.about.forms.map((it) => `form ${it}`),
      ...this.about.levels.map((it) => `level ${it}`),
    ];
    const choose = (/** @type {string} */ mode) => {
      const [kind, name] = mode.split(/ (.*)/);
      return this.start(name ? { [kind]: name } : {});
    };
    const facts = terms({
      [words.pairsPlaced]: String(moves.length),
      [words.score]: number(score),
      [words.longestChain]: String(longest),
    });
    const template =
      drill && make("div", "form", ...[...drill.rows.join("")].map((letter) => make("span", "", letter)));
    const game = card(
      words.game,
      row(
        choice(
          words.mode,
          modes.map((mode) => [mode, modeWords(mode)]),
          modeOf(this.game),
          choose,
        ),
      ),
      facts,
      template,
      drill && note(words.drillRules(drill.missing)),
      versus && note(words.versusRules),
    );
    redraw(this.details, game, this.board.chainCard(last));
    this.drawVerdict();
  }
}

/** @type {import("./main.js").Page} */
export async function trainer({ stage, panels, query, leaving, about }) {
  const page = new Trainer(leaving, about);
  page.verdict.role = "log";
  stage.append(page.board.element, page.tools);
  panels.append(page.verdict, page.details, page.history);
  const [saved, results] = await Promise.all([load("trainer"), load("history")]);
  redraw(page.history, ...progressCards(results ?? []));
  listenToKeys(leaving, () => ({ ...page.board.keys(), h: () => page.hint(), Backspace: () => page.takeBack() }));
  await page.show(saved ?? page.game).catch((error) => {
    report(error);
    return page.show(page.game);
  });
  page.judge();
  const board = query.get("board");
  if (board === null) return;
  // A reload goes on with the game, and doesn't start it again.
  history.replaceState(null, "", "#trainer");
  await page.start({ board, pairs: query.get("pairs")?.match(/../g) ?? [] });
}
