//! Tells a banner from pieces by the rules: so much of one colour can't hang in the air.

use super::Picture;
use crate::puyo::{Cell, VISIBLE, WIDTH};

/// A falling pair between two rows covers four cells at most.
const MOST_IN_MID_AIR: usize = 4;

/// Empties what passed for garbage in mid-air, along each row in which some of it is ragged.
/// `ragged` has a bit for each such cell.
pub(super) fn erase_text(picture: &mut Picture, ragged: [u16; WIDTH]) {
    let heights: [usize; WIDTH] = std::array::from_fn(|x| picture.height(x));
    for y in 0..VISIBLE {
        let in_mid_air = || (0..WIDTH).filter(|&x| y > heights[x]);
        if in_mid_air().any(|x| ragged[x] >> y & 1 == 1) {
            for x in in_mid_air() {
                let cell = &mut picture.0[x][y];
                *cell = cell.map(|cell| if cell == Cell::Garbage { Cell::Empty } else { cell });
            }
        }
    }
}

/// Empties the cells that a banner covers in mid-air, and makes unknown those that it covers on
/// the stacks.
pub(super) fn erase_banners(picture: &mut Picture) {
    let heights: [usize; WIDTH] = std::array::from_fn(|x| picture.height(x));
    for start in (0..WIDTH).flat_map(|x| (heights[x]..VISIBLE).map(move |y| (x, y))) {
        let Some(colour @ Cell::Piece(_)) = picture.get(start.0, start.1) else { continue };
        let (mut cells, mut next) = (vec![start], 0);
        while let Some(&(x, y)) = cells.get(next) {
            for (x, y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
                let alike =
                    x < WIDTH && y < VISIBLE && picture.get(x, y).is_none_or(|cell| cell == colour);
                if alike && !cells.contains(&(x, y)) {
                    cells.push((x, y));
                }
            }
            next += 1;
        }
        if cells.iter().filter(|&&(x, y)| y > heights[x] && picture.get(x, y).is_some()).count()
            > MOST_IN_MID_AIR
        {
            cells
                .into_iter()
                .for_each(|(x, y)| picture.0[x][y] = (y > heights[x]).then_some(Cell::Empty));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cleared(text: &str) -> String {
        let mut picture = Picture::from(text);
        erase_banners(&mut picture);
        picture.rows()[VISIBLE - text.split('/').count()..].join("/")
    }

    #[test]
    fn a_banner_goes_and_a_falling_pair_stays() {
        assert_eq!(cleared("?YYYY./YYYYY./...R../G..B.."), "...?../...?../...R../G..B..");
        let pair = "RR..../RR..../....../G..B..";
        assert_eq!(cleared(pair), pair);
    }
}
