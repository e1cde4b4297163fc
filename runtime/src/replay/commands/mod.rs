//! The fields of the newer [`Command`]s, each command's in a struct of its own.
//!
//! A later release may add fields, so make each with its `new`, set any other fields, and convert it with `into`.
//!
//! ```
//! use feelwright_runtime::Command;
//! use feelwright_runtime::commands::StartEffect;
//!
//! let mut sparks = StartEffect::new("sparks", [0.0, 1.0, 0.0]);
//! sparks.scale = 2.0;
//! let command: Command = sparks.into();
//! ```

mod bodies;
mod camera;
mod characters;
mod effects;
mod meshes;
mod posing;
mod reactions;
mod saves;
mod values;

pub use bodies::{AttachBody, DetachBody, PlaceBody};
pub use camera::{FollowCharacter, OrbitCamera};
pub use characters::{Aim, HostMove, HostRelease, Launch, PlaceCharacter, Press, RemoveCharacter, SpawnCharacter};
pub use effects::{AttachPlaying, MovePlaying, StartEffect, StopPlaying};
pub use meshes::SetVisible;
pub use posing::SetPoseTarget;
pub use reactions::{HitStop, Raise, Shake};
pub use saves::Load;
pub use values::{Reload, ReloadedValue, Restore, Set};

use super::Command;

/// Converts each struct to the variant of [`Command`] that has its name.
macro_rules! into_commands {
    ($($name:ident),* $(,)?) => {$(
        impl From<$name> for Command {
            fn from(fields: $name) -> Self {
                Self::$name(fields)
            }
        }
    )*};
}

into_commands!(
    SpawnCharacter,
    RemoveCharacter,
    PlaceCharacter,
    Launch,
    Press,
    Aim,
    HostMove,
    HostRelease
);
into_commands!(SetVisible);
into_commands!(PlaceBody, AttachBody, DetachBody);
into_commands!(StartEffect, MovePlaying, AttachPlaying, StopPlaying);
into_commands!(HitStop, Shake, Raise);
into_commands!(OrbitCamera, FollowCharacter);
into_commands!(SetPoseTarget);
into_commands!(Set, Restore, Reload, Load);
