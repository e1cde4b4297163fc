//! Many bodies from one description.

use feelwright_math::{Rng, Vec3, vec3};
use feelwright_params::Param;
use feelwright_physics::{Body, Shape};

/// Copies of one body, set out in a pattern. They are called by its name and a number from 1.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Heap {
    /// How many bodies.
    #[param(default = 100, range = 0.0..=100_000.0, slider = 0.0..=5000.0)]
    pub count: u32,
    /// How they are set out.
    pub pattern: Pattern,
    /// From the middle of one to the middle of the next.
    #[param(default = [1.2; 3], unit = "m", range = 0.0..=1e4)]
    pub spacing: [f32; 3],
    /// Shapes that they take in turn. With none, all have the body's own.
    pub shapes: Vec<Shape>,
    /// What each one is. Its position is the middle of the lowest layer.
    pub body: Body,
}

/// How a heap's bodies are set out.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Pattern {
    /// Layer upon layer. One wide and one deep, it is a tower.
    Pile {
        /// Bodies along X.
        #[param(default = 5, range = 1.0..=1000.0, slider = 1.0..=40.0)]
        width: u32,
        /// Bodies along Z.
        #[param(default = 5, range = 1.0..=1000.0, slider = 1.0..=40.0)]
        depth: u32,
        /// The most that each is nudged sideways, so that the pile tumbles.
        #[param(unit = "m", range = 0.0..=1e4, slider = 0.0..=0.5)]
        jitter: f32,
    },
    /// A wall in which each row is one shorter than the row below.
    Pyramid,
}

impl Heap {
    pub(crate) fn positions(&self) -> Vec<[f32; 3]> {
        let (mut rng, centred) = (Rng::new(0), |place: u32, of: u32| place as f32 - (of - 1) as f32 / 2.0);
        let place =
            |cell: Vec3, nudge: Vec3| (Vec3::from(self.body.position) + cell.scale(self.spacing.into()) + nudge).into();
        match self.pattern {
            Pattern::Pile { width, depth, jitter } => {
                let (width, depth) = (width.max(1), depth.max(1));
                let cell = |it: u32| {
                    vec3(
                        centred(it % width, width),
                        (it / width / depth) as f32,
                        centred(it / width % depth, depth),
                    )
                };
                (0..self.count)
                    .map(|it| {
                        place(
                            cell(it),
                            vec3(rng.between(-jitter, jitter), 0.0, rng.between(-jitter, jitter)),
                        )
                    })
                    .collect()
            }
            Pattern::Pyramid => {
                let base = (1..)
                    .find(|base: &u64| base * (base + 1) / 2 >= self.count.into())
                    .unwrap_or(1) as u32;
                let cells = (0..base)
                    .flat_map(|row| (0..base - row).map(move |it| vec3(centred(it, base - row), row as f32, 0.0)));
                cells
                    .take(self.count as usize)
                    .map(|cell| place(cell, Vec3::ZERO))
                    .collect()
            }
        }
    }
}
