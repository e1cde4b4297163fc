//! An ordered list of things that have a name and a handle, in which finding, adding and removing take constant time.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;

use feelwright_math::{DecodeError, Decoder, Encoder, Persist, layout};

/// Items in the order in which they were added. A removal leaves a gap, and the gaps are closed once they outnumber
/// the items, so that the cost of closing them is spread over as many removals.
#[derive(Debug)]
pub(crate) struct Registry<Handle, T> {
    slots: Vec<Option<Entry<Handle, T>>>,
    // These give positions in `slots`. They are only looked up and never iterated, so they cannot affect a result.
    by_name: HashMap<Arc<str>, usize>,
    by_handle: HashMap<Handle, usize>,
}

#[derive(Debug, Persist)]
pub(crate) struct Entry<Handle, T> {
    pub name: Arc<str>,
    pub handle: Handle,
    pub item: T,
}

impl<Handle: Copy + Eq + Hash, T> Registry<Handle, T> {
    pub fn len(&self) -> usize {
        self.by_handle.len()
    }

    /// Adds an item at the end. No other may have its name or its handle.
    pub fn push(&mut self, name: Arc<str>, handle: Handle, item: T) {
        self.by_name.insert(Arc::clone(&name), self.slots.len());
        self.by_handle.insert(handle, self.slots.len());
        self.slots.push(Some(Entry { name, handle, item }));
    }

    pub fn remove(&mut self, handle: Handle) -> Option<Entry<Handle, T>> {
        let entry = self.slots[self.by_handle.remove(&handle)?].take()?;
        self.by_name.remove(&entry.name);

        if self.slots.len() > 2 * self.len() {
            self.close_gaps();
        }
        Some(entry)
    }

    pub fn named(&self, name: &str) -> Option<&Entry<Handle, T>> {
        self.slots[self.slot_of_name(name)?].as_ref()
    }

    pub fn get(&self, handle: Handle) -> Option<&Entry<Handle, T>> {
        self.slots[*self.by_handle.get(&handle)?].as_ref()
    }

    /// An entry, for changing its item.
    pub fn get_mut(&mut self, handle: Handle) -> Option<&mut Entry<Handle, T>> {
        self.slots[*self.by_handle.get(&handle)?].as_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entry<Handle, T>> + Clone {
        self.slots.iter().flatten()
    }

    /// The entries, for changing their items.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Entry<Handle, T>> {
        self.slots.iter_mut().flatten()
    }

    pub fn into_entries(self) -> impl Iterator<Item = Entry<Handle, T>> {
        self.slots.into_iter().flatten()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.iter().map(|entry| &*entry.name)
    }

    /// The entries with their gaps. An entry keeps its position here until the next removal.
    pub fn slots(&self) -> &[Option<Entry<Handle, T>>] {
        &self.slots
    }

    /// The entries with their gaps, for changing their items on several threads.
    pub fn slots_mut(&mut self) -> &mut [Option<Entry<Handle, T>>] {
        &mut self.slots
    }

    pub fn slot_of_name(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    fn close_gaps(&mut self) {
        self.slots.retain(Option::is_some);
        self.index_slots();
    }

    fn index_slots(&mut self) {
        for (position, slot) in self.slots.iter().enumerate() {
            let Some(entry) = slot else { continue };
            self.by_name.insert(Arc::clone(&entry.name), position);
            self.by_handle.insert(entry.handle, position);
        }
    }
}

impl<Handle: Copy + Eq + Hash, T> Registry<Handle, Arc<T>> {
    /// Makes this a copy of `source`, and touches only the entries that differ.
    pub fn mirror(&mut self, source: &Self) {
        if self.slots.is_empty() {
            return self.clone_from(source);
        }

        // Take out every entry that differs before adding any, since a name may have moved to another slot.
        for (position, slot) in self.slots.iter_mut().enumerate() {
            let wanted = source.slots.get(position).and_then(Option::as_ref);
            let differs = |own: &mut Entry<Handle, Arc<T>>| {
                wanted.is_none_or(|wanted| wanted.handle != own.handle || !Arc::ptr_eq(&wanted.item, &own.item))
            };
            if let Some(stale) = slot.take_if(differs) {
                self.by_name.remove(&stale.name);
                self.by_handle.remove(&stale.handle);
            }
        }

        self.slots.resize_with(source.slots.len(), || None);
        for (position, (slot, wanted)) in self.slots.iter_mut().zip(&source.slots).enumerate() {
            if let (None, Some(entry)) = (&slot, wanted) {
                self.by_name.insert(Arc::clone(&entry.name), position);
                self.by_handle.insert(entry.handle, position);
                *slot = Some(entry.clone());
            }
        }
    }
}

impl<Handle: Copy + Eq + Hash + Persist, T: Persist> Persist for Registry<Handle, T> {
    const LAYOUT: u64 = layout("Registry", &[Entry::<Handle, T>::LAYOUT]);

    fn encode(&self, encoder: &mut Encoder) {
        self.slots.encode(encoder);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        let mut registry = Self {
            slots: decoder.read()?,
            ..Self::default()
        };
        registry.index_slots();
        Ok(registry)
    }
}

impl<Handle, T> Default for Registry<Handle, T> {
    fn default() -> Self {
        Self {
            slots: Vec::new(),
            by_name: HashMap::new(),
            by_handle: HashMap::new(),
        }
    }
}

// These two are written out so that `clone_from` reuses memory, as it does for all other state.
impl<Handle: Clone, T: Clone> Clone for Registry<Handle, T> {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Self) {
        self.slots.clone_from(&source.slots);
        self.by_name.clone_from(&source.by_name);
        self.by_handle.clone_from(&source.by_handle);
    }
}

impl<Handle: Clone, T: Clone> Clone for Entry<Handle, T> {
    fn clone(&self) -> Self {
        Self {
            name: Arc::clone(&self.name),
            handle: self.handle.clone(),
            item: self.item.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.name.clone_from(&source.name);
        self.handle.clone_from(&source.handle);
        self.item.clone_from(&source.item);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use feelwright_math::Rng;

    use super::Registry;

    #[test]
    fn a_registry_and_its_mirror_agree_with_a_plain_list_through_adds_and_removes() {
        let mut rng = Rng::new(7);
        let mut registry = Registry::default();
        let mut mirror = Registry::default();
        let mut list = Vec::new();

        for handle in 0..2000_u32 {
            // The list grows at first, and then shrinks to nothing again and again.
            registry.push(handle.to_string().into(), handle, Arc::new(()));
            list.push(handle);
            let removals = rng.between(0.0, if handle < 500 { 1.5 } else { 3.5 }) as usize;
            for _ in 0..removals.min(list.len()) {
                let removed = list.remove((rng.between(0.0, list.len() as f32) as usize).min(list.len() - 1));
                assert!(registry.remove(removed).is_some());
                assert!(registry.named(&removed.to_string()).is_none());
            }

            mirror.mirror(&registry);
            for registry in [&registry, &mirror] {
                let handles: Vec<_> = registry.iter().map(|entry| entry.handle).collect();
                assert_eq!(handles, list);
                assert_eq!(registry.len(), list.len());
                assert!(registry.slots().len() <= 2 * list.len());
                if let Some(&first) = list.first() {
                    assert_eq!(registry.named(&first.to_string()).unwrap().handle, first);
                    assert_eq!(registry.get(first).unwrap().handle, first);
                }
            }
        }
    }
}
