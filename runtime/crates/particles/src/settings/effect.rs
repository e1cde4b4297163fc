//! The settings of an effect: where it plays, when it plays, and its level of detail.

use feelwright_params::{Named, Param};

use crate::Emitter;

/// A set of emitters that play together, such as the flames and the smoke of a fire.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct Effect {
    /// What the effect is attached to and moves with: the world, a body or a bone.
    #[param(placement)]
    #[param(group = "Placement")]
    pub mount: Mount,
    /// The effect's position, measured from whatever it is attached to.
    #[param(unit = "m", range = -1e6..=1e6, placement)]
    pub position: [f32; 3],
    /// The effect's rotation about X, then Y, then Z. Particles are launched along its Y axis.
    #[param(unit = "°", range = -1e5..=1e5, placement)]
    pub rotation: [f32; 3],
    /// Play only when a rule or the game starts the effect. When this is off, it plays from the start.
    #[param(placement)]
    #[param(group = "Playing")]
    pub waits: bool,
    /// For an effect that waits, how many copies can play at once. Starting one more replaces the oldest.
    #[param(default = 8, range = 1.0..=1024.0, slider = 1.0..=32.0, placement)]
    pub copies: u32,
    /// The seed of the effect's random numbers. The same seed always plays the same way.
    #[param(range = 0.0..=1e9, placement)]
    pub seed: u32,
    /// Make the effect play the same way every time that it starts. When this is off, each start differs, according to
    /// the seed and the number of starts before it.
    #[param(placement)]
    pub seed_locked: bool,
    /// Start the effect as if it had been playing for this long, so that snow is already falling when a scene opens.
    #[param(unit = "s", range = 0.0..=30.0, slider = 0.0..=10.0)]
    pub prewarm: f32,
    /// Level of detail: how the effect is reduced far from the viewer. It applies once the game has said where the
    /// viewer is.
    #[param(group = "")]
    pub detail: Detail,
    /// The emitters that make up the effect, by name.
    pub emitters: Named<Emitter>,
}

/// The attachment of an effect: what it moves with. A game that uses particles alone moves the effect itself.
#[derive(Clone, Debug, Eq, Param, PartialEq)]
#[doc(alias = "Attachment")]
#[non_exhaustive]
pub enum Mount {
    /// The effect stays at a fixed place in the world.
    World,
    /// The effect moves with a rigid body, and stops emitting when that body is removed.
    Body {
        /// The body that the effect is attached to.
        #[param(names = Bodies)]
        body: String,
    },
    /// The effect moves with a character, or with one of its bones.
    Bone {
        /// The character that the effect is attached to.
        #[param(names = Characters)]
        character: String,
        /// The bone that the effect is attached to. Leave it empty for the character's origin.
        #[param(names = Bones)]
        bone: String,
    },
}

/// The level of detail (LOD) of an effect: how it is reduced as it gets further from the viewer.
#[derive(Clone, Debug, Param, PartialEq)]
#[doc(alias = "LOD")]
#[non_exhaustive]
pub struct Detail {
    /// Beyond this distance from the viewer, the effect spawns fewer particles.
    #[param(default = 50.0, unit = "m", range = 0.0..=1e6, slider = 0.0..=200.0)]
    pub thin_beyond: f32,
    /// The share of its particles that a distant effect still spawns. Raise it for fuller effects far away, at a higher
    /// cost.
    #[param(default = 0.05, range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub thin_to: f32,
    /// Beyond this distance from the viewer, the effect is not drawn.
    #[param(default = 150.0, unit = "m", range = 0.0..=1e6, slider = 0.0..=400.0)]
    pub hide_beyond: f32,
}
