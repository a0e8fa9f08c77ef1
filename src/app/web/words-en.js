// The pages' text in English. The type checker holds the Japanese to the same keys.

import { counted, number } from "../../review/page/components/dom.js";

/**
 * @typedef {import("../../review/page/components/field.js").Placement} Placement
 * @typedef {import("../../review/page/components/field.js").Chain} Chain
 */

/** @type {Record<string, string>} */
const FORMS = { gtr: "GTR" };
/** @type {Record<string, string>} */
const LEVELS = { versus: "full strength" };
/** @type {Record<string, string>} */
const TARGETS = { R: "red ", G: "green ", B: "blue ", Y: "yellow ", P: "purple ", "#": "garbage ", RGBYP: "coloured " };

/** @param {import("./puzzles.js").Goal} goal */
function goal({ kind, target, number: count, at_least }) {
  const [colour, n] = [TARGETS[target] ?? "", `${at_least ? "at least" : "exactly"} ${count}`];
  return (
    {
      clear: `Clear all ${colour}pieces`,
      colours: `Pop ${n} colours`,
      pieces: `Pop ${n} ${colour}pieces`,
      chain: `Fire a chain of ${n} links`,
      chain_that_clears: `Clear all ${colour}pieces with a chain of ${n} links`,
      colours_at_once: `Pop ${n} colours at once`,
      pieces_at_once: `Pop ${n} ${colour}pieces at once`,
      groups_at_once: `Pop ${n} ${colour}groups at once`,
      group_size: `Pop a group of ${n} ${colour}pieces`,
    }[kind] ?? kind
  );
}

export const english = {
  goal,
  close: "Close",
  cancel: "Cancel",
  open: "Open",
  chooseFile: "Choose a file",
  language: "Language",
  theme: "Theme",
  automatic: "Automatic",
  noToken: "This tab is not signed in. Open the address that `rensaku app` printed.",
  noServer: "The app is not running. Start `rensaku app` again; your work is kept.",
  /** @type {(cause: string) => string} */
  refused: (cause) => `${cause[0].toUpperCase()}${cause.slice(1)}.`,
  thinking: "Thinking…",
  reading: "Reading…",
  grading: "Grading…",
  drawing: "Drawing…",
  field: "Field",
  back: "Move before",
  forward: "Next move",
  undo: "Undo",
  outOfReach: "The pair can't get there. Choose another place.",
  /** @type {(pair: string, placement: Placement) => string} */
  move: (pair, { x, rot }) => `${pair} to column ${x + 1}, child ${["above", "right", "below", "left"][rot]}`,
  /** @type {(pair: string, placement: Placement) => string} */
  shortMove: (pair, { x, rot }) => `${pair} ${x + 1}${"↑→↓←"[rot]}`,
  /** @type {(links: number) => string} */
  chain: (links) => `${links}-chain`,
  /** @type {(points: number) => string} */
  points: (points) => `${number(points)} points`,
  /** @type {(chain: Chain) => string} */
  worth: ({ chain, score }) => `${chain}-chain, ${number(score)} points`,
  /** @type {(chain: Chain) => string} */
  fires: ({ chain, score }) => `Fires a ${chain}-chain for ${number(score)}`,
  /** @type {(chain: Chain) => string} */
  headsFor: ({ chain, score }) => `Heads for ${chain} links, about ${number(Math.round(score / 1000) * 1000)}`,
  /** @type {(chain: Chain) => string} */
  hasReady: ({ chain }) => `Ready: ${counted(chain, "link")}`,
  /** @type {(step: number) => string} */
  showStep: (step) => `Show step ${step}`,
  total: "Total",
  score: "Score",
  ready: "Ready to fire",
  /** @type {(pieces: number) => string} */
  ownTray: (pieces) => `Garbage coming: ${pieces}`,
  /** @type {(pieces: number) => string} */
  theirTray: (pieces) => `Opponent, garbage coming: ${pieces}`,
  /** @type {(side: number) => string} */
  side: (side) => `${side === 1 ? "Left" : "Right"} player`,
  bestMoves: "Best moves",
  position: "Position",
  variations: "Moves and variations",
  share: "Share",
  paint: "Paint",
  clear: "Clear",
  pairs: "Coming pairs, axis first (R, G, B, Y, P)",
  openBoard: "Rows or a link. You can also paste or drop a screenshot.",
  savePicture: "Save a picture",
  saveGif: "Save a GIF",
  playFromHere: "Train from here",
  gameOver: "The third column is full, so the game is over.",
  /** @type {(count: number) => string} */
  unsureCells: (count) => `${counted(count, "marked cell")} could not be read. Paint over the marks.`,
  analysisKeys:
    "← → move, Z X turn, ↓ drops. , and . step through the moves, U undoes, E paints. A right click turns too.",
  paintKeys: "The arrows move, R G B Y P O paint, Delete erases, E goes back to playing.",
  trainerKeys: "← → move, Z X turn, ↓ drops. H gives a hint, Backspace takes a move back.",
  game: "Game",
  mode: "Mode",
  endless: "Endless",
  /** @type {(form: string) => string} */
  drill: (form) => `Drill: ${FORMS[form] ?? form}`,
  /** @type {(level: string) => string} */
  against: (level) => `Against: ${LEVELS[level] ?? level}`,
  hint: "Hint",
  takeBack: "Take back",
  retry: "Same pairs",
  newGame: "New game",
  verdict: "Verdict",
  bestMove: "Best",
  verdictsComeHere: "Place a pair, and its verdict shows here.",
  accuracy: "Good moves",
  longestChain: "Longest chain",
  pairsPlaced: "Pairs",
  progress: "Progress",
  noGamesYet: "Each game shows here once it ends, or once you start another.",
  /** @type {(missing: number | null) => string} */
  drillRules: (missing) => `Cells with one letter share a colour.${missing ? ` ${missing} to go.` : ""}`,
  versusRules: "The clock stops while you think. Each of your pairs takes as long as a quick player needs.",
  openGame: "Review a game",
  openGameHow: "A link with moves. You can also drop a log or a recording.",
  playerInVideo: "Player to grade in a recording",
  sharedGame: "A shared game",
  pastSessions: "Past sessions",
  noSessions: "Games that are played on the Live page show here.",
  /** @type {(pairs: number, chain: number) => string} */
  sessionFacts: (pairs, chain) => `${counted(pairs, "pair")}, longest chain ${chain}`,
  /** @type {(turn: number) => string} */
  turn: (turn) => `Move ${turn + 1}`,
  costliestMoves: "Costliest moves",
  missedChains: "Missed chains, as puzzles",
  costOfMoves: "Cost of each move",
  chainLength: "Chain length",
  fired: "Fired",
  loss: "Loss",
  why: "Why",
  winChance: "Chance of winning",
  /** @type {(loss: number) => string} */
  chanceLost: (loss) => `${number(loss)}% of the chance of winning`,
  betterLine: "Better line",
  played: "As played",
  notSeen: "This move was not seen.",
  tryAgain: "Try again from here",
  analyse: "Analyse",
  /** @type {(turns: number) => string} */
  gameIsCut: (turns) => `Only the first ${number(turns)} moves were graded.`,
  videoIsDamaged: "The recording is damaged. The moves before the damage were graded.",
  /** @type {(count: number) => string} */
  unexplained: (count) => `${counted(count, "change")} on the field could not be explained, so moves may be missing.`,
  newPuzzle: "New puzzle",
  pairCount: "Pairs",
  generate: "Make a puzzle",
  puzzleLink: "A puzzle's link from ishikawapuyo",
  yourPuzzles: "Your puzzles",
  puzzlesFromGames: "A review makes puzzles from the chains that you missed.",
  startAgain: "Start again",
  answer: "Answer",
  /** @type {(count: number) => string} */
  pairsLeft: (count) => `${counted(count, "pair")} left`,
  /** @type {(count: number) => string} */
  solutions: (count) => (count ? counted(count, "solution") : "This puzzle has no solution."),
  noSolutionFromHere: "No solution goes on from here. Take a move back.",
  windows: "Windows",
  refresh: "Refresh",
  noWindows: "No window is open. Start the game, and refresh.",
  session: "Session",
  profile: "Profile",
  player: "Player",
  versus: "Versus",
  stop: "Stop",
  chooseWindow: "Choose the game's window.",
  liveRules: "Hints press no key. Play and Setup press keys in that window, only while it has the focus.",
  whatItSees: "What the bot sees",
  noField: "No field was found. Start a round, or run Setup.",
  /** @type {(count: number) => string} */
  unsureCount: (count) => `${count} unsure`,
  /** @type {(name: string) => string} */
  profileSaved: (name) => `Saved the profile ${name}.`,
  noDesktop: "This build has no desktop support.",
  overlayAddress: "Address of the overlay",
  overlayHow:
    "Add this address as a browser source, 320 by 700. Its transparent page shows the plan, and can do nothing else.",
  goals: "Goals",
  aim: "Aim",
  size: "Board",
  diagonals: "Diagonal moves",
  ownGoals: "Goals of your own",
  goalExamples: "For example: row:R four:B:2 colours:5 combos:7",
  findRoute: "Find the route",
  shuffle: "Shuffle",
  replay: "Replay",
  /** @type {(combos: number, moves: number) => string} */
  route: (combos, moves) => `${counted(combos, "combo")} in ${counted(moves, "move")}`,
  /** @type {(move: number, moves: number) => string} */
  moveOf: (move, moves) => `Move ${move} of ${moves}`,
  /** @type {(wave: number, combos: number) => string} */
  wave: (wave, combos) => `Wave ${wave}: ${counted(combos, "combo")}`,
  /** @type {(goals: string) => string} */
  unmet: (goals) => `Not met in full: ${goals}`,
  padKeys: "The arrows move, an orb's letter paints, Enter finds the route, U undoes.",
  steering: ["Turn left", "Move left", "Drop", "Move right", "Turn right"],
  stepColumns: ["Step", "Pieces", "Score", "Garbage"],
  resultColumns: ["Date", "Mode", "Pairs", "Chain", "Good", "Result"],
  /** @type {Record<string, string>} */
  pages: {
    analysis: "Analysis",
    trainer: "Trainer",
    review: "Review",
    puzzles: "Puzzles",
    live: "Live",
    pad: "Puzzle & Dragons",
  },
  /** @type {Record<string, string>} */
  themes: {
    auto: "System theme",
    light: "Light",
    dark: "Dark",
  },
  /** @type {Record<string, string>} */
  cells: {
    R: "Red",
    G: "Green",
    B: "Blue",
    Y: "Yellow",
    P: "Purple",
    "#": "Garbage",
    ".": "Erase",
  },
  /** @type {Record<string, string>} */
  orbs: {
    R: "Fire",
    B: "Water",
    G: "Wood",
    L: "Light",
    D: "Dark",
    H: "Heart",
    J: "Jammer",
    P: "Poison",
    M: "Mortal poison",
    X: "Bomb",
  },
  /** @type {Record<string, string>} */
  marks: {
    best: "Best",
    good: "Good",
    inaccuracy: "Inaccuracy",
    mistake: "Mistake",
    blunder: "Blunder",
  },
  /** @type {Record<string, string>} */
  faults: {
    lost_the_game: "Lost the game",
    fired_too_early: "Fired the chain too early",
    did_not_fire: "Let the moment to fire pass",
    popped_own_pieces: "Popped the chain's own pieces",
    buried_the_trigger: "Buried the trigger",
    cut_the_tail: "Cut the tail",
    crowded_the_spawn_column: "Crowded the column where pairs appear",
    did_not_extend: "Missed a way to extend the chain",
    split_colours: "Split colours that could have been joined",
    weaker_shape: "Left a shape that is harder to build on",
  },
  /** @type {Record<string, string>} */
  missed: {
    counter: "Missed a counter",
    kill: "Missed a kill",
  },
  /** @type {Record<string, string>} */
  endings: {
    won: "You won",
    lost: "You lost",
    draw: "A draw",
    built: "Opening built",
    departed: "Off the form",
  },
  /** @type {Record<string, string>} */
  standings: {
    solved: "Solved!",
    failed: "Not solved. Take a move back, or start again.",
  },
  /** @type {Record<string, string>} */
  sessionModes: {
    hint: "Hints",
    play: "Play",
    setup: "Setup",
  },
  /** @type {Record<string, string>} */
  running: {
    hint: "Hints are on. Click the game and play. F9 stops them too.",
    play: "The bot plays once you click the game. F9 stops it too.",
    setup: "Click the game, just after a round has begun. Setup plays for half a minute.",
  },
  /** @type {Record<string, string>} */
  padPresets: {
    combos: "Most combos",
    easy: "An easy route",
    rainbow: "All colours",
    rows: "Rows",
    fours: "Fours",
    box: "A 3x3 box",
    heal: "Healing",
    clear: "Clear the board",
  },
};
