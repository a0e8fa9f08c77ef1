//! The conditions of the game, which stay the same throughout one search: its rules, its colours, and
//! whether there is garbage.

use super::Position;
use crate::base::random::Random;
use crate::puyo::lanes::Physics;
use crate::puyo::{Cell, Colour, Pair, Rules, WIDTH};
use fearless_simd::Level;

#[derive(Clone, Debug)]
pub(crate) struct Conditions {
    pub rules: Rules,
    /// The colours that pairs are drawn from.
    pub colours: Vec<Colour>,
    pub physics: Physics,
    pub level: Level,
}

impl Conditions {
    pub(crate) fn new(rules: Rules, colours: Vec<Colour>, garbage: bool) -> Self {
        let physics = Physics { pop_rows: rules.pop_rows(), garbage };
        Self { rules, colours, physics, level: crate::base::simd::level() }
    }

    /// The colours that the position shows are in play. If they are fewer than `colours`, other
    /// colours stand in for those that have not come yet.
    pub(crate) fn seen(position: &Position, colours: usize) -> Self {
        let Position { board, pairs, rules, garbage, versus, .. } = position;
        let mut shown: Vec<_> =
            board.colours().chain(pairs.iter().flat_map(|p| p.colours())).collect();
        shown.extend(versus.iter().flat_map(|situation| situation.opponent.board.colours()));
        let (mut in_play, unseen): (Vec<_>, Vec<_>) =
            Colour::ALL.into_iter().partition(|colour| shown.contains(colour));
        in_play.extend(unseen.into_iter().take(colours.saturating_sub(in_play.len())));
        let garbage = *garbage > 0
            || versus.is_some()
            || (0..WIDTH).flat_map(|x| board.column(x)).any(|cell| cell == Cell::Garbage);
        Self::new(*rules, in_play, garbage)
    }

    /// Whether there are four colours, no garbage, and as much room as Tsu gives.
    pub(super) fn is_standard(&self) -> bool {
        let Rules { death_row, ceilings, .. } = Rules::TSU;
        let roomy = self.rules.death_row >= death_row
            && self.rules.ceilings.iter().zip(ceilings).all(|(&own, usual)| own >= usual);
        roomy && self.colours.len() == 4 && !self.physics.garbage
    }

    /// Games that spawn right of the middle are seen in a mirror, so that one network serves all.
    pub(super) fn is_mirrored(&self) -> bool {
        self.rules.spawn() >= WIDTH / 2
    }

    /// Each pair that plays differently, and the number of ways up in which it comes.
    pub(crate) fn distinct_pairs(&self) -> impl Iterator<Item = (Pair, usize)> {
        self.colours.iter().enumerate().flat_map(|(index, &axis)| {
            self.colours[index..]
                .iter()
                .map(move |&child| (Pair { axis, child }, 1 + usize::from(axis != child)))
        })
    }

    pub(crate) fn random_pair(&self, random: &mut Random) -> Pair {
        Pair { axis: random.pick(&self.colours), child: random.pick(&self.colours) }
    }

    /// Pair number `depth` of continuation `sample`. Continuations are stratified: in each block
    /// of as many as there are pairs, every pair comes once at every depth.
    pub(crate) fn sampled_pair(&self, seed: u64, sample: usize, depth: usize) -> Pair {
        let colours = self.colours.len();
        let kinds = colours * colours;
        let mut order: [usize; 25] = std::array::from_fn(|kind| kind);
        Random::stream(seed, &[(sample / kinds) as u64, depth as u64]).shuffle(&mut order[..kinds]);
        let kind = order[sample % kinds];
        Pair { axis: self.colours[kind / colours], child: self.colours[kind % colours] }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn a_block_of_continuations_holds_every_pair_at_every_depth() {
        let conditions =
            Conditions::seen(&Position::new(Default::default(), &["PP".parse().unwrap()]), 4);
        assert!(conditions.colours.contains(&Colour::Purple));
        for depth in 0..4 {
            let pairs: HashSet<_> =
                (16..32).map(|n| conditions.sampled_pair(3, n, depth)).collect();
            assert_eq!(pairs.len(), 16);
        }
    }
}
