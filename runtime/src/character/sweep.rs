//! Moving a capsule through the world without entering anything.

use feelwright_math::{Vec3, cos};
use feelwright_params::Finding;
use feelwright_physics::{self as physics, Blueprint, Body, BodyKind, Filter, Hit, Material, Pose, Probe, Shape};

use crate::Controller;

/// The gap that it keeps from everything, in metres.
pub(crate) const SKIN: f32 = 0.01;

#[derive(Debug)]
pub(crate) struct Capsule {
    pub blueprint: Blueprint,
    /// From the character's origin to its middle.
    pub lift: Vec3,
    /// Itself, and itself with half of its skin.
    probes: [Probe; 2],
    /// The least Y of a normal that can be stood on.
    flat_enough: f32,
}

impl Capsule {
    pub fn new(controller: &Controller) -> Result<Self, Finding> {
        let (radius, length) = (
            controller.radius,
            (controller.height - 2.0 * controller.radius).max(0.0),
        );
        let [own, padded] = [0.0, SKIN / 2.0].map(|more| Shape::Capsule {
            radius: radius + more,
            length,
        });
        let (probes, mut body) = ([Probe::new(&own)?, Probe::new(&padded)?], Body::default());
        (body.kind, body.shape, body.layer, body.mask) = (
            BodyKind::Kinematic,
            own,
            controller.layer.clone(),
            controller.mask.clone(),
        );
        let (lift, flat_enough) = (
            Vec3::Y * (SKIN + radius + length / 2.0),
            cos(controller.steepest_slope.to_radians()) - 1e-4,
        );
        Ok(Self {
            blueprint: Blueprint::new(&body, &Material::default())?,
            lift,
            probes,
            flat_enough,
        })
    }
}

pub(crate) fn level(vector: Vec3) -> Vec3 {
    Vec3 { y: 0.0, ..vector }
}

/// Where sliding ended, and what it met on the way.
#[derive(Clone, Copy)]
pub(crate) struct Slid {
    pub at: Vec3,
    /// The one that it was given, without what ran into something fixed.
    pub velocity: Vec3,
    /// The first thing that could not be walked on.
    pub wall: Option<Hit>,
    pub has_landed: bool,
}

/// Positions are those of the character's origin.
pub(crate) struct Sweeper<'a> {
    pub physics: &'a physics::World,
    pub capsule: &'a Capsule,
    pub filter: &'a Filter,
}

impl Sweeper<'_> {
    fn pose(&self, at: Vec3) -> Pose {
        Pose::at((at + self.capsule.lift).into())
    }

    /// Out of whatever has moved into it.
    pub fn recover(&self, mut at: Vec3) -> Vec3 {
        for _ in 0..4 {
            let overlaps = self
                .physics
                .overlaps(&self.capsule.probes[1], self.pose(at), self.filter);
            let Some(deepest) = overlaps.min_by(|one, other| one.distance.total_cmp(&other.distance)) else {
                break;
            };
            at += Vec3::from(deepest.normal) * (SKIN * 0.05 - deepest.distance);
        }
        at
    }

    /// How far it can go one way, up to a length, and what stops it. Nearer than its skin, that is negative.
    pub fn cast(&self, at: Vec3, way: Vec3, length: f32) -> (f32, Option<Hit>) {
        let hit = self.physics.sweep(
            &self.capsule.probes[0],
            self.pose(at),
            (way * (length + 4.0 * SKIN)).into(),
            self.filter,
        );
        let room = |hit: &Hit| hit.distance - SKIN / (-way.dot(hit.normal.into())).max(0.25);
        hit.filter(|hit| room(hit) < length)
            .map_or((length, None), |hit| (room(&hit), Some(hit)))
    }

    /// Whether it can stand on what it has touched. On the edge of a step, the normal is the capsule's own, so the
    /// surface just beyond is looked at.
    pub fn can_stand(&self, hit: &Hit) -> bool {
        let beyond = |way: Vec3| {
            let from = Vec3::from(hit.point) - way * (2.0 * SKIN) + Vec3::Y * (5.0 * SKIN);
            let top = self
                .physics
                .cast_ray(from.into(), [0.0, -10.0 * SKIN, 0.0], self.filter);
            top.is_some_and(|top| top.distance > 0.0 && top.normal[1] >= self.capsule.flat_enough)
        };
        hit.normal[1] >= self.capsule.flat_enough
            || hit.normal[1] > 0.05 && level(hit.normal.into()).normalized().is_some_and(beyond)
    }

    /// Down onto something that it can stand on, within a distance.
    pub fn settle(&self, at: Vec3, distance: f32) -> Option<(Vec3, Hit)> {
        let (room, hit) = self.cast(at, -Vec3::Y, distance);
        hit.filter(|hit| self.can_stand(hit))
            .map(|hit| (at - Vec3::Y * room, hit))
    }

    pub fn slide(&self, at: Vec3, mut left: Vec3, velocity: Vec3, is_grounded: bool) -> Slid {
        let (mut slid, mut earlier) = (
            Slid {
                at,
                velocity,
                wall: None,
                has_landed: false,
            },
            None,
        );
        for _ in 0..5 {
            let Some(way) = left.normalized().filter(|_| left.length() > 1e-6) else {
                break;
            };
            let (room, hit) = self.cast(slid.at, way, left.length());
            (slid.at, left) = (slid.at + way * room.max(0.0), left - way * room.max(0.0));
            let Some(hit) = hit else { break };
            let mut normal = Vec3::from(hit.normal);
            slid.has_landed |= !is_grounded && left.y < 0.0 && self.can_stand(&hit);
            let is_standing = is_grounded || slid.has_landed;
            if normal.y >= self.capsule.flat_enough {
                // Over a slope, it keeps its speed as seen from above.
                left.y = -level(left).dot(normal) / normal.y;
                continue;
            }
            // What is too steep to stand on must not carry it upwards.
            if is_standing || normal.y > 0.0 && left.y - normal.y * left.dot(normal) > left.y.max(0.0) {
                normal = level(normal).normalized().unwrap_or(normal);
                left.y = if is_standing { 0.0 } else { left.y };
            }
            slid.wall = slid.wall.or(Some(hit));
            left = clip(left, normal, earlier);
            // A body that it can push may get out of the way.
            if self
                .physics
                .blueprint(hit.body)
                .is_none_or(|it| it.body().kind != BodyKind::Dynamic)
                || normal.y < -0.7
            {
                slid.velocity = clip(slid.velocity, normal, earlier);
            }
            earlier = Some(normal);
        }
        slid
    }

    /// Up, along and down onto a ledge whose top is no higher than `highest`.
    pub fn step_up(&self, at: Vec3, travel: Vec3, velocity: Vec3, rise: f32, highest: f32) -> Option<Slid> {
        let (raised, way) = (self.cast(at, Vec3::Y, rise).0.max(0.0), travel.normalized()?);
        // However slowly it goes, it must get past its skin to find the ledge.
        let slid = self.slide(
            at + Vec3::Y * raised,
            way * travel.length().max(2.5 * SKIN),
            velocity,
            true,
        );
        let (down, hit) = self.settle(slid.at, raised + SKIN)?;
        (hit.point[1] <= highest && down.y > at.y + 1e-3).then_some(Slid { at: down, ..slid })
    }
}

/// Without what goes into a plane. If that turns it into an earlier one, it can only follow the crease.
fn clip(vector: Vec3, normal: Vec3, earlier: Option<Vec3>) -> Vec3 {
    let along = vector - normal * vector.dot(normal).min(0.0);
    match earlier.filter(|earlier| along.dot(*earlier) < -1e-7 && earlier.dot(normal) < 0.999) {
        Some(earlier) => earlier
            .cross(normal)
            .normalized()
            .map_or(Vec3::ZERO, |crease| crease * vector.dot(crease)),
        None => along,
    }
}
