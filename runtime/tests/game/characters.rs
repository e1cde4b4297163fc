//! Spawning, removing, placing and launching characters, and what a game can read of them.

use feelwright_runtime::CommandErrorKind::{InvalidValue, NameTaken, NotApplicable, NotFound};
use feelwright_runtime::animation::{Input, PoseScratch};
use feelwright_runtime::commands::{
    HitStop, Launch, PlaceCharacter, Press, Raise, RemoveCharacter, Shake, SpawnCharacter,
};
use feelwright_runtime::{Command, Event, Frame, World};
use glam::{Affine3A, Quat, Vec3};

use crate::common::{assert_above, assert_below, assert_mentions, assert_near, step, try_scene};
use crate::fixture::{apex, arena, assert_replays, events_over, names, order, position, refusal, spawn_grunt};

#[test]
fn copies_come_and_go_and_a_name_is_free_at_once() {
    let settings = arena("", &[]);
    let mut world = World::recording(&settings);
    assert_eq!(names(&world), ["hero"]);

    let first = spawn_grunt(&mut world, "a", 3.0);
    let second = spawn_grunt(&mut world, "b", 6.0);
    world.steer(second, [1.0, 0.0]).unwrap();
    step(&mut world, 60);
    order(&mut world, RemoveCharacter::new("a"));
    let third = spawn_grunt(&mut world, "a", -3.0);
    step(&mut world, 10);

    assert_eq!(names(&world), ["hero", "b", "a"]);
    assert_near(position(&world, "b")[0], 6.0 + 3.5 + 4.0 / 6.0, 0.05);
    assert!(world.character_of(first).is_none());
    assert_eq!(world.steer(first, [0.0; 2]).unwrap_err().kind(), NotFound);
    assert_eq!(Frame::new(&world).character_of(third).unwrap().like, "grunt");
    assert_replays(&world, &settings);
}

#[test]
fn events_report_each_addition_and_removal_once_even_through_a_hit_stop() {
    let mut world = World::new(&arena("", &[]));
    assert!(
        !events_over(&mut world, 1)
            .iter()
            .any(|event| matches!(event, Event::BodyAdded(_)))
    );

    order(&mut world, HitStop::new(0.1));
    let handle = spawn_grunt(&mut world, "a", 3.0);
    order(&mut world, RemoveCharacter::new("a"));
    let ball = world.spawn("ball", &Default::default()).unwrap();
    world.despawn(ball).unwrap();

    let mut changes = Vec::new();
    for event in events_over(&mut world, 20) {
        match event {
            Event::CharacterAdded(change) if change.handle == handle => changes.push(format!("+{}", change.like)),
            Event::CharacterRemoved(change) => changes.push(format!("-{}", change.name)),
            Event::BodyAdded(change) if change.handle == ball => changes.push(format!("+{}", change.name)),
            Event::BodyRemoved(change) => changes.push(format!("-{}", change.name)),
            _ => {}
        }
    }
    assert_eq!(changes, ["+grunt", "-a", "+ball", "-ball"]);
}

#[test]
fn each_refusal_has_its_kind_and_names_its_cause() {
    let mut world = World::new(&arena("", &["characters.hero.controller.enabled=false"]));
    let spawn = |name, like, x| Command::from(SpawnCharacter::new(name, like, [x, 0.0, 0.0], 0.0));

    for (command, kind, words) in [
        (spawn("a", "grant", 0.0), NotFound, "grunt"),
        (spawn("hero", "grunt", 0.0), NameTaken, "hero"),
        (spawn("", "grunt", 0.0), InvalidValue, "needs a name"),
        (spawn("a", "grunt", f32::NAN), InvalidValue, "position"),
        (RemoveCharacter::new("grunt").into(), NotFound, "grunt"),
        (
            Launch::new("hero", [0.0, 5.0, 0.0]).into(),
            NotApplicable,
            "no controller",
        ),
        (Press::new("hero", "Grab", true).into(), NotFound, "Grab"),
        (Shake::new(-1.0, 1.0).into(), InvalidValue, "size"),
        (Raise::new("").into(), InvalidValue, "needs a name"),
    ] {
        let (actual_kind, message) = refusal(&mut world, command);
        assert_eq!(actual_kind, kind, "{message}");
        assert_mentions(message, words);
    }
}

#[test]
fn a_placed_character_stands_there_at_rest_with_nothing_drawn_on_the_way() {
    let settings = arena("", &[]);
    let mut world = World::recording(&settings);
    let limp = Command::SetLimp {
        character: "hero".into(),
        limp: true,
    };
    order(&mut world, limp);
    step(&mut world, 30);

    // The crate lies between the two places.
    order(&mut world, PlaceCharacter::new("hero", [-40.0, 0.0, 0.0], 90.0));
    let hero = world.character("hero").unwrap();
    assert_eq!(hero.placement(0.0), hero.placement(1.0));
    step(&mut world, 5);

    let hero = world.character("hero").unwrap();
    assert!(hero.grounded && !hero.limp, "{hero:?}");
    assert_near(hero.position[0], -40.0, 1e-3);
    assert_eq!(hero.facing, 90.0);
    assert_near(world.body("crate").unwrap().status.pose.position[0], -20.0, 1e-2);
    assert_replays(&world, &settings);
}

#[test]
fn a_launch_rises_under_the_jumps_gravity_whatever_the_buttons_do() {
    let gravity = 2.0 * 1.1 / (0.38 * 0.38);
    for ticks_into_a_jump in [0, 3] {
        let settings = arena("", &[]);
        let mut world = World::recording(&settings);
        let hero = world.character("hero").unwrap().handle;
        world.press(hero, "Jump", ticks_into_a_jump > 0).unwrap();
        step(&mut world, ticks_into_a_jump);
        world.press(hero, "Jump", false).unwrap();
        let start = position(&world, "hero")[1];

        order(&mut world, Launch::new("hero", [0.0, 8.0, 0.0]));

        assert_near(apex(&mut world, "hero", 90) - start, 64.0 / (2.0 * gravity), 0.01);
        assert!(world.character("hero").unwrap().grounded);
        assert_replays(&world, &settings);
    }
}

#[test]
fn a_level_launch_slides_along_the_ground() {
    let mut world = World::new(&arena("", &[]));

    order(&mut world, Launch::new("hero", [10.0, 0.0, 0.0]));

    // Braking takes 0.2 s from 4 m/s.
    assert_below(apex(&mut world, "hero", 60), 0.02, "the height");
    assert_near(position(&world, "hero")[0], 100.0 / (2.0 * 20.0), 0.01);
}

#[test]
fn a_rule_that_names_a_template_covers_its_copies_and_no_other_character() {
    let rules = r#"rules: {"dust": (when: Jump(character: "grunt"), then: [Play(effect: "puff")])}"#;
    let mut world = World::new(&arena(rules, &[]));
    let copy = spawn_grunt(&mut world, "a", 7.0);
    let hero = world.character("hero").unwrap().handle;

    world.press(hero, "Jump", true).unwrap();
    step(&mut world, 5);
    assert_eq!(world.sprites().count(), 0);

    world.press(copy, "Jump", true).unwrap();
    step(&mut world, 5);
    assert_near(world.sprites().next().unwrap().position[0], 7.0, 1e-3);
}

#[test]
fn a_contact_rule_that_names_a_template_covers_its_copies() {
    let rules = r#"rules: {"catch": (when: Contact(body: "crate", other: "grunt"), then: [RemoveBody])}"#;
    let mut world = World::new(&arena(rules, &["bodies.crate.position=(7, 3, 0)"]));
    spawn_grunt(&mut world, "a", 7.0);

    let events = events_over(&mut world, 60);

    assert!(world.body("crate").is_none());
    assert!(events.iter().any(|event| matches!(event, Event::BodyRemoved(_))));
}

#[test]
fn a_push_knocks_down_the_characters_within_its_radius_in_the_order_of_their_spawning() {
    let rules = r#"rules: {"blast": (when: Raised(event: "blast"), then: [Push(radius: 3)])}"#;
    let mut world = World::new(&arena(rules, &[]));
    for (name, x) in [("right", 22.0), ("far", 23.5), ("left", 17.5), ("centre", 20.0)] {
        spawn_grunt(&mut world, name, x);
    }

    let mut blast = Raise::new("blast");
    blast.position = Some([20.0, 1.0, 0.0]);
    order(&mut world, blast);

    let mut knocked = Vec::new();
    for event in events_over(&mut world, 1) {
        if let Event::Knocked(knock) = event {
            knocked.push(knock.character);
        }
    }
    assert_eq!(knocked, ["right", "left", "centre"]);
}

#[test]
fn a_raised_event_sets_off_its_rules_even_after_its_character_has_gone() {
    let rules = r#"rules: {
        "death": (when: Raised(event: "died", character: "grunt"), then: [Play(effect: "puff")]),
        "other": (when: Raised(event: "won"), then: [HitStop()]),
    }"#;
    let settings = arena(rules, &[]);
    let mut world = World::recording(&settings);
    spawn_grunt(&mut world, "a", 7.0);

    let mut died = Raise::new("died");
    died.character = "a".into();
    order(&mut world, died);
    order(&mut world, RemoveCharacter::new("a"));
    let events = events_over(&mut world, 5);

    assert!(
        events
            .iter()
            .any(|event| matches!(event, Event::Raised(raised) if raised.name == "died"))
    );
    assert_near(world.sprites().next().unwrap().position[0], 7.0, 1e-3);
    assert!(!world.is_stopped());
    assert_replays(&world, &settings);
}

#[test]
fn a_hit_stop_and_a_shake_start_by_command() {
    let settings = arena("", &[]);
    let mut world = World::recording(&settings);

    order(&mut world, HitStop::new(0.05));
    order(&mut world, Shake::new(0.5, 1.0));
    let mut held = Vec::new();
    for _ in 0..5 {
        world.step();
        held.push(world.is_stopped());
    }

    assert_eq!(held, [true, true, true, false, false]);
    assert_above(Frame::new(&world).shake(1.0)[1].abs(), 0.1, "the shake");
    assert_replays(&world, &settings);
}

#[test]
fn a_scenes_own_button_reaches_the_graph_even_as_a_tap_between_ticks() {
    let binding = r#"characters.hero.controller.bindings=[(parameter: "roll", signal: Button, button: "Tumble")]"#;
    let settings = arena(r#"buttons: {"Tumble": (keys: [E], pad: [RightBumper])}"#, &[binding]);
    let mut world = World::recording(&settings);
    let hero = world.character("hero").unwrap().handle;
    world.set_parameter(hero, "grounded", Input::Bool(true)).unwrap();
    step(&mut world, 5);

    world.press(hero, "Tumble", true).unwrap();
    world.press(hero, "Tumble", false).unwrap();
    step(&mut world, 3);

    let state = world.character("hero").unwrap().animator.state().unwrap();
    assert_mentions(state, "Roll");
    assert_replays(&world, &settings);
}

#[test]
fn a_binding_to_a_button_that_the_scene_lacks_is_refused() {
    let problems = try_scene(
        r#"buttons: {"Tumble": ()}, characters: {"hero": (from: "presets/characters/player.ron",
        controller: (bindings: [(parameter: "roll", signal: Button, button: "Tumbel")]))}"#,
    );

    assert_mentions(problems.unwrap_err(), "`Tumble`");
}

#[test]
fn a_characters_filter_leaves_it_out_and_a_hit_leads_to_its_owner() {
    let mut world = World::new(&arena("", &[]));
    let grunt = spawn_grunt(&mut world, "a", 5.0);
    world.step();
    let filter = world.character("hero").unwrap().query_filter();

    let hit = world
        .physics()
        .cast_ray([0.0, 1.0, 0.0], [10.0, 0.0, 0.0], &filter)
        .unwrap();

    let owner = world.owner_of(hit.body).unwrap();
    assert_eq!(owner.handle, grunt);
    assert_eq!(owner.capsule(), Some(hit.body));
}

#[test]
fn the_local_pose_adds_up_to_each_bones_place_in_the_world() {
    let mut world = World::new(&arena("", &["characters.hero.facing=40"]));
    let handle = world.character("hero").unwrap().handle;
    world.steer(handle, [0.6, 0.8]).unwrap();
    step(&mut world, 40);
    let hero = world.character("hero").unwrap();
    let skeleton = hero.model.rig().skeleton();
    let mut scratch = PoseScratch::default();

    let mut to_world: Vec<Affine3A> = Vec::new();
    for (joint, local) in skeleton.joints().zip(hero.local_pose(0.5, &mut scratch)) {
        let origin = Affine3A::from_cols_array_2d(&hero.placement(0.5));
        let parent = skeleton.parent(joint).map_or(origin, |parent| to_world[parent.index()]);
        let rotation = Quat::from_array(local.rotation);
        to_world.push(
            parent * Affine3A::from_scale_rotation_translation(local.scale.into(), rotation, local.translation.into()),
        );
    }

    let hand = hero.bone("hand_r", 0.5, &mut scratch).unwrap();
    let summed = to_world[skeleton.find("hand_r").unwrap().index()].translation;
    assert_below(
        Vec3::from(hand.position).distance(summed.into()),
        1e-4,
        "the difference",
    );
    assert_eq!(hero.bone("tail", 0.5, &mut scratch), None);
}

#[test]
fn steering_by_handle_allocates_nothing() {
    let mut world = World::new(&arena("", &[]));
    let hero = world.character("hero").unwrap().handle;
    world.step();

    let allocations = allocation_counter::measure(|| {
        world.steer(hero, [1.0, 0.0]).unwrap();
        world.press(hero, "Jump", true).unwrap();
        world.set_parameter(hero, "speed", Input::Float(1.0)).unwrap();
    });

    assert_eq!(allocations.count_total, 0);
}

#[test]
fn a_killing_blow_throws_the_ragdoll_as_far_in_either_order() {
    let launch = Command::from(Launch::new("hero", [6.0, 8.0, 0.0]));
    let limp = Command::SetLimp {
        character: "hero".into(),
        limp: true,
    };

    let distances = [[&launch, &limp], [&limp, &launch]].map(|commands| {
        let mut world = World::new(&arena("", &[]));
        step(&mut world, 5);
        for command in commands {
            world.command(command).unwrap();
        }
        step(&mut world, 40);
        position(&world, "hero")[0]
    });

    assert_above(distances[0], 3.0, "the distance");
    assert_near(distances[0], distances[1], 0.05);
}
