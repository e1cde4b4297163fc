//! Bodies and joints by name: in scenes, in the samples and through commands.

mod common;

use common::{assert_below, assert_mentions, body_position, sample, scene, step, try_scene, world_after};
use feelwright_runtime::physics::Body;
use feelwright_runtime::{Command, Event, Problems, World};

const FLOOR: &str = r#""floor": (kind: Static, shape: Box(size: (50, 1, 50)), position: (0, -1, 0))"#;

#[test]
fn a_game_spawns_and_despawns_by_handle_and_edits_and_snapshots_keep_that() {
    let scene_with_density = |density: u16| {
        scene(&format!(
            r#"materials: {{"m": (density: {density})}}, bodies: {{{FLOOR}, "old": (position: (5, 0, 0))}}"#
        ))
    };
    let mut world = World::new(&scene_with_density(100));
    let mut body = Body::default();
    body.material = "m".into();

    // Spawn one body, whose name cannot then be used again, and remove an authored one.
    let handle = world.spawn("new", &body).unwrap();
    assert_mentions(world.spawn("new", &body).unwrap_err(), "is taken");
    world.command(&Command::Remove { body: "old".into() }).unwrap();
    step(&mut world, 5);
    let snapshot = world.snapshot();

    // An edit keeps both changes, and reaches the spawned body through its material.
    world.apply(&scene_with_density(200));
    assert!(world.body("old").is_none(), "the removed body came back");
    let spawned = world.body("new").expect("the spawned body should survive an edit");
    assert_eq!(spawned.handle, handle);
    assert_eq!(spawned.blueprint.mass(), 200.0);

    // The handle still works after a restore, and the event of its last contact can still name the body.
    world.restore(&snapshot);
    world.despawn(handle).unwrap();
    world.step();
    let [Event::ContactEnd(contact)] = world.events() else {
        panic!("expected one contact to end, got {:?}", world.events());
    };
    assert_eq!(world.body_name(contact.bodies[1]), Some("new"));
    assert!(world.despawn(handle).is_err(), "a stale handle was accepted");
    assert_eq!(world.bodies().count(), 1);

    // A spawned body is validated as an authored one is.
    body.linear_damping = -1.0;
    assert_mentions(world.spawn("bad", &body).unwrap_err(), "linear_damping");
}

#[test]
fn velocities_impulses_forces_and_torques_are_commands() {
    // A 6 kg cube of 1 m has an inertia of 1 kg m² about each axis. A force or a torque acts for one tick of 1/60 s.
    let mut world = World::new(&scene(
        r#"physics: (gravity: (0, 0, 0)), bodies: {"cube": (mass: Some(6))}"#,
    ));
    let commands = [
        Command::SetAngularVelocity {
            body: "cube".into(),
            angular_velocity: [0.0, 1_f32.to_degrees(), 0.0],
        },
        Command::Impulse {
            body: "cube".into(),
            impulse: [6.0, 0.0, 0.0],
            point: None,
        },
        Command::Force {
            body: "cube".into(),
            force: [0.0, 0.0, 720.0],
            point: None,
        },
        Command::Torque {
            body: "cube".into(),
            torque: [0.0, 60.0, 0.0],
        },
    ];

    for command in &commands {
        world.command(command).unwrap();
    }
    step(&mut world, 3);

    let status = world.body("cube").unwrap().status;
    let in_thousandths = |vector: [f32; 3]| vector.map(|component| (component * 1e3).round());
    assert_eq!(in_thousandths(status.velocity), [1e3, 0.0, 2e3]);
    assert_eq!(in_thousandths(status.angular_velocity), [0.0, 2e3, 0.0]);
}

#[test]
fn an_edit_elsewhere_leaves_a_swinging_joint_as_it_was() {
    let pendulum_and = |other_bodies: &str| {
        scene(&format!(
            r#"bodies: {{"bob": (position: (2, 0, 0)), {other_bodies}}},
            joints: {{"pin": (bodies: ["bob"], kind: Hinge())}}"#
        ))
    };
    let unedited = world_after(60, &pendulum_and(""));

    let mut edited = world_after(30, &pendulum_and(""));
    edited.apply(&pendulum_and(r#""far": (position: (50, 0, 0))"#));
    step(&mut edited, 30);

    assert_eq!(body_position(&edited, "bob"), body_position(&unedited, "bob"));
    assert_below(edited.joint("pin").unwrap().position, -1.0, "the hinge's angle");
}

#[test]
fn a_wrong_name_is_one_problem_with_a_position_in_the_file() {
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

    for (fields, cause) in cases {
        let Problems(problems) = try_scene(fields).unwrap_err();
        let [problem] = &problems[..] else {
            panic!("expected one problem, got {problems:?}");
        };
        assert_mentions(&problem.message, cause);
        assert!(problem.position.is_some(), "{problem:?} has no position");
    }
}

#[test]
fn the_tower_stands() {
    let world = world_after(1200, &sample("tower", &[]));

    let top_height = body_position(&world, "crate 20")[1];
    assert_below((top_height - 19.5).abs(), 0.05, "the top crate's change of height");
}

#[test]
fn the_pyramid_stands_and_sleeps() {
    let world = world_after(300, &sample("pyramid", &[]));

    let top_height = body_position(&world, "crate 105")[1];
    assert_eq!(world.physics().totals().awake, 0);
    assert_below((top_height - 6.75).abs(), 0.02, "the top crate's change of height");
}

#[test]
fn only_the_bullet_without_continuous_collision_escapes() {
    let world = world_after(30, &sample("bullets", &[]));

    let escaped = world.bodies().filter(|body| body.status.pose.position[0].abs() > 2.0);
    let names: Vec<_> = escaped.map(|body| body.name).collect();
    assert_eq!(names, ["without ccd"]);
}

#[test]
fn the_cart_of_the_side_view_rolls_through_its_goal() {
    let mut world = World::new(&sample("side_view", &[]));

    let mut entries = Vec::new();
    for _ in 0..300 {
        world.step();
        for event in world.events() {
            if let Event::SensorEnter(contact) = event {
                entries.push(contact.bodies.map(|body| world.body_name(body).unwrap().to_owned()));
            }
        }
    }

    assert_eq!(entries, [["goal", "cart"]]);
    for body in world.bodies() {
        assert_eq!(body.status.pose.position[2], 0.0, "{} left the plane", body.name);
    }
}

#[test]
fn what_starts_beyond_the_range_from_the_origin_gets_a_warning() {
    let settings = scene(
        r#"bodies: {"near": (position: (3999, 0, 0)), "far": (position: (0, 0, -10000))},
        heaps: {"pile": (count: 2, body: (position: (5000, 0, 0)))}"#,
    );

    let warnings = settings.warnings();

    let paths: Vec<_> = warnings.iter().map(|warning| warning.path.to_string()).collect();
    assert_eq!(paths, ["bodies.far.position", "heaps.pile.body.position"]);
    assert_mentions(&warnings[0].message, "steps of 1.0 mm");
}
