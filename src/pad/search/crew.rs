//! Threads and the clock. Results come back in the order of the jobs, so they don't depend on the
//! number of threads.

use rayon::prelude::*;
use std::time::{Duration, Instant};

/// Without a pool, everything runs on the caller's thread.
pub(super) struct Crew(Option<rayon::ThreadPool>);

impl Crew {
    /// If the system refuses more threads, the caller's does the work.
    pub(super) fn new(threads: usize) -> Self {
        let builder = rayon::ThreadPoolBuilder::new().thread_name(|n| format!("route-{n}"));
        Self((threads > 1).then(|| builder.num_threads(threads).build().ok()).flatten())
    }

    pub(super) fn threads(&self) -> usize {
        self.0.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
    }

    /// Runs each job, in a workbench that it may share with jobs before it.
    pub(super) fn map<J: Send, B, R: Send>(
        &self,
        jobs: impl Iterator<Item = J>,
        bench: impl Fn() -> B + Send + Sync,
        work: impl Fn(&mut B, J) -> R + Send + Sync,
    ) -> Vec<R> {
        let jobs: Vec<_> = jobs.collect();
        match &self.0 {
            Some(pool) if jobs.len() > 1 => {
                pool.install(|| jobs.into_par_iter().map_init(bench, work).collect())
            }
            _ => {
                let mut bench = bench();
                jobs.into_iter().map(|job| work(&mut bench, job)).collect()
            }
        }
    }
}

/// When a search must end, if ever.
#[derive(Clone, Copy)]
pub(super) struct Deadline(Option<Instant>);

impl Deadline {
    pub(super) fn after(time: Option<Duration>) -> Self {
        Self(time.and_then(|time| Instant::now().checked_add(time)))
    }

    pub(super) fn left(self) -> Option<Duration> {
        self.0.map(|end| end.saturating_duration_since(Instant::now()))
    }

    pub(super) fn has_passed(self) -> bool {
        self.left() == Some(Duration::ZERO)
    }

    /// Once this share of the time that is left has gone.
    pub(super) fn share(self, share: f64) -> Self {
        Self::after(self.left().map(|left| left.mul_f64(share)))
    }
}
