//! Posing the target at each of a clip's keys, and making a new clip of those poses.

use feelwright_math::{Affine, Quat, Transform, Vec3, vec3};

use super::Retargeting;
use super::drivers::{Driver, Namesake, Turn};
use super::figure::ModelPose;
use crate::{BodyPart, Channel, Clip, Interpolation, JointId, Pose, Property};

/// A spline is sampled this many times a second, besides at its keys.
const SPLINE_RATE: f32 = 60.0;

/// A stepped channel is also sampled this many seconds before each key, so that the step stays sharp.
const STEP_SECONDS: f32 = 1e-4;

/// A channel that never changes by more than this is stored as one key.
const STILL: f32 = 1e-6;

/// The times at which a clip is baked, unless there would be more than `limit`.
pub(super) fn key_times(clip: &Clip, limit: usize) -> Option<Vec<f32>> {
    let mut times = vec![0.0, clip.duration];
    let mut previous: &[f32] = &[];
    for channel in clip.channels.iter() {
        // Most channels of a clip have the same times.
        if channel.times != previous {
            times.extend(&channel.times);
        }
        previous = &channel.times;
        if channel.interpolation == Interpolation::Step && channel.moves() {
            times.extend(channel.times.iter().map(|time| time - STEP_SECONDS));
        }
    }
    if clip.channels.iter().any(Channel::is_spline) {
        let count = ((clip.duration * SPLINE_RATE) as usize).min(limit.saturating_add(1));
        times.extend((0..count).map(|step| step as f32 / SPLINE_RATE));
    }

    times.retain(|time| *time >= 0.0);
    times.sort_by(f32::total_cmp);
    times.dedup();
    (times.len() <= limit).then_some(times)
}

pub(super) fn bake(retargeting: &Retargeting, drivers: &[Driver], clip: &Clip, times: &[f32]) -> Result<Clip, String> {
    let skeleton = &retargeting.target.skeleton;
    let is_driven = |joint: &JointId| drivers[joint.index()].turn.is_some();
    let mut tracks: Vec<_> = skeleton
        .joints()
        .filter(is_driven)
        .map(|joint| (joint, Vec::new()))
        .collect();

    let mut poser = Poser::new(retargeting, drivers);
    for time in times {
        poser.pose(clip, *time);
        for (joint, track) in &mut tracks {
            track.push(poser.target_pose.get(joint.index()));
        }
    }

    let mut channels = Vec::new();
    for (joint, track) in tracks {
        let rest = skeleton.rest_pose().get(joint.index());
        for property in [Property::Translation, Property::Rotation, Property::Scale] {
            let mut values: Vec<_> = track.iter().map(|transform| value_of(transform, property)).collect();
            let is_always = |other: [f32; 4]| values.iter().all(|value| is_same(*value, other, property));
            if is_always(value_of(&rest, property)) {
                continue;
            }
            if is_always(values[0]) {
                values.truncate(1);
            }
            let times = times[..values.len()].to_vec();
            channels.push(Channel::new(joint, property, Interpolation::Linear, times, values)?);
        }
    }
    Ok(clip.with_channels(channels))
}

fn value_of(transform: &Transform, property: Property) -> [f32; 4] {
    match property {
        Property::Translation => transform.translation.quad(0.0),
        Property::Rotation => transform.rotation.into(),
        Property::Scale => transform.scale.quad(0.0),
    }
}

/// Whether two values are the same but for rounding. A quaternion and its negation are the same rotation.
fn is_same(one: [f32; 4], other: [f32; 4], property: Property) -> bool {
    let is_near = |sign: f32| {
        one.iter()
            .zip(other)
            .all(|(one, other)| (one - sign * other).abs() <= STILL * other.abs().max(1.0))
    };
    is_near(1.0) || (property == Property::Rotation && is_near(-1.0))
}

/// Poses the target as the source is posed, and keeps its buffers between poses.
struct Poser<'a> {
    retargeting: &'a Retargeting,
    drivers: &'a [Driver],
    source_pose: Pose,
    source_in_model: ModelPose,
    target_pose: Pose,
    target_in_model: ModelPose,
}

impl<'a> Poser<'a> {
    fn new(retargeting: &'a Retargeting, drivers: &'a [Driver]) -> Self {
        Self {
            retargeting,
            drivers,
            source_pose: Pose::rest(&retargeting.source.skeleton),
            source_in_model: ModelPose::default(),
            target_pose: Pose::rest(&retargeting.target.skeleton),
            target_in_model: ModelPose::default(),
        }
    }

    fn pose(&mut self, clip: &Clip, time: f32) {
        let Retargeting { source, target } = self.retargeting;
        clip.sample(time, &mut self.source_pose);
        self.source_in_model.set(&source.skeleton, &self.source_pose);

        // Parents come first, so each joint's rotation in model space can be made local at once.
        self.target_in_model.rotations.clear();
        for (joint, driver) in target.skeleton.joints().zip(self.drivers) {
            let index = joint.index();
            let parent = target.skeleton.parent(joint);
            let above = parent.map_or(Quat::IDENTITY, |parent| self.target_in_model.rotations[parent.index()]);

            let mut local = target.skeleton.rest_pose().get(index);
            if let Some(turn) = driver.turn {
                let in_t_pose = target.to_t_pose[index] * target.rest.rotations[index];
                let in_model = target.to_standard.inverse() * self.rotation_for(turn) * in_t_pose;
                local.rotation = (above.inverse() * in_model).normalized();
            }
            if let Some(namesake) = &driver.namesake {
                self.move_and_scale(&mut local, namesake);
            }
            self.target_pose.set(index, local);
            self.target_in_model
                .rotations
                .push((above * local.rotation).normalized());
        }
        self.place_hips();
    }

    /// The rotation away from the T-pose that a turn gives.
    fn rotation_for(&self, turn: Turn) -> Quat {
        let source = &self.retargeting.source;
        let from_t_pose = |joint: JointId| {
            let in_t_pose = source.to_t_pose[joint.index()] * source.rest.rotations[joint.index()];
            source.to_standard * self.source_in_model.rotations[joint.index()] * in_t_pose.inverse()
        };

        match turn {
            Turn::Between { from, to, amount } => from_t_pose(from).slerp(from_t_pose(to), amount),
            Turn::Twist {
                segment,
                neighbour,
                axis,
                share,
            } => {
                // The twist of a rotation is its quaternion with the vector part projected on the axis.
                let segment = from_t_pose(segment);
                let relative = segment.inverse() * from_t_pose(neighbour);
                let twist = Quat {
                    v: axis * relative.v.dot(axis),
                    w: relative.w,
                };
                segment * Quat::IDENTITY.slerp(twist.normalized(), share)
            }
        }
    }

    fn move_and_scale(&self, local: &mut Transform, namesake: &Namesake) {
        let rest = self.retargeting.source.skeleton.rest_pose().get(namesake.joint.index());
        let posed = self.source_pose.get(namesake.joint.index());
        local.translation += namesake.movement * (posed.translation - rest.translation);

        if posed.scale != rest.scale {
            let growth = posed
                .scale
                .scale(rest.scale.map(|scale| if scale == 0.0 { 1.0 } else { 1.0 / scale }));
            let along = |axis: Vec3| namesake.axes.rotate(axis).scale(growth).length();
            local.scale = local.scale.scale(vec3(along(Vec3::X), along(Vec3::Y), along(Vec3::Z)));
        }
    }

    /// Moves the hips so that the point between the hip joints is where the source's is, at the target's size.
    fn place_hips(&mut self) {
        let Retargeting { source, target } = self.retargeting;
        let Some(hips) = target.humanoid.joint(BodyPart::Hips) else {
            return;
        };
        self.target_in_model.set(&target.skeleton, &self.target_pose);

        let wanted = self
            .retargeting
            .place_on_target(source.seat(&self.source_in_model.positions));
        let mut shift = wanted - target.seat(&self.target_in_model.positions);

        // Bent legs of other proportions would leave the feet above the ground or under it, so the ankles set the height.
        let lowest_ankles = source
            .lowest_ankle(&self.source_in_model.positions)
            .zip(target.lowest_ankle(&self.target_in_model.positions));
        if let Some((from, to)) = lowest_ankles {
            shift.y = self.retargeting.place_on_target(Vec3::Y * from).y - to;
        }

        let parent = target.skeleton.parent(hips);
        let parent_to_model = parent.map_or(Affine::IDENTITY, |parent| {
            self.target_in_model.matrices[parent.index()].into()
        });

        let mut local = self.target_pose.get(hips.index());
        local.translation += parent_to_model.linear.inverse() * shift;
        self.target_pose.set(hips.index(), local);
    }
}

impl Retargeting {
    /// Takes a point from the source's model space to the target's, so that their ankles are level when they stand.
    pub(super) fn place_on_target(&self, point: Vec3) -> Vec3 {
        let turn = self.target.to_standard.inverse() * self.source.to_standard;
        let heights = self.source.ankle_height.zip(self.target.ankle_height);
        let lift = heights.map_or(0.0, |(source, target)| target - source * self.size_ratio());
        turn.rotate(point) * self.size_ratio() + Vec3::Y * lift
    }
}
