//! Root motion extraction: splitting one joint's movement into a part that carries the character and a part that stays
//! in the pose.
//!
//! Let the joint have position `p` and rotation `q` in model space, and let `h` and `r` be its home position and its
//! rest rotation. The character's *frame* at that time is a turn about Y and an offset:
//!
//! ```text
//! yaw    = 2·atan2(d.y, d.w)   where d = q·r⁻¹      the twist of a swing-twist decomposition about Y
//! offset = axes ⊙ (p − Y(yaw)·h)                    where axes is 1 on each extracted axis, else 0
//! ```
//!
//! The pose keeps the joint relative to the frame, and the character moves by the change of frame:
//!
//! ```text
//! p' = Y(yaw)⁻¹·(p − offset)                        q' = Y(yaw)⁻¹·q
//! Δoffset = Y(yaw₀)⁻¹·(offset₁ − offset₀)           Δyaw = yaw₁ − yaw₀, wrapped to [−π, π)
//! ```
//!
//! A delta is relative to the way that its clip faces, so clips that face different ways can be blended.

use std::f32::consts::{PI, TAU};

use feelwright_math::{Affine, Digest, Mat3, Quat, Transform, Vec3, atan2, vec3};

use crate::{Clip, JointId, Pose, Property, RootMotion, Skeleton};

/// A long delta is summed from this many substeps for each second of the clip. A turn is taken for one the other way
/// only if it exceeds half a revolution in a substep, which is five revolutions a second.
const SUBSTEPS_PER_SECOND: f32 = 10.0;

/// Bounds the cost of a delta over more than 100 s of a clip.
const MAX_SUBSTEPS: f32 = 1000.0;

/// How far root motion moves and turns a character over some time.
#[derive(Clone, Copy, Debug, Default, Digest, PartialEq)]
#[non_exhaustive]
pub struct RootMotionDelta {
    /// The translation, in the model's units and along the model's axes as they were before the movement.
    pub offset: [f32; 3],
    /// The turn about Y, in radians.
    pub yaw: f32,
}

impl RootMotionDelta {
    /// The total of this movement and another that starts where this one ends.
    pub fn then(self, next: Self) -> Self {
        let next_offset = yaw_rotation(self.yaw).rotate(next.offset.into());
        Self {
            offset: (Vec3::from(self.offset) + next_offset).into(),
            yaw: self.yaw + next.yaw,
        }
    }

    /// Adds a share of another movement over the same time, to blend the root motion of several clips.
    pub(crate) fn add_weighted(&mut self, other: Self, weight: f32) {
        self.offset = (Vec3::from(self.offset) + Vec3::from(other.offset) * weight).into();
        self.yaw += other.yaw * weight;
    }
}

#[inline]
fn yaw_rotation(yaw: f32) -> Quat {
    // Most clips do not turn. The sine of a zero is that zero, with its sign.
    if yaw == 0.0 {
        return Quat {
            v: Vec3::Y * yaw,
            w: 1.0,
        };
    }
    Quat::from_axis_angle(Vec3::Y, yaw)
}

/// Extracts one clip's root motion.
#[derive(Debug)]
pub(super) struct RootMotionExtractor {
    /// The joint that carries the motion.
    joint: JointId,
    /// That joint's own channels.
    own: ChainJoint,
    ancestors: Ancestors,
    /// 1 on each axis whose translation is extracted, and 0 on the others.
    axes: Vec3,
    extracts_yaw: bool,
    /// Whether the motion is only taken out of the pose, and moves nothing.
    is_in_place: bool,
    /// Where the joint stays in model space once its motion is taken out.
    home_position: Vec3,
    /// The joint's rotation at rest in model space, from which yaw is measured.
    rest_rotation: Quat,
}

#[derive(Debug)]
struct ChainJoint {
    /// The clip's channels for this joint alone.
    clip: Clip,
    rest: Transform,
}

/// The joints above the one that carries the motion. They may be turned, scaled or animated.
#[derive(Debug)]
enum Ancestors {
    /// The clip moves none of them, or there are none.
    Still(ParentSpace),
    /// The joints from a root of the skeleton down.
    Animated(Vec<ChainJoint>),
}

impl Ancestors {
    fn new(chain: Vec<ChainJoint>) -> Self {
        if chain.iter().any(|joint| joint.clip.has_joint_channels()) {
            Self::Animated(chain)
        } else {
            Self::Still(ParentSpace::new(sample_chain(&chain, 0.0)))
        }
    }

    #[inline]
    fn parent_at(&self, time: f32) -> ParentSpace {
        match self {
            Self::Still(parent) => *parent,
            Self::Animated(chain) => ParentSpace::new(sample_chain(chain, time)),
        }
    }
}

/// The parent of the joint that carries the motion.
#[derive(Clone, Copy, Debug)]
struct ParentSpace {
    model: ModelTransform,
    inverse_linear: Mat3,
}

impl ParentSpace {
    fn new(model: ModelTransform) -> Self {
        Self {
            model,
            inverse_linear: model.matrix.linear.inverse(),
        }
    }
}

/// A joint in model space. The rotation is carried beside the matrix, since the matrix may include a scale.
#[derive(Clone, Copy, Debug)]
struct ModelTransform {
    matrix: Affine,
    rotation: Quat,
}

impl ModelTransform {
    const IDENTITY: Self = Self {
        matrix: Affine::IDENTITY,
        rotation: Quat::IDENTITY,
    };

    #[inline(always)]
    fn child(self, local: Transform) -> Self {
        Self {
            matrix: self.matrix * Affine::from(local),
            rotation: self.rotation * local.rotation,
        }
    }
}

/// Where the character would have to stand, in the clip's model space, for the joint to be at home.
#[derive(Clone, Copy)]
struct CharacterFrame {
    offset: Vec3,
    yaw: f32,
    /// The rotation that undoes the yaw.
    undo_yaw: Quat,
}

impl CharacterFrame {
    /// The movement to a later frame, along this frame's axes and by the shorter turn.
    fn delta_to(self, later: Self) -> RootMotionDelta {
        let turn = later.yaw - self.yaw;
        RootMotionDelta {
            offset: self.undo_yaw.rotate(later.offset - self.offset).into(),
            yaw: turn - TAU * ((turn + PI) / TAU).floor(),
        }
    }
}

impl RootMotionExtractor {
    /// Gives `None` if the settings extract nothing, or if no joint moves. `start` is the time at which the trim
    /// starts.
    pub fn new(settings: &RootMotion, clip: &Clip, start: f32, skeleton: &Skeleton) -> Result<Option<Self>, String> {
        let Some(joint) = choose_joint(settings, clip, skeleton)? else {
            return Ok(None);
        };

        // Keep the channels of the joint and its ancestors apart, so that root motion never samples a whole pose.
        let chain_joint = |joint: JointId| ChainJoint {
            clip: clip.single_joint(joint),
            rest: skeleton.rest_pose().get(joint.index()),
        };
        let mut chain: Vec<_> = skeleton.path_to_root(joint).map(chain_joint).collect();
        chain.reverse();

        // Home is over the rest position, at the height of the clip's first frame, so a crouched clip stays crouched.
        let rest = chain
            .iter()
            .fold(ModelTransform::IDENTITY, |parent, joint| parent.child(joint.rest));
        let home_position = Vec3 {
            y: sample_chain(&chain, start).matrix.translation.y,
            ..rest.matrix.translation
        };

        // Without the joint itself, the chain is its ancestors.
        chain.pop();
        Ok(Some(Self {
            joint,
            own: chain_joint(joint),
            ancestors: Ancestors::new(chain),
            axes: vec3(settings.x.into(), settings.y.into(), settings.z.into()),
            extracts_yaw: settings.yaw,
            is_in_place: settings.in_place,
            home_position,
            rest_rotation: rest.rotation,
        }))
    }

    /// The root motion between two times of the clip, in either order.
    pub fn delta(&self, from: f32, to: f32) -> RootMotionDelta {
        if self.is_in_place {
            return RootMotionDelta::default();
        }

        let substeps = ((to - from).abs() * SUBSTEPS_PER_SECOND)
            .ceil()
            .clamp(1.0, MAX_SUBSTEPS) as u16;
        let time_after = |substep: u16| from + (to - from) * (f32::from(substep) / f32::from(substeps));

        // Each substep wraps its own turn, so the total may be more than half a revolution.
        let mut total = RootMotionDelta::default();
        for substep in 0..substeps {
            total = total.then(self.short_delta([time_after(substep), time_after(substep + 1)]));
        }
        total
    }

    /// The root motion between two times that are under half a revolution apart. Each stage waits for the one before
    /// it, so both times go through the stages side by side.
    fn short_delta(&self, times: [f32; 2]) -> RootMotionDelta {
        let [first_local, second_local] = self.own.clip.sample_single_joint(times, self.own.rest);
        let first = self.ancestors.parent_at(times[0]).model.child(first_local);
        let second = self.ancestors.parent_at(times[1]).model.child(second_local);

        let first_yaw = self.heading(first);
        let second_yaw = self.heading(second);
        self.character_frame(first, first_yaw)
            .delta_to(self.character_frame(second, second_yaw))
    }

    /// Takes the root motion out of a pose that was sampled from the clip at `time`.
    pub fn remove_from_pose(&self, time: f32, pose: &mut Pose) {
        // A pose of morph weights alone has no joints.
        if self.joint.index() >= pose.joint_count() {
            return;
        }

        let parent = self.ancestors.parent_at(time);
        let mut local = pose.get(self.joint.index());
        let model = parent.model.child(local);

        // Express the joint relative to the character's frame.
        let frame = self.character_frame(model, self.heading(model));
        let position = frame.undo_yaw.rotate(model.matrix.translation - frame.offset);

        // Bring that back into the parent's space.
        local.translation = parent.inverse_linear * (position - parent.model.matrix.translation);
        local.rotation = (parent.model.rotation.inverse() * frame.undo_yaw * model.rotation).normalized();
        pose.set(self.joint.index(), local);
    }

    /// The part of the joint's rotation from rest that is about Y, or 0 if that is not extracted.
    #[inline(always)]
    fn heading(&self, joint: ModelTransform) -> f32 {
        let from_rest = joint.rotation * self.rest_rotation.inverse();
        if self.extracts_yaw {
            2.0 * atan2(from_rest.v.y, from_rest.w)
        } else {
            0.0
        }
    }

    #[inline(always)]
    fn character_frame(&self, joint: ModelTransform, yaw: f32) -> CharacterFrame {
        // Home turns with the character, so a joint that circles the origin in a turn causes no translation.
        let turn = yaw_rotation(yaw);
        let from_home = joint.matrix.translation - turn.rotate(self.home_position);
        CharacterFrame {
            offset: from_home.scale(self.axes),
            yaw,
            undo_yaw: turn.inverse(),
        }
    }
}

/// The joint that carries the root motion: the one that the settings name, or else the topmost that moves.
fn choose_joint(settings: &RootMotion, clip: &Clip, skeleton: &Skeleton) -> Result<Option<JointId>, String> {
    let extracts_anything = settings.x || settings.y || settings.z || settings.yaw;
    if !extracts_anything || skeleton.is_empty() {
        return Ok(None);
    }
    if !settings.bone.is_empty() {
        return skeleton.find(&settings.bone).map(Some);
    }

    let moving = clip.first_moving_joint(|property| match property {
        Property::Translation => true,
        Property::Rotation => settings.yaw,
        Property::Scale => false,
    });

    // A clip may have channels for joints that the skeleton lacks.
    Ok(moving.filter(|joint| joint.index() < skeleton.joints().len()))
}

/// The model-space transform of a chain's last joint at a time. An empty chain gives the identity.
fn sample_chain(chain: &[ChainJoint], time: f32) -> ModelTransform {
    chain.iter().fold(ModelTransform::IDENTITY, |parent, joint| {
        let [local] = joint.clip.sample_single_joint([time], joint.rest);
        parent.child(local)
    })
}
