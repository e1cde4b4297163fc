//! Static friction, kinetic friction and rolling resistance.

use feelwright_physics::Material;

use crate::support::*;

const SLOPE_DEGREES: f32 = 30.0;

/// How far a flat box slides down the slope in two seconds, from a starting speed down it.
fn distance_down_slope(material: &Material, start_speed: f32) -> f32 {
    slide(material, start_speed, 0.2, 2.0)
}

/// How far a box of some height slides down the slope in some time.
fn slide(material: &Material, start_speed: f32, height: f32, seconds: f32) -> f32 {
    // The slope passes through the origin and falls towards -X.
    let (sin, cos) = SLOPE_DEGREES.to_radians().sin_cos();
    let tilt = [0.0, 0.0, SLOPE_DEGREES];
    let slope = floor()
        .with_rotation(tilt)
        .with(|body| body.position = [0.5 * sin, -0.5 * cos, 0.0]);
    let slider = cuboid([1.0, height, 1.0], [-0.5 * height * sin, 0.5 * height * cos, 0.0])
        .with_rotation(tilt)
        .with_velocity([-start_speed * cos, -start_speed * sin, 0.0]);

    let mut sim = Simulation::new();
    sim.add_with_material(slope, material);
    let slider = sim.add_with_material(slider, material);
    sim.run(seconds);

    let [x, y, _] = sim.position(slider);
    -(x * cos + y * sin)
}

#[test]
fn static_friction_holds_and_kinetic_friction_takes_over_once_pushed() {
    // Sliding, the box accelerates at a = g (sin θ − μ cos θ), and so covers 2 v + 2 a in two seconds.
    let (sin, cos) = SLOPE_DEGREES.to_radians().sin_cos();
    let acceleration = |kinetic_friction: f32| GRAVITY * (sin - kinetic_friction * cos);

    // The slope's tangent is 0.58, so a static friction of 0.7 holds the box until it is pushed.
    let grippy = with_friction(0.7, 0.4);
    assert_near(distance_down_slope(&grippy, 0.0), 0.0, 0.001);
    assert_near(distance_down_slope(&grippy, 1.0), 2.0 + 2.0 * acceleration(0.4), 0.03);

    // A static friction of 0.5 does not hold it.
    let slippery = with_friction(0.5, 0.5);
    assert_near(distance_down_slope(&slippery, 0.0), 2.0 * acceleration(0.5), 0.02);
}

#[test]
fn a_skid_is_as_long_and_as_straight_on_any_heading() {
    for heading in [0.0_f32, 30.0, 45.0, 200.0] {
        let (sin, cos) = heading.to_radians().sin_cos();
        let mut sim = Simulation::new();
        sim.add(floor());
        let body = sim.add(cuboid([2.0, 0.4, 0.6], [0.0, 0.2, 0.0]).with_velocity([5.0 * cos, 0.0, 5.0 * sin]));

        sim.run(2.0);

        // The skid is v² / (2 μ g) long, with μ = 0.5.
        let skid = 25.0 / GRAVITY;
        let [x, _, z] = sim.position(body);
        assert_vector_near([x, 0.0, z], [skid * cos, 0.0, skid * sin], 0.04);
    }
}

#[test]
fn a_sliding_ball_ends_up_rolling_at_five_sevenths_of_its_speed() {
    let mut sim = Simulation::new();
    sim.add(floor());
    let body = sim.add(ball(0.5, [0.0, 0.5, 0.0]).with_velocity([7.0, 0.0, 0.0]));

    sim.run(2.0);

    assert_near(sim.velocity(body)[0], 5.0, 0.01);
    assert_near(sim.position(body)[1], 0.5, 0.001);
}

#[test]
fn rolling_resistance_slows_a_ball() {
    // The ball starts out rolling without slipping: 6 rad/s at a radius of 0.5 m is 3 m/s.
    let mut sim = Simulation::new();
    sim.add(floor());
    let body = ball(0.5, [0.0, 0.5, 0.0])
        .with_velocity([3.0, 0.0, 0.0])
        .with_spin([0.0, 0.0, -6_f32.to_degrees()]);
    let body = sim.add_with_material(body, &with_rolling_resistance(0.1));

    sim.run(6.0);

    // A solid ball with rolling resistance c slows at a = 5/7 c g, and stops after v² / 2a.
    let deceleration = 0.1 * GRAVITY * 5.0 / 7.0;
    assert_near(sim.position(body)[0], 9.0 / (2.0 * deceleration), 0.1);
}

#[test]
fn rolling_resistance_is_the_tangent_of_the_steepest_slope_that_holds_a_ball() {
    // Tilting gravity has the same effect as tilting the floor.
    let distance_rolled = |slope_tangent: f32| {
        let mut sim = Simulation::with_solver(|solver| solver.gravity[0] = slope_tangent * GRAVITY);
        sim.add(floor());
        let body = sim.add_with_material(ball(0.5, [0.0, 0.5, 0.0]), &with_rolling_resistance(0.1));
        sim.run(5.0);
        sim.position(body)[0]
    };

    let on_gentler = distance_rolled(0.095);
    let on_steeper = distance_rolled(0.11);

    assert!(on_gentler < 0.005, "it rolled {on_gentler} m on the gentler slope");
    assert!(on_steeper > 0.5, "it rolled only {on_steeper} m on the steeper slope");
}

#[test]
fn a_box_that_breaks_away_has_kinetic_friction_from_the_start() {
    let (sin, cos) = SLOPE_DEGREES.to_radians().sin_cos();
    for (static_friction, kinetic_friction) in [(0.56, 0.2), (0.5, 0.3), (0.55, 0.5)] {
        let material = with_friction(static_friction, kinetic_friction);
        let expected = GRAVITY * (sin - kinetic_friction * cos) * 0.5 * 0.5 / 2.0;
        assert_near(slide(&material, 0.0, 0.2, 0.5), expected, 0.03 * expected);
    }
}

#[test]
fn static_friction_that_barely_suffices_holds_a_box_of_any_height() {
    for height in [0.1, 0.5, 1.0] {
        assert_near(slide(&with_friction(0.6, 0.1), 0.0, height, 1.0), 0.0, 0.002);
    }
}

#[test]
fn a_box_that_spins_on_the_spot_has_kinetic_friction() {
    let spin_left = |static_friction: f32| {
        let material = with_friction(static_friction, 0.2);
        let mut sim = Simulation::new();
        sim.add_with_material(floor(), &material);
        let body = sim.add_with_material(cube([0.0, 0.5, 0.0]).with_spin([0.0, 600.0, 0.0]), &material);
        sim.run(0.3);
        sim.body(body).angular_velocity[1]
    };

    assert_near(spin_left(0.9), spin_left(0.2), 0.01);
}

#[test]
fn a_stack_that_static_friction_can_hold_does_not_break_away_as_it_settles() {
    // Each case has a number of boxes, the tangent of the slope, and the gap under the lowest box.
    for (count, tangent, gap) in [
        (3, 0.55, 0.0),
        (4, 0.4, 0.0),
        (1, 0.58, 1e-4),
        (2, 0.5, 0.0),
        (4, 0.5, 0.0),
    ] {
        let material = with_friction(0.6, 0.3);
        let down = GRAVITY / f32::hypot(1.0, tangent);
        let mut sim = Simulation::with_solver(|solver| solver.gravity = [tangent * down, -down, 0.0]);
        let mut top = sim.add_with_material(floor(), &material);
        for level in 0..count {
            let position = [0.0, gap + 0.1 + 0.2 * level as f32, 0.0];
            top = sim.add_with_material(cuboid([1.0, 0.2, 1.0], position), &material);
        }

        sim.run(0.5);

        let slid = sim.position(top)[0];
        assert!(slid < 0.01, "{count} boxes slid {slid} m on a slope of {tangent}");
    }
}

#[test]
fn a_box_lets_go_within_a_twentieth_of_a_degree_of_the_friction_angle() {
    let speed_on_slope = |degrees: f32, height: f32, density: f32| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let mut sim = Simulation::with_solver(|solver| solver.gravity = [sin * GRAVITY, -cos * GRAVITY, 0.0]);
        let mut material = with_friction(0.6, 0.45);
        material.density = density;
        sim.add_with_material(floor(), &material);
        let slider = sim.add_with_material(cuboid([1.0, height, 1.0], [0.0, height / 2.0, 0.0]), &material);
        sim.run(0.4);
        sim.velocity(slider)[0]
    };

    // The friction angle is atan(0.6) = 30.96°.
    for (height, density) in [(0.05, 500.0), (0.05, 1000.0), (0.2, 1000.0)] {
        for degrees in [30.88, 30.9, 30.92, 30.94, 30.95] {
            assert_near(speed_on_slope(degrees, height, density), 0.0, 1e-3);
        }
        let speed = speed_on_slope(31.0, height, density);
        assert!(speed > 0.4, "a box of {height} m slides at only {speed} m/s");
    }
}
