//! A ragdoll that gets up through the state for how it lies.

use std::f32::consts::FRAC_1_SQRT_2;

use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::commands::PlaceBody;
use feelwright_runtime::{Command, Problems, Settings, World};
use glam::{Affine3A, Quat, Vec3};
use serde_json::json;

use crate::common::{assert_above, assert_below, assert_mentions, max, sample_files, step, try_scene_among};
use crate::fixture::{assert_replays, order};

/// The mannequin with two clips in which it lies flat and away from its origin: "Back" and "Front".
fn try_level(bodies: &str, overrides: &[&str]) -> Result<Settings, Problems> {
    let time = [0.0];
    let hips_position = [0.0, 0.12, -0.6];
    let on_back = [-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2];
    let on_front = [FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2];
    let numbers = [&time[..], &hips_position, &on_back, &on_front].concat();
    let accessor = |offset: u32, kind: &str| json!({"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 1, "type": kind});
    let clip = |name: &str, rotation: u32| {
        json!({
            "name": name,
            "samplers": [{"input": 0, "output": 1}, {"input": 0, "output": rotation}],
            "channels": [
                {"sampler": 0, "target": {"node": 1, "path": "translation"}},
                {"sampler": 1, "target": {"node": 1, "path": "rotation"}},
            ],
        })
    };
    let gltf = json!({
        "asset": {"version": "2.0"},
        "nodes": [{"name": "root", "children": [1]}, {"name": "hips", "translation": [0.0, 0.95, 0.0]}],
        "animations": [clip("Back", 2), clip("Front", 3)],
        "accessors": [accessor(0, "SCALAR"), accessor(4, "VEC3"), accessor(16, "VEC4"), accessor(32, "VEC4")],
        "bufferViews": [{"buffer": 0, "byteLength": 48}],
        "buffers": [{"byteLength": 48, "uri": "lying.bin"}],
    });

    let mut files = sample_files();
    let bytes: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
    files.insert("lying.bin", bytes);
    files.insert("lying.gltf", gltf.to_string().into_bytes());
    let fields = format!(
        r#"
        bodies: {{"floor": (kind: Static, shape: Box(size: (200, 1, 200)), position: (0, -0.5, 0)), {bodies}}},
        characters: {{"hero": (
            from: "presets/characters/mannequin.ron",
            ragdoll: (recover_after: None, inherit_velocity: 0.3, get_up: (face_up: "Back", face_down: "Front")),
            graph: (
                clip_files: {{"lying": (file: "lying.gltf")}},
                start: "Idle",
                states: {{
                    "Idle": (output: "clip", nodes: {{"clip": (kind: Clip(clip: "Idle"))}}),
                    "Back": (output: "clip", nodes: {{"clip": (kind: Clip(clip: "lying/Back"))}}),
                    "Front": (states: {{"Flat": (output: "clip", nodes: {{"clip": (kind: Clip(clip: "lying/Front"))}})}}),
                }},
            ),
        )}}"#
    );
    try_scene_among(files, &fields, overrides)
}

fn set_limp(world: &mut World, limp: bool) {
    let character = "hero".to_owned();
    order(world, Command::SetLimp { character, limp });
}

/// Lets the hero go limp in a state's lying pose, and come to rest.
fn lying(state: &str, bodies: &str, overrides: &[&str]) -> (World, Settings) {
    let start = format!("characters.hero.graph.start={state:?}");
    let settings = try_level(bodies, &[overrides, &[&start]].concat()).unwrap();
    let mut world = World::recording(&settings);
    set_limp(&mut world, true);
    step(&mut world, 60);
    (world, settings)
}

fn bone(world: &World, name: &str) -> Vec3 {
    let hero = world.character("hero").unwrap();
    let joint = hero.model.rig().skeleton().find(name).unwrap();
    let [.., translation] = hero.joints(1.0, &mut PoseScratch::default())[joint.index()];
    Affine3A::from_cols_array_2d(&hero.placement(1.0)).transform_point3(translation.into())
}

fn state(world: &World) -> String {
    let hero = world.character("hero").unwrap();
    hero.animator.playing().next().unwrap().state.to_owned()
}

/// Gets the hero up, and returns how far its head, its hips or its feet have moved once the blend is over.
fn slide_while_getting_up(world: &mut World) -> f32 {
    let landmarks = |world: &World| {
        let between_feet = bone(world, "foot_l").midpoint(bone(world, "foot_r"));
        [bone(world, "head"), bone(world, "hips"), between_feet]
    };
    let fallen = landmarks(world);

    set_limp(world, false);
    assert_below(bone(world, "head").distance(fallen[0]), 1e-3, "the pop");
    step(world, 45);

    let slides = landmarks(world).into_iter().zip(fallen);
    max(slides.map(|(now, before)| (now - before).with_y(0.0).length()))
}

#[test]
fn the_state_follows_from_which_way_up_the_ragdoll_lies() {
    for (pose, expected) in [("Back", "Back"), ("Front", "Front/Flat")] {
        // Swapped names show that the state comes from the ragdoll's setting, and is not the one that was playing.
        let swapped = r#"characters.hero.ragdoll.get_up=(face_up: "Front", face_down: "Back")"#;
        let (mut world, _) = lying(pose, "", &["characters.hero.facing=50"]);
        let (mut other, _) = lying(pose, "", &["characters.hero.facing=50", swapped]);

        set_limp(&mut world, false);
        set_limp(&mut other, false);

        assert_eq!(state(&world), expected);
        assert_ne!(state(&other), expected);
    }
}

#[test]
fn a_state_whose_clip_points_the_other_way_turns_the_character_round() {
    let (mut world, _) = lying("Back", "", &[r#"characters.hero.ragdoll.get_up.face_up="Front""#]);

    let slide = slide_while_getting_up(&mut world);

    assert_below(slide, 0.15, "the slide");
    assert_below(world.character("hero").unwrap().position[2], -1.1, "the origin");
    assert_above(world.character("hero").unwrap().facing.abs(), 170.0, "the turn");
}

#[test]
fn a_runner_who_falls_in_any_direction_gets_up_where_it_lies_and_replays() {
    for degrees in [0.0_f32, 70.0, 200.0] {
        // With no turning, the hero falls at an angle to its facing.
        let settings = try_level("", &["characters.hero.controller.turn_rate=0.001"]).unwrap();
        let mut world = World::recording(&settings);
        let direction = Quat::from_rotation_y(degrees.to_radians()) * Vec3::Z;
        let steer = |stick| Command::Move {
            character: "hero".to_owned(),
            stick,
        };
        order(&mut world, steer([direction.x, direction.z]));
        step(&mut world, 30);
        set_limp(&mut world, true);
        order(&mut world, steer([0.0, 0.0]));
        step(&mut world, 150);
        let spine = |world: &World| (bone(world, "head") - bone(world, "hips")).with_y(0.0).normalize();
        let fallen_spine = spine(&world);
        let fallen_chest = bone(&world, "chest");

        slide_while_getting_up(&mut world);

        assert_ne!(state(&world), "Idle");
        assert_above(spine(&world).dot(fallen_spine), 0.8, "the cosine of the spine's turn");
        assert_below(bone(&world, "chest").distance(fallen_chest), 0.3, "the chest's slide");
        assert_replays(&world, &settings);
    }
}

#[test]
fn a_side_with_no_state_only_blends_back() {
    let (mut world, _) = lying("Back", "", &[r#"characters.hero.ragdoll.get_up.face_up="""#]);

    set_limp(&mut world, false);

    assert_eq!(state(&world), "Back");
    assert_eq!(world.character("hero").unwrap().facing, 0.0);
    assert!(!world.character("hero").unwrap().limp, "it is still limp");
}

#[test]
fn a_state_does_not_start_behind_a_wall() {
    // Turned round, the clip would put the origin beyond the wall that is then put across the ragdoll.
    let wall = r#""wall": (kind: Kinematic, shape: Box(size: (9, 3, 0.05)), position: (0, 1.5, -9))"#;
    let (mut world, _) = lying("Back", wall, &[r#"characters.hero.ragdoll.get_up.face_up="Front""#]);
    order(&mut world, PlaceBody::new("wall", [0.0, 1.5, -1.05]));

    set_limp(&mut world, false);

    let hero = world.character("hero").unwrap();
    assert!(!hero.limp, "it is still limp");
    assert_above(hero.position[2], -1.0, "the origin");
}

#[test]
fn an_unknown_state_is_refused() {
    let problems = try_level("", &[r#"characters.hero.ragdoll.get_up.face_down="Frant""#]).unwrap_err();

    assert_mentions(&problems, "`Frant`");
    assert_mentions(&problems, "`Front`");
}
