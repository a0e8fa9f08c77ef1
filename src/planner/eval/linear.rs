//! An evaluator that is a weighted sum of the features. Its values rank boards, but are not points.

use super::features::{Block, COUNT, GROUPS, Group};
use crate::files::text;
use crate::puyo::lanes::{self, MAX_LANES};
use fearless_simd::{Level, Simd, dispatch, prelude::*};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub(crate) const LARGEST_WEIGHT: i16 = 500;

/// Weights by the name of their run of features. A run that is left out weighs nothing.
type Named = BTreeMap<String, Vec<i16>>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Named", into = "Named")]
pub(crate) struct Linear(pub [i16; COUNT]);

impl TryFrom<Named> for Linear {
    type Error = String;

    fn try_from(mut named: Named) -> Result<Self, String> {
        let mut all = Vec::new();
        for &Group(name, count, _) in &GROUPS {
            let weights = named.remove(name).unwrap_or(vec![0; count]);
            if weights.len() != count
                || weights.iter().any(|weight| weight.unsigned_abs() > LARGEST_WEIGHT as u16)
            {
                return Err(format!(
                    "`{name}` takes a list of {count}, each from -{LARGEST_WEIGHT} to {LARGEST_WEIGHT}"
                ));
            }
            all.extend(weights);
        }
        match named.keys().next() {
            None => Ok(Self(std::array::from_fn(|feature| all[feature]))),
            Some(key) => {
                let meant = text::nearest(key, GROUPS.iter().map(|group| group.0));
                let fix =
                    meant.map_or("remove it".into(), |meant| format!("did you mean `{meant}`?"));
                Err(format!("unknown feature `{}`; {fix}", text::excerpt(key)))
            }
        }
    }
}

impl From<Linear> for Named {
    fn from(linear: Linear) -> Self {
        linear.runs().map(|(name, weights)| (name.into(), weights.into())).collect()
    }
}

impl Linear {
    pub(super) fn runs(&self) -> impl Iterator<Item = (&'static str, &[i16])> {
        GROUPS.iter().scan(0, |at, &Group(name, count, _)| {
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
