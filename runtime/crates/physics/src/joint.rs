//! The state of a joint in a running world, and the geometry of its two ends.
//!
//! A joint measures every angle and distance from its rest pose, which is how its bodies stood when it was made.

use feelwright_math::{Digest, Quat, Shared, Vec3, atan2};
use feelwright_params::{Finding, ParamPath};

use crate::body::{BodyState, Slot};
use crate::{BallMotor, BodyHandle, HingeMotor, Joint, JointKind, LinearMotor, Pose, State};

/// The most constraint rows in one joint. A ball joint has three for its point, three for a motor, one for its swing
/// limit and two for its twist limit.
pub(crate) const MAX_JOINT_ROWS: usize = 9;

/// An axis whose X is below this is opposite to X, as nearly as `f32` can tell.
const OPPOSITE_COSINE: f32 = -0.999_999;

/// Names a joint in a [`World`](crate::World). Once the joint or one of its bodies is removed, the handle names
/// nothing.
#[derive(Clone, Copy, Debug, Digest, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct JointHandle {
    pub(crate) index: u32,
    /// Tells apart the joints that have had the same index.
    pub(crate) generation: u32,
}

/// The rest pose of a new joint: where it takes its bodies to be when it is made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Placement {
    /// The bodies are taken where they are now.
    Now,
    /// The bodies are taken where their blueprints start them.
    AsAuthored,
    /// The bodies are taken at these poses. The first is not read for a joint to the world.
    At([Pose; 2]),
}

/// All that one joint carries over from tick to tick.
#[derive(Clone, Debug, Digest)]
pub(crate) struct JointState {
    pub settings: Shared<Joint>,
    pub generation: u32,
    /// False once the joint has been removed.
    pub present: bool,
    /// Whether it is a mouse joint, which pulls softly towards a point in the world whatever its settings say.
    pub is_grab: bool,
    /// The two bodies. `None` is the world.
    pub bodies: [Option<BodyHandle>; 2],
    /// Each anchor relative to its body's origin, in that body's frame. The world's anchor is in world space.
    pub anchors: [Vec3; 2],
    /// The inverse of each body's rotation in the rest pose.
    pub inverse_rest_rotations: [Quat; 2],
    /// The rotation that takes X to the joint's axis in the rest pose.
    pub axis_frame: Quat,
    /// The distance between the anchors in the rest pose.
    pub rest_length: f32,
    /// The rotation from the rest pose that a servo drives to, in place of its authored target.
    pub servo_target: Option<Quat>,
    /// The impulse of each row in the last substep, for warm starting.
    pub impulses: [f32; MAX_JOINT_ROWS],
    /// The load in the last substep, in newtons.
    pub force: f32,
}

impl JointState {
    /// Makes a joint between two bodies of a world, or between the world and `second`. It gets its generation when it
    /// is added.
    pub fn new(
        settings: &Joint,
        first: Option<BodyHandle>,
        second: BodyHandle,
        placement: Placement,
        state: &State,
    ) -> Result<Self, Finding> {
        let frame = settings.authored_frame()?;
        let bodies_error = |message| Finding::new(ParamPath::new(["bodies"]), message);
        if first == Some(second) {
            return Err(bodies_error("a body cannot be joined to itself"));
        }

        // The anchors are authored in world space. Bring each into its body's frame.
        let bodies = [first, Some(second)];
        let mut anchors = frame.anchors;
        let mut inverse_rest_rotations = [Quat::IDENTITY; 2];
        for (side, handle) in bodies.into_iter().enumerate() {
            let Some(handle) = handle else { continue };
            let Some(body) = state.body(handle) else {
                return Err(bodies_error("one of its bodies has been removed"));
            };
            let rest = match placement {
                Placement::Now => body.status().pose,
                Placement::AsAuthored => body.blueprint.authored.start_pose(),
                Placement::At(poses) => poses[side],
            };
            inverse_rest_rotations[side] = Quat::from(rest.rotation).inverse();
            anchors[side] = inverse_rest_rotations[side].rotate(anchors[side] - rest.position.into());
        }

        Ok(Self {
            settings: Shared::new(settings.clone()),
            generation: 0,
            present: true,
            is_grab: false,
            bodies,
            anchors,
            inverse_rest_rotations,
            axis_frame: frame.axis_frame,
            rest_length: (frame.anchors[1] - frame.anchors[0]).length(),
            servo_target: None,
            impulses: [0.0; MAX_JOINT_ROWS],
            force: 0.0,
        })
    }

    /// Places the joint's two ends. `pose` gives the centre of mass and the rotation to take for a body.
    #[inline]
    pub fn ends(&self, bodies: &[BodyState], pose: impl Fn(Slot, &BodyState) -> (Vec3, Quat)) -> JointEnds {
        // The world is a body that is centred on its anchor and never turns.
        let mut ends = JointEnds {
            centres: self.anchors,
            arms: [Vec3::ZERO; 2],
            rotations: [Quat::IDENTITY; 2],
        };

        for side in 0..2 {
            if let Some(BodyHandle { slot, .. }) = self.bodies[side] {
                let body = &bodies[slot.index()];
                let (centre, rotation) = pose(slot, body);
                ends.centres[side] = centre;
                ends.arms[side] = rotation.rotate(self.anchors[side] - body.blueprint.collider.centre_of_mass);
                ends.rotations[side] = rotation * self.inverse_rest_rotations[side];
            }
        }
        ends
    }

    /// Converts the second body's rotation in the first's frame into the joint's rotation from its rest pose.
    pub fn rotation_from_rest(&self, relative: Quat) -> Quat {
        self.inverse_rest_rotations[0].inverse() * relative * self.inverse_rest_rotations[1]
    }

    /// The slots of its one or two bodies.
    pub fn slots(&self) -> impl Iterator<Item = Slot> + use<> {
        self.bodies.into_iter().flatten().map(|body| body.slot)
    }

    /// The slots of its two bodies, lower first, unless one is the world or the joint has been removed.
    pub fn slot_pair(&self) -> Option<[Slot; 2]> {
        match self.bodies {
            [Some(a), Some(b)] if self.present => Some(Slot::ordered_pair(a.slot, b.slot)),
            _ => None,
        }
    }

    /// Whether the joint moves its bodies by itself, however slowly, so that they must not sleep.
    pub fn prevents_sleep(&self) -> bool {
        self.present && (self.is_grab || self.has_running_motor())
    }

    fn has_running_motor(&self) -> bool {
        match &self.settings.kind {
            JointKind::Ball { motor, .. } => matches!(motor, BallMotor::Speed { speed, .. } if *speed != [0.0; 3]),
            JointKind::Hinge { motor, .. } => matches!(motor, HingeMotor::Speed { speed, .. } if *speed != 0.0),
            JointKind::Slider { motor, .. } | JointKind::Distance { motor, .. } => {
                matches!(motor, LinearMotor::Speed { speed, .. } if *speed != 0.0)
            }
            JointKind::Fixed { .. } | JointKind::Spring { .. } => false,
        }
    }
}

/// A joint's two ends at some moment, in world space.
pub(crate) struct JointEnds {
    /// Each body's centre of mass.
    pub centres: [Vec3; 2],
    /// The vector from each centre of mass to its anchor.
    pub arms: [Vec3; 2],
    /// How each body has rotated from the rest pose.
    pub rotations: [Quat; 2],
}

impl JointEnds {
    /// The vector from the first anchor to the second.
    #[inline]
    pub fn separation(&self) -> Vec3 {
        // Subtracting the large terms from each other first keeps the precision far from the world's origin.
        (self.centres[1] - self.centres[0]) + (self.arms[1] - self.arms[0])
    }

    /// How far the second body has turned about the joint's axis, relative to the first, from -π to π.
    pub fn twist_angle(&self, axis_frame: Quat) -> f32 {
        twist_angle(self.rotations[0].inverse() * self.rotations[1], axis_frame)
    }
}

/// The angle of the twist in a swing-twist decomposition about a joint's axis `a`, which is `2 atan2(v · a, w)`. Of the
/// two quaternions for the rotation, the one with a positive `w` is taken, so the angle is from -π to π.
pub(crate) fn twist_angle(rotation: Quat, axis_frame: Quat) -> f32 {
    let along_axis = rotation.v.dot(axis_frame.rotate(Vec3::X));
    2.0 * atan2(along_axis * rotation.w.signum(), rotation.w.abs())
}

/// Where a joint is as it was authored, in world space.
struct AuthoredFrame {
    anchors: [Vec3; 2],
    /// The rotation that takes X to the joint's axis.
    axis_frame: Quat,
}

impl Joint {
    /// Reports what is wrong with the joint, whatever bodies it is given.
    pub fn check(&self) -> Result<(), Finding> {
        self.authored_frame()?;
        Ok(())
    }

    fn authored_frame(&self) -> Result<AuthoredFrame, Finding> {
        let (anchors, axis) = match self.kind {
            JointKind::Ball { anchor, axis, .. }
            | JointKind::Hinge { anchor, axis, .. }
            | JointKind::Slider { anchor, axis, .. } => ([anchor; 2], axis.into()),
            JointKind::Fixed { anchor } => ([anchor; 2], Vec3::X),
            JointKind::Distance { anchor, end, .. } | JointKind::Spring { anchor, end, .. } => ([anchor, end], Vec3::X),
        };

        let error_at = |field, message| Finding::new(ParamPath::new(["kind", field]), message);
        let Some(axis) = axis.normalized() else {
            return Err(error_at(
                "axis",
                "`axis` has no direction; give it one, such as (0, 0, 1)",
            ));
        };
        let anchors = anchors.map(Vec3::from);
        if !anchors.iter().all(|anchor| anchor.is_finite()) {
            return Err(error_at("anchor", "an anchor must be a finite position"));
        }

        Ok(AuthoredFrame {
            anchors,
            axis_frame: shortest_arc_from_x(axis),
        })
    }
}

/// The shortest rotation that takes X to a unit vector `a`: the quaternion `(X × a, 1 + X · a)`, normalised.
fn shortest_arc_from_x(axis: Vec3) -> Quat {
    // That vanishes for the opposite of X, which half a turn about Y reaches.
    if axis.x < OPPOSITE_COSINE {
        return Quat { v: Vec3::Y, w: 0.0 };
    }

    let unnormalized = Quat {
        v: Vec3::X.cross(axis),
        w: 1.0 + axis.x,
    };
    unnormalized.normalized()
}
