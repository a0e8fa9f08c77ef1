//! Turns the best account of a recording into its list of moves, and says what is in doubt.

use super::axis::AxisFinder;
use super::deals::Arrival;
use super::history::{Event, Landed, Start};
use super::proposals;
use crate::puyo::{Board, Game, Pair, Placement, Rules, Turn, VISIBLE};
use crate::vision::Picture;
use std::collections::BTreeSet;
use std::time::Duration;

/// A menu or a portrait may look like a move or two. So a stretch of fewer moves than this counts
/// only if half of its pairs were seen to be dealt.
const SURELY_PLAY: usize = 6;
/// If this many pairs leave NEXT and none lands, play was missed. A new round accounts for fewer.
const MISSED_DEALS: usize = 4;

/// The part of a move that the recording doesn't show.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Guess {
    /// The cells are right, but either piece may be the axis.
    Axis,
    /// The colour or the column of a piece above the field.
    Hidden,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Move {
    /// Counts from 0.
    pub round: usize,
    /// When the field came to rest before the move, and when the pair landed.
    pub began: Duration,
    pub at: Duration,
    /// Unless this board follows from the move before and any garbage, where it comes from.
    pub start: Option<Start>,
    pub turn: Turn,
    /// The pair in NEXT, and the field, as they were read when the pair landed.
    pub next: Option<Pair>,
    pub read: Picture,
    pub guess: Option<Guess>,
    /// The round or the recording ended before the chain did.
    pub is_cut_short: bool,
}

/// One player's moves.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Transcript {
    pub moves: Vec<Move>,
    /// When each thing happened that the moves don't explain.
    pub unexplained: Vec<Duration>,
    /// The column in which most pairs were seen to appear.
    pub spawn: Option<usize>,
}

/// Moves that follow from each other.
struct Stretch<'a> {
    began: Duration,
    start: Start,
    moves: Vec<&'a Landed>,
    /// If the last chain was not seen to its end, how many of its steps were.
    steps_seen: Option<usize>,
}

fn stretches<'a>(events: &[&'a Event]) -> Vec<Stretch<'a>> {
    let mut stretches = Vec::new();
    for &event in events {
        match (event, stretches.last_mut()) {
            (&Event::Started(began, start), _) => {
                stretches.push(Stretch { began, start, moves: Vec::new(), steps_seen: None });
            }
            (Event::Landed(landed), Some(stretch)) => {
                stretch.moves.push(landed);
                stretch.steps_seen = None;
            }
            (&Event::Interrupted { steps }, Some(stretch)) => stretch.steps_seen = Some(steps),
            (_, None) => {}
        }
    }
    stretches
}

impl Transcript {
    /// `deals` are the times at which a pair left NEXT.
    pub(super) fn of(
        events: &[&Event],
        arrivals: &[Arrival],
        deals: &[Duration],
        rules: Rules,
    ) -> Self {
        let stretches = stretches(events);
        let axes = AxisFinder::new(stretches.iter().flat_map(|it| it.moves.clone()), arrivals);
        let mut transcript = Self { spawn: axes.spawn, ..Self::default() };
        // A round may begin, and be read afresh, before its first move is explained.
        let mut is_new_round = false;
        for stretch in &stretches {
            is_new_round |= stretch.start == Start::Round;
            let dealt = stretch.moves.iter().filter(|landed| axes.saw_deal(landed)).count();
            if stretch.moves.len() >= SURELY_PLAY || 2 * dealt >= stretch.moves.len().max(1) {
                transcript.add(stretch, std::mem::take(&mut is_new_round), &axes, rules);
            }
        }
        transcript.count_missed_play(deals);
        transcript.unexplained.sort();
        transcript
    }

    fn add(&mut self, stretch: &Stretch, is_new_round: bool, axes: &AxisFinder, rules: Rules) {
        let round = self.moves.last().map_or(0, |last| last.round + usize::from(is_new_round));
        if stretch.start == Start::Unexplained {
            self.unexplained.push(stretch.began);
        }
        let first = self.moves.len();
        for (index, landed) in stretch.moves.iter().enumerate() {
            let oriented = axes.oriented(landed, index == 0);
            let (pair, placement) = oriented.unwrap_or((landed.pair, landed.placement));
            self.moves.push(Move {
                round,
                began: landed.began,
                at: landed.at,
                start: (index == 0).then_some(stretch.start),
                turn: Game::with_pair(rules, landed.before, pair).play(placement),
                next: landed.next,
                read: landed.read,
                guess: oriented.is_none().then_some(Guess::Axis),
                is_cut_short: index + 1 == stretch.moves.len() && stretch.steps_seen.is_some(),
            });
        }
        for (index, landed) in (first..).zip(&stretch.moves) {
            if hides_a_guess(&self.moves[index..], axes.was_announced(landed)) {
                self.moves[index].guess = Some(Guess::Hidden);
                self.unexplained.push(landed.at);
            }
        }
    }

    fn count_missed_play(&mut self, deals: &[Duration]) {
        let moves_before = |deal: &Duration| self.moves.partition_point(|it| it.at < *deal);
        for idle in deals.chunk_by(|a, b| moves_before(a) == moves_before(b)) {
            let following = self.moves.get(moves_before(&idle[0]));
            let is_counted = following.is_some_and(|it| it.start == Some(Start::Unexplained));
            if idle.len() >= MISSED_DEALS && !is_counted {
                self.unexplained.push(idle[0]);
            }
        }
    }

    /// The most colours in any round. A short round may not show all of the usual four.
    pub(super) fn colours(&self) -> usize {
        let rounds = self.moves.chunk_by(|a, b| a.round == b.round);
        let colours = |round: &[Move]| {
            round.iter().flat_map(|it| it.turn.pair.colours()).collect::<BTreeSet<_>>().len()
        };
        rounds.map(colours).fold(4, usize::max)
    }

    /// By Tsu's rules, without the soft-drop and all-clear bonuses.
    pub(crate) fn score(&self) -> u64 {
        self.moves.iter().map(|it| u64::from(it.turn.chain().score)).sum()
    }
}

/// Whether the first of these moves put a piece above the field that nothing vouches for. NEXT
/// tells its colour, and its partner may tell its column. A chain that brings it down tells both.
fn hides_a_guess(moves: &[Move], was_announced: bool) -> bool {
    let Turn { before, placement, .. } = &moves[0].turn;
    let comes_down = |x: usize| {
        moves.iter().flat_map(|it| &it.turn.resolution.steps).any(|step| step.cleared[x] != 0)
    };
    let seen = |placement: Placement| {
        let mut cells = landing_cells(before, placement).to_vec();
        cells.retain(|&(x, y)| y < VISIBLE || (y == VISIBLE && comes_down(x)));
        cells
    };
    let cells = seen(*placement);
    let alike = proposals::shapes().filter(|&shape| seen(shape) == cells).count();
    cells.is_empty() || (cells.len() == 1 && (!was_announced || alike > 1))
}

/// The cells that a pair fills, from the lower or the left one.
fn landing_cells(board: &Board, placement: Placement) -> [(usize, usize); 2] {
    proposals::cells(board, if placement.rot() < 2 { placement } else { placement.swapped() })
}
