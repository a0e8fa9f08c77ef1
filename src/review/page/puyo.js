// The Puyo page: the field, each chain link by link, and what was seen, planned and graded.

import { button, byId, card, counted, fill, grid, make, number, piece, terms } from "./dom.js";
import { latency, session, start } from "./player.js";

/**
 * @typedef {{x: number, rot: number}} Placement
 * @typedef {{chain: number, score: number}} Chain
 * @typedef {string[][]} Columns Letters by column, from the floor up.
 * @typedef {import("./player.js").Seek} Seek
 *
 * @typedef {object} Logged
 * @property {string} seen
 * @property {string | null} predicted
 * @property {string | null} resync
 * @property {Placement} planned
 * @property {Placement[]} ranking
 * @property {Chain} expected
 * @property {number} nodes
 * @property {import("./player.js").Timings} timings
 *
 * @typedef {object} Graded
 * @property {string} mark
 * @property {number} loss
 * @property {boolean} measured
 * @property {number | null} rank
 * @property {Placement} best
 * @property {number | null} worst
 * @property {(Placement & {pair: string})[]} line
 * @property {string | null} line_end
 *
 * @typedef {object} Turn
 * @property {number} turn
 * @property {string} board
 * @property {string[]} pairs
 * @property {number} potential The chain that one or two more pieces would set off.
 * @property {Placement | null} played
 * @property {number[][]} pops For each link, the cells that it clears, as bits of each column.
 * @property {number} score
 * @property {Logged | null} logged
 * @property {Graded | null} graded
 */

const WIDTH = 6;
const HEIGHT = 13;
const VISIBLE = 12;
/** The most buttons in a list of highlights. */
const MOST_HIGHLIGHTS = 12;

const turns = /** @type {Turn[]} */ (session.turns);

/** @param {string} rows Joined by `/`, from the top. */
function columnsOf(rows) {
  const upward = rows.split("/").reverse();
  return Array.from({ length: WIDTH }, (_, x) => upward.map((row) => row[x] ?? "?"));
}

/** @param {string} rows */
function stacksOf(rows) {
  return columnsOf(rows).map((column) => column.filter((cell) => cell !== "."));
}

/**
 * @param {Turn} turn
 * @param {Placement | null} placement
 */
function landed({ board, pairs: [[axis, child]] }, placement) {
  const stacks = stacksOf(board);
  if (placement?.rot === 2) stacks[placement.x].push(child, axis);
  else if (placement) {
    stacks[placement.x].push(axis);
    stacks[placement.x + [0, 1, 0, -1][placement.rot]].push(child);
  }
  return stacks.map((stack) => stack.slice(0, HEIGHT));
}

/**
 * @param {Columns} columns
 * @param {(x: number, y: number) => string} look
 */
function field(columns, look = () => "") {
  const cells = Array.from({ length: WIDTH * HEIGHT }, (_, at) => {
    const [x, y] = [at % WIDTH, HEIGHT - 1 - Math.floor(at / WIDTH)];
    return piece(columns[x][y] ?? ".", look(x, y));
  });
  return grid("field whole", WIDTH, HEIGHT, ...cells);
}

/**
 * @param {Turn} turn
 * @param {HTMLElement} shown
 */
function stage(turn, shown) {
  const next = turn.pairs.slice(1).map(([axis, child]) => grid("field", 1, 2, piece(child), piece(axis)));
  fill(byId("stage"), shown, make("div", "next", make("span", "scale", "Next"), ...next));
}

/** @param {Placement} placement */
function words({ x, rot }) {
  return `column ${x + 1}, child ${["above", "right", "below", "left"][rot]}`;
}

/** @param {Chain} chain */
function worth({ chain, score }) {
  return `${counted(chain, "link")}, ${number(score)} points`;
}

/**
 * Shows the pair in outline where it would land.
 * @param {Turn} turn
 * @param {Placement | null} placement
 */
function aim(turn, placement) {
  const before = stacksOf(turn.board);
  const after = landed(turn, placement);
  stage(turn, field(after, (x, y) => (after[x][y] && !before[x][y] ? "ghost" : "")));
  return placement ? `${turn.pairs[0]} to ${words(placement)}` : `${turn.pairs[0]}; its move was not seen`;
}

/**
 * A turn's steps are the move, then each link of its chain, then the field that is left.
 * @param {number} index
 * @param {number} step
 */
function showStep(index, step) {
  const turn = turns[index];
  if (step === 0) return aim(turn, turn.played);
  let stacks = landed(turn, turn.played);
  for (const gone of turn.pops.slice(0, step - 1)) {
    stacks = stacks.map((stack, x) => stack.filter((_, y) => !((gone[x] >> y) & 1)));
  }
  const popping = turn.pops[step - 1] ?? [];
  stage(turn, field(stacks, (x, y) => ((popping[x] >> y) & 1 ? "popping" : "")));
  const links = turn.pops.length;
  return step > links ? `a ${links}-chain for ${number(turn.score)} points` : `link ${step} of ${links}`;
}

/**
 * A button that tries a move on the field.
 * @param {number} index
 * @param {Seek} seek
 * @param {string} label
 * @param {Placement} placement
 */
function trial(index, seek, label, placement) {
  const turn = turns[index];
  const isPlayed = String(landed(turn, placement)) === String(landed(turn, turn.played));
  return button(`${label} ${words(placement)}${isPlayed ? " (played)" : ""}`, () => {
    seek(index);
    byId("status").textContent = `Turn ${turn.turn}: trying ${aim(turn, placement)}`;
    byId("stage").scrollIntoView({ block: "nearest" });
  });
}

/**
 * @param {string} caption
 * @param {HTMLElement} shown
 */
function figure(caption, shown) {
  return make("figure", "", shown, make("figcaption", "", caption));
}

/** @param {Logged} logged */
function sight({ seen, predicted, resync }) {
  const read = columnsOf(seen);
  const expected = predicted === null ? null : columnsOf(predicted);
  const differs = (/** @type {number} */ x, /** @type {number} */ y) =>
    expected && y < VISIBLE && read[x][y] !== (expected[x][y] ?? ".") ? "differs" : "";
  const fields = [figure("Seen", field(read, differs)), expected && figure("Predicted", field(expected, differs))];
  const verdict = resync
    ? make("p", resync === "joined" ? "" : "alarm", `Resync: ${resync}.`)
    : make("p", "", "As predicted. What differs is the falling pair, or noise.");
  return card("Seen and predicted", make("div", "side-by-side", ...fields), verdict);
}

/**
 * @param {Logged} logged
 * @param {number} index
 * @param {Seek} seek
 */
function candidates({ planned, ranking, expected, nodes, timings }, index, seek) {
  const search = `${number(nodes)} nodes in ${number(timings.search_ms)} ms`;
  const moves = ranking.map((placement, rank) => trial(index, seek, `${rank + 1}.`, placement));
  const facts = terms({ Planned: words(planned), Expects: worth(expected), Search: search });
  return card("Candidate moves", facts, make("div", "choices listed", ...moves));
}

/**
 * @param {Graded} graded
 * @param {number} index
 * @param {Seek} seek
 */
function verdict({ mark, loss, measured, rank, best, line, line_end }, index, seek) {
  const facts = terms({
    Grade: make("strong", mark, mark),
    Loss: loss > 0 && `${measured ? "" : "about "}${number(loss)} points`,
    Rank: rank !== null && `${rank} in the planner's order`,
  });
  const moves = line.map((move) => make("p", "", `${move.pair} to ${words(move)}`));
  const better = line_end && [figure("The better line", field(columnsOf(line_end))), make("div", "", ...moves)];
  const choice = make("p", "choices listed", trial(index, seek, "Planner:", best));
  return card("Review", facts, choice, better && make("div", "side-by-side", ...better));
}

/**
 * Buttons for the turns that weigh most, the heaviest first.
 * @param {string} title
 * @param {Seek} seek
 * @param {(turn: Turn) => number} weight 0 leaves a turn out.
 * @param {(turn: Turn) => string} label
 */
function highlight(title, seek, weight, label) {
  const found = [...turns.keys()].filter((index) => weight(turns[index]) > 0);
  const shown = found.sort((a, b) => weight(turns[b]) - weight(turns[a])).slice(0, MOST_HIGHLIGHTS);
  const jump = (/** @type {number} */ index) =>
    button(`Turn ${turns[index].turn}: ${label(turns[index])}`, () => {
      seek(index);
      byId("stage").scrollIntoView({ block: "nearest" });
    });
  const count = found.length > shown.length ? ` (${shown.length} of ${number(found.length)})` : "";
  return shown.length > 0 && card(title + count, make("div", "choices", ...shown.map(jump)));
}

start({
  numbers: turns.map(({ turn }) => turn),
  steps: (index) => (turns[index].pops.length ? turns[index].pops.length + 2 : 1),
  showStep,
  pause: () => 500,
  details(index, seek) {
    const { logged, graded } = turns[index];
    return [graded && verdict(graded, index, seek), logged && sight(logged), logged && candidates(logged, index, seek)];
  },
  highlights: (seek) => [
    highlight("Costliest moves", seek, ({ graded }) => (graded?.worst ? 1 / graded.worst : 0), ({ graded }) =>
      `${number(graded?.loss ?? 0)} points`),
    highlight("Best chains", seek, ({ pops, score }) => (pops.length > 1 ? score : 0), ({ pops, score }) =>
      worth({ chain: pops.length, score })),
    highlight("Resyncs", seek, ({ logged }) => Number((logged?.resync ?? "joined") !== "joined"), ({ logged }) =>
      `${logged?.resync}`),
  ],
  plots: [
    {
      title: "Chain potential",
      unit: "links",
      series: [
        { name: "ready", values: turns.map(({ potential }) => potential) },
        { name: "fired", values: turns.map(({ pops }) => pops.length || undefined), bars: true },
        { name: "expected", values: turns.map(({ logged }) => logged?.expected.chain) },
      ],
    },
    {
      title: "Cost of each move",
      unit: "points",
      series: [{ name: "loss", values: turns.map(({ graded }) => graded?.loss), bars: true }],
    },
    latency(turns.map(({ logged }) => logged?.timings)),
  ],
});
