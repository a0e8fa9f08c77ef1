//! An evaluator that is a weighted sum of the features. Its values rank boards, but are not points.

use super::features::{Block, COUNT, FeatureGroup, GROUPS};
use crate::files::text;
use crate::puyo::lanes::{self, MAX_LANES};
use fearless_simd::{Level, Simd, dispatch, prelude::*};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub(crate) const LARGEST_WEIGHT: i16 = 500;

/// Weights by the name of their group of features. A group that is left out has weights of 0.
type Named = BTreeMap<String, Vec<i16>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Named", into = "Named")]
pub(crate) struct Linear(pub [i16; COUNT]);

/// Why stored numbers are not linear weights.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum LinearError {
    #[error("`{name}` takes a list of {count}, each from -{LARGEST_WEIGHT} to {LARGEST_WEIGHT}")]
    List { name: &'static str, count: usize },
    #[error("unknown feature `{typed}`; did you mean `{meant}`?")]
    Misspelt { typed: String, meant: &'static str },
    #[error("unknown feature `{typed}`; remove it")]
    Unknown { typed: String },
}

impl TryFrom<Named> for Linear {
    type Error = LinearError;

    fn try_from(mut named: Named) -> Result<Self, LinearError> {
        let mut all = Vec::new();
        for &FeatureGroup(name, count, _) in &GROUPS {
            let weights = named.remove(name).unwrap_or(vec![0; count]);
            if weights.len() != count
                || weights.iter().any(|weight| weight.unsigned_abs() > LARGEST_WEIGHT as u16)
            {
                return Err(LinearError::List { name, count });
            }
            all.extend(weights);
        }
        match named.keys().next() {
            None => Ok(Self(std::array::from_fn(|feature| all[feature]))),
            Some(key) => {
                let typed = text::excerpt(key);
                Err(match text::nearest(key, GROUPS.iter().map(|group| group.0)) {
                    Some(meant) => LinearError::Misspelt { typed, meant },
                    None => LinearError::Unknown { typed },
                })
            }
        }
    }
}

impl From<Linear> for Named {
    fn from(linear: Linear) -> Self {
        linear.groups().map(|(name, weights)| (name.into(), weights.into())).collect()
    }
}

impl Linear {
    pub(super) fn groups(&self) -> impl Iterator<Item = (&'static str, &[i16])> {
        GROUPS.iter().scan(0, |at, &FeatureGroup(name, count, _)| {
            *at += count;
            Some((name, &self.0[*at - count..*at]))
        })
    }

    pub(super) fn rate(&self, level: Level, block: &Block, values: &mut [u16]) {
        dispatch!(level, simd => self.rate_with(simd, block, values));
    }

    #[inline(always)]
    fn rate_with<S: Simd>(&self, simd: S, block: &Block, values: &mut [u16]) {
        for lane in (0..MAX_LANES).step_by(lanes::count::<S>()) {
            let mut sum = S::i16s::splat(simd, 0);
            for (&weight, feature) in self.0.iter().zip(&block.0) {
                sum = sum.saturating_add(lanes::load(simd, feature, lane).cast_signed() * weight);
            }
            lanes::store::<S>(sum.cast_unsigned() ^ 0x8000, values, lane);
        }
    }
}
