//! The skeleton. At rest, none of its joints is turned or scaled.

pub const JOINTS: usize = 64;

/// Each joint's offset from its parent, in metres.
pub const JOINT_OFFSET: [f32; 3] = [0.0, 0.1, 0.02];

/// Returns a joint's parent. The skeleton is limbs of five joints, each of which branches off an earlier joint.
pub fn parent_of(joint: usize) -> Option<usize> {
    let previous = joint.checked_sub(1)?;
    let starts_limb = previous % 5 == 0;
    Some(if starts_limb { previous / 2 } else { previous })
}

/// Returns where a joint is in model space, in the bind pose.
pub fn bind_position(joint: usize) -> [f32; 3] {
    let depth = std::iter::successors(Some(joint), |joint| parent_of(*joint)).count();
    JOINT_OFFSET.map(|offset| offset * depth as f32)
}
