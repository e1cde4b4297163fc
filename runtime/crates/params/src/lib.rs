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
//!
//! A *preset* is a RON file that holds one record. A *slot* is a place inside a file where such a record goes. A slot
//! can inherit from a preset with `from: "path.ron"`, and any other fields that it has override the preset's.

// The derive writes paths that start with this crate's name, and this makes them resolve here too.
extern crate self as feelwright_params;

// Paths, errors and bytes.
mod file_path;
mod held_file;
mod journal;
mod number_literal;
mod param_path;
mod problem;
mod source;
mod string_literal;
mod suggestion;

// What is declared, and the values that fit a declaration.
mod schema;

// One file: its text, its syntax tree, and patches to it.
mod document;

// Files that inherit from one another: loading their values, and editing them.
mod library;

pub use feelwright_derive::Param;
pub use param_path::ParamPath;
pub use problem::{Finding, Position, Problem};
pub use schema::{Collection, Color, Declared, Field, FileRef, Kind, Named, Param, Record, Role, Span, Value};
pub use source::{Disk, Memory, Source};

// These are for Feelwright's other crates, and may change in any release.
#[doc(hidden)]
pub use {
    document::Document,
    file_path::{normalize, relative, sibling},
    held_file::retry_while_held,
    journal::{Journal, JournalBuilder, JournalEntry},
    library::{Library, Loaded, assign, read_unchecked},
    suggestion::unknown_name,
};

/// The format version that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;
