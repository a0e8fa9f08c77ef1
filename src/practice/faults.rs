//! Things that go wrong beside a real game, caused on purpose.

use crate::base::random::Random;
use crate::files::text::{UnknownName, typed_by_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Fault {
    Pause,
    /// The game runs in fits and starts.
    Lag,
    /// Pairs fall three times as fast.
    Speed,
    /// Garbage buries the field, and a new game needs the start key.
    End,
    Banner,
    Dim,
    /// The colours wash out, as they do under HDR.
    Wash,
    // The rest affect the window.
    Move,
    Resize,
    Cover,
    Minimise,
    /// The window closes, and opens again.
    Close,
    Focus,
}

typed_by_name!(Fault, "fault");

/// Some of the faults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Faults(u16);

impl Faults {
    pub(super) fn has(self, fault: Fault) -> bool {
        self.0 >> fault as u16 & 1 == 1
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{0}, or all")]
pub(crate) struct UnknownFault(#[from] UnknownName);

/// Names with commas between them, or `all`.
impl std::str::FromStr for Faults {
    type Err = UnknownFault;

    fn from_str(typed: &str) -> Result<Self, UnknownFault> {
        crate::files::text::words(&crate::files::text::plain(typed).to_lowercase()).try_fold(
            Self(0),
            |set, name| {
                let more = match name {
                    "all" => u16::MAX,
                    name => 1 << name.replace("minimize", "minimise").parse::<Fault>()? as u16,
                };
                Ok(Self(set.0 | more))
            },
        )
    }
}

/// Decides when faults strike: one at a time, for one to four seconds.
pub(super) struct FaultSchedule {
    /// The faults still to come in this round. Each happens once before any happens again.
    bag: Vec<Fault>,
    faults: Faults,
    random: Random,
    /// The usual number of frames between two faults.
    calm: usize,
    /// Frames until the present fault ends, or the next begins.
    left: usize,
    pub now: Option<Fault>,
}

impl FaultSchedule {
    pub(super) fn new(faults: Faults, seconds_apart: u32, seed: u64) -> Self {
        let (random, calm) = (Random::stream(seed, &[2]), 60 * seconds_apart as usize);
        Self { bag: Vec::new(), faults, random, calm, left: calm, now: None }
    }

    /// Runs one frame. Returns the fault that begins in it.
    pub(super) fn step(&mut self) -> Option<Fault> {
        self.left = self.left.saturating_sub(1);
        if self.left > 0 {
            return None;
        }
        if self.now.take().is_some() {
            self.left = self.calm / 2 + self.random.below(self.calm);
            return None;
        }
        if self.bag.is_empty() {
            self.bag.extend(
                <Fault as strum::VariantArray>::VARIANTS
                    .iter()
                    .copied()
                    .filter(|&fault| self.faults.has(fault)),
            );
            self.random.shuffle(&mut self.bag);
        }
        (self.now, self.left) = (self.bag.pop(), 60 + self.random.below(180));
        self.now
    }

    /// Whether the game stands still in this frame.
    pub(super) fn stalls(&self) -> bool {
        self.now == Some(Fault::Pause) || (self.now == Some(Fault::Lag) && self.left % 30 < 18)
    }
}
