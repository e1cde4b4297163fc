//! A ragdoll, as it is authored. Positions and directions are along the model's axes, in its rest pose.

use feelwright_params::{Named, Param, Span};

/// Rigid bodies that can take over a character's bones.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Ragdoll {
    /// The material of every limb. With none, they have the default material.
    #[param(names = Materials)]
    #[param(group = "Limp body")]
    pub material: String,
    /// The torque with which a limp joint resists turning, for each kilogram of its limb. Raise it for a stiffer fall.
    #[param(default = 0.4, unit = "N·m", range = 0.0..=1e4, slider = 0.0..=2.0)]
    pub joint_friction: f32,
    /// The share of the animation's own velocity that limbs keep when they go limp. Lower it if a runner's legs fly
    /// apart. The speed at which the whole character travels is always kept.
    #[param(default = 1.0, range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub inherit_velocity: f32,
    /// The character goes limp when a body strikes its controller's capsule with at least this impulse.
    #[param(unit = "N·s", range = 0.0..=1e9, slider = 0.0..=600.0)]
    #[param(group = "Falling and recovering")]
    pub knocked_by: Option<f32>,
    /// The character gets up by itself this long after going limp.
    #[param(unit = "s", range = 0.0..=3600.0, slider = 0.0..=6.0)]
    pub recover_after: Option<f32>,
    /// How long getting up takes, as a blend from the fallen pose back to the animation.
    #[param(default = 0.6, unit = "s", range = 0.0..=100.0, slider = 0.0..=2.0)]
    pub blend_back: f32,
    /// The states that play as the character gets up, chosen by how it lies.
    #[param(group = "")]
    pub get_up: GetUp,
    /// Motors that make the ragdoll follow the animation while it is not limp.
    pub active: Muscles,
    /// The limbs, each under the name of its bone. Other bones ride on the nearest limb above them.
    pub limbs: Named<Limb>,
}

/// The graph's states for getting up. The character is turned and moved so that the state starts where it lies. A
/// state inside a state machine is written `Down/Get up`.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct GetUp {
    /// The state to enter when the character lies on its back. With none, it blends back to what it was playing.
    #[param(names = States)]
    pub face_up: String,
    /// The state to enter when the character lies on its front. With none, it blends back to what it was playing.
    #[param(names = States)]
    pub face_down: String,
}

/// The motors of an active ragdoll: springs at its joints, which pull it towards its animation.
#[derive(Clone, Debug, Param, PartialEq)]
#[doc(alias = "ActiveRagdoll", alias = "RagdollMotors")]
#[non_exhaustive]
pub struct Muscles {
    /// Simulates the ragdoll all the time, so that the character gives under blows and bumps.
    pub enabled: bool,
    /// The graph's mask that picks the limbs to simulate. With none, all are simulated.
    #[param(names = Masks)]
    pub mask: String,
    /// Keeps the topmost limb on the animation. Otherwise nothing holds the character up but its joints.
    #[param(default = true)]
    pub hold_root: bool,
    /// How fast a joint springs back to the animation. Lower it for a looser, wobblier body.
    #[param(default = 20.0, unit = "Hz", range = 0.001..=1000.0, slider = 0.5..=40.0)]
    pub stiffness: f32,
    /// The damping ratio of the springs. At 0 a limb swings for ever, and at 1 it settles without overshooting.
    #[param(default = 1.0, range = 0.0..=100.0, slider = 0.0..=2.0)]
    pub damping: f32,
    /// The hardest that a joint's motor pulls. Lower it to let blows move the limbs further.
    #[param(default = 500.0, unit = "N·m", range = 0.0..=1e9, slider = 0.0..=1000.0)]
    pub max_torque: f32,
}

/// A capsule on a bone, and its joint with the limb above it.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Limb {
    /// The centre of one end of the capsule, measured from the bone.
    #[param(unit = "m", range = -1e3..=1e3)]
    pub start: [f32; 3],
    /// The centre of the other end of the capsule, measured from the bone.
    #[param(default = [0.0, -0.2, 0.0], unit = "m", range = -1e3..=1e3)]
    pub end: [f32; 3],
    /// The radius of the capsule.
    #[param(default = 0.06, unit = "m", range = 0.001..=1e3, slider = 0.01..=0.5)]
    pub radius: f32,
    /// The mass of the limb. Keep neighbouring limbs within a factor of ten of each other.
    #[param(default = 3.0, unit = "kg", range = 1e-3..=1e6, slider = 0.1..=30.0)]
    pub mass: f32,
    /// How the limb can turn from its rest pose.
    pub joint: LimbJoint,
}

/// How a limb can turn from its rest pose.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum LimbJoint {
    /// The limb turns any way, as at a shoulder.
    Ball {
        /// The direction in which the limb points at rest.
        #[param(default = [0.0, -1.0, 0.0], range = -1e3..=1e3)]
        axis: [f32; 3],
        /// How far the limb may swing away from the axis.
        #[param(default = 45.0, unit = "°", range = 0.0..=170.0, slider = 0.0..=120.0)]
        swing: f32,
        /// How far the limb may twist about the axis, each way.
        #[param(default = 20.0, unit = "°", range = 0.0..=170.0, slider = 0.0..=90.0)]
        twist: f32,
    },
    /// The limb turns about one axis, as at a knee.
    Hinge {
        /// The axis that the limb turns about. Angles grow anticlockwise, seen from its tip.
        #[param(default = [1.0, 0.0, 0.0], range = -1e3..=1e3)]
        axis: [f32; 3],
        /// The least and the greatest angle that the limb may turn to.
        #[param(default = Span(0.0, 135.0), unit = "°", range = -170.0..=170.0)]
        limit: Span,
    },
}

impl LimbJoint {
    /// The twist axis of a ball joint, or the axis of a hinge. It need not have a length of 1.
    pub(super) fn axis(&self) -> [f32; 3] {
        match *self {
            Self::Ball { axis, .. } | Self::Hinge { axis, .. } => axis,
        }
    }
}
