//! The compiled form of a graph: checked, bound to a rig, and with indices in place of names.
//!
//! Nested state machines are flattened. Only leaf states play, and a transition out of a state that has states inside
//! it is listed on each of those.

mod compile;
mod parameters;
mod states;

use std::sync::Arc;

pub(crate) use compile::GraphCompiler;
use feelwright_math::{Digest, Link, Shared};
use feelwright_params::{Finding, ParamPath};
pub(crate) use parameters::{ParameterType, ScaledParameter, find_parameter};

use crate::blend_tree::BlendTree;
use crate::{BakedClip, Condition, Graph, MoveLimits, Rig, Skeleton, Space, Transition};

macro_rules! index_types {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Digest, Eq, Ord, PartialEq, PartialOrd)]
        pub(crate) struct $name(u32);

        impl $name {
            pub fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

index_types! {
    /// An index into the graph's parameters, and into an animator's values for them.
    ParameterId;
    /// An index into the leaf states of all layers.
    LeafId;
    /// An index into the transitions of all layers.
    TransitionId;
    /// An index into the baked clips.
    ClipId;
    /// An index into the bone masks.
    MaskId;
    /// An index into one state's nodes.
    NodeId;
}

/// A compiled animation graph: a [`Graph`] that is bound to a [`Rig`] and ready to play. Cloning is cheap.
#[derive(Clone, Debug)]
#[doc(alias = "CompiledGraph", alias = "StateMachine")]
pub struct Machine(Shared<CompiledGraph>);

impl Machine {
    /// Binds a graph's names to each other and to the rig's clips and bones, or lists all that is wrong with it.
    pub fn new(graph: &Graph, rig: &Arc<Rig>) -> Result<Self, Vec<Finding>> {
        let compiled = compile::compile(graph, rig)?;
        Ok(Self(Shared::new(compiled)))
    }

    /// The graph as it was authored.
    pub fn graph(&self) -> &Graph {
        &self.0.graph
    }

    /// The rig that the graph is bound to.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.0.rig
    }

    /// The pointer that stands for the machine when an animator is written as bytes.
    #[doc(hidden)]
    pub fn link(&self) -> Link {
        self.0.link()
    }

    pub(crate) fn compiled(&self) -> &Shared<CompiledGraph> {
        &self.0
    }
}

/// The immutable data that every animator of one machine shares.
#[derive(Debug)]
pub(crate) struct CompiledGraph {
    pub graph: Graph,
    pub rig: Arc<Rig>,
    /// The base layer, then the graph's other layers in order.
    pub layers: Vec<CompiledLayer>,
    leaves: Vec<LeafState>,
    transitions: Vec<CompiledTransition>,
    clips: Vec<BakedClip>,
    /// For each mask, the weight of each joint.
    masks: Vec<Vec<f32>>,
    /// For each joint, whether a reduced level of detail leaves it at rest.
    pub small_bones: Vec<bool>,
}

impl CompiledGraph {
    #[inline]
    pub fn skeleton(&self) -> &Skeleton {
        self.rig.skeleton()
    }

    #[inline]
    pub fn leaf(&self, leaf: LeafId) -> &LeafState {
        &self.leaves[leaf.index()]
    }

    #[inline]
    pub fn transition(&self, transition: TransitionId) -> &CompiledTransition {
        &self.transitions[transition.index()]
    }

    #[inline]
    pub fn clip(&self, clip: ClipId) -> &BakedClip {
        &self.clips[clip.index()]
    }

    /// Whether any clip that the graph plays animates a morph target.
    pub fn animates_morph_targets(&self) -> bool {
        self.clips.iter().any(BakedClip::has_morph_channels)
    }

    pub fn mask_weights(&self, mask: Option<MaskId>) -> Option<&[f32]> {
        mask.map(|mask| &self.masks[mask.index()][..])
    }

    pub fn find_leaf(&self, path: &[String]) -> Option<LeafId> {
        self.leaves
            .iter()
            .position(|leaf| leaf.path[..] == *path)
            .map(LeafId::new)
    }

    pub fn find_transition(&self, path: &ParamPath) -> Option<TransitionId> {
        self.transitions
            .iter()
            .position(|transition| transition.path == *path)
            .map(TransitionId::new)
    }

    /// The name of each of [`Self::layers`]. The base layer has none.
    pub fn layer_names(&self) -> impl Iterator<Item = Option<&str>> {
        std::iter::once(None).chain(self.graph.layers.names().map(Some))
    }
}

#[derive(Debug)]
pub(crate) struct CompiledLayer {
    /// The state that plays first, or `None` if the layer has no states.
    pub start: Option<LeafId>,
    weight: ScaledParameter,
    pub additive: bool,
    pub mask: Option<MaskId>,
    pub space: Space,
}

impl CompiledLayer {
    /// How much of the layer shows, from 0 to 1.
    #[inline]
    pub fn weight(&self, parameters: &[f32]) -> f32 {
        self.weight.evaluate(parameters, 1.0)
    }
}

/// A state with no states inside it.
#[derive(Debug)]
pub(crate) struct LeafState {
    pub path: ParamPath,
    /// The state's name after those of the states around it: `Air/Jump`.
    pub name: String,
    pub tree: BlendTree,
    /// The transitions that can leave it, in order of priority.
    pub transitions: Vec<TransitionId>,
    /// Its own limits together with those of the states around it.
    pub move_limits: MoveLimits,
}

#[derive(Debug)]
pub(crate) struct CompiledTransition {
    pub path: ParamPath,
    pub authored: Transition,
    /// The leaf at which the authored target is entered.
    pub target: LeafId,
    /// The parameter that each of the authored conditions tests, if it tests one.
    condition_parameters: Vec<Option<ParameterId>>,
}

impl CompiledTransition {
    /// Each condition, with any parameter that it tests.
    pub fn conditions(&self) -> impl Iterator<Item = (&Condition, &Option<ParameterId>)> {
        self.authored.conditions.iter().zip(&self.condition_parameters)
    }

    pub fn waits_for(&self, trigger: &str) -> bool {
        let mut conditions = self.authored.conditions.iter();
        conditions.any(|condition| matches!(condition, Condition::Fired { parameter } if parameter == trigger))
    }

    /// Clears the triggers that the transition waited for, so that each press fires only one transition.
    pub fn consume_triggers(&self, parameters: &mut [f32]) {
        for (condition, parameter) in self.conditions() {
            if let (Condition::Fired { .. }, Some(parameter)) = (condition, parameter) {
                parameters[parameter.index()] = 0.0;
            }
        }
    }
}
