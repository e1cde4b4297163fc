//! A body, as it is authored.

use feelwright_params::{FileRef, Param};

/// What moves a body.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum BodyKind {
    /// Moved by gravity, contacts and joints.
    Dynamic,
    /// Never moves.
    Static,
    /// Moves at its velocity, whatever is in the way.
    Kinematic,
}

impl feelwright_math::Digest for BodyKind {
    fn digest(&self, hasher: &mut feelwright_math::Hasher) {
        (*self as u8).digest(hasher);
    }
}

/// The solid that a body collides as.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box.
    Box {
        /// Full length of each side.
        #[param(default = [1.0; 3], unit = "m", range = 0.001..=1e5)]
        size: [f32; 3],
    },
    /// A ball.
    Sphere {
        /// From the centre to the surface.
        #[param(default = 0.5, unit = "m", range = 0.001..=1e5, slider = 0.05..=2.0)]
        radius: f32,
    },
    /// A rod with round ends, along its own Y.
    Capsule {
        /// From the axis to the surface.
        #[param(default = 0.25, unit = "m", range = 0.001..=1e5, slider = 0.05..=2.0)]
        radius: f32,
        /// Between the centres of its two ends.
        #[param(default = 1.0, unit = "m", range = 0.0..=1e5, slider = 0.0..=4.0)]
        length: f32,
    },
    /// The smallest convex solid around some points.
    Hull {
        /// At least four, and not all in one plane. Up to 256 of them can be corners.
        #[param(default = vec![[-0.5, -0.25, -0.5], [0.5, -0.25, -0.5], [0.5, -0.25, 0.5], [-0.5, -0.25, 0.5], [0.0, 0.75, 0.0]], unit = "m", range = -1e5..=1e5)]
        points: Vec<[f32; 3]>,
    },
    /// Several solids that move as one.
    Compound {
        /// Where they overlap, the mass of each counts.
        #[param(default = vec![Part::default()])]
        parts: Vec<Part>,
    },
    /// The triangles of a model, such as a level. It has no inside, so it cannot be dynamic.
    Mesh {
        /// A glTF file, .glb or .gltf.
        model: FileRef,
        /// Metres for each of the model's units.
        #[param(default = 1.0, unit = "×", range = 1e-6..=1e6)]
        scale: f32,
    },
}

/// One solid of a compound.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// Any shape but a mesh.
    pub shape: Shape,
    /// From the body's position, along the body's axes.
    #[param(unit = "m", range = -1e5..=1e5)]
    pub position: [f32; 3],
    /// Turns about the body's X, then Y, then Z.
    #[param(unit = "°", range = -1e5..=1e5)]
    pub rotation: [f32; 3],
}

/// A choice of collision layers. The empty name stands for bodies that are in none.
#[derive(Clone, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Mask {
    /// Every layer.
    All,
    /// These layers and no others.
    Only {
        /// What it meets.
        #[param(names = Layers)]
        layers: Vec<String>,
    },
    /// Every layer but these.
    Except {
        /// What it passes through.
        #[param(names = Layers)]
        layers: Vec<String>,
    },
}

impl Mask {
    #[inline]
    pub(crate) fn admits(&self, layer: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only { layers } => layers.iter().any(|it| it == layer),
            Self::Except { layers } => layers.iter().all(|it| it != layer),
        }
    }
}

/// A rigid body, as it starts.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// What moves it.
    pub kind: BodyKind,
    /// The solid that it collides as.
    pub shape: Shape,
    /// One of the scene's materials. With none, it has the default material.
    #[param(names = Materials)]
    pub material: String,
    /// Its mass, in place of what its material's density would give.
    #[param(unit = "kg", range = 1e-6..=1e12, slider = 1.0..=99.0)]
    pub mass: Option<f32>,
    /// Where it starts.
    #[param(unit = "m", range = -1e6..=1e6)]
    pub position: [f32; 3],
    /// Turns about the world's X, then Y, then Z.
    #[param(unit = "°", range = -1e5..=1e5)]
    pub rotation: [f32; 3],
    /// How it is moving at the start.
    #[param(unit = "m/s", range = -1e5..=1e5)]
    pub velocity: [f32; 3],
    /// How it is spinning at the start, about the world's axes.
    #[param(unit = "°/s", range = -1e6..=1e6)]
    pub angular_velocity: [f32; 3],
    /// Speed decays as exp(-damping × time). Raise it for thick air or water.
    #[param(unit = "1/s", range = 0.0..=1000.0, slider = 0.0..=5.0)]
    pub linear_damping: f32,
    /// Spin decays as exp(-damping × time).
    #[param(unit = "1/s", range = 0.0..=1000.0, slider = 0.0..=5.0)]
    pub angular_damping: f32,
    /// Continuous collision: also check the path that it really took, so that no ricochet carries it through a wall.
    pub ccd: bool,
    /// Move only along X and Y and turn only about Z, for a 2D game.
    pub planar: bool,
    /// Report what passes through it, and stop nothing.
    pub sensor: bool,
    /// One of the scene's collision layers.
    #[param(names = Layers)]
    pub layer: String,
    /// The layers that it collides with. Two bodies meet only if each one's mask has the other's layer.
    pub mask: Mask,
    /// Bodies that it passes through, whatever their layers.
    #[param(names = Bodies)]
    pub ignores: Vec<String>,
}
