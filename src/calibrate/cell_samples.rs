//! All that setup keeps of a picture: the samples of each cell.

use crate::puyo::{VISIBLE, WIDTH};
use crate::vision::patch::{Patch, patch};
use crate::vision::{Frame, Layout, LayoutError};

/// The samples of every cell of one picture.
#[derive(Clone)]
pub(crate) struct CellSamples {
    pub(super) field: Box<[[Patch; VISIBLE]; WIDTH]>,
    /// Each NEXT box's axis and child.
    pub(super) next: Vec<[Patch; 2]>,
}

impl CellSamples {
    pub(crate) fn of(frame: &Frame, layout: &Layout) -> Result<Self, LayoutError> {
        let layout = layout.resized([frame.width(), frame.height()])?;
        let field =
            std::array::from_fn(|x| std::array::from_fn(|y| patch(frame, layout.cell(x, y))));
        let next = layout.previews().map(|halves| halves.map(|half| patch(frame, half))).collect();
        Ok(Self { field: Box::new(field), next })
    }
}
