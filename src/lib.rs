//! Plays colour-matching puzzle games the way a person does: by looking at the screen and pressing
//! keys.
//!
//! The library's stable part is [`puyo`], the rules, [`planner`], which chooses moves, and [`pad`],
//! which has both for Puzzle & Dragons. With the default feature `desktop` off, it needs no system library.

#![warn(missing_docs)]
#![deny(unsafe_code)]
// Without a desktop, nothing calls the code that drives one.
#![cfg_attr(not(feature = "desktop"), allow(dead_code, unused_imports))]

mod app;
mod arena;
mod base;
mod calibrate;
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "desktop")]
mod desktop;
mod devices;
mod files;
mod live;
pub mod pad;
pub mod planner;
mod practice;
mod profile;
pub mod puyo;
mod render;
mod review;
mod session;
mod tracker;
mod vision;

pub use files::toml::FormatError;
