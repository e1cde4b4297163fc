//! The blend tree that is on the canvas, and what each of its boxes stands for.

use eframe::egui::Pos2;
use egui_graph::NodeId;
use feelwright_params::ParamPath;
use feelwright_runtime::animation::{Node, State};

use crate::document::ItemKind;
use crate::panels::graph::Subject;

/// A box on the canvas of a blend tree.
#[derive(Clone, Copy)]
pub enum TreeNode<'a> {
    /// The blend node that has this name.
    Blend(&'a str),
    /// The box that takes the finished pose. It stands for the state itself.
    Output,
}

impl<'a> TreeNode<'a> {
    /// The name of a blend node. The output box has none.
    pub fn name(self) -> Option<&'a str> {
        match self {
            Self::Blend(name) => Some(name),
            Self::Output => None,
        }
    }

    /// What `egui_graph` knows the box by.
    pub fn id(self) -> NodeId {
        NodeId::new(self.name())
    }
}

/// The state whose blend tree is on the canvas.
pub struct OpenTree<'a> {
    pub subject: &'a Subject<'a>,
    /// The state's path.
    pub path: &'a ParamPath,
    pub state: &'a State,
}

impl OpenTree<'_> {
    /// Every box but the output.
    pub(super) fn blend_nodes(&self) -> impl Iterator<Item = TreeNode<'_>> {
        self.state.nodes.names().map(TreeNode::Blend)
    }

    /// Every box, with the output last.
    pub(super) fn nodes(&self) -> impl Iterator<Item = TreeNode<'_>> {
        self.blend_nodes().chain([TreeNode::Output])
    }

    /// The settings of a blend node. The output box has none.
    pub(super) fn authored(&self, node: TreeNode) -> Option<&Node> {
        self.state.nodes.get(node.name()?)
    }

    /// The item that selecting a box selects.
    pub(super) fn path_of(&self, node: TreeNode) -> ParamPath {
        match node {
            TreeNode::Blend(name) => ItemKind::Node.path_in(self.path, name),
            TreeNode::Output => self.path.clone(),
        }
    }

    /// A box's stored position, which is measured from the output box.
    pub(super) fn position_of(&self, node: TreeNode) -> Pos2 {
        self.authored(node).map_or(Pos2::ZERO, |node| node.position.into())
    }

    /// A blend node's share of the state's pose, through all of its wires.
    pub(super) fn node_weight(&self, name: &str) -> f32 {
        self.wire_weight(name, TreeNode::Output)
    }

    /// The share of the state's pose that goes from a blend node to a box. All of a node's share reaches the output.
    pub(super) fn wire_weight(&self, source: &str, target: TreeNode) -> f32 {
        let Some(animator) = self.subject.animator else {
            return 0.0;
        };
        animator.node_weight(self.subject.within(self.path), source, target.name())
    }
}
