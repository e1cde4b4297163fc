//! The outlines of the selected ragdoll's limbs, with handles for the selected limb's shape, joint limits and mass.
//!
//! Each limb is drawn in the space that it is authored in, whose origin is its joint.

use std::f32::consts::PI;
use std::ops::RangeInclusive;

use eframe::egui::{Color32, Pos2, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use feelwright_params::{Param, ParamPath, Span};
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::{Limb, LimbJoint};
use glam::{Quat, Vec3};

use super::scene_painter::{ScenePainter, dragged_length};
use crate::document::{Edit, ItemKind, key};
use crate::ui::widgets::Number;
use crate::ui::{PanelContext, theme, widgets};

// The lowest values that the handles set, in metres.
const MIN_RADIUS: f32 = 0.001;
const MIN_COORDINATE: f32 = -1e3;

/// The greatest angle that a joint's limit may have, in degrees.
const MAX_LIMIT: f32 = 170.0;

/// The side of the square in which a limb can be clicked, in points.
const CLICK_SIZE: f32 = 14.0;

// The numbers of straight pieces in the round end of a capsule, and in the arc of a dial.
const CAP_SEGMENTS: u8 = 10;
const ARC_SEGMENTS: u8 = 12;

/// A limb whose middle is within the viewport.
pub struct VisibleLimb {
    path: ParamPath,
    /// Where its middle is on the screen.
    center: Pos2,
}

/// Shows the limbs of the ragdoll that the selection is in. Returns the selected limb, if it is in view.
pub fn show(world: &ScenePainter, context: &mut PanelContext) -> Option<VisibleLimb> {
    context.selected(ItemKind::Ragdoll)?;
    let name = context.selected(ItemKind::Character)?;
    let character = context.frame().characters().find(|character| character.name == name)?;
    let authored_limbs = &context.project.scene().characters.get(name)?.ragdoll.limbs;
    let ragdoll_path = ItemKind::Ragdoll.slot_in(&ItemKind::Character.path(name));

    // The poses come from the run, and the shapes from the document, which may be an edit ahead of the run.
    let mut selected = None;
    for (bone, _, pose) in character.limbs(context.simulation.shown().blend, &mut PoseScratch::default()) {
        let Some(limb) = authored_limbs.get(bone) else {
            continue;
        };
        let painter = world.transformed(Quat::from_array(pose.rotation), pose.position.into());
        let Some(center) = painter.visible_position(midpoint(limb)) else {
            continue;
        };

        let path = ItemKind::Limb.path_in(&ragdoll_path, bone);
        let visible = VisibleLimb { path, center };
        if visible.path == *context.selection.primary() {
            selected = Some((painter, limb, visible));
        } else {
            show_unselected(&painter, context, limb, visible);
        }
    }

    // The selected limb comes last, so that its handles are on top.
    let (painter, limb, visible) = selected?;
    show_selected(&painter, context, limb, &visible.path);
    Some(visible)
}

/// A faint outline, with a dot in its middle that selects the limb.
fn show_unselected(painter: &ScenePainter, context: &mut PanelContext, limb: &Limb, visible: VisibleLimb) {
    let ui = painter.ui();
    let bone = visible.path.name();
    let rect = Rect::from_center_size(visible.center, Vec2::splat(CLICK_SIZE));
    let response = ui.interact(rect, ui.id().with(&visible.path), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Limb {bone}")));

    let color = if response.hovered() {
        theme::DARK.bright
    } else {
        theme::DARK.series[4].gamma_multiply(0.55)
    };
    paint_capsule(painter, limb, color);
    ui.painter().circle_filled(visible.center, 3.0, color);

    if response.on_hover_text(format!("{bone}, {} kg", limb.mass)).clicked() {
        context.select(visible.path);
    }
}

fn show_selected(painter: &ScenePainter, context: &mut PanelContext, limb: &Limb, path: &ParamPath) {
    paint_capsule(painter, limb, theme::DARK.accent);

    let mut edited = limb.clone();
    show_shape_handles(painter, &mut edited);
    show_limit_handles(painter, &mut edited);
    if edited != *limb {
        context.edit(format!("Shape {}", path.name()), Edit::set(path.clone(), &edited));
    }
}

/// Shows a field for a limb's mass, floating beside the limb.
pub fn show_mass_field(ui: &mut Ui, context: &mut PanelContext, limb: &VisibleLimb) {
    let mass_path = limb.path.child(key!(Limb.mass));
    let Some(mut mass) = context.project.value(&mass_path).and_then(f32::from_value) else {
        return;
    };

    let rect = Rect::from_min_size(limb.center + vec2(90.0, -14.0), vec2(110.0, 28.0));
    theme::floating().show(&mut widgets::strip(ui, rect), |ui| {
        let field = Number {
            label: "Mass of the limb",
            range: 1e-3..=1e6,
            slider: Some(0.1..=30.0),
            width: 60.0,
        };
        if field.in_unit("kg").real(ui, &mut mass) {
            context.edit(format!("Mass of {}", limb.path.name()), Edit::set(mass_path, &mass));
        }
        ui.label(theme::faint("kg"));
    });
}

fn midpoint(limb: &Limb) -> Vec3 {
    Vec3::from(limb.start).midpoint(limb.end.into())
}

/// The unit vector that is perpendicular to a direction and to the line of sight.
fn across_view(painter: &ScenePainter, direction: Vec3) -> Vec3 {
    direction.cross(painter.eye()).normalize_or(Vec3::X)
}

/// The unit vector from a limb's axis to the edge of its silhouette.
pub(super) fn silhouette_side(painter: &ScenePainter, limb: &Limb) -> Vec3 {
    let axis = Vec3::from(limb.end) - Vec3::from(limb.start);
    across_view(painter, axis.normalize_or(Vec3::Y))
}

/// Paints a limb's silhouette: a half circle at each end, joined by two straight sides.
pub(super) fn paint_capsule(painter: &ScenePainter, limb: &Limb, color: Color32) {
    let [start, end] = [limb.start, limb.end].map(Vec3::from);
    let side = silhouette_side(painter, limb);
    let towards_end = -across_view(painter, side);

    // A sign of -1 turns the half circle to face the other way.
    let half_circle = |center: Vec3, sign: f32| {
        let angles = (0..=CAP_SEGMENTS).map(|step| f32::from(step) / f32::from(CAP_SEGMENTS) * PI);
        angles.map(move |angle| center + (side * angle.cos() + towards_end * angle.sin()) * sign * limb.radius)
    };
    let first_point = end + side * limb.radius;
    let outline = half_circle(end, 1.0).chain(half_circle(start, -1.0));
    painter.line(outline.chain([first_point]), color);
}

/// The handles for a capsule's radius and its two ends.
fn show_shape_handles(painter: &ScenePainter, limb: &mut Limb) {
    let side = silhouette_side(painter, limb);
    let rim = midpoint(limb) + side * limb.radius;
    if let Some(drag) = painter.axis_handle("Radius of the limb", rim, side, theme::DARK.bright) {
        limb.radius = dragged_length(limb.radius, drag, MIN_RADIUS);
    }

    show_end_handle(painter, "Start of the limb", &mut limb.start);
    show_end_handle(painter, "End of the limb", &mut limb.end);
}

fn show_end_handle(painter: &ScenePainter, label: &str, point: &mut [f32; 3]) {
    if let Some(drag) = painter.free_handle(label, Vec3::from(*point), theme::DARK.accent) {
        for (coordinate, distance) in point.iter_mut().zip(drag.to_array()) {
            *coordinate = dragged_length(*coordinate, distance, MIN_COORDINATE);
        }
    }
}

/// The dials for a joint's limits. They are drawn about the limb as it lies, as if that were its rest pose.
fn show_limit_handles(painter: &ScenePainter, limb: &mut Limb) {
    // The dials reach a little beyond the capsule.
    let reach = Vec3::from(limb.end).length().max(Vec3::from(limb.start).length()) + limb.radius * 2.0;
    let middle = midpoint(limb);

    match &mut limb.joint {
        LimbJoint::Ball { axis, swing, twist } => {
            // The swing is the half angle of a cone, whose rim is drawn. Its dial turns in the plane facing the camera.
            let axis = Vec3::from(*axis).normalize_or(Vec3::Y);
            let side = across_view(painter, axis);
            let (sine, cosine) = swing.to_radians().sin_cos();
            painter.circle(axis * cosine * reach, axis, sine * reach);
            let swing_dial = Dial {
                axis: axis.cross(side),
                zero: axis * reach,
            };
            swing_dial.show(painter, "Swing of the limb", swing, 0.0..=MAX_LIMIT);

            let twist_dial = Dial {
                axis,
                zero: -side * limb.radius * 2.0,
            };
            twist_dial.show(painter, "Twist of the limb", twist, 0.0..=MAX_LIMIT);
        }
        LimbJoint::Hinge { axis, limit } => {
            // Both limits are measured from the limb's own direction, and neither can be dragged past the other.
            let axis = Vec3::from(*axis).normalize_or(Vec3::X);
            let zero = middle.reject_from(axis).normalize_or(axis.any_orthonormal_vector()) * reach;
            let dial = Dial { axis, zero };
            let Span(lower, upper) = limit;
            dial.show(painter, "Lower limit of the limb", lower, -MAX_LIMIT..=*upper);
            dial.show(painter, "Upper limit of the limb", upper, *lower..=MAX_LIMIT);
        }
        // `LimbJoint` is non-exhaustive. A joint that is not listed above has no dials.
        _ => {}
    }
}

/// A hand that turns about the origin, to show an angle and to set it.
struct Dial {
    /// The unit axis that the hand turns about.
    axis: Vec3,
    /// Where the tip of the hand is at an angle of zero.
    zero: Vec3,
}

impl Dial {
    fn tip_at(&self, degrees: f32) -> Vec3 {
        Quat::from_axis_angle(self.axis, degrees.to_radians()) * self.zero
    }

    /// Paints the hand and its arc back to zero. Dragging the tip sets the angle, in whole degrees within a range.
    fn show(&self, painter: &ScenePainter, label: &str, degrees: &mut f32, range: RangeInclusive<f32>) {
        let color = theme::DARK.series[0];
        let steps = (0..=ARC_SEGMENTS).rev();
        let arc = steps.map(|step| self.tip_at(*degrees * f32::from(step) / f32::from(ARC_SEGMENTS)));
        painter.line(std::iter::once(Vec3::ZERO).chain(arc), color);

        // The tip slides along its tangent, and the angle in radians is that distance over the radius.
        let tip = self.tip_at(*degrees);
        let tangent = self.axis.cross(tip).normalize();
        if let Some(drag) = painter.axis_handle(label, tip, tangent, color) {
            let turn = (drag / self.zero.length()).to_degrees();
            *degrees = (*degrees + turn).round().clamp(*range.start(), *range.end());
        }
    }
}
