//! Read-only questions about what an animator is playing, for games and for the editor's live displays.

use feelwright_params::ParamPath;

use super::layer_state::LayerState;
use super::{Animator, BASE_LAYER};
use crate::MoveLimits;
use crate::machine::NodeId;

/// The state that a layer is playing, and the transition into it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "LayerStatus")]
#[non_exhaustive]
pub struct Playing<'a> {
    /// The name of the layer, or `None` for the base layer.
    pub layer: Option<&'a str>,
    /// The name of the state that the layer is in or is fading into, after those of the states around it: `Air/Jump`.
    pub state: &'a str,
    /// The path of the transition that is under way, and how far it has got, from 0 to 1.
    pub transition: Option<(&'a ParamPath, f32)>,
}

impl Animator {
    /// The name of the base layer's state, or `None` if the base layer has no states.
    pub fn state(&self) -> Option<&str> {
        let state = self.current.layers[BASE_LAYER].current()?;
        Some(&self.compiled.leaf(state.leaf).name)
    }

    /// What each layer that has states is playing, from the base up.
    pub fn playing(&self) -> impl Iterator<Item = Playing<'_>> {
        let layers = self.compiled.layer_names().zip(&self.current.layers);
        layers.filter_map(|(name, layer)| {
            let state = layer.current()?;
            let transition = state.transition(&self.compiled);
            Some(Playing {
                layer: name,
                state: &self.compiled.leaf(state.leaf).name,
                transition: transition.map(|transition| (&transition.path, state.fade_progress)),
            })
        })
    }

    /// What the states of all the layers that show, taken together, let the character's controller do.
    pub fn move_limits(&self) -> MoveLimits {
        let limits = self.move_limits_by_state().map(|(_, limits)| limits);
        limits.fold(MoveLimits::default(), MoveLimits::and)
    }

    /// The name and the limits of the state that each layer is in or is fading into, if that layer shows.
    #[doc(hidden)]
    pub fn move_limits_by_state(&self) -> impl Iterator<Item = (&str, MoveLimits)> {
        let layers = self.compiled.layers.iter().zip(&self.current.layers);
        layers.filter_map(|(layer, state)| {
            let leaf = self.compiled.leaf(state.current()?.leaf);
            let shows = layer.weight(&self.current.parameters) > 0.0;
            shows.then_some((leaf.name.as_str(), leaf.move_limits))
        })
    }

    /// The share of its layer that the state at a path in the graph has, from 0 to 1. It includes the states inside it.
    pub fn state_weight(&self, state: &[String]) -> f32 {
        // Blend as the poses are blended, with 1 for each leaf inside the state and 0 for each outside.
        let weight_in_layer = |layer: &LayerState| {
            let mut weight = 0.0;
            for active in &layer.stack {
                let is_inside = self.compiled.leaf(active.leaf).path.starts_with(state);
                weight += (f32::from(is_inside) - weight) * active.fade_weight(&self.compiled);
            }
            weight
        };
        self.current.layers.iter().map(weight_in_layer).sum()
    }

    /// A node's share of the pose of the state at a path, whether or not that state is playing. With `feeding`, only
    /// the wire from the node into the node of that name counts.
    #[doc(hidden)]
    pub fn node_weight(&self, state: &[String], node: &str, feeding: Option<&str>) -> f32 {
        let Some(leaf) = self.compiled.find_leaf(state) else {
            return 0.0;
        };
        let Some(authored) = self.compiled.graph.state(state) else {
            return 0.0;
        };
        let is_named = |id: NodeId, name: &str| authored.nodes.position(name) == Some(id.index());

        // A node may be reached by several paths, and its share is their sum.
        let mut total = 0.0;
        let tree = &self.compiled.leaf(leaf).tree;
        tree.visit_contributions(&self.current.parameters, &mut |contribution| {
            let is_on_wire =
                feeding.is_none_or(|name| contribution.parent.is_some_and(|parent| is_named(parent, name)));
            if is_named(contribution.node, node) && is_on_wire {
                total += contribution.weight;
            }
        });
        total
    }

    /// The path in the graph of the clip node with the most weight in the base layer's state, leaving out overlays.
    #[doc(hidden)]
    pub fn leading_clip(&self) -> Option<ParamPath> {
        let state = self.current.layers[BASE_LAYER].current()?;
        let leaf = self.compiled.leaf(state.leaf);

        let weight = |node: &NodeId| state.playheads[node.index()].primary_weight;
        let clip_nodes = leaf.tree.players().map(|(node, _)| node);
        let heaviest = clip_nodes.max_by(|one, other| weight(one).total_cmp(&weight(other)))?;

        let (name, _) = self.compiled.graph.state(&leaf.path)?.nodes.at(heaviest.index())?;
        Some(leaf.path.join(["nodes", name]))
    }
}
