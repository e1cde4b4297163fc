//! Crowds: levels of detail and culling. A character is always drawn in full, so it shows how a figure should look.

use feelwright_render::wgpu_30::{Picture, headless};
use feelwright_render::{PosePreview, View};

use crate::support::{PICTURE_SIDE, count_differing_pixels, draw, frame_after, side_view};

const FLOOR: &str = r#"bodies: {"floor": (kind: Static, shape: Box(size: (200, 1, 200)), position: (0, -0.5, 0))}"#;

/// Returns the scene fields for a floor with a crowd of one running figure on it.
fn one_figure() -> String {
    let character = r#"characters: {"a": (model: "mannequin.glb", waits: true)}"#;
    let crowd = r#"crowds: {"c": (count: 1, character: "a", clips: ["Run"], disorder: 0, pace: (0, 0))}"#;
    format!("{FLOOR}, {character}, {crowd}")
}

/// Draws that figure, then a character in the same pose in its place, and then the floor alone.
fn draw_figure_character_and_floor(view: &View) -> [Picture; 3] {
    let frame = frame_after(0, &one_figure());
    let (_, crowd) = frame.settings().crowds().next().unwrap();
    let skeleton = crowd.model.rig().skeleton();
    let clip = &crowd.reels[0];
    let mut joints = Vec::new();
    let time = crowd.extras[0].progress(0.0) * clip.span()[1];
    clip.pose(skeleton, time).matrices(skeleton, &mut joints);

    let mut preview = PosePreview::default();
    preview.character = "a".to_owned();
    preview.joints = Some(joints);
    let mut posed_view = view.clone();
    posed_view.study = Some(preview);
    let character = format!(r#"{FLOOR}, characters: {{"a": (model: "mannequin.glb")}}"#);

    [
        draw(&frame, view),
        draw(&frame_after(0, &character), &posed_view),
        draw(&frame_after(0, FLOOR), view),
    ]
}

/// Returns the sum of the differences in green between two pictures.
fn total_difference(first: &Picture, second: &Picture) -> u32 {
    let pairs = first.pixels.iter().zip(&second.pixels);
    pairs
        .map(|(first, second)| u32::from(first[1].abs_diff(second[1])))
        .sum()
}

/// Asserts that a view shows the figure, and that it is far more like the character than like the empty floor.
#[track_caller]
fn assert_figure_looks_like_character(view: &View) {
    let [figure, character, floor] = draw_figure_character_and_floor(view);

    let covered = count_differing_pixels(&character, &floor);
    assert!(covered > 20, "the character covers only {covered} pixels");
    let error = total_difference(&figure, &character);
    let whole = total_difference(&character, &floor);
    assert!(
        error * 5 < whole,
        "an error of {error} in {whole}, from {:?}",
        view.camera
    );
}

#[test]
fn a_figure_looks_the_same_as_the_whole_model_at_any_distance() {
    for orthographic in [false, true] {
        for distance in [3.0, 12.0, 36.0] {
            let mut view = View::default();
            view.camera.distance = distance;
            view.camera.orthographic = orthographic;

            assert_figure_looks_like_character(&view);
        }
    }
}

#[test]
fn a_figure_that_is_partly_in_the_picture_is_drawn() {
    // The picture reaches 1.26 m from its target, so the middle of the figure is outside it.
    for target in [[0.0, 2.7, 0.0], [0.0, 1.0, 1.3], [0.0, 1.0, -1.3]] {
        let mut view = side_view();
        view.camera.target = target;

        assert_figure_looks_like_character(&view);
    }
}

#[test]
fn a_figure_out_of_the_picture_is_drawn_only_for_its_shadow() {
    // This looks straight down on the shadow of the figure's head.
    let mut view = View::default();
    view.camera.target = [0.9, 0.0, -1.1];
    view.camera.pitch = 90.0;
    view.camera.yaw = 40.0;
    view.camera.field_of_view = 3.0;

    let [figure, character, floor] = draw_figure_character_and_floor(&view);

    assert_figure_looks_like_character(&view);
    assert_eq!(
        2 * (figure.work.draws - floor.work.draws),
        character.work.draws - floor.work.draws
    );
}

#[test]
fn figures_are_chosen_again_when_the_camera_moves() {
    let frame = frame_after(0, &one_figure());
    let mut elsewhere = side_view();
    elsewhere.camera.target = [0.0, 1.0, 900.0];
    let mut renderer = headless().unwrap();

    let away = renderer.picture(&frame, &elsewhere, [PICTURE_SIDE; 2]).unwrap();
    let back = renderer.picture(&frame, &side_view(), [PICTURE_SIDE; 2]).unwrap();

    assert_eq!(away.work.draws, draw(&frame_after(0, FLOOR), &elsewhere).work.draws);
    assert!(
        back.pixels == draw(&frame, &side_view()).pixels,
        "the figure is not as a new renderer draws it"
    );
}
