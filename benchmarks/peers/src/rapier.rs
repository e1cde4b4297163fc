//! Loads a scene into Rapier.

use std::f32::consts::FRAC_PI_2;

use rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, SphericalJointBuilder, Vector,
};
use scenes::{BallJoint, Body, DENSITY, Engine, FRICTION, LINK_HALF_LENGTH, Pose, STEP_SECONDS, Scene, Shape};

pub struct Rapier {
    world: PhysicsWorld,
    /// The handle of each of the scene's bodies.
    handles: Vec<RigidBodyHandle>,
}

impl Rapier {
    pub fn new(scene: &Scene) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity = Vector::Y * -9.81;
        world.integration_parameters.dt = STEP_SECONDS;

        let mut engine = Self {
            world,
            handles: Vec::new(),
        };
        for body in &scene.bodies {
            engine.add_body(body);
        }
        for joint in &scene.joints {
            engine.add_joint(joint);
        }
        engine
    }

    fn add_body(&mut self, body: &Body) {
        let builder = if body.is_static {
            RigidBodyBuilder::fixed()
        } else {
            RigidBodyBuilder::dynamic()
        };
        let angle = if body.is_lying { FRAC_PI_2 } else { 0.0 };
        let builder = builder
            .translation(body.position.into())
            .rotation(Vector::Z * angle)
            .can_sleep(false);

        let collider = match body.shape {
            Shape::Box {
                half_extents: [x, y, z],
            } => ColliderBuilder::cuboid(x, y, z),
            Shape::Sphere { radius } => ColliderBuilder::ball(radius),
            Shape::Capsule { radius, half_length } => ColliderBuilder::capsule_y(half_length, radius),
        };

        let (handle, _) = self.world.insert(builder, collider.density(DENSITY).friction(FRICTION));
        self.handles.push(handle);
    }

    fn add_joint(&mut self, joint: &BallJoint) {
        // A fixed body at the anchor stands in for the world.
        let (parent, parent_anchor) = match joint.parent {
            Some(index) => (self.handles[index], Vector::Y * -LINK_HALF_LENGTH),
            None => {
                let fixed = RigidBodyBuilder::fixed().translation(joint.anchor.into());
                (self.world.insert_body(fixed), Vector::ZERO)
            }
        };

        let builder = SphericalJointBuilder::new()
            .local_anchor1(parent_anchor)
            .local_anchor2(Vector::Y * LINK_HALF_LENGTH)
            .contacts_enabled(false);
        self.world
            .insert_impulse_joint(parent, self.handles[joint.child], builder);
    }
}

impl Engine for Rapier {
    fn step(&mut self) {
        self.world.step();
    }

    fn pose(&self, body: usize) -> Pose {
        let body = &self.world.bodies[self.handles[body]];
        Pose {
            position: body.translation().to_array(),
            rotation: body.rotation().to_array(),
        }
    }
}
