//! A joint in a running world.

use feelwright_math::{Digest, Quat, Shared, Vec3, atan2};
use feelwright_params::{Finding, ParamPath};

use crate::body::{BodyState, Slot};
use crate::{BallMotor, BodyHandle, HingeMotor, Joint, JointKind, LinearMotor, Pose, State, World};

/// The most constraints in one joint: a ball joint with a motor and both limits.
pub(crate) const MAX_JOINT_ROWS: usize = 9;

/// Names a joint in a [`World`]. Once the joint or one of its bodies is removed, it names nothing.
#[derive(Clone, Copy, Debug, Digest, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct JointHandle {
    pub(crate) place: u32,
    pub(crate) generation: u32,
}

/// Where a joint takes its bodies to be when it is made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Placement {
    /// Where they are now.
    Now,
    /// Where their blueprints start them.
    AsAuthored,
    /// At these poses. The first is not read for a joint to the world.
    At([Pose; 2]),
}

#[derive(Clone, Debug, Digest)]
pub(crate) struct JointState {
    pub settings: Shared<Joint>,
    pub generation: u32,
    pub present: bool,
    /// It pulls softly towards a point in the world, whatever its kind.
    pub is_grab: bool,
    /// `None` is the world.
    pub bodies: [Option<BodyHandle>; 2],
    /// From each body's origin, in its own frame.
    pub anchors: [Vec3; 2],
    /// The inverse of each body's rotation when the joint was made.
    pub rests: [Quat; 2],
    /// Turns X to the joint's axis as it was then.
    pub axis_frame: Quat,
    /// Between its anchors then.
    pub rest_length: f32,
    /// The turn that a servo wants, in place of its authored target.
    pub servo_target: Option<Quat>,
    /// Of each row, in the last substep.
    pub impulses: [f32; MAX_JOINT_ROWS],
    /// In newtons, in the last substep.
    pub force: f32,
}

/// A joint's two ends at some moment, in world space.
pub(crate) struct JointEnds {
    pub centres: [Vec3; 2],
    /// From each centre of mass to its anchor.
    pub arms: [Vec3; 2],
    /// How each body has turned since the joint was made.
    pub rotations: [Quat; 2],
}

impl JointEnds {
    /// From the first anchor to the second.
    #[inline]
    pub fn separation(&self) -> Vec3 {
        (self.centres[1] - self.centres[0]) + (self.arms[1] - self.arms[0])
    }

    /// Of the second body about the joint's axis, from -π to π.
    pub fn twist_angle(&self, basis: Quat) -> f32 {
        twist_angle(self.rotations[0].inverse() * self.rotations[1], basis)
    }
}

/// The part of a turn that is about a joint's axis.
pub(crate) fn twist_angle(turn: Quat, basis: Quat) -> f32 {
    2.0 * atan2(turn.v.dot(basis.rotate(Vec3::X)) * turn.w.signum(), turn.w.abs())
}

impl JointState {
    /// `pose` gives a body's centre of mass and its rotation.
    #[inline]
    pub fn ends(&self, bodies: &[BodyState], pose: impl Fn(Slot, &BodyState) -> (Vec3, Quat)) -> JointEnds {
        let mut ends = JointEnds {
            centres: self.anchors,
            arms: [Vec3::ZERO; 2],
            rotations: [Quat::IDENTITY; 2],
        };
        for side in 0..2 {
            if let Some(BodyHandle { slot, .. }) = self.bodies[side] {
                let body = &bodies[slot.index()];
                let (centre, rotation) = pose(slot, body);
                let arm = rotation.rotate(self.anchors[side] - body.blueprint.collider.centre_of_mass);
                (ends.centres[side], ends.arms[side], ends.rotations[side]) =
                    (centre, arm, rotation * self.rests[side]);
            }
        }
        ends
    }

    pub fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        self.bodies.into_iter().flatten().map(|body| body.slot)
    }

    /// Its two bodies in order, unless one is the world.
    pub fn pair(&self) -> Option<[Slot; 2]> {
        let [Some(a), Some(b)] = self.bodies else { return None };
        self.present.then(|| [a.slot.min(b.slot), a.slot.max(b.slot)])
    }

    /// Whether it moves its bodies by itself, however slowly, so that they must not sleep.
    pub fn is_driving(&self) -> bool {
        match &self.settings.kind {
            _ if !self.present => false,
            JointKind::Ball {
                motor: BallMotor::Speed { speed, .. },
                ..
            } => *speed != [0.0; 3],
            JointKind::Hinge {
                motor: HingeMotor::Speed { speed, .. },
                ..
            }
            | JointKind::Slider {
                motor: LinearMotor::Speed { speed, .. },
                ..
            }
            | JointKind::Distance {
                motor: LinearMotor::Speed { speed, .. },
                ..
            } => *speed != 0.0,
            _ => self.is_grab,
        }
    }
}

impl Joint {
    /// Its two anchors, and the rotation that turns X to its axis.
    fn frame(&self) -> Result<([Vec3; 2], Quat), Finding> {
        let (anchors, axis) = match self.kind {
            JointKind::Ball { anchor, axis, .. }
            | JointKind::Hinge { anchor, axis, .. }
            | JointKind::Slider { anchor, axis, .. } => ([anchor; 2], axis.into()),
            JointKind::Fixed { anchor } => ([anchor; 2], Vec3::X),
            JointKind::Distance { anchor, end, .. } | JointKind::Spring { anchor, end, .. } => ([anchor, end], Vec3::X),
        };
        let at = |field, message| Finding::new(ParamPath::new(["kind", field]), message);
        let axis = axis
            .normalized()
            .ok_or_else(|| at("axis", "`axis` has no direction; give it one, such as (0, 0, 1)"))?;
        let anchors = anchors.map(Vec3::from);
        if !anchors.iter().all(|anchor| anchor.is_finite()) {
            return Err(at("anchor", "an anchor must be a finite position"));
        }
        let halfway = Quat {
            v: Vec3::X.cross(axis),
            w: 1.0 + axis.x,
        };
        Ok((
            anchors,
            if axis.x < -0.999_999 {
                Quat { v: Vec3::Y, w: 0.0 }
            } else {
                halfway.normalized()
            },
        ))
    }

    /// What is wrong with it, whatever bodies it is given.
    pub fn check(&self) -> Result<(), Finding> {
        self.frame().map(drop)
    }
}

impl State {
    pub(crate) fn link(&self, joint: JointHandle) -> Option<&JointState> {
        let link = self
            .joints
            .get(joint.place as usize)
            .filter(|it| it.present && it.generation == joint.generation)?;
        link.bodies
            .iter()
            .flatten()
            .all(|body| self.rigid(*body).is_some())
            .then_some(link)
    }
}

impl World {
    /// Joins a body to another, or to the world. The names in the joint's own `bodies` are not read.
    pub fn add_joint(
        &mut self,
        joint: &Joint,
        first: Option<BodyHandle>,
        second: BodyHandle,
        placement: Placement,
    ) -> Result<JointHandle, Finding> {
        let (world_anchors, basis) = joint.frame()?;
        let refuse = |message| Finding::new(ParamPath::new(["bodies"]), message);
        if first == Some(second) {
            return Err(refuse("a body cannot be joined to itself"));
        }
        let (bodies, mut anchors, mut rests) = ([first, Some(second)], world_anchors, [Quat::IDENTITY; 2]);
        for (side, handle) in bodies
            .into_iter()
            .enumerate()
            .filter_map(|(side, body)| Some((side, body?)))
        {
            let body = self
                .state
                .rigid(handle)
                .ok_or_else(|| refuse("one of its bodies has been removed"))?;
            let (pose, authored) = (body.status().pose, &body.blueprint.authored);
            let (position, rotation) = match placement {
                Placement::Now => (pose.position, pose.rotation.into()),
                Placement::At(poses) => (poses[side].position, poses[side].rotation.into()),
                Placement::AsAuthored => (authored.position, Quat::from_degrees(authored.rotation)),
            };
            rests[side] = rotation.inverse();
            anchors[side] = rests[side].rotate(anchors[side] - position.into());
        }
        let place = self.state.vacant_joints.pop().unwrap_or(self.state.joints.len() as u32);
        let generation = self
            .state
            .joints
            .get(place as usize)
            .map_or(0, |old| old.generation.wrapping_add(1));
        let (joint, length, impulses) = (
            Shared::new(joint.clone()),
            (world_anchors[1] - world_anchors[0]).length(),
            [0.0; MAX_JOINT_ROWS],
        );
        let link = JointState {
            settings: joint,
            generation,
            present: true,
            is_grab: false,
            bodies,
            anchors,
            rests,
            axis_frame: basis,
            rest_length: length,
            servo_target: None,
            impulses,
            force: 0.0,
        };
        link.slots().for_each(|slot| self.state.bodies[slot.index()].wake());
        match self.state.joints.get_mut(place as usize) {
            Some(vacant) => *vacant = link,
            None => self.state.joints.push(link),
        }
        Ok(JointHandle { place, generation })
    }

    /// Returns whether it was there.
    pub fn remove_joint(&mut self, joint: JointHandle) -> bool {
        let Some(slots) = self.state.link(joint).map(JointState::slots) else {
            return false;
        };
        slots.for_each(|slot| self.state.bodies[slot.index()].wake());
        self.state.joints[joint.place as usize].present = false;
        self.state.vacant_joints.push(joint.place);
        true
    }

    /// Gives the servo of a ball joint or a hinge another target: the second body's rotation in the first's frame, as a
    /// quaternion. Returns whether the joint is there.
    pub fn aim(&mut self, joint: JointHandle, rotation: [f32; 4]) -> bool {
        let Some(link) = self.state.link(joint) else {
            return false;
        };
        let (aim, slots) = (
            Some(link.rests[0].inverse() * Quat::from(rotation) * link.rests[1]),
            link.slots(),
        );
        if std::mem::replace(&mut self.state.joints[joint.place as usize].servo_target, aim) != aim {
            slots.for_each(|slot| self.state.bodies[slot.index()].wake());
        }
        true
    }

    /// Takes hold of a dynamic body at a point in the world, as a hand would. Move the hand with [`World::drag`],
    /// and let go with [`World::remove_joint`]: the body keeps its speed.
    pub fn grab(&mut self, body: BodyHandle, point: [f32; 3]) -> Option<JointHandle> {
        self.state.rigid(body).filter(|body| body.is_dynamic())?;
        let joint = Joint {
            kind: JointKind::Fixed { anchor: point },
            ..Joint::default()
        };
        let handle = self.add_joint(&joint, None, body, Placement::Now).ok()?;
        self.state.joints[handle.place as usize].is_grab = true;
        Some(handle)
    }

    /// Moves the world's end of a grab, or of any joint to the world. Returns whether there is such a joint.
    pub fn drag(&mut self, joint: JointHandle, to: [f32; 3]) -> bool {
        let Some([None, Some(body)]) = self.state.link(joint).map(|link| link.bodies) else {
            return false;
        };
        self.state.joints[joint.place as usize].anchors[0] = to.into();
        self.state.bodies[body.slot.index()].wake();
        true
    }
}
