//! Describes a board in small whole numbers, for the linear evaluator and the network.
//!
//! The board's best latent chain is played out, and what it leaves behind is described as closely
//! as the board itself: the leftovers are what a longer chain will be made of.

use crate::puyo::lanes::MAX_LANES;

/// A group of features: its name, how many there are, and a typical size.
pub(crate) struct FeatureGroup(pub &'static str, pub usize, pub f32);

/// The features, in the order in which they are written. A group of six has one for each column.
pub(crate) const GROUPS: [FeatureGroup; 35] = [
    FeatureGroup("colours", 1, 4.0),
    FeatureGroup("height", 6, 6.0),
    FeatureGroup("step", 5, 2.0),
    FeatureGroup("reachable_room", 1, 30.0),
    FeatureGroup("tall_columns", 1, 1.0),
    FeatureGroup("upright_links", 1, 8.0),
    FeatureGroup("level_links", 1, 6.0),
    FeatureGroup("threes", 1, 4.0),
    FeatureGroup("singles", 1, 10.0),
    FeatureGroup("one_off", 1, 8.0),
    FeatureGroup("two_off", 1, 8.0),
    FeatureGroup("garbage", 1, 8.0),
    FeatureGroup("links_by_column", 6, 4.0),
    FeatureGroup("links_by_need", 3, 5.0),
    FeatureGroup("triggers", 1, 1.5),
    FeatureGroup("links", 1, 6.0),
    FeatureGroup("need", 1, 1.5),
    FeatureGroup("trigger_column", 6, 0.5),
    FeatureGroup("trigger_row", 1, 5.0),
    FeatureGroup("trigger_well", 1, 2.0),
    FeatureGroup("score", 1, 20.0),
    FeatureGroup("surplus", 1, 3.0),
    FeatureGroup("last_pop", 6, 1.0),
    FeatureGroup("last_pop_row", 1, 2.0),
    FeatureGroup("untouched", 6, 2.0),
    FeatureGroup("left_height", 6, 3.0),
    FeatureGroup("left_upright_links", 1, 3.0),
    FeatureGroup("left_level_links", 1, 2.0),
    FeatureGroup("left_threes", 1, 1.0),
    FeatureGroup("left_singles", 1, 6.0),
    FeatureGroup("left_one_off", 1, 3.0),
    FeatureGroup("left_two_off", 1, 3.0),
    FeatureGroup("left_garbage", 1, 8.0),
    FeatureGroup("left_opening", 6, 1.0),
    FeatureGroup("left_links_by_column", 6, 1.0),
];

/// The features that follow `GROUPS` in a detailed description.
const DETAILS: [FeatureGroup; 19] = [
    FeatureGroup("buried_links", 1, 4.0),
    FeatureGroup("buried_depth", 1, 1.5),
    FeatureGroup("is_buried", 1, 0.5),
    FeatureGroup("other_colour_links", 1, 4.0),
    FeatureGroup("around_trigger", 4, 4.0),
    FeatureGroup("first_pop", 6, 1.0),
    FeatureGroup("first_pop_sides", 1, 1.5),
    FeatureGroup("first_pop_load", 1, 2.0),
    FeatureGroup("trigger_colour_on_top", 1, 2.0),
    FeatureGroup("top_group", 6, 1.5),
    FeatureGroup("top_matches", 1, 2.0),
    FeatureGroup("wells", 1, 2.0),
    FeatureGroup("peaks", 1, 2.0),
    FeatureGroup("tail_openings", 2, 1.0),
    FeatureGroup("left_most_of_a_colour", 1, 4.0),
    FeatureGroup("left_fours", 1, 2.0),
    FeatureGroup("left_trigger_colour", 1, 3.0),
    FeatureGroup("left_top_singles", 1, 3.0),
    FeatureGroup("left_deep_singles", 1, 3.0),
];

/// The features of a basic description, and of a detailed one.
pub(crate) const COUNT: usize = count(&GROUPS);
pub(crate) const DETAILED: usize = COUNT + count(&DETAILS);

/// How much a description tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    Basic,
    /// It has more features, and the chain that is played out may be one whose trigger is buried.
    Full,
}

impl Detail {
    /// For a network with this many inputs.
    pub(crate) fn of(inputs: usize) -> Self {
        if inputs == DETAILED { Self::Full } else { Self::Basic }
    }
}

const fn count(groups: &[FeatureGroup]) -> usize {
    let (mut count, mut group) = (0, 0);
    while group < groups.len() {
        count += groups[group].1;
        group += 1;
    }
    count
}

/// The place of the first feature of the group with this name.
pub(crate) const fn index(name: &str) -> usize {
    let (mut index, mut group) = (0, 0);
    while !GROUPS[group].0.eq_ignore_ascii_case(name) {
        index += GROUPS[group].1;
        group += 1;
    }
    index
}

/// The typical size of each feature.
pub(crate) fn typical() -> impl Iterator<Item = f32> {
    GROUPS
        .iter()
        .chain(&DETAILS)
        .flat_map(|&FeatureGroup(_, count, size)| std::iter::repeat_n(size, count))
}

/// Each feature of `MAX_LANES` boards.
#[repr(align(64))]
pub(crate) struct Block(pub [[u16; MAX_LANES]; DETAILED]);

/// The basic features of one board.
pub(crate) type Features = [u8; COUNT];

impl Block {
    pub(crate) fn of<const N: usize>(&self, lane: usize) -> [u8; N] {
        std::array::from_fn(|feature| self.0[feature][lane] as u8)
    }
}
