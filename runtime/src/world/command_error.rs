//! Why a command was refused, and the checks that many commands share.

use feelwright_math::Vec3;
use feelwright_params::{Named, unknown_name};

/// A refusal suggests a name only from among this many. A take may have a refused command in every tick, and each
/// suggestion compares every name.
const MAX_SUGGESTIONS: usize = 256;

/// Why a command changed nothing.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct CommandError(String);

impl CommandError {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// A name is none of the known ones. `noun` says what kind of thing it should name.
    pub(super) fn unknown_name<T>(noun: &str, name: &str, known: &Named<T>) -> Self {
        let suggestions = if known.len() <= MAX_SUGGESTIONS { known.len() } else { 0 };
        Self(unknown_name(noun, name, known.names().take(suggestions)))
    }

    pub(super) fn not_finite(numbers: &[f32]) -> Self {
        Self(format!("{numbers:?} is not finite"))
    }
}

/// Passes a vector through if it is finite. One infinity or NaN would spread through the simulation.
pub(super) fn finite(vector: [f32; 3]) -> Result<[f32; 3], CommandError> {
    if Vec3::from(vector).is_finite() {
        Ok(vector)
    } else {
        Err(CommandError::not_finite(&vector))
    }
}

/// Passes an optional vector through if it is absent or finite.
pub(super) fn finite_if_given(vector: Option<[f32; 3]>) -> Result<Option<[f32; 3]>, CommandError> {
    vector.map(finite).transpose()
}
