//! The friction experiment: a flat box on a slope. The floor stays level and gravity is tilted, which is the same thing.

use feelwright_runtime::physics::{Body, Shape};
use glam::Vec3;

use super::MaterialPair;
use crate::util::{Progress, with};

/// The steepest slope that is plotted, in degrees.
const MAX_PLOTTED_ANGLE: u8 = 70;

/// The steepest slope that the search for the break-away angle tries, in degrees.
const MAX_SEARCHED_ANGLE: f32 = 89.0;

/// Twelve halvings of that find the angle to 0.02°.
const BISECTION_STEPS: u32 = 12;

/// Each curve is the box's acceleration downhill in m/s², against the slope in degrees.
pub struct Slopes {
    pub from_rest: Vec<[f64; 2]>,
    pub pushed: Vec<[f64; 2]>,
    /// The gentlest slope, in degrees, that does not hold the box.
    pub break_away_angle: Option<f32>,
}

pub fn measure_slopes(pair: &MaterialPair, progress: &Progress<Slopes>) {
    let curve = |speed: f32| {
        let angles = (0..=MAX_PLOTTED_ANGLE).step_by(2);
        angles
            .map(|degrees| [degrees.into(), acceleration(pair, degrees.into(), speed).into()])
            .collect()
    };

    // Friction takes at most μg from the speed in a second, so a box pushed this fast does not stop while it is measured.
    let push_speed = 1.0 + pair.gravity() * pair.surface().kinetic_friction;
    progress.publish(Slopes {
        from_rest: curve(0.0),
        pushed: curve(push_speed),
        break_away_angle: break_away_angle(pair),
    });
}

/// Finds by bisection the slope at which a box at rest begins to slide.
fn break_away_angle(pair: &MaterialPair) -> Option<f32> {
    let slides_at = |degrees: f32| acceleration(pair, degrees, 0.0) > 1e-3 * pair.gravity();
    if !slides_at(MAX_SEARCHED_ANGLE) {
        return None;
    }

    let mut holding = 0.0_f32;
    let mut sliding = MAX_SEARCHED_ANGLE;
    for _ in 0..BISECTION_STEPS {
        let middle = holding.midpoint(sliding);
        if slides_at(middle) {
            sliding = middle;
        } else {
            holding = middle;
        }
    }
    Some(sliding)
}

/// The mean acceleration downhill, over a fifth of a second, of a box that starts at a speed.
fn acceleration(pair: &MaterialPair, degrees: f32, speed: f32) -> f32 {
    let tile = with!(Body {
        shape: Shape::Box { size: [1.0, 0.05, 1.0] },
        position: [0.0, 0.025, 0.0],
        velocity: [speed, 0.0, 0.0]
    });
    let (sine, cosine) = degrees.to_radians().sin_cos();
    let ticks = pair.tick_rate.div_ceil(5) as usize;

    // The first fifth of a second is left out, since a box that has just broken loose still has its static friction.
    let samples = pair.simulate(&tile, Vec3::new(sine, -cosine, 0.0));
    let speeds: Vec<_> = samples
        .step_by(ticks)
        .skip(1)
        .take(2)
        .map(|sample| sample.velocity[0])
        .collect();
    let [first, last] = speeds[..] else { return 0.0 };
    (last - first) * pair.tick_rate as f32 / ticks as f32
}
