//! The level: where the grid is drawn, and how ledges stand out.

use feelwright_render::View;
use feelwright_runtime::Frame;

use crate::support::{
    PICTURE_SIDE, changed_area, count_differing_pixels, draw, frame_after, pixel_color, project_to_pixel, side_view,
};

/// Looks straight down at the origin, with X to the right.
fn from_above(has_grid: bool) -> View {
    let mut view = View::default();
    view.grid = has_grid;
    view.camera.target = [0.0; 3];
    view.camera.yaw = 0.0;
    view.camera.pitch = 90.0;
    view.camera.distance = 12.0;
    view
}

fn dark_level(body: &str) -> Frame {
    let fields = format!(
        r#"materials: {{"dark": (color: (0.3, 0.32, 0.36, 1))}},
        bodies: {{"level": (kind: Static, material: "dark", {body})}}"#
    );
    frame_after(0, &fields)
}

#[test]
fn the_grid_ends_where_the_floor_does() {
    // The floor fills the left half of the picture, and the right half is a pit.
    for height in [-0.5, 2.0] {
        let frame = dark_level(&format!("shape: Box(size: (20, 1, 20)), position: (-10, {height}, 0)"));

        let grid = changed_area(&draw(&frame, &from_above(false)), &draw(&frame, &from_above(true)));

        assert_eq!(grid.left, 0.0);
        assert!(
            grid.right <= PICTURE_SIDE as f32 / 2.0 + 1.0,
            "the grid covers {grid:?}"
        );
    }
}

#[test]
fn a_scene_with_no_level_has_a_grid_at_height_zero() {
    let frame = frame_after(0, "");

    let grid = changed_area(&draw(&frame, &from_above(false)), &draw(&frame, &from_above(true)));

    assert_eq!([grid.left, grid.right], [0.0, PICTURE_SIDE as f32]);
}

#[test]
fn the_grid_is_not_drawn_in_front_of_a_wall() {
    // The camera looks a little down at a wall that fills the picture, and goes below height zero.
    let frame = dark_level("shape: Box(size: (50, 50, 1))");
    let mut view = View::default();
    let with_grid = draw(&frame, &view);
    view.grid = false;

    assert_eq!(count_differing_pixels(&with_grid, &draw(&frame, &view)), 0);
}

#[test]
fn the_top_edge_of_a_dark_body_stands_out_from_the_sky_and_from_its_side() {
    // Each has its top at a height of 1 m, where Z is 0.
    let cube = "shape: Box(size: (1, 1, 1)), position: (0, 0.5, 0)";
    let ramp = "shape: Ramp(length: 4, height: 2, width: 1), rotation: (0, 90, 0)";
    for (body, is_orthographic) in [(cube, false), (cube, true), (ramp, false), (ramp, true)] {
        let mut view = side_view();
        view.camera.orthographic = is_orthographic;
        let picture = draw(&dark_level(body), &view);

        let [x, y] = project_to_pixel([0.0, 1.0, 0.0]).map(|coordinate| coordinate as u32);
        let green = |row| u32::from(pixel_color(&picture, x, row)[1]);
        let edge = (y - 2..y + 3).map(green).max().unwrap();
        let around = green(y - 10).max(green(y + 10));
        assert!(edge > around + 25, "{body} has an edge of {edge} against {around}");
    }
}
