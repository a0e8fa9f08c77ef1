//! The speed of one resolution, of reading one frame, and of one move on one thread and on two.

use criterion::{Criterion, criterion_group, criterion_main};
use rensaku::planner::{Budget, Planner, Position, Preset};
use rensaku::puyo::{Board, Rules};
use std::hint::black_box;

/// The two chains are the benchmark positions of puyoai and of ama.
const BOARDS: [(&str, &str); 3] = [
    (
        "puyoai-19",
        ".G.BRG/GBRRYR/RRYYBY/RGYRBR/YGYRBY/YGBGYR/GRBGYR/BRBYBY/RYYBYY/BRBYBR/BGBYRR/YGBGBG/RBGBGG",
    ),
    (
        "ama-19",
        "B.YRGY/BBBYRB/GBYRGG/BGYRGB/GRGYRB/RGYRYB/GRGYRY/GRGYRY/GBBGYG/BYRBGG/GBYRBY/GBYRBY/GBYRBY",
    ),
    ("quiet", "R....Y/BBRYYR/BRRYBR/YYYRRB/BRGYBB/BBRGYY/RRGGYB"),
];

fn resolve(criterion: &mut Criterion) {
    for (name, rows) in BOARDS {
        let board: Board = rows.parse().expect("the boards are sound");
        criterion.bench_function(&format!("resolve/{name}"), |bencher| {
            bencher.iter(|| {
                let mut board = black_box(board);
                (board.resolve(&Rules::TSU), board)
            });
        });
    }
}

fn read(criterion: &mut Criterion) {
    let board = BOARDS[2].1.parse().expect("the boards are sound");
    for (name, analog) in [("clean", false), ("analog", true)] {
        let mut read = rensaku::cli::measure::frame_reader(board, analog);
        criterion.bench_function(&format!("read/{name}"), |bencher| bencher.iter(&mut read));
    }
}

fn plan(criterion: &mut Criterion) {
    let pairs = ["YB", "RG"].map(|pair| pair.parse().expect("the pairs are sound"));
    let position =
        Position::new("G...../RG..Y./RRGBYY/GGBRBB".parse().expect("the board is sound"), &pairs);
    for (name, threads) in [("classic", 1), ("default", 1), ("default", 2)] {
        let mut planner =
            Planner::new(Preset::named(name).expect("the preset is built in"), threads);
        criterion.bench_function(&format!("plan/{name}/{threads}"), |bencher| {
            bencher.iter(|| planner.plan(black_box(&position), Budget::default()));
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = resolve, read, plan
}
criterion_main!(benches);
