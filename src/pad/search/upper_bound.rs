//! What the counts of a board's orbs allow: which goals are out of reach, and the highest score that
//! a route can have. A search that reaches this upper bound need only look for shorter routes.

use crate::pad::goal::Want;
use crate::pad::{Board, Error, Most, Orb, Request, Rules, Shape, Shortage, Size};
use std::collections::HashMap;

/// What one part of a goal adds to a board's score: more than any combos or orbs can.
pub(super) const GOAL_PART_SCORE: i32 = 1024;

/// A goal, with the count of its parts that this board has the orbs for. `row:R:2` has two parts.
pub(super) struct CountedGoal {
    pub want: Want,
    pub parts: usize,
}

/// The orbs that a board has to make combos of.
pub(super) struct OrbCounts {
    size: Size,
    min_match: usize,
    /// The kinds that have enough orbs to match, with their counts.
    pub kinds: Vec<(Orb, usize)>,
    /// Orbs that no route can clear.
    stuck: usize,
}

impl OrbCounts {
    pub(super) fn new(board: &Board, rules: &Rules) -> Self {
        let matchable = Orb::KINDS.into_iter().filter(|orb| !rules.unmatchable.contains(orb));
        let counted = matchable.map(|orb| (orb, board.count(orb)));
        let kinds: Vec<_> = counted.filter(|&(_, count)| count >= rules.min_match).collect();
        let orbs = board.size().area() - board.count(Orb::Empty);
        let stuck = orbs - kinds.iter().map(|kind| kind.1).sum::<usize>();
        let stuck = if rules.bombs { 0 } else { stuck };
        Self { size: board.size(), min_match: rules.min_match, kinds, stuck }
    }

    /// How many combos of `orbs` each there are orbs for, in one kind or in any.
    pub(super) fn combos(&self, orb: Option<Orb>, orbs: usize) -> usize {
        let allowed = self.kinds.iter().filter(|kind| orb.is_none_or(|orb| orb == kind.0));
        allowed.map(|kind| kind.1 / orbs.max(self.min_match)).sum()
    }

    /// The parts that a goal asks for, those that there are orbs for, and why there are no more.
    pub(super) fn parts(&self, want: &Want) -> (usize, usize, Shortage) {
        let short = |orb: Option<Orb>, orbs: usize| {
            let (room, orbs) = (self.combos(orb, orbs), orbs.max(self.min_match));
            let cause = match room {
                0 => Shortage::TooFewOrbs { orb, orbs },
                _ => Shortage::TooFewCombos { orb, orbs, combos: room },
            };
            (room, cause)
        };
        let (asked, (room, cause)) = match *want {
            Want::Shape { shape, .. }
                if !shape.allows_more() && shape.orbs(self.size) < self.min_match =>
            {
                (1, (0, Shortage::BelowMinimumMatch(self.min_match)))
            }
            Want::Shape { shape, orb, count } => {
                let (room, cause) = short(orb, shape.orbs(self.size));
                (count.unwrap_or(room.max(1)), (room, cause))
            }
            Want::Connected { orb, orbs } => (1, short(orb, orbs)),
            Want::Combos { orb, count } => (count, short(orb, 3)),
            Want::Exactly(count) => {
                let (room, cause) = short(None, 3);
                (1, (usize::from(count <= room), cause))
            }
            Want::Colours { ref among, count } => {
                let room = self.kinds.iter().filter(|kind| among.contains(&kind.0)).count();
                (count, (room, Shortage::TooFewColours(room)))
            }
            Want::Left(most) => {
                (1, (usize::from(self.stuck <= most), Shortage::Unclearable(self.stuck)))
            }
        };
        (asked, room.min(asked), cause)
    }
}

/// Fails on a goal that there are too few orbs for, unless the request has `if_possible`.
pub(super) fn goals(counts: &OrbCounts, request: &Request) -> Result<Vec<CountedGoal>, Error> {
    let (mut goals, mut least) = (Vec::new(), Vec::new());
    for goal in &request.want {
        let (asked, parts, cause) = counts.parts(&goal.0);
        if parts < asked && !request.if_possible {
            return Err(Error::Unreachable { goal: format!("the goal {goal}"), cause });
        }
        let is_open_ended = matches!(goal.0, Want::Shape { count: None, .. });
        least.push(CountedGoal {
            want: goal.0.clone(),
            parts: if is_open_ended { 1 } else { parts },
        });
        goals.push(CountedGoal { want: goal.0.clone(), parts });
    }
    if !request.if_possible && value(counts, &required(counts, &least), request).is_none() {
        let names: Vec<_> = request.want.iter().map(ToString::to_string).collect();
        return Err(Error::Unreachable {
            goal: format!("the goals {} together", names.join(", ")),
            cause: Shortage::TooManyShapes,
        });
    }
    Ok(goals)
}

/// The score for meeting every goal and making the most of the orbs that remain.
pub(super) fn score(counts: &OrbCounts, goals: &[CountedGoal], request: &Request) -> i32 {
    let value =
        value(counts, &required(counts, goals), request).or_else(|| value(counts, &[], request));
    let mut value = value.expect("a board with no required combos always has a value");
    for goal in goals {
        if let (Want::Exactly(count), 1, Most::Combos) = (&goal.want, goal.parts, request.most) {
            let highest = counts.kinds.iter().map(|kind| request.weight(kind.0)).fold(0, i32::max);
            value = value.min(*count as i32 * highest);
        }
    }
    goals.iter().map(|goal| goal.parts as i32).sum::<i32>() * GOAL_PART_SCORE + value
}

/// A combo that the goals call for: its kind, if that is fixed, and its fewest orbs.
type RequiredCombo = (Option<Orb>, usize);

/// Combos that the goals call for, no two of which can be the same combo.
fn required(counts: &OrbCounts, goals: &[CountedGoal]) -> Vec<RequiredCombo> {
    let of_shape = |wanted: Shape| {
        let most = |kind: Option<Orb>| {
            let asks = |goal: &&CountedGoal| matches!(goal.want, Want::Shape { shape, orb, .. } if shape == wanted && orb == kind);
            goals.iter().filter(asks).map(|goal| goal.parts).max().unwrap_or(0)
        };
        let orbs = wanted.orbs(counts.size).max(counts.min_match);
        let mut required: Vec<_> =
            Orb::KINDS.iter().flat_map(|&orb| vec![(Some(orb), orbs); most(Some(orb))]).collect();
        required.resize(required.len().max(most(None)), (None, orbs));
        required
    };
    // One combo can be a column and a row, or a short row and a four.
    let is_apart =
        |&shape: &Shape| !shape.allows_more() || shape == Shape::Row && counts.size.width() > 4;
    let (apart, others): (Vec<_>, Vec<_>) = Shape::ALL.into_iter().partition(is_apart);
    let connected = goals.iter().filter_map(|goal| match goal.want {
        Want::Connected { orb, orbs } => Some(vec![(orb, orbs.max(counts.min_match)); goal.parts]),
        _ => None,
    });
    let choices = [apart.into_iter().flat_map(of_shape).collect()].into_iter();
    let choices = choices.chain(others.into_iter().map(of_shape)).chain(connected);
    choices
        .max_by_key(|required| required.iter().map(|piece| piece.1).sum::<usize>())
        .unwrap_or_default()
}

/// The highest value of a board that makes the `required` combos, over every choice of their kinds.
/// `None` if the board has too few orbs for them.
fn value(counts: &OrbCounts, required: &[RequiredCombo], request: &Request) -> Option<i32> {
    let weight = |kind: usize| request.weight(counts.kinds[kind].0);
    let by_orbs = request.most == Most::Orbs;
    // The best value so far, for each list of the orbs that the kinds have left.
    let mut ways = HashMap::from([(counts.kinds.iter().map(|kind| kind.1).collect::<Vec<_>>(), 0)]);
    for &(orb, orbs) in required {
        let mut further = HashMap::new();
        for (left, value) in ways {
            for kind in (0..left.len()).filter(|&kind| left[kind] >= orbs) {
                if orb.is_none_or(|orb| orb == counts.kinds[kind].0) {
                    let mut left = left.clone();
                    left[kind] -= orbs;
                    let best = further.entry(left).or_insert(i32::MIN);
                    *best =
                        (value + weight(kind) * if by_orbs { orbs as i32 } else { 1 }).max(*best);
                }
            }
        }
        ways = further;
    }
    let units = |orbs: usize| (if by_orbs { orbs } else { orbs / counts.min_match }) as i32;
    let rest = |left: &[usize]| -> i32 {
        left.iter().enumerate().map(|(kind, &orbs)| weight(kind).max(0) * units(orbs)).sum()
    };
    ways.iter().map(|(left, value)| value + rest(left)).max()
}
