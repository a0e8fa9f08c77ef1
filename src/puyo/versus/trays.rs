//! The garbage between two players: how pops earn it, cancel it and let it fall.

use super::VersusRules;

/// The garbage that hangs over one field.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tray {
    /// From a chain that is still running.
    pub waiting: u32,
    /// It falls after the player's next pair.
    pub ready: u32,
}

impl Tray {
    pub(crate) fn total(self) -> u32 {
        self.waiting.saturating_add(self.ready)
    }

    /// Cancels garbage one for one, and returns the part of `pieces` that is left over.
    pub(crate) fn offset(&mut self, mut pieces: u32, rules: VersusRules) -> u32 {
        let Self { waiting, ready } = self;
        for count in if rules.cancels_waiting_first() { [waiting, ready] } else { [ready, waiting] }
        {
            let cancelled = pieces.min(*count);
            (*count, pieces) = (*count - cancelled, pieces - cancelled);
        }
        pieces
    }

    /// The chain that sent the waiting garbage has ended.
    pub(crate) fn release(&mut self) {
        *self = Self { waiting: 0, ready: self.total() };
    }

    /// Takes out the garbage that falls now.
    pub(crate) fn take_falling(&mut self, rules: VersusRules) -> u32 {
        let pieces = self.ready.min(rules.largest_fall());
        self.ready -= pieces;
        pieces
    }
}

/// What a player has earned toward the next chain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Bonus {
    /// Points that have not become garbage yet.
    pub points: u32,
    pub all_clear: bool,
}

impl Bonus {
    /// The garbage that a pop of this score makes, with all that was earned before it.
    pub(crate) fn spend(&mut self, score: u32, rules: VersusRules, frame: u32) -> u32 {
        let (pieces, points) = rules.exchange(self.points.saturating_add(score), frame);
        let earned = std::mem::replace(self, Self { points, all_clear: false });
        pieces.saturating_add(if earned.all_clear { rules.all_clear_bonus() } else { 0 })
    }
}

/// Both players' garbage. Side 0 is the left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Trays {
    pub rules: VersusRules,
    pub over: [Tray; 2],
    pub bonuses: [Bonus; 2],
}

impl Trays {
    pub(crate) fn new(rules: VersusRules) -> Self {
        Self { rules, ..Self::default() }
    }

    pub(crate) fn add_drop_points(&mut self, side: usize, points: u32) {
        if self.rules.counts_drop_points() {
            self.bonuses[side].points = self.bonuses[side].points.saturating_add(points);
        }
    }

    /// One step of this side's chain pops.
    pub(crate) fn pop(&mut self, side: usize, score: u32, frame: u32) {
        let pieces = self.bonuses[side].spend(score, self.rules, frame);
        let sent = self.over[side].offset(pieces, self.rules);
        let other = &mut self.over[1 - side];
        other.waiting = other.waiting.saturating_add(sent);
        if !self.rules.garbage_waits() {
            other.release();
        }
    }

    /// This side's field is at rest after its pair, whether or not anything popped.
    pub(crate) fn end_chain(&mut self, side: usize, is_all_clear: bool) {
        self.over[1 - side].release();
        self.bonuses[side].all_clear |= is_all_clear;
    }

    pub(crate) fn take_falling(&mut self, side: usize) -> u32 {
        self.over[side].take_falling(self.rules)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn points_that_are_left_over_count_in_the_next_pop() {
        let mut trays = Trays::default();
        trays.pop(0, 40, 0);
        trays.add_drop_points(0, 13);
        assert_eq!(trays.over[1].total(), 0);
        trays.pop(0, 320, 0);
        assert_eq!((trays.over[1], trays.bonuses[0].points), (Tray { waiting: 5, ready: 0 }, 23));
    }

    #[test]
    fn garbage_waits_for_the_end_of_its_chain_and_then_falls_thirty_at_a_time() {
        let mut trays = Trays::default();
        trays.pop(1, 70 * 38, 0);
        assert_eq!(trays.take_falling(0), 0);
        trays.end_chain(1, false);
        assert_eq!([(); 3].map(|()| trays.take_falling(0)), [30, 8, 0]);
    }

    #[test]
    fn a_pop_cancels_the_players_own_tray_first_in_the_order_of_the_rules() {
        for (rules, waiting, ready) in [(VersusRules::Tsu, 9, 0), (VersusRules::Puyoai, 5, 4)] {
            let mut trays = Trays::new(rules);
            trays.over[0] = Tray { waiting: 10, ready: 4 };
            trays.pop(0, 350, 0);
            assert_eq!(trays.over, [Tray { waiting, ready }, Tray::default()]);
            trays.pop(0, 700, 0);
            assert_eq!(trays.over.map(Tray::total), [0, 1]);
        }
    }

    #[test]
    fn an_all_clear_adds_thirty_to_the_next_chain_alone() {
        let mut trays = Trays::default();
        trays.end_chain(0, true);
        trays.end_chain(0, false);
        (0..2).for_each(|_| trays.pop(0, 70, 0));
        assert_eq!(trays.over[1].total(), 32);
    }

    #[test]
    fn amoebax_rounds_up_and_drops_everything_at_once() {
        let mut trays = Trays::new(VersusRules::Amoebax);
        trays.pop(0, 70 * 40 + 1, 0);
        assert_eq!(trays.take_falling(1), 41);
    }
}
