//! A scene in Box3D.

use std::f32::consts::FRAC_1_SQRT_2;

use boxddd::{BodyId, BodyType, BoxHull, Capsule, Foundation, Quat, Sphere, SphericalJointDef, Transform, World};
use scenes::{DENSITY, Engine, FRICTION, SECONDS, Scene, Solid, TIP};

pub struct Box3d {
    world: World,
    bodies: Vec<BodyId>,
}

impl Box3d {
    pub fn new(scene: &Scene) -> boxddd::Result<Self> {
        let foundation = Foundation::initialize_default()?;
        let mut world = foundation.create_world(
            foundation
                .world_def_builder()
                .gravity([0.0, -9.81, 0.0])
                .enable_sleep(false)
                .build()?,
        )?;
        let (shape, mut bodies) = (
            foundation
                .shape_def_builder()
                .density(DENSITY)
                .friction(FRICTION)
                .build()?,
            Vec::new(),
        );
        for piece in &scene.pieces {
            let kind = if piece.is_static {
                BodyType::Static
            } else {
                BodyType::Dynamic
            };
            let rotation = if piece.is_lying {
                Quat {
                    v: [0.0, 0.0, FRAC_1_SQRT_2].into(),
                    s: FRAC_1_SQRT_2,
                }
            } else {
                Quat::IDENTITY
            };
            let body = world.create_body(
                foundation
                    .body_def_builder()
                    .body_type(kind)
                    .position(piece.position)
                    .rotation(rotation)
                    .build()?,
            )?;
            match piece.solid {
                Solid::Box { half: [x, y, z] } => world.create_hull_shape(body, &shape, &BoxHull::new(x, y, z)?)?,
                Solid::Sphere { radius } => world.create_sphere_shape(body, &shape, &Sphere::new([0.0; 3], radius))?,
                Solid::Capsule { radius, half } => world.create_capsule_shape(
                    body,
                    &shape,
                    &Capsule::new([0.0, -half, 0.0], [0.0, half, 0.0], radius),
                )?,
            };
            bodies.push(body);
        }
        let frame = |along: f32| Transform {
            p: [0.0, along, 0.0].into(),
            q: Quat::IDENTITY,
        };
        for pin in &scene.pins {
            let (first, anchor) = match pin.pieces.0 {
                Some(piece) => (bodies[piece], -TIP),
                None => (
                    world.create_body(foundation.body_def_builder().position(pin.anchor).build()?)?,
                    0.0,
                ),
            };
            world.create_spherical_joint(
                SphericalJointDef::new(first, bodies[pin.pieces.1])
                    .local_frame_a(frame(anchor))
                    .local_frame_b(frame(TIP)),
            )?;
        }
        Ok(Self { world, bodies })
    }
}

impl Engine for Box3d {
    fn step(&mut self) {
        self.world.step(SECONDS, 4).expect("the world is sound");
    }

    fn pose(&self, piece: usize) -> ([f32; 3], [f32; 4]) {
        let position = self
            .world
            .body_position(self.bodies[piece])
            .expect("no body is removed");
        let Quat { v, s } = self
            .world
            .body_rotation(self.bodies[piece])
            .expect("no body is removed");
        ([position.x, position.y, position.z], [v.x, v.y, v.z, s])
    }
}
