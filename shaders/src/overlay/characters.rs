//! Skeletons, capsules, ragdolls and root paths.

use feelwright_runtime::Frame;
use feelwright_runtime::animation::Poser;
use feelwright_runtime::physics::Solid;
use glam::{Affine3A, Quat, Vec3};

use super::pen::Pen;
use super::{BONE, CONTROLLER, FACING, LIMB, Line, PATH, affine};
use crate::View;

pub(super) fn skeletons(frame: &Frame, view: &View, draw: &mut dyn FnMut(Line)) {
    let mut poser = Poser::default();
    for character in frame.characters() {
        let studied = view
            .study
            .as_ref()
            .filter(|it| it.character == character.name)
            .and_then(|it| it.joints.as_deref());
        let (joints, bones) = (
            studied.unwrap_or_else(|| character.joints(view.blend, &mut poser)),
            character.model.skin_joints(),
        );
        let placement = Affine3A::from_cols_array_2d(&character.placement(view.blend));
        // A bone is inside the skin, where a line is faint. Drawn nearer to the eye, it looks the same and shows.
        let eye = Vec3::from(view.camera.eye());
        let at = |joint: usize| {
            joints
                .get(joint)
                .map(|it| eye.lerp(placement.transform_point3(it[3].into()), 0.6))
        };
        let (mut pen, skeleton) = (Pen::new(draw, BONE.color), character.model.rig().skeleton());
        for (joint, own) in skeleton
            .joints()
            .filter(|it| bones.is_empty() || bones.contains(it))
            .filter_map(|it| Some((it, at(it.index())?)))
        {
            pen.dot(own, 5.0);
            let parent = skeleton
                .parent(joint)
                .filter(|it| bones.is_empty() || bones.contains(it));
            parent
                .and_then(|parent| at(parent.index()))
                .into_iter()
                .for_each(|parent| pen.line(parent, own));
        }
    }
}

pub(super) fn paths(frame: &Frame, view: &View, draw: &mut dyn FnMut(Line)) {
    for path in &view.paths {
        let mut pen = Pen::new(draw, PATH.color);
        pen.path(path.iter().copied().map(Vec3::from));
        path.iter().step_by(6).for_each(|point| pen.dot((*point).into(), 5.0));
    }
    for character in frame.characters() {
        Pen::new(draw, FACING.color).arrow(
            character.position.into(),
            Quat::from_rotation_y(character.facing.to_radians()) * Vec3::Z * 0.6,
        );
    }
}

/// The capsule of each character that is on its feet, and the limbs of each whose ragdoll is simulated.
pub(super) fn colliders(frame: &Frame, view: &View, draw: &mut dyn FnMut(Line)) {
    let mut poser = Poser::default();
    for character in frame.characters() {
        let controller = &character.authored.controller;
        if controller.enabled && !character.limp {
            let (radius, length) = (
                controller.radius,
                (controller.height - 2.0 * controller.radius).max(0.0),
            );
            let mut pen = Pen::new(draw, CONTROLLER.color);
            pen.frame.translation =
                (Vec3::from(character.placement(view.blend)[3]) + Vec3::Y * (radius + length / 2.0)).into();
            pen.solid(&Solid::Capsule { radius, length });
        }
        if character.has_ragdoll_pose() {
            let mut pen = Pen::new(draw, LIMB.color);
            for (_, limb, pose) in character.limbs(view.blend, &mut poser) {
                let [start, end] = [limb.start, limb.end].map(Vec3::from);
                let turn = Quat::from_rotation_arc(Vec3::Y, (end - start).normalize_or(Vec3::Y));
                pen.frame = affine(pose) * Affine3A::from_rotation_translation(turn, start.midpoint(end));
                pen.solid(&Solid::Capsule {
                    radius: limb.radius,
                    length: start.distance(end),
                });
            }
        }
    }
}
