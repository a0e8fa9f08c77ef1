// A position with its pairs and its variations, and the same as an address. A study is never changed in place.

/**
 * @typedef {import("../../review/page/components/field.js").Placement} Placement
 *
 * @typedef {object} Study
 * @property {string} board
 * @property {string[]} pairs
 * @property {string[]} lines Each has two digits for each move: its `x` and its `rot`.
 * @property {number} line The one that shows.
 * @property {number} at How many of its moves are on the board.
 */

/** @type {Study} */
export const EMPTY = { board: "......", pairs: [], lines: [""], line: 0, at: 0 };

/** @param {string} line */
export function movesOf(line) {
  return (line.match(/../g) ?? []).map(([x, rot]) => ({ x: Number(x), rot: Number(rot) }));
}

/**
 * A move that differs from the line's starts a variation, unless another line has it.
 * @param {Study} study
 * @param {Placement} move
 * @returns {Study}
 */
export function played(study, { x, rot }) {
  const { lines, line, at } = study;
  const start = lines[line].slice(0, 2 * at) + x + rot;
  const known = [line, ...lines.keys()].find((index) => lines[index].startsWith(start));
  if (known !== undefined) return { ...study, line: known, at: at + 1 };
  const index = lines[line].length === 2 * at ? line : lines.length;
  return { ...study, lines: Object.assign([...lines], { [index]: start }), line: index, at: at + 1 };
}

/**
 * The request for the moves that are on the board, with the pairs that come next.
 * @param {Study} study
 */
export function request({ board, pairs, lines, line, at }) {
  const moves = movesOf(lines[line]).slice(0, at);
  return { board, moves: pairs.slice(0, at + 3).map((pair, index) => ({ pair, ...moves[index] })) };
}

/**
 * @param {{board: string, moves: {pair: string, x: number | null, rot: number | null}[]}} shared
 * @returns {Study}
 */
export function ofShared({ board, moves }) {
  const placed = moves.slice(
    0,
    [...moves, { x: null }].findIndex(({ x }) => x === null),
  );
  const line = placed.map(({ x, rot }) => `${x}${rot}`).join("");
  return { ...EMPTY, board, pairs: moves.map(({ pair }) => pair), lines: [line] };
}

/** @param {Study} study */
export function addressOf({ board, pairs, lines, line, at }) {
  const rows = board.replaceAll("#", "O").replaceAll("/", "");
  return `#analysis?board=${rows}&pairs=${pairs.join("")}&moves=${lines[line]}&at=${at}`;
}

/**
 * The server checks the board, the pairs and the moves.
 * @param {URLSearchParams} query
 * @returns {Study}
 */
export function ofAddress(query) {
  const board = ((query.get("board") ?? "").replaceAll("O", "#").match(/.{1,6}/g) ?? ["......"]).join("/");
  const pairs = (query.get("pairs") ?? "").match(/../g) ?? [];
  const line = (query.get("moves") ?? "").slice(0, 2 * pairs.length);
  const at = Math.max(0, Math.min(Math.trunc(Number(query.get("at"))) || 0, movesOf(line).length));
  return { board, pairs, lines: [line], line: 0, at };
}
