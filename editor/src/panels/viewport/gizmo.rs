//! Handles that move, turn and size the selection.

use eframe::egui::{Color32, Pos2, Rect, Sense, Shape, Vec2, WidgetInfo, WidgetType};
use glam::{Quat, Vec3};

use super::sketch::Sketch;
use crate::document::{Change, Edit, Placement};
use crate::ui::Tool;
use crate::ui::{Action, PanelContext, theme};

/// What a move, a turn and a factor snap to.
const STEPS: [f32; 3] = [0.25, 15.0, 0.1];

#[derive(Default)]
pub struct Gizmo {
    /// The selection as it was when the drag began, and where the pointer was.
    grip: Option<(Vec<Placement>, Pos2)>,
}

fn middle(placed: &[Placement]) -> Vec3 {
    placed.iter().map(|it| it.position).sum::<Vec3>() / placed.len() as f32
}

impl Gizmo {
    pub fn show(&mut self, sketch: Sketch, context: &mut PanelContext) -> Option<()> {
        let (tool, (is_down, flips)) = (
            context.view_state.tool,
            sketch.ui.input(|it| (it.pointer.any_down(), it.modifiers.command)),
        );
        self.grip.take_if(|_| !is_down);
        let placed: Vec<_> = context
            .selection
            .all()
            .filter(|_| tool.has_gizmo())
            .filter_map(|it| context.project.placement(it))
            .collect();
        let (at, arm) = (placed.first().map(|_| middle(&placed))?, sketch.arm() * 1.7);
        let frame = if tool == Tool::Scale {
            placed[0].rotation
        } else {
            Quat::IDENTITY
        };
        let axes = Vec3::AXES
            .map(|it| Some(frame * it))
            .into_iter()
            .chain((tool != Tool::Rotate).then_some(None));
        for ((axis, name), color) in axes.zip(["x", "y", "z", "all"]).zip([
            theme::DARK.series[5],
            theme::DARK.series[1],
            theme::DARK.series[2],
            theme::DARK.bright,
        ]) {
            let spot = match axis {
                Some(axis) if tool == Tool::Rotate => {
                    let spoke = Vec3::new(axis.y + axis.z, axis.z + axis.x, axis.x + axis.y).normalize() * arm;
                    sketch.line(
                        (0..=48_u8).map(|it| {
                            at + Quat::from_axis_angle(axis, f32::from(it) / 48.0 * std::f32::consts::TAU) * spoke
                        }),
                        color,
                    );
                    at + spoke
                }
                Some(axis) => {
                    sketch.line([at, at + axis * arm], color);
                    at + axis * arm
                }
                None => at,
            };
            let label = format!("{tool:?} the selection: {name}");
            let Some((from, to)) = self.handle(&sketch, (&label, color), [at, spot], &placed, tool) else {
                continue;
            };
            let (before, snaps) = (&self.grip.as_ref()?.0, context.preferences.snaps != flips);
            let snap = |value: f32, step: f32| {
                if snaps {
                    (value / step).round() * step
                } else {
                    (value / step * 100.0).round() * step / 100.0
                }
            };
            let edits = match tool {
                Tool::Move => moved(&sketch, before, axis, [from, to], &|it| snap(it, STEPS[0]))?,
                Tool::Rotate => turned(&sketch, before, axis?, [from, to], &|it| snap(it, STEPS[1]))?,
                _ => {
                    let pull = axis.map_or(Some((to - from).dot(Vec2::new(1.0, -1.0)) / 120.0), |it| {
                        Some(sketch.along(at, it, to - from)? / arm)
                    })?;
                    let factors = Vec3::ONE
                        + axis.map_or(Vec3::ONE, |it| (frame.inverse() * it).round())
                            * (snap(1.0 + pull, STEPS[2]).max(STEPS[2]) - 1.0);
                    before.iter().flat_map(|it| it.scaled(factors)).collect()
                }
            };
            let whom = if placed.len() == 1 {
                context.selection.primary().name().to_owned()
            } else {
                format!("{} things", placed.len())
            };
            let is_news =
                |edit: &Edit| !matches!(edit, Edit::Set(path, new) if context.project.value(path) == Some(new));
            context.request(Action::Change(Change {
                label: format!("{tool:?} {whom}"),
                edits: edits.into_iter().filter(is_news).collect(),
            }));
        }
        Some(())
    }

    /// Returns where a drag began and where it has got to, in a frame in which it moves.
    fn handle(
        &mut self,
        sketch: &Sketch,
        (label, color): (&str, Color32),
        [middle, spot]: [Vec3; 2],
        placed: &[Placement],
        tool: Tool,
    ) -> Option<(Pos2, Pos2)> {
        let (centre, place) = (
            sketch.place(middle)?,
            sketch.place(spot).filter(|it| sketch.rect.contains(*it))?,
        );
        // An axis that is seen end on cannot be pulled.
        if spot != middle && place.distance(centre) < 10.0 {
            return None;
        }
        let response = sketch.ui.interact(
            Rect::from_center_size(place, Vec2::splat(20.0)),
            sketch.ui.id().with(label),
            Sense::drag(),
        );
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, label));
        let (size, way) = (
            if response.hovered() || response.dragged() {
                7.5
            } else {
                6.0
            },
            (place - centre).normalized(),
        );
        sketch.ui.painter_at(sketch.rect).add(match tool {
            Tool::Move if spot != middle => Shape::convex_polygon(
                [way * 1.8, way.rot90() - way * 0.6, -way.rot90() - way * 0.6]
                    .map(|it| place + it * size)
                    .into(),
                color,
                (0.0, color),
            ),
            Tool::Scale => Shape::rect_filled(Rect::from_center_size(place, Vec2::splat(size * 1.7)), 2, color),
            _ => Shape::circle_filled(place, size, color),
        });
        let pointer = response.interact_pointer_pos().filter(|_| response.dragged())?;
        let (_, from) = self
            .grip
            .get_or_insert_with(|| (placed.to_vec(), pointer - response.drag_delta()));
        (response.drag_delta() != Vec2::ZERO).then_some((*from, pointer))
    }
}

/// Where the pointer is on a plane, unless that is seen nearly edge on.
fn on_plane(sketch: &Sketch, point: Vec3, normal: Vec3, pointer: Pos2) -> Option<Vec3> {
    let [origin, way] = sketch.ray(pointer);
    (way.dot(normal).abs() > 0.08).then(|| origin + way * (point - origin).dot(normal) / way.dot(normal))
}

/// With no axis, along the ground; or, where that is seen edge on, across the view.
fn moved(
    sketch: &Sketch,
    before: &[Placement],
    axis: Option<Vec3>,
    pointers: [Pos2; 2],
    snap: &dyn Fn(f32) -> f32,
) -> Option<Vec<Edit>> {
    let (at, [_, run_view]) = (middle(before), sketch.ray(pointers[0]));
    let facing = if run_view.y.abs() > 0.12 {
        Vec3::Y
    } else {
        Vec3::AXES[run_view.abs().max_position()]
    };
    let (normal, free) = axis.map_or((facing, Vec3::ONE - facing), |axis| {
        (run_view.reject_from(axis).normalize_or(facing), axis)
    });
    let [from, to] = pointers.map(|it| on_plane(sketch, at, normal, it));
    // The first lands on the grid, and the others keep their distances from it.
    let first = before[0].position;
    let step = ((first + to? - from?).map(snap) - first) * free;
    Some(before.iter().map(|it| it.moved_to(it.position + step)).collect())
}

fn turned(
    sketch: &Sketch,
    before: &[Placement],
    axis: Vec3,
    pointers: [Pos2; 2],
    snap: &dyn Fn(f32) -> f32,
) -> Option<Vec<Edit>> {
    let at = middle(before);
    let degrees = match pointers.map(|it| on_plane(sketch, at, axis, it)) {
        [Some(from), Some(to)] => (from - at)
            .cross(to - at)
            .dot(axis)
            .atan2((from - at).dot(to - at))
            .to_degrees(),
        _ => (pointers[1] - pointers[0]).dot(Vec2::ONE),
    };
    Some(
        before
            .iter()
            .flat_map(|it| it.turned(at, axis, snap(degrees)))
            .collect(),
    )
}
