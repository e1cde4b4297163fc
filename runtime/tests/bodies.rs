//! Bodies and joints by name: in scenes, in the samples and through commands.

use feelwright_runtime::params::Memory;
use feelwright_runtime::physics::Body;
use feelwright_runtime::{Command, Event, Loader, Problems, Settings, World};

fn load(file: &str, text: &str) -> Result<Settings, Problems> {
    let mut files = Memory::default();
    feelwright_presets::FILES
        .iter()
        .for_each(|(path, text)| files.insert(path, text.as_bytes()));
    files.insert("s.ron", format!("Scene(version: 1, {text})").into_bytes());
    let mut loader = Loader::new(files);
    let preset = loader.open(file)?;
    loader.settings(&preset)
}

fn scene(fields: &str) -> Settings {
    load("s.ron", fields).unwrap()
}

fn sample(name: &str) -> World {
    World::new(&load(&format!("presets/scenes/{name}.ron"), "").unwrap())
}

/// Returns the events.
fn run(world: &mut World, ticks: u32) -> Vec<Event> {
    (0..ticks)
        .flat_map(|_| (world.step(), world.events().to_vec()).1)
        .collect()
}

fn position(world: &World, body: &str) -> [f32; 3] {
    world.body(body).unwrap().status.pose.position
}

const FLOOR: &str = r#""floor": (kind: Static, shape: Box(size: (50, 1, 50)), position: (0, -1, 0))"#;

#[test]
fn a_game_spawns_and_despawns_by_handle_and_edits_and_snapshots_keep_that() {
    let text = |density: u16| {
        format!(r#"materials: {{"m": (density: {density})}}, bodies: {{{FLOOR}, "old": (position: (5, 0, 0))}}"#)
    };
    let (mut world, mut body) = (World::new(&scene(&text(100))), Body::default());
    body.material = "m".into();
    let handle = world.spawn("new", &body).unwrap();
    assert!(world.spawn("new", &body).unwrap_err().to_string().contains("is taken"));
    world.command(&Command::Remove { body: "old".into() }).unwrap();
    run(&mut world, 5);
    let snapshot = world.snapshot();
    world.apply(&scene(&text(200)));
    assert!(
        world.body("old").is_none()
            && world
                .body("new")
                .is_some_and(|it| it.handle == handle && it.blueprint.mass() == 200.0)
    );
    world.restore(&snapshot);
    world.despawn(handle).unwrap();
    assert!(
        matches!(&run(&mut world, 1)[..], [Event::ContactEnd(touch)] if world.body_name(touch.bodies[1]) == Some("new"))
    );
    assert!(world.despawn(handle).is_err() && world.bodies().count() == 1);
    body.linear_damping = -1.0;
    assert!(
        world
            .spawn("bad", &body)
            .unwrap_err()
            .to_string()
            .contains("linear_damping")
    );
}

#[test]
fn pushes_are_commands() {
    let mut world = World::new(&scene(
        r#"physics: (gravity: (0, 0, 0)), bodies: {"a": (mass: Some(6))}"#,
    ));
    let body = || "a".to_owned();
    let commands = [
        Command::SetAngularVelocity {
            body: body(),
            angular_velocity: [0.0, 1_f32.to_degrees(), 0.0],
        },
        Command::Impulse {
            body: body(),
            impulse: [6.0, 0.0, 0.0],
            point: None,
        },
        Command::Force {
            body: body(),
            force: [0.0, 0.0, 720.0],
            point: None,
        },
        Command::Torque {
            body: body(),
            torque: [0.0, 60.0, 0.0],
        },
    ];
    commands.iter().for_each(|command| world.command(command).unwrap());
    run(&mut world, 3);
    let status = world.body("a").unwrap().status;
    assert_eq!(
        [status.velocity, status.angular_velocity].map(|it| it.map(|part| (part * 1e3).round())),
        [[1e3, 0.0, 2e3], [0.0, 2e3, 0.0]]
    );
}

#[test]
fn an_edit_elsewhere_leaves_a_swinging_joint_as_it_was() {
    let text = |more: &str| {
        format!(
            r#"bodies: {{"bob": (position: (2, 0, 0)) {more}}}, joints: {{"pin": (bodies: ["bob"], kind: Hinge())}}"#
        )
    };
    let [mut plain, mut edited] = [(); 2].map(|()| World::new(&scene(&text(""))));
    run(&mut plain, 60);
    run(&mut edited, 30);
    edited.apply(&scene(&text(r#", "far": (position: (50, 0, 0))"#)));
    run(&mut edited, 30);
    assert!(position(&plain, "bob") == position(&edited, "bob") && edited.joint("pin").unwrap().position < -1.0);
}

#[test]
fn wrong_names_are_problems_at_their_place() {
    let cases = [
        (
            r#"bodies: {"a": (layer: "plyer")}, layers: {"player": ()}"#,
            "did you mean `player`",
        ),
        (r#"bodies: {"a": (mask: Only(layers: ["x"]))}"#, "there is no layer `x`"),
        (r#"bodies: {"a": (ignores: ["b"])}"#, "there is no body `b`"),
        (r#"bodies: {"a": ()}, joints: {"j": (bodies: ["a", "a"])}"#, "to itself"),
        (r#"joints: {"j": ()}"#, "takes two bodies"),
        (
            r#"bodies: {"a": ()}, joints: {"j": (bodies: ["a"], kind: Hinge(axis: (0, 0, 0)))}"#,
            "no direction",
        ),
        (
            r#"bodies: {"a 2": ()}, heaps: {"a": ()}"#,
            "`a 2` would have the name of another",
        ),
        (
            r#"bodies: {"a": (kind: Static, shape: Mesh(model: "gone.glb"))}"#,
            "gone.glb",
        ),
    ];
    for (fields, message) in cases {
        let Problems(problems) = load("s.ron", fields).unwrap_err();
        assert!(
            matches!(&problems[..], [it] if it.message.contains(message) && it.position.is_some()),
            "{problems:?}"
        );
    }
}

#[test]
fn the_tower_stands_and_the_pyramid_sleeps() {
    let (mut tower, mut pyramid) = (sample("tower"), sample("pyramid"));
    run(&mut tower, 1200);
    run(&mut pyramid, 300);
    assert!((position(&tower, "crate 20")[1] - 19.5).abs() < 0.05);
    assert!(pyramid.physics().totals().awake == 0 && (position(&pyramid, "crate 105")[1] - 6.75).abs() < 0.02);
}

#[test]
fn only_the_bullet_without_continuous_collision_escapes() {
    let mut world = sample("bullets");
    run(&mut world, 30);
    let escaped: Vec<_> = world
        .bodies()
        .filter(|it| it.status.pose.position[0].abs() > 2.0)
        .map(|it| it.name)
        .collect();
    assert_eq!(escaped, ["without ccd"]);
}

#[test]
fn the_cart_of_the_side_view_rolls_through_its_goal() {
    let mut world = sample("side_view");
    let entries = run(&mut world, 300).into_iter().filter_map(|event| {
        if let Event::SensorEnter(touch) = event {
            Some(touch.bodies)
        } else {
            None
        }
    });
    assert_eq!(
        entries
            .map(|pair| pair.map(|it| world.body_name(it).unwrap()))
            .collect::<Vec<_>>(),
        [["goal", "cart"]]
    );
    assert!(world.bodies().all(|body| body.status.pose.position[2] == 0.0));
}
