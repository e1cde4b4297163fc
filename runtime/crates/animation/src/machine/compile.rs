//! Compiles a graph: checks it, resolves its names, and bakes its clips, masks and layers.
//!
//! A mistake is recorded as a finding and compiling goes on, so that a designer sees all the mistakes at once.

use std::cmp::Reverse;
use std::sync::Arc;

use feelwright_params::{Finding, Named, ParamPath, unknown_name};

use super::{
    ClipId, CompiledGraph, CompiledLayer, CompiledTransition, LeafState, MaskId, ParameterId, ParameterType,
    ScaledParameter, find_parameter,
};
use crate::{BakedClip, Graph, Parameter, Rig, Skeleton, Space};

/// A bone is small if the longest chain through it is under this share of the skeleton's size. It is meant to catch
/// fingers and leave limbs alone. Chosen by trial.
const SMALL_BONE_SHARE: f32 = 0.1;

/// A graph part of the way through being compiled.
pub(crate) struct GraphCompiler<'a> {
    pub(super) graph: &'a Graph,
    rig: &'a Rig,
    pub(super) findings: Vec<Finding>,
    /// Each clip that has been asked for. One whose settings are wrong is `None`, so that it is reported only once.
    clips: Named<Option<BakedClip>>,
    pub(super) leaves: Vec<LeafState>,
    pub(super) transitions: Vec<CompiledTransition>,
}

pub(super) fn compile(graph: &Graph, rig: &Arc<Rig>) -> Result<CompiledGraph, Vec<Finding>> {
    let mut compiler = GraphCompiler {
        graph,
        rig,
        findings: Vec::new(),
        clips: Named::default(),
        leaves: Vec::new(),
        transitions: Vec::new(),
    };

    // Parameters, masks and clip settings are checked even if nothing uses them.
    compiler.check_parameters();
    compiler.check_masks();
    for name in graph.clips.names() {
        if compiler.is_full() {
            break;
        }
        compiler.resolve_clip(name, ParamPath::new(["clips", name]));
    }

    // Compiling the layers reaches every state, transition and node, and bakes the remaining clips.
    let layers = compiler.compile_layers();
    if !compiler.findings.is_empty() {
        return Err(compiler.findings);
    }
    compiler.sort_transitions();

    // With no findings every clip was baked, so flattening leaves each at the index that its id holds.
    let skeleton = rig.skeleton();
    Ok(CompiledGraph {
        graph: graph.clone(),
        rig: Arc::clone(rig),
        layers,
        leaves: compiler.leaves,
        transitions: compiler.transitions,
        clips: compiler.clips.into_values().flatten().collect(),
        masks: graph.masks.values().map(|mask| skeleton.weigh(mask)).collect(),
        small_bones: find_small_bones(skeleton),
    })
}

/// For each joint, whether it is small. A root never is.
fn find_small_bones(skeleton: &Skeleton) -> Vec<bool> {
    let chain_lengths = skeleton.chain_lengths();
    let threshold = SMALL_BONE_SHARE * skeleton.size();
    skeleton
        .joints()
        .map(|joint| skeleton.parent(joint).is_some() && chain_lengths[joint.index()] < threshold)
        .collect()
}

impl GraphCompiler<'_> {
    /// Records a mistake in the setting at `path`.
    pub fn report(&mut self, path: ParamPath, message: impl Into<String>) {
        self.findings.push(Finding::new(path, message));
    }

    /// Passes a value on, or reports the error at `path` and gives `None`.
    pub fn check<T>(&mut self, path: ParamPath, result: Result<T, String>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(message) => {
                self.report(path, message);
                None
            }
        }
    }

    /// Whether there are as many findings as are reported, so that looking for more would be wasted.
    pub fn is_full(&self) -> bool {
        self.findings.len() >= Finding::MAX_REPORTED
    }

    /// Finds the clip that the setting at `path` names, and bakes it if this is its first use.
    pub fn resolve_clip(&mut self, name: &str, path: ParamPath) -> Option<(ClipId, &BakedClip)> {
        if self.clips.get(name).is_none() {
            match BakedClip::new(self.graph, self.rig, name) {
                Ok(clip) => self.clips.insert(name, Some(clip)),
                // There is no such clip, which is a mistake at each setting that names it.
                Err(finding) if finding.path.is_empty() => {
                    self.report(path, finding.message);
                    return None;
                }
                // The mistake is in the clip's own settings.
                Err(finding) => {
                    self.findings.push(finding);
                    self.clips.insert(name, None);
                }
            }
        }

        let id = ClipId::new(self.clips.position(name)?);
        let clip = self.clips.get(name)?.as_ref()?;
        Some((id, clip))
    }

    /// Finds the float or bool parameter that the setting at `path` names.
    pub fn resolve_number(&mut self, name: &str, path: ParamPath) -> Option<ParameterId> {
        self.check(path, find_parameter(self.graph, name, ParameterType::Number))
    }

    /// Pairs a number with the parameter that multiplies it. An empty name means that none does.
    pub fn resolve_scaled(&mut self, factor: f32, name: &str, path: ParamPath) -> Option<ScaledParameter> {
        let parameter = if name.is_empty() {
            None
        } else {
            Some(self.resolve_number(name, path)?)
        };
        Some(ScaledParameter { factor, parameter })
    }

    /// Finds the mask that the setting at `path` names. An empty name means no mask, and is no mistake.
    pub fn resolve_mask(&mut self, name: &str, path: ParamPath) -> Option<MaskId> {
        if name.is_empty() {
            return None;
        }
        let masks = &self.graph.masks;
        let index = masks
            .position(name)
            .ok_or_else(|| unknown_name("mask", name, masks.names()));
        self.check(path, index).map(MaskId::new)
    }

    fn check_parameters(&mut self) {
        for (name, parameter) in self.graph.parameters.iter() {
            if matches!(parameter, Parameter::Float { min, max, .. } if min > max) {
                self.report(ParamPath::new(["parameters", name, "min"]), "`min` is above `max`");
            }
        }
    }

    fn check_masks(&mut self) {
        // Without a model there are no bones to check the names against.
        let skeleton = self.rig.skeleton();
        if skeleton.is_empty() {
            return;
        }

        for (name, mask) in self.graph.masks.iter() {
            for branch in &mask.branches {
                if self.is_full() {
                    return;
                }
                if let Err(message) = skeleton.find(&branch.bone) {
                    self.report(ParamPath::new(["masks", name, "branches"]), message);
                }
            }
        }
    }

    fn compile_layers(&mut self) -> Vec<CompiledLayer> {
        // The graph's own state machine is the base layer, which always shows in full.
        let mut layers = vec![CompiledLayer {
            start: self
                .compile_state_machine(self.graph.scope(), &ParamPath::default(), "")
                .start,
            weight: ScaledParameter::ONE,
            additive: false,
            mask: None,
            space: Space::Local,
        }];

        for (name, layer) in self.graph.layers.iter() {
            if self.is_full() {
                break;
            }
            let path = ParamPath::new(["layers", name]);
            let start = self.compile_state_machine(layer.scope(), &path, "").start;
            let mask = self.resolve_mask(&layer.mask, path.child("mask"));
            let weight = self.resolve_scaled(layer.weight, &layer.weight_by, path.child("weight_by"));
            layers.push(CompiledLayer {
                start,
                weight: weight.unwrap_or(ScaledParameter::ONE),
                additive: layer.additive,
                mask,
                space: layer.space,
            });
        }
        layers
    }

    /// Orders each leaf's transitions: the highest priority, then the outermost machine, then the earliest in its list.
    fn sort_transitions(&mut self) {
        for leaf in &mut self.leaves {
            leaf.transitions.sort_by_key(|id| {
                let transition = &self.transitions[id.index()];
                (Reverse(transition.authored.priority), transition.path.len(), *id)
            });
        }
    }
}
