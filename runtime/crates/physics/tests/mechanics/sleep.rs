//! Islands falling asleep, and what wakes them.

use feelwright_physics::{Blueprint, Event, Material};

use crate::support::*;

#[test]
fn a_dropped_cube_tumbles_flat_and_sleeps() {
    let mut sim = Simulation::with_sleep();
    sim.add(floor());
    let body = sim.add_with_material(cube([0.0, 1.5, 0.0]).with_rotation([20.0, 10.0, 30.0]), &bouncy(0.4));

    sim.run(6.0);

    assert!(sim.body(body).asleep, "{:?}", sim.body(body));
    assert_near(sim.position(body)[1], 0.5, 0.002);
}

#[test]
fn lowering_the_floor_wakes_what_sleeps_on_it() {
    let mut sim = Simulation::with_sleep();
    let ground = sim.add(floor());
    let body = sim.add(cube([0.0, 0.5, 0.0]));
    sim.run(2.0);
    assert!(sim.body(body).asleep);

    let lower_floor = floor().with(|body| body.position[1] -= 1.0);
    sim.world
        .replace(ground, &Blueprint::new(&lower_floor, &Material::default()).unwrap());
    let statuses = sim.record(0.6, |sim| sim.body(body));

    // The cube wakes at once, and a free fall of 1 m takes 27.1 ticks.
    let landing_tick = statuses.iter().position(|status| status.pose.position[1] < -0.499);
    assert!(!statuses[0].asleep);
    assert_eq!(landing_tick, Some(27));
}

#[test]
fn a_ball_wakes_the_whole_stack_that_it_hits() {
    let mut sim = Simulation::with_sleep();
    let top = sim.add_floor_and_stack(4);
    sim.run(2.0);
    assert!(sim.body(top).asleep);

    // The ball hits only the bottom cube.
    sim.add(ball(0.4, [-2.0, 0.6, 0.0]).with_velocity([20.0, 0.0, 0.0]));
    sim.run(0.2);

    assert!(!sim.body(top).asleep);
}

#[test]
fn removing_its_support_wakes_a_body_and_ends_their_contact() {
    let mut sim = Simulation::with_sleep();
    let ground = sim.add(floor());
    let below = sim.add(cube([0.0, 0.5, 0.0]));
    let above = sim.add(cube([0.0, 1.5, 0.0]));
    let apart = sim.add(cube([5.0, 0.5, 0.0]));
    sim.run(1.5);

    // Each body is listed with the body that identifies its island. The floor joins no islands together.
    let islands: Vec<_> = sim.world.islands().collect();
    assert_eq!(islands, [(below, below), (above, below), (apart, apart)]);

    // The floor bears the weight of both stacked cubes.
    let under_stack = sim.world.contacts().filter(|contact| contact.bodies == [ground, below]);
    let impulse: f32 = under_stack.map(|contact| contact.impulse).sum();
    assert_near(impulse * DEFAULT_TICK_RATE, 2000.0 * GRAVITY, 100.0);

    sim.world.remove(below);
    sim.step();

    // Only the stack's island wakes. The removed cube's contacts end, with the floor and with the cube above.
    let events = sim.world.events();
    let contact_ends = events.iter().filter(|event| matches!(event, Event::ContactEnd(_)));
    assert!(!sim.body(above).asleep);
    assert!(sim.body(apart).asleep);
    assert_eq!(contact_ends.count(), 2, "{events:?}");
}
