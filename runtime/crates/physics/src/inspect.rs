//! Read-only views of a world's contacts, joints, islands and totals, for overlays, plots and tests.
//!
//! None of it is worked out unless it is asked for, and none of it changes a result.

use feelwright_math::Vec3;

use crate::body::{BodyState, Slot};
use crate::contact::{Contact, TOUCH_END_DISTANCE};
use crate::joint::{JointEnds, JointState};
use crate::pair_list::PairItem;
use crate::slots::UnionFind;
use crate::step::{MotionBounds, TouchingPair};
use crate::{BodyHandle, JointHandle, JointKind, World};

/// One point at which two bodies touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// The two bodies.
    pub bodies: [BodyHandle; 2],
    /// The point, in world space.
    pub point: [f32; 3],
    /// A unit vector from the first body towards the second.
    pub normal: [f32; 3],
    /// This point's share of the last tick's impulse along the normal, in newton seconds.
    pub impulse: f32,
    /// How far the bodies penetrated here at the start of that tick, in metres.
    pub depth: f32,
    /// The number of ticks since the bodies began to touch.
    pub age: u32,
}

/// What a joint is doing at the end of a tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointStatus {
    /// The joint's handle.
    pub handle: JointHandle,
    /// The joint's kind as it was authored, or `None` for a grab.
    pub kind: Option<JointKind>,
    /// The anchor on each body, in world space.
    pub anchors: [[f32; 3]; 2],
    /// Where the anchors were a tick ago.
    pub previous_anchors: [[f32; 3]; 2],
    /// The joint's frame on each body: a quaternion that takes X to the joint's axis as that body carries it.
    pub frames: [[f32; 4]; 2],
    /// A hinge's angle or a ball joint's twist, in radians. For a slider it is the travel, and for any other joint
    /// the distance between the anchors, in metres.
    pub position: f32,
    /// The load on the joint, in newtons.
    pub force: f32,
}

/// The energies and counts of a world at the end of a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// The linear and angular kinetic energy of the dynamic bodies, in joules.
    pub kinetic_energy: f64,
    /// The gravitational energy of the dynamic bodies, in joules. It is zero at the origin.
    pub potential_energy: f64,
    /// The number of dynamic bodies that are not asleep.
    pub awake: u32,
    /// The number of pairs that the broad phase passed on.
    pub pairs: u32,
    /// The number of pairs that touch, including sleeping ones.
    pub touching: u32,
}

impl World {
    /// Lists every point at which two bodies touch.
    pub fn contacts(&self) -> impl Iterator<Item = ContactPoint> {
        let state = self.state();

        // A contact whose bodies are not a touching pair is only speculative. Both lists are sorted by slots.
        let mut touching = state.touching.iter().peekable();
        let with_its_pair = move |contact: Contact| {
            while touching.next_if(|pair| pair.slots() < contact.bodies).is_some() {}
            let pair = touching.peek().filter(|pair| pair.slots() == contact.bodies)?;
            Some((contact, *pair))
        };
        state
            .contacts
            .iter()
            .filter(|contact| !contact.is_stale(&state.bodies))
            .filter_map(with_its_pair)
            .flat_map(|(contact, pair)| touching_points(contact, pair, contact.body_states(&state.bodies)))
    }

    /// What a joint is doing, or `None` if it has been removed.
    pub fn joint(&self, handle: JointHandle) -> Option<JointStatus> {
        let state = self.state();
        let joint = state.joint(handle)?;
        let ends = joint.ends(&state.bodies, |_, body| (body.position, body.rotation));
        let previous_ends = joint.ends(&state.bodies, |_, body| {
            (body.previous_position, body.previous_rotation)
        });

        let anchors = |ends: &JointEnds| [0, 1].map(|side| (ends.centres[side] + ends.arms[side]).into());
        let frames = ends.rotations.map(|rotation| rotation * joint.axis_frame);
        let position = match joint.settings.kind {
            JointKind::Ball { .. } | JointKind::Hinge { .. } => ends.twist_angle(joint.axis_frame),
            JointKind::Slider { .. } => ends.separation().dot(frames[0].rotate(Vec3::X)),
            JointKind::Fixed { .. } | JointKind::Distance { .. } | JointKind::Spring { .. } => {
                ends.separation().length()
            }
        };

        Some(JointStatus {
            handle,
            kind: (!joint.is_grab).then(|| joint.settings.kind.clone()),
            anchors: anchors(&ends),
            previous_anchors: anchors(&previous_ends),
            frames: frames.map(Into::into),
            position,
            force: joint.force,
        })
    }

    /// Lists what every joint is doing.
    pub fn joints(&self) -> impl Iterator<Item = JointStatus> {
        (0..).zip(&self.state().joints).filter_map(|(index, joint)| {
            let generation = joint.generation;
            self.joint(JointHandle { index, generation })
        })
    }

    /// The lowest and the highest corner of the box that the broad phase will give a body in the next tick.
    pub fn broad_bounds(&self, body: BodyHandle, seconds: f32) -> Option<[[f32; 3]; 2]> {
        let body = self.state().body(body).filter(|body| body.is_enabled())?;
        let motion = MotionBounds::new(body, self.solver().gravity.into(), seconds);
        let bounds = motion.swept_aabb(body);
        Some([bounds.min.into(), bounds.max.into()])
    }

    /// Lists each dynamic body with the first body of its island, which is the group that sleeps and wakes together.
    pub fn islands(&self) -> impl Iterator<Item = (BodyHandle, BodyHandle)> {
        let state = self.state();
        let is_dynamic = |slot: &Slot| state.bodies[slot.index()].is_dynamic();

        let mut islands = UnionFind::default();
        islands.reset(state.bodies.len());
        let in_contact = state.contacts.iter_unsorted().map(|contact| contact.bodies);
        let jointed = state.joints.iter().filter_map(JointState::slot_pair);
        for pair in in_contact.chain(jointed) {
            if pair.iter().all(is_dynamic) {
                islands.union(pair);
            }
        }

        let dynamic_slots = state.slots().filter(is_dynamic);
        dynamic_slots.map(move |slot| (state.handle(slot), state.handle(islands.find(slot))))
    }

    /// Adds up the world's energies, and counts its pairs and awake bodies.
    pub fn totals(&self) -> Totals {
        let state = self.state();
        let gravity = Vec3::from(self.solver().gravity);
        let mut totals = Totals {
            pairs: state.pair_count,
            touching: state.touching.iter_unsorted().filter(|pair| !pair.has_sensor()).count() as u32,
            ..Totals::default()
        };

        // The kinetic energy is (m v² + ω · I ω) / 2, and the potential energy is -m g · x.
        for body in state.bodies.iter().filter(|body| body.is_dynamic()) {
            let mass = f64::from(body.blueprint.mass);
            let local_angular_velocity = body.rotation.inverse().rotate(body.angular_velocity);
            let linear = mass * f64::from(body.velocity.length_squared());
            let angular = f64::from(local_angular_velocity.dot(body.blueprint.inertia * local_angular_velocity));
            totals.kinetic_energy += 0.5 * (linear + angular);
            totals.potential_energy -= mass * f64::from(body.position.dot(gravity));
            totals.awake += u32::from(body.is_active());
        }
        totals
    }
}

/// The points of one contact that push or touch, leaving out those that are only speculative.
fn touching_points(
    contact: Contact,
    pair: TouchingPair,
    bodies: [&BodyState; 2],
) -> impl Iterator<Item = ContactPoint> {
    // The distances are from the start of the tick. If the contact pushed, its nearest point closed that gap.
    let closed_gap = if contact.total_impulse > 0.0 {
        contact.least_distance().max(0.0)
    } else {
        0.0
    };
    let max_distance = closed_gap + TOUCH_END_DISTANCE;
    let with_impulses = contact
        .points
        .into_iter()
        .zip(contact.normal_impulses)
        .take(contact.points().len());
    let points = with_impulses.filter(move |(point, impulse)| *impulse > 0.0 || point.distance <= max_distance);

    // The slower body has carried its point less far from where the two touched.
    let side = usize::from(bodies[1].velocity.length_squared() < bodies[0].velocity.length_squared());
    let centre = bodies[side].position;

    // The tick's impulse is shared out as the last substep's was, or evenly if that had none.
    let impulse_sum: f32 = contact.normal_impulses.iter().sum();
    let even_share = 1.0 / points.clone().count() as f32;
    points.map(move |(point, impulse)| {
        let share = if impulse_sum > 0.0 {
            impulse / impulse_sum
        } else {
            even_share
        };
        ContactPoint {
            bodies: pair.bodies,
            point: (centre + contact.arms(&point)[side]).into(),
            normal: contact.normal.into(),
            impulse: contact.total_impulse * share,
            depth: (-point.distance).max(0.0),
            age: pair.age,
        }
    })
}
