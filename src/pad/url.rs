//! The links that players exchange: pad.dawnglare.com's, and serizawa.web5.jp's.

use super::{Board, Error, LinkError, Orb, Route, Size};
use crate::files::text;
use serde::Serialize;

const DAWNGLARE: &str = "https://pad.dawnglare.com/";
const SERIZAWA: &str = "http://serizawa.web5.jp/puzzdra_theory_maker/index.html";
/// Serizawa's digits. Green and blue are the other way round from a board's own digits.
const LAYOUT: &str = "RGBLDHPJ";
/// Serizawa's digit for each of `route::STEPS`.
const HEADINGS: &str = "61437025";
/// Serizawa counts rows from this.
const TOP_ROW: usize = 5;

/// A board, and the route that came with it in a link or was typed beside it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct RoutedBoard {
    pub board: Board,
    /// A board that came with no route has a route of no cells.
    pub route: Route,
}

pub(crate) fn is_url(typed: &str) -> bool {
    let typed = text::plain(typed).to_lowercase();
    ["://", "www.", "dawnglare", "serizawa", "patt=", "layout="].iter().any(|s| typed.contains(s))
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

    fn number(key: &'static str, value: &str) -> Result<usize, LinkError> {
        value.parse().map_err(|_| LinkError::NotANumber { key, typed: text::excerpt(value) })
    }
}

/// The board whose cells are the link's `key`, one character each.
fn cells(
    size: Size,
    (key, value): (&'static str, &str),
    orb: impl Fn(char) -> Result<Orb, LinkError>,
) -> Result<Board, Error> {
    let orbs: Vec<_> = value.chars().map(orb).collect::<Result<_, _>>()?;
    if orbs.len() != size.area() {
        return Err(LinkError::Length { key, cells: orbs.len(), size }.into());
    }
    Ok(Board::from_fn(size, |[x, y]| orbs[y * size.width() + x]))
}

fn from_dawnglare(query: &Query, patt: &str) -> Result<RoutedBoard, Error> {
    let side = |key, usual| query.get(key).map_or(Ok(usual), |value| Query::number(key, value));
    let size = Size::new(side("width", 6)?, side("height", 5)?)?;
    let board = cells(size, ("patt", patt), |letter| {
        Orb::from_letter(letter)
            .filter(|_| letter.is_alphabetic())
            .ok_or(LinkError::UnknownLetter(letter))
    })?;
    let indices = query.get("replay").unwrap_or_default().split('|').filter(|at| !at.is_empty());
    let cell = |at| Query::number("replay", at).map(|at| [at % size.width(), at / size.width()]);
    Ok(RoutedBoard { board, route: Route::new(indices.map(cell).collect::<Result<_, _>>()?)? })
}

fn from_serizawa(query: &Query, layout: &str) -> Result<RoutedBoard, Error> {
    let board = cells(Size::USUAL, ("layout", layout), |digit| {
        let letter = digit.to_digit(10).and_then(|digit| LAYOUT.chars().nth(digit as usize));
        letter.and_then(Orb::from_letter).ok_or(LinkError::UnknownDigit(digit))
    })?;
    let drag = query.get("route").filter(|&drag| drag != "null").unwrap_or_default();
    let drag = drag.trim_end_matches('/');
    if drag.contains('/') {
        return Err(LinkError::SeveralDrags.into());
    }
    let (start, steps) = drag.split_once(',').unwrap_or((drag, ""));
    if steps.is_empty() && start.len() <= 2 {
        return Ok(RoutedBoard { board, route: Route::default() });
    }
    let headings: Option<Vec<_>> = steps.chars().map(|digit| HEADINGS.find(digit)).collect();
    let (&[x @ b'0'..=b'5', y @ b'5'..=b'9'], Some(headings)) = (start.as_bytes(), headings) else {
        return Err(LinkError::DamagedRoute { typed: text::excerpt(drag) }.into());
    };
    let start = [usize::from(x - b'0'), usize::from(y - b'0') - TOP_ROW];
    Ok(RoutedBoard { board, route: Route::walked(start, &headings)? })
}

impl RoutedBoard {
    pub(crate) fn from_url(link: &str) -> Result<Self, Error> {
        let query = Query::of(link);
        let routed = match (query.get("patt"), query.get("layout")) {
            (Some(patt), _) => from_dawnglare(&query, patt)?,
            (_, Some(layout)) => from_serizawa(&query, layout)?,
            _ if query.get("s").is_some() => return Err(LinkError::Short.into()),
            _ => return Err(LinkError::NoBoard.into()),
        };
        routed.with_route(None)
    }

    /// With `route`, if one is given, in place of its own. Fails if the route leaves the board.
    pub(crate) fn with_route(self, route: Option<Route>) -> Result<Self, Error> {
        let route = route.unwrap_or(self.route);
        self.board.dragged(&route).map(|_| Self { route, ..self })
    }

    /// The link to pad.dawnglare.com. `None` if the board has an empty cell, which the site can't show.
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

    /// The link to serizawa.web5.jp. `None` unless the board is 6x5 and holds only the six colours,
    /// poison and jammers.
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

impl From<Board> for RoutedBoard {
    fn from(board: Board) -> Self {
        Self { board, route: Route::default() }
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
        let routed: RoutedBoard = dawnglare.parse().unwrap();
        let outcome = routed.board.dragged(&routed.route).unwrap().resolve(&Rules::default());
        assert_eq!(outcome.combos().count(), 7);
        assert_eq!(routed.dawnglare().as_ref(), Some(&dawnglare));
        assert_eq!(routed.serizawa().as_ref(), Some(&serizawa));
        for pasted in [
            format!(" <{}&amp;drops=1>\n", dawnglare.replace('|', "%7C").to_lowercase()),
            format!("{}&ctwMode=false#top", serizawa.replace("http://", "").replace(',', "%2C")),
        ] {
            assert_eq!(pasted.parse().as_ref(), Ok(&routed), "{pasted}");
        }
    }

    #[test]
    fn every_link_that_is_written_reads_back() {
        let (mut random, mut written) = (Random::new(1), [0; 2]);
        for _ in 0..400 {
            let size = random.pick(&Size::ALL);
            let board = any_board(size, &mut random);
            let routed = RoutedBoard { board, route: any_route(size, &mut random) };
            for (link, count) in [routed.dawnglare(), routed.serizawa()].iter().zip(&mut written) {
                *count += usize::from(link.is_some());
                assert!(link.iter().all(|link| link.parse().as_ref() == Ok(&routed)), "{link:?}");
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
            let fault = RoutedBoard::from_url(&format!("https://a.b/?{query}")).unwrap_err();
            assert!(fault.to_string().contains(cause), "{query}: {fault}");
        }
    }
}
