//! The wires of a blend tree, and the edits that connect and disconnect them.
//!
//! A wire is not stored by itself: each input of a node holds the name of the node that feeds it.

use feelwright_params::Value;
use feelwright_runtime::animation::{Graph, Node, NodeKind, Parameter, Sample, Sample2d, State};

use super::open_tree::{OpenTree, TreeNode};
use crate::document::{Edit, ItemKind, key};
use crate::util::with;

/// The order in which a ring of a 2D blend space is filled: the four axes, then the four diagonals.
const RING_DIRECTIONS: [[f32; 2]; 8] = [
    [0.0, 1.0],
    [0.0, -1.0],
    [1.0, 0.0],
    [-1.0, 0.0],
    [1.0, 1.0],
    [-1.0, 1.0],
    [1.0, -1.0],
    [-1.0, -1.0],
];

/// A socket at which a wire can end.
#[derive(Clone, Debug, PartialEq)]
pub enum InputSocket {
    /// The socket of the output box, which takes the state's finished pose.
    StateOutput,
    /// An input of a blend node. A blend space has a spare one after its last sample, which makes a new sample.
    Node { name: String, index: usize },
}

impl InputSocket {
    pub fn new(node: TreeNode, index: usize) -> Self {
        match node {
            TreeNode::Blend(name) => Self::Node {
                name: name.to_owned(),
                index,
            },
            TreeNode::Output => Self::StateOutput,
        }
    }

    /// The box that the socket is on.
    pub fn node(&self) -> TreeNode<'_> {
        match self {
            Self::StateOutput => TreeNode::Output,
            Self::Node { name, .. } => TreeNode::Blend(name),
        }
    }

    /// The socket's place among the inputs of its box.
    pub fn index(&self) -> usize {
        match self {
            Self::StateOutput => 0,
            Self::Node { index, .. } => *index,
        }
    }
}

pub struct Wire<'a> {
    /// The name of the node whose pose the wire carries.
    pub source: &'a str,
    pub target: InputSocket,
}

/// Every wire of a state's blend tree. An input that is empty, or that names a missing node, has no wire.
pub fn wires(state: &State) -> impl Iterator<Item = Wire<'_>> {
    let between_nodes = state.nodes.iter().flat_map(|(name, node)| {
        let inputs = node.kind.inputs().into_iter().enumerate();
        inputs.map(move |(index, source)| Wire {
            source,
            target: InputSocket::new(TreeNode::Blend(name), index),
        })
    });
    let to_output = Wire {
        source: &state.output,
        target: InputSocket::StateOutput,
    };

    let candidates = between_nodes.chain([to_output]);
    candidates.filter(|wire| state.nodes.get(wire.source).is_some())
}

/// The edit that wires a node to an input, in place of any wire that the input has.
pub fn connect(tree: &OpenTree, source: &str, input: &InputSocket) -> Option<Edit> {
    let InputSocket::Node { name, index } = input else {
        return Some(set_state_output(tree, source));
    };

    let mut kind = tree.state.nodes.get(name)?.kind.clone();
    let is_spare_input = *index == kind.inputs().len();
    if is_spare_input {
        add_sample(tree.subject.graph, &mut kind, source)?;
    } else {
        *input_mut(&mut kind, *index)? = source.to_owned();
    }
    Some(set_node_kind(tree, name, &kind))
}

/// The edit that removes the wire from an input.
pub fn disconnect(tree: &OpenTree, input: &InputSocket) -> Option<Edit> {
    let InputSocket::Node { name, index } = input else {
        return Some(set_state_output(tree, ""));
    };

    let mut kind = tree.state.nodes.get(name)?.kind.clone();
    let is_spare_input = *index == kind.inputs().len();
    if is_spare_input {
        return None;
    }

    // A blend space loses the whole sample. Any other node keeps the input, empty.
    if let NodeKind::Space1d { samples, .. } = &mut kind {
        samples.remove(*index);
    } else if let NodeKind::Space2d { samples, .. } = &mut kind {
        samples.remove(*index);
    } else {
        input_mut(&mut kind, *index)?.clear();
    }
    Some(set_node_kind(tree, name, &kind))
}

fn input_mut(kind: &mut NodeKind, index: usize) -> Option<&mut String> {
    kind.inputs_mut().into_iter().nth(index)
}

fn set_state_output(tree: &OpenTree, source: &str) -> Edit {
    Edit::Set(tree.path.child(key!(State.output)), Value::Text(source.to_owned()))
}

fn set_node_kind(tree: &OpenTree, name: &str, kind: &NodeKind) -> Edit {
    let node_path = ItemKind::Node.path_in(tree.path, name);
    Edit::set(node_path.child(key!(Node.kind)), kind)
}

/// Adds a sample of a node to a blend space, at a free position. Returns `None` for any other kind of node.
fn add_sample(graph: &Graph, kind: &mut NodeKind, source: &str) -> Option<()> {
    let node = source.to_owned();
    if let NodeKind::Space1d { parameter, samples } = kind {
        let position = next_position_1d(graph.parameters.get(parameter), samples);
        samples.push(with!(Sample {
            node: node,
            at: position
        }));
        Some(())
    } else if let NodeKind::Space2d { samples, .. } = kind {
        let position = next_position_2d(samples)?;
        samples.push(with!(Sample2d {
            node: node,
            at: position
        }));
        Some(())
    } else {
        None
    }
}

/// Samples on a line go at the low end of the parameter's slider, its middle, its high end, and on in the same steps.
fn next_position_1d(parameter: Option<&Parameter>, samples: &[Sample]) -> f32 {
    let slider = if let Some(Parameter::Float { min, max, .. }) = parameter
        && min < max
    {
        *min..=*max
    } else {
        0.0..=1.0
    };

    match samples.iter().map(|sample| sample.at).reduce(f32::max) {
        Some(highest) => highest + (slider.end() - slider.start()) / 2.0,
        None => *slider.start(),
    }
}

/// Samples on a plane go at the origin, and then on ever larger square rings around it.
fn next_position_2d(samples: &[Sample2d]) -> Option<[f32; 2]> {
    for radius in 0..u8::MAX {
        for direction in RING_DIRECTIONS {
            // Adding zero turns -0 into 0.
            let position = direction.map(|component| component * f32::from(radius) + 0.0);
            if samples.iter().all(|sample| sample.at != position) {
                return Some(position);
            }
        }
    }
    None
}
