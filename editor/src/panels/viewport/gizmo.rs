//! The transform gizmo: handles that move, rotate and scale where the selected items start.
//!
//! In each frame of a drag, the whole drag is applied to the items as they were when it began. So rounding and
//! snapping do not add up.

use std::f32::consts::TAU;

use eframe::egui::{Color32, Pos2, Rect, Shape, Vec2, vec2};
use glam::{Quat, Vec3};

use super::scene_painter::{Axis, ScenePainter};
use crate::document::{Change, Edit, Placement};
use crate::ui::{Action, PanelContext, Tool, theme};

// What a drag snaps to: metres, degrees and a factor.
const MOVE_STEP: f32 = 0.25;
const PROP_MOVE_STEP: f32 = 0.01;
const ROTATE_STEP: f32 = 15.0;
const SCALE_STEP: f32 = 0.1;

const RING_SEGMENTS: u8 = 48;

// The sizes and thresholds below were chosen by trial.

/// The length of the gizmo's arms, in handle lengths.
const ARM_LENGTH: f32 = 1.7;
/// The side of the square in which a handle can be grabbed, in points.
const GRAB_SIZE: f32 = 20.0;
/// An arm that is shorter than this on the screen, in points, is seen end on and cannot be pulled.
const MIN_ARM_ON_SCREEN: f32 = 10.0;
/// Dragging the middle handle this many points to the right, or up, doubles the size.
const POINTS_TO_DOUBLE: f32 = 120.0;
/// A ray must meet a plane at an angle with a greater sine than this. A flatter one would hit too far away.
const MIN_PLANE_SINE: f32 = 0.08;
/// The middle handle moves along the ground if the ray meets that at an angle with a greater sine than this.
const MIN_GROUND_SINE: f32 = 0.12;

#[derive(Default)]
pub struct Gizmo {
    drag_start: Option<DragStart>,
}

/// How things stood when the drag of a handle began.
struct DragStart {
    items: Vec<Placement>,
    pointer: Pos2,
}

/// The tools that have a gizmo.
#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Move,
    Rotate,
    Scale,
}

impl Mode {
    fn of(tool: Tool) -> Option<Self> {
        match tool {
            Tool::Move => Some(Self::Move),
            Tool::Rotate => Some(Self::Rotate),
            Tool::Scale => Some(Self::Scale),
            Tool::Select | Tool::Grab | Tool::Shoot | Tool::Ruler => None,
        }
    }

    /// The word that begins the labels of the handles and of the undo step.
    fn verb(self) -> &'static str {
        match self {
            Self::Move => "Move",
            Self::Rotate => "Rotate",
            Self::Scale => "Scale",
        }
    }
}

impl Gizmo {
    /// Shows the gizmo for the selected items of the scene. The painter's space must be the world's.
    pub fn show(&mut self, painter: &ScenePainter, context: &mut PanelContext) {
        let mode = Mode::of(context.view_state.tool);
        let selected = context.selection.all().filter(|_| mode.is_some());
        let items: Vec<_> = selected.filter_map(|item| context.project.placement(item)).collect();
        self.show_for(painter, context, mode, &items, MOVE_STEP);
    }

    /// Shows the gizmo for the selected prop. The painter's space must be that of the prop's bone.
    pub fn show_for_prop(&mut self, painter: &ScenePainter, context: &mut PanelContext) {
        // A prop has handles as soon as it is selected, as a hitbox does.
        let tool = context.view_state.tool;
        let mode = Mode::of(if tool == Tool::Select { Tool::Move } else { tool });
        let prop = context.project.prop_placement(context.selection.primary());
        self.show_for(painter, context, mode, prop.as_slice(), PROP_MOVE_STEP);
    }

    fn show_for(
        &mut self,
        painter: &ScenePainter,
        context: &mut PanelContext,
        mode: Option<Mode>,
        items: &[Placement],
        move_step: f32,
    ) {
        if !painter.ui().input(|input| input.pointer.any_down()) {
            self.drag_start = None;
        }

        let Some(mode) = mode else {
            return;
        };
        let Some(layout) = GizmoLayout::new(painter, mode, items) else {
            return;
        };

        // Holding Ctrl does the opposite of the preference.
        let is_inverted = painter.ui().input(|input| input.modifiers.command);
        let snaps = context.preferences.snaps != is_inverted;

        for handle in layout.handles() {
            let Some(motion) = layout.show_handle(painter, &handle) else {
                continue;
            };
            let start = self.drag_start.get_or_insert_with(|| DragStart {
                items: items.to_vec(),
                pointer: motion.pointer - motion.delta,
            });
            if motion.delta == Vec2::ZERO {
                continue;
            }

            let drag = Drag {
                painter,
                start,
                pointer: motion.pointer,
                snaps,
            };
            let edits = match mode {
                Mode::Move => drag.move_edits(handle.axis, move_step),
                Mode::Rotate => handle.axis.map(|axis| drag.rotate_edits(axis)),
                Mode::Scale => drag.scale_edits(&layout, handle.axis),
            };
            let Some(edits) = edits else {
                return;
            };
            request_change(context, mode, items.len(), edits);
        }
    }
}

/// Asks for those of the edits that change something.
fn request_change(context: &mut PanelContext, mode: Mode, item_count: usize, mut edits: Vec<Edit>) {
    edits.retain(|edit| !matches!(edit, Edit::Set(path, value) if context.project.value(path) == Some(value)));

    let label = if item_count == 1 {
        format!("{} {}", mode.verb(), context.selection.primary().name())
    } else {
        format!("{} {item_count} things", mode.verb())
    };
    context.request(Action::Change(Change { label, edits }));
}

/// The mean position of some items.
fn centroid(items: &[Placement]) -> Vec3 {
    items.iter().map(|item| item.position).sum::<Vec3>() / items.len() as f32
}

/// Where the gizmo is in this frame, in the painter's space.
struct GizmoLayout {
    mode: Mode,
    pivot: Vec3,
    orientation: Quat,
    /// The length of an arm, in metres.
    arm: f32,
}

struct Handle {
    /// The unit axis that the handle works along or about. The middle handle has none, and works on all three.
    axis: Option<Vec3>,
    name: &'static str,
    color: Color32,
}

/// The pointer, while it is dragging a handle.
struct PointerMotion {
    pointer: Pos2,
    /// How far it has moved in this frame.
    delta: Vec2,
}

impl GizmoLayout {
    /// The gizmo for some items, or `None` if there are none.
    fn new(painter: &ScenePainter, mode: Mode, items: &[Placement]) -> Option<Self> {
        // An item can be scaled only along its own axes. It is moved and rotated in the world's.
        let first = items.first()?;
        let orientation = match mode {
            Mode::Move | Mode::Rotate => Quat::IDENTITY,
            Mode::Scale => first.rotation,
        };

        Some(Self {
            mode,
            pivot: centroid(items),
            orientation,
            arm: painter.handle_length() * ARM_LENGTH,
        })
    }

    /// A handle for each axis, and then the middle handle, which a rotation has no use for.
    fn handles(&self) -> impl Iterator<Item = Handle> {
        let on_axes = Axis::ALL.map(|axis| Handle {
            axis: Some(self.orientation * axis.direction),
            name: axis.name,
            color: axis.color,
        });
        let middle = Handle {
            axis: None,
            name: "all",
            color: theme::DARK.bright,
        };
        on_axes.into_iter().chain((self.mode != Mode::Rotate).then_some(middle))
    }

    /// Shows a handle with its arm or its ring. Returns the pointer's motion while the handle is being dragged.
    fn show_handle(&self, painter: &ScenePainter, handle: &Handle) -> Option<PointerMotion> {
        let position = self.paint_guide(painter, handle);
        let is_on_arm = position != self.pivot;
        let pivot_on_screen = painter.screen_position(self.pivot)?;
        let center = painter.visible_position(position)?;
        if is_on_arm && center.distance(pivot_on_screen) < MIN_ARM_ON_SCREEN {
            return None;
        }

        let label = format!("{} the selection: {}", self.mode.verb(), handle.name);
        let response = painter.sense_drag(&label, center, GRAB_SIZE);

        // The handle's shape says what it does: an arrowhead moves along an axis, and a square scales.
        let size = if response.hovered() || response.dragged() {
            7.5
        } else {
            6.0
        };
        let shape = match self.mode {
            Mode::Move if is_on_arm => arrowhead(center, (center - pivot_on_screen).normalized(), size, handle.color),
            Mode::Move | Mode::Rotate => Shape::circle_filled(center, size, handle.color),
            Mode::Scale => Shape::rect_filled(Rect::from_center_size(center, Vec2::splat(size * 1.7)), 2, handle.color),
        };
        painter.screen_painter().add(shape);

        if !response.dragged() {
            return None;
        }
        Some(PointerMotion {
            pointer: response.interact_pointer_pos()?,
            delta: response.drag_delta(),
        })
    }

    /// Paints the arm or the ring that a handle sits on. Returns where on that the handle goes.
    fn paint_guide(&self, painter: &ScenePainter, handle: &Handle) -> Vec3 {
        let Some(axis) = handle.axis else {
            return self.pivot;
        };

        match self.mode {
            Mode::Move | Mode::Scale => {
                let tip = self.pivot + axis * self.arm;
                painter.line([self.pivot, tip], handle.color);
                tip
            }
            Mode::Rotate => {
                // The handle goes halfway between the other two axes, where no other ring crosses its own.
                let diagonal = Vec3::new(axis.y + axis.z, axis.z + axis.x, axis.x + axis.y);
                let spoke = diagonal.normalize() * self.arm;
                let angles = (0..=RING_SEGMENTS).map(|step| f32::from(step) / f32::from(RING_SEGMENTS) * TAU);
                let ring = angles.map(|angle| self.pivot + Quat::from_axis_angle(axis, angle) * spoke);
                painter.line(ring, handle.color);
                self.pivot + spoke
            }
        }
    }
}

fn arrowhead(center: Pos2, direction: Vec2, size: f32, color: Color32) -> Shape {
    let back = direction * 0.6;
    let corners = [direction * 1.8, direction.rot90() - back, -direction.rot90() - back];
    Shape::convex_polygon(corners.map(|corner| center + corner * size).into(), color, (0.0, color))
}

/// A drag of a handle, from its start to where the pointer is in this frame.
struct Drag<'a> {
    painter: &'a ScenePainter<'a>,
    start: &'a DragStart,
    pointer: Pos2,
    snaps: bool,
}

impl Drag<'_> {
    /// Rounds a value to a whole step, or with snapping off to a hundredth of a step.
    fn snap(&self, value: f32, step: f32) -> f32 {
        if self.snaps {
            (value / step).round() * step
        } else {
            (value / step * 100.0).round() * step / 100.0
        }
    }

    /// Where the drag began and where it has got to on a plane, unless the plane is seen nearly edge on.
    fn on_plane(&self, point: Vec3, normal: Vec3) -> Option<[Vec3; 2]> {
        let intersect = |pointer: Pos2| {
            let ray = self.painter.ray_through(pointer);
            let sine = ray.direction.dot(normal);
            if sine.abs() > MIN_PLANE_SINE {
                Some(ray.origin + ray.direction * (point - ray.origin).dot(normal) / sine)
            } else {
                None
            }
        };
        Some([intersect(self.start.pointer)?, intersect(self.pointer)?])
    }

    /// Moves the items along an axis, or with none in a plane. `grid` is the step that they snap to.
    fn move_edits(&self, axis: Option<Vec3>, grid: f32) -> Option<Vec<Edit>> {
        let items = &self.start.items;

        // The plane is the ground, or where that is seen edge on, the upright plane that faces the camera best.
        let sight = self.painter.ray_through(self.start.pointer).direction;
        let plane_normal = if sight.y.abs() > MIN_GROUND_SINE {
            Vec3::Y
        } else {
            Vec3::AXES[sight.abs().max_position()]
        };

        // An axis is dragged in the plane through it that faces the camera best.
        let normal = match axis {
            Some(axis) => sight.reject_from(axis).normalize_or(plane_normal),
            None => plane_normal,
        };
        let [from, to] = self.on_plane(centroid(items), normal)?;

        // The first item lands on the grid, and the others keep their distances from it. The mask is 1 for each
        // coordinate that may change.
        let mask = axis.unwrap_or(Vec3::ONE - plane_normal);
        let first = items[0].position;
        let snapped = (first + to - from).map(|coordinate| self.snap(coordinate, grid));
        let step = (snapped - first) * mask;
        Some(items.iter().map(|item| item.moved_to(item.position + step)).collect())
    }

    /// Rotates the items about an axis through their centroid.
    fn rotate_edits(&self, axis: Vec3) -> Vec<Edit> {
        let items = &self.start.items;
        let pivot = centroid(items);

        let degrees = if let Some(points) = self.on_plane(pivot, axis) {
            // The signed angle from a to b about n is atan2((a × b) · n, a · b).
            let [from, to] = points.map(|point| point - pivot);
            from.cross(to).dot(axis).atan2(from.dot(to)).to_degrees()
        } else {
            // A ring that is seen edge on turns by a degree for each point dragged to the right or down.
            (self.pointer - self.start.pointer).dot(Vec2::ONE)
        };

        let degrees = self.snap(degrees, ROTATE_STEP);
        items
            .iter()
            .flat_map(|item| item.turned(pivot, axis, degrees))
            .collect()
    }

    /// Scales the items along one of the gizmo's axes, or with none uniformly.
    fn scale_edits(&self, layout: &GizmoLayout, axis: Option<Vec3>) -> Option<Vec<Edit>> {
        // Pulling an arm out by its own length doubles the size.
        let drag = self.pointer - self.start.pointer;
        let growth = match axis {
            Some(axis) => self.painter.distance_along(layout.pivot, axis, drag)? / layout.arm,
            None => drag.dot(vec2(1.0, -1.0)) / POINTS_TO_DOUBLE,
        };
        let factor = self.snap(1.0 + growth, SCALE_STEP).max(SCALE_STEP);

        // The mask is 1 for each of the items' own axes that is scaled.
        let mask = axis.map_or(Vec3::ONE, |axis| (layout.orientation.inverse() * axis).round());
        let factors = Vec3::ONE + mask * (factor - 1.0);
        Some(self.start.items.iter().flat_map(|item| item.scaled(factors)).collect())
    }
}
