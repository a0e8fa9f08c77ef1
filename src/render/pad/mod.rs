//! Pictures of boards and routes. A picture is a list of [`Figure`]s, written as SVG or painted to
//! pixels. The GIF of a turn and the practice game both use [`BoardPainter`]. A [`Point`] is in cells,
//! from the board's top left corner.

mod animation;
mod art;
mod figure;
mod painter;
mod route_line;
mod segments;

use crate::pad::{Board, Route};
use crate::render::canvas::Canvas;
use figure::Figure;
use image::RgbaImage;

pub(crate) use super::raster::Point;
pub(crate) use animation::gif;
pub(crate) use painter::{BoardPainter, Moment};
pub(crate) use segments::{Mark, segments};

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
        figures.extend(route_line::figures(route));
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
    still(board, route, CELL).to_frame()
}

/// The board and the route, with cells of `cell` pixels.
fn still(board: &Board, route: &Route, cell: u32) -> Canvas {
    let cells = [board.size().width(), board.size().height()];
    figure::rasterised(&figures(board, route), cells, cell).into_canvas()
}
