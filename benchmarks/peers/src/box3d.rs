//! Loads a scene into Box3D.

use std::f32::consts::FRAC_1_SQRT_2;

use boxddd::{BodyId, BodyType, BoxHull, Capsule, Foundation, Quat, Sphere, SphericalJointDef, Transform, World};
use scenes::{DENSITY, Engine, FRICTION, LINK_HALF_LENGTH, Pose, STEP_SECONDS, Scene, Shape};

pub struct Box3d {
    world: World,
    /// The handle of each of the scene's bodies.
    handles: Vec<BodyId>,
}

impl Box3d {
    pub fn new(scene: &Scene) -> boxddd::Result<Self> {
        let foundation = Foundation::initialize_default()?;
        let world_def = foundation
            .world_def_builder()
            .gravity([0.0, -9.81, 0.0])
            .enable_sleep(false)
            .build()?;
        let shape_def = foundation
            .shape_def_builder()
            .density(DENSITY)
            .friction(FRICTION)
            .build()?;
        let mut world = foundation.create_world(world_def)?;

        // Add the bodies, each with one shape.
        let mut handles = Vec::new();
        for body in &scene.bodies {
            let body_type = if body.is_static {
                BodyType::Static
            } else {
                BodyType::Dynamic
            };
            let rotation = if body.is_lying {
                quarter_turn_about_z()
            } else {
                Quat::IDENTITY
            };
            let body_def = foundation
                .body_def_builder()
                .body_type(body_type)
                .position(body.position)
                .rotation(rotation)
                .build()?;
            let handle = world.create_body(body_def)?;

            match body.shape {
                Shape::Box {
                    half_extents: [x, y, z],
                } => world.create_hull_shape(handle, &shape_def, &BoxHull::new(x, y, z)?)?,
                Shape::Sphere { radius } => {
                    world.create_sphere_shape(handle, &shape_def, &Sphere::new([0.0; 3], radius))?
                }
                Shape::Capsule { radius, half_length } => {
                    let capsule = Capsule::new([0.0, -half_length, 0.0], [0.0, half_length, 0.0], radius);
                    world.create_capsule_shape(handle, &shape_def, &capsule)?
                }
            };
            handles.push(handle);
        }

        // Add the joints. A static body at the anchor stands in for the world.
        for joint in &scene.joints {
            let (parent, parent_offset) = match joint.parent {
                Some(index) => (handles[index], -LINK_HALF_LENGTH),
                None => {
                    let body_def = foundation.body_def_builder().position(joint.anchor).build()?;
                    (world.create_body(body_def)?, 0.0)
                }
            };
            let joint_def = SphericalJointDef::new(parent, handles[joint.child])
                .local_frame_a(offset_along_y(parent_offset))
                .local_frame_b(offset_along_y(LINK_HALF_LENGTH));
            world.create_spherical_joint(joint_def)?;
        }

        Ok(Self { world, handles })
    }
}

fn quarter_turn_about_z() -> Quat {
    Quat {
        v: [0.0, 0.0, FRAC_1_SQRT_2].into(),
        s: FRAC_1_SQRT_2,
    }
}

fn offset_along_y(distance: f32) -> Transform {
    Transform {
        p: [0.0, distance, 0.0].into(),
        q: Quat::IDENTITY,
    }
}

impl Engine for Box3d {
    fn step(&mut self) {
        let substeps = 4;
        self.world.step(STEP_SECONDS, substeps).expect("the world is sound");
    }

    fn pose(&self, body: usize) -> Pose {
        let handle = self.handles[body];
        let position = self.world.body_position(handle).expect("no body is removed");
        let Quat { v, s } = self.world.body_rotation(handle).expect("no body is removed");
        Pose {
            position: [position.x, position.y, position.z],
            rotation: [v.x, v.y, v.z, s],
        }
    }
}
