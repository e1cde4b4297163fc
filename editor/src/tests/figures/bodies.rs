//! The Motion, Totals and Convergence tabs, and the inspector's readouts of bodies and joints.

use feelwright_runtime::World;
use glam::Vec3;
use tempfile::TempDir;

use super::second_opinion::{assert_series, at_each_tick, position_of, series, velocity_of};
use super::{FLOOR, world_after};
use crate::tests::assertions::assert_near;
use crate::tests::designer::Designer;

const TICK_RATE: f32 = 50.0;
const BALL_RADIUS: f32 = 0.25;

/// The default material has a density of 1,000 kg/m³.
const BALL_MASS: f32 = 1000.0 * 4.0 / 3.0 * std::f32::consts::PI * BALL_RADIUS * BALL_RADIUS * BALL_RADIUS;
const CRATE_MASS: f32 = 40.0;

/// A spinning ball that is thrown, and a crate that stands apart. The cursor is after the ball's first bounce.
fn on_ball_and_crate() -> (Designer, TempDir) {
    let (mut designer, folder) = Designer::on_text(&format!(
        r#"Scene(version: 1, tick_rate: {TICK_RATE}, materials: {{"rubber": (restitution: 0.7)}}, bodies: {{
            {FLOOR},
            "ball": (
                shape: Sphere(radius: {BALL_RADIUS}), material: "rubber",
                position: (0.0, 2.0, 0.0), velocity: (1.0, 0.0, 0.5), angular_velocity: (90.0, 400.0, 0.0),
            ),
            "crate": (mass: Some({CRATE_MASS}), position: (-3.0, 0.5, 0.0)),
        }})"#
    ));
    designer.scrub(0.12);
    (designer, folder)
}

fn up_to_cursor<T>(designer: &Designer, measure: impl FnMut(&World) -> T) -> Vec<T> {
    at_each_tick(designer.project().settings(), designer.tick(), measure)
}

#[track_caller]
fn assert_vector(shown: [f32; 3], expected: Vec3, tolerance: f32) {
    assert!(
        expected.abs_diff_eq(shown.into(), tolerance),
        "{shown:?} is shown for {expected}"
    );
}

#[test]
fn motion_and_the_inspector_show_the_bodys_own_path() {
    let (mut designer, _folder) = on_ball_and_crate();
    designer.select("ball").click("Motion");
    let positions = up_to_cursor(&designer, |world| position_of(world, "ball"));
    let velocities = up_to_cursor(&designer, |world| velocity_of(world, "ball"));

    for (plot, vectors) in [("Position of ball", &positions), ("Velocity of ball", &velocities)] {
        let rows = designer.csv(plot);
        for (axis, name) in ["X", "Y", "Z"].into_iter().enumerate() {
            let expected: Vec<_> = vectors.iter().map(|vector| vector[axis]).collect();
            assert_series(&rows, name, TICK_RATE, &expected, 1e-6);
        }
    }

    let ball = world_after(&designer, designer.tick()).body("ball").unwrap().status;
    assert_vector(designer.readout("Now at"), ball.pose.position.into(), 6e-4);
    assert_vector(designer.readout("Moving at"), ball.velocity.into(), 6e-4);
    assert_vector(
        designer.readout("Spinning at"),
        ball.angular_velocity.map(f32::to_degrees).into(),
        0.6,
    );
    assert_near(designer.readout::<1>("Weighs")[0], BALL_MASS, 1e-3);

    // The impulse of a hit is the change of momentum that gravity does not explain.
    let log = designer.click("Log").click("Only hits").csv("Motion log");
    let bounce = velocities.iter().position(|velocity| velocity.y > 0.0).unwrap();
    let impulse = BALL_MASS * (velocities[bounce].y - velocities[bounce - 1].y + 9.81 / TICK_RATE);
    let numbers = [1, 2, 3, 4, 5, 6, 8].map(|column| log[1][column].parse::<f32>().unwrap());
    assert_eq!(log[1][0], bounce.to_string());
    assert_eq!(numbers[..3], positions[bounce].to_array());
    assert_eq!(numbers[3..6], velocities[bounce].to_array());
    assert_near(numbers[6], impulse, 0.01 * impulse);

    // The take's lane of contacts has the same hit.
    designer.click("Compare").frames(3);
    designer.assert_sees(&format!("ball meets floor, {:.1} N·s at tick {bounce}", numbers[6]));
}

#[test]
fn totals_are_the_sums_over_the_bodies() {
    let (mut designer, _folder) = on_ball_and_crate();
    let energies = designer.click("Totals").csv("Energy");
    let counts = designer.csv("Pairs and bodies");

    // A solid ball's inertia is 2/5 m r². The crate stands still.
    let kinetic = |world: &World| {
        let ball = world.body("ball").unwrap().status;
        let rim_speed = Vec3::from(ball.angular_velocity).length() * BALL_RADIUS;
        0.5 * BALL_MASS * (velocity_of(world, "ball").length_squared() + 0.4 * rim_speed * rim_speed)
    };
    let potential =
        |world: &World| 9.81 * (BALL_MASS * position_of(world, "ball").y + CRATE_MASS * position_of(world, "crate").y);
    let both = |world: &World| kinetic(world) + potential(world);
    assert_series(&energies, "Kinetic", TICK_RATE, &up_to_cursor(&designer, kinetic), 0.02);
    assert_series(
        &energies,
        "Potential",
        TICK_RATE,
        &up_to_cursor(&designer, potential),
        0.02,
    );
    assert_series(&energies, "Both", TICK_RATE, &up_to_cursor(&designer, both), 0.02);

    let awake = up_to_cursor(&designer, |world| {
        let is_awake = |name: &&str| !world.body(name).unwrap().status.asleep;
        ["ball", "crate"].into_iter().filter(is_awake).count() as f32
    });
    let touching = up_to_cursor(&designer, |world| {
        let pairs: std::collections::BTreeSet<_> = world.physics().contacts().map(|contact| contact.bodies).collect();
        pairs.len() as f32
    });
    let pairs = up_to_cursor(&designer, |world| world.physics().totals().pairs as f32);
    assert_eq!([awake[0], awake[awake.len() - 1]], [2.0, 1.0]);
    assert_series(&counts, "Awake", TICK_RATE, &awake, 0.0);
    assert_series(&counts, "Touching", TICK_RATE, &touching, 0.0);
    assert_series(&counts, "Pairs", TICK_RATE, &pairs, 0.0);
}

#[test]
fn the_residuals_are_those_of_the_step_from_the_cursor() {
    let (mut designer, _folder) = on_ball_and_crate();
    let rows = designer
        .click("Convergence")
        .csv("Residual of each pass, with every body woken");
    let world = world_after(&designer, designer.tick());

    for (name, warm_start) in [("Without", false), ("With warm start", true)] {
        let mut solver = world.physics().solver().clone();
        solver.warm_start = warm_start;
        let passes = world.physics().convergence(&solver, 1.0 / TICK_RATE);
        let expected: Vec<_> = (1_u8..)
            .zip(&passes)
            .map(|(number, pass)| [number.into(), pass.residual])
            .collect();
        assert_eq!(series(&rows, name), expected, "{name}");

        if warm_start {
            let last = passes.last().unwrap().residual;
            designer.assert_sees(&format!("{} passes leave a residual of {last:.1e} m/s", passes.len()));
        }
    }
}

#[test]
fn a_resting_balls_first_residual_is_its_fall_in_a_substep_unless_it_is_warm_started() {
    let (mut designer, _folder) = Designer::on_text(&format!(
        r#"Scene(version: 1, bodies: {{{FLOOR}, "ball": (shape: Sphere(radius: 0.5), position: (0.0, 0.5, 0.0))}})"#
    ));
    designer.scrub(0.04).click("Convergence");
    let rows = designer.csv("Residual of each pass, with every body woken");

    let fall = 9.81 / 60.0 / 4.0;
    assert_near(series(&rows, "Without")[0][1], fall, 0.05 * fall);
    assert_near(series(&rows, "With warm start")[0][1], 0.0, 0.05 * fall);
    designer.assert_sees("between floor and ball");
}

#[test]
fn a_joints_readouts_follow_from_how_its_body_moves() {
    let (mut designer, _folder) = Designer::on_text(
        r#"Scene(version: 1, tick_rate: 240,
            bodies: {
                "bob": (shape: Sphere(radius: 0.1), mass: Some(5.0), position: (2.0, 0.0, 0.0)),
                "weight": (shape: Sphere(radius: 0.1), mass: Some(8.0), position: (0.0, -1.5, 3.0)),
            },
            joints: {
                "pivot": (bodies: ["bob"], kind: Hinge(anchor: (0.0, 0.0, 0.0))),
                "rail": (bodies: ["weight"], kind: Slider(axis: (0.0, -0.6, 0.8))),
            },
        )"#,
    );
    designer.scrub(0.06).select("pivot");
    let world = world_after(&designer, designer.tick());

    // The joint gives the bob all of its acceleration that gravity does not.
    let bob = position_of(&world, "bob");
    let velocity_before = velocity_of(&world_after(&designer, designer.tick() - 1), "bob");
    let force = 5.0 * ((velocity_of(&world, "bob") - velocity_before) * 240.0 + Vec3::Y * 9.81).length();
    assert_near(
        designer.readout::<1>("Turned by")[0],
        bob.y.atan2(bob.x).to_degrees(),
        0.1,
    );
    assert_near(designer.readout::<1>("Bears")[0], force, 0.02 * force);

    let travel = position_of(&world, "weight").distance(Vec3::new(0.0, -1.5, 3.0));
    designer.select("rail");
    assert_near(designer.readout::<1>("Stands at")[0], travel, 1e-3);
    assert_near(designer.readout::<1>("Bears")[0], 8.0 * 9.81 * 0.8, 0.5);
}

#[test]
fn the_size_of_the_keyframes_is_that_of_a_snapshot_in_every_sixteen_ticks() {
    let (mut designer, _folder) =
        Designer::on_text(r#"Scene(version: 1, effects: {"fog": (emitters: {"a": (rate: 20000.0, cap: 20000)})})"#);
    designer.scrub(0.15).click("Compare");

    let last_tick = designer.simulation().end();
    let sizes = at_each_tick(designer.project().settings(), last_tick, |world| {
        world.snapshot().bytes()
    });
    let megabytes = sizes.iter().step_by(16).sum::<usize>() as f32 / 1e6;
    assert_near(designer.number_after("Keyframes take"), megabytes, 0.051);
}
