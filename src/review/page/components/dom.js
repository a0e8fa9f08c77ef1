// Builds the page's elements. Strings only ever become text, never markup.

/** @typedef {Node | string | null | undefined | false} Content */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {Content[]} content
 */
export function make(tag, className, ...content) {
  const element = document.createElement(tag);
  element.className = className;
  fill(element, ...content);
  return element;
}

/**
 * Replaces what an element holds, leaving out what is absent.
 * @param {Element} element
 * @param {Content[]} content
 */
export function fill(element, ...content) {
  element.replaceChildren(...content.flatMap((part) => (part ? [part] : [])));
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 */
export function shape(tag, attributes) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, value));
  return element;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} title
 * @param {Content[]} content
 */
export function card(title, ...content) {
  return make("section", "card", make("h2", "", title), ...content);
}

/**
 * @param {string} label
 * @param {() => void} action
 */
export function button(label, action) {
  const element = make("button", "", label);
  element.addEventListener("click", action);
  return element;
}

/** @param {Record<string, Content>} entries A term with no value is left out. */
export function terms(entries) {
  const rows = Object.entries(entries).filter(([, value]) => value);
  return make("dl", "", ...rows.flatMap(([term, value]) => [make("dt", "", term), make("dd", "", value)]));
}

/**
 * @param {string} className
 * @param {number} columns
 * @param {number} rows
 * @param {Content[]} content
 */
export function grid(className, columns, rows, ...content) {
  const element = make("div", className, ...content);
  element.style.setProperty("--columns", String(columns));
  element.style.setProperty("--rows", String(rows));
  return element;
}

/**
 * @param {string} letter
 * @param {string} look
 */
export function piece(letter, look = "") {
  const element = make("span", `piece ${look}`);
  element.dataset.cell = letter;
  return element;
}

/** @param {number} value */
export function number(value) {
  return value.toLocaleString("en");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}
