//! Queues of pairs: as the real games deal them, and as files list them.

use super::{Colour, Pair};
use crate::files::text;

/// The pairs of one game, repeated when used up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Queue {
    pub id: u64,
    pairs: Vec<Pair>,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum QueueError {
    #[error("line {line}: `{word}` is not an id; start each line with a whole number, then pairs")]
    Id { line: usize, word: String },
    #[error("line {line}: {source}")]
    Pair { line: usize, source: super::Error },
    #[error("line {line}: there are no pairs after the id; write them as in `7 RG BB YR`")]
    NoPairs { line: usize },
    #[error("line {line}: the id {id} is used twice; give each queue its own")]
    Repeated { line: usize, id: u64 },
    #[error("there are no queues; write one a line, as in `7 RG BB YR`")]
    Empty,
}

impl Queue {
    /// The 128 pairs that the games from 20th Anniversary on deal for a seed, in 3 to 5 colours.
    pub(crate) fn dealt(seed: u16, colours: usize) -> Self {
        const NAMES: [Colour; 5] =
            [Colour::Red, Colour::Yellow, Colour::Green, Colour::Blue, Colour::Purple];
        let mut state = u32::from(seed);
        let mut draw = |bits: u32| {
            state = state.wrapping_mul(0x5D58_8B65).wrapping_add(0x0026_9EC3);
            (state >> (32 - bits)) as usize
        };
        // The game spends five draws on choosing which colours to show.
        for _ in 0..5 {
            draw(1);
        }
        let pools = [3, 4, 5].map(|count| {
            let mut pool: Vec<Colour> = (0..256).map(|place| NAMES[place % count]).collect();
            for bits in 4..=6 {
                let block = 1 << bits;
                for left in (0..256 - block).step_by(block) {
                    for _ in 0..block / 2 {
                        pool.swap(left + draw(bits), left + block + draw(bits));
                    }
                }
            }
            pool
        });
        let pieces = [&pools[0][..4], &pools[colours.clamp(3, 5) - 3][4..]].concat();
        let pairs = pieces.chunks(2).map(|two| Pair { axis: two[0], child: two[1] }).collect();
        Self { id: seed.into(), pairs }
    }

    /// `None` if there are no pairs.
    pub(crate) fn listed(id: u64, pairs: Vec<Pair>) -> Option<Self> {
        (!pairs.is_empty()).then_some(Self { id, pairs })
    }

    /// The same pair on every turn.
    pub(super) fn only(pair: Pair) -> Self {
        Self { id: 0, pairs: vec![pair] }
    }

    pub(crate) fn get(&self, turn: usize) -> Pair {
        self.pairs[turn % self.pairs.len()]
    }

    /// The `count` pairs that a player sees on a turn, the falling one first.
    pub(crate) fn visible(&self, turn: usize, count: usize) -> Vec<Pair> {
        (turn..turn + count).map(|turn| self.get(turn)).collect()
    }

    /// Reads one queue a line: an id, then pairs. Blank lines and `#` comments are skipped.
    pub(crate) fn parse_all(text: &str) -> Result<Vec<Self>, QueueError> {
        let mut queues = Vec::new();
        let mut ids = std::collections::HashSet::new();
        for (line, content) in (1..).zip(text::plain(text).lines()) {
            let content = content.split('#').next().unwrap_or_default();
            let mut words = text::words(content);
            let Some(word) = words.next() else { continue };
            let id =
                word.parse().map_err(|_| QueueError::Id { line, word: text::excerpt(word) })?;
            let pairs = words.map(str::parse).collect::<Result<Vec<Pair>, _>>();
            let pairs = pairs.map_err(|source| QueueError::Pair { line, source })?;
            queues.push(Self::listed(id, pairs).ok_or(QueueError::NoPairs { line })?);
            if !ids.insert(id) {
                return Err(QueueError::Repeated { line, id });
            }
        }
        if queues.is_empty() { Err(QueueError::Empty) } else { Ok(queues) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    #[ignore = "needs ../shared"]
    fn dealing_matches_the_real_game() {
        let text = crate::base::testing::shared("puyo/queues.txt");
        for queue in Queue::parse_all(&text).unwrap().iter().take(50) {
            assert_eq!(&Queue::dealt(queue.id as u16, 4), queue);
        }
    }

    #[test]
    fn a_dealt_queue_has_its_colours_and_opens_with_at_most_three() {
        for colours in 3..=5 {
            let queue = Queue::dealt(9, colours);
            let count = |pairs| {
                let seen = queue.visible(0, pairs).into_iter().flat_map(Pair::colours);
                seen.collect::<HashSet<_>>().len()
            };
            assert_eq!(count(128), colours);
            assert!(count(2) <= 3);
        }
    }

    #[test]
    fn files_read_as_people_save_them() {
        let clean = Queue::parse_all("7 RG BB\n8 YY").unwrap();
        assert_eq!(Queue::parse_all("# mine\n\n７,rg,bb,\n8\tYY # short\n").unwrap(), clean);
        assert!(matches!(Queue::parse_all("7 RG\n8 RX"), Err(QueueError::Pair { line: 2, .. })));
        assert!(matches!(Queue::parse_all("RG BB"), Err(QueueError::Id { line: 1, .. })));
        assert_eq!(Queue::parse_all("1 RG\n1 BB"), Err(QueueError::Repeated { line: 2, id: 1 }));
    }

    proptest::proptest! {
        #![proptest_config(crate::base::testing::seeded(500))]

        #[test]
        fn whatever_is_read_from_a_mangled_file_can_be_played_and_written_again(
            text in crate::base::testing::mangled("# two\n7 RG BB YR\n18,PP,GY\n"),
        ) {
            for queue in Queue::parse_all(&text).unwrap_or_default() {
                let pairs: Vec<_> = queue.pairs.iter().map(Pair::to_string).collect();
                proptest::prop_assert_eq!(queue.get(pairs.len()), queue.get(0));
                let written = format!("{} {}", queue.id, pairs.join(" "));
                proptest::prop_assert_eq!(Queue::parse_all(&written), Ok(vec![queue]));
            }
        }
    }
}
