//! Draws boards and routes as pixels, SVG and GIF, for both games.

pub(crate) mod canvas;
pub(crate) mod diagram;
pub(crate) mod font;
mod gif_writer;
pub(crate) mod inks;
pub(crate) mod pad;
pub(crate) mod puyo_gif;
pub(crate) mod puyo_pieces;
mod raster;
