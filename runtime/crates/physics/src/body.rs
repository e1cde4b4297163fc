//! A body in a running world.

use feelwright_math::{Digest, Mat3, Quat, Shared, Vec3, vec3};

use crate::blueprint::BlueprintData;
use crate::collide::{PartId, Placed};
use crate::query::Posed;
use crate::{Blueprint, BodyKind};

/// Motion whose squares add up to this is as good as infinite: a step more would overflow in what it hits.
pub(crate) const MAX_MOTION_SQUARED: f32 = 1e24;

/// Names a body in a [`World`](crate::World). Once the body is removed, it names nothing.
#[derive(Clone, Copy, Debug, Digest, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct BodyHandle {
    pub(crate) slot: Slot,
    pub(crate) generation: u32,
}

/// A place in the world's list of bodies.
#[derive(Clone, Copy, Debug, Default, Digest, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) struct Slot(pub u32);

impl Slot {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where something is and which way it faces, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// In metres.
    pub position: [f32; 3],
    /// A quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}

impl Pose {
    /// At a position, and not turned.
    pub fn at(position: [f32; 3]) -> Self {
        Self {
            position,
            rotation: Quat::IDENTITY.into(),
        }
    }
}

/// What a body is doing at the end of a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyStatus {
    /// Where it is.
    pub pose: Pose,
    /// Where it was a tick ago.
    pub previous: Pose,
    /// Of its centre of mass, in metres a second.
    pub velocity: [f32; 3],
    /// About the world's axes, in radians a second.
    pub angular_velocity: [f32; 3],
    /// Whether it is a dynamic body that has come to rest and is not being simulated.
    pub asleep: bool,
    /// Whether its motion stopped being finite, so that it is no longer simulated.
    pub set_aside: bool,
}

impl BodyStatus {
    /// The pose to draw: `blend` runs from 0 at the previous tick to 1 at this one.
    pub fn pose_at(&self, blend: f32) -> Pose {
        Pose {
            position: Vec3::from(self.previous.position)
                .lerp(self.pose.position.into(), blend)
                .into(),
            rotation: Quat::from(self.previous.rotation)
                .slerp(self.pose.rotation.into(), blend)
                .into(),
        }
    }
}

#[derive(Clone, Debug, Digest)]
pub(crate) struct BodyState {
    pub blueprint: Shared<BlueprintData>,
    /// Its blueprint's, which is too far off in memory to ask so often.
    pub kind: BodyKind,
    pub generation: u32,
    /// False in a slot whose body was removed.
    pub present: bool,
    pub aside: bool,
    /// It has been added or edited since the last tick.
    pub fresh: bool,
    /// Its contacts were kept up with in the last tick.
    pub was_active: bool,
    /// Of the centre of mass.
    pub position: Vec3,
    pub rotation: Quat,
    pub previous_position: Vec3,
    pub previous_rotation: Quat,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    /// For the coming tick, at and about its centre of mass.
    pub force: Vec3,
    pub torque: Vec3,
    /// Nothing but gravity acted on it in the last substep.
    pub in_free_fall: bool,
    /// Seconds for which it has been slower than the sleep speed.
    pub resting: f32,
    /// While it sleeps: the first body of those that must wake together.
    pub sleeping_with: Option<Slot>,
}

impl BodyState {
    pub fn new(blueprint: &Blueprint, generation: u32) -> Self {
        let body = blueprint.body();
        let start = Pose {
            position: body.position,
            rotation: Quat::from_degrees(body.rotation).into(),
        };
        let (position, rotation) = blueprint.0.collider.centred(start);
        let mut made = Self {
            blueprint: blueprint.0.clone(),
            generation,
            present: true,
            aside: false,
            fresh: true,
            was_active: false,
            kind: body.kind,
            position,
            rotation,
            previous_position: position,
            previous_rotation: rotation,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            in_free_fall: body.kind == BodyKind::Dynamic,
            resting: 0.0,
            sleeping_with: None,
        };
        made.set_motion(
            body.velocity.into(),
            Vec3::from(body.angular_velocity).map(f32::to_radians),
        );
        made
    }

    /// As far as it is free to move.
    pub fn set_motion(&mut self, velocity: Vec3, spin: Vec3) {
        (self.velocity, self.angular_velocity) = match self.kind {
            _ if self.aside => return,
            BodyKind::Static => (Vec3::ZERO, Vec3::ZERO),
            _ if self.blueprint.authored.planar => (vec3(velocity.x, velocity.y, 0.0), vec3(0.0, 0.0, spin.z)),
            _ => (velocity, spin),
        };
        self.wake();
    }

    /// The next tick wakes the rest of its island.
    pub fn wake(&mut self) {
        (self.sleeping_with, self.resting) = (None, 0.0);
    }

    #[inline]
    pub fn is(&self, handle: BodyHandle) -> bool {
        self.present && self.generation == handle.generation
    }

    /// Whether it takes part at all.
    #[inline]
    pub fn is_enabled(&self) -> bool {
        self.present && !self.aside
    }

    /// Whether what was cached about its slot no longer holds.
    #[inline]
    pub fn is_changed(&self) -> bool {
        self.fresh || !self.is_enabled()
    }

    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.is_enabled() && self.kind == BodyKind::Dynamic
    }

    /// Whether it may move in this tick.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.is_enabled()
            && match self.kind {
                BodyKind::Dynamic => self.sleeping_with.is_none(),
                BodyKind::Kinematic => self.velocity != Vec3::ZERO || self.angular_velocity != Vec3::ZERO,
                BodyKind::Static => false,
            }
    }

    /// The sum of the squares of all that moves it.
    #[inline]
    pub fn violence(&self) -> f32 {
        [
            self.velocity,
            self.angular_velocity,
            self.acceleration(Vec3::ZERO),
            self.torque,
        ]
        .into_iter()
        .map(Vec3::length_squared)
        .sum()
    }

    #[inline]
    pub fn is_sane(&self) -> bool {
        self.violence() < MAX_MOTION_SQUARED && self.position.length_squared().is_finite()
    }

    #[inline]
    pub fn acceleration(&self, gravity: Vec3) -> Vec3 {
        let free = self.blueprint.inverse_mass.map(|inverse| f32::from(inverse > 0.0));
        gravity.scale(free) + self.force.scale(self.blueprint.inverse_mass)
    }

    #[inline]
    pub fn part(&self, part: PartId) -> Placed<'_> {
        self.blueprint.collider.part(part, self.position, self.rotation)
    }

    pub fn posed(&self) -> Posed<'_> {
        Posed {
            collider: &self.blueprint.collider,
            position: self.position,
            rotation: self.rotation,
        }
    }

    /// In the world's frame.
    #[inline]
    pub fn inverse_inertia(&self) -> Mat3 {
        let axes = Mat3::from(self.rotation);
        if self.blueprint.authored.planar && self.is_dynamic() {
            let depth = axes.transposed().z;
            return Mat3 {
                z: Vec3::Z * (1.0 / depth.dot(self.blueprint.inertia * depth)),
                ..Mat3::default()
            };
        }
        axes * self.blueprint.inverse_inertia * axes.transposed()
    }

    pub fn status(&self) -> BodyStatus {
        let origin =
            |centre: Vec3, rotation: Quat| (centre - rotation.rotate(self.blueprint.collider.centre_of_mass)).into();
        let pose = |centre: Vec3, rotation: Quat| Pose {
            position: origin(centre, rotation),
            rotation: rotation.into(),
        };
        BodyStatus {
            pose: pose(self.position, self.rotation),
            previous: pose(self.previous_position, self.previous_rotation),
            velocity: self.velocity.into(),
            angular_velocity: self.angular_velocity.into(),
            asleep: self.sleeping_with.is_some(),
            set_aside: self.aside,
        }
    }
}
