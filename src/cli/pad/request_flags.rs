//! The flags that make a [`Request`]: a preset, and what is changed in it.

use crate::cli::failure::{Outcome, input};
use crate::files::text;
use crate::pad::preset::{self, Changes};
use crate::pad::{Cell, ColourError, Goal, Most, Orb, Request};

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct RuleFlags {
    /// The fewest orbs that a group needs in order to clear [default: 3]
    #[arg(long, value_name = "3|4|5")]
    min_match: Option<usize>,
    /// Colours that move but never clear, such as H or RB
    #[arg(long, value_name = "COLOURS", value_delimiter = ',')]
    unmatchable: Vec<String>,
    /// Let an unmatched bomb blast its row and column, even if the preset says `bombs = false`
    #[arg(long)]
    bombs: bool,
    /// Allow diagonal steps
    #[arg(long, alias = "diagonal")]
    diagonals: bool,
    /// Estimate the combos with random skyfall from this many samples; `solve` also breaks ties by it
    #[arg(long, value_name = "N")]
    skyfall: Option<u32>,
    /// Seed for the skyfall [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Goals")]
pub(super) struct SearchFlags {
    /// combos, easy, rainbow, rows, fours, box, heal, clear, or a preset file
    #[arg(long, value_name = "NAME|FILE", default_value = preset::DEFAULT)]
    preset: String,
    /// NAME[:COLOUR][:N], such as row:R, four:B:2, l, t, cross, box, column:H, connected:8,
    /// combos:7, exactly:7, colours:5, left:5 or clear. May be repeated
    #[arg(long, alias = "goal", value_name = "GOAL", value_delimiter = ',')]
    want: Vec<Goal>,
    /// Leave out a goal that the board has too few orbs for, instead of failing
    #[arg(long)]
    if_possible: bool,
    /// What to get the most of once the goals are met: combos, orbs or nothing [default: combos]
    #[arg(long, value_name = "WHAT")]
    most: Option<Most>,
    /// How much a combo or an orb of a colour counts, from -9 to 9, such as R=3,P=-2 [default: 1]
    #[arg(long, value_name = "COLOUR=N", value_delimiter = ',', value_parser = priority)]
    priority: Vec<(Vec<Orb>, i32)>,
    /// The cell where the route must start, counted from 0,0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = cell)]
    start: Option<Cell>,
    /// A cell that the route may not touch. May be repeated
    #[arg(long, value_name = "X,Y", value_parser = cell)]
    blocked: Vec<Cell>,
    /// Count each turn of the finger as this many moves, up to 9 [default: 0]
    #[arg(long, value_name = "N")]
    turn_cost: Option<usize>,
    /// The most moves that a route may have, up to 200
    #[arg(long, value_name = "N")]
    max_moves: Option<usize>,
    /// Search exhaustively, to prove that the route is the best
    #[arg(long)]
    exact: bool,
    /// The positions that the beam keeps at each step; each takes about 200 bytes [default: 2500 on 6x5, 12000 on other boards, or 5000 with goals]
    #[arg(long, value_name = "N")]
    beam_width: Option<usize>,
    #[command(flatten)]
    rules: RuleFlags,
}

#[derive(Debug, thiserror::Error)]
enum FlagError {
    #[error("write a cell as x,y from 0 at the top left, such as 2,3")]
    Cell,
    #[error("write a priority as COLOUR=N, such as R=3 or poison=-2")]
    Priority,
    #[error(transparent)]
    Colour(#[from] ColourError),
}

fn cell(typed: &str) -> Result<Cell, FlagError> {
    let numbers: Result<Vec<usize>, _> = text::words(&text::plain(typed)).map(str::parse).collect();
    numbers.ok().and_then(|numbers| numbers.try_into().ok()).ok_or(FlagError::Cell)
}

fn priority(typed: &str) -> Result<(Vec<Orb>, i32), FlagError> {
    let typed = text::plain(typed);
    let (orbs, weight) = typed.split_once(['=', ':']).ok_or(FlagError::Priority)?;
    Ok((Orb::several(orbs)?, weight.trim().parse().map_err(|_| FlagError::Priority)?))
}

impl RuleFlags {
    pub(super) fn changes(&self) -> Outcome<Changes> {
        let Self { min_match, bombs, diagonals, skyfall, seed, .. } = *self;
        let lists: Result<Vec<_>, _> =
            self.unmatchable.iter().map(|typed| Orb::several(typed)).collect();
        let unmatchable = lists.map_err(input)?.concat();
        Ok(Changes {
            min_match,
            unmatchable,
            bombs,
            diagonals,
            skyfall,
            seed,
            ..Changes::default()
        })
    }
}

impl SearchFlags {
    pub(super) fn request(&self) -> Outcome<Request> {
        let Self { if_possible, most, start, turn_cost, max_moves, exact, beam_width, .. } = *self;
        let priority =
            self.priority.iter().flat_map(|(orbs, weight)| orbs.iter().map(|&orb| (orb, *weight)));
        let changes = Changes {
            want: self.want.clone(),
            priority: priority.collect(),
            blocked: self.blocked.clone(),
            if_possible,
            most,
            start,
            turn_cost,
            max_moves,
            exact,
            beam_width,
            ..self.rules.changes()?
        };
        Ok(preset::load(&self.preset)?.changed(changes)?)
    }
}
