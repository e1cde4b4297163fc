//! What a scene is made of. Lengths are in metres.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::{Joint, games, ragdolls};

/// The coefficient of friction of every body.
pub const FRICTION: f32 = 0.6;
/// The density of every body, in kilograms per cubic metre.
pub const DENSITY: f32 = 1000.0;

/// The scenes on which the engines are compared.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum SceneName {
    Pyramid,
    Pile,
    Chains,
    Ragdolls,
    Terrain,
    Queries,
    Walkers,
    Churn,
}

impl SceneName {
    pub const ALL: [Self; 8] = [
        Self::Pyramid,
        Self::Pile,
        Self::Chains,
        Self::Ragdolls,
        Self::Terrain,
        Self::Queries,
        Self::Walkers,
        Self::Churn,
    ];

    pub fn label(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn from_label(label: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|name| name.label() == label)
    }

    pub fn scene(self) -> Scene {
        match self {
            Self::Pyramid => Scene::pyramid(),
            Self::Pile => Scene::pile(20, 20),
            Self::Chains => Scene::chains(),
            Self::Ragdolls => ragdolls::heaps(),
            Self::Terrain => games::rolling_bodies(),
            Self::Queries => games::queries(),
            Self::Walkers => games::walkers(),
            Self::Churn => games::churn(),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Shape {
    Box {
        half_extents: [f32; 3],
    },
    Sphere {
        radius: f32,
    },
    /// A capsule along Y, whose caps have their centres `half_length` to each side of its own.
    Capsule {
        radius: f32,
        half_length: f32,
    },
}

impl Shape {
    pub(crate) const UNIT_CUBE: Self = Self::Box { half_extents: [0.5; 3] };

    /// The shapes that a mixed scene takes in turn.
    pub(crate) const MIXED: [Self; 3] = [
        Self::UNIT_CUBE,
        Self::Sphere { radius: 0.5 },
        Self::Capsule {
            radius: 0.3,
            half_length: 0.3,
        },
    ];
}

#[derive(Clone, Copy, Default, Deserialize, Serialize)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Pose {
    pub fn new(position: [f32; 3], rotation: [f32; 4]) -> Self {
        Self {
            position: position.into(),
            rotation: Quat::from_array(rotation),
        }
    }

    /// Carries a pose from this one's frame into the world.
    pub fn to_world(self, local: Self) -> Self {
        Self {
            position: self.position + self.rotation * local.position,
            rotation: self.rotation * local.rotation,
        }
    }

    /// Carries a pose from the world into this one's frame.
    pub fn to_local(self, world: Self) -> Self {
        let inverse = self.rotation.inverse();
        Self {
            position: inverse * (world.position - self.position),
            rotation: inverse * world.rotation,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Body {
    pub shape: Shape,
    pub pose: Pose,
    pub is_static: bool,
}

/// A ray, or the sweep of an upright walker's capsule.
#[derive(Clone, Copy)]
pub struct Cast {
    pub origin: Vec3,
    pub travel: Vec3,
}

#[derive(Default)]
pub struct Scene {
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    /// Whether the ground is the mesh of [`terrain`](crate::terrain).
    pub has_terrain: bool,
    /// Whether resting bodies may sleep.
    pub allows_sleep: bool,
    pub rays: Vec<Cast>,
    pub sweeps: Vec<Cast>,
    /// Where each walker's feet start.
    pub walkers: Vec<Vec3>,
}

impl Scene {
    /// Returns a scene with only a square floor, whose top is at height zero.
    pub(crate) fn with_ground(side: f32) -> Self {
        let mut scene = Self::default();
        scene.add_static_box([side / 2.0, 1.0, side / 2.0], [0.0, -1.0, 0.0]);
        scene
    }

    pub(crate) fn add_dynamic(&mut self, shape: Shape, position: [f32; 3]) {
        self.add(shape, position.into(), Quat::IDENTITY, false);
    }

    pub(crate) fn add_static_box(&mut self, half_extents: [f32; 3], position: [f32; 3]) {
        self.add(Shape::Box { half_extents }, position.into(), Quat::IDENTITY, true);
    }

    /// Adds a body, and returns its index.
    pub(crate) fn add(&mut self, shape: Shape, position: Vec3, rotation: Quat, is_static: bool) -> usize {
        let pose = Pose { position, rotation };
        self.bodies.push(Body { shape, pose, is_static });
        self.bodies.len() - 1
    }
}
