//! A ragdoll, as it is authored. Places and directions are along the model's axes, in its rest pose.

use feelwright_params::{Named, Param, Span};

/// Rigid bodies that can take over a character's bones.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Ragdoll {
    /// What it is made of. With none, the default material.
    #[param(names = Materials)]
    pub material: String,
    /// How stiff its joints are while it is limp, for each kilogram of the limb.
    #[param(default = 0.4, unit = "N·m", range = 0.0..=1e4, slider = 0.0..=2.0)]
    pub joint_friction: f32,
    /// It goes limp when a body strikes its controller's capsule this hard.
    #[param(unit = "N·s", range = 0.0..=1e9, slider = 0.0..=600.0)]
    pub knocked_by: Option<f32>,
    /// It gets up by itself this long after going limp.
    #[param(unit = "s", range = 0.0..=3600.0, slider = 0.0..=6.0)]
    pub recover_after: Option<f32>,
    /// How long it takes to blend back to its animation.
    #[param(default = 0.6, unit = "s", range = 0.0..=100.0, slider = 0.0..=2.0)]
    pub blend_back: f32,
    /// Motors that make it follow its animation while it is not limp.
    pub active: Muscles,
    /// By the name of a bone. Other bones ride on the nearest limb above them.
    pub limbs: Named<Limb>,
}

/// Springs at a ragdoll's joints, which pull it towards its animation.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Muscles {
    /// Simulate it all the time, so that it gives under blows and bumps.
    pub enabled: bool,
    /// The graph's mask of the limbs that are simulated. With none, all are.
    #[param(names = Masks)]
    pub mask: String,
    /// Keep its topmost limb on the animation. Otherwise nothing holds it up but its joints.
    #[param(default = true)]
    pub hold_root: bool,
    /// How fast a joint springs back. Lower it for a drunk.
    #[param(default = 20.0, unit = "Hz", range = 0.001..=1000.0, slider = 0.5..=40.0)]
    pub stiffness: f32,
    /// 0 swings for ever, and 1 settles without overshooting.
    #[param(default = 1.0, range = 0.0..=100.0, slider = 0.0..=2.0)]
    pub damping: f32,
    /// The hardest that a joint pulls.
    #[param(default = 500.0, unit = "N·m", range = 0.0..=1e9, slider = 0.0..=1000.0)]
    pub max_torque: f32,
}

/// A capsule on a bone, and its joint with the limb above it.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Limb {
    /// The centre of one end, from the bone.
    #[param(unit = "m", range = -1e3..=1e3)]
    pub start: [f32; 3],
    /// The centre of the other.
    #[param(default = [0.0, -0.2, 0.0], unit = "m", range = -1e3..=1e3)]
    pub end: [f32; 3],
    /// How thick it is.
    #[param(default = 0.06, unit = "m", range = 0.001..=1e3, slider = 0.01..=0.5)]
    pub radius: f32,
    /// What it weighs. Keep neighbours within a factor of ten.
    #[param(default = 3.0, unit = "kg", range = 1e-3..=1e6, slider = 0.1..=30.0)]
    pub mass: f32,
    /// How it can turn from its rest pose.
    pub joint: LimbJoint,
}

/// How a limb can turn from its rest pose.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum LimbJoint {
    /// Any way, like a shoulder.
    Ball {
        /// The way that the limb points.
        #[param(default = [0.0, -1.0, 0.0], range = -1e3..=1e3)]
        axis: [f32; 3],
        /// How far it may swing from that.
        #[param(default = 45.0, unit = "°", range = 0.0..=170.0, slider = 0.0..=120.0)]
        swing: f32,
        /// How far it may twist each way.
        #[param(default = 20.0, unit = "°", range = 0.0..=170.0, slider = 0.0..=90.0)]
        twist: f32,
    },
    /// About one axis, like a knee.
    Hinge {
        /// Angles grow anticlockwise, seen from its tip.
        #[param(default = [1.0, 0.0, 0.0], range = -1e3..=1e3)]
        axis: [f32; 3],
        /// How far it may turn each way.
        #[param(default = Span(0.0, 135.0), unit = "°", range = -170.0..=170.0)]
        limit: Span,
    },
}
