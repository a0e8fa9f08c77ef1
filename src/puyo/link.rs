//! The links that players exchange: puyop.com's, and ishikawapuyo's.

use super::{Board, Cell, Colour, HEIGHT, Pair, Placement, Rules, WIDTH};
use crate::files::text;
use serde::{Deserialize, Deserializer, Serialize, de};

const DIGITS: &str = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
const CELLS: usize = WIDTH * HEIGHT;
/// Cells in the order in which links number them.
const KINDS: &str = ".RGBYP#";

/// A pair, and where it goes if it has been placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Written", into = "Written")]
pub(crate) struct Step {
    pub pair: Pair,
    pub placement: Option<Placement>,
}

#[derive(Serialize, Deserialize)]
struct Written {
    pair: Pair,
    x: Option<usize>,
    rot: Option<usize>,
}

impl TryFrom<Written> for Step {
    type Error = String;

    fn try_from(Written { pair, x, rot }: Written) -> Result<Self, String> {
        let placement = match (x, rot) {
            (Some(x), Some(rot)) => {
                Some(Placement::new(x, rot).map_err(|error| error.to_string())?)
            }
            (None, None) => None,
            _ => {
                return Err(format!(
                    "the move of {pair} has only one of `x` and `rot`; give both, or neither"
                ));
            }
        };
        Ok(Self { pair, placement })
    }
}

impl From<Step> for Written {
    fn from(Step { pair, placement }: Step) -> Self {
        Self { pair, x: placement.map(Placement::x), rot: placement.map(Placement::rot) }
    }
}

/// What a link holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Shared {
    pub board: Board,
    pub moves: Vec<Step>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LinkError {
    #[error(
        "that is not a link that can be read; give one from puyop.com/s/ or ishikawapuyo.net/simu/"
    )]
    Site,
    #[error("the link has {0:?} where a digit should be; copy it again, whole")]
    Digit(char),
    #[error(
        "the link's field has a block of a special kind, or too many cells; only pieces and garbage on 6 by 13 can be read"
    )]
    Field,
    #[error(
        "move {0} of the link is cut short, or is not a pair in the field; copy the link again, whole"
    )]
    Move(usize),
    #[error("move {0} of the link drops garbage, which can't be read; remove it on the site")]
    GarbageDrop(usize),
    #[error("in the link's field, {0}")]
    Board(#[from] super::Error),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Site {
    Puyop,
    Ishikawa,
}

/// Whether some text is meant as a link, not as rows.
pub(crate) fn is_link(text: &str) -> bool {
    let text = text::plain(text).to_lowercase();
    ["://", "puyop.com", "/simu/"].iter().any(|sign| text.contains(sign))
}

fn digit(letter: char) -> Result<usize, LinkError> {
    DIGITS.find(letter).ok_or(LinkError::Digit(letter))
}

impl From<Board> for Shared {
    fn from(board: Board) -> Self {
        Self { board, moves: Vec::new() }
    }
}

/// A link, or the rows of a board.
impl std::str::FromStr for Shared {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if is_link(text) {
            Self::from_link(text).map_err(|error| error.to_string())
        } else {
            text.parse::<Board>().map(Self::from).map_err(|error| error.to_string())
        }
    }
}

/// An array of rows, or the text of a link or of rows.
impl<'de> Deserialize<'de> for Shared {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(
            untagged,
            expecting = "a board must be a link or an array of rows, such as [\"RRG...\"]"
        )]
        enum Given {
            Rows(Vec<String>),
            Text(String),
        }
        match Given::deserialize(deserializer)? {
            Given::Rows(rows) => Board::from_rows(rows).map(Self::from).map_err(de::Error::custom),
            Given::Text(text) => text.parse().map_err(de::Error::custom),
        }
    }
}

impl Shared {
    /// The field as the last placed pair lands, before anything pops.
    pub(crate) fn last_landing(&self, rules: &Rules) -> Board {
        let mut board = self.board;
        let placed = self.moves.iter().map_while(|step| Some((step.pair, step.placement?)));
        for (number, (pair, placement)) in placed.enumerate() {
            if number > 0 {
                board.resolve(rules);
            }
            board.place(pair, placement);
        }
        board
    }

    pub(crate) fn from_link(link: &str) -> Result<Self, LinkError> {
        let link = text::plain(link).replace("%7E", "~").replace("%7e", "~").replace("%3D", "=");
        let link =
            link.trim().trim_matches(['<', '>', '"', '\'']).split('#').next().unwrap_or_default();
        let find =
            |sign: &str| link.to_ascii_lowercase().find(sign).map(|at| &link[at + sign.len()..]);
        let (site, data) = match (find("puyop.com/s/"), find("/simu/")) {
            (Some(rest), _) => (Site::Puyop, rest.split(['?', '/']).next().unwrap_or_default()),
            (_, Some(page)) => (Site::Ishikawa, page.split(['?', '&']).nth(1).unwrap_or_default()),
            _ => return Err(LinkError::Site),
        };
        // A puzzle's goal follows the moves.
        let mut parts = data.split('_');
        let board = field(parts.next().unwrap_or_default())?;
        let digits =
            parts.next().unwrap_or_default().chars().map(digit).collect::<Result<Vec<_>, _>>()?;
        let moves = (1..).zip(digits.chunks(2)).map(|(number, two)| site.step(number, two));
        Ok(Self { board, moves: moves.collect::<Result<_, _>>()? })
    }

    pub(crate) fn to_link(&self, site: Site) -> String {
        let letter = |value: usize| char::from(DIGITS.as_bytes()[value]);
        let kinds: Vec<_> =
            self.board.rows().concat().chars().filter_map(|cell| KINDS.find(cell)).collect();
        let field: String = kinds.chunks(2).map(|two| letter(8 * two[0] + two[1])).collect();
        let moves: String =
            self.moves.iter().flat_map(|&step| site.digits(step)).map(letter).collect();
        let start = match site {
            Site::Puyop => "https://www.puyop.com/s/",
            Site::Ishikawa => "https://ishikawapuyo.net/simu/ps.html?",
        };
        format!(
            "{start}{}{}{moves}",
            field.trim_start_matches('0'),
            if moves.is_empty() { "" } else { "_" }
        )
    }
}

/// Two cells to a digit; or, after `=` or `~`, one. After `~`, rows run from the left and `.` ends one.
fn field(data: &str) -> Result<Board, LinkError> {
    let each = |text: &str| text.chars().map(digit).collect::<Result<Vec<_>, _>>();
    let mut kinds = Vec::new();
    if let Some(rows) = data.strip_prefix('~') {
        for row in rows.split_terminator('.') {
            kinds.extend(each(row)?);
            kinds.resize(
                kinds.len().next_multiple_of(WIDTH) + if row.is_empty() { WIDTH } else { 0 },
                0,
            );
        }
    } else if let Some(cells) = data.strip_prefix('=') {
        kinds = each(cells)?;
    } else {
        kinds = each(data)?.into_iter().flat_map(|two| [two / 8, two % 8]).collect();
    }
    let cells = kinds.into_iter().skip_while(|&kind| kind == 0).map(|kind| KINDS.chars().nth(kind));
    let cells = cells
        .collect::<Option<String>>()
        .filter(|cells| cells.len() <= CELLS)
        .ok_or(LinkError::Field)?;
    let cells = Cell::Empty.letter().to_string().repeat(CELLS - cells.len()) + &cells;
    Ok(Board::from_rows((0..HEIGHT).map(|row| &cells[row * WIDTH..][..WIDTH]))?)
}

impl Site {
    fn step(self, number: usize, digits: &[usize]) -> Result<Step, LinkError> {
        let &[pair, place] = digits else { return Err(LinkError::Move(number)) };
        let (axis, child, place) = match self {
            Self::Puyop => (
                pair / 5,
                pair % 5,
                (place != 0).then(|| ((place / 8).wrapping_sub(1), place % 8 / 2)),
            ),
            Self::Ishikawa if pair / 2 % 6 == 5 => return Err(LinkError::GarbageDrop(number)),
            Self::Ishikawa => {
                (pair / 2 % 6, pair / 12, (place != 1).then_some((place / 2 % 6, place / 12)))
            }
        };
        let placement = place.map(|(x, rot)| Placement::new(x, rot)).transpose();
        match (Colour::ALL.get(axis), Colour::ALL.get(child), placement) {
            (Some(&axis), Some(&child), Ok(placement)) => {
                Ok(Step { pair: Pair { axis, child }, placement })
            }
            _ => Err(LinkError::Move(number)),
        }
    }

    fn digits(self, Step { pair, placement }: Step) -> [usize; 2] {
        let (axis, child) = (pair.axis as usize, pair.child as usize);
        match self {
            Self::Puyop => {
                [5 * axis + child, placement.map_or(0, |p| 8 * (p.x() + 1) + 2 * p.rot())]
            }
            Self::Ishikawa => {
                [2 * (axis + 6 * child), placement.map_or(1, |p| 2 * (p.x() + 6 * p.rot()))]
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puyo::{Moves, plain};
    use proptest::prelude::*;

    #[test]
    fn the_forms_with_one_digit_a_cell_read_too() {
        let board = |link: &str| Shared::from_link(link).unwrap().board.to_string();
        assert_eq!(board("ips.karou.jp/simu/pe.html?~1.23.456006"), "R...../GB..../YP#..#");
        assert_eq!(board(" <https://WWW.PUYOP.COM/s/=1000123> "), ".....R/...RGB");
    }

    #[test]
    fn what_cannot_be_read_is_named() {
        let fault = |link: &str| Shared::from_link(link).unwrap_err();
        assert_eq!(fault("https://example.com/s/1"), LinkError::Site);
        assert_eq!(fault("puyop.com/s/1_1q1"), LinkError::Move(2));
        assert_eq!(fault("ishikawapuyo.net/simu/pn.html?1_a1"), LinkError::GarbageDrop(1));
        assert_eq!(fault("ishikawapuyo.net/simu/pe.html?~8"), LinkError::Field);
        assert!(fault("puyop.com/s/1000").to_string().contains("floats"));
    }

    proptest! {
        #![proptest_config(crate::base::testing::seeded(500))]

        #[test]
        fn a_game_survives_either_site_s_link(
            board in plain::boards(),
            moves in prop::collection::vec((0..5usize, 0..5usize, 0..25usize), 0..9),
        ) {
            let step = |(axis, child, place): (usize, usize, usize)| Step {
                pair: Pair { axis: Colour::ALL[axis], child: Colour::ALL[child] },
                placement: Moves::ALL.iter().nth(place),
            };
            let shared = Shared { board, moves: moves.into_iter().map(step).collect() };
            for site in [Site::Puyop, Site::Ishikawa] {
                prop_assert_eq!(Shared::from_link(&shared.to_link(site)), Ok(shared.clone()));
            }
        }

        #[test]
        fn whatever_is_read_from_a_mangled_link_can_be_written_again(
            link in prop_oneof![
                "(puyop.com/s/|İ/simu/p\\?)[~=]?[0-69aqZ.é]{0,5}(_[0189aqEZ]{0,4})?",
                crate::base::testing::mangled("https://www.puyop.com/s/g00b09a6_1wc8i0"),
                crate::base::testing::mangled("ishikawapuyo.net/simu/pn.html?~1.23.456006_21qg__u06"),
            ],
        ) {
            if let Ok(shared) = Shared::from_link(&link) {
                prop_assert_eq!(Shared::from_link(&shared.to_link(Site::Puyop)), Ok(shared));
            }
        }
    }
}
