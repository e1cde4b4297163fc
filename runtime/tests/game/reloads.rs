//! What a hot reload keeps, and how a take repeats one.

use feelwright_runtime::commands::{RemoveCharacter, SpawnCharacter};
use feelwright_runtime::{Command, Event, Settings, World};

use crate::common::{assert_near, sample_files, step, try_scene_among};
use crate::fixture::{arena, assert_replays, events_over, names, order, position, set, spawn_grunt, through_file};

#[test]
fn a_reload_keeps_what_commands_added_removed_and_overrode() {
    let mut world = World::new(&arena("", &[]));
    let copy = spawn_grunt(&mut world, "a", 3.0);
    order(&mut world, RemoveCharacter::new("hero"));
    order(&mut world, Command::Remove { body: "crate".into() });
    set(&mut world, "characters.a.controller.top_speed", "9");
    set(&mut world, "physics.substeps", "7");

    let edits = [
        "characters.grunt.controller.top_speed=2",
        "characters.grunt.controller.jump_height=3",
        "characters.grunt.position=(50, 0, 0)",
        "characters.hero.controller.jump_height=3",
        "materials.wood.density=50",
        "physics.substeps=2",
    ];
    world.apply(&arena("", &edits));

    assert_eq!(names(&world), ["a"]);
    assert!(world.body("crate").is_none());
    let copy = world.character_of(copy).unwrap();
    assert_eq!(copy.position, [3.0, 0.0, 0.0]);
    assert_eq!(copy.authored.controller.top_speed, 9.0);
    assert_eq!(copy.authored.controller.jump_height, 3.0);
    assert_eq!(world.settings().scene().physics.substeps, 7);
}

#[test]
fn a_hero_that_was_respawned_under_its_own_name_is_not_doubled() {
    let mut world = World::new(&arena("", &[]));
    order(&mut world, RemoveCharacter::new("hero"));
    order(&mut world, SpawnCharacter::new("hero", "hero", [5.0, 0.0, 0.0], 0.0));

    world.apply(&arena("", &["characters.hero.controller.top_speed=2"]));

    assert_eq!(names(&world), ["hero"]);
    assert_eq!(position(&world, "hero")[0], 5.0);
}

#[test]
fn an_override_that_a_reload_leaves_without_its_parameter_does_not_block_the_others() {
    let mut world = World::new(&arena(r#"values: {"coins": Number(value: 1)}"#, &[]));
    set(&mut world, "values.coins.value", "5");
    set(&mut world, "physics.substeps", "7");

    world.apply(&arena("", &[]));
    assert_eq!(world.settings().scene().physics.substeps, 7);

    set(&mut world, "particle_budget", "10");
    assert_eq!(world.settings().scene().physics.substeps, 7);
}

#[test]
fn a_renamed_character_plays_on_and_its_copies_follow() {
    let with_name = |name: &str| {
        let fields = format!(r#"characters: {{"{name}": (from: "presets/characters/player.ron")}}"#);
        try_scene_among(sample_files(), &fields, &[]).unwrap()
    };
    let mut world = World::new(&with_name("old"));
    order(&mut world, SpawnCharacter::new("copy", "old", [5.0, 0.0, 0.0], 0.0));
    step(&mut world, 30);
    let fallen_to = position(&world, "old");

    world.apply(&with_name("new"));

    assert_eq!(position(&world, "new"), fallen_to);
    assert_eq!(world.character("copy").unwrap().like, "new");
}

#[test]
fn a_character_that_stops_waiting_is_added_and_reported() {
    let mut world = World::new(&arena("", &[]));

    world.apply(&arena(
        "",
        &["characters.grunt.waits=false", "characters.grunt.position.x=4"],
    ));

    assert_eq!(names(&world), ["hero", "grunt"]);
    let events = events_over(&mut world, 1);
    assert!(
        matches!(&events[0], Event::CharacterAdded(added) if added.name == "grunt"),
        "{events:?}"
    );
}

/// Runs the hero along X for a second under each of some settings in turn.
fn record_run(versions: &[Settings]) -> World {
    let mut world = World::recording(&versions[0]);
    let hero = world.character("hero").unwrap().handle;
    world.steer(hero, [1.0, 0.0]).unwrap();
    for settings in versions {
        world.apply(settings);
        step(&mut world, 60);
    }
    world
}

#[test]
fn a_take_repeats_its_reloads_on_any_version_of_the_files() {
    let second = r#"characters.grunt.waits=false"#;
    let versions = [
        arena("", &["characters.grunt.position.z=4"]),
        arena(
            "",
            &[
                "characters.grunt.position.z=4",
                "characters.hero.controller.top_speed=6",
                second,
            ],
        ),
        arena(
            r#"heaps: {"pile": (count: 3, body: (position: (0, 1, 9)))}"#,
            &[
                "characters.grunt.position.z=4",
                "characters.hero.controller.top_speed=1",
                second,
            ],
        ),
    ];

    let recorded = record_run(&versions);

    for settings in &versions {
        assert_replays(&recorded, settings);
        assert_eq!(recorded.take().unwrap().caveats(settings), [""; 0]);
    }
}

#[test]
fn a_value_that_has_been_tuned_since_a_recorded_reload_stays_as_it_is_tuned() {
    let at_speed = |speed: u32| arena("", &[&format!("characters.hero.controller.top_speed={speed}")]);
    let take = through_file(record_run(&[at_speed(4), at_speed(6)]).take().unwrap());

    let mut world = World::new(&at_speed(2));
    while world.tick() < take.end.into() {
        take.cue(&mut world).unwrap();
        world.step();
    }

    // The hero takes a quarter of a second to reach its top speed.
    assert_near(position(&world, "hero")[0], 2.0 * (2.0 - 0.125), 0.01);
}
