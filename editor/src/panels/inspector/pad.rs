//! A blend space as a pad: its samples and the live parameters, all to drag.

use eframe::egui::{Align2, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType, emath::RectTransform, pos2, vec2};
use egui_phosphor::regular as icons;
use feelwright_runtime::Command;
use feelwright_runtime::animation::{Input, NodeKind, Parameter, Reel, State};
use glam::{Quat, Vec3};

use crate::document::{Change, Edit};
use crate::panels::graph::Subject;
use crate::ui::{Action, PanelContext, theme, widgets};

/// Each sample's node, and its one or two coordinates.
fn samples(kind: &mut NodeKind) -> Vec<(&str, &mut [f32])> {
    match kind {
        NodeKind::Space1d { samples, .. } => samples
            .iter_mut()
            .map(|it| (it.node.as_str(), std::slice::from_mut(&mut it.at)))
            .collect(),
        NodeKind::Space2d { samples, .. } => samples
            .iter_mut()
            .map(|it| (it.node.as_str(), &mut it.at[..]))
            .collect(),
        _ => Vec::new(),
    }
}

pub fn show(ui: &mut Ui, context: &mut PanelContext) -> Option<()> {
    let (subject, path) = (&Subject::of(context)?, context.selection.primary());
    let (state_path, name) = (path.parent().parent(), path.name());
    let state = subject.graph.state(subject.within(&state_path))?;
    let (old, mut new) = state.nodes.get(name).map(|node| (&node.kind, node.kind.clone()))?;
    let axes = match old {
        NodeKind::Space1d { parameter, .. } => vec![parameter],
        NodeKind::Space2d { x, y, .. } => vec![x, y],
        _ => return None,
    };
    let ends = |axis: usize| match axes.get(axis).and_then(|name| subject.graph.parameters.get(name)) {
        Some(Parameter::Float { min, max, .. }) if min < max => [*min, *max],
        _ => [-1.0, 1.0],
    };
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), if axes.len() == 2 { 220.0 } else { 70.0 }));
    let (rect, [across, up]) = (rect.shrink2(vec2(0.0, theme::GAP)), [ends(0), ends(1)]);
    let to_screen = RectTransform::from_to(
        Rect::from_min_max(pos2(across[0], up[1]), pos2(across[1], up[0])),
        rect.shrink2(vec2(34.0, 20.0)),
    );
    let place = |at: &[f32]| {
        rect.shrink(6.0)
            .clamp(to_screen * pos2(at[0], at.get(1).copied().unwrap_or(0.0)))
    };
    let read = |pointer: Pos2| {
        <[f32; 2]>::from(to_screen.inverse().transform_pos_clamped(pointer))
            .map(|it| (it * 100.0).round() / 100.0 + 0.0)
    };
    let pad = ui.interact(rect, ui.id().with("pad"), Sense::click_and_drag());
    pad.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Blend pad"));
    let painter = ui.painter_at(rect);
    painter.rect_filled(rect, theme::RADIUS, theme::colors().deep);
    painter.hline(rect.x_range(), place(&[0.0, 0.0]).y, (1.0, theme::colors().field));
    painter.vline(place(&[0.0, 0.0]).x, rect.y_range(), (1.0, theme::colors().field));
    for (number, (node, at)) in samples(&mut new).into_iter().enumerate() {
        let response = ui.interact(
            Rect::from_center_size(place(at), Vec2::splat(14.0)),
            ui.id().with(number),
            Sense::drag(),
        );
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Sample {node}")));
        if let Some(pointer) = response
            .interact_pointer_pos()
            .filter(|_| response.drag_delta() != Vec2::ZERO)
        {
            at.iter_mut().zip(read(pointer)).for_each(|(at, new)| *at = new);
        }
        let weight = subject
            .animator
            .map_or(0.0, |it| it.node_weight(subject.within(&state_path), node, Some(name)));
        painter.circle_filled(
            place(at),
            4.0 + 12.0 * weight.sqrt(),
            theme::colors().live.gamma_multiply(0.3),
        );
        painter.circle_filled(
            place(at),
            4.0,
            if response.hovered() {
                theme::colors().bright
            } else {
                theme::colors().text
            },
        );
        painter.text(
            place(at) + vec2(0.0, 6.0),
            Align2::CENTER_TOP,
            node,
            theme::small_font(),
            theme::colors().faint,
        );
    }
    let now = axes.iter().map(|name| {
        if let Input::Float(value) = subject.animator?.get(name)? {
            Some(value)
        } else {
            None
        }
    });
    if let Some(now) = now.collect::<Option<Vec<_>>>() {
        painter.circle_stroke(place(&now), 8.0, (2.0, theme::colors().accent));
        let set = |values: &[f32]| {
            let set = |(name, value): (&&String, &f32)| Command::SetFloat {
                character: subject.character.to_owned(),
                parameter: (*name).clone(),
                value: *value,
            };
            axes.iter().zip(values).map(set).collect()
        };
        let wanted = pad
            .interact_pointer_pos()
            .map(read)
            .filter(|wanted| !wanted.starts_with(&now));
        context.requests.actions.extend(wanted.map(|wanted| Action::LiveEdit {
            label: format!("Move in {name}"),
            commands: set(&wanted),
            undo: set(&now),
        }));
    }
    let button = widgets::button(ui, icons::FOOTPRINTS, "Place by measured speed");
    if button
        .on_hover_text("Puts each clip at the velocity at which its feet plant: to the left and ahead, in m/s")
        .clicked()
    {
        for (node, at) in samples(&mut new) {
            let Some(velocity) = velocity(context, subject, state, node) else {
                continue;
            };
            let measured = if at.len() == 1 {
                [
                    velocity
                        .length()
                        .copysign(if velocity.z < -velocity.x.abs() { -1.0 } else { 1.0 }),
                    0.0,
                ]
            } else {
                [velocity.x, velocity.z]
            };
            at.iter_mut()
                .zip(measured)
                .for_each(|(at, new)| *at = (new * 100.0).round() / 100.0 + 0.0);
        }
    }
    if new == *old {
        return None;
    }
    let mut edits = vec![Edit::set(path.child("kind"), &new)];
    // Each slider grows to reach every sample.
    for (axis, parameter) in axes.iter().enumerate() {
        let Some(Parameter::Float { min, max, .. }) = subject.graph.parameters.get(parameter) else {
            continue;
        };
        let reach = samples(&mut new).iter().fold([*min, *max], |[low, high], (_, at)| {
            [low.min(at[axis]), high.max(at[axis])]
        });
        let ends = ["min", "max"].map(|end| subject.path.join(["parameters", parameter, end]));
        edits.extend(ends.into_iter().zip(reach).map(|(path, end)| Edit::set(path, &end)));
    }
    context.request(Action::Change(Change {
        label: format!("Place the samples of {name}"),
        edits,
    }));
    Some(())
}

/// Of a clip node, along the character's own axes.
fn velocity(context: &PanelContext, subject: &Subject, state: &State, node: &str) -> Option<Vec3> {
    let NodeKind::Clip { clip, speed, .. } = &state.nodes.get(node)?.kind else {
        return None;
    };
    let (rig, character) = (
        &context.project.clip_library(subject.character)?.rig,
        context.project.scene().characters.get(subject.character)?,
    );
    let velocity = Vec3::from(Reel::new(subject.graph, rig, clip).ok()?.gait(rig.skeleton()).velocity);
    Some(Quat::from_rotation_y(character.forward.correction().to_radians()) * velocity * *speed * character.scale)
}
