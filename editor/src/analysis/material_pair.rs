//! A test bench for two materials: one body over one floor, in our engine or in Rapier.

use feelwright_rapier::rapier_0_36::{self as rapier, rapier3d::prelude::PhysicsWorld};
use feelwright_runtime::physics::{Blueprint, Body, BodyKind, Material, Shape, Solver, Surface, World};
use glam::Vec3;

use crate::util::with;

const EARTH_GRAVITY: f32 = 9.81;

/// A scene with less gravity than this, in m/s², has too little to drop anything by.
const MIN_GRAVITY: f32 = 0.1;

#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    Feelwright,
    Rapier,
}

/// A body's material and a floor's, under a scene's settings.
#[derive(Clone, PartialEq)]
pub struct MaterialPair {
    pub engine: Engine,
    pub solver: Solver,
    pub tick_rate: u32,
    pub body: Material,
    pub floor: Material,
}

/// The body at one tick.
pub(super) struct BodySample {
    /// The height of its centre.
    pub height: f32,
    pub velocity: [f32; 3],
}

/// The body at each tick from 0, without end.
type Samples = Box<dyn Iterator<Item = BodySample>>;

impl MaterialPair {
    /// The restitution and friction that the two materials combine to.
    pub fn surface(&self) -> Surface {
        Surface::between(&self.body, &self.floor, &self.solver)
    }

    /// The strength of the scene's gravity, or Earth's if the scene has almost none.
    pub fn gravity(&self) -> f32 {
        let strength = Vec3::from(self.solver.gravity).length();
        if strength > MIN_GRAVITY {
            strength
        } else {
            EARTH_GRAVITY
        }
    }

    /// Simulates a body over a floor whose top is at zero. `down` is the direction of gravity, or zero for none.
    pub(super) fn simulate(&self, body: &Body, down: Vec3) -> Samples {
        let mut solver = self.solver.clone();
        solver.gravity = (down * self.gravity()).into();
        solver.sleep.enabled = false;

        // Materials that cannot be built give no samples, and their problems are shown elsewhere.
        let floor = with!(Body {
            kind: BodyKind::Static,
            shape: Shape::Box {
                size: [2000.0, 2.0, 2000.0]
            },
            position: [0.0, -1.0, 0.0]
        });
        let (Ok(floor), Ok(body)) = (Blueprint::new(&floor, &self.floor), Blueprint::new(body, &self.body)) else {
            return Box::new(std::iter::empty());
        };

        let tick_seconds = 1.0 / self.tick_rate as f32;
        match self.engine {
            Engine::Feelwright => simulate_in_feelwright(solver, tick_seconds, &floor, &body),
            Engine::Rapier => simulate_in_rapier(&solver, tick_seconds, &floor, &body),
        }
    }
}

fn simulate_in_feelwright(solver: Solver, tick_seconds: f32, floor: &Blueprint, body: &Blueprint) -> Samples {
    let mut world = World::new(solver);
    world.add(floor);
    let handle = world.add(body);

    Box::new(std::iter::from_fn(move || {
        let status = world.body(handle)?;
        world.step(tick_seconds);
        Some(BodySample {
            height: status.pose.position[1],
            velocity: status.velocity,
        })
    }))
}

fn simulate_in_rapier(solver: &Solver, tick_seconds: f32, floor: &Blueprint, body: &Blueprint) -> Samples {
    let mut world = PhysicsWorld::new();
    rapier::configure(&mut world, solver, tick_seconds);
    world.insert(rapier::rigid_body(floor, solver), rapier::collider(floor, solver));
    let (handle, _) = world.insert(rapier::rigid_body(body, solver), rapier::collider(body, solver));

    Box::new(std::iter::repeat_with(move || {
        let body = &world.bodies[handle];
        let sample = BodySample {
            height: body.translation().y,
            velocity: body.linvel().into(),
        };
        world.step();
        sample
    }))
}
