//! Loads a scene into Box3D.

use boxddd::{
    BodyId, BodyType, BoxHull, Capsule, Foundation, MeshData, Quat, RevoluteJointDef, Sphere, SphericalJointDef,
    Transform, World,
};
use scenes::{DENSITY, Engine, FRICTION, Joint, JointKind, Pose, STEP_SECONDS, Scene, Shape, glam, terrain};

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
            .enable_sleep(scene.allows_sleep)
            .build()?;
        let shape_def = foundation
            .shape_def_builder()
            .density(DENSITY)
            .friction(FRICTION)
            .build()?;
        let mut world = foundation.create_world(world_def)?;

        // A static body holds the terrain, and stands in for the world in joints.
        let ground = world.create_body(foundation.body_def_builder().build()?)?;
        if scene.has_terrain {
            let vertices: Vec<boxddd::Vec3> = terrain::vertices().into_iter().map(Into::into).collect();
            let indices: Vec<_> = terrain::triangles()
                .into_iter()
                .flatten()
                .map(u32::cast_signed)
                .collect();
            let mesh = MeshData::builder(vertices, indices).identify_edges(true).build()?;
            world.create_mesh_shape(ground, &shape_def, mesh, [1.0; 3])?;
        }

        // Add the bodies, each with one shape.
        let mut handles = Vec::new();
        for body in &scene.bodies {
            let body_type = if body.is_static {
                BodyType::Static
            } else {
                BodyType::Dynamic
            };
            let body_def = foundation
                .body_def_builder()
                .body_type(body_type)
                .position(body.pose.position.to_array())
                .rotation(transform(body.pose).q)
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

        let mut engine = Self { world, handles };
        for joint in &scene.joints {
            engine.add_joint(joint, scene, ground)?;
        }
        Ok(engine)
    }

    fn add_joint(&mut self, joint: &Joint, scene: &Scene, ground: BodyId) -> boxddd::Result<()> {
        let parent = joint.parent.map_or(ground, |index| self.handles[index]);
        let child = self.handles[joint.child];
        let [in_parent, in_child] = joint.local_frames(scene, glam::Vec3::Z).map(transform);

        let ball = SphericalJointDef::new(parent, child)
            .local_frame_a(in_parent)
            .local_frame_b(in_child);
        match joint.kind {
            JointKind::Ball => self.world.create_spherical_joint(ball)?,
            JointKind::Cone { swing, twist } => {
                let cone = ball.cone_limit(true, swing).twist_limit(true, -twist, twist);
                self.world.create_spherical_joint(cone)?
            }
            JointKind::Hinge { low, high } => {
                let hinge = RevoluteJointDef::new(parent, child)
                    .local_frame_a(in_parent)
                    .local_frame_b(in_child);
                self.world.create_revolute_joint(hinge.limit(true, low, high))?
            }
        };
        Ok(())
    }
}

fn transform(pose: Pose) -> Transform {
    let [x, y, z, s] = pose.rotation.normalize().to_array();
    Transform {
        p: pose.position.to_array().into(),
        q: Quat { v: [x, y, z].into(), s },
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
        Pose::new([position.x, position.y, position.z], [v.x, v.y, v.z, s])
    }
}
