//! A transition as an arrow.

use std::collections::{BTreeMap, BTreeSet};

use eframe::egui::{self, Color32, Pos2, Rect, RichText, Sense, Shape, Stroke, Ui, Vec2, WidgetInfo, WidgetType};
use feelwright_runtime::animation::Transition;

use super::canvas::{self, outline};
use super::machine::{BOX, Board};
use crate::document::Edit;
use crate::ui::{PanelContext, theme};

/// Between arrows that join the same two states.
const LANE: f32 = 18.0;

fn head(ui: &Ui, tip: Pos2, direction: Vec2, color: Color32) {
    let (base, side) = (tip - direction * 10.0, direction.rot90() * 4.5);
    ui.painter().add(Shape::convex_polygon(
        vec![tip, base - side, base + side],
        color,
        Stroke::NONE,
    ));
}

/// A dot to drag, with a line to it from `anchor` while it is dragged. Returns where it was let go.
pub fn pull(ui: &Ui, label: &str, dot: Pos2, anchor: Pos2) -> Option<Pos2> {
    let area = Rect::from_center_size(dot, Vec2::splat(16.0));
    let response = ui
        .interact(area, ui.id().with(label), Sense::drag())
        .on_hover_text("Drag to a state");
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
    let (radius, fill) = if response.hovered() || response.dragged() {
        (6.0, theme::colors().accent)
    } else {
        (4.5, theme::colors().deep)
    };
    ui.painter().circle(dot, radius, fill, (1.5, theme::colors().faint));
    let pointer = response
        .interact_pointer_pos()
        .filter(|pointer| !area.contains(*pointer))?;
    ui.painter()
        .line_segment([anchor, pointer], (2.0, theme::colors().accent));
    ui.painter().circle_filled(pointer, 4.0, theme::colors().accent);
    response.drag_stopped().then_some(pointer)
}

/// How far each arrow keeps from the line between its states. They use both sides when no arrow comes back.
pub fn lanes<'a>(transitions: impl Iterator<Item = &'a Transition>) -> Vec<f32> {
    let ends: Vec<_> = transitions
        .map(|it| ((!it.from_any).then_some(&it.source), Some(&it.target)))
        .collect();
    let (joined, mut counts) = (BTreeSet::from_iter(&ends), BTreeMap::new());
    let lane = |&(source, target)| {
        let earlier: u16 = *counts
            .entry((source, target))
            .and_modify(|count| *count += 1)
            .or_default();
        match joined.contains(&(target, source)) {
            true => f32::from(earlier) + 0.5,
            false => (f32::from(earlier / 2) + 0.5) * if earlier.is_multiple_of(2) { 1.0 } else { -1.0 },
        }
    };
    ends.iter().map(lane).collect()
}

/// From border to border, keeping to its own side so that the way back has room. A state's arrow to itself is a
/// loop over its top.
fn route(board: &Board, transition: &Transition, lane: f32) -> Option<Vec<Pos2>> {
    let (source, target) = (
        board.rect((!transition.from_any).then_some(&transition.source))?,
        board.rect(Some(&transition.target))?,
    );
    if source.intersects(target) {
        let (top, reach) = (source.center_top(), LANE * (lane + 0.7));
        return Some(
            [[-1.0, 0.0], [-1.0, -1.0], [1.0, -1.0], [1.0, 0.0]]
                .map(|corner| top + Vec2::from(corner) * reach)
                .into(),
        );
    }
    let direction = (target.center() - source.center()).normalized();
    let aside = direction.rot90() * LANE * lane;
    let leave = |rect: Rect, direction: Vec2| {
        let along = |axis: usize| {
            (rect.size()[axis] * 0.5 + 4.0 - aside[axis] * direction[axis].signum()) / direction[axis].abs()
        };
        rect.center() + aside + direction * along(0).abs().min(along(1).abs())
    };
    Some(vec![leave(source, direction), leave(target, -direction)])
}

pub fn show(
    ui: &mut Ui,
    context: &mut PanelContext,
    board: &Board,
    (name, transition): (&str, &Transition),
    lane: f32,
) {
    let Some(points) = route(board, transition, lane) else {
        return;
    };
    let (path, [start, end]) = (
        board.path.join(["transitions", name]),
        [points[points.len() / 2 - 1], points[points.len() / 2]],
    );
    let (middle, aside) = (start.lerp(end, 0.5), (end - start).normalized().rot90() * lane.signum());
    let mut words: Vec<_> = transition.conditions.iter().map(ToString::to_string).collect();
    words.extend(transition.exit_time.map(|cycles| {
        format!("{} at {:.0}%", transition.within, cycles * 100.0)
            .trim()
            .to_owned()
    }));
    let words = egui::WidgetText::from(
        RichText::new(if words.is_empty() {
            "when?".to_owned()
        } else {
            words.join(", ")
        })
        .small(),
    );
    let galley = words.into_galley(
        ui,
        Some(egui::TextWrapMode::Truncate),
        BOX.x - 10.0,
        theme::small_font(),
    );
    let clear = aside.abs().dot(galley.size() * 0.5) + 3.0;
    let caption = Rect::from_center_size(middle + aside * clear, galley.size());
    let mut response = ui.interact(
        caption.union(Rect::from_center_size(middle, Vec2::splat(14.0))),
        ui.id().with(&path),
        Sense::click(),
    );
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Transition {name}")));
    // The line itself can be clicked too, wherever the pointer is on it.
    let on_line = |point: &Pos2| {
        point.distance(start.lerp(
            end,
            ((*point - start).dot(end - start) / (end - start).length_sq()).clamp(0.0, 1.0),
        )) < 6.0
    };
    if let Some(spot) = canvas::pointer(ui).filter(on_line) {
        response |= ui.interact(
            Rect::from_center_size(spot, Vec2::splat(12.0)),
            ui.id().with((&path, "line")),
            Sense::click(),
        );
    }
    match ui.input(|input| input.modifiers.command || input.modifiers.shift) {
        true if response.clicked() => context.toggle(&path),
        false if response.clicked() => context.select(path.clone()),
        _ => {}
    }
    let color = outline(
        context,
        &path,
        if response.hovered() {
            theme::colors().bright
        } else {
            theme::colors().faint
        },
    );
    let [before, tip] = [points[points.len() - 2], points[points.len() - 1]];
    ui.painter().line(points, Stroke::new(1.5, color));
    head(ui, tip, (tip - before).normalized(), color);
    ui.painter().galley(caption.min, galley, color);
    let mut fading = board
        .subject
        .animator
        .into_iter()
        .flat_map(|it| it.playing())
        .filter_map(|it| it.transition);
    if let Some((_, progress)) = fading.find(|(active, _)| active[..] == *board.subject.within(&path)) {
        ui.painter()
            .line_segment([start, start.lerp(end, progress)], (3.0, theme::colors().live));
    }
}

/// The two ends of the selected arrow, which can be dragged to other states.
pub fn ends(ui: &Ui, context: &mut PanelContext, board: &Board) {
    let path = context.selection.primary();
    let Some(transition) = board
        .scope
        .transitions
        .get(path.name())
        .filter(|_| path.parent() == board.path.child("transitions"))
    else {
        return;
    };
    let all = board.scope.transitions;
    let lane = all
        .iter()
        .zip(lanes(all.values()))
        .find(|((name, _), _)| *name == path.name())
        .map_or(0.5, |it| it.1);
    let Some([first, .., last]) = route(board, transition, lane)
        .as_deref()
        .map(|it| [it[0], it[it.len() - 1]])
    else {
        return;
    };
    let (inward, mut new) = ((last - first).normalized() * 16.0, transition.clone());
    if let Some(source) = pull(ui, "Start of the arrow", first + inward, last).and_then(|point| board.under(point)) {
        (new.source, new.from_any, new.within) =
            (source.unwrap_or_default().to_owned(), source.is_none(), String::new());
    }
    if let Some(Some(target)) = pull(ui, "End of the arrow", last - inward, first).and_then(|point| board.under(point))
    {
        target.clone_into(&mut new.target);
    }
    if new != *transition {
        context.edit(format!("Reconnect {}", path.name()), Edit::set(path.clone(), &new));
    }
}
