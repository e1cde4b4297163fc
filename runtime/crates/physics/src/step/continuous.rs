//! Continuous collision detection (CCD), by motion clamping.
//!
//! Speculative contacts are made ahead along every body's velocity, so nothing tunnels on the course that it starts a
//! tick on. A ricochet or a blow changes that course within the tick. For a body with `ccd`, the solver records the
//! path that it really took, a segment for each substep. Afterwards an inner sphere of each of its parts is cast along
//! that path, and the body is put back at the first impact. It keeps its velocity, and the next tick makes the contact.
//!
//! The other body is tested where it ends the tick. If that moved by `D` at a steady speed, then the path `p(t)`, with
//! `t` from 0 to 1, is seen from there as `p(t) + (1 - t) D`. Neither body's rotation during the tick is followed.
//!
//! The shares in this file were chosen by trial.

use feelwright_math::{Mat3, Vec3};

use super::filter::CollisionFilter;
use crate::State;
use crate::aabb::Aabb;
use crate::body::{BodyState, Slot};
use crate::collide::{self, Convex, PosedConvex};
use crate::query::{QueryIndex, SweptSphere};
use crate::solver::PathPoint;

/// The radius of the inner spheres, as a share of half the body's least width. They are well inside the surface, so
/// what the body merely slides along never touches them.
const INNER_RADIUS_SHARE: f32 = 0.5;
/// A cast stops within this share of the inner radius.
const TOLERANCE_SHARE: f32 = 0.1;
/// An impact only counts if the sphere would go on to penetrate by this share of its radius, and not just graze.
const MIN_DEPTH_SHARE: f32 = 0.25;

/// Where a path is first blocked.
struct PathImpact {
    /// The time from the start of the tick, in substeps.
    time: f32,
    /// Where to put the body's centre of mass.
    position: Vec3,
}

/// Puts each body that passed through something back at its first impact. `paths` is sorted by body and then substep.
pub(super) fn clamp_motion(state: &mut State, paths: &[PathPoint], filter: &CollisionFilter, index: &mut QueryIndex) {
    for path in paths.chunk_by(|a, b| a.slot == b.slot) {
        let slot = path[0].slot;
        let Some(PathImpact { mut position, .. }) = first_impact(state, slot, path, filter, index) else {
            continue;
        };

        // The other body's motion is part of that position, and must not carry a planar body out of its plane.
        let body = &mut state.bodies[slot.index()];
        if body.blueprint.authored.planar {
            position.z = body.position.z;
        }
        body.position = position;
        index.mark_stale([slot]);
    }
}

/// Tests one body's path against the bodies that are near it. The lower slot wins a tie.
fn first_impact(
    state: &State,
    slot: Slot,
    path: &[PathPoint],
    filter: &CollisionFilter,
    index: &QueryIndex,
) -> Option<PathImpact> {
    let body = &state.bodies[slot.index()];

    // No point of the path is further from its end than its length, which bounds what the body can have touched.
    let path_length: f32 = segments(path).map(|[from, to]| (to - from).length()).sum();
    let reach = body.blueprint.collider.bounding_radius + path_length;

    let within_reach = SweptSphere {
        centre: body.position,
        radius: reach,
        displacement: Vec3::ZERO,
    };

    let mut first: Option<(PathImpact, Slot)> = None;
    index.search(&state.bodies, within_reach, 0.0, |other_slot, other| {
        // Tunnelling needs the two to be within reach, and to move further between them than the inner radius.
        let other_distance = other.displacement().length();
        let max_distance = reach + other.blueprint.collider.bounding_radius + other_distance;
        let is_near = (other.position - body.position).length() < max_distance;
        let is_fast = path_length + other_distance > inner_radius(body);
        if other_slot == slot || !is_near || !is_fast {
            return;
        }

        // Two dynamic bodies that pushed on each other were kept apart by the solver, and neither went straight.
        let pair = Slot::ordered_pair(slot, other_slot);
        let collides = !other.blueprint.authored.sensor && filter.allows(state, pair);
        if !collides || (other.is_dynamic() && exchanged_impulse(state, pair)) {
            return;
        }

        let Some(impact) = cast_path(body, path, other) else {
            return;
        };
        let is_first = first.as_ref().is_none_or(|(kept, kept_slot)| {
            let order = impact.time.total_cmp(&kept.time);
            order.then(other_slot.cmp(kept_slot)).is_lt()
        });
        if is_first {
            first = Some((impact, other_slot));
        }
    });
    first.map(|(impact, _)| impact)
}

/// The start and the end of each substep's segment, relative to where the body started the tick.
fn segments(path: &[PathPoint]) -> impl Iterator<Item = [Vec3; 2]> {
    let ends = path.iter().map(|point| point.displacement);
    let starts = std::iter::once(Vec3::ZERO).chain(ends.clone());
    starts.zip(ends).map(|(start, end)| [start, end])
}

fn inner_radius(body: &BodyState) -> f32 {
    INNER_RADIUS_SHARE * body.blueprint.collider.min_half_width
}

/// Whether any contact between two bodies pushed in this tick.
fn exchanged_impulse(state: &State, pair: [Slot; 2]) -> bool {
    let first = state.contacts.live.partition_point(|contact| contact.bodies < pair);
    state.contacts.live[first..]
        .iter()
        .take_while(|contact| contact.bodies == pair)
        .any(|contact| contact.total_impulse > 0.0)
}

/// Casts a body along its path against one other body, a segment at a time.
fn cast_path(body: &BodyState, path: &[PathPoint], other: &BodyState) -> Option<PathImpact> {
    let substep_share = 1.0 / path.len() as f32;
    let seen_from_other = |substep: usize, displacement: Vec3| {
        let remaining_share = 1.0 - substep as f32 * substep_share;
        body.previous_position + displacement + other.displacement() * remaining_share
    };

    segments(path).enumerate().find_map(|(substep, [from, to])| {
        let start = seen_from_other(substep, from);
        let end = seen_from_other(substep + 1, to);
        let fraction = cast_inner_spheres(body, start, end - start, other)?;
        Some(PathImpact {
            time: substep as f32 + fraction,
            position: start.lerp(end, fraction),
        })
    })
}

/// Casts the inner sphere of each of a body's parts, with its centre of mass starting at `start`. Returns the fraction
/// of the displacement at which the first one hits the other body.
fn cast_inner_spheres(body: &BodyState, start: Vec3, displacement: Vec3, other: &BodyState) -> Option<f32> {
    let radius = inner_radius(body);
    let mut earliest: Option<f32> = None;

    for part in body.blueprint.collider.with_centre_at(start, body.rotation).parts() {
        let sphere = PosedConvex {
            convex: &Convex::Sphere { radius },
            position: part.position,
            axes: Mat3::IDENTITY,
            scale: 1.0,
        };
        let bounds = Aabb::around(part.position, Vec3::splat(radius));

        other.posed().visit_parts_hit_by(bounds, displacement, |id| {
            let obstacle = other.part(id);
            let initial = collide::separation(&obstacle, &sphere);
            let tolerance = TOLERANCE_SHARE * radius;
            let Some(impact) = collide::conservative_advancement(&obstacle, &sphere, initial, displacement, tolerance)
            else {
                return;
            };

            // If it had gone on, the sphere would have ended the segment this far past the plane of the impact.
            let final_depth = -displacement.dot(impact.separation.normal) * (1.0 - impact.fraction);
            if final_depth > MIN_DEPTH_SHARE * radius {
                earliest = Some(earliest.map_or(impact.fraction, |known| known.min(impact.fraction)));
            }
        });
    }
    earliest
}
