//! How a body bounces and comes to rest.

use feelwright_runtime::physics::{BodyHandle, BodyStatus};
use feelwright_runtime::{BodyView, Event, World};
use glam::Vec3;

use super::occurrence::{Interruption, OccurrenceLog};
use super::{Metric, MetricId, Occurrence};
use crate::util::text::fixed;

// The thresholds below are judgements of what a designer would count, and are not derived from anything.

/// Slower than this, in metres or radians a second, a body is at rest.
const REST_SPEED: f32 = 0.02;

/// A body must be still for this long to count as at rest, so that the top of a throw does not.
const REST_SECONDS: f32 = 0.2;

/// A contact is a landing, and not a wall, if its normal is within about 73° of the vertical.
const MIN_LANDING_COSINE: f32 = 0.3;

/// A bouncing body has passed its apex once it rises no faster than this, in metres a second.
const APEX_SPEED: f32 = 1e-4;

/// A rebound of fewer metres than this is settling. It is in the air for about four ticks at 30 Hz.
const MIN_REBOUND: f32 = 0.02;

/// The speed away from a surface, in metres a second, that gives that rebound on Earth.
const MIN_BOUNCE_SPEED: f32 = 0.626;

pub(super) struct BodyMeter {
    pub name: String,
    tick_seconds: f32,
    start_position: Vec3,
    /// The tick at which the body was last seen.
    last_tick: u64,
    last_status: BodyStatus,
    /// The first and the last tick in which it moved.
    moving_ticks: Option<[u64; 2]>,
    /// The rebound that has not reached its apex.
    rebound: Option<Rebound>,
    has_rebounded: bool,
}

#[derive(Clone, Copy)]
struct Rebound {
    tick: u64,
    /// The height of the body's centre as it touched.
    contact_height: f32,
}

/// A body's motion along an axis: against gravity, or out of a surface.
struct Axial {
    height: f32,
    speed: f32,
}

impl Axial {
    fn new(status: &BodyStatus, axis: Vec3) -> Self {
        Self {
            height: axis.dot(status.pose.position.into()),
            speed: axis.dot(status.velocity.into()),
        }
    }

    /// The height at which a body touched, between this tick and the next, under a gravity `g` along the axis.
    fn contact_height(&self, next: &Self, g: f32, dt: f32) -> f32 {
        // It touched at the time t at which the parabola down, h0 + v0 t - g t² / 2, meets the parabola up,
        // h1 - v1 (dt - t) - g (dt - t)² / 2. The terms in t² cancel.
        let t = (next.height - self.height - next.speed * dt - g * dt * dt / 2.0) / (self.speed - next.speed - g * dt);
        let t = t.clamp(0.0, dt);
        (self.height + self.speed * t - g * t * t / 2.0).min(next.height)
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
            rebound: None,
            has_rebounded: false,
        }
    }

    pub fn observe(&mut self, world: &World, body: &BodyView, log: &mut OccurrenceLog) {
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

        self.observe_rebound(world, body, log);
        self.observe_bounce(world, body, log);
        self.last_tick = tick;
        self.last_status = body.status;
    }

    /// Both ends of a rebound lie between ticks, so each is found from the free flight on either side of it.
    fn observe_rebound(&mut self, world: &World, body: &BodyView, log: &mut OccurrenceLog) {
        let gravity = Vec3::from(world.settings().scene().physics.gravity);
        let up = -gravity.normalize_or(Vec3::NEG_Y);
        let g = gravity.length();
        let dt = self.tick_seconds;
        let before = Axial::new(&self.last_status, up);
        let now = Axial::new(&body.status, up);

        let Some(Rebound { tick, contact_height }) = self.rebound else {
            let is_landing = |normal: Vec3| up.dot(normal).abs() > MIN_LANDING_COSINE;
            if before.speed < 0.0 && new_contact_normals(world, body.handle).any(is_landing) {
                self.rebound = Some(Rebound {
                    tick: world.tick(),
                    contact_height: before.contact_height(&now, g, dt),
                });
            }
            return;
        };
        if now.speed > APEX_SPEED {
            return;
        }

        // From the tick before, it rose for a further v0 / g, at a mean speed of v0 / 2.
        let rising_seconds = (before.speed / g.max(1e-6)).clamp(0.0, dt);
        let apex_height = (before.height + before.speed * rising_seconds / 2.0).max(now.height);
        let height = apex_height - contact_height;
        let apex = Vec3::from(body.status.pose.position) + up * (apex_height - now.height);

        // The first landing is measured however dead it is, so that a restitution can be solved for from 0.
        if !self.has_rebounded || height >= MIN_REBOUND {
            let occurrence = Occurrence::measured(height, tick, [apex - up * height, apex]);
            log.add(self.id_of(Metric::ReboundHeight), occurrence);
        }
        self.rebound = None;
        self.has_rebounded = true;
    }

    fn observe_bounce(&self, world: &World, body: &BodyView, log: &mut OccurrenceLog) {
        if let Some(speed) = bounce_speed(world, body, &self.last_status) {
            let bounce = Occurrence::measured(1.0, world.tick(), [body.status.pose.position.into(); 2]);
            let note = format!("leaves at {} m/s", fixed(speed, 2));
            log.add(self.id_of(Metric::Bounces), bounce.with_note(note));
        }
    }

    /// Logs what is known only when the run ends, at this tick.
    pub fn finish(&self, end_tick: u64, log: &mut OccurrenceLog) {
        let is_removed = self.last_tick < end_tick;
        if let Some(Rebound { tick, .. }) = self.rebound {
            let interruption = if is_removed {
                Interruption::By("its removal", self.last_tick)
            } else {
                Interruption::EndOfRun
            };
            log.skip(
                self.id_of(Metric::ReboundHeight),
                tick,
                interruption.reason("rebound", tick),
            );
        }

        let [first, last] = self.moving_ticks.unwrap_or_default();
        if is_removed || (end_tick - last) as f32 * self.tick_seconds < REST_SECONDS {
            for metric in [Metric::TimeToRest, Metric::DistanceToRest] {
                log.skip(self.id_of(metric), self.last_tick, self.unrest(is_removed));
            }
            return;
        }

        let seconds = (last - first) as f32 * self.tick_seconds;
        let rest = Vec3::from(self.last_status.pose.position);
        let level_start = self.start_position.with_y(rest.y);
        let distance = Occurrence::measured(rest.distance(level_start), first, [level_start, rest]);
        log.add(
            self.id_of(Metric::TimeToRest),
            Occurrence::measured(seconds, first, [rest; 2]),
        );
        log.add(self.id_of(Metric::DistanceToRest), distance);
    }

    /// Why the body does not count as at rest at the end.
    fn unrest(&self, is_removed: bool) -> String {
        let speed = Vec3::from(self.last_status.velocity).length();
        let spin = Vec3::from(self.last_status.angular_velocity).length();
        if is_removed {
            format!("it is removed at tick {}", self.last_tick)
        } else if speed > REST_SPEED {
            format!("it still moves at {} m/s at the end", fixed(speed, 2))
        } else if spin > REST_SPEED {
            format!("it still turns at {}°/s at the end", fixed(spin.to_degrees(), 0))
        } else {
            format!("it has been still for less than {REST_SECONDS} s at the end")
        }
    }

    fn id_of(&self, metric: Metric) -> MetricId {
        MetricId::new(metric, &self.name)
    }
}

/// The speed at which a body leaves a bounce, if it has bounced since `last_status`, one tick ago.
///
/// A bounce is a new contact, with a floor or a wall, that the body approaches and then leaves fast enough.
pub fn bounce_speed(world: &World, body: &BodyView, last_status: &BodyStatus) -> Option<f32> {
    let gravity = Vec3::from(world.settings().scene().physics.gravity);

    // Gravity has slowed the body since it touched, by more at a lower tick rate. Its energy gives the speed then.
    let leaving_speed = |normal: Vec3| {
        let g = -gravity.dot(normal);
        let before = Axial::new(last_status, normal);
        let now = Axial::new(&body.status, normal);
        let risen = now.height - before.contact_height(&now, g, world.settings().tick_seconds());
        (before.speed < 0.0 && now.speed > 0.0).then(|| (now.speed * now.speed + 2.0 * g * risen).sqrt())
    };

    let mut speeds = new_contact_normals(world, body.handle).filter_map(leaving_speed);
    speeds.find(|speed| *speed >= MIN_BOUNCE_SPEED)
}

/// The normal of each contact that a body began in the last tick, pointing towards the body.
fn new_contact_normals(world: &World, body: BodyHandle) -> impl Iterator<Item = Vec3> {
    world.events().iter().filter_map(move |event| match event {
        Event::ContactBegin(contact) if contact.bodies[0] == body => Some(-Vec3::from(contact.normal)),
        Event::ContactBegin(contact) if contact.bodies[1] == body => Some(contact.normal.into()),
        _ => None,
    })
}
