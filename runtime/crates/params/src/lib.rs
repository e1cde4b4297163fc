//! Parameter declarations, validation and lossless RON presets for Feelwright.
//!
//! A parameter is declared once, with [`derive@Param`]. Reading, validating, writing, `--set` and the editor's
//! inspector are all ordinary functions over the resulting [`Record`] and [`Value`].
//!
//! ```
//! use feelwright_params::{Declared, Library, Memory, Param};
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
//! let mut files = Memory::default();
//! files.insert("door.ron", b"Door(version: 1, swing: 0.25)".as_slice());
//! let loaded = Library::new(files).load("door.ron".as_ref(), Door::record())?;
//! assert!(loaded.problems.is_empty());
//! assert_eq!(Door::from_value(&loaded.value).map(|door| door.swing), Some(0.25));
//! # Ok::<(), feelwright_params::Problem>(())
//! ```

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

pub use document::Document;
pub use feelwright_derive::Param;
pub use library::{Library, Loaded};
pub use path::ParamPath;
pub use problem::{Finding, Position, Problem, unknown_name};
pub use read::assign;
pub use schema::{Collection, Declared, Field, Kind, Param, Record, Role};
pub use source::{Disk, Memory, Source, normalize, relative, sibling};
pub use types::{Color, FileRef, Named, Span};
pub use value::Value;

/// The format version that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;
