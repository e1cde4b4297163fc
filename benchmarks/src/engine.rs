//! Loads a physics scene into Feelwright.

use feelwright_runtime::params::Span;
use feelwright_runtime::physics::{
    self, BallMotor, Blueprint, Body, BodyHandle, BodyKind, Filter, HingeMotor, Joint, JointKind, Material, Placement,
    QueryShape, Shape, Solver, TriangleMesh, World,
};
use scenes::glam::{Quat, Vec3};
use scenes::{
    Cast, Caster, DEBRIS, DENSITY, Engine, FRICTION, Hit, Pose, Run, STEP_SECONDS, Scene, Spawner, WALKER_HALF_LENGTH,
    WALKER_RADIUS, terrain,
};

const SOUND_SCENES: &str = "the scenes are sound";

pub struct Feelwright {
    pub world: World,
    /// The handle of each of the scene's bodies.
    pub handles: Vec<BodyHandle>,
    debris: Blueprint,
    walker: QueryShape,
    filter: Filter,
}

impl Feelwright {
    /// Loads a scene with the default solver.
    pub fn new(scene: &Scene) -> Self {
        let mut solver = Solver::default();
        solver.sleep.enabled = scene.allows_sleep;
        let mut world = World::new(solver);
        if scene.has_terrain {
            world.add(&terrain_blueprint());
        }

        // A blueprint's rotation is in Euler angles, so a quaternion is given afterwards.
        let mut handles = Vec::new();
        for body in &scene.bodies {
            let handle = world.add(&blueprint(body.shape, body.pose.position, body.is_static));
            if body.pose.rotation != Quat::IDENTITY {
                world.set_pose(handle, physics_pose(body.pose));
            }
            handles.push(handle);
        }

        for joint in &scene.joints {
            let parent = joint.parent.map(|index| handles[index]);
            let child = handles[joint.child];
            world
                .add_joint(&joint_settings(joint), parent, child, Placement::Now)
                .expect(SOUND_SCENES);
        }

        Self {
            world,
            handles,
            debris: blueprint(DEBRIS, Vec3::ZERO, false),
            walker: query_shape(scenes::Shape::Capsule {
                radius: WALKER_RADIUS,
                half_length: WALKER_HALF_LENGTH,
            }),
            filter: Filter::default(),
        }
    }

    /// Loads a scene, and measures one run of it.
    pub fn measure(scene: &Scene) -> Run {
        Run::measure(&mut Self::new(scene), scene)
    }
}

fn material() -> Material {
    let mut material = Material::default();
    material.density = DENSITY;
    material.restitution = 0.0;
    material.static_friction = FRICTION;
    material.kinetic_friction = FRICTION;
    material
}

fn blueprint(shape: scenes::Shape, position: Vec3, is_static: bool) -> Blueprint {
    let mut body = Body::default();
    body.kind = if is_static { BodyKind::Static } else { BodyKind::Dynamic };
    body.position = position.into();
    body.shape = physics_shape(shape);
    Blueprint::new(&body, &material()).expect(SOUND_SCENES)
}

fn terrain_blueprint() -> Blueprint {
    let vertices = terrain::vertices();
    let corners = |triangle: [u32; 3]| triangle.map(|index| vertices[index as usize]);
    let mesh = TriangleMesh::new(terrain::triangles().into_iter().map(corners)).expect(SOUND_SCENES);

    let mut body = Body::default();
    body.kind = BodyKind::Static;
    Blueprint::of_mesh(&body, &material(), &mesh).expect(SOUND_SCENES)
}

/// Feelwright takes whole sizes, where the peers take halves.
fn physics_shape(shape: scenes::Shape) -> Shape {
    match shape {
        scenes::Shape::Box { half_extents } => Shape::Box {
            size: half_extents.map(|half| 2.0 * half),
        },
        scenes::Shape::Sphere { radius } => Shape::Sphere { radius },
        scenes::Shape::Capsule { radius, half_length } => Shape::Capsule {
            radius,
            length: 2.0 * half_length,
        },
    }
}

pub fn query_shape(shape: scenes::Shape) -> QueryShape {
    QueryShape::new(&physics_shape(shape)).expect(SOUND_SCENES)
}

pub fn physics_pose(pose: Pose) -> physics::Pose {
    physics::Pose {
        position: pose.position.into(),
        rotation: pose.rotation.into(),
    }
}

fn joint_settings(joint: &scenes::Joint) -> Joint {
    let anchor = joint.anchor.into();
    let axis = joint.axis.into();
    let ball = |swing_limit, twist_limit| JointKind::Ball {
        anchor,
        axis,
        swing_limit,
        twist_limit,
        motor: BallMotor::Off,
    };
    let degrees = |low: f32, high: f32| Some(Span(low.to_degrees(), high.to_degrees()));

    let mut settings = Joint::default();
    settings.kind = match joint.kind {
        scenes::JointKind::Ball => ball(None, None),
        scenes::JointKind::Cone { swing, twist } => ball(Some(swing.to_degrees()), degrees(-twist, twist)),
        scenes::JointKind::Hinge { low, high } => JointKind::Hinge {
            anchor,
            axis,
            limit: degrees(low, high),
            motor: HingeMotor::Off,
        },
    };
    settings
}

fn scene_hit(hit: physics::Hit) -> Hit {
    Hit {
        distance: hit.distance,
        normal: hit.normal,
    }
}

impl Engine for Feelwright {
    fn step(&mut self) {
        self.world.step(STEP_SECONDS);
    }

    fn pose(&self, body: usize) -> Pose {
        let pose = self.world.body(self.handles[body]).expect("no body is removed").pose;
        Pose::new(pose.position, pose.rotation)
    }
}

impl Caster for Feelwright {
    fn cast_ray(&self, ray: Cast) -> Option<Hit> {
        let hit = self.world.cast_ray(ray.origin.into(), ray.travel.into(), &self.filter);
        hit.map(scene_hit)
    }

    fn sweep(&self, sweep: Cast) -> Option<Hit> {
        let start = physics_pose(Pose {
            position: sweep.origin,
            rotation: Quat::IDENTITY,
        });
        let hit = self.world.sweep(&self.walker, start, sweep.travel.into(), &self.filter);
        hit.map(scene_hit)
    }
}

impl Spawner for Feelwright {
    type Handle = BodyHandle;

    fn spawn(&mut self, position: Vec3) -> BodyHandle {
        self.world.add(&self.debris.moved(position.into()).expect(SOUND_SCENES))
    }

    fn remove(&mut self, body: BodyHandle) {
        self.world.remove(body);
    }
}
