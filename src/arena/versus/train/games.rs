//! The games that the win network learns from, and the targets that they give.
//!
//! A player here is told the next few pairs of the queue, up to its horizon, and searches them with one
//! narrow beam. That stands in for the many sampled continuations of real play, at a hundredth of the cost.
//! The network is told both players' horizons, so it learns what a position is worth under each.

use super::descent::Sample;
use crate::arena::versus::game::LONGEST_GAME;
use crate::base::clock::Deadline;
use crate::base::random::Random;
use crate::planner::beam::Beam;
use crate::planner::conditions::Conditions;
use crate::planner::eval::weights::SOLO;
use crate::planner::versus::network::WinNetwork;
use crate::planner::versus::{Horizons, Inputs, Line, LineSearch, Networks, Rater};
use crate::puyo::queue::Queue;
use crate::puyo::versus::{Ending, Event, Situation, Versus, VersusRules};
use crate::puyo::{Board, Colour, Moves, Pair, Rules};

/// A target mixes the next search's estimate with this share of the next target, as in TD(λ).
const LAMBDA: f32 = 0.7;
/// A target keeps this share of its distance from an even game for each move that it lies ahead. So a
/// player who is sure to win still prefers to win soon, and doesn't wait for an accident.
const DISCOUNT: f32 = 0.997;
const HORIZONS: [usize; 9] = [2, 2, 3, 3, 4, 5, 6, 7, 8];
/// Nodes that a beam keeps. A short search is cheap, so it can be wider.
const WIDTH: usize = 4;
const SHORT_WIDTH: usize = 7;
/// How often a learner tries a move that it would not choose.
const EXPLORING: f32 = 0.025;

/// How one side plays a game.
#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    pub network: &'a WinNetwork,
    pub aggression: f32,
    /// It plays as if it were alone, and sees not even its tray.
    pub plays_solo: bool,
    pub explores: bool,
    /// Whether its moves become samples.
    pub teaches: bool,
}

/// The conditions of one game.
pub(super) struct Setting {
    conditions: Conditions,
    rules: VersusRules,
    queue: Queue,
    horizons: [usize; 2],
    pauses: [u32; 2],
}

impl Setting {
    /// Most games are Tsu with four colours. In an `even` game, neither side has a handicap.
    pub(super) fn random(random: &mut Random, even: bool) -> Self {
        let cautious = Rules { climbs: false, overflow: false, ..Rules::TSU };
        let amoebax = Rules { spawn: 3, death_row: 13, hidden_pops: true, ..cautious };
        let (field, rules, colours) = match random.below(20) {
            0..=6 => (Rules::TSU, VersusRules::Tsu, 4),
            7..=14 => (cautious, VersusRules::Puyoai, 4),
            15 => (Rules { ceilings: [9, 10, 11, 10, 9, 8], ..cautious }, VersusRules::PuyoVnes, 4),
            16 => (cautious, VersusRules::Tsu, random.pick(&[3, 5, 5])),
            _ => (amoebax, VersusRules::Amoebax, random.pick(&[4, 5, 5])),
        };
        let conditions = Conditions::new(field, Colour::ALL[..colours].to_vec(), true);
        let pairs = (0..128).map(|_| conditions.random_pair(random)).collect();
        let queue = Queue::listed(random.next(), pairs).expect("there are pairs");
        let mut horizons = [(); 2].map(|()| random.pick(&HORIZONS));
        let mut pauses = [0; 2];
        if even || random.chance(0.5) {
            horizons[1] = horizons[0];
        }
        if !even && random.chance(0.2) {
            pauses = pauses.map(|_| random.below(45) as u32);
        }
        // A game's own weakest opponents never press Down.
        if !even && random.chance(0.05) {
            pauses[1] = random.below(400) as u32;
        }
        Self { conditions, rules, queue, horizons, pauses }
    }

    pub(super) fn id(&self) -> u64 {
        self.queue.id
    }
}

/// One move of a player that teaches.
struct Decision {
    inputs: Vec<Inputs>,
    /// The chance of winning, by the best move that the search found.
    chance: f32,
    explored: bool,
}

pub(super) struct Outcome {
    /// The first side's: 1 for a win, and a half for a draw.
    pub points: f32,
    pub frames: u32,
    pub longest_chain: u32,
    pub samples: Vec<Sample>,
}

pub(super) fn play(
    setting: &Setting,
    styles: [Style; 2],
    random: &mut Random,
    beam: &mut Beam,
) -> Outcome {
    let mut versus = Versus::new(setting.conditions.rules, setting.rules, &setting.queue);
    let (mut decisions, mut longest_chain) = ([Vec::new(), Vec::new()], 0);
    while versus.ending().is_none() && versus.frame() < LONGEST_GAME {
        match versus.advance() {
            (side, Event::Dealt) => {
                decisions[side].push(decide(
                    &mut versus,
                    side,
                    setting,
                    styles[side],
                    random,
                    beam,
                ));
            }
            (_, Event::Locked(turn)) => longest_chain = longest_chain.max(turn.chain().links),
            _ => {}
        }
    }
    let points = match versus.ending() {
        Some(Ending::Won(side)) => 1.0 - side as f32,
        _ => 0.5,
    };
    let mut samples = Vec::new();
    for (decisions, mut target) in decisions.into_iter().zip([points, 1.0 - points]) {
        for Decision { inputs, chance, explored } in decisions.into_iter().rev() {
            samples.extend(inputs.iter().map(|inputs| Sample::new(inputs, target)));
            // What follows a move that was only tried says nothing of the moves before it.
            target = if explored { chance } else { chance + LAMBDA * (target - chance) };
            target = 0.5 + DISCOUNT * (target - 0.5);
        }
    }
    Outcome { points, frames: versus.frame(), longest_chain, samples }
}

fn decide(
    versus: &mut Versus,
    side: usize,
    setting: &Setting,
    style: Style,
    random: &mut Random,
    beam: &mut Beam,
) -> Decision {
    let Setting { conditions, horizons, pauses, .. } = setting;
    let horizons = Horizons { own: horizons[side], opponent: horizons[1 - side] };
    let (board, pairs) = (versus.game(side).board(), versus.game(side).visible(horizons.own));
    let seen =
        if style.plays_solo { Situation::even(board, &pairs) } else { versus.situation(side) };
    let situation = Situation { pause: pauses[side], ..seen };
    let networks = Networks { solo: &SOLO, win: style.network };
    let rater = Rater::new(networks, conditions, &situation, horizons, beam);
    let width = if horizons.own <= 3 { SHORT_WIDTH } else { WIDTH };
    let Style { aggression, .. } = style;
    let search = LineSearch { rater: &rater, width, aggression, deadline: Deadline::NEVER };

    let best = Line { first: conditions.rules.moves(&board), pairs: &pairs, seed: random.next() };
    let mut lines = vec![best];
    if style.explores && random.chance(EXPLORING) {
        lines.push(Line { first: to_try(&board, pairs[0], &conditions.rules, random), ..best });
    }
    let (searched, played) = (search.run_to_end(board, &lines, beam), lines.len() - 1);
    if let Some(placement) = searched.first_move(played) {
        versus.steer(side, placement, versus.frame() + pauses[side]);
    }
    let inputs = style.teaches.then(|| searched.samples(played, &rater, random, beam));
    Decision {
        inputs: inputs.unwrap_or_default(),
        chance: searched.chance(0),
        explored: played > 0,
    }
}

/// The moves that fire a chain of two links or more. If there are none, a few moves at random.
fn to_try(board: &Board, pair: Pair, rules: &Rules, random: &mut Random) -> Moves {
    let mut moves: Vec<_> = rules.moves(board).iter().collect();
    let fires = |placement: &_| board.after(pair, *placement, rules).1.links >= 2;
    let firing: Moves = moves.iter().copied().filter(fires).collect();
    random.shuffle(&mut moves);
    if firing.is_empty() { moves.into_iter().take(4).collect() } else { firing }
}
