//! Inertialization: the difference between two poses, left to die away.

use feelwright_math::{Digest, Transform, Vec3};

use crate::Pose;
use crate::poser::exponential;

/// Of one joint's translation, rotation and scale.
#[derive(Clone, Copy, Debug, Digest)]
pub(crate) struct Offset {
    apart: [Vec3; 3],
    /// How fast that was changing, each second.
    parting: [Vec3; 3],
}

fn between(from: &Transform, to: &Transform) -> [Vec3; 3] {
    [
        from.translation - to.translation,
        (from.rotation * to.rotation.inverse()).logarithm(),
        from.scale - to.scale,
    ]
}

/// Each of the two is a pose now, and the same some seconds on.
pub(crate) fn offsets(source: &[Pose; 2], target: &[Pose; 2], seconds: f32) -> Vec<Offset> {
    let offset = |joint: usize| {
        let [apart, later] = [0, 1].map(|when| between(&source[when].get(joint), &target[when].get(joint)));
        let mut change = [0, 1, 2].map(|part| later[part] - apart[part]);
        // Around half a turn apart, the shorter way round changes sides, and that is no movement.
        if change[1].length() > 3.0 {
            change[1] = Vec3::ZERO;
        }
        Offset {
            apart,
            parting: change.map(|it| it * (1.0 / seconds)),
        }
    };
    (0..source[0].len()).map(offset).collect()
}

/// A cubic that leaves with the source's speed and arrives with the target's.
pub(crate) fn apply(offsets: &[Offset], progress: f32, duration: f32, pose: &mut Pose) {
    let left = (1.0 - progress) * (1.0 - progress);
    for (place, Offset { apart, parting }) in (0..pose.len()).zip(offsets) {
        let mut joint = pose.get(place);
        let [moved, turned, grown] =
            [0, 1, 2].map(|part| (apart[part] * (1.0 + 2.0 * progress) + parting[part] * (progress * duration)) * left);
        joint = Transform {
            translation: joint.translation + moved,
            rotation: exponential(turned) * joint.rotation,
            scale: joint.scale + grown,
        };
        pose.set(place, joint);
    }
}
