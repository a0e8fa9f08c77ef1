//! Works out, from both players' moves in a recording, what each turn's player was up against.

use super::{Move, Start, Transcript};
use crate::puyo::Board;
use crate::puyo::versus::{Progress, RunningChain, Situation, Trays, VersusRules, timing};
use std::time::Duration;

fn frame(at: Duration) -> u32 {
    (at.as_secs_f32() * timing::FRAMES_PER_SECOND as f32) as u32
}

/// One player's moves, as far as they have been played out.
struct Side<'a> {
    /// Those that have not landed yet.
    moves: &'a [Move],
    last: Option<&'a Move>,
    chain: Option<RunningChain>,
}

impl Side<'_> {
    fn due(&self) -> Option<u32> {
        match &self.chain {
            Some(chain) => Some(chain.pops.front().map_or(chain.ends, |pop| pop.0)),
            None => self.moves.first().map(|next| frame(next.at)),
        }
    }

    /// The next move, if it is played on the board that the last one left.
    fn following(&self) -> Option<&Move> {
        self.moves.first().filter(|next| next.start != Some(Start::Round))
    }

    fn advance(&mut self, side: usize, trays: &mut Trays, round_began: u32) {
        let Some(chain) = &mut self.chain else {
            let Move { turn, at, .. } = &self.moves[0];
            (self.last, self.moves) = (self.moves.first(), &self.moves[1..]);
            let first_pop = frame(*at) + timing::landing(&turn.before, turn.placement);
            let mut chain = RunningChain::new(&turn.resolution, trays.rules, first_pop);
            chain.end_by(self.following().map_or(u32::MAX, |next| frame(next.began)));
            trays.add_drop_points(side, timing::drop_points(&turn.before, turn.placement));
            self.chain = Some(chain);
            return;
        };
        if let Some((at, score)) = chain.pops.pop_front() {
            return trays.pop(side, score, at.saturating_sub(round_began));
        }
        trays.end_chain(side, chain.is_all_clear);
        self.chain = None;
        trays.take_falling(side);
    }

    fn board(&self) -> Board {
        let at_rest =
            self.following().filter(|_| self.chain.is_none()).map(|next| next.turn.before);
        at_rest.or(self.last.map(|last| last.turn.after())).unwrap_or_default()
    }
}

impl Transcript {
    /// One for each of this player's moves, as its pair appeared.
    pub(crate) fn situations(&self, opponent: &Self, rules: VersusRules) -> Vec<Situation> {
        let mut sides =
            [self, opponent].map(|it| Side { moves: &it.moves, last: None, chain: None });
        let (mut trays, mut round_began) = (Trays::new(rules), 0);
        let situation = |(index, this): (usize, &Move)| {
            let now = frame(this.began);
            // The player's own earlier moves come first, even where the times that were seen overlap.
            let is_due = |sides: &[Side; 2], side: usize| match side {
                0 => sides[0].chain.is_some() || sides[0].moves.len() > self.moves.len() - index,
                _ => sides[1].due().is_some_and(|due| due <= now),
            };
            while let Some(side) =
                (0..2).filter(|&side| is_due(&sides, side)).min_by_key(|&side| sides[side].due())
            {
                sides[side].advance(side, &mut trays, round_began);
            }
            let other = &mut sides[1];
            if this.start == Some(Start::Round) {
                (trays, round_began) = (Trays::new(rules), now);
                (other.last, other.chain) = (None, None);
            }
            // A player sees the opponent's NEXT, which holds the pairs of these moves.
            let pairs: Vec<_> = other.moves.iter().take(2).map(|it| it.turn.pair).collect();
            let chain = other.chain.clone().map(|chain| chain.counted_from(round_began));
            let now = now.saturating_sub(round_began);
            let progress = chain.as_ref().map_or(Progress::PairAt(now), Progress::Locked);
            Situation::of(trays, 0, now, (other.board(), &pairs), progress)
        };
        self.moves.iter().enumerate().map(situation).collect()
    }
}
