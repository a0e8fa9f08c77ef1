// The Puzzle & Dragons page: the held orb goes along its route, a move at a step.

import { byId, card, counted, fill, number, terms } from "./components/dom.js";
import { OrbBoard } from "./components/orbs.js";
import { latency, session, start } from "./player.js";

/** @typedef {{board: string[], route: number[][], combos: number, timings: import("./player.js").Timings}} Drag */

const drags = /** @type {Drag[]} */ (session.turns);

let staged = { index: -1, orbs: new OrbBoard([], []) };

/** @param {number} index */
function movesOf(index) {
  return Math.max(0, drags[index].route.length - 1);
}

/**
 * @param {number} index
 * @param {number} step The moves made so far.
 */
function showStep(index, step) {
  const { board, route, combos } = drags[index];
  if (staged.index !== index) {
    staged = { index, orbs: new OrbBoard(board, route) };
    fill(byId("stage"), staged.orbs.element);
  }
  staged.orbs.show(step);
  const moves = movesOf(index);
  return step < moves ? `move ${step} of ${moves}` : `${counted(combos, "combo")} in ${counted(moves, "move")}`;
}

start({
  numbers: [...drags.keys()],
  steps: (index) => movesOf(index) + 1,
  showStep,
  pause: (index, step) => (step === 0 || step === movesOf(index) ? 1000 : 150),
  details(index) {
    const { combos, timings } = drags[index];
    const search = `${number(timings.search_ms)} ms`;
    return [card("Route", terms({ Combos: number(combos), Moves: number(movesOf(index)), Search: search }))];
  },
  highlights: () => [],
  plots: [
    { title: "Combos", unit: "combos", series: [{ name: "combos", values: drags.map(({ combos }) => combos) }] },
    latency(drags.map(({ timings }) => timings)),
  ],
});
