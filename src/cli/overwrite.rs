//! `--overwrite`, for every command that saves a file.

use crate::files::Overwrite;

#[derive(clap::Args, Clone, Copy, Default)]
pub(super) struct OverwriteFlag {
    /// Replace an output file even if rensaku didn't write it, or it was edited since
    #[arg(long, help_heading = "Output")]
    overwrite: bool,
}

impl OverwriteFlag {
    pub(super) fn get(self) -> Overwrite {
        if self.overwrite { Overwrite::Anything } else { Overwrite::OursOnly }
    }
}
