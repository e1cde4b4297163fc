//! Runs the same scene in Feelwright and in Rapier, and compares how the body named `a` moves.
#![cfg(feature = "rapier-0-36")]

use feelwright_rapier::rapier_0_36::rapier3d::prelude::{PhysicsWorld, Vector};
use feelwright_rapier::rapier_0_36::{add_scene, losses};
use feelwright_runtime::params::Memory;
use feelwright_runtime::{Settings, World};

/// An entry for a scene's `bodies`: a floor whose top is at y = 0.
const FLOOR: &str = r#""floor": (kind: Static, shape: Box(size: (50, 1, 50)), position: (0, -0.5, 0))"#;

/// Loads a scene from the RON text of its fields.
fn load_scene(fields: &str) -> Settings {
    let mut files = Memory::default();
    files.insert("s.ron", format!("Scene(version: 1, {fields})").into_bytes());
    Settings::load_from(files, "s.ron").unwrap()
}

/// The fields of a scene in which one joint of the given kind fastens `a`, a tilted cube, to the world.
fn jointed_cube(kind: &str) -> String {
    let body = "shape: Box(size: (2, 2, 2)), mass: Some(10), position: (1, 0, 0), rotation: (10, 20, 30)";
    format!(r#"bodies: {{"a": ({body})}}, joints: {{"j": (bodies: ["a"], kind: {kind})}}"#)
}

/// Where each engine has the body `a` after a tick.
#[derive(Clone, Copy, Debug)]
struct Positions {
    feelwright: Vector,
    rapier: Vector,
}

impl Positions {
    fn gap(&self) -> f32 {
        self.feelwright.distance(self.rapier)
    }
}

/// Steps a scene in both engines, and returns the positions after each tick.
fn simulate(fields: &str, ticks: usize) -> Vec<Positions> {
    let settings = load_scene(fields);
    let mut feelwright = World::new(&settings);
    let mut rapier = PhysicsWorld::new();
    let handles = add_scene(&mut rapier, &settings);
    let rapier_body = *handles.bodies.get("a").unwrap();

    let mut path = Vec::new();
    for _ in 0..ticks {
        feelwright.step();
        rapier.step();
        path.push(Positions {
            feelwright: feelwright.body("a").unwrap().status.pose.position.into(),
            rapier: rapier.bodies[rapier_body].translation(),
        });
    }
    path
}

/// Asserts that the engines agree on where `a` is at every tick, to within `tolerance` metres.
#[track_caller]
fn assert_engines_agree(fields: &str, ticks: usize, tolerance: f32) {
    let path = simulate(fields, ticks);
    let widest_gap = path.iter().map(Positions::gap).fold(0.0, f32::max);
    assert!(
        widest_gap < tolerance,
        "{fields}\n{widest_gap} m apart, ending at {:?}",
        path.last()
    );
}

#[test]
fn the_rule_for_combining_restitutions_carries_over() {
    // The floor's restitution is 0 and the ball's is 0.8. It rebounds to the square of the two combined.
    for (rule, expected_share) in [("Maximum", 0.64), ("Average", 0.16)] {
        let ball = r#""a": (shape: Sphere(radius: 0.25), material: "m", position: (0, 2.25, 0))"#;
        let fields = format!(
            r#"physics: (restitution_rule: {rule}), materials: {{"m": (restitution: 0.8)}}, bodies: {{{FLOOR}, {ball}}}"#
        );

        let path = simulate(&fields, 90);

        // The drop of 2 m takes 39 ticks.
        let after_bounce = &path[42..];
        let apex = after_bounce
            .iter()
            .map(|positions| positions.rapier.y - 0.25)
            .fold(0.0, f32::max);
        let share = apex / 2.0;
        assert!(
            (share - expected_share).abs() < 0.06,
            "it rebounds to {share} of its drop under {rule}"
        );
    }
}

#[test]
fn bodies_of_every_kind_move_alike() {
    let small_part = "(shape: Box(), position: (1, 0, 0))";
    let tall_part = "(shape: Box(size: (1, 2, 1)), position: (3, 0.5, 0), rotation: (0, 30, 0))";
    let bodies = [
        // Ways of moving.
        "position: (0, 0.5, 0), velocity: (4, 0, 1)",
        "position: (0, 9, 0), velocity: (4, 3, 1), linear_damping: 1, planar: true",
        "kind: Kinematic, velocity: (1, 2, 3)",
        // Shapes.
        "shape: Capsule(), rotation: (90, 0, 0), position: (0, 0.4, 0), mass: Some(3)",
        "shape: Hull(), position: (0, 0.4, 0)",
        "shape: Ramp(), position: (0, 0.1, 0)",
        "shape: Stairs(), position: (0, 0.1, 0)",
        &format!("shape: Compound(parts: [{small_part}, {tall_part}]), position: (0, 0.6, 0), rotation: (0, 50, 0)"),
        // Filters, which decide whether the body lands on the floor or falls through it.
        r#"position: (0, 1, 0), ignores: ["floor"]"#,
        r#"position: (0, 1, 0), layer: "x", mask: Only(layers: ["x"])"#,
        r#"position: (0, 0.6, 0), mask: Except(layers: ["x"])"#,
        "position: (0, 1, 0), sensor: true",
    ];

    for body in bodies {
        let fields = format!(r#"layers: {{"x": ()}}, bodies: {{{FLOOR}, "a": ({body})}}"#);
        assert_engines_agree(&fields, 60, 0.05);
    }
}

#[test]
fn joints_of_every_kind_move_alike() {
    for kind in [
        "Fixed(anchor: (0, 0, 0))",
        "Ball(anchor: (0, 0, 0))",
        "Ball(anchor: (0, 0, 0), axis: (1, 0, 0), swing_limit: Some(30))",
        "Hinge(anchor: (0, 0, 0), limit: Some((-20, 50)))",
        "Hinge(anchor: (0, 0, 0), axis: (0, 1, 0), motor: Speed(speed: 90))",
        "Slider(anchor: (0, 0, 0), axis: (1, 1, 0), limit: Some((-0.3, 2)))",
        "Slider(anchor: (0, 0, 0), motor: Speed(speed: 1, max_force: 20))",
        "Distance(anchor: (0, 0, 0), end: (1, 0, 0))",
        "Distance(anchor: (0, 0, 0), end: (1, 0, 0), limit: Some((0, 1.3)))",
        "Spring(anchor: (1, 1, 0), end: (1, 0, 0), length: Some(1.5), frequency: 1)",
    ] {
        assert_engines_agree(&jointed_cube(kind), 45, 0.08);
    }
}

#[test]
fn a_servo_holds_a_load_at_much_the_same_place() {
    for kind in [
        "Ball(motor: Servo(target: (0, 0, 30)))",
        "Hinge(motor: Servo(target: 30, frequency: 2))",
    ] {
        let end = simulate(&jointed_cube(kind), 120)[119];

        // At 30° on a lever of 1 m, a load that did not sag would be 0.5 m up.
        assert!(end.feelwright.y > 0.4, "{kind} does not lift its load: {end:?}");
        assert!(end.gap() < 0.05, "the engines differ for {kind}: {end:?}");
    }
}

#[test]
fn a_fast_spin_and_strong_damping_carry_over_at_any_tick_rate() {
    for tick_rate in [30, 60, 120] {
        let body = "velocity: (9, 0, 0), angular_velocity: (0, 20000, 0), linear_damping: 10, angular_damping: 2";
        let settings = load_scene(&format!(r#"tick_rate: {tick_rate}, bodies: {{"a": ({body})}}"#));
        let mut feelwright = World::new(&settings);
        let mut rapier = PhysicsWorld::new();
        let handles = add_scene(&mut rapier, &settings);

        for _ in 0..tick_rate / 5 {
            feelwright.step();
            rapier.step();
        }

        let ours = feelwright.body("a").unwrap().status;
        let theirs = &rapier.bodies[*handles.bodies.get("a").unwrap()];
        let speed_ratio = theirs.linvel().x / ours.velocity[0];
        let spin_ratio = theirs.angvel().y / ours.angular_velocity[1];
        assert!(
            (speed_ratio - 1.0).abs() < 0.001,
            "{speed_ratio} of the speed at {tick_rate} Hz"
        );
        assert!(
            (spin_ratio - 1.0).abs() < 0.001,
            "{spin_ratio} of the spin at {tick_rate} Hz"
        );
    }
}

#[test]
fn a_sensor_notices_any_body_unless_both_are_static() {
    for (sensor, visitor, is_noticed) in [
        ("Static", "Kinematic", true),
        ("Kinematic", "Kinematic", true),
        ("Kinematic", "Static", true),
        ("Static", "Static", false),
    ] {
        let settings = load_scene(&format!(
            r#"bodies: {{"s": (kind: {sensor}, sensor: true), "a": (kind: {visitor})}}"#
        ));
        let mut rapier = PhysicsWorld::new();
        add_scene(&mut rapier, &settings);

        rapier.step();

        let overlaps = rapier
            .narrow_phase
            .intersection_pairs()
            .any(|(_, _, overlaps)| overlaps);
        assert_eq!(overlaps, is_noticed, "a {sensor} sensor and a {visitor} body");
    }
}

/// An entry for a scene's `materials`, whose static friction equals the default kinetic friction.
const PLAIN_MATERIAL: &str = r#""plain": (static_friction: 0.5)"#;

#[test]
fn a_scene_that_rapier_can_express_has_no_losses() {
    let settings = load_scene(&format!("materials: {{{PLAIN_MATERIAL}}}, bodies: {{{FLOOR}}}"));

    assert_eq!(losses(&settings), []);
}

#[test]
fn what_rapier_cannot_express_is_listed_by_its_path() {
    let felt = r#""felt": (restitution: 0.1, rolling_resistance: 0.1)"#;
    let rod = r#""rod": (bodies: ["a"], kind: Distance(end: (1, 0, 0)), max_force: Some(5))"#;
    let settings = load_scene(&format!(
        r#"materials: {{{PLAIN_MATERIAL}, {felt}}}, bodies: {{"a": ()}}, joints: {{{rod}}}"#
    ));

    let paths: Vec<_> = losses(&settings).iter().map(|loss| loss.path.to_string()).collect();

    assert_eq!(
        paths,
        [
            "physics.bounce_threshold",
            "materials.felt.static_friction",
            "materials.felt.rolling_resistance",
            "joints.rod.max_force",
            "joints.rod.kind"
        ]
    );
}

#[test]
fn a_pair_of_materials_is_listed_as_a_loss() {
    let pair = r#""own": (first: "plain", second: "plain", restitution: Some(0.5))"#;
    let settings = load_scene(&format!("materials: {{{PLAIN_MATERIAL}}}, material_pairs: {{{pair}}}"));

    let paths: Vec<_> = losses(&settings).iter().map(|loss| loss.path.to_string()).collect();

    assert_eq!(paths, ["material_pairs.own"]);
}
