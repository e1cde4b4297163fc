//! One run of a scene.

use std::fmt;
use std::num::ParseFloatError;
use std::str::FromStr;
use std::time::Instant;

use crate::{Scene, TIP};

pub const STEPS: usize = 600;
pub const SECONDS: f32 = 1.0 / 60.0;

pub trait Engine {
    fn step(&mut self);
    /// A piece's position, and its rotation as x, y, z, w.
    fn pose(&self, piece: usize) -> ([f32; 3], [f32; 4]);
}

#[derive(Clone, Default)]
pub struct Run {
    /// How far the last piece ends below where it began, and to the side, in metres.
    pub sink: f64,
    pub drift: f64,
    /// The widest that any joint opened.
    pub gap: f64,
    /// Of each step.
    pub seconds: Vec<f64>,
}

fn tip(engine: &impl Engine, piece: usize, along: f32) -> [f32; 3] {
    let (position, [x, y, z, w]) = engine.pose(piece);
    let axis = [
        2.0 * (x * y - w * z),
        1.0 - 2.0 * (x * x + z * z),
        2.0 * (y * z + w * x),
    ];
    [0, 1, 2].map(|it| position[it] + axis[it] * along)
}

impl Run {
    pub fn of(engine: &mut impl Engine, scene: &Scene) -> Self {
        let mut run = Self::default();
        for _ in 0..STEPS {
            let start = Instant::now();
            engine.step();
            run.seconds.push(start.elapsed().as_secs_f64());
            for pin in &scene.pins {
                let (first, second) = (
                    pin.pieces.0.map_or(pin.anchor, |piece| tip(engine, piece, -TIP)),
                    tip(engine, pin.pieces.1, TIP),
                );
                run.gap = run.gap.max(
                    (0..3)
                        .map(|it| f64::from(first[it] - second[it]).powi(2))
                        .sum::<f64>()
                        .sqrt(),
                );
            }
        }
        let last = scene.pieces.len() - 1;
        let [x, y, z] = [0, 1, 2].map(|it| f64::from(engine.pose(last).0[it] - scene.pieces[last].position[it]));
        Self {
            sink: -y,
            drift: x.hypot(z),
            ..run
        }
    }

    /// Keeps the least time of each step, which is the one that the rest of the machine disturbed least.
    pub fn merge(&mut self, mut other: Self) {
        other
            .seconds
            .iter_mut()
            .zip(&self.seconds)
            .for_each(|(new, old)| *new = new.min(*old));
        *self = other;
    }

    pub fn milliseconds(&self) -> f64 {
        self.seconds.iter().sum::<f64>() * 1e3 / self.seconds.len() as f64
    }
}

impl fmt::Display for Run {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        [self.sink, self.drift, self.gap]
            .iter()
            .chain(&self.seconds)
            .try_for_each(|number| writeln!(out, "{number}"))
    }
}

impl FromStr for Run {
    type Err = ParseFloatError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mut lines = text.lines();
        let mut next = || lines.next().unwrap_or_default().parse();
        Ok(Self {
            sink: next()?,
            drift: next()?,
            gap: next()?,
            seconds: lines.map(str::parse).collect::<Result<_, _>>()?,
        })
    }
}
