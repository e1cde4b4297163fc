//! The types that parameters are made of.

use std::collections::HashMap;
use std::path::PathBuf;

use crate::{Kind, Param, Value};

macro_rules! plain_param {
    ($($type:ty => $kind:ident),*) => {$(
        impl Param for $type {
            fn kind() -> Kind {
                Kind::$kind
            }

            fn to_value(&self) -> Value {
                Value::$kind(self.to_owned())
            }

            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$kind(inner) = value { Some(inner.to_owned()) } else { None }
            }
        }
    )*};
}

plain_param!(bool => Bool, u32 => Integer, f32 => Number, String => Text);

impl<T: Param> Param for Box<T> {
    fn kind() -> Kind {
        T::kind()
    }

    fn to_value(&self) -> Value {
        T::to_value(self)
    }

    fn from_value(value: &Value) -> Option<Self> {
        T::from_value(value).map(Self::new)
    }
}

impl<const N: usize> Param for [f32; N] {
    fn kind() -> Kind {
        Kind::Vector(N)
    }

    fn to_value(&self) -> Value {
        Value::Vector(self.to_vec())
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::Vector(numbers) = value {
            numbers.as_slice().try_into().ok()
        } else {
            None
        }
    }
}

/// The lowest and the highest value that something may take.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span(pub f32, pub f32);

impl Param for Span {
    fn kind() -> Kind {
        Kind::Span
    }

    fn to_value(&self) -> Value {
        [self.0, self.1].to_value()
    }

    fn from_value(value: &Value) -> Option<Self> {
        <[f32; 2]>::from_value(value).map(|[low, high]| Self(low, high))
    }
}

/// Red, green and blue in sRGB, and alpha, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f32; 4]);

impl Param for Color {
    fn kind() -> Kind {
        Kind::Color
    }

    fn to_value(&self) -> Value {
        self.0.to_value()
    }

    fn from_value(value: &Value) -> Option<Self> {
        Param::from_value(value).map(Self)
    }
}

/// A file that a preset refers to: a path that its source can read, or an empty one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FileRef(pub PathBuf);

impl Param for FileRef {
    fn kind() -> Kind {
        Kind::File
    }

    fn to_value(&self) -> Value {
        Value::File(self.0.clone())
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::File(path) = value {
            Some(Self(path.clone()))
        } else {
            None
        }
    }
}

impl<T: Param> Param for Option<T> {
    fn kind() -> Kind {
        Kind::Optional(Box::new(T::kind()))
    }

    fn to_value(&self) -> Value {
        Value::Optional(self.as_ref().map(|inner| Box::new(inner.to_value())))
    }

    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Optional(Some(inner)) => T::from_value(inner).map(Some),
            Value::Optional(None) => Some(None),
            _ => None,
        }
    }
}

impl<T: Param> Param for Vec<T> {
    fn kind() -> Kind {
        Kind::List(Box::new(T::kind()))
    }

    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        if let Value::List(items) = value {
            items.iter().map(T::from_value).collect()
        } else {
            None
        }
    }
}

/// Things with unique names, in the order in which they were written.
#[derive(Clone, Debug, PartialEq)]
pub struct Named<T> {
    entries: Vec<(String, T)>,
    /// Only looked up, never iterated, so it cannot affect a result.
    places: HashMap<String, usize>,
}

impl<T> Named<T> {
    /// Adds an entry at the end, or replaces the one of that name.
    pub fn insert(&mut self, name: impl Into<String>, item: T) {
        let name = name.into();
        if let Some(place) = self.position(&name) {
            self.entries[place].1 = item;
        } else {
            self.places.insert(name.clone(), self.entries.len());
            self.entries.push((name, item));
        }
    }

    /// How many entries come before the one of that name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.places.get(name).copied()
    }

    /// The entry of that name.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.position(name).map(|place| &self.entries[place].1)
    }

    /// The entry of that name.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.position(name).map(|place| &mut self.entries[place].1)
    }

    /// The entry that has `position` entries before it.
    pub fn at(&self, position: usize) -> Option<(&str, &T)> {
        self.entries.get(position).map(|(name, item)| (name.as_str(), item))
    }

    /// Names and entries, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &T)> + Clone {
        self.entries.iter().map(|(name, item)| (name.as_str(), item))
    }

    /// The names, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.iter().map(|(name, _)| name)
    }

    /// The entries, in order, without their names.
    pub fn into_values(self) -> impl Iterator<Item = T> {
        self.entries.into_iter().map(|(_, item)| item)
    }

    /// The entries, in order.
    pub fn values(&self) -> impl ExactSizeIterator<Item = &T> + Clone {
        self.iter().map(|(_, item)| item)
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }
}

impl<T> Default for Named<T> {
    fn default() -> Self {
        Self {
            entries: Vec::new(),
            places: HashMap::new(),
        }
    }
}

impl<Name: Into<String>, T> FromIterator<(Name, T)> for Named<T> {
    fn from_iter<I: IntoIterator<Item = (Name, T)>>(entries: I) -> Self {
        let mut named = Self::default();
        entries.into_iter().for_each(|(name, item)| named.insert(name, item));
        named
    }
}

impl<T: Param> Param for Named<T> {
    fn kind() -> Kind {
        Kind::Named(Box::new(T::kind()))
    }

    fn to_value(&self) -> Value {
        Value::Named(
            self.iter()
                .map(|(name, item)| (name.to_owned(), item.to_value()))
                .collect(),
        )
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::Named(entries) = value else { return None };
        entries
            .iter()
            .map(|(name, item)| Some((name, T::from_value(item)?)))
            .collect()
    }
}
