//! Constructors that the tests of joints and of motors share.

use feelwright_params::Span;
use feelwright_physics::{Body, HingeMotor, JointKind};

use super::{BodyBuilder, cuboid};

/// A hinge about Z at the origin.
pub fn hinge(limit: Option<Span>, motor: HingeMotor) -> JointKind {
    JointKind::Hinge {
        anchor: [0.0; 3],
        axis: [0.0, 0.0, 1.0],
        limit,
        motor,
    }
}

/// A 10 kg bar that reaches from the origin to 2 m along X.
pub fn bar() -> Body {
    cuboid([2.0, 0.1, 0.1], [1.0, 0.0, 0.0]).with_mass(10.0)
}
