//! The network as it is stored and trained, in floating point.

use crate::planner::eval::features;
use serde::{Deserialize, Serialize};

/// The first layer is made of groups of this many units.
pub(crate) const UNITS_PER_GROUP: usize = 48;
pub(super) const MOST_UNITS: usize = 8 * UNITS_PER_GROUP;
pub(crate) const SECOND: usize = 16;
/// The points that an output of 1 stands for.
pub(crate) const OUTPUT_POINTS: f32 = 16384.0;

/// One layer: a row of weights for each input, and a last row of biases.
pub(crate) type Layer = Vec<Vec<f32>>;

/// The inputs and outputs of each layer, with this many features, and units in the first layer.
pub(crate) fn shape(inputs: usize, units: usize) -> [(usize, usize); 3] {
    [(inputs, units), (units, SECOND), (SECOND, 1)]
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the first layer has {0} units, not a multiple of {UNITS_PER_GROUP} up to {MOST_UNITS}")]
pub(crate) struct UnitsError(usize);

/// Why stored numbers are not a network.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LayersError {
    #[error("{0}; make the file again with `rensaku puyo train`")]
    Units(#[from] UnitsError),
    #[error(
        "layer {number} must have {rows} rows of {outputs} numbers; make the file again with `rensaku puyo train`"
    )]
    Shape { number: usize, rows: usize, outputs: usize },
}

/// Fails unless the first layer can have this many units.
pub(crate) fn check_units(units: usize) -> Result<(), UnitsError> {
    let fits = units.is_multiple_of(UNITS_PER_GROUP) && (1..=MOST_UNITS).contains(&units);
    if fits { Ok(()) } else { Err(UnitsError(units)) }
}

/// The network as it is stored. An input is a feature divided by its typical size, less one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[Layer; 3]")]
pub(crate) struct Layers(pub [Layer; 3]);

impl Layers {
    /// The units in the first layer.
    pub(crate) fn units(&self) -> usize {
        self.0[0].first().map_or(0, Vec::len)
    }

    /// The features that it takes.
    pub(crate) fn inputs(&self) -> usize {
        if self.0[0].len() == features::DETAILED + 1 { features::DETAILED } else { features::COUNT }
    }
}

impl TryFrom<[Layer; 3]> for Layers {
    type Error = LayersError;

    fn try_from(layers: [Layer; 3]) -> Result<Self, LayersError> {
        let layers = Self(layers);
        let units = layers.units();
        check_units(units)?;
        check_shape(&layers.0, &shape(layers.inputs(), units)).map(|()| layers)
    }
}

/// Fails unless each layer has these inputs and outputs, and only finite weights.
pub(crate) fn check_shape(layers: &[Layer], shape: &[(usize, usize)]) -> Result<(), LayersError> {
    for (number, (layer, &(inputs, outputs))) in (1..).zip(layers.iter().zip(shape)) {
        let sound = |row: &Vec<f32>| row.len() == outputs && row.iter().all(|w| w.is_finite());
        if layer.len() != inputs + 1 || !layer.iter().all(sound) {
            return Err(LayersError::Shape { number, rows: inputs + 1, outputs });
        }
    }
    Ok(())
}
