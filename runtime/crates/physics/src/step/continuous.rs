//! Continuous collision.
//!
//! Contacts are made ahead along every body's velocity, so nothing tunnels on the course that it starts a tick on.
//! A ricochet or a blow changes that course within the tick. For bodies that ask, the path really taken is checked
//! afterwards, and cut short at the first thing in its way; the next tick makes the contact.

use feelwright_math::{Mat3, Vec3};

use super::Filters;
use crate::State;
use crate::body::Slot;
use crate::bounds::Bounds;
use crate::collide::{self, Convex, Placed};
use crate::solver::PathPoint;

/// `paths` holds how far each such body had moved after each substep, a body at a time.
pub(super) fn cut_short(state: &mut State, paths: &[PathPoint], filters: &Filters) {
    for path in paths.chunk_by(|one, other| one.slot == other.slot) {
        let (slot, share) = (path[0].slot, 1.0 / path.len() as f32);
        let body = &state.bodies[slot.index()];
        let stops = || std::iter::once(Vec3::ZERO).chain(path.iter().map(|point| point.displacement));
        let length: f32 = stops()
            .zip(stops().skip(1))
            .map(|(from, to)| (to - from).length())
            .sum();
        let reach = body.blueprint.collider.bounding_radius + length;
        let mut first: Option<(f32, Vec3)> = None;
        for (other_slot, other) in (0..)
            .map(Slot)
            .zip(&state.bodies)
            .filter(|(it, other)| *it != slot && other.is_enabled())
        {
            let (drift, pair) = (
                other.position - other.previous_position,
                [slot.min(other_slot), slot.max(other_slot)],
            );
            let near = (other.position - body.position).length()
                < reach + other.blueprint.collider.bounding_radius + drift.length();
            let fast = length + drift.length() > 0.5 * body.blueprint.collider.thinness;
            if !near
                || !fast
                || other.blueprint.authored.sensor
                || !filters.may_meet(state, pair)
                || other.is_dynamic() && pushed(state, pair)
            {
                continue;
            }
            // Seen from the other body, which is where it ends the tick.
            let seen = |step: usize, moved: Vec3| body.previous_position + moved + drift * (1.0 - step as f32 * share);
            let legs = stops().zip(stops().skip(1)).enumerate();
            let hit = legs.into_iter().find_map(|(step, (from, to))| {
                let (start, end) = (seen(step, from), seen(step + 1, to));
                let part = first_hit(state, [slot, other_slot], start, end - start)?;
                Some((step as f32 + part, start.lerp(end, part)))
            });
            first = first
                .into_iter()
                .chain(hit)
                .min_by(|one, other| one.0.total_cmp(&other.0));
        }
        if let Some((_, mut position)) = first {
            let body = &mut state.bodies[slot.index()];
            position.z = if body.blueprint.authored.planar {
                body.position.z
            } else {
                position.z
            };
            body.position = position;
        }
    }
}

/// Two moving bodies that pushed on each other were kept apart, and neither went straight.
fn pushed(state: &State, pair: [Slot; 2]) -> bool {
    let first = state.contacts.partition_point(|contact| contact.bodies < pair);
    state.contacts[first..]
        .iter()
        .take_while(|contact| contact.bodies == pair)
        .any(|contact| contact.total_impulse > 0.0)
}

/// Sweeps a small ball at the heart of each part, which what the body merely slides along never touches.
fn first_hit(state: &State, pair: [Slot; 2], start: Vec3, travel: Vec3) -> Option<f32> {
    let [body, other] = pair.map(|slot| &state.bodies[slot.index()]);
    let (radius, mut first) = (0.5 * body.blueprint.collider.thinness, None::<f32>);
    for position in body
        .blueprint
        .collider
        .ids()
        .map(|id| body.blueprint.collider.part(id, start, body.rotation).position)
    {
        let heart = Placed {
            convex: &Convex::Sphere { radius },
            position,
            axes: Mat3::IDENTITY,
        };
        let bounds = Bounds::around(position, Vec3::splat(radius));
        other
            .blueprint
            .collider
            .parts_near(other.position, other.rotation, bounds, travel, |id| {
                let part = other.part(id);
                let hit = collide::advance(&part, &heart, collide::gap(&part, &heart), travel, 0.1 * radius);
                let deep = hit.filter(|(share, gap)| -travel.dot(gap.normal) * (1.0 - share) > 0.25 * radius);
                first = first.into_iter().chain(deep.map(|(share, _)| share)).reduce(f32::min);
            });
    }
    first
}
