//! Finds the field and the NEXT boxes in a game that has never been seen, by what the keys do.
//!
//! Swinging the pair from wall to wall shows the columns, and tells our field from a rival's.
//! Stacking pairs by the walls shows the rows. NEXT is wherever each pair showed before it came.

mod blobs;
mod boxes;
mod columns;
mod drops;
mod rows;
mod still;

use super::{ProbeError, Prober};
use crate::devices::keys::Button;
use crate::vision::{Frame, Layout, Rect};
use drops::Dropper;
use std::time::Duration;
use still::Camera;

/// Pairs to drop before NEXT is looked for, before one box will do, and before giving up.
const FEWEST_DROPS: usize = 6;
const DROPS_FOR_ONE_BOX: usize = 7;
const MOST_DROPS: usize = 10;

pub(super) struct Found {
    pub layout: Layout,
    /// Steady frames of the game, in order.
    pub frames: Vec<Frame>,
    /// How many pairs were dropped.
    pub pairs: usize,
    /// A hold that the game notices.
    pub hold: Duration,
}

/// `turn` is a button that turns the pair.
pub(super) fn find(prober: &mut Prober, turn: Button) -> Result<Found, ProbeError> {
    prober.say("Moving the pair from wall to wall, to find the field");
    let mut camera = Camera::new(prober)?;
    let (columns, hold) = columns::find(&mut camera)?;
    tracing::debug!(?columns, ?hold, "found");
    camera.prober.say("Stacking pairs by the walls, to find the rows and NEXT");
    let mut dropper = Dropper::new(&mut camera, columns, hold, turn)?;
    let mut missing = "field's floor";
    for pairs in 1..=MOST_DROPS {
        dropper.drop_one(&mut camera)?;
        if pairs < FEWEST_DROPS {
            continue;
        }
        let Some(field) = rows::field(&dropper) else { continue };
        let next = boxes::find(&dropper.falls, field, pairs >= DROPS_FOR_ONE_BOX);
        tracing::debug!(?field, ?next, pairs, "found");
        missing = "NEXT box";
        if next.len() == 2 || (next.len() == 1 && pairs >= DROPS_FOR_ONE_BOX) {
            let enlarged = |rect: Rect| camera.enlarged(rect);
            let layout =
                Layout::new(camera.size, enlarged(field), next.into_iter().map(enlarged).collect());
            layout.check().map_err(|_| ProbeError::NotFound("field"))?;
            return Ok(Found { layout, frames: camera.kept, pairs, hold });
        }
    }
    Err(ProbeError::NotFound(missing))
}
