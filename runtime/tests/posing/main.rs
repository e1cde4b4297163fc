//! Pose modifiers: foot IK, look-at, two-bone IK and spring bones, and a game's own changes to a pose.

#[path = "../common/mod.rs"]
mod common;
mod edits;
mod feet;
#[allow(dead_code, reason = "these tests use only the fixture's checks")]
#[path = "../game/fixture.rs"]
mod fixture;
mod goals;
mod playground;
mod refusals;
mod springs;
mod stage;
