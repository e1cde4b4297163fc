//! Pose modifiers, as they are authored.

use feelwright_params::Param;

/// Foot IK: bends the legs so that the feet meet stairs, slopes and platforms, and lowers the pelvis to let them.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct FootIk {
    /// Puts the feet on the ground that is under each of them.
    pub enabled: bool,
    /// How much of the correction shows: none at 0, and all of it at 1.
    #[param(default = 1.0, range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub weight: f32,
    /// A parameter of the graph that multiplies the weight, so that the game can fade foot IK in and out.
    #[param(names = Parameters)]
    pub weight_by: String,
    /// How far above and below the character's origin a foot looks for the ground. The pelvis drops no further.
    #[param(default = 0.5, unit = "m", range = 0.001..=100.0, slider = 0.05..=1.0)]
    pub reach: f32,
    /// The furthest that a foot tilts to lie on a slope.
    #[param(default = 40.0, unit = "°", range = 0.0..=85.0, slider = 0.0..=60.0)]
    pub max_tilt: f32,
    /// How long the pelvis and the feet's tilt take to catch up. Raise it to glide over stairs.
    #[param(default = 0.15, unit = "s", range = 0.0..=10.0, slider = 0.0..=0.5)]
    pub smoothing: f32,
    /// Holds a planted foot on its spot of the ground, so that it does not slide.
    #[param(default = true)]
    pub lock: bool,
    /// A foot can be planted while its clip holds it lower than this. Raise it if feet slide as they land or leave.
    #[param(default = 0.03, unit = "m", range = 0.0..=10.0, slider = 0.0..=0.1)]
    pub plant_height: f32,
    /// The furthest that a locked foot is held from where its clip puts it. Beyond this it takes a step of its own.
    #[param(default = 0.3, unit = "m", range = 0.001..=100.0, slider = 0.0..=0.6)]
    pub lock_distance: f32,
}

/// Two-bone IK: bends an arm or a leg so that its end reaches a target.
#[derive(Clone, Debug, Param, PartialEq)]
#[doc(alias = "inverse kinematics")]
#[non_exhaustive]
pub struct TwoBoneIk {
    /// The bone that reaches the target, such as a hand or a foot.
    #[param(names = Bones)]
    #[param(group = "Bones")]
    pub bone: String,
    /// The bone that starts at the elbow or the knee. With none, it is the humanoid's, or else the end's parent.
    #[param(names = Bones)]
    pub lower_bone: String,
    /// The bone that starts at the shoulder or the hip. With none, it is the humanoid's, or else the lower one's parent.
    #[param(names = Bones)]
    pub upper_bone: String,
    /// What the bone reaches for.
    #[param(group = "Reach")]
    pub target: PoseTarget,
    /// The point that the elbow or the knee turns towards, measured from the character's origin with +Z ahead. With
    /// none, the limb bends the way that its clip bends it.
    #[param(unit = "m", range = -100.0..=100.0)]
    pub pole: Option<[f32; 3]>,
    /// Keeps the end bone turned as its clip turns it. Otherwise it turns with the lower bone.
    pub keep_rotation: bool,
    /// How far the bone goes from its clip's place to the target: not at all at 0, and all the way at 1.
    #[param(default = 1.0, range = 0.0..=1.0, slider = 0.0..=1.0)]
    #[param(group = "Blending")]
    pub weight: f32,
    /// A parameter of the graph that multiplies the weight, so that the game can fade the reach in and out.
    #[param(names = Parameters)]
    pub weight_by: String,
    /// The least time in which the weight goes between 0 and 1, as when a target appears or is lost.
    #[param(default = 0.2, unit = "s", range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub fade: f32,
    /// How long the bone takes to catch up with a target that moves. Raise it if the target jumps about.
    #[param(unit = "s", range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub smoothing: f32,
}

/// Look-at: turns a bone, and some of those above it, to face a target.
#[derive(Clone, Debug, Param, PartialEq)]
#[doc(alias = "aim")]
#[non_exhaustive]
pub struct LookAt {
    /// The bone that faces the target, with the side that faces ahead in the rest pose. With none, it is the head.
    #[param(names = Bones)]
    pub bone: String,
    /// What the bone faces.
    pub target: PoseTarget,
    /// How many bones share the turn, counting up from this one. Raise it to bring in the neck, and then the spine.
    #[param(default = 2, range = 1.0..=16.0, slider = 1.0..=5.0)]
    pub bone_count: u32,
    /// The furthest that the bone turns from where its clip points it.
    #[param(default = 70.0, unit = "°", range = 0.0..=180.0, slider = 0.0..=180.0)]
    pub max_angle: f32,
    /// How much of the turn shows: none at 0, and all of it at 1.
    #[param(default = 1.0, range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub weight: f32,
    /// A parameter of the graph that multiplies the weight, so that the game can fade the look in and out.
    #[param(names = Parameters)]
    pub weight_by: String,
    /// The least time in which the weight goes between 0 and 1, as when a target appears or is lost.
    #[param(default = 0.3, unit = "s", range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub fade: f32,
    /// How long the look takes to catch up with a target that moves. Raise it for a lazier glance.
    #[param(default = 0.2, unit = "s", range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub smoothing: f32,
}

/// What a two-bone IK reaches for, or a look-at faces. A point that the game sets takes its place.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum PoseTarget {
    /// There is no target until the game sets one with a command.
    Game,
    /// The target is a fixed point in the world.
    Point(PointTarget),
    /// The target is on a body. There is none while that body is not in the world.
    Body(BodyTarget),
    /// The target is on a character's bone. There is none while that character is not in the world.
    Bone(BoneTarget),
}

/// A target that is fixed in the world.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct PointTarget {
    /// Where the target is in the world.
    #[param(unit = "m", range = -1e6..=1e6)]
    pub position: [f32; 3],
}

/// A target on a body.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct BodyTarget {
    /// The body that the target is on.
    #[param(names = Bodies)]
    pub body: String,
    /// Where the target is, measured from the body's position along the body's axes.
    #[param(unit = "m", range = -1e3..=1e3)]
    pub offset: [f32; 3],
}

/// A target on a character's bone.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct BoneTarget {
    /// The character that the target is on. With none, it is on this character itself.
    #[param(names = Characters)]
    pub character: String,
    /// The bone that the target is on. With none, it is on the character's origin.
    #[param(names = Bones)]
    pub bone: String,
    /// Where the target is, measured from the bone along the bone's axes.
    #[param(unit = "m", range = -1e3..=1e3)]
    pub offset: [f32; 3],
}

/// Spring bones: a bone and all below it trail and swing as the character moves, as hair, a tail or a cape does.
#[derive(Clone, Debug, Param, PartialEq)]
#[doc(alias = "jiggle bones", alias = "secondary motion")]
#[non_exhaustive]
pub struct SpringChain {
    /// The first bone that swings. Every bone below it swings too.
    #[param(names = Bones)]
    #[param(group = "Chain")]
    pub bone: String,
    /// Where each last bone ends, along its own axes. With none, it carries on from its parent for the same length.
    #[param(unit = "m", range = -100.0..=100.0)]
    pub tip: Option<[f32; 3]>,
    /// How fast a bone springs back to where its clip points it. Raise it for stiff hair, and lower it for cloth.
    #[param(default = 2.0, unit = "Hz", range = 0.0..=20.0, slider = 0.0..=8.0)]
    #[param(group = "Motion")]
    pub frequency: f32,
    /// The damping ratio. At 1 a bone comes back without overshooting. Lower it for more wobble.
    #[param(default = 0.5, range = 0.0..=10.0, slider = 0.0..=1.5)]
    pub damping: f32,
    /// How strongly the air slows the bones. Raise it for a cape that streams behind a runner.
    #[param(default = 1.0, unit = "1/s", range = 0.0..=1000.0, slider = 0.0..=10.0)]
    pub drag: f32,
    /// How hard the bones are pulled down.
    #[param(default = 9.81, unit = "m/s²", range = -1000.0..=1000.0, slider = 0.0..=20.0)]
    pub gravity: f32,
    /// The furthest that a bone swings from where its clip points it, unless a collider pushes it further.
    #[param(default = 80.0, unit = "°", range = 0.0..=180.0, slider = 0.0..=180.0)]
    pub max_angle: f32,
    /// How far the end of each bone keeps from the character's spring colliders.
    #[param(default = 0.02, unit = "m", range = 0.0..=100.0, slider = 0.0..=0.2)]
    pub radius: f32,
    /// How much of the swing shows: none at 0, and all of it at 1.
    #[param(default = 1.0, range = 0.0..=1.0, slider = 0.0..=1.0)]
    #[param(group = "Blending")]
    pub weight: f32,
    /// A parameter of the graph that multiplies the weight.
    #[param(names = Parameters)]
    pub weight_by: String,
}

/// A sphere or a capsule on a bone, which the character's spring bones are kept out of.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct SpringCollider {
    /// The bone that the collider rides on. With none, it rides on the character's origin.
    #[param(names = Bones)]
    pub bone: String,
    /// The radius of the collider.
    #[param(default = 0.15, unit = "m", range = 0.001..=100.0, slider = 0.01..=1.0)]
    pub radius: f32,
    /// The centre of one end, measured from the bone along the bone's axes.
    #[param(unit = "m", range = -100.0..=100.0)]
    pub start: [f32; 3],
    /// The centre of the other end. Put it at the start for a sphere.
    #[param(unit = "m", range = -100.0..=100.0)]
    pub end: [f32; 3],
}
