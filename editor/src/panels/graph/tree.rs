//! A blend tree as wired nodes.

use eframe::egui::{
    self, Frame, Key, Label, Modifiers, Pos2, Rect, RichText, Stroke, Ui, Vec2, WidgetInfo, WidgetType, vec2,
};
use egui_graph::edge::{Edge, EdgeShape};
use egui_graph::node::{EdgeEvent, Node};
use egui_graph::{EdgesCtx, NodeId, NodesCtx, SocketKind};
use feelwright_params::ParamPath;
use feelwright_runtime::animation::{NodeKind, State};

use super::Subject;
use super::canvas::{self, Framing, ZOOM, outline};
use super::wiring::{Inlet, plug, wires};
use crate::document::{Change, Edit};
use crate::ui::{Action, PanelContext, theme, widgets};

const WIDTH: f32 = 160.0;
const OUTPUT_WIDTH: f32 = 56.0;
const LINE: f32 = 18.0;

#[derive(Default)]
pub struct TreeView {
    view: egui_graph::View,
    framing: Framing,
    /// Where the output is on the canvas. The file places nodes relative to it.
    origin: Vec2,
    /// The socket that a wire is being drawn from.
    drawing: Option<Socket>,
    selected_wire: Option<Inlet>,
}

#[derive(Clone)]
enum Socket {
    Out(String),
    In(Inlet),
}

/// The state that is open.
struct Tree<'a> {
    subject: &'a Subject<'a>,
    path: &'a ParamPath,
    state: &'a State,
}

impl Tree<'_> {
    /// A node's share of the state's pose: through its wire to one node, or in all.
    fn weight(&self, node: &str, feeding: Option<&str>) -> f32 {
        self.subject.animator.map_or(0.0, |animator| {
            animator.node_weight(self.subject.within(self.path), node, feeding)
        })
    }

    /// `None` is the output, which stands for the state.
    fn path_of(&self, node: Option<&str>) -> ParamPath {
        node.map_or_else(|| self.path.clone(), |node| self.path.join(["nodes", node]))
    }

    fn nodes(&self) -> impl Iterator<Item = Option<&str>> {
        self.state.nodes.names().map(Some).chain([None])
    }

    fn position(&self, node: Option<&str>) -> Pos2 {
        node.and_then(|node| self.state.nodes.get(node))
            .map_or(Pos2::ZERO, |node| node.position.into())
    }

    /// What a node says under its title, then a line for each input.
    fn lines(&self, node: Option<&str>) -> (Option<String>, Vec<String>) {
        let by = |what: &str, parameter: &str| {
            Some(format!(
                "{what} by {}",
                if parameter.is_empty() { "nothing" } else { parameter }
            ))
        };
        let times = |what: &str, parameter: &str| {
            Some(if parameter.is_empty() {
                what.to_owned()
            } else {
                format!("{what} × {parameter}")
            })
        };
        match node.and_then(|node| self.state.nodes.get(node)).map(|node| &node.kind) {
            Some(NodeKind::Clip { clip, .. }) => (Some(format!("Plays {clip}")), Vec::new()),
            Some(NodeKind::Blend { parameter, .. }) => (by("Blend", parameter), vec!["At 0".into(), "At 1".into()]),
            Some(NodeKind::Space1d { parameter, samples }) => (
                by("Blend space", parameter),
                samples
                    .iter()
                    .map(|it| format!("At {}", it.at))
                    .chain(["New sample".into()])
                    .collect(),
            ),
            Some(NodeKind::Space2d { x, y, samples, .. }) => {
                let lines = samples
                    .iter()
                    .map(|it| format!("At {}, {}", it.at[0], it.at[1]))
                    .chain(["New sample".into()]);
                (by("Space", &format!("{x}, {y}")), lines.collect())
            }
            Some(NodeKind::Additive { weight_by, .. }) => {
                (times("Adds", weight_by), vec!["Base".into(), "Addition".into()])
            }
            Some(NodeKind::Mask { mask, .. }) => (
                Some(format!("Masks {}", if mask.is_empty() { "all bones" } else { mask })),
                vec!["Base".into(), "Overlay".into()],
            ),
            Some(NodeKind::Speed { rate, rate_by, .. }) => {
                (times(&format!("Speed {rate}"), rate_by), vec!["Input".into()])
            }
            _ => (None, Vec::new()),
        }
    }
}

impl TreeView {
    /// One that frames the tree after the next edit.
    pub fn refitting() -> Self {
        let mut made = Self::default();
        made.framing.wait = 1;
        made
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        context: &mut PanelContext,
        subject: &Subject,
        path: &ParamPath,
        state: &State,
    ) {
        let tree = &Tree { subject, path, state };
        self.view.layout = tree
            .nodes()
            .map(|node| (NodeId::new(node), tree.position(node) + self.origin))
            .collect();
        let extent = |node: Option<&str>| {
            let size = vec2(
                node.map_or(OUTPUT_WIDTH, |_| WIDTH) + 20.0,
                (tree.lines(node).1.len() + 3) as f32 * LINE,
            );
            Rect::from_min_size(tree.position(node) + self.origin, size)
        };
        self.framing.apply(&mut self.view.scene_rect, tree.nodes().map(extent));
        let selected = tree
            .nodes()
            .filter(|node| context.selection.contains(&tree.path_of(*node)))
            .map(NodeId::new)
            .collect();
        let graph = egui_graph::Graph::new(path)
            .selected_nodes(selected)
            .zoom_range(ZOOM)
            .snap(None)
            // The default band is so wide that a socket in it slides away from the wire that is brought to it.
            .auto_pan(Some(egui_graph::AutoPan {
                margin: 4.0,
                ..Default::default()
            }))
            .dot_grid(false)
            .background(false);
        let outer = ui.available_rect_before_wrap();
        ui.painter().rect_filled(outer, 0, theme::colors().deep);
        let mut view = std::mem::take(&mut self.view);
        let canvas = graph.show(&mut view, ui, |ui, show| {
            canvas::comments(ui, context, path, &state.comments, self.origin);
            let show = show.nodes(ui, |ctx, ui| self.nodes(ctx, ui, context, tree));
            show.edges(ui, |ctx, ui| self.wires(ctx, ui, tree));
        });
        self.view = view;
        if let Some(chosen) = canvas.selection_changed {
            let nodes: Vec<_> = state
                .nodes
                .names()
                .map(Some)
                .filter(|it| chosen.contains(&NodeId::new(it)))
                .map(|it| tree.path_of(it))
                .collect();
            context.request(Action::Select(if nodes.is_empty() {
                vec![path.clone()]
            } else {
                nodes
            }));
        }
        if ui.input(|input| input.pointer.primary_down()) {
            self.note_moves(context, tree);
        }
        // Taken here, so that the same press does not delete the selected node too.
        if !ui.ctx().text_edit_focused()
            && let Some(inlet) = self
                .selected_wire
                .take_if(|_| ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Delete)))
        {
            plug(subject.graph, state, path, &inlet, None)
                .into_iter()
                .for_each(|edit| context.edit("Unplug a wire", edit));
        }
        canvas::additions(&canvas.response, outer, context, &path.child("nodes"), self.origin);
    }

    /// Moving the output is moving everything else the other way.
    fn note_moves(&mut self, context: &mut PanelContext, tree: &Tree) {
        let drawn = |node: Option<&str>| self.view.layout.get(&NodeId::new(node)).copied().unwrap_or_default();
        let origin = drawn(None).round().to_vec2();
        let moved = tree.state.nodes.names().filter_map(|name| {
            let position = drawn(Some(name)) - origin;
            let path = tree.path_of(Some(name)).child("position");
            (position.distance(tree.position(Some(name))) > 0.75)
                .then(|| Edit::set(path, &<[f32; 2]>::from(position.round())))
        });
        let edits: Vec<_> = moved.collect();
        self.origin = origin;
        context.requests.actions.extend((!edits.is_empty()).then(|| {
            Action::Change(Change {
                label: "Move a node".to_owned(),
                edits,
            })
        }));
    }

    fn nodes(&mut self, ctx: &mut NodesCtx, ui: &mut Ui, context: &mut PanelContext, tree: &Tree) {
        for name in tree.nodes() {
            let socket = |kind, index| match (kind, name) {
                (SocketKind::Output, _) => Socket::Out(name.unwrap_or_default().to_owned()),
                (SocketKind::Input, Some(name)) => Socket::In(Inlet::Node(name.to_owned(), index)),
                (SocketKind::Input, None) => Socket::In(Inlet::Output),
            };
            match (node(ctx, ui, context, tree, name), self.drawing.clone()) {
                (Some(EdgeEvent::Started { kind, index }), _) => self.drawing = Some(socket(kind, index)),
                (Some(EdgeEvent::Ended { kind, index }), Some(start)) => {
                    if let (Socket::Out(source), Socket::In(inlet)) | (Socket::In(inlet), Socket::Out(source)) =
                        (start, socket(kind, index))
                    {
                        let edit = plug(tree.subject.graph, tree.state, tree.path, &inlet, Some(&source));
                        edit.into_iter()
                            .for_each(|edit| context.edit(format!("Wire {source}"), edit));
                    }
                }
                _ => {}
            }
        }
    }

    fn wires(&mut self, ctx: &mut EdgesCtx, ui: &mut Ui, tree: &Tree) {
        let mut chosen = None;
        for (source, inlet) in wires(tree.state) {
            let (target, input) = match &inlet {
                Inlet::Node(target, input) => (Some(target.as_str()), *input),
                Inlet::Output => (None, 0),
            };
            let (weight, mut selected) = (tree.weight(source, target), self.selected_wire.as_ref() == Some(&inlet));
            let stroke = Stroke::new(
                1.5 + 2.5 * weight,
                theme::colors().edge.lerp_to_gamma(theme::colors().live, weight.sqrt()),
            );
            let edge = Edge::new(
                (NodeId::new(Some(source)), 0),
                (NodeId::new(target), input),
                &mut selected,
            )
            .stroke(stroke);
            let edge = edge
                .hovered_stroke(Stroke::new(3.0, theme::colors().text))
                .selected_stroke(Stroke::new(3.0, theme::colors().accent));
            let deleted = edge.show(ctx, ui).deleted();
            chosen = chosen.or((selected || deleted).then_some(inlet));
        }
        self.selected_wire = chosen;
        if let Some(wire) = ctx.in_progress(ui) {
            wire.show_styled(ui, Some(Stroke::new(2.0, theme::colors().accent)), EdgeShape::default());
        }
    }
}

fn node(
    ctx: &mut NodesCtx,
    ui: &mut Ui,
    context: &mut PanelContext,
    tree: &Tree,
    name: Option<&str>,
) -> Option<EdgeEvent> {
    let ((caption, inputs), title) = (tree.lines(name), name.unwrap_or("Output"));
    let color = name.map_or(theme::colors().edge, |_| {
        outline(context, &tree.path_of(name), theme::colors().edge)
    });
    let frame = Frame::new()
        .fill(theme::colors().field)
        .stroke((1.5, color))
        .corner_radius(6)
        .inner_margin(egui::Margin::symmetric(10, 4));
    let width = name.map_or(OUTPUT_WIDTH, |_| WIDTH);
    let node = Node::from_id(NodeId::new(name))
        .inputs(name.map_or(1, |_| inputs.len()))
        .outputs(name.iter().len());
    let node = node
        .socket_radius(4.5)
        .socket_color(theme::colors().text)
        .animation_time(0.0)
        .max_width(width + 24.0);
    let response = node.show(ctx, ui, |node| {
        node.framed_with(frame, |ui, sockets| {
            ui.spacing_mut().item_spacing.y = 0.0;
            let line = |ui: &mut Ui, text: RichText, weight: Option<f32>| {
                let (_, rect) = ui.allocate_space(vec2(width, LINE));
                widgets::from_right(&mut widgets::strip(ui, rect), |ui| {
                    if let Some(weight) = weight {
                        let share = RichText::new(format!("{:.0}%", weight * 100.0)).small();
                        let share = ui.label(share.color(if weight > 0.0 {
                            theme::colors().live
                        } else {
                            theme::colors().faint
                        }));
                        widgets::named(share, &format!("{title} weighs {:.0}%", weight * 100.0));
                    }
                    widgets::strip(ui, ui.available_rect_before_wrap()).add(Label::new(text).truncate());
                });
                rect
            };
            let top = line(ui, theme::strong(title), name.map(|name| tree.weight(name, None)));
            match name {
                Some(_) => sockets.output(0, top),
                None => sockets.input(0, top),
            }
            caption
                .into_iter()
                .for_each(|caption| _ = line(ui, theme::faint(caption).small(), None));
            inputs
                .iter()
                .enumerate()
                .for_each(|(input, text)| sockets.input(input, line(ui, RichText::new(text).small(), None)));
        })
    });
    let label = |socket: &egui::Response, text: String| {
        socket.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &text))
    };
    label(&response, format!("Node {title}"));
    response
        .sockets()
        .inputs()
        .for_each(|(input, socket)| label(socket, format!("Input {} of {title}", input + 1)));
    response
        .sockets()
        .outputs()
        .for_each(|(_, socket)| label(socket, format!("Output of {title}")));
    // The canvas selects what is held down, and so misses a tap that ends within its frame.
    let (pressed, modifiers) = ui.input(|input| (input.pointer.primary_pressed(), input.modifiers));
    match response.clicked() && pressed {
        true if modifiers.command => context.toggle(&tree.path_of(name)),
        true => context.select(tree.path_of(name)),
        false => {}
    }
    response.edge_event()
}
