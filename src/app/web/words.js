// The language that the pages speak.

import { english } from "./words-en.js";
import { japanese } from "./words-ja.js";

export let words = english;

/** @param {string} tag Such as `ja-JP`. Any language but Japanese gets English. */
export function useLanguage(tag) {
  const isJapanese = tag.startsWith("ja");
  words = isJapanese ? japanese : english;
  document.documentElement.lang = isJapanese ? "ja" : "en";
}
