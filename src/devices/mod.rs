//! What a game is seen and played through: frames, keys and the mouse.

pub(crate) mod keys;
pub(crate) mod traits;
