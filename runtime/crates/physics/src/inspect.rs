//! Looking inside a world. None of it is worked out unless it is asked for, and none of it changes a result.

use feelwright_math::{Quat, Vec3};

use crate::body::{BodyState, Slot};
use crate::contact::LINEAR_SLOP;
use crate::island::Islands;
use crate::joint::{JointEnds, JointState};
use crate::step::Sweep;
use crate::{BodyHandle, JointHandle, JointKind, Pass, Solver, World};

/// One point at which two bodies touch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint {
    /// The two bodies.
    pub bodies: [BodyHandle; 2],
    /// In world space.
    pub point: [f32; 3],
    /// A unit vector from the first body towards the second.
    pub normal: [f32; 3],
    /// Its part of the last tick's impulse along the normal, in newton seconds.
    pub impulse: f32,
    /// How far they overlapped there at the start of that tick, in metres.
    pub depth: f32,
    /// Ticks since the two began to touch.
    pub age: u32,
}

/// What a joint is doing at the end of a tick.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointStatus {
    /// Its handle.
    pub handle: JointHandle,
    /// As it was authored; `None` for a grab.
    pub kind: Option<JointKind>,
    /// Where each body has it, in world space.
    pub anchors: [[f32; 3]; 2],
    /// The same, a tick ago.
    pub previous_anchors: [[f32; 3]; 2],
    /// Quaternions that turn X to its axis, as each body carries that.
    pub frames: [[f32; 4]; 2],
    /// A hinge's angle or a ball joint's twist in radians, a slider's travel, or the distance between its anchors.
    pub position: f32,
    /// The load on it, in newtons.
    pub force: f32,
}

/// The sums over a world at the end of a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Totals {
    /// Of the dynamic bodies' movement and spin, in joules.
    pub kinetic_energy: f64,
    /// Of their height above the origin, in joules.
    pub potential_energy: f64,
    /// Dynamic bodies that are not asleep.
    pub awake: u32,
    /// Pairs that the broad phase passed on.
    pub pairs: u32,
    /// Pairs that touch, sleeping ones too.
    pub touching: u32,
}

impl World {
    /// Steps a copy of the world under some settings, with every body woken, and reports how far each solver pass
    /// had to correct it.
    pub fn convergence(&self, solver: &Solver, seconds: f32) -> Vec<Pass> {
        let (mut copy, mut passes) = (
            Self {
                state: self.state.clone(),
                ..Self::new(solver.clone())
            },
            Vec::new(),
        );
        copy.state.bodies.iter_mut().for_each(BodyState::wake);
        copy.step_measuring(seconds, &mut |_| {}, Some(&mut passes));
        passes
    }

    /// Every point of contact.
    pub fn contacts(&self) -> impl Iterator<Item = ContactPoint> {
        let current = self.state.contacts.iter().filter(|it| {
            !it.body_states(&self.state.bodies)
                .into_iter()
                .any(BodyState::is_changed)
        });
        current
            .filter_map(|contact| Some((contact, self.state.meeting(contact.bodies)?)))
            .flat_map(|(contact, meeting)| {
                let bodies = contact.body_states(&self.state.bodies);
                let side = usize::from(bodies[1].velocity.length_squared() < bodies[0].velocity.length_squared());
                let (load, nearest) = (contact.normal_impulses.iter().sum::<f32>(), contact.least_distance());
                let reach = if contact.total_impulse > 0.0 {
                    nearest.max(0.0)
                } else {
                    0.0
                } + 2.0 * LINEAR_SLOP;
                let points = contact
                    .points()
                    .iter()
                    .zip(contact.normal_impulses)
                    .filter(move |(point, push)| *push > 0.0 || point.distance <= reach);
                let count = points.clone().count() as f32;
                points.map(move |(point, push)| ContactPoint {
                    bodies: meeting.bodies,
                    point: (bodies[side].position + contact.arms(point)[side]).into(),
                    normal: contact.normal.into(),
                    impulse: contact.total_impulse * if load > 0.0 { push / load } else { 1.0 / count },
                    depth: (-point.distance).max(0.0),
                    age: meeting.age,
                })
            })
    }

    /// What a joint is doing, or `None` if it has been removed.
    pub fn joint(&self, handle: JointHandle) -> Option<JointStatus> {
        let link: &JointState = self.state.link(handle)?;
        let ends = link.ends(&self.state.bodies, |_, body| (body.position, body.rotation));
        let before = link.ends(&self.state.bodies, |_, body| {
            (body.previous_position, body.previous_rotation)
        });
        let anchors = |ends: &JointEnds| [0, 1].map(|side| (ends.centres[side] + ends.arms[side]).into());
        let frames: [Quat; 2] = ends.rotations.map(|turn| turn * link.axis_frame);
        let position = match link.settings.kind {
            JointKind::Ball { .. } | JointKind::Hinge { .. } => ends.twist_angle(link.axis_frame),
            JointKind::Slider { .. } => ends.separation().dot(frames[0].rotate(Vec3::X)),
            _ => ends.separation().length(),
        };
        let (kind, frames) = (
            (!link.is_grab).then(|| link.settings.kind.clone()),
            frames.map(Into::into),
        );
        Some(JointStatus {
            handle,
            kind,
            anchors: anchors(&ends),
            previous_anchors: anchors(&before),
            frames,
            position,
            force: link.force,
        })
    }

    /// Every joint.
    pub fn joints(&self) -> impl Iterator<Item = JointStatus> {
        (0..).zip(&self.state.joints).filter_map(|(place, link)| {
            self.joint(JointHandle {
                place,
                generation: link.generation,
            })
        })
    }

    /// The lowest and the highest corner of the box that the broad phase will give a body in the next tick.
    pub fn broad_bounds(&self, body: BodyHandle, seconds: f32) -> Option<[[f32; 3]; 2]> {
        let body = self.state.rigid(body).filter(|body| body.is_enabled())?;
        let bounds = Sweep::new(body, self.solver.gravity.into(), seconds).bounds(body);
        Some([bounds.min.into(), bounds.max.into()])
    }

    /// Each dynamic body, with the first of those that it sleeps and wakes together with.
    pub fn islands(&self) -> impl Iterator<Item = (BodyHandle, BodyHandle)> {
        let (mut islands, is_dynamic) = (Islands::default(), |slot: &Slot| {
            self.state.bodies[slot.index()].is_dynamic()
        });
        islands.reset(self.state.bodies.len());
        self.state
            .links()
            .filter(|pair| pair.iter().all(is_dynamic))
            .for_each(|pair| islands.join(pair));
        let slots = (0..self.state.bodies.len() as u32).map(Slot).filter(is_dynamic);
        slots.map(move |slot| (self.state.handle(slot), self.state.handle(islands.find(slot))))
    }

    /// Energies and counts.
    pub fn totals(&self) -> Totals {
        let touching = self
            .state
            .meetings
            .iter()
            .filter(|meeting| meeting.sensors == [false; 2])
            .count() as u32;
        let mut totals = Totals {
            pairs: self.state.pairs,
            touching,
            ..Totals::default()
        };
        for body in self.state.bodies.iter().filter(|body| body.is_dynamic()) {
            let (mass, spin) = (
                f64::from(body.blueprint.mass),
                body.rotation.inverse().rotate(body.angular_velocity),
            );
            totals.kinetic_energy += 0.5
                * (mass * f64::from(body.velocity.length_squared())
                    + f64::from(spin.dot(body.blueprint.inertia * spin)));
            totals.potential_energy -= mass * f64::from(body.position.dot(self.solver.gravity.into()));
            totals.awake += u32::from(body.is_active());
        }
        totals
    }
}
