//! A match between two players: versus games on a series of queues, each played from both sides.

mod game;
pub(crate) mod score;
pub(crate) mod train;

pub(crate) use game::{Entrant, PlayedGame, PlayedTurn};

use super::results_file::{GameLine, ResultsError, ResultsFile, Scheduled};
use super::sequential_test::Verdict;
use super::series;
use crate::puyo::Rules;
use crate::puyo::queue::Queue;
use crate::puyo::versus::{Ending, Versus, VersusRules};
use game::{Player, Table};
use score::{Interval, Score};
use serde::{Deserialize, Serialize};
use serde_json::json;
use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

/// `Left` is the first entrant, on whichever side it sat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Winner {
    Left,
    Right,
    Draw,
}

/// A figure for each entrant.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Both<T> {
    pub left: T,
    pub right: T,
}

impl<T> Both<T> {
    fn of(figure: impl Fn(usize) -> T) -> Self {
        Self { left: figure(0), right: figure(1) }
    }
}

/// How one game went.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct VersusResult {
    /// The game's number in the match, from 0. In the odd games the entrants have changed sides.
    pub id: u64,
    pub queue: u64,
    pub winner: Winner,
    pub frames: u32,
    pub pairs: Both<usize>,
    pub max_chain: Both<u32>,
    pub cpu_ms_per_move: Both<f64>,
    /// How the loser's program failed, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
}

impl GameLine for VersusResult {
    fn id(&self) -> u64 {
        self.id
    }
}

/// The side on which the first entrant sits in this game.
pub(crate) fn first_entrants_side(id: u64) -> usize {
    (id % 2) as usize
}

impl VersusResult {
    fn of((id, queue): Scheduled, game: &PlayedGame) -> Self {
        let record = |entrant: usize| &game.sides[entrant ^ first_entrants_side(id)];
        let links = |turn: &PlayedTurn| {
            let position = &turn.position;
            Some(position.board.after(position.pairs[0], turn.placement?, &position.rules).1.links)
        };
        Self {
            id,
            queue: queue.id,
            winner: match game.ending {
                Ending::Draw => Winner::Draw,
                Ending::Won(side) if side == first_entrants_side(id) => Winner::Left,
                Ending::Won(_) => Winner::Right,
            },
            frames: game.frames,
            pairs: Both::of(|it| record(it).turns.len()),
            max_chain: Both::of(|it| record(it).turns.iter().filter_map(links).max().unwrap_or(0)),
            cpu_ms_per_move: Both::of(|it| {
                (record(it).cpu.as_micros() as usize / record(it).turns.len().max(1)) as f64
                    / 1000.0
            }),
            forfeit: game.forfeit.as_ref().map(ToString::to_string),
        }
    }
}

/// The rate and the Elo difference are the first entrant's.
#[derive(Debug, Serialize)]
pub(crate) struct Summary {
    pub games: usize,
    pub wins: Both<usize>,
    pub draws: usize,
    pub forfeits: usize,
    pub win_rate: Interval,
    pub elo: Interval,
    pub mean_frames: f64,
    pub cpu_ms_per_move: Both<f64>,
    /// Of the sequential test, if there was one and it ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict: Option<Verdict>,
}

fn score(games: &[VersusResult]) -> Score {
    let mut score = Score::default();
    for game in games {
        let points = match game.winner {
            Winner::Left => 1.0,
            Winner::Draw => 0.5,
            Winner::Right => 0.0,
        };
        score.add(game.queue, points);
    }
    score
}

impl Summary {
    fn of(games: &[VersusResult], verdict: Option<Verdict>) -> Self {
        let count = |winner: Winner| games.iter().filter(|game| game.winner == winner).count();
        let mean_cpu = |entrant: usize| {
            let each = games.iter().map(|VersusResult { pairs, cpu_ms_per_move: cpu, .. }| {
                [(pairs.left as f64, cpu.left), (pairs.right as f64, cpu.right)][entrant]
            });
            let moves = each.clone().map(|game| game.0).sum::<f64>().max(1.0);
            each.map(|(moves, cpu)| moves * cpu).sum::<f64>() / moves
        };
        let (score, frames) = (score(games), games.iter().map(|game| f64::from(game.frames)));
        Self {
            games: games.len(),
            wins: Both { left: count(Winner::Left), right: count(Winner::Right) },
            draws: count(Winner::Draw),
            forfeits: games.iter().filter(|game| game.forfeit.is_some()).count(),
            win_rate: score.win_rate(),
            elo: score.elo(),
            mean_frames: frames.sum::<f64>() / games.len().max(1) as f64,
            cpu_ms_per_move: Both::of(mean_cpu),
            verdict,
        }
    }
}

pub(crate) struct Match {
    pub entrants: [Entrant; 2],
    pub rules: VersusRules,
    /// The longest that a program may take over one answer.
    pub timeout: Duration,
    /// With an Elo difference, the match ends once the sequential test of that difference does.
    pub test: Option<f64>,
}

/// Why a match ends before its last game.
enum Halt<E> {
    Decided(Verdict),
    Failed(E),
}

impl<E: From<ResultsError>> From<ResultsError> for Halt<E> {
    fn from(error: ResultsError) -> Self {
        Self::Failed(error.into())
    }
}

impl Match {
    /// Plays the games with these ids. Games `2n` and `2n + 1` are on queue `n`. `keep` is given each
    /// game as it ends, and `report` each result in order. `results` is as for a bench.
    pub(crate) fn run<E: From<ResultsError> + Send>(
        &self,
        (ids, queues): (&[u64], &[Queue]),
        results: Option<&Path>,
        threads: usize,
        keep: impl Fn(u64, &PlayedGame) -> Result<(), E> + Sync,
        mut report: impl FnMut(&VersusResult) -> Result<(), E> + Send,
    ) -> Result<Summary, E> {
        let settings = json!([self.entrants, self.rules]);
        let file = results.map(|path| ResultsFile::open(path, &settings)).transpose()?;
        let scheduled: Vec<_> = ids.iter().map(|&id| (id, &queues[id as usize / 2])).collect();
        let failure = Mutex::new(None);
        let unkept = || failure.lock().expect("nothing panics while it holds the lock");
        let play =
            |[first, second]: &mut [Player; 2], game: Scheduled, abandon: &dyn Fn() -> bool| {
                let mut players = [first, second];
                players.rotate_left(first_entrants_side(game.0));
                let versus = Versus::new(Rules::TSU, self.rules, game.1);
                let played = Table { versus, players, timeout: self.timeout }.play(abandon)?;
                if let Err(error) = keep(game.0, &played) {
                    *unkept() = Some(error);
                }
                Some(VersusResult::of(game, &played))
            };
        let mut games = Vec::new();
        let report = |game: &VersusResult| {
            unkept().take().map_or(Ok(()), |error| Err(Halt::Failed(error)))?;
            report(game).map_err(Halt::Failed)?;
            games.push(game.clone());
            let test = self.test.filter(|_| games.len().is_multiple_of(2));
            test.and_then(|elo| score(&games).verdict(elo))
                .map_or(Ok(()), |it| Err(Halt::Decided(it)))
        };
        let players = || [0, 1].map(|number| Player::new(&self.entrants[number], number));
        match series::play(&scheduled, file, threads, players, play, report) {
            Ok(_) => Ok(Summary::of(&games, None)),
            Err(Halt::Decided(verdict)) => Ok(Summary::of(&games, Some(verdict))),
            Err(Halt::Failed(error)) => Err(error),
        }
    }
}
