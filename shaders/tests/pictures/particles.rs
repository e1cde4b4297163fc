//! Particles: batching, images, sorting, soft edges, bloom, and stretched and ribbon quads.

use feelwright_render::Overlay;
use feelwright_render::wgpu_30::{Picture, headless};

use crate::support::{
    PICTURE_SIDE, assert_near, changed_area, color_at, draw, draw_from_side, empty_picture, frame_after, pixel_color,
    row_at_height, side_view,
};

/// The fields of an emitter that makes one particle, which is a metre wide, white and still.
const DEFAULT_FIELDS: [(&str, &str); 6] = [
    ("speed", "(0, 0)"),
    ("size", "(1, 1)"),
    ("lifetime", "(1, 1)"),
    ("color_over_life", "[]"),
    ("rate", "0"),
    ("bursts", "[(count: 1)]"),
];

/// Returns the scene field for one effect, a metre up. Each emitter's fields override [`DEFAULT_FIELDS`].
fn effect(emitters: &[&str]) -> String {
    let mut entries = Vec::new();
    for (index, overrides) in emitters.iter().enumerate() {
        let mut defaults = String::new();
        for (name, value) in DEFAULT_FIELDS {
            if !overrides.contains(&format!("{name}:")) {
                defaults += &format!("{name}: {value}, ");
            }
        }
        entries.push(format!(r#""{index}": ({defaults}{overrides})"#));
    }

    let emitters = entries.join(", ");
    format!(r#"effects: {{"e": (position: (0, 1, 0), emitters: {{{emitters}}})}}"#)
}

/// Draws the side view of a scene that holds only an [`effect`], after some ticks.
fn draw_effect(ticks: u32, emitters: &[&str]) -> Picture {
    draw_from_side(&frame_after(ticks, &effect(emitters)))
}

/// Returns the red of a side view at a height above the origin.
fn red_at_height(picture: &Picture, height: f32) -> u8 {
    let [red, _, _] = color_at(picture, [0.0, height, 0.0]);
    red
}

#[test]
fn all_particles_take_one_draw_and_the_overlay_colours_them_by_life() {
    let emitter = "rate: 0, bursts: [(count: 20)], speed: (0, 0), size: (1, 1), lifetime: (1, 1)";
    let emitters = format!(r#""a": ({emitter}), "b": ({emitter}, blending: Additive)"#);
    let scene = format!(r#"effects: {{"e": (position: (0, 1, 0), emitters: {{{emitters}}})}}"#);

    assert_eq!(draw_from_side(&frame_after(5, &scene)).work.particle_draws, 1);

    // The legend's colours are for the start, the middle and the end of a life of 60 ticks.
    let mut view = side_view();
    view.overlays.push(Overlay::Lifetime);
    for (ticks, swatch) in [1, 30, 59].into_iter().zip(Overlay::Lifetime.legend()) {
        let picture = draw(&frame_after(ticks, &scene), &view);

        let centre = pixel_color(&picture, PICTURE_SIDE / 2, PICTURE_SIDE / 2);
        for (drawn, expected) in centre.into_iter().zip(swatch.color) {
            assert!(drawn.abs_diff(expected) < 24, "drew {centre:?} for {swatch:?}");
        }
    }
}

const FLIPBOOK: &str = r#"picture: Image(file: "flipbook.png", columns: 2, rows: 2)"#;

// Pure colours, as which of their channels are bright.
const RED: [bool; 3] = [true, false, false];
const GREEN: [bool; 3] = [false, true, false];
const BLUE: [bool; 3] = [false, false, true];
const YELLOW: [bool; 3] = [true, true, false];

/// Returns which channels are bright at a point within the particle, away from its centre.
fn bright_channels(picture: &Picture) -> [bool; 3] {
    color_at(picture, [0.0, 1.3, 0.3]).map(|level| level > 200)
}

#[test]
fn images_and_flipbooks_share_one_draw() {
    // The flipbook's last frame is transparent, and shows the yellow particle behind it.
    let yellow_behind = r#"offset: (-1, 0, 0), picture: Image(file: "yellow.png")"#;
    for (ticks, expected) in [(5, RED), (20, GREEN), (35, BLUE), (50, YELLOW)] {
        let picture = draw_effect(ticks, &[FLIPBOOK, yellow_behind]);

        assert_eq!(picture.work.particle_draws, 1);
        assert_eq!(bright_channels(&picture), expected, "after {ticks} ticks");
    }
}

#[test]
fn a_nearer_particle_covers_a_further_one() {
    let yellow_in_front = r#"offset: (1, 0, 0), picture: Image(file: "yellow.png")"#;

    let picture = draw_effect(5, &[yellow_in_front, FLIPBOOK]);

    assert_eq!(bright_channels(&picture), YELLOW);
}

#[test]
fn a_damaged_image_gives_a_warning_and_the_default_sprite() {
    let frame = frame_after(5, &effect(&[r#"picture: Image(file: "truncated.png")"#]));
    let mut renderer = headless().unwrap();

    let picture = renderer.picture(&frame, &side_view(), [PICTURE_SIDE; 2]).unwrap();

    let warnings: Vec<_> = renderer.warnings().collect();
    let is_reported = warnings
        .iter()
        .any(|warning| warning.contains("truncated.png cannot be decoded"));
    assert!(is_reported, "{warnings:?}");
    assert_eq!(picture, draw_effect(5, &[""]));
}

#[test]
fn particles_fade_into_a_surface_and_hide_behind_it() {
    // The wall's face is at x = 0, and the camera is on the positive side.
    let wall = r#"bodies: {"wall": (kind: Static, shape: Box(size: (1, 4, 4)), position: (-0.5, 1, 0))}"#;
    let red_with_particle_at = |x: f32| {
        let emitter = format!("offset: ({x}, 0, 0), softness: 1, color_over_life: [(color: (1, 0, 0, 1))]");
        let scene = format!("{}, {wall}", effect(&[&emitter]));
        red_at_height(&draw_from_side(&frame_after(5, &scene)), 1.0)
    };

    let bare_wall = red_at_height(&draw_from_side(&frame_after(0, wall)), 1.0);
    let [behind, touching, near, clear] = [-0.2, 0.1, 0.5, 2.0].map(red_with_particle_at);

    assert_eq!(behind, bare_wall);
    assert!(behind < touching, "{behind} behind, {touching} touching");
    assert!(touching < near, "{touching} touching, {near} near");
    assert!(near < clear, "{near} near, {clear} clear");
}

#[test]
fn only_bright_particles_bloom() {
    // The point that is read lies just outside the particle.
    let red_beside_particle = |brightness: u32| {
        let emitter = format!("size: (0.4, 0.4), blending: Additive, brightness: {brightness}");
        red_at_height(&draw_effect(5, &[&emitter]), 1.27)
    };

    let [unlit, plain, bright] = [0, 1, 30].map(red_beside_particle);

    assert_eq!(plain, unlit);
    assert!(bright > unlit + 30, "{bright} with bloom, {unlit} without");
}

/// Draws small particles that rise at 2 m/s, after half a second. The first has then gone from 1 m up to 2 m.
fn draw_rising(more_fields: &str) -> Picture {
    draw_effect(
        30,
        &[&format!("size: (0.1, 0.1), spread: 0, speed: (2, 2), {more_fields}")],
    )
}

#[test]
fn a_spark_is_drawn_out_behind_itself() {
    let picture = draw_rising("form: Stretched(time: 0.25)");

    // The tail is half a metre long, and the particle's radius adds to each end.
    let area = changed_area(&empty_picture(), &picture);
    assert_near(area.top, row_at_height(2.05), 3.0);
    assert_near(area.bottom, row_at_height(1.45), 3.0);
}

#[test]
fn a_ribbon_joins_its_particles() {
    let billboards = draw_rising("rate: 4, form: Billboard");
    let ribbon = draw_rising("rate: 4, form: Ribbon");

    let area = changed_area(&empty_picture(), &ribbon);
    assert_near(area.top, row_at_height(2.0), 3.0);
    assert_near(area.bottom, row_at_height(1.0), 3.0);

    // This height is halfway between two particles.
    let on_ribbon = red_at_height(&ribbon, 1.75);
    let between_billboards = red_at_height(&billboards, 1.75);
    assert!(on_ribbon > 200, "the ribbon's red is {on_ribbon}");
    assert!(between_billboards < 120, "the gap's red is {between_billboards}");
}

/// Asserts that a picture differs from the empty one from one height up to another, to within some pixels.
#[track_caller]
fn assert_covers_heights(picture: &Picture, bottom: f32, top: f32, tolerance: f32) {
    let area = changed_area(picture, &empty_picture());
    assert_near(area.bottom, row_at_height(bottom), tolerance);
    assert_near(area.top, row_at_height(top), tolerance);
}

#[test]
fn a_flat_sprite_faces_its_own_way_with_its_image_upright() {
    // Tilted by 60° from the camera, it is half as high.
    let yellow = r#"picture: Image(file: "yellow.png"), brightness: 0.5"#;
    let tilted = draw_effect(1, &[&format!("{yellow}, form: Flat(facing: (1, 1.732, 0))")]);
    assert_covers_heights(&tilted, 0.75, 1.25, 2.0);

    // The camera's right is -Z, and the image's top left corner is red.
    let sheet = r#"picture: Image(file: "flipbook.png"), form: Flat(facing: (1, 0, 0))"#;
    let [red, green, blue] = color_at(&draw_effect(1, &[sheet]), [0.0, 1.25, 0.25]);
    assert!(red > 150 && green < 90 && blue < 90, "drew {:?}", [red, green, blue]);
}

#[test]
fn a_ring_is_bright_at_its_rim_and_hollow() {
    let picture = draw_effect(1, &["picture: Ring, brightness: 0.5"]);

    assert!(red_at_height(&picture, 1.47) > 150, "{}", red_at_height(&picture, 1.47));
    assert!(red_at_height(&picture, 1.0).abs_diff(red_at_height(&empty_picture(), 1.0)) < 3);
}

#[test]
fn mesh_particles_are_solids_of_their_size() {
    for mesh in ["Cube", "Sphere"] {
        let picture = draw_effect(1, &[&format!("form: Mesh, mesh: {mesh}")]);
        assert_covers_heights(&picture, 0.5, 1.5, 2.0);
        assert_eq!(picture.work.particles, 0);
    }

    // A model stands on its origin, and the mannequin is about 1.8 units tall.
    let model = draw_effect(
        1,
        &[r#"form: Mesh, mesh: Model(file: "mannequin.glb"), size: (0.5, 0.5)"#],
    );
    assert_covers_heights(&model, 1.0, 1.9, 6.0);
    assert_covers_heights(&draw_effect(1, &["form: Mesh"]), 0.725, 1.35, 3.0);
}

#[test]
fn a_trail_reaches_back_along_its_particles_path_and_fades() {
    let picture = draw_effect(
        30,
        &["speed: (2, 2), spread: 0, size: (0.2, 0.2), trail: (duration: 0.4)"],
    );

    // The particle is at a height of 2 m, and its trail ends 0.8 m below.
    let empty = empty_picture();
    let gain = |height| red_at_height(&picture, height).saturating_sub(red_at_height(&empty, height));
    assert!(gain(1.8) > gain(1.4), "{} and {}", gain(1.8), gain(1.4));
    assert!(gain(1.4) > 20, "{}", gain(1.4));
    assert!(gain(1.1) < 3, "{}", gain(1.1));
}

#[test]
fn a_blades_arc_ends_where_the_blade_is_between_two_ticks() {
    // A level blade rises by 0.2 m in each tick, from a body that is out of the picture.
    let scene = r#"tick_rate: 30,
        bodies: {"hand": (kind: Kinematic, position: (0, 0.2, 9), velocity: (0, 6, 0))},
        effects: {"e": (mount: Body(body: "hand"), emitters: {"arc": (
            form: Blade, blade: (base_offset: (0, 0, -8.5), tip_offset: (0, 0, -9.5)),
            lifetime: (0.5, 0.5), color_over_life: [], brightness: 0.5,
        )})}"#;
    let frame = frame_after(6, scene);

    for (blend, top) in [(1.0, 1.4), (0.45, 1.29)] {
        let mut view = side_view();
        view.blend = blend;
        assert_covers_heights(&draw(&frame, &view), 0.225, top, 1.5);
    }
}

#[test]
fn a_ghosts_particles_are_drawn_unless_they_agree_with_the_runs() {
    let live = frame_after(1, &effect(&["bursts: [(count: 3)]"]));
    let earlier = frame_after(1, &effect(&["bursts: [(count: 5)]"]));
    let mut renderer = headless().unwrap();
    let texture = renderer.texture([PICTURE_SIDE; 2]);

    let mut particles_beside = |ghost| {
        renderer
            .draw_beside(&live, Some((ghost, 1.0)), &side_view(), &texture)
            .particles
    };

    assert_eq!(particles_beside(&earlier), 8);
    assert_eq!(particles_beside(&live), 3);
}
