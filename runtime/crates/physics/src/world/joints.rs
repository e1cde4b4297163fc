//! Adding, removing and steering joints between steps.

use feelwright_params::Finding;

use super::World;
use crate::joint::JointState;
use crate::{BodyHandle, Joint, JointHandle, JointKind, Placement};

impl World {
    /// Joins a body to another, or to the world if `first` is `None`. The names in the joint's own `bodies` are not
    /// read.
    pub fn add_joint(
        &mut self,
        joint: &Joint,
        first: Option<BodyHandle>,
        second: BodyHandle,
        placement: Placement,
    ) -> Result<JointHandle, Finding> {
        let joint = JointState::new(joint, first, second, placement, &self.state)?;
        let handle = self.state.add_joint(joint);
        self.note_joint(handle);
        Ok(handle)
    }

    /// Removes a joint or lets go of a grab. Returns whether the joint was there.
    pub fn remove_joint(&mut self, joint: JointHandle) -> bool {
        let was_there = self.state.remove_joint(joint);
        if was_there {
            self.note_joint(joint);
        }
        was_there
    }

    /// Gives the servo of a ball joint or a hinge another target: the second body's rotation in the first's frame, as a
    /// quaternion. Returns whether the joint is there.
    #[doc(alias = "set_motor_target")]
    pub fn aim(&mut self, joint: JointHandle, rotation: [f32; 4]) -> bool {
        let Some(servo) = self.state.joint_mut(joint) else {
            return false;
        };

        // Giving the same target every tick must not keep the bodies awake.
        let target = Some(servo.rotation_from_rest(rotation.into()));
        let has_changed = servo.servo_target != target;
        servo.servo_target = target;
        if has_changed {
            self.wake_bodies_of(joint);
        }
        true
    }

    /// Takes hold of a dynamic body at a point in the world, with a mouse joint. Move the hand with [`World::drag`],
    /// and let go with [`World::remove_joint`]: the body keeps its velocity.
    #[doc(alias = "mouse_joint")]
    pub fn grab(&mut self, body: BodyHandle, point: [f32; 3]) -> Option<JointHandle> {
        if !self.state.body(body)?.is_dynamic() {
            return None;
        }

        // Only the anchor of these settings is used.
        let settings = Joint {
            kind: JointKind::Fixed { anchor: point },
            ..Joint::default()
        };
        let mut grab = JointState::new(&settings, None, body, Placement::Now, &self.state).ok()?;
        grab.is_grab = true;
        let handle = self.state.add_joint(grab);
        self.note_joint(handle);
        Some(handle)
    }

    /// Moves the world's end of a grab, or of any joint to the world. Returns whether there is such a joint.
    pub fn drag(&mut self, joint: JointHandle, to: [f32; 3]) -> bool {
        let Some(dragged) = self.state.joint_mut(joint) else {
            return false;
        };
        let [None, Some(_)] = dragged.bodies else {
            return false;
        };

        dragged.anchors[0] = to.into();
        self.wake_bodies_of(joint);
        true
    }

    /// Tells the caches that a joint has been added or removed, and wakes its bodies.
    fn note_joint(&mut self, joint: JointHandle) {
        self.pipeline
            .note_joint(joint.index, &self.state.joints[joint.index as usize]);
        self.wake_bodies_of(joint);
    }

    /// Wakes the bodies of a joint whose handle has been checked.
    fn wake_bodies_of(&mut self, joint: JointHandle) {
        for slot in self.state.joints[joint.index as usize].slots() {
            self.state.bodies[slot.index()].wake();
            self.note_body(slot);
        }
    }
}
