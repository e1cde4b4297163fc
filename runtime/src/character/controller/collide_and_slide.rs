//! Collide and slide: moving the capsule along a displacement without entering anything.
//!
//! The capsule is cast along the displacement `d` and advanced to the first hit. What is left of `d` is redirected
//! along the surface, whose unit normal is `n`, and the loop repeats:
//!
//! ```text
//! walkable slope   d.y = −(d.x·n.x + d.z·n.z) / n.y    keeps the speed as seen from above
//! wall or ceiling  d   = d − n·min(d·n, 0)             removes the part that goes into it
//! crease           d   = c·(d·c), c = unit(n₀ × n)     where that would go back into a wall before, n₀
//! ```
//!
//! Each wall clips what is left of the displacement that was asked for, and not what the wall before made of it.
//! Otherwise a corner wider than 90° would hand the capsule from one wall to the other and out again.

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
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Support {
    Grounded,
    /// On the ground, and steered by this stick.
    Steered(Vec3),
    Airborne,
}

impl Support {
    /// Whether a displacement that went with the stick goes against it after a turn.
    fn turns_against_stick(self, before: Vec3, after: Vec3) -> bool {
        match self {
            Self::Steered(stick) => before.dot(stick) > 0.0 && after.dot(stick) < 0.0,
            Self::Grounded | Self::Airborne => false,
        }
    }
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
    let mut asked = displacement;
    let mut walls = Walls::default();
    let mut firm_walls = Walls::default();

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
        asked = asked * (1.0 - cast.distance.max(0.0) / length);
        let Some(hit) = cast.hit else { break };

        if support == Support::Airborne && remaining.y < 0.0 && can_stand_on(caster, &hit) {
            slide.has_landed = true;
        }
        let is_standing = support != Support::Airborne || slide.has_landed;

        // Follow a walkable slope up or down.
        let mut normal = Vec3::from(hit.normal);
        if caster.capsule.is_walkable(normal) {
            remaining.y = -horizontal(remaining).dot(normal) / normal.y;
            asked.y = remaining.y;
            continue;
        }

        // A planar character meets a wall as the line that the wall cuts through its plane.
        let in_plane = caster.capsule.constrain(normal);
        if in_plane != normal {
            normal = in_plane.normalized().unwrap_or(normal);
        }

        // A slope that is too steep to stand on must not carry the capsule upwards, so treat it as vertical.
        let rise_along_slope = asked.y - normal.y * asked.dot(normal);
        let would_climb = normal.y > 0.0 && rise_along_slope > asked.y.max(0.0);
        if is_standing || would_climb {
            normal = horizontal(normal).normalized().unwrap_or(normal);
        }
        if is_standing {
            asked.y = 0.0;
        }

        // Slide along the wall. Keep the velocity against a body that can be pushed, since that may give way.
        let along_wall = walls.add_and_clip(normal, asked);
        let is_turned_back = support.turns_against_stick(remaining, along_wall)
            && (slide.wall.is_some() || is_wall_behind(caster, slide.position, along_wall));
        slide.wall.get_or_insert(hit);
        remaining = along_wall;
        if caster.kind_of(&hit) != BodyKind::Dynamic || normal.y < CEILING_NORMAL_Y {
            let following = following_velocity(caster, &hit, normal, velocity);
            slide.velocity = firm_walls.add_and_clip(normal, velocity - following) + following;

            // Momentum must not carry a character out of a corner that it is steered into, or it would swing there.
            if is_turned_back {
                slide.velocity = following;
                break;
            }
        }
    }

    slide
}

/// Whether the capsule would meet a wall if it went the opposite way to a displacement.
fn is_wall_behind(caster: &CapsuleCaster, position: Vec3, displacement: Vec3) -> bool {
    let Some(direction) = displacement.normalized() else {
        return false;
    };
    let cast = caster.cast(position, -direction, displacement.length());
    cast.hit
        .is_some_and(|hit| !caster.capsule.is_walkable(hit.normal.into()))
}

/// The part of a velocity into a wall that the capsule keeps, because the wall moves away at least that fast.
fn following_velocity(caster: &CapsuleCaster, wall: &Hit, normal: Vec3, velocity: Vec3) -> Vec3 {
    let wall_velocity = caster.surface_velocity(wall) - caster.filter.lookahead.carrier_velocity.into();
    normal * wall_velocity.dot(normal).max(velocity.dot(normal)).min(0.0)
}

/// The unit normals of the walls that one slide has met.
#[derive(Default)]
struct Walls {
    normals: [Vec3; MAX_CASTS],
    count: usize,
}

impl Walls {
    /// Adds a wall, and removes the part of a vector that goes into it. If the rest goes into an earlier wall, only the
    /// part along the crease between the two is kept. If that goes into a third, nothing is.
    fn add_and_clip(&mut self, normal: Vec3, vector: Vec3) -> Vec3 {
        self.normals[self.count] = normal;
        let earlier = &self.normals[..self.count];
        self.count += 1;

        // Walls that are nearly one still make a corner, if they turn the vector opposite ways.
        let along_wall = clip(vector, normal);
        let is_corner = |other: Vec3| other.dot(normal) < SAME_WALL_COSINE || clip(vector, other).dot(along_wall) < 0.0;
        let blocking = earlier
            .iter()
            .rfind(|&&other| along_wall.dot(other) < -CREASE_TOLERANCE && is_corner(other));
        let Some(&second) = blocking else {
            return along_wall;
        };

        let crease = second.cross(normal).normalized().unwrap_or(Vec3::ZERO);
        let along_crease = crease * vector.dot(crease);
        let is_third = |other: Vec3| other.dot(normal).max(other.dot(second)) < SAME_WALL_COSINE;
        let is_blocked = earlier
            .iter()
            .any(|&other| along_crease.dot(other) < -CREASE_TOLERANCE && is_third(other));
        if is_blocked { Vec3::ZERO } else { along_crease }
    }
}

/// Removes the part of a vector that goes into a wall.
fn clip(vector: Vec3, normal: Vec3) -> Vec3 {
    vector - normal * vector.dot(normal).min(0.0)
}
