//! The page of a Puyo game: from a log, with what was seen and planned, and with a review's grades.

use super::Heading;
use crate::planner::placements_simulated;
use crate::puyo::url::{ListedMove, SharedGame};
use crate::puyo::{CellSet, Chain, Pair, Placement};
use crate::review::fault::Fault;
use crate::review::versus_grade::Missed;
use crate::review::{Mark, Played, Review};
use crate::session::{Timings, TurnRecord};
use crate::tracker::Resync;
use serde::Serialize;

/// As `puyo.js` reads it. Boards are rows joined by `/`, which keeps a long game's page small.
#[derive(Serialize)]
struct Turn<'a> {
    turn: usize,
    board: String,
    pairs: &'a [Pair],
    potential: u32,
    played: Option<Placement>,
    /// The cells that each link of its chain clears.
    pops: Vec<CellSet>,
    score: u32,
    logged: Option<Logged<'a>>,
    graded: Option<Graded<'a>>,
    versus: Option<Contest>,
}

#[derive(Serialize)]
struct Contest {
    opponent: String,
    /// The garbage over the player's field, and over the opponent's.
    trays: [u32; 2],
    /// After the move. A review's figure replaces the log's.
    win_chance: Option<f32>,
}

#[derive(Serialize)]
struct Logged<'a> {
    seen: String,
    predicted: Option<String>,
    resync: Option<Resync>,
    planned: Placement,
    ranking: &'a [Placement],
    expected: Chain,
    nodes: u64,
    timings: Timings,
}

#[derive(Serialize)]
struct Graded<'a> {
    mark: Mark,
    /// In points, or in a versus game in percent of the chance of winning.
    loss: f32,
    missed: Option<Missed>,
    fault: Option<Fault>,
    /// The fault in English.
    fault_words: Option<&'static str>,
    rank: Option<usize>,
    best: Placement,
    /// Its place among the costliest moves, from 1.
    worst: Option<usize>,
    line: &'a [ListedMove],
    /// The field once the better line is played.
    line_end: Option<String>,
}

/// `records` and the review's grades go with `game` turn by turn. A link's game has no records.
pub(crate) fn page(
    heading: &Heading,
    game: &[Played],
    records: &[TurnRecord],
    review: Option<&Review>,
) -> String {
    super::document(heading, include_str!("puyo.js"), turns(game, records, review))
}

/// What the page shows of each turn. The app shows the same.
pub(crate) fn turns<'a>(
    game: &'a [Played],
    records: &'a [TurnRecord],
    review: Option<&'a Review>,
) -> impl Serialize + 'a {
    let turns = game.iter().enumerate().map(|(index, played)| Turn {
        turn: played.turn,
        board: played.position.board.to_string(),
        pairs: &played.position.pairs,
        potential: played.position.board.potential(&played.position.rules).links,
        played: played.placement,
        pops: played
            .outcome()
            .into_iter()
            .flat_map(|turn| turn.resolution.steps)
            .map(|step| step.cleared)
            .collect(),
        score: played.chain().score,
        logged: records.get(index).map(logged),
        graded: review.and_then(|review| graded(review, index, played)),
        versus: played.position.versus.as_ref().map(|situation| Contest {
            opponent: situation.opponent.board.to_string(),
            trays: [situation.tray().total(), situation.opponent.tray],
            win_chance: (review.and_then(|review| Some(review.grades[index]?.chances?.played)))
                .or(records.get(index).and_then(|record| record.search.win_chance)),
        }),
    });
    turns.collect::<Vec<_>>()
}

fn logged(record: &TurnRecord) -> Logged<'_> {
    Logged {
        seen: record.read.join("/"),
        predicted: record.predicted.map(|board| board.to_string()),
        resync: record.resync,
        planned: record.placement,
        ranking: &record.search.ranking,
        expected: record.search.expected,
        nodes: placements_simulated(record.search.nodes),
        timings: record.timings,
    }
}

fn graded<'a>(review: &'a Review, index: usize, played: &Played) -> Option<Graded<'a>> {
    let (grade, costly_move) = (review.grades[index]?, review.costly_move(index));
    let end = |line: &SharedGame| line.last_landing(played.position.rules).to_string();
    Some(Graded {
        mark: grade.mark,
        loss: grade.chances.map_or(grade.loss as f32, |it| (1000.0 * it.loss()).round() / 10.0),
        missed: grade.chances.and_then(|chances| chances.missed),
        fault: grade.fault,
        fault_words: grade.fault.map(Fault::words),
        rank: grade.rank,
        best: grade.best,
        worst: costly_move.map(|(place, _)| place),
        line: costly_move.map_or(&[], |(_, line)| &line.moves),
        line_end: costly_move.map(|(_, line)| end(line)),
    })
}
