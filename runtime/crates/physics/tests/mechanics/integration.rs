//! The motion of a single body under gravity, damping, forces and its own spin.

use feelwright_math::{Quat, Vec3};

use crate::support::*;

#[test]
fn free_flight_is_exact_at_any_tick_rate() {
    for tick_rate in [10.0, 30.0, 144.0] {
        let mut sim = Simulation::new().at_tick_rate(tick_rate);
        let body = sim.add(ball(0.5, [0.0; 3]).with_velocity([3.0, 10.0, 0.0]));

        sim.run(2.0);

        // The position is v t − g t² / 2.
        assert_near(sim.position(body)[0], 6.0, 1e-3);
        assert_near(sim.position(body)[1], 20.0 - 2.0 * GRAVITY, 1e-3);
    }
}

#[test]
fn damping_is_exponential_at_any_tick_rate() {
    for tick_rate in [30.0, 120.0] {
        let mut sim = Simulation::without_gravity().at_tick_rate(tick_rate);
        let mut body = ball(0.5, [0.0; 3]);
        body.velocity = [10.0, 0.0, 0.0];
        body.angular_velocity = [0.0, 1_f32.to_degrees(), 0.0];
        body.linear_damping = 2.0;
        body.angular_damping = 1.0;
        let body = sim.add(body);

        sim.run(1.0);

        // With damping c, the speed is v exp(−c t) and the distance is v (1 − exp(−c t)) / c.
        assert_near(sim.velocity(body)[0], 10.0 * (-2_f32).exp(), 1e-3);
        assert_near(sim.position(body)[0], 5.0 * (1.0 - (-2_f32).exp()), 1e-3);
        assert_near(sim.body(body).angular_velocity[1], (-1_f32).exp(), 1e-3);
    }
}

#[test]
fn a_box_spun_near_its_intermediate_axis_flips_and_keeps_its_energy() {
    let mut sim = Simulation::without_gravity();
    let body = sim.add(cuboid([0.2, 0.6, 1.2], [0.0; 3]).with_spin([5.0, 300.0, 5.0]));

    let local_spins = sim.record(10.0, |sim| {
        let status = sim.body(body);
        Quat::from(status.pose.rotation)
            .inverse()
            .rotate(status.angular_velocity.into())
    });

    // It starts at 5.2 rad/s about its own Y, and a flip reverses that.
    let fastest_reversed = maximum(local_spins.iter().map(|spin| -spin.y));
    assert!(
        fastest_reversed > 5.0,
        "the spin reverses only to {fastest_reversed} rad/s"
    );

    // The energy is proportional to Σ I ω², and each moment I to the sum of the squares of the other two sides.
    let moments = Vec3::from([1.8, 1.48, 0.4]);
    let energy = |spin: Vec3| spin.scale(spin).dot(moments);
    for &spin in &local_spins {
        assert_near(energy(spin) / energy(local_spins[0]), 1.0, 0.005);
    }
}

#[test]
fn the_drawn_pose_is_interpolated_from_the_last_tick_to_this_one() {
    // The cube moves 1 m and turns 10° in a tick.
    let mut sim = Simulation::without_gravity();
    let body = sim.add(
        cube([0.0; 3])
            .with_velocity([60.0, 0.0, 0.0])
            .with_spin([0.0, 600.0, 0.0]),
    );

    sim.step();
    let halfway = sim.body(body).pose_at(0.5);

    let degrees_turned = 2.0 * halfway.rotation[1].asin().to_degrees();
    assert_near(halfway.position[0], 0.5, 1e-5);
    assert_near(degrees_turned, 5.0, 1e-3);
}

#[test]
fn forces_impulses_and_torques_act_on_a_given_mass() {
    // A 1 m cube of 6 kg has a moment of inertia of 1 kg·m².
    let mut sim = Simulation::without_gravity();
    let pushed = sim.add(cube([0.0, 0.0, 0.0]).with_mass(6.0));
    let struck = sim.add(cube([0.0, 0.0, 9.0]).with_mass(6.0));
    let turned = sim.add(cube([0.0, 0.0, 18.0]).with_mass(6.0));

    // Strike one cube 0.5 m above its centre, and push and turn the others for a second.
    sim.world.apply_impulse(struck, [3.0, 0.0, 0.0], Some([0.0, 0.5, 9.0]));
    for _ in 0..60 {
        sim.world.apply_force(pushed, [12.0, 0.0, 0.0], None);
        sim.world.apply_torque(turned, [0.0, 2.0, 0.0]);
        sim.step();
    }
    assert_near(sim.position(pushed)[0], 1.0, 1e-4);

    // A force lasts for one tick only, so another second changes no velocity.
    sim.run(1.0);
    assert_near(sim.velocity(pushed)[0], 2.0, 1e-4);
    assert_near(sim.velocity(struck)[0], 0.5, 1e-6);
    assert_near(sim.body(struck).angular_velocity[2], -1.5, 1e-4);
    assert_near(sim.body(turned).angular_velocity[1], 2.0, 1e-3);
}

#[test]
fn planar_bodies_tumble_in_their_plane() {
    // Gravity, the floor's slope and the starting motion all try to take the bodies out of the plane.
    let mut sim = Simulation::with_solver(|solver| solver.gravity = [0.0, -GRAVITY, 3.0]);
    sim.add(floor().with_rotation([10.0, 0.0, 0.0]));
    let bodies = [
        cube([0.0, 1.0, 0.2]),
        ball(0.4, [0.4, 2.5, 0.3]),
        capsule(0.3, 1.0, [-0.3, 4.0, 0.0]),
    ];
    let mut handles = Vec::new();
    for body in &bodies {
        let planar = body.clone().with(|body| body.planar = true);
        handles.push(sim.add(planar.with_velocity([0.0, 0.0, 4.0]).with_spin([90.0; 3])));
    }

    sim.run(3.0);

    for (body, handle) in bodies.iter().zip(handles) {
        let pose = sim.body(handle).pose;
        assert_eq!(pose.position[2], body.position[2], "it moved along Z");
        assert_eq!(pose.rotation[..2], [0.0; 2], "it turned about X or Y");
        assert!(
            (0.0..1.6).contains(&pose.position[1]),
            "it has not come down on the floor: {pose:?}"
        );
    }
}
