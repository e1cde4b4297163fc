use feelwright_math::{Quat, Vec3};

use crate::rig::*;

#[test]
fn free_flight_is_exact_at_any_rate() {
    for rate in [10.0, 30.0, 144.0] {
        let mut rig = Rig::new().at_rate(rate);
        let body = rig.add(ball(0.5, [0.0; 3]).moving([3.0, 10.0, 0.0]));
        rig.run(2.0);
        assert_near(rig.position(body)[0], 6.0, 1e-3);
        assert_near(rig.position(body)[1], 20.0 - 2.0 * G, 1e-3);
    }
}

#[test]
fn damping_is_exponential_at_any_rate() {
    for rate in [30.0, 120.0] {
        let mut rig = Rig::weightless().at_rate(rate);
        let body = rig.add(ball(0.5, [0.0; 3]).moving([10.0, 0.0, 0.0]).tweak(|it| {
            (it.linear_damping, it.angular_damping, it.angular_velocity) = (2.0, 1.0, [0.0, 1f32.to_degrees(), 0.0]);
        }));
        rig.run(1.0);
        assert_near(rig.velocity(body)[0], 10.0 * (-2f32).exp(), 1e-3);
        assert_near(rig.position(body)[0], 5.0 * (1.0 - (-2f32).exp()), 1e-3);
        assert_near(rig.body(body).angular_velocity[1], (-1f32).exp(), 1e-3);
    }
}

#[test]
fn a_box_spun_near_its_middle_axis_flips_and_keeps_its_energy() {
    let mut rig = Rig::weightless();
    let body = rig.add(block([0.2, 0.6, 1.2], [0.0; 3]).tweak(|it| it.angular_velocity = [5.0, 300.0, 5.0]));
    let spins = rig.watch(10.0, |rig| {
        Quat::from(rig.body(body).pose.rotation)
            .inverse()
            .rotate(rig.body(body).angular_velocity.into())
    });
    let energy = |spin: &Vec3| spin.scale(*spin).dot([1.8, 1.48, 0.4].into());
    assert!(spins.iter().any(|spin| spin.y < -5.0));
    spins
        .iter()
        .for_each(|spin| assert_near(energy(spin) / energy(&spins[0]), 1.0, 0.005));
}

#[test]
fn the_drawn_pose_runs_from_the_last_tick_to_this_one() {
    let mut rig = Rig::weightless();
    let body = rig.add(
        cube([0.0; 3])
            .moving([60.0, 0.0, 0.0])
            .tweak(|it| it.angular_velocity = [0.0, 600.0, 0.0]),
    );
    rig.step();
    let half = rig.body(body).pose_at(0.5);
    assert_near(half.position[0], 0.5, 1e-5);
    assert_near(2.0 * half.rotation[1].asin().to_degrees(), 5.0, 1e-3);
}

#[test]
fn forces_impulses_and_torques_act_on_a_given_mass() {
    let mut rig = Rig::weightless();
    let [pushed, struck, turned] =
        [0.0, 9.0, 18.0].map(|z| rig.add(cube([0.0, 0.0, z]).tweak(|it| it.mass = Some(6.0))));
    rig.world.apply_impulse(struck, [3.0, 0.0, 0.0], Some([0.0, 0.5, 9.0]));
    for _ in 0..60 {
        rig.world.apply_force(pushed, [12.0, 0.0, 0.0], None);
        rig.world.apply_torque(turned, [0.0, 2.0, 0.0]);
        rig.step();
    }
    assert_near(rig.position(pushed)[0], 1.0, 1e-4);
    rig.run(1.0);
    assert_near(rig.velocity(pushed)[0], 2.0, 1e-4);
    assert_near(rig.velocity(struck)[0], 0.5, 1e-6);
    assert_near(rig.body(struck).angular_velocity[2], -1.5, 1e-4);
    assert_near(rig.body(turned).angular_velocity[1], 2.0, 1e-3);
}

#[test]
fn planar_bodies_tumble_in_their_plane() {
    let mut rig = Rig::tuned(|it| it.gravity = [0.0, -G, 3.0]);
    rig.add(floor().turned([10.0, 0.0, 0.0]));
    let planar = |body: feelwright_physics::Body| {
        body.tweak(|it| (it.planar, it.velocity, it.angular_velocity) = (true, [0.0, 0.0, 4.0], [90.0; 3]))
    };
    let bodies = [
        cube([0.0, 1.0, 0.2]),
        ball(0.4, [0.4, 2.5, 0.3]),
        capsule(0.3, 1.0, [-0.3, 4.0, 0.0]),
    ]
    .map(|it| (it.position, rig.add(planar(it))));
    rig.run(3.0);
    for (start, body) in bodies {
        let pose = rig.body(body).pose;
        assert!(
            pose.position[2] == start[2] && pose.rotation[..2] == [0.0; 2] && (0.0..1.6).contains(&pose.position[1]),
            "{pose:?}"
        );
    }
}
