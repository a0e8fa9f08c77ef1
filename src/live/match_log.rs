//! Makes a session log of one side of a game that was played in the arena.

use super::messages::Advice;
use crate::arena::versus::{PlayedGame, PlayedTurn};
use crate::planner::{Budget, Planner, Settings};
use crate::profile::Profile;
use crate::puyo::versus::Ending;
use crate::puyo::versus::timing::FRAMES_PER_SECOND;
use crate::puyo::{Game, Rules, Turn};
use crate::session::{End, Header, Log, Rounds, TurnRecord};
use crate::tracker::{Cause, Finding, Landing, Resync};
use std::time::Duration;

fn finding(last: Option<&Turn>, PlayedTurn { position, .. }: &PlayedTurn) -> Finding {
    let (board, predicted) = (position.board, last.map(Turn::after));
    let garbage = predicted.map_or(0, |predicted| board.count() - predicted.count());
    Finding {
        board,
        read: (&board).into(),
        predicted,
        last: last.map(|last| Landing { placement: last.placement, chain: last.chain() }),
        resync: predicted
            .map_or(Some(Resync::Joined), |_| (garbage > 0).then_some(Resync::Garbage)),
        garbage,
        watched_ms: 0,
    }
}

/// `settings` are those of the side's planner. An outside program's game is logged as a session of
/// hints, with a quick plan by `settings` beside each of its moves.
pub(crate) fn log_of(game: &PlayedGame, side: usize, settings: Settings) -> Log {
    let turns = &game.sides[side].turns;
    // A log needs a profile. The arena has no screen, so the practice game's stands in.
    let mut profile = Profile::built_in("practice").in_versus();
    profile.window = None;
    let mut header = Header::new(String::new(), profile, settings.clone(), Rules::TSU);
    header.hint = turns.iter().any(|turn| turn.plan.is_none());
    let mut adviser = header.hint.then(|| Planner::with(settings, 1));
    let (mut records, mut end, mut last) = (Vec::new(), End::default(), None);
    for turn @ PlayedTurn { position, plan, placement } in turns {
        let advised = || adviser.as_mut()?.plan(position, Budget::nodes(1)).ok();
        let (Some(plan), Some(placement)) = (plan.clone().or_else(advised), *placement) else {
            break;
        };
        let finding = finding(last.as_ref(), turn);
        end.count(&Finding { last: None, ..finding.clone() });
        let played = Game::with_pair(Rules::TSU, position.board, position.pairs[0]).play(placement);
        end.add(last.insert(played).chain());
        let frame = position.versus.as_ref().map_or(0, |situation| situation.frame);
        let at = Duration::from_secs(frame.into()) / FRAMES_PER_SECOND;
        let record = Advice::of(position, plan, None).record(
            position.clone(),
            finding,
            Cause::Spawn,
            [at; 3],
        );
        records.push(TurnRecord {
            turn: records.len(),
            played: header.hint.then_some(placement),
            ..record
        });
    }
    let [wins, losses] = [side, 1 - side].map(|side| usize::from(game.ending == Ending::Won(side)));
    let end = End {
        pairs: records.len(),
        lost: losses > 0,
        rounds: Some(Rounds { wins, losses }),
        ..end
    };
    Log { header, turns: records, end: Some(end) }
}
