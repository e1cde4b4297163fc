//! The game's camera. It reads the world at the end of each tick, and nothing in the simulation reads it.
//!
//! A tick of the camera goes through these stages, which `rig` puts in order:
//!
//! | File | Job |
//! | --- | --- |
//! | `subject` | Chooses the character, and reads where it is drawn |
//! | `orbit` | Turns the camera as the player asks, and recentres it |
//! | `zones`, `framing` | Blend the camera's own settings with those of the zones |
//! | `held_height`, `tracking` | Find the point to look at: dead zone, look-ahead, bounds and damping |
//! | `collision` | Pulls the camera in front of walls |
//! | `view`, `shake` | Interpolate between two ticks, and shake the result |

mod angles;
mod collision;
mod framing;
mod held_height;
mod orbit;
mod rig;
mod shake;
mod spring;
mod subject;
mod system;
mod tracking;
mod view;
mod zones;

use std::sync::Arc;

use feelwright_math::{Digest, Hasher, Persist};

use self::rig::Rig;
pub(crate) use self::shake::CameraShake;
use self::shake::DirectedShakes;
pub(super) use self::shake::ShakeRequest;
pub(super) use self::system::CameraSystem;
pub use self::view::{CameraGuides, CameraView};

/// All of the camera that carries over a tick.
#[derive(Clone, Debug, Default, Persist)]
pub(crate) struct CameraState {
    /// The character that a command has asked for, in place of the one that the settings give.
    chosen_character: Option<Arc<str>>,
    /// `None` until there has been a character to follow.
    rig: Option<Rig>,
    /// How often the camera has cut.
    cuts: u32,
    shakes: DirectedShakes,
}

impl Digest for CameraState {
    /// The camera is left out of the hash, so that tuning it never makes a take diverge.
    fn digest(&self, _: &mut Hasher) {}
}

impl CameraState {
    /// Counts the change from another world's camera to this one as a cut.
    pub(super) fn count_cut_from(&mut self, earlier: &Self) {
        self.cuts = earlier.cuts.wrapping_add(1);
    }
}
