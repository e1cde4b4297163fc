//! Builds Feelwright's materials, bodies and joints in a Rapier world, and lists what Rapier cannot express.
//!
//! Each supported version of Rapier has a module of its own, behind a feature of the same name, so that a game is never
//! forced on to another version.

#[cfg(feature = "rapier-0-36")]
pub mod rapier_0_36;
