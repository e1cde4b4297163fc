//! A world with a tick rate, which a test fills, runs and records.

use feelwright_physics::*;

use super::{BodyBuilder, cube, default_with, floor, peaks};

/// The number of ticks in a second, unless a test sets another.
pub const DEFAULT_TICK_RATE: f32 = 60.0;

pub struct Simulation {
    pub world: World,
    tick_rate: f32,
}

impl Simulation {
    /// An empty world on the default solver settings, but with sleep off.
    pub fn new() -> Self {
        Self::with_solver(|_| {})
    }

    pub fn without_gravity() -> Self {
        Self::with_solver(|solver| solver.gravity = [0.0; 3])
    }

    pub fn with_sleep() -> Self {
        Self::with_solver(|solver| solver.sleep.enabled = true)
    }

    /// Like [`Self::new`], with some solver settings changed.
    pub fn with_solver(change: impl FnOnce(&mut Solver)) -> Self {
        let mut solver = Solver::default();
        solver.sleep.enabled = false;
        change(&mut solver);
        Self {
            world: World::new(solver),
            tick_rate: DEFAULT_TICK_RATE,
        }
    }

    pub fn at_tick_rate(self, tick_rate: f32) -> Self {
        Self { tick_rate, ..self }
    }

    /// Adds a body of the default material.
    pub fn add(&mut self, body: Body) -> BodyHandle {
        self.add_with_material(body, &Material::default())
    }

    pub fn add_with_material(&mut self, body: Body, material: &Material) -> BodyHandle {
        self.world.add(&Blueprint::new(&body, material).unwrap())
    }

    /// Adds a floor with a stack of 1 m cubes at the origin, and returns the top cube.
    pub fn add_floor_and_stack(&mut self, cubes: u8) -> BodyHandle {
        let mut top = self.add(floor());
        for level in 0..cubes {
            top = self.add(cube([0.0, 0.5 + f32::from(level), 0.0]));
        }
        top
    }

    /// Adds a static triangle mesh from -20 to 20 along X and from -4 to 4 along Z. `height` takes x and z.
    pub fn add_terrain(&mut self, cell_size: f32, height: impl Fn(f32, f32) -> f32, material: &Material) -> BodyHandle {
        let corner = |column: u16, row: u16| {
            let x = f32::from(column) * cell_size - 20.0;
            let z = f32::from(row) * cell_size - 4.0;
            [x, height(x, z), z]
        };

        // Each square cell is two triangles.
        let mut triangles = Vec::new();
        for column in 0..(40.0 / cell_size) as u16 {
            for row in 0..(8.0 / cell_size) as u16 {
                triangles.push([corner(column, row), corner(column, row + 1), corner(column + 1, row)]);
                triangles.push([
                    corner(column + 1, row),
                    corner(column, row + 1),
                    corner(column + 1, row + 1),
                ]);
            }
        }

        let mesh = TriangleMesh::new(triangles).unwrap();
        let blueprint = Blueprint::of_mesh(&Body::default().fixed(), material, &mesh).unwrap();
        self.world.add(&blueprint)
    }

    /// Joins two bodies where they are. With no `first`, it fastens `second` to the world.
    pub fn add_joint(&mut self, first: Option<BodyHandle>, second: BodyHandle, kind: JointKind) -> JointHandle {
        let joint = default_with::<Joint>(|joint| joint.kind = kind);
        self.world.add_joint(&joint, first, second, Placement::Now).unwrap()
    }

    pub fn step(&mut self) {
        self.world.step(1.0 / self.tick_rate);
    }

    pub fn run(&mut self, seconds: f32) {
        for _ in 0..self.ticks_in(seconds) {
            self.step();
        }
    }

    /// Runs for some seconds, and returns what `read` gives after each tick.
    pub fn record<T>(&mut self, seconds: f32, read: impl Fn(&Self) -> T) -> Vec<T> {
        let mut readings = Vec::new();
        for _ in 0..self.ticks_in(seconds) {
            self.step();
            readings.push(read(self));
        }
        readings
    }

    /// Runs for some seconds, and returns the events of every tick.
    pub fn record_events(&mut self, seconds: f32) -> Vec<Event> {
        self.record(seconds, |sim| sim.world.events().to_vec()).concat()
    }

    /// Runs for some seconds, and returns the top of each of a body's bounces, measured from `rest_height`.
    pub fn record_bounce_heights(&mut self, seconds: f32, body: BodyHandle, rest_height: f32) -> Vec<f32> {
        peaks(&self.record(seconds, |sim| sim.position(body)[1] - rest_height))
    }

    pub fn body(&self, body: BodyHandle) -> BodyStatus {
        self.world.body(body).unwrap()
    }

    pub fn position(&self, body: BodyHandle) -> [f32; 3] {
        self.body(body).pose.position
    }

    pub fn velocity(&self, body: BodyHandle) -> [f32; 3] {
        self.body(body).velocity
    }

    /// A joint's angle or twist in radians, or its travel or length in metres.
    pub fn joint_position(&self, joint: JointHandle) -> f32 {
        self.world.joint(joint).unwrap().position
    }

    /// The kinetic and potential energy of all the bodies, in joules.
    pub fn energy(&self) -> f32 {
        let totals = self.world.totals();
        (totals.kinetic_energy + totals.potential_energy) as f32
    }

    fn ticks_in(&self, seconds: f32) -> usize {
        (seconds * self.tick_rate).round() as usize
    }
}
