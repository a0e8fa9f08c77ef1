// A live session's plan, as the live page and the overlay show it.

import { make } from "../../review/page/components/dom.js";
import { aimed, nextPairs } from "../../review/page/components/field.js";
import { words } from "./words.js";

/**
 * @typedef {import("../../review/page/components/field.js").Chain} Chain
 *
 * @typedef {object} Plan
 * @property {string} board
 * @property {string[]} pairs
 * @property {import("../../review/page/components/field.js").Placement} placement
 * @property {number[][]} order The step at which each piece pops, in the chain that fires or lies ready.
 * @property {Chain} fires
 * @property {Chain} expected
 * @property {number | null} win_chance
 * @property {number} incoming
 */

/** @param {Plan} plan */
export function drawPlan({ board, pairs, placement, order, fires, expected, win_chance, incoming }) {
  const chain = fires.chain
    ? words.fires(fires)
    : win_chance === null
      ? words.headsFor(expected)
      : words.hasReady(expected);
  return make(
    "div",
    "plan",
    make("div", "boards", aimed(board, pairs[0], placement, order), nextPairs("NEXT", pairs.slice(1))),
    make("p", "", words.move(pairs[0], placement)),
    make("p", "", chain),
    win_chance !== null && make("p", "", `${words.winChance} ${Math.round(100 * win_chance)}%`),
    incoming > 0 && make("p", "alarm", words.ownTray(incoming)),
  );
}
