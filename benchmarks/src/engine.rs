//! A physics scene in Feelwright.

use feelwright_runtime::physics::{
    BallMotor, Blueprint, Body, BodyHandle, BodyKind, Joint, JointKind, Material, Placement, Shape, Solver, World,
};
use scenes::{DENSITY, Engine, FRICTION, Run, SECONDS, Scene, Solid};

pub struct Ours {
    pub world: World,
    bodies: Vec<BodyHandle>,
}

impl Ours {
    pub fn new(scene: &Scene) -> Self {
        let (mut solver, mut material) = (Solver::default(), Material::default());
        solver.sleep.enabled = false;
        (
            material.density,
            material.restitution,
            material.static_friction,
            material.kinetic_friction,
        ) = (DENSITY, 0.0, FRICTION, FRICTION);
        let (mut world, mut bodies) = (World::new(solver), Vec::new());
        for piece in &scene.pieces {
            let mut body = Body::default();
            body.kind = if piece.is_static {
                BodyKind::Static
            } else {
                BodyKind::Dynamic
            };
            (body.position, body.rotation[2]) = (piece.position, if piece.is_lying { 90.0 } else { 0.0 });
            body.shape = match piece.solid {
                Solid::Box { half } => Shape::Box {
                    size: half.map(|half| 2.0 * half),
                },
                Solid::Sphere { radius } => Shape::Sphere { radius },
                Solid::Capsule { radius, half } => Shape::Capsule {
                    radius,
                    length: 2.0 * half,
                },
            };
            bodies.push(world.add(&Blueprint::new(&body, &material).expect("the scenes are sound")));
        }
        for pin in &scene.pins {
            let mut joint = Joint::default();
            joint.kind = JointKind::Ball {
                anchor: pin.anchor,
                axis: [1.0, 0.0, 0.0],
                swing_limit: None,
                twist_limit: None,
                motor: BallMotor::Off,
            };
            world
                .add_joint(
                    &joint,
                    pin.pieces.0.map(|piece| bodies[piece]),
                    bodies[pin.pieces.1],
                    Placement::Now,
                )
                .expect("the scenes are sound");
        }
        Self { world, bodies }
    }

    pub fn run(scene: &Scene) -> Run {
        Run::of(&mut Self::new(scene), scene)
    }
}

impl Engine for Ours {
    fn step(&mut self) {
        self.world.step(SECONDS);
    }

    fn pose(&self, piece: usize) -> ([f32; 3], [f32; 4]) {
        let pose = self.world.body(self.bodies[piece]).expect("no body is removed").pose;
        (pose.position, pose.rotation)
    }
}
