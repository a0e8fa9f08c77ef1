//! Measures what one move of a versus game cost: the chance of winning that it gave away.

use crate::files::text::typed_by_name;
use crate::puyo::Chain;
use crate::puyo::versus::Situation;

/// A counter or a kill counts as missed if that doubled the chance of losing. But it must have cost the
/// first of these shares of the chance of winning, and the second is always enough.
const MISSED: [f32; 2] = [0.02, 0.05];
/// An attack is a kill if it leaves this chance of winning.
const KILL: f32 = 0.75;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Missed {
    /// Garbage was coming, and the player should have fired.
    Counter,
    /// The player could have fired a chain that the opponent had no answer to.
    Kill,
}

typed_by_name!(Missed, "missed chance");

/// The chance of winning after the move that was played, and after the planner's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct WinChances {
    pub played: f32,
    pub best: f32,
    pub missed: Option<Missed>,
}

impl WinChances {
    /// Each move comes with its chance, and with the chain that it fires.
    pub(super) fn of(situation: &Situation, played: (f32, Chain), best: (f32, Chain)) -> Self {
        let least = (1.0 - best.0).clamp(MISSED[0], MISSED[1]);
        let held_fire = best.1.score > 2 * played.1.score && best.0 - played.0 >= least;
        let missed = match situation.tray().total() {
            0 => (held_fire && best.0 >= KILL).then_some(Missed::Kill),
            _ => held_fire.then_some(Missed::Counter),
        };
        Self { played: played.0, best: best.0, missed }
    }

    pub(crate) fn loss(self) -> f32 {
        (self.best - self.played).max(0.0)
    }
}

/// A chance as people read it.
pub(crate) fn percent(chance: f32) -> String {
    format!("{:.1}%", 100.0 * chance)
}
