//! The events that a step reports.

use feelwright_math::Persist;

use crate::BodyHandle;

/// Something that happened during a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Two bodies began to touch.
    ContactBegin(ContactEvent),
    /// Two bodies stopped touching. The point and the normal are the last that they had, and the impulse is zero.
    ContactEnd(ContactEvent),
    /// A body entered a sensor. The sensor is the first of the two bodies, and the impulse is zero.
    SensorEnter(ContactEvent),
    /// A body left a sensor. The sensor is the first of the two bodies.
    SensorExit(ContactEvent),
    /// A body's motion stopped being finite. It stays where it last was, and is not simulated until it is replaced.
    SetAside(BodyHandle),
    /// So many bodies overlap that some pairs of them did not collide. Every tick for which that holds reports it.
    TooManyPairs,
}

/// Where and how hard two bodies touch.
#[derive(Clone, Copy, Debug, PartialEq, Persist)]
#[non_exhaustive]
pub struct ContactEvent {
    /// The two bodies.
    pub bodies: [BodyHandle; 2],
    /// The point of contact, in world space.
    pub point: [f32; 3],
    /// A unit vector from the first body towards the second.
    pub normal: [f32; 3],
    /// The impulse along the normal over the whole tick, in newton seconds.
    pub impulse: f32,
}
