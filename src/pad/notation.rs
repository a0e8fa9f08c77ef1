//! Reads a board as people paste it: as letters, digits, kanji or emoji, in rows that may be
//! quoted, run together, or written as an array in source code.

use super::url::{RoutedBoard, is_url};
use super::{Board, Error, Orb, Size};
use crate::files::text;
use serde::{Deserialize, Deserializer, de};
use std::str::FromStr;

/// The kanji and emoji for each kind of orb. [`Orb::from_letter`] has the letters and digits.
const SYMBOLS: [(Orb, &str); 11] = [
    (Orb::Red, "火赤炎🔴🟥🔥🔺🔻"),
    (Orb::Blue, "水青🔵🟦💧💦🌊🔷🔹💙"),
    (Orb::Green, "木緑🟢🟩🌿🍀🍃🌱🌲🌳💚"),
    (Orb::Light, "光黄🟡🟨⭐🌟✨☀🌞💛"),
    (Orb::Dark, "闇暗紫🟣🟪🌙🌑💜"),
    (Orb::Heart, "回心癒桃💗💖💓💕💞💟🩷♡"),
    (Orb::Jammer, "邪"),
    (Orb::Poison, "毒☠💀"),
    (Orb::Mortal, "猛"),
    (Orb::Bomb, "爆💣"),
    (Orb::Unknown, "❓❔"),
];
/// Words that stand for one cell: Japanese names, and the emoji codes that chat programs copy.
const WORDS: [(&str, &str); 15] = [
    ("回復", "回"),
    ("お邪魔", "邪"),
    ("おじゃま", "邪"),
    ("邪魔", "邪"),
    ("爆弾", "爆"),
    (":red_circle:", "🔴"),
    (":blue_circle:", "🔵"),
    (":large_blue_circle:", "🔵"),
    (":green_circle:", "🟢"),
    (":large_green_circle:", "🟢"),
    (":yellow_circle:", "🟡"),
    (":large_yellow_circle:", "🟡"),
    (":purple_circle:", "🟣"),
    (":large_purple_circle:", "🟣"),
    (":heartpulse:", "💗"),
];
/// A red heart is a heart orb, or a red orb on a board that is drawn all in hearts.
const RED_HEARTS: &str = "❤♥";
const COLOURED_HEARTS: &str = "💙💚💛💜";
/// The letters of pndopt and its relatives, in which `Y` is light and `P` is dark.
const PNDOPT: &str = "RGBYPHJ";

const OPENERS: &str = "[{(\"'`“‘「";
const CLOSERS: &str = "]})\"'`”’」";
/// Separators, a chat's quoting mark, and the plus of an enhanced orb or of joined strings.
const SPACING: &str = ",;|、>+";

/// Draws the digit before it as a key.
const KEYCAP: char = '\u{20e3}';

/// The characters of a row that are cells.
fn cells(row: &str) -> Vec<char> {
    let is_punctuation = |c: char| [OPENERS, CLOSERS, SPACING].iter().any(|set| set.contains(c));
    text::letters(row).filter(|&c| c != KEYCAP && !is_punctuation(c)).collect()
}

fn with_words_replaced(text: &str) -> String {
    WORDS.iter().fold(text::plain(text), |text, (word, symbol)| text.replace(word, symbol))
}

/// One line of several, without its comment. A code fence or a table's rule becomes blank.
fn without_remarks(line: &str, is_code: bool) -> &str {
    // After a fence comes the name of a language, or the first row. `text` could be either.
    let is_row = |rest: &str| {
        rest.len() >= 4
            && rest != "text"
            && cells(rest).iter().all(|&c| c == '/' || usual_orb(c).is_some())
    };
    let is_fence = line.trim().strip_prefix("```").is_some_and(|rest| !is_row(rest));
    let is_rule = line.contains("--") && line.chars().all(|c| "-+|: ".contains(c));
    let ends = [line.find(" #"), line.find("//").filter(|_| is_code)];
    if is_fence || is_rule {
        ""
    } else {
        &line[..ends.into_iter().flatten().min().unwrap_or(line.len())]
    }
}

/// The text after a label (`board:`) or the start of an assignment (`int field[5][6] =`), if it has one.
fn without_label(text: &str) -> &str {
    let Some((label, value)) = text.split_once('=').or_else(|| text.split_once(':')) else {
        return text;
    };
    let is_word = label.chars().any(|c| c.is_alphabetic() && usual_orb(c).is_none());
    match value.find(|c| OPENERS.contains(c)) {
        // What comes before the first bracket or quote is a type or a constructor: `np.array(`.
        Some(start) => &value[start..],
        None if is_word => value,
        None => text,
    }
}

/// The rows of pasted text, without the source code or markup round them.
fn rows_of(pasted: &str) -> Vec<String> {
    let mut text = with_words_replaced(pasted).replace("\\n", "\n").replace("vec![", "[");
    if text.trim().contains(['\n', '\r']) {
        let lines =
            text.split(['\n', '\r']).map(|line| without_remarks(line, text.contains(['[', '{'])));
        text = lines.collect::<Vec<_>>().join("\n");
    }
    without_label(&text).split(['/', '\n', '\r']).map(String::from).collect()
}

/// The cells of each row. A board on one line is cut into rows.
fn grid(rows: &[String]) -> Vec<Vec<char>> {
    let filled = |rows: Vec<&str>| -> Vec<_> {
        rows.into_iter().map(cells).filter(|row| !row.is_empty()).collect()
    };
    let lines = filled(rows.iter().map(String::as_str).collect());
    let quoted = filled(rows.iter().flat_map(|row| row.split(|c| CLOSERS.contains(c))).collect());
    let lines_fit = lines.iter().all(|row| row.len() == lines.len() + 1);
    if !lines_fit && quoted.len() > 2 && quoted.iter().all(|row| row.len() > 2) {
        return quoted;
    }
    // A list with one cell in each item is a board on one line too.
    if lines.len() > 1 && lines.iter().any(|row| row.len() > 1) {
        return lines;
    }
    let all = lines.concat();
    match Size::ALL.iter().find(|size| size.area() == all.len()) {
        Some(size) => all.chunks(size.width()).map(<[char]>::to_vec).collect(),
        None => vec![all],
    }
}

/// The meaning of a character that has only one.
fn usual_orb(letter: char) -> Option<Orb> {
    let symbol = || SYMBOLS.iter().find(|(_, symbols)| symbols.contains(letter)).map(|kind| kind.0);
    Orb::from_letter(letter).or_else(symbol)
}

/// Reads one cell. A few characters have two meanings, and `all` the board's cells show which.
fn orb(letter: char, row: usize, all: &[char]) -> Result<Orb, Error> {
    let uses = |letters: &str| all.iter().any(|c| letters.contains(c.to_ascii_uppercase()));
    let has = |orb: Orb| all.iter().any(|&c| usual_orb(c) == Some(orb));
    let is_pndopt = || all.iter().all(|c| PNDOPT.contains(c.to_ascii_uppercase()));
    let ambiguous = |orbs, fix| Err(Error::AmbiguousLetter { letter, orbs, fix });
    match letter.to_ascii_uppercase() {
        'Y' if !has(Orb::Light) => Ok(Orb::Light),
        'P' if uses("Y") && is_pndopt() => Ok(Orb::Dark),
        'P' if uses("Y") && !has(Orb::Dark) => ambiguous(
            [Orb::Dark, Orb::Poison],
            "write D for dark, or keep P for poison and write L in place of Y",
        ),
        // pndopt writes small letters. A capital P with no Y is poison, as rensaku writes it.
        'P' if letter == 'p' && is_pndopt() => ambiguous(
            [Orb::Dark, Orb::Poison],
            "write d for dark (which pndopt writes as p), or a capital P for poison",
        ),
        'O' if uses("12345") && !uses("RBGLDH") => {
            ambiguous([Orb::Red, Orb::Bomb], "write the digit 0 for red, or X for a bomb")
        }
        _ if RED_HEARTS.contains(letter) => {
            match (has(Orb::Red), has(Orb::Heart), uses(COLOURED_HEARTS)) {
                (true, ..) | (false, false, false) => Ok(Orb::Heart),
                (false, true, true) => Ok(Orb::Red),
                _ => ambiguous([Orb::Red, Orb::Heart], "write R for red, or H for a heart"),
            }
        }
        _ => usual_orb(letter).ok_or(Error::UnknownLetter { letter, row }),
    }
}

fn board(rows: &[Vec<char>]) -> Result<Board, Error> {
    // Far more text than a board is refused for its shape, so only its start need be looked at.
    let all: Vec<_> = rows.iter().flatten().copied().take(100).collect();
    let row =
        |(row, letters): (usize, &Vec<char>)| letters.iter().map(|&c| orb(c, row, &all)).collect();
    let orbs: Vec<Vec<Orb>> = (1..).zip(rows).map(row).collect::<Result<_, _>>()?;
    if rows.len() < 2 {
        return Err(Error::Length(rows.first().map_or(0, Vec::len)));
    }
    let mut lengths: Vec<_> = rows.iter().map(Vec::len).collect();
    lengths.sort_unstable();
    let usual = lengths[lengths.len() / 2];
    if let Some(odd) = rows.iter().position(|row| row.len() != usual) {
        return Err(Error::Ragged { row: odd + 1, cells: rows[odd].len(), usual });
    }
    Ok(Board::from_fn(Size::new(usual, rows.len())?, |[x, y]| orbs[y][x]))
}

impl Board {
    /// Reads rows, top to bottom, or one row that holds the whole board. A cell is a letter, a digit,
    /// a kanji or an emoji. Spaces, commas, quotes, brackets and blank rows are ignored.
    pub fn from_rows<T: AsRef<str>>(rows: impl IntoIterator<Item = T>) -> Result<Self, Error> {
        let rows: Vec<_> = rows.into_iter().map(|row| with_words_replaced(row.as_ref())).collect();
        // 猛毒 is the word for mortal poison, or the marks for that and for poison side by side.
        let as_word: Vec<_> = rows.iter().map(|row| row.replace("猛毒", "猛")).collect();
        board(&grid(&as_word)).or_else(|error| board(&grid(&rows)).map_err(|_| error))
    }
}

/// Reads a link, or a board with no route.
impl FromStr for RoutedBoard {
    type Err = Error;

    fn from_str(pasted: &str) -> Result<Self, Error> {
        let lines = pasted.lines().filter(|line| !text::plain(line).trim_start().starts_with('#'));
        let pasted = lines.collect::<Vec<_>>().join("\n");
        if is_url(&pasted) {
            return Self::from_url(&pasted);
        }
        Board::from_rows(rows_of(&pasted)).map(Self::from)
    }
}

/// Reads rows that are separated by `/` or line breaks, or that are quoted or in brackets. Without
/// any of those, the count of cells gives the size. It also reads the board of a link.
impl FromStr for Board {
    type Err = Error;

    fn from_str(pasted: &str) -> Result<Self, Error> {
        pasted.parse().map(|routed: RoutedBoard| routed.board)
    }
}

/// A board as JSON holds it: one string, an array of rows, or an array of arrays of cells.
#[derive(Deserialize)]
#[serde(untagged, expecting = "write a board as an array of rows, or as one string")]
enum Written {
    Text(String),
    Digit(u8),
    List(Vec<Written>),
}

impl Written {
    fn joined(self, separator: &str) -> String {
        match self {
            Self::Text(text) => text,
            Self::Digit(digit) => digit.to_string(),
            Self::List(items) => {
                items.into_iter().map(|item| item.joined(" ")).collect::<Vec<_>>().join(separator)
            }
        }
    }
}

impl<'de> Deserialize<'de> for RoutedBoard {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Written::deserialize(deserializer)?.joined("\n").parse().map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Board {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        RoutedBoard::deserialize(deserializer).map(|routed| routed.board)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(pasted: &str) -> String {
        pasted.parse::<Board>().map_or_else(|error| error.to_string(), |board| board.to_string())
    }

    #[test]
    fn a_board_reads_however_it_is_pasted() {
        for pasted in [
            "rbgldhrbgldh",
            "0123/4501/2345",
            "R B G L\r\nＤＨＲＢ\n\nG,L,D,H\n",
            "RBG LDH RBG LDH",
            "rbgyphrbgyph",
            "RBGY/DHRB/GYDH",
            "R+BGL/DH+RB/GLDH",
            "[R][B] G  L\n D  H  R  B\n G  L  D  H",
            "火水木光／闇回火水／木光闇回",
            "赤青緑黄 紫回復赤青 緑黄紫回復",
            "🟥🟦🟩🟨\n🟪❤\u{fe0f}🟥🟦\n🟩🟨🟪❤\u{fe0f}",
            "🔥💧🌿☀\u{fe0f}🌙💖🔥💧🌿☀🌙💖",
            "❤\u{fe0f}💙💚💛/💜💗❤💙/💚💛💜💗",
            ":red_circle::blue_circle:GL/DHRB/GLDH",
            "0\u{fe0f}\u{20e3}123/4501/2345",
            "“RBGL”, “DHRB”, “GLDH”",
            "> RBGL\n> DHRB\n> GLDH",
            "```text\nRBGL\nDHRB\nGLDH\n```",
            "```RBGL/DHRB/GLDH```",
            "|R|B|G|L|\n|:--|--|--|--|\n|D|H|R|B|\n|G|L|D|H|",
            "# from https://example.org\nRBGL # top\nDHRB\nGLDH",
            "board: \"RBGL\\nDHRB\\nGLDH\"",
            "{\"board\": [\"RBGL\", \"DHRB\", \"GLDH\"]}",
            "board = np.array([[0, 1, 2, 3], [4, 5, 0, 1], [2, 3, 4, 5]])",
            "int field[3][4] = {\n  {0,1,2,3}, // top\n  {4,5,0,1},\n  {2,3,4,5}\n};",
            "let board: Vec<_> = vec![vec!['R','B','G','L'], vec!['D','H','R','B'], vec!['G','L','D','H']];",
            "https://pad.dawnglare.com/?patt=RBGLDHRBGLDH&width=4&height=3",
        ] {
            assert_eq!(read(pasted), "RBGL/DHRB/GLDH", "{pasted}");
        }
        for json in ["[[0,1,2,3],[4,5,0,1],[2,3,4,5]]", "[0,1,2,3,4,5,0,1,2,3,4,5]"] {
            assert_eq!(serde_json::from_str::<Board>(json).unwrap().to_string(), "RBGL/DHRB/GLDH");
        }
    }

    #[test]
    fn hazards_read_in_every_notation() {
        for pasted in [
            "JPTE/ZMPR/RBGL",
            "jpmo/zmpr/rbgl",
            "邪毒猛爆/?猛毒火/火水木光",
            "お邪魔 毒 猛毒 爆弾/? 猛毒 毒 火/火水木光",
            "J☠\u{fe0f}M💣/❓M💀R/RBGL",
        ] {
            assert_eq!(read(pasted), "JPMX/?MPR/RBGL", "{pasted}");
        }
    }

    #[test]
    fn a_letter_with_two_meanings_is_refused_with_both_unless_the_board_shows_which() {
        for (pasted, meanings) in [
            ("rbgp/phrb/grph", "dark or poison"),
            ("RBGY/PHRB/GXPH", "dark or poison"),
            ("O123/45O1/2345", "red or bomb"),
            ("❤💙💚💛/💜💜❤💙/💚💛💜💙", "red or heart"),
        ] {
            assert!(
                read(pasted).contains(meanings) && read(pasted).contains("; write "),
                "{}",
                read(pasted)
            );
        }
        assert_eq!(read("rbgP/Phrb/grPh"), "RBGP/PHRB/GRPH");
        assert_eq!(read("rbgp/phrb/grdh"), "RBGP/PHRB/GRDH");
    }

    #[test]
    fn quoted_rows_keep_their_shape() {
        assert!(read("['RBG', 'LDH', 'RBG', 'LDH']").contains("3 wide and 4 tall"));
        assert!(read("'RBGL', 'DHR', 'BGLDH'").contains("row 2 has 3 cells"));
    }

    #[test]
    fn a_stray_mark_does_not_cut_a_board_down_to_a_smaller_one() {
        for pasted in ["RBGLDHRBGLDH #BGLDHR", "RBGLDHR:RBGLDHRBGLDH", "RBGLDHR=RBGLDHRBGLDH"] {
            assert!(read(pasted).contains("unknown letter"), "{pasted}");
        }
    }

    #[test]
    #[ignore = "needs ../shared"]
    fn every_form_that_players_exchange_gives_its_board_or_its_message() {
        let lines = crate::base::testing::shared("typed.jsonl");
        let cases =
            lines.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let cases: Vec<_> = cases.filter(|case| case["game"] == "pad").collect();
        assert!(!cases.is_empty());
        for case in cases {
            match case["text"].as_str().unwrap().parse::<Board>() {
                Ok(board) => assert_eq!(serde_json::json!(board), case["board"], "{case}"),
                Err(error) => assert!(
                    case["board"].is_null() && matches!(error, Error::AmbiguousLetter { .. }),
                    "{case}: {error}"
                ),
            }
        }
    }
}
