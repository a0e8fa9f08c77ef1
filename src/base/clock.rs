//! The clock that time limits are measured on. It is passed in, so tests of a limit need no sleep.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub(crate) trait Clock: Sync {
    /// The time since a fixed moment. It never goes back.
    fn now(&self) -> Duration;
}

/// Real time.
pub(crate) struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Duration {
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed()
    }
}

/// When a search must end, if ever.
#[derive(Clone, Copy)]
pub(crate) struct Deadline<'a> {
    clock: &'a dyn Clock,
    end: Option<Duration>,
}

impl<'a> Deadline<'a> {
    pub(crate) const NEVER: Self = Self { clock: &SystemClock, end: None };

    /// With no `time`, the deadline never passes and the clock is never read.
    pub(crate) fn after(clock: &'a dyn Clock, time: Option<Duration>) -> Self {
        Self { clock, end: time.and_then(|time| clock.now().checked_add(time)) }
    }

    /// `None` if there is no limit.
    pub(crate) fn left(self) -> Option<Duration> {
        self.end.map(|end| end.saturating_sub(self.clock.now()))
    }

    pub(crate) fn has_passed(self) -> bool {
        self.left() == Some(Duration::ZERO)
    }

    /// An earlier deadline, which passes once this share of the time that is left has gone.
    pub(crate) fn share(self, share: f64) -> Self {
        Self::after(self.clock, self.left().map(|left| left.mul_f64(share)))
    }
}

/// A clock for tests, which moves on by one millisecond each time that it is read. A limit of `n`
/// milliseconds therefore ends a search at about its `n`th look at the clock.
#[cfg(test)]
#[derive(Default)]
pub(crate) struct TickingClock(std::sync::atomic::AtomicU64);

#[cfg(test)]
impl Clock for TickingClock {
    fn now(&self) -> Duration {
        Duration::from_millis(self.0.fetch_add(1, std::sync::atomic::Ordering::Relaxed))
    }
}

pub(crate) fn ms(milliseconds: u32) -> Duration {
    Duration::from_millis(milliseconds.into())
}
