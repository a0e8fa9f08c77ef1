// The Puzzle & Dragons page: the held orb goes along its route, a move at a step.

import { byId, card, counted, fill, grid, number, piece, shape, terms } from "./dom.js";
import { latency, session, start } from "./player.js";

/** @typedef {{board: string[], route: number[][], combos: number, timings: import("./player.js").Timings}} Drag */

const drags = /** @type {Drag[]} */ (session.turns);

/** The board on the stage. Its orbs are kept from step to step, so that they glide. */
let staged = { index: -1, orbs: /** @type {HTMLElement[][]} */ ([]), trail: shape("polyline", {}) };

/** @param {number[][]} route */
function points(route) {
  return route.map(([x, y]) => `${x + 0.5},${y + 0.5}`).join(" ");
}

/** @param {number} index */
function stage(index) {
  const { board, route } = drags[index];
  const [columns, rows] = [Math.max(1, ...board.map((row) => row.length)), Math.max(1, board.length)];
  staged = { index, orbs: board.map((row) => [...row].map((letter) => piece(letter))), trail: shape("polyline", {}) };
  const lines = shape("svg", { viewBox: `0 0 ${columns} ${rows}`, "aria-hidden": "true" });
  lines.append(shape("polyline", { class: "ahead", points: points(route) }), staged.trail);
  fill(byId("stage"), grid("orbs", columns, rows, ...staged.orbs.flat(), lines));
}

/** @param {number} index */
function movesOf(index) {
  return Math.max(0, drags[index].route.length - 1);
}

/**
 * @param {number} index
 * @param {number} step The moves made so far.
 */
function showStep(index, step) {
  if (staged.index !== index) stage(index);
  const { route, combos } = drags[index];
  const cells = staged.orbs.map((row) => [...row]);
  const sofar = route.slice(0, step + 1);
  sofar.slice(1).forEach(([x, y], at) => {
    const [u, v] = sofar[at];
    [cells[y][x], cells[v][u]] = [cells[v][u], cells[y][x]];
  });
  const [heldX, heldY] = sofar.at(-1) ?? [];
  cells.forEach((row, y) =>
    row.forEach((orb, x) => {
      orb.style.setProperty("--x", String(x));
      orb.style.setProperty("--y", String(y));
      orb.classList.toggle("held", x === heldX && y === heldY);
    }),
  );
  staged.trail.setAttribute("points", points(sofar));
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
