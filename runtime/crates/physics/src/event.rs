//! What a step reports.

use crate::BodyHandle;

/// Something that happened during a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Two bodies began to touch.
    ContactBegin(ContactEvent),
    /// Two bodies stopped touching. The point and the normal are their last, and the impulse is zero.
    ContactEnd(ContactEvent),
    /// A body entered a sensor, which comes first. The impulse is zero.
    SensorEnter(ContactEvent),
    /// A body left a sensor, which comes first.
    SensorExit(ContactEvent),
    /// A body's motion stopped being finite. It stays where it last was, and takes no further part until it is replaced.
    SetAside(BodyHandle),
}

/// Where two bodies meet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactEvent {
    /// The two bodies.
    pub bodies: [BodyHandle; 2],
    /// In world space.
    pub point: [f32; 3],
    /// A unit vector from the first body towards the second.
    pub normal: [f32; 3],
    /// Along the normal, over the whole tick, in newton seconds.
    pub impulse: f32,
}
