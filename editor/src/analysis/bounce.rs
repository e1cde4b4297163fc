//! Dropping a ball on a floor.

use feelwright_runtime::physics::{Body, Shape};
use glam::Vec3;

use super::MaterialPair;
use crate::util::Progress;
use crate::util::with;

/// From the ball's lowest point to the floor, in metres.
pub const DROP: f32 = 2.0;
const RADIUS: f32 = 0.25;

fn ball(height: f32, speed: f32) -> Body {
    with!(Body {
        shape: Shape::Sphere { radius: RADIUS },
        position: [0.0, height + RADIUS, 0.0],
        velocity: [0.0, -speed, 0.0]
    })
}

impl MaterialPair {
    /// The ball's height and upward speed at each tick, for so many times as long as its first fall.
    fn drop(&self, falls: f32) -> impl Iterator<Item = (f32, f32)> + use<> {
        let ticks = (falls * (2.0 * DROP / self.gravity()).sqrt() * self.tick_rate as f32).ceil() as usize + 2;
        self.run(&ball(DROP, 0.0), Vec3::NEG_Y)
            .take(ticks)
            .map(|it| (it.height - RADIUS, it.velocity[1]))
    }

    /// The top of the first bounce, which may lie between two ticks, as a share of the drop.
    fn rebound(&self) -> f32 {
        let rising = self.drop(3.0).find(|(_, speed)| *speed > 0.0);
        rising.map_or(0.0, |(height, speed)| {
            (height + speed * speed / (2.0 * self.gravity())).max(0.0)
        }) / DROP
    }

    /// The share of its speed that a ball keeps, away from gravity.
    fn kept(&self, speed: f32) -> f32 {
        self.run(&ball(speed * 1.3 / self.tick_rate as f32, speed), Vec3::ZERO)
            .nth(4)
            .map_or(0.0, |it| it.velocity[1] / speed)
    }
}

pub struct Bounces {
    /// Seconds and metres.
    pub heights: Vec<[f64; 2]>,
    /// The first rebound as a share of the drop.
    pub rebound: f32,
    /// The same share, against the ball's restitution.
    pub by_restitution: Vec<[f64; 2]>,
    /// The share of its speed that it keeps, against that speed.
    pub by_speed: Vec<[f64; 2]>,
}

pub fn bounces(pair: &MaterialPair, progress: &Progress<Bounces>) {
    let heights = (0_u32..)
        .zip(pair.drop(8.0))
        .map(|(tick, (height, _))| [f64::from(tick) / f64::from(pair.tick_rate), height.into()]);
    let with_restitution = |step: u8| {
        let mut pair = pair.clone();
        pair.body.restitution = f32::from(step) / 20.0;
        [f64::from(step) / 20.0, pair.rebound().into()]
    };
    let speeds = (-6..=12_i8).map(|step| 10_f32.powf(f32::from(step) / 6.0));
    progress.publish(Bounces {
        heights: heights.collect(),
        rebound: pair.rebound(),
        by_restitution: (0..=20).map(with_restitution).collect(),
        by_speed: speeds.map(|speed| [speed, pair.kept(speed)].map(f64::from)).collect(),
    });
}
