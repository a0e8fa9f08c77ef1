//! Checks a log, by working out each of its turns again.

use crate::planner::{Budget, Planner};
use crate::puyo::Game;
use crate::session::{Log, TurnRecord};
use crate::tracker::Tracker;

/// The first turn that comes out differently from the log, and how it differs.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("turn {turn} differs: {how}")]
pub(crate) struct Difference {
    pub turn: usize,
    pub(super) how: String,
}

/// Checks each prediction against the rules, each board against the tracker and each move against
/// the planner. `done` is called for each turn that passes.
pub(crate) fn verify(log: &Log, threads: usize, mut done: impl FnMut()) -> Result<(), Difference> {
    let rules = log.header.rules;
    let mut planner = Planner::with(log.header.settings.clone(), threads);
    let mut tracker = Tracker::new(rules);
    let mut last: Option<&TurnRecord> = None;
    for record in &log.turns {
        let differs = |how: String| Difference { turn: record.turn, how };
        let follows = record.observations.len() <= 1;
        if let (Some(last), Some(logged), true) = (last, record.predicted, follows) {
            let sent = last.played.unwrap_or(last.placement);
            let predicted = Game::with_pair(rules, last.board, last.pair).play(sent).after();
            if predicted != logged {
                return Err(differs(format!(
                    "the rules predict {predicted}, and the log has {logged}"
                )));
            }
        }
        if record.resync.is_none() && record.predicted != Some(record.board) {
            return Err(differs(
                "the board is not the predicted one, and no resync is logged".into(),
            ));
        }
        if !record.observations.is_empty() {
            let found = tracker.repeat(&record.observations, &record.read);
            let found = found.ok_or_else(|| differs("the tracker settles on no board".into()))?;
            if (found.board, found.resync) != (record.board, record.resync) {
                let (found, logged) = ((found.board, found.resync), (record.board, record.resync));
                let [found, logged] = [found, logged].map(|(board, resync)| {
                    format!(
                        "{board}{}",
                        resync.map_or(String::new(), |why| format!(" (resync: {why})"))
                    )
                });
                return Err(differs(format!(
                    "the tracker finds {found}, and the log has {logged}"
                )));
            }
        }
        let plan = planner.plan(&record.position(rules), Budget::nodes(record.search.nodes));
        let placement = plan.map_err(|error| differs(error.to_string()))?.placement;
        if placement != record.placement {
            return Err(differs(format!(
                "the planner chooses {placement}, and the log has {}",
                record.placement
            )));
        }
        last = Some(record);
        done();
    }
    Ok(())
}
