//! Makes a session log of the moves that were found in a recording. It is a session of hints: each
//! turn has the planner's advice, and the move that was played.

use super::Steering;
use super::messages::Advice;
use crate::planner::{Budget, History, Planner, Position, Settings};
use crate::profile::VersusScreen;
use crate::puyo::Board;
use crate::session::{End, Header, Log, TurnRecord};
use crate::tracker::transcript::{Move, Side, Start};
use crate::tracker::{Cause, Finding, Landing, Resync};

/// The search for each move. Its advice only fills the page's list of candidates, since a review
/// does its own searches.
const ADVICE_NODES: u64 = 20_000;

/// How the board of `this` move came about. `last` is the move before it in the log.
fn finding(last: Option<&Move>, this: &Move) -> Finding {
    let board = this.turn.before;
    let last = last.filter(|_| matches!(this.start, None | Some(Start::Unexplained)));
    let predicted = last.map(|last| last.turn.after());
    let resync = match (predicted, this.start) {
        (None, _) => Some(Resync::Joined),
        (Some(predicted), _) if predicted == board => None,
        (_, None) => Some(Resync::Garbage),
        (_, Some(_)) => Some(Resync::Unexplained),
    };
    let fallen = |predicted: Board| board.count().saturating_sub(predicted.count());
    Finding {
        board,
        read: this.read,
        predicted,
        last: last.map(|last| Landing { placement: last.turn.placement, chain: last.turn.chain() }),
        resync,
        garbage: predicted.filter(|_| resync == Some(Resync::Garbage)).map_or(0, fallen),
        watched_ms: 0,
    }
}

/// With an `opponent`, it is the log of a versus game. `go_on` is asked before each move. If it says no,
/// the log is cut short there.
pub(crate) fn log_of(
    side: &Side,
    opponent: Option<&Side>,
    settings: Settings,
    threads: usize,
    mut go_on: impl FnMut() -> bool,
) -> Log {
    let versus =
        opponent.map(|other| VersusScreen::of(&other.profile.screen, side.profile.versus.as_ref()));
    let situations = (opponent.zip(versus.as_ref()))
        .map(|(other, versus)| side.transcript.situations(&other.transcript, versus.garbage));
    let (moves, profile) = (&side.transcript.moves, side.profile.clone().with_versus(versus));
    let rules = Steering::new(&profile).rules();
    let mut planner = Planner::with(settings.clone(), threads);
    let mut header = Header::new(String::new(), profile, settings, rules);
    header.hint = true;
    let mut log = Log { header, turns: Vec::new(), end: None };
    let (mut end, mut history, mut last) = (End::default(), History::default(), None);
    for (index, this) in moves.iter().enumerate() {
        if !go_on() {
            return log;
        }
        let finding = finding(last, this);
        history.add_turn(&finding.board, finding.garbage);
        end.count(&Finding { last: None, ..finding.clone() });
        end.add(this.turn.chain());
        let following = moves.get(index + 1).filter(|next| next.start.is_none());
        let next = following.map(|next| next.turn.pair).or(this.next);
        let pairs: Vec<_> = [this.turn.pair].into_iter().chain(next).collect();
        let position = Position {
            versus: situations.as_ref().map(|situations| situations[index].clone()),
            ..history.position(rules.surviving(&finding.board), finding.board, &pairs)
        };
        // A line needs advice, and there is none for a board on which the rules allow no move.
        let advice = Advice::seek(&mut planner, &position, Budget::nodes(ADVICE_NODES), &|| false);
        last = advice.is_ok().then_some(this);
        let Ok(advice) = advice else { continue };
        let record = advice.record(position, finding, Cause::Sighted, [this.began; 3]);
        log.turns.push(TurnRecord { turn: index, played: Some(this.turn.placement), ..record });
    }
    let unexplained = side.transcript.unexplained.len();
    Log { end: Some(End { pairs: log.turns.len(), unexplained, ..end }), ..log }
}
