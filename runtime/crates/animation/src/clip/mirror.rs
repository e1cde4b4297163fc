//! Mirroring a clip: each joint does what its opposite did, reflected in the model's centre plane.
//!
//! Let `M(q)` be a rotation reflected in that plane, and `R` a joint's rotation at rest in model space. The fixed
//! rotation `K = M(R_opposite)⁻¹ · R` makes up for the two joints' axes, and a local rotation `q` of the opposite becomes
//!
//! ```text
//! q' = K_parent⁻¹ · M(q) · K
//! ```
//!
//! That is linear in `q`, so it holds for a spline's tangents too, and the keys keep their times.

use std::collections::BTreeMap;

use feelwright_math::{Quat, Vec3, vec3};

use super::{Channel, Clip, Interpolation, Property};
use crate::rig::humanoid::{BoneName, rest_positions};
use crate::{JointId, Rig, Skeleton};

/// Two joints are each other's reflections within this share of the skeleton's size. Chosen by trial.
const SYMMETRY_TOLERANCE: f32 = 0.01;

/// Joints are paired by their places only among this many siblings, which bounds the cost.
const MAX_SIBLINGS: usize = 64;

impl Clip {
    /// The clip with its left and right swapped. The rig must be symmetric in its rest pose.
    pub(crate) fn mirrored(&self, rig: &Rig) -> Self {
        let mirror = Mirror::new(rig);
        self.with_channels(self.channels.iter().map(|channel| mirror.channel(channel)))
    }
}

struct Mirror<'a> {
    skeleton: &'a Skeleton,
    /// -1 on the axis that crosses the centre plane, and 1 on the others.
    flip: Vec3,
    /// Each joint's opposite. One on the centre plane is its own, and one that is on one side only has none.
    opposites: Vec<Option<JointId>>,
    /// `K` for each joint.
    axes: Vec<Quat>,
}

impl<'a> Mirror<'a> {
    fn new(rig: &'a Rig) -> Self {
        let skeleton = rig.skeleton();
        let faces_along_x = rig.humanoid().forward(skeleton).is_some_and(|[x, ..]| x != 0.0);
        let flip = if faces_along_x {
            vec3(1.0, 1.0, -1.0)
        } else {
            vec3(-1.0, 1.0, 1.0)
        };
        let opposites = find_opposites(rig, flip);

        let mut rest: Vec<Quat> = Vec::new();
        for joint in skeleton.joints() {
            let above = skeleton
                .parent(joint)
                .map_or(Quat::IDENTITY, |parent| rest[parent.index()]);
            rest.push(above * skeleton.rest_pose().get(joint.index()).rotation);
        }
        let axes_of = |(own, opposite): (&Quat, &Option<JointId>)| {
            opposite.map_or(Quat::IDENTITY, |opposite| {
                (reflected(rest[opposite.index()], flip).inverse() * *own).normalized()
            })
        };

        Self {
            skeleton,
            flip,
            axes: rest.iter().zip(&opposites).map(axes_of).collect(),
            opposites,
        }
    }

    /// The channel that the opposite joint gets. One for a joint with no opposite stays as it is.
    fn channel(&self, channel: &Channel) -> Channel {
        let Some(joint) = self.opposites.get(channel.joint.index()).copied().flatten() else {
            return channel.clone();
        };
        let own_axes = self.axes[joint.index()];
        let parent_axes = self
            .skeleton
            .parent(joint)
            .map_or(Quat::IDENTITY, |parent| self.axes[parent.index()]);
        let [rest, opposite_rest] = [joint, channel.joint].map(|joint| self.skeleton.rest_pose().get(joint.index()));
        let reflect = |vector: Vec3| parent_axes.inverse().rotate(vector.scale(self.flip));

        let mirrored = |(index, value): (usize, [f32; 4])| -> [f32; 4] {
            let vector = Vec3::of_quad(value);
            let is_tangent = channel.interpolation == Interpolation::Cubic && index % 3 != 1;
            match channel.property {
                Property::Rotation => (parent_axes.inverse() * reflected(value.into(), self.flip) * own_axes).into(),
                Property::Translation if is_tangent => reflect(vector).quad(0.0),
                Property::Translation => (rest.translation + reflect(vector - opposite_rest.translation)).quad(0.0),
                Property::Scale => {
                    // Each axis takes the scale of the opposite's axis that it lies along.
                    let along = |axis: Vec3| own_axes.rotate(axis).map(|share| share * share).dot(vector);
                    [along(Vec3::X), along(Vec3::Y), along(Vec3::Z), 0.0]
                }
            }
        };
        let values = channel.values().enumerate().map(mirrored).collect();
        Channel::from_valid_keys(
            joint,
            channel.property,
            channel.interpolation,
            channel.times.clone(),
            values,
        )
    }
}

/// A reflection keeps the part of a rotation's axis that crosses the plane, and reverses the rest.
fn reflected(rotation: Quat, flip: Vec3) -> Quat {
    Quat {
        v: -rotation.v.scale(flip),
        w: rotation.w,
    }
}

/// Pairs each joint with a child of its parent's opposite: by role, or else by name, or else by place.
fn find_opposites(rig: &Rig, flip: Vec3) -> Vec<Option<JointId>> {
    let skeleton = rig.skeleton();
    let humanoid = rig.humanoid();
    let positions = rest_positions(skeleton);
    let tolerance = SYMMETRY_TOLERANCE * skeleton.size();
    let names: Vec<_> = skeleton.joints().map(|joint| BoneName::of(skeleton, joint)).collect();

    let mut children: BTreeMap<Option<JointId>, Vec<JointId>> = BTreeMap::new();
    for joint in skeleton.joints() {
        children.entry(skeleton.parent(joint)).or_default().push(joint);
    }

    let mut opposites: Vec<Option<JointId>> = Vec::new();
    for joint in skeleton.joints() {
        let parent = skeleton.parent(joint);
        let opposite_parent = parent.map_or(Some(None), |parent| opposites[parent.index()].map(Some));
        let candidates = opposite_parent
            .and_then(|parent| children.get(&parent))
            .into_iter()
            .flatten();
        let candidates = candidates.copied().take(MAX_SIBLINGS);

        let name = &names[joint.index()];
        let by_role = humanoid.part(joint).and_then(|part| humanoid.joint(part.opposite()));
        let by_name = || {
            let is_opposite =
                |other: &BoneName| other.side.is_some() && other.side != name.side && other.stem == name.stem;
            candidates
                .clone()
                .find(|other| name.side.is_some() && is_opposite(&names[other.index()]))
        };

        // A joint on the centre plane is its own opposite, and so is the trunk, wherever it rests.
        let reflection = positions[joint.index()].scale(flip);
        let is_reflection = |other: &JointId| (positions[other.index()] - reflection).length() <= tolerance;
        let is_on_trunk = name.side.is_none() && opposite_parent == Some(parent);
        let by_place = || {
            candidates
                .clone()
                .find(is_reflection)
                .filter(|_| !is_reflection(&joint))
        };
        opposites.push(
            by_role
                .or_else(by_name)
                .or_else(by_place)
                .or(is_on_trunk.then_some(joint)),
        );
    }

    // Only a joint that is its opposite's opposite is paired, so that no joint gets two channels.
    let is_mutual = |joint: JointId| opposites[joint.index()].filter(|other| opposites[other.index()] == Some(joint));
    skeleton.joints().map(is_mutual).collect()
}
