//! Compares the picture of a field with a board.

use crate::puyo::{Board, Cell, VISIBLE, WIDTH};
use crate::tracker::Look;
use crate::vision::Picture;

/// Cells of the stacks in which a picture and a board differ. What floats above them doesn't count.
pub(super) fn differences(board: &Board, picture: &Picture, look: Look) -> usize {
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
pub(super) fn has_floaters(picture: &Picture, look: Look) -> bool {
    let floats = |x: usize, y: usize| {
        picture.get(x, y).is_some_and(|cell| cell != Cell::Empty)
            && !look.may_show_pair(picture, x, y)
    };
    (0..WIDTH).any(|x| (picture.height(x)..VISIBLE).any(|y| floats(x, y)))
}
