//! Short ways to build and run a scene.

use feelwright_physics::{Blueprint, Body, BodyHandle, BodyKind, BodyStatus, Material, Shape, Solver, World};

pub const G: f32 = 9.81;

/// A default value with some fields changed.
pub fn with<T: Default>(change: impl FnOnce(&mut T)) -> T {
    let mut value = T::default();
    change(&mut value);
    value
}

pub fn bouncy(restitution: f32) -> Material {
    with(|it: &mut Material| it.restitution = restitution)
}

pub fn rough(static_friction: f32, kinetic_friction: f32) -> Material {
    with(|it: &mut Material| (it.static_friction, it.kinetic_friction) = (static_friction, kinetic_friction))
}

pub fn shaped(shape: Shape, position: [f32; 3]) -> Body {
    with(|it: &mut Body| (it.shape, it.position) = (shape, position))
}

pub fn ball(radius: f32, position: [f32; 3]) -> Body {
    shaped(Shape::Sphere { radius }, position)
}

pub fn block(size: [f32; 3], position: [f32; 3]) -> Body {
    shaped(Shape::Box { size }, position)
}

pub fn cube(position: [f32; 3]) -> Body {
    block([1.0; 3], position)
}

pub fn floor() -> Body {
    block([200.0, 1.0, 200.0], [0.0, -0.5, 0.0]).fixed()
}

pub trait Tweak: Sized {
    fn tweak(self, change: impl FnOnce(&mut Body)) -> Body;

    fn fixed(self) -> Body {
        self.tweak(|it| it.kind = BodyKind::Static)
    }

    fn moving(self, velocity: [f32; 3]) -> Body {
        self.tweak(|it| it.velocity = velocity)
    }

    fn turned(self, rotation: [f32; 3]) -> Body {
        self.tweak(|it| it.rotation = rotation)
    }
}

impl Tweak for Body {
    fn tweak(mut self, change: impl FnOnce(&mut Body)) -> Body {
        change(&mut self);
        self
    }
}

pub struct Rig {
    pub world: World,
    pub rate: f32,
}

impl Rig {
    /// 60 Hz, with sleep off.
    pub fn new() -> Self {
        Self::tuned(|_| {})
    }

    pub fn weightless() -> Self {
        Self::tuned(|it| it.gravity = [0.0; 3])
    }

    pub fn tuned(change: impl FnOnce(&mut Solver)) -> Self {
        let mut solver = with(|it: &mut Solver| it.sleep.enabled = false);
        change(&mut solver);
        Self { world: World::new(solver), rate: 60.0 }
    }

    pub fn at_rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    pub fn add(&mut self, body: Body) -> BodyHandle {
        self.add_of(body, &Material::default())
    }

    pub fn add_of(&mut self, body: Body, material: &Material) -> BodyHandle {
        self.world.add(&Blueprint::new(&body, material).unwrap())
    }

    pub fn step(&mut self) {
        self.world.step(1.0 / self.rate);
    }

    pub fn run(&mut self, seconds: f32) {
        self.watch(seconds, |_| ());
    }

    /// One reading after each tick.
    pub fn watch<T>(&mut self, seconds: f32, mut read: impl FnMut(&Self) -> T) -> Vec<T> {
        let ticks = (seconds * self.rate).round() as usize;
        (0..ticks).map(|_| (self.step(), read(self)).1).collect()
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
}

pub fn peaks(values: &[f32]) -> Vec<f32> {
    values.windows(3).filter(|it| it[0] < it[1] && it[1] >= it[2]).map(|it| it[1]).collect()
}

pub fn length(vector: [f32; 3]) -> f32 {
    vector.iter().map(|it| it * it).sum::<f32>().sqrt()
}

#[track_caller]
pub fn assert_near(got: f32, right: f32, within: f32) {
    assert!((got - right).abs() <= within, "got {got}, but {right} ± {within} is right");
}
