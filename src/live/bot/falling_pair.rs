//! The pair that is being played. A turn signal announced it, or it was found in mid-air.

use crate::base::clock::ms;
use crate::profile::Profile;

use crate::puyo::steer::Pose;
use crate::puyo::{Pair, VISIBLE};
use crate::tracker::Cause;
use crate::vision::Picture;
use crate::vision::falling::{Shape, Sighting};
use crate::vision::turn::{Signal, Turn};
use std::mem::discriminant;
use std::time::Duration;

#[derive(Clone, Debug)]
pub(super) struct FallingPair {
    /// The falling pair, then those known to follow.
    pub pairs: Vec<Pair>,
    pub cause: Cause,
    /// The turn's first frame.
    pub began: Duration,
    /// When the vote on the field began.
    pub noticed: Duration,
    /// From this time the pair answers the keys, and falls from `pose`.
    pub ready: Duration,
    pub pose: Pose,
    pub may_turn: bool,
    /// How many rows under the pair were already filled before it could have fallen that far.
    pub stacked: Option<usize>,
}

impl FallingPair {
    pub(super) fn dealt(
        Turn { at, signal, pairs }: Turn,
        profile: &Profile,
        now: Duration,
    ) -> Option<Self> {
        let (mut pose, mut ready) = (profile.rules.spawn(), at + ms(profile.turn.ready_ms));
        if signal == Signal::Spawn {
            pose.y = pose.y.min(VISIBLE as i32 - 1 + i32::from(pose.rot == 2));
            ready = at;
        }
        (!pairs.is_empty()).then(|| Self {
            pairs,
            cause: signal.into(),
            began: at,
            noticed: now,
            ready,
            pose,
            may_turn: true,
            stacked: None,
        })
    }

    /// `known` is what the pair should be, if no turn was missed.
    pub(super) fn sighted(
        seen: Sighting,
        known: Option<Pair>,
        next: &[Pair],
        profile: &Profile,
        at: Duration,
    ) -> Self {
        let shown = seen.pair().expect("the detector reports whole pairs");
        let swapped = Pair { axis: shown.child, child: shown.axis };
        let lying = matches!(seen.shape, Shape::Level { .. });
        // If the pair is not the known one, assume that nobody has turned it.
        let untouched = if profile.rules.spawn_rot >= 2 { swapped } else { shown };
        let known = known.filter(|&known| known == shown || known == swapped);
        let pair = known.unwrap_or(untouched);
        let pose = seen.poses(pair).next().expect("the pair has the colours that were seen");
        let may_turn =
            !lying || (!pair.is_double() && (known.is_some() || profile.rules.spawn_rot % 2 == 1));
        let pairs = [&[pair], next].concat();
        Self {
            pairs,
            cause: Cause::Sighted,
            began: at,
            noticed: at,
            ready: at,
            pose,
            may_turn,
            stacked: None,
        }
    }
}

/// Looks for a falling pair while none is being played.
#[derive(Default)]
pub(super) struct MidAirDetector {
    /// The first sighting of what is being followed, and the frames that have shown it since.
    following: Option<(Duration, Sighting, usize)>,
    /// Frames in a row that showed something else.
    misses: usize,
}

impl MidAirDetector {
    /// Pieces that a pop has left hanging fall much sooner than this, and much faster.
    const SHORTEST_WATCH: Duration = Duration::from_millis(120);

    /// A pair counts once it has been seen to sink, so never in a paused game.
    pub(super) fn watch(
        &mut self,
        at: Duration,
        picture: &Picture,
        lead: usize,
    ) -> Option<Sighting> {
        let seen = Sighting::anywhere(picture).filter(|seen| seen.pair().is_some());
        match (&mut self.following, seen) {
            (Some((since, first, frames)), Some(seen))
                if (first.x, first.shape) == (seen.x, seen.shape)
                    && first.y.wrapping_sub(seen.y) <= 2 =>
            {
                (*frames, self.misses) = (*frames + 1, 0);
                (*frames > lead && seen.y < first.y && at >= *since + Self::SHORTEST_WATCH)
                    .then_some(seen)
            }
            // A piece between two rows may be misread. The colours that most frames show are kept.
            (Some((_, first, frames)), Some(seen))
                if first.x == seen.x
                    && discriminant(&first.shape) == discriminant(&seen.shape)
                    && first.y.wrapping_sub(seen.y) <= 2
                    && *frames > 0 =>
            {
                *frames -= 1;
                None
            }
            (Some((.., frames)), _) if self.misses < lead.min(*frames) => {
                self.misses += 1;
                None
            }
            (following, seen) => {
                (*following, self.misses) = (seen.map(|seen| (at, seen, 0)), 0);
                None
            }
        }
    }
}
