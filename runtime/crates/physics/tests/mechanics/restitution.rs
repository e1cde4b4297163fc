//! Bounces. A body with restitution e leaves at e times its approach speed, and so rises to e² of its drop.

use feelwright_physics::{Combine, Event};

use crate::support::*;

#[test]
fn a_ball_rebounds_to_restitution_squared_at_any_tick_rate() {
    for restitution in [0.3, 0.6, 0.95] {
        for tick_rate in [30.0, 60.0, 144.0] {
            let mut sim = Simulation::new().at_tick_rate(tick_rate);
            sim.add(floor());
            let body = sim.add_with_material(ball(0.25, [0.0, 2.25, 0.0]), &bouncy(restitution));

            let heights = sim.record_bounce_heights(1.6, body, 0.25);

            assert_near(heights[0], restitution * restitution * 2.0, 0.002);
        }
    }
}

#[test]
fn a_perfect_ball_neither_gains_nor_loses_height() {
    let mut sim = Simulation::new();
    sim.add(floor());
    let body = sim.add_with_material(ball(0.25, [0.0, 2.25, 0.0]), &bouncy(1.0));

    let heights = sim.record_bounce_heights(26.0, body, 0.25);

    assert_eq!(heights.len(), 20);
    for height in heights {
        assert_near(height, 2.0, 0.005);
    }
}

#[test]
fn a_flat_crate_rebounds_like_a_ball_and_stays_flat() {
    let mut sim = Simulation::new();
    sim.add_with_material(floor(), &bouncy(0.3));
    let body = sim.add_with_material(cube([0.0, 2.5, 0.0]), &bouncy(0.6));

    let heights = sim.record_bounce_heights(1.2, body, 0.5);

    // The larger restitution applies: 0.6² of 2 m.
    assert_near(heights[0], 0.72, 0.003);
    assert_vector_near(sim.body(body).angular_velocity, [0.0; 3], 0.01);
}

#[test]
fn a_ball_rebounds_from_a_light_resting_crate_as_from_the_ground() {
    let mut sim = Simulation::new();
    sim.add_floor_and_stack(1);
    let body = sim.add_with_material(ball(0.5, [0.0, 3.5, 0.0]), &bouncy(0.8));

    let heights = sim.record_bounce_heights(1.5, body, 1.5);

    // The ball rises to 0.8² of 2 m.
    assert_near(heights[0], 1.28, 0.02);
}

#[test]
fn a_head_on_impact_keeps_momentum() {
    let mut sim = Simulation::without_gravity();
    let light = sim.add_with_material(ball(0.5, [-2.0, 0.0, 0.0]).with_velocity([3.0, 0.0, 0.0]), &bouncy(0.5));
    let heavy = sim.add_with_material(ball(0.5, [0.0; 3]), &dense(50_000.0));

    sim.run(1.0);

    // With a mass ratio k = 50, the speeds afterwards are v (1 + e) / (1 + k) and v (1 − e k) / (1 + k).
    assert_near(sim.velocity(heavy)[0], 3.0 * 1.5 / 51.0, 1e-4);
    assert_near(sim.velocity(light)[0], 3.0 * (1.0 - 25.0) / 51.0, 1e-4);
}

#[test]
fn an_impact_passes_down_a_row_of_balls_as_in_newtons_cradle() {
    let mut sim = Simulation::without_gravity();
    let striker = sim.add_with_material(ball(0.5, [-2.0, 0.0, 0.0]).with_velocity([2.0, 0.0, 0.0]), &bouncy(1.0));
    let mut row = Vec::new();
    for x in [0.0, 1.0, 2.0, 3.0] {
        row.push(sim.add_with_material(ball(0.5, [x, 0.0, 0.0]), &bouncy(1.0)));
    }

    sim.run(1.0);

    for body in [striker, row[0], row[1], row[2]] {
        assert_near(sim.velocity(body)[0], 0.0, 0.01);
    }
    assert_near(sim.velocity(row[3])[0], 2.0, 0.01);
}

#[test]
fn a_bounce_reports_one_beginning_with_its_impulse_and_one_end() {
    let mut sim = Simulation::without_gravity();
    let ground = sim.add(floor());
    let body = sim.add_with_material(cube([2.0, 1.0, 0.0]).with_velocity([0.0, -4.0, 0.0]), &bouncy(0.5));

    let events = sim.record_events(1.0);

    let [Event::ContactBegin(begin), Event::ContactEnd(end)] = events[..] else {
        panic!("expected a beginning and an end, got {events:?}")
    };
    assert_eq!(begin.bodies, [ground, body]);
    assert_eq!(end.bodies, [ground, body]);
    assert_eq!(begin.normal, [0.0, 1.0, 0.0]);
    assert_vector_near(begin.point, [2.0, 0.0, 0.0], 1e-3);
    // The impulse takes 1,000 kg from 4 m/s downwards to 2 m/s upwards.
    assert_near(begin.impulse, 6000.0, 1.0);
}

#[test]
fn each_combining_rule_gives_its_own_rebound() {
    for (rule, combined) in [
        (Combine::Maximum, 0.9),
        (Combine::Minimum, 0.4),
        (Combine::Average, 0.65),
        (Combine::GeometricMean, 0.6),
        (Combine::Multiply, 0.36),
    ] {
        let mut sim = Simulation::with_solver(|solver| solver.restitution_rule = rule);
        sim.add_with_material(floor(), &bouncy(0.4));
        let body = sim.add_with_material(ball(0.25, [0.0, 2.25, 0.0]), &bouncy(0.9));

        let heights = sim.record_bounce_heights(1.5, body, 0.25);

        assert_near(heights[0], 2.0 * combined * combined, 0.01);
    }
}

#[test]
fn simultaneous_impacts_of_perfectly_bouncy_bodies_never_add_energy() {
    // Balls and cubes alternate in a 3 × 3 × 3 grid, 1 cm apart. All rush inwards, a little unevenly.
    let mut sim = Simulation::without_gravity();
    for index in 0..27_u8 {
        let cell = [index % 3, index / 3 % 3, index / 9];
        let position = cell.map(|coordinate| f32::from(coordinate) * 1.01 - 1.01);
        let velocity = position.map(|coordinate| -4.0 * coordinate + 0.1 * f32::from(index));
        let body = if index % 2 == 0 {
            ball(0.5, position)
        } else {
            cube(position)
        };
        sim.add_with_material(body.with_velocity(velocity), &bouncy(1.0));
    }
    let start = sim.energy();

    let highest = maximum(sim.record(1.0, Simulation::energy));

    assert!(
        highest <= start * 1.001,
        "the energy rose from {start} J to {highest} J"
    );
}
