//! The trainer: a person's game, endless or against a level, with hints and verdicts.
//!
//! The page keeps the moves, and each request plays them again from the start. So the server keeps
//! nothing, and a game survives a restart.

use super::analysis::dealt;
use super::call::{Answer, Call, Refusal};
use super::turn_view;
use crate::files::folders;
use crate::planner::form::{self, Form};
use crate::planner::{Budget, Overrides, Planner, Position, Preset, Settings};
use crate::puyo::queue::Queue;
use crate::puyo::versus::{Ending, Event, Versus, VersusRules};
use crate::puyo::{Board, Game, Pair, Placement, Rules, Turn};
use crate::review::{Grade, Grader, Played};
use serde::Deserialize;
use serde_json::{Value, json};

pub(super) const LEVELS: [&str; 5] = ["beginner", "casual", "club", "expert", "versus"];
const MOST_MOVES: usize = 5000;
/// The frames that the person is taken to think for each pair, however long they really take.
const PERSON_PAUSE: u32 = 20;

pub(super) fn forms() -> Vec<String> {
    folders::names("form", &form::BUILT_IN)
}

#[derive(Deserialize)]
struct Request {
    seed: u16,
    /// A solo game may start on a board, and with pairs that come before those of the seed.
    #[serde(default)]
    board: Board,
    #[serde(default)]
    pairs: Vec<Pair>,
    form: Option<String>,
    level: Option<String>,
    /// The person's moves, and those that the opponent has made so far.
    moves: Vec<Placement>,
    #[serde(default)]
    theirs: Vec<Placement>,
}

/// A game as it stands after some of the person's moves.
struct Reached {
    /// With the three pairs that the page shows.
    position: Position,
    turns: Vec<Turn>,
    theirs: Vec<Placement>,
    /// `won`, `lost` or `draw`.
    ending: Option<&'static str>,
}

impl Request {
    fn of(call: &Call) -> Result<Self, Refusal> {
        let request: Self = call.request()?;
        let is_listed = request.form.as_ref().is_none_or(|form| forms().contains(form))
            && request.level.as_deref().is_none_or(|level| LEVELS.contains(&level));
        if !is_listed {
            return Err(Refusal::input("there is no such opening or level; start a new game"));
        }
        if request.moves.len() > MOST_MOVES {
            return Err(Refusal::input(format!(
                "a game has at most {MOST_MOVES} pairs; start a new one"
            )));
        }
        Ok(request)
    }

    /// Those of the person's coach.
    fn settings(&self) -> Result<Settings, Refusal> {
        let preset = Preset::named(if self.level.is_some() { "versus" } else { "fast" });
        let overrides = Overrides { form: self.form.as_deref(), ..Overrides::default() };
        Ok(overrides.applied_to(preset.expect("it is built in").into())?)
    }

    fn after(&self, moves: &[Placement], call: &Call) -> Reached {
        let pairs = [&self.pairs[..], &dealt(self.seed, &self.board, &self.pairs)].concat();
        let queue = Queue::listed(self.seed.into(), pairs).expect("pairs were dealt");
        if let Some(level) = self.level.as_deref().and_then(Preset::named) {
            return self.against(level, &queue, moves, call);
        }
        let mut game = Game::new(Rules::TSU, self.board, queue);
        let turns =
            moves.iter().map_while(|&to| (!game.is_lost()).then(|| game.play(to))).collect();
        let position = Position::new(game.board(), &game.visible(3));
        Reached { position, turns, theirs: Vec::new(), ending: game.is_lost().then_some("lost") }
    }

    fn against(&self, level: Preset, queue: &Queue, moves: &[Placement], call: &Call) -> Reached {
        let (pause, mut planner) = (level.pause_frames(), Planner::new(level, 1));
        let mut versus = Versus::new(Rules::TSU, VersusRules::Tsu, queue);
        let seen = |versus: &Versus, side: usize, pairs: &[Pair]| Position {
            versus: Some(versus.situation(side)),
            ..Position::new(versus.game(side).board(), pairs)
        };
        let (mut turns, mut theirs) = (Vec::new(), Vec::new());
        while versus.ending().is_none() && !call.is_stopped() {
            match versus.advance() {
                (0, Event::Dealt) => match moves.get(turns.len()) {
                    Some(&to) => versus.steer(0, to, versus.frame() + PERSON_PAUSE),
                    None => break,
                },
                (0, Event::Locked(turn)) => turns.push(turn),
                (_, Event::Dealt) => {
                    let position = seen(&versus, 1, &versus.known_pairs(1));
                    let plan = || Some(planner.plan(&position, Budget::default()).ok()?.placement);
                    if let Some(to) = self.theirs.get(theirs.len()).copied().or_else(plan) {
                        versus.steer(1, to, versus.frame() + pause);
                        theirs.push(to);
                    }
                }
                _ => {}
            }
        }
        let ending = versus.ending().map(|ending| match ending {
            Ending::Won(0) => "won",
            Ending::Won(_) => "lost",
            Ending::Draw => "draw",
        });
        let mut position = seen(&versus, 0, &versus.game(0).visible(3));
        position.versus.iter_mut().for_each(|situation| situation.pause = PERSON_PAUSE);
        Reached { position, turns, theirs, ending }
    }
}

/// The planner is told the falling pair and NEXT, as it is everywhere else.
fn for_planner(mut position: Position) -> Position {
    position.pairs.truncate(2);
    position
}

fn drill(form: &Form, board: &Board) -> Value {
    json!({ "rows": form, "missing": form.missing(board) })
}

pub(super) fn state(call: &Call) -> Answer {
    let request = Request::of(call)?;
    let Reached { position: Position { board, pairs, versus, .. }, turns, theirs, ending } =
        request.after(&request.moves, call);
    Ok(json!({
        "board": board.to_string(),
        "pairs": pairs,
        "reach": if ending.is_some() { Vec::new() } else { turn_view::reach(&board) },
        "last": turns.last().map(|turn| turn_view::chain(&turn.resolution)),
        "score": turns.iter().map(|turn| u64::from(turn.chain().score)).sum::<u64>(),
        "longest": turns.iter().map(|turn| turn.chain().links).max().unwrap_or(0),
        "ending": ending,
        "drill": request.settings()?.form.map(|form| drill(&form, &board)),
        "theirs": theirs,
        "versus": versus.map(|situation| json!({
            "opponent": situation.opponent.board.to_string(),
            "trays": [situation.tray().total(), situation.opponent.tray],
        })),
    }))
}

pub(super) fn hint(call: &Call) -> Answer {
    let request = Request::of(call)?;
    let position = for_planner(request.after(&request.moves, call).position);
    let mut planner = Planner::with(request.settings()?, call.threads());
    Ok(json!(planner.plan_until(&position, Budget::default(), &|| call.is_stopped())?.placement))
}

/// Grades the last of the moves.
pub(super) fn verdict(call: &Call) -> Answer {
    let request = Request::of(call)?;
    let Some((&last, earlier)) = request.moves.split_last() else { return Ok(Value::Null) };
    let position = for_planner(request.after(earlier, call).position);
    let turn = Played { turn: earlier.len(), position, placement: Some(last) };
    let grade = Grader::new(&request.settings()?, call.threads(), Budget::default(), &call.stop)
        .grade(&turn);
    let verdict = |grade: Grade| {
        let missed = grade.chances.and_then(|chances| chances.missed);
        json!({ "mark": grade.mark, "fault": grade.fault, "missed": missed, "best": grade.best, "pair": turn.pair() })
    };
    Ok(grade.map(verdict).into())
}
