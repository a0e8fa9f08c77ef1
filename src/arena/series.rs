//! Plays a series of games on several threads, and keeps their results.

use super::results_file::{GameLine, ResultsError, ResultsFile, Scheduled};
use crate::base::thread_pool::ThreadPool;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// Plays one game at a time on each thread, with that thread's `players`, and gives each result to
/// `report`, in order. An error from `report` ends every game at its next move: `play_game` is given a
/// function that says so.
///
/// The games that `file` holds are reported first and not played again. Each new game is added to it.
pub(super) fn play<G: GameLine, P, E: From<ResultsError> + Send>(
    scheduled: &[Scheduled],
    mut file: Option<ResultsFile<G>>,
    threads: usize,
    players: impl Fn() -> P + Sync,
    play_game: impl Fn(&mut P, Scheduled, &dyn Fn() -> bool) -> Option<G> + Sync,
    mut report: impl FnMut(&G) -> Result<(), E> + Send,
) -> Result<Vec<G>, E> {
    let (mut games, mut missing) = (Vec::new(), Vec::new());
    for &game in scheduled {
        match file.as_ref().and_then(|file| file.find(game)) {
            Some(game) => games.push(game),
            None => missing.push(game),
        }
    }
    games.iter().try_for_each(&mut report)?;
    let report = |index: usize, game: G| {
        file.as_mut().map_or(Ok(()), |file| file.add(&game, missing[index].1))?;
        let status = report(&game);
        games.push(game);
        status
    };
    let shared = Mutex::new(InOrder { report, next: 0, waiting: BTreeMap::new(), status: Ok(()) });
    let in_order = || shared.lock().expect("nothing panics while it holds the lock");
    let abandon = || in_order().status.is_err();
    ThreadPool::new(threads.min(missing.len())).map(
        missing.iter().enumerate(),
        players,
        |players, (index, &game)| {
            if let Some(game) = play_game(players, game, &abandon) {
                in_order().add(index, game);
            }
        },
    );
    let status = std::mem::replace(&mut in_order().status, Ok(()));
    drop(shared);
    status.map(|()| games)
}

/// Holds each finished game back until the games before it have been reported.
struct InOrder<G, F, E> {
    report: F,
    /// The index of the game to report next.
    next: usize,
    waiting: BTreeMap<usize, G>,
    status: Result<(), E>,
}

impl<G, F: FnMut(usize, G) -> Result<(), E>, E> InOrder<G, F, E> {
    fn add(&mut self, index: usize, game: G) {
        self.waiting.insert(index, game);
        while self.status.is_ok()
            && let Some(game) = self.waiting.remove(&self.next)
        {
            self.status = (self.report)(self.next, game);
            self.next += 1;
        }
    }
}
