//! The tree broad phase. Each body has a box with room to move in, and is only looked up again when it leaves that.

use super::Proxy;
use super::tree::{NodeId, Tree};
use crate::body::Slot;
use crate::bounds::Bounds;
use crate::parallel::Parallelism;

/// Around each body, in metres.
const ROOM: f32 = 0.1;
/// And ahead of it, in ticks of its travel.
const AHEAD: f32 = 4.0;

#[derive(Debug, Default)]
pub(super) struct Margins {
    tree: Tree<Slot>,
    /// By slot, each with its roomy box.
    leaves: Vec<Option<(NodeId, Bounds)>>,
    /// By slot: whether its leaf changed in this tick.
    moved: Vec<bool>,
    /// The pairs whose roomy boxes overlap, in order.
    near: Vec<[Slot; 2]>,
    /// The slots that have moved, and the pairs that they are found in.
    movers: Vec<Slot>,
    new: Vec<[Slot; 2]>,
    parts: Vec<Vec<[Slot; 2]>>,
}

impl Margins {
    /// It checks itself against the proxies, so it needs no word of a body's removal or of a restored snapshot.
    pub fn find_pairs(&mut self, proxies: &[Option<Proxy>], pairs: &mut Vec<[Slot; 2]>, parallel: Parallelism) {
        self.find_movers(proxies, parallel);
        let Self {
            tree,
            leaves,
            moved,
            movers,
            near,
            new,
            parts,
        } = self;
        // Only one thread can change the tree, so another sees to the pairs that are known.
        let find_new = || {
            for &slot in &*movers {
                let (leaf, proxy) = (&mut leaves[slot.index()], proxies.get(slot.index()).copied().flatten());
                leaf.iter().for_each(|(leaf, _)| tree.remove(*leaf));
                let room = proxy.map(|proxy| proxy.bounds.grown(ROOM).swept(proxy.travel * AHEAD));
                *leaf = room.map(|room| (tree.insert(slot, room), room));
            }
            let look_up = |range, found: &mut Vec<_>| {
                found.clear();
                let movers: &[Slot] = &movers[range];
                for (slot, room) in movers.iter().filter_map(|slot| Some((*slot, leaves[slot.index()]?.1))) {
                    // Of two that both moved, the lower finds the pair.
                    let note = |other: Slot| {
                        found
                            .extend((slot < other || !moved[other.index()]).then(|| [slot.min(other), slot.max(other)]))
                    };
                    tree.visit(|bounds| bounds.overlaps(&room), note);
                }
            };
            new.clear();
            parallel
                .for_each_range(movers.len(), 32, parts, look_up)
                .iter()
                .for_each(|part| new.extend_from_slice(part));
            new.sort_unstable_by_key(|[Slot(a), Slot(b)]| u64::from(*a) << 32 | u64::from(*b));
        };
        let meets = |[a, b]: [Slot; 2]| match (&proxies[a.index()], &proxies[b.index()]) {
            (Some(a), Some(b)) => a.meets(b),
            _ => false,
        };
        let sift_known = || {
            if !movers.is_empty() {
                near.retain(|[a, b]| !(moved[a.index()] | moved[b.index()]));
            }
            // Each is written, and kept by counting it, since which ones meet is too random to branch on.
            pairs.resize(near.len(), Default::default());
            let mut count = 0;
            for &pair in &*near {
                pairs[count] = pair;
                count += usize::from(meets(pair));
            }
            pairs.truncate(count);
        };
        parallel.join(find_new, sift_known);
        let met = &mut parts[0];
        met.clear();
        met.extend(new.iter().filter(|pair| meets(**pair)));
        parallel.join(|| merge(pairs, met), || merge(near, new));
    }

    fn find_movers(&mut self, proxies: &[Option<Proxy>], parallel: Parallelism) {
        let Self {
            leaves, moved, movers, ..
        } = self;
        leaves.resize(leaves.len().max(proxies.len()), None);
        moved.resize(leaves.len(), false);
        parallel.for_each_chunk(moved, 512, |first, part| {
            for (place, moved) in (first..).zip(part) {
                *moved = match (&leaves[place], proxies.get(place).and_then(Option::as_ref)) {
                    (Some((_, room)), Some(proxy)) => {
                        !room.contains(&proxy.bounds)
                            || !proxy
                                .bounds
                                .grown(4.0 * ROOM + 2.0 * AHEAD * proxy.travel.length())
                                .contains(room)
                    }
                    (room, proxy) => room.is_some() || proxy.is_some(),
                };
            }
        });
        movers.clear();
        movers.extend(
            (0..)
                .map(Slot)
                .zip(&*moved)
                .filter_map(|(slot, moved)| moved.then_some(slot)),
        );
    }
}

/// Adds some pairs to others, both in order. From the back, so that each moves once.
fn merge(all: &mut Vec<[Slot; 2]>, new: &[[Slot; 2]]) {
    let mut old = all.len();
    all.resize(old + new.len(), Default::default());
    for (before, pair) in new.iter().enumerate().rev() {
        let place = all[..old].iter().rposition(|it| it < pair).map_or(0, |it| it + 1);
        all.copy_within(place..old, place + before + 1);
        (all[place + before], old) = (*pair, place);
    }
}
