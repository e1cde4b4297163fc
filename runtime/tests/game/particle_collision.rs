//! Particles that collide with a scene's bodies and meshes.

use base64::prelude::{BASE64_STANDARD, Engine};
use feelwright_runtime::particles::Sprite;
use feelwright_runtime::{Command, Frame, Settings, World};
use glam::{Quat, Vec3};
use serde_json::json;

use crate::common::{
    assert_above, assert_below, assert_mentions, assert_near, sample_files, scene, step, try_scene, try_scene_among,
    world_after,
};
use crate::fixture::{assert_replays, order};

const FLOOR: &str = r#""floor": (kind: Static, shape: Box(size: (50, 1, 50)), position: (0, -0.5, 0))"#;

/// One particle, whose sphere has a radius of 0.05 m, from 1 m above the origin.
const ONE: &str = "rate: 0, bursts: [(count: 1)], offset: (0, 1, 0), spread: 0, size: (0.2, 0.2), lifetime: (99, 99)";
const DROPPED: &str = "speed: (0, 0), gravity: (0, -10, 0)";
/// This gives a velocity of (2, -2, 0).
const THROWN: &str = "rotation: (0, 0, -135), speed: (2.828427, 2.828427)";

/// The fields of a scene with some bodies, and an effect whose first emitter makes [`ONE`] particle. Its second is a
/// sub-emitter of flat marks, which leave at 1 m/s.
fn fields(bodies: &str, emitter: &str) -> String {
    let marks = "rate: 0, spread: 0, speed: (1, 1), lifetime: (99, 99), form: Flat()";
    let effect = format!(r#"emitters: {{"one": ({ONE}, {emitter}), "marks": ({marks})}}"#);
    format!(r#"bodies: {{{bodies}}}, effects: {{"e": ({effect})}}"#)
}

fn first_sprite(world: &World) -> Sprite {
    world.sprites().next().expect("there are no particles")
}

#[test]
fn a_particle_bounces_with_restitution_and_friction_at_any_tick_rate() {
    let fields = fields(
        FLOOR,
        &format!("{THROWN}, collision: Scene(restitution: 0.5, friction: 0.2)"),
    );

    for tick_rate in [30, 60, 144] {
        let sprite = first_sprite(&world_after(
            tick_rate,
            &scene(&format!("tick_rate: {tick_rate}, {fields}")),
        ));

        // Friction takes 0.2 × (1 + 0.5) × 2 m/s, and the bounce comes 0.525 s before the end.
        assert_near(sprite.velocity[0], 1.4, 1e-3);
        assert_near(sprite.velocity[1], 1.0, 1e-3);
        assert_near(sprite.position[1], 0.575, 3e-3);
    }
}

#[test]
fn debris_comes_to_rest_stops_spinning_and_falls_when_its_support_goes() {
    let debris = format!("{THROWN}, gravity: (0, -10, 0), spin: (300, 300), collision: Scene()");
    let settings = scene(&fields(FLOOR, &debris));
    let mut world = World::recording(&settings);
    step(&mut world, 180);
    let resting = first_sprite(&world);
    step(&mut world, 30);

    assert_near(resting.position[1], 0.051, 1e-3);
    assert_eq!(first_sprite(&world).position, resting.position);
    assert_near(first_sprite(&world).angle, resting.angle, 1e-2);

    order(&mut world, Command::Remove { body: "floor".into() });
    step(&mut world, 30);
    assert_near(first_sprite(&world).position[1], 0.051 - 1.25, 1e-2);
    assert_replays(&world, &settings);
}

#[test]
fn a_plane_just_under_the_floor_changes_no_bounce() {
    let thrown = "rotation: (0, 0, -170), speed: (25, 25), gravity: (0, -10, 0), collision: Scene()";
    let after_bounce =
        |plane: &str| first_sprite(&world_after(20, &scene(&fields(FLOOR, &format!("{thrown}, {plane}")))));

    assert_eq!(
        after_bounce("bounce: Plane(height: -0.01)"),
        after_bounce("bounce: Off")
    );
}

#[test]
fn friction_holds_a_particle_on_a_slope_or_lets_it_slide() {
    let slope = r#""slope": (kind: Static, shape: Box(size: (200, 1, 9)), rotation: (0, 0, 20))"#;
    let speed_gained = |friction: f32| {
        let emitter = format!("{DROPPED}, collision: Scene(restitution: 0, friction: {friction})");
        let mut world = world_after(60, &scene(&fields(slope, &emitter)));
        let before = Vec3::from(first_sprite(&world).velocity).length();
        step(&mut world, 60);
        Vec3::from(first_sprite(&world).velocity).length() - before
    };

    // The acceleration is g (sin 20° - μ cos 20°).
    assert_eq!(speed_gained(0.6), 0.0);
    assert_near(speed_gained(0.1), 2.48, 0.05);
}

#[test]
fn a_particle_that_dies_starts_a_sub_emitter_along_the_surfaces_normal() {
    let wall = r#""wall": (kind: Static, shape: Box(size: (1, 9, 9)), position: (1.55, 0, 0))"#;
    let emitter = format!(r#"{THROWN}, collision: Scene(response: Die, on_hit: [(emitter: "marks", count: 3)])"#);

    // It touches the wall after half a second.
    let frame = Frame::new(&world_after(60, &scene(&fields(wall, &emitter))));

    let marks = frame.streams().next().unwrap();
    assert_eq!(marks.name, "marks");
    assert_eq!(marks.sprites.len(), 3);
    assert_near(marks.sprites[0].position[0], 0.55, 3e-3);
    assert_near(marks.sprites[0].position[1], 0.0, 3e-3);
    assert_near((Quat::from_array(marks.poses[0].rotation) * Vec3::Y).x, -1.0, 1e-4);
}

#[test]
fn only_bounces_that_are_hard_enough_start_sub_emitters() {
    let collision = r#"Scene(restitution: 0.5, min_hit_speed: 1.5, on_hit: [(emitter: "marks", count: 1)])"#;

    let world = world_after(
        300,
        &scene(&fields(FLOOR, &format!("{DROPPED}, collision: {collision}"))),
    );

    // It lands at 4.4, 2.2, 1.1 m/s and so on.
    assert_eq!(world.sprites().count(), 1 + 2);
}

#[test]
fn a_particle_that_sticks_turns_with_its_body() {
    let wheel = r#""wheel": (kind: Kinematic, shape: Sphere(radius: 0.5), angular_velocity: (0, 0, 90))"#;
    let settings = scene(&fields(wheel, &format!("{DROPPED}, collision: Scene(response: Stick)")));
    let mut world = World::recording(&settings);
    step(&mut world, 30);
    let before = Vec3::from(first_sprite(&world).position);

    step(&mut world, 120);

    assert_near(before.length(), 0.551, 2e-3);
    assert_below(
        Vec3::from(first_sprite(&world).position).distance(-before),
        5e-3,
        "the error after half a turn",
    );
    assert_replays(&world, &settings);
}

#[test]
fn a_rising_platform_lifts_the_particles_that_it_meets() {
    let lift = r#""lift": (kind: Kinematic, shape: Box(size: (9, 1, 9)), position: (0, -0.5, 0), velocity: (0, 6, 0))"#;

    let world = world_after(
        60,
        &scene(&fields(lift, &format!("{DROPPED}, collision: Scene(restitution: 0)"))),
    );

    assert_near(first_sprite(&world).position[1], 6.051, 5e-3);
}

#[test]
fn particles_collide_only_with_the_layers_of_their_mask_and_never_with_sensors() {
    let bodies = format!(
        r#"{FLOOR},
        "sensor": (kind: Static, sensor: true, shape: Box(size: (9, 0.1, 9)), position: (0, 0.75, 0)),
        "shelf": (kind: Static, layer: "props", shape: Box(size: (9, 0.1, 9)), position: (0, 0.45, 0))"#
    );
    let masks = [
        ("All", 0.551),
        (r#"Except(layers: ["props"])"#, 0.051),
        (r#"Only(layers: [""])"#, 0.051),
    ];

    for (mask, height) in masks {
        let fields = fields(
            &bodies,
            &format!("{DROPPED}, collision: Scene(response: Stick, mask: {mask})"),
        );
        let world = world_after(60, &scene(&format!(r#"layers: {{"props": ()}}, {fields}"#)));
        assert_near(first_sprite(&world).position[1], height, 1e-3);
    }

    let unknown = try_scene(&fields(FLOOR, r#"collision: Scene(mask: Only(layers: ["prop"]))"#));
    assert_mentions(unknown.unwrap_err(), "`prop`");
}

#[test]
fn particles_pass_through_characters_unless_they_are_to_collide_with_them() {
    let hero = r#"characters: {"hero": (from: "presets/characters/player.ron", position: (2, 0, 0))}"#;
    let reach = |characters: bool| {
        let emitter = format!("rotation: (0, 0, -90), speed: (4, 4), collision: Scene(characters: {characters})");
        first_sprite(&world_after(
            60,
            &scene(&format!("{hero}, {}", fields(FLOOR, &emitter))),
        ))
        .position[0]
    };

    assert_near(reach(false), 4.0, 1e-3);
    assert_below(reach(true), 2.0, "the distance along X");
}

#[test]
fn a_particle_that_is_born_deep_in_a_body_flies_out_of_it() {
    let block = r#""block": (kind: Static, shape: Box(size: (1, 1, 1)), position: (0, 1, 0))"#;

    let world = world_after(
        60,
        &scene(&fields(block, "speed: (2, 2), collision: Scene(response: Die)")),
    );

    assert_near(first_sprite(&world).position[1], 3.0, 0.1);
}

/// A scene with two meshes of no thickness, level at heights of 0 and 1 m, and a spray of particles between them.
fn between_two_sheets(emitter: &str) -> Settings {
    let corners = [[-1, -1], [-1, 1], [1, -1], [1, -1], [-1, 1], [1, 1_i8]];
    let positions = corners.map(|[x, z]| [f32::from(x) * 400.0, 0.0, f32::from(z) * 400.0]);
    let bytes: Vec<_> = positions
        .as_flattened()
        .iter()
        .flat_map(|number| number.to_le_bytes())
        .collect();
    let uri = format!(
        "data:application/octet-stream;base64,{}",
        BASE64_STANDARD.encode(&bytes)
    );
    let sheet = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "count": 6, "type": "VEC3", "componentType": 5126}],
        "bufferViews": [{"buffer": 0, "byteLength": bytes.len()}],
        "buffers": [{"byteLength": bytes.len(), "uri": uri}],
    });
    let mut files = sample_files();
    files.insert("sheet.gltf", sheet.to_string().into_bytes());

    let fields = format!(
        r#"tick_rate: 30,
        bodies: {{
            "below": (kind: Static, shape: Mesh(model: "sheet.gltf")),
            "above": (kind: Static, shape: Mesh(model: "sheet.gltf"), position: (0, 1, 0)),
        }},
        effects: {{"e": (position: (0, 0.5, 0), emitters: {{
            "spray": (spread: 180, gravity: (0, -10, 0), cap: 2000, {emitter}),
            "marks": (rate: 0, speed: (0, 0), lifetime: (0.1, 0.1), form: Flat()),
        }})}}"#
    );
    try_scene_among(files, &fields, &[]).unwrap()
}

#[test]
fn fast_particles_never_tunnel_through_thin_meshes() {
    // The fastest would cross the gap three times in a tick, even in the tick of their birth.
    let spray = "rate: 600, speed: (1, 100), lifetime: (9, 9), collision: Scene(restitution: 0.9, width: 0)";
    let mut world = World::new(&between_two_sheets(spray));

    for _ in 0..60 {
        world.step();
        for sprite in world.sprites() {
            assert!(
                (0.0..1.0).contains(&sprite.position[1]),
                "{sprite:?} at tick {}",
                world.tick()
            );
        }
    }
    assert_eq!(world.sprites().count(), 1200);
}

#[test]
fn colliding_particles_replay_to_one_hash_on_any_number_of_threads() {
    let settings = between_two_sheets(
        r#"rate: 4000, speed: (1, 9), lifetime: (0.3, 0.6), trail: (duration: 0.1), vortices: [()], turbulence: 2,
        form: Mesh, collision: Scene(on_hit: [(emitter: "marks", count: 1)])"#,
    );
    let run_on = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let mut world = World::recording(&settings);
            step(&mut world, 22);
            world
        })
    };

    let world = run_on(3);

    assert_above(
        world.sprites().count(),
        1500,
        "the number of particles, which must fill several tasks",
    );
    assert_eq!(world.hash(), run_on(1).hash());
    assert_replays(&world, &settings);
}
