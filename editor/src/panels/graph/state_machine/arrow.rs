//! The arrows of transitions.

use std::cmp::Reverse;

use eframe::egui::epaint::QuadraticBezierShape;
use eframe::egui::{Color32, Id, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, WidgetType};
use feelwright_params::ParamPath;

use super::drawing::Arrow;
use super::focus::{ArrowEmphasis, FADED_ARROW_OPACITY};
use super::open_machine::Endpoint;
use super::{Picture, caption};
use crate::document::ItemKind;
use crate::panels::graph::diagram::Diagram;
use crate::panels::graph::lens::Lens;
use crate::panels::graph::{Subject, canvas};
use crate::ui::{PanelContext, theme};

/// An arrowhead's length on the screen. On the canvas it is held to a limit, so that it clears its neighbours.
const HEAD_LENGTH: f32 = 9.5;
const MAX_HEAD_LENGTH: f32 = 16.0;
/// Half an arrowhead's width, as a share of its length.
const HEAD_SPREAD: f32 = 0.42;

/// The widths of lines on the screen. On the canvas a plain line is held to a limit, so that far out the lines thin
/// and do not swamp the boxes.
const PLAIN_WIDTH: f32 = 1.2;
const MAX_PLAIN_WIDTH: f32 = 3.0;
const PROMINENT_WIDTH: f32 = 1.8;

/// Corners are round, which shows the way that an arrow goes where it joins a trunk.
const CORNER_RADIUS: f32 = 11.0;

/// How near to an arrow on the screen the pointer must be to click it.
const CLICK_DISTANCE: f32 = 6.0;

/// In a machine with more arrows than this, each takes a tint from its target, which tells crossing lines apart.
const MAX_UNTINTED_ARROWS: usize = 24;

/// Shows every arrow that is in view, with the more prominent in front, and then their captions.
pub fn show_all(ui: &Ui, context: &mut PanelContext, picture: &Picture) {
    let view = ui.clip_rect();
    let mut in_view: Vec<_> = (0..picture.routes.len()).collect();
    in_view.retain(|index| Rect::from_points(&picture.routes[*index]).intersects(view));
    in_view.sort_by_key(|index| picture.focus.arrows[*index]);

    let hovered = sense_pointer(ui, context, picture, &in_view);
    if let Some(hovered) = hovered {
        in_view.retain(|index| *index != hovered);
        in_view.push(hovered);
    }

    let resting_colors = resting_colors(&picture.drawing.diagram);
    let mut colors = vec![Color32::TRANSPARENT; picture.routes.len()];
    for &index in &in_view {
        let arrow = &picture.drawing.arrows[index];
        let route = &picture.routes[index];
        let path = ItemKind::Transition.path_in(picture.machine.path, arrow.name);
        let is_hovered = hovered == Some(index);
        let plain_color = if is_hovered {
            theme::colors().bright
        } else {
            color_of(picture.focus.arrows[index], resting_colors[arrow.link.target])
        };
        colors[index] = canvas::outline_color(context, &path, plain_color);

        let stands_out = is_hovered || picture.focus.arrows[index] > ArrowEmphasis::Plain;
        let width = if stands_out {
            picture.lens.span(PROMINENT_WIDTH)
        } else {
            picture.lens.span(PLAIN_WIDTH).min(MAX_PLAIN_WIDTH)
        };
        paint(ui, picture.lens, route, width, colors[index]);

        // A transition that is under way fills like a progress bar.
        if let Some(progress) = fade_progress(picture.machine.subject, &path) {
            let stroke = Stroke::new(picture.lens.span(3.0), theme::colors().live);
            ui.painter().line(first_part(&rounded(route), progress), stroke);
        }

        // The keyboard and screen readers reach an arrow by a spot on it.
        let spot = Rect::from_center_size(own_spot(arrow, route), Vec2::splat(2.0));
        let response = interact(ui, context, picture, arrow, spot, ui.id().with((&path, arrow.source)));
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Transition {}", arrow.name)));
    }

    for (index, rect) in caption::show_all(ui, picture, &in_view, &colors) {
        let arrow = &picture.drawing.arrows[index];
        interact(ui, context, picture, arrow, rect, ui.id().with(("caption", index)));
    }
}

/// Makes the arrow that is nearest to the pointer clickable. Returns its number if it is hovered.
fn sense_pointer(ui: &Ui, context: &mut PanelContext, picture: &Picture, in_view: &[usize]) -> Option<usize> {
    let pointer = canvas::pointer_position(ui)?;
    let reach = picture.lens.span(CLICK_DISTANCE);

    // On a trunk, the arrow in front is taken.
    let distances = in_view
        .iter()
        .rev()
        .map(|index| (*index, distance_to(&picture.routes[*index], pointer)));
    let (index, distance) = distances.min_by(|a, b| a.1.total_cmp(&b.1))?;
    if distance > reach {
        return None;
    }

    // egui senses only upright rectangles, so a small one follows the pointer along the arrow.
    let rect = Rect::from_center_size(pointer, Vec2::splat(2.0 * reach));
    let arrow = &picture.drawing.arrows[index];
    let response = interact(ui, context, picture, arrow, rect, ui.id().with(("line", index)));
    response.hovered().then_some(index)
}

/// Makes a rectangle select an arrow's transition, and describe it in a tooltip.
fn interact(ui: &Ui, context: &mut PanelContext, picture: &Picture, arrow: &Arrow, rect: Rect, id: Id) -> Response {
    let response = ui.interact(rect, id, Sense::click());
    if response.clicked() {
        let path = ItemKind::Transition.path_in(picture.machine.path, arrow.name);
        if canvas::is_extending_selection(ui.ctx()) {
            context.toggle(&path);
        } else {
            context.select(path);
        }
    }

    response.on_hover_ui_at_pointer(|ui| {
        let source = arrow.source.state_name().unwrap_or("Any state");
        ui.label(theme::strong(format!("{source} to {}", arrow.transition.target)));
        ui.label(caption::text(arrow.transition));
    })
}

/// The colour of the arrows into each box, while nothing has the focus.
fn resting_colors(diagram: &Diagram) -> Vec<Color32> {
    let colors = theme::colors();
    let mut resting = vec![colors.faint; diagram.boxes.len()];
    if diagram.links.len() <= MAX_UNTINTED_ARROWS {
        return resting;
    }

    let mut arrows_into = vec![0; diagram.boxes.len()];
    for link in &diagram.links {
        arrows_into[link.target] += 1;
    }
    let mut busiest_first: Vec<_> = (0..diagram.boxes.len()).collect();
    busiest_first.sort_by_key(|number| Reverse(arrows_into[*number]));

    // The busiest box keeps grey, and the next few all differ. Green is left for what is playing.
    let [orange, _, blue, pink, yellow, _] = colors.series;
    let tints = [blue, orange, pink, yellow].into_iter().cycle();
    for (number, tint) in busiest_first.into_iter().skip(1).zip(tints) {
        resting[number] = colors.faint.lerp_to_gamma(tint, 0.5);
    }
    resting
}

fn color_of(emphasis: ArrowEmphasis, resting: Color32) -> Color32 {
    let colors = theme::colors();
    match emphasis {
        // Faded lines are opaque, so that a trunk of many is no brighter than one.
        ArrowEmphasis::Faded => colors.deep.lerp_to_gamma(colors.faint, FADED_ARROW_OPACITY),
        ArrowEmphasis::Plain => resting,
        ArrowEmphasis::Incoming => incoming_color(),
        ArrowEmphasis::Outgoing | ArrowEmphasis::Selected => outgoing_color(),
    }
}

pub fn incoming_color() -> Color32 {
    theme::colors().series[2]
}

pub fn outgoing_color() -> Color32 {
    theme::colors().series[0]
}

fn paint(ui: &Ui, lens: Lens, route: &[Pos2], width: f32, color: Color32) {
    let tip = route[route.len() - 1];
    let direction = (tip - route[route.len() - 2]).normalized();
    let head_length = lens.span(HEAD_LENGTH).min(MAX_HEAD_LENGTH);
    let base = tip - direction * head_length;

    // The line stops inside the head, which keeps the tip sharp.
    let mut line = route.to_vec();
    line[route.len() - 1] = base.lerp(tip, 0.3);
    ui.painter().line(rounded(&line), Stroke::new(width, color));

    let half_base = direction.rot90() * head_length * HEAD_SPREAD;
    let head = vec![tip, base - half_base, base + half_base];
    ui.painter().add(Shape::convex_polygon(head, color, Stroke::NONE));
}

/// A route with a curve in place of each corner.
fn rounded(route: &[Pos2]) -> Vec<Pos2> {
    let mut points = vec![route[0]];
    for corner in route.windows(3) {
        let towards = |other: Pos2| {
            let span = other - corner[1];
            corner[1] + span.normalized() * CORNER_RADIUS.min(span.length() * 0.45)
        };
        let controls = [towards(corner[0]), corner[1], towards(corner[2])];
        let curve = QuadraticBezierShape::from_points_stroke(controls, false, Color32::TRANSPARENT, Stroke::NONE);
        points.extend([0.0, 0.25, 0.5, 0.75, 1.0].map(|share| curve.sample(share)));
    }
    points.push(route[route.len() - 1]);
    points
}

/// The start of a line, up to a share of its length.
fn first_part(line: &[Pos2], share: f32) -> Vec<Pos2> {
    let length: f32 = line.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    let mut left = length * share;
    let mut part = vec![line[0]];
    for ends in line.windows(2) {
        let step = ends[0].distance(ends[1]);
        if step > left {
            part.push(ends[0].lerp(ends[1], left / step));
            break;
        }
        part.push(ends[1]);
        left -= step;
    }
    part
}

/// The middle of the stretch that an arrow is least likely to share with others.
fn own_spot(arrow: &Arrow, route: &[Pos2]) -> Pos2 {
    let first = match arrow.source {
        Endpoint::AnyState => route.len() - 2,
        Endpoint::State(_) => 0,
    };
    route[first].lerp(route[first + 1], 0.5)
}

fn distance_to(route: &[Pos2], point: Pos2) -> f32 {
    let to_stretch = |ends: &[Pos2]| {
        let span = ends[1] - ends[0];
        let nearest_share = (point - ends[0]).dot(span) / span.length_sq().max(f32::EPSILON);
        point.distance(ends[0] + span * nearest_share.clamp(0.0, 1.0))
    };
    route.windows(2).map(to_stretch).fold(f32::INFINITY, f32::min)
}

/// How far the transition at a path has got, from 0 to 1, if it is under way.
fn fade_progress(subject: &Subject, path: &ParamPath) -> Option<f32> {
    let path_in_graph = subject.within(path);
    let mut under_way = subject.animator?.playing().filter_map(|layer| layer.transition);
    let (_, progress) = under_way.find(|(transition, _)| transition[..] == *path_in_graph)?;
    Some(progress)
}
