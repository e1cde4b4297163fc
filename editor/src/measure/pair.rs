//! A test bench for two materials.

use feelwright_runtime::physics::{Blueprint, Body, BodyKind, BodyStatus, Material, Shape, Solver, Surface, World};
use glam::Vec3;

use crate::starter::with;

/// Two materials, under a scene's settings.
#[derive(Clone, PartialEq)]
pub struct Pair {
    pub solver: Solver,
    pub tick_rate: u32,
    pub body: Material,
    pub floor: Material,
}

impl Pair {
    pub fn surface(&self) -> Surface {
        Surface::between(&self.body, &self.floor, &self.solver)
    }

    /// The strength of the scene's gravity; Earth's where there is too little to drop anything by.
    pub fn gravity(&self) -> f32 {
        Some(Vec3::from(self.solver.gravity).length()).filter(|pull| *pull > 0.1).unwrap_or(9.81)
    }

    /// A body at each tick, over a floor whose top is at zero. `down` is the direction of gravity, or zero for none.
    pub(super) fn run(&self, body: &Body, down: Vec3) -> impl Iterator<Item = BodyStatus> + use<> {
        let mut solver = self.solver.clone();
        (solver.gravity, solver.sleep.enabled) = ((down * self.gravity()).into(), false);
        let shape = Shape::Box { size: [2000.0, 2.0, 2000.0] };
        let floor = with!(Body { kind: BodyKind::Static, shape: shape, position: [0.0, -1.0, 0.0] });
        let (mut world, seconds) = (World::new(solver), 1.0 / self.tick_rate as f32);
        let handle = [(&floor, &self.floor), (body, &self.body)]
            .map(|(body, material)| Blueprint::new(body, material).map(|it| world.add(&it)).ok())[1];
        std::iter::from_fn(move || {
            let status = world.body(handle?);
            world.step(seconds);
            status
        })
    }
}
