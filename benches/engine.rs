//! The speed of one resolution, of reading one frame and of one move, and how well a time limit is kept.

use criterion::{Criterion, criterion_group, criterion_main};
use rensaku::planner::{Budget, Planner, Position, Preset};
use rensaku::puyo::{Board, Rules};
use std::hint::black_box;
use std::time::{Duration, Instant};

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

/// Plans with a limit of 5 ms, which should take at most 7.5 ms. Each plan is a new planner's first, so
/// any cost of first use is counted.
fn time_limit(criterion: &mut Criterion) {
    const CROWDED: &str = "RG..YB/GBYRGR/BYRGBY/YRGBYR/RGBYRG/BYRGBY/RGBYRG/BYRGBY/RGBYRG/BYRGBY";
    let pairs = ["YB", "RG", "BB"].map(|pair| pair.parse().expect("the pairs are sound"));
    let mut group = criterion.benchmark_group("time-limit");
    group.warm_up_time(Duration::from_millis(50)).measurement_time(Duration::from_millis(300));
    for name in ["classic", "linear", "fast", "default", "max"] {
        let preset = Preset::named(name).expect("the preset is built in");
        for (kind, rows) in [("roomy", BOARDS[2].1), ("crowded", CROWDED)] {
            for visible in 1..=3 {
                let position =
                    Position::new(rows.parse().expect("the boards are sound"), &pairs[..visible]);
                let first_plan = |_| {
                    let (mut planner, began) = (Planner::new(preset.clone(), 1), Instant::now());
                    black_box(planner.plan(&position, Budget::time(Duration::from_millis(5))))
                        .expect("there is a move");
                    began.elapsed()
                };
                group.bench_function(format!("{name}/{kind}/{visible}"), |bencher| {
                    bencher.iter_custom(|plans| (0..plans).map(&first_plan).sum());
                });
            }
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20);
    targets = resolve, read, plan, time_limit
}
criterion_main!(benches);
