//! The box of a blend node: a title, a caption, and a row for each input socket.

use eframe::egui::{Align2, Frame, Margin, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use egui_graph::NodesCtx;
use egui_graph::node::{EdgeEvent, Node};
use feelwright_runtime::animation::NodeKind;

use super::open_tree::{OpenTree, TreeNode};
use crate::panels::graph::canvas::{self, BOX_RADIUS};
use crate::panels::graph::lens::Lens;
use crate::ui::{PanelContext, theme};

/// The height of a row of text in a box.
pub const ROW_HEIGHT: f32 = 18.0;

/// Below this zoom a row is too low for text, and the title has the whole box.
const ROW_TEXT_ZOOM: f32 = 0.7;

/// The room for a percentage at the end of the title's row.
const WEIGHT_WIDTH: f32 = 42.0;

const MARGIN: Margin = Margin::symmetric(10, 4);

/// The label of a blend space's spare input, which takes a wire to make another sample.
const NEW_SAMPLE: &str = "New sample";

/// What a box says below its title.
#[derive(Default)]
struct NodeText {
    caption: Option<String>,
    /// A label for each input socket.
    inputs: Vec<String>,
}

impl NodeText {
    fn of(tree: &OpenTree, node: TreeNode) -> Self {
        let Some(authored) = tree.authored(node) else {
            return Self::default();
        };

        match &authored.kind {
            NodeKind::Clip { clip, .. } => Self::with_fixed_inputs(format!("Plays {clip}"), &[]),
            NodeKind::Blend { parameter, .. } => {
                Self::with_fixed_inputs(driven_by("Blend", parameter), &["At 0", "At 1"])
            }
            NodeKind::Space1d { parameter, samples } => {
                let labels = samples.iter().map(|sample| format!("At {}", sample.at));
                Self::with_samples(driven_by("Blend space", parameter), labels)
            }
            NodeKind::Space2d { x, y, samples, .. } => {
                let labels = samples
                    .iter()
                    .map(|sample| format!("At {}, {}", sample.at[0], sample.at[1]));
                Self::with_samples(format!("Space by {x}, {y}"), labels)
            }
            NodeKind::Additive { weight_by, .. } => {
                Self::with_fixed_inputs(multiplied_by("Adds", weight_by), &["Base", "Addition"])
            }
            NodeKind::Mask { mask, .. } => {
                let bones = if mask.is_empty() { "all bones" } else { mask };
                Self::with_fixed_inputs(format!("Masks {bones}"), &["Base", "Overlay"])
            }
            NodeKind::Speed { rate, rate_by, .. } => {
                Self::with_fixed_inputs(multiplied_by(&format!("Speed {rate}"), rate_by), &["Input"])
            }
            // `NodeKind` is non-exhaustive. A kind that is not listed above shows only its title.
            _ => Self::default(),
        }
    }

    fn with_fixed_inputs(caption: String, labels: &[&str]) -> Self {
        Self {
            caption: Some(caption),
            inputs: labels.iter().copied().map(str::to_owned).collect(),
        }
    }

    fn with_samples(caption: String, labels: impl Iterator<Item = String>) -> Self {
        Self {
            caption: Some(caption),
            inputs: labels.chain([NEW_SAMPLE.to_owned()]).collect(),
        }
    }
}

/// The caption of a node that needs a parameter, such as "Blend by speed".
fn driven_by(operation: &str, parameter: &str) -> String {
    let parameter = if parameter.is_empty() { "nothing" } else { parameter };
    format!("{operation} by {parameter}")
}

/// The caption of a node that may be scaled by a parameter, such as "Adds × lean".
fn multiplied_by(operation: &str, parameter: &str) -> String {
    if parameter.is_empty() {
        operation.to_owned()
    } else {
        format!("{operation} × {parameter}")
    }
}

/// The width of a box's rows.
fn row_width(node: TreeNode) -> f32 {
    match node {
        TreeNode::Blend(_) => 160.0,
        TreeNode::Output => 56.0,
    }
}

/// About how large a box will be, for fitting the view before the box has been laid out.
pub fn estimated_size(tree: &OpenTree, node: TreeNode) -> Vec2 {
    // The title, the caption and the margins count as a row each.
    let rows = NodeText::of(tree, node).inputs.len() + 3;
    vec2(row_width(node) + MARGIN.sum().x, rows as f32 * ROW_HEIGHT)
}

/// Shows a box. Returns what the drag of a wire did at one of its sockets in this frame.
pub fn show(
    nodes: &mut NodesCtx,
    ui: &mut Ui,
    lens: Lens,
    context: &mut PanelContext,
    tree: &OpenTree,
    node: TreeNode,
) -> Option<EdgeEvent> {
    let text = NodeText::of(tree, node);
    let title = node.name().unwrap_or("Output");
    let width = row_width(node);

    // The output box has only the one input, and is not outlined when its state is selected.
    let colors = theme::colors();
    let widget = Node::from_id(node.id());
    let widget = match node {
        TreeNode::Blend(_) => widget.inputs(text.inputs.len()).outputs(1),
        TreeNode::Output => widget.inputs(1).outputs(0),
    };
    let outline = match node {
        TreeNode::Blend(_) => canvas::outline_color(context, &tree.path_of(node), colors.edge),
        TreeNode::Output => colors.edge,
    };
    let widget = widget
        .socket_radius(4.5)
        .socket_color(colors.text)
        .animation_time(0.0)
        .max_width(width + 24.0);
    let frame = Frame::new()
        .fill(colors.field)
        .stroke((1.5, outline))
        .corner_radius(BOX_RADIUS)
        .inner_margin(MARGIN);

    // Each socket is put level with its row.
    let response = widget.show(nodes, ui, |contents| {
        contents.framed_with(frame, |ui, sockets| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let mut add_row = || ui.allocate_space(vec2(width, ROW_HEIGHT)).1;
            let title_row = add_row();
            match node {
                TreeNode::Blend(_) => sockets.output(0, title_row),
                TreeNode::Output => sockets.input(0, title_row),
            }

            let mut rows = Vec::new();
            if let Some(caption) = &text.caption {
                rows.push((add_row(), caption, colors.faint));
            }
            for (index, label) in text.inputs.iter().enumerate() {
                let row = add_row();
                sockets.input(index, row);
                rows.push((row, label, colors.text));
            }

            let mut title_room = title_row;
            if lens.zoom < ROW_TEXT_ZOOM {
                title_room = ui.min_rect().expand(MARGIN.topf());
            } else {
                for (row, text, color) in rows {
                    lens.write(ui.painter(), text, theme::small_font(), color, row, Align2::LEFT_CENTER);
                }
                if node.name().is_some() {
                    title_room.max.x -= WEIGHT_WIDTH;
                }
            }
            lens.write(
                ui.painter(),
                title,
                theme::strong_font(),
                colors.bright,
                title_room,
                Align2::LEFT_CENTER,
            );
            if let TreeNode::Blend(name) = node {
                show_weight(ui, lens, title_row, name, tree.node_weight(name));
            }
        })
    });

    set_accessibility_label(&response, &format!("Node {title}"));
    for (index, socket) in response.sockets().inputs() {
        set_accessibility_label(socket, &format!("Input {} of {title}", index + 1));
    }
    for (_, socket) in response.sockets().outputs() {
        set_accessibility_label(socket, &format!("Output of {title}"));
    }

    // `egui_graph` selects what is held down, and so misses a tap that ends within its frame.
    let is_tapped = response.clicked() && ui.input(|input| input.pointer.primary_pressed());
    if is_tapped {
        if ui.input(|input| input.modifiers.command) {
            context.toggle(&tree.path_of(node));
        } else {
            context.select(tree.path_of(node));
        }
    }

    response.edge_event()
}

/// Shows a node's share of the pose as a percentage, at the end of a row.
fn show_weight(ui: &Ui, lens: Lens, row: Rect, name: &str, weight: f32) {
    let color = if weight > 0.0 {
        theme::colors().live
    } else {
        theme::colors().faint
    };
    let percentage = format!("{:.0}%", weight * 100.0);
    let rect = row.with_min_x(row.right() - WEIGHT_WIDTH);
    if lens.zoom >= ROW_TEXT_ZOOM {
        lens.write(
            ui.painter(),
            &percentage,
            theme::small_font(),
            color,
            rect,
            Align2::RIGHT_CENTER,
        );
    }
    let response = ui.interact(rect, ui.id().with(("weight", name)), Sense::hover());
    set_accessibility_label(&response, &format!("{name} weighs {percentage}"));
}

fn set_accessibility_label(response: &Response, label: &str) {
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
}
