//! The handles of the selected prop: the transform gizmo, working along the axes of the prop's bone.

use feelwright_runtime::animation::PoseScratch;
use glam::Vec3;

use super::gizmo::Gizmo;
use super::hit_handles::bone_matrix;
use super::scene_painter::ScenePainter;
use crate::document::ItemKind;
use crate::ui::{PanelContext, Preview, theme};

pub fn show(
    world: &ScenePainter,
    context: &mut PanelContext,
    preview: Option<&Preview>,
    gizmo: &mut Gizmo,
) -> Option<()> {
    let name = context.selected(ItemKind::Character)?;
    let props = &context.project.scene().characters.get(name)?.props;
    let prop = props.get(context.selected(ItemKind::Prop)?)?;

    // The pose comes from the run or the preview, and the prop from the document, which may be an edit ahead.
    let character = context.running_character(name)?;
    let blend = context.simulation.shown().blend;
    let mut scratch = PoseScratch::default();
    let preview = preview.filter(|preview| preview.pose.character == name);
    let previewed = preview.and_then(|preview| preview.pose.joints.as_deref());
    let joints = previewed.unwrap_or_else(|| character.joints(blend, &mut scratch));

    let (_, rotation, position) = bone_matrix(&character, joints, &prop.bone, blend)?.to_scale_rotation_translation();
    let painter = world.transformed(rotation, position);
    painter.line([Vec3::ZERO, prop.offset.into()], theme::DARK.text);
    gizmo.show_for_prop(&painter, context);
    Some(())
}
