use std::f32::consts::TAU;

use feelwright_params::Span;
use feelwright_physics::*;

use crate::rig::*;

const Z: [f32; 3] = [0.0, 0.0, 1.0];

fn pin(anchor: [f32; 3]) -> JointKind {
    JointKind::Ball {
        anchor,
        axis: [0.0, -1.0, 0.0],
        swing_limit: None,
        twist_limit: None,
        motor: BallMotor::Off,
    }
}

fn hinge(limit: Option<Span>, motor: HingeMotor) -> JointKind {
    JointKind::Hinge {
        anchor: [0.0; 3],
        axis: Z,
        limit,
        motor,
    }
}

/// A 10 kg bar that reaches from the origin to 2 m along X.
fn bar() -> Body {
    block([2.0, 0.1, 0.1], [1.0, 0.0, 0.0]).tweak(|it| it.mass = Some(10.0))
}

fn position(rig: &Rig, joint: JointHandle) -> f32 {
    rig.world.joint(joint).unwrap().position
}

fn gap(rig: &Rig) -> f32 {
    most(rig.world.joints().map(|it| distance(it.anchors[0], it.anchors[1])))
}

/// From the falls of some readings through a level.
fn period(readings: &[f32], level: f32) -> f32 {
    let falls = (0_u16..)
        .zip(readings.windows(2))
        .filter(|(_, it)| it[0] > level && it[1] <= level);
    let times: Vec<_> = falls
        .map(|(tick, it)| (f32::from(tick) + (it[0] - level) / (it[0] - it[1])) / 60.0)
        .collect();
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f32
}

#[test]
fn a_pendulum_has_its_period_on_a_ball_a_hinge_and_a_rod() {
    let bob = [0.1_f32.sin(), -0.1_f32.cos(), 0.0];
    let rod = JointKind::Distance {
        anchor: [0.0; 3],
        end: bob,
        limit: None,
        motor: LinearMotor::Off,
    };
    for (kind, inertia) in [
        (pin([0.0; 3]), 1.004),
        (hinge(None, HingeMotor::Off), 1.004),
        (rod, 1.0),
    ] {
        let mut rig = Rig::new();
        let body = rig.add(ball(0.1, bob));
        rig.join(None, body, kind);
        assert_near(
            period(&rig.watch(20.0, |rig| rig.position(body)[0]), 0.0),
            TAU * (inertia / G).sqrt() * 1.000_625,
            0.003,
        );
    }
}

#[test]
fn a_wide_swing_keeps_its_energy() {
    let mut rig = Rig::new();
    let body = rig.add(bar());
    rig.join(None, body, hinge(None, HingeMotor::Off));
    let heights = peaks(&rig.watch(20.0, |rig| rig.position(body)[1]));
    assert!(
        heights.iter().all(|height| (-0.03..0.005).contains(height)),
        "{heights:?}"
    );
}

#[test]
fn a_chain_that_is_let_go_level_holds_together_and_gains_no_energy() {
    let (mut rig, mut before) = (Rig::new(), None);
    for link in (0..20_u8).map(f32::from) {
        let body = rig.add(capsule(0.1, 0.3, [0.25 + 0.5 * link, 0.0, 0.0]).turned([0.0, 0.0, 90.0]));
        rig.join(before.replace(body), body, pin([0.5 * link, 0.0, 0.0]));
    }
    let readings = rig.watch(10.0, |rig| (gap(rig), rig.energy()));
    let (gap, energy) = (
        most(readings.iter().map(|it| it.0)),
        most(readings.iter().map(|it| it.1)),
    );
    assert!(gap < 0.022 && energy < 10.0, "{gap} m, {energy} J");
}

#[test]
fn a_hinge_keeps_its_axis_and_stops_at_its_limits() {
    for (pull, limit) in [(-G, -30.0), (G, 70.0)] {
        let mut rig = Rig::tuned(|it| it.gravity = [0.0, pull, 5.0]);
        let body = rig.add(bar());
        let joint = rig.join(None, body, hinge(Some(Span(-30.0, 70.0)), HingeMotor::Off));
        assert_near(
            most(rig.watch(3.0, |rig| position(rig, joint).to_degrees().abs())),
            f32::abs(limit),
            0.3,
        );
        assert_near(position(&rig, joint).to_degrees(), limit, 0.1);
        assert_near(rig.position(body)[2], 0.0, 0.03);
    }
}

#[test]
fn a_motor_keeps_its_speed_and_gives_no_more_than_its_cap() {
    let spin = |max_torque, seconds| {
        let mut rig = Rig::tuned(|it| (it.gravity, it.sleep.enabled) = ([0.0; 3], true));
        let body = rig.add(bar());
        rig.join(
            None,
            body,
            hinge(
                None,
                HingeMotor::Speed {
                    speed: if max_torque > 1e3 { 1.0 } else { 360.0 },
                    max_torque,
                },
            ),
        );
        rig.run(seconds);
        rig.body(body).angular_velocity[2]
    };
    assert_near(spin(1e4, 3.0).to_degrees(), 1.0, 0.01);
    assert_near(spin(900.0, 2.0), TAU, 0.02);
    assert_near(spin(20.0, 1.0), 20.0 / 13.342, 0.01);
}

#[test]
fn a_limit_holds_against_a_strong_motor() {
    let mut rig = Rig::weightless();
    let body = rig.add(bar());
    let joint = rig.join(
        None,
        body,
        hinge(
            Some(Span(0.0, 45.0)),
            HingeMotor::Speed {
                speed: 200.0,
                max_torque: 1e5,
            },
        ),
    );
    assert_near(most(rig.watch(3.0, |rig| position(rig, joint).to_degrees())), 45.0, 0.2);
}

#[test]
fn springs_and_servos_bounce_at_their_frequency_whatever_the_mass() {
    for mass in [0.01, 500.0] {
        let spring = JointKind::Spring {
            anchor: [-1.0, 0.0, 0.0],
            end: [1.0, 0.0, 0.0],
            length: Some(2.2),
            frequency: 1.5,
            damping: 0.0,
            limit: None,
        };
        let servo = hinge(
            None,
            HingeMotor::Servo {
                target: 0.2_f32.to_degrees(),
                frequency: 1.5,
                damping: 0.0,
                max_torque: 1e9,
            },
        );
        for (kind, level) in [(spring, 2.2), (servo, 0.2)] {
            let mut rig = Rig::weightless();
            let body = rig.add(bar().tweak(|it| it.mass = Some(mass)));
            let joint = rig.join(None, body, kind);
            let readings = rig.watch(6.0, |rig| position(rig, joint));
            assert_near(period(&readings, level), 1.0 / 1.5, 0.004);
            assert_near(*peaks(&readings).last().unwrap() - level, 0.2, 0.01);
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
    for (motor, end) in [
        (LinearMotor::Off, -2.0),
        (servo, 0.7),
        (
            LinearMotor::Speed {
                speed: 0.2,
                max_force: 1e3,
            },
            0.6,
        ),
        (
            LinearMotor::Speed {
                speed: 0.2,
                max_force: 30.0,
            },
            -2.0,
        ),
    ] {
        let mut rig = Rig::new();
        let body = rig.add(bar().tweak(|it| it.angular_velocity = [50.0; 3]));
        rig.join(
            None,
            body,
            JointKind::Slider {
                anchor: [0.0; 3],
                axis: [3.0, 4.0, 0.0],
                limit: Some(Span(-2.0, 1.0)),
                motor,
            },
        );
        rig.run(3.0);
        assert_near(
            distance(rig.position(body), [1.0 + 0.6 * end, 0.8 * end, 0.0]),
            0.0,
            0.015,
        );
        assert_near(rig.body(body).pose.rotation[3], 1.0, 1e-4);
    }
}

#[test]
fn a_ball_joint_keeps_to_its_swing_and_twist_limits() {
    let mut rig = Rig::tuned(|it| it.gravity = [-2.0, -G, 3.0]);
    let body = rig.add(bar());
    let kind = JointKind::Ball {
        anchor: [0.0; 3],
        axis: [1.0, 0.0, 0.0],
        swing_limit: Some(40.0),
        twist_limit: Some(Span(-10.0, 25.0)),
        motor: BallMotor::Off,
    };
    let joint = rig.join(None, body, kind);
    for (twisting, end) in [(0.3, 25.0), (-0.3, -10.0)] {
        for _ in 0..180 {
            rig.world.apply_torque(body, rig.position(body).map(|it| it * twisting));
            rig.step();
            assert!(rig.position(body)[0].acos().to_degrees() < 41.0);
        }
        assert_near(rig.position(body)[0].acos().to_degrees(), 40.0, 0.5);
        assert_near(position(&rig, joint).to_degrees(), end, 0.5);
    }
}

#[test]
fn a_ball_servo_turns_its_body_to_the_target_within_its_cap() {
    let run = |max_torque, seconds| {
        let mut rig = Rig::weightless();
        let body = rig.add(cube([0.0; 3]).tweak(|it| it.mass = Some(6.0)));
        let motor = BallMotor::Servo {
            target: [60.0, 0.0, 90.0],
            frequency: 3.0,
            damping: 1.0,
            max_torque,
        };
        rig.join(
            None,
            body,
            JointKind::Ball {
                anchor: [0.0; 3],
                axis: Z,
                swing_limit: None,
                twist_limit: None,
                motor,
            },
        );
        rig.run(seconds);
        rig.body(body)
    };
    let turned = run(1e4, 2.0).pose.rotation;
    turned
        .into_iter()
        .zip([0.35355, 0.35355, 0.61237, 0.61237])
        .for_each(|(got, right)| assert_near(got, right, 1e-3));
    assert_near(length(run(0.5, 1.0).angular_velocity), 0.5, 0.005);
}

#[test]
fn welded_bodies_move_as_one_sleep_as_one_and_do_not_collide() {
    let mut rig = Rig::tuned(|it| it.sleep.enabled = true);
    rig.add(floor());
    let [one, other] = [0.0, 0.7]
        .map(|x| rig.add(cube([x, 2.0 + 0.2 * x, 0.0]).tweak(|it| it.angular_velocity = [90.0 * x, 0.0, 0.0])));
    let joint = rig.join(
        Some(one),
        other,
        JointKind::Fixed {
            anchor: [0.35, 2.0, 0.0],
        },
    );
    assert!(most(rig.watch(5.0, gap)) < 0.01 && rig.body(one).asleep && rig.body(other).asleep);
    assert_near(distance(rig.position(one), rig.position(other)), 0.714, 0.003);
    rig.world.remove(other);
    rig.step();
    assert!(!rig.body(one).asleep && rig.world.joint(joint).is_none() && !rig.world.remove_joint(joint));
}

#[test]
fn a_rope_is_slack_until_taut_reports_its_load_and_gives_way_above_its_cap() {
    for (max_force, holds) in [(None, true), (Some(2000.0), true), (Some(80.0), false)] {
        let mut rig = Rig::new();
        let body = rig.add(ball(0.1, [0.0, -1.0, 0.0]).tweak(|it| it.mass = Some(10.0)));
        let kind = JointKind::Distance {
            anchor: [0.0; 3],
            end: [0.0, -1.0, 0.0],
            limit: Some(Span(0.0, 2.0)),
            motor: LinearMotor::Off,
        };
        let rope = with(|it: &mut Joint| (it.kind, it.max_force) = (kind, max_force));
        let rope = rig.world.add_joint(&rope, None, body, Placement::Now).unwrap();
        rig.run(0.4);
        assert_near(position(&rig, rope), 1.0 + 0.08 * G, 1e-3);
        rig.run(2.0);
        assert_eq!((position(&rig, rope) - 2.0).abs() < 0.003, holds);
        assert_near(
            rig.world.joint(rope).unwrap().force,
            if holds { 10.0 * G } else { 80.0 },
            0.5,
        );
    }
}

#[test]
fn a_grabbed_body_follows_the_hand_and_is_thrown_at_its_speed() {
    let mut rig = Rig::weightless();
    let body = rig.add(cube([0.0; 3]));
    let hand = rig.world.grab(body, [0.0; 3]).unwrap();
    for tick in 1..=60_u8 {
        assert!(rig.world.drag(hand, [f32::from(tick) * 0.1, 0.0, 0.0]));
        rig.step();
    }
    assert_near(rig.position(body)[0], 6.0, 0.4);
    assert!(rig.world.remove_joint(hand));
    rig.run(1.0);
    assert_near(rig.velocity(body)[0], 6.0, 0.5);
}

#[test]
fn a_light_chain_swings_a_thousand_times_a_links_weight_without_shaking_apart() {
    let (mut rig, mut before) = (Rig::new(), None);
    for link in 0..12_u8 {
        let (x, mass) = (0.25 * f32::from(link), if link == 11 { 1000.0 } else { 1.0 });
        let body = rig.add(
            capsule(0.02, 0.2, [x + 0.125, 0.0, 0.0])
                .turned([0.0, 0.0, 90.0])
                .tweak(|it| it.mass = Some(mass)),
        );
        rig.join(before.replace(body), body, pin([x, 0.0, 0.0]));
    }
    assert!(most(rig.watch(20.0, Rig::energy)) <= 0.0 && gap(&rig) < 0.5);
}

#[test]
fn a_planar_body_swings_on_a_hinge_as_any_other_does() {
    let [free, planar] = [false, true].map(|planar| {
        let mut rig = Rig::new();
        let body = rig.add(bar().tweak(|it| it.planar = planar));
        rig.join(None, body, hinge(None, HingeMotor::Off));
        rig.run(3.0);
        rig.position(body)
    });
    assert_near(distance(free, planar), 0.0, 1e-3);
}
