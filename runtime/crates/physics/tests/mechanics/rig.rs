//! Short ways to build and run a scene.

use feelwright_physics::*;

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

pub fn capsule(radius: f32, length: f32, position: [f32; 3]) -> Body {
    shaped(Shape::Capsule { radius, length }, position)
}

/// A box as a hull, which takes the general path through the narrow phase.
pub fn hull_block(size: [f32; 3], position: [f32; 3]) -> Body {
    let corner = |corner: usize| std::array::from_fn(|axis| size[axis] * ((corner >> axis & 1) as f32 - 0.5));
    shaped(
        Shape::Hull {
            points: (0..8).map(corner).collect(),
        },
        position,
    )
}

/// Each body gives one part its shape and its place.
pub fn compound(parts: &[Body], position: [f32; 3]) -> Body {
    let part = |body: &Body| {
        with(|it: &mut Part| (it.shape, it.position, it.rotation) = (body.shape.clone(), body.position, body.rotation))
    };
    shaped(
        Shape::Compound {
            parts: parts.iter().map(part).collect(),
        },
        position,
    )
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
        Self {
            world: World::new(solver),
            rate: 60.0,
        }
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

    /// Ground of square cells from -20 to 20 along X and -4 to 4 along Z, each of two triangles.
    pub fn add_terrain(&mut self, cell: f32, height: impl Fn(f32, f32) -> f32, material: &Material) -> BodyHandle {
        let cells = (0..(40.0 / cell) as u16).flat_map(|x| (0..(8.0 / cell) as u16).map(move |z| [x, z]));
        let corner = |x: u16, z: u16| {
            let (x, z) = (f32::from(x) * cell - 20.0, f32::from(z) * cell - 4.0);
            [x, height(x, z), z]
        };
        let triangles = cells.flat_map(|[x, z]| {
            [
                [corner(x, z), corner(x, z + 1), corner(x + 1, z)],
                [corner(x + 1, z), corner(x, z + 1), corner(x + 1, z + 1)],
            ]
        });
        self.world.add(
            &Blueprint::of_mesh(
                &Body::default().fixed(),
                material,
                &TriangleMesh::new(triangles).unwrap(),
            )
            .unwrap(),
        )
    }

    pub fn join(&mut self, first: Option<BodyHandle>, second: BodyHandle, kind: JointKind) -> JointHandle {
        self.world
            .add_joint(&with(|it: &mut Joint| it.kind = kind), first, second, Placement::Now)
            .unwrap()
    }

    /// Every event of some seconds.
    pub fn events(&mut self, seconds: f32) -> Vec<Event> {
        self.watch(seconds, |rig| rig.world.events().to_vec()).concat()
    }

    pub fn energy(&self) -> f32 {
        let totals = self.world.totals();
        (totals.kinetic_energy + totals.potential_energy) as f32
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
    values
        .windows(3)
        .filter(|it| it[0] < it[1] && it[1] >= it[2])
        .map(|it| it[1])
        .collect()
}

pub fn most(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().max_by(f32::total_cmp).unwrap()
}

pub fn distance(one: [f32; 3], other: [f32; 3]) -> f32 {
    length(std::array::from_fn(|axis| one[axis] - other[axis]))
}

pub fn length(vector: [f32; 3]) -> f32 {
    vector.iter().map(|it| it * it).sum::<f32>().sqrt()
}

#[track_caller]
pub fn assert_near(got: f32, right: f32, within: f32) {
    assert!(
        (got - right).abs() <= within,
        "got {got}, but {right} ± {within} is right"
    );
}
