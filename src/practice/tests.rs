use super::*;
use crate::puyo::Board;
use std::time::Duration;

const NONE: Buttons =
    Buttons { left: false, right: false, down: false, cw: false, ccw: false, start: false };

/// Holds each key for some frames and lets go for one, then drops the pair.
fn locked(board: &str, keys: &[(Buttons, usize)]) -> Truth {
    let mut game =
        PracticeGame::new(Options::plain(1)).starting_on(board.parse::<Board>().unwrap());
    let steering =
        keys.iter().flat_map(|&(keys, frames)| std::iter::repeat_n(keys, frames).chain([NONE]));
    let dropping = std::iter::repeat_n(Buttons { down: true, ..NONE }, 100);
    steering.chain(dropping).find_map(|buttons| game.step(Duration::ZERO, buttons)).unwrap()
}

fn place(truth: Truth) -> (usize, usize) {
    (truth.placement.x(), truth.placement.rot())
}

#[test]
fn a_tap_moves_once_and_a_long_hold_repeats() {
    let right = Buttons { right: true, ..NONE };
    assert_eq!(place(locked("", &[(right, 4)])), (3, 0));
    assert_eq!(place(locked("", &[(right, 25)])), (5, 0));
}

#[test]
fn a_turn_into_the_wall_kicks() {
    let (left, ccw) = (Buttons { left: true, ..NONE }, Buttons { ccw: true, ..NONE });
    assert_eq!(place(locked("", &[(left, 1), (left, 1), (ccw, 1)])), (1, 3));
}

#[test]
fn a_wedged_pair_flips_on_the_second_press() {
    let (shaft, cw) = (".#.#../".repeat(12), Buttons { cw: true, ..NONE });
    assert_eq!(place(locked(&shaft, &[(cw, 1)])), (2, 0));
    assert_eq!(place(locked(&shaft, &[(cw, 1), (cw, 1)])), (2, 2));
}

#[test]
fn the_animation_ends_on_the_board_that_the_truth_gave() {
    let mut game = PracticeGame::new(Options { colours: 3, ..Options::plain(5) });
    let mut random = crate::base::random::Random::new(2);
    let (mut truth, mut chains) = (None::<Truth>, 0);
    for _ in 0..40_000 {
        let [left, right, down, cw] = [0.3, 0.3, 0.3, 0.1].map(|share| random.chance(share));
        let was_falling = matches!(game.phase, game::Phase::Falling { .. });
        truth = game.step(Duration::ZERO, Buttons { left, right, down, cw, ..NONE }).or(truth);
        let dealt = !was_falling && matches!(game.phase, game::Phase::Falling { .. });
        if let Some(truth) = truth.filter(|truth| dealt && truth.board.height(2) < 12) {
            assert_eq!((game.board, game.links), (truth.board, truth.chain.links));
            chains += usize::from(truth.chain.links > 1);
        }
    }
    assert!(chains > 5, "only {chains} chains ran");
}
