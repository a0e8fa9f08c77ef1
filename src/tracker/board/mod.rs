//! Knows the board: predicts it from the rules and the move that was sent, and holds that against
//! the vote.
//!
//! A flicker never overrides the prediction. A steady difference does, at once if a misdrop or
//! garbage explains it, and otherwise only when it has outlasted any banner.

use crate::puyo::{Board, Cell, HEIGHT, Moves, Pair, Placement, Rules, VISIBLE, WIDTH};
use crate::tracker::{Landing, Look, Observation, Resync};
use crate::vision::Picture;
use crate::vision::vote::Tally;

/// A difference is steady after this long.
const STEADY_MS: u64 = 90;
/// One that nothing explains must last this long.
const LASTING_MS: u64 = 700;
/// Or it must come back on this many turns in a row.
const STUBBORN_TURNS: u32 = 3;

impl Look {
    /// The lower edge of a pair may pass for garbage, but only with the pair above it.
    fn may_show_pair(&self, picture: &Picture, x: usize, y: usize) -> bool {
        let garbage = picture.get(x, y) == Some(Cell::Garbage)
            && matches!(picture.get(x, y + 1), Some(Cell::Empty | Cell::Garbage))
            && y <= picture.height(x);
        (self.pair_columns[0]..=self.pair_columns[1]).contains(&x)
            && y >= self.pair_floor
            && !garbage
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Finding {
    pub board: Board,
    pub read: Picture,
    pub predicted: Option<Board>,
    pub last: Option<Landing>,
    pub resync: Option<Resync>,
    /// Pieces of garbage that were seen to have fallen.
    pub garbage: usize,
    /// How long it took.
    pub watched_ms: u64,
}

/// One account of how the board came about, and the cells of the picture that speak against it.
struct Account {
    board: Board,
    last: Option<Landing>,
    garbage: [usize; WIDTH],
    against: usize,
}

pub(crate) struct Tracker {
    rules: Rules,
    /// Before the pair in flight. `None` until a first look.
    board: Option<Board>,
    /// The pair in flight, and where it was sent, if by us.
    flight: Option<(Pair, Option<Placement>)>,
    /// Turns in a row that ended with a difference unsettled.
    doubts: u32,
    /// Columns whose hidden cell may hold something that was never seen.
    suspect: [bool; WIDTH],
    /// The board without the garbage that was seen last turn, which may only have been text.
    bare: Board,
    /// For the log.
    glances: Vec<Observation>,
}

impl Tracker {
    pub(crate) fn new(rules: Rules) -> Self {
        Self {
            rules,
            board: None,
            flight: None,
            doubts: 0,
            suspect: [false; WIDTH],
            bare: Board::EMPTY,
            glances: Vec::new(),
        }
    }

    pub(crate) fn launch(&mut self, pair: Pair, placement: Option<Placement>) {
        self.flight = Some((pair, placement));
    }

    /// For a new game.
    pub(crate) fn forget(&mut self) {
        *self = Self { glances: std::mem::take(&mut self.glances), ..Self::new(self.rules) };
    }

    /// The best guess before a look.
    pub(crate) fn expected(&self) -> Board {
        let board = self.board.unwrap_or_default();
        self.prediction().map_or(board, |account| account.board)
    }

    /// The heights to steer by, with doubtful hidden cells taken for filled.
    pub(crate) fn heights(&self, board: &Board) -> [usize; WIDTH] {
        std::array::from_fn(|x| match board.height(x) {
            VISIBLE if self.suspect[x] && x != self.rules.spawn() => HEIGHT,
            height => height,
        })
    }

    fn prediction(&self) -> Option<Account> {
        let (pair, placement) = self.flight?;
        Some(self.placed(self.board?, pair, placement?))
    }

    fn placed(&self, board: Board, pair: Pair, placement: Placement) -> Account {
        let (board, chain) = board.after(pair, placement, &self.rules);
        Account { board, last: Some(Landing { placement, chain }), garbage: [0; WIDTH], against: 0 }
    }

    /// The board at the start of a turn, or `None` if more frames are needed.
    pub(crate) fn settle(&mut self, tally: &Tally, look: Look) -> Option<Finding> {
        let &Tally { likely, safe, frames } = tally;
        let prediction = self.prediction();
        let predicted = prediction.as_ref().map(|account| account.board);
        let legible = frames >= 2 && likely.unknown() < WIDTH * VISIBLE / 2;
        let (account, resync) = match prediction {
            Some(account) if legible && differences(&account.board, &likely, look) == 0 => {
                self.doubts = 0;
                (account, None)
            }
            _ if look.watched_ms < STEADY_MS || (!look.late && (!legible || safe != likely)) => {
                return None;
            }
            _ => self.reconsider(&likely, &safe, look)?,
        };
        for (x, suspect) in self.suspect.iter_mut().enumerate() {
            *suspect = account.board.height(x) >= VISIBLE
                && (*suspect
                    || resync.is_some_and(|why| why != Resync::Misdrop)
                    || account.garbage != [0; WIDTH]);
        }
        let (read, safe) = (Some(likely.rows()), (safe != likely).then(|| safe.rows()));
        self.glances.push(Observation {
            afresh: self.board.is_none(),
            flight: self.flight.take(),
            look,
            frames,
            read,
            safe,
        });
        self.board = Some(account.board);
        let Account { board, last, garbage, .. } = account;
        self.bare = stacked(|x| board.column(x).take(board.height(x) - garbage[x]));
        let garbage = garbage.iter().sum();
        Some(Finding {
            board,
            read: likely,
            predicted,
            last,
            resync,
            garbage,
            watched_ms: look.watched_ms,
        })
    }

    /// What it has settled on since this was last asked. The last one's rows go without saying.
    pub(crate) fn take_glances(&mut self) -> Vec<Observation> {
        let mut glances = std::mem::take(&mut self.glances);
        glances.last_mut().into_iter().for_each(|last| last.read = None);
        glances
    }

    /// Takes back the glances of a turn that won't be logged.
    pub(crate) fn restore_glances(&mut self, mut glances: Vec<Observation>, read: &Picture) {
        glances.last_mut().into_iter().for_each(|last| last.read = Some(read.rows()));
        self.glances.splice(..0, glances);
    }

    /// Goes through a turn's glances again. `read` has the rows of the last.
    pub(crate) fn repeat(&mut self, glances: &[Observation], read: &[String]) -> Option<Finding> {
        let mut finding = None;
        for glance in glances {
            let likely = Picture::from_rows(glance.read.as_deref().unwrap_or(read));
            let safe = glance.safe.as_deref().map_or(likely, Picture::from_rows);
            if glance.afresh {
                self.forget();
            }
            self.flight = glance.flight;
            finding =
                Some(self.settle(&Tally { likely, safe, frames: glance.frames }, glance.look)?);
        }
        self.glances.clear();
        finding
    }

    /// Weighs a picture that is not the predicted one.
    fn reconsider(
        &mut self,
        likely: &Picture,
        safe: &Picture,
        look: Look,
    ) -> Option<(Account, Option<Resync>)> {
        let calm = !has_floaters(likely, look);
        let seen = self.as_seen(likely, look);
        let whole = differences(&seen, safe, look) == 0 && seen.popping(&self.rules) == [0; WIDTH];
        let clear = calm
            && whole
            && (0..WIDTH)
                .all(|x| (0..seen.height(x).min(VISIBLE)).all(|y| safe.get(x, y).is_some()));
        let adopted = |resync| {
            let mut board = seen;
            board.resolve(&self.rules);
            (Account { board, last: None, garbage: [0; WIDTH], against: 0 }, Some(resync))
        };
        let Some(best) = self.best_account(safe, look) else {
            return (clear || look.late).then(|| adopted(Resync::Joined));
        };
        let sent = self.flight.and_then(|flight| flight.1);
        let explained = best.against == 0 && (calm || look.late);
        let lasting =
            look.watched_ms >= LASTING_MS || (look.late && (best.against > 2 || self.doubts > 0));
        if !explained && ((clear && lasting) || (look.late && self.doubts + 1 >= STUBBORN_TURNS)) {
            self.doubts = 0;
            return Some(adopted(if sent.is_some() {
                Resync::Unexplained
            } else {
                Resync::Joined
            }));
        }
        if !explained && !look.late {
            return None;
        }
        self.doubts = if explained { 0 } else { self.doubts + 1 };
        let resync = match (sent, best.last) {
            (None, _) => Some(Resync::Joined),
            (_, None) => Some(Resync::Unexplained),
            (Some(sent), Some(last)) if sent != last.placement => Some(Resync::Misdrop),
            _ => self.prediction().filter(|own| own.board != best.board).map(|own| {
                let revealed = best.board.count() > own.board.count() && best.garbage == [0; WIDTH];
                if revealed { Resync::Unexplained } else { Resync::Garbage }
            }),
        };
        Some((best, resync))
    }

    /// Of every place that the last pair could have gone, with any garbage on top, the one that
    /// fits the picture best. The planned one wins ties, and any close call in a spoilt picture.
    fn best_account(&self, picture: &Picture, look: Look) -> Option<Account> {
        let board = self.board?;
        let anywhere = self
            .flight
            .into_iter()
            .flat_map(|(pair, _)| Moves::ALL.iter().map(move |p| self.placed(board, pair, p)));
        let unplaced = Account { board, last: None, garbage: [0; WIDTH], against: 0 };
        let sent = self.flight.and_then(|flight| flight.1);
        // Each choice of columns in which last turn's garbage was never there.
        let unburied = (1..1 << WIDTH).filter(|_| self.bare != board).filter_map(|columns: u32| {
            let board =
                stacked(|x| if columns >> x & 1 == 1 { &self.bare } else { &board }.column(x));
            Some(self.placed(board, self.flight?.0, sent?))
        });
        // A pair of someone else's that has left no trace went into the hidden row.
        let (early, late) =
            if sent.is_some() { (Some(unplaced), None) } else { (None, Some(unplaced)) };
        let accounts = self
            .prediction()
            .into_iter()
            .chain(unburied)
            .chain(early)
            .chain(anywhere)
            .chain(late)
            .map(|mut account| {
                for x in 0..WIDTH {
                    // A pop brings down whatever lay unseen in the hidden row.
                    let top = account.board.height(x);
                    if let Some(piece @ Cell::Piece(_)) = picture.get(x, top)
                        && self.suspect[x]
                        && board.height(x) == VISIBLE
                        && !look.may_show_pair(picture, x, top)
                    {
                        account.board.push(x, piece);
                    }
                    while picture.get(x, account.board.height(x)) == Some(Cell::Garbage)
                        && !look.may_show_pair(picture, x, account.board.height(x))
                    {
                        account.board.push(x, Cell::Garbage);
                        account.garbage[x] += 1;
                    }
                }
                Account { against: differences(&account.board, picture, look), ..account }
            });
        accounts.min_by_key(|account| {
            let planned = sent.is_some() && account.last.map(|last| last.placement) == sent;
            account.against + if planned || account.against == 0 { 0 } else { 2 }
        })
    }

    /// The stacks in a picture. Cells that can't be told, and the hidden row, come from the guess.
    fn as_seen(&self, picture: &Picture, look: Look) -> Board {
        let (guess, mut board) = (self.expected(), Board::EMPTY);
        for x in 0..WIDTH {
            let clear_of_pair = |&y: &usize| {
                !look.may_show_pair(picture, x, y) || picture.get(x, y) == Some(guess.get(x, y))
            };
            let known = (0..picture.height(x))
                .take_while(clear_of_pair)
                .filter(|&y| picture.get(x, y).is_some() || y < guess.height(x));
            for y in 0..known.last().map_or(0, |top| top + 1) {
                let guessed = Some(guess.get(x, y)).filter(|&cell| cell != Cell::Empty);
                board.push(x, picture.get(x, y).or(guessed).unwrap_or(Cell::Garbage));
            }
            if guess.height(x) == HEIGHT && board.column(x).eq(guess.column(x).take(VISIBLE)) {
                board.push(x, guess.get(x, VISIBLE));
            }
        }
        board
    }
}

fn stacked<I: Iterator<Item = Cell>>(column: impl Fn(usize) -> I) -> Board {
    let mut board = Board::EMPTY;
    (0..WIDTH).for_each(|x| column(x).for_each(|cell| board.push(x, cell)));
    board
}

/// Cells of the stacks in which a picture and a board differ. What floats above them doesn't count.
fn differences(board: &Board, picture: &Picture, look: Look) -> usize {
    let column = |x: usize| {
        let height = board.height(x);
        let wrong =
            (0..height).filter(|&y| picture.get(x, y).is_some_and(|cell| cell != board.get(x, y)));
        let occupied = |&y: &usize| {
            picture.get(x, y).is_some_and(|cell| cell != Cell::Empty)
                && !look.may_show_pair(picture, x, y)
        };
        wrong.count() + (height..VISIBLE).take_while(occupied).count()
    };
    (0..WIDTH).map(column).sum()
}

/// Whether anything but the falling pair hangs in the air: a banner, or a chain still running.
fn has_floaters(picture: &Picture, look: Look) -> bool {
    let floats = |x: usize, y: usize| {
        picture.get(x, y).is_some_and(|cell| cell != Cell::Empty)
            && !look.may_show_pair(picture, x, y)
    };
    (0..WIDTH).any(|x| (picture.height(x)..VISIBLE).any(|y| floats(x, y)))
}

#[cfg(test)]
mod tests;
