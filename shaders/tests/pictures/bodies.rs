//! Rigid bodies: interpolation and shadows.

use feelwright_render::View;

use crate::support::{
    PICTURE_SIDE, assert_near, changed_area, draw, empty_picture, frame_after, pixel_color, row_at_height, side_view,
};

#[test]
fn a_body_is_drawn_between_its_ticks() {
    // The sphere rises one metre in a tick.
    let frame = frame_after(
        1,
        r#"bodies: {"a": (kind: Kinematic, shape: Sphere(radius: 0.1), velocity: (0, 60, 0))}"#,
    );
    let mut view = side_view();
    view.blend = 0.25;

    let area = changed_area(&empty_picture(), &draw(&frame, &view));

    assert_near(area.top.midpoint(area.bottom), row_at_height(0.25), 1.0);
}

#[test]
fn a_body_out_of_sight_casts_a_shadow() {
    // The camera looks down at the floor from under the roof.
    let floor = r#""floor": (kind: Static, shape: Box(size: (50, 1, 50)), position: (0, -0.5, 0))"#;
    let roof = r#""roof": (kind: Static, shape: Box(size: (30, 0.1, 30)), position: (0, 4, 0))"#;
    let mut view = View::default();
    view.camera.pitch = 60.0;
    view.camera.distance = 3.0;
    let floor_brightness = |bodies: &str| {
        let picture = draw(&frame_after(0, &format!("bodies: {{{bodies}}}")), &view);
        let [_, green, _] = pixel_color(&picture, 100, PICTURE_SIDE / 2);
        f32::from(green)
    };

    let lit = floor_brightness(floor);
    let shaded = floor_brightness(&format!("{floor}, {roof}"));

    assert!(
        shaded < lit * 0.75,
        "the floor is {shaded} in shadow and {lit} in the sun"
    );
}
