//! Overriding parameters for one character, for one body or for the scene, and restoring them.

use feelwright_runtime::CommandErrorKind::{InvalidValue, NotApplicable, NotFound};
use feelwright_runtime::commands::{Launch, PlaceBody, RemoveCharacter, Restore, Set, SpawnCharacter};
use feelwright_runtime::{Command, World};

use crate::common::{assert_below, assert_mentions, assert_near, body_position, step};
use crate::fixture::{apex, arena, assert_replays, jump_height, order, refusal, set, spawn_grunt};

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
        ("characters.hero", "()", NotApplicable, "fields"),
        ("characters.hero.facing", "90", NotApplicable, "PlaceCharacter"),
        ("characters.grunt.waits", "false", NotApplicable, "SpawnCharacter"),
        ("bodies.crate.velocity.x", "1", NotApplicable, "SetVelocity"),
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

#[test]
fn a_crouch_in_mid_air_keeps_the_characters_motion_and_its_capsules_handle() {
    let settings = arena("", &[]);
    let mut world = World::recording(&settings);
    order(&mut world, Launch::new("hero", [0.0, 8.0, 0.0]));
    step(&mut world, 5);
    let capsule = world.character("hero").unwrap().capsule();

    set(&mut world, "characters.hero.controller.height", "1.2");

    assert_near(apex(&mut world, "hero", 90), 2.1, 0.02);
    assert_eq!(world.character("hero").unwrap().capsule(), capsule);
    let centre = world.physics().body(capsule.unwrap()).unwrap().pose.position;
    assert_near(centre[1], 0.6, 0.02);
    assert_replays(&world, &settings);
}

#[test]
fn a_power_up_for_a_hero_who_is_not_there_is_refused() {
    let mut world = World::new(&arena("", &[]));
    order(&mut world, RemoveCharacter::new("hero"));

    let (kind, _) = refusal(&mut world, Set::new("characters.hero.controller.top_speed", "9"));

    assert_eq!(kind, NotFound);
}

#[test]
fn restoring_a_whole_list_or_a_name_that_a_template_and_a_copy_share_leaves_nothing() {
    for path in ["characters", "characters.grunt"] {
        let mut world = World::new(&arena("", &[]));
        set(&mut world, "characters.grunt.controller.top_speed", "9");
        order(&mut world, SpawnCharacter::new("grunt", "grunt", [3.0, 0.0, 0.0], 0.0));
        set(&mut world, "characters.grunt.controller.top_speed", "7");

        order(&mut world, Restore::new(path));

        assert_eq!(top_speed(&world, "grunt"), 4.0, "{path}");
    }
}

#[test]
fn a_later_override_of_a_whole_record_ends_those_of_its_fields_before_and_after_a_reload() {
    let mut world = World::new(&arena("", &[]));
    set(&mut world, "characters.hero.controller.top_speed", "9");

    set(&mut world, "characters.hero.controller", "(jump_height: 2)");
    assert_eq!(top_speed(&world, "hero"), 4.0);

    world.apply(&arena("", &["characters.hero.scale=1.1"]));
    assert_eq!(top_speed(&world, "hero"), 4.0);
    assert_eq!(world.character("hero").unwrap().authored.controller.jump_height, 2.0);
}

#[test]
fn a_kinematic_body_takes_a_new_velocity_from_where_it_is() {
    let mut world = World::new(&arena(
        "",
        &["bodies.crate.kind=Kinematic", "bodies.crate.velocity.x=1"],
    ));
    step(&mut world, 60);

    set(&mut world, "bodies.crate.velocity.x", "3");
    step(&mut world, 60);
    order(&mut world, Restore::new("bodies"));
    step(&mut world, 60);

    assert_near(body_position(&world, "crate")[0], -20.0 + 1.0 + 3.0 + 1.0, 1e-3);
}

#[test]
fn a_lift_that_is_put_off_its_course_catches_up_without_a_leap() {
    let lift = r#"lifts: {"lift": (body: "crate", travel: (0, 3, 0), duration: 3, pause: 0)}"#;
    let settings = arena(lift, &["bodies.crate.kind=Kinematic"]);
    let mut world = World::new(&settings);
    let mut undisturbed = World::new(&settings);

    order(&mut world, PlaceBody::new("crate", [-20.0, 4.0, 0.0]));
    for _ in 0..150 {
        world.step();
        undisturbed.step();
        assert_below(
            world.body("crate").unwrap().status.velocity[1].abs(),
            3.01,
            "the lift's speed",
        );
    }

    assert_near(
        body_position(&world, "crate")[1],
        body_position(&undisturbed, "crate")[1],
        1e-4,
    );
}

#[test]
fn an_override_brings_back_no_removed_body_and_no_joint_that_went_with_one() {
    let more = r#"heaps: {"pile": (count: 2, body: (position: (0, 1, 9)))},
        joints: {"pin": (bodies: ["crate"], kind: Ball(anchor: (-20, 1, 0)))}"#;
    let mut world = World::new(&arena(more, &[]));
    order(&mut world, Command::Remove { body: "pile 1".into() });
    order(&mut world, Command::Remove { body: "crate".into() });
    world.spawn("crate", &Default::default()).unwrap();

    set(&mut world, "heaps.pile.body.linear_damping", "0.5");

    assert!(world.body("pile 1").is_none());
    assert!(world.joint("pin").is_none());
    assert_eq!(world.body("crate").unwrap().blueprint.body().position, [0.0; 3]);
}
