//! A dynamically typed tree that holds the value of any parameter.

use std::path::PathBuf;

/// Roughly the memory that one value takes in a tree, with its name.
pub(crate) const BYTES_PER_VALUE: usize = 64;

/// A parameter's value, with every default filled in and every inherited preset merged.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A flag that is on or off.
    Bool(bool),
    /// A whole number.
    Integer(u32),
    /// A number that can have a fraction.
    Number(f32),
    /// The numbers of a vector, a span or a colour.
    Vector(Vec<f32>),
    /// Text, such as a name or a note.
    Text(String),
    /// A path that a [`Source`](crate::Source) can read. It is empty for no file.
    File(PathBuf),
    /// A value that may be absent.
    Optional(Option<Box<Value>>),
    /// The elements of a list, in order.
    List(Vec<Value>),
    /// The entries of a map, in order, each with its name.
    Named(Vec<(String, Value)>),
    /// The fields of a struct, each with its name.
    Record(Vec<(&'static str, Value)>),
    /// The name of an enum's variant, and that variant's fields.
    Variant(&'static str, Vec<(&'static str, Value)>),
}

impl Value {
    /// The field or the map entry of that name. Paths use names only, so the contents of a list or an option are not
    /// children.
    pub fn child(&self, name: &str) -> Option<&Self> {
        match self {
            Self::Record(fields) | Self::Variant(_, fields) => find(fields, name),
            Self::Named(entries) => find(entries, name),
            Self::Bool(_)
            | Self::Integer(_)
            | Self::Number(_)
            | Self::Vector(_)
            | Self::Text(_)
            | Self::File(_)
            | Self::Optional(_)
            | Self::List(_) => None,
        }
    }

    pub(crate) fn child_mut(&mut self, name: &str) -> Option<&mut Self> {
        match self {
            Self::Record(fields) | Self::Variant(_, fields) => find_mut(fields, name),
            Self::Named(entries) => find_mut(entries, name),
            Self::Bool(_)
            | Self::Integer(_)
            | Self::Number(_)
            | Self::Vector(_)
            | Self::Text(_)
            | Self::File(_)
            | Self::Optional(_)
            | Self::List(_) => None,
        }
    }

    /// The value at a path below this one.
    pub fn get(&self, path: &[String]) -> Option<&Self> {
        path.iter().try_fold(self, |value, name| value.child(name))
    }

    /// The value at a path below this one, for changing.
    pub fn get_mut(&mut self, path: &[String]) -> Option<&mut Self> {
        path.iter().try_fold(self, |value, name| value.child_mut(name))
    }

    /// The names of this value's fields or map entries.
    pub fn names(&self) -> Vec<&str> {
        match self {
            Self::Record(fields) | Self::Variant(_, fields) => fields.iter().map(|(name, _)| *name).collect(),
            Self::Named(entries) => entries.iter().map(|(name, _)| name.as_str()).collect(),
            Self::Bool(_)
            | Self::Integer(_)
            | Self::Number(_)
            | Self::Vector(_)
            | Self::Text(_)
            | Self::File(_)
            | Self::Optional(_)
            | Self::List(_) => Vec::new(),
        }
    }

    /// The fields of a struct or a variant. Any other value has none.
    #[doc(hidden)]
    pub fn into_fields(self) -> Vec<(&'static str, Self)> {
        if let Self::Record(fields) | Self::Variant(_, fields) = self {
            fields
        } else {
            Vec::new()
        }
    }

    pub(crate) fn is_map(&self) -> bool {
        matches!(self, Self::Named(_))
    }

    /// The number of values in this tree, counting its root. A long text or name counts as several, so that the result
    /// is in proportion to the tree's memory.
    #[doc(hidden)]
    pub fn tree_size(&self) -> usize {
        let descendants = match self {
            Self::Record(fields) | Self::Variant(_, fields) => fields.iter().map(|(_, field)| field.tree_size()).sum(),
            Self::Named(entries) => entries
                .iter()
                .map(|(name, entry)| name.len() / BYTES_PER_VALUE + entry.tree_size())
                .sum(),
            Self::List(elements) => elements.iter().map(Self::tree_size).sum(),
            Self::Optional(content) => content.as_deref().map_or(0, Self::tree_size),
            Self::Text(text) => text.len() / BYTES_PER_VALUE,
            Self::File(path) => path.as_os_str().len() / BYTES_PER_VALUE,
            Self::Bool(_) | Self::Integer(_) | Self::Number(_) | Self::Vector(_) => 0,
        };
        1 + descendants
    }
}

fn find<'a>(children: &'a [(impl AsRef<str>, Value)], name: &str) -> Option<&'a Value> {
    let (_, value) = children.iter().find(|(key, _)| key.as_ref() == name)?;
    Some(value)
}

fn find_mut<'a>(children: &'a mut [(impl AsRef<str>, Value)], name: &str) -> Option<&'a mut Value> {
    let (_, value) = children.iter_mut().find(|(key, _)| key.as_ref() == name)?;
    Some(value)
}
