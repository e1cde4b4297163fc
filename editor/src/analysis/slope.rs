//! A flat box on a slope. The floor stays level and gravity is tilted, which is the same thing.

use feelwright_runtime::physics::{Body, Shape};
use glam::Vec3;

use super::MaterialPair;
use crate::util::Progress;
use crate::util::with;

const STEEPEST: u8 = 70;

impl MaterialPair {
    /// Downhill, over a fifth of a second, for a box that starts at a speed.
    fn acceleration(&self, degrees: f32, speed: f32) -> f32 {
        let tile = with!(Body {
            shape: Shape::Box { size: [1.0, 0.05, 1.0] },
            position: [0.0, 0.025, 0.0],
            velocity: [speed, 0.0, 0.0]
        });
        let ((sine, cosine), ticks) = (degrees.to_radians().sin_cos(), self.tick_rate.div_ceil(5) as usize);
        // The first ticks are left out, since a box that has just broken loose still has its static friction.
        let speeds: Vec<_> = self
            .run(&tile, Vec3::new(sine, -cosine, 0.0))
            .step_by(ticks)
            .skip(1)
            .take(2)
            .map(|it| it.velocity[0])
            .collect();
        speeds.last().zip(speeds.first()).map_or(0.0, |(last, first)| {
            (last - first) * self.tick_rate as f32 / ticks as f32
        })
    }
}

pub struct Slopes {
    /// Degrees, and metres a second squared.
    pub from_rest: Vec<[f64; 2]>,
    pub pushed: Vec<[f64; 2]>,
    /// The gentlest slope, in degrees, that does not hold the box.
    pub lets_go: Option<f32>,
}

pub fn slopes(pair: &MaterialPair, progress: &Progress<Slopes>) {
    let curve = |speed: f32| {
        (0..=STEEPEST)
            .step_by(2)
            .map(|it| [it.into(), pair.acceleration(it.into(), speed).into()])
            .collect()
    };
    let slides = |degrees: f32| pair.acceleration(degrees, 0.0) > 1e-3 * pair.gravity();
    let narrow = |(holds, lets_go): (f32, f32), _| match holds.midpoint(lets_go) {
        middle if slides(middle) => (holds, middle),
        middle => (middle, lets_go),
    };
    let lets_go = slides(89.0).then(|| (0..12).fold((0.0, 89.0), narrow).1);
    // Fast enough not to stop while it is measured.
    let push = 1.0 + pair.gravity() * pair.surface().kinetic_friction;
    progress.publish(Slopes {
        from_rest: curve(0.0),
        pushed: curve(push),
        lets_go,
    });
}
