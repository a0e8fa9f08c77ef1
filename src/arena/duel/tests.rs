use super::client::Client;
use super::frames::Frames;
use super::message::{self, MessageError, Request, Response};
use crate::planner::{Budget, Planner, Preset};
use crate::puyo::queue::Queue;
use crate::puyo::versus::{Event, Situation, Versus, VersusRules};
use crate::puyo::{Board, Cell, Placement, Rules, WIDTH};
use crate::vision::Picture;

fn client() -> Client {
    Client::new(Planner::new(Preset::named("versus").unwrap(), 1), Budget::nodes(1), 0)
}

/// As puyoai's server sends it.
fn request() -> String {
    let field = "0".repeat(70) + "45";
    format!(
        "ID=143 YF={field} OF={field} YP=6456 OP=6456 YE=---D--- OE=---D--- YX=3 YY=12 YR=0 OX=3 \
         OY=12 OR=0 YO=0 OO=7 YS=13 OS=13 "
    )
}

#[test]
fn a_request_is_read_and_written_again_and_an_answer_counts_columns_from_one() {
    let read = Request::parse(&request()).unwrap();
    assert_eq!(read.players[0].field.to_string(), "....RB");
    assert_eq!(read.players[0].pairs, ["YR", "BY"].map(|pair| pair.parse().ok()));
    assert_eq!((read.players[1].tray, &*read.players[1].events), (7, "D"));
    assert_eq!(Request::parse(&read.to_string()).unwrap(), read);
    let answer = Response::parse("ID=143 X=5 R=3 MSG=hello").unwrap();
    assert_eq!(answer, Response { id: 143, placement: Placement::new(4, 3).ok() });
    assert_eq!(answer.to_string(), "ID=143 X=5 R=3");
}

#[test]
fn text_in_place_of_a_length_is_refused_before_it_is_read() {
    let refused = message::receive(&mut &b"hello, world"[..]);
    assert!(matches!(refused, Err(MessageError::TooLong(_))), "{refused:?}");
}

#[test]
fn a_client_works_out_from_the_requests_what_the_arena_knows() {
    let (mut threats, mut falls) = (0, 0);
    for seed in 0..16 {
        let mut versus = Versus::new(Rules::TSU, VersusRules::Puyoai, &Queue::dealt(seed, 4));
        let (mut frames, mut clients) = (Frames::new(&versus), [client(), client()]);
        let mut hides = false;
        for now in 1..9000 {
            while versus.due() == now {
                let (side, event) = versus.advance();
                falls += usize::from(matches!(event, Event::Rested(1..)));
                // A chain may bring down a piece that the opponent put in the hidden row unseen.
                hides |=
                    matches!(&event, Event::Locked(turn) if turn.landed().heights().contains(&13));
                frames.watch(&versus, side, &event);
            }
            if versus.ending().is_some() {
                break;
            }
            for (side, request) in frames.requests(&versus, now, None).iter().enumerate() {
                let request = Request::parse(&request.to_string()).unwrap();
                let Some(placement) = clients[side].answer(&request).placement else { continue };
                let (seen, truth) = (clients[side].position(now), versus.situation(side));
                let visible = |board: &Board| Picture::from(board);
                assert_eq!(visible(&seen.board), visible(&versus.game(side).board()));
                assert_eq!(seen.pairs, versus.game(side).visible(seen.pairs.len()));
                hides |= (0..2).any(|side| versus.game(side).board().heights().contains(&13));
                if !hides {
                    let garbage = |it: &Situation| {
                        (it.ready, it.coming, it.coming_in, it.opponent.tray, it.bonus)
                    };
                    assert_eq!(
                        garbage(&seen.versus.unwrap()),
                        garbage(&truth),
                        "game {seed}, frame {now}"
                    );
                    threats += usize::from(truth.coming > 0);
                }
                // The two sides differ in speed, so that they don't mirror each other.
                versus.steer(side, placement, now + 3 * side as u32);
            }
        }
    }
    assert!(threats > 20 && falls > 10, "{threats} {falls}");
}

proptest::proptest! {
    #![proptest_config(crate::base::testing::seeded(300))]

    #[test]
    fn a_mangled_request_is_refused_or_answered(text in crate::base::testing::mangled(&request())) {
        thread_local!(static CLIENT: std::cell::RefCell<Client> = client().into());
        if let Ok(request) = Request::parse(&text) {
            proptest::prop_assert_eq!(CLIENT.with_borrow_mut(|client| client.answer(&request)).id, request.id);
        }
    }
}

/// Replays the games of puyoai's server by our rules, and compares both trays in every frame.
/// `DUEL_REQUESTS` names a file with all that the server sent to its first player.
#[test]
#[ignore = "a measurement"]
fn measure_agreement_with_the_server() {
    let bytes = std::fs::read(std::env::var("DUEL_REQUESTS").unwrap()).unwrap();
    let mut rest = &bytes[..];
    let texts: Vec<_> = std::iter::from_fn(|| message::receive(&mut rest).ok()).collect();
    let games: Vec<_> = texts.chunk_by(|_, next| !next.starts_with("ID=1 ")).collect();
    // The server doesn't show which columns' garbage went into the hidden row, so many guesses are tried.
    let difference =
        |game| (0..64).try_fold(None, |_, seed| first_difference(game, seed).map(Some)).flatten();
    let differing: Vec<_> = games.iter().copied().filter_map(difference).collect();
    differing.iter().for_each(|difference| println!("{difference}"));
    println!("{} of {} games agree", games.len() - differing.len(), games.len());
    assert_eq!(differing.len(), 0);
}

/// The moves, their frames and the points for dropping are the server's, and so are the columns of
/// the garbage. The rest is ours.
fn first_difference(texts: &[String], seed: u64) -> Option<String> {
    let mut random = crate::base::random::Random::new(seed);
    let requests: Vec<_> = texts.iter().map(|text| Request::parse(text).unwrap()).collect();
    let happens = |side: usize, event: char| {
        requests.iter().filter(move |it| it.id > 62 && it.players[side].events.contains(event))
    };
    let longer = (0..2).max_by_key(|&side| happens(side, 'D').count()).unwrap();
    let pairs = happens(longer, 'D').filter_map(|it| it.players[longer].pairs[0]).collect();
    let mut versus = Versus::new(Rules::TSU, VersusRules::Puyoai, &Queue::listed(0, pairs)?);
    let mut locks = [0, 1].map(|side| happens(side, 'G'));
    let number = |id: u32, side: usize, key: char| -> usize {
        let key = format!("{}{key}=", ['Y', 'O'][side]);
        texts[id as usize - 1]
            .split(' ')
            .find_map(|word| word.strip_prefix(&key))
            .unwrap()
            .parse()
            .unwrap()
    };
    let (mut scores, mut rested) = ([0; 2], [Board::EMPTY; 2]);
    for Request { id, players, .. } in &requests[..requests.len() - 1] {
        while versus.due() <= *id && versus.ending().is_none() {
            match versus.advance() {
                (side, Event::Dealt) => match locks[side].next() {
                    Some(&Request { id, .. }) => {
                        let placement =
                            Placement::new(number(id, side, 'X') - 1, number(id, side, 'R'));
                        versus.lock_at(side, placement.unwrap(), id);
                    }
                    None => versus.lock_at(side, Placement::from_index(0), 1 << 20),
                },
                (side, Event::Locked(turn)) => {
                    rested[side] = turn.after();
                    let points = &mut versus.trays.bonuses[side].points;
                    *points -=
                        crate::puyo::versus::timing::drop_points(&turn.before, turn.placement);
                    *points += players[side].score - scores[side];
                }
                (side, Event::Rested(pieces)) => {
                    scores[side] = players[side].score;
                    let Some(landed) = happens(side, 'O').find(|it| it.id > *id && pieces > 0)
                    else {
                        continue;
                    };
                    let boards =
                        with_garbage_as_in(rested[side], pieces, &landed.players[side].field);
                    if boards.is_empty() {
                        return Some(format!(
                            "frame {id}: {pieces} pieces of garbage don't give that field"
                        ));
                    }
                    versus.set_board(side, random.pick(&boards));
                }
                _ => {}
            }
        }
        let (ours, theirs) =
            (versus.trays.over.map(|tray| tray.total()), players.each_ref().map(|it| it.tray));
        if ours != theirs {
            return Some(format!(
                "frame {id}: our trays hold {ours:?}, and the server's {theirs:?}; our fields are {} and {}",
                rested[0], rested[1]
            ));
        }
    }
    None
}

/// `board` with whole rows of this garbage, and the rest in each choice of columns that gives the field that is `shown`.
fn with_garbage_as_in(board: Board, pieces: u32, shown: &Board) -> Vec<Board> {
    let choices = (0..1u32 << WIDTH).filter(|columns| columns.count_ones() == pieces % 6);
    let buried = |columns: u32| {
        let mut board = board;
        for x in 0..WIDTH {
            (0..pieces / 6 + (columns >> x & 1)).for_each(|_| board.push(x, Cell::Garbage));
        }
        board
    };
    choices.map(buried).filter(|board| Picture::from(board) == Picture::from(shown)).collect()
}
