// The Puyo page: the field, each chain link by link, and what was seen, planned and graded.

import { button, byId, card, counted, fill, make, number, terms } from "./components/dom.js";
import { VISIBLE, aimed, columnsOf, field, figure, landed, nextPairs, popping, stacksOf } from "./components/field.js";
import { latency, session, start } from "./player.js";

/**
 * @typedef {import("./components/field.js").Placement} Placement
 * @typedef {import("./components/field.js").Chain} Chain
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
 * @property {number} loss In points, or in a versus game in percent of the chance of winning.
 * @property {string | null} missed
 * @property {string | null} fault
 * @property {string | null} fault_words
 * @property {number | null} rank
 * @property {Placement} best
 * @property {number | null} worst
 * @property {(Placement & {pair: string})[]} line
 * @property {string | null} line_end
 *
 * @typedef {object} Contest
 * @property {string} opponent
 * @property {number[]} trays The player's garbage, and the opponent's.
 * @property {number | null} win_chance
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
 * @property {Contest | null} versus
 */

/** The most buttons in a list of highlights. */
const MOST_HIGHLIGHTS = 12;

const turns = /** @type {Turn[]} */ (session.turns);
const isVersus = turns.some(({ versus }) => versus);

/** @param {number} loss */
function cost(loss) {
  return isVersus ? `${number(loss)}% of the chance of winning` : `${number(loss)} points`;
}

/**
 * @param {Turn} turn
 * @param {HTMLElement} shown
 */
function stage(turn, shown) {
  const queue = nextPairs("Next", turn.pairs.slice(1));
  if (!turn.versus) return fill(byId("stage"), shown, queue);
  const { opponent, trays } = turn.versus;
  const side = (/** @type {string} */ name, /** @type {HTMLElement} */ drawn, /** @type {number} */ tray) =>
    make("figure", "", make("figcaption", tray ? "alarm" : "", `${name}, tray ${number(tray)}`), drawn);
  fill(byId("stage"), side("Player", shown, trays[0]), queue, side("Opponent", field(stacksOf(opponent)), trays[1]));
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
  stage(turn, aimed(turn.board, turn.pairs[0], placement));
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
  let stacks = landed(turn.board, turn.pairs[0], turn.played);
  for (const gone of turn.pops.slice(0, step - 1)) {
    stacks = stacks.map((stack, x) => stack.filter((_, y) => !((gone[x] >> y) & 1)));
  }
  stage(turn, popping(stacks, turn.pops[step - 1] ?? []));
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
  const [tried, played] = [placement, turn.played].map((move) => String(landed(turn.board, turn.pairs[0], move)));
  const isPlayed = tried === played;
  return button(`${label} ${words(placement)}${isPlayed ? " (played)" : ""}`, () => {
    seek(index);
    byId("status").textContent = `Turn ${turn.turn}: trying ${aim(turn, placement)}`;
    byId("stage").scrollIntoView({ block: "nearest" });
  });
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
function verdict({ mark, loss, missed, fault_words, rank, best, line, line_end }, index, seek) {
  const facts = terms({
    Grade: make("strong", mark, mark),
    Loss: loss > 0 && cost(loss),
    Why: fault_words,
    Missed: missed && `a ${missed}`,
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

/** @param {number | null | undefined} chance */
function percent(chance) {
  return typeof chance === "number" ? Math.round(100 * chance) : undefined;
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
      cost(graded?.loss ?? 0)),
    highlight("Missed chances", seek, ({ graded }) => (graded?.missed ? graded.loss : 0), ({ graded }) =>
      `a ${graded?.missed}`),
    highlight("Best chains", seek, ({ pops, score }) => (pops.length > 1 ? score : 0), ({ pops, score }) =>
      worth({ chain: pops.length, score })),
    highlight("Resyncs", seek, ({ logged }) => Number((logged?.resync ?? "joined") !== "joined"), ({ logged }) =>
      `${logged?.resync}`),
  ],
  plots: [
    {
      title: "Chance of winning",
      unit: "%",
      top: 100,
      series: [{ name: "to win", values: turns.map(({ versus }) => percent(versus?.win_chance)) }],
    },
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
      unit: isVersus ? "%" : "points",
      series: [{ name: "loss", values: turns.map(({ graded }) => graded?.loss), bars: true }],
    },
    latency(turns.map(({ logged }) => logged?.timings)),
  ],
});
