//! Writes a profile as commented TOML, and writes one again without losing what its user did to it.

use crate::base::random::fingerprint;
use crate::files::text;
use crate::files::toml::{self, FormatError};
use crate::profile::Profile;
use toml_edit::{DocumentMut, Item, Table, Value};

const HEADING: &str = "# A rensaku profile, made by `rensaku setup`. Edit it freely: running setup again keeps\n\
                       # your comments, and any value that you changed.\n";

/// The comment above each key.
const COMMENTS: [(&str, &str); 41] = [
    ("window", "The title of the game's window, or a part of it."),
    ("region", "The part of the desktop that shows the game, as x,y,w,h."),
    ("device", "The capture card that shows the game."),
    ("device_mode", "The size and the frames a second that the capture card is asked for."),
    ("restart", "The keys that start the next game once one is lost, pressed a second apart."),
    ("ghost", "Whether a see-through copy of the pair marks where it will land."),
    ("backdrop", "The picture behind the field: each cell's samples when it is empty."),
    ("fire_chain", "Fire any chain this long, in a game that answers a high score with garbage."),
    (
        "learned",
        "Checksums of the values that setup wrote. With them, setup can tell which values you changed.",
    ),
    ("size", "The window's width and height. At another scale the rectangles scale with it."),
    ("field", "The 6 by 12 visible cells, as x,y,w,h."),
    ("next", "The NEXT boxes, the coming pair's first."),
    ("axis_above", "Whether a box shows the axis above the child, or to its right."),
    ("points", "The five points read first, as column and row of a cell's 8 by 8 samples."),
    ("background", "The shades of an empty cell."),
    ("next_background", "The shades of an empty NEXT box, if it is ever empty."),
    ("tolerance", "How far from those shades, in RGB, a pixel is still background."),
    (
        "window_ms",
        "How long a reading counts in the vote, and the longest wait for a doubtful cell.",
    ),
    (
        "lead",
        "The votes by which an answer must lead: 2 for a clean picture, more for a noisy one.",
    ),
    (
        "signals",
        "What shows a new turn. background: NEXT's box empties. change: NEXT shows other pairs.\n# spawn: the pair shows at the top of the field.",
    ),
    ("slide_ms", "The time from NEXT's first change until NEXT stands still."),
    ("ready_ms", "The time from NEXT's first change until the new pair answers the keys."),
    (
        "left",
        "A key is a letter, a digit, KP_0 to KP_9, Left, Up, Space, Shift_L, Control_R and so on.",
    ),
    ("frame_ms", "The time between two captures."),
    (
        "hold_ms",
        "How long a key stays down. Raise it if presses are missed; lower it if they repeat.",
    ),
    ("gap_ms", "How long a key stays up before it is pressed again."),
    (
        "turn_gap_ms",
        "The least time between two rotations, for games that ignore a quick second press.",
    ),
    ("row_ms", "The time that a pair takes to fall one row."),
    ("lock_ms", "How long a pair may rest on the stack and still be steered."),
    (
        "spawn_column",
        "Where a new pair's axis appears: columns count from 0, rows from 1 on the floor.",
    ),
    ("spawn_rot", "Where a new pair's child is: 0 above, 1 right, 2 below, 3 left."),
    ("death_row", "The game is lost when the spawn column is this high."),
    ("hidden_pops", "Whether pieces in the hidden 13th row pop."),
    ("overflow", "Whether a piece that is put above the hidden row vanishes."),
    (
        "whole_rows",
        "Whether a pair that has sunk part of the way into a row still gets over that row's pieces.",
    ),
    ("kicks", "What a blocked rotation does, and how many presses flip a wedged pair (0: none)."),
    ("garbage", "Whose rules for garbage the game follows: tsu, puyoai, puyovnes or amoebax."),
    ("opponent_field", "The opponent's 6 by 12 visible cells, as x,y,w,h."),
    ("opponent_next", "The opponent's NEXT boxes."),
    ("reads_trays", "Whether the row above each field shows its garbage as Tsu's icons."),
    ("next_round", "The keys that start the next round, if they are not those of `restart`."),
];

fn document(profile: &Profile) -> DocumentMut {
    let profile = &profile.clone().with_lowest_version();
    let mut document = toml_edit::ser::to_document(profile).expect("a profile is plain data");
    for (_, item) in document.iter_mut() {
        *item = std::mem::take(item).into_table().map_or_else(|value| value, Item::Table);
    }
    if let Some(cells) = document["colours"].get_mut("backdrop").and_then(Item::as_array_mut) {
        cells.iter_mut().for_each(|cell| cell.decor_mut().set_prefix("\n  "));
        cells.set_trailing("\n");
    }
    let marks: Vec<_> = values(&document).iter().map(|(path, value)| mark(path, value)).collect();
    document["learned"] = toml_edit::value(marks.join(" "));
    comment(&mut document);
    document.iter_mut().filter_map(|(_, item)| item.as_table_mut()).for_each(comment);
    document
}

fn comment(table: &mut Table) {
    for (name, text) in COMMENTS {
        if let Some(mut key) = table.key_mut(name) {
            key.leaf_decor_mut().set_prefix(format!("# {text}\n"));
        }
    }
}

/// A table's name (empty at the top) and a key.
type Path = (String, String);

fn values(document: &DocumentMut) -> Vec<(Path, Value)> {
    let tables = document.iter().filter_map(|(name, item)| Some((name, item.as_table()?)));
    let entries =
        [("", document.as_table())].into_iter().chain(tables).flat_map(|(name, table)| {
            table.iter().filter_map(move |(key, item)| {
                Some(((name.into(), key.into()), item.as_value()?.clone()))
            })
        });
    entries.filter(|((_, key), _): &(Path, Value)| key != "learned").collect()
}

fn mark((table, key): &Path, value: &Value) -> String {
    let text = format!("{table}.{key}={}", value.to_string().trim());
    format!("{:04x}", fingerprint(&text) as u16)
}

pub(crate) fn render(profile: &Profile) -> String {
    format!("{HEADING}{}", document(profile))
}

/// The text of a profile that has been read, ready for editing. A user may write a section as a bare
/// list of its values. Such a section is replaced by its table from `whole`.
pub(super) fn editable(source: &str, whole: &DocumentMut) -> DocumentMut {
    let mut target: DocumentMut =
        toml::normalised(source).parse().expect("it has been parsed before");
    for (name, item) in whole.iter() {
        let is_list = target.get(name).is_some_and(|own| !own.is_table_like());
        if is_list && let Ok(table) = item.clone().into_table() {
            target.insert(name, Item::Table(table));
        }
    }
    target
}

/// Keeps any comment beside the old value.
pub(super) fn replace(slot: &mut Item, new: &Item) {
    let decor = slot.as_value().map(|old| old.decor().clone());
    *slot = new.clone();
    if let (Some(decor), Some(value)) = (decor, slot.as_value_mut()) {
        *value.decor_mut() = decor;
    }
}

/// The text of an existing profile with what `setup` has learned anew, and the keys that were left
/// as the user set them. Keys in `given` (`table` or `table.key`) are replaced even so.
pub(crate) fn updated(
    source: &str,
    new: &Profile,
    given: &[String],
) -> Result<(String, Vec<String>), FormatError> {
    let old = Profile::from_toml(source)?;
    let (former, fresh) = (document(&old), document(new));
    let mut target = editable(source, &former);
    let (before, after) = (values(&former), values(&fresh));
    let (mut kept, mut marks) = (Vec::new(), Vec::new());
    let dropped = before.iter().filter(|(path, _)| after.iter().all(|entry| entry.0 != *path));
    let changes = after
        .iter()
        .map(|(path, value)| (path, Some(value)))
        .chain(dropped.map(|(path, _)| (path, None)));
    for (path @ (table, key), value) in changes {
        let was = before.iter().find(|entry| entry.0 == *path).map(|entry| mark(path, &entry.1));
        let now = value.map(|value| mark(path, value));
        if was == now && !table.is_empty() && !target.contains_key(table) {
            marks.extend(now);
            continue;
        }
        let section = match table.as_str() {
            "" => target.as_item_mut(),
            name => target.entry(name).or_insert(toml_edit::table()),
        };
        let section = section.as_table_like_mut().expect("a profile's sections are tables");
        let name = format!("{table}.{key}").trim_start_matches('.').to_string();
        let edited =
            section.contains_key(key) && was.as_ref().is_some_and(|was| !old.learned.contains(was));
        // An edited value stays the user's even if setup has the same one: setup may have copied it from here.
        if edited && !given.contains(&name) && !given.contains(table) {
            kept.extend((was != now).then_some(name));
            continue;
        }
        let same = was == now;
        marks.extend(now);
        match (section.get_mut(key), value) {
            _ if same => {}
            (Some(slot), Some(value)) if slot.is_value() => {
                replace(slot, &Item::Value(value.clone()))
            }
            (_, Some(value)) => drop(section.insert(key, Item::Value(value.clone()))),
            (_, None) => drop(section.remove(key)),
        }
    }
    target["learned"] = toml_edit::value(marks.join(" "));
    let text = target.to_string();
    Profile::from_toml(&text).map(|_| (text, kept))
}

/// The profile with one value set, as in `rules.death_row=13`.
pub(crate) fn edited(profile: &Profile, setting: &str) -> Result<Profile, FormatError> {
    let form = || {
        FormatError::new(format!(
            "`{}` is not TABLE.KEY=VALUE; write, say, timing.hold_ms=50",
            text::excerpt(setting)
        ))
    };
    let (path, value) = setting.split_once('=').ok_or_else(form)?;
    let mut document = document(profile);
    let mut item = document.as_item_mut();
    for key in path.trim().to_lowercase().split('.') {
        item = item.as_table_like_mut().ok_or_else(form)?.entry(key).or_insert(toml_edit::table());
    }
    *item = Item::Value(value.trim().parse().unwrap_or_else(|_| value.into()));
    Profile::from_toml(&document.to_string()).map_err(FormatError::without_line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_stays_the_user_s_through_a_setup_that_only_carried_it_over() {
        let practice = Profile::built_in("practice");
        let mine = render(&practice).replace("hold_ms = 42", "hold_ms = 77");
        let (text, _) = updated(&mine, &Profile::from_toml(&mine).unwrap(), &[]).unwrap();
        let (text, kept) = updated(&text, &practice, &[]).unwrap();
        assert!(text.contains("hold_ms = 77") && kept == ["timing.hold_ms"]);
    }

    #[test]
    fn a_version_2_profile_keeps_its_mode_and_its_keys_by_place() {
        let stored = include_str!("../../tests/fixtures/profile-card-v2.toml");
        let written = render(&Profile::from_toml(stored).unwrap());
        for line in ["version = 2", r#"device_mode = "1280x720@59.94""#, r#"left = "KeyA""#] {
            assert!(written.contains(line), "{line}: {written}");
        }
    }

    #[test]
    fn a_section_that_is_written_as_a_list_is_updated_too() {
        let practice = Profile::built_in("practice");
        let keys: toml_edit::Array = ["a", "d", "s", "x", "z"].into_iter().collect();
        let mut mine = document(&practice);
        mine.insert("keys", toml_edit::value(keys));
        let (text, _) = updated(&mine.to_string(), &practice, &["keys".into()]).unwrap();
        assert_eq!(Profile::from_toml(&text).unwrap().keys, practice.keys);
    }
}
