//! The pose and the root's path that the viewport shows for the open clip.

use feelwright_render::PosePreview;
use feelwright_runtime::animation::{BakedClip, BodyPart, ClipSettings, JointId};
use glam::{Affine3A, Quat, Vec3};

use super::bake_cache::ClipSource;
use crate::panels::graph::Subject;
use crate::ui::{PanelContext, Preview};
use crate::util::with;

/// The number of straight pieces that the root's path is drawn with.
const PATH_SEGMENTS: u8 = 60;

/// A clip's source stands this share of the character's span to its right.
const SOURCE_DISTANCE: f32 = 0.5;

/// The character in the clip's pose at a time, carried along by its root motion from where it stands in the run.
pub fn build(
    context: &PanelContext,
    subject: &Subject,
    name: &str,
    clip: &BakedClip,
    settings: &ClipSettings,
    time: f32,
) -> Option<Preview> {
    let library = context.project.clip_library(subject.character)?;
    let skeleton = library.rig.skeleton();
    let mut characters = context.frame().characters();
    let character = characters.find(|character| character.name == subject.character)?;

    // The renderer places the model, so the root motion goes into the joints' matrices.
    let mut joints = Vec::new();
    let pose = clip.pose(skeleton, time);
    pose.matrices(skeleton, &mut joints);
    let motion = clip.travel_to(time);
    let root_motion = Affine3A::from_rotation_translation(Quat::from_rotation_y(motion.yaw), motion.offset.into());
    for joint in &mut joints {
        *joint = (root_motion * Affine3A::from_cols_array_2d(joint)).to_cols_array_2d();
    }

    let mut morph_weights: Vec<_> = pose.morph_weights().collect();
    character.apply_morph_settings(&mut morph_weights);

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
    let source = ClipSource::find(library, subject.graph, name);
    Some(Preview {
        source_bones: source
            .map(|source| source_bones(&source, time, model_to_world))
            .unwrap_or_default(),
        open_windows: open_windows.map(|(name, _)| name.to_owned()).collect(),
        pose: with!(PosePreview {
            character: subject.character.to_owned(),
            joints: Some(joints),
            morph_weights: Some(morph_weights)
        }),
        root_path: root_path.collect(),
    })
}

/// The ends of each bone of a clip's source from the hips outwards, at the character's size and standing beside it.
fn source_bones(source: &ClipSource, time: f32, model_to_world: Affine3A) -> Vec<[Vec3; 2]> {
    let figure = source.retargeting.source();
    let target = source.retargeting.target();
    let forward = target.humanoid().forward(target.skeleton()).map_or(Vec3::Z, Vec3::from);
    let aside = forward.cross(Vec3::Y) * SOURCE_DISTANCE * target.span();

    let positions = source.retargeting.source_positions(source.original, time);
    let at = |joint: JointId| model_to_world.transform_point3(Vec3::from(positions[joint.index()]) + aside);

    let hips = figure.humanoid().joint(BodyPart::Hips);
    let mut is_in_body = vec![false; positions.len()];
    let mut bones = Vec::new();
    for joint in figure.skeleton().joints() {
        let parent = figure
            .skeleton()
            .parent(joint)
            .filter(|parent| is_in_body[parent.index()]);
        is_in_body[joint.index()] = parent.is_some() || Some(joint) == hips;
        bones.extend(parent.map(|parent| [at(parent), at(joint)]));
    }
    bones
}
