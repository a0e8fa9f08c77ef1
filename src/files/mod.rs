//! Users' files: text, versioned TOML and pictures in, within stated sizes; safe, atomic saving out.

pub(crate) mod folders;
mod lines;
pub(crate) mod log_file;
mod mark;
mod output;
pub(crate) mod picture;
mod read;
pub(crate) mod text;
pub(crate) mod toml;

pub(crate) use lines::{Line, Lines};
pub(crate) use mark::Format;
pub(crate) use output::{Output, Overwrite, SaveError};
pub(crate) use read::{FileError, LARGE, LOG, SMALL, head, load, read, shown};

/// For `skip_serializing_if`, on a count that is left out of a file while it is 0.
pub(crate) fn is_zero(number: &u32) -> bool {
    *number == 0
}
