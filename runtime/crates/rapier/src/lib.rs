//! Builds Feelwright's materials, bodies and joints in a Rapier world, and lists what Rapier cannot express.
//!
//! It is all in a module named after the version of Rapier that it takes, behind a feature of the same name, so that
//! a game is never forced onto another Rapier.

#[cfg(feature = "rapier-0-36")]
pub mod rapier_0_36;
