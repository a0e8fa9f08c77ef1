use super::description::Description;
use super::game::{CHANCES, DISCOUNT, FORMS, Game, LOST_POINTS, Outcome};
use super::network::{BUILT_IN, PAIRS};
use super::tree::{Tree, mean};
use crate::base::clock::Deadline;
use crate::base::simd::levels;
use crate::planner::beam::Beam;
use crate::planner::budget::Meter;
use crate::planner::conditions::Conditions;
use crate::planner::form::Form;
use crate::planner::{Budget, Planner, Position, Preset, Settings, Workers, candidates};
use crate::puyo::queue::Queue;
use crate::puyo::{Board, Colour, Rules, StoredRules};

/// A line that scripts/value/examples.cpp printed.
#[derive(serde::Deserialize)]
struct Example {
    board: Board,
    #[serde(with = "StoredRules")]
    rules: Rules,
    favours_length: bool,
    /// Counted from 1, or 0 for none.
    form: usize,
    description: String,
}

fn examples() -> Vec<Example> {
    let text = include_str!("../../../tests/fixtures/value-descriptions.jsonl");
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn described(example: &Example, level: fearless_simd::Level, beam: &mut Beam) -> Description {
    let &Example { board, rules, favours_length, .. } = example;
    let conditions =
        Conditions { level, ..Conditions::new(rules, Colour::ALL[..4].to_vec(), false) };
    let mut description =
        Description::of_each(&[board], &conditions, favours_length, beam).remove(0);
    if let Some(index) = example.form.checked_sub(1) {
        description.tell_form(index, FORMS[index].missing(&board).unwrap());
    }
    description
}

fn position(board: &str, pairs: &[&str]) -> Position {
    let pairs: Vec<_> = pairs.iter().map(|pair| pair.parse().unwrap()).collect();
    Position::new(board.parse().unwrap(), &pairs)
}

fn fast() -> Settings {
    Preset::named("fast").unwrap().into()
}

/// The network built this field.
const OPENING: &str = "B...../B...../RR..../BG..../BG..../BY..../RRY.../RGG...";

const GTR: &str = "BRG.../BBRGYB/RRGGYY";

#[test]
fn a_board_is_described_as_it_was_in_training() {
    let mut beam = Beam::new();
    for (example, level) in
        examples().iter().flat_map(|it| levels().into_iter().map(move |level| (it, level)))
    {
        let Description { numbers, words } = described(example, level, &mut beam);
        let numbers = numbers.iter().map(|number| format!("{number:02x}"));
        let words = words.as_flattened().iter().map(|word| format!("{word:04x}"));
        assert_eq!(
            numbers.chain(words).collect::<String>(),
            example.description,
            "{}",
            example.board
        );
    }
}

#[test]
fn every_level_gives_the_outputs_that_the_trainer_gives() {
    let (mut beam, plain) = (Beam::new(), levels()[0]);
    let boards: Vec<_> = examples().iter().map(|it| described(it, plain, &mut beam)).collect();
    let outputs = BUILT_IN.rate(plain, &boards);
    levels().into_iter().for_each(|level| assert_eq!(BUILT_IN.rate(level, &boards), outputs));
    // What scripts/value/network.py gives in floating point, for the example and the pair.
    let expected = [(0, 0, -0.997), (13, 4, -1.371), (28, 2, -0.979), (41, 7, -9.969)];
    for (example, pair, expected) in expected {
        let output: f32 = outputs[example][pair];
        assert!((output - expected).abs() < 0.02, "example {example}: {output}, not {expected}");
    }
}

#[test]
fn swapping_two_colours_swaps_their_outputs() {
    let estimates = |board: &str| {
        let game = Game::of(&fast(), &position(board, &["RG"])).unwrap();
        game.estimates(&[board.parse().unwrap()], &mut Beam::new())[0]
    };
    let [own, swapped] = [estimates("R...../RG..../BBYG.."), estimates("G...../GR..../BBYR..")];
    assert_eq!([own[0], own[5], own[9]], [swapped[1], swapped[6], swapped[9]]);
    assert_ne!(own[0], own[1]);
}

/// The worth of a board with this pair to place, by trying everything so many pairs deep.
fn plain_worth(game: &Game, board: Board, pair: usize, depth: usize, beam: &mut Beam) -> f32 {
    if depth == 0 {
        return game.estimates(&[board], beam)[0][pair];
    }
    let best = |next: usize| {
        let worth = |outcome| match outcome {
            Outcome::Ends(points) => points,
            Outcome::GoesOn(board) => plain_worth(game, board, next, depth - 1, beam),
        };
        game.outcomes(board, pair).map(worth).fold(LOST_POINTS, f32::max)
    };
    DISCOUNT * mean(std::array::from_fn::<_, { PAIRS.len() }, _>(best), CHANCES)
}

#[test]
fn one_round_gives_the_best_moves_the_worths_of_plain_expectimax() {
    let (position, workers) = (position(OPENING, &["RG", "BR"]), &mut Workers::new(1));
    let (game, candidates) =
        (Game::of(&fast(), &position).unwrap(), candidates(&position).unwrap());
    let tree = Tree::new(&game, &candidates, &position.pairs[1..], &mut Beam::new());
    let (first, mut changed) = (tree.worths(), 0);
    let mut meter = Meter::new(Budget::default(), Some(0), Deadline::NEVER, &|| false);
    let searched = tree.search(1, workers, &mut meter);
    for ((candidate, first), searched) in candidates.iter().zip(first).zip(searched) {
        let board = candidate.after;
        let depth = usize::from(first != searched);
        let plain = plain_worth(
            &game,
            board,
            game.index_of(position.pairs[1]),
            depth,
            &mut workers.beams(1)[0],
        );
        assert_eq!(searched, plain, "{}", candidate.placement);
        changed += depth;
    }
    assert!(changed >= 3);
}

#[test]
fn the_race_plays_the_games_goals_and_fields_that_the_network_does_not_know() {
    let is_raced = |settings: Settings, position: Position| {
        let plan =
            |settings| Planner::with(settings, 1).plan(&position, Budget::nodes(2000)).unwrap();
        let race_only = Preset { value_cost: None, ..settings.preset.clone() };
        plan(Settings { preset: race_only, ..settings.clone() }) == plan(settings)
    };
    let usual = || position(OPENING, &["RG", "BR"]);
    assert!(!is_raced(fast(), usual()));
    assert!(is_raced(fast(), position(OPENING, &["YB", "RP"])));
    assert!(is_raced(fast(), position("RGBY#.", &["YB", "RG"])));
    assert!(is_raced(fast(), Position { rules: Rules { spawn: 3, ..Rules::TSU }, ..usual() }));
    assert!(is_raced(Settings::from(Preset { fire_chain: Some(9), ..fast().preset }), usual()));
    let with = |form: Form| Settings { form: Some(form), ..fast() };
    assert!(is_raced(with(FORMS[0].clone()), position("......", &["YB", "RG"])));
    let own_form = vec!["AABB..".to_owned()].try_into().unwrap();
    assert!(is_raced(with(own_form), position(GTR, &["YB", "RG"])));
    // The network sees no good in this opening of a person's, and would pop it to start afresh.
    assert!(is_raced(fast(), position("G...../RG..Y./RRGBYY/GGBRBB", &["YB", "RG"])));
}

#[test]
fn the_network_builds_on_a_finished_form_and_keeps_it() {
    let gtr = &FORMS[0];
    for form in [Some(gtr.clone()), None] {
        let settings = Settings { form, ..fast() };
        let (workers, mut searched) = (&mut Workers::new(1), 0);
        let mut planner = Planner::with(settings.clone(), 1);
        let (mut board, queue) = (GTR.parse().unwrap(), Queue::dealt(1, 4));
        for turn in 0..12 {
            let position = Position::new(board, &queue.visible(turn, 2));
            let mut meter = Meter::new(Budget::default(), Some(0), Deadline::NEVER, &|| false);
            let moves = candidates(&position).unwrap();
            searched +=
                super::search(&settings, &position, &moves, workers, &mut meter).iter().count();
            let plan = planner.plan(&position, Budget::nodes(2000)).unwrap();
            board = board.after(queue.get(turn), plan.placement, &Rules::TSU).0;
        }
        assert!(searched >= 9 && gtr.missing(&board) == Some(0), "{searched} {board}");
    }
}
