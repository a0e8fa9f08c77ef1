//! A beam search, frame by frame, for the account of a recording that costs least.

use super::deals::NextChange;
use super::evidence::Evidence;
use super::history::History;
use super::hypothesis::{Hypothesis, Phase};
use super::proposals;
use crate::puyo::{Board, Pair, Rules, VISIBLE};
use std::collections::HashMap;
use std::time::Duration;

/// The hypotheses that are kept of each kind: those out of play, those that have lately taken up
/// play again, those that have lately read the board afresh, and the rest. The first three start far
/// behind, so they don't compete for places.
const WIDTHS: [usize; 4] = [3, 24, 12, 96];
const LATELY: Duration = Duration::from_secs(3);
/// A hypothesis that costs this much more than the best of its kind is given up.
const HOPELESS: f32 = 120.0;
/// Of hypotheses that differ only in the hidden row, this many are kept until a chain shows it.
const HIDDEN_ROWS: usize = 4;
/// Only the best few of each kind try what the frame gives no sign of.
const LEADERS: usize = 3;
/// With a misfit of four missing pieces, a chain may have been fired by a pair that was not seen.
const MISSING_GROUP: f32 = 10.0;

pub(super) struct Search {
    rules: Rules,
    /// The cheapest first.
    beam: Vec<Hypothesis>,
    /// The pair in NEXT.
    next: Option<Pair>,
}

fn kind(hypothesis: &Hypothesis, now: Duration) -> usize {
    match hypothesis.phase {
        Phase::OutOfPlay => 0,
        _ if now < hypothesis.started + LATELY => 1 + usize::from(hypothesis.was_read),
        _ => 3,
    }
}

/// Hypotheses with the same look can't be told apart by any frame, for now.
fn look(hypothesis: &Hypothesis) -> (Board, Phase, Option<Pair>) {
    let mut visible = hypothesis.board;
    visible.planes.as_flattened_mut().iter_mut().for_each(|column| *column &= (1 << VISIBLE) - 1);
    (visible, hypothesis.phase, hypothesis.dealt)
}

impl Search {
    pub(super) fn new(rules: Rules) -> Self {
        Self { rules, beam: Vec::new(), next: None }
    }

    pub(super) fn change_next(&mut self, change: NextChange) {
        self.next = Some(change.next);
        if let Some(pair) = change.dealt {
            self.beam.iter_mut().for_each(|hypothesis| hypothesis.deal(pair));
        }
    }

    pub(super) fn watch(&mut self, frame: &Evidence) {
        let mut all = std::mem::take(&mut self.beam);
        if all.is_empty() {
            all.push(Hypothesis::new(frame.at));
        }
        let (mut successors, mut ranks) = (Vec::new(), [0; WIDTHS.len()]);
        for hypothesis in &all {
            let rank = &mut ranks[kind(hypothesis, frame.at)];
            self.expand(hypothesis, *rank < LEADERS, frame, &mut successors);
            *rank += 1;
        }
        all.append(&mut successors);
        for hypothesis in &mut all {
            hypothesis.cost += frame.weight * hypothesis.misfit(frame);
        }
        self.keep_best(all, frame.at);
    }

    /// Adds all that may follow `from` in this frame, apart from nothing happening.
    fn expand(&self, from: &Hypothesis, leads: bool, frame: &Evidence, into: &mut Vec<Hypothesis>) {
        let (at, rules) = (frame.at, &self.rules);
        match from.phase {
            Phase::OutOfPlay => {
                into.push(from.in_new_round(at));
                into.extend(from.resumed(at).into_iter().chain(from.read_afresh(frame, rules)));
                return;
            }
            Phase::Waiting => {
                let expected = from.dealt.or(self.next);
                let mut moves = proposals::seen_moves(&from.board, expected, frame);
                if leads {
                    let known = expected.filter(|_| from.misfit(frame) < MISSING_GROUP);
                    if known.is_some() || from.misfit(frame) >= MISSING_GROUP {
                        moves.extend(proposals::unseen_moves(&from.board, known, rules));
                    }
                    into.extend(from.read_afresh(frame, rules));
                }
                into.extend(
                    moves.into_iter().map(|it| from.after_move(it, self.next, frame, rules)),
                );
                let falls = proposals::garbage(&from.board, frame);
                into.extend(falls.into_iter().map(|pieces| from.after_garbage(pieces)));
            }
            _ => into.extend(from.further_in_chain(at)),
        }
        into.extend(leads.then(|| from.out_of_play(at)));
    }

    fn keep_best(&mut self, mut all: Vec<Hypothesis>, now: Duration) {
        all.sort_by(|a, b| a.cost.total_cmp(&b.cost));
        let least = all[0].cost;
        let (mut room, mut best) = (WIDTHS, [None; WIDTHS.len()]);
        let mut boards = HashMap::<_, Vec<Board>>::new();
        for mut hypothesis in all {
            let kind = kind(&hypothesis, now);
            // Small numbers keep their precision for hours.
            hypothesis.cost -= least;
            if room[kind] == 0 || hypothesis.cost > best[kind].unwrap_or(f32::MAX) + HOPELESS {
                continue;
            }
            let alike = boards.entry(look(&hypothesis)).or_default();
            if alike.len() < HIDDEN_ROWS && !alike.contains(&hypothesis.board) {
                room[kind] -= usize::from(alike.is_empty());
                alike.push(hypothesis.board);
                best[kind].get_or_insert(hypothesis.cost);
                self.beam.push(hypothesis);
            }
        }
    }

    /// The best account, as if play had been lost from sight at this frame.
    pub(super) fn best(&self) -> (History, bool) {
        let Some(best) = self.beam.first() else { return Default::default() };
        (best.history.clone(), matches!(best.phase, Phase::Triggered | Phase::Popping(_)))
    }

    /// The likeliest hypotheses, for the trace.
    pub(super) fn leaders(&self) -> String {
        let shown = |it: &Hypothesis| format!("{:.0} {:?} {}", it.cost, it.phase, it.board);
        self.beam.iter().take(3).map(shown).collect::<Vec<_>>().join(" | ")
    }
}
