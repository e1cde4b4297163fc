//! A body in a running world.

use feelwright_math::{Digest, Mat3, Quat, Shared, Vec3};

use crate::blueprint::Built;
use crate::collide::Placed;
use crate::{Blueprint, BodyKind};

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
}

impl BodyStatus {
    /// The pose to draw: `blend` runs from 0 at the previous tick to 1 at this one.
    pub fn pose_at(&self, blend: f32) -> Pose {
        Pose {
            position: Vec3::from(self.previous.position).lerp(self.pose.position.into(), blend).into(),
            rotation: Quat::from(self.previous.rotation).slerp(self.pose.rotation.into(), blend).into(),
        }
    }
}

#[derive(Clone, Debug, Digest)]
pub(crate) struct Rigid {
    pub built: Shared<Built>,
    pub generation: u32,
    /// False in a slot whose body was removed.
    pub present: bool,
    /// Of the centre of mass.
    pub position: Vec3,
    pub rotation: Quat,
    pub previous_position: Vec3,
    pub previous_rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
    /// Nothing but gravity acted on it in the last substep.
    pub falling: bool,
    /// Seconds for which it has been slower than the sleep speed.
    pub resting: f32,
    /// While it sleeps: the first body of those that must wake together.
    pub sleeping_with: Option<Slot>,
}

impl Rigid {
    pub fn new(blueprint: &Blueprint, generation: u32) -> Self {
        let body = blueprint.body();
        let (position, rotation) = (body.position.into(), Quat::from_degrees(body.rotation));
        let moving = if body.kind == BodyKind::Static { 0.0 } else { 1.0 };
        Self {
            built: blueprint.0.clone(),
            generation,
            present: true,
            position,
            rotation,
            previous_position: position,
            previous_rotation: rotation,
            velocity: Vec3::from(body.velocity) * moving,
            spin: Vec3::from(body.angular_velocity).map(f32::to_radians) * moving,
            falling: body.kind == BodyKind::Dynamic,
            resting: 0.0,
            sleeping_with: None,
        }
    }

    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.present && self.built.authored.kind == BodyKind::Dynamic
    }

    /// Whether it may move in this tick.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.present
            && match self.built.authored.kind {
                BodyKind::Dynamic => self.sleeping_with.is_none(),
                BodyKind::Kinematic => self.velocity != Vec3::ZERO || self.spin != Vec3::ZERO,
                BodyKind::Static => false,
            }
    }

    #[inline]
    pub fn placed(&self) -> Placed<'_> {
        Placed { convex: &self.built.convex, position: self.position, axes: self.rotation.into() }
    }

    /// In the world's frame.
    #[inline]
    pub fn inverse_inertia(&self) -> Mat3 {
        let axes = Mat3::from(self.rotation);
        axes * self.built.inverse_inertia * axes.transposed()
    }

    pub fn status(&self) -> BodyStatus {
        let pose = |position: Vec3, rotation: Quat| Pose { position: position.into(), rotation: rotation.into() };
        BodyStatus {
            pose: pose(self.position, self.rotation),
            previous: pose(self.previous_position, self.previous_rotation),
            velocity: self.velocity.into(),
            angular_velocity: self.spin.into(),
            asleep: self.sleeping_with.is_some(),
        }
    }
}
