//! Loads a scene into Rapier.

use rapier3d::parry::query::ShapeCastOptions;
use rapier3d::prelude::{
    self as rapier, Capsule, ColliderBuilder, GenericJointBuilder, JointAxesMask, JointAxis, PhysicsWorld, QueryFilter,
    Ray, RigidBodyBuilder, RigidBodyHandle, Rotation, TriMeshFlags, Vector,
};
use scenes::glam::Vec3;
use scenes::{
    Body, Cast, Caster, DEBRIS, DENSITY, Engine, FRICTION, Hit, Joint, JointKind, Pose, STEP_SECONDS, Scene, Shape,
    Spawner, WALKER_HALF_LENGTH, WALKER_RADIUS, terrain,
};

pub struct Rapier {
    pub world: PhysicsWorld,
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
        if scene.has_terrain {
            engine.add_terrain();
        }
        for body in &scene.bodies {
            engine.add_body(body, scene.allows_sleep);
        }
        for joint in &scene.joints {
            engine.add_joint(joint, scene);
        }
        engine
    }

    /// The other engines keep bodies from catching on internal edges, so Rapier does too.
    fn add_terrain(&mut self) {
        let vertices = terrain::vertices().into_iter().map(Vector::from).collect();
        let mesh =
            ColliderBuilder::trimesh_with_flags(vertices, terrain::triangles(), TriMeshFlags::FIX_INTERNAL_EDGES);
        let mesh = mesh.expect("the terrain is sound").friction(FRICTION);
        self.world.insert(RigidBodyBuilder::fixed(), mesh);
    }

    fn add_body(&mut self, body: &Body, allows_sleep: bool) {
        let builder = if body.is_static {
            RigidBodyBuilder::fixed()
        } else {
            RigidBodyBuilder::dynamic()
        };
        let builder = builder.pose(rapier_pose(body.pose)).can_sleep(allows_sleep);
        let (handle, _) = self.world.insert(builder, collider(body.shape));
        self.handles.push(handle);
    }

    fn add_joint(&mut self, joint: &Joint, scene: &Scene) {
        // A fixed body stands in for the world.
        let parent = match joint.parent {
            Some(index) => self.handles[index],
            None => self.world.insert_body(RigidBodyBuilder::fixed()),
        };

        // Two coupled axes make a cone, whose limit is that of the first.
        let builder = match joint.kind {
            JointKind::Ball => GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES),
            JointKind::Cone { swing, twist } => GenericJointBuilder::new(JointAxesMask::LOCKED_SPHERICAL_AXES)
                .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
                .limits(JointAxis::AngY, [-swing, swing])
                .limits(JointAxis::AngX, [-twist, twist]),
            JointKind::Hinge { low, high } => {
                GenericJointBuilder::new(JointAxesMask::LOCKED_REVOLUTE_AXES).limits(JointAxis::AngX, [low, high])
            }
        };
        let [in_parent, in_child] = joint.local_frames(scene, Vec3::X).map(rapier_pose);
        let builder = builder
            .local_frame1(in_parent)
            .local_frame2(in_child)
            .contacts_enabled(false);
        self.world
            .insert_impulse_joint(parent, self.handles[joint.child], builder);
    }
}

fn collider(shape: Shape) -> ColliderBuilder {
    let builder = match shape {
        Shape::Box {
            half_extents: [x, y, z],
        } => ColliderBuilder::cuboid(x, y, z),
        Shape::Sphere { radius } => ColliderBuilder::ball(radius),
        Shape::Capsule { radius, half_length } => ColliderBuilder::capsule_y(half_length, radius),
    };
    builder.density(DENSITY).friction(FRICTION)
}

pub fn rapier_vector(vector: Vec3) -> Vector {
    vector.to_array().into()
}

fn rapier_pose(pose: Pose) -> rapier::Pose {
    rapier::Pose::from_parts(
        rapier_vector(pose.position),
        Rotation::from_array(pose.rotation.to_array()),
    )
}

impl Engine for Rapier {
    fn step(&mut self) {
        self.world.step();
    }

    fn pose(&self, body: usize) -> Pose {
        let body = &self.world.bodies[self.handles[body]];
        Pose::new(body.translation().to_array(), body.rotation().to_array())
    }
}

impl Caster for Rapier {
    fn cast_ray(&self, cast: Cast) -> Option<Hit> {
        let ray = Ray::new(rapier_vector(cast.origin), rapier_vector(cast.travel));
        let (_, hit) = self
            .world
            .cast_ray_and_get_normal(&ray, 1.0, true, QueryFilter::default())?;
        Some(Hit {
            distance: hit.time_of_impact * cast.travel.length(),
            normal: hit.normal.to_array(),
        })
    }

    fn sweep(&self, cast: Cast) -> Option<Hit> {
        let (_, hit) = self.world.cast_shape(
            &rapier::Pose::from_translation(rapier_vector(cast.origin)),
            rapier_vector(cast.travel),
            &Capsule::new_y(WALKER_HALF_LENGTH, WALKER_RADIUS),
            ShapeCastOptions::with_max_time_of_impact(1.0),
            QueryFilter::default(),
        )?;
        Some(Hit {
            distance: hit.time_of_impact * cast.travel.length(),
            normal: hit.normal1.to_array(),
        })
    }
}

impl Spawner for Rapier {
    type Handle = RigidBodyHandle;

    fn spawn(&mut self, position: Vec3) -> RigidBodyHandle {
        let body = RigidBodyBuilder::dynamic().translation(rapier_vector(position));
        self.world.insert(body, collider(DEBRIS)).0
    }

    fn remove(&mut self, body: RigidBodyHandle) {
        self.world.remove_body(body);
    }
}
