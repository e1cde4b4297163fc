//! Being crushed: caught by a kinematic body, with nowhere to be pushed to.
//!
//! Neither the body nor the level can give way, so the character stays where it is and the body passes into it. The
//! character's queries leave that body out until the two are apart, so the character can walk out of it.

use feelwright_math::{Digest, Vec3};
use feelwright_physics::{BodyKind, Hit};

use super::depenetration::{Depenetration, depenetrate};
use super::ground::Ground;
use super::motion::Motion;
use super::shape_cast::CapsuleCaster;
use super::step::ControllerStep;

/// A surface that comes on more slowly than this, in metres a second, is still but for rounding.
const MIN_CRUSHING_SPEED: f32 = 1e-3;

/// A push within about 45° of a direction goes that way.
const SAME_WAY_COSINE: f32 = 0.7;

/// How a character was caught.
#[derive(Clone, Copy, Debug, Digest)]
pub(super) struct Crush {
    /// The way that the body was pushing.
    normal: Vec3,
    /// How fast the body came on, in metres a second.
    pub speed: f32,
    /// Whether the character stood on the body. It then keeps its height, since it would fall through the body.
    pub is_underfoot: bool,
}

impl Crush {
    /// Leaves out of the queries the bodies that were closing in when a depenetration failed. `None` if none was.
    pub fn begin(step: &mut ControllerStep, motion: &mut Motion, failure: &Depenetration) -> Option<Self> {
        let mut crush: Option<Self> = None;
        for contact in failure.contacts() {
            let normal = Vec3::from(contact.normal);
            let Some(speed) = closing_speed(&step.caster(), contact, failure) else {
                continue;
            };
            step.filter.except.push(contact.body);

            // A body that rises into a character in the air is its ground from now on.
            if step.capsule.is_walkable(normal) {
                motion.ground = Some(Ground::at(contact));
            }
            let is_underfoot = motion.ground.is_some_and(|ground| ground.body == contact.body);
            let caught = Self {
                normal,
                speed,
                is_underfoot,
            };
            crush = Some(caught.after(crush));
        }
        crush
    }

    /// Adds this crush to one that is going on already.
    pub fn after(self, earlier: Option<Self>) -> Self {
        earlier.map_or(self, |earlier| Self {
            is_underfoot: earlier.is_underfoot || self.is_underfoot,
            ..earlier
        })
    }

    /// Where the character is free again, if it is. It comes out only on the side of the body on which it was caught.
    pub fn release(&self, step: &ControllerStep, position: Vec3) -> Option<Vec3> {
        let caster = step.caster();
        let free = depenetrate(&caster, position).position?;
        let is_inside = caster
            .overlaps(position)
            .any(|overlap| caster.kind_of(&overlap) == BodyKind::Kinematic);

        let push = free - position;
        let goes_along = |way: Vec3| push.dot(way) >= SAME_WAY_COSINE * push.length();
        let is_way_back = goes_along(self.normal) || (self.is_underfoot && goes_along(Vec3::Y));
        (!is_inside || (is_way_back && push.length() <= step.capsule.radius)).then_some(free)
    }
}

/// How fast a contact closes in on the others of a failed depenetration, if it does so by its own motion. Surfaces
/// that travel together crush nothing, however fast they go.
fn closing_speed(caster: &CapsuleCaster, contact: &Hit, failure: &Depenetration) -> Option<f32> {
    let speed_along_normal = |hit: &Hit| caster.surface_velocity(hit).dot(contact.normal.into());
    let own_speed = speed_along_normal(contact);

    // A lone contact fails when it would push a planar character out of its plane.
    let relative_speed = if failure.contacts().count() == 1 {
        own_speed
    } else {
        let others = failure.contacts().filter(|other| other.body != contact.body);
        own_speed - others.map(speed_along_normal).reduce(f32::min)?
    };
    (own_speed.min(relative_speed) >= MIN_CRUSHING_SPEED).then_some(relative_speed)
}
