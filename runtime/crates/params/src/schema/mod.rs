//! The schema: what a declaration says about each parameter, and the values that fit it.
//!
//! A struct is described by a [`Record`], which is a list of [`Field`]s, each of some [`Kind`]. A [`Value`] holds the
//! data of any such type. [`Param`] converts between a Rust type and its `Value`.

mod field;
mod kind;
mod named;
mod record;
mod types;
mod value;
mod walk;

pub use field::{Collection, Field, Role};
pub use kind::Kind;
pub use named::Named;
pub use record::Record;
pub use types::{Color, FileRef, Span};
pub(crate) use value::BYTES_PER_VALUE;
pub use value::Value;

/// A type that presets can hold.
pub trait Param: Sized {
    /// The kind of value that the type converts to.
    fn kind() -> Kind;
    /// Converts to a value, with every field present.
    fn to_value(&self) -> Value;
    /// Converts from a value, or returns `None` if the value is of another kind.
    fn from_value(value: &Value) -> Option<Self>;
}

/// A struct of parameters, which has a schema of its own.
pub trait Declared: Param {
    /// The declarations of the struct and of its fields.
    fn record() -> &'static Record;
}
