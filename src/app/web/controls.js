// The app's buttons, fields and messages.

import { button, byId, fill, make } from "../../review/page/components/dom.js";
import { words } from "./words.js";

/**
 * @typedef {import("../../review/page/components/dom.js").Content} Content
 * @typedef {() => unknown} Action It may be async, and whatever it throws is shown.
 */

/** @param {unknown} error A cancelled request is not reported. */
export function report(error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  const text = error instanceof Error ? error.message : String(error);
  fill(
    byId("message"),
    make("span", "", text),
    button(words.close, () => fill(byId("message"))),
  );
}

/** @param {Action} action Something that the user has asked for. It clears the last message. */
export async function attempt(action) {
  fill(byId("message"));
  try {
    await action();
  } catch (error) {
    report(error);
  }
}

/**
 * Replaces what a region holds. The focus stays on the control of the same key, or else in the region.
 * @param {HTMLElement} region
 * @param {Content[]} content
 */
export function redraw(region, ...content) {
  const focused = document.activeElement;
  const hadFocus = focused instanceof HTMLElement && region.contains(focused);
  const scrolled = [...region.querySelectorAll(".scrolls")].map((list) => list.scrollTop);
  fill(region, ...content);
  region.querySelectorAll(".scrolls").forEach((list, at) => (list.scrollTop = scrolled[at] ?? 0));
  if (!hadFocus) return;
  const keyed = /** @type {HTMLElement[]} */ ([...region.querySelectorAll("[data-key]")]);
  const same = keyed.find((control) => control.dataset.key === focused.dataset.key);
  region.tabIndex = -1;
  (region.contains(focused) ? focused : (same ?? region)).focus({ preventScroll: true });
}

export function region() {
  return make("div", "region");
}

/** @param {Content[]} content */
export function row(...content) {
  return make("div", "row", ...content);
}

/** @param {Content[]} content */
export function note(...content) {
  return make("p", "note", ...content);
}

/**
 * @param {Content | Content[]} label
 * @param {Action} action
 * @param {{name?: string, key?: string, pressed?: boolean, disabled?: boolean, primary?: boolean}} options
 *   `name` is for a label that is only a sign.
 */
export function control(label, action, { name, key, pressed, disabled, primary } = {}) {
  const element = make("button", primary ? "primary" : "", ...[label].flat());
  element.dataset.key = key ?? name ?? element.textContent ?? "";
  if (name) element.ariaLabel = element.title = name;
  if (pressed !== undefined) element.ariaPressed = String(pressed);
  // A button that is really disabled would lose the focus.
  if (disabled) element.ariaDisabled = "true";
  else element.addEventListener("click", () => attempt(action));
  // After a click the keys go on steering the pair, and Space doesn't press the button again.
  element.addEventListener("mousedown", (event) => {
    event.preventDefault();
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  });
  return element;
}

/**
 * @param {string} title
 * @param {HTMLElement} input
 */
function labelled(title, input) {
  input.dataset.key = input.ariaLabel = title;
  return make("label", "", title, input);
}

/**
 * @param {string} title
 * @param {string[][]} options Each is a value and its label.
 * @param {string} value
 * @param {(value: string) => unknown} change
 */
export function choice(title, options, value, change) {
  const select = make("select", "", ...options.map(([own, label]) => new Option(label, own, false, own === value)));
  select.addEventListener("change", () => attempt(() => change(select.value)));
  return labelled(title, select);
}

/**
 * @param {string} title
 * @param {boolean} value
 * @param {(value: boolean) => unknown} change
 */
export function check(title, value, change) {
  const input = Object.assign(make("input", ""), { type: "checkbox", checked: value });
  input.dataset.key = title;
  input.addEventListener("change", () => attempt(() => change(input.checked)));
  return make("label", "check", input, title);
}

/**
 * @param {string} title
 * @param {string} value
 * @param {(value: string) => unknown} [change] Without it, the text is only for copying.
 */
export function textField(title, value, change) {
  const input = Object.assign(make("input", ""), { value, readOnly: !change, spellcheck: false });
  if (change) input.addEventListener("change", () => setTimeout(() => attempt(() => change(input.value))));
  else input.addEventListener("focus", () => input.select());
  return labelled(title, input);
}

/**
 * A box for text, a button that opens it, and one that chooses a file.
 * @param {string} title
 * @param {(given: string | File) => unknown} open
 */
export function opener(title, open) {
  const text = Object.assign(make("textarea", ""), { rows: 1, spellcheck: false });
  text.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    attempt(() => open(text.value));
  });
  const files = Object.assign(make("input", ""), { type: "file", hidden: true });
  files.addEventListener("change", () => {
    const file = files.files?.[0];
    files.value = "";
    if (file) attempt(() => open(file));
  });
  const buttons = [control(words.open, () => open(text.value)), control(words.chooseFile, () => files.click())];
  const label = labelled(title, text);
  label.classList.add("roomy");
  return row(label, ...buttons, files);
}

/** @param {Event} event */
function isInTextField({ target }) {
  return target instanceof HTMLElement && target.matches("input:not([type=checkbox]), select, textarea");
}

/**
 * Opens whatever is pasted or dropped on the page.
 * @param {AbortSignal} signal
 * @param {(given: string | File) => unknown} open
 */
export function acceptPastes(signal, open) {
  const take = (/** @type {Event} */ event, /** @type {DataTransfer | null} */ data) => {
    const given = data?.files[0] ?? (isInTextField(event) ? "" : data?.getData("text"));
    if (!given) return;
    event.preventDefault();
    attempt(() => open(given));
  };
  document.addEventListener("paste", (event) => take(event, event.clipboardData), { signal });
  document.addEventListener("drop", (event) => take(event, event.dataTransfer), { signal });
}

/**
 * Keys for the whole page. They leave text fields alone, and Enter and Space still press a button.
 * @param {AbortSignal} signal
 * @param {() => Record<string, Action | undefined | false>} keys By `key`, with letters in lower case.
 */
export function listenToKeys(signal, keys) {
  const listener = (/** @type {KeyboardEvent} */ event) => {
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const action = keys()[(event.ctrlKey || event.metaKey ? "Ctrl+" : "") + key];
    const presses = ["Enter", " "].includes(key) && document.activeElement?.matches("button, a, input");
    if (!action || presses || event.altKey || event.defaultPrevented || isInTextField(event)) return;
    event.preventDefault();
    attempt(action);
  };
  document.addEventListener("keydown", listener, { signal });
}

/** A progress bar with a button that cancels the work. */
export class Progress {
  element = region();
  bar = make("progress", "");
  label = note();
  /** @type {AbortSignal | null} */
  shown = null;

  /** @param {import("./api.js").Latest} latest */
  constructor(latest) {
    this.latest = latest;
  }

  /**
   * @template T
   * @param {string} label
   * @param {(signal: AbortSignal) => Promise<T>} work
   */
  async during(label, work) {
    const signal = (this.shown = this.latest.next());
    this.set(label);
    redraw(
      this.element,
      row(
        this.label,
        this.bar,
        control(words.cancel, () => this.latest.cancel()),
      ),
    );
    try {
      return await work(signal);
    } finally {
      if (this.shown === signal) redraw(this.element);
    }
  }

  /**
   * @param {string} label
   * @param {{done?: number, total?: number}} amount
   */
  set(label, { done = 0, total } = {}) {
    this.label.textContent = this.bar.ariaLabel = label;
    if (total) this.bar.value = done / total;
    else this.bar.removeAttribute("value");
  }
}

/** A seed for the queues that the real game deals. */
export function randomSeed() {
  return Math.floor(Math.random() * 65536);
}
