//! Between the runtime's plain arrays and Bevy's types.

use bevy::prelude::*;
use feelwright_runtime::physics::Pose;

pub fn transform_of(pose: Pose) -> Transform {
    Transform::from_translation(pose.position.into()).with_rotation(Quat::from_array(pose.rotation))
}

pub fn pose_of(isometry: Isometry3d) -> Pose {
    let mut pose = Pose::at(isometry.translation.into());
    pose.rotation = isometry.rotation.into();
    pose
}

/// A character's facing in degrees. At 0 it faces +Z, as a glTF model does.
pub fn facing_of(rotation: Quat) -> f32 {
    let ahead = rotation * Vec3::Z;
    ops::atan2(ahead.x, ahead.z).to_degrees()
}

/// A rotation as presets give it: in degrees about the world's X, then Y, then Z.
pub fn degrees_of(rotation: Quat) -> [f32; 3] {
    let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
    [x, y, z].map(f32::to_degrees)
}
