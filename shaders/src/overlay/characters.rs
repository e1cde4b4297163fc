//! The overlays of characters: skeletons, root paths, controller capsules and ragdoll limbs.

use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::physics::Solid;
use feelwright_runtime::{CharacterView, Frame};
use glam::{Affine3A, Quat, Vec3};

use super::pen::Pen;
use super::{Line, colors, pose_matrix};
use crate::View;

/// The width of the dots on joints and along paths, in points.
const DOT_WIDTH: f32 = 5.0;
/// A skeleton is drawn at this share of its true distance from the eye.
const SKELETON_DISTANCE_SHARE: f32 = 0.6;
/// A path has a dot on one point in this many, so that the spacing of the dots shows the speed.
const PATH_POINTS_PER_DOT: usize = 6;
/// The length of the arrow that shows which way a character faces, in metres.
const FACING_ARROW_LENGTH: f32 = 0.6;

/// Draws each character's joints as dots, with a line from each to its parent.
pub(super) fn draw_skeletons(frame: &Frame, view: &View, emit: &mut dyn FnMut(Line)) {
    let mut scratch = PoseScratch::default();
    let mut pen = Pen::new(emit, colors::BONE.color);
    let eye = Vec3::from(view.camera.eye());

    for character in frame.characters() {
        let matrices = match view.preview_joints(character.name) {
            Some(matrices) => matrices,
            None => character.joints(view.blend, &mut scratch),
        };
        let world_from_model = Affine3A::from_cols_array_2d(&character.placement(view.blend));

        // A bone is inside the skin, where a line is faint. Moved towards the eye, it looks the same and shows.
        let drawn_position = |index: usize| {
            let position = world_from_model.transform_point3(matrices.get(index)?[3].into());
            Some(eye.lerp(position, SKELETON_DISTANCE_SHARE))
        };

        // Only the joints that move the skin are shown, unless the model has none.
        let skin_joints = character.model.skin_joints();
        let is_shown = |joint: &_| skin_joints.is_empty() || skin_joints.contains(joint);

        let skeleton = character.model.rig().skeleton();
        for joint in skeleton.joints().filter(is_shown) {
            let Some(position) = drawn_position(joint.index()) else {
                continue;
            };
            pen.dot(position, DOT_WIDTH);

            if let Some(parent) = skeleton.parent(joint)
                && is_shown(&parent)
                && let Some(parent_position) = drawn_position(parent.index())
            {
                pen.line(parent_position, position);
            }
        }
    }
}

/// Draws the view's paths, and an arrow for the way that each character faces.
pub(super) fn draw_root_paths(frame: &Frame, view: &View, emit: &mut dyn FnMut(Line)) {
    let mut pen = Pen::new(emit, colors::ROOT_PATH.color);
    for path in &view.paths {
        pen.polyline(path.iter().copied().map(Vec3::from));
        for &point in path.iter().step_by(PATH_POINTS_PER_DOT) {
            pen.dot(point.into(), DOT_WIDTH);
        }
    }

    pen.color = colors::FACING.color;
    for character in frame.characters() {
        let forward = Quat::from_rotation_y(character.facing.to_radians()) * Vec3::Z;
        pen.arrow(character.position.into(), forward * FACING_ARROW_LENGTH);
    }
}

/// Draws the capsule of each character that is on its feet, and the limbs of each whose ragdoll is simulated.
pub(super) fn draw_colliders(frame: &Frame, view: &View, emit: &mut dyn FnMut(Line)) {
    let mut scratch = PoseScratch::default();
    for character in frame.characters() {
        if character.authored.controller.enabled && !character.limp {
            draw_controller_capsule(&character, view.blend, emit);
        }
        if character.has_ragdoll_pose() {
            draw_ragdoll_limbs(&character, view.blend, &mut scratch, emit);
        }
    }
}

fn draw_controller_capsule(character: &CharacterView, blend: f32, emit: &mut dyn FnMut(Line)) {
    // The authored height includes both caps, and a capsule's length does not.
    let controller = &character.authored.controller;
    let radius = controller.radius;
    let length = (controller.height - 2.0 * radius).max(0.0);
    let feet = Vec3::from(character.placement(blend)[3]);

    let mut pen = Pen::new(emit, colors::CONTROLLER.color);
    pen.transform = Affine3A::from_translation(feet + Vec3::Y * (radius + length / 2.0));
    pen.solid(&Solid::Capsule { radius, length });
}

fn draw_ragdoll_limbs(character: &CharacterView, blend: f32, scratch: &mut PoseScratch, emit: &mut dyn FnMut(Line)) {
    let mut pen = Pen::new(emit, colors::RAGDOLL.color);
    for (_, limb, pose) in character.limbs(blend, scratch) {
        // A capsule lies along Y, and a limb runs between two authored points.
        let start = Vec3::from(limb.start);
        let end = Vec3::from(limb.end);
        let rotation = Quat::from_rotation_arc(Vec3::Y, (end - start).normalize_or(Vec3::Y));

        pen.transform = pose_matrix(pose) * Affine3A::from_rotation_translation(rotation, start.midpoint(end));
        pen.solid(&Solid::Capsule {
            radius: limb.radius,
            length: start.distance(end),
        });
    }
}
