//! The flags that make a [`Request`]: a preset, and what is changed in it.

use crate::cli::failure::{Outcome, input};
use crate::files;
use crate::files::text;
use crate::pad::{BUILT_IN, Cell, Goal, Most, Orb, Request};
use serde_json::{Map, Value, json};

#[derive(clap::Args)]
#[command(next_help_heading = "Rules")]
pub(in crate::cli) struct RuleFlags {
    /// Groups of fewer orbs stay [default: 3]
    #[arg(long, value_name = "3|4|5")]
    min_match: Option<usize>,
    /// Colours that move but never clear, such as H or RB
    #[arg(long, value_name = "COLOURS", value_delimiter = ',')]
    unmatchable: Vec<String>,
    /// An unmatched bomb blasts its row and column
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
pub(in crate::cli) struct Seeking {
    /// combos, easy, rainbow, rows, fours, box, heal, clear, or a preset file
    #[arg(long, value_name = "NAME|FILE", default_value = "combos")]
    preset: String,
    /// NAME[:COLOUR][:N], such as row:R, four:B:2, l, t, cross, box, column:H, connected:8,
    /// combos:7, exactly:7, colours:5, left:5 or clear. May be repeated
    #[arg(long, alias = "goal", value_name = "GOAL", value_delimiter = ',')]
    want: Vec<Goal>,
    /// Leave out a goal that the board has too few orbs for, instead of failing
    #[arg(long)]
    if_possible: bool,
    /// Beside the goals, seek the most: combos, orbs or nothing [default: combos]
    #[arg(long, value_name = "WHAT")]
    most: Option<Most>,
    /// What a colour counts for, from -9 to 9, such as R=3,P=-2 [default: 1]
    #[arg(long, value_name = "COLOUR=N", value_delimiter = ',', value_parser = priority)]
    priority: Vec<(Vec<Orb>, i32)>,
    /// The cell of the first orb, from 0,0 at the top left
    #[arg(long, value_name = "X,Y", value_parser = cell)]
    start: Option<Cell>,
    /// A cell that the route may not touch. May be repeated
    #[arg(long, value_name = "X,Y", value_parser = cell)]
    blocked: Vec<Cell>,
    /// Count each turn of the finger as this many moves, up to 9 [default: 0]
    #[arg(long, value_name = "N")]
    turn_cost: Option<usize>,
    /// The longest route, up to 200
    #[arg(long, value_name = "N")]
    max_moves: Option<usize>,
    /// Prove the best route
    #[arg(long)]
    exact: bool,
    /// Boards kept at each step; each takes about 200 bytes [default: 12000, or 5000 with goals]
    #[arg(long, value_name = "N")]
    beam_width: Option<usize>,
    #[command(flatten)]
    rules: RuleFlags,
}

fn cell(typed: &str) -> Result<Cell, &'static str> {
    let numbers: Result<Vec<usize>, _> = text::words(&text::plain(typed)).map(str::parse).collect();
    let cell = numbers.ok().and_then(|numbers| numbers.try_into().ok());
    cell.ok_or("write a cell as x,y from 0 at the top left, such as 2,3")
}

fn priority(typed: &str) -> Result<(Vec<Orb>, i32), String> {
    const FIX: &str = "write a priority as COLOUR=N, such as R=3 or poison=-2";
    let typed = text::plain(typed);
    let (orbs, weight) = typed.split_once(['=', ':']).ok_or(FIX)?;
    Ok((Orb::several(orbs)?, weight.trim().parse().map_err(|_| FIX)?))
}

impl RuleFlags {
    pub(super) fn applied(&self, mut request: Request) -> Outcome<Request> {
        request.min_match = self.min_match.unwrap_or(request.min_match);
        for typed in &self.unmatchable {
            request.unmatchable.extend(Orb::several(typed).map_err(input)?);
        }
        request.bombs |= self.bombs;
        request.diagonals |= self.diagonals;
        request.skyfall = self.skyfall.unwrap_or(request.skyfall);
        request.seed = self.seed.unwrap_or(request.seed);
        request.check().map_err(input)?;
        Ok(request)
    }
}

impl Seeking {
    /// Flags add to the preset's lists, and replace its other settings.
    pub(in crate::cli) fn request(&self) -> Outcome<Request> {
        let mut request = preset_wanting(&self.preset, &self.want)?;
        request.if_possible |= self.if_possible;
        request.most = self.most.unwrap_or(request.most);
        for (orbs, weight) in &self.priority {
            request.priority.extend(orbs.iter().map(|&orb| (orb, *weight)));
        }
        request.start = self.start.or(request.start);
        request.blocked.extend(&self.blocked);
        request.turn_cost = self.turn_cost.unwrap_or(request.turn_cost);
        request.max_moves = self.max_moves.or(request.max_moves);
        request.exact |= self.exact;
        request.beam_width = self.beam_width.or(request.beam_width);
        self.rules.applied(request)
    }
}

/// A preset, by name or file, with more goals.
pub(super) fn preset_wanting(preset: &str, want: &[Goal]) -> Outcome<Request> {
    let mut request =
        files::folders::load_named("pad-preset", preset, &BUILT_IN, Request::from_toml)?;
    request.want.extend(want.iter().cloned());
    Ok(request)
}

/// With the fields of a batch line that are a preset's keys in place of its own.
pub(super) fn overlaid(request: &Request, fields: Map<String, Value>) -> Outcome<Request> {
    let (mut merged, mut request) = (json!(request), request.clone());
    for (key, value) in fields {
        if merged.get(&key).is_some() && key != "version" && !value.is_null() {
            merged[&key] = value;
            // After each field, so that a fault is put down to the right one.
            request = serde_json::from_value(merged.clone())
                .map_err(|error| input(format!("`{key}`: {error}")))?;
        }
    }
    request.check().map_err(input)?;
    Ok(request)
}
