//! The overlays' colours and what they mean. They stay distinct under the common kinds of colour blindness.

use glam::Vec3;

/// One entry of an overlay's legend.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Swatch {
    /// What the colour means.
    pub label: &'static str,
    /// The colour, in sRGB.
    pub color: [u8; 3],
}

const fn swatch(label: &'static str, color: [u8; 3]) -> Swatch {
    Swatch { label, color }
}

const ORANGE: [u8; 3] = [240, 170, 30];
const SKY_BLUE: [u8; 3] = [86, 180, 233];
const GREEN: [u8; 3] = [40, 200, 150];
const PINK: [u8; 3] = [225, 135, 190];
const YELLOW: [u8; 3] = [245, 235, 90];
pub(super) const RED: [u8; 3] = [255, 90, 50];
pub(super) const GREY: [u8; 3] = [190, 190, 195];

// Bodies.
pub(super) const AWAKE: Swatch = swatch("Awake", ORANGE);
pub(super) const ASLEEP: Swatch = swatch("Asleep", SKY_BLUE);
pub(super) const STATIC: Swatch = swatch("Static", GREY);
pub(super) const SENSOR: Swatch = swatch("Sensor", PINK);
pub(super) const VELOCITY: Swatch = swatch("Velocity", YELLOW);
pub(super) const SPIN: Swatch = swatch("Spin", PINK);

// Joints.
pub(super) const JOINT: Swatch = swatch("Joint", GREEN);
pub(super) const LIMIT: Swatch = swatch("Limit", YELLOW);

// Characters.
pub(super) const CONTROLLER: Swatch = swatch("Controller", GREEN);
pub(super) const RAGDOLL: Swatch = swatch("Ragdoll", YELLOW);
pub(super) const LIVE_HITBOX: Swatch = swatch("Live hitbox", RED);
pub(super) const IDLE_HITBOX: Swatch = swatch("Hitbox", GREY);
pub(super) const SWEEP: Swatch = swatch("Sweep", ORANGE);
pub(super) const HIT: Swatch = swatch("Hit", YELLOW);
pub(super) const HURT_SHAPE: Swatch = swatch("Can be hit", SKY_BLUE);
pub(super) const INVULNERABLE: Swatch = swatch("Invulnerable", PINK);
pub(super) const BONE: Swatch = swatch("Bone", YELLOW);
pub(super) const ROOT_PATH: Swatch = swatch("Root path", SKY_BLUE);
pub(super) const FACING: Swatch = swatch("Facing", ORANGE);

/// The colours of contacts, from the youngest to the oldest.
pub(super) const CONTACT_AGES: [Swatch; 3] = [
    swatch("New", RED),
    swatch("Under a second", YELLOW),
    swatch("Older", SKY_BLUE),
];

/// The colours that islands take in turn.
pub(super) const ISLANDS: [Swatch; 6] = [
    swatch("", ORANGE),
    swatch("", SKY_BLUE),
    swatch("", GREEN),
    swatch("", PINK),
    swatch("", YELLOW),
    swatch("", RED),
];

/// The stops of the gradient that shows how much life a particle has left.
pub(super) const LIFETIME: [Swatch; 3] = [
    swatch("All life left", [240, 225, 50]),
    swatch("Half", [35, 165, 140]),
    swatch("None", [105, 60, 175]),
];

/// Returns the colour of a particle that has a share of its life left, in sRGB from 0 to 1.
pub(crate) fn lifetime_color(remaining: f32) -> Vec3 {
    let [full, half, none] = LIFETIME.map(|swatch| Vec3::from(swatch.color.map(f32::from)) / 255.0);
    if remaining > 0.5 {
        half.lerp(full, remaining * 2.0 - 1.0)
    } else {
        none.lerp(half, remaining * 2.0)
    }
}
