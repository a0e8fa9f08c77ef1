// Draws a Puyo field and its pairs. It knows no rule but gravity.

import { grid, make, piece } from "./dom.js";

/**
 * @typedef {{x: number, rot: number}} Placement
 * @typedef {{chain: number, score: number}} Chain
 * @typedef {string[][]} Columns Letters by column, from the floor up.
 * @typedef {(x: number, y: number) => string} Look Gives a cell's classes.
 */

export const WIDTH = 6;
export const HEIGHT = 13;
export const VISIBLE = 12;
/** How far right of the axis the child is, for each rotation. */
export const CHILD_OFFSETS = [0, 1, 0, -1];

/** @param {string} rows Joined by `/`, from the top. */
export function columnsOf(rows) {
  const upward = rows.split("/").reverse();
  return Array.from({ length: WIDTH }, (_, x) => upward.map((row) => row[x] ?? "?"));
}

/** @param {string} rows */
export function stacksOf(rows) {
  return columnsOf(rows).map((column) => column.filter((cell) => cell !== "."));
}

/** @param {Columns} stacks */
export function rowsOf(stacks) {
  const height = Math.max(1, ...stacks.map((stack) => stack.length));
  return Array.from({ length: height }, (_, y) => stacks.map((stack) => stack[y] ?? ".").join("")).reverse().join("/");
}

/**
 * @param {string} rows
 * @param {string} pair
 * @param {Placement | null} placement
 */
export function landed(rows, [axis, child], placement) {
  const stacks = stacksOf(rows);
  if (placement?.rot === 2) stacks[placement.x].push(child, axis);
  else if (placement) {
    stacks[placement.x].push(axis);
    stacks[placement.x + CHILD_OFFSETS[placement.rot]].push(child);
  }
  return stacks.map((stack) => stack.slice(0, HEIGHT));
}

/**
 * @param {Columns} columns
 * @param {Look} look
 * @param {number[][]} numbers By column and row. 0 is not shown.
 */
export function field(columns, look = () => "", numbers = []) {
  const cells = Array.from({ length: WIDTH * HEIGHT }, (_, at) => {
    const [x, y] = [at % WIDTH, HEIGHT - 1 - Math.floor(at / WIDTH)];
    const cell = piece(columns[x][y] ?? ".", look(x, y));
    if (numbers[x]?.[y] && columns[x][y]) cell.dataset.number = String(numbers[x][y]);
    return cell;
  });
  return grid("field whole", WIDTH, HEIGHT, ...cells);
}

/**
 * The field with a pair in outline where it would land.
 * @param {string} rows
 * @param {string} pair
 * @param {Placement | null} placement
 * @param {number[][]} numbers
 */
export function aimed(rows, pair, placement, numbers = []) {
  const [before, after] = [stacksOf(rows), landed(rows, pair, placement)];
  return field(after, (x, y) => (after[x][y] && !before[x][y] ? "ghost" : ""), numbers);
}

/**
 * @param {Columns} stacks
 * @param {number[]} cleared The cells that pop, as bits of each column.
 */
export function popping(stacks, cleared) {
  return field(stacks, (x, y) => ((cleared[x] >> y) & 1 ? "popping" : ""));
}

/**
 * @param {string} title
 * @param {string[]} pairs
 */
export function nextPairs(title, pairs) {
  const drawn = pairs.map(([axis, child]) => grid("field", 1, 2, piece(child), piece(axis)));
  return make("div", "next", make("span", "scale", title), ...drawn);
}

/**
 * @param {import("./dom.js").Content} caption
 * @param {HTMLElement} shown
 */
export function figure(caption, shown) {
  return make("figure", "", shown, make("figcaption", "", caption));
}
