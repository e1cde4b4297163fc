//! The settings of particles' collision with a scene's bodies.

use feelwright_params::Param;

use crate::SubEmitter;

/// Whether particles collide with a scene's bodies.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Collision {
    /// Particles pass through every body.
    Off,
    /// Particles collide with the scene's bodies and meshes, and do not push them.
    Scene(SceneCollision),
}

impl Collision {
    /// The settings of the collision, unless it is off.
    pub fn scene(&self) -> Option<&SceneCollision> {
        match self {
            Self::Off => None,
            Self::Scene(collision) => Some(collision),
        }
    }
}

/// How particles collide with a scene's bodies and meshes.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct SceneCollision {
    /// What a particle does when it hits a surface.
    pub response: CollisionResponse,
    /// The share of the approach speed that is kept after a bounce. Raise it for livelier bounces.
    #[param(default = 0.4, range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub restitution: f32,
    /// How much a surface slows a particle that bounces off it or slides on it. Raise it to shorten skids, and to let
    /// particles rest on steeper slopes.
    #[param(default = 0.3, range = 0.0..=100.0, slider = 0.0..=1.0)]
    pub friction: f32,
    /// The width of the sphere that collides, as a multiple of the particle's size at birth. Raise it if debris sinks
    /// into the ground.
    #[param(default = 0.5, unit = "×", range = 0.0..=10.0, slider = 0.0..=1.0)]
    pub width: f32,
    /// The layers that particles collide with.
    pub mask: LayerMask,
    /// Collide with the capsules and the ragdolls of characters too.
    pub characters: bool,
    /// Sub-emitters: other particles to spawn where each of these hits. They are launched away from the surface.
    pub on_hit: Vec<SubEmitter>,
    /// A bounce starts the sub-emitters only if the particle approaches at least this fast. Raise it to leave out the
    /// last small hops.
    #[param(default = 1.0, unit = "m/s", range = 0.0..=1e4, slider = 0.0..=5.0)]
    pub min_hit_speed: f32,
}

/// What a particle does when it hits a surface.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum CollisionResponse {
    /// The particle bounces, slides, and at last comes to rest.
    Bounce,
    /// The particle dies.
    Die,
    /// The particle stays where it hit, and moves with that body.
    Stick,
}

/// A choice of a scene's collision layers, written as a body's mask is. The empty name stands for bodies that are in
/// none.
#[derive(Clone, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum LayerMask {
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

impl LayerMask {
    /// Whether the mask includes a layer.
    #[doc(hidden)]
    pub fn includes(&self, layer: &str) -> bool {
        let is_listed = self.listed().iter().any(|listed| listed == layer);
        match self {
            Self::Only { .. } => is_listed,
            Self::All | Self::Except { .. } => !is_listed,
        }
    }

    /// The layers that the mask names, whether to include them or to leave them out.
    #[doc(hidden)]
    pub fn listed(&self) -> &[String] {
        match self {
            Self::All => &[],
            Self::Only { layers } | Self::Except { layers } => layers,
        }
    }
}
