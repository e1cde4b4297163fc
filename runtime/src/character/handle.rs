//! The ways in which a character in a world is referred to.

use feelwright_math::Digest;

/// Names one character in a [`World`](crate::World), also across a hot reload. Once the character is removed, the
/// handle names nothing.
#[derive(Clone, Copy, Debug, Digest, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct CharacterHandle(pub(crate) u64);

/// What a character is called, and what it is a copy of.
#[derive(Clone, Copy, Debug)]
pub(crate) struct CharacterIdentity<'a> {
    pub name: &'a str,
    /// The scene's character that it takes its settings from.
    pub like: &'a str,
    pub handle: CharacterHandle,
}
