//! The messages: a 32-bit length, and then that many bytes of `KEY=value` words.

use crate::files::text::excerpt;
use crate::puyo::{Board, Cell, Colour, Pair, Placement, VISIBLE, WIDTH};
use std::fmt;
use std::io::{self, Read, Write};

/// The longest message, in bytes.
const LONGEST: u32 = 1024;
const DIGITS: [(char, Cell); 6] = [
    ('0', Cell::Empty),
    ('1', Cell::Garbage),
    ('4', Cell::Piece(Colour::Red)),
    ('5', Cell::Piece(Colour::Blue)),
    ('6', Cell::Piece(Colour::Yellow)),
    ('7', Cell::Piece(Colour::Green)),
];
/// Each event has a letter, and a place in this word.
const EVENTS: &str = "WGPDAOE";

#[derive(Debug, thiserror::Error)]
pub(crate) enum MessageError {
    #[error("the connection was closed")]
    Closed,
    #[error("a message claims {0} bytes, and the protocol allows {LONGEST}")]
    TooLong(u32),
    #[error("a message has no valid `{key}`: `{text}`")]
    Invalid { key: String, text: String },
}

pub(crate) fn receive(source: &mut impl Read) -> Result<String, MessageError> {
    let mut length = [0; 4];
    source.read_exact(&mut length).map_err(|_| MessageError::Closed)?;
    let length = u32::from_le_bytes(length);
    if length > LONGEST {
        return Err(MessageError::TooLong(length));
    }
    let mut bytes = vec![0; length as usize];
    source.read_exact(&mut bytes).map_err(|_| MessageError::Closed)?;
    Ok(String::from_utf8_lossy(&bytes).into())
}

pub(crate) fn send(sink: &mut impl Write, message: &impl fmt::Display) -> io::Result<()> {
    let text = message.to_string();
    sink.write_all(&[&(text.len() as u32).to_le_bytes(), text.as_bytes()].concat())?;
    sink.flush()
}

struct Words<'a>(&'a str);

impl Words<'_> {
    fn find(&self, key: &str) -> Option<&str> {
        self.0.split_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
    }

    fn get<T>(&self, key: &str, read: impl Fn(&str) -> Option<T>) -> Result<T, MessageError> {
        let invalid = || MessageError::Invalid { key: key.into(), text: excerpt(self.0) };
        self.find(key).and_then(read).ok_or_else(invalid)
    }

    fn number(&self, key: &str) -> Result<u32, MessageError> {
        self.get(key, |text| text.parse::<i32>().ok()?.try_into().ok())
    }
}

fn cells(text: &str) -> Option<Vec<Cell>> {
    text.chars().map(|digit| Some(DIGITS.iter().find(|it| it.0 == digit)?.1)).collect()
}

fn digit(cell: Cell) -> char {
    DIGITS.iter().find(|it| it.1 == cell).map_or('1', |it| it.0)
}

/// One player, in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct PlayerFrame {
    /// The visible rows. Pieces that hang in mid-air are taken to have landed.
    pub field: Board,
    /// The falling pair first. Before a game's first pair, that place is empty.
    pub pairs: Vec<Option<Pair>>,
    /// The letters of what has just happened.
    pub events: String,
    pub tray: u32,
    pub score: u32,
}

impl PlayerFrame {
    fn read(words: &Words, player: char) -> Result<Self, MessageError> {
        let key = |letter: char| format!("{player}{letter}");
        let field = |text: &str| {
            let cells = cells(text).filter(|cells| cells.len() == WIDTH * VISIBLE)?;
            let mut board = Board::EMPTY;
            let pieces = cells.into_iter().enumerate().rev().filter(|it| it.1 != Cell::Empty);
            pieces.for_each(|(index, cell)| board.push(index % WIDTH, cell));
            Some(board)
        };
        let pair = |two: &[Cell]| Some(Pair { axis: two[0].colour()?, child: two[1].colour()? });
        let pairs = |text: &str| Some(cells(text)?.chunks_exact(2).take(3).map(pair).collect());
        Ok(Self {
            field: words.get(&key('F'), field)?,
            pairs: words.get(&key('P'), pairs)?,
            events: words.get(&key('E'), |text| Some(text.replace('-', "")))?,
            tray: words.number(&key('O'))?,
            score: words.number(&key('S'))?,
        })
    }

    fn write(&self, f: &mut fmt::Formatter<'_>, p: char) -> fmt::Result {
        let row = |y: usize| (0..WIDTH).map(move |x| digit(self.field.get(x, y)));
        let field: String = (0..VISIBLE).rev().flat_map(row).collect();
        let pair = |pair: &Option<Pair>| {
            pair.map_or([Cell::Empty; 2], |pair| pair.colours().map(Cell::Piece)).map(digit)
        };
        let pairs: String = self.pairs.iter().flat_map(pair).collect();
        let events = EVENTS.replace(|letter| !self.events.contains(letter), "-");
        let Self { tray, score, .. } = self;
        write!(f, "{p}F={field} {p}P={pairs} {p}E={events} {p}X=3 {p}Y=12 {p}R=0 ")?;
        write!(f, "{p}O={tray} {p}S={score} ")
    }
}

/// What the server sends in every frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Request {
    /// The frame. 1 starts a game.
    pub id: u32,
    /// The client itself, and then its opponent.
    pub players: [PlayerFrame; 2],
    /// In a game's last request: 1 if the client won, -1 if it lost, and 0 for a draw.
    pub end: Option<i8>,
}

impl Request {
    pub(crate) fn parse(text: &str) -> Result<Self, MessageError> {
        let words = Words(text);
        Ok(Self {
            id: words.number("ID")?,
            players: [PlayerFrame::read(&words, 'Y')?, PlayerFrame::read(&words, 'O')?],
            end: words.find("END").and_then(|text| text.parse().ok()),
        })
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ID={} ", self.id)?;
        self.players[0].write(f, 'Y')?;
        self.players[1].write(f, 'O')?;
        self.end.map_or(Ok(()), |end| write!(f, "END={end} "))
    }
}

/// A client's answer to each request.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Response {
    pub id: u32,
    pub placement: Option<Placement>,
}

impl Response {
    /// A placement that is outside the field counts as none, as it does in puyoai's server.
    pub(crate) fn parse(text: &str) -> Result<Self, MessageError> {
        let words = Words(text);
        let number = |key: &str| words.find(key)?.parse::<usize>().ok();
        let placement = || Placement::new(number("X")?.checked_sub(1)?, number("R")?).ok();
        Ok(Self { id: words.number("ID")?, placement: placement() })
    }
}

impl fmt::Display for Response {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ID={}", self.id)?;
        self.placement.map_or(Ok(()), |it| write!(f, " X={} R={}", it.x() + 1, it.rot()))
    }
}
