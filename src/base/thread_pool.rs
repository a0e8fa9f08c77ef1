//! Spreads jobs over threads. Results come back in the jobs' order, so they don't depend on the
//! number of threads.

use std::sync::Mutex;

/// The most threads that a search may be given.
pub(crate) const MOST_THREADS: usize = 64;

pub(crate) fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_THREADS))
}

pub(crate) struct ThreadPool {
    /// The threads beside the caller's. The caller works too, because waking it after each short
    /// round of a search would cost a good part of what a second thread gains.
    helpers: Option<rayon::ThreadPool>,
}

impl ThreadPool {
    /// `threads` includes the caller's. If the system refuses more, the caller does all the work.
    pub(crate) fn new(threads: usize) -> Self {
        let builder = rayon::ThreadPoolBuilder::new().thread_name(|n| format!("search-{n}"));
        Self {
            helpers: (threads > 1).then(|| builder.num_threads(threads - 1).build().ok()).flatten(),
        }
    }

    pub(crate) fn threads(&self) -> usize {
        1 + self.helpers.as_ref().map_or(0, rayon::ThreadPool::current_num_threads)
    }

    /// Starts the jobs in order, each wholly on one thread. A thread calls `workspace` at most once,
    /// and uses the result for all of its jobs.
    pub(crate) fn map<J: Send, W, R: Send>(
        &self,
        jobs: impl IntoIterator<Item = J>,
        workspace: impl Fn() -> W + Sync,
        work: impl Fn(&mut W, J) -> R + Sync,
    ) -> Vec<R> {
        let jobs: Vec<_> = jobs.into_iter().collect();
        let mut results: Vec<Option<R>> = jobs.iter().map(|_| None).collect();
        let helpers = self.threads().min(jobs.len()).saturating_sub(1);
        let waiting = Mutex::new(jobs.into_iter().zip(&mut results));
        let take = || waiting.lock().expect("nothing panics while it holds the lock").next();
        let run = || {
            let mut own = None;
            while let Some((job, result)) = take() {
                *result = Some(work(own.get_or_insert_with(&workspace), job));
            }
        };
        match &self.helpers {
            Some(pool) if helpers > 0 => pool.in_place_scope(|scope| {
                (0..helpers).for_each(|_| scope.spawn(|_| run()));
                run();
            }),
            _ => run(),
        }
        drop(waiting);
        results.into_iter().flatten().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Barrier;
    use std::thread;

    #[test]
    fn results_keep_the_order_of_the_jobs() {
        for threads in [1, 3] {
            let squares = ThreadPool::new(threads).map(0..100, || (), |(), job| job * job);
            assert_eq!(squares, (0..100).map(|job| job * job).collect::<Vec<_>>());
        }
    }

    #[test]
    fn the_caller_works_beside_the_other_threads() {
        let both = Barrier::new(2);
        let meet = |_: &mut (), _| (both.wait(), thread::current().id()).1;
        let threads = ThreadPool::new(2).map(0..2, || (), meet);
        assert!(threads.contains(&thread::current().id()) && threads[0] != threads[1]);
    }
}
