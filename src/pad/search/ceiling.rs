//! What the counts of a board's orbs allow: which goals are out of reach, and the most that a
//! route can be worth. A search that reaches the ceiling need only look for shorter routes.

use super::problem::{Aim, CREDIT};
use crate::pad::goal::Want;
use crate::pad::{Board, Error, Most, Orb, Request, Rules, Shape, Size};
use std::collections::HashMap;

/// The orbs that a board has to make combos of.
pub(super) struct Stock {
    size: Size,
    min_match: usize,
    /// The kinds that have enough orbs to match, with their counts.
    pub kinds: Vec<(Orb, usize)>,
    /// Orbs that no route can clear.
    stuck: usize,
}

impl Stock {
    pub(super) fn new(board: &Board, rules: &Rules) -> Self {
        let matchable = Orb::KINDS.into_iter().filter(|orb| !rules.unmatchable.contains(orb));
        let counted = matchable.map(|orb| (orb, board.count(orb)));
        let kinds: Vec<_> = counted.filter(|&(_, count)| count >= rules.min_match).collect();
        let orbs = board.size().area() - board.count(Orb::Empty);
        let stuck = orbs - kinds.iter().map(|kind| kind.1).sum::<usize>();
        let may_blast = rules.bombs && board.count(Orb::Bomb) > 0;
        let stuck = if may_blast { 0 } else { stuck };
        Self { size: board.size(), min_match: rules.min_match, kinds, stuck }
    }

    /// How many combos of `orbs` each there are orbs for, in one kind or in any.
    pub(super) fn combos(&self, orb: Option<Orb>, orbs: usize) -> usize {
        let allowed = self.kinds.iter().filter(|kind| orb.is_none_or(|orb| orb == kind.0));
        allowed.map(|kind| kind.1 / orbs.max(self.min_match)).sum()
    }

    /// The parts that a goal asks for, those that there are orbs for, and why there are no more.
    pub(super) fn parts(&self, want: &Want) -> (usize, usize, String) {
        let short = |orb: Option<Orb>, orbs: usize| {
            let (room, orbs) = (self.combos(orb, orbs), orbs.max(self.min_match));
            let kind = orb.map_or("like-coloured", Orb::name);
            let cause = match room {
                0 => format!("it has fewer than {orbs} {kind} orbs that can match"),
                _ => format!("its {kind} orbs are enough for only {room} of {orbs} each"),
            };
            (room, cause)
        };
        let (asked, (room, cause)) = match *want {
            Want::Shape { shape, .. }
                if !shape.allows_more() && shape.orbs(self.size) < self.min_match =>
            {
                let least = self.min_match;
                (1, (0, format!("that shape is smaller than the minimum match of {least}")))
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
                (count, (room, format!("only {room} of those colours have enough orbs to match")))
            }
            Want::Left(most) => {
                let cause =
                    format!("{} of its orbs have too few of their kind to match", self.stuck);
                (1, (usize::from(self.stuck <= most), cause))
            }
        };
        (asked, room.min(asked), cause)
    }
}

/// Fails on a goal that there are too few orbs for, unless the request lets that pass.
pub(super) fn aims(stock: &Stock, request: &Request) -> Result<Vec<Aim>, Error> {
    let (mut aims, mut least) = (Vec::new(), Vec::new());
    for goal in &request.want {
        let (asked, parts, cause) = stock.parts(&goal.0);
        if parts < asked && !request.if_possible {
            return Err(Error::Unreachable { goal: format!("the goal {goal}"), cause });
        }
        let is_open_ended = matches!(goal.0, Want::Shape { count: None, .. });
        least.push(Aim { want: goal.0.clone(), parts: if is_open_ended { 1 } else { parts } });
        aims.push(Aim { want: goal.0.clone(), parts });
    }
    if !request.if_possible && value(stock, &pieces(stock, &least), request).is_none() {
        let goals: Vec<_> = request.want.iter().map(ToString::to_string).collect();
        return Err(Error::Unreachable {
            goal: format!("the goals {} together", goals.join(", ")),
            cause: "it has too few orbs for all those shapes".into(),
        });
    }
    Ok(aims)
}

/// The worth of meeting every aim and making the most of the orbs that remain.
pub(super) fn worth(stock: &Stock, aims: &[Aim], request: &Request) -> i32 {
    let value = value(stock, &pieces(stock, aims), request).or_else(|| value(stock, &[], request));
    let mut value = value.expect("no pieces need no orbs");
    for aim in aims {
        if let (Want::Exactly(count), 1, Most::Combos) = (&aim.want, aim.parts, request.most) {
            let dearest = stock.kinds.iter().map(|kind| request.weight(kind.0)).fold(0, i32::max);
            value = value.min(*count as i32 * dearest);
        }
    }
    aims.iter().map(|aim| aim.parts as i32).sum::<i32>() * CREDIT + value
}

/// A combo that the aims call for: its kind, if that is fixed, and its fewest orbs.
type Piece = (Option<Orb>, usize);

/// Combos that the aims call for, no two of which can be the same combo.
fn pieces(stock: &Stock, aims: &[Aim]) -> Vec<Piece> {
    let of_shape = |wanted: Shape| {
        let most = |kind: Option<Orb>| {
            let asks = |aim: &&Aim| matches!(aim.want, Want::Shape { shape, orb, .. } if shape == wanted && orb == kind);
            aims.iter().filter(asks).map(|aim| aim.parts).max().unwrap_or(0)
        };
        let orbs = wanted.orbs(stock.size).max(stock.min_match);
        let mut pieces: Vec<_> =
            Orb::KINDS.iter().flat_map(|&orb| vec![(Some(orb), orbs); most(Some(orb))]).collect();
        pieces.resize(pieces.len().max(most(None)), (None, orbs));
        pieces
    };
    // One combo can be a column and a row, or a short row and a four.
    let is_apart =
        |&shape: &Shape| !shape.allows_more() || shape == Shape::Row && stock.size.width() > 4;
    let (apart, others): (Vec<_>, Vec<_>) = Shape::ALL.into_iter().partition(is_apart);
    let connected = aims.iter().filter_map(|aim| match aim.want {
        Want::Connected { orb, orbs } => Some(vec![(orb, orbs.max(stock.min_match)); aim.parts]),
        _ => None,
    });
    let choices = [apart.into_iter().flat_map(of_shape).collect()].into_iter();
    let choices = choices.chain(others.into_iter().map(of_shape)).chain(connected);
    choices
        .max_by_key(|pieces| pieces.iter().map(|piece| piece.1).sum::<usize>())
        .unwrap_or_default()
}

/// The most value beside these pieces, over every way of giving them kinds; `None` if there is none.
fn value(stock: &Stock, pieces: &[Piece], request: &Request) -> Option<i32> {
    let weight = |kind: usize| request.weight(stock.kinds[kind].0);
    let by_orbs = request.most == Most::Orbs;
    // The best value so far, for each list of the orbs that the kinds have left.
    let mut ways = HashMap::from([(stock.kinds.iter().map(|kind| kind.1).collect::<Vec<_>>(), 0)]);
    for &(orb, orbs) in pieces {
        let mut further = HashMap::new();
        for (left, value) in ways {
            for kind in (0..left.len()).filter(|&kind| left[kind] >= orbs) {
                if orb.is_none_or(|orb| orb == stock.kinds[kind].0) {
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
    let units = |orbs: usize| (if by_orbs { orbs } else { orbs / stock.min_match }) as i32;
    let rest = |left: &[usize]| -> i32 {
        left.iter().enumerate().map(|(kind, &orbs)| weight(kind).max(0) * units(orbs)).sum()
    };
    ways.iter().map(|(left, value)| value + rest(left)).max()
}
