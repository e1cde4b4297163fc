//! Dropping a ball on a floor.

use feelwright_runtime::physics::{Blueprint, Body, BodyHandle, BodyKind, Material, Shape, Solver, World};
use glam::Vec3;

use crate::starter::with;

/// From the ball's lowest point to the floor, in metres.
pub const DROP: f32 = 2.0;
const RADIUS: f32 = 0.25;

/// Two materials, under a scene's settings.
#[derive(Clone, PartialEq)]
pub struct Pair {
    pub solver: Solver,
    pub tick_rate: u32,
    pub body: Material,
    pub floor: Material,
}

impl Pair {
    /// The strength of the scene's gravity; Earth's where there is too little to drop anything by.
    fn gravity(&self) -> f32 {
        Some(Vec3::from(self.solver.gravity).length()).filter(|pull| *pull > 0.1).unwrap_or(9.81)
    }

    /// A body over a floor whose top is at zero, with gravity straight down.
    fn world(&self, body: &Body) -> Option<(World, BodyHandle)> {
        let mut solver = self.solver.clone();
        solver.gravity = [0.0, -self.gravity(), 0.0];
        let shape = Shape::Box { size: [1000.0, 2.0, 1000.0] };
        let floor = with!(Body { kind: BodyKind::Static, shape: shape, position: [0.0, -1.0, 0.0] });
        let mut world = World::new(solver);
        world.add(&Blueprint::new(&floor, &self.floor).ok()?);
        let handle = world.add(&Blueprint::new(body, &self.body).ok()?);
        Some((world, handle))
    }

    /// The ball's height and upward speed at each tick.
    fn drop(&self) -> impl Iterator<Item = (f32, f32)> + use<> {
        let ball = with!(Body { shape: Shape::Sphere { radius: RADIUS }, position: [0.0, DROP + RADIUS, 0.0] });
        let (mut made, seconds) = (self.world(&ball), 1.0 / self.tick_rate as f32);
        std::iter::from_fn(move || {
            let (world, ball) = made.as_mut()?;
            let status = world.body(*ball)?;
            world.step(seconds);
            Some((status.pose.position[1] - RADIUS, status.velocity[1]))
        })
    }

    /// How many ticks the first fall lasts, times a factor.
    fn ticks(&self, falls: f32) -> usize {
        (falls * (2.0 * DROP / self.gravity()).sqrt() * self.tick_rate as f32).ceil() as usize + 2
    }

    /// The top of the first bounce, which may lie between two ticks.
    fn rebound(&self) -> f32 {
        let rising = self.drop().take(self.ticks(3.0)).find(|(_, speed)| *speed > 0.0);
        rising.map_or(0.0, |(height, speed)| (height + speed * speed / (2.0 * self.gravity())).max(0.0))
    }
}

pub struct Bounces {
    /// Seconds and metres.
    pub heights: Vec<[f64; 2]>,
    /// The first rebound as a share of the drop.
    pub rebound: f32,
    /// The same share, against the ball's restitution.
    pub by_restitution: Vec<[f64; 2]>,
}

pub fn bounces(pair: &Pair) -> Bounces {
    let heights = (0_u32..).zip(pair.drop().take(pair.ticks(8.0)));
    let heights = heights.map(|(tick, (height, _))| [f64::from(tick) / f64::from(pair.tick_rate), height.into()]);
    let with_restitution = |step: u8| {
        let mut pair = pair.clone();
        pair.body.restitution = f32::from(step) / 20.0;
        [pair.body.restitution.into(), (pair.rebound() / DROP).into()]
    };
    Bounces {
        heights: heights.collect(),
        rebound: pair.rebound() / DROP,
        by_restitution: (0..=20).map(with_restitution).collect(),
    }
}
