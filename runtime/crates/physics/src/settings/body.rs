//! A body, as it is authored.

use feelwright_math::{Digest, Hasher, Persist, Quat};
use feelwright_params::{FileRef, Param};

use crate::{Pose, Ramp, Stairs};

/// What moves a body.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq, Persist)]
#[non_exhaustive]
pub enum BodyKind {
    /// The body is moved by gravity, contacts and joints.
    Dynamic,
    /// The body never moves, like a floor or a wall.
    Static,
    /// The body moves at its own velocity whatever is in the way, like a moving platform.
    Kinematic,
}

impl Digest for BodyKind {
    fn digest(&self, hasher: &mut Hasher) {
        (*self as u8).digest(hasher);
    }
}

/// The collision shape of a body.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A box.
    Box {
        /// The full length of the box along its own X, Y and Z.
        #[param(default = [1.0; 3], unit = "m", range = 0.001..=1e5)]
        size: [f32; 3],
    },
    /// A sphere.
    Sphere {
        /// The distance from the sphere's centre to its surface.
        #[param(default = 0.5, unit = "m", range = 0.001..=1e5, slider = 0.05..=2.0)]
        radius: f32,
    },
    /// A cylinder with round ends, along its own Y.
    Capsule {
        /// The distance from the capsule's axis to its surface.
        #[param(default = 0.25, unit = "m", range = 0.001..=1e5, slider = 0.05..=2.0)]
        radius: f32,
        /// The distance between the centres of the two round ends. The whole capsule is two radii longer.
        #[param(default = 1.0, unit = "m", range = 0.0..=1e5, slider = 0.0..=4.0)]
        length: f32,
    },
    /// A convex hull: the smallest convex solid around some points.
    Hull {
        /// The points to wrap. Give at least four, and not all in one plane. Up to 256 of them can be corners of the
        /// hull.
        #[param(default = vec![[-0.5, -0.25, -0.5], [0.5, -0.25, -0.5], [0.5, -0.25, 0.5], [-0.5, -0.25, 0.5], [0.0, 0.75, 0.0]], unit = "m", range = -1e5..=1e5)]
        points: Vec<[f32; 3]>,
    },
    /// Several shapes that move as one body.
    Compound {
        /// The shapes that make up the compound. Where two overlap, the mass of both counts.
        #[param(default = vec![Part::default()])]
        parts: Vec<Part>,
    },
    /// The triangles of a model, such as a level. It has no inside, so it cannot be dynamic.
    Mesh {
        /// The glTF file to take the triangles from, .glb or .gltf.
        model: FileRef,
        /// How many metres one of the model's units is. Raise it to make the mesh larger.
        #[param(default = 1.0, unit = "×", range = 1e-6..=1e6)]
        scale: f32,
    },
    /// A wedge that rises along its own X, from the middle of its base.
    Ramp(Ramp),
    /// A flight of equal steps that rises along its own X, from the middle of its base.
    Stairs(Stairs),
}

/// One shape of a compound.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Part {
    /// The shape of this part, which can be anything but a mesh.
    pub shape: Shape,
    /// The offset of this part from the body's position, along the body's own axes.
    #[param(unit = "m", range = -1e5..=1e5)]
    pub position: [f32; 3],
    /// The rotation of this part, about the body's X, then Y, then Z.
    #[param(unit = "°", range = -1e5..=1e5)]
    pub rotation: [f32; 3],
}

/// A choice of collision layers. The empty name stands for bodies that are in none.
#[derive(Clone, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Mask {
    /// The mask includes every layer.
    All,
    /// The mask includes only the listed layers.
    Only {
        /// The layers to collide with.
        #[param(names = Layers)]
        layers: Vec<String>,
    },
    /// The mask includes every layer but the listed ones.
    Except {
        /// The layers to pass through.
        #[param(names = Layers)]
        layers: Vec<String>,
    },
}

impl Mask {
    /// Whether the mask includes a layer.
    #[inline]
    #[doc(hidden)]
    pub fn includes(&self, layer: &str) -> bool {
        match self {
            Self::All => true,
            Self::Only { layers } => layers.iter().any(|listed| listed == layer),
            Self::Except { layers } => layers.iter().all(|listed| listed != layer),
        }
    }
}

/// A rigid body, as it starts.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// Whether the body is moved by physics, stays still, or moves at a set velocity.
    pub kind: BodyKind,
    /// The shape that the body collides with.
    pub shape: Shape,
    /// Which of the scene's materials the body is made of. Leave it empty for the default material.
    #[param(names = Materials)]
    pub material: String,
    /// The body's mass. Leave it unset to work the mass out from the shape's volume and the material's density.
    #[param(unit = "kg", range = 1e-6..=1e12, slider = 1.0..=99.0)]
    pub mass: Option<f32>,
    /// Where the body starts, in the world.
    #[param(unit = "m", range = -1e6..=1e6)]
    #[param(group = "Start")]
    pub position: [f32; 3],
    /// The body's starting rotation, about the world's X, then Y, then Z.
    #[param(unit = "°", range = -1e5..=1e5)]
    pub rotation: [f32; 3],
    /// The velocity that the body starts with.
    #[param(unit = "m/s", range = -1e5..=1e5)]
    pub velocity: [f32; 3],
    /// The spin that the body starts with, about the world's axes.
    #[param(unit = "°/s", range = -1e6..=1e6)]
    pub angular_velocity: [f32; 3],
    /// How quickly the body loses speed by itself: speed decays as exp(-damping × time). Raise it for thick air or
    /// water.
    #[param(unit = "1/s", range = 0.0..=1000.0, slider = 0.0..=5.0)]
    #[param(group = "Motion")]
    pub linear_damping: f32,
    /// How quickly the body loses spin by itself: spin decays as exp(-damping × time). Raise it to stop a tumble
    /// sooner.
    #[param(unit = "1/s", range = 0.0..=1000.0, slider = 0.0..=5.0)]
    pub angular_damping: f32,
    /// Continuous collision detection: also check the path that the body really took in each tick, so that no ricochet
    /// carries it through a wall.
    pub ccd: bool,
    /// Let the body move only along X and Y and turn only about Z, for a 2D game.
    pub planar: bool,
    /// Make the body a trigger volume, which stops nothing and reports what enters and leaves it.
    #[param(group = "Level piece", folded)]
    pub sensor: bool,
    /// Make the body a one-way platform: characters stand on its top, and pass through it from any other side. It
    /// stays solid for bodies.
    pub one_way: bool,
    /// Make the body a bounce pad, which throws a character that lands on it this high. At 0 it is no pad.
    #[param(unit = "m", range = 0.0..=1000.0, slider = 0.0..=10.0)]
    pub bounce_height: f32,
    /// Make the body a conveyor, which carries the characters on it along its own X at this speed. It does not carry
    /// bodies.
    #[param(unit = "m/s", range = -100.0..=100.0, slider = -8.0..=8.0)]
    pub conveyor_speed: f32,
    /// Make a sensor a checkpoint. A character that has entered it respawns on the ground under its centre.
    pub checkpoint: bool,
    /// Which of the scene's collision layers the body is in.
    #[param(names = Layers)]
    #[param(group = "Collision filter", folded)]
    pub layer: String,
    /// The layers that the body collides with. Two bodies collide only if each one's mask includes the other's layer.
    pub mask: Mask,
    /// Other bodies that this one passes through, whatever their layers.
    #[param(names = Bodies)]
    pub ignores: Vec<String>,
}

impl Body {
    /// The pose that the body's origin starts at.
    pub(crate) fn start_pose(&self) -> Pose {
        Pose::new(self.position.into(), Quat::from_degrees(self.rotation))
    }
}
