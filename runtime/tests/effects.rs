//! Effects in a world: mounts, rules, the budget and reloading.

use feelwright_runtime::params::Memory;
use feelwright_runtime::particles::{Activity, Tally};
use feelwright_runtime::{Command, Event, Frame, Loader, Problems, Settings, World};

const FLOOR: &str = r#""floor": (kind: Static, shape: Box(size: (50, 1, 50)), position: (0, -0.5, 0))"#;
const PUFF: &str = r#"emitters: {"e": (rate: 0, bursts: [(count: 100)], speed: (0, 0), lifetime: (9, 9))}"#;

fn load(file: &str, fields: &str) -> Result<Settings, Problems> {
    let mut files = Memory::default();
    feelwright_presets::FILES
        .iter()
        .for_each(|(path, text)| files.insert(path, text.as_bytes()));
    files.insert("assets/mannequin.glb", feelwright_assets::MANNEQUIN);
    files.insert(
        "huge.png",
        [&b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR"[..], &[0, 0, 0x40, 0, 0, 0, 0, 9]].concat(),
    );
    files.insert("s.ron", format!("Scene(version: 1, {fields})").into_bytes());
    let mut loader = Loader::new(files);
    let preset = loader.open(file)?;
    loader.settings(&preset)
}

fn after(ticks: u32, fields: &str) -> World {
    let mut world = World::new(&load("s.ron", fields).unwrap());
    (0..ticks).for_each(|_| world.step());
    world
}

fn tally(world: &World, effect: &str) -> Tally {
    world.effects().find(|it| it.name == effect).unwrap().tally
}

fn play(effect: &str, x: f32) -> Command {
    Command::PlayEffect {
        effect: effect.to_owned(),
        position: Some([x, 0.0, 0.0]),
        strength: 1.0,
    }
}

#[test]
fn a_grenade_trails_lands_explodes_once_and_rewinds() {
    let mut world = World::new(&load("presets/scenes/rules.ron", "").unwrap());
    (0..30).for_each(|_| world.step());
    let (early, grenade) = (world.snapshot(), world.body("grenade").unwrap().status.pose.position);
    assert_eq!(world.effects().next().unwrap().position, grenade);
    assert!(tally(&world, "trail").alive > 50 && tally(&world, "blast").spawned == 0);
    while world.body("grenade").is_some() {
        world.step();
    }
    let Some(Event::ContactBegin(touch)) = world.events().last() else {
        panic!("{:?}", world.events())
    };
    assert_eq!(
        (world.effects().nth(1).unwrap().position, tally(&world, "blast").alive),
        (touch.point, 200)
    );
    (world.tick()..400).for_each(|_| world.step());
    assert!(
        world.effects().take(2).all(|it| it.activity == Activity::Dormant) && tally(&world, "blast").spawned == 200
    );
    let mut other = after(0, "");
    other.restore(&early);
    (30..400).for_each(|_| other.step());
    assert_eq!(other.hash(), world.hash());
}

#[test]
fn a_harder_hit_throws_more_sparks_away_from_the_surface() {
    let thrown = |speed: f32| {
        let world = after(
            30,
            &format!(
                r#"physics: (gravity: (0, 0, 0)),
            bodies: {{"wall": (kind: Static, position: (1.2, 0, 0)), "ball": (shape: Sphere(radius: 0.5), mass: Some(1), velocity: ({speed}, 0, 0))}},
            effects: {{"sparks": (waits: true, emitters: {{"e": (rate: 0, bursts: [(count: 100)], spread: 0, speed: (1, 1))}})}},
            rules: {{"r": (when: Contact(least_impulse: 1.5, full_impulse: Some(10)), then: [Play(effect: "sparks")])}}"#
            ),
        );
        assert!(world.sprites().all(|it| it.velocity[0] < -0.999));
        tally(&world, "sparks").spawned
    };
    let [soft, middling, hard] = [1.0, 4.0, 30.0].map(thrown);
    assert!(
        soft == 0 && (40..=55).contains(&middling) && hard == 100,
        "{soft} {middling} {hard}"
    );
}

#[test]
fn footsteps_raise_dust_under_each_foot_in_turn_and_a_torch_rides_a_hand() {
    let scene = format!(
        r#"characters: {{"c": (position: (5, 0, 0), model: "assets/mannequin.glb", graph: (from: "presets/graphs/fighter.ron"))}},
        effects: {{"dust": (waits: true, {PUFF}), "torch": (mount: Bone(character: "c", bone: "hand_l"), emitters: {{"e": ()}})}},
        rules: {{"r": (when: Clip(character: "c", event: "footstep", bones: ["foot_l", "foot_r"]), then: [Play(effect: "dust")])}}"#
    );
    let [(first, one), (second, other)] = [10, 42].map(|ticks| {
        let places: Vec<_> = after(ticks, &scene).effects().map(|it| it.position).collect();
        (places[0], places[1])
    });
    assert!(
        (first[0] - 5.0) * (second[0] - 5.0) < -0.002 && first[1].max(second[1]) < 0.2,
        "{first:?} {second:?}"
    );
    assert!(
        first[2] > 0.1 && second[2] > 0.1,
        "the foot that lands is ahead: {first:?} {second:?}"
    );
    assert!(
        one[0] > 5.1 && (0.7..1.2).contains(&one[1]) && (one[2] - other[2]).abs() > 0.1,
        "{one:?} {other:?}"
    );
}

#[test]
fn a_sensor_sets_off_a_rule() {
    let world = after(
        90,
        &format!(
            r#"bodies: {{{FLOOR}, "pit": (kind: Static, sensor: true, position: (0, 1, 0)), "box": (position: (0, 4, 0))}},
        effects: {{"puff": (waits: true, {PUFF})}}, rules: {{"r": (when: Sensor(sensor: "pit"), then: [RemoveBody, Play(effect: "puff")])}}"#
        ),
    );
    assert!(world.body("box").is_none() && world.body("pit").is_some() && tally(&world, "puff").alive == 100);
}

#[test]
fn copies_overlap_under_the_worlds_budget_and_the_oldest_gives_way() {
    let mut world = after(
        1,
        &format!(r#"particle_budget: 250, effects: {{"puff": (waits: true, copies: 3, {PUFF})}}"#),
    );
    for x in [1.0, 2.0, 3.0, 4.0] {
        world.command(&play("puff", x)).unwrap();
        world.step();
    }
    let counts = [1.0, 2.0, 3.0, 4.0].map(|x| world.sprites().filter(|it| it.position[0] == x).count());
    assert_eq!((counts, tally(&world, "puff").dropped), ([0, 100, 50, 100], 50));
    world
        .command(&Command::SetViewer {
            position: Some([0.0, 200.0, 0.0]),
        })
        .unwrap();
    world.step();
    assert!(Frame::new(&world).streams().next().is_none() && tally(&world, "puff").alive == 250);
    assert!(
        world
            .command(&play("pfuf", 0.0))
            .unwrap_err()
            .to_string()
            .contains("`puff`")
    );
    assert!(world.command(&play("puff", f32::NAN)).is_err());
}

#[test]
fn wrong_names_and_absurd_pools_are_refused_with_their_cause() {
    let character =
        r#"characters: {"c": (model: "assets/mannequin.glb", graph: (from: "presets/graphs/fighter.ron"))}"#;
    for (fields, cause) in [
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
    ] {
        let message = load("s.ron", &format!("bodies: {{{FLOOR}}}, {character}, {fields}"))
            .unwrap_err()
            .to_string();
        assert!(message.contains(cause) && message.starts_with("s.ron:1:"), "{message}");
    }
}

#[test]
fn a_missing_or_oversized_image_is_only_a_warning() {
    for (file, cause) in [
        ("lost.png", "cannot be read"),
        ("huge.png", "16384 × 9 pixels"),
        ("s.ron", "not a PNG"),
    ] {
        let world = after(
            30,
            &format!(r#"effects: {{"e": (emitters: {{"a": (picture: Image(file: "{file}"))}})}}"#),
        );
        let (frame, warning) = (Frame::new(&world), &world.settings().warnings()[0].message);
        assert!(
            warning.contains(cause) && warning.contains("built-in sprite"),
            "{warning}"
        );
        assert!(frame.streams().any(|it| it.image.is_none() && it.sprites.len() == 15));
    }
}

#[test]
fn a_saved_edit_reaches_the_next_particle_and_a_cut_file_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let (scene, emitter) = (folder.path().join("scene.ron"), folder.path().join("jet.ron"));
    let text = |speed: u8| format!("Emitter(\n    rate: 60,\n    spread: 0,\n    speed: ({speed}, {speed}),\n)");
    std::fs::write(
        &scene,
        r#"Scene(effects: {"e": (emitters: {"jet": (from: "jet.ron")})})"#,
    )
    .unwrap();
    std::fs::write(&emitter, text(1)).unwrap();
    let mut world = World::new(&Settings::load(&scene).unwrap());
    world.step();
    std::fs::write(&emitter, text(4)).unwrap();
    world.apply(&Settings::load(&scene).unwrap());
    world.step();
    std::fs::write(&emitter, &text(9)[..50]).unwrap();
    let message = Settings::load(&scene).unwrap_err().to_string();
    world.step();
    assert!(message.contains("jet.ron:4:"), "{message}");
    assert_eq!(
        world.sprites().map(|it| it.velocity[1]).collect::<Vec<_>>(),
        [1.0, 4.0, 4.0]
    );
}
