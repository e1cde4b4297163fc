//! Parameter declarations, validation and lossless RON presets for Feelwright.
//!
//! A parameter is declared once, with [`derive@Param`]. Reading, validating, writing, `--set` and the editor's
//! inspector are all ordinary functions over the resulting [`Record`] and [`Value`].
//!
//! ```
//! use feelwright_params::{Declared, Param};
//!
//! /// How a door swings.
//! #[derive(Param)]
//! #[param(preset)]
//! struct Door {
//!     /// Time from shut to open.
//!     #[param(default = 0.4, unit = "s", range = 0.0..=10.0)]
//!     swing: f32,
//! }
//!
//! assert_eq!(Door::default().swing, 0.4);
//! assert_eq!(Door::record().validate(Door { swing: 11.0 }.to_value()).len(), 1);
//! ```
//!
//! The runtime's `Loader::load` reads such a type from a preset.

extern crate self as feelwright_params;

mod document;
mod edit;
mod encoding;
mod library;
mod parse;
mod patch;
mod path;
mod problem;
mod read;
mod schema;
mod source;
mod syntax;
mod types;
mod value;
mod walk;
mod write;

pub use feelwright_derive::Param;
pub use path::ParamPath;
pub use problem::{Finding, Position, Problem};
pub use schema::{Collection, Declared, Field, Kind, Param, Record, Role};
pub use source::{Disk, Memory, Source};
pub use types::{Color, FileRef, Named, Span};
pub use value::Value;
// For Feelwright's other crates.
#[doc(hidden)]
pub use {
    document::Document,
    library::{Library, Loaded},
    problem::unknown_name,
    read::assign,
    source::{normalize, relative, sibling},
};

/// The format version that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;
