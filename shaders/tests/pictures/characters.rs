//! Characters and crowds: skinning, palettes, level of detail, and the counts and timings of their passes.

use feelwright_render::wgpu_30::{Pass, Picture, headless};
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::{Command, Frame, World};

use crate::support::{
    PICTURE_SIDE, Rect, assert_near, changed_area, count_differing_pixels, draw_from_side, empty_picture, frame_after,
    project_to_pixel, side_view,
};

/// Returns the scene field for one character, `a`, that plays its run clip and has some more fields.
fn running_character(more_fields: &str) -> String {
    let graph = r#"(states: {"s": (output: "n", nodes: {"n": (kind: Clip(clip: "Run"))})})"#;
    format!(r#"characters: {{"a": (model: "mannequin.glb", graph: {graph}, {more_fields})}}"#)
}

/// Asserts that an area of the side view is the one that a box in the world covers, to within two pixels.
#[track_caller]
fn assert_covers_box(drawn: Rect, min: [f32; 3], max: [f32; 3]) {
    // Seen from +X, the world's Z runs to the left.
    let [left, top] = project_to_pixel([0.0, max[1], max[2]]);
    let [right, bottom] = project_to_pixel([0.0, min[1], min[2]]);

    assert_near(drawn.left, left, 2.0);
    assert_near(drawn.top, top, 2.0);
    assert_near(drawn.right, right, 2.0);
    assert_near(drawn.bottom, bottom, 2.0);
}

#[track_caller]
fn assert_look_the_same(first: &Picture, second: &Picture) {
    let differing = count_differing_pixels(first, second);
    assert!(differing < 10, "{differing} pixels differ");
}

/// Returns the box around a frame's first character, as the CPU skins it.
fn cpu_skinned_bounds(frame: &Frame) -> [[f32; 3]; 2] {
    let character = frame.characters().next().unwrap();
    let mut scratch = PoseScratch::default();
    let joints = character.animator.joints(1.0, &mut scratch);
    character.model.bounds(joints, |_| true).unwrap()
}

#[test]
fn both_shaders_skin_a_character_where_the_cpu_does() {
    let empty = empty_picture();
    for ticks in [3, 14] {
        let vertex_frame = frame_after(ticks, &running_character("skinning: Vertex"));
        let compute_frame = frame_after(ticks, &running_character("skinning: Compute"));

        let vertex = draw_from_side(&vertex_frame);
        let compute = draw_from_side(&compute_frame);

        for (frame, picture) in [(&vertex_frame, &vertex), (&compute_frame, &compute)] {
            let [min, max] = cpu_skinned_bounds(frame);
            assert_covers_box(changed_area(&empty, picture), min, max);
        }
        assert_eq!(vertex.work.skinning_dispatches, 0);
        assert_eq!(compute.work.skinning_dispatches, 1);
        assert_look_the_same(&vertex, &compute);
    }
}

#[test]
fn a_packed_palette_draws_the_same_picture_from_fewer_bytes() {
    // A matrix takes 48 bytes. A packed joint takes one row of 16, after four rows for the whole pose.
    const JOINTS: u64 = 22;
    const BYTES_SAVED: u64 = JOINTS * 48 - (JOINTS + 4) * 16;

    for skinning in ["Vertex", "Compute"] {
        let draw_with_palette = |palette: &str| {
            let placement = "facing: 30, scale: 0.9, position: (0, 0.1, 0.2)";
            let fields = format!("skinning: {skinning}, palette: {palette}, {placement}");
            draw_from_side(&frame_after(9, &running_character(&fields)))
        };

        let matrices = draw_with_palette("Matrices");
        let packed = draw_with_palette("Packed");

        assert_look_the_same(&matrices, &packed);
        assert_eq!(matrices.work.upload_bytes - packed.work.upload_bytes, BYTES_SAVED);
    }
}

#[test]
fn a_crowd_is_posed_on_the_gpu_as_the_cpu_would_pose_it() {
    // The crowd's one figure is raised and turned about. The character that it copies is far out of sight.
    let character = running_character("position: (0, 0, 500)");
    let crowd = r#"(count: 1, character: "a", clips: ["Run"], disorder: 0, facing: 180, position: (0, 0.2, 0))"#;
    let scene = format!(r#"{character}, crowds: {{"c": {crowd}}}"#);
    let empty = empty_picture();

    for ticks in [0, 13, 100] {
        let frame = frame_after(ticks, &scene);

        // Pose the figure on the CPU, at the end of the frame's tick.
        let (_, crowd) = frame.settings().crowds().next().unwrap();
        let skeleton = crowd.model.rig().skeleton();
        let clip = &crowd.reels[0];
        let time = crowd.extras[0].progress(f64::from(ticks + 1) / 60.0) * clip.span()[1];
        let mut joints = Vec::new();
        clip.pose(skeleton, time).matrices(skeleton, &mut joints);
        let [min, max] = crowd.model.bounds(&joints, |_| true).unwrap();

        let drawn = changed_area(&empty, &draw_from_side(&frame));

        assert_covers_box(drawn, [0.0, min[1] + 0.2, -max[2]], [0.0, max[1] + 0.2, -min[2]]);
    }
}

#[test]
fn fewer_influences_change_the_skin_a_little_and_only_once_there_is_a_viewer() {
    let character = running_character("detail: (fewer_influences_beyond: 1, influences: 1)");
    let mut world = World::new(frame_after(0, &character).settings());

    let without_viewer = draw_from_side(&Frame::new(&world));
    let position = Some([5.0, 0.0, 0.0]);
    world.command(&Command::SetViewer { position }).unwrap();
    let with_viewer = draw_from_side(&Frame::new(&world));

    let full_detail = draw_from_side(&frame_after(0, &running_character("")));
    assert_eq!(without_viewer, full_detail);
    let differing = count_differing_pixels(&without_viewer, &with_viewer);
    assert!((20..2000).contains(&differing), "{differing} pixels differ");
}

#[test]
fn a_timed_picture_reports_the_passes_that_it_had() {
    let frame = frame_after(1, &running_character(""));
    let mut renderer = headless().unwrap();
    let has_timestamps = renderer.set_timing(true);

    let picture = renderer.picture(&frame, &side_view(), [PICTURE_SIDE; 2]).unwrap();
    let timings = renderer.timings();

    assert_eq!(timings.is_some(), has_timestamps);
    if let Some(timings) = timings {
        assert!(timings.milliseconds(Pass::Scene) > 0.0, "{timings:?}");
        assert_eq!(timings.milliseconds(Pass::Particles), 0.0);
    }
    assert_eq!(renderer.timings(), None, "a picture is reported only once");

    // The sky and the final pass take one draw each, and each mesh takes one for its shadow and one for the scene.
    let mesh_count = frame.characters().next().unwrap().model.meshes().len();
    assert_eq!(picture.work.draws as usize, 2 + 2 * mesh_count);
}
