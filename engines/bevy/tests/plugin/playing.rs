//! Stepping, input, events and queries.

use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use feelwright_bevy::prelude::*;
use feelwright_bevy::runtime::animation::Input;
use feelwright_bevy::runtime::physics::{Filter, QueryShape, Shape};
use feelwright_bevy::runtime::{self, Settings, Take};

use crate::game::{FLOOR, Game, RUNNER, assert_at, assert_near};

fn with_hero() -> (Game, Entity) {
    let mut game = Game::new();
    let hero = game.spawn((Character::named("hero"), Player::default()));
    game.play(&format!(r#"bodies: {{{FLOOR}}}, characters: {{"hero": ({RUNNER})}}"#))
        .ticks(2);
    (game, hero)
}

fn press_key(game: &mut Game, key_code: KeyCode, state: ButtonState) {
    game.world_mut().write_message(KeyboardInput {
        key_code,
        logical_key: Key::Space,
        state,
        text: None,
        repeat: false,
        window: Entity::PLACEHOLDER,
    });
}

/// `feelwright run SCENE --take FILE --record FILE` wrote the hashes in the samples' takes.
#[test]
fn a_take_reaches_the_hashes_of_feelwright_run_in_frames_of_any_length() {
    for sample in ["playground", "floaty_3d", "fighter"] {
        let mut game = Game::new();
        let handle = game.load(&format!("presets/takes/{sample}.ron"));
        game.start(&format!("presets/scenes/{sample}.ron"));
        game.wait_until(|game| game.world().resource::<Assets<Preset>>().contains(&handle));
        let preset = game.world().resource::<Assets<Preset>>().get(&handle).unwrap();
        let take: Take = preset.get().unwrap();

        #[derive(Default, Resource)]
        struct Hashes(Vec<u64>);
        let note_hash = |simulation: Res<Simulation>, mut hashes: ResMut<Hashes>| hashes.0.push(simulation.hash());
        game.init_resource::<Hashes>()
            .add_systems(FixedUpdate, note_hash.in_set(SimulationSystems::Report));
        game.simulation_mut().play_take(&take);
        for ticks in [0.3, 1.0, 4.7, 0.0, 2.1].into_iter().cycle() {
            if game.frame(ticks).simulation().tick() >= take.end.into() {
                break;
            }
        }

        let hashes = &game.world().resource::<Hashes>().0;
        let recorded: Vec<_> = (1..=take.end.into())
            .filter_map(|tick| Some((tick, take.hash_at(tick)?)))
            .collect();
        assert!(recorded.len() > 20, "{sample} has {} hashes", recorded.len());
        for (tick, hash) in recorded {
            assert_eq!(hashes[tick as usize - 1], hash, "{sample} at tick {tick}");
        }
    }
}

#[test]
fn what_a_game_does_through_components_is_recorded_as_a_take_that_replays() {
    let mut game = Game::new();
    game.start("presets/scenes/floaty_3d.ron");
    let settings = Settings::load(game.folder.path().join("presets/scenes/floaty_3d.ron")).unwrap();
    let recording = runtime::World::recording(game.simulation().settings());
    *game.simulation_mut().world_mut() = recording;

    let rival = game.spawn((Character::copy_of("hero"), Transform::from_xyz(2.0, 0.0, 0.0)));
    let dust = game.spawn((Effect::new("dust"), ChildOf(rival)));
    game.spawn((Body::new(default()), Transform::from_xyz(0.0, 5.0, -2.0)));
    game.get_mut::<CharacterInput>(rival).stick = Vec2::new(0.0, -1.0);
    game.ticks(20).get_mut::<CharacterInput>(rival).press("Jump");
    game.frame(2.5).ticks(20).world_mut().despawn(dust);
    game.ticks(20).world_mut().despawn(rival);
    game.ticks(5);

    let take = game.simulation().take().unwrap();
    let mut replay = runtime::World::new(&settings);
    while replay.tick() < game.simulation().tick() {
        take.cue(&mut replay).unwrap();
        replay.step();
    }
    assert_eq!(replay.hash(), game.simulation().hash());
}

#[test]
fn a_frame_between_two_ticks_is_drawn_between_them() {
    let mut game = Game::new();
    game.play(r#"physics: (gravity: (0.0, 0.0, 0.0)), bodies: {"puck": (position: (0.0, 0.0, 0.0), velocity: (60.0, 0.0, 0.0))}"#);
    let puck = game.entities().body("puck").unwrap();

    game.ticks(3).frame(0.25);

    assert_near(game.position(puck).x, 2.25, 1e-3);
}

#[test]
fn the_keyboard_runs_and_a_tap_between_two_ticks_jumps() {
    let (mut game, hero) = with_hero();
    game.listen::<Jumped>();

    press_key(&mut game, KeyCode::KeyW, ButtonState::Pressed);
    game.ticks(60);
    press_key(&mut game, KeyCode::Space, ButtonState::Pressed);
    press_key(&mut game, KeyCode::Space, ButtonState::Released);
    game.frame(0.0).frame(0.0).ticks(3);

    // W is away from the camera.
    let camera = game.simulation().camera(1.0).unwrap();
    let ahead = (Quat::from_array(camera.rotation) * Vec3::NEG_Z).xz().normalize();
    let status = game.get::<CharacterStatus>(hero);
    assert_near(status.velocity.xz().dot(ahead), 5.0, 0.1);
    assert!(!status.grounded, "the hero is still on the ground");
    assert_near(
        (game.get::<Transform>(hero).rotation * Vec3::Z).xz().dot(ahead),
        1.0,
        0.01,
    );
    assert_eq!(game.heard::<Jumped>().len(), 1);
}

#[test]
fn an_event_is_both_a_message_and_an_event_for_the_entitys_observers() {
    #[derive(Component)]
    struct LandedAt(f32);
    let (mut game, hero) = with_hero();
    game.listen::<Landed>();
    game.world_mut()
        .entity_mut(hero)
        .observe(|landed: On<Landed>, mut commands: Commands| {
            commands.entity(landed.entity).insert(LandedAt(landed.speed));
        });

    press_key(&mut game, KeyCode::Space, ButtonState::Pressed);
    game.ticks(90);

    let [landed] = game.heard::<Landed>() else {
        panic!("{:?}", game.heard::<Landed>())
    };
    assert_eq!(landed.entity, hero);
    assert!(landed.speed > 4.0, "it landed at {}", landed.speed);
    assert_eq!(game.get::<LandedAt>(hero).0, landed.speed);
}

#[test]
fn contacts_and_sensors_name_both_entities() {
    let mut game = Game::new();
    game.listen::<ContactBegan>().listen::<SensorEntered>();
    let hoop = r#""hoop": (kind: Static, sensor: true, position: (0.0, 3.0, 0.0))"#;
    game.play(&format!(
        r#"bodies: {{{FLOOR}, {hoop}, "ball": (position: (0.0, 5.0, 0.0))}}"#
    ))
    .ticks(120);

    let [floor, hoop, ball] = ["floor", "hoop", "ball"].map(|name| game.entities().body(name).unwrap());
    let contacts: Vec<_> = game
        .heard::<ContactBegan>()
        .iter()
        .map(|began| (began.entity, began.other))
        .collect();
    assert!(
        contacts.contains(&(floor, Some(ball))) && contacts.contains(&(ball, Some(floor))),
        "{contacts:?}"
    );
    let entries: Vec<_> = game
        .heard::<SensorEntered>()
        .iter()
        .map(|entered| (entered.entity, entered.other))
        .collect();
    assert_eq!(entries, [(hoop, Some(ball))]);
}

#[test]
fn a_hit_reaches_the_attacker_and_the_victim() {
    let mut game = Game::new();
    game.listen::<HitDealt>()
        .listen::<HitTaken>()
        .start("presets/scenes/fighter.ron");
    let take = game.simulation().settings().scene().takes.at(0).unwrap().1.clone();

    game.simulation_mut().play_take(&take);
    game.ticks(take.end as usize);

    let dealt = &game.heard::<HitDealt>()[0];
    let taken = &game.heard::<HitTaken>()[0];
    assert_eq!(Some(dealt.entity), game.entities().character(&dealt.character));
    assert_eq!(Some(taken.entity), game.entities().character(&dealt.victim));
    assert_eq!((dealt.other, taken.other), (Some(taken.entity), Some(dealt.entity)));
}

#[test]
fn graph_parameters_reach_the_graph_and_outlast_a_restart() {
    let mut game = Game::new();
    let hero = game.spawn(Character::named("hero"));
    game.get_mut::<GraphParameters>(hero).set_float("speed", 3.0);
    game.play(
        r#"characters: {"hero": (model: "assets/mannequin.glb", graph: (from: "presets/graphs/locomotion.ron"))}"#,
    )
    .ticks(1);
    let speed = |game: &Game| game.simulation().character("hero").unwrap().animator.get("speed");
    assert_eq!(speed(&game), Some(Input::Float(3.0)));

    game.simulation_mut().restart();
    game.ticks(1);

    assert_eq!(speed(&game), Some(Input::Float(3.0)));
}

#[test]
fn a_player_whose_graph_is_authored_walking_starts_standing_still() {
    let mut game = Game::new();
    game.spawn((Character::named("hero"), Player::default()));
    let walker = r#"(from: "presets/characters/player.ron", graph: (from: "presets/graphs/player.ron", parameters: {"speed": Float(value: 1.4, min: 0.0, max: 4.0)}))"#;
    game.play(&format!(
        r#"bodies: {{{FLOOR}}}, characters: {{"hero": {walker}, "extra": {walker}}}"#
    ))
    .ticks(2);

    let speed = |name| game.simulation().character(name).unwrap().animator.get("speed");
    assert_eq!(speed("hero"), Some(Input::Float(0.0)));
    assert_eq!(speed("extra"), Some(Input::Float(1.4)));
}

#[test]
fn a_host_driven_character_goes_where_its_transform_is_and_lands_when_told() {
    let (mut game, hero) = with_hero();
    game.listen::<Landed>();
    let mut host = HostDriven::default();
    host.velocity = Vec3::new(0.0, -6.0, 0.0);
    let in_air = Transform::from_xyz(4.0, 3.0, 0.0).with_rotation(Quat::from_rotation_y(1.0));
    game.world_mut().entity_mut(hero).insert((host, in_air));

    game.ticks(10).frame(0.5);
    let view = game.simulation().character("hero").unwrap();
    assert_eq!(view.position, [4.0, 3.0, 0.0]);
    assert_near(view.facing, 1.0_f32.to_degrees(), 1e-3);
    assert_eq!(*game.get::<Transform>(hero), in_air);

    game.get_mut::<HostDriven>(hero).grounded = true;
    game.ticks(2);
    assert_eq!(game.heard::<Landed>()[0].speed, 6.0);

    // Its own controller then lets it fall.
    game.world_mut().entity_mut(hero).remove::<HostDriven>();
    game.ticks(90);
    assert_near(game.position(hero).y, 0.0, 0.05);
}

#[test]
fn queries_find_entities_and_a_character_can_leave_itself_out() {
    let (mut game, hero) = with_hero();
    let floor = game.entities().body("floor");
    let down = Ray3d::new(Vec3::Y * 5.0, Dir3::NEG_Y);

    let (any, past_hero, swept, overlaps) = game.run(move |query: SceneQuery| {
        let ball = QueryShape::new(&Shape::Sphere { radius: 0.5 }).unwrap();
        let all = Filter::default();
        (
            query.cast_ray(down, 10.0, &all).unwrap(),
            query.cast_ray(down, 10.0, &query.filter_for(hero).unwrap()).unwrap(),
            query
                .cast_shape(&ball, Isometry3d::from_xyz(9.0, 2.0, 0.0), Vec3::NEG_Y * 5.0, &all)
                .unwrap(),
            query.overlaps(&ball, Isometry3d::from_xyz(0.0, 1.0, 0.0), &all),
        )
    });

    assert_eq!(any.entity, Some(hero));
    assert_eq!(past_hero.entity, floor);
    assert_at(past_hero.point, Vec3::ZERO, 1e-3);
    assert_near(swept.distance, 1.5, 0.01);
    assert_eq!(overlaps.iter().map(|hit| hit.entity).collect::<Vec<_>>(), [Some(hero)]);
}
