//! A save game holds a world's plain state, and loads into a scene that has been edited.

use feelwright_runtime::commands::PlaceCharacter;
use feelwright_runtime::{Command, Event, SaveGame, Settings, World};
use glam::Vec3;

use crate::busy::{busy_arena, busy_world, play_busily};
use crate::common::{assert_below, assert_mentions, assert_near, body_position, sample, scene, step, world_after};
use crate::fixture::{assert_replays, events_over, names, order, position, spawn_grunt};

fn through_text(world: &World) -> SaveGame {
    let save = world.save();
    let read = SaveGame::parse(&save.text().unwrap()).unwrap();
    assert_eq!(read, save);
    read
}

/// A world that is loaded from another's save, all of which must fit.
#[track_caller]
fn loaded(world: &World, settings: &Settings) -> World {
    let (loaded, misfits) = World::from_save(settings, &through_text(world)).unwrap();
    assert_eq!(misfits, []);
    loaded
}

/// Checks that two worlds have the same bodies and characters, doing the same, within some metres of each other.
#[track_caller]
fn assert_alike(one: &World, other: &World, metres: f32) {
    let assert_close = |name: &str, one: [f32; 3], other: [f32; 3]| {
        let distance = Vec3::from(one).distance(other.into());
        assert_below(distance, metres, &format!("the error of `{name}`"));
    };

    assert_eq!(one.bodies().count(), other.bodies().count());
    for body in one.bodies() {
        assert_close(body.name, body.status.pose.position, body_position(other, body.name));
    }

    assert_eq!(names(one), names(other));
    for (own, copy) in one.characters().zip(other.characters()) {
        let name = own.name;
        assert_close(name, own.position, copy.position);
        assert_eq!(own.like, copy.like);
        assert_eq!(own.authored, copy.authored, "the settings of `{name}`");
        assert_eq!(own.animator.state(), copy.animator.state(), "the state of `{name}`");
        assert_eq!(own.grounded, copy.grounded, "whether `{name}` is grounded");
        assert_eq!(own.limp, copy.limp, "whether `{name}` is limp");
        assert_eq!(own.is_host_driven(), copy.is_host_driven(), "what moves `{name}`");
        assert_eq!(own.is_held("Block"), copy.is_held("Block"), "the button of `{name}`");
    }

    let states = |world: &World| world.mechanics().map(|each| each.state_text()).collect::<Vec<_>>();
    assert_eq!(states(one), states(other));
    assert_eq!(one.settings().scene().physics, other.settings().scene().physics);
}

#[test]
fn a_loaded_world_goes_on_as_the_saved_one_does() {
    let mut world = busy_world();
    let mut copy = loaded(&world, &busy_arena(&[]));
    assert_eq!(copy.tick(), world.tick());
    assert_alike(&world, &copy, 1e-4);

    // Contacts start again, so only the characters' events and the game's own are the same.
    let reported = |world: &mut World| {
        let mut names = Vec::new();
        for event in events_over(world, 60) {
            match event {
                Event::Clip(clip) => names.push(format!("{} {}", clip.character, clip.name)),
                Event::Land(landing) => names.push(format!("{} lands", landing.character)),
                Event::Raised(raised) => names.push(raised.name),
                Event::BodyAdded(_) | Event::CharacterAdded(_) => names.push("added".to_owned()),
                _ => {}
            }
        }
        names
    };
    let expected = reported(&mut world);
    assert!(expected.contains(&"thrown lands".to_owned()), "{expected:?}");
    assert_eq!(reported(&mut copy), expected);

    // The crate is in the hero's hand, so it shows that the clips go on from the same times.
    assert_near(position(&copy, "hero")[0], position(&world, "hero")[0], 1e-3);
    let error = Vec3::from(body_position(&copy, "crate")).distance(body_position(&world, "crate").into());
    assert_below(error, 1e-3, "the error of the crate");
    assert_alike(&world, &copy, 0.2);
}

#[test]
fn the_samples_go_on_as_they_were_saved() {
    for name in ["basics", "chains", "fighter", "playground", "side_view"] {
        let settings = sample(name, &[]);
        let mut world = world_after(45, &settings);
        let mut copy = loaded(&world, &settings);
        assert_alike(&world, &copy, 1e-4);

        step(&mut world, 10);
        step(&mut copy, 10);
        assert_alike(&world, &copy, 0.03);
    }
}

#[test]
fn a_character_that_stands_where_another_lies_is_still_on_the_ground() {
    let settings = busy_arena(&[]);
    let mut world = World::new(&settings);
    spawn_grunt(&mut world, "fallen", 5.0);
    let character = "fallen".to_owned();
    order(&mut world, Command::SetLimp { character, limp: true });
    step(&mut world, 120);

    // The hero is clear of the limbs, but not of the capsule that the fallen one would have.
    let mut hips = position(&world, "fallen");
    hips[1] = 0.0;
    let spots = [[0.55, 0.0], [-0.55, 0.0], [0.0, 0.55], [0.0, -0.55]];
    let mut grounded_count = 0;
    for [x, z] in spots {
        order(
            &mut world,
            PlaceCharacter::new("hero", [hips[0] + x, 0.0, hips[2] + z], 0.0),
        );
        grounded_count += u32::from(world.character("hero").unwrap().grounded);
        assert_alike(&world, &loaded(&world, &settings), 1e-4);
    }
    assert!(grounded_count > 0, "the hero never stood beside the fallen one");
}

#[test]
fn a_take_replays_across_a_load() {
    let settings = busy_arena(&[]);
    let mut world = World::recording(&settings);
    step(&mut world, 7);
    assert_eq!(world.load(&through_text(&busy_world())).unwrap(), []);
    assert_eq!(world.tick(), 7);
    assert_eq!(names(&world), ["hero", "fallen", "thrown", "hosted"]);

    step(&mut world, 30);
    assert_replays(&world, &settings);
}

#[test]
fn a_load_leaves_nothing_of_what_was_there() {
    let settings = busy_arena(&[]);
    let save = world_after(40, &settings).save();
    let mut world = World::new(&settings);
    play_busily(&mut world);

    world.load(&save).unwrap();
    assert_eq!(world.hash(), World::from_save(&settings, &save).unwrap().0.hash());
}

#[test]
fn what_no_longer_fits_is_reported_and_the_rest_is_loaded() {
    let edited = scene(
        r#"bodies: {"floor": (kind: Static, shape: Box(size: (200, 1, 200)), position: (0, -0.6, 0))},
        characters: {"hero": (model: "assets/mannequin.glb", controller: (enabled: true))}"#,
    );
    let world = busy_world();
    let (mut copy, misfits) = World::from_save(&edited, &through_text(&world)).unwrap();

    let report: String = misfits.iter().map(|misfit| format!("{misfit}\n")).collect();
    for words in [
        "characters.grunt.controller.jump_height: its override is left out",
        "bodies.crate:",
        "bodies.ball:",
        "characters.fallen:",
        "`speed`",
        "there is no button `Block`",
        "it cannot hold `crate`",
        "mechanics.dice: no `Dice`",
    ] {
        assert_mentions(&report, words);
    }

    // The floor was not touched, so it is where the edit put it.
    assert_near(body_position(&copy, "floor")[1], -0.6, 1e-6);
    assert_eq!(position(&copy, "hero"), position(&world, "hero"));
    assert_eq!(copy.character("hero").unwrap().authored.controller.top_speed, 6.0);
    assert_eq!(copy.settings().scene().physics.gravity, [0.0, -7.0, 0.0]);
    step(&mut copy, 30);
    assert_near(position(&copy, "hero")[1], -0.1, 1e-3);
}

#[test]
fn a_mechanic_keeps_the_fields_that_its_state_still_has() {
    let world = busy_world();
    let text = world.save().text().unwrap().replace("rolls:", "throws:");
    let (copy, misfits) = World::from_save(&busy_arena(&[]), &SaveGame::parse(&text).unwrap()).unwrap();

    assert_eq!(misfits.len(), 1, "{misfits:?}");
    assert_mentions(&misfits[0], "throws");
    assert_mentions(copy.mechanic("dice").unwrap().state_text(), "seed: ");
}

#[test]
fn the_clock_keeps_its_time_at_another_tick_rate() {
    assert_eq!(loaded(&busy_world(), &busy_arena(&["tick_rate=120"])).tick(), 80);
}

#[test]
fn text_that_is_not_a_whole_save_is_refused() {
    let text = busy_world().save().text().unwrap();
    assert_mentions(SaveGame::parse(&text[..text.len() / 2]).unwrap_err(), "save.ron");
    assert_mentions(SaveGame::parse("Scene()").unwrap_err(), "`SaveGame` belongs here");
    let later = text.replacen("version: 1", "version: 2", 1);
    assert_mentions(SaveGame::parse(&later).unwrap_err(), "from a later release");
}
