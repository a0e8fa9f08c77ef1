// Lets a person paint a board's cells, by pointer or by keys.

import { make, piece } from "../../review/page/components/dom.js";
import { HEIGHT, WIDTH, rowsOf, stacksOf } from "../../review/page/components/field.js";
import { control, redraw, region } from "./controls.js";
import { words } from "./words.js";

/** @typedef {{x: number, y: number}} Cell */

export class Painter {
  element = region();
  cursor = { x: 0, y: 0 };

  /**
   * @param {string} letters What can be painted.
   * @param {Record<string, string>} names
   * @param {(cell: Cell, letter: string, isNewStroke: boolean) => void} paint
   */
  constructor(letters, names, paint) {
    this.letters = letters;
    this.names = names;
    this.paint = paint;
    this.letter = letters[0];
    this.choose(this.letter);
  }

  /** @param {string} chosen */
  choose(chosen) {
    this.letter = chosen;
    const swatch = (/** @type {string} */ letter) =>
      control(letter === "." ? "✕" : piece(letter), () => this.choose(letter), {
        name: this.names[letter],
        pressed: letter === chosen,
      });
    redraw(this.element, make("div", "row even swatches", ...[...this.letters].map(swatch)));
  }

  /**
   * @param {HTMLElement} surface
   * @param {(event: MouseEvent) => Cell} cellAt
   * @param {() => boolean} isActive
   */
  attach(surface, cellAt, isActive) {
    const stroke = (/** @type {PointerEvent} */ event) => {
      const [cell, isNew] = [cellAt(event), event.type === "pointerdown"];
      if (!isActive() || event.buttons !== 1 || (!isNew && cell.x === this.cursor.x && cell.y === this.cursor.y))
        return;
      // The cell under the pointer is drawn afresh, so the stroke must not depend on it.
      if (isNew) surface.setPointerCapture(event.pointerId);
      this.cursor = cell;
      this.paint(cell, this.letter, isNew);
    };
    surface.addEventListener("pointerdown", stroke);
    surface.addEventListener("pointermove", stroke);
  }

  /**
   * The arrows move the cursor. A piece's letter paints that piece, and Space paints the chosen one.
   * @param {number[]} size
   * @param {number} up How `y` changes with the up arrow.
   * @param {() => void} draw
   * @returns {Record<string, () => unknown>}
   */
  keys([width, height], up, draw) {
    const move = (/** @type {number} */ across, /** @type {number} */ down) => () => {
      this.cursor = { x: (this.cursor.x + across + width) % width, y: (this.cursor.y + down + height) % height };
      draw();
    };
    const put = (/** @type {string} */ letter) => () => this.paint(this.cursor, letter, true);
    return {
      ...Object.fromEntries([...this.letters].map((letter) => [letter.toLowerCase(), put(letter)])),
      ArrowLeft: move(-1, 0),
      ArrowRight: move(1, 0),
      ArrowUp: move(0, up),
      ArrowDown: move(0, -up),
      " ": put(this.letter),
      ...(this.letters.includes(".") && { Delete: put("."), o: put("#") }),
    };
  }
}

/** @param {(cell: Cell, letter: string, isNewStroke: boolean) => void} paint */
export function puyoPainter(paint) {
  return new Painter("RGBYP#.", words.cells, paint);
}

export const PUYO_SIZE = [WIDTH, HEIGHT];

/**
 * A piece that is painted in mid-air falls onto its column.
 * @param {string} rows
 * @param {Cell} cell
 * @param {string} letter
 */
export function painted(rows, { x, y }, letter) {
  const stacks = stacksOf(rows);
  stacks[x].splice(y, 1, ...(letter === "." ? [] : [letter]));
  return rowsOf(stacks);
}
