//! One layer's playback: a stack of states, each cross-fading in over all of those before it.
//!
//! A transition pushes its target, and an interrupted fade carries on underneath, so the pose never jumps. With `sₖ` as
//! the fade weight of state `k`, the layer's pose is `blend(… blend(pose₀, pose₁, s₁) …, poseₙ, sₙ)`, and state `k` has
//! the share `sₖ·(1 − sₖ₊₁)·…·(1 − sₙ)` of it.

use feelwright_math::State;

use super::active_state::ActiveState;
use super::inertialization::{self, InertialOffsets, MovingPose};
use super::{BASE_LAYER, Influence, StepContext, StepOutput};
use crate::blend_tree::PoseContext;
use crate::machine::{CompiledGraph, CompiledLayer, TransitionId};
use crate::{Fade, Pose, PoseScratch};

#[derive(Debug, Default, State)]
pub(super) struct LayerState {
    /// The states that are playing, oldest first. It is empty only if the layer has no states.
    pub stack: Vec<ActiveState>,
}

impl LayerState {
    /// The layer in its start state.
    pub fn new(compiled: &CompiledGraph, layer: &CompiledLayer) -> Self {
        let start = layer.start.map(|start| ActiveState::new(compiled, start, None, 0.0));
        Self {
            stack: Vec::from_iter(start),
        }
    }

    /// The state that the layer is in, or is fading into.
    pub fn current(&self) -> Option<&ActiveState> {
        self.stack.last()
    }

    /// Starts a transition's target fading in. `layers_below` is evaluated only for an inertial fade.
    pub fn enter(&mut self, id: TransitionId, layer: &CompiledLayer, layers_below: &[Self], context: StepContext) {
        let transition = context.compiled.transition(id);
        let authored = &transition.authored;

        // Only the position within the stride is kept, not the number of strides.
        let phase = match self.current() {
            Some(source) if authored.keep_phase => source.sync_group.phase().rem_euclid(1.0),
            Some(_) | None => 0.0,
        };

        // A transition that takes no time is a cut, and leaves nothing to fade.
        let fading_in = if authored.duration > 0.0 { Some(id) } else { None };
        let mut target = ActiveState::new(context.compiled, transition.target, fading_in, phase);

        // Measuring a velocity needs a step with some length. Without one, an inertial fade is a cut.
        if authored.fade == Fade::Inertial && fading_in.is_some() && context.seconds > 0.0 {
            target.inertial_offsets = self.measure_inertial_offsets(&target, layer, layers_below, context);
        }
        self.stack.push(target);
    }

    /// How the layer's pose, with any fades in progress, differs from the pose of `target` alone.
    fn measure_inertial_offsets(
        &self,
        target: &ActiveState,
        layer: &CompiledLayer,
        layers_below: &[Self],
        context: StepContext,
    ) -> InertialOffsets {
        // The offsets are part of the simulation's state, so they are measured at full detail.
        let pose_context = PoseContext::new(context.compiled, context.parameters);
        let mut scratch = PoseScratch::default();
        let below = evaluate_layers(layers_below, pose_context, &mut scratch);

        // Velocities come from playing a copy on for one step, whose events and root motion are thrown away.
        let silent = Influence {
            weight: 0.0,
            gives_root_motion: false,
            is_current: false,
        };
        let mut look_ahead = |now: &Self| {
            let mut later = now.clone();
            later.advance(context, silent, &mut StepOutput::default());
            MovingPose {
                now: now.evaluate(layer, below.as_ref(), pose_context, &mut scratch),
                later: later.evaluate(layer, below.as_ref(), pose_context, &mut scratch),
            }
        };

        let source = look_ahead(self);
        let target = look_ahead(&Self {
            stack: vec![target.clone()],
        });
        inertialization::measure(&source, &target, context.seconds)
    }

    /// Advances every fade and every state by one step, and drops the states that no longer show.
    pub fn advance(&mut self, context: StepContext, influence: Influence, output: &mut StepOutput) {
        let mut remaining_weight = influence.weight;
        let mut first_visible = 0;
        let state_count = self.stack.len();

        // From the newest state down, each takes its share of the weight that those above it have left.
        for (index, state) in self.stack.iter_mut().enumerate().rev() {
            let weight_before = state.fade_weight(context.compiled);
            state.advance_fade(context);
            let weight_after = state.fade_weight(context.compiled);

            // The share is the mean over the step, so that a fade's last step still counts for the state that it
            // leaves.
            let share = 0.5 * (weight_before + weight_after);
            let weight = remaining_weight * share;
            let is_current = influence.is_current && index + 1 == state_count;
            state.advance(
                context,
                Influence {
                    weight,
                    is_current,
                    ..influence
                },
                output,
            );
            remaining_weight *= 1.0 - share;

            // A state at full weight hides all that are older.
            if weight_after >= 1.0 {
                first_visible = first_visible.max(index);
            }
        }

        self.stack.drain(..first_visible);
    }

    /// The pose of this layer over `below`, which is the pose of the layers under it, if there are any.
    fn evaluate(
        &self,
        layer: &CompiledLayer,
        below: Option<&Pose>,
        context: PoseContext,
        scratch: &mut PoseScratch,
    ) -> Pose {
        let mut blended: Option<Pose> = None;
        for state in &self.stack {
            let weight = state.fade_weight(context.compiled);
            let evaluate_state = |scratch: &mut PoseScratch| state.evaluate(layer, below, context, scratch);
            blended = Some(match blended {
                Some(older) if weight < 1.0 => scratch.blend(|_| older, evaluate_state, weight),
                Some(_) | None => evaluate_state(scratch),
            });
        }
        blended.unwrap_or_else(|| scratch.copy(context.rest_pose))
    }
}

/// The pose of some layers from the base up, or `None` if none of them shows.
pub(super) fn evaluate_layers(states: &[LayerState], context: PoseContext, scratch: &mut PoseScratch) -> Option<Pose> {
    let mut below: Option<Pose> = None;
    for (index, (state, layer)) in states.iter().zip(&context.compiled.layers).enumerate() {
        let shows = !state.stack.is_empty() && layer.weight(context.parameters) > 0.0;
        if !shows {
            continue;
        }

        // A layer over an empty base lies over the rest pose.
        if below.is_none() && index != BASE_LAYER {
            below = Some(scratch.copy(context.rest_pose));
        }

        // The layer's result includes all that is below it, and takes its place.
        let pose = state.evaluate(layer, below.as_ref(), context, scratch);
        if let Some(covered) = below.replace(pose) {
            scratch.release(covered);
        }
    }
    below
}
