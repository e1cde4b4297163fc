//! Carrying a character through a tick, with what it stands on and ahead of what runs into it.
//!
//! On the ground a character moves with the body underfoot. In the air it keeps the velocity that the last such body
//! gave it. The tick is cut into substeps in which nothing moves far relative to the capsule. In each, the capsule is
//! carried, the queries look that much further ahead, and the capsule is pushed out of what it then overlaps. So only
//! relative motion makes a contact, and the character's own move can treat the world as still, at the end of the tick.

use feelwright_math::Vec3;
use feelwright_physics::{self as physics, BodyHandle, BodyKind, Filter, Hit, Lookahead};

use super::crush::Crush;
use super::depenetration::depenetrate;
use super::ground::can_stand_on;
use super::motion::{Motion, horizontal};
use super::room::find_room;
use super::shape_cast::CapsuleCaster;
use super::step::ControllerStep;

/// The furthest that a surface moves relative to the capsule in a substep, in radii. Below 1, a thin surface never
/// reaches the capsule's axis, so the capsule is always pushed out on the side from which it came.
const MAX_SUBSTEP_TRAVEL: f32 = 0.5;

/// Bounds the cost of a tick. For the default capsule at 30 Hz, it is enough for a relative speed of 288 m/s.
const MAX_SUBSTEPS: f32 = 64.0;

/// Where a character has been carried to.
pub(super) struct Carry {
    pub position: Vec3,
    pub yaw_degrees: f64,
    pub crush: Option<Crush>,
    /// Ground that met the character in the air.
    pub landing: Option<Hit>,
}

/// Carries a character from `start` to the end of the tick, and leaves the queries looking there. `crush` is that of
/// the tick before. A character that `holds` on to a body moves with it.
pub(super) fn carry(
    step: &mut ControllerStep,
    motion: &mut Motion,
    holds: Option<BodyHandle>,
    crush: Option<Crush>,
    start: Vec3,
) -> Carry {
    for body in motion.ground.map(|ground| ground.body).into_iter().chain(holds) {
        step.caster().note_body(body);
    }
    let platform = motion.platform(step.physics, holds);
    let mut carry = Carry {
        position: start,
        yaw_degrees: platform.yaw_degrees(step.seconds),
        crush,
        landing: None,
    };

    // Let go of a crushed character, or go on passing through what holds it.
    if let Some(free) = crush.and_then(|crush| crush.release(step, start)) {
        carry.position = free;
        carry.crush = None;
    } else if crush.is_some() {
        step.ignore_overlaps(start, |caster, overlap| caster.kind_of(overlap) == BodyKind::Kinematic);
    }

    if motion.ground.is_some() || holds.is_some() {
        motion.platform_velocity = platform.displacement(start, 0.0, step.seconds) * (1.0 / step.seconds);
    }
    let substepping = Substepping::new(step, start, motion.platform_velocity.length());
    let substeps = substepping.count(step.physics, step.filter);
    if let Some(region) = step.region {
        region.update(|region| region.with_substeps(substepping, substeps));
    }

    let seconds = step.seconds / f32::from(substeps);
    for substep in 0..substeps {
        let time = seconds * f32::from(substep);
        step.filter.lookahead = Lookahead {
            seconds: time + seconds,
            carrier_velocity: motion.platform_velocity.into(),
        };
        let displacement = platform.displacement(carry.position, time, seconds);
        carry.advance(step, motion, step.capsule.constrain(displacement));
    }

    if let Some(ground) = &mut motion.ground {
        ground.height += carry.position.y - start.y;
    }
    carry
}

/// What decides the number of substeps, apart from the bodies nearby.
#[derive(Clone, Copy, Debug)]
pub(super) struct Substepping {
    centre: Vec3,
    reach: f32,
    carried_speed: f32,
    radius: f32,
    seconds: f32,
}

impl Substepping {
    fn new(step: &ControllerStep, position: Vec3, carried_speed: f32) -> Self {
        Self {
            centre: position + step.capsule.centre_offset,
            reach: step.capsule.centre_offset.y + carried_speed * step.seconds,
            carried_speed,
            radius: step.capsule.radius,
            seconds: step.seconds,
        }
    }

    pub fn count(&self, physics: &physics::World, filter: &Filter) -> u8 {
        let surface_speed = physics.kinematic_speed_near(self.centre.into(), self.reach, self.seconds, filter);
        let travel = (self.carried_speed + surface_speed) * self.seconds;
        let substeps = (travel / (MAX_SUBSTEP_TRAVEL * self.radius)).ceil();
        (substeps.min(MAX_SUBSTEPS) as u8).max(1)
    }
}

impl Carry {
    /// Moves through one substep.
    fn advance(&mut self, step: &mut ControllerStep, motion: &mut Motion, displacement: Vec3) {
        // Each failure leaves at least one more body out of the queries, so this loop ends.
        loop {
            let is_held_up = self.crush.is_some_and(|crush| crush.is_underfoot);
            let carried = if is_held_up {
                horizontal(displacement)
            } else {
                displacement
            };
            let depenetration = depenetrate(&step.caster(), self.position + carried);

            if let Some(position) = depenetration.position {
                self.position = position;
                if motion.ground.is_none() {
                    for contact in depenetration.contacts() {
                        self.touch_in_air(&step.caster(), motion, contact);
                    }
                }
                return;
            }

            let Some(crush) = Crush::begin(step, motion, &depenetration) else {
                break;
            };
            self.crush = Some(crush.after(self.crush));
        }

        // Nothing is closing in, so the character was carried to, or placed, where it does not fit.
        let centre = self.position + step.capsule.centre_offset;
        self.position = find_room(&step.caster(), self.position, centre).unwrap_or(self.position);
    }

    /// Lands on a surface that has pushed the character in the air, or else stops drifting into it.
    fn touch_in_air(&mut self, caster: &CapsuleCaster, motion: &mut Motion, contact: &Hit) {
        let normal = Vec3::from(contact.normal);
        let drift_speed = (motion.platform_velocity - caster.surface_velocity(contact)).dot(normal);
        if drift_speed >= 0.0 {
            return;
        }

        let is_closing = drift_speed + motion.velocity.dot(normal) < 0.0;
        if is_closing && can_stand_on(caster, contact) {
            self.landing = Some(*contact);
            return;
        }

        // The drift into the surface becomes the character's own velocity, which the slide then clips.
        let blocked = normal * drift_speed.max(motion.platform_velocity.dot(normal).min(0.0));
        motion.platform_velocity -= blocked;
        motion.velocity += blocked;
    }
}
