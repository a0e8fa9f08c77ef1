//! Chooses moves that build long chains.
//!
//! The planner extends the visible pairs with sampled ones, runs a beam search on each
//! continuation, and combines their verdicts on the first move. In the usual solo game, the quick presets
//! search by a value network instead. With a seed and a node budget its
//! answer is the same on any processor and any number of threads.
//!
//! ```
//! use rensaku::planner::{Budget, Planner, Position, Preset};
//! use rensaku::puyo::Board;
//!
//! let mut planner = Planner::new(Preset::named("fast").unwrap(), 1);
//! let position = Position::new(Board::EMPTY, &["RG".parse()?, "BB".parse()?]);
//! let plan = planner.plan(&position, Budget::default())?;
//! println!("{}", plan.placement);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod beam;
mod budget;
mod children;
pub(crate) mod conditions;
mod death_risk;
pub(crate) mod eval;
pub(crate) mod form;
mod garbage_safety;
mod history;
mod outlook;
mod overrides;
pub(crate) mod preset;
mod race;
mod reward;
mod settings;
mod setup;
mod solo_race;
#[cfg(test)]
mod tests;
mod value;
pub(crate) mod versus;
mod vote;
pub(crate) mod workers;

pub use budget::Budget;
pub(crate) use budget::placements_simulated;
pub(crate) use history::History;
pub(crate) use overrides::{Overrides, load_preset, load_weights};
pub use preset::Preset;
pub(crate) use reward::Reward;
pub(crate) use settings::Settings;

use crate::base::clock::{Clock, Deadline, SystemClock};
use crate::base::random::Random;
use crate::puyo::versus::{Opponent, Situation};
use crate::puyo::{Board, Chain, Moves, Pair, Placement, Rules};
use beam::Policy;
use budget::Meter;
use conditions::Conditions;
use eval::Evaluator;
use garbage_safety::GarbageSafety;
pub(crate) use outlook::Outlook;
use outlook::QuickGames;
use preset::{Method, VersusSearch};
use setup::Setups;
use std::cmp::Reverse;
use std::ops::Range;
pub(crate) use workers::Workers;

/// The share of a time limit that goes to choosing the move, when outlooks are wanted too.
const PLAN_SHARE: f64 = 0.75;

/// What a player sees when a pair appears.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Position {
    pub(crate) board: Board,
    pub(crate) pairs: Vec<Pair>,
    pub(crate) rules: Rules,
    /// The placements that the falling pair can be steered to.
    pub(crate) allowed: Moves,
    /// The pieces of garbage that have lately fallen for each hundred pairs.
    pub(crate) garbage: u32,
    /// The latest turns in a row that started on a field at least half full.
    pub(crate) waited: u32,
    /// In a versus game, the opponent and the trays.
    pub(crate) versus: Option<Situation>,
}

impl Position {
    /// Under Tsu rules, with 1 to 3 pairs, the falling one first.
    pub fn new(board: Board, pairs: &[Pair]) -> Self {
        Self::under(Rules::TSU, board, pairs)
    }

    pub(crate) fn under(rules: Rules, board: Board, pairs: &[Pair]) -> Self {
        let allowed = rules.moves(&board);
        Self { board, pairs: pairs.to_vec(), rules, allowed, garbage: 0, waited: 0, versus: None }
    }
}

/// Why there is no move to plan.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum PlanError {
    #[error("{0} pairs were given; give 1 to 3, the falling one first")]
    PairCount(usize),
    /// It holds the spawn column, counted from 0. The message counts from 1, as players do.
    #[error(
        "the pair can't be placed: column {} is filled to the top, so the game is over; give a \
         board with room there", .0 + 1
    )]
    NoRoom(usize),
}

/// A chosen move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// Where to put the falling pair.
    pub placement: Placement,
    /// The chain that this move fires, if any.
    pub fires: Chain,
    /// Placements simulated. As a node budget, this number gives the same plan again.
    ///
    /// If a time limit was too short for the search's first pass, this is a number just above 9e15
    /// that says where the search ended. It too gives the same plan again.
    pub nodes: u64,
    /// Every move considered, best first.
    pub(crate) ranking: Vec<Placement>,
    /// With a versus preset, the chance of winning after each of those moves.
    pub(crate) win_chances: Vec<f32>,
}

/// A first move and its exact outcome.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    placement: Placement,
    after: Board,
    chain: Chain,
}

impl Candidate {
    fn of(position: &Position, placement: Placement) -> Self {
        let (after, chain) = position.board.after(position.pairs[0], placement, &position.rules);
        Self { placement, after, chain }
    }
}

/// One move's search.
#[derive(Clone, Copy)]
struct Search<'a> {
    policy: Policy<'a>,
    candidates: &'a [Candidate],
    /// The visible pairs after the falling one.
    next: &'a [Pair],
    /// Pieces of garbage to expect for each hundred pairs.
    garbage: u32,
    seed: u64,
}

/// A planner and its working memory.
pub struct Planner {
    settings: Settings,
    setups: Setups,
    /// Used in place of a setup's evaluator under heavy garbage.
    digging: Evaluator,
    workers: Workers,
}

impl Planner {
    /// A planner for games of four colours, or five once it sees five.
    pub fn new(preset: Preset, threads: usize) -> Self {
        Self::with(Settings::from(preset), threads)
    }

    /// Sets the seed from which continuations are sampled. It starts as 0.
    pub fn set_seed(&mut self, seed: u64) {
        self.settings.seed = seed;
    }

    /// Reads the weights and allocates the beams now, so that the first move's time is not spent on them.
    pub(crate) fn with(settings: Settings, threads: usize) -> Self {
        let mut workers = Workers::new(threads);
        workers.beams(match settings.preset.method {
            Method::Vote(vote) => vote.continuations.max(threads),
            Method::Race(_) | Method::Versus(_) => threads,
        });
        if settings.preset.versus().is_some() {
            settings.networks();
        }
        if settings.preset.value_cost.is_some() || settings.preset.solo.is_some() {
            value::prepare();
        }
        let setups = Setups::new(&settings);
        Self { setups, digging: Evaluator::digging(), settings, workers }
    }

    /// Chooses a move. It never chooses one that loses the game while another exists.
    pub fn plan(&mut self, position: &Position, budget: Budget) -> Result<Plan, PlanError> {
        self.plan_until(position, budget, &|| false)
    }

    /// As `plan`, but it also ends once `enough` says so.
    pub(crate) fn plan_until(
        &mut self,
        position: &Position,
        budget: Budget,
        enough: &dyn Fn() -> bool,
    ) -> Result<Plan, PlanError> {
        Ok(self.plan_with_outlooks(position, budget, enough, 0, 0)?.0)
    }

    /// Chooses a move, and gives the outlooks of the `top` best moves, each from `samples` games. The
    /// two share the budget's time. Once `enough` says so, the search ends with its round, and each
    /// outlook gets one game.
    pub(crate) fn plan_with_outlooks(
        &mut self,
        position: &Position,
        budget: Budget,
        enough: &dyn Fn() -> bool,
        top: usize,
        samples: usize,
    ) -> Result<(Plan, Vec<Outlook>), PlanError> {
        self.plan_on_clock(&SystemClock, position, budget, enough, top, samples)
    }

    fn plan_on_clock(
        &mut self,
        clock: &dyn Clock,
        position: &Position,
        budget: Budget,
        enough: &dyn Fn() -> bool,
        top: usize,
        samples: usize,
    ) -> Result<(Plan, Vec<Outlook>), PlanError> {
        let deadline = Deadline::after(clock, budget.duration());
        let own = if top == 0 { deadline } else { deadline.share(PLAN_SHARE) };
        let nodes = self.setups.at(position).nodes();
        let plan = self.choose(position, Meter::new(budget, nodes, own, enough))?;
        if top == 0 {
            return Ok((plan, Vec::new()));
        }
        let moves = &plan.ranking[..top.min(plan.ranking.len())];
        let outlooks =
            self.outlooks_before(position, moves, if enough() { 1 } else { samples }, deadline);
        Ok((plan, outlooks))
    }

    fn choose(&mut self, position: &Position, mut meter: Meter) -> Result<Plan, PlanError> {
        if let Some(options) = self.settings.preset.versus() {
            return self.choose_against_opponent(position, options, meter);
        }
        let (rules, safety) = (position.rules, GarbageSafety::under(position.garbage));
        let mut candidates = candidates(position)?;
        meter.count(candidates.len() as u64);
        prefer(&mut candidates, |candidate| !rules.is_dead(&candidate.after));
        prefer(&mut candidates, |candidate| !safety.rules(rules).is_dead(&candidate.after));
        let goal = safety.goal(self.settings.goal(), &position.board);
        let mut order: Vec<_> = (0..candidates.len()).collect();
        order.sort_by_key(|&index| {
            let chain = candidates[index].chain;
            Reverse((goal.is_met_by(chain), chain.score))
        });
        let largest = candidates[order[0]];
        if !goal.is_met_by(largest.chain) && candidates.len() > 1 && !rules.is_dead(&largest.after)
        {
            order = self.search(position, &candidates, &mut meter);
        }
        let Candidate { placement, chain: fires, .. } = candidates[order[0]];
        let ranking = order.iter().map(|&index| candidates[index].placement).collect();
        Ok(Plan { placement, fires, nodes: meter.nodes(), ranking, win_chances: Vec::new() })
    }

    fn choose_against_opponent(
        &mut self,
        position: &Position,
        options: VersusSearch,
        mut meter: Meter,
    ) -> Result<Plan, PlanError> {
        let (mut candidates, goal) = (candidates(position)?, self.settings.goal());
        prefer(&mut candidates, |candidate| !position.rules.is_dead(&candidate.after));
        let mut conditions = Conditions::seen(position, self.settings.colours);
        // Garbage that doesn't wait for its chain can fall before any answer, so room is left for it.
        if position.versus.as_ref().is_some_and(|situation| !situation.rules.garbage_waits()) {
            let with_margin = GarbageSafety::under(100).rules(position.rules);
            prefer(&mut candidates, |candidate| !with_margin.is_dead(&candidate.after));
            if !with_margin.is_dead(&candidates[0].after) {
                conditions.rules = with_margin;
            }
        }
        prefer(&mut candidates, |candidate| goal.is_met_by(candidate.chain));
        let search = versus::Search {
            options,
            width: self.settings.preset.width,
            networks: self.settings.networks(),
            conditions: &conditions,
            situation: &situation_as_seen(position, options),
            board: position.board,
            pairs: &position.pairs,
            seed: position_seed(self.settings.seed, position),
        };
        let moves = candidates.iter().map(|candidate| candidate.placement).collect();
        let (ranking, win_chances): (Vec<_>, _) =
            search.run(moves, &mut self.workers, &mut meter).into_iter().unzip();
        let (_, fires) = position.board.after(position.pairs[0], ranking[0], &position.rules);
        Ok(Plan { placement: ranking[0], fires, nodes: meter.nodes(), ranking, win_chances })
    }

    /// The indices of the candidates, best first. Either all of them leave the room that garbage
    /// calls for, or none does.
    fn search(
        &mut self,
        position: &Position,
        candidates: &[Candidate],
        meter: &mut Meter,
    ) -> Vec<usize> {
        let workers = &mut self.workers;
        let solo = (self.setups.solo.as_ref())
            .and_then(|setup| solo_race::search(setup, position, candidates, workers, meter))
            .or_else(|| value::search(&self.settings, position, candidates, workers, meter));
        if let Some(order) = solo {
            return order;
        }
        let setup = self.setups.at(position);
        let (preset, safety) = (&setup.settings.preset, GarbageSafety::under(position.garbage));
        let (mut conditions, with_margin) =
            (Conditions::seen(position, self.settings.colours), safety.rules(position.rules));
        if !with_margin.is_dead(&candidates[0].after) {
            conditions.rules = with_margin;
        }
        let mut policy = setup.policy(&conditions, position);
        if preset.race().is_some() && safety.must_dig(conditions.colours.len()) {
            policy = GarbageSafety::digging(policy, &self.digging);
        }
        let search = Search {
            policy,
            candidates,
            next: &position.pairs[1..],
            garbage: position.garbage,
            seed: position_seed(self.settings.seed, position),
        };
        match preset.method {
            Method::Race(race) => {
                race::run(&search, race.under_garbage(position.garbage), None, workers, meter)
            }
            Method::Versus(_) => unreachable!("`choose` hands this method to another search"),
            Method::Vote(vote) => vote::run(&search, vote, workers, meter),
        }
    }

    /// For each of these moves, its worth in points on each of these continuations. The preset must be a race.
    pub(crate) fn worths(
        &mut self,
        position: &Position,
        moves: &[Placement],
        samples: Range<usize>,
    ) -> Vec<Vec<f32>> {
        let race = self.settings.preset.race().expect("only a race gives worths");
        let conditions = Conditions::seen(position, self.settings.colours);
        let search = Search {
            policy: self.setups.at(position).policy(&conditions, position),
            candidates: &moves.iter().map(|&it| Candidate::of(position, it)).collect::<Vec<_>>(),
            next: &position.pairs[1..],
            garbage: position.garbage,
            seed: position_seed(self.settings.seed, position),
        };
        race::worths(&search, race.under_garbage(position.garbage), samples, &mut self.workers)
    }

    /// Where each of these moves leads, on the same `samples` continuations.
    pub(crate) fn outlooks(
        &mut self,
        position: &Position,
        moves: &[Placement],
        samples: usize,
    ) -> Vec<Outlook> {
        self.outlooks_before(position, moves, samples, Deadline::NEVER)
    }

    fn outlooks_before(
        &mut self,
        position: &Position,
        moves: &[Placement],
        samples: usize,
        deadline: Deadline,
    ) -> Vec<Outlook> {
        let conditions = Conditions::seen(position, self.settings.colours);
        let policy = self.setups.at(position).policy(&conditions, position);
        let seed = position_seed(self.settings.seed, position);
        QuickGames { position, policy, seed, deadline }.outlooks(moves, samples, &mut self.workers)
    }
}

/// The situation as a player of this level takes it in.
fn situation_as_seen(position: &Position, options: VersusSearch) -> Situation {
    let even = Situation::even(position.board, &position.pairs);
    let mut seen = position.versus.clone().unwrap_or_else(|| even.clone());
    seen.pause += options.pause_frames;
    if options.ignores_opponent {
        seen.opponent = Opponent { tray: seen.opponent.tray, ..even.opponent };
    }
    seen
}

/// Keeps only the candidates that are `good`, if any is.
fn prefer(candidates: &mut Vec<Candidate>, good: impl Fn(&Candidate) -> bool) {
    if candidates.iter().any(&good) {
        candidates.retain(good);
    }
}

fn candidates(position: &Position) -> Result<Vec<Candidate>, PlanError> {
    let Position { pairs, rules, allowed, .. } = position;
    if !(1..=3).contains(&pairs.len()) {
        return Err(PlanError::PairCount(pairs.len()));
    }
    if allowed.is_empty() {
        return Err(PlanError::NoRoom(rules.spawn()));
    }
    Ok(allowed.distinct_for(pairs[0]).iter().map(|it| Candidate::of(position, it)).collect())
}

/// Continuations differ from move to move, yet depend on nothing but the position and the seed.
fn position_seed(seed: u64, position: &Position) -> u64 {
    let cells = position.board.planes.iter().flatten().copied();
    let pairs = position.pairs.iter().map(|pair| pair.axis.code() << 3 | pair.child.code());
    Random::stream(seed, &cells.chain(pairs).map(u64::from).collect::<Vec<_>>()).next()
}
