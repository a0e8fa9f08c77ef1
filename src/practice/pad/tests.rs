//! The game, played through its pixels and its mouse.

use super::draw::Painter;
use super::game::{Game, Mouse, Options, Truth, grid};
use crate::pad::{Board, Cell, Orb, Request, Route, Size, Solver};
use crate::practice::FRAME;
use crate::vision::orbs::{self, Reading};
use std::time::Duration;

struct Player {
    game: Game,
    painter: Painter,
    now: Duration,
}

impl Player {
    fn new(game: Game) -> Self {
        Self { painter: Painter::new(&game), game, now: Duration::ZERO }
    }

    fn point(&mut self, cell: Cell, down: bool) -> Option<Truth> {
        self.now += FRAME;
        self.game.step(self.now, Mouse::on(self.game.options.size, cell, down))
    }

    fn drag(&mut self, cells: &[Cell]) -> Option<Truth> {
        let early = cells.iter().find_map(|&cell| self.point(cell, true));
        early.or(self.point(cells[cells.len() - 1], false))
    }

    fn look(&mut self) -> Reading {
        orbs::read(&self.painter.paint(&self.game).to_frame(), &grid(self.game.options.size))
    }

    /// Waits as a player does: for the attack to begin, and then for the board to light up.
    fn settled(&mut self) -> Board {
        for dimmed in [true, false] {
            let shows = |_: &usize| {
                (0..8).for_each(|_| assert!(self.point([0, 0], false).is_none()));
                self.look().dimmed == dimmed
            };
            (0..200).find(shows).expect("the turn ends");
        }
        self.look().board().expect("every orb reads")
    }
}

#[test]
fn a_bot_that_sees_only_pixels_drags_its_routes_as_planned() {
    let (mut player, mut request) = (Player::new(Game::new(Options::plain(1))), Request::default());
    let (mut board, mut combos) = (player.look().board().unwrap(), 0);
    request.beam_width = Some(300);
    for turn in 0..6 {
        request.diagonals = turn % 2 == 1;
        let plan = Solver::new(1).solve(&board, &request, None).unwrap();
        let truth = player.drag(plan.route.cells()).unwrap();
        assert_eq!((truth.board, truth.route, truth.combos), (board, plan.route, plan.combos));
        combos += truth.combos;
        board = player.settled();
    }
    assert!(combos >= 45, "{combos}");
}

#[test]
fn every_kind_of_orb_is_found_and_read_at_every_size() {
    for &size in &Size::ALL[1..] {
        let board = Board::from_fn(size, |[x, y]| Orb::KINDS[(x + 3 * y) % 10]);
        let mut player = Player::new(Game::new(Options::plain(1)).starting_on(board));
        let frame = player.painter.paint(&player.game).to_frame();
        let found = orbs::find(&frame).expect("there is a board");
        assert_eq!(orbs::read(&frame, &found), Reading { seen: board, dimmed: false });
    }
}

#[test]
fn a_fast_pointer_swaps_every_cell_on_its_way_and_a_tap_costs_no_turn() {
    let mut player = Player::new(Game::new(Options::plain(1)));
    assert!(player.drag(&[[2, 2]]).is_none());
    let truth = player.drag(&[[0, 0], [5, 0], [5, 2]]).unwrap();
    assert_eq!(truth.route, "0,0:RRRRRDD".parse::<Route>().unwrap());
    assert!(player.drag(&[[0, 0], [1, 0]]).is_none(), "no input is taken until the turn ends");
}

#[test]
fn the_time_limit_runs_from_the_first_swap_and_drops_the_orb() {
    let mut player = Player::new(Game::new(Options { drag_time: FRAME * 3, ..Options::plain(1) }));
    let waited = [[[0, 0]; 20].as_slice(), &[[1, 0], [2, 0], [3, 0], [4, 0], [5, 0]]].concat();
    let truth = player.drag(&waited).unwrap();
    assert!(truth.timed_out);
    assert_eq!(truth.route.cells(), [[0, 0], [1, 0], [2, 0], [3, 0]]);
}
