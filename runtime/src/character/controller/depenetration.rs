//! Depenetration: pushing the capsule out of whatever has moved into it, deepest overlap first.
//!
//! An overlap of depth `δ` is left along its normal `n`. If that would go back into the overlap before, with normal
//! `n₀`, the capsule moves along that surface instead, which squeezes it out of a wedge in one push:
//!
//! ```text
//! d  = n − n₀·min(n·n₀, 0)
//! Δx = d·δ / (d·n)
//! ```

use feelwright_math::Vec3;
use feelwright_physics::{BodyKind, Hit};

use super::capsule::SKIN;
use super::shape_cast::CapsuleCaster;

/// The most pushes, after which the capsule is taken to have no way out. Chosen by trial.
const MAX_PUSHES: usize = 12;

/// How much further than the depth of an overlap the capsule is pushed, so that the same one is not found again.
const MARGIN: f32 = SKIN * 0.05;

/// The least `d·n`, which is the square of the sine of a wedge's angle. A wedge narrower than this, about 20°, grips
/// the capsule, which it would otherwise shoot out at many times its own speed. Chosen by trial.
const MIN_LEVERAGE: f32 = 0.12;

/// What came of pushing the capsule out of its overlaps.
pub(super) struct Depenetration {
    /// Where the capsule is free, or `None` if it has no way out.
    pub position: Option<Vec3>,
    contacts: [Option<Hit>; MAX_PUSHES],
}

impl Depenetration {
    /// The overlaps that pushed the capsule, in order.
    pub fn contacts(&self) -> impl Iterator<Item = &Hit> {
        self.contacts.iter().flatten()
    }
}

/// Whether dynamic bodies push the capsule.
#[derive(Clone, Copy, Eq, PartialEq)]
enum DynamicBodies {
    Push,
    GiveWay,
}

/// Finds a free position near `start`. Where there is no room for that, dynamic bodies are left for the solver to move.
pub(super) fn depenetrate(caster: &CapsuleCaster, start: Vec3) -> Depenetration {
    let from_all = push_out(caster, start, DynamicBodies::Push);
    if from_all.position.is_some() {
        return from_all;
    }
    push_out(caster, start, DynamicBodies::GiveWay)
}

fn push_out(caster: &CapsuleCaster, start: Vec3, dynamic_bodies: DynamicBodies) -> Depenetration {
    let mut result = Depenetration {
        position: None,
        contacts: [None; MAX_PUSHES],
    };
    let mut position = start;
    let mut previous_normal = Vec3::ZERO;

    for index in 0..MAX_PUSHES {
        // The distance of an overlap is negative.
        let deepest = caster
            .overlaps(position)
            .filter(|overlap| dynamic_bodies == DynamicBodies::Push || caster.kind_of(overlap) != BodyKind::Dynamic)
            .min_by(|one, other| one.distance.total_cmp(&other.distance));
        let Some(deepest) = deepest else {
            result.position = (!has_crossed_solid(caster, start, position)).then_some(position);
            break;
        };
        result.contacts[index] = Some(deepest);

        // Push along the normal, or along the surface before.
        let normal = caster.capsule.constrain(deepest.normal.into());
        let direction = normal - previous_normal * normal.dot(previous_normal).min(0.0);
        let leverage = direction.dot(normal);
        if leverage < MIN_LEVERAGE {
            break;
        }
        position += direction * ((MARGIN - deepest.distance) / leverage);
        previous_normal = normal.normalized().unwrap_or(Vec3::ZERO);
    }
    result
}

/// Whether pushes have taken the capsule's centre through a surface. A move shorter than the radius cannot do that.
fn has_crossed_solid(caster: &CapsuleCaster, start: Vec3, end: Vec3) -> bool {
    if (end - start).length() < caster.capsule.radius {
        return false;
    }

    // A distance of 0 means that the ray started inside the body that is being left.
    let centre = start + caster.capsule.centre_offset;
    let hit = caster.ray(centre, end - start);
    hit.is_some_and(|hit| hit.distance > 0.0)
}
