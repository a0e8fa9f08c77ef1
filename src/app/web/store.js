// Keeps each page's work with the server, so that it survives a reload and a restart.

import { ask } from "./api.js";
import { report } from "./controls.js";

/** @type {Map<string, {value: unknown, done: Promise<void>}>} The latest value of each key that is being saved. */
const saving = new Map();

/**
 * @param {string} key
 * @returns {Promise<any>} null if nothing is kept.
 */
export async function load(key) {
  await saving.get(key)?.done;
  return ask("load", { key });
}

/**
 * Saves go out one at a time, so that an earlier one never overtakes a later.
 * @param {string} key
 * @param {unknown} value
 */
export function save(key, value) {
  const running = saving.get(key);
  if (running) {
    running.value = value;
    return;
  }
  const entry = { value, done: Promise.resolve() };
  const send = async () => {
    for (let sent = ""; sent !== JSON.stringify(entry.value);) {
      sent = JSON.stringify(entry.value);
      await ask("save", { key, value: entry.value });
    }
  };
  saving.set(key, entry);
  entry.done = send()
    .catch(report)
    .finally(() => saving.delete(key));
}

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {Promise<any[]>} The whole list.
 */
export function append(key, value) {
  return ask("append", { key, value });
}
