//! Hitboxes, hurtboxes and warps, as they are authored. Points are in metres from a bone, along the bone's own axes.

use feelwright_params::Param;
use feelwright_physics::Mask;

/// A sphere or a capsule on a bone, which hits while its window is open. It hits each victim once in each opening.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Hitbox {
    /// The bone that the hitbox rides on. With none, it rides on the character's origin.
    #[param(names = Bones)]
    pub bone: String,
    /// The window during which the hitbox is live, in whichever clip is playing.
    #[param(names = Windows)]
    pub window: String,
    /// The radius of the hitbox.
    #[param(default = 0.1, unit = "m", range = 0.001..=100.0, slider = 0.01..=1.0)]
    pub radius: f32,
    /// The centre of one end, measured from the bone along the bone's axes.
    #[param(unit = "m", range = -100.0..=100.0)]
    pub start: [f32; 3],
    /// The centre of the other end. Put it at the tip of a sword, or at the start for a sphere.
    #[param(unit = "m", range = -100.0..=100.0)]
    pub end: [f32; 3],
    /// The layers of the characters and the bodies that it can hit. Leave the character's own out to spare its friends.
    pub mask: Mask,
    /// Which bodies it hits, besides characters.
    pub bodies: HitBodies,
}

/// Which bodies a hitbox hits.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum HitBodies {
    /// It hits dynamic bodies, such as crates.
    Dynamic,
    /// It hits floors, walls and platforms too.
    All,
    /// It hits only characters.
    Ignore,
}

/// A sphere or a capsule on a bone, on which a character can be hit.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Hurtbox {
    /// The bone that the hurtbox rides on. With none, it rides on the character's origin.
    #[param(names = Bones)]
    pub bone: String,
    /// The radius of the hurtbox.
    #[param(default = 0.2, unit = "m", range = 0.001..=100.0, slider = 0.01..=1.0)]
    pub radius: f32,
    /// The centre of one end, measured from the bone along the bone's axes.
    #[param(unit = "m", range = -100.0..=100.0)]
    pub start: [f32; 3],
    /// The centre of the other end. Put it at the start for a sphere.
    #[param(unit = "m", range = -100.0..=100.0)]
    pub end: [f32; 3],
}

/// Motion warping: stretching and turning an attack's root motion, so that it ends at a set distance from its target.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Warp {
    /// The window during which the character closes in. It arrives as the window closes.
    #[param(names = Windows)]
    pub window: String,
    /// The distance from the target at which the character arrives.
    #[param(default = 1.0, unit = "m", range = 0.0..=1000.0, slider = 0.3..=3.0)]
    pub distance: f32,
    /// A character that is further away than this is no target, and the clip then plays as it was made.
    #[param(default = 4.0, unit = "m", range = 0.0..=1000.0, slider = 0.5..=10.0)]
    pub range: f32,
    /// A character that is more than this angle from straight ahead is no target.
    #[param(default = 60.0, unit = "°", range = 0.0..=180.0, slider = 0.0..=180.0)]
    pub angle: f32,
    /// The layers of the characters that can be the target. The nearest of them is.
    pub mask: Mask,
}
