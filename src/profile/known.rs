//! What is known of a program before it is watched: its default keys, and any built-in rules.

use super::puyo::{BUILT_IN, Variant};
use crate::devices::keys::Keys;
use crate::profile::Profile;

/// A word of a program's name, and its default keys for the first player.
const DEFAULT_KEYS: [(&str, &str); 12] = [
    ("mednafen", "left=a,right=d,down=s,cw=KP_3,ccw=KP_2"),
    ("retroarch", "cw=x,ccw=z"),
    ("amoebax", "cw=Up,ccw=Control_R"),
    ("mgba", "cw=x,ccw=z"),
    ("bizhawk", "cw=x,ccw=z"),
    ("emuhawk", "cw=x,ccw=z"),
    ("desmume", "cw=x,ccw=z"),
    ("fceux", "cw=f,ccw=d"),
    ("snes9x", "cw=v,ccw=c"),
    ("fusion", "cw=s,ccw=a"),
    ("duckstation", "cw=l,ccw=k"),
    ("mame", "cw=Control_L"),
];

/// The keys of the program that a window's title or its program's name shows it to be.
pub(crate) fn default_keys(names: &str) -> Option<(&'static str, Keys)> {
    let names = names.to_lowercase();
    let named = |name: &str| names.split(|c: char| !c.is_alphanumeric()).any(|word| word == name);
    let (name, keys) = DEFAULT_KEYS.into_iter().find(|program| named(program.0))?;
    Some((name, keys.parse().expect("a test parses them all")))
}

/// Takes from the built-in profile of the same window the rules that a minute's play can't show.
/// Returns that profile's name.
pub(crate) fn add_unseen_rules(profile: &mut Profile, title: &str) -> Option<&'static str> {
    let built_in = BUILT_IN.iter().map(|&(name, _)| (name, Profile::built_in(name)));
    let (name, known) =
        built_in.into_iter().find(|(_, known)| known.window.as_deref() == Some(title))?;
    let Variant { colours, spawn_column, spawn_row, spawn_rot, .. } = profile.rules;
    profile.rules = Variant { colours, spawn_column, spawn_row, spawn_rot, ..known.rules };
    profile.timing.lock_ms = known.timing.lock_ms;
    (profile.fire_chain, profile.restart) = (known.fire_chain, known.restart);
    profile.versus = known.versus;
    Some(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_is_known_by_a_whole_word() {
        assert!(DEFAULT_KEYS.iter().all(|(name, _)| default_keys(name).is_some()));
        assert_eq!(default_keys("RetroArch Nestopia 1.52").unwrap().1, Keys::default());
        assert_eq!(default_keys("Confusion"), None);
    }
}
