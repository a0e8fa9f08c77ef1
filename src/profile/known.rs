//! What is known of a program before it is watched: its default keys, and any built-in rules.

use super::puyo::{BUILT_IN, Variant};
use crate::devices::keys::{Key, Keys};
use crate::profile::Profile;
use serde::Deserialize;

const EMULATORS: &str = include_str!("../../config/emulators.toml");

/// An entry of `config/emulators.toml`, which explains the fields.
#[derive(Deserialize)]
pub(crate) struct Emulator {
    name: String,
    programs: Vec<String>,
    #[serde(default)]
    titles: Vec<String>,
    keys: Option<String>,
    keys_on_windows: Option<String>,
    #[serde(default)]
    pub spare_turn_keys: Vec<Key>,
    #[serde(default)]
    advice: String,
}

fn emulators() -> Vec<Emulator> {
    #[derive(Deserialize)]
    struct Table {
        emulator: Vec<Emulator>,
    }
    toml_edit::de::from_str::<Table>(EMULATORS).expect("a test parses it").emulator
}

impl Emulator {
    /// The program's name counts first, since a title may hold any game's name.
    pub(crate) fn of_window(title: &str, program: &str) -> Option<Self> {
        let (title, mut emulators) = (title.to_lowercase(), emulators());
        let index = [&program.to_lowercase(), &title].into_iter().find_map(|name| {
            emulators.iter().position(|it| {
                let mut words = name.split(|c: char| !c.is_alphanumeric());
                words.any(|word| it.programs.iter().any(|program| program == word))
                    && (it.titles.is_empty() || it.titles.iter().any(|part| title.contains(part)))
            })
        })?;
        Some(emulators.swap_remove(index))
    }

    pub(crate) fn keys(&self) -> Option<Keys> {
        let keys = self.keys_on_windows.as_ref().filter(|_| cfg!(windows)).or(self.keys.as_ref());
        keys.map(|keys| keys.parse().expect("a test parses them all"))
    }

    /// What to tell a user who has named no keys.
    pub(crate) fn introduction(&self) -> String {
        let keys = match self.keys() {
            Some(keys) => format!("whose usual keys are {keys}"),
            None => "whose keys rensaku doesn't know; give them with --keys".into(),
        };
        format!("This looks like {}, {keys}. {}", self.name, self.advice).trim_end().into()
    }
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
    fn every_entry_can_be_found_and_has_sound_keys() {
        for emulator in emulators() {
            let title = emulator.titles.first().map_or("", String::as_str);
            let found = Emulator::of_window(title, &emulator.programs[0]).unwrap();
            assert_eq!(found.name, emulator.name);
            for keys in [emulator.keys, emulator.keys_on_windows].into_iter().flatten() {
                keys.parse::<Keys>().unwrap();
            }
        }
    }

    #[test]
    fn a_program_is_known_by_a_whole_word_and_a_console_by_the_title() {
        let windows = [
            ("RetroArch Nestopia 1.52", "", Some("RetroArch")),
            ("Confusion", "", None),
            ("Ecco the Dolphin", "Mednafen", Some("mednafen")),
            ("Puyo Pop Fever", "pcsx2-qt", Some("PCSX2")),
            ("Puyo Puyo CD [TurboGrafx - 16(CD)] - BizHawk", "", Some("BizHawk's PC Engine")),
            ("Puyo Puyo Sun 64 [Nintendo 64] - BizHawk", "EmuHawk", Some("BizHawk's Nintendo 64")),
            ("Super Puyo Puyo [SNES] - BizHawk", "EmuHawk", Some("BizHawk")),
            ("ぷよぷよeスポーツ", "PuyoPuyoChampions", Some("Puyo Puyo Champions")),
        ];
        for (title, program, name) in windows {
            assert_eq!(Emulator::of_window(title, program).map(|it| it.name).as_deref(), name);
        }
    }
}
