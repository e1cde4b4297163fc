//! Blades on a character's bones, particles that are models, and the limits on what effects keep.

use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::commands::{AttachPlaying, StartEffect};
use feelwright_runtime::particles::Mount;
use feelwright_runtime::{Command, Frame, World};
use glam::Vec3;

use crate::common::{assert_above, assert_below, assert_mentions, scene, step, try_scene, world_after};
use crate::fixture::{assert_replays, order};

const FIGHTER: &str = r#"tick_rate: 30,
    characters: {"hero": (model: "assets/mannequin.glb", graph: (from: "presets/graphs/fighter.ron"))}"#;

/// A scene with a fighter, and an effect that has one blade and lasts for less than a tick.
fn armed(effect: &str, blade: &str) -> String {
    let emitter = format!("form: Blade, blade: ({blade}), lifetime: (0.032, 0.032)");
    format!(r#"{FIGHTER}, effects: {{"e": ({effect}, emitters: {{"arc": ({emitter})}})}}"#)
}

/// Steps through an attack, and checks that each section of the arc runs between two bones as they were at its moment.
fn assert_arc_follows(world: &mut World, base_bone: &str, tip_bone: &str) {
    let attack = Command::Fire {
        character: "hero".into(),
        parameter: "attack".into(),
    };
    order(world, attack);

    let mut scratch = PoseScratch::default();
    let mut longest_stride = 0.0_f32;
    for _ in 0..20 {
        world.step();
        let frame = Frame::new(world);
        let hero = frame.character("hero").unwrap();
        let mut bone_at = |bone, blend| Vec3::from(hero.bone(bone, blend, &mut scratch).unwrap().position);
        longest_stride = longest_stride.max(bone_at(tip_bone, 0.0).distance(bone_at(tip_bone, 1.0)));

        let arc = frame.streams().next().unwrap();
        assert_eq!(arc.sprites.len(), 8);
        for (sprite, pose) in arc.sprites.iter().zip(arc.poses) {
            let blend = 1.0 - sprite.age * 30.0;
            let tip = Vec3::from(sprite.position);
            let base = tip + Vec3::from(pose.tip_to_base);
            assert_below(tip.distance(bone_at(tip_bone, blend)), 1e-4, "the tip's error");
            assert_below(base.distance(bone_at(base_bone, blend)), 1e-4, "the base's error");
        }
    }
    assert_above(longest_stride, 0.05, "the furthest that the tip moved in a tick");
}

#[test]
fn a_blade_follows_its_bones_between_ticks_and_replays() {
    let mount = r#"mount: Bone(character: "hero", bone: "hand_r")"#;
    let settings = scene(&armed(mount, r#"base_bone: "foot_r""#));
    let mut world = World::recording(&settings);

    // The tip names no bone, so it is at the effect itself.
    assert_arc_follows(&mut world, "foot_r", "hand_r");
    assert_replays(&world, &settings);
}

#[test]
fn a_blade_takes_its_bones_from_the_character_that_a_playing_is_attached_to() {
    let settings = scene(&armed("waits: true", r#"base_bone: "hand_l", tip_bone: "hand_r""#));
    assert_mentions(&settings.warnings()[0].message, "is not mounted on a character");

    let mut world = World::new(&settings);
    let mut start = StartEffect::new("e", [0.0; 3]);
    start.name = "swing".into();
    order(&mut world, start);
    let mount = Mount::Bone {
        character: "hero".into(),
        bone: String::new(),
    };
    order(&mut world, AttachPlaying::new("swing", mount));

    assert_arc_follows(&mut world, "hand_l", "hand_r");
}

#[test]
fn an_unknown_bone_is_named() {
    let fields = armed(r#"mount: Bone(character: "hero")"#, r#"tip_bone: "hand_x""#);

    assert_mentions(try_scene(&fields).unwrap_err(), "hand_x");
}

#[test]
fn a_model_for_particles_is_loaded_or_warned_of() {
    let with_model = |file: &str| {
        scene(&format!(
            r#"effects: {{"e": (emitters: {{"a": (form: Mesh, mesh: Model(file: "{file}"))}})}}"#
        ))
    };

    let frame = Frame::new(&world_after(9, &with_model("assets/mannequin.glb")));
    assert!(frame.streams().next().unwrap().model.is_some());
    assert_mentions(&with_model("gone.glb").warnings()[0].message, "so `a` shows shards");
}

#[test]
fn the_samples_with_extra_state_play_and_replay() {
    let effects = ["debris", "ricochet", "shock_ring", "sword_ribbon", "whirl"];
    let entries = effects.map(|name| format!(r#""{name}": (from: "presets/effects/{name}.ron")"#));
    let floor = r#""floor": (kind: Static, shape: Box(size: (50, 1, 50)), position: (0, -0.5, 0))"#;
    let settings = scene(&format!("bodies: {{{floor}}}, effects: {{{}}}", entries.join(", ")));
    let mut world = World::recording(&settings);

    step(&mut world, 60);

    for effect in world.effects() {
        assert_above(effect.tally.alive, 0, effect.name);
    }
    for sprite in world.sprites() {
        assert_above(sprite.position[1], 0.0, "a particle's height");
    }
    assert_replays(&world, &settings);
}

#[test]
fn prewarms_trails_and_models_count_towards_the_limits() {
    let cases = [
        ("prewarm: 1,", "cap: 1000001", "effects that prewarm"),
        ("", "cap: 8000000, trail: (duration: 1)", "64000000 particles"),
        (
            "",
            r#"cap: 100000, form: Mesh, mesh: Model(file: "assets/mannequin.glb")"#,
            "nodes in the models",
        ),
    ];

    for (effect, emitter, cause) in cases {
        let fields = format!(r#"effects: {{"e": ({effect} emitters: {{"a": ({emitter})}})}}"#);
        assert_mentions(try_scene(&fields).unwrap_err(), cause);
    }
}
