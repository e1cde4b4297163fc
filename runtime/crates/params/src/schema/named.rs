//! An ordered map from names to values.

use std::collections::HashMap;

use crate::{Kind, Param, Value};

/// An ordered map: entries with unique names, in the order in which they were written.
#[derive(Clone, Debug, PartialEq)]
pub struct Named<T> {
    entries: Vec<(String, T)>,
    /// The index of each name in `entries`. It is never iterated, so its random order cannot affect a result.
    indices: HashMap<String, usize>,
}

impl<T> Named<T> {
    /// Adds an entry at the end, or reindices the one of that name.
    pub fn insert(&mut self, name: impl Into<String>, item: T) {
        let name = name.into();
        if let Some(index) = self.position(&name) {
            self.entries[index].1 = item;
        } else {
            self.indices.insert(name.clone(), self.entries.len());
            self.entries.push((name, item));
        }
    }

    /// The index of the entry of that name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.indices.get(name).copied()
    }

    /// The entry of that name.
    pub fn get(&self, name: &str) -> Option<&T> {
        self.position(name).map(|index| &self.entries[index].1)
    }

    /// The entry of that name, for changing.
    pub fn get_mut(&mut self, name: &str) -> Option<&mut T> {
        self.position(name).map(|index| &mut self.entries[index].1)
    }

    /// The name and the entry at an index.
    pub fn at(&self, position: usize) -> Option<(&str, &T)> {
        self.entries.get(position).map(|(name, item)| (name.as_str(), item))
    }

    /// The names with their entries, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &T)> + Clone {
        self.entries.iter().map(|(name, item)| (name.as_str(), item))
    }

    /// The names, in order.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.iter().map(|(name, _)| name)
    }

    /// Takes the entries out, in order, without their names.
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
            indices: HashMap::new(),
        }
    }
}

impl<Name: Into<String>, T> FromIterator<(Name, T)> for Named<T> {
    fn from_iter<I: IntoIterator<Item = (Name, T)>>(entries: I) -> Self {
        let mut named = Self::default();
        for (name, item) in entries {
            named.insert(name, item);
        }
        named
    }
}

impl<T: Param> Param for Named<T> {
    fn kind() -> Kind {
        Kind::Named(Box::new(T::kind()))
    }

    fn to_value(&self) -> Value {
        let entries = self.iter().map(|(name, item)| (name.to_owned(), item.to_value()));
        Value::Named(entries.collect())
    }

    fn from_value(value: &Value) -> Option<Self> {
        let Value::Named(entries) = value else {
            return None;
        };

        let mut named = Self::default();
        for (name, item) in entries {
            named.insert(name, T::from_value(item)?);
        }
        Some(named)
    }
}
