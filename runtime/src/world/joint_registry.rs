//! The joints that a scene names.

use feelwright_math::State;
use feelwright_physics::{self as physics, Joint, JointHandle, Placement};

use super::bodies::BodyRegistry;
use crate::build::{Origin, Settings};
use crate::scene::Scene;

/// The handles of a scene's joints in the physics world.
#[derive(Debug, Default, State)]
pub(crate) struct JointRegistry {
    /// One for each of the scene's joints, in order. It is `None` for a joint that could not be added, as when one
    /// of its bodies had been removed.
    handles: Vec<Option<JointHandle>>,
}

impl JointRegistry {
    /// The handle of the joint of that name. The physics world drops a joint with either of its bodies, so the handle
    /// may be stale.
    pub fn handle(&self, scene: &Scene, name: &str) -> Option<JointHandle> {
        self.handles[scene.joints.position(name)?]
    }

    /// Brings the joints in line with new settings, once the bodies are.
    pub(super) fn apply_settings(
        &mut self,
        physics: &mut physics::World,
        bodies: &BodyRegistry,
        old: Option<&Settings>,
        new: &Settings,
    ) {
        let mut old_handles = std::mem::take(&mut self.handles);

        for (name, joint) in new.scene().joints.iter() {
            // An unedited joint keeps its handle, and so its state.
            let mut handle = None;
            if let Some(old) = old
                && is_unedited(name, joint, old, new)
                && let Some(old_index) = old.scene().joints.position(name)
            {
                handle = old_handles[old_index].take();
            }

            // The joint is new or edited, or went with a body that may be back.
            if handle.is_none_or(|handle| physics.joint(handle).is_none()) {
                handle = add_joint(physics, bodies, joint);
            }
            self.handles.push(handle);
        }

        // What was not carried over has been edited or deleted.
        for handle in old_handles.into_iter().flatten() {
            physics.remove_joint(handle);
        }
    }
}

/// Whether a joint can carry on. Its anchors are measured from where its bodies start, so those count too.
fn is_unedited(name: &str, joint: &Joint, old: &Settings, new: &Settings) -> bool {
    let starting_pose = |settings: &Settings, body_name: &str| {
        let body = settings.bodies().get(body_name)?.blueprint.body();
        Some([body.position, body.rotation])
    };
    old.scene().joints.get(name) == Some(joint)
        && joint
            .bodies
            .iter()
            .all(|body| starting_pose(old, body) == starting_pose(new, body))
}

/// Adds a joint, unless one of its bodies is missing. A joint that names one body fastens it to the world.
fn add_joint(physics: &mut physics::World, bodies: &BodyRegistry, joint: &Joint) -> Option<JointHandle> {
    // A spawned body that has taken a removed one's name is not the body that the joint was authored on.
    let handle_of = |name: &str| {
        let entry = bodies.entries().named(name)?;
        (entry.item.base.origin != Origin::Spawned).then_some(entry.handle)
    };

    let (second_name, earlier_names) = joint.bodies.split_last()?;
    let first = match earlier_names.first() {
        Some(first_name) => Some(handle_of(first_name)?),
        None => None,
    };
    let second = handle_of(second_name)?;
    physics.add_joint(joint, first, second, Placement::AsAuthored).ok()
}
