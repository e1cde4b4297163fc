//! Why bytes are not a snapshot that can be used.

use feelwright_math::DecodeError;

/// Why [`Snapshot::from_bytes`](crate::Snapshot::from_bytes) refused some bytes.
#[derive(Clone, Debug, Eq, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct SaveError {
    kind: SaveErrorKind,
    message: String,
}

/// The kinds of reason for which a snapshot's bytes are refused.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum SaveErrorKind {
    /// The bytes have been cut short or changed, or never were a snapshot.
    Damaged,
    /// Another release of Feelwright wrote the bytes, or a build whose state has other fields.
    OtherRelease,
    /// The snapshot was taken in another scene, or under other values or models.
    OtherScene,
}

impl SaveError {
    /// The kind of reason, for a game to match.
    pub fn kind(&self) -> SaveErrorKind {
        self.kind
    }

    pub(super) fn new(kind: SaveErrorKind, message: impl Into<String>) -> Self {
        Self {
            kind,
            message: message.into(),
        }
    }

    pub(super) fn damaged(cause: &str) -> Self {
        Self::new(SaveErrorKind::Damaged, format!("the snapshot is damaged: {cause}"))
    }

    pub(super) fn other_build(cause: &str) -> Self {
        let message = format!("the snapshot is from another build: {cause}");
        Self::new(SaveErrorKind::OtherRelease, message)
    }

    pub(super) fn other_scene(cause: &str) -> Self {
        let message = format!("the snapshot is of another scene: {cause}");
        Self::new(SaveErrorKind::OtherScene, message)
    }
}

#[doc(hidden)]
impl From<DecodeError> for SaveError {
    fn from(error: DecodeError) -> Self {
        match error {
            DecodeError::Malformed => Self::damaged("its contents cannot be read"),
            DecodeError::OtherLayout(cause) => Self::other_build(&cause),
        }
    }
}
