//! A blend space drawn as a pad, on which its samples and the live values of its parameters can be dragged.

use eframe::egui::emath::RectTransform;
use eframe::egui::{Align2, Painter, Pos2, Rect, Response, Sense, Ui, Vec2, WidgetInfo, WidgetType, pos2, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_runtime::Command;
use feelwright_runtime::animation::{BakedClip, Input, Node, NodeKind, Parameter, State};
use glam::{Quat, Vec3};

use crate::document::{Change, Edit, ItemKind, Project, key};
use crate::panels::graph::Subject;
use crate::ui::{Action, PanelContext, theme, widgets};

// Sizes in points, chosen by trial.
const PAD_HEIGHT_1D: f32 = 70.0;
const PAD_HEIGHT_2D: f32 = 220.0;
/// The room between the ends of the parameters' ranges and the pad's edge, for the samples' names.
const RANGE_MARGIN: Vec2 = vec2(34.0, 20.0);
/// A point that is out of range is drawn this far inside the pad's edge.
const EDGE_MARGIN: f32 = 6.0;
const SAMPLE_RADIUS: f32 = 4.0;
const SAMPLE_GRAB_SIZE: f32 = 14.0;
/// How far the halo of a sample at full weight reaches beyond its dot.
const HALO_WIDTH: f32 = 12.0;
const LIVE_MARKER_RADIUS: f32 = 8.0;

/// Shows the pad, if the selected node is a blend space.
pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let Some(space) = BlendSpace::selected(context) else {
        return;
    };

    // Dragging and measuring both work on a copy of the node, which becomes an edit if it ends up different.
    let mut edited = space.kind.clone();
    let pad = Pad::show(ui, &space);
    for (index, mut sample) in samples(&mut edited).into_iter().enumerate() {
        let weight = space.weight_of(sample.node);
        pad.show_sample(ui, index, &mut sample, weight);
    }
    show_live_position(context, &space, &pad);

    let measure_button = widgets::button(ui, icons::FOOTPRINTS, "Place by measured speed").on_hover_text(
        "Moves each clip's sample to the velocity at which its feet do not slide, in m/s. \
         In two dimensions, x is to the left and y is ahead.",
    );
    if measure_button.clicked() {
        for mut sample in samples(&mut edited) {
            if let Some(velocity) = space.clip_velocity(context.project, sample.node) {
                sample.move_to_velocity(velocity);
            }
        }
    }

    if edited != *space.kind {
        context.request(Action::Change(space.plan_move_samples(edited)));
    }
}

/// Rings the point that the running animator is at. Pressing on the pad sets the parameters to another.
fn show_live_position(context: &mut PanelContext, space: &BlendSpace, pad: &Pad) {
    let Some(live_position) = space.live_position() else {
        return;
    };
    let stroke = (2.0, theme::colors().accent);
    pad.painter
        .circle_stroke(pad.to_screen(&live_position), LIVE_MARKER_RADIUS, stroke);

    let Some(pointer) = pad.response.interact_pointer_pos() else {
        return;
    };
    let pressed_position = &pad.to_space(pointer)[..live_position.len()];
    if pressed_position != live_position {
        context.request(Action::LiveEdit {
            label: format!("Move in {}", space.path.name()),
            commands: space.commands_to_reach(pressed_position),
            undo: space.commands_to_reach(&live_position),
        });
    }
}

/// A blend space node of one or two dimensions, and the graph around it.
struct BlendSpace<'a> {
    subject: Subject<'a>,
    path: &'a ParamPath,
    kind: &'a NodeKind,
    /// The state whose blend tree holds the node.
    state: &'a State,
    state_path: ParamPath,
    /// The name of the graph's parameter along each axis.
    axes: Vec<&'a str>,
}

impl<'a> BlendSpace<'a> {
    fn selected(context: &PanelContext<'a>) -> Option<Self> {
        let subject = Subject::of(context)?;
        let path = context.selection.primary();
        let state_path = path.parent().parent();
        let state = subject.graph.state(subject.within(&state_path))?;
        let kind = &state.nodes.get(path.name())?.kind;

        let axes = if let NodeKind::Space1d { parameter, .. } = kind {
            vec![parameter.as_str()]
        } else if let NodeKind::Space2d { x, y, .. } = kind {
            vec![x.as_str(), y.as_str()]
        } else {
            return None;
        };

        Some(Self {
            subject,
            path,
            kind,
            state,
            state_path,
            axes,
        })
    }

    /// The least and the greatest value that the pad shows along an axis.
    fn axis_range(&self, axis: usize) -> [f32; 2] {
        let parameters = &self.subject.graph.parameters;
        match self.axes.get(axis).and_then(|name| parameters.get(name)) {
            Some(Parameter::Float { min, max, .. }) if min < max => [*min, *max],
            Some(_) | None => [-1.0, 1.0],
        }
    }

    /// The weight that the running animator gives to a sample's node.
    fn weight_of(&self, node: &str) -> f32 {
        let Some(animator) = self.subject.animator else {
            return 0.0;
        };
        animator.node_weight(self.subject.within(&self.state_path), node, Some(self.path.name()))
    }

    /// The value of each axis in the running animator, if all of them are float parameters.
    fn live_position(&self) -> Option<Vec<f32>> {
        let animator = self.subject.animator?;
        let mut position = Vec::new();
        for parameter in &self.axes {
            let Input::Float(value) = animator.get(parameter)? else {
                return None;
            };
            position.push(value);
        }
        Some(position)
    }

    /// The commands that set the running animator's parameters to a position.
    fn commands_to_reach(&self, position: &[f32]) -> Vec<Command> {
        let axis_values = self.axes.iter().zip(position);
        axis_values
            .map(|(parameter, value)| Command::SetFloat {
                character: self.subject.player.to_owned(),
                parameter: (*parameter).to_owned(),
                value: *value,
            })
            .collect()
    }

    /// The ground velocity that a clip node's feet imply, along the character's own axes. Other nodes have none.
    fn clip_velocity(&self, project: &Project, node: &str) -> Option<Vec3> {
        let NodeKind::Clip { clip, speed, .. } = &self.state.nodes.get(node)?.kind else {
            return None;
        };
        let rig = &project.clip_library(self.subject.character)?.rig;
        let character = project.scene().characters.get(self.subject.character)?;

        // The gait is measured in the model's space, at the clip's own speed.
        let baked_clip = BakedClip::new(self.subject.graph, rig, clip).ok()?;
        let model_velocity = Vec3::from(baked_clip.gait(rig.skeleton()).velocity);
        let model_to_character = Quat::from_rotation_y(character.forward.correction().to_radians());
        Some(model_to_character * model_velocity * *speed * character.scale)
    }

    /// Plans to replace the node with a copy whose samples have moved.
    fn plan_move_samples(&self, mut edited: NodeKind) -> Change {
        let mut edits = vec![Edit::set(self.path.child(key!(Node.kind)), &edited)];

        // Widen each parameter's range, so that its slider reaches every sample.
        for (axis, parameter) in self.axes.iter().enumerate() {
            let Some(&Parameter::Float { mut min, mut max, .. }) = self.subject.graph.parameters.get(parameter) else {
                continue;
            };
            for sample in samples(&mut edited) {
                min = min.min(sample.position[axis]);
                max = max.max(sample.position[axis]);
            }

            let parameter_path = ItemKind::Parameter.path_in(&self.subject.path, parameter);
            edits.push(Edit::set(parameter_path.child(key!(Parameter::Float.min)), &min));
            edits.push(Edit::set(parameter_path.child(key!(Parameter::Float.max)), &max));
        }

        Change {
            label: format!("Place the samples of {}", self.path.name()),
            edits,
        }
    }
}

/// A sample of a blend space of either dimension.
struct SampleMut<'a> {
    /// The node that the sample plays.
    node: &'a str,
    /// One coordinate for each axis.
    position: &'a mut [f32],
}

impl SampleMut<'_> {
    /// Moves the sample. In one dimension, the second coordinate is ignored.
    fn move_to(&mut self, position: [f32; 2]) {
        let dimensions = self.position.len();
        self.position.copy_from_slice(&position[..dimensions]);
    }

    /// Moves the sample to the point that stands for a velocity in the character's space, where +Z is ahead.
    fn move_to_velocity(&mut self, velocity: Vec3) {
        let position = if self.position.len() == 1 {
            // A single axis is the speed, which is negative within 45° of straight backwards.
            let is_backwards = velocity.z < -velocity.x.abs();
            let sign = if is_backwards { -1.0 } else { 1.0 };
            [velocity.length().copysign(sign), 0.0]
        } else {
            [velocity.x, velocity.z]
        };
        self.move_to(position.map(round_to_hundredths));
    }
}

/// The samples of a node. Only blend spaces have any.
fn samples(kind: &mut NodeKind) -> Vec<SampleMut<'_>> {
    match kind {
        NodeKind::Space1d { samples, .. } => samples
            .iter_mut()
            .map(|sample| SampleMut {
                node: &sample.node,
                position: std::slice::from_mut(&mut sample.at),
            })
            .collect(),
        NodeKind::Space2d { samples, .. } => samples
            .iter_mut()
            .map(|sample| SampleMut {
                node: &sample.node,
                position: &mut sample.at,
            })
            .collect(),
        NodeKind::Clip { .. }
        | NodeKind::Blend { .. }
        | NodeKind::Additive { .. }
        | NodeKind::Mask { .. }
        | NodeKind::Speed { .. } => Vec::new(),
        _ => Vec::new(),
    }
}

/// Keeps the numbers in the preset short. Adding zero turns -0 into 0.
fn round_to_hundredths(value: f32) -> f32 {
    (value * 100.0).round() / 100.0 + 0.0
}

/// The area of the screen that a blend space is drawn in.
struct Pad {
    rect: Rect,
    space_to_screen: RectTransform,
    painter: Painter,
    /// The pointer's use of the background. Each sample has a response of its own.
    response: Response,
}

impl Pad {
    /// Makes room for the pad, and draws its background and its axes.
    fn show(ui: &mut Ui, space: &BlendSpace) -> Self {
        let height = if space.axes.len() == 2 {
            PAD_HEIGHT_2D
        } else {
            PAD_HEIGHT_1D
        };
        let (_, outer_rect) = ui.allocate_space(vec2(ui.available_width(), height));
        let rect = outer_rect.shrink2(vec2(0.0, theme::GAP));

        // The space's y axis points up, and the screen's points down.
        let [min_x, max_x] = space.axis_range(0);
        let [min_y, max_y] = space.axis_range(1);
        let space_rect = Rect::from_min_max(pos2(min_x, max_y), pos2(max_x, min_y));

        let response = ui.interact(rect, ui.id().with("pad"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Blend pad"));

        let pad = Self {
            rect,
            space_to_screen: RectTransform::from_to(space_rect, rect.shrink2(RANGE_MARGIN)),
            painter: ui.painter_at(rect),
            response,
        };
        pad.paint_background();
        pad
    }

    fn paint_background(&self) {
        let origin = self.to_screen(&[0.0, 0.0]);
        let axis_stroke = (1.0, theme::colors().field);
        self.painter.rect_filled(self.rect, theme::RADIUS, theme::colors().deep);
        self.painter.hline(self.rect.x_range(), origin.y, axis_stroke);
        self.painter.vline(origin.x, self.rect.y_range(), axis_stroke);
    }

    /// Lets the pointer drag a sample, then draws it.
    fn show_sample(&self, ui: &Ui, index: usize, sample: &mut SampleMut, weight: f32) {
        let grab_rect = Rect::from_center_size(self.to_screen(sample.position), Vec2::splat(SAMPLE_GRAB_SIZE));
        let response = ui.interact(grab_rect, ui.id().with(index), Sense::drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Sample {}", sample.node)));

        // A press alone leaves the sample where it is.
        if let Some(pointer) = response.interact_pointer_pos()
            && response.drag_delta() != Vec2::ZERO
        {
            sample.move_to(self.to_space(pointer));
        }

        // The square root makes the halo's area, more than its radius, follow the weight.
        let colors = theme::colors();
        let center = self.to_screen(sample.position);
        let halo_radius = SAMPLE_RADIUS + HALO_WIDTH * weight.sqrt();
        self.painter
            .circle_filled(center, halo_radius, colors.live.gamma_multiply(0.3));

        let dot_color = if response.hovered() { colors.bright } else { colors.text };
        self.painter.circle_filled(center, SAMPLE_RADIUS, dot_color);

        let below_dot = center + vec2(0.0, 6.0);
        let font = theme::small_font();
        self.painter
            .text(below_dot, Align2::CENTER_TOP, sample.node, font, colors.faint);
    }

    /// Where a position of one or two coordinates is drawn.
    fn to_screen(&self, position: &[f32]) -> Pos2 {
        let y = position.get(1).copied().unwrap_or(0.0);
        let unclamped = self.space_to_screen * pos2(position[0], y);
        self.rect.shrink(EDGE_MARGIN).clamp(unclamped)
    }

    /// The position under the pointer, within the parameters' ranges.
    fn to_space(&self, pointer: Pos2) -> [f32; 2] {
        let position = self.space_to_screen.inverse().transform_pos_clamped(pointer);
        [position.x, position.y].map(round_to_hundredths)
    }
}
