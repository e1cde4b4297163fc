use feelwright_physics::*;

use crate::rig::*;

#[test]
fn bodies_meet_only_if_each_mask_has_the_others_layer() {
    let names = |name: &str| vec![name.to_owned()];
    let cases = [
        (Mask::All, Mask::All, true),
        (
            Mask::Only {
                layers: names("debris"),
            },
            Mask::Only { layers: names("level") },
            true,
        ),
        (
            Mask::Except {
                layers: names("debris"),
            },
            Mask::All,
            false,
        ),
        (Mask::All, Mask::Only { layers: names("") }, false),
    ];
    for (ground, falling, lands) in cases {
        let mut rig = Rig::new();
        rig.add(floor().tweak(|it| (it.layer, it.mask) = ("level".into(), ground)));
        let body = rig.add(cube([0.0, 1.0, 0.0]).tweak(|it| (it.layer, it.mask) = ("debris".into(), falling)));
        rig.run(1.0);
        assert_eq!(rig.position(body)[1] > 0.0, lands);
    }
}

#[test]
fn ignoring_a_pair_wakes_it_and_lets_it_through() {
    let mut rig = Rig::tuned(|it| it.sleep.enabled = true);
    rig.add(floor());
    let [below, above] = [0.5, 1.5].map(|height| rig.add(cube([0.0, height, 0.0])));
    rig.run(1.0);
    assert!(rig.body(above).asleep && rig.world.set_ignored([above, below], true));
    rig.run(2.0);
    assert_near(distance(rig.position(above), rig.position(below)), 0.0, 0.01);
    rig.world.set_ignored([below, above], false);
    rig.run(2.0);
    assert!(distance(rig.position(above), rig.position(below)) > 0.99);
}

fn passages(events: &[Event]) -> Vec<(bool, [BodyHandle; 2])> {
    let passage = |event: &Event| match event {
        Event::SensorEnter(touch) => Some((true, touch.bodies)),
        Event::SensorExit(touch) => Some((false, touch.bodies)),
        _ => None,
    };
    events.iter().filter_map(passage).collect()
}

#[test]
fn a_sensor_reports_what_passes_at_any_speed_and_stops_nothing() {
    for (speed, kind) in [
        (2.0, BodyKind::Dynamic),
        (400.0, BodyKind::Dynamic),
        (2.0, BodyKind::Kinematic),
    ] {
        let mut rig = Rig::weightless();
        let body = rig.add(
            ball(0.1, [-1.0, 0.0, 0.0])
                .moving([speed, 0.0, 0.0])
                .tweak(|it| it.kind = kind),
        );
        let gate = rig.add(block([0.1, 2.0, 2.0], [0.0; 3]).fixed().tweak(|it| it.sensor = true));
        let events = rig.events(1.0);
        assert_eq!(passages(&events), [(true, [gate, body]), (false, [gate, body])]);
        assert!(
            matches!(events[0], Event::SensorEnter(it) if it.normal[0] < -0.99 && (it.point[0] + 0.05).abs() < 1e-3),
            "{events:?}"
        );
        assert_eq!(rig.velocity(body), [speed, 0.0, 0.0]);
    }
}

#[test]
fn a_body_stays_in_a_sensor_while_it_sleeps_and_leaves_when_it_is_removed() {
    let mut rig = Rig::tuned(|it| it.sleep.enabled = true);
    rig.add(floor());
    let (zone, body) = (
        rig.add(ball(2.0, [0.0; 3]).fixed().tweak(|it| it.sensor = true)),
        rig.add(cube([0.0, 0.5, 0.0])),
    );
    rig.add(ball(0.5, [50.0, 500.0, 0.0]));
    assert_eq!(passages(&rig.events(2.0)), [(true, [zone, body])]);
    assert!(rig.body(body).asleep && rig.world.remove(body));
    let successor = rig.add(cube([0.0, 0.5, 0.0]));
    assert_eq!(
        passages(&rig.events(0.1)),
        [(false, [zone, body]), (true, [zone, successor])]
    );
}
