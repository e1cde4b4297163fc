//! The outlines of a character's hitboxes and hurtboxes, with handles for the selected one's ends and radius.
//!
//! They show while one of them is selected, and on a clip's preview, where a hitbox turns red inside its window.

use eframe::egui::Color32;
use feelwright_params::ParamPath;
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::hits::Hitbox;
use feelwright_runtime::{CharacterView, Limb};
use glam::{Affine3A, Vec3};

use super::ragdoll_handles::{paint_capsule, silhouette_side};
use super::scene_painter::{ScenePainter, dragged_length};
use crate::document::{Edit, ItemKind, key};
use crate::ui::{PanelContext, Preview, theme};
use crate::util::with;

// The lowest values that the handles set, in metres.
const MIN_RADIUS: f32 = 0.001;
const MIN_COORDINATE: f32 = -100.0;

/// A hitbox, a hurtbox or a spring collider. Their fields have the same keys.
pub(super) struct Shape<'a> {
    pub path: ParamPath,
    pub bone: &'a str,
    /// Only the ends and the radius are used.
    pub capsule: Limb,
    pub color: Color32,
}

pub fn show(world: &ScenePainter, context: &mut PanelContext, preview: Option<&Preview>) -> Option<()> {
    let is_editing = matches!(
        ItemKind::at(context.selection.primary()),
        ItemKind::Hitbox | ItemKind::Hurtbox
    );
    let edited = context.selected(ItemKind::Character).filter(|_| is_editing);
    let name = edited.or(preview.map(|preview| preview.pose.character.as_str()))?;
    let preview = preview.filter(|preview| preview.pose.character == name);

    // The pose comes from the run or the preview, and the shapes from the document, which may be an edit ahead.
    let character = context.running_character(name)?;
    let blend = context.simulation.shown().blend;
    let mut scratch = PoseScratch::default();
    let previewed = preview.and_then(|preview| preview.pose.joints.as_deref());
    let joints = previewed.unwrap_or_else(|| character.joints(blend, &mut scratch));

    for shape in shapes_of(context, name, preview)? {
        if let Some(bone) = bone_matrix(&character, joints, shape.bone, blend) {
            show_shape(world, context, &shape, bone);
        }
    }
    Some(())
}

/// Outlines a shape on a bone that has this matrix to the world, with handles if the shape is selected.
pub(super) fn show_shape(world: &ScenePainter, context: &mut PanelContext, shape: &Shape, bone: Affine3A) {
    let (_, rotation, position) = bone.to_scale_rotation_translation();
    let painter = world.transformed(rotation, position);

    if shape.path == *context.selection.primary() {
        paint_capsule(&painter, &shape.capsule, theme::DARK.accent);
        show_handles(&painter, context, shape);
    } else {
        paint_capsule(&painter, &shape.capsule, shape.color);
    }
}

fn shapes_of<'a>(context: &PanelContext<'a>, name: &str, preview: Option<&Preview>) -> Option<Vec<Shape<'a>>> {
    let character = context.project.scene().characters.get(name)?;
    let owner = ItemKind::Character.path(name);
    let capsule = |start, end, radius| {
        with!(Limb {
            start: start,
            end: end,
            radius: radius
        })
    };

    let hurtboxes = character.hurtboxes.iter().map(|(name, hurtbox)| Shape {
        path: ItemKind::Hurtbox.path_in(&owner, name),
        bone: &hurtbox.bone,
        capsule: capsule(hurtbox.start, hurtbox.end, hurtbox.radius),
        color: theme::DARK.series[2],
    });
    let hitboxes = character.hitboxes.iter().map(|(name, hitbox)| {
        let is_live = preview.is_some_and(|preview| preview.open_windows.contains(&hitbox.window));
        Shape {
            path: ItemKind::Hitbox.path_in(&owner, name),
            bone: &hitbox.bone,
            capsule: capsule(hitbox.start, hitbox.end, hitbox.radius),
            color: if is_live { theme::DARK.problem } else { theme::DARK.text },
        }
    });
    Some(hurtboxes.chain(hitboxes).collect())
}

/// The matrix from a bone's space to the world's. An empty name means the character's origin.
pub fn bone_matrix(character: &CharacterView, joints: &[[[f32; 3]; 4]], bone: &str, blend: f32) -> Option<Affine3A> {
    let model_to_world = Affine3A::from_cols_array_2d(&character.placement(blend));
    if bone.is_empty() {
        return Some(model_to_world);
    }
    let joint = character.model.rig().skeleton().find(bone).ok()?;
    Some(model_to_world * Affine3A::from_cols_array_2d(joints.get(joint.index())?))
}

/// The end's handle comes last, so that on a sphere it is the one on top, and pulls the sphere out into a capsule.
fn show_handles(painter: &ScenePainter, context: &mut PanelContext, shape: &Shape) {
    let Limb { start, end, radius, .. } = shape.capsule;
    let noun = ItemKind::at(&shape.path).noun();
    let label = format!("Shape {}", shape.path.name());

    let side = silhouette_side(painter, &shape.capsule);
    let rim = Vec3::from(start).midpoint(end.into()) + side * radius;
    if let Some(drag) = painter.axis_handle(&format!("Radius of the {noun}"), rim, side, theme::DARK.bright) {
        let radius = dragged_length(radius, drag, MIN_RADIUS);
        context.edit(label.clone(), Edit::set(shape.path.child(key!(Hitbox.radius)), &radius));
    }

    for (name, field, point) in [("Start", key!(Hitbox.start), start), ("End", key!(Hitbox.end), end)] {
        if let Some(drag) = painter.free_handle(&format!("{name} of the {noun}"), point.into(), theme::DARK.accent) {
            let moved: [f32; 3] = std::array::from_fn(|axis| dragged_length(point[axis], drag[axis], MIN_COORDINATE));
            context.edit(label.clone(), Edit::set(shape.path.child(field), &moved));
        }
    }
}
