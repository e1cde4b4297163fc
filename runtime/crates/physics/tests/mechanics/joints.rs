//! Joints without motors: what they hold, where their limits stop them, and the energy that they keep.

use std::f32::consts::TAU;

use feelwright_params::Span;
use feelwright_physics::{BallMotor, HingeMotor, Joint, JointKind, LinearMotor, Placement};

use crate::support::*;

/// A ball joint with no limit and no motor.
fn free_ball_joint(anchor: [f32; 3]) -> JointKind {
    JointKind::Ball {
        anchor,
        axis: [0.0, -1.0, 0.0],
        swing_limit: None,
        twist_limit: None,
        motor: BallMotor::Off,
    }
}

/// The furthest that any joint's two anchors have come apart, in metres.
fn widest_joint_gap(sim: &Simulation) -> f32 {
    maximum(
        sim.world
            .joints()
            .map(|joint| distance(joint.anchors[0], joint.anchors[1])),
    )
}

#[test]
fn a_pendulum_has_its_period_on_a_ball_joint_a_hinge_and_a_rod() {
    // The bob hangs 1 m from the origin, and starts 0.1 rad out.
    let bob = [0.1_f32.sin(), -0.1_f32.cos(), 0.0];
    let rod = JointKind::Distance {
        anchor: [0.0; 3],
        end: bob,
        limit: None,
        motor: LinearMotor::Off,
    };

    // A bob that turns as it swings adds 2/5 r² to the moment of inertia of each kilogram. A rod does not turn it.
    for (kind, inertia_per_kilogram) in [
        (free_ball_joint([0.0; 3]), 1.004),
        (hinge(None, HingeMotor::Off), 1.004),
        (rod, 1.0),
    ] {
        let mut sim = Simulation::new();
        let body = sim.add(ball(0.1, bob));
        sim.add_joint(None, body, kind);

        let offsets = sim.record(20.0, |sim| sim.position(body)[0]);

        // The period is 2π √(I / m g L), lengthened by 1 + θ² / 16 for an amplitude θ.
        let expected = TAU * (inertia_per_kilogram / GRAVITY).sqrt() * 1.000_625;
        assert_near(period(&offsets, 0.0), expected, 0.003);
    }
}

#[test]
fn a_wide_swing_keeps_its_energy() {
    let mut sim = Simulation::new();
    let body = sim.add(bar());
    sim.add_joint(None, body, hinge(None, HingeMotor::Off));

    let heights = sim.record(20.0, |sim| sim.position(body)[1]);

    // The bar starts level, and every swing brings it back nearly level.
    for peak in peaks(&heights) {
        assert!((-0.03..0.005).contains(&peak), "a swing peaks at {peak} m");
    }
}

#[test]
fn a_chain_that_is_let_go_level_holds_together_and_gains_no_energy() {
    // The chain starts at rest at y = 0, so its energy starts at zero.
    let mut sim = Simulation::new();
    let mut previous = None;
    for index in 0..20_u8 {
        let start_x = 0.5 * f32::from(index);
        let link = sim.add(capsule(0.1, 0.3, [0.25 + start_x, 0.0, 0.0]).with_rotation([0.0, 0.0, 90.0]));
        sim.add_joint(previous, link, free_ball_joint([start_x, 0.0, 0.0]));
        previous = Some(link);
    }

    for tick in 0..600 {
        sim.step();

        let gap = widest_joint_gap(&sim);
        let energy = sim.energy();
        assert!(gap < 0.022, "a joint opens by {gap} m at tick {tick}");
        assert!(energy < 10.0, "the chain has gained {energy} J at tick {tick}");
    }
}

#[test]
fn a_light_chain_swings_a_thousand_times_a_links_weight_without_shaking_apart() {
    // The chain starts at rest at y = 0, so its energy starts at zero.
    let mut sim = Simulation::new();
    let mut previous = None;
    for index in 0..12_u8 {
        let start_x = 0.25 * f32::from(index);
        let mass = if index == 11 { 1000.0 } else { 1.0 };
        let link = capsule(0.02, 0.2, [start_x + 0.125, 0.0, 0.0]).with_rotation([0.0, 0.0, 90.0]);
        let link = sim.add(link.with_mass(mass));
        sim.add_joint(previous, link, free_ball_joint([start_x, 0.0, 0.0]));
        previous = Some(link);
    }

    let highest_energy = maximum(sim.record(20.0, Simulation::energy));

    let gap = widest_joint_gap(&sim);
    assert!(highest_energy <= 0.0, "the chain gained {highest_energy} J");
    assert!(gap < 0.5, "a joint is open by {gap} m");
}

#[test]
fn a_hinge_keeps_its_axis_and_stops_at_its_limits() {
    for (gravity_y, limit) in [(-GRAVITY, -30.0_f32), (GRAVITY, 70.0)] {
        // Gravity also pulls along the hinge's axis, to try to bend it.
        let mut sim = Simulation::with_solver(|solver| solver.gravity = [0.0, gravity_y, 5.0]);
        let body = sim.add(bar());
        let joint = sim.add_joint(None, body, hinge(Some(Span(-30.0, 70.0)), HingeMotor::Off));

        let widest_angle = maximum(sim.record(3.0, |sim| sim.joint_position(joint).to_degrees().abs()));

        assert_near(widest_angle, limit.abs(), 0.3);
        assert_near(sim.joint_position(joint).to_degrees(), limit, 0.1);
        assert_near(sim.position(body)[2], 0.0, 0.03);
    }
}

#[test]
fn a_planar_body_swings_on_a_hinge_as_any_other_does() {
    let final_position = |planar| {
        let mut sim = Simulation::new();
        let body = sim.add(bar().with(|body| body.planar = planar));
        sim.add_joint(None, body, hinge(None, HingeMotor::Off));
        sim.run(3.0);
        sim.position(body)
    };

    assert_vector_near(final_position(true), final_position(false), 1e-3);
}

#[test]
fn a_ball_joint_keeps_to_its_swing_and_twist_limits() {
    let mut sim = Simulation::with_solver(|solver| solver.gravity = [-2.0, -GRAVITY, 3.0]);
    let body = sim.add(bar());
    let kind = JointKind::Ball {
        anchor: [0.0; 3],
        axis: [1.0, 0.0, 0.0],
        swing_limit: Some(40.0),
        twist_limit: Some(Span(-10.0, 25.0)),
        motor: BallMotor::Off,
    };
    let joint = sim.add_joint(None, body, kind);
    // The bar's centre is 1 m from the anchor, so its position is also the bar's direction.
    let swing_degrees = |sim: &Simulation| sim.position(body)[0].acos().to_degrees();

    // Gravity holds the bar against its cone, while a torque along it twists it one way and then the other.
    for (torque, twist_limit) in [(0.3, 25.0), (-0.3, -10.0)] {
        for _ in 0..180 {
            let direction = sim.position(body);
            sim.world
                .apply_torque(body, direction.map(|component| component * torque));
            sim.step();

            let swing = swing_degrees(&sim);
            assert!(swing < 41.0, "the bar swung to {swing}°");
        }

        assert_near(swing_degrees(&sim), 40.0, 0.5);
        assert_near(sim.joint_position(joint).to_degrees(), twist_limit, 0.5);
    }
}

#[test]
fn welded_bodies_move_as_one_sleep_as_one_and_do_not_collide() {
    // The cubes overlap, and only the second starts out spinning.
    let mut sim = Simulation::with_sleep();
    sim.add(floor());
    let first = sim.add(cube([0.0, 2.0, 0.0]));
    let second = sim.add(cube([0.7, 2.14, 0.0]).with_spin([63.0, 0.0, 0.0]));
    let weld = sim.add_joint(
        Some(first),
        second,
        JointKind::Fixed {
            anchor: [0.35, 2.0, 0.0],
        },
    );

    // They land and fall asleep as far apart as they began.
    let gap = maximum(sim.record(5.0, widest_joint_gap));
    assert!(gap < 0.01, "the weld opened by {gap} m");
    assert!(sim.body(first).asleep);
    assert!(sim.body(second).asleep);
    assert_near(distance(sim.position(first), sim.position(second)), 0.714, 0.003);

    // Removing one cube takes the weld with it, and wakes the other.
    sim.world.remove(second);
    sim.step();
    assert!(!sim.body(first).asleep);
    assert!(sim.world.joint(weld).is_none());
    assert!(!sim.world.remove_joint(weld));
}

#[test]
fn a_rope_is_slack_until_taut_reports_its_load_and_gives_way_above_its_cap() {
    let weight = 10.0 * GRAVITY;
    for (max_force, should_hold) in [(None, true), (Some(2000.0), true), (Some(80.0), false)] {
        // A 10 kg ball starts 1 m below the anchor of a 2 m rope.
        let mut sim = Simulation::new();
        let body = sim.add(ball(0.1, [0.0, -1.0, 0.0]).with_mass(10.0));
        let rope = default_with::<Joint>(|joint| {
            joint.kind = JointKind::Distance {
                anchor: [0.0; 3],
                end: [0.0, -1.0, 0.0],
                limit: Some(Span(0.0, 2.0)),
                motor: LinearMotor::Off,
            };
            joint.max_force = max_force;
        });
        let rope = sim.world.add_joint(&rope, None, body, Placement::Now).unwrap();

        // While the rope is slack the ball falls freely, by g t² / 2.
        sim.run(0.4);
        assert_near(sim.joint_position(rope), 1.0 + 0.08 * GRAVITY, 1e-3);

        // Once taut, the rope bears the ball's weight, or as much of it as its cap allows.
        sim.run(2.0);
        let length = sim.joint_position(rope);
        let holds = (length - 2.0).abs() < 0.003;
        assert_eq!(
            holds, should_hold,
            "with a cap of {max_force:?} N, the rope is {length} m long"
        );
        let expected_force = if should_hold { weight } else { 80.0 };
        assert_near(sim.world.joint(rope).unwrap().force, expected_force, 0.5);
    }
}

#[test]
fn a_grabbed_body_follows_the_hand_and_is_thrown_at_its_speed() {
    let mut sim = Simulation::without_gravity();
    let body = sim.add(cube([0.0; 3]));
    let hand = sim.world.grab(body, [0.0; 3]).unwrap();

    // Drag at 6 m/s for a second.
    for tick in 1..=60_u8 {
        assert!(sim.world.drag(hand, [f32::from(tick) * 0.1, 0.0, 0.0]));
        sim.step();
    }
    assert_near(sim.position(body)[0], 6.0, 0.4);

    // Let go.
    assert!(sim.world.remove_joint(hand));
    sim.run(1.0);
    assert_near(sim.velocity(body)[0], 6.0, 0.5);
}
