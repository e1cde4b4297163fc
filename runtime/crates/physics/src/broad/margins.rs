//! The tree broad phase. Each body has a box with room to move in, and is only looked up again when it leaves that.

use super::Proxy;
use super::tree::{NodeId, Tree};
use crate::body::Slot;
use crate::crew::Crew;

/// Around each body, in metres.
const ROOM: f32 = 0.1;
/// And ahead of it, in ticks of its travel.
const AHEAD: f32 = 4.0;

#[derive(Debug, Default)]
pub(super) struct Margins {
    tree: Tree<Slot>,
    /// By slot.
    leaves: Vec<Option<NodeId>>,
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
    pub fn find_pairs(&mut self, proxies: &[Option<Proxy>], pairs: &mut Vec<[Slot; 2]>, crew: Crew) {
        self.refit(proxies);
        if !self.movers.is_empty() {
            self.look_up_movers(crew);
        }
        let parts = crew.split((self.near.len(), 2048), &mut self.parts, |range, found| {
            // Each is written, and kept by counting it, since which ones meet is too random to branch on.
            found.resize(range.len(), Default::default());
            let mut count = 0;
            for &pair in &self.near[range] {
                let (Some(a), Some(b)) = (&proxies[pair[0].index()], &proxies[pair[1].index()]) else { continue };
                found[count] = pair;
                count += usize::from(a.meets(b));
            }
            found.truncate(count);
        });
        parts.iter().for_each(|part| pairs.extend_from_slice(part));
    }

    fn refit(&mut self, proxies: &[Option<Proxy>]) {
        let Self { tree, leaves, moved, movers, .. } = self;
        leaves.resize(leaves.len().max(proxies.len()), None);
        moved.clear();
        movers.clear();
        for (slot, leaf) in (0..).map(Slot).zip(leaves) {
            let proxy = proxies.get(slot.index()).copied().flatten();
            let fits = match (leaf.map(|leaf| tree.bounds(leaf)), proxy) {
                (Some(room), Some(proxy)) => {
                    room.contains(&proxy.bounds)
                        && proxy.bounds.grown(4.0 * ROOM + 2.0 * AHEAD * proxy.travel.length()).contains(&room)
                }
                (room, proxy) => room.is_none() && proxy.is_none(),
            };
            moved.push(!fits);
            if !fits {
                movers.push(slot);
                leaf.iter().for_each(|leaf| tree.remove(*leaf));
                *leaf = proxy.map(|proxy| tree.insert(slot, proxy.bounds.grown(ROOM).swept(proxy.travel * AHEAD)));
            }
        }
    }

    fn look_up_movers(&mut self, crew: Crew) {
        let Self { tree, leaves, moved, movers, near, new, parts } = self;
        let look_up = |range, found: &mut Vec<_>| {
            found.clear();
            let movers: &[Slot] = &movers[range];
            for (slot, room) in movers.iter().filter_map(|slot| Some((*slot, tree.bounds(leaves[slot.index()]?)))) {
                // Of two that both moved, the lower finds the pair.
                let note = |other: Slot| {
                    found.extend((slot < other || !moved[other.index()]).then(|| [slot.min(other), slot.max(other)]))
                };
                tree.visit(|bounds| bounds.overlaps(&room), note);
            }
        };
        crew.both(
            || {
                crew.split((movers.len(), 32), parts, look_up).iter().for_each(|part| new.extend_from_slice(part));
                new.sort_unstable_by_key(|[Slot(a), Slot(b)]| u64::from(*a) << 32 | u64::from(*b));
            },
            || near.retain(|[a, b]| !(moved[a.index()] | moved[b.index()])),
        );
        // Merged from the back, so that each moves once.
        let mut old = near.len();
        near.resize(old + new.len(), Default::default());
        while let Some(pair) = new.pop() {
            let place = near[..old].iter().rposition(|it| *it < pair).map_or(0, |it| it + 1);
            near.copy_within(place..old, place + new.len() + 1);
            (near[place + new.len()], old) = (pair, place);
        }
    }
}
