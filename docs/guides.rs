//! The pages of the manual that have Rust in them, so that the tests compile it.
#![doc = include_str!("camera.md")]
#![doc = include_str!("hits.md")]
#![doc = include_str!("rapier.md")]
#![doc = include_str!("runtime.md")]
#![doc = include_str!("saves.md")]
#![doc = include_str!("sound.md")]
#![doc = include_str!("takes.md")]
#![doc = include_str!("tutorial.md")]
