//! The links that players exchange: pad.dawnglare.com's, and serizawa.web5.jp's.

use super::{Board, Error, Orb, Route, Size};
use crate::files::text;
use serde::{Deserialize, Deserializer, Serialize, de};
use std::str::FromStr;

const DAWNGLARE: &str = "https://pad.dawnglare.com/";
const SERIZAWA: &str = "http://serizawa.web5.jp/puzzdra_theory_maker/index.html";
/// Serizawa's digits. Green and blue are the other way round from a board's own digits.
const LAYOUT: &str = "RGBLDHPJ";
/// Serizawa's digit for each of `route::STEPS`.
const HEADINGS: &str = "61437025";
/// Serizawa counts rows from this.
const TOP_ROW: usize = 5;

/// A board as it is passed around: as letters, or in a link, which may hold a route too.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Shared {
    pub board: Board,
    /// It has no cells if there is none.
    pub route: Route,
}

pub(crate) fn is_link(typed: &str) -> bool {
    let typed = text::plain(typed).to_lowercase();
    ["://", "www.", "dawnglare", "serizawa", "patt=", "layout="].iter().any(|s| typed.contains(s))
}

fn fault(message: impl Into<String>) -> Error {
    Error::Link(message.into())
}

/// The keys and values after a link's `?`, in lower case.
struct Query(Vec<(String, String)>);

impl Query {
    fn of(link: &str) -> Self {
        // Mail and chat programs wrap long links, put them in brackets and escape them.
        let link: String = text::plain(link).to_lowercase().split_whitespace().collect();
        let escapes = [("&amp;", "&"), ("%7c", "|"), ("%2c", ","), ("%2f", "/")];
        let link = escapes.iter().fold(link, |link, (from, to)| link.replace(from, to));
        let query = link.split_once('?').map_or(&*link, |parts| parts.1);
        let query = query.split(['#', '>', '"', '\'', ')']).next().unwrap_or_default();
        let pairs = query.split('&').filter_map(|pair| pair.split_once('='));
        Self(pairs.map(|(key, value)| (key.into(), value.into())).collect())
    }

    fn get(&self, key: &str) -> Option<&str> {
        self.0.iter().find(|pair| pair.0 == key).map(|pair| pair.1.as_str())
    }

    fn number(key: &str, value: &str) -> Result<usize, Error> {
        value.parse().map_err(|_| {
            let value = text::excerpt(value);
            fault(format!("the link's {key} has `{value}` for a number; copy the whole link again"))
        })
    }
}

/// The board whose cells are the link's `key`, one character each.
fn cells(
    size: Size,
    (key, value): (&str, &str),
    orb: impl Fn(char) -> Result<Orb, Error>,
) -> Result<Board, Error> {
    let orbs: Vec<_> = value.chars().map(orb).collect::<Result<_, _>>()?;
    if orbs.len() != size.area() {
        return Err(fault(format!(
            "the link's {key} has {} cells, and its {size} board needs {}; copy the whole link again",
            orbs.len(),
            size.area()
        )));
    }
    Ok(Board::from_fn(size, |[x, y]| orbs[y * size.width() + x]))
}

fn from_dawnglare(query: &Query, patt: &str) -> Result<Shared, Error> {
    let side = |key, usual| query.get(key).map_or(Ok(usual), |value| Query::number(key, value));
    let size = Size::new(side("width", 6)?, side("height", 5)?)?;
    let board = cells(size, ("patt", patt), |letter| match letter {
        'z' => Ok(Orb::Unknown),
        _ => Orb::from_letter(letter).filter(|_| letter.is_alphabetic()).ok_or_else(|| {
            fault(format!(
                "the link's patt has {letter:?}, which is no orb; use R, B, G, L, D, H, J, P, M \
                 or X"
            ))
        }),
    })?;
    let indices = query.get("replay").unwrap_or_default().split('|').filter(|at| !at.is_empty());
    let cell = |at| Query::number("replay", at).map(|at| [at % size.width(), at / size.width()]);
    Ok(Shared { board, route: Route::new(indices.map(cell).collect::<Result<_, _>>()?)? })
}

fn from_serizawa(query: &Query, layout: &str) -> Result<Shared, Error> {
    let board = cells(Size::USUAL, ("layout", layout), |digit| {
        let letter = digit.to_digit(10).and_then(|digit| LAYOUT.chars().nth(digit as usize));
        letter.and_then(Orb::from_letter).ok_or_else(|| {
            fault(format!(
                "the link's layout has {digit:?}, and the site's digits are 0 to 7; if it is from \
                 a copy of the site that numbers orbs otherwise, give the board as letters"
            ))
        })
    })?;
    let drag = query.get("route").filter(|&drag| drag != "null").unwrap_or_default();
    let drag = drag.trim_end_matches('/');
    if drag.contains('/') {
        return Err(fault("the link holds several drags (ctwMode); keep one, or take `route` out"));
    }
    let (start, steps) = drag.split_once(',').unwrap_or((drag, ""));
    if steps.is_empty() && start.len() <= 2 {
        return Ok(Shared { board, route: Route::default() });
    }
    let headings: Option<Vec<_>> = steps.chars().map(|digit| HEADINGS.find(digit)).collect();
    let (&[x @ b'0'..=b'5', y @ b'5'..=b'9'], Some(headings)) = (start.as_bytes(), headings) else {
        return Err(fault(format!(
            "the link's route `{}` is damaged; it must be a column (0 to 5), a row (5 to 9), a \
             comma and steps (0 to 7)",
            text::excerpt(drag)
        )));
    };
    let start = [usize::from(x - b'0'), usize::from(y - b'0') - TOP_ROW];
    Ok(Shared { board, route: Route::walked(start, &headings)? })
}

impl Shared {
    pub(crate) fn from_link(link: &str) -> Result<Self, Error> {
        let query = Query::of(link);
        let shared = match (query.get("patt"), query.get("layout")) {
            (Some(patt), _) => from_dawnglare(&query, patt)?,
            (_, Some(layout)) => from_serizawa(&query, layout)?,
            _ if query.get("s").is_some() => {
                return Err(fault(
                    "a short link (`?s=`) is kept on the site's server and can't be read offline; \
                     open it, and give its board as letters or as a link with `patt=`",
                ));
            }
            _ => {
                return Err(fault(
                    "the link holds no board; give one from pad.dawnglare.com with `patt=`, or \
                     from serizawa.web5.jp with `layout=`",
                ));
            }
        };
        shared.board.dragged(&shared.route).map(|_| shared)
    }

    /// `None` if the board has an empty cell, which the site can't show.
    pub(crate) fn dawnglare(&self) -> Option<String> {
        let (size, patt) = (self.board.size(), self.board.rows().concat().replace('?', "Z"));
        let mut link = format!("{DAWNGLARE}?patt={patt}");
        if size != Size::USUAL {
            link += &format!("&width={}&height={}", size.width(), size.height());
        }
        if self.route.moves() > 0 {
            let indices =
                self.route.cells().iter().map(|[x, y]| (y * size.width() + x).to_string());
            link += &format!("&replay={}", indices.collect::<Vec<_>>().join("|"));
        }
        (!patt.contains('.')).then_some(link)
    }

    /// `None` unless the board is 6x5 and holds only the six colours, poison and jammers.
    pub(crate) fn serizawa(&self) -> Option<String> {
        let digit = |letter| LAYOUT.find(letter).map(|digit| digit.to_string());
        let layout: String =
            self.board.rows().concat().chars().map(digit).collect::<Option<_>>()?;
        let [x, y] = self.route.cells().first().copied().unwrap_or_default();
        let steps: String = self.route.headings().map(|at| &HEADINGS[at..=at]).collect();
        (self.board.size() == Size::USUAL)
            .then(|| format!("{SERIZAWA}?layout={layout}&route={x}{},{steps}", y + TOP_ROW))
    }
}

impl From<Board> for Shared {
    fn from(board: Board) -> Self {
        Self { board, route: Route::default() }
    }
}

/// Reads a link, or a board's letters.
impl FromStr for Shared {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        if is_link(typed) { Self::from_link(typed) } else { typed.parse::<Board>().map(Self::from) }
    }
}

/// Reads what a [`Board`] does, and a link too.
impl<'de> Deserialize<'de> for Shared {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        super::board::Written::deserialize(deserializer)?.text().parse().map_err(de::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;
    use crate::pad::Rules;
    use crate::pad::plain::{any_board, any_route};

    const PATT: &str = "RLGHRHDGHGLBRHDLGLRRDGBLGBBDGB";
    const DIGITS: &str = "031505415132054313004123122412";

    #[test]
    fn both_sites_links_to_one_turn_read_alike_however_they_are_pasted() {
        let replay = "24|18|19|20|21|22|28|27|21|22|16|10";
        let dawnglare = format!("{DAWNGLARE}?patt={PATT}&replay={replay}");
        let serizawa = format!("{SERIZAWA}?layout={DIGITS}&route=09,64444136466");
        let shared: Shared = dawnglare.parse().unwrap();
        let outcome = shared.board.dragged(&shared.route).unwrap().resolve(&Rules::default());
        assert_eq!(outcome.combos().count(), 7);
        assert_eq!(shared.dawnglare().as_ref(), Some(&dawnglare));
        assert_eq!(shared.serizawa().as_ref(), Some(&serizawa));
        for pasted in [
            format!(" <{}&amp;drops=1>\n", dawnglare.replace('|', "%7C").to_lowercase()),
            format!("{}&ctwMode=false#top", serizawa.replace("http://", "").replace(',', "%2C")),
        ] {
            assert_eq!(pasted.parse().as_ref(), Ok(&shared), "{pasted}");
        }
    }

    #[test]
    fn every_link_that_is_written_reads_back() {
        let (mut random, mut written) = (Random::new(1), [0; 2]);
        for _ in 0..400 {
            let size = random.pick(&Size::ALL);
            let board = any_board(size, &mut random);
            let shared = Shared { board, route: any_route(size, &mut random) };
            for (link, count) in [shared.dawnglare(), shared.serizawa()].iter().zip(&mut written) {
                *count += usize::from(link.is_some());
                assert!(link.iter().all(|link| link.parse().as_ref() == Ok(&shared)), "{link:?}");
            }
        }
        assert!(written.iter().all(|&count| count > 20), "{written:?}");
    }

    #[test]
    fn a_bad_link_is_refused_with_its_cause() {
        for (query, cause) in [
            ("s=EYb3aJ0".into(), "short link"),
            ("q=1".into(), "holds no board"),
            (format!("patt={PATT}R"), "31 cells"),
            (format!("patt={PATT}&width=9"), "9 wide"),
            (format!("patt={PATT}&replay=0|2"), "jumps"),
            (format!("patt={PATT}&replay=24|30"), "off the 6x5 board"),
            (format!("patt={PATT}&replay=0|x"), "for a number"),
            (format!("layout=9{}", &DIGITS[1..]), "0 to 7"),
            (format!("layout={DIGITS}&route=05,3"), "leaves the board"),
            (format!("layout={DIGITS}&route=01,4"), "damaged"),
            (format!("layout={DIGITS}&route=05,4/16,4"), "several drags"),
        ] {
            let fault = Shared::from_link(&format!("https://a.b/?{query}")).unwrap_err();
            assert!(fault.to_string().contains(cause), "{query}: {fault}");
        }
    }
}
