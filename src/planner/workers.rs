//! The planner's threads, and the beams that they search in.

use super::beam::Beam;
use crate::base::thread_pool::ThreadPool;
use std::sync::Mutex;

pub(crate) struct Workers {
    pool: ThreadPool,
    beams: Vec<Beam>,
}

impl Workers {
    pub(crate) fn new(threads: usize) -> Self {
        Self { pool: ThreadPool::new(threads), beams: Vec::new() }
    }

    pub(crate) fn threads(&self) -> usize {
        self.pool.threads()
    }

    /// The first `count` beams, as the last jobs left them.
    pub(crate) fn beams(&mut self, count: usize) -> &mut [Beam] {
        self.beams.resize_with(count.max(self.beams.len()), Beam::new);
        &mut self.beams[..count]
    }

    /// Runs job `n` in beam `n`, which keeps its state for the next call.
    pub(crate) fn in_own_beams<R: Send>(
        &mut self,
        count: usize,
        job: impl Fn(usize, &mut Beam) -> R + Sync,
    ) -> Vec<R> {
        self.beams(count);
        let jobs = self.beams[..count].iter_mut().enumerate();
        self.pool.map(jobs, || (), |(), (number, beam)| job(number, beam))
    }

    /// Runs each job in whichever beam is free.
    pub(crate) fn map<R: Send>(
        &mut self,
        jobs: usize,
        job: impl Fn(usize, &mut Beam) -> R + Sync,
    ) -> Vec<R> {
        self.beams(self.threads().min(jobs));
        let free = Mutex::new(self.beams.iter_mut());
        let take = || {
            let beam = free.lock().expect("nothing panics while it holds the lock").next();
            beam.expect("there is a beam for each thread that has a job")
        };
        self.pool.map(0..jobs, take, |beam, number| job(number, beam))
    }
}
