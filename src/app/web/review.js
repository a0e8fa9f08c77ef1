// Review: a game's grades, its costliest moves with their reasons, and the better lines.

import { card, make, number, terms } from "../../review/page/components/dom.js";
import { drawPlot } from "../../review/page/components/plot.js";
import { Latest, ask } from "./api.js";
import { Board } from "./board.js";
import {
  Progress,
  acceptPastes,
  choice,
  control,
  listenToKeys,
  note,
  opener,
  redraw,
  region,
  report,
  row,
} from "./controls.js";
import { append, load, save } from "./store.js";
import { addressOf, ofShared } from "./study.js";
import { words } from "./words.js";

/**
 * @typedef {import("../../review/page/puyo.js").Turn} Turn
 * @typedef {import("../../review/page/puyo.js").Graded} Graded
 * @typedef {{turn: number, link: string, goal: import("./puzzles.js").Goal}} MissedChain
 * @typedef {{title: string, turns: Turn[], puzzles: MissedChain[], is_cut: boolean, is_damaged?: boolean,
 *   unexplained?: number}} Reviewed
 * @typedef {{log: string, started: string, game: string, pairs: number, max_chain: number}} Session
 */

const VIDEO = /\.(mp4|m4v|mkv|webm|mov|avi|flv|m?2?ts|mpe?g|wmv|ogv)$/i;
/** The real pairs that go with a position into the trainer or onto the analysis board. */
const PAIRS_KEPT = 60;

/**
 * @param {Turn} turn
 * @param {Graded} graded
 */
function cost({ versus }, { loss }) {
  return versus ? words.chanceLost(loss) : words.points(loss);
}

/** @param {Graded} graded */
function reason({ missed, fault }) {
  return missed ? words.missed[missed] : fault && words.faults[fault];
}

class Review {
  /** @type {Reviewed | null} */
  game = null;
  index = 0;
  /** How many moves of the better line show. With 0, the played move shows. */
  depth = 0;
  side = "";
  /** @type {{mark: (index: number) => void}[]} */
  plots = [];
  tools = region();
  verdict = region();
  overview = region();

  /** @param {AbortSignal} leaving */
  constructor(leaving) {
    this.requests = new Latest(leaving);
    this.work = new Progress(new Latest(leaving));
    this.board = new Board(leaving, () => {});
    this.board.steers = false;
  }

  /**
   * @param {string} title
   * @param {string} endpoint
   * @param {unknown} request
   * @param {Blob} [file]
   */
  async review(title, endpoint, request, file) {
    const progress = (/** @type {{stage: "reading" | "grading", done: number, total: number}} */ amount) =>
      this.work.set(words[amount.stage], amount);
    const game = await this.work.during(words.reading, (signal) => ask(endpoint, request, { file, signal, progress }));
    this.take({ ...game, title });
    save("review", this.game);
    await this.seek(game.turns.findIndex((/** @type {Turn} */ turn) => turn.graded?.worst === 1));
  }

  /** @param {string | File} given */
  open(given) {
    if (!(given instanceof File))
      return this.review(words.sharedGame, "review-game", { name: "text" }, new Blob([given]));
    const request = { name: given.name, side: Number(this.side) || null };
    return this.review(given.name, VIDEO.test(given.name) ? "review-video" : "review-game", request, given);
  }

  /** @param {Reviewed} game */
  take(game) {
    this.game = game;
    const { turns } = game;
    const seek = (/** @type {number} */ index) => this.seek(index).catch(report);
    const values = (/** @type {(turn: Turn) => number | undefined} */ value) => turns.map(value);
    const chances = values(({ versus }) => (versus ? Math.round(100 * (versus.win_chance ?? 0)) : undefined));
    const plots = [
      { title: words.winChance, unit: "%", top: 100, series: [{ name: words.winChance, values: chances }] },
      {
        title: words.costOfMoves,
        unit: turns[0].versus ? "%" : "",
        series: [{ name: words.loss, values: values(({ graded }) => graded?.loss), bars: true }],
      },
      {
        title: words.chainLength,
        unit: "",
        series: [
          { name: words.ready, values: values(({ potential }) => potential) },
          { name: words.fired, values: values(({ pops }) => pops.length || undefined), bars: true },
        ],
      },
    ].flatMap((plot) => drawPlot(plot, seek) ?? []);
    this.plots = plots;
    const counts = Object.entries(words.marks).map(([mark, name]) =>
      make("strong", mark, `${name} ${turns.filter(({ graded }) => graded?.mark === mark).length}\u2003`),
    );
    const costly = turns.flatMap((turn, index) =>
      turn.graded?.worst && turn.graded.fault ? [{ turn, index, graded: turn.graded }] : [],
    );
    const worst = costly
      .sort((a, b) => Number(a.graded.worst) - Number(b.graded.worst))
      .map(({ turn, index, graded }) => {
        const parts = [words.turn(turn.turn), reason(graded) || words.marks[graded.mark], cost(turn, graded)];
        return control(parts.join(" · "), () => this.seek(index));
      });
    const puzzles = game.puzzles.map(({ turn, link, goal }) =>
      control(`${words.turn(turn)} · ${words.goal(goal)}`, async () => {
        await append("puzzles", { link, goal });
        location.hash = `#puzzles?${new URLSearchParams({ link })}`;
      }),
    );
    const warnings = [
      game.is_cut && words.gameIsCut(turns.length),
      game.is_damaged && words.videoIsDamaged,
      !!game.unexplained && words.unexplained(game.unexplained),
    ];
    redraw(
      this.overview,
      card(game.title, row(...counts), ...warnings.map((warning) => warning && make("p", "alarm", warning))),
      worst.length > 0 && card(words.costliestMoves, make("div", "choices listed", ...worst)),
      ...plots.map(({ element }) => element),
      puzzles.length > 0 && card(words.missedChains, make("div", "choices listed", ...puzzles)),
    );
  }

  /**
   * @param {number} wanted
   * @param {number} depth
   */
  async seek(wanted, depth = 0) {
    if (!this.game) return;
    const { turns } = this.game;
    const index = Math.max(0, Math.min(wanted, turns.length - 1));
    const turn = turns[index];
    const better = turn.graded?.line.length ? turn.graded.line : [{ pair: turn.pairs[0], ...turn.graded?.best }];
    const moves = depth ? better.slice(0, depth) : [{ pair: turn.pairs[0], ...turn.played }];
    [this.index, this.depth] = [index, depth];
    const signal = this.requests.next();
    const [before, after] = await Promise.all(
      [moves.slice(0, -1), moves].map((line) => ask("line", { board: turn.board, moves: line }, { signal })),
    );
    const { pair, x, rot } = moves[moves.length - 1];
    const move = x === undefined || rot === undefined ? null : { x, rot };
    const pairs = depth > 1 ? [pair] : turn.pairs;
    this.board.show({ board: before.board, pairs, reach: [], versus: turn.versus });
    this.board.hint = move;
    this.board.draw();
    const label = depth ? words.betterLine : words.turn(turn.turn);
    this.board.status.textContent = `${label}: ${move ? words.move(pair, move) : words.notSeen}`;
    this.plots.forEach((plot) => plot.mark(index));
    history.replaceState(null, "", `#review?turn=${index}`);
    this.draw(turns, better, after.last);
  }

  /**
   * @param {Turn[]} turns
   * @param {{pair: string, x?: number, rot?: number}[]} better
   * @param {import("./board.js").ChainView} chain
   */
  draw(turns, better, chain) {
    const { index, depth } = this;
    const turn = turns[index];
    const { board, graded, versus } = turn;
    const pairs = turns.slice(index, index + PAIRS_KEPT).map((later) => later.pairs[0]);
    const steps = [
      control("‹", () => this.seek(index - 1), { name: words.back, disabled: index === 0 }),
      control("›", () => this.seek(index + 1), { name: words.forward, disabled: index === turns.length - 1 }),
    ];
    const study = ofShared({ board, moves: pairs.map((pair) => ({ pair, x: null, rot: null })) });
    const onward = [
      control(
        words.tryAgain,
        () => (location.hash = `#trainer?${new URLSearchParams({ board, pairs: pairs.join("") })}`),
      ),
      control(words.analyse, () => (location.hash = addressOf(study))),
    ];
    const tray = versus && make("p", "status note", words.ownTray(versus.trays[0]));
    redraw(this.tools, tray, make("div", "row even", ...steps), make("div", "row even", ...onward));
    const line = better.map(({ pair, x = 0, rot = 0 }, at) =>
      control(words.shortMove(pair, { x, rot }), () => this.seek(index, at + 1), {
        key: `line ${at}`,
        pressed: depth === at + 1,
      }),
    );
    const played = control(words.played, () => this.seek(index), { pressed: depth === 0 });
    const facts =
      graded &&
      terms({
        [words.verdict]: make("strong", graded.mark, words.marks[graded.mark]),
        [words.why]: reason(graded),
        [words.loss]: graded.loss > 0 && cost(turn, graded),
        [words.winChance]: versus && `${number(Math.round(100 * (versus.win_chance ?? 0)))}%`,
        [words.betterLine]: graded.mark !== "best" && row(...line, played),
      });
    redraw(this.verdict, card(words.turn(turn.turn), facts ?? note(words.notSeen)), this.board.chainCard(chain));
  }
}

/** @type {import("./main.js").Page} */
export async function review({ stage, panels, query, leaving }) {
  const page = new Review(leaving);
  const open = (/** @type {string | File} */ given) => page.open(given);
  const sides = [
    ["", words.automatic],
    ["1", words.side(1)],
    ["2", words.side(2)],
  ];
  const side = row(choice(words.playerInVideo, sides, "", (value) => (page.side = value)));
  const sessions = region();
  stage.append(page.board.element, page.tools);
  const opening = card(words.openGame, opener(words.openGameHow, open), side, page.work.element);
  panels.append(page.verdict, page.overview, opening, card(words.pastSessions, sessions));
  page.board.draw();
  acceptPastes(leaving, open);
  const skip = (/** @type {number} */ turns) => () => page.seek(page.index + turns);
  listenToKeys(leaving, () => ({ ArrowLeft: skip(-1), ArrowRight: skip(1) }));
  const saved = await load("review");
  if (saved) page.take(saved);
  await page.seek(Math.trunc(Number(query.get("turn"))) || 0);
  /** @type {Session[]} */
  const listed = await ask("sessions", {}, { signal: leaving });
  const buttons = listed
    .filter(({ game }) => game === "puyo")
    .map(({ log, pairs, max_chain }) =>
      control(`${log} · ${words.sessionFacts(pairs, max_chain)}`, () => page.review(log, "review-session", log)),
    );
  redraw(sessions, buttons.length ? make("div", "choices listed scrolls", ...buttons) : note(words.noSessions));
}
