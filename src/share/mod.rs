//! A game in forms that open without rensaku: an HTML page, and GIF films.

pub(crate) mod film;
pub(crate) mod page;
