//! Scenes built in Avian, beside the same scenes in Feelwright's own physics.

use bevy::prelude::*;
use feelwright_bevy::avian::avian3d::prelude::{LinearVelocity, PhysicsPlugins, Position, Restitution};
use feelwright_bevy::avian::{AvianScenePlugin, losses};
use feelwright_bevy::runtime::commands::Set;
use feelwright_bevy::runtime::{self, Settings};

use crate::game::{FLOOR, Game, assert_at, assert_near};

fn in_avian(fields: &str) -> Game {
    let mut game = Game::headless(false, (PhysicsPlugins::default(), AvianScenePlugin));
    game.play(fields).frame(0.0);
    game
}

fn settings_of(game: &Game) -> Settings {
    Settings::load(game.folder.path().join("scene.ron")).unwrap()
}

/// Where the body `it` is after each of so many ticks: in Avian, and then in Feelwright's own physics.
fn paths(fields: &str, ticks: usize) -> [Vec<Vec3>; 2] {
    let mut game = in_avian(fields);
    let body = game.all_named("it")[0];
    let mut ours = runtime::World::new(&settings_of(&game));

    let mut paths = [Vec::new(), Vec::new()];
    for _ in 0..ticks {
        ours.step();
        paths[0].push(game.ticks(1).get::<Position>(body).0);
        paths[1].push(ours.body("it").unwrap().status.pose.position.into());
    }
    paths
}

#[track_caller]
fn assert_ends_alike(fields: &str, ticks: usize, tolerance: f32) -> Vec3 {
    let [avians, ours] = paths(fields, ticks);
    assert_at(avians[ticks - 1], ours[ticks - 1], tolerance);
    avians[ticks - 1]
}

/// A damped, turned box at (1, 3, 0) that one joint fastens to the world.
fn jointed(kind: &str) -> String {
    format!(
        r#"physics: (sleep: (enabled: false)),
        bodies: {{"it": (position: (1.0, 3.0, 0.0), rotation: (20.0, 30.0, 0.0), linear_damping: 3.0)}},
        joints: {{"joint": (bodies: ["it"], kind: {kind})}}"#
    )
}

#[test]
fn a_ball_bounces_as_high_under_feelwrights_rule_for_combining_materials() {
    let ball = r#""it": (shape: Sphere(radius: 0.5), material: "rubber", position: (0.0, 4.5, 0.0))"#;

    let paths = paths(
        &format!(r#"materials: {{"rubber": (restitution: 0.8)}}, bodies: {{{FLOOR}, {ball}}}"#),
        130,
    );

    let [avians, ours] = paths.map(|path| path[60..].iter().map(|position| position.y).fold(0.0, f32::max));
    assert_near(ours, 0.5 + 4.0 * 0.64, 0.05);
    assert_near(avians, ours, 0.15);
}

#[test]
fn a_crate_skids_as_far_and_a_damped_one_drifts_as_far() {
    let material = r#"materials: {"wood": (static_friction: 0.2, kinetic_friction: 0.2)}"#;
    let skidder = r#""it": (material: "wood", position: (0.0, 0.5, 0.0), velocity: (5.0, 0.0, 0.0))"#;
    let drifter = r#""it": (velocity: (5.0, 0.0, 0.0), linear_damping: 2.0)"#;

    let skid = assert_ends_alike(&format!("{material}, bodies: {{{FLOOR}, {skidder}}}"), 180, 0.1);
    let drift = assert_ends_alike(
        &format!("physics: (gravity: (0.0, 0.0, 0.0)), bodies: {{{drifter}}}"),
        60,
        0.03,
    );

    assert!(skid.x > 2.0 && drift.x > 2.0, "they got to {skid} and {drift}");
}

#[test]
fn each_kind_of_joint_and_limit_holds_a_body_where_feelwrights_does() {
    let kinds = [
        "Fixed(anchor: (0.0, 3.0, 0.0))",
        "Hinge(anchor: (0.0, 3.0, 0.0), axis: (0.0, 0.0, 1.0), limit: Some((-30.0, 10.0)))",
        "Slider(anchor: (1.0, 3.0, 0.0), axis: (1.0, 1.0, 0.0), limit: Some((-0.5, 2.0)))",
        "Ball(anchor: (0.0, 3.0, 0.0), axis: (1.0, 0.0, 0.0), swing_limit: Some(40.0))",
        "Ball(anchor: (0.0, 3.0, 0.0))",
        "Distance(anchor: (0.0, 3.0, 0.0), end: (1.0, 3.0, 0.0))",
        "Distance(anchor: (0.0, 3.0, 0.0), end: (1.0, 3.0, 0.0), limit: Some((0.0, 2.0)))",
        "Spring(anchor: (1.0, 4.0, 0.0), end: (1.0, 3.0, 0.0), frequency: 1.0)",
    ];
    for kind in kinds {
        let [avians, ours] = paths(&jointed(kind), 400).map(|path| path[399]);
        assert!(
            avians.distance(ours) < 0.05,
            "{kind} holds it at {avians}, and not at {ours}"
        );
    }
}

#[test]
fn motors_drive_the_same_way() {
    let motors = [
        "Hinge(anchor: (1.0, 3.0, 0.1), axis: (0.0, 1.0, 0.0), motor: Speed(speed: 90.0, max_torque: 1e6))",
        "Slider(anchor: (1.0, 3.0, 0.0), axis: (1.0, 0.0, 0.0), motor: Speed(speed: 1.0, max_force: 1e6))",
        "Slider(anchor: (1.0, 3.0, 0.0), axis: (1.0, 0.0, 0.0), motor: Servo(target: -1.0, frequency: 2.0, max_force: 1e6))",
    ];
    for kind in motors {
        let [avians, ours] = paths(&jointed(kind), 120).map(|path| path[119]);
        let travel = ours.distance(Vec3::new(1.0, 3.0, 0.0));
        assert!(travel > 0.15, "{kind} has moved it by only {travel}");
        assert!(
            avians.distance(ours) < 0.1 * travel,
            "{kind} takes it to {avians}, and not to {ours}"
        );
    }
}

#[test]
fn masks_and_ignored_pairs_let_a_body_through_and_a_platform_moves() {
    for filter in [r#"ignores: ["floor"]"#, r#"mask: Except(layers: [""])"#] {
        let fallen = assert_ends_alike(
            &format!(r#"bodies: {{{FLOOR}, "it": (position: (0.0, 1.0, 0.0), {filter})}}"#),
            60,
            0.1,
        );
        assert!(fallen.y < -3.0, "with {filter} it is at {fallen}");
    }

    let lift = r#"lifts: {"lift": (body: "it", travel: (4.0, 0.0, 0.0), duration: 1.0, pause: 0.0)}"#;
    let carried = assert_ends_alike(&format!(r#"bodies: {{"it": (kind: Kinematic)}}, {lift}"#), 90, 0.01);
    assert_near(carried.x, 2.0, 0.1);
}

#[test]
fn an_edited_material_reaches_a_body_in_flight_and_the_body_is_in_avian_alone() {
    let ball = r#""it": (material: "rubber", position: (0.0, 50.0, 0.0))"#;
    let mut game = in_avian(&format!(r#"materials: {{"rubber": ()}}, bodies: {{{FLOOR}, {ball}}}"#));
    let ball = game.ticks(60).all_named("it")[0];

    game.simulation_mut()
        .command(Set::new("materials.rubber.restitution", "0.9"))
        .unwrap();
    game.ticks(1);

    assert_eq!(game.all_named("it"), [ball]);
    assert_eq!(game.get::<Restitution>(ball).coefficient, 0.9);
    assert_near(game.get::<LinearVelocity>(ball).y, -9.81 * 61.0 / 60.0, 0.01);
    assert_eq!(
        game.simulation().bodies().map(|body| body.name).collect::<Vec<_>>(),
        ["floor"]
    );
}

#[test]
fn the_losses_are_those_that_the_scene_uses() {
    let lossless = in_avian(&jointed("Fixed()"));
    let lossy = in_avian(&format!(
        r#"materials: {{"clay": (static_friction: 0.5, kinetic_friction: 0.5, rolling_resistance: 0.1)}}, {}"#,
        jointed("Ball(motor: Speed())")
    ));

    let paths = |game: &Game| {
        losses(&settings_of(game))
            .iter()
            .map(|loss| loss.path.to_string())
            .collect::<Vec<_>>()
    };
    assert_eq!(paths(&lossless), [""; 0]);
    assert_eq!(
        paths(&lossy),
        ["materials.clay.rolling_resistance", "joints.joint.kind"]
    );
}
