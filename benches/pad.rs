//! The speed of one release, of the beam, and of a proof of 16 moves beside a plain search;
//! and how closely the searches keep a time limit of 5 ms.

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use rensaku::pad::{Board, Request, Rules, Solver};
use std::hint::black_box;
use std::time::Duration;

/// No route of 16 moves makes all the combos that it has orbs for, so neither search can stop early.
const BOARD: &str = "RBGLDH/GLHRBD/BDRGLB/HRLDGR/LGBHRD";
const MOVES: usize = 16;
const WIDTH: usize = 6;
const CELLS: usize = 30;

/// The search to beat: depth first over every route that never undoes a step, with a bitboard for
/// each colour. Cell `x, y` is bit `8x + 4 - y`.
struct Plain {
    colours: [u64; 6],
    cells: [u8; 8 * WIDTH],
    /// The most combos, and the fewest moves for them.
    best: (usize, usize),
}

fn combos(mut colours: [u64; 6]) -> usize {
    let mut combos = 0;
    loop {
        let mut gone = 0;
        for own in colours {
            let (tall, wide) = (own & own >> 1 & own >> 2, own & own >> 8 & own >> 16);
            let mut matched = tall | tall << 1 | tall << 2 | wide | wide << 8 | wide << 16;
            gone |= matched;
            while matched != 0 {
                let (mut group, mut before) = (matched & matched.wrapping_neg(), 0);
                while group != before {
                    before = group;
                    group |= (group << 1 | group >> 1 | group << 8 | group >> 8) & matched;
                }
                matched ^= group;
                combos += 1;
            }
        }
        if gone == 0 {
            return combos;
        }
        // Row by row from the top, what is above each hole comes down by one.
        for row in (0..5).rev() {
            let holes = (gone >> row) & 0x0101_0101_0101;
            let (above, below) =
                (holes * (0x1f >> (row + 1) << (row + 1)), !(holes * (0x1f >> row << row)));
            colours = colours.map(|own| own & below | (own & above) >> 1);
        }
    }
}

impl Plain {
    fn solve(board: &Board) -> (usize, usize) {
        let mut plain = Self { colours: [0; 6], cells: [u8::MAX; 8 * WIDTH], best: (0, 0) };
        let bit = |index: usize| 8 * (index % WIDTH) + 4 - index / WIDTH;
        for (index, letter) in board.rows().concat().chars().enumerate() {
            let colour = "RBGLDH".find(letter).expect("the board has only the six colours");
            plain.cells[bit(index)] = colour as u8;
            plain.colours[colour] |= 1 << bit(index);
        }
        (0..CELLS).for_each(|index| plain.go(bit(index), usize::MAX, 1));
        plain.best
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.colours[usize::from(self.cells[a])] ^= 1 << a | 1 << b;
        self.colours[usize::from(self.cells[b])] ^= 1 << a | 1 << b;
        self.cells.swap(a, b);
    }

    fn go(&mut self, at: usize, from: usize, moves: usize) {
        for to in [1, -1, 8, -8].map(|step| at.wrapping_add_signed(step)) {
            if to != from && self.cells.get(to).is_some_and(|&colour| colour != u8::MAX) {
                self.swap(at, to);
                let combos = combos(self.colours);
                if combos > self.best.0 || combos == self.best.0 && moves < self.best.1 {
                    self.best = (combos, moves);
                }
                if moves < MOVES {
                    self.go(to, at, moves + 1);
                }
                self.swap(at, to);
            }
        }
    }
}

fn pad(criterion: &mut Criterion) {
    let (board, solver): (Board, _) = (BOARD.parse().expect("the board is sound"), Solver::new(1));
    let solve = |request: &Request| solver.solve(&board, request, None).expect("it can be solved");
    let released = board.dragged(&solve(&Request::default()).route).expect("the route fits");
    criterion.bench_function("pad/resolve", |bencher| {
        bencher.iter(|| black_box(released).resolve(&Rules::default()));
    });

    let mut exact = Request::default();
    (exact.exact, exact.max_moves) = (true, Some(MOVES));
    let mut group = criterion.benchmark_group("pad");
    group.sample_size(10).sampling_mode(SamplingMode::Flat);
    group.bench_function("beam", |bencher| bencher.iter(|| solve(&Request::default())));
    group.bench_function("16-moves/exact", |bencher| bencher.iter(|| solve(&exact)));
    group.bench_function("16-moves/plain", |bencher| {
        let proven = solve(&exact);
        bencher.iter(|| assert_eq!(Plain::solve(&board), (proven.combos, proven.route.moves())));
    });
    group.finish();
}

/// Each case should take about 5 ms, although it asks for far more work than fits.
fn time_limit(criterion: &mut Criterion) {
    const LARGE: &str = "RBGLDHR/GLHRBDG/BDRGLBH/HRLDGRB/LGBHRDL/DHDBHLG";
    let (solver, time) = (Solver::new(1), Some(Duration::from_millis(5)));
    let mut group = criterion.benchmark_group("pad/5-ms");
    group.sample_size(20).sampling_mode(SamplingMode::Flat);
    group.warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(500));
    for (name, board, settings) in [
        ("7x6", LARGE, ""),
        ("7x6-goals", LARGE, "want = ['four:all', 'row']\ndiagonals = true"),
        ("exact", BOARD, "exact = true\nmax_moves = 16"),
        ("7x6-exact", LARGE, "exact = true"),
        ("exact-skyfall", BOARD, "exact = true\nmax_moves = 8\nskyfall = 200"),
        ("7x6-skyfall", LARGE, "skyfall = 100000"),
        ("7x6-widest-beam", LARGE, "beam_width = 8000000"),
    ] {
        let board: Board = board.parse().expect("the board is sound");
        let request = Request::from_toml(&format!("version = 1\n{settings}")).expect("it is sound");
        group.bench_function(name, |bencher| {
            bencher.iter(|| solver.solve(&board, &request, time).expect("it can be solved"));
        });
    }
    group.finish();
}

criterion_group!(benches, pad, time_limit);
criterion_main!(benches);
