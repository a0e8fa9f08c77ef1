//! The majority vote over a sliding window of time, which turns noisy readings into steady ones.

use super::Picture;
use crate::puyo::{Cell, VISIBLE, WIDTH};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct Voting {
    /// How long a reading counts.
    pub window_ms: u32,
    /// The votes by which an answer must lead to be safe.
    pub lead: usize,
}

impl Default for Voting {
    fn default() -> Self {
        Self { window_ms: 3000, lead: 2 }
    }
}

impl Voting {
    pub(crate) fn window(self) -> Duration {
        Duration::from_millis(self.window_ms.into())
    }

    /// Whether single frames are often wrong, so that a repeated frame is no second opinion.
    pub(crate) fn is_noisy(self) -> bool {
        self.lead > Self::default().lead
    }
}

/// The votes on one cell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Ballot {
    votes: VecDeque<(Duration, Cell)>,
    counts: [usize; Cell::ALL.len()],
    /// How many of the latest votes are the same.
    run: usize,
}

impl Ballot {
    /// An unknown reading is no vote.
    pub(crate) fn cast(&mut self, at: Duration, reading: Option<Cell>, voting: Voting) {
        if let Some(cell) = reading {
            let same = self.votes.back().is_some_and(|last| last.1 == cell);
            self.run = if same { self.run + 1 } else { 1 };
            self.votes.push_back((at, cell));
            self.counts[usize::from(cell.code())] += 1;
        }
        // A long run against the majority is no noise: the cell has changed, and its vote begins anew.
        let changed = self.run >= 2 * voting.lead && reading.is_some() && self.winner(1) != reading;
        while let Some(&(then, cell)) = self.votes.front() {
            if then + voting.window() > at && !(changed && self.votes.len() > self.run) {
                break;
            }
            self.votes.pop_front();
            self.counts[usize::from(cell.code())] -= 1;
        }
    }

    /// The answer that is ahead of every other by `lead` votes.
    pub(crate) fn winner(&self, lead: usize) -> Option<Cell> {
        let best = (0..self.counts.len()).max_by_key(|&code| self.counts[code])?;
        let ahead = |code: usize| code == best || self.counts[best] >= self.counts[code] + lead;
        (0..self.counts.len()).all(ahead).then_some(Cell::ALL[best])
    }
}

/// What the votes on the field have come to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Tally {
    /// Each cell's answer, by however little it leads.
    pub likely: Picture,
    /// Each cell's answer, where its lead is safe.
    pub safe: Picture,
    /// Frames since the vote began.
    pub frames: usize,
}

/// The votes on every cell of the field.
pub(crate) struct FieldVote {
    voting: Voting,
    ballots: [[Ballot; VISIBLE]; WIDTH],
    frames: usize,
}

impl FieldVote {
    pub(crate) fn new(voting: Voting) -> Self {
        Self { voting, ballots: Default::default(), frames: 0 }
    }

    /// Begins anew, when the field is known to have changed.
    pub(crate) fn restart(&mut self) {
        *self = Self::new(self.voting);
    }

    pub(crate) fn cast(&mut self, at: Duration, picture: &Picture) {
        self.frames += 1;
        for (ballot, &cell) in self.ballots.iter_mut().flatten().zip(picture.0.iter().flatten()) {
            ballot.cast(at, cell, self.voting);
        }
    }

    pub(crate) fn tally(&self) -> Tally {
        let leading = |lead: usize| Picture::from_fn(|x, y| self.ballots[x][y].winner(lead));
        Tally { likely: leading(1), safe: leading(self.voting.lead), frames: self.frames }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The safe answer after each reading, one every 100 ms.
    fn answers(readings: &str, window_ms: u32) -> String {
        let (mut ballot, voting) = (Ballot::default(), Voting { window_ms, lead: 2 });
        let answer = |(frame, letter): (u64, char)| {
            ballot.cast(Duration::from_millis(frame * 100), Cell::from_letter(letter), voting);
            ballot.winner(2).map_or('?', Cell::letter)
        };
        (0..).zip(readings.chars()).map(answer).collect()
    }

    #[test]
    fn a_clean_cell_answers_at_once_and_a_noisy_one_later() {
        assert_eq!(answers("YYY", 3000), "?YY");
        assert_eq!(answers("YG?YGYYG", 3000), "??????Y?");
    }

    #[test]
    fn a_flicker_is_outvoted_and_a_real_change_is_not() {
        assert_eq!(answers("YYYYYYGYYYGGGG", 3000), "?YYYYYYYYYYYYG");
    }

    #[test]
    fn old_votes_leave_the_window() {
        assert_eq!(answers("YY????", 400), "?YYY??");
    }
}
