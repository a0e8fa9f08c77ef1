//! Keeps track of which keys turn the pair, and which way, while setup tries them.

use crate::devices::keys::{Key, Keys};

/// A press may be lost, so a key is given up only after it has done nothing this many times.
const MOST_MISSES: u8 = 2;

struct Trial {
    key: Key,
    is_spare: bool,
    seen_clockwise: Option<bool>,
    misses: u8,
}

pub(super) struct TurnKeys(Vec<Trial>);

impl TurnKeys {
    /// The `spares` are tried only if the named keys leave a way that the pair can't turn.
    pub(super) fn new(keys: &Keys, spares: &[Key]) -> Self {
        let named = keys.cw.into_iter().chain(keys.ccw).map(|key| (key, false));
        let spares = spares.iter().filter(|&&key| !keys.uses(key)).map(|&key| (key, true));
        let trial = |(key, is_spare)| Trial { key, is_spare, seen_clockwise: None, misses: 0 };
        Self(named.chain(spares).map(trial).collect())
    }

    fn seen(&self, clockwise: bool) -> Option<Key> {
        Some(self.0.iter().find(|trial| trial.seen_clockwise == Some(clockwise))?.key)
    }

    /// A key that was seen to turn the pair.
    pub(super) fn working(&self) -> Option<Key> {
        Some(self.0.iter().find(|trial| trial.seen_clockwise.is_some())?.key)
    }

    /// The key to try next, unless nothing is left to learn.
    pub(super) fn untried(&self) -> Option<Key> {
        let is_open = |trial: &&Trial| trial.seen_clockwise.is_none() && trial.misses < MOST_MISSES;
        let both_known = self.seen(true).and(self.seen(false)).is_some();
        Some(self.0.iter().find(is_open).filter(|_| !both_known)?.key)
    }

    /// `clockwise` is `None` if the pair had room to turn, and didn't.
    pub(super) fn record(&mut self, key: Key, clockwise: Option<bool>) {
        for trial in self.0.iter_mut().filter(|trial| trial.key == key) {
            trial.seen_clockwise = trial.seen_clockwise.or(clockwise);
            trial.misses += u8::from(clockwise.is_none());
        }
    }

    /// Gives each way its key. Returns a warning if a named key is left out, or was never seen to work.
    pub(super) fn conclude(&self, keys: &mut Keys) -> Option<String> {
        if self.working().is_none() {
            return Some("no pair was seen to turn, so check the keys `cw` and `ccw`".into());
        }
        (keys.cw, keys.ccw) = (self.seen(true), self.seen(false));
        let missing = match (&mut keys.cw, &mut keys.ccw) {
            (Some(_), Some(_)) => return None,
            (missing @ None, _) | (_, missing) => missing,
        };
        let unused = |trial: &&Trial| !trial.is_spare && Some(trial.key) != self.working();
        let Trial { key, seen_clockwise, misses, .. } = self.0.iter().find(unused)?;
        Some(match (seen_clockwise, misses) {
            (None, 0) => {
                *missing = Some(*key);
                format!("there was no time to try the key {key}, so check that it turns the pair")
            }
            (None, _) => {
                format!("the key {key} didn't turn the pair, so the bot will turn one way only")
            }
            (Some(_), _) => format!("both keys turn the same way, so the key {key} is left out"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tries mednafen's keys in a game where the keypad's `cw` and `ccw` digits turn the pair.
    fn learned(cw: &[u8], ccw: &[u8]) -> (String, Option<String>) {
        let mut keys: Keys = "cw=KP_3,ccw=KP_2".parse().unwrap();
        let mut trials = TurnKeys::new(&keys, &[Key::Keypad(6)]);
        while let Some(key @ Key::Keypad(digit)) = trials.untried() {
            trials
                .record(key, [cw, ccw].iter().position(|it| it.contains(&digit)).map(|at| at == 0));
        }
        let warning = trials.conclude(&mut keys);
        (keys.to_string().replace("left=Left,right=Right,down=Down,", ""), warning)
    }

    #[test]
    fn each_way_gets_a_key_that_was_seen_to_turn_that_way() {
        assert_eq!(learned(&[3, 6], &[2]), ("cw=KP_3,ccw=KP_2".into(), None));
        assert_eq!(learned(&[2], &[3]), ("cw=KP_2,ccw=KP_3".into(), None));
        assert_eq!(learned(&[6], &[2]), ("cw=KP_6,ccw=KP_2".into(), None));
        let (keys, warning) = learned(&[], &[2, 3]);
        assert!(keys == "ccw=KP_3" && warning.unwrap().contains("same way"));
        let (keys, warning) = learned(&[2], &[]);
        assert!(keys == "cw=KP_2" && warning.unwrap().contains("KP_3 didn't turn"));
        let (keys, warning) = learned(&[], &[]);
        assert!(keys == "cw=KP_3,ccw=KP_2" && warning.unwrap().contains("no pair was seen"));
    }
}
