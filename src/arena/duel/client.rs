//! Plays in puyoai's server: follows both players through the requests, and answers with moves.

use super::message::{PlayerFrame, Request, Response};
use crate::planner::{Budget, Planner, Position};
use crate::puyo::versus::{Progress, RunningChain, Situation, Trays, VersusRules, timing};
use crate::puyo::{Board, Cell, Pair, Placement, Resolution, Rules, VISIBLE, WIDTH};
use std::collections::BTreeMap;

/// The server refuses some climbs that Tsu allows, and a piece in row 14 would stay there for good.
const RULES: Rules = Rules { climbs: false, overflow: false, ..Rules::TSU };

/// One player, as far as the requests tell.
#[derive(Default)]
struct Followed {
    /// With the hidden row, and after any chain that is running.
    board: Board,
    /// The pairs that have locked.
    turn: usize,
    is_falling: bool,
    /// The frame at which the latest pair appeared, or at which the next one should.
    pair_at: u32,
    chain: Option<RunningChain>,
    /// The garbage that has fallen since the last pair locked.
    fallen: u32,
    score: u32,
}

/// What the requests of one game have told.
struct Follower {
    /// The client itself, and then its opponent.
    players: [Followed; 2],
    trays: Trays,
    /// The pairs that either NEXT has shown, by their place in the queue.
    queue: BTreeMap<usize, Pair>,
    /// The field with the client's latest pair where it was sent.
    intended: Option<Board>,
}

/// `shown`, with the pieces that the hidden row of `known` has over its full columns. A column that
/// this much garbage may have filled to the hidden row is taken to be filled.
fn with_hidden_row(mut shown: Board, known: &Board, garbage: u32) -> Board {
    for x in 0..WIDTH {
        let most = known.height(x) + garbage.div_ceil(WIDTH as u32) as usize;
        if shown.height(x) == VISIBLE && most > VISIBLE {
            let hidden = known.get(x, VISIBLE);
            shown.push(x, if hidden == Cell::Empty { Cell::Garbage } else { hidden });
        }
    }
    shown
}

impl Follower {
    fn new() -> Self {
        let trays = Trays::new(VersusRules::Puyoai);
        Self { players: Default::default(), trays, queue: BTreeMap::new(), intended: None }
    }

    fn watch(&mut self, request: &Request) {
        for (side, frame) in request.players.iter().enumerate() {
            self.follow_turn(side, frame, request.id);
            self.follow_score(side, frame, request.id);
        }
        for (side, frame) in request.players.iter().enumerate() {
            self.follow_tray(side, frame);
        }
    }

    fn follow_turn(&mut self, side: usize, frame: &PlayerFrame, now: u32) {
        let player = &mut self.players[side];
        let is_dealt = frame.events.contains('D');
        if let Some(chain) = player.chain.take_if(|chain| now >= chain.ends || is_dealt) {
            self.trays.end_chain(side, chain.is_all_clear);
            let falling = self.trays.over[side].ready.min(self.trays.rules.largest_fall());
            player.pair_at = now + timing::garbage_fall(&player.board, falling) + timing::DEALING;
        }
        if is_dealt {
            let fallen = std::mem::take(&mut player.fallen);
            player.board = with_hidden_row(frame.field, &player.board, fallen);
            (player.is_falling, player.pair_at) = (true, now);
        }
        if !player.is_falling {
            return;
        }
        let places = (player.turn..).zip(&frame.pairs);
        self.queue.extend(places.filter_map(|(place, pair)| Some((place, (*pair)?))));
        if frame.events.contains('G') {
            let intended = self.intended.filter(|_| side == 0);
            let landed = with_hidden_row(frame.field, &intended.unwrap_or(player.board), 0);
            let resolution = Resolution::of(landed, &RULES);
            let first_pop = now + timing::landing_of(&player.board, &landed);
            player.chain = Some(RunningChain::new(&resolution, self.trays.rules, first_pop));
            (player.board, player.is_falling) = (resolution.after, false);
            player.turn += 1;
        }
    }

    fn follow_score(&mut self, side: usize, frame: &PlayerFrame, now: u32) {
        let player = &mut self.players[side];
        let gained = frame.score.saturating_sub(std::mem::replace(&mut player.score, frame.score));
        if frame.events.contains('E') {
            let step = player.chain.as_mut().and_then(|chain| chain.pop_at(now));
            self.trays.pop(side, step.unwrap_or(gained), now);
        } else {
            self.trays.add_drop_points(side, gained);
        }
    }

    /// The server tells only each tray's total. Whatever that has lost beyond our count has fallen.
    fn follow_tray(&mut self, side: usize, frame: &PlayerFrame) {
        let tray = &mut self.trays.over[side];
        let fallen = tray.total().saturating_sub(frame.tray).min(tray.ready);
        self.players[side].fallen = self.players[side].fallen.saturating_add(fallen);
        tray.ready = (tray.ready - fallen).min(frame.tray);
        tray.waiting = frame.tray - tray.ready;
        if self.players[1 - side].chain.is_none() {
            tray.release();
        }
    }

    fn pairs(&self, side: usize) -> Vec<Pair> {
        let places = self.players[side].turn..;
        places.take(3).map_while(|place| self.queue.get(&place).copied()).collect()
    }

    fn position(&self, now: u32) -> Position {
        let [own, other] = &self.players;
        let progress =
            other.chain.as_ref().map_or(Progress::PairAt(other.pair_at), Progress::Locked);
        let mut board = other.board;
        // Garbage that is on its way down doesn't show yet.
        let falling = (other.fallen as usize).min(WIDTH * VISIBLE);
        (0..WIDTH).cycle().take(falling).for_each(|x| board.push(x, Cell::Garbage));
        let versus = Situation::of(self.trays, 0, now, (board, &self.pairs(1)), progress);
        Position { versus: Some(versus), ..Position::under(RULES, own.board, &self.pairs(0)) }
    }
}

pub(crate) struct Client {
    planner: Planner,
    budget: Budget,
    /// The frames that the preset waits before it steers.
    pause: u32,
    follower: Follower,
    /// A move, and the frame from which it may be sent.
    chosen: Option<(Placement, u32)>,
}

impl Client {
    pub(crate) fn new(planner: Planner, budget: Budget, pause: u32) -> Self {
        Self { planner, budget, pause, follower: Follower::new(), chosen: None }
    }

    pub(crate) fn answer(&mut self, request: &Request) -> Response {
        if request.id == 1 {
            (self.follower, self.chosen) = (Follower::new(), None);
        }
        self.follower.watch(request);
        if request.players[0].events.contains('D') && request.end.is_none() {
            let position = self.position(request.id);
            let placement = self.planner.plan(&position, self.budget).ok().map(|it| it.placement);
            self.chosen = placement.map(|placement| (placement, request.id + self.pause));
            self.follower.intended = placement.map(|placement| {
                let mut board = position.board;
                board.place(position.pairs[0], placement);
                board
            });
        }
        let due = self.chosen.take_if(|chosen| request.id >= chosen.1);
        Response { id: request.id, placement: due.map(|chosen| chosen.0) }
    }

    /// What the planner is told, if the client's pair has just appeared.
    pub(super) fn position(&self, now: u32) -> Position {
        self.follower.position(now)
    }
}
