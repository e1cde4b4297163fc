//! Sync groups: marker-based phase matching, which keeps the feet of blended gaits in step.
//!
//! A state's synced clips share one phase `φ`, which counts strides. Each warps that phase through its own foot markers
//! to find its playhead, so all of them land the left foot at whole phases and the right foot halfway between.
//!
//! The group's stride takes the weighted mean of the times that its clips' strides take. With primary weight `w`, play
//! rate `r`, period `T` and `n` strides in a cycle:
//!
//! ```text
//! dφ/dt = Σ wᵢ·rᵢ / Σ wᵢ·Tᵢ/nᵢ        over the synced clips
//! ```
//!
//! The state's own cycles, which exit times count, grow at `Σ wᵢ·rᵢ / Σ wᵢ·Tᵢ` over all of its clips.

use feelwright_math::Digest;

use super::StepContext;
use crate::blend_tree::{BlendTree, ClipPlayer, Playhead};
use crate::machine::{CompiledGraph, NodeId};

/// The numerator and the denominator of a blended pace.
#[derive(Default)]
struct PaceSums {
    weighted_rate: f64,
    weighted_period: f64,
}

/// How fast a state and its sync group play, with the present weights.
#[derive(Default)]
pub(super) struct BlendedPaces {
    all_clips: PaceSums,
    synced_clips: PaceSums,
}

impl BlendedPaces {
    pub fn measure(compiled: &CompiledGraph, tree: &BlendTree, playheads: &[Playhead]) -> Self {
        let mut paces = Self::default();
        for (node, player) in tree.players() {
            let playhead = playheads[node.index()];
            // A clip that is only laid over others has no say in the pace.
            if playhead.primary_weight > 0.0 {
                let weighted_rate = f64::from(playhead.primary_weight * playhead.weighted_rate / playhead.weight);
                let weighted_period = f64::from(playhead.primary_weight) * f64::from(player.period);
                paces.all_clips.weighted_rate += weighted_rate;
                paces.all_clips.weighted_period += weighted_period;

                if player.synced {
                    // A clip that plays once ignores its foot markers, and takes one stride from start to end.
                    let strides = if player.looped {
                        compiled.clip(player.clip).strides_per_cycle()
                    } else {
                        1
                    };
                    paces.synced_clips.weighted_rate += weighted_rate;
                    paces.synced_clips.weighted_period += weighted_period / strides as f64;
                }
            }
        }
        paces
    }

    /// A state with no clips plays one cycle a second, so that its exit times still come.
    pub fn state_cycles_per_second(&self) -> f64 {
        let PaceSums {
            weighted_rate,
            weighted_period,
        } = self.all_clips;
        if weighted_period > 0.0 {
            weighted_rate / weighted_period
        } else {
            1.0
        }
    }

    /// The phase stands still while no synced clip has weight.
    fn strides_in(&self, seconds: f32) -> f64 {
        let PaceSums {
            weighted_rate,
            weighted_period,
        } = self.synced_clips;
        if weighted_period > 0.0 {
            f64::from(seconds) * weighted_rate / weighted_period
        } else {
            0.0
        }
    }
}

/// A playhead after some more cycles. Going backwards, one that does not loop keeps between its clip's ends.
pub(super) fn moved_by(cycles: f64, more: f64, looped: bool) -> f64 {
    if looped || more >= 0.0 {
        cycles + more
    } else {
        (cycles.min(1.0) + more).max(0.0)
    }
}

/// What the synced clips of one playing state share.
#[derive(Clone, Copy, Debug, Digest)]
pub(super) struct SyncGroup {
    /// The strides that have been played.
    phase: f64,
    /// The clip node that gives the events for the whole group.
    leader: Option<NodeId>,
}

/// How many of a clip's events fall in the present stride.
struct StrideEvents {
    passed: i64,
    total: i64,
}

impl SyncGroup {
    pub fn starting_at(phase: f64) -> Self {
        Self { phase, leader: None }
    }

    pub fn phase(&self) -> f64 {
        self.phase
    }

    pub fn is_leader(&self, node: NodeId) -> bool {
        self.leader == Some(node)
    }

    /// Chooses the leader for this step, and then moves the phase on.
    pub fn advance(&mut self, context: StepContext, tree: &BlendTree, playheads: &[Playhead], paces: &BlendedPaces) {
        self.choose_leader(context.compiled, tree, playheads);

        let strides = paces.strides_in(context.seconds);
        let can_wrap = strides >= 0.0 || tree.players().any(|(_, player)| player.synced && player.looped);
        self.phase = moved_by(self.phase, strides, can_wrap);
    }

    /// Hands the lead to the heaviest synced clip that has events, once that can repeat or miss no event.
    fn choose_leader(&mut self, compiled: &CompiledGraph, tree: &BlendTree, playheads: &[Playhead]) {
        // Of two clips with equal weight, the earlier node wins.
        let weight = |node: NodeId| playheads[node.index()].weight;
        let heaviest = tree
            .players()
            .filter(|(node, player)| player.synced && weight(*node) > 0.0 && compiled.clip(player.clip).has_events())
            .reduce(|best, next| if weight(next.0) > weight(best.0) { next } else { best });
        let Some((heaviest_node, heaviest_player)) = heaviest else {
            self.leader = None;
            return;
        };

        // Two gaits may put the same event at different phases. Between those, one has passed it and the other has not,
        // so the handover waits. Clips with different numbers of events cannot be paired up, and hand over at once.
        if let Some((_, leader_player)) = tree.players().find(|(node, _)| self.is_leader(*node)) {
            let new = self.stride_events(compiled, heaviest_player);
            let old = self.stride_events(compiled, leader_player);
            if new.total == old.total && new.passed != old.passed {
                return;
            }
        }

        self.leader = Some(heaviest_node);
    }

    fn stride_events(&self, compiled: &CompiledGraph, player: &ClipPlayer) -> StrideEvents {
        let clip = compiled.clip(player.clip);
        let events_before = |phase: f64| clip.events_before(clip.cycles_at_phase(phase), player.looped);

        let stride_start = self.phase.floor();
        let before_stride = events_before(stride_start);
        StrideEvents {
            passed: events_before(self.phase) - before_stride,
            total: events_before(stride_start + 1.0) - before_stride,
        }
    }
}
