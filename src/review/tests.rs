use super::*;
use crate::planner::{Planner, Preset};
use crate::puyo::queue::Queue;
use crate::puyo::{Board, Placement, Rules};
use crate::session::Log;

static NEVER: AtomicBool = AtomicBool::new(false);

fn review(game: &[Played], options: &Options) -> Review {
    super::review(game, options, || {}).unwrap()
}

fn options(worst: usize) -> Options<'static> {
    let settings = Settings::from(Preset::named("fast").unwrap());
    Options { settings, threads: 1, budget: Budget::nodes(20_000), worst, stop: &NEVER }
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
    let review = review(&[unseen, played(&tall, ["RG", "BB"], 2, 0), lost], &options(1));
    let fatal = review.grades[1].unwrap();
    assert_eq!((review.grades[0], review.grades[2]), (None, None));
    assert_eq!((fatal.fatal, fatal.rank, fatal.mark), (true, None, Mark::Blunder));
    let (place, line) = review.costly_move(1).unwrap();
    assert_eq!((place, line.moves[0].placement), (1, Some(fatal.best)));
}

#[test]
fn a_review_that_is_stopped_grades_no_further_move() {
    let (stop, mut graded) = (AtomicBool::new(false), 0);
    let game = vec![played("RG....", ["RR", "GG"], 0, 0); 5];
    let stopped = super::review(&game, &Options { stop: &stop, ..options(1) }, || {
        graded += 1;
        stop.store(graded == 2, Ordering::Relaxed);
    });
    assert!(stopped.is_err() && graded == 2);
}

#[test]
fn a_one_coloured_pair_the_other_way_round_is_the_same_move() {
    let mut turn = played("RG....", ["RR", "GG"], 0, 0);
    let Options { settings, budget, .. } = options(1);
    let best = Planner::with(settings, 1).plan(&turn.position, budget).unwrap().placement;
    turn.placement = Some(best.swapped());
    let review = review(&[turn], &options(1));
    let grade = review.grades[0].unwrap();
    assert_eq!((grade.mark, grade.loss, review.worst.len()), (Mark::Best, 0, 0));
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
    let game = Played::from_url(&SharedGame::from_url("puyop.com/s/980_1wc8i0").unwrap(), 2);
    assert_eq!(game.len(), 2);
    assert_eq!(game[1].position.pairs, ["BB".parse().unwrap(), "YY".parse().unwrap()]);
    assert_eq!(game[1].position.board.to_string(), "...G..");
    assert_eq!(best_chain(&game).map(|(turn, chain)| (turn, chain.score)), Some((0, 40)));
}

#[test]
fn potential_counts_the_chain_that_two_more_pieces_set_off() {
    let links = |board: &str| board.parse::<Board>().unwrap().potential(&Rules::TSU).links;
    assert_eq!([links("RG...."), links("RR...."), links("GG..../GRR.../#G##..")], [0, 1, 2]);
}

/// A bad move, by a rule that knows nothing of the planner: it pops nothing and doesn't lose the
/// game, but cuts the board's potential most. Of equals, it joins the fewest pieces to their colour.
/// `None` unless it cuts three links or more.
fn burying(position: &Position) -> Option<Placement> {
    let Position { board, rules, allowed, .. } = position;
    let joins = |board: &Board| {
        let cells = (0..6).flat_map(|x| (0..board.height(x)).map(move |y| (x, y)));
        let beside = cells.flat_map(|(x, y)| [(x + 1, y), (x, y + 1)].map(|other| ((x, y), other)));
        beside.filter(|&((x, y), (u, v))| board.get(x, y) == board.get(u, v)).count()
    };
    let quiet = allowed.iter().filter_map(|placement| {
        let (after, chain) = board.after(position.pairs[0], placement, rules);
        (chain.links == 0 && !rules.is_dead(&after))
            .then(|| (after.potential(rules).links, joins(&after), placement))
    });
    let (left, _, placement) = quiet.min()?;
    (left + 3 <= board.potential(rules).links).then_some(placement)
}

/// The planner's game on a dealt queue, up to its first long chain or `pairs`, and the turn of its
/// one bad move: the first that can be had from a seeded turn on. `None` if there is none.
fn planted(seed: u16, pairs: usize, budget: Budget) -> Option<(Vec<Played>, usize)> {
    let queue = Queue::dealt(seed, 4);
    let from = 10 + crate::base::random::Random::new(seed.into()).below(pairs / 3);
    let mut planner = Planner::new(Preset::named("fast").unwrap(), 1);
    // Not the reviewer's seed, or every other move would be its own and cost nothing.
    planner.set_seed(1000 + u64::from(seed));
    let (mut game, mut board, mut at) = (Vec::<Played>::new(), Board::EMPTY, None);
    while game.last().is_none_or(|last| last.chain().links <= 3) && game.len() < pairs {
        let (turn, position) = (game.len(), Position::new(board, &queue.visible(game.len(), 2)));
        let Ok(plan) = planner.plan(&position, budget) else { break };
        let bad = burying(&position).filter(|_| turn >= from && at.is_none());
        // The move that would have been played anyway is not a planted one.
        let bad = bad.filter(|&bad| bad != plan.placement);
        at = at.or(bad.map(|_| turn));
        let placement = bad.unwrap_or(plan.placement);
        board = board.after(position.pairs[0], placement, &Rules::TSU).0;
        game.push(Played { turn, position, placement: Some(placement) });
    }
    Some((game, at?))
}

#[test]
fn a_planted_move_is_the_worst_of_the_turns_round_it() {
    let options = options(1);
    for seed in [1, 2] {
        let (game, at) = planted(seed, 27, options.budget).unwrap();
        let review = review(&game[at - 3..game.len().min(at + 4)], &options);
        assert!(review.costly_move(3).is_some(), "queue {seed}: {:?}", review.grades);
    }
}

#[test]
fn firing_far_too_early_is_measured_as_a_blunder() {
    let games = (1..10).filter_map(|seed| planted(seed, 27, options(0).budget));
    let early = games.flat_map(|(game, _)| game).find_map(|turn| {
        let tried = |placement| Played { placement: Some(placement), ..turn.clone() };
        turn.position.allowed.iter().map(tried).find(|turn| turn.chain().links > 3)
    });
    let early = early.unwrap();
    let grade = review(std::slice::from_ref(&early), &options(0)).grades[0].unwrap();
    assert_eq!((grade.measured, grade.mark), (true, Mark::Blunder));
    assert_eq!(grade.games.unwrap().played, early.chain());
}

/// `cargo test --lib measure_how_often -- --ignored --nocapture`
#[test]
#[ignore = "a measurement that takes minutes"]
fn measure_how_often_a_planted_move_is_found() {
    let options = Options { budget: Budget::default(), ..options(3) };
    let games = (6000..).filter_map(|seed| Some((seed, planted(seed, 60, options.budget)?)));
    let found = games.take(20).filter(|(seed, (game, at))| {
        let review = review(game, &options);
        let cost = |index: usize| review.grades[index].map(|g| (index, g.rank, g.loss, g.measured));
        let worst: Vec<_> =
            review.worst.iter().filter_map(|costly_move| cost(costly_move.index)).collect();
        println!("queue {seed}, {} turns: planted {:?}, worst {worst:?}", game.len(), cost(*at));
        review.costly_move(*at).is_some()
    });
    let found = found.count();
    println!("among the three worst in {found} of 20");
    assert!(found >= 19, "docs/reviewing.md gives 19");
}

/// A player who only joins colours, and puts one pair in six anywhere.
fn weak_game(seed: u16, pairs: usize) -> Vec<Played> {
    let mut preset = Preset::named("classic").unwrap();
    preset.evaluator = crate::planner::preset::EvaluatorName::Links;
    (preset.fire_chain, preset.fire_at) = (Some(5), u32::MAX);
    let (mut planner, mut random) =
        (Planner::new(preset, 1), crate::base::random::Random::new(seed.into()));
    let mut game = Game::new(Rules::TSU, Board::EMPTY, Queue::dealt(seed, 4));
    let play = |turn| {
        let position = Position::new(game.board(), &game.visible(2));
        let planned = planner.plan(&position, Budget::default()).ok()?.placement;
        let anywhere = random.pick(&position.allowed.iter().collect::<Vec<_>>());
        let placement = if random.below(6) == 0 { anywhere } else { planned };
        game.play(placement);
        Some(Played { turn, position, placement: Some(placement) })
    };
    (0..pairs).map_while(play).collect()
}

#[test]
fn no_move_is_blamed_unless_its_loss_was_measured() {
    let review = review(&weak_game(1, 14), &options(1));
    let (blamed, others): (Vec<&Grade>, Vec<_>) =
        review.graded().partition(|it| it.mark > Mark::Good);
    assert!(!blamed.is_empty() && blamed.iter().all(|it| it.measured && it.fault.is_some()));
    assert!(others.iter().any(|it| it.rank > Some(1) && !it.measured));
    assert!(others.iter().all(|it| it.measured == (it.loss > 0) && it.fault.is_none()));
}

/// `SEED=FIRST cargo test --lib measure_agreement_of -- --ignored --nocapture`
#[test]
#[ignore = "a measurement that takes minutes"]
fn measure_agreement_of_two_seeds() {
    let first: u16 = std::env::var("SEED").unwrap().parse().unwrap();
    let (mut moves, mut near, mut same_worst) = (0, 0, 0);
    for queue in first..first + 10 {
        let game = weak_game(queue, 36);
        let [a, b] = [1, 2].map(|seed| {
            let settings = Settings { seed, ..Preset::named("default").unwrap().into() };
            review(&game, &Options { settings, budget: Budget::default(), ..options(3) })
        });
        let steps = a.graded().zip(b.graded()).map(|(a, b)| (a.mark as u8).abs_diff(b.mark as u8));
        (moves, near) =
            (moves + a.graded().count(), near + steps.filter(|&steps| steps <= 1).count());
        same_worst += usize::from(a.worst[0].index == b.worst[0].index);
        let worst = |review: &Review| -> Vec<_> {
            let graded =
                review.worst.iter().filter_map(|it| Some((it.index, review.grades[it.index]?)));
            graded.map(|(turn, grade)| (turn, grade.loss, grade.fault)).collect()
        };
        println!(
            "queue {queue}: {:?}\n  {:?}\n  {:?}",
            worst(&a),
            worst(&b),
            a.counts().collect::<Vec<_>>()
        );
    }
    println!("{near} of {moves} grades within one step; the same worst move in {same_worst} of 10");
    assert!(100 * near >= 95 * moves && same_worst == 10);
}
