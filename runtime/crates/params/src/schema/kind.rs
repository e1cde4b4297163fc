//! The types that a parameter can have.

use crate::{Record, Value};

/// The type of a parameter, which decides how its value is written in a file.
///
/// Records are reached through functions, so that a type can contain itself.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Kind {
    /// A flag: `true` or `false`.
    Bool,
    /// A whole number, zero or more.
    Integer,
    /// A finite number.
    Number,
    /// A fixed count of numbers: `(x, y, z)`.
    Vector(usize),
    /// A range of numbers: `(low, high)`.
    Span,
    /// A colour in sRGB: `(red, green, blue, alpha)`.
    Color,
    /// Text in double quotes.
    Text,
    /// A path in double quotes, relative to the file that holds it.
    File,
    /// A value that may be absent: `None` or `Some(value)`.
    Optional(Box<Kind>),
    /// Any number of values: `[value, ...]`.
    List(Box<Kind>),
    /// A map that keeps the order in which it is written: `{"name": value, ...}`.
    Named(Box<Kind>),
    /// A struct: `(field: value, ...)`.
    Record(fn() -> &'static Record),
    /// An enum, with a record for each variant: `Name` or `Name(field: value, ...)`.
    Choice(fn() -> &'static [Record]),
}

impl Kind {
    /// The value that this kind has when no field gives it a default, as for a new element of a list.
    pub fn blank(&self) -> Value {
        match self {
            Self::Bool => Value::Bool(false),
            Self::Integer => Value::Integer(0),
            Self::Number => Value::Number(0.0),
            Self::Vector(count) => Value::Vector(vec![0.0; *count]),
            Self::Span => Value::Vector(vec![0.0; 2]),
            Self::Color => Value::Vector(vec![1.0; 4]),
            Self::Text => Value::Text(String::new()),
            Self::File => Value::File(Default::default()),
            Self::Optional(_) => Value::Optional(None),
            Self::List(_) => Value::List(Vec::new()),
            Self::Named(_) => Value::Named(Vec::new()),
            Self::Record(record) => Value::Record(record().defaults()),
            Self::Choice(variants) => variants()[0].variant(),
        }
    }

    /// The record that declares the fields of `value`, a value of this kind: the struct's, or its own variant's.
    pub fn record_of(&self, value: &Value) -> Option<&'static Record> {
        if let Value::Variant(name, _) = value {
            self.record_for_variant(Some(name))
        } else {
            self.record_for_variant(None)
        }
    }

    /// For an enum, the record of the variant with this name. A struct has one record, whatever the name.
    pub(crate) fn record_for_variant(&self, name: Option<&str>) -> Option<&'static Record> {
        match self {
            Self::Record(record) => Some(record()),
            Self::Choice(variants) => variants().iter().find(|variant| Some(variant.name) == name),
            Self::Bool
            | Self::Integer
            | Self::Number
            | Self::Vector(_)
            | Self::Span
            | Self::Color
            | Self::Text
            | Self::File
            | Self::Optional(_)
            | Self::List(_)
            | Self::Named(_) => None,
        }
    }

    /// The kind of what an option, a list or a map contains.
    pub(crate) fn element(&self) -> Option<&Self> {
        match self {
            Self::Optional(element) | Self::List(element) | Self::Named(element) => Some(element),
            Self::Bool
            | Self::Integer
            | Self::Number
            | Self::Vector(_)
            | Self::Span
            | Self::Color
            | Self::Text
            | Self::File
            | Self::Record(_)
            | Self::Choice(_) => None,
        }
    }
}
