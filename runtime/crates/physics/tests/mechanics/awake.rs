//! What an awake island says keeps it awake.

use feelwright_physics::{AwakeCause, AwakeIsland, BodyHandle, BodyKind, HingeMotor};

use crate::support::*;

fn island(sim: &Simulation, body: BodyHandle) -> Option<AwakeIsland> {
    sim.world.awake_island(body, 1.0 / DEFAULT_TICK_RATE)
}

fn cause(sim: &Simulation, body: BodyHandle) -> Option<AwakeCause> {
    island(sim, body).map(|island| island.cause)
}

#[test]
fn sleep_is_off() {
    let mut sim = Simulation::new();
    let top = sim.add_floor_and_stack(2);
    sim.run(2.0);

    assert_eq!(cause(&sim, top), Some(AwakeCause::SleepOff));
}

#[test]
fn the_fastest_body_of_the_island_is_named_and_not_one_of_another() {
    let mut sim = Simulation::with_sleep();
    sim.add(floor());
    let table = sim.add(cuboid([8.0, 1.0, 2.0], [0.0, 0.5, 0.0]));
    let puck = cuboid([0.2; 3], [0.0, 1.1, 0.0]).with_velocity([0.08, 0.0, 0.0]);
    let puck = sim.add_with_material(puck, &frictionless());
    sim.add(ball(0.5, [0.0, 500.0, 0.0]));
    sim.run(2.0);

    let island = island(&sim, table).unwrap();

    assert_eq!(island.cause, AwakeCause::Moving(puck));
    assert_eq!(island.body_count, 2);
    assert_near(island.speed, 0.08, 0.002);
}

#[test]
fn a_slow_motor_is_named() {
    let mut sim = Simulation::with_sleep();
    let body = sim.add(cube([0.0; 3]));
    let motor = HingeMotor::Speed {
        speed: 0.1,
        max_torque: 1e5,
    };
    let joint = sim.add_joint(None, body, hinge(None, motor));
    sim.run(2.0);

    assert_eq!(cause(&sim, body), Some(AwakeCause::Motor(joint)));
}

#[test]
fn a_grabbed_body_is_named() {
    let mut sim = Simulation::with_sleep();
    sim.add(floor());
    let below = sim.add(cube([0.0, 0.5, 0.0]));
    let above = sim.add(cube([0.0, 1.5, 0.0]));
    sim.world.grab(below, [0.0, 0.5, 0.0]).unwrap();
    sim.run(2.0);

    assert_eq!(cause(&sim, above), Some(AwakeCause::Grab(below)));
}

#[test]
fn a_slow_platform_is_named() {
    let mut sim = Simulation::with_sleep();
    let platform = floor().with(|body| body.kind = BodyKind::Kinematic);
    let platform = sim.add(platform.with_velocity([0.01, 0.0, 0.0]));
    sim.add(cube([0.0, 0.5, 0.0]));
    let above = sim.add(cube([0.0, 1.5, 0.0]));
    sim.run(2.0);

    assert_eq!(cause(&sim, above), Some(AwakeCause::Kinematic(platform)));
    assert_eq!(cause(&sim, platform), None);
}

#[test]
fn a_body_that_is_pushed_in_every_tick_is_named() {
    let mut sim = Simulation::with_sleep();
    sim.add(floor());
    let below = sim.add(cube([0.0, 0.5, 0.0]));
    let above = sim.add(cube([0.0, 1.5, 0.0]));
    for _ in 0..120 {
        sim.world.apply_force(above, [1.0, 0.0, 0.0], None);
        sim.step();
    }

    assert_eq!(cause(&sim, below), Some(AwakeCause::Disturbed(above)));
}

#[test]
fn a_resting_island_sleeps_when_it_says_it_will() {
    let mut sim = Simulation::with_sleep();
    let top = sim.add_floor_and_stack(2);
    sim.run(0.3);
    let resting = island(&sim, top).unwrap();
    assert_eq!(resting.cause, AwakeCause::Resting);

    let causes = sim.record(1.0, |sim| cause(sim, top));

    let ticks_to_sleep = 1 + causes.iter().position(Option::is_none).unwrap();
    assert!(sim.body(top).asleep);
    assert_near(
        ticks_to_sleep as f32,
        resting.seconds_to_sleep * DEFAULT_TICK_RATE,
        1.01,
    );
}
