//! The restitution experiment: dropping a ball on a floor.

use feelwright_runtime::physics::{Body, Shape};
use glam::Vec3;

use super::MaterialPair;
use super::material_pair::BodySample;
use crate::util::{Progress, with};

/// How far the ball's lowest point is dropped from, in metres.
pub const DROP_HEIGHT: f32 = 2.0;
const BALL_RADIUS: f32 = 0.25;

/// The restitution is tried from 0 to 1 in this many steps.
const RESTITUTION_STEPS: u8 = 20;

/// Each curve is a list of `[x, y]` points.
pub struct Bounces {
    /// The ball's height in metres, against time in seconds.
    pub heights: Vec<[f64; 2]>,
    /// The height of the first rebound, as a share of the drop.
    pub rebound: f32,
    /// The same share, against the pair's own restitution if it has one, and otherwise the ball's.
    pub by_restitution: Vec<[f64; 2]>,
    /// The share of its speed that the ball keeps, against its speed of impact.
    pub by_speed: Vec<[f64; 2]>,
}

pub fn measure_bounces(pair: &MaterialPair, progress: &Progress<Bounces>) {
    // Eight times the first fall is long enough to show several bounces.
    let mut heights = Vec::new();
    for (tick, sample) in drop_ball(pair, 8.0).enumerate() {
        heights.push([tick as f64 / f64::from(pair.tick_rate), clearance(&sample).into()]);
    }

    let mut by_restitution = Vec::new();
    for step in 0..=RESTITUTION_STEPS {
        let varied = pair.with_restitution(f32::from(step) / f32::from(RESTITUTION_STEPS));
        by_restitution.push([
            f64::from(step) / f64::from(RESTITUTION_STEPS),
            rebound_share(&varied).into(),
        ]);
    }

    // The speeds go from 0.1 to 100 m/s, six to each power of ten.
    let speeds = (-6..=12_i8).map(|step| 10_f32.powf(f32::from(step) / 6.0));
    let by_speed = speeds
        .map(|speed| [speed.into(), speed_share(pair, speed).into()])
        .collect();

    progress.publish(Bounces {
        heights,
        rebound: rebound_share(pair),
        by_restitution,
        by_speed,
    });
}

/// A ball whose lowest point is at a height, moving down at a speed.
fn ball(height: f32, speed: f32) -> Body {
    with!(Body {
        shape: Shape::Sphere { radius: BALL_RADIUS },
        position: [0.0, height + BALL_RADIUS, 0.0],
        velocity: [0.0, -speed, 0.0]
    })
}

/// The height of the ball's lowest point.
fn clearance(sample: &BodySample) -> f32 {
    sample.height - BALL_RADIUS
}

/// A dropped ball at each tick, for so many times as long as its first fall, which takes √(2h / g).
fn drop_ball(pair: &MaterialPair, falls: f32) -> impl Iterator<Item = BodySample> + use<> {
    let fall_seconds = (2.0 * DROP_HEIGHT / pair.gravity()).sqrt();
    let ticks = (falls * fall_seconds * pair.tick_rate as f32).ceil() as usize + 2;
    pair.simulate(&ball(DROP_HEIGHT, 0.0), Vec3::NEG_Y).take(ticks)
}

/// The top of the first bounce, as a share of the drop.
fn rebound_share(pair: &MaterialPair) -> f32 {
    let Some(rising) = drop_ball(pair, 3.0).find(|sample| sample.velocity[1] > 0.0) else {
        return 0.0;
    };

    // The top lies between two ticks, so it is found from the first rising one: h + v² / 2g.
    let speed = rising.velocity[1];
    let top = clearance(&rising) + speed * speed / (2.0 * pair.gravity());
    top.max(0.0) / DROP_HEIGHT
}

/// The share of its speed that a ball keeps in one bounce, without gravity.
fn speed_share(pair: &MaterialPair, speed: f32) -> f32 {
    // It starts 1.3 ticks from the floor, so that it strikes within a tick, and has left again by the fourth.
    let height = speed * 1.3 / pair.tick_rate as f32;
    let after_bounce = pair.simulate(&ball(height, speed), Vec3::ZERO).nth(4);
    after_bounce.map_or(0.0, |sample| sample.velocity[1] / speed)
}
