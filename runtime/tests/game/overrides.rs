//! Overriding parameters for one character, for one body or for the scene, and restoring them.

use feelwright_runtime::CommandErrorKind::{InvalidValue, NotApplicable, NotFound};
use feelwright_runtime::World;
use feelwright_runtime::commands::{RemoveCharacter, Restore, Set};

use crate::common::{assert_mentions, assert_near, body_position, step};
use crate::fixture::{arena, assert_replays, jump_height, order, refusal, set, spawn_grunt};

fn top_speed(world: &World, character: &str) -> f32 {
    world.character(character).unwrap().authored.controller.top_speed
}

#[test]
fn a_power_up_changes_one_copy_until_it_is_restored() {
    let settings = arena("", &[]);
    let mut world = World::recording(&settings);
    spawn_grunt(&mut world, "a", 3.0);
    spawn_grunt(&mut world, "b", 6.0);

    set(&mut world, "characters.a.controller.jump_height", "2.2");
    assert_near(jump_height(&mut world, "a"), 2.2, 0.02);
    assert_near(jump_height(&mut world, "b"), 1.1, 0.02);

    order(&mut world, Restore::new("characters.a"));
    assert_near(jump_height(&mut world, "a"), 1.1, 0.02);
    assert_replays(&world, &settings);
}

#[test]
fn an_override_that_changes_nothing_leaves_the_run_as_it_was() {
    let mut hashes = Vec::new();
    for has_overrides in [false, true] {
        let mut world = World::new(&arena("", &["bodies.crate.position.y=2"]));
        let hero = world.character("hero").unwrap().handle;
        world.steer(hero, [1.0, 0.0]).unwrap();
        step(&mut world, 20);
        if has_overrides {
            set(&mut world, "characters.hero.controller.top_speed", "4");
            set(&mut world, "bodies.crate.linear_damping", "0");
            set(&mut world, "physics.gravity.x", "0");
        }
        step(&mut world, 40);
        hashes.push(world.hash());
    }

    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_templates_override_reaches_every_copy_but_yields_to_a_copys_own() {
    let settings = arena("", &[]);
    let mut world = World::recording(&settings);
    spawn_grunt(&mut world, "a", 3.0);
    spawn_grunt(&mut world, "b", 6.0);
    set(&mut world, "characters.b.controller.top_speed", "1");

    set(&mut world, "characters.grunt.controller.top_speed", "9");
    spawn_grunt(&mut world, "c", 9.0);

    assert_eq!(
        ["a", "b", "c", "hero"].map(|name| top_speed(&world, name)),
        [9.0, 1.0, 9.0, 4.0]
    );
    step(&mut world, 5);
    assert_replays(&world, &settings);
}

#[test]
fn a_characters_overrides_end_with_it() {
    let mut world = World::new(&arena("", &[]));
    spawn_grunt(&mut world, "a", 3.0);
    set(&mut world, "characters.a.controller.top_speed", "9");

    order(&mut world, RemoveCharacter::new("a"));
    spawn_grunt(&mut world, "a", 3.0);

    assert_eq!(top_speed(&world, "a"), 4.0);
    order(&mut world, Restore::new("characters.a.controller.top_speed"));
}

#[test]
fn the_scenes_gravity_is_overridden_and_restored() {
    let settings = arena("", &["bodies.crate.position.y=50"]);
    let mut world = World::recording(&settings);

    set(&mut world, "physics.gravity", "(0, 0, 0)");
    step(&mut world, 30);
    assert_eq!(body_position(&world, "crate")[1], 50.0);

    order(&mut world, Restore::new("physics"));
    step(&mut world, 60);
    assert_near(body_position(&world, "crate")[1], 50.0 - 9.81 / 2.0, 0.1);
    assert_replays(&world, &settings);
}

#[test]
fn a_body_changes_in_mid_fall_without_starting_again() {
    let settings = arena("", &["bodies.crate.position.y=50"]);
    let mut world = World::recording(&settings);
    step(&mut world, 30);
    let before = body_position(&world, "crate");

    set(&mut world, "bodies.crate.kind", "Static");
    step(&mut world, 30);
    assert_eq!(body_position(&world, "crate"), before);

    set(&mut world, "materials.wood.density", "100");
    order(&mut world, Restore::new("bodies.crate.kind"));
    assert_eq!(body_position(&world, "crate"), before);
    assert_near(world.body("crate").unwrap().blueprint.mass(), 6.4, 1e-3);
    step(&mut world, 5);
    assert_replays(&world, &settings);
}

#[test]
fn a_bad_override_changes_nothing_and_says_why() {
    let mut world = World::new(&arena("", &[]));
    set(&mut world, "characters.hero.controller", "(top_speed: 5)");

    for (path, value, kind, words) in [
        ("characters.hera.scale", "1", NotFound, "`hero`"),
        ("bodies.crates.ccd", "true", NotFound, "`crate`"),
        (
            "characters.hero.controller.jump_hieght",
            "1",
            InvalidValue,
            "`jump_height`",
        ),
        (
            "characters.hero.controller.jump_height",
            "-1",
            InvalidValue,
            "must be from",
        ),
        (
            "characters.hero.controller.layer",
            r#""ghosts""#,
            InvalidValue,
            "ghosts",
        ),
        ("characters.hero.model", r#""other.glb""#, InvalidValue, "running world"),
        ("characters.hero", "()", InvalidValue, "fields"),
        ("bodies.crate.material", r#""steel""#, InvalidValue, "steel"),
        ("physics.substeps", "1,5", InvalidValue, "1.5"),
        ("tick_rate", "30", NotApplicable, "tick_rate"),
    ] {
        let (actual_kind, message) = refusal(&mut world, Set::new(path, value));
        assert_eq!(actual_kind, kind, "{message}");
        assert_mentions(message, words);
    }

    assert_mentions(refusal(&mut world, Restore::new("physics.gravty")).1, "`gravity`");
    assert_mentions(
        refusal(&mut world, Restore::new("characters.hero.controller.radius")).1,
        "whole",
    );
    assert_eq!(top_speed(&world, "hero"), 5.0);
}
