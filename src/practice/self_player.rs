//! Plays the practice game from its state, with no screen, so that tests can record it in any skin.

use super::game::{Handling, Phase};
use super::steering::buttons_toward;
use super::{Buttons, PracticeGame};
use crate::base::random::Random;
use crate::planner::{Budget, Planner, Position, Preset};
use crate::puyo::Placement;

/// The longest that the player thinks before the first key, in frames.
const LONGEST_THOUGHT: usize = 20;

pub(crate) struct SelfPlayer {
    planner: Planner,
    handling: Handling,
    random: Random,
    /// The share of moves that are made at random. They fill the field, and lose games.
    careless: f32,
    /// Where the falling pair is to go, and its age at the first key.
    aim: Option<(Placement, u32)>,
}

impl SelfPlayer {
    /// The player builds chains, and fires any of `links` or more.
    pub(crate) fn new(handling: Handling, links: u32, careless: f32, seed: u64) -> Self {
        // A frozen preset, so that the tests' games stay the same when the planner improves.
        let mut preset =
            Preset::from_toml(include_str!("../../tests/fixtures/fast-v1.toml")).unwrap();
        preset.fire_chain = Some(links);
        let (planner, random) = (Planner::new(preset, 1), Random::new(seed));
        Self { planner, handling, random, careless, aim: None }
    }

    fn choose(&mut self, game: &PracticeGame) -> Placement {
        let position = Position::under(self.handling.rules(), game.board, &game.pairs[..2]);
        if self.random.chance(self.careless) {
            return self.random.pick(&position.allowed.iter().collect::<Vec<_>>());
        }
        self.planner.plan(&position, Budget::nodes(3000)).unwrap().placement
    }

    /// The keys for the game's next frame.
    pub(crate) fn buttons(&mut self, game: &PracticeGame) -> Buttons {
        let Phase::Falling { .. } = game.phase else {
            self.aim = None;
            let start = matches!(game.phase, Phase::Over { .. }) && self.random.chance(0.01);
            return Buttons { start, ..Buttons::default() };
        };
        let (aim, from) = self.aim.unwrap_or_else(|| {
            (self.choose(game), game.age + self.random.below(LONGEST_THOUGHT) as u32)
        });
        self.aim = Some((aim, from));
        buttons_toward(game, aim, from)
    }
}
