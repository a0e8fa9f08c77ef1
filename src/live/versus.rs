//! What the bot and the coach share in a versus game.

use crate::planner::{Plan, Position};
use crate::profile::Profile;
use crate::puyo::Rules;
use crate::puyo::versus::Situation;
use crate::tracker::VersusTracker;

/// A plan is dropped when the garbage over the player's field changes by this much, or by a quarter.
const NEW_THREAT: u32 = 2;

/// An opponent's chain is worth a warning from this length on.
const LONG_CHAIN: u32 = 3;

/// `None` for a solo game.
pub(super) fn tracker(profile: &Profile, rules: Rules) -> Option<VersusTracker> {
    profile.versus.as_ref().map(|versus| VersusTracker::new(rules, versus.garbage))
}

/// Whether a plan for `position` is still good now, since the opponent has not fired meanwhile.
pub(super) fn is_same_threat(position: &Position, now: Option<&Situation>) -> bool {
    position.versus.as_ref().zip(now).is_none_or(|(then, now)| {
        let is_near = |a: u32, b: u32| a.abs_diff(b) < NEW_THREAT.max(a.min(b) / 4);
        is_near(then.ready, now.ready)
            && is_near(then.coming, now.coming)
            && (now.coming == 0 || now.falls_after_this_pair() == then.falls_after_this_pair())
    })
}

/// Whether the opponent's field is as it was for `position`.
pub(super) fn is_same_opponent(position: &Position, now: Option<&Situation>) -> bool {
    position
        .versus
        .as_ref()
        .zip(now)
        .is_none_or(|(then, now)| then.opponent.board == now.opponent.board)
}

/// What a player most needs to know with this move, the most urgent first. A solo game has none.
pub(super) fn alerts(position: &Position, plan: &Plan) -> Vec<String> {
    let Some(situation) = &position.versus else { return Vec::new() };
    let (incoming, theirs) =
        (situation.tray().total(), situation.opponent.board.potential(&position.rules));
    [
        (plan.fires.links >= 2 || (plan.fires.links > 0 && incoming > 0))
            .then(|| "Fire now".into()),
        (incoming > 0).then(|| format!("{incoming} coming")),
        (theirs.links >= LONG_CHAIN).then(|| format!("They have {} links ready", theirs.links)),
        plan.win_chances.first().map(|chance| format!("{:.0}% to win", 100.0 * chance)),
    ]
    .into_iter()
    .flatten()
    .collect()
}
