//! How a body bounces and comes to rest.

use feelwright_runtime::physics::{BodyHandle, BodyStatus};
use feelwright_runtime::{BodyView, Event, World};
use glam::Vec3;

use super::{Metric, Reading};

// The thresholds below are judgements of what a designer would count, and are not derived from anything.

/// Slower than this, in metres or radians a second, a body is at rest.
const REST_SPEED: f32 = 0.02;

/// A body must be still for this long to count as at rest, so that the top of a throw does not.
const REST_SECONDS: f32 = 0.2;

/// A contact is a landing, and not a wall, if its normal is within about 73° of the vertical.
const MIN_LANDING_COSINE: f32 = 0.3;

/// A bouncing body has passed its apex once it rises no faster than this, in metres a second.
const APEX_SPEED: f32 = 1e-4;

pub struct BodyMeter {
    name: String,
    tick_seconds: f32,
    start_position: Vec3,
    /// The tick at which the body was last seen.
    last_tick: u64,
    last_status: BodyStatus,
    /// The first and the last tick in which it moved.
    moving_ticks: Option<[u64; 2]>,
    bounce: Bounce,
}

/// The progress of measuring the first bounce.
enum Bounce {
    Awaited,
    Rising {
        tick: u64,
        /// The height of the body's centre as it touched.
        contact_height: f32,
    },
    Measured(Reading),
}

/// A body's motion against gravity.
struct Vertical {
    height: f32,
    speed: f32,
}

impl Vertical {
    fn new(status: &BodyStatus, up: Vec3) -> Self {
        Self {
            height: up.dot(status.pose.position.into()),
            speed: up.dot(status.velocity.into()),
        }
    }
}

impl BodyMeter {
    pub fn new(world: &World, body: &BodyView) -> Self {
        Self {
            name: body.name.to_owned(),
            tick_seconds: world.settings().tick_seconds(),
            start_position: body.status.pose.position.into(),
            last_tick: world.tick(),
            last_status: body.status,
            moving_ticks: None,
            bounce: Bounce::Awaited,
        }
    }

    pub fn observe(&mut self, world: &World, body: &BodyView) {
        let tick = world.tick();
        let velocities = [
            self.last_status.velocity,
            body.status.velocity,
            body.status.angular_velocity,
        ];
        if velocities
            .into_iter()
            .any(|velocity| Vec3::from(velocity).length() > REST_SPEED)
        {
            let first = self.moving_ticks.map_or(tick - 1, |[first, _]| first);
            self.moving_ticks = Some([first, tick]);
        }

        self.observe_bounce(world, body);
        self.last_tick = tick;
        self.last_status = body.status;
    }

    /// Both ends of a bounce lie between ticks, so each is found from the free flight on either side of it.
    fn observe_bounce(&mut self, world: &World, body: &BodyView) {
        let gravity = Vec3::from(world.settings().scene().physics.gravity);
        let up = -gravity.normalize_or(Vec3::NEG_Y);
        let g = gravity.length();
        let dt = self.tick_seconds;
        let before = Vertical::new(&self.last_status, up);
        let now = Vertical::new(&body.status, up);

        match self.bounce {
            Bounce::Awaited if before.speed < 0.0 && has_landed(world, body.handle, up) => {
                // It touched at the time t at which the parabola down, h0 + v0 t - g t² / 2, meets the parabola up,
                // h1 - v1 (dt - t) - g (dt - t)² / 2. The terms in t² cancel.
                let t = (now.height - before.height - now.speed * dt - g * dt * dt / 2.0)
                    / (before.speed - now.speed - g * dt);
                let t = t.clamp(0.0, dt);
                let contact_height = (before.height + before.speed * t - g * t * t / 2.0).min(now.height);
                self.bounce = Bounce::Rising {
                    tick: world.tick(),
                    contact_height,
                };
            }
            Bounce::Rising { tick, contact_height } if now.speed <= APEX_SPEED => {
                // From the tick before, it rose for a further v0 / g, at a mean speed of v0 / 2.
                let rising_seconds = (before.speed / g.max(1e-6)).clamp(0.0, dt);
                let apex_height = (before.height + before.speed * rising_seconds / 2.0).max(now.height);

                let rebound = apex_height - contact_height;
                let apex = Vec3::from(body.status.pose.position) + up * (apex_height - now.height);
                let reading = Reading::new(
                    Metric::ReboundHeight,
                    &self.name,
                    rebound,
                    tick,
                    [apex - up * rebound, apex],
                );
                self.bounce = Bounce::Measured(reading);
            }
            Bounce::Awaited | Bounce::Rising { .. } | Bounce::Measured(_) => {}
        }
    }

    /// What has been measured, if the run ends at this tick.
    pub fn readings(&self, end_tick: u64) -> Vec<Reading> {
        let mut readings = Vec::new();
        if let Bounce::Measured(rebound) = &self.bounce {
            readings.push(rebound.clone());
        }

        // A body that has been removed, or that still moves, has not come to rest.
        let [first, last] = self.moving_ticks.unwrap_or_default();
        if self.last_tick == end_tick && (end_tick - last) as f32 * self.tick_seconds >= REST_SECONDS {
            let seconds = (last - first) as f32 * self.tick_seconds;
            let rest = Vec3::from(self.last_status.pose.position);
            let level_start = self.start_position.with_y(rest.y);
            readings.push(Reading::new(Metric::TimeToRest, &self.name, seconds, first, [rest; 2]));
            readings.push(Reading::new(
                Metric::DistanceToRest,
                &self.name,
                rest.distance(level_start),
                first,
                [level_start, rest],
            ));
        }
        readings
    }
}

/// Whether a body began a contact from above or below in the last tick.
fn has_landed(world: &World, body: BodyHandle, up: Vec3) -> bool {
    world.events().iter().any(|event| {
        let Event::ContactBegin(contact) = event else {
            return false;
        };
        contact.bodies.contains(&body) && up.dot(contact.normal.into()).abs() > MIN_LANDING_COSINE
    })
}
