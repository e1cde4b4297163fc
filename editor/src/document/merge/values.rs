//! The three-way merge of a preset's values: ours and theirs, against the base that both began from.

use feelwright_params::{Kind, ParamPath, Record, Value};

use super::Side;
use super::lists::{merge_elements, merge_lists};
use crate::document::difference::differing_paths;

/// One thing in each of the three versions.
#[derive(Clone, Copy)]
pub(super) struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

/// Something that the two sides have changed in different ways.
pub(super) struct Clash {
    pub path: ParamPath,
    /// `None` is for a version that lacks the entry.
    pub values: Versions<Option<Value>>,
    /// What we and they have renamed the entry to.
    pub new_names: [Option<String>; 2],
}

/// An entry that the merged value has under another name than one of the sides.
pub(super) struct Renamed {
    /// The entry's path in the merged value.
    pub path: ParamPath,
    pub old_name: String,
    /// Whether it is their text that has the old name.
    pub is_ours: bool,
}

/// One pass over the three versions.
pub(super) struct ValueMerger<'a> {
    /// The side that wins each clash, in the order in which they are met.
    choose: &'a dyn Fn(usize) -> Side,
    pub clashes: Vec<Clash>,
    /// Outer entries come before those inside them.
    pub renames: Vec<Renamed>,
}

impl<T> Versions<T> {
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Versions<U> {
        Versions {
            base: convert(self.base),
            ours: convert(self.ours),
            theirs: convert(self.theirs),
        }
    }
}

impl<T: PartialEq> Versions<T> {
    /// The version to keep, unless both sides have changed it differently.
    pub fn agreed(self) -> Option<T> {
        if self.ours == self.base || self.ours == self.theirs {
            Some(self.theirs)
        } else if self.theirs == self.base {
            Some(self.ours)
        } else {
            None
        }
    }
}

impl<T> Versions<Option<T>> {
    fn in_all(self) -> Option<Versions<T>> {
        Some(Versions {
            base: self.base?,
            ours: self.ours?,
            theirs: self.theirs?,
        })
    }
}

impl<'a> ValueMerger<'a> {
    pub fn new(choose: &'a dyn Fn(usize) -> Side) -> Self {
        Self {
            choose,
            clashes: Vec::new(),
            renames: Vec::new(),
        }
    }

    /// Merges three values of one struct or variant, field by field.
    pub fn merge_fields(&mut self, path: &ParamPath, record: &Record, values: Versions<&Value>) -> Value {
        let mut merged = values.theirs.clone();
        for field in &record.fields {
            if let Some(parts) = values.map(|value| value.child(field.name)).in_all()
                && let Some(slot) = merged.get_mut(&[field.name.to_owned()])
            {
                *slot = self.merge(&path.child(field.name), &field.kind, parts);
            }
        }
        merged
    }

    fn merge(&mut self, path: &ParamPath, kind: &Kind, values: Versions<&Value>) -> Value {
        let Versions { base, ours, theirs } = values;
        if base == ours && base == theirs {
            return base.clone();
        }

        // Values with the same parts are merged part by part.
        let records = values.map(|value| kind.record_of(value).map(|record| record.name));
        if let Some(record) = kind.record_of(theirs)
            && records.base == records.theirs
            && records.ours == records.theirs
        {
            return self.merge_fields(path, record, values);
        }
        let merged = match (kind, base, ours, theirs) {
            (Kind::Named(entry_kind), ..) if !is_reordered(base, ours) => {
                Some(self.merge_entries(path, entry_kind, values))
            }
            (Kind::Vector(_), Value::Vector(base), Value::Vector(ours), Value::Vector(theirs)) => {
                merge_elements(base, ours, theirs).map(Value::Vector)
            }
            (_, Value::List(base), Value::List(ours), Value::List(theirs)) => {
                merge_lists(base, ours, theirs).map(Value::List)
            }
            // Any other value stands or falls as a whole.
            _ => None,
        };

        let merged = merged.or_else(|| values.agreed().cloned());
        merged.unwrap_or_else(|| match self.clash(path, values.map(Some), [None, None]) {
            Side::Ours => ours.clone(),
            Side::Theirs => theirs.clone(),
        })
    }

    /// Merges three maps. Their entries keep their order, and those that only we have follow.
    fn merge_entries(&mut self, path: &ParamPath, kind: &Kind, maps: Versions<&Value>) -> Value {
        let our_renames = find_renames(maps.base, maps.ours, maps.theirs);
        let their_renames = find_renames(maps.base, maps.theirs, maps.ours);
        let new_name = |renames: &[(&str, &str)], name: &str| {
            let rename = renames.iter().find(|(old, _)| *old == name);
            rename.map(|(_, new)| (*new).to_owned())
        };

        // An entry is known by the name that it has in the base.
        let mut seen = std::collections::HashSet::new();
        let mut names = Vec::new();
        for (map, renames) in [(maps.theirs, &their_renames), (maps.ours, &our_renames)] {
            for name in map.names() {
                let name = renames
                    .iter()
                    .find(|(_, new)| *new == name)
                    .map_or(name, |(old, _)| *old);
                names.extend(seen.insert(name).then_some(name));
            }
        }

        let mut entries = Vec::new();
        for name in names {
            let new_names = [new_name(&our_renames, name), new_name(&their_renames, name)];
            let names = Versions {
                base: name,
                ours: new_names[0].as_deref().unwrap_or(name),
                theirs: new_names[1].as_deref().unwrap_or(name),
            };
            let values = Versions {
                base: maps.base.child(names.base),
                ours: maps.ours.child(names.ours),
                theirs: maps.theirs.child(names.theirs),
            };
            entries.extend(self.merge_entry(path, kind, names, values));
        }
        Value::Named(entries)
    }

    /// The name and the value of one entry of the merged map, or `None` if it is removed.
    fn merge_entry(
        &mut self,
        map: &ParamPath,
        kind: &Kind,
        names: Versions<&str>,
        values: Versions<Option<&Value>>,
    ) -> Option<(String, Value)> {
        let base_path = map.child(names.base);
        let new_names = [names.ours, names.theirs].map(|name| (name != names.base).then(|| name.to_owned()));

        // An entry that a side has added or removed stands or falls as a whole, with its name.
        let Some(present) = values.in_all() else {
            let entries = Versions {
                base: values.base.map(|value| (names.base, value)),
                ours: values.ours.map(|value| (names.ours, value)),
                theirs: values.theirs.map(|value| (names.theirs, value)),
            };
            let entry = entries
                .agreed()
                .unwrap_or_else(|| match self.clash(&base_path, values, new_names) {
                    Side::Ours => entries.ours,
                    Side::Theirs => entries.theirs,
                });
            return entry.map(|(name, value)| (name.to_owned(), value.clone()));
        };

        let name = names
            .agreed()
            .unwrap_or_else(|| match self.clash(&base_path, values, new_names) {
                Side::Ours => names.ours,
                Side::Theirs => names.theirs,
            });
        let path = map.child(name);
        for (old_name, is_ours) in [(names.theirs, true), (names.ours, false)] {
            if old_name != name {
                self.renames.push(Renamed {
                    path: path.clone(),
                    old_name: old_name.to_owned(),
                    is_ours,
                });
            }
        }
        Some((name.to_owned(), self.merge(&path, kind, present)))
    }

    /// Notes a clash, and returns the side that wins it.
    fn clash(&mut self, path: &ParamPath, values: Versions<Option<&Value>>, new_names: [Option<String>; 2]) -> Side {
        self.clashes.push(Clash {
            path: path.clone(),
            values: values.map(|value| value.cloned()),
            new_names,
        });
        (self.choose)(self.clashes.len() - 1)
    }
}

/// Whether the entries that two maps share are in different orders.
pub(super) fn is_reordered(one: &Value, other: &Value) -> bool {
    fn shared<'a>(map: &'a Value, with: &Value) -> Vec<&'a str> {
        let others = std::collections::HashSet::<&str>::from_iter(with.names());
        map.names().into_iter().filter(|name| others.contains(name)).collect()
    }
    shared(one, other) != shared(other, one)
}

/// The old and the new name of each entry of a map that one side has renamed.
///
/// A new name stands for one that has gone if its value is the same, or if it is in the same place and differs in one
/// value. Anything less alike is a removal and an addition.
fn find_renames<'a>(base: &'a Value, side: &'a Value, other_side: &Value) -> Vec<(&'a str, &'a str)> {
    let missing_from = |map: &'a Value, other: &Value| -> Vec<_> {
        let names = map.names().into_iter().enumerate();
        names.filter(|(_, name)| other.child(name).is_none()).collect()
    };
    let mut added = missing_from(side, base);

    let mut renames = Vec::new();
    for (place, old) in missing_from(base, side) {
        let differences = |new: &str| match base.child(old).zip(side.child(new)) {
            Some((old, new)) => differing_paths(old, new, ParamPath::default()).len(),
            None => usize::MAX,
        };
        let has_parts = base.child(old).is_some_and(|value| !value.names().is_empty());
        let in_place = |(at, new): &(usize, &str)| *at == place && differences(new) <= usize::from(has_parts);
        let found = added.iter().position(in_place);
        let Some(index) = found.or_else(|| added.iter().position(|(_, new)| has_parts && differences(new) == 0)) else {
            continue;
        };

        // If the other side has added an entry of the new name beside the old, those two clash instead.
        let (_, new) = added.remove(index);
        if other_side.child(new).is_none() {
            renames.push((old, new));
        }
    }
    renames
}
