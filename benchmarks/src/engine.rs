//! Loads a physics scene into Feelwright.

use feelwright_runtime::physics::{
    BallMotor, Blueprint, Body, BodyHandle, BodyKind, Joint, JointKind, Material, Placement, Shape, Solver, World,
};
use scenes::{DENSITY, Engine, FRICTION, Pose, Run, STEP_SECONDS, Scene};

pub struct Feelwright {
    pub world: World,
    /// The handle of each of the scene's bodies.
    handles: Vec<BodyHandle>,
}

impl Feelwright {
    /// Loads a scene with the default solver, but with sleep off, as it is for the peers.
    pub fn new(scene: &Scene) -> Self {
        let mut solver = Solver::default();
        solver.sleep.enabled = false;
        let mut world = World::new(solver);

        let mut material = Material::default();
        material.density = DENSITY;
        material.restitution = 0.0;
        material.static_friction = FRICTION;
        material.kinetic_friction = FRICTION;

        let mut handles = Vec::new();
        for body in &scene.bodies {
            let blueprint = Blueprint::new(&body_settings(body), &material).expect("the scenes are sound");
            handles.push(world.add(&blueprint));
        }

        for joint in &scene.joints {
            let parent = joint.parent.map(|index| handles[index]);
            let child = handles[joint.child];
            world
                .add_joint(&joint_settings(joint), parent, child, Placement::Now)
                .expect("the scenes are sound");
        }
        Self { world, handles }
    }

    /// Loads a scene, and measures one run of it.
    pub fn measure(scene: &Scene) -> Run {
        Run::measure(&mut Self::new(scene), scene)
    }
}

fn body_settings(body: &scenes::Body) -> Body {
    let mut settings = Body::default();
    settings.kind = if body.is_static {
        BodyKind::Static
    } else {
        BodyKind::Dynamic
    };
    settings.position = body.position;
    settings.rotation[2] = if body.is_lying { 90.0 } else { 0.0 };

    // Feelwright takes whole sizes, where the peers take halves.
    settings.shape = match body.shape {
        scenes::Shape::Box { half_extents } => Shape::Box {
            size: half_extents.map(|half| 2.0 * half),
        },
        scenes::Shape::Sphere { radius } => Shape::Sphere { radius },
        scenes::Shape::Capsule { radius, half_length } => Shape::Capsule {
            radius,
            length: 2.0 * half_length,
        },
    };
    settings
}

fn joint_settings(joint: &scenes::BallJoint) -> Joint {
    let mut settings = Joint::default();
    settings.kind = JointKind::Ball {
        anchor: joint.anchor,
        axis: [1.0, 0.0, 0.0],
        swing_limit: None,
        twist_limit: None,
        motor: BallMotor::Off,
    };
    settings
}

impl Engine for Feelwright {
    fn step(&mut self) {
        self.world.step(STEP_SECONDS);
    }

    fn pose(&self, body: usize) -> Pose {
        let pose = self.world.body(self.handles[body]).expect("no body is removed").pose;
        Pose {
            position: pose.position,
            rotation: pose.rotation,
        }
    }
}
