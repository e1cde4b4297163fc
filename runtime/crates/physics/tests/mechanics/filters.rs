//! What collides with what: layers and masks, ignored pairs and sensors.

use feelwright_physics::{Body, BodyHandle, BodyKind, Event, Mask};

use crate::support::*;

fn in_layer(mut body: Body, layer: &str, mask: &Mask) -> Body {
    body.layer = layer.to_owned();
    body.mask = mask.clone();
    body
}

#[test]
fn bodies_collide_only_if_each_mask_has_the_others_layer() {
    let only = |layer: &str| Mask::Only {
        layers: vec![layer.to_owned()],
    };
    let except = |layer: &str| Mask::Except {
        layers: vec![layer.to_owned()],
    };

    for (floor_mask, cube_mask, should_land) in [
        (Mask::All, Mask::All, true),
        (only("debris"), only("level"), true),
        (except("debris"), Mask::All, false),
        // The empty name stands for bodies that are in no layer.
        (Mask::All, only(""), false),
    ] {
        let mut sim = Simulation::new();
        sim.add(in_layer(floor(), "level", &floor_mask));
        let body = sim.add(in_layer(cube([0.0, 1.0, 0.0]), "debris", &cube_mask));

        sim.run(1.0);

        let landed = sim.position(body)[1] > 0.0;
        assert_eq!(
            landed, should_land,
            "the floor has {floor_mask:?} and the cube {cube_mask:?}"
        );
    }
}

#[test]
fn ignoring_a_pair_wakes_it_and_lets_it_through() {
    let mut sim = Simulation::with_sleep();
    sim.add(floor());
    let below = sim.add(cube([0.0, 0.5, 0.0]));
    let above = sim.add(cube([0.0, 1.5, 0.0]));
    sim.run(1.0);
    assert!(sim.body(above).asleep);

    // The upper cube drops into the lower.
    assert!(sim.world.set_ignored([above, below], true));
    sim.run(2.0);
    assert_vector_near(sim.position(above), sim.position(below), 0.01);

    // The pair is the same in either order. Colliding again pushes the cubes apart.
    sim.world.set_ignored([below, above], false);
    sim.run(2.0);
    let apart = distance(sim.position(above), sim.position(below));
    assert!(apart > 0.99, "the cubes are only {apart} m apart");
}

/// A sensor event, reduced to the sensor and the body that crossed it.
#[derive(Debug, PartialEq)]
enum Crossing {
    Enter([BodyHandle; 2]),
    Exit([BodyHandle; 2]),
}

fn crossings(events: &[Event]) -> Vec<Crossing> {
    let mut crossings = Vec::new();
    for event in events {
        if let Event::SensorEnter(contact) = event {
            crossings.push(Crossing::Enter(contact.bodies));
        } else if let Event::SensorExit(contact) = event {
            crossings.push(Crossing::Exit(contact.bodies));
        }
    }
    crossings
}

#[test]
fn a_sensor_reports_what_passes_at_any_speed_and_stops_nothing() {
    // At 400 m/s the ball is through the gate within one tick.
    for (speed, kind) in [
        (2.0, BodyKind::Dynamic),
        (400.0, BodyKind::Dynamic),
        (2.0, BodyKind::Kinematic),
    ] {
        let mut sim = Simulation::without_gravity();
        let body = ball(0.1, [-1.0, 0.0, 0.0]).with_velocity([speed, 0.0, 0.0]);
        let body = sim.add(body.with(|body| body.kind = kind));
        let gate = sim.add(cuboid([0.1, 2.0, 2.0], [0.0; 3]).fixed().sensor());

        let events = sim.record_events(1.0);

        assert_eq!(
            crossings(&events),
            [Crossing::Enter([gate, body]), Crossing::Exit([gate, body])]
        );
        assert_eq!(sim.velocity(body), [speed, 0.0, 0.0]);

        // The entry is reported on the gate's near face.
        let Event::SensorEnter(entry) = events[0] else {
            panic!("expected the entry first, got {events:?}")
        };
        assert!(entry.normal[0] < -0.99, "{entry:?}");
        assert!((entry.point[0] + 0.05).abs() < 1e-3, "{entry:?}");
    }
}

#[test]
fn a_body_stays_in_a_sensor_while_it_sleeps_and_leaves_when_it_is_removed() {
    let mut sim = Simulation::with_sleep();
    sim.add(floor());
    let zone = sim.add(ball(2.0, [0.0; 3]).fixed().sensor());
    let body = sim.add(cube([0.0, 0.5, 0.0]));
    // A ball that falls far away keeps the world from being wholly asleep.
    sim.add(ball(0.5, [50.0, 500.0, 0.0]));

    let events = sim.record_events(2.0);
    assert_eq!(crossings(&events), [Crossing::Enter([zone, body])]);
    assert!(sim.body(body).asleep);

    // A new body in the same place is not mistaken for the old one.
    assert!(sim.world.remove(body));
    let successor = sim.add(cube([0.0, 0.5, 0.0]));
    let events = sim.record_events(0.1);
    assert_eq!(
        crossings(&events),
        [Crossing::Exit([zone, body]), Crossing::Enter([zone, successor])]
    );
}
