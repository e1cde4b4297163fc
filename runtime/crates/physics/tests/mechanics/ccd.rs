//! Continuous collision detection, which keeps fast bodies from tunnelling.

use feelwright_physics::Body;

use crate::support::*;

fn bullet(body: Body, velocity: [f32; 3]) -> Body {
    body.with_velocity(velocity).with_ccd(true)
}

#[test]
fn a_bullet_leaves_a_thin_wall_at_restitution_times_its_speed_wherever_in_a_tick_it_arrives() {
    let mut sim = Simulation::without_gravity();
    sim.add(cuboid([0.02, 50.0, 50.0], [0.0; 3]).fixed());

    // A bullet covers 5 m in a tick, and twelve staggered starts spread the arrivals across it.
    let mut bullets = Vec::new();
    for index in 0..12_u8 {
        let start = [-10.0 - 0.43 * f32::from(index), 0.0, f32::from(index) - 6.0];
        let body = match index % 4 {
            0 => ball(0.025, start),
            1 => cuboid([0.05; 3], start),
            2 => capsule(0.02, 0.1, start),
            _ => hull_cuboid([0.05; 3], start),
        };
        bullets.push(sim.add_with_material(bullet(body, [300.0, 0.0, 0.0]), &bouncy(0.5)));
    }

    sim.run(0.2);

    for bullet in bullets {
        assert_near(sim.velocity(bullet)[0], -150.0, 1.5);
    }
}

#[test]
fn two_bullets_meet_and_two_that_only_pass_close_do_not() {
    // Head on, the right bullet bounces back. With 3 cm between their surfaces, it carries on.
    for (offset, expected_velocity) in [(0.0, 100.0), (0.13, -100.0)] {
        let mut sim = Simulation::without_gravity();
        sim.add_with_material(bullet(ball(0.05, [-1.0, 0.0, 0.0]), [100.0, 0.0, 0.0]), &bouncy(1.0));
        let right = sim.add_with_material(bullet(ball(0.05, [1.0, offset, 0.0]), [-100.0, 0.0, 0.0]), &bouncy(1.0));

        sim.run(0.2);

        let x = sim.position(right)[0];
        assert_near(sim.velocity(right)[0], expected_velocity, 0.5);
        assert!(
            x * expected_velocity > 0.0,
            "with an offset of {offset} m, it ends on the wrong side, at x = {x}"
        );
    }
}

/// What became of a ball that was fired inside a room.
struct Ricochet {
    /// The furthest that it got from the centre along any axis. The walls are at 1 m.
    furthest: f32,
    final_speed: f32,
}

fn ricochet_in_a_room(ccd: bool) -> Ricochet {
    // Six walls, each 2 cm thick, enclose a 2 m cube.
    let mut sim = Simulation::without_gravity();
    for axis in 0..3 {
        for side in [-1.0, 1.0] {
            let mut size = [2.1; 3];
            size[axis] = 0.02;
            let mut position = [0.0; 3];
            position[axis] = side;
            sim.add(cuboid(size, position).fixed());
        }
    }

    let mut lossless = bouncy(1.0);
    lossless.kinetic_friction = 0.0;
    let body = ball(0.03, [0.0; 3]).with_velocity([250.0, 170.0, -90.0]).with_ccd(ccd);
    let body = sim.add_with_material(body, &lossless);

    let distances = sim.record(5.0, |sim| maximum(sim.position(body).map(f32::abs)));
    Ricochet {
        furthest: maximum(distances),
        final_speed: length(sim.velocity(body)),
    }
}

#[test]
fn only_continuous_collision_keeps_a_ricochet_in_a_small_room() {
    let without_ccd = ricochet_in_a_room(false);
    let with_ccd = ricochet_in_a_room(true);

    assert!(
        without_ccd.furthest > 1.0,
        "without CCD it got only {} m out",
        without_ccd.furthest
    );
    assert!(with_ccd.furthest < 1.0, "with CCD it got {} m out", with_ccd.furthest);
    assert!(
        with_ccd.final_speed > 250.0,
        "with CCD it slowed to {} m/s",
        with_ccd.final_speed
    );
}

#[test]
fn a_pebble_that_is_struck_is_not_driven_through_a_moving_wall() {
    // The pebble starts the tick at rest, so nothing predicts that it will reach the wall.
    let mut sim = Simulation::without_gravity();
    let wall = cuboid([0.02, 5.0, 5.0], [0.6, 0.0, 0.0]);
    let wall = sim.add(wall.with_velocity([-1.0, 0.0, 0.0]).with_mass(1e4));
    let pebble = sim.add_with_material(ball(0.05, [0.0; 3]).with_ccd(true), &bouncy(1.0));
    sim.add_with_material(bullet(ball(0.05, [-0.5, 0.0, 0.0]), [200.0, 0.0, 0.0]), &bouncy(1.0));

    let past_wall = maximum(sim.record(0.3, |sim| sim.position(pebble)[0] - sim.position(wall)[0]));

    assert!(past_wall < 0.0, "the pebble got {past_wall} m past the wall");
}

#[test]
fn continuous_collision_changes_nothing_for_a_body_that_slides_along_the_ground() {
    let final_position = |ccd| {
        let mut sim = Simulation::new();
        sim.add(floor());
        let body = sim.add(
            cuboid([0.2; 3], [0.0, 0.1, 0.0])
                .with_velocity([40.0, 0.0, 0.0])
                .with_ccd(ccd),
        );
        sim.run(1.0);
        sim.position(body)
    };

    assert_eq!(final_position(false), final_position(true));
}
