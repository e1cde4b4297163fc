//! A test bench for two materials.

use feelwright_rapier::rapier_0_36::{self as rapier, rapier3d::prelude::PhysicsWorld};
use feelwright_runtime::physics::{Blueprint, Body, BodyKind, Material, Shape, Solver, Surface, World};
use glam::Vec3;

use crate::util::with;

#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    Feelwright,
    Rapier,
}

/// A body at a tick.
pub(super) struct Sample {
    pub height: f32,
    pub velocity: [f32; 3],
}

/// Two materials, under a scene's settings.
#[derive(Clone, PartialEq)]
pub struct MaterialPair {
    pub engine: Engine,
    pub solver: Solver,
    pub tick_rate: u32,
    pub body: Material,
    pub floor: Material,
}

impl MaterialPair {
    pub fn surface(&self) -> Surface {
        Surface::between(&self.body, &self.floor, &self.solver)
    }

    /// The strength of the scene's gravity; Earth's where there is too little to drop anything by.
    pub fn gravity(&self) -> f32 {
        Some(Vec3::from(self.solver.gravity).length())
            .filter(|pull| *pull > 0.1)
            .unwrap_or(9.81)
    }

    /// A body at each tick, over a floor whose top is at zero. `down` is the direction of gravity, or zero for none.
    pub(super) fn run(&self, body: &Body, down: Vec3) -> Box<dyn Iterator<Item = Sample>> {
        let mut solver = self.solver.clone();
        (solver.gravity, solver.sleep.enabled) = ((down * self.gravity()).into(), false);
        let shape = Shape::Box {
            size: [2000.0, 2.0, 2000.0],
        };
        let floor = with!(Body {
            kind: BodyKind::Static,
            shape: shape,
            position: [0.0, -1.0, 0.0]
        });
        let (seconds, (Ok(floor), Ok(body))) = (
            1.0 / self.tick_rate as f32,
            (Blueprint::new(&floor, &self.floor), Blueprint::new(body, &self.body)),
        ) else {
            return Box::new(std::iter::empty());
        };
        if self.engine == Engine::Rapier {
            let mut world = PhysicsWorld::new();
            rapier::configure(&mut world, &solver, seconds);
            let [_, (body, _)] =
                [floor, body].map(|it| world.insert(rapier::rigid_body(&it, &solver), rapier::collider(&it, &solver)));
            return Box::new(std::iter::repeat_with(move || {
                let sample = Sample {
                    height: world.bodies[body].translation().y,
                    velocity: world.bodies[body].linvel().into(),
                };
                world.step();
                sample
            }));
        }
        let mut world = World::new(solver);
        let [_, body] = [floor, body].map(|it| world.add(&it));
        Box::new(std::iter::from_fn(move || {
            let sample = world.body(body).map(|it| Sample {
                height: it.pose.position[1],
                velocity: it.velocity,
            });
            world.step(seconds);
            sample
        }))
    }
}
