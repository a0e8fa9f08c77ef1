//! Spreads numbered jobs over threads, each with a beam to work in. Results come back in the
//! jobs' order, so they don't depend on the number of threads.

use super::beam::Beam;
use rayon::prelude::*;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

pub(crate) struct Workers {
    /// `None` runs everything on the caller's thread.
    pool: Option<rayon::ThreadPool>,
    beams: Vec<Beam>,
}

impl Workers {
    /// If the system refuses more threads, the caller's does the work.
    pub(crate) fn new(threads: usize) -> Self {
        let builder = rayon::ThreadPoolBuilder::new().thread_name(|n| format!("search-{n}"));
        let pool = (threads > 1).then(|| builder.num_threads(threads).build().ok()).flatten();
        Self { pool, beams: Vec::new() }
    }

    pub(crate) fn threads(&self) -> usize {
        self.pool.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
    }

    /// The first `count` beams, as the last jobs left them.
    pub(crate) fn beams(&mut self, count: usize) -> &mut [Beam] {
        self.beams.resize_with(count.max(self.beams.len()), Beam::new);
        &mut self.beams[..count]
    }

    /// Runs job `n` in beam `n`, which keeps its state for the next call.
    pub(crate) fn in_own_beams(&mut self, count: usize, job: impl Fn(usize, &mut Beam) + Sync) {
        self.beams(count);
        let beams = &mut self.beams[..count];
        match &self.pool {
            Some(pool) => {
                pool.install(|| beams.par_iter_mut().enumerate().for_each(|(n, b)| job(n, b)))
            }
            None => beams.iter_mut().enumerate().for_each(|(n, beam)| job(n, beam)),
        }
    }

    /// Runs each job in whichever beam is free.
    pub(crate) fn map<R: Send>(
        &mut self,
        jobs: usize,
        job: impl Fn(usize, &mut Beam) -> R + Sync,
    ) -> Vec<R> {
        let next = AtomicUsize::new(0);
        let results = Mutex::new(Vec::with_capacity(jobs));
        self.in_own_beams(self.threads().min(jobs), |_, beam| {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for number in numbers.take_while(|&number| number < jobs) {
                let result = job(number, beam);
                results
                    .lock()
                    .expect("no job panics while it holds the lock")
                    .push((number, result));
            }
        });
        let mut results = results.into_inner().expect("no job panics while it holds the lock");
        results.sort_unstable_by_key(|result| result.0);
        results.into_iter().map(|result| result.1).collect()
    }
}
