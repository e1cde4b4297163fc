//! The same scene in both engines.
#![cfg(feature = "rapier-0-36")]

use feelwright_rapier::rapier_0_36::rapier3d::prelude::{PhysicsWorld, Vector};
use feelwright_rapier::rapier_0_36::{add_scene, losses};
use feelwright_runtime::params::Memory;
use feelwright_runtime::{Settings, World};

const FLOOR: &str = r#""floor": (kind: Static, shape: Box(size: (50, 1, 50)), position: (0, -0.5, 0))"#;

fn scene(fields: &str) -> Settings {
    let mut files = Memory::default();
    files.insert("s.ron", format!("Scene(version: 1, {fields})").into_bytes());
    Settings::load_from(files, "s.ron").unwrap()
}

/// Of the body `a` at each tick: ours, then Rapier's.
fn paths(fields: &str, ticks: usize) -> Vec<[Vector; 2]> {
    let settings = scene(fields);
    let (mut ours, mut theirs) = (World::new(&settings), PhysicsWorld::new());
    let body = *add_scene(&mut theirs, &settings).bodies.get("a").unwrap();
    let tick = |_| {
        ours.step();
        theirs.step();
        [
            ours.body("a").unwrap().status.pose.position.into(),
            theirs.bodies[body].translation(),
        ]
    };
    (0..ticks).map(tick).collect()
}

#[track_caller]
fn assert_alike(fields: &str, ticks: usize, within: f32) {
    let paths = paths(fields, ticks);
    let apart = paths
        .iter()
        .map(|[ours, theirs]| ours.distance(*theirs))
        .fold(0.0, f32::max);
    assert!(
        apart < within,
        "{fields}\n{apart} m apart, ending at {:?}",
        paths.last()
    );
}

#[test]
fn the_rule_for_combining_restitutions_carries_over() {
    for (rule, share) in [("Maximum", 0.64), ("Average", 0.16)] {
        let ball = r#""a": (shape: Sphere(radius: 0.25), material: "m", position: (0, 2.25, 0))"#;
        let fields = format!(
            r#"physics: (restitution_rule: {rule}), materials: {{"m": (restitution: 0.8)}}, bodies: {{{FLOOR}, {ball}}}"#
        );
        let rebound = paths(&fields, 90)[42..]
            .iter()
            .map(|[_, theirs]| (theirs.y - 0.25) / 2.0)
            .fold(0.0, f32::max);
        assert!((rebound - share).abs() < 0.06, "{rebound} under {rule}");
    }
}

#[test]
fn bodies_of_every_kind_move_alike() {
    let compound = "Compound(parts: [(shape: Box(), position: (1, 0, 0)), (shape: Box(size: (1, 2, 1)), position: (3, 0.5, 0), rotation: (0, 30, 0))])";
    for body in [
        "position: (0, 0.5, 0), velocity: (4, 0, 1)",
        "position: (0, 9, 0), velocity: (4, 3, 1), linear_damping: 1, planar: true",
        "kind: Kinematic, velocity: (1, 2, 3)",
        "shape: Capsule(), rotation: (90, 0, 0), position: (0, 0.4, 0), mass: Some(3)",
        "shape: Hull(), position: (0, 0.4, 0)",
        &format!("shape: {compound}, position: (0, 0.6, 0), rotation: (0, 50, 0)"),
        r#"position: (0, 1, 0), ignores: ["floor"]"#,
        r#"position: (0, 1, 0), layer: "x", mask: Only(layers: ["x"])"#,
        r#"position: (0, 0.6, 0), mask: Except(layers: ["x"])"#,
        "position: (0, 1, 0), sensor: true",
    ] {
        assert_alike(
            &format!(r#"layers: {{"x": ()}}, bodies: {{{FLOOR}, "a": ({body})}}"#),
            60,
            0.05,
        );
    }
}

#[test]
fn joints_of_every_kind_move_alike() {
    let at = "anchor: (0, 0, 0)";
    for kind in [
        format!("Fixed({at})"),
        format!("Ball({at})"),
        format!("Ball({at}, axis: (1, 0, 0), swing_limit: Some(30))"),
        format!("Hinge({at}, limit: Some((-20, 50)))"),
        format!("Hinge({at}, axis: (0, 1, 0), motor: Speed(speed: 90))"),
        format!("Slider({at}, axis: (1, 1, 0), limit: Some((-0.3, 2)))"),
        format!("Slider({at}, motor: Speed(speed: 1, max_force: 20))"),
        format!("Distance({at}, end: (1, 0, 0))"),
        format!("Distance({at}, end: (1, 0, 0), limit: Some((0, 1.3)))"),
        "Spring(anchor: (1, 1, 0), end: (1, 0, 0), length: Some(1.5), frequency: 1)".to_owned(),
    ] {
        let body = "shape: Box(size: (2, 2, 2)), mass: Some(10), position: (1, 0, 0), rotation: (10, 20, 30)";
        assert_alike(
            &format!(r#"bodies: {{"a": ({body})}}, joints: {{"j": (bodies: ["a"], kind: {kind})}}"#),
            45,
            0.08,
        );
    }
}

#[test]
fn a_servo_holds_a_load_at_much_the_same_place() {
    for kind in [
        "Ball(motor: Servo(target: (0, 0, 30)))",
        "Hinge(motor: Servo(target: 30, frequency: 2))",
    ] {
        let body = "shape: Box(size: (2, 2, 2)), mass: Some(10), position: (1, 0, 0), rotation: (10, 20, 30)";
        let [ours, theirs] = paths(
            &format!(r#"bodies: {{"a": ({body})}}, joints: {{"j": (bodies: ["a"], kind: {kind})}}"#),
            120,
        )[119];
        assert!(
            ours.y > 0.4 && ours.distance(theirs) < 0.05,
            "{ours} and {theirs} for {kind}"
        );
    }
}

#[test]
fn what_rapier_cannot_express_is_listed_by_its_path() {
    let plain = r#""plain": (static_friction: 0.5)"#;
    assert_eq!(
        losses(&scene(&format!("materials: {{{plain}}}, bodies: {{{FLOOR}}}"))),
        []
    );
    let joints =
        r#"bodies: {"a": ()}, joints: {"rod": (bodies: ["a"], kind: Distance(end: (1, 0, 0)), max_force: Some(5))}"#;
    let lossy = scene(&format!(
        r#"materials: {{{plain}, "felt": (restitution: 0.1, rolling_resistance: 0.1)}}, {joints}"#
    ));
    assert_eq!(
        losses(&lossy).iter().map(|it| it.path.to_string()).collect::<Vec<_>>(),
        [
            "physics.bounce_threshold",
            "materials.felt.static_friction",
            "materials.felt.rolling_resistance",
            "joints.rod.max_force",
            "joints.rod.kind"
        ]
    );
}
