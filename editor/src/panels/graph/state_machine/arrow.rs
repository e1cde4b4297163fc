//! The arrow of a transition, with a caption that says when it fires.

use eframe::egui::{
    Color32, Pos2, Rect, Response, RichText, Sense, Shape, Stroke, TextWrapMode, Ui, Vec2, WidgetInfo, WidgetText,
    WidgetType,
};
use feelwright_params::ParamPath;
use feelwright_runtime::animation::Transition;

use super::open_machine::{OpenMachine, STATE_SIZE};
use super::routing;
use crate::document::ItemKind;
use crate::panels::graph::{Subject, canvas};
use crate::ui::{PanelContext, theme};

const HEAD_LENGTH: f32 = 10.0;
const HEAD_HALF_WIDTH: f32 = 4.5;
const MAX_CAPTION_WIDTH: f32 = STATE_SIZE.x - 10.0;

/// The gap between an arrow and its caption.
const CAPTION_GAP: f32 = 3.0;

/// How near to an arrow the pointer must be to click it.
const CLICK_DISTANCE: f32 = 6.0;

/// The part of an arrow that carries its caption and can be clicked: all of a straight arrow, or the top of a loop.
#[derive(Clone, Copy)]
struct Shaft {
    start: Pos2,
    end: Pos2,
}

impl Shaft {
    fn of(route: &[Pos2]) -> Self {
        let half = route.len() / 2;
        Self {
            start: route[half - 1],
            end: route[half],
        }
    }

    fn point_at(self, fraction: f32) -> Pos2 {
        self.start.lerp(self.end, fraction)
    }

    fn distance_to(self, point: Pos2) -> f32 {
        let span = self.end - self.start;
        let nearest_fraction = ((point - self.start).dot(span) / span.length_sq()).clamp(0.0, 1.0);
        point.distance(self.point_at(nearest_fraction))
    }

    /// Where a caption of some size goes: beside the middle, on the outer side of the arrow's lane.
    fn caption_rect(self, size: Vec2, lane: f32) -> Rect {
        let outwards = (self.end - self.start).normalized().rot90() * lane.signum();
        let distance = outwards.abs().dot(size * 0.5) + CAPTION_GAP;
        Rect::from_center_size(self.point_at(0.5) + outwards * distance, size)
    }
}

/// Shows a transition, and selects it when it is clicked.
pub fn show(
    ui: &Ui,
    context: &mut PanelContext,
    machine: &OpenMachine,
    name: &str,
    transition: &Transition,
    lane: f32,
) {
    let Some(route) = routing::route(machine, transition, lane) else {
        return;
    };
    let path = ItemKind::Transition.path_in(machine.path, name);
    let shaft = Shaft::of(&route);

    let caption = WidgetText::from(RichText::new(caption_text(transition)).small());
    let caption = caption.into_galley(ui, Some(TextWrapMode::Truncate), MAX_CAPTION_WIDTH, theme::small_font());
    let caption_rect = shaft.caption_rect(caption.size(), lane);

    let response = interact(ui, &path, shaft, caption_rect);
    if response.clicked() {
        if canvas::is_extending_selection(ui.ctx()) {
            context.toggle(&path);
        } else {
            context.select(path.clone());
        }
    }

    let plain_color = if response.hovered() {
        theme::colors().bright
    } else {
        theme::colors().faint
    };
    let color = canvas::outline_color(context, &path, plain_color);
    paint_arrow(ui, route, color);
    ui.painter().galley(caption_rect.min, caption, color);

    // A transition that is under way fills like a progress bar.
    if let Some(progress) = fade_progress(machine.subject, &path) {
        let filled = [shaft.start, shaft.point_at(progress)];
        ui.painter().line_segment(filled, (3.0, theme::colors().live));
    }
}

/// A transition's conditions and exit time, or a prompt if it has neither.
fn caption_text(transition: &Transition) -> String {
    let mut parts: Vec<_> = transition.conditions.iter().map(ToString::to_string).collect();
    if let Some(cycles) = transition.exit_time {
        let exit_time = format!("{} at {:.0}%", transition.within, cycles * 100.0);
        parts.push(exit_time.trim().to_owned());
    }

    if parts.is_empty() {
        "when?".to_owned()
    } else {
        parts.join(", ")
    }
}

/// Makes the caption and the shaft clickable.
fn interact(ui: &Ui, path: &ParamPath, shaft: Shaft, caption_rect: Rect) -> Response {
    let middle = Rect::from_center_size(shaft.point_at(0.5), Vec2::splat(14.0));
    let mut response = ui.interact(caption_rect.union(middle), ui.id().with(path), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Transition {}", path.name())));

    // egui senses only upright rectangles, so a small one follows the pointer along the shaft.
    if let Some(pointer) = canvas::pointer_position(ui)
        && shaft.distance_to(pointer) < CLICK_DISTANCE
    {
        let around_pointer = Rect::from_center_size(pointer, Vec2::splat(2.0 * CLICK_DISTANCE));
        response |= ui.interact(around_pointer, ui.id().with((path, "line")), Sense::click());
    }
    response
}

fn paint_arrow(ui: &Ui, route: Vec<Pos2>, color: Color32) {
    let tip = route[route.len() - 1];
    let direction = (tip - route[route.len() - 2]).normalized();
    ui.painter().line(route, Stroke::new(1.5, color));

    let base = tip - direction * HEAD_LENGTH;
    let half_base = direction.rot90() * HEAD_HALF_WIDTH;
    let head = vec![tip, base - half_base, base + half_base];
    ui.painter().add(Shape::convex_polygon(head, color, Stroke::NONE));
}

/// How far the transition at a path has got, from 0 to 1, if it is under way.
fn fade_progress(subject: &Subject, path: &ParamPath) -> Option<f32> {
    let path_in_graph = subject.within(path);
    let mut under_way = subject.animator?.playing().filter_map(|layer| layer.transition);
    let (_, progress) = under_way.find(|(transition, _)| transition[..] == *path_in_graph)?;
    Some(progress)
}
