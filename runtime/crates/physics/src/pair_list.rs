//! A sorted list of what pairs of bodies have between them, in which the pairs of dormant bodies are stored apart.
//!
//! A tick walks only the live part. Which part an item is in never changes a result, so the hash is that of one sorted
//! list of them all.

use feelwright_math::{DecodeError, Decoder, Digest, Encoder, Hasher, Persist};

use crate::body::Slot;
use crate::slots::SlotLists;
use crate::sorted::merge_sorted;

/// Something that two bodies have between them.
pub(crate) trait PairItem: Copy + Digest {
    /// The two bodies, lower slot first.
    fn slots(&self) -> [Slot; 2];

    /// What the list is sorted by. It starts with the slots, and no two items have the same.
    fn sort_key(&self) -> impl Ord + use<Self>;

    /// What the item would have become in some ticks in which neither body moved.
    fn after_ticks(self, _ticks: u64) -> Self {
        self
    }
}

#[derive(Debug)]
pub(crate) struct PairList<T> {
    /// Sorted. It has every item of a live body, and may have others.
    pub live: Vec<T>,
    /// In no order, with gaps.
    dormant: Vec<Option<Dormant<T>>>,
    /// The indices of those gaps.
    gaps: Vec<u32>,
    /// Each dormant item is listed under both of its bodies, as twice its index plus the side that the body is on.
    by_body: SlotLists,
    /// The number of ticks that have been counted. Only its differences matter.
    clock: u64,
}

#[derive(Clone, Copy, Debug)]
struct Dormant<T> {
    item: T,
    /// The clock when the item became dormant.
    since: u64,
}

impl<T: PairItem> PairList<T> {
    /// Counts a tick that the dormant items have missed.
    pub fn count_tick(&mut self) {
        self.clock += 1;
    }

    /// Stores apart the items of which neither body is live.
    pub fn retire(&mut self, is_live: impl Fn(Slot) -> bool) {
        for item in self.live.extract_if(.., |item| !item.slots().into_iter().any(&is_live)) {
            let index = self.gaps.pop().unwrap_or_else(|| {
                self.dormant.push(None);
                self.dormant.len() as u32 - 1
            });
            let since = self.clock;
            self.dormant[index as usize] = Some(Dormant { item, since });
            for (side, slot) in (0..).zip(item.slots()) {
                self.by_body.insert(slot, 2 * index + side);
            }
        }
    }

    /// Brings the dormant items of some bodies back into the live list.
    pub fn revive(&mut self, slots: &[Slot], buffer: &mut Vec<T>) {
        buffer.clear();
        for &slot in slots {
            while let Some(end) = self.by_body.first(slot) {
                let index = end / 2;
                self.by_body.remove(2 * index);
                self.by_body.remove(2 * index + 1);
                self.gaps.push(index);
                if let Some(dormant) = self.dormant[index as usize].take() {
                    buffer.push(self.up_to_date(&dormant));
                }
            }
        }

        buffer.sort_unstable_by_key(T::sort_key);
        merge_sorted(&mut self.live, buffer, T::sort_key);
    }

    /// Every item, in no order.
    pub fn iter_unsorted(&self) -> impl Iterator<Item = T> {
        let dormant = self.dormant.iter().flatten().map(|dormant| self.up_to_date(dormant));
        self.live.iter().copied().chain(dormant)
    }

    /// Every item, sorted. It allocates if any is dormant.
    pub fn iter(&self) -> impl Iterator<Item = T> {
        let mut dormant: Vec<_> = self.dormant.iter().flatten().collect();
        dormant.sort_unstable_by_key(|dormant| dormant.item.sort_key());

        let mut dormant = dormant.into_iter().peekable();
        let mut live = self.live.iter().peekable();
        std::iter::from_fn(move || {
            let is_next =
                |dormant: &&Dormant<T>| live.peek().is_none_or(|live| dormant.item.sort_key() < live.sort_key());
            match dormant.next_if(is_next) {
                Some(dormant) => Some(self.up_to_date(dormant)),
                None => live.next().copied(),
            }
        })
    }

    fn up_to_date(&self, dormant: &Dormant<T>) -> T {
        dormant.item.after_ticks(self.clock - dormant.since)
    }
}

impl<T: PairItem> Digest for PairList<T> {
    fn digest(&self, hasher: &mut Hasher) {
        let len = self.live.len() + self.dormant.len() - self.gaps.len();
        (len as u64).digest(hasher);
        for item in self.iter() {
            item.digest(hasher);
        }
    }
}

/// The bytes too are those of one sorted list. Every item is live once it has been read.
impl<T: PairItem + Persist> Persist for PairList<T> {
    const LAYOUT: u64 = Vec::<T>::LAYOUT;

    fn encode(&self, encoder: &mut Encoder) {
        self.iter().collect::<Vec<_>>().encode(encoder);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self, DecodeError> {
        Ok(Self {
            live: decoder.read()?,
            ..Self::default()
        })
    }
}

impl<T> Default for PairList<T> {
    fn default() -> Self {
        Self {
            live: Vec::new(),
            dormant: Vec::new(),
            gaps: Vec::new(),
            by_body: SlotLists::default(),
            clock: 0,
        }
    }
}

impl<T: Clone> Clone for PairList<T> {
    fn clone(&self) -> Self {
        let mut clone = Self::default();
        clone.clone_from(self);
        clone
    }

    /// Reuses the buffers, as all state does.
    fn clone_from(&mut self, source: &Self) {
        let Self {
            live,
            dormant,
            gaps,
            by_body,
            clock,
        } = source;
        self.live.clone_from(live);
        self.dormant.clone_from(dormant);
        self.gaps.clone_from(gaps);
        self.by_body.clone_from(by_body);
        self.clock = *clock;
    }
}
