//! The state of a rigid body in a running world, and the view of it that a game gets.

use feelwright_math::{Digest, Mat3, Quat, Shared, Vec3, vec3};

use crate::blueprint::BlueprintData;
use crate::collide::{PartId, PosedCollider, PosedConvex};
use crate::{Blueprint, BodyKind};

/// Motion whose squares add up to this counts as infinite. It leaves room under `f32::MAX`, about 3e38, because one
/// step more would overflow in whatever the body hits.
pub(crate) const MAX_MOTION_SQUARED: f32 = 1e24;

/// Names a body in a [`World`](crate::World). Once the body is removed, the handle names nothing.
#[derive(Clone, Copy, Debug, Digest, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct BodyHandle {
    pub(crate) slot: Slot,
    /// Tells apart the bodies that have had the same slot.
    pub(crate) generation: u32,
}

impl BodyHandle {
    /// The handle as one number, for a system that knows nothing of physics to keep.
    #[doc(hidden)]
    pub fn to_bits(self) -> u64 {
        (u64::from(self.generation) << 32) | u64::from(self.slot.0)
    }

    /// The handle that [`Self::to_bits`] gave a number for.
    #[doc(hidden)]
    pub fn from_bits(bits: u64) -> Self {
        Self {
            slot: Slot(bits as u32),
            generation: (bits >> 32) as u32,
        }
    }
}

/// An index in the world's list of bodies.
#[derive(Clone, Copy, Debug, Default, Digest, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(crate) struct Slot(pub u32);

impl Slot {
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// Two slots with the lower first, which is how every pair of bodies is stored.
    #[inline]
    pub fn ordered_pair(a: Self, b: Self) -> [Self; 2] {
        [a.min(b), a.max(b)]
    }
}

/// A position and a rotation, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "Transform", alias = "Isometry")]
pub struct Pose {
    /// The position, in metres.
    pub position: [f32; 3],
    /// The rotation, as a quaternion: x, y, z, w.
    pub rotation: [f32; 4],
}

impl Pose {
    /// A pose at a position, with no rotation.
    pub fn at(position: [f32; 3]) -> Self {
        Self {
            position,
            rotation: Quat::IDENTITY.into(),
        }
    }

    /// Whether the pose can be worked with, which takes the squares of its numbers.
    pub(crate) fn is_finite(self) -> bool {
        let numbers = self.position.into_iter().chain(self.rotation);
        numbers.map(|number| number * number).sum::<f32>().is_finite()
    }

    #[inline]
    pub(crate) fn new(position: Vec3, rotation: Quat) -> Self {
        Self {
            position: position.into(),
            rotation: rotation.into(),
        }
    }
}

/// What a body is doing at the end of a tick.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyStatus {
    /// The pose of the body's origin.
    pub pose: Pose,
    /// The pose that it had a tick ago.
    pub previous: Pose,
    /// The velocity of its centre of mass, in metres a second.
    pub velocity: [f32; 3],
    /// Its angular velocity about the world's axes, in radians a second.
    pub angular_velocity: [f32; 3],
    /// Whether it is a dynamic body that has come to rest and is not being simulated.
    pub asleep: bool,
    /// Whether its motion stopped being finite, so that it is no longer simulated.
    pub set_aside: bool,
}

impl BodyStatus {
    /// Interpolates the pose to draw: `blend` runs from 0 at the previous tick to 1 at this one.
    pub fn pose_at(&self, blend: f32) -> Pose {
        let position = Vec3::from(self.previous.position).lerp(self.pose.position.into(), blend);
        let rotation = Quat::from(self.previous.rotation).slerp(self.pose.rotation.into(), blend);
        Pose::new(position, rotation)
    }
}

/// All that one body carries over from tick to tick. Vectors are along the world's axes.
#[derive(Clone, Debug, Digest)]
pub(crate) struct BodyState {
    pub blueprint: Shared<BlueprintData>,
    /// A copy of the blueprint's kind, which saves a cache miss in the loops over every body.
    pub kind: BodyKind,
    pub generation: u32,
    /// False in a slot whose body has been removed.
    pub present: bool,
    /// Whether its motion stopped being finite, so that it is no longer simulated.
    is_set_aside: bool,
    /// Whether it has been added, replaced or teleported since the last tick.
    pub is_edited: bool,
    /// Whether its contacts were updated in the last tick.
    pub was_active: bool,
    /// Where the centre of mass is.
    pub position: Vec3,
    pub rotation: Quat,
    pub previous_position: Vec3,
    pub previous_rotation: Quat,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    /// The external force for the coming tick, at the centre of mass.
    pub force: Vec3,
    /// The external torque for the coming tick, about the centre of mass.
    pub torque: Vec3,
    /// Whether nothing but gravity acted on it in the last substep.
    pub in_free_fall: bool,
    /// How long it has been slower than the sleep speed.
    pub rest_seconds: f32,
    /// While it sleeps, the lowest slot of its island, all of which wakes together.
    pub sleep_island: Option<Slot>,
}

impl BodyState {
    /// A body at the pose and with the velocities that its blueprint starts it with.
    pub fn new(blueprint: &Blueprint, generation: u32) -> Self {
        let authored = blueprint.body();
        let start = blueprint.0.collider.with_origin_at(authored.start_pose());
        let mut body = Self {
            blueprint: blueprint.0.clone(),
            kind: authored.kind,
            generation,
            present: true,
            is_set_aside: false,
            is_edited: true,
            was_active: false,
            position: start.position,
            rotation: start.rotation,
            previous_position: start.position,
            previous_rotation: start.rotation,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            force: Vec3::ZERO,
            torque: Vec3::ZERO,
            in_free_fall: authored.kind == BodyKind::Dynamic,
            rest_seconds: 0.0,
            sleep_island: None,
        };

        let angular_velocity = Vec3::from(authored.angular_velocity).map(f32::to_radians);
        body.set_velocities(authored.velocity.into(), angular_velocity);
        body
    }

    /// Puts the body's origin at a pose, and at another for the tick before.
    pub fn set_poses(&mut self, current: Pose, previous: Pose) {
        let current = self.blueprint.collider.with_origin_at(current);
        let previous = self.blueprint.collider.with_origin_at(previous);
        self.position = current.position;
        self.rotation = current.rotation;
        self.previous_position = previous.position;
        self.previous_rotation = previous.rotation;
    }

    /// Sets the velocities, as far as the body is free to move, and wakes it.
    pub fn set_velocities(&mut self, velocity: Vec3, angular_velocity: Vec3) {
        if self.is_set_aside {
            return;
        }

        // A static body never moves, and a planar one keeps only the motion that is in its plane.
        if self.kind == BodyKind::Static {
            self.velocity = Vec3::ZERO;
            self.angular_velocity = Vec3::ZERO;
        } else if self.blueprint.authored.planar {
            self.velocity = vec3(velocity.x, velocity.y, 0.0);
            self.angular_velocity = vec3(0.0, 0.0, angular_velocity.z);
        } else {
            self.velocity = velocity;
            self.angular_velocity = angular_velocity;
        }
        self.wake();
    }

    /// Wakes this body alone. The next tick wakes the rest of its island.
    pub fn wake(&mut self) {
        self.sleep_island = None;
        self.rest_seconds = 0.0;
    }

    /// Stops the body, and puts it to sleep as part of an island.
    pub fn sleep(&mut self, island: Slot) {
        self.sleep_island = Some(island);
        self.velocity = Vec3::ZERO;
        self.angular_velocity = Vec3::ZERO;
    }

    /// Stops the body, and takes it out of the simulation until it is replaced.
    pub fn set_aside(&mut self) {
        self.is_set_aside = true;
        self.velocity = Vec3::ZERO;
        self.angular_velocity = Vec3::ZERO;
        self.force = Vec3::ZERO;
        self.torque = Vec3::ZERO;
    }

    /// Remembers the pose that the body starts a tick with.
    #[inline]
    pub fn save_previous_pose(&mut self) {
        self.previous_position = self.position;
        self.previous_rotation = self.rotation;
    }

    /// Whether a handle to this body's slot still names this body.
    #[inline]
    pub fn matches(&self, handle: BodyHandle) -> bool {
        self.present && self.generation == handle.generation
    }

    /// Whether the body takes part at all: it has been neither removed nor set aside.
    #[inline]
    pub fn is_enabled(&self) -> bool {
        self.present && !self.is_set_aside
    }

    /// Whether the contacts that are cached for its slot no longer hold.
    #[inline]
    pub fn has_stale_contacts(&self) -> bool {
        self.is_edited || !self.is_enabled()
    }

    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.is_enabled() && self.kind == BodyKind::Dynamic
    }

    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.sleep_island.is_some()
    }

    /// Whether the body may move in this tick.
    #[inline]
    pub fn is_active(&self) -> bool {
        self.is_enabled()
            && match self.kind {
                BodyKind::Dynamic => !self.is_asleep(),
                BodyKind::Kinematic => self.velocity != Vec3::ZERO || self.angular_velocity != Vec3::ZERO,
                BodyKind::Static => false,
            }
    }

    /// Whether a tick would leave the body exactly as it is, unless something woke it. A body that has been set aside
    /// never counts, since it keeps its joints, and every later edit disturbs the bodies at their other ends.
    #[inline]
    pub fn has_settled(&self) -> bool {
        let is_stirring = self.was_active || self.is_edited || self.is_active();
        if is_stirring || (self.present && self.is_set_aside) {
            return false;
        }

        // The hash tells the two zeros apart, so bits are compared.
        let pose_bits = |position: Vec3, rotation: Quat| {
            [position.quad(0.0), rotation.into()].map(|numbers| numbers.map(f32::to_bits))
        };
        pose_bits(self.position, self.rotation) == pose_bits(self.previous_position, self.previous_rotation)
    }

    /// The sum of the squares of its velocities and loads. The units are mixed: it only measures nearness to overflow.
    #[inline]
    pub fn motion_squared(&self) -> f32 {
        let external_acceleration = self.acceleration(Vec3::ZERO);
        [self.velocity, self.angular_velocity, external_acceleration, self.torque]
            .into_iter()
            .map(Vec3::length_squared)
            .sum()
    }

    /// Whether the body can be stepped without overflow.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.motion_squared() < MAX_MOTION_SQUARED && self.position.length_squared().is_finite()
    }

    /// The acceleration from gravity and the external force, along the axes on which the body is free to move.
    #[inline]
    pub fn acceleration(&self, gravity: Vec3) -> Vec3 {
        let inverse_mass = self.blueprint.inverse_mass;
        let free_axes = inverse_mass.map(|inverse| f32::from(inverse > 0.0));
        gravity.scale(free_axes) + self.force.scale(inverse_mass)
    }

    /// How far the centre of mass has moved since the start of the latest tick.
    #[inline]
    pub fn displacement(&self) -> Vec3 {
        self.position - self.previous_position
    }

    /// The inverse inertia tensor in the world's frame, which is `R I⁻¹ Rᵀ`.
    #[inline]
    pub fn inverse_inertia(&self) -> Mat3 {
        let axes = Mat3::from(self.rotation);

        // A planar body turns only about the world's Z, so all that counts is its moment about that axis.
        if self.blueprint.authored.planar && self.is_dynamic() {
            let local_z = axes.transposed().z;
            let moment = local_z.dot(self.blueprint.inertia * local_z);
            return Mat3 {
                z: Vec3::Z * (1.0 / moment),
                ..Mat3::default()
            };
        }

        axes * self.blueprint.inverse_inertia * axes.transposed()
    }

    /// The body's collider, where it is now.
    #[inline]
    pub fn posed(&self) -> PosedCollider<'_> {
        self.blueprint.collider.with_centre_at(self.position, self.rotation)
    }

    /// One convex part of the body, where it is now.
    #[inline]
    pub fn part(&self, part: PartId) -> PosedConvex<'_> {
        self.posed().part(part)
    }

    pub fn status(&self) -> BodyStatus {
        // A game sees the shape's origin, while the simulation follows the centre of mass.
        let centre_of_mass = self.blueprint.collider.centre_of_mass;
        let origin_pose = |centre: Vec3, rotation: Quat| Pose::new(centre - rotation.rotate(centre_of_mass), rotation);

        BodyStatus {
            pose: origin_pose(self.position, self.rotation),
            previous: origin_pose(self.previous_position, self.previous_rotation),
            velocity: self.velocity.into(),
            angular_velocity: self.angular_velocity.into(),
            asleep: self.is_asleep(),
            set_aside: self.is_set_aside,
        }
    }
}
