//! Our own orbs and floor. Each kind has an emblem as well as a hue, for colour-blind players.

use super::Point;
use super::figure::{Figure, HexColour};
use crate::pad::{Orb, Size};
use std::f32::consts::TAU;

const MIDDLE: Point = [0.0; 2];

pub(super) fn floor(size: Size) -> Vec<Figure> {
    let light = size.cells().filter(|[x, y]| (x + y) % 2 == 1);
    let square = |[x, y]: Point| Figure::block([x, y], [x + 1.0, y + 1.0], 0.0, 0x4a3324);
    [whole_board(size, 0x2e201a)]
        .into_iter()
        .chain(light.map(|cell| square(cell.map(|at| at as f32))))
        .collect()
}

/// Darkens the whole board, so that what is drawn over it stands out.
pub(super) fn shade(size: Size) -> Figure {
    whole_board(size, 0).faded(0.3)
}

fn whole_board(size: Size, ink: HexColour) -> Figure {
    Figure::block([0.0; 2], [size.width() as f32, size.height() as f32], 0.0, ink)
}

fn star(points: usize, radii: [f32; 2], ink: HexColour) -> Figure {
    let corner = |n: usize| {
        let (sin, cos) = (n as f32 * TAU / (2 * points) as f32).sin_cos();
        [radii[n % 2] * sin, -radii[n % 2] * cos]
    };
    Figure::new(&(0..2 * points).map(corner).collect::<Vec<_>>(), 0.02, ink)
}

fn ball(rim: HexColour, body: HexColour, emblem: impl IntoIterator<Item = Figure>) -> Vec<Figure> {
    let ball = [Figure::disc(MIDDLE, 0.46, rim), Figure::disc([0.0, -0.01], 0.42, body)];
    ball.into_iter().chain(emblem).collect()
}

fn eyes(radius: f32, ink: HexColour) -> [Figure; 2] {
    [-0.14, 0.14].map(|x| Figure::disc([x, 0.0], radius, ink))
}

fn skull(bone: HexColour) -> Vec<Figure> {
    let head = [
        Figure::disc([0.0, -0.03], 0.33, bone),
        Figure::block([-0.1, 0.2], [0.1, 0.3], 0.05, bone),
    ];
    ball(0x8a3cb0, 0x4a1f66, head.into_iter().chain(eyes(0.11, 0x2a1038)))
}

/// The figures of an orb whose middle is at 0,0, from the back to the front.
pub(super) fn orb(orb: Orb) -> Vec<Figure> {
    match orb {
        Orb::Empty => Vec::new(),
        Orb::Unknown => {
            let dots = [-0.18, 0.0, 0.18].map(|x| Figure::disc([x, 0.0], 0.05, 0xcccccc));
            ball(0x707070, 0x999999, dots)
        }
        Orb::Red => {
            let flame = [
                [0.0, -0.26],
                [0.1, 0.0],
                [0.19, -0.08],
                [0.15, 0.19],
                [-0.15, 0.19],
                [-0.19, -0.08],
                [-0.1, 0.0],
            ];
            ball(0xb02a1c, 0xf04630, [Figure::new(&flame, 0.02, 0xffb090)])
        }
        Orb::Blue => {
            let tip = Figure::new(&[[0.0, -0.27], [0.145, 0.0], [-0.145, 0.0]], 0.0, 0xb0e0ff);
            ball(0x1c5cb0, 0x3090f5, [tip, Figure::disc([0.0, 0.08], 0.165, 0xb0e0ff)])
        }
        Orb::Green => {
            let leaf = [[0.2, -0.2], [0.14, 0.08], [-0.16, 0.16], [-0.08, -0.14]];
            let vein = Figure::new(&[[-0.2, 0.2], [0.08, -0.08]], 0.015, 0x1c8a3a);
            ball(0x1c8a3a, 0x38cc58, [Figure::new(&leaf, 0.04, 0xb8f8b8), vein])
        }
        Orb::Light => ball(0xb09418, 0xf0d030, [star(8, [0.26, 0.14], 0xfff8c0)]),
        Orb::Dark => {
            let moon =
                [Figure::disc(MIDDLE, 0.24, 0xe0b0ff), Figure::disc([0.11, -0.06], 0.2, 0xa048e0)];
            ball(0x702ca8, 0xa048e0, moon)
        }
        Orb::Heart => vec![
            Figure::block([-0.33; 2], [0.33; 2], 0.08, 0xc03c84),
            Figure::block([-0.31; 2], [0.31; 2], 0.06, 0xf860b0),
            Figure::new(&[[-0.205, 0.02], [0.0, -0.08], [0.205, 0.02], [0.0, 0.24]], 0.0, 0xffc8e4),
            Figure::disc([-0.11, -0.07], 0.13, 0xffc8e4),
            Figure::disc([0.11, -0.07], 0.13, 0xffc8e4),
        ],
        Orb::Jammer => {
            let body = [star(8, [0.45, 0.36], 0x4870a0), star(8, [0.4, 0.32], 0x2c4468)];
            body.into_iter().chain(eyes(0.075, 0xf0f0c0)).collect()
        }
        Orb::Poison => skull(0xf8f4fa),
        Orb::Mortal => skull(0xe0c4f4),
        Orb::Bomb => {
            let fuse = Figure::new(&[[0.16, -0.32], [0.28, -0.4]], 0.04, 0xffa040);
            ball(0x707478, 0x383c3e, eyes(0.09, 0xffa070).into_iter().chain([fuse]))
        }
    }
}
