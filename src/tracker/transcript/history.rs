//! What a hypothesis says has happened. Hypotheses with a common past share it.

use crate::puyo::{Board, Pair, Placement};
use crate::vision::Picture;
use std::rc::Rc;
use std::time::Duration;

/// A pair came down. Which of its pieces is the axis is decided later.
#[derive(Clone, Debug)]
pub(super) struct Landed {
    /// When the field came to rest before it, and when it landed.
    pub began: Duration,
    pub at: Duration,
    pub before: Board,
    pub pair: Pair,
    pub placement: Placement,
    /// The pair that had left NEXT since the move before, and the pair that NEXT showed then.
    pub dealt: Option<Pair>,
    pub next: Option<Pair>,
    pub read: Picture,
}

/// How a stretch of play that the rules explain begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Start {
    /// On an empty field.
    Round,
    /// The recording begins in the middle of a round.
    MidRound,
    /// The field changed in a way that no move explains, and was read afresh.
    Unexplained,
}

#[derive(Clone, Debug)]
pub(super) enum Event {
    Started(Duration, Start),
    Landed(Landed),
    /// Play was lost from sight when this many steps of the last move's chain had popped.
    Interrupted {
        steps: usize,
    },
}

/// A list of events, the latest first.
#[derive(Clone, Default)]
pub(super) struct History(Option<Rc<(Event, History)>>);

impl History {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn has_just_started(&self) -> bool {
        matches!(self.0.as_deref(), Some((Event::Started(..), _)))
    }

    pub(super) fn with(&self, event: Event) -> Self {
        Self(Some(Rc::new((event, self.clone()))))
    }

    /// The earliest first.
    pub(super) fn events(&self) -> Vec<&Event> {
        let nodes = std::iter::successors(self.0.as_deref(), |node| node.1.0.as_deref());
        let mut events: Vec<_> = nodes.map(|node| &node.0).collect();
        events.reverse();
        events
    }
}

/// Dropping hours of events by recursion would overflow the stack.
impl Drop for History {
    fn drop(&mut self) {
        while let Some((_, mut earlier)) = self.0.take().and_then(Rc::into_inner) {
            self.0 = earlier.0.take();
        }
    }
}
