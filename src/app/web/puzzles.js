// Puzzles (nazo puyo): trying one, hints and answers, and making new ones.

import { card, make } from "../../review/page/components/dom.js";
import { Latest, ask, pause } from "./api.js";
import { Board } from "./board.js";
import {
  Progress,
  acceptPastes,
  choice,
  control,
  listenToKeys,
  note,
  opener,
  randomSeed,
  redraw,
  region,
  report,
  row,
  textField,
} from "./controls.js";
import { append, load, save } from "./store.js";
import { words } from "./words.js";

/**
 * @typedef {import("./board.js").Placement} Placement
 * @typedef {{kind: string, target: string, number: number, at_least: boolean}} Goal
 * @typedef {import("./board.js").Shown & {link: string, goal: Goal, standing: string,
 *   last: import("./board.js").ChainView | null}} View
 * @typedef {{count: number, next: Placement | null, solutions: Placement[][]}} Solved
 */

const ANSWER_MS = 600;
const SOLUTIONS_LISTED = 12;

class Puzzles {
  link = "";
  /** @type {Placement[]} */
  moves = [];
  wanted = { links: 4, pairs: 2 };
  goal = region();
  tools = region();
  details = region();
  answers = region();
  kept = region();

  /** @param {AbortSignal} leaving */
  constructor(leaving) {
    this.requests = new Latest(leaving);
    this.playback = new Latest(leaving);
    this.solving = new Progress(new Latest(leaving));
    this.making = new Progress(new Latest(leaving));
    this.board = new Board(leaving, (move) => this.go([...this.moves, move]));
  }

  /**
   * @param {string} link
   * @param {Placement[]} moves
   */
  async show(link, moves) {
    /** @type {View} */
    const view = await ask("puzzle", { link, moves }, { signal: this.requests.next() });
    if (view.link !== this.link) redraw(this.answers);
    this.board.show(view, moves.length > this.moves.length ? view.last : null);
    [this.link, this.moves] = [view.link, moves];
    this.draw(view);
    history.replaceState(null, "", `#puzzles?${new URLSearchParams({ link: view.link })}`);
    save("puzzle", { link: view.link, moves });
    return view;
  }

  /**
   * @param {Placement[]} moves
   * @param {string} link
   */
  go(moves, link = this.link) {
    this.playback.cancel();
    this.solving.latest.cancel();
    return this.show(link, moves);
  }

  /** @param {string | File} given */
  async open(given) {
    const { link, goal } = await this.go([], given instanceof File ? await given.slice(0, 10_000).text() : given);
    this.list(await append("puzzles", { link, goal }));
  }

  async generate() {
    const request = { seed: randomSeed(), ...this.wanted };
    await this.open(await this.making.during(words.thinking, (signal) => ask("generate", request, { signal })));
  }

  /** @returns {Promise<Solved>} */
  solve() {
    const request = { link: this.link, moves: this.moves };
    return this.solving.during(words.thinking, (signal) => ask("solve", request, { signal }));
  }

  async hint() {
    const { count, next } = await this.solve();
    this.board.hint = next;
    this.board.showStep(null);
    const [pair] = this.board.shown.pairs;
    const none = count ? words.noSolutionFromHere : words.solutions(0);
    this.board.status.textContent = next ? `${words.hint}: ${words.move(pair, next)}` : none;
  }

  async answer() {
    const { count, solutions } = await this.solve();
    const { pairs } = await ask("puzzle", { link: this.link });
    const buttons = solutions
      .slice(0, SOLUTIONS_LISTED)
      .map((moves) =>
        control(moves.map((move, at) => words.shortMove(pairs[at], move)).join(", "), () => this.playBack(moves)),
      );
    redraw(this.answers, card(words.solutions(count), make("div", "choices listed", ...buttons)));
    if (count) await this.playBack(solutions[0]);
  }

  /** @param {Placement[]} moves */
  async playBack(moves) {
    const signal = this.playback.next();
    for (let count = 0; count <= moves.length; count++) {
      await this.show(this.link, moves.slice(0, count));
      await pause(ANSWER_MS, signal);
    }
  }

  takeBack() {
    return this.moves.length > 0 && this.go(this.moves.slice(0, -1));
  }

  /** @param {{link: string, goal: Goal}[]} puzzles */
  list(puzzles) {
    const buttons = puzzles.map(({ link, goal }, at) =>
      control(`${at + 1}. ${words.goal(goal)}`, () => this.go([], link)),
    );
    const list = make("div", "choices listed scrolls", ...buttons.reverse());
    redraw(this.kept, card(words.yourPuzzles, list, note(words.puzzlesFromGames)));
  }

  /** @param {View} view */
  draw({ goal, standing, last, link, pairs }) {
    const result = make("strong", standing === "solved" ? "best" : "alarm", words.standings[standing]);
    const state = make("p", "status", standing === "open" ? words.pairsLeft(pairs.length) : result);
    redraw(this.goal, make("p", "status", make("strong", "", words.goal(goal))), state);
    const isFresh = !this.moves.length;
    const actions = [
      control(words.takeBack, () => this.takeBack(), { disabled: isFresh }),
      control(words.startAgain, () => this.go([]), { disabled: isFresh }),
      control(words.hint, () => this.hint(), { disabled: standing !== "open" }),
      control(words.answer, () => this.answer()),
    ];
    redraw(this.tools, make("div", "row even", ...actions), make("p", "note keys", words.trainerKeys));
    redraw(this.details, this.board.chainCard(last), card(words.share, row(textField("ishikawapuyo", link))));
  }
}

/** @type {import("./main.js").Page} */
export async function puzzles({ stage, panels, query, leaving }) {
  const page = new Puzzles(leaving);
  const open = (/** @type {string | File} */ given) => page.open(given);
  const amount = (/** @type {"links" | "pairs"} */ key, /** @type {string} */ title, /** @type {number} */ most) => {
    const options = Array.from({ length: most - 1 }, (_, at) => [String(at + 2), String(at + 2)]);
    return choice(title, options, String(page.wanted[key]), (value) => (page.wanted[key] = Number(value)));
  };
  const generate = control(words.generate, () => page.generate(), { primary: true });
  const choices = row(amount("links", words.chainLength, 12), amount("pairs", words.pairCount, 4), generate);
  const making = card(words.newPuzzle, choices, page.making.element, opener(words.puzzleLink, open));
  page.goal.role = "status";
  stage.append(page.goal, page.board.element, page.tools, page.solving.element);
  panels.append(page.answers, making, page.details, page.kept);
  const [saved, kept] = await Promise.all([load("puzzle"), load("puzzles")]);
  page.list(kept ?? []);
  acceptPastes(leaving, open);
  listenToKeys(leaving, () => ({ ...page.board.keys(), h: () => page.hint(), Backspace: () => page.takeBack() }));
  const given = query.get("link");
  if (given && given !== saved?.link) await page.open(given).catch(report);
  if (page.link || leaving.aborted) return;
  page.moves = saved?.moves ?? [];
  await (saved ? page.go(saved.moves, saved.link) : page.generate());
}
