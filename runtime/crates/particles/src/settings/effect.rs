//! An effect, and where and when it plays.

use feelwright_params::{Finding, Named, Param, ParamPath, unknown_name};

use crate::{Bounce, Emitter};

/// Emitters that play together, such as the flames and the smoke of a fire.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct Effect {
    /// What it is carried by.
    #[param(placement)]
    pub mount: Mount,
    /// Where it plays, from what carries it.
    #[param(unit = "m", range = -1e6..=1e6, placement)]
    pub position: [f32; 3],
    /// Turns it about X, then Y, then Z. Particles set off along its Y.
    #[param(unit = "°", range = -1e5..=1e5, placement)]
    pub rotation: [f32; 3],
    /// Play only when a rule or the game starts it.
    #[param(placement)]
    pub waits: bool,
    /// If it waits, how many playings can overlap. One more takes the place of the oldest.
    #[param(default = 8, range = 1.0..=1024.0, slider = 1.0..=32.0, placement)]
    pub copies: u32,
    /// Picks the random numbers. The same seed always plays the same way.
    #[param(range = 0.0..=1e9, placement)]
    pub seed: u32,
    /// Make every playing like the first. Otherwise each one follows from the seed and from how many came before.
    #[param(placement)]
    pub seed_locked: bool,
    /// What it gives up far from the viewer, once the game has said where that is.
    pub detail: Detail,
    /// Its parts.
    pub emitters: Named<Emitter>,
}

/// What an effect is carried by. A game that uses particles alone moves the effect itself.
#[derive(Clone, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Mount {
    /// Nothing: it stands in the world.
    World,
    /// A rigid body. When that is removed, the effect stops emitting.
    Body {
        /// Which.
        #[param(names = Bodies)]
        body: String,
    },
    /// A character.
    Bone {
        /// Which.
        #[param(names = Characters)]
        character: String,
        /// The bone. With none, the character's origin.
        #[param(names = Bones)]
        bone: String,
    },
}

/// What an effect gives up as it gets further from the viewer.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Detail {
    /// Beyond this, fewer particles are born.
    #[param(default = 50.0, unit = "m", range = 0.0..=1e6, slider = 0.0..=200.0)]
    pub thin_beyond: f32,
    /// The share that still are.
    #[param(default = 0.05, range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub thin_to: f32,
    /// Beyond this, it is not drawn.
    #[param(default = 150.0, unit = "m", range = 0.0..=1e6, slider = 0.0..=400.0)]
    pub hide_beyond: f32,
}

impl Effect {
    /// What is wrong with it that no single field's range can say.
    pub fn check(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (name, emitter) in self.emitters.iter() {
            let mut note =
                |field, message| findings.push(Finding::new(ParamPath::new(["emitters", name, field]), message));
            for child in emitter
                .on_death
                .iter()
                .filter(|it| self.emitters.get(&it.emitter).is_none())
            {
                note(
                    "on_death",
                    match child.emitter.as_str() {
                        "" => "no emitter is chosen; pick one of this effect's".to_owned(),
                        missing => unknown_name("emitter", missing, self.emitters.names()),
                    },
                );
            }
            if matches!(emitter.bounce, Bounce::Plane { normal, .. } if feelwright_math::Vec3::from(normal).normalized().is_none())
            {
                note(
                    "bounce",
                    "the plane's normal has no length; (0, 1, 0) is a floor".to_owned(),
                );
            }
        }
        findings
    }
}
