//! SIMD: eight numbers at once, on the best vector instructions that the processor has at run time.
//!
//! No operation mixes lanes or fuses a multiply, so every instruction set gives the same bits.
//!
//! [`Lanes`] is eight numbers in memory, and is what structs hold. [`Wide`] is the same in registers. Its type names
//! an instruction set, so it exists only inside [`vectorised!`](crate::vectorised). [`Stored`] converts between them.
//!
//! Every function that `vectorised!` calls with a `Wide` must be `#[inline(always)]`, and must not be a closure: code
//! that is not inlined is compiled without those instructions.

mod affine;
mod dispatch;
mod geometry;
mod lanes;
mod register;
mod stored;
mod transpose;

pub use fearless_simd::Simd;
#[doc(hidden)]
pub use fearless_simd::dispatch;

pub use self::affine::Columns;
pub use self::dispatch::{hold_to_baseline, level};
pub use self::lanes::Lanes;
pub use self::register::{Wide, flushed};
pub use self::stored::Stored;
pub use self::transpose::{Quad, columns, quads};

/// The number of lanes.
pub const WIDTH: usize = 8;
