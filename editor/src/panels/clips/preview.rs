//! The pose and the root's path that the viewport shows for the open clip.

use feelwright_render::PosePreview;
use feelwright_runtime::animation::{BakedClip, ClipSettings};
use glam::{Affine3A, Quat};

use crate::panels::graph::Subject;
use crate::ui::{PanelContext, Preview};
use crate::util::with;

/// The number of straight pieces that the root's path is drawn with.
const PATH_SEGMENTS: u8 = 60;

/// The character in the clip's pose at a time, carried along by its root motion from where it stands in the run.
pub fn build(
    context: &PanelContext,
    subject: &Subject,
    clip: &BakedClip,
    settings: &ClipSettings,
    time: f32,
) -> Option<Preview> {
    let skeleton = context.project.clip_library(subject.character)?.rig.skeleton();
    let mut characters = context.frame().characters();
    let character = characters.find(|character| character.name == subject.character)?;

    // The renderer places the model, so the root motion goes into the joints' matrices.
    let mut joints = Vec::new();
    clip.pose(skeleton, time).matrices(skeleton, &mut joints);
    let motion = clip.travel_to(time);
    let root_motion = Affine3A::from_rotation_translation(Quat::from_rotation_y(motion.yaw), motion.offset.into());
    for joint in &mut joints {
        *joint = (root_motion * Affine3A::from_cols_array_2d(joint)).to_cols_array_2d();
    }

    // The path covers the trimmed clip, and is in world space.
    let model_to_world = Affine3A::from_cols_array_2d(&character.placement(1.0));
    let [start, end] = clip.span();
    let root_path = (0..=PATH_SEGMENTS).map(|step| {
        let time = start + (end - start) * f32::from(step) / f32::from(PATH_SEGMENTS);
        model_to_world
            .transform_point3(clip.travel_to(time).offset.into())
            .into()
    });

    let open_windows = settings
        .windows
        .iter()
        .filter(|(_, window)| (window.start..=window.end).contains(&time));
    Some(Preview {
        open_windows: open_windows.map(|(name, _)| name.to_owned()).collect(),
        pose: with!(PosePreview {
            character: subject.character.to_owned(),
            joints: Some(joints)
        }),
        root_path: root_path.collect(),
    })
}
