//! Stale handles, non-finite numbers and crowds of bodies in one place, none of which may harm the rest of the world.

use feelwright_physics::{BodyHandle, BroadPhase, Event, Pose, World};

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

#[test]
fn a_body_that_is_teleported_to_no_finite_pose_is_set_aside_where_it_was() {
    assert_fault_is_contained(|world, body| {
        assert!(world.set_pose(body, Pose::at([f32::NAN; 3])));
    });
}

#[test]
fn a_body_whose_rotation_overflows_keeps_its_last_finite_pose() {
    for spin in [1e10, 9e11] {
        let mut sim = Simulation::without_gravity();
        let body = sim.add(ball(0.5, [1.0, 2.0, 3.0]));
        sim.world.set_angular_velocity(body, [0.0, spin, 0.0]);

        let events = sim.record_events(0.1);

        assert_eq!(events, [Event::SetAside(body)]);
        assert_eq!(sim.body(body).pose, Pose::at([1.0, 2.0, 3.0]));
    }
}

/// Steps balls that are all in one place on a floor. They are sensors, which make pairs but cost little more.
fn step_crowd(count: usize, broad_phase: BroadPhase) -> (Simulation, Vec<BodyHandle>) {
    let mut sim = Simulation::with_solver(|solver| solver.broad_phase = broad_phase);
    let balls = (0..count)
        .map(|_| sim.add(ball(0.5, [0.0, 0.5, 0.0]).sensor()))
        .collect();
    sim.add(floor());
    sim.step();
    (sim, balls)
}

#[test]
fn pairs_beyond_the_budget_are_reported_and_every_body_keeps_the_ground() {
    for (count, is_over_budget) in [(380, false), (420, true), (900, true)] {
        for broad_phase in [
            BroadPhase::Tree,
            BroadPhase::Grid,
            BroadPhase::Sweep,
            BroadPhase::BruteForce,
        ] {
            let (sim, balls) = step_crowd(count, broad_phase);

            assert_eq!(sim.world.events().contains(&Event::TooManyPairs), is_over_budget);
            assert_eq!(sim.world.totals().pairs as usize, balls.len());
        }
    }
}

#[test]
fn pairs_of_parts_beyond_the_budget_are_reported() {
    // The boxes of these slanted bars all overlap, and the bars do not touch.
    let bar = |depth: f32| capsule(1e-3, 4.0, [depth, 0.0, 0.0]).with_rotation([0.0, 0.0, 45.0]);
    let is_over_budget = |part_count: usize| {
        let mut sim = Simulation::new();
        sim.add(compound(&vec![bar(0.0); part_count], [0.0; 3]).fixed());
        sim.add(compound(&vec![bar(0.0); part_count], [1.0, 0.0, 0.0]));

        // With these, 1,400 pairs of bodies share the budget of 1,400,000, so each may have 1,000 pairs of parts.
        for index in 1..1400_u16 {
            let [x, z] = [index % 64, index / 64].map(|cell| 10.0 + 6.0 * f32::from(cell));
            sim.add(compound(&[bar(0.0), bar(-0.1)], [x, 0.0, z]).fixed());
            sim.add(ball(0.1, [x + 1.0, 1.0, z]));
        }
        sim.step();
        sim.world.events().contains(&Event::TooManyPairs)
    };

    assert!(!is_over_budget(31), "961 pairs of parts were too many");
    assert!(is_over_budget(32), "1,024 pairs of parts were not too many");
}

#[test]
fn every_broad_phase_keeps_the_same_pairs_of_too_many() {
    let outcome = |broad_phase| {
        let mut sim = Simulation::with_solver(|solver| {
            solver.broad_phase = broad_phase;
            solver.substeps = 1;
        });

        // The boxes of these slanted bars all overlap, and the bars do not touch.
        for index in 0..800_u16 {
            let bar = capsule(1e-3, 40.0, [f32::from(index) * 0.035, 0.0, 0.0]);
            sim.add(bar.with_rotation([0.0, 0.0, 45.0]));
        }
        sim.step();
        assert_eq!(sim.world.events(), [Event::TooManyPairs]);
        (sim.world.totals().pairs, sim.world.state().hash())
    };

    let with_tree = outcome(BroadPhase::Tree);

    assert!(with_tree.0 <= 65_536 + 32 * 800, "{} pairs were kept", with_tree.0);
    for broad_phase in [BroadPhase::Grid, BroadPhase::Sweep, BroadPhase::BruteForce] {
        assert_eq!(outcome(broad_phase), with_tree, "with {broad_phase:?}");
    }
}
