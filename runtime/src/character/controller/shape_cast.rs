//! The queries that the controller is built on: casting the capsule or a ray, and finding what the capsule overlaps.
//!
//! A one-way platform stops only what meets its walkable top from outside. Every query passes through the rest of it.

use std::cell::Cell;

use feelwright_math::{Vec3, vec3};
use feelwright_physics::{self as physics, Body, BodyHandle, BodyKind, Filter, Hit, Pose, Shape};

use super::capsule::{Capsule, SKIN};
use super::platform::{Platform, belt_velocity};
use super::region::QueriedRegion;

/// The capsule is too near a static or kinematic body within this gap, in metres. A grazing cast uses up most of the
/// skin, and pushing the capsule back out of that would shake it in a narrow corner. Chosen by trial.
const MIN_GAP: f32 = SKIN * 0.1;

/// The least cosine of the angle of approach that a cast backs off for. Without a limit, a grazing hit would back
/// off without bound. Chosen by trial.
const MIN_APPROACH_COSINE: f32 = 0.25;

/// The furthest that a cast backs off from a hit, and so how far past its end it must look.
const MAX_BACK_OFF: f32 = SKIN / MIN_APPROACH_COSINE;

/// A cast that meets a one-way platform's top at less than this cosine is sliding along it, but for rounding.
const MIN_ENTRY_COSINE: f32 = 1e-3;

/// How a cast ended.
pub(super) struct Cast {
    /// How far the capsule can go and keep its skin. It is negative if the capsule is nearer than that already.
    pub distance: f32,
    /// What stopped the capsule, if it cannot go all the way.
    pub hit: Option<Hit>,
}

/// Queries the physics world with one character's capsule.
pub(super) struct CapsuleCaster<'a> {
    pub physics: &'a physics::World,
    pub capsule: &'a Capsule,
    pub filter: &'a Filter,
    /// Whether the character is dropping through one-way platforms, so that their tops do not stop it either.
    pub is_dropping: bool,
    /// Where the queries are noted, if the tick is being worked out early.
    pub region: Option<&'a Cell<QueriedRegion>>,
}

impl<'a> CapsuleCaster<'a> {
    pub fn new(physics: &'a physics::World, capsule: &'a Capsule, filter: &'a Filter) -> Self {
        Self {
            physics,
            capsule,
            filter,
            is_dropping: false,
            region: None,
        }
    }

    /// Casts the capsule along a unit direction, for at most `length`.
    ///
    /// To leave a gap of `SKIN` along the normal `n` of a hit, it backs off along the direction `d` by
    /// `SKIN / (−d·n)`.
    pub fn cast(&self, position: Vec3, direction: Vec3, length: f32) -> Cast {
        let translation = direction * (length + MAX_BACK_OFF);
        self.note_capsule(position, translation);
        let hit = self.physics.sweep_where(
            &self.capsule.cast_shape,
            self.pose(position),
            translation.into(),
            self.filter,
            |body, hit| {
                !body.one_way || (self.is_one_way_top(hit) && self.enters_from_outside(position, direction, hit))
            },
        );

        if let Some(hit) = hit {
            let approach_cosine = (-direction.dot(hit.normal.into())).max(MIN_APPROACH_COSINE);
            let distance = hit.distance - SKIN / approach_cosine;
            if distance < length {
                return Cast {
                    distance,
                    hit: Some(hit),
                };
            }
        }
        Cast {
            distance: length,
            hit: None,
        }
    }

    /// Finds the first surface on the way from `origin` to `origin + travel`. A hit at a distance of 0 means that the
    /// ray started inside a body.
    pub fn ray(&self, origin: Vec3, travel: Vec3) -> Option<Hit> {
        let stops = |body: &Body, hit: &Hit| !body.one_way || (self.is_one_way_top(hit) && hit.distance > 0.0);
        self.note_query(origin, Vec3::ZERO, travel);
        self.physics
            .cast_ray_where(origin.into(), travel.into(), self.filter, stops)
    }

    /// The bodies that the capsule is too near, each with the negative of the distance by which it must move away.
    pub fn overlaps(&self, position: Vec3) -> impl Iterator<Item = Hit> {
        let shape = &self.capsule.overlap_shape;
        self.note_capsule(position, Vec3::ZERO);
        let overlaps = self.physics.overlaps(shape, self.pose(position), self.filter);
        overlaps.filter_map(|mut overlap| {
            if self.kind_of(&overlap) != BodyKind::Dynamic {
                overlap.distance += SKIN / 2.0 - MIN_GAP;
            }
            let is_solid = !self.is_one_way(&overlap) || self.has_risen_into_capsule(&overlap);
            (overlap.distance < 0.0 && is_solid).then_some(overlap)
        })
    }

    /// Whether what was hit can be slid down or hung from.
    pub fn is_firm(&self, hit: &Hit) -> bool {
        self.physics.authored(hit.body).is_some_and(|(body, _)| is_firm(body))
    }

    /// The kind of the body that was hit.
    pub fn kind_of(&self, hit: &Hit) -> BodyKind {
        let authored = self.physics.authored(hit.body);
        authored.map_or(BodyKind::Static, |(body, _)| body.kind)
    }

    /// The velocity in the world of the point that was hit.
    pub fn surface_velocity(&self, hit: &Hit) -> Vec3 {
        let seconds = self.filter.lookahead.seconds;
        self.note_body(hit.body);
        Platform::of_body(self.physics, hit.body)
            .map_or(Vec3::ZERO, |platform| platform.velocity_at(hit.point.into(), seconds))
    }

    /// The velocity in the world at which the point that was hit carries a character: its own and any conveyor's.
    pub fn carrying_velocity(&self, hit: &Hit) -> Vec3 {
        let velocity = self.surface_velocity(hit);
        belt_velocity(self.physics, hit.body).map_or(velocity, |belt| velocity + belt)
    }

    /// Notes that the tick depends on how a body moves.
    pub fn note_body(&self, body: BodyHandle) {
        if let Some(region) = self.region {
            region.update(|region| region.with_body(self.physics, body));
        }
    }

    fn note_capsule(&self, position: Vec3, travel: Vec3) {
        let offset = self.capsule.centre_offset;
        let half_width = self.capsule.radius + SKIN;
        self.note_query(position + offset, vec3(half_width, offset.y, half_width), travel);
    }

    fn note_query(&self, centre: Vec3, half_extents: Vec3, travel: Vec3) {
        if let Some(region) = self.region {
            region.update(|region| region.with_query(centre, half_extents, travel, self.filter));
        }
    }

    fn is_one_way(&self, hit: &Hit) -> bool {
        self.physics.authored(hit.body).is_some_and(|(body, _)| body.one_way)
    }

    fn is_one_way_top(&self, hit: &Hit) -> bool {
        !self.is_dropping && self.capsule.is_walkable(hit.normal.into())
    }

    /// Whether a cast goes into what it hit, from no more than a skin inside it. A cast that starts inside reports a
    /// hit whichever way it goes.
    fn enters_from_outside(&self, position: Vec3, direction: Vec3, hit: &Hit) -> bool {
        let normal = Vec3::from(hit.normal);
        let radius = self.capsule.radius;
        let lower_centre = position + Vec3::Y * (SKIN + radius);
        let is_shallow = (lower_centre - hit.point.into()).dot(normal) >= radius - SKIN;
        hit.distance > 0.0 || (is_shallow && -direction.dot(normal) > MIN_ENTRY_COSINE)
    }

    /// Whether an overlap with a one-way platform is no deeper than its top has risen in this tick.
    fn has_risen_into_capsule(&self, overlap: &Hit) -> bool {
        let lookahead = self.filter.lookahead;
        let velocity = self.surface_velocity(overlap) - lookahead.carrier_velocity.into();
        let rise = velocity.dot(overlap.normal.into()) * lookahead.seconds;
        let is_moving = self.kind_of(overlap) == BodyKind::Kinematic;
        is_moving && self.is_one_way_top(overlap) && rise > 0.0 && -overlap.distance <= rise + SKIN
    }

    /// The pose of the capsule when the character's origin is at `position`.
    fn pose(&self, position: Vec3) -> Pose {
        Pose::at((position + self.capsule.centre_offset).into())
    }
}

/// Whether a body is part of the level: it does not give way, and is not a kinematic capsule, as a character is.
pub(in crate::character) fn is_firm(body: &Body) -> bool {
    let is_character = body.kind == BodyKind::Kinematic && matches!(body.shape, Shape::Capsule { .. });
    body.kind != BodyKind::Dynamic && !is_character
}
