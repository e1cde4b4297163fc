//! Rays, sweeps and overlaps, as a system parameter.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use feelwright_runtime::physics::{BodyHandle, Filter, Hit, QueryShape};

use crate::convert::pose_of;
use crate::entities::{CharacterStatus, SceneEntities};
use crate::simulation::Simulation;

/// Asks about the world's bodies as they are at the latest tick. It finds nothing until there is a [`Simulation`].
#[derive(SystemParam)]
pub struct SceneQuery<'w, 's> {
    simulation: Option<Res<'w, Simulation>>,
    entities: Res<'w, SceneEntities>,
    characters: Query<'w, 's, &'static CharacterStatus>,
}

/// Where a query met a body.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueryHit {
    /// The body's entity or, for a capsule or a limb, its character's. A body that a command has just added has none yet.
    pub entity: Option<Entity>,
    /// The body's handle.
    pub body: BodyHandle,
    /// The point on the body's surface, in the world.
    pub point: Vec3,
    /// A unit vector out of the body's surface.
    pub normal: Vec3,
    /// How far a ray or a sweep travelled, in metres. For an overlap it is the penetration depth, negated.
    pub distance: f32,
}

impl SceneQuery<'_, '_> {
    /// Finds the first body along a ray.
    pub fn cast_ray(&self, ray: Ray3d, max_distance: f32, filter: &Filter) -> Option<QueryHit> {
        let simulation = self.simulation.as_ref()?;
        let travel = ray.direction * max_distance;
        let hit = simulation
            .physics()
            .cast_ray(ray.origin.into(), travel.into(), filter)?;
        Some(self.describe(simulation, hit))
    }

    /// Finds the first body that a shape would touch if it moved by `travel` without rotating.
    pub fn cast_shape(&self, shape: &QueryShape, start: Isometry3d, travel: Vec3, filter: &Filter) -> Option<QueryHit> {
        let simulation = self.simulation.as_ref()?;
        let hit = simulation
            .physics()
            .sweep(shape, pose_of(start), travel.into(), filter)?;
        Some(self.describe(simulation, hit))
    }

    /// Finds every body that a shape overlaps.
    pub fn overlaps(&self, shape: &QueryShape, place: Isometry3d, filter: &Filter) -> Vec<QueryHit> {
        let Some(simulation) = &self.simulation else {
            return Vec::new();
        };
        let hits = simulation.physics().overlaps(shape, pose_of(place), filter);
        hits.map(|hit| self.describe(simulation, hit)).collect()
    }

    /// A filter for a character's own queries. It finds what the character collides with, and not the character itself.
    pub fn filter_for(&self, character: Entity) -> Option<Filter> {
        let status = self.characters.get(character).ok()?;
        Some(self.simulation.as_ref()?.character_of(status.handle)?.query_filter())
    }

    fn describe(&self, simulation: &Simulation, hit: Hit) -> QueryHit {
        QueryHit {
            entity: self.entities.owner_of(simulation, hit.body),
            body: hit.body,
            point: hit.point.into(),
            normal: hit.normal.into(),
            distance: hit.distance,
        }
    }
}
