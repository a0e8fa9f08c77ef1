// A value for each turn, as a plot that shows the current turn and seeks when it is pressed.

import { card, make, number, shape } from "./dom.js";

/**
 * @typedef {{name: string, values: (number | undefined)[], bars?: boolean}} Series
 * @typedef {{title: string, unit: string, top?: number, series: Series[]}} Plot
 */

/** However long the game, a plot has no more points than this. Each is the peak of its turns. */
const MOST_POINTS = 400;

/** @param {Series["values"]} values */
function peaks(values) {
  const points = Math.min(values.length, MOST_POINTS);
  /** @type {Map<number, number>} By the place across the plot, from 0 to 1. */
  const tallest = new Map();
  values.forEach((value, turn) => {
    const across = (Math.floor((turn * points) / values.length) + 0.5) / points;
    if (value !== undefined) tallest.set(across, Math.max(value, tallest.get(across) ?? 0));
  });
  return [...tallest];
}

/**
 * Returns the plot's card, and a function that moves its cursor. A plot of nothing gives null.
 * @param {Plot} plot
 * @param {(index: number) => void} seek
 */
export function drawPlot({ title, unit, top: least = 1, series: all }, seek) {
  const series = all.map((one) => ({ ...one, points: peaks(one.values) })).filter((one) => one.points.length);
  if (!series.length) return null;
  const turns = series[0].values.length;
  const top = Math.max(least, ...series.flatMap(({ points }) => points.map(([, value]) => value)));
  const picture = shape("svg", {
    class: "plot",
    viewBox: "0 -0.05 1 1.1",
    preserveAspectRatio: "none",
    role: "img",
    "aria-label": title,
  });
  series.forEach(({ points, bars }, index) => {
    const strokes = points.map(([x, value], at) =>
      bars ? `M${x} 1V${1 - value / top}` : `${at ? "L" : "M"}${x} ${1 - value / top}h0`,
    );
    picture.append(shape("path", { class: `series-${index}`, d: strokes.join("") }));
  });
  const cursor = picture.appendChild(shape("path", { class: "cursor" }));
  const follow = (/** @type {PointerEvent} */ event) => {
    const { left, width } = picture.getBoundingClientRect();
    if (event.buttons) seek(Math.floor(((event.clientX - left) / width) * turns));
  };
  picture.addEventListener("pointerdown", follow);
  picture.addEventListener("pointermove", follow);

  const labels = series.map((_, index) => make("span", `series-${index}`));
  const scale = make("div", "scale", ...labels, make("span", "", `0–${number(top)} ${unit}`));
  const mark = (/** @type {number} */ index) => {
    cursor.setAttribute("d", `M${(index + 0.5) / turns} -1V2`);
    series.forEach(({ name, values }, at) => {
      const value = values[index];
      labels[at].textContent = `${name}: ${value === undefined ? "–" : number(value)}`;
    });
  };
  return { element: card(title, picture, scale), mark };
}
