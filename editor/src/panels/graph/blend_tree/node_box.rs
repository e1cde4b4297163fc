//! The box of a blend node: a title, a caption, and a row for each input socket.

use eframe::egui::{Frame, Label, Margin, Rect, Response, RichText, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use egui_graph::NodesCtx;
use egui_graph::node::{EdgeEvent, Node};
use feelwright_runtime::animation::NodeKind;

use super::open_tree::{OpenTree, TreeNode};
use crate::panels::graph::canvas::{self, BOX_RADIUS};
use crate::ui::{PanelContext, theme, widgets};

/// The height of a row of text in a box.
pub const ROW_HEIGHT: f32 = 18.0;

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
            let title_row = show_row(ui, width, theme::strong(title), |ui| {
                if let TreeNode::Blend(name) = node {
                    show_weight(ui, name, tree.node_weight(name));
                }
            });
            match node {
                TreeNode::Blend(_) => sockets.output(0, title_row),
                TreeNode::Output => sockets.input(0, title_row),
            }

            if let Some(caption) = &text.caption {
                show_row(ui, width, theme::faint(caption).small(), |_| {});
            }
            for (index, label) in text.inputs.iter().enumerate() {
                let row = show_row(ui, width, RichText::new(label).small(), |_| {});
                sockets.input(index, row);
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

/// Shows a row of text, which is cut short to leave room for what `trailing` adds on the right. Returns its rectangle.
fn show_row(ui: &mut Ui, width: f32, text: RichText, trailing: impl FnOnce(&mut Ui)) -> Rect {
    let (_, rect) = ui.allocate_space(vec2(width, ROW_HEIGHT));
    widgets::from_right(&mut widgets::strip(ui, rect), |ui| {
        trailing(ui);
        widgets::strip(ui, ui.available_rect_before_wrap()).add(Label::new(text).truncate());
    });
    rect
}

/// Shows a node's share of the pose as a percentage.
fn show_weight(ui: &mut Ui, name: &str, weight: f32) {
    let color = if weight > 0.0 {
        theme::colors().live
    } else {
        theme::colors().faint
    };
    let percentage = format!("{:.0}%", weight * 100.0);
    let response = ui.label(RichText::new(&percentage).small().color(color));
    widgets::named(response, &format!("{name} weighs {percentage}"));
}

fn set_accessibility_label(response: &Response, label: &str) {
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
}
