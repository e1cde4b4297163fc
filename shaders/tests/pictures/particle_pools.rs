//! Large emitters, whose colour, size and order the GPU works out. Each must look as it does when the CPU does that.

use feelwright_render::View;
use feelwright_render::wgpu_30::{Ghost, Picture, Renderer, headless};
use feelwright_runtime::Frame;

use crate::support::{
    PICTURE_SIDE, count_differing_pixels, device_with, draw_from_side, empty_picture, frame_after, side_view,
};

/// Keeps some hundreds of particles of all ages alive.
const CLOUD: &str = "rate: 1500, cap: 2000, lifetime: (0.3, 0.9), shape: Sphere(radius: 0.8), spread: 180";

/// The keys are out of order, two share a time, and they reach neither end of the life.
const CURVES: &str = "size_over_life: [(at: 0.8, value: 0.4), (at: 0.1, value: 0.2), (at: 0.3, value: 1.5)],
    color_over_life: [
        (at: 0.1, color: (1, 0, 0, 1)), (at: 0.9, color: (1, 1, 1, 0.2)), (at: 0.4, color: (0, 1, 0, 0.8)),
        (at: 0.4, color: (0, 0, 1, 1)), (at: 0.6, color: (0.2, 0.9, 1, 0.9)),
    ]";

/// Returns the frame of an effect with some emitters, on a body that moves and spins out of sight.
fn frame_of(emitters: &[&str]) -> Frame {
    let entries: String = (0..)
        .zip(emitters)
        .map(|(index, fields)| format!(r#""{index}": ({fields}),"#))
        .collect();
    let body = "kind: Kinematic, shape: Sphere(radius: 0.01), position: (0, 1, -0.5), velocity: (0, 0, 1), angular_velocity: (90, 0, 40)";
    let effect = format!(r#"mount: Body(body: "b"), emitters: {{{entries}}}"#);
    frame_after(
        30,
        &format!(r#"bodies: {{"b": ({body})}}, effects: {{"e": ({effect})}}"#),
    )
}

/// Returns the greatest difference in any channel of any pixel.
fn greatest_difference(first: &Picture, second: &Picture) -> u8 {
    let pairs = first.pixels.as_flattened().iter().zip(second.pixels.as_flattened());
    pairs.map(|(first, second)| first.abs_diff(*second)).max().unwrap()
}

/// Asserts that a picture between two ticks is the same on a device that has too few bindings to work out particles.
#[track_caller]
fn assert_same_as_on_cpu(frame: &Frame, ghosts: &[Ghost], mut view: View) {
    view.blend = 0.3;
    let (device, queue) = device_with(|limits| limits.max_storage_buffers_per_shader_stage = 7);
    let draw = |mut renderer: Renderer| renderer.picture_among(frame, ghosts, &view, [PICTURE_SIDE; 2]).unwrap();

    let on_cpu = draw(Renderer::new(&device, &queue));
    let on_gpu = draw(headless().unwrap());

    assert_ne!(
        on_gpu.work.upload_bytes, on_cpu.work.upload_bytes,
        "both took the same path"
    );
    assert_eq!(on_gpu.work.particles, on_cpu.work.particles);
    assert_eq!(on_gpu.work.particle_draws, 1);
    let covered = count_differing_pixels(&on_gpu, &empty_picture());
    assert!(covered > 1000, "the particles cover only {covered} pixels");

    // Rounding can move the hard edge of an image across a pixel's centre.
    let differing = count_differing_pixels(&on_gpu, &on_cpu);
    assert!(differing <= 3, "{differing} pixels differ");
}

#[test]
fn curves_give_the_same_colours_and_sizes() {
    for fields in [
        "blending: Additive",
        "blending: Alpha",
        "smooth: (color: true, size: true), picture: Puff, angle: (0, 360), spin: (-200, 200)",
    ] {
        assert_same_as_on_cpu(&frame_of(&[&format!("{CLOUD}, {CURVES}, {fields}")]), &[], side_view());
    }
}

#[test]
fn sparks_in_a_moving_space_are_stretched_the_same() {
    let speed = "speed_over_life: [(at: 0, value: 2), (at: 1, value: 0.1)]";
    let sparks = format!("{CLOUD}, {speed}, size: (0.02, 0.03), space: Local, form: Stretched(time: 0.1)");

    assert_same_as_on_cpu(&frame_of(&[&sparks]), &[], side_view());
}

#[test]
fn flipbooks_show_the_same_frames() {
    for rate in ["None", "Some(11)"] {
        let picture = format!(r#"picture: Image(file: "flipbook.png", columns: 2, rows: 2, frame_rate: {rate})"#);

        assert_same_as_on_cpu(&frame_of(&[&format!("{CLOUD}, {picture}")]), &[], side_view());
    }
}

#[test]
fn pools_are_sorted_among_small_emitters_ribbons_and_ghosts() {
    let few = "rate: 40, shape: Sphere(radius: 0.8), size: (0.4, 0.4), color_over_life: [(color: (0, 1, 0, 1))]";
    let many = format!("rate: 40000, cap: 30000, shape: Sphere(radius: 1), size: (0.03, 0.05), {CURVES}");
    let cloud = format!("{CLOUD}, {CURVES}, brightness: 0.3");
    let frame = frame_of(&[
        few,
        &many,
        "rate: 30, form: Ribbon",
        &cloud,
        "rate: 20, trail: (duration: 0.3)",
    ]);
    let ghost = frame_of(&[CLOUD]);
    let mut muting = side_view();
    muting.muted.push(["e".to_owned(), "1".to_owned()]);

    assert_same_as_on_cpu(&frame, &[], side_view());
    assert_same_as_on_cpu(&frame, &[Ghost::new(&ghost, 1.0)], side_view());
    assert_same_as_on_cpu(&frame, &[], muting);
}

#[test]
fn of_particles_that_are_equally_far_away_the_later_emitters_are_in_front() {
    let burst = |count: u32, color: &str| {
        let look = format!("size: (1, 1), color_over_life: [(color: {color})]");
        format!("rate: 0, cap: 2000, bursts: [(count: {count})], speed: (0, 0), lifetime: (9, 9), {look}")
    };
    let bursts = [
        burst(1500, "(1, 0, 0, 1)"),
        burst(3, "(0, 1, 0, 1)"),
        burst(300, "(0, 0, 1, 0.002)"),
    ];

    assert_same_as_on_cpu(&frame_of(&bursts.each_ref().map(String::as_str)), &[], side_view());
}

#[test]
fn puffs_and_round_sprites_look_the_same_beside_any_other_sprite() {
    // A ring, even out of sight, makes the whole picture use the general shader.
    let puffs = format!("{CLOUD}, {CURVES}, picture: Puff, angle: (0, 360)");
    let ring = "picture: Ring, offset: (0, 50, 0)";

    let alone = draw_from_side(&frame_of(&[&puffs, CLOUD]));
    let beside_ring = draw_from_side(&frame_of(&[&puffs, CLOUD, ring]));

    let difference = greatest_difference(&alone, &beside_ring);
    assert!(difference <= 1, "a pixel differs by {difference}");
}
