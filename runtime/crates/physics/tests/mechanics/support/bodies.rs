//! Constructors for bodies and materials.

use feelwright_physics::{Body, BodyKind, Material, Part, Shape};

use super::default_with;

pub fn bouncy(restitution: f32) -> Material {
    default_with::<Material>(|material| material.restitution = restitution)
}

pub fn dense(density: f32) -> Material {
    default_with::<Material>(|material| material.density = density)
}

pub fn with_friction(static_friction: f32, kinetic_friction: f32) -> Material {
    default_with::<Material>(|material| {
        material.static_friction = static_friction;
        material.kinetic_friction = kinetic_friction;
    })
}

pub fn frictionless() -> Material {
    with_friction(0.0, 0.0)
}

pub fn with_rolling_resistance(rolling_resistance: f32) -> Material {
    default_with::<Material>(|material| material.rolling_resistance = rolling_resistance)
}

/// A dynamic body of any shape.
pub fn body_of(shape: Shape, position: [f32; 3]) -> Body {
    default_with::<Body>(|body| {
        body.shape = shape;
        body.position = position;
    })
}

pub fn ball(radius: f32, position: [f32; 3]) -> Body {
    body_of(Shape::Sphere { radius }, position)
}

/// A box whose sides have the full lengths in `size`.
pub fn cuboid(size: [f32; 3], position: [f32; 3]) -> Body {
    body_of(Shape::Box { size }, position)
}

/// A 1 m cube, which weighs 1,000 kg in the default material.
pub fn cube(position: [f32; 3]) -> Body {
    cuboid([1.0; 3], position)
}

/// An upright capsule, with `length` between the centres of its ends.
pub fn capsule(radius: f32, length: f32, position: [f32; 3]) -> Body {
    body_of(Shape::Capsule { radius, length }, position)
}

pub fn hull(points: Vec<[f32; 3]>, position: [f32; 3]) -> Body {
    body_of(Shape::Hull { points }, position)
}

/// A box as a convex hull, which takes the general path through the narrow phase.
pub fn hull_cuboid(size: [f32; 3], position: [f32; 3]) -> Body {
    let mut corners = Vec::new();
    for z in [-0.5, 0.5] {
        for y in [-0.5, 0.5] {
            for x in [-0.5, 0.5] {
                corners.push([size[0] * x, size[1] * y, size[2] * z]);
            }
        }
    }
    hull(corners, position)
}

/// A compound with a part for each of `parts`, which gives that part its shape, position and rotation.
pub fn compound(parts: &[Body], position: [f32; 3]) -> Body {
    let to_part = |body: &Body| {
        default_with::<Part>(|part| {
            part.shape = body.shape.clone();
            part.position = body.position;
            part.rotation = body.rotation;
        })
    };
    let parts = parts.iter().map(to_part).collect();
    body_of(Shape::Compound { parts }, position)
}

/// A wide static box whose top is at y = 0.
pub fn floor() -> Body {
    cuboid([200.0, 1.0, 200.0], [0.0, -0.5, 0.0]).fixed()
}

/// Chainable setters for the fields of a [`Body`].
pub trait BodyBuilder: Sized {
    /// Changes any fields.
    fn with(self, change: impl FnOnce(&mut Body)) -> Body;

    /// Makes the body static.
    fn fixed(self) -> Body {
        self.with(|body| body.kind = BodyKind::Static)
    }

    /// Makes the body a sensor.
    fn sensor(self) -> Body {
        self.with(|body| body.sensor = true)
    }

    fn with_velocity(self, velocity: [f32; 3]) -> Body {
        self.with(|body| body.velocity = velocity)
    }

    /// Sets the angular velocity, in degrees a second.
    fn with_spin(self, angular_velocity: [f32; 3]) -> Body {
        self.with(|body| body.angular_velocity = angular_velocity)
    }

    /// Sets the rotation, in degrees about X, then Y, then Z.
    fn with_rotation(self, rotation: [f32; 3]) -> Body {
        self.with(|body| body.rotation = rotation)
    }

    fn with_mass(self, mass: f32) -> Body {
        self.with(|body| body.mass = Some(mass))
    }

    fn with_ccd(self, ccd: bool) -> Body {
        self.with(|body| body.ccd = ccd)
    }
}

impl BodyBuilder for Body {
    fn with(mut self, change: impl FnOnce(&mut Body)) -> Body {
        change(&mut self);
        self
    }
}
