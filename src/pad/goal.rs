//! One thing that a player wants of a turn, and its text form: `NAME[:COLOUR][:N]`.

use super::shape::Shape;
use super::{Error, GoalError, Orb, RequestError};
use crate::files::text;
use std::{fmt, str::FromStr};

/// Something that a route must achieve, such as `row:R`, `four:B:2`, `colours:5` or `left:0`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Goal(pub(super) Want);

/// Where `orb` is `None`, any kind will do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Want {
    /// A `count` of `None` is as many as the board allows.
    Shape {
        shape: Shape,
        orb: Option<Orb>,
        count: Option<usize>,
    },
    /// One combo of at least this many orbs.
    Connected {
        orb: Option<Orb>,
        orbs: usize,
    },
    /// At least this many combos.
    Combos {
        orb: Option<Orb>,
        count: usize,
    },
    Exactly(usize),
    /// A combo in each of `count` of these kinds.
    Colours {
        among: Vec<Orb>,
        count: usize,
    },
    /// At most this many orbs left.
    Left(usize),
}

fn parse(typed: &str) -> Result<Want, GoalError> {
    let typed = text::plain(typed).to_lowercase();
    let mut parts = typed.split([':', '=']).map(str::trim);
    let name = match parts.next().unwrap_or_default() {
        "rows" => "row",
        "columns" => "column",
        "fours" | "tpa" | "2way" => "four",
        "3x3" | "vdp" | "square" => "box",
        "colors" => "colours",
        "combo" => "combos",
        name => name,
    };
    let (mut orbs, mut number, mut all) = (Vec::new(), None, false);
    for part in parts {
        match part.parse::<i64>() {
            Ok(count @ 0..=42) if number.is_none() => number = Some(count as usize),
            Ok(_) => return Err(GoalError::Number),
            Err(_) if part == "all" => all = true,
            Err(_) => orbs.extend(Orb::several(part)?),
        }
    }
    orbs.sort_unstable();
    orbs.dedup();
    let orb = match orbs[..] {
        [_, _, ..] if name != "colours" => return Err(GoalError::SeveralColours),
        _ => orbs.first().copied(),
    };
    let usage = |examples: &str| GoalError::Usage { examples: examples.into() };
    Ok(match (name, orb, number, all) {
        ("connected", _, Some(orbs @ 3..), false) => Want::Connected { orb, orbs },
        ("connected", ..) => return Err(usage("connected:8 or connected:R:8, with 3 or more")),
        ("combos", _, Some(count @ 1..), false) => Want::Combos { orb, count },
        ("combos", Some(_), None, false) => Want::Combos { orb, count: 1 },
        ("combos", ..) => return Err(usage("combos:7 or combos:R:2")),
        ("exactly", None, Some(count), false) => Want::Exactly(count),
        ("exactly", ..) => return Err(usage("exactly:7")),
        ("left", None, Some(count), false) => Want::Left(count),
        ("clear", None, None, false) => Want::Left(0),
        ("left" | "clear", ..) => return Err(usage("left:5, or as clear for left:0")),
        ("colours", ..) => {
            let among = if orbs.is_empty() { Orb::COLOURS.to_vec() } else { orbs };
            let count = number.unwrap_or(among.len());
            if all || !(1..=among.len()).contains(&count) {
                return Err(usage("colours:RBG, colours:5 or colours:RBGLD:4"));
            }
            Want::Colours { among, count }
        }
        _ => {
            let shape = name.parse().map_err(|_| GoalError::UnknownName)?;
            if number == Some(0) || all && number.is_some() {
                return Err(usage(&format!("{shape}, {shape}:R, {shape}:R:2 or {shape}:R:all")));
            }
            Want::Shape { shape, orb, count: (!all).then_some(number.unwrap_or(1)) }
        }
    })
}

impl FromStr for Goal {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let fault = |cause| RequestError::Goal { typed: text::excerpt(typed), cause }.into();
        parse(typed).map(Self).map_err(fault)
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let of = |orb: &Option<Orb>| orb.map(|orb| format!(":{orb}")).unwrap_or_default();
        match &self.0 {
            Want::Shape { shape, orb, count: Some(1) } => write!(f, "{shape}{}", of(orb)),
            Want::Shape { shape, orb, count: Some(n) } => write!(f, "{shape}{}:{n}", of(orb)),
            Want::Shape { shape, orb, count: None } => write!(f, "{shape}{}:all", of(orb)),
            Want::Connected { orb, orbs } => write!(f, "connected{}:{orbs}", of(orb)),
            Want::Combos { orb, count } => write!(f, "combos{}:{count}", of(orb)),
            Want::Exactly(count) => write!(f, "exactly:{count}"),
            Want::Colours { among, count } => {
                write!(
                    f,
                    "colours:{}:{count}",
                    among.iter().map(|o| o.letter()).collect::<String>()
                )
            }
            Want::Left(count) => write!(f, "left:{count}"),
        }
    }
}

text::serde_as_text!(Goal);
