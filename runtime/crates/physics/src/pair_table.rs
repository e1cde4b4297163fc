//! The pairs of materials that have values of their own, arranged for the solver to look up.

use std::sync::Arc;

use crate::MaterialPair;
use crate::settings::PairValues;

/// The pairs of materials that have values of their own in a [`World`](crate::World). Cloning is cheap.
///
/// A body's material is known by the name in [`Body::material`](crate::Body::material).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PairTable(Option<Arc<SortedPairs>>);

/// A material's place among the sorted names of a table.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) struct MaterialId(u32);

/// A table that has at least one pair.
#[derive(Debug, PartialEq)]
pub(crate) struct SortedPairs {
    /// The materials that are in any pair, sorted.
    names: Vec<String>,
    /// Sorted by their materials, of which the lower comes first.
    pairs: Vec<([MaterialId; 2], PairValues)>,
    has_restitution: bool,
}

impl PairTable {
    /// Makes a table of some pairs. If several are for the same two materials, the first that has any value counts.
    pub fn new<'a>(pairs: impl IntoIterator<Item = &'a MaterialPair>) -> Self {
        let has_values = |pair: &&MaterialPair| pair.values() != PairValues::default();
        let authored: Vec<_> = pairs.into_iter().filter(has_values).collect();
        if authored.is_empty() {
            return Self(None);
        }

        let mut names: Vec<_> = authored
            .iter()
            .flat_map(|pair| [pair.first.clone(), pair.second.clone()])
            .collect();
        names.sort_unstable();
        names.dedup();

        let id = |name: &String| MaterialId(names.partition_point(|other| other < name) as u32);
        let mut pairs: Vec<_> = authored
            .iter()
            .map(|pair| (ordered(id(&pair.first), id(&pair.second)), pair.values()))
            .collect();
        pairs.sort_by_key(|(materials, _)| *materials);
        pairs.dedup_by_key(|(materials, _)| *materials);

        let has_restitution = pairs.iter().any(|(_, values)| values.restitution > Some(0.0));
        Self(Some(Arc::new(SortedPairs {
            names,
            pairs,
            has_restitution,
        })))
    }

    /// The pairs, unless there are none.
    pub(crate) fn sorted(&self) -> Option<&SortedPairs> {
        self.0.as_deref()
    }
}

impl SortedPairs {
    /// The material of a name, if it is in any pair.
    pub fn id(&self, material: &str) -> Option<MaterialId> {
        let index = self.names.binary_search_by(|name| name.as_str().cmp(material)).ok()?;
        Some(MaterialId(index as u32))
    }

    /// The values that two materials have together, if they have any.
    #[inline]
    pub fn values(&self, one: MaterialId, other: MaterialId) -> Option<&PairValues> {
        let wanted = ordered(one, other);
        let found = self.pairs.binary_search_by_key(&wanted, |(materials, _)| *materials);
        Some(&self.pairs[found.ok()?].1)
    }

    /// Whether any pair bounces, which it may do although neither of its materials does.
    pub fn has_restitution(&self) -> bool {
        self.has_restitution
    }
}

fn ordered(one: MaterialId, other: MaterialId) -> [MaterialId; 2] {
    [one.min(other), one.max(other)]
}
