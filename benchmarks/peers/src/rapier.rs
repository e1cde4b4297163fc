//! A scene in Rapier.

use std::f32::consts::FRAC_PI_2;

use rapier3d::prelude::*;
use scenes::{DENSITY, Engine, FRICTION, SECONDS, Scene, Solid, TIP};

pub struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

impl Rapier {
    pub fn new(scene: &Scene) -> Self {
        let (mut world, mut bodies) = (PhysicsWorld::new(), Vec::new());
        (world.gravity, world.integration_parameters.dt) = (Vector::Y * -9.81, SECONDS);
        for piece in &scene.pieces {
            let body = if piece.is_static {
                RigidBodyBuilder::fixed()
            } else {
                RigidBodyBuilder::dynamic()
            };
            let body = body
                .translation(piece.position.into())
                .rotation(Vector::Z * if piece.is_lying { FRAC_PI_2 } else { 0.0 });
            let collider = match piece.solid {
                Solid::Box { half: [x, y, z] } => ColliderBuilder::cuboid(x, y, z),
                Solid::Sphere { radius } => ColliderBuilder::ball(radius),
                Solid::Capsule { radius, half } => ColliderBuilder::capsule_y(half, radius),
            };
            bodies.push(
                world
                    .insert(body.can_sleep(false), collider.density(DENSITY).friction(FRICTION))
                    .0,
            );
        }
        for pin in &scene.pins {
            let (first, anchor) = match pin.pieces.0 {
                Some(piece) => (bodies[piece], Vector::Y * -TIP),
                None => (
                    world.insert_body(RigidBodyBuilder::fixed().translation(pin.anchor.into())),
                    Vector::ZERO,
                ),
            };
            let joint = SphericalJointBuilder::new()
                .local_anchor1(anchor)
                .local_anchor2(Vector::Y * TIP)
                .contacts_enabled(false);
            world.insert_impulse_joint(first, bodies[pin.pieces.1], joint);
        }
        Self { world, bodies }
    }
}

impl Engine for Rapier {
    fn step(&mut self) {
        self.world.step();
    }

    fn pose(&self, piece: usize) -> ([f32; 3], [f32; 4]) {
        let body = &self.world.bodies[self.bodies[piece]];
        (body.translation().to_array(), body.rotation().to_array())
    }
}
