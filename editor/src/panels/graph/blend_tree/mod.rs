//! The canvas of a blend tree, on which nodes are boxes joined by wires. `egui_graph` lays out and drags the boxes.

mod node_box;
mod open_tree;
mod wiring;

use std::collections::HashSet;

use eframe::egui::{Rect, Stroke, Ui, Vec2};
use egui_graph::edge::{Edge, EdgeShape};
use egui_graph::node::EdgeEvent;
use egui_graph::{AutoPan, EdgesCtx, NodeId, NodesCtx, SocketKind};
use feelwright_runtime::animation::Node;
pub use node_box::ROW_HEIGHT;
pub use open_tree::OpenTree;
use open_tree::TreeNode;
use wiring::InputSocket;

use super::auto_fit::AutoFit;
use super::canvas;
use super::lens::Lens;
use crate::document::{Change, Edit, ItemKind, key};
use crate::ui::{Action, PanelContext, UiCommand, theme};

/// How near to the canvas's edge a drag starts to pan it. The default band is so wide that a socket in it slides away
/// from the wire that is brought to it.
const AUTO_PAN_MARGIN: f32 = 4.0;

/// A node has moved if it is further than this from its stored position. Positions are stored in whole points, and
/// rounding alone can put one √0.5 = 0.71 points out.
const MOVE_THRESHOLD: f32 = 0.75;

/// What the canvas of a blend tree remembers between frames.
#[derive(Default)]
pub struct TreeView {
    view: egui_graph::View,
    auto_fit: AutoFit,
    /// Where the output box is on the canvas. Stored positions are measured from here.
    origin: Vec2,
    /// The socket from which a wire was last dragged.
    wire_start: Option<Socket>,
    /// The input at which the selected wire ends. An input has at most one wire.
    selected_wire: Option<InputSocket>,
}

/// A socket at either end of a wire.
#[derive(Clone)]
enum Socket {
    /// The output of the node that has this name.
    Output(String),
    Input(InputSocket),
}

impl Socket {
    fn new(node: TreeNode, kind: SocketKind, index: usize) -> Self {
        match kind {
            SocketKind::Output => Self::Output(node.name().unwrap_or_default().to_owned()),
            SocketKind::Input => Self::Input(InputSocket::new(node, index)),
        }
    }
}

impl TreeView {
    /// A view that fits itself to the tree once an edit that has just been asked for has been applied.
    pub fn fitting_after_edit() -> Self {
        Self {
            auto_fit: AutoFit::after_edit(),
            ..Self::default()
        }
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext, tree: &OpenTree) {
        self.load_positions(tree);
        let screen_rect = ui.available_rect_before_wrap();
        ui.painter().rect_filled(screen_rect, 0, theme::colors().deep);

        // The view is taken out while the widget has it, so that its contents can borrow the rest of `self`.
        let mut view = std::mem::take(&mut self.view);
        let shown = graph_widget(context, tree).show(&mut view, ui, |ui, contents| {
            canvas::show_comments(ui, context, tree.path, &tree.state.comments, self.origin);
            let contents = contents.nodes(ui, |nodes, ui| self.show_nodes(nodes, ui, context, tree));
            contents.edges(ui, |edges, ui| self.show_wires(edges, ui, tree));
        });
        self.view = view;

        // Turn what the designer did on the canvas into actions.
        if let Some(selected_ids) = &shown.selection_changed {
            select_nodes(context, tree, selected_ids);
        }
        if ui.input(|input| input.pointer.primary_down()) {
            self.store_positions(context, tree);
        }
        self.delete_wire_on_key(ui, context, tree);
        let node_list = ItemKind::Node.slot_in(tree.path);
        canvas::offer_additions(&shown.response, screen_rect, context, &node_list, self.origin);
    }

    /// Puts the boxes where the document has them, and fits the view if it needs that.
    fn load_positions(&mut self, tree: &OpenTree) {
        let origin = self.origin;
        let position = |node| tree.position_of(node) + origin;
        self.view.layout = tree.nodes().map(|node| (node.id(), position(node))).collect();

        let rects = tree
            .nodes()
            .map(|node| Rect::from_min_size(position(node), node_box::estimated_size(tree, node)));
        self.auto_fit.update(&mut self.view.scene_rect, rects);
    }

    /// Asks to store the positions of the nodes that have been dragged.
    ///
    /// The output box has no stored position, so dragging it moves every node the other way in the document.
    fn store_positions(&mut self, context: &mut PanelContext, tree: &OpenTree) {
        let layout = &self.view.layout;
        let drawn_position = |node: TreeNode| layout.get(&node.id()).copied().unwrap_or_default();
        self.origin = drawn_position(TreeNode::Output).round().to_vec2();

        let mut edits = Vec::new();
        for node in tree.blend_nodes() {
            let position = drawn_position(node) - self.origin;
            if position.distance(tree.position_of(node)) > MOVE_THRESHOLD {
                let field = tree.path_of(node).child(key!(Node.position));
                edits.push(Edit::set(field, &<[f32; 2]>::from(position.round())));
            }
        }

        if !edits.is_empty() {
            context.request(Action::Change(Change {
                label: "Move a node".to_owned(),
                edits,
            }));
        }
    }

    /// Removes the selected wire when a key for deleting is pressed.
    fn delete_wire_on_key(&mut self, ui: &Ui, context: &mut PanelContext, tree: &OpenTree) {
        if ui.ctx().text_edit_focused() || self.selected_wire.is_none() {
            return;
        }

        // The key is consumed, so that the same press does not delete the selected node too.
        let shortcuts = UiCommand::Delete.shortcuts();
        let delete_pressed = ui.input_mut(|input| shortcuts.iter().any(|keys| input.consume_shortcut(keys)));
        if delete_pressed
            && let Some(input) = self.selected_wire.take()
            && let Some(edit) = wiring::disconnect(tree, &input)
        {
            context.edit("Unplug a wire", edit);
        }
    }

    /// Shows every box, and connects the sockets that a wire is dragged between.
    fn show_nodes(&mut self, nodes: &mut NodesCtx, ui: &mut Ui, context: &mut PanelContext, tree: &OpenTree) {
        let lens = Lens::of(ui);
        for node in tree.nodes() {
            let event = node_box::show(nodes, ui, lens, context, tree, node);
            if let Some(EdgeEvent::Started { kind, index }) = event {
                self.wire_start = Some(Socket::new(node, kind, index));
            } else if let Some(EdgeEvent::Ended { kind, index }) = event
                && let Some(start) = &self.wire_start
            {
                connect_sockets(context, tree, start, &Socket::new(node, kind, index));
            }
        }
    }

    fn show_wires(&mut self, edges: &mut EdgesCtx, ui: &mut Ui, tree: &OpenTree) {
        let colors = theme::colors();
        let mut selected_wire = None;

        for wire in wiring::wires(tree.state) {
            let target = wire.target.node();

            // A wire is thicker and brighter the more of the pose it carries. The square root lets a small share show.
            let weight = tree.wire_weight(wire.source, target);
            let stroke = Stroke::new(
                1.5 + 2.5 * weight,
                colors.edge.lerp_to_gamma(colors.live, weight.sqrt()),
            );

            let from = (TreeNode::Blend(wire.source).id(), 0);
            let to = (target.id(), wire.target.index());
            let mut is_selected = self.selected_wire.as_ref() == Some(&wire.target);
            let is_deleted = Edge::new(from, to, &mut is_selected)
                .stroke(stroke)
                .hovered_stroke(Stroke::new(3.0, colors.text))
                .selected_stroke(Stroke::new(3.0, colors.accent))
                .show(edges, ui)
                .deleted();

            // A wire that the widget calls deleted stays selected, for `delete_wire_on_key` to remove.
            if selected_wire.is_none() && (is_selected || is_deleted) {
                selected_wire = Some(wire.target);
            }
        }
        self.selected_wire = selected_wire;

        if let Some(dragged_wire) = edges.in_progress(ui) {
            dragged_wire.show_styled(ui, Some(Stroke::new(2.0, colors.accent)), EdgeShape::default());
        }
    }
}

/// The `egui_graph` widget for a tree, with the editor's selection handed to it.
fn graph_widget(context: &PanelContext, tree: &OpenTree) -> egui_graph::Graph {
    let selected = tree
        .nodes()
        .filter(|node| context.selection.contains(&tree.path_of(*node)));
    let auto_pan = AutoPan {
        margin: AUTO_PAN_MARGIN,
        ..AutoPan::default()
    };

    egui_graph::Graph::new(tree.path)
        .selected_nodes(selected.map(TreeNode::id).collect())
        .zoom_range(canvas::ZOOM_RANGE)
        .snap(None)
        .auto_pan(Some(auto_pan))
        .dot_grid(false)
        .background(false)
}

/// Makes the widget's selection the editor's. With no blend node in it, the state itself is selected.
fn select_nodes(context: &mut PanelContext, tree: &OpenTree, selected_ids: &HashSet<NodeId>) {
    let selected = tree.blend_nodes().filter(|node| selected_ids.contains(&node.id()));
    let mut paths: Vec<_> = selected.map(|node| tree.path_of(node)).collect();
    if paths.is_empty() {
        paths.push(tree.path.clone());
    }
    context.request(Action::Select(paths));
}

/// Asks for a wire between an output and an input, whichever of them the drag began at.
fn connect_sockets(context: &mut PanelContext, tree: &OpenTree, start: &Socket, end: &Socket) {
    match (start, end) {
        (Socket::Output(source), Socket::Input(input)) | (Socket::Input(input), Socket::Output(source)) => {
            if let Some(edit) = wiring::connect(tree, source, input) {
                context.edit(format!("Wire {source}"), edit);
            }
        }
        (Socket::Output(_), Socket::Output(_)) | (Socket::Input(_), Socket::Input(_)) => {}
    }
}
