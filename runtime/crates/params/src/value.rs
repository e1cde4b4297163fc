//! Parameter values, whatever their type.

use std::path::PathBuf;

/// A parameter's value, with every default filled in and every preset that it takes merged.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// On or off.
    Bool(bool),
    /// A count.
    Integer(u32),
    /// An amount.
    Number(f32),
    /// A vector, a span or a colour.
    Vector(Vec<f32>),
    /// A name or a note.
    Text(String),
    /// A path that a [`Source`](crate::Source) can read, or an empty one.
    File(PathBuf),
    /// A value that may be left out.
    Optional(Option<Box<Value>>),
    /// Values in order.
    List(Vec<Value>),
    /// Values in order, each with its name.
    Named(Vec<(String, Value)>),
    /// The fields of a struct.
    Record(Vec<(&'static str, Value)>),
    /// The name of one of a choice, and its fields.
    Variant(&'static str, Vec<(&'static str, Value)>),
}

impl Value {
    /// The field or the entry of that name.
    pub fn child(&self, name: &str) -> Option<&Self> {
        match self {
            Self::Record(fields) | Self::Variant(_, fields) => {
                fields.iter().find(|(key, _)| *key == name).map(|(_, value)| value)
            }
            Self::Named(entries) => entries.iter().find(|(key, _)| key == name).map(|(_, value)| value),
            _ => None,
        }
    }

    pub(crate) fn child_mut(&mut self, name: &str) -> Option<&mut Self> {
        match self {
            Self::Record(fields) | Self::Variant(_, fields) => {
                fields.iter_mut().find(|(key, _)| *key == name).map(|(_, value)| value)
            }
            Self::Named(entries) => entries.iter_mut().find(|(key, _)| key == name).map(|(_, value)| value),
            _ => None,
        }
    }

    /// The value at a path below this one.
    pub fn get(&self, path: &[String]) -> Option<&Self> {
        path.iter().try_fold(self, |value, step| value.child(step))
    }

    /// The value at a path below this one.
    pub fn get_mut(&mut self, path: &[String]) -> Option<&mut Self> {
        path.iter().try_fold(self, |value, step| value.child_mut(step))
    }

    /// Of itself and all that is in it.
    pub(crate) fn count(&self) -> usize {
        1 + match self {
            Self::Record(fields) | Self::Variant(_, fields) => fields.iter().map(|(_, it)| it.count()).sum(),
            Self::Named(entries) => entries.iter().map(|(_, it)| it.count()).sum(),
            Self::List(items) => items.iter().map(Self::count).sum(),
            _ => 0,
        }
    }

    /// The names of its fields or entries.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Record(fields) | Self::Variant(_, fields) => fields.iter().map(|(key, _)| *key).collect(),
            Self::Named(entries) => entries.iter().map(|(key, _)| key.as_str()).collect(),
            _ => Vec::new(),
        }
    }
}
