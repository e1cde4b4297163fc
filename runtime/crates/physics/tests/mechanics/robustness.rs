//! Stale handles and non-finite numbers, neither of which may harm the rest of the world.

use feelwright_physics::{BodyHandle, Event, World};

use crate::support::*;

#[test]
fn a_removed_bodys_handle_never_names_its_successor() {
    let mut sim = Simulation::new();
    let removed = sim.add(cube([0.0; 3]));
    assert!(sim.world.remove(removed));

    let successor = sim.add(cube([1.0; 3]));

    assert!(sim.world.body(removed).is_none());
    assert!(!sim.world.remove(removed));
    assert_eq!(sim.position(successor), [1.0; 3]);
}

/// Does something to the lower of two stacked cubes, and asserts that it alone is set aside.
fn assert_fault_is_contained(fault: impl FnOnce(&mut World, BodyHandle)) {
    let mut sim = Simulation::new();
    sim.add(floor());
    let below = sim.add(cube([0.0, 0.5, 0.0]));
    let above = sim.add(cube([0.0, 1.5, 0.0]));
    sim.run(0.2);

    fault(&mut sim.world, below);
    let mut events = sim.record_events(2.0);

    events.retain(|event| matches!(event, Event::SetAside(_)));
    assert_eq!(events, [Event::SetAside(below)]);
    assert!(sim.body(below).set_aside);

    // The faulty cube stays where it was and stops colliding, so the other drops through it to the floor.
    assert_vector_near(sim.position(below), [0.0, 0.5, 0.0], 0.01);
    assert_vector_near(sim.position(above), [0.0, 0.5, 0.0], 0.01);
}

#[test]
fn a_body_with_a_non_finite_velocity_is_set_aside_and_the_rest_carries_on() {
    assert_fault_is_contained(|world, body| {
        assert!(world.set_velocity(body, [f32::NAN; 3]));
    });
}

#[test]
fn a_body_under_an_infinite_force_is_set_aside_and_the_rest_carries_on() {
    assert_fault_is_contained(|world, body| {
        assert!(world.apply_force(body, [f32::INFINITY, 0.0, 0.0], None));
    });
}

#[test]
fn a_body_that_goes_non_finite_within_a_tick_is_set_aside_and_the_rest_carries_on() {
    // The body itself is finite at the start of the tick. The NaN reaches it through the joint.
    assert_fault_is_contained(|world, body| {
        let hand = world.grab(body, [0.0; 3]).unwrap();
        assert!(world.drag(hand, [f32::NAN; 3]));
    });
}
