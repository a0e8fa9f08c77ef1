//! Spreads numbered jobs over threads, each with a beam to work in. Results come back in the
//! jobs' order, so they don't depend on the number of threads.

use super::beam::Beam;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

pub(crate) struct Workers {
    /// The threads beside the caller's, which works too: waking it after every round would cost
    /// a good part of what a second thread gains.
    pool: Option<rayon::ThreadPool>,
    beams: Vec<Beam>,
}

impl Workers {
    /// If the system refuses more threads, the caller's does the work.
    pub(crate) fn new(threads: usize) -> Self {
        let builder = rayon::ThreadPoolBuilder::new().thread_name(|n| format!("search-{n}"));
        let pool = (threads > 1).then(|| builder.num_threads(threads - 1).build().ok()).flatten();
        Self { pool, beams: Vec::new() }
    }

    pub(crate) fn threads(&self) -> usize {
        1 + self.pool.as_ref().map_or(0, rayon::ThreadPool::current_num_threads)
    }

    /// The first `count` beams, as the last jobs left them.
    pub(crate) fn beams(&mut self, count: usize) -> &mut [Beam] {
        self.beams.resize_with(count.max(self.beams.len()), Beam::new);
        &mut self.beams[..count]
    }

    /// Runs job `n` in beam `n`, which keeps its state for the next call.
    pub(crate) fn in_own_beams(&mut self, count: usize, job: impl Fn(usize, &mut Beam) + Sync) {
        let helpers = self.threads().min(count).saturating_sub(1);
        self.beams(count);
        let waiting = Mutex::new(self.beams[..count].iter_mut().enumerate());
        let take = || waiting.lock().expect("nothing panics while it holds the lock").next();
        let work = || std::iter::from_fn(take).for_each(|(n, beam)| job(n, beam));
        match &self.pool {
            Some(pool) => pool.in_place_scope(|scope| {
                (0..helpers).for_each(|_| scope.spawn(|_| work()));
                work();
            }),
            None => work(),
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
