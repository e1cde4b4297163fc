//! A doubly linked list for each slot, in flat arrays.

use feelwright_math::{Digest, State};

use super::grow_to;
use crate::body::Slot;

/// Lists of items, such as the joints of each body. An item is a small index, and is in at most one list.
#[derive(Debug, Default, State)]
pub(crate) struct SlotLists {
    /// The first item of each slot's list.
    heads: Vec<Option<u32>>,
    /// Indexed by item. One that is in no list has none.
    links: Vec<Option<Link>>,
    item_count: u32,
}

#[derive(Clone, Copy, Debug, Digest)]
struct Link {
    owner: Slot,
    previous: Option<u32>,
    next: Option<u32>,
}

impl SlotLists {
    /// Puts an item at the front of a slot's list, and takes it out of any list that it was in.
    pub fn insert(&mut self, owner: Slot, item: u32) {
        self.remove(item);
        let next = grow_to(&mut self.heads, owner.index()).replace(item);
        if let Some(link) = self.link_mut(next) {
            link.previous = Some(item);
        }
        *grow_to(&mut self.links, item as usize) = Some(Link {
            owner,
            previous: None,
            next,
        });
        self.item_count += 1;
    }

    /// Takes an item out of its list, if it is in one.
    pub fn remove(&mut self, item: u32) {
        let Some(removed) = self.links.get_mut(item as usize).and_then(Option::take) else {
            return;
        };
        match self.link_mut(removed.previous) {
            Some(link) => link.next = removed.next,
            None => self.heads[removed.owner.index()] = removed.next,
        }
        if let Some(link) = self.link_mut(removed.next) {
            link.previous = removed.previous;
        }
        self.item_count -= 1;
    }

    #[inline]
    pub fn first(&self, owner: Slot) -> Option<u32> {
        *self.heads.get(owner.index())?
    }

    pub fn iter(&self, owner: Slot) -> impl Iterator<Item = u32> {
        std::iter::successors(self.first(owner), |&item| self.links[item as usize]?.next)
    }

    /// Whether every list is empty.
    pub fn is_empty(&self) -> bool {
        self.item_count == 0
    }

    pub fn clear(&mut self) {
        self.heads.clear();
        self.links.clear();
        self.item_count = 0;
    }

    fn link_mut(&mut self, item: Option<u32>) -> Option<&mut Link> {
        self.links[item? as usize].as_mut()
    }
}
