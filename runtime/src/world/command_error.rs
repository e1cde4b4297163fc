//! Why a command was refused, and the checks that many commands share.

use feelwright_math::Vec3;
use feelwright_params::{Declared, unknown_name};

/// A refusal suggests a name only from among this many. A take may have a refused command in every tick, and each
/// suggestion compares every name.
const MAX_SUGGESTIONS: usize = 256;

/// Why a command changed nothing.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct CommandError {
    kind: CommandErrorKind,
    message: String,
}

/// The kinds of reason for which a command is refused.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum CommandErrorKind {
    /// A name or a handle refers to nothing. What it named may have been removed.
    NotFound,
    /// The name for something new is in use.
    NameTaken,
    /// A value is not finite, is out of its range, or cannot be used.
    InvalidValue,
    /// The target cannot do what is asked, as a character with no ragdoll cannot go limp.
    NotApplicable,
    /// The world holds as many of something as it can.
    LimitReached,
}

impl CommandError {
    /// The kind of reason, for a game to match.
    pub fn kind(&self) -> CommandErrorKind {
        self.kind
    }

    pub(super) fn new(kind: CommandErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
        }
    }

    pub(super) fn not_found(message: impl Into<String>) -> Self {
        Self::new(CommandErrorKind::NotFound, message)
    }

    pub(super) fn invalid_value(message: impl Into<String>) -> Self {
        Self::new(CommandErrorKind::InvalidValue, message)
    }

    pub(super) fn not_applicable(message: impl Into<String>) -> Self {
        Self::new(CommandErrorKind::NotApplicable, message)
    }

    pub(super) fn name_taken(name: &str) -> Self {
        Self::new(CommandErrorKind::NameTaken, format!("the name `{name}` is taken"))
    }

    /// A name is none of the known ones. `noun` says what kind of thing it should name.
    pub(super) fn unknown_name<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Self {
        let has_too_many = known.clone().nth(MAX_SUGGESTIONS).is_some();
        let suggestions = if has_too_many { 0 } else { MAX_SUGGESTIONS };
        Self::not_found(unknown_name(noun, name, known.take(suggestions)))
    }

    pub(super) fn not_finite(numbers: &[f32]) -> Self {
        Self::invalid_value(format!("{numbers:?} is not finite"))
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

/// Passes a command's fields through if each number is in its declared range, as it must be for a take to open again.
pub(super) fn in_range<T: Declared>(fields: &T) -> Result<&T, CommandError> {
    match T::record().validate(fields.to_value()).pop() {
        Some(finding) => Err(CommandError::invalid_value(finding.message)),
        None => Ok(fields),
    }
}

/// Checks the numbers of one field against its declared range, without allocating, for calls that come every tick.
pub(super) fn field_in_range<T: Declared>(field: &str, numbers: &[f32]) -> Result<(), CommandError> {
    let range = &T::record().field(field).expect("the field is declared").range;
    if numbers.iter().all(|number| range.contains(number)) {
        return Ok(());
    }
    let message = format!(
        "`{field}` is {numbers:?}, but must be from {} to {}",
        range.start(),
        range.end()
    );
    Err(CommandError::invalid_value(message))
}
