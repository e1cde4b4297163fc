//! One state that is playing in a layer: its fade, its playheads, and the events and root motion that they pass.

use feelwright_math::State;

use super::inertialization::{self, InertialOffsets};
use super::sync_group::{BlendedPaces, SyncGroup, moved_by};
use super::{Influence, PassedEvent, ROUNDING_TOLERANCE, StepContext, StepOutput};
use crate::blend_tree::{BlendTree, Playhead, PoseContext, SampleTime};
use crate::machine::{CompiledGraph, CompiledLayer, CompiledTransition, LeafId, TransitionId};
use crate::pose::LayerBlend;
use crate::{Pose, PoseScratch};

#[derive(Debug, State)]
pub(super) struct ActiveState {
    pub leaf: LeafId,
    /// The transition that entered the state, until its fade is over.
    pub fading_in: Option<TransitionId>,
    /// How much of that fade's duration has passed, from 0 to 1.
    pub fade_progress: f32,
    /// The cycles that the state as a whole has played, which exit times are compared with.
    pub cycles: f64,
    /// How fast `cycles` grew in the last step.
    pub cycles_per_second: f32,
    pub sync_group: SyncGroup,
    /// A playhead for each node of the state's tree.
    pub playheads: Vec<Playhead>,
    pub inertial_offsets: InertialOffsets,
}

impl ActiveState {
    /// A state whose synced loops start at `phase`, and whose other clips start at their beginning.
    pub fn new(compiled: &CompiledGraph, leaf: LeafId, fading_in: Option<TransitionId>, phase: f64) -> Self {
        let tree = &compiled.leaf(leaf).tree;
        let mut playheads = vec![Playhead::default(); tree.node_count()];
        for (node, player) in tree.players() {
            if player.synced && player.looped {
                playheads[node.index()].cycles = compiled.clip(player.clip).cycles_at_phase(phase);
            }
        }

        Self {
            leaf,
            fading_in,
            fade_progress: 0.0,
            cycles: 0.0,
            cycles_per_second: 1.0,
            sync_group: SyncGroup::starting_at(phase),
            playheads,
            inertial_offsets: InertialOffsets::default(),
        }
    }

    /// The transition whose fade is in progress, if any.
    pub fn transition<'a>(&self, compiled: &'a CompiledGraph) -> Option<&'a CompiledTransition> {
        self.fading_in.map(|id| compiled.transition(id))
    }

    /// The state's weight against all the older states of its layer together, from 0 to 1.
    pub fn fade_weight(&self, compiled: &CompiledGraph) -> f32 {
        match self.transition(compiled) {
            Some(transition) => transition.authored.fade.target_weight(self.fade_progress),
            None => 1.0,
        }
    }

    pub fn advance_fade(&mut self, context: StepContext) {
        self.fade_progress = match self.transition(context.compiled) {
            Some(transition) => self.fade_progress + context.seconds / transition.authored.duration,
            None => 1.0,
        };

        if self.fade_progress >= 1.0 - ROUNDING_TOLERANCE {
            self.fade_progress = 1.0;
            self.fading_in = None;
            self.inertial_offsets.clear();
        }
    }

    /// Plays the state's clips on by one step, and adds the events and the root motion that they pass to `output`.
    pub fn advance(&mut self, context: StepContext, influence: Influence, output: &mut StepOutput) {
        let tree = &context.compiled.leaf(self.leaf).tree;
        tree.update_weights(context.parameters, &mut self.playheads);

        // The weights decide how fast the state and its sync group go.
        let paces = BlendedPaces::measure(context.compiled, tree, &self.playheads);
        let signed_cycles_per_second = paces.state_cycles_per_second();
        if signed_cycles_per_second < 0.0 && self.cycles == 0.0 {
            self.start_at_the_end(tree);
        }

        // An exit time counts what has been played, in either direction.
        let cycles_per_second = signed_cycles_per_second.abs();
        self.cycles += cycles_per_second * f64::from(context.seconds);
        self.cycles_per_second = cycles_per_second as f32;
        self.sync_group.advance(context, tree, &self.playheads, &paces);

        self.advance_playheads(tree, context, influence, output);
    }

    /// Winds on the clips that play once, for a state that plays backwards from its first step.
    fn start_at_the_end(&mut self, tree: &BlendTree) {
        for (node, player) in tree.players().filter(|(_, player)| !player.looped) {
            let playhead = &mut self.playheads[node.index()];
            playhead.cycles = 1.0;
            *playhead.cycles_before = 1.0;
            if player.synced {
                self.sync_group = SyncGroup::starting_at(1.0);
            }
        }
    }

    fn advance_playheads(
        &mut self,
        tree: &BlendTree,
        context: StepContext,
        influence: Influence,
        output: &mut StepOutput,
    ) {
        let mut has_markers = false;
        for (node, player) in tree.players() {
            let playhead = &mut self.playheads[node.index()];
            let clip = context.compiled.clip(player.clip);

            // A synced clip follows the group even with no weight, so that it is in step when it blends in. Any other
            // clip runs at its own rate, and waits while it has no weight.
            let cycles = if player.synced && player.looped {
                clip.cycles_at_phase(self.sync_group.phase())
            } else if player.synced {
                self.sync_group.phase()
            } else if playhead.weight > 0.0 {
                let rate = f64::from(playhead.weighted_rate / playhead.weight);
                moved_by(
                    playhead.cycles,
                    f64::from(context.seconds) * rate / f64::from(player.period),
                    player.looped,
                )
            } else {
                continue;
            };

            // A clip that has held its last pose turns back from there.
            if !player.looped && cycles < playhead.cycles {
                playhead.cycles = playhead.cycles.min(1.0).max(cycles);
                *playhead.cycles_before = playhead.cycles;
            }
            let played = playhead.cycles..cycles;
            playhead.cycles = cycles;
            has_markers |= clip.has_markers();

            // Of the synced clips only the leader gives events, or a blend of two gaits would give two for each step.
            let gives_events = !player.synced || self.sync_group.is_leader(node);
            if influence.weight > 0.0 && gives_events {
                let passed = clip.events_in(&played, player.looped).map(|event| PassedEvent {
                    clip: player.clip,
                    event,
                    weight: influence.weight * playhead.weight,
                });
                output.events.extend(passed);
            }

            // Root motion is blended with the same weights as the poses.
            if influence.gives_root_motion && playhead.primary_weight > 0.0 {
                let delta = clip.root_motion_in(&played, player.looped);
                output
                    .root_motion
                    .add_weighted(delta, influence.weight * playhead.primary_weight);
            }
        }

        if has_markers && context.seconds > 0.0 {
            self.pass_markers(context.compiled, influence, output);
        }
    }

    /// The state's pose, laid over `below` as its layer's settings say.
    pub fn evaluate(
        &self,
        layer: &CompiledLayer,
        below: Option<&Pose>,
        context: PoseContext,
        scratch: &mut PoseScratch,
    ) -> Pose {
        let compiled = context.compiled;
        let tree = &compiled.leaf(self.leaf).tree;
        let own_pose = tree.evaluate(context, SampleTime::Playheads(&self.playheads), scratch);

        let mut pose = match (below, own_pose) {
            (None, None) => scratch.copy(context.rest_pose),
            (None, Some(own_pose)) => own_pose,
            // An empty state lets the layers below show through.
            (Some(below), None) => scratch.copy(below),
            (Some(below), Some(own_pose)) => {
                let mut pose = scratch.copy(below);
                let reference = if layer.additive {
                    tree.evaluate(context, SampleTime::AdditiveReference, scratch)
                } else {
                    None
                };
                let blend = LayerBlend {
                    weight: layer.weight(context.parameters),
                    mask: compiled.mask_weights(layer.mask),
                    space: layer.space,
                };
                scratch.overlay(&mut pose, own_pose, reference, blend, compiled.skeleton());
                pose
            }
        };

        // Only an inertial fade has offsets, so this changes nothing during any other.
        if let Some(transition) = self.transition(compiled) {
            inertialization::apply(
                &self.inertial_offsets,
                self.fade_progress,
                transition.authored.duration,
                &mut pose,
            );
        }
        pose
    }
}
