//! The captions that say when transitions fire. Each is put by its arrow where there is room, or is left out.

use eframe::egui::{Color32, Pos2, Rect, Ui, Vec2, vec2};
use feelwright_runtime::animation::Transition;

use super::Picture;
use super::focus::ArrowEmphasis;
use super::open_machine::Endpoint;
use crate::ui::theme;

/// From this zoom up, every arrow may have a caption. Below it, only those that stand out do.
const PLAIN_CAPTION_ZOOM: f32 = 0.85;
/// Below this zoom, captions would crowd out the states' names.
const MIN_CAPTION_ZOOM: f32 = 0.45;

// These sizes are on the screen.
const MAX_WIDTH: f32 = 150.0;
const PADDING: Vec2 = vec2(3.0, 1.0);
const GAP_TO_ARROW: f32 = 2.0;

const MAX_ROWS: usize = 4;

/// Where along each stretch of an arrow a caption is tried, in order.
const STRETCH_SHARES: [f32; 5] = [0.5, 0.35, 0.65, 0.2, 0.8];

/// A transition's conditions and exit time, one to a line, or a prompt if it has neither.
pub fn text(transition: &Transition) -> String {
    let mut parts: Vec<_> = transition.conditions.iter().map(ToString::to_string).collect();
    if let Some(cycles) = transition.exit_time {
        let exit_time = format!("{} at {:.0}%", transition.within, cycles * 100.0);
        parts.push(exit_time.trim().to_owned());
    }

    if parts.is_empty() {
        "when?".to_owned()
    } else {
        parts.join("\n")
    }
}

/// Paints the captions of some arrows, which are given from back to front. Returns where each arrow's has gone.
pub fn show_all(ui: &Ui, picture: &Picture, arrows: &[usize], colors: &[Color32]) -> Vec<(usize, Rect)> {
    let lens = picture.lens;
    let least_emphasis = match lens.zoom {
        PLAIN_CAPTION_ZOOM.. => ArrowEmphasis::Plain,
        MIN_CAPTION_ZOOM.. => ArrowEmphasis::Incoming,
        _ => return Vec::new(),
    };

    // A caption never covers a box, an arrowhead or another caption, and it avoids the lines that have not faded.
    let view = ui.clip_rect();
    let boxes = picture.drawing.diagram.boxes.iter();
    let mut taken: Vec<_> = boxes.copied().filter(|rect| rect.intersects(view)).collect();
    let mut lines = Vec::new();
    for &index in arrows
        .iter()
        .filter(|index| picture.focus.arrows[**index] != ArrowEmphasis::Faded)
    {
        let route = &picture.routes[index];
        let stretches = route.windows(2).map(Rect::from_points);
        lines.extend(stretches.filter(|line| line.intersects(view)).map(|line| (index, line)));

        let tip = route[route.len() - 1];
        let backwards = (route[route.len() - 2] - tip).normalized();
        taken.push(Rect::from_two_pos(tip, tip + backwards * lens.span(9.0)).expand(1.0));
    }

    let mut placed = Vec::new();
    for &index in arrows.iter().rev() {
        let emphasis = picture.focus.arrows[index];
        if emphasis < least_emphasis {
            continue;
        }
        let arrow = &picture.drawing.arrows[index];
        let text = text(arrow.transition);
        let text = lens.layout(ui.painter(), &text, theme::small_font(), lens.span(MAX_WIDTH), MAX_ROWS);
        let padding = PADDING / lens.zoom;

        // The search starts at the end that is furthest from a trunk, or from the crowd around the focused state.
        let mut route = picture.routes[index].clone();
        if arrow.source == Endpoint::AnyState || emphasis == ArrowEmphasis::Outgoing {
            route.reverse();
        }
        let is_free = |rect: &Rect| view.contains_rect(*rect) && !taken.iter().any(|other| other.intersects(*rect));
        let covered_lines = |rect: &Rect| lines.iter().filter(|(_, line)| line.intersects(*rect)).count();

        // Beside a trunk, a caption could be taken for that of any arrow in it.
        let is_own = |anchor: Pos2| {
            !lines
                .iter()
                .any(|(owner, line)| *owner != index && line.expand(1.0).contains(anchor))
        };
        let size = text.size() + 2.0 * padding;
        let mut spots = candidates(&route, size, lens.span(GAP_TO_ARROW))
            .filter(|(anchor, rect)| is_free(rect) && is_own(*anchor))
            .map(|(_, rect)| rect);
        let spot = if emphasis == ArrowEmphasis::Plain {
            spots.find(|rect| covered_lines(rect) == 0)
        } else {
            spots.min_by_key(covered_lines)
        };

        if let Some(rect) = spot {
            ui.painter().rect_filled(rect, theme::RADIUS, theme::colors().deep);
            text.paint(ui.painter(), rect.min + padding, colors[index]);
            taken.push(rect);
            placed.push((index, rect));
        }
    }
    placed
}

/// The places that a caption of some size could have, on either side of a route, each after the point that it is by.
fn candidates(route: &[Pos2], size: Vec2, gap: f32) -> impl Iterator<Item = (Pos2, Rect)> {
    route.windows(2).flat_map(move |ends| {
        let sideways = (ends[1] - ends[0]).normalized().rot90();
        let offset = sideways * (sideways.abs().dot(size * 0.5) + gap);
        let anchors = STRETCH_SHARES.map(|share| ends[0].lerp(ends[1], share));
        let both_sides =
            move |anchor: Pos2| [offset, -offset].map(|side| (anchor, Rect::from_center_size(anchor + side, size)));
        anchors.into_iter().flat_map(both_sides)
    })
}
