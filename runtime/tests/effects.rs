//! Effects in a world: attachment, rules, the particle budget and reloading.

mod common;

use common::{
    SCENE_FILE, assert_above, assert_below, assert_mentions, body_position, sample, sample_files, scene, step,
    try_scene, try_scene_among, world_after,
};
use feelwright_runtime::particles::{Activity, EmitterStats};
use feelwright_runtime::{Command, Event, Frame, Settings, World};

const FLOOR: &str = r#""floor": (kind: Static, shape: Box(size: (50, 1, 50)), position: (0, -0.5, 0))"#;
/// One burst of 100 particles, which have no speed and outlive every test.
const PUFF: &str = r#"emitters: {"e": (rate: 0, bursts: [(count: 100)], speed: (0, 0), lifetime: (9, 9))}"#;
const FIGHTER: &str = r#"model: "assets/mannequin.glb", graph: (from: "presets/graphs/fighter.ron")"#;

fn stats(world: &World, effect: &str) -> EmitterStats {
    world.effects().find(|view| view.name == effect).unwrap().tally
}

fn effect_position(world: &World, effect: &str) -> [f32; 3] {
    world.effects().find(|view| view.name == effect).unwrap().position
}

fn play_at(effect: &str, x: f32) -> Command {
    Command::PlayEffect {
        effect: effect.to_owned(),
        position: Some([x, 0.0, 0.0]),
        strength: 1.0,
    }
}

#[test]
fn a_grenade_trails_lands_explodes_once_and_rewinds() {
    // In flight, the trail follows the grenade and the blast waits.
    let mut world = world_after(30, &sample("rules", &[]));
    let in_flight = world.snapshot();
    assert_eq!(effect_position(&world, "trail"), body_position(&world, "grenade"));
    assert_above(stats(&world, "trail").alive, 50, "the trail's particle count");
    assert_eq!(stats(&world, "blast").spawned, 0);

    // On landing, a rule removes the grenade and plays the blast at the contact point.
    while world.body("grenade").is_some() {
        world.step();
    }
    let Some(Event::ContactBegin(contact)) = world.events().last() else {
        panic!("expected a contact, got {:?}", world.events())
    };
    assert_eq!(effect_position(&world, "blast"), contact.point);
    assert_eq!(stats(&world, "blast").alive, 200);

    // The trail and the blast both die out, and the blast does not play again.
    while world.tick() < 400 {
        world.step();
    }
    for effect in world.effects().take(2) {
        assert_eq!(effect.activity, Activity::Dormant, "{}", effect.name);
    }
    assert_eq!(stats(&world, "blast").spawned, 200);

    // The snapshot leads to the same state, even in a world made from another scene.
    let mut rewound = World::new(&scene(""));
    rewound.restore(&in_flight);
    step(&mut rewound, 400 - 30);
    assert_eq!(rewound.hash(), world.hash());
}

#[test]
fn a_harder_hit_throws_more_sparks_away_from_the_surface() {
    let sparks_at = |speed: f32| {
        let settings = scene(&format!(
            r#"physics: (gravity: (0, 0, 0)),
            bodies: {{
                "wall": (kind: Static, position: (1.2, 0, 0)),
                "ball": (shape: Sphere(radius: 0.5), mass: Some(1), velocity: ({speed}, 0, 0)),
            }},
            effects: {{
                "sparks": (waits: true, emitters: {{"e": (rate: 0, bursts: [(count: 100)], spread: 0, speed: (1, 1))}}),
            }},
            rules: {{
                "r": (when: Contact(least_impulse: 1.5, full_impulse: Some(10)), then: [Play(effect: "sparks")]),
            }}"#
        ));
        let world = world_after(30, &settings);
        for spark in world.sprites() {
            assert_below(spark.velocity[0], -0.999, "a spark's velocity towards the wall");
        }
        stats(&world, "sparks").spawned
    };

    let [soft, medium, hard] = [1.0, 4.0, 30.0].map(sparks_at);

    assert_eq!(soft, 0);
    assert!((40..=55).contains(&medium), "a medium hit threw {medium} sparks");
    assert_eq!(hard, 100);
}

#[test]
fn footsteps_raise_dust_under_each_foot_in_turn_and_a_torch_follows_a_hand() {
    let settings = scene(&format!(
        r#"characters: {{"c": (position: (5, 0, 0), {FIGHTER})}},
        effects: {{
            "dust": (waits: true, {PUFF}),
            "torch": (mount: Bone(character: "c", bone: "hand_l"), emitters: {{"e": ()}}),
        }},
        rules: {{
            "r": (
                when: Clip(character: "c", event: "footstep", bones: ["foot_l", "foot_r"]),
                then: [Play(effect: "dust")],
            ),
        }}"#
    ));

    // Look after each of the first two footsteps.
    let worlds = [10, 42].map(|ticks| world_after(ticks, &settings));
    let dust = worlds.each_ref().map(|world| effect_position(world, "dust"));
    let torch = worlds.each_ref().map(|world| effect_position(world, "torch"));

    // The character stands at x = 5, so offsets to opposite sides have a negative product.
    let [first_offset, second_offset] = dust.map(|[x, _, _]| x - 5.0);
    assert_below(first_offset * second_offset, -0.002, "the product of the offsets");
    for [_, y, z] in dust {
        assert_below(y, 0.2, "the dust's height");
        assert_above(z, 0.1, "the landing foot's distance ahead");
    }

    let [x, y, z] = torch[0];
    assert_above(x, 5.1, "the torch's x");
    assert!((0.7..1.2).contains(&y), "the torch is at a height of {y}");
    assert_above((z - torch[1][2]).abs(), 0.1, "the torch's swing");
}

#[test]
fn a_sensor_triggers_a_rule() {
    let settings = scene(&format!(
        r#"bodies: {{{FLOOR}, "pit": (kind: Static, sensor: true, position: (0, 1, 0)), "box": (position: (0, 4, 0))}},
        effects: {{"puff": (waits: true, {PUFF})}},
        rules: {{"r": (when: Sensor(sensor: "pit"), then: [RemoveBody, Play(effect: "puff")])}}"#
    ));

    let world = world_after(90, &settings);

    assert!(world.body("box").is_none(), "the body that entered was not removed");
    assert!(world.body("pit").is_some(), "the sensor was removed");
    assert_eq!(stats(&world, "puff").alive, 100);
}

#[test]
fn plays_beyond_an_effects_copies_are_counted_as_dropped() {
    let settings = scene(&format!(r#"effects: {{"puff": (waits: true, copies: 8, {PUFF})}}"#));
    let dropped_copies = |world: &World| Frame::new(world).effects().next().unwrap().dropped_copies;
    let mut world = world_after(1, &settings);
    let before = world.snapshot();

    for _ in 0..30 {
        world.command(&play_at("puff", 0.0)).unwrap();
    }
    world.step();
    assert_eq!(stats(&world, "puff").spawned, 8 * 100);
    assert_eq!(dropped_copies(&world), 22);

    // A copy that has finished is free to be used again.
    while stats(&world, "puff").alive > 0 {
        world.step();
    }
    world.command(&play_at("puff", 0.0)).unwrap();
    assert_eq!(dropped_copies(&world), 22);

    world.restore(&before);
    assert_eq!(dropped_copies(&world), 0);
}

#[test]
fn instances_overlap_under_the_worlds_budget_and_the_oldest_is_reused() {
    let settings = scene(&format!(
        r#"particle_budget: 250, effects: {{"puff": (waits: true, copies: 3, {PUFF})}}"#
    ));
    let mut world = world_after(1, &settings);

    // The third puff gets what is left of the budget, and the fourth takes over the first one's instance.
    let positions = [1.0, 2.0, 3.0, 4.0];
    for x in positions {
        world.command(&play_at("puff", x)).unwrap();
        world.step();
    }
    let counts = positions.map(|x| world.sprites().filter(|sprite| sprite.position[0] == x).count());
    assert_eq!(counts, [0, 100, 50, 100]);
    assert_eq!(stats(&world, "puff").dropped, 50);

    // Far from the viewer, the particles stay alive but are not drawn.
    let position = Some([0.0, 200.0, 0.0]);
    world.command(&Command::SetViewer { position }).unwrap();
    world.step();
    assert_eq!(Frame::new(&world).streams().count(), 0);
    assert_eq!(stats(&world, "puff").alive, 250);

    // A misspelt name and a position that is not a number are both refused.
    assert_mentions(world.command(&play_at("pfuf", 0.0)).unwrap_err(), "`puff`");
    assert!(world.command(&play_at("puff", f32::NAN)).is_err(), "NaN was accepted");
}

#[test]
fn wrong_names_and_absurd_pools_are_refused_with_their_cause() {
    let cases = [
        (r#"effects: {"e": (mount: Body(body: "flor"))}"#, "`floor`"),
        (
            r#"effects: {"e": (mount: Bone(character: "c", bone: "hand_x"))}"#,
            "hand_x",
        ),
        (
            r#"effects: {"e": (emitters: {"a": (on_death: [(emitter: "b")])})}"#,
            "emitter",
        ),
        (
            r#"effects: {"e": (waits: true, copies: 9, emitters: {"a": (cap: 16000000)})}"#,
            "at most 64000000",
        ),
        (
            r#"rules: {"r": (when: Clip(character: "c", event: "footstpe"))}"#,
            "`footstep`",
        ),
        (r#"rules: {"r": (when: Sensor(sensor: "floor"))}"#, "not a sensor"),
        (r#"rules: {"r": (then: [Play()])}"#, "no effect is chosen"),
    ];

    for (wrong_fields, cause) in cases {
        let fields = format!(r#"bodies: {{{FLOOR}}}, characters: {{"c": ({FIGHTER})}}, {wrong_fields}"#);
        let message = try_scene(&fields).unwrap_err().to_string();

        assert_mentions(&message, cause);
        assert!(message.starts_with(&format!("{SCENE_FILE}:1:")), "{message}");
    }
}

/// The start of a PNG, as far as its width and height.
fn png_header(width: u32, height: u32) -> Vec<u8> {
    let start: &[u8] = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR";
    [start, &width.to_be_bytes(), &height.to_be_bytes()].concat()
}

#[test]
fn a_missing_or_oversized_image_is_only_a_warning() {
    let cases = [
        ("lost.png", "cannot be read"),
        ("huge.png", "16384 × 9 pixels"),
        (SCENE_FILE, "not a PNG"),
    ];

    for (file, cause) in cases {
        let mut files = sample_files();
        files.insert("huge.png", png_header(16_384, 9));
        let fields = format!(r#"effects: {{"e": (emitters: {{"a": (picture: Image(file: "{file}"))}})}}"#);
        let world = world_after(30, &try_scene_among(files, &fields, &[]).unwrap());

        let warning = &world.settings().warnings()[0].message;
        assert_mentions(warning, cause);
        assert_mentions(warning, "built-in sprite");

        let frame = Frame::new(&world);
        let emitter = frame.streams().next().expect("the emitter should still be drawn");
        assert!(emitter.image.is_none(), "{file} is used as an image");
        assert_eq!(emitter.sprites.len(), 15, "with {file}");
    }
}

#[test]
fn a_saved_edit_reaches_the_next_particle_and_a_truncated_file_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let scene_file = folder.path().join("scene.ron");
    let emitter_file = folder.path().join("jet.ron");
    let scene_text = r#"Scene(effects: {"e": (emitters: {"jet": (from: "jet.ron")})})"#;
    let emitter_text =
        |speed: u8| format!("Emitter(\n    rate: 60,\n    spread: 0,\n    speed: ({speed}, {speed}),\n)");
    std::fs::write(&scene_file, scene_text).unwrap();

    // Each tick spawns one particle: the first at the original speed, and the second after a good save.
    std::fs::write(&emitter_file, emitter_text(1)).unwrap();
    let mut world = world_after(1, &Settings::load(&scene_file).unwrap());
    std::fs::write(&emitter_file, emitter_text(4)).unwrap();
    world.apply(&Settings::load(&scene_file).unwrap());
    world.step();

    // The third follows a save that was cut short.
    std::fs::write(&emitter_file, &emitter_text(9)[..50]).unwrap();
    let problems = Settings::load(&scene_file).unwrap_err();
    world.step();

    assert_mentions(problems, "jet.ron:4:");
    let speeds: Vec<_> = world.sprites().map(|sprite| sprite.velocity[1]).collect();
    assert_eq!(speeds, [1.0, 4.0, 4.0]);
}

#[test]
fn a_frame_keeps_the_sprites_of_large_and_small_emitters_while_the_world_moves_on() {
    let large = "rate: 3000, cap: 5000, size_over_life: [(at: 0, value: 1), (at: 1, value: 3)]";
    let emitters = format!(r#""a": (), "b": ({large}), "c": (form: Ribbon), "d": ({large}, space: Local)"#);
    let effect = format!("position: (1, 2, 3), emitters: {{{emitters}}}");
    let mut world = world_after(20, &scene(&format!(r#"effects: {{"e": ({effect})}}"#)));
    let mut frame = Frame::new(&world);

    // The second capture must replace the sprites that were read from the first.
    for _ in 0..2 {
        let expected: Vec<_> = world.sprites().collect();
        frame.capture(&world);
        step(&mut world, 5);

        let by_emitter: Vec<_> = frame.streams().flat_map(|emitter| emitter.sprites).copied().collect();
        assert_eq!(frame.particle_pools().pools().len(), 2);
        assert_eq!(by_emitter, expected);
        assert_eq!(frame.sprites(), expected);
        assert_eq!(frame.clone().sprites(), expected);
    }
}
