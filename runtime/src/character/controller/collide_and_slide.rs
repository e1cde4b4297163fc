//! Collide and slide: moving the capsule along a displacement without entering anything.
//!
//! The capsule is cast along the displacement `d` and advanced to the first hit. What is left of `d` is redirected
//! along the surface, whose unit normal is `n`, and the loop repeats:
//!
//! ```text
//! walkable slope   d.y = −(d.x·n.x + d.z·n.z) / n.y    keeps the speed as seen from above
//! wall or ceiling  d   = d − n·min(d·n, 0)             removes the part that goes into it
//! crease           d   = c·(d·c), c = unit(n₀ × n)     where that would go back into the wall before, n₀
//! ```

use feelwright_math::Vec3;
use feelwright_physics::{BodyKind, Hit};

use super::ground::can_stand_on;
use super::motion::horizontal;
use super::shape_cast::CapsuleCaster;

/// The most casts in one slide. What is left of the displacement after them is dropped. Chosen by trial.
const MAX_CASTS: usize = 5;

/// A displacement shorter than this, in metres, is not worth a cast.
const MIN_DISPLACEMENT: f32 = 1e-6;

/// A normal whose Y is below this is a ceiling's: it is within about 45° of straight down.
const CEILING_NORMAL_Y: f32 = -0.7;

/// How far a vector may point into the previous wall by rounding, before the two walls count as a crease.
const CREASE_TOLERANCE: f32 = 1e-7;

/// Two normals whose dot product is above this, about 2.6° apart, are one wall. Their cross product is mostly noise.
const SAME_WALL_COSINE: f32 = 0.999;

/// Whether a slide starts on the ground.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Support {
    Grounded,
    Airborne,
}

/// Where a slide ended, and what it met on the way.
#[derive(Clone, Copy)]
pub(super) struct Slide {
    pub position: Vec3,
    /// The velocity that the slide was given, less what ran into something that will not give way.
    pub velocity: Vec3,
    /// The first surface that was too steep to walk on.
    pub wall: Option<Hit>,
    /// Whether an airborne capsule came down on something that it can stand on.
    pub has_landed: bool,
}

/// Moves the capsule from `start` by as much of `displacement` as the world allows.
pub(super) fn collide_and_slide(
    caster: &CapsuleCaster,
    start: Vec3,
    displacement: Vec3,
    velocity: Vec3,
    support: Support,
) -> Slide {
    let mut slide = Slide {
        position: start,
        velocity,
        wall: None,
        has_landed: false,
    };
    let mut remaining = displacement;
    let mut previous_wall = None;

    for _ in 0..MAX_CASTS {
        let length = remaining.length();
        let direction = match remaining.normalized() {
            Some(direction) if length > MIN_DISPLACEMENT => direction,
            Some(_) | None => break,
        };

        // Advance to the first hit. A capsule that is too near already stays where it is.
        let cast = caster.cast(slide.position, direction, length);
        let advance = direction * cast.distance.max(0.0);
        slide.position += advance;
        remaining -= advance;
        let Some(hit) = cast.hit else { break };

        if support == Support::Airborne && remaining.y < 0.0 && can_stand_on(caster, &hit) {
            slide.has_landed = true;
        }
        let is_standing = support == Support::Grounded || slide.has_landed;

        // Follow a walkable slope up or down.
        let mut normal = Vec3::from(hit.normal);
        if caster.capsule.is_walkable(normal) {
            remaining.y = -horizontal(remaining).dot(normal) / normal.y;
            continue;
        }

        // A slope that is too steep to stand on must not carry the capsule upwards, so treat it as vertical.
        let rise_along_slope = remaining.y - normal.y * remaining.dot(normal);
        let would_climb = normal.y > 0.0 && rise_along_slope > remaining.y.max(0.0);
        if is_standing || would_climb {
            normal = horizontal(normal).normalized().unwrap_or(normal);
        }
        if is_standing {
            remaining.y = 0.0;
        }

        // Slide along the wall. Keep the velocity against a body that can be pushed, since that may give way.
        slide.wall.get_or_insert(hit);
        remaining = clip_to_wall(remaining, normal, previous_wall);
        if !is_dynamic(caster, &hit) || normal.y < CEILING_NORMAL_Y {
            slide.velocity = clip_to_wall(slide.velocity, normal, previous_wall);
        }
        previous_wall = Some(normal);
    }

    slide
}

fn is_dynamic(caster: &CapsuleCaster, hit: &Hit) -> bool {
    caster
        .physics
        .blueprint(hit.body)
        .is_some_and(|blueprint| blueprint.body().kind == BodyKind::Dynamic)
}

/// Removes the part of a vector that goes into a wall. If the rest goes into the previous wall, only the part along
/// the crease between the two is kept.
fn clip_to_wall(vector: Vec3, normal: Vec3, previous_normal: Option<Vec3>) -> Vec3 {
    let along_wall = vector - normal * vector.dot(normal).min(0.0);

    if let Some(previous) = previous_normal
        && along_wall.dot(previous) < -CREASE_TOLERANCE
        && previous.dot(normal) < SAME_WALL_COSINE
    {
        let crease = previous.cross(normal).normalized();
        return crease.map_or(Vec3::ZERO, |crease| crease * vector.dot(crease));
    }
    along_wall
}
