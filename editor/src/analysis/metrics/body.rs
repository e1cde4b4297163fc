//! How a body bounces and comes to rest.

use feelwright_runtime::physics::BodyStatus;
use feelwright_runtime::{BodyView, Event, World};
use glam::Vec3;

use super::{Metric, Reading};

/// Slower than this, in metres or radians a second, it is at rest.
const STILL: f32 = 0.02;

enum Bounce {
    Awaited,
    /// From a tick, and from a height along the way up.
    Rising(u64, f32),
    Measured(Reading),
}

pub struct BodyMeter {
    name: String,
    /// Of a tick.
    seconds: f32,
    start: Vec3,
    /// The tick at which it was last seen, and how it was then.
    last: (u64, BodyStatus),
    /// The first and the last tick in which it moved.
    moved: Option<[u64; 2]>,
    bounce: Bounce,
}

impl BodyMeter {
    pub fn new(world: &World, body: &BodyView) -> Self {
        let (name, seconds, start) = (
            body.name.to_owned(),
            world.settings().tick_seconds(),
            body.status.pose.position.into(),
        );
        Self {
            name,
            seconds,
            start,
            last: (world.tick(), body.status),
            moved: None,
            bounce: Bounce::Awaited,
        }
    }

    pub fn note(&mut self, world: &World, body: &BodyView) {
        let (tick, now) = (world.tick(), body.status);
        let (_, before) = std::mem::replace(&mut self.last, (tick, now));
        if [before.velocity, now.velocity, now.angular_velocity]
            .into_iter()
            .any(|it| Vec3::from(it).length() > STILL)
        {
            self.moved = Some([self.moved.map_or(tick - 1, |[first, _]| first), tick]);
        }
        let gravity = Vec3::from(world.settings().scene().physics.gravity);
        let (up, pull, seconds) = (-gravity.normalize_or(Vec3::NEG_Y), gravity.length(), self.seconds);
        let [(from, falling), (height, rising)] =
            [before, now].map(|it| (up.dot(it.pose.position.into()), up.dot(it.velocity.into())));
        let lands = |event: &Event| matches!(event, Event::ContactBegin(it) if it.bodies.contains(&body.handle) && up.dot(it.normal.into()).abs() > 0.3);
        if matches!(self.bounce, Bounce::Awaited) && falling < 0.0 && world.events().iter().any(lands) {
            // It touched between two ticks, where its way down and its way up cross.
            let into = ((height - from - rising * seconds - pull * seconds * seconds / 2.0)
                / (falling - rising - pull * seconds))
                .clamp(0.0, seconds);
            self.bounce = Bounce::Rising(tick, (from + falling * into - pull * into * into / 2.0).min(height));
        } else if let Bounce::Rising(since, low) = self.bounce
            && rising <= 1e-4
        {
            let left = (falling / pull.max(1e-6)).clamp(0.0, seconds);
            let top = (from + falling * left / 2.0).max(height);
            let apex = Vec3::from(now.pose.position) + up * (top - height);
            self.bounce = Bounce::Measured(Reading::new(
                Metric::ReboundHeight,
                &self.name,
                top - low,
                since,
                [apex - up * (top - low), apex],
            ));
        }
    }

    pub fn readings(&self, tick: u64) -> Vec<Reading> {
        let mut readings = if let Bounce::Measured(it) = &self.bounce {
            vec![it.clone()]
        } else {
            Vec::new()
        };
        let ([first, last], at) = (self.moved.unwrap_or_default(), Vec3::from(self.last.1.pose.position));
        // For a fifth of a second, so that the top of a throw does not count.
        if self.last.0 == tick && (tick - last) as f32 * self.seconds >= 0.2 {
            let start = self.start.with_y(at.y);
            readings.push(Reading::new(
                Metric::TimeToRest,
                &self.name,
                (last - first) as f32 * self.seconds,
                first,
                [at; 2],
            ));
            readings.push(Reading::new(
                Metric::DistanceToRest,
                &self.name,
                at.distance(start),
                first,
                [start, at],
            ));
        }
        readings
    }
}
