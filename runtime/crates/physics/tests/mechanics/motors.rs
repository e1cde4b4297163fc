//! Joint motors, servos and springs.

use std::f32::consts::TAU;

use feelwright_params::Span;
use feelwright_physics::{BallMotor, BodyStatus, HingeMotor, JointKind, LinearMotor};

use crate::support::*;

/// The moment of inertia of [`bar`] about its end, in kg·m²: m (2² + 0.1²) / 12 about its centre, plus m × 1².
const BAR_INERTIA: f32 = 13.342;

/// The bar's spin in radians a second, after a hinge's motor has driven it towards `speed` degrees a second.
fn spin_under_motor(speed: f32, max_torque: f32, seconds: f32) -> f32 {
    // Sleep is on, to show that a slow motor keeps its body awake.
    let mut sim = Simulation::with_solver(|solver| {
        solver.gravity = [0.0; 3];
        solver.sleep.enabled = true;
    });
    let body = sim.add(bar());
    sim.add_joint(None, body, hinge(None, HingeMotor::Speed { speed, max_torque }));

    sim.run(seconds);
    sim.body(body).angular_velocity[2]
}

#[test]
fn a_motor_keeps_its_speed_and_gives_no_more_than_its_cap() {
    assert_near(spin_under_motor(1.0, 1e4, 3.0).to_degrees(), 1.0, 0.01);
    assert_near(spin_under_motor(360.0, 900.0, 2.0), TAU, 0.02);

    // A weak motor is still accelerating, at its cap divided by the moment of inertia.
    assert_near(spin_under_motor(360.0, 20.0, 1.0), 20.0 / BAR_INERTIA, 0.01);
}

#[test]
fn a_limit_holds_against_a_strong_motor() {
    let mut sim = Simulation::without_gravity();
    let body = sim.add(bar());
    let motor = HingeMotor::Speed {
        speed: 200.0,
        max_torque: 1e5,
    };
    let joint = sim.add_joint(None, body, hinge(Some(Span(0.0, 45.0)), motor));

    let widest_angle = maximum(sim.record(3.0, |sim| sim.joint_position(joint).to_degrees()));

    assert_near(widest_angle, 45.0, 0.2);
}

#[test]
fn springs_and_servos_oscillate_at_their_frequency_whatever_the_mass() {
    // Both are undamped and start 0.2 from rest: in metres for the spring, and in radians for the servo.
    let spring = JointKind::Spring {
        anchor: [-1.0, 0.0, 0.0],
        end: [1.0, 0.0, 0.0],
        length: Some(2.2),
        frequency: 1.5,
        damping: 0.0,
        limit: None,
    };
    let servo = HingeMotor::Servo {
        target: 0.2_f32.to_degrees(),
        frequency: 1.5,
        damping: 0.0,
        max_torque: 1e9,
    };

    for (kind, rest_position) in [(spring, 2.2), (hinge(None, servo), 0.2)] {
        for mass in [0.01, 500.0] {
            let mut sim = Simulation::without_gravity();
            let body = sim.add(bar().with_mass(mass));
            let joint = sim.add_joint(None, body, kind.clone());

            let positions = sim.record(6.0, |sim| sim.joint_position(joint));

            let last_amplitude = peaks(&positions).last().unwrap() - rest_position;
            assert_near(period(&positions, rest_position), 1.0 / 1.5, 0.004);
            assert_near(last_amplitude, 0.2, 0.01);
        }
    }
}

#[test]
fn a_slider_runs_on_its_rail_to_its_stop_and_a_servo_brings_it_to_its_target() {
    let servo = LinearMotor::Servo {
        target: 0.7,
        frequency: 10.0,
        damping: 1.0,
        max_force: 1e4,
    };
    // The bar's weight pulls 78 N down the rail, which a cap of 30 N cannot hold.
    let speed_motor = |max_force| LinearMotor::Speed { speed: 0.2, max_force };

    for (motor, expected_travel) in [
        (LinearMotor::Off, -2.0),
        (servo, 0.7),
        (speed_motor(1e3), 0.6),
        (speed_motor(30.0), -2.0),
    ] {
        // The bar starts out spinning, which the rail must stop.
        let mut sim = Simulation::new();
        let body = sim.add(bar().with_spin([50.0; 3]));
        let slider = JointKind::Slider {
            anchor: [0.0; 3],
            axis: [3.0, 4.0, 0.0],
            limit: Some(Span(-2.0, 1.0)),
            motor,
        };
        sim.add_joint(None, body, slider);

        sim.run(3.0);

        let expected_position = [1.0 + 0.6 * expected_travel, 0.8 * expected_travel, 0.0];
        assert_vector_near(sim.position(body), expected_position, 0.015);
        assert_near(sim.body(body).pose.rotation[3], 1.0, 1e-4);
    }
}

/// The state of a cube whose moment of inertia is 1 kg·m², after a ball joint's servo has driven it.
fn cube_under_ball_servo(max_torque: f32, seconds: f32) -> BodyStatus {
    let mut sim = Simulation::without_gravity();
    let body = sim.add(cube([0.0; 3]).with_mass(6.0));
    let kind = JointKind::Ball {
        anchor: [0.0; 3],
        axis: [0.0, 0.0, 1.0],
        swing_limit: None,
        twist_limit: None,
        motor: BallMotor::Servo {
            target: [60.0, 0.0, 90.0],
            frequency: 3.0,
            damping: 1.0,
            max_torque,
        },
    };
    sim.add_joint(None, body, kind);

    sim.run(seconds);
    sim.body(body)
}

#[test]
fn a_ball_servo_turns_its_body_to_the_target_within_its_cap() {
    // A strong servo reaches the quaternion for 60° about X and then 90° about Z.
    let rotation = cube_under_ball_servo(1e4, 2.0).pose.rotation;
    for (got, expected) in rotation.into_iter().zip([0.35355, 0.35355, 0.61237, 0.61237]) {
        assert_near(got, expected, 1e-3);
    }

    // A weak one is still accelerating. Its cap applies to the whole torque, not to each axis.
    let spin = cube_under_ball_servo(0.5, 1.0).angular_velocity;
    assert_near(length(spin), 0.5, 0.005);
}
