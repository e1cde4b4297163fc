//! Deterministic arithmetic, random numbers and the hashing and saving of state for Feelwright's simulation.
//!
//! A general maths crate changes its order of summation, and may fuse multiplies, with the processor and with
//! features that any crate in a game can switch on. These few types do neither, so a preset gives the same bits in
//! the editor and in the game. They are generic over [`Real`], so that one formula serves both scalars and SIMD lanes.
//!
//! The crate is for Feelwright's own crates, and may change in any release. Their public interfaces take and return arrays.

extern crate self as feelwright_math;

mod digest;
mod matrix;
mod persist;
mod quat;
mod rng;
mod transform;
mod unhashed;
mod vector;
pub mod wide;

pub use digest::{Digest, Hasher, Shared, hash, size};
pub use feelwright_derive::{Digest, Persist, State};
pub use libm::{acosf as acos, atan2f as atan2, cbrtf as cbrt, cosf as cos, expf as exp, sinf as sin};
pub use matrix::Mat3;
pub use persist::{DecodeError, Decoder, Encoder, Link, Persist, PersistInArc, address, layout};
pub use quat::Quat;
pub use rng::Rng;
pub use transform::{Affine, Transform};
pub use unhashed::Unhashed;
pub use vector::{Real, Vec3, vec3};

/// Interpolates linearly, from `from` at 0 to `to` at 1.
#[inline]
pub fn lerp(from: f32, to: f32, amount: f32) -> f32 {
    from + (to - from) * amount
}
