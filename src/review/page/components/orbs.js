// Draws a Puzzle & Dragons board, and the held orb going along a route.

import { grid, piece, shape } from "./dom.js";

/** @param {number[][]} route */
function points(route) {
  return route.map(([x, y]) => `${x + 0.5},${y + 0.5}`).join(" ");
}

/** Each orb keeps its element from step to step, so that it glides. */
export class OrbBoard {
  trail = shape("polyline", {});

  /**
   * @param {string[]} rows
   * @param {number[][]} route
   */
  constructor(rows, route) {
    const [width, height] = [Math.max(1, ...rows.map((row) => row.length)), Math.max(1, rows.length)];
    const lines = shape("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" });
    lines.append(shape("polyline", { class: "ahead", points: points(route) }), this.trail);
    this.route = route;
    this.orbs = rows.map((row) => [...row].map((letter) => piece(letter)));
    this.element = grid("orbs lettered", width, height, ...this.orbs.flat(), lines);
    this.show(0);
  }

  /** @param {number} moves Those made so far. */
  show(moves) {
    const cells = this.orbs.map((row) => [...row]);
    const sofar = this.route.slice(0, moves + 1);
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
    this.trail.setAttribute("points", points(sofar));
  }
}
