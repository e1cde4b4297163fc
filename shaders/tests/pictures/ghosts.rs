//! Ghosts: what they cover, and how their surfaces add up.

use feelwright_render::View;
use feelwright_render::wgpu_30::{Ghost, Picture, headless};
use feelwright_runtime::Frame;

use crate::support::{PICTURE_SIDE, color_at, count_differing_pixels, draw, frame_after, side_view};

/// A point inside the chest of a mannequin that stands at the origin.
const CHEST: [f32; 3] = [0.0, 1.3, 0.0];

fn mannequin_at(x: f32, z: f32) -> Frame {
    let character = format!(r#"(model: "mannequin.glb", position: ({x}, 0, {z}))"#);
    frame_after(0, &format!(r#"characters: {{"a": {character}}}"#))
}

fn with_ghost(frame: &Frame, ghost: &Frame, view: &View) -> Picture {
    let ghosts = [Ghost::new(ghost, 1.0)];
    let mut renderer = headless().unwrap();
    renderer.picture_among(frame, &ghosts, view, [PICTURE_SIDE; 2]).unwrap()
}

#[test]
fn a_character_keeps_its_colours_under_a_ghost_that_overlaps_it() {
    for is_orthographic in [false, true] {
        let mut view = side_view();
        view.camera.orthographic = is_orthographic;
        let solid = mannequin_at(0.0, 0.0);
        let alone = draw(&solid, &view);

        // The view is from +X, so both ghosts are in front.
        let overlapped = with_ghost(&solid, &mannequin_at(0.2, 0.04), &view);
        let far_behind_ghost = with_ghost(&solid, &mannequin_at(4.0, 0.0), &view);

        assert_eq!(color_at(&overlapped, CHEST), color_at(&alone, CHEST));
        assert!(count_differing_pixels(&overlapped, &alone) > 200, "no ghost is drawn");
        assert_ne!(color_at(&far_behind_ghost, CHEST), color_at(&alone, CHEST));
    }
}

#[test]
fn a_ghosts_surfaces_do_not_pile_up() {
    let near = r#""near": (position: (0, 1, 0))"#;
    let far = r#""far": (position: (-2, 1, 0))"#;
    let color_of = |bodies: &str| {
        let ghost = frame_after(0, &format!("bodies: {{{bodies}}}"));
        color_at(&with_ghost(&frame_after(0, ""), &ghost, &side_view()), [0.0, 1.0, 0.0])
    };

    assert_ne!(color_of(near), color_of(""));
    assert_eq!(color_of(&format!("{far}, {near}")), color_of(near));
}
