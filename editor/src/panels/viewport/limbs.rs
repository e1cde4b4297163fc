//! The selected ragdoll's limbs, with handles for the shape, the limits and the mass of one.

use eframe::egui::{Color32, Rect, Sense, Ui, Vec2, WidgetInfo, WidgetType, vec2};
use feelwright_params::{ParamPath, Span};
use feelwright_runtime::{Limb, LimbJoint};
use glam::{Affine3A, Quat, Vec3};

use super::sketch::{Sketch, slide};
use crate::document::{Edit, ItemKind};
use crate::ui::widgets::Number;
use crate::ui::{PanelContext, theme, widgets};

/// Returns the selected limb's path, and where on the screen it is.
pub fn show(world: Sketch, context: &mut PanelContext) -> Option<(ParamPath, eframe::egui::Pos2)> {
    let name = context
        .selected(ItemKind::Ragdoll)
        .and(context.selected(ItemKind::Character))?;
    let character = context.frame().characters().find(|it| it.name == name)?;
    let (authored, mut chosen) = (&context.project.scene().characters.get(name)?.ragdoll.limbs, None);
    for (bone, _, pose) in character.limbs(context.simulation.shown().blend, &mut Default::default()) {
        let (Some(old), path) = (
            authored.get(bone),
            ParamPath::new(["characters", name, "ragdoll", "limbs", bone]),
        ) else {
            continue;
        };
        let sketch = Sketch {
            placement: Affine3A::from_rotation_translation(Quat::from_array(pose.rotation), pose.position.into()),
            ..world
        };
        let Some(middle) = sketch
            .place(Vec3::from(old.start).midpoint(old.end.into()))
            .filter(|it| world.rect.contains(*it))
        else {
            continue;
        };
        if path == *context.selection.primary() {
            chosen = Some((sketch, old, path, middle));
            continue;
        }
        let response = world.ui.interact(
            Rect::from_center_size(middle, Vec2::splat(14.0)),
            world.ui.id().with(&path),
            Sense::click(),
        );
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Limb {bone}")));
        let color = if response.hovered() {
            theme::DARK.bright
        } else {
            theme::DARK.series[4].gamma_multiply(0.55)
        };
        capsule(&sketch, old, color);
        world.ui.painter().circle_filled(middle, 3.0, color);
        if response.on_hover_text(format!("{bone}, {} kg", old.mass)).clicked() {
            context.select(path);
        }
    }
    let (sketch, old, path, middle) = chosen?;
    let mut limb = old.clone();
    capsule(&sketch, old, theme::DARK.accent);
    shape(&sketch, &mut limb);
    limits(&sketch, &mut limb);
    if limb != *old {
        context.edit(format!("Shape {}", path.name()), Edit::set(path.clone(), &limb));
    }
    Some((path, middle))
}

/// A field beside a limb.
pub fn mass(ui: &mut Ui, context: &mut PanelContext, (limb, at): (ParamPath, eframe::egui::Pos2)) {
    let Some(mut mass) = context
        .project
        .value(&limb.child("mass"))
        .and_then(feelwright_params::Param::from_value)
    else {
        return;
    };
    theme::floating().show(
        &mut widgets::strip(ui, Rect::from_min_size(at + vec2(90.0, -14.0), vec2(110.0, 28.0))),
        |ui| {
            if (Number {
                label: "Mass of the limb",
                range: 1e-3..=1e6,
                slider: Some(0.1..=30.0),
                width: 60.0,
            })
            .real(ui, &mut mass)
            {
                context.edit(format!("Mass of {}", limb.name()), Edit::set(limb.child("mass"), &mass));
            }
            ui.label(theme::faint("kg"));
        },
    );
}

/// The unit vector that is square to a direction and to the line of sight.
fn aside(sketch: &Sketch, along: Vec3) -> Vec3 {
    along
        .cross(sketch.placement.inverse().transform_point3(sketch.camera.eye().into()))
        .normalize_or(Vec3::X)
}

/// Its outline, as it is seen.
fn capsule(sketch: &Sketch, limb: &Limb, color: Color32) {
    let [start, end] = [limb.start, limb.end].map(Vec3::from);
    let side = aside(sketch, (end - start).normalize_or(Vec3::Y));
    let tip = -aside(sketch, side);
    let cap = |centre: Vec3, sign: f32| {
        let angles = (0..=10_u8).map(|it| f32::from(it) / 10.0 * std::f32::consts::PI);
        angles.map(move |angle| centre + (side * angle.cos() + tip * angle.sin()) * sign * limb.radius)
    };
    sketch.line(
        cap(end, 1.0).chain(cap(start, -1.0)).chain([end + side * limb.radius]),
        color,
    );
}

fn shape(sketch: &Sketch, limb: &mut Limb) {
    let [start, end] = [limb.start, limb.end].map(Vec3::from);
    let side = aside(sketch, (end - start).normalize_or(Vec3::Y));
    let by = sketch.handle(
        "Radius of the limb",
        start.midpoint(end) + side * limb.radius,
        side,
        theme::DARK.bright,
    );
    slide(&mut limb.radius, by, 0.001);
    for (label, point) in [
        ("Start of the limb", &mut limb.start),
        ("End of the limb", &mut limb.end),
    ] {
        if let Some(by) = sketch.free_handle(label, Vec3::from(*point), theme::DARK.accent) {
            point
                .iter_mut()
                .zip(by.to_array())
                .for_each(|(part, by)| slide(part, Some(by), -1e3));
        }
    }
}

/// They are drawn about the limb as it lies, as if that were its rest pose.
fn limits(sketch: &Sketch, limb: &mut Limb) {
    let (arm, color) = (
        Vec3::from(limb.end).length().max(Vec3::from(limb.start).length()) + limb.radius * 2.0,
        theme::DARK.series[0],
    );
    let dial = |label: &str, [axis, zero]: [Vec3; 2], degrees: &mut f32, range: [f32; 2]| {
        let spoke = |degrees: f32| Quat::from_axis_angle(axis, degrees.to_radians()) * zero;
        sketch.line(
            [Vec3::ZERO]
                .into_iter()
                .chain((0..=12_u8).rev().map(|it| spoke(*degrees * f32::from(it) / 12.0))),
            color,
        );
        let by = sketch.handle(label, spoke(*degrees), axis.cross(spoke(*degrees)).normalize(), color);
        *degrees = by.map_or(*degrees, |by| {
            (*degrees + (by / zero.length()).to_degrees())
                .round()
                .clamp(range[0], range[1])
        });
    };
    let along = Vec3::from(limb.start).midpoint(limb.end.into());
    match &mut limb.joint {
        LimbJoint::Ball { axis, swing, twist } => {
            let (axis, (out, up)) = (Vec3::from(*axis).normalize_or(Vec3::Y), swing.to_radians().sin_cos());
            sketch.circle(axis * up * arm, axis, out * arm);
            dial(
                "Swing of the limb",
                [axis.cross(aside(sketch, axis)), axis * arm],
                swing,
                [0.0, 170.0],
            );
            dial(
                "Twist of the limb",
                [axis, -aside(sketch, axis) * limb.radius * 2.0],
                twist,
                [0.0, 170.0],
            );
        }
        LimbJoint::Hinge {
            axis,
            limit: Span(low, high),
        } => {
            let axis = Vec3::from(*axis).normalize_or(Vec3::X);
            let zero = along.reject_from(axis).normalize_or(axis.any_orthonormal_vector()) * arm;
            dial("Lower limit of the limb", [axis, zero], low, [-170.0, *high]);
            dial("Upper limit of the limb", [axis, zero], high, [*low, 170.0]);
        }
        _ => {}
    }
}
