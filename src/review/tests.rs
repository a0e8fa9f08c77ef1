use super::*;
use crate::planner::Preset;
use crate::puyo::queue::Queue;
use crate::puyo::{Board, Moves, Placement, Rules};
use crate::session::Log;

fn options(worst: usize) -> Options {
    let settings = Settings::from(Preset::named("fast").unwrap());
    Options { settings, threads: 1, budget: Budget::nodes(20_000), worst }
}

fn played(board: &str, pairs: [&str; 2], x: usize, rot: usize) -> Played {
    let position = Position::new(board.parse().unwrap(), &pairs.map(|pair| pair.parse().unwrap()));
    Played { turn: 0, position, placement: Placement::new(x, rot).ok() }
}

#[test]
fn a_move_that_ends_the_game_is_the_worst_and_an_unseen_one_has_no_grade() {
    let tall = "..#.../".repeat(10);
    let unseen = Played { placement: None, ..played("......", ["RG", "BB"], 0, 0) };
    let lost = played(&"..#.../".repeat(12), ["RG", "BB"], 0, 0);
    let review = review(&[unseen, played(&tall, ["RG", "BB"], 2, 0), lost], &options(1), || {});
    let fatal = review.grades[1].unwrap();
    assert_eq!((review.grades[0], review.grades[2]), (None, None));
    assert_eq!((fatal.fatal, fatal.rank, fatal.mark()), (true, None, Mark::Blunder));
    let (place, line) = review.lesson(1).unwrap();
    assert_eq!((place, line.moves[0].placement), (1, Some(fatal.best)));
}

#[test]
fn a_one_coloured_pair_the_other_way_round_is_the_same_move() {
    let mut turn = played("RG....", ["RR", "GG"], 0, 0);
    let Options { settings, budget, .. } = options(1);
    let best = Planner::with(settings, 1).plan(&turn.position, budget).unwrap().placement;
    turn.placement = Some(best.swapped());
    let review = review(&[turn], &options(1), || {});
    let grade = review.grades[0].unwrap();
    assert_eq!((grade.mark(), grade.loss(), review.worst.len()), (Mark::Best, 0, 0));
}

#[test]
fn a_log_gives_the_moves_that_were_really_made() {
    let mut log = Log::parse(include_str!("../../tests/fixtures/session-v1.jsonl")).unwrap();
    let (misdrop, own) = (Placement::new(5, 0).unwrap(), Placement::new(4, 2).unwrap());
    log.turns[2].last.as_mut().unwrap().placement = misdrop;
    log.turns[0].played = Some(own);
    let moves = |log: &Log| Played::from_log(log).iter().map(|p| p.placement).collect::<Vec<_>>();
    let planned = |turn: usize| Some(log.turns[turn].placement);
    assert_eq!(moves(&log), [planned(0), Some(misdrop), planned(2), planned(3)]);
    log.header.hint = true;
    assert_eq!(moves(&log), [Some(own), None, None, None]);
}

#[test]
fn a_link_is_a_game_up_to_its_first_unplaced_pair() {
    // RG to column 3, which fires; BB to column 0; then YY, unplaced.
    let game = Played::from_link(&Shared::from_link("puyop.com/s/980_1wc8i0").unwrap(), 2);
    assert_eq!(game.len(), 2);
    assert_eq!(game[1].position.pairs, ["BB".parse().unwrap(), "YY".parse().unwrap()]);
    assert_eq!(game[1].position.board.to_string(), "...G..");
    assert_eq!(best_chain(&game).map(|(turn, chain)| (turn, chain.score)), Some((0, 40)));
}

/// A careless move, by a rule that knows nothing of the planner: of those that neither pop nor
/// lose the game, one that joins no piece to its colour, on top of the tallest stack.
fn careless(position: &Position) -> Placement {
    let joins = |board: &Board| {
        let cells = (0..6).flat_map(|x| (0..board.height(x)).map(move |y| (x, y)));
        let beside = cells.flat_map(|(x, y)| [(x + 1, y), (x, y + 1)].map(|other| ((x, y), other)));
        beside.filter(|&((x, y), (u, v))| board.get(x, y) == board.get(u, v)).count()
    };
    let after = |placement| position.board.after(position.pairs[0], placement, &Rules::TSU);
    let quiet = |&placement: &Placement| {
        after(placement).1.links == 0 && !Rules::TSU.is_dead(&after(placement).0)
    };
    let height = |p: Placement| position.board.height(p.x()) + position.board.height(p.child_x());
    let key = |&p: &Placement| (joins(&after(p).0), std::cmp::Reverse(height(p)));
    let moves: Moves = position.allowed.iter().filter(quiet).collect();
    moves.iter().min_by_key(key).unwrap()
}

/// The planner's game on a dealt queue, up to its first long chain, with `plant` at turn `at`.
fn planted(seed: u16, at: usize, plant: impl Fn(&Position) -> Placement) -> Vec<Played> {
    let queue = Queue::dealt(seed, 4);
    let mut planner = Planner::new(Preset::named("fast").unwrap(), 1);
    // Not the reviewer's seed, or every other move would be its own and cost nothing.
    planner.set_seed(1000 + u64::from(seed));
    let (mut game, mut board) = (Vec::<Played>::new(), Board::EMPTY);
    while game.last().is_none_or(|last| last.chain().links <= 3) && game.len() < 60 {
        let (turn, position) = (game.len(), Position::new(board, &queue.visible(game.len(), 2)));
        let Ok(plan) = planner.plan(&position, Budget::default()) else { break };
        let placement = if turn == at { plant(&position) } else { plan.placement };
        board = board.after(position.pairs[0], placement, &Rules::TSU).0;
        game.push(Played { turn, position, placement: Some(placement) });
    }
    game
}

#[test]
fn a_planted_careless_move_is_among_the_worst_of_the_turns_round_it() {
    for seed in [1, 2] {
        let game = planted(seed, 22, careless);
        let review = review(&game[18..27], &options(2), || {});
        assert!(review.lesson(4).is_some(), "queue {seed}: {:?}", review.grades);
    }
}

/// `cargo test --lib planted -- --ignored --nocapture`. `FIRST_QUEUE` chooses other games, and
/// `PLANT=random` plants any other move than the planner's in place of a careless one.
#[test]
#[ignore = "a measurement that takes minutes"]
fn a_planted_move_is_among_the_three_worst_in_18_of_20_games() {
    let first = std::env::var("FIRST_QUEUE").map_or(5000, |first| first.parse().unwrap());
    let at_random = std::env::var("PLANT").is_ok_and(|plant| plant == "random");
    let settings = Settings::from(Preset::named("default").unwrap());
    let options = Options { settings, threads: 1, budget: Budget::default(), worst: 3 };
    let found = (first..first + 20).filter(|&seed| {
        let random = || crate::random::Random::stream(u64::from(seed), &[]);
        let at = 8 + random().below(22);
        let game = planted(seed, at, |position| {
            let any = random().pick(&position.allowed.iter().collect::<Vec<_>>());
            if at_random { any } else { careless(position) }
        });
        let review = review(&game, &options, || {});
        let cost = |index: usize| review.grades[index].map(|g| (index, g.rank, g.loss()));
        let worst: Vec<_> = review.worst.iter().filter_map(|lesson| cost(lesson.index)).collect();
        println!("queue {seed}, {} turns: planted {:?}, worst {worst:?}", game.len(), cost(at));
        review.lesson(at).is_some()
    });
    let found = found.count();
    println!("among the three worst in {found} of 20");
    assert!(found >= 18);
}
