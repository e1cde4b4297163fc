//! The bounding box of the selection, for the camera to frame.

use feelwright_runtime::Origin;
use glam::{Affine3A, Vec3};

use super::picking::Picked;
use crate::document::ItemKind;
use crate::ui::PanelContext;

/// The offsets on every axis, in metres, from an effect's origin to the corners of the least box that it is given.
/// So an effect with no live particles still has a size.
const EFFECT_CORNER_OFFSETS: [f32; 2] = [-0.5, 1.0];

/// The least and the greatest corner of the box around what is selected, where that is at the cursor, and around some
/// more points.
pub fn selection_bounds(context: &PanelContext, more: &[Vec3]) -> Option<[Vec3; 2]> {
    let frame = context.frame();
    let mut points = more.to_vec();

    // Selecting a part of an item, such as an emitter or a state, counts as selecting the item.
    let is_selected = |kind: ItemKind, name: &str| {
        let item = kind.path(name);
        context.selection.all().any(|selected| selected.starts_with(&item))
    };

    // A spawned body has the scene's own path, and is not to be framed whenever the scene is selected.
    for body in frame.bodies() {
        if body.origin != Origin::Spawned && context.selection.contains(&Picked::Body(body).path(frame)) {
            points.extend(body.blueprint.bounds(body.status.pose).map(Vec3::from));
        }
    }

    for character in frame.characters() {
        if is_selected(ItemKind::Character, character.name)
            && let Some(corners) = character.model.rest_bounds()
        {
            let model_to_world = Affine3A::from_cols_array_2d(&character.placement(1.0));
            points.extend(corners.map(|corner| model_to_world.transform_point3(corner.into())));
        }
    }

    // An effect takes in its origin and its live particles.
    for effect in frame.effects() {
        if is_selected(ItemKind::Effect, effect.name) {
            points.extend(EFFECT_CORNER_OFFSETS.map(|offset| Vec3::from(effect.position) + offset));
        }
    }
    for emitter in frame.streams() {
        if is_selected(ItemKind::Effect, emitter.effect) {
            points.extend(emitter.sprites.iter().map(|sprite| Vec3::from(sprite.position)));
        }
    }

    if let Some(joint) = context.selected(ItemKind::Joint).and_then(|name| frame.joint(name)) {
        points.extend(joint.anchors.map(Vec3::from));
    }

    for (name, zone) in context.project.scene().camera.zones.iter() {
        if context.selected(ItemKind::CameraZone) == Some(name) {
            points.extend([-0.5, 0.5].map(|share| Vec3::from(zone.position) + Vec3::from(zone.size) * share));
        }
    }
    if ItemKind::at(context.selection.primary()) == ItemKind::Camera
        && let Some(camera) = frame.camera(1.0)
    {
        points.extend([camera.eye, camera.guides.followed].map(Vec3::from));
    }

    points.retain(|point| point.is_finite());
    let min = points.iter().copied().reduce(Vec3::min)?;
    let max = points.iter().copied().reduce(Vec3::max)?;
    Some([min, max])
}
