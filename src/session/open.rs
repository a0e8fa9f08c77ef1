//! Opens a log file of either game.

use super::pad::PadLog;
use super::store::{Log, game_of};
use crate::files::{self, FileError};
use crate::profile::puyo::GameName;
use std::path::Path;

pub(crate) enum AnyLog {
    Puyo(Box<Log>),
    Pad(Box<PadLog>),
}

impl AnyLog {
    pub(crate) fn open(path: &Path) -> Result<Self, FileError> {
        files::load("log", path, files::LOG, |text| match game_of(text) {
            GameName::Puyo => Log::parse(text).map(|log| Self::Puyo(Box::new(log))),
            GameName::Pad => PadLog::parse(text).map(|log| Self::Pad(Box::new(log))),
        })
    }
}
