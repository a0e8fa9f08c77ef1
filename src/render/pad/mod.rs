//! Pictures of boards and routes. A picture is a list of [`Figure`]s, written as SVG or painted to
//! pixels. The film of a turn and the practice game share one [`Stage`].

mod art;
mod figure;
mod film;
mod legs;
mod stage;
mod track;

use crate::pad::{Board, Route};
use figure::Figure;
use image::RgbaImage;

pub(crate) use film::gif;
pub(crate) use legs::{Mark, legs};
pub(crate) use stage::{Moment, Stage};

/// `[x, y]` in cells, from the board's top left corner.
pub(crate) type Point = [f32; 2];

/// The side of a cell in a still picture, in pixels.
const CELL: u32 = 100;

pub(crate) fn middle(cell: crate::pad::Cell) -> Point {
    cell.map(|at| at as f32 + 0.5)
}

fn figures(board: &Board, route: &Route) -> Vec<Figure> {
    let mut figures = art::floor(board.size());
    for cell in board.size().cells() {
        figures.extend(art::orb(board.get(cell)).into_iter().map(|part| part.moved(middle(cell))));
    }
    if route.moves() > 0 {
        figures.push(art::shade(board.size()));
        figures.extend(track::figures(route));
    }
    figures
}

/// The board before the drag, with the route over it.
pub(crate) fn svg(board: &Board, route: &Route) -> String {
    let [width, height] = [board.size().width(), board.size().height()];
    let elements: String = figures(board, route).iter().map(|figure| figure.svg() + "\n").collect();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{}\" \
         height=\"{}\">\n<title>{board} {route}</title>\n{elements}</svg>\n",
        width as u32 * CELL,
        height as u32 * CELL,
    )
}

/// The same picture as [`svg`], in pixels.
pub(crate) fn picture(board: &Board, route: &Route) -> RgbaImage {
    figure::painted(&figures(board, route), [board.size().width(), board.size().height()], CELL)
}
