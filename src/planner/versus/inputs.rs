//! What the win network is told: the features of both fields, the garbage, and the time.
//!
//! Each input is scaled so that it usually lies between -1 and 2. An amount is often given twice,
//! on a coarse and on a fine scale, since both 3 pieces of garbage and 300 can decide a game.

use super::node::Node;
use crate::planner::eval::features::{self, COUNT, Features};
use crate::puyo::versus::{Situation, VersusRules, timing};
use crate::puyo::{Board, Chain, Rules, VISIBLE};

/// The inputs, besides its board's features, that differ from node to node.
pub(super) const NODE_FACTS: usize = 27;
/// The inputs, besides the opponent's features, that are the same throughout a search.
const ROOT_FACTS: usize = 21;
pub(crate) const NODE_INPUTS: usize = COUNT + NODE_FACTS;
pub(crate) const INPUTS: usize = NODE_INPUTS + COUNT + ROOT_FACTS;

/// Before training, a lead of this many points is worth 1 in the network's output.
const PRIOR_POINTS: f32 = 80_000.0;

pub(super) const LINKS: usize = features::index("links");
pub(super) const SCORE: usize = features::index("score");

/// What the solo evaluator makes of a board.
#[derive(Clone, Copy)]
pub(super) struct Prospects {
    /// The score that the board will lead to in a solo game.
    solo: f32,
    /// The score of the longest chain that up to three more pieces set off.
    latent: f32,
}

impl Prospects {
    /// From the solo network's points, and the features `links` and `score`.
    #[inline(always)]
    pub(super) fn new(solo: f32, links: u16, score: u16, rules: VersusRules) -> Self {
        // The feature `score` is too coarse for short chains.
        const SHORT: [f32; 7] = [0.0, 40.0, 360.0, 1000.0, 2280.0, 4840.0, 8680.0];
        let in_tsu = SHORT[usize::from(links).min(6)].max(f32::from(score) * 2560.0);
        Self { solo, latent: rules.rough_points(links, in_tsu) }
    }
}

/// The pairs that each player is taken to know when a pair appears.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Horizons {
    pub own: usize,
    pub opponent: usize,
}

/// The best scores that a player's known pairs can fire.
#[derive(Clone, Copy, Default)]
struct Replies {
    /// With the first pair, and with both.
    at_once: u32,
    soon: u32,
    /// With both, in at most two links and in at most three.
    short: [u32; 2],
}

impl Replies {
    fn of(situation: &Situation, rules: &Rules) -> Self {
        let (mut replies, mut boards) = (Self::default(), vec![situation.opponent.board]);
        for (depth, &pair) in situation.opponent.pairs.iter().enumerate() {
            for board in std::mem::take(&mut boards) {
                for placement in rules.moves(&board).distinct_for(pair).iter() {
                    let (after, chain) = situation.rules.after(&board, (pair, placement), rules);
                    replies.add(chain, depth);
                    boards.extend((depth == 0 && chain.links == 0).then_some(after));
                }
            }
        }
        replies
    }

    fn add(&mut self, Chain { links, score }: Chain, depth: usize) {
        self.at_once = self.at_once.max(if depth == 0 { score } else { 0 });
        self.soon = self.soon.max(score);
        for (best, longest) in self.short.iter_mut().zip([2, 3]) {
            *best = (*best).max(if links <= longest { score } else { 0 });
        }
    }
}

/// What every node of one search is compared with.
pub(super) struct Context<'a> {
    pub situation: &'a Situation,
    spawn: usize,
    features: Features,
    prospects: Prospects,
    replies: Replies,
    /// The garbage that one point sends.
    per_point: f32,
}

#[inline(always)]
fn root(garbage: f32) -> f32 {
    garbage.min(4000.0).sqrt() / 20.0
}

/// `value` in units of `scale`, and at most `most` of those either way.
#[inline(always)]
fn capped(value: f32, scale: f32, most: f32) -> f32 {
    (value / scale).clamp(-most, most)
}

#[inline(always)]
fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

/// The rows by which this garbage would pass the top of the spawn column.
#[inline(always)]
fn overflow(board: &Board, spawn: usize, garbage: f32) -> f32 {
    capped(board.height(spawn) as f32 + garbage / 6.0 - VISIBLE as f32, 3.0, 1.0)
}

/// A feature as an input.
#[inline(always)]
pub(super) fn scaled(feature: u16, scale: f32) -> f32 {
    f32::from(feature) * scale - 1.0
}

pub(super) fn scaled_features(features: &Features) -> impl Iterator<Item = f32> {
    features.iter().zip(features::typical()).map(|(&it, size)| scaled(it.into(), size.recip()))
}

impl<'a> Context<'a> {
    /// `features` and `prospects` are those of the opponent's board.
    pub(super) fn new(
        situation: &'a Situation,
        rules: &Rules,
        features: Features,
        prospects: Prospects,
    ) -> Self {
        let per_point = (situation.rules.points_per_piece(situation.frame) as f32).recip();
        let replies = Replies::of(situation, rules);
        Self { situation, spawn: rules.spawn(), features, prospects, replies, per_point }
    }

    #[inline(always)]
    fn garbage(&self, points: f32, all_clear: bool) -> f32 {
        let bonus = self.situation.rules.all_clear_bonus() as f32;
        points * self.per_point + flag(all_clear && points > 0.0) * bonus
    }

    #[inline(always)]
    fn reply(&self, score: u32) -> f32 {
        self.garbage(score as f32, self.situation.opponent.all_clear)
    }

    /// The inputs that follow those of the node.
    pub(super) fn inputs(&self, horizons: Horizons) -> impl Iterator<Item = f32> {
        let Situation { rules, frame, pause, opponent, .. } = self.situation;
        let Replies { at_once, soon, short } = self.replies;
        let facts: [f32; ROOT_FACTS] = [
            self.prospects.solo / 25_000.0 - 3.0,
            root(self.prospects.latent * self.per_point),
            root(self.reply(at_once)),
            root(self.reply(soon)),
            capped(self.reply(at_once), 15.0, 2.0),
            capped(self.reply(soon), 15.0, 2.0),
            capped(self.reply(short[0]), 10.0, 3.0),
            capped(self.reply(short[1]), 20.0, 3.0),
            opponent.pairs.len() as f32 / 2.0 - 1.0,
            flag(opponent.all_clear),
            capped(opponent.pair_in as f32, 400.0, 3.0),
            capped(opponent.pair_in as f32, 60.0, 1.0),
            root(opponent.tray as f32),
            opponent.board.count() as f32 / 24.0 - 1.0,
            horizons.own as f32 / 2.0 - 2.0,
            horizons.opponent as f32 / 2.0 - 2.0,
            capped(*pause as f32, 30.0, 2.0),
            (self.per_point * 70.0).sqrt().min(4.0) - 1.0,
            flag(rules.points_per_piece(frame + 900) < rules.points_per_piece(*frame)),
            flag(!rules.garbage_waits()),
            flag(rules.cancels_waiting_first()),
        ];
        scaled_features(&self.features).chain(facts)
    }

    /// The inputs that follow the features of the node's board, and the prior that is added to the
    /// network's output.
    #[inline(always)]
    pub(super) fn facts(&self, node: &Node, own: Prospects) -> ([f32; NODE_FACTS], f32) {
        let Situation { opponent, coming_in, pause, .. } = self.situation;
        let (incoming, outgoing) = (node.tray.total() as f32, (opponent.tray + node.sent) as f32);
        let (threatened, attacking) = (flag(incoming > 0.0), flag(node.is_attack()));
        let pairs_left =
            coming_in.saturating_sub(node.pair_in) as f32 / (timing::USUAL_PAIR + pause) as f32;
        let time_to_answer = attacking * (node.rested_in as f32 - opponent.pair_in as f32);
        let lead = opponent.pair_in as f32 - node.pair_in as f32;
        let latent = self.garbage(own.latent, node.bonus.all_clear);
        let their_latent = self.garbage(self.prospects.latent, opponent.all_clear);
        let facts = [
            own.solo / 25_000.0 - 3.0,
            root(latent),
            node.board.count() as f32 / 24.0 - 1.0,
            flag(node.bonus.all_clear),
            f32::from(node.depth) / 2.0 - 1.5,
            flag(node.depth == 1),
            root(incoming),
            capped(incoming, 15.0, 2.0),
            capped(incoming, 4.0, 1.0),
            capped(node.tray.ready as f32, 15.0, 2.0),
            threatened * capped(pairs_left, 8.0, 3.0),
            threatened * capped(pairs_left, 2.0, 2.0),
            threatened * capped(root(latent) - root(incoming), 0.25, 2.0),
            overflow(&node.board, self.spawn, incoming),
            attacking,
            root(outgoing),
            capped(outgoing, 15.0, 2.0),
            capped(outgoing, 45.0, 2.0),
            capped(time_to_answer, 400.0, 3.0),
            capped(time_to_answer, 120.0, 2.0),
            attacking * capped(root(outgoing) - root(their_latent), 0.25, 2.0),
            attacking * capped(outgoing - self.reply(self.replies.soon), 15.0, 2.0),
            attacking * capped(outgoing - self.reply(self.replies.short[1]), 10.0, 2.0),
            overflow(&opponent.board, self.spawn, outgoing),
            capped(lead, 400.0, 3.0),
            capped(lead + (f32::from(node.depth) * timing::USUAL_PAIR as f32), 60.0, 2.0),
            capped(own.solo - self.prospects.solo, 15_000.0, 3.0),
        ];
        let points = own.solo - self.prospects.solo + (outgoing - incoming) / self.per_point;
        (facts, points / PRIOR_POINTS)
    }
}
