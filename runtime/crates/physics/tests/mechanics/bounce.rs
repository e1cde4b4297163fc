use feelwright_physics::{Event, Material};

use crate::rig::*;

#[test]
fn the_rebound_is_what_the_number_says_at_any_rate() {
    for (restitution, rate) in [0.3, 0.6, 0.95]
        .into_iter()
        .flat_map(|e| [30.0, 60.0, 144.0].map(|rate| (e, rate)))
    {
        let mut rig = Rig::new().at_rate(rate);
        rig.add(floor());
        let body = rig.add_of(ball(0.25, [0.0, 2.25, 0.0]), &bouncy(restitution));
        let heights = rig.watch(1.6, |rig| rig.position(body)[1] - 0.25);
        assert_near(peaks(&heights)[0], restitution * restitution * 2.0, 0.002);
    }
}

#[test]
fn a_perfect_ball_neither_gains_nor_loses_height() {
    let mut rig = Rig::new();
    rig.add(floor());
    let body = rig.add_of(ball(0.25, [0.0, 2.25, 0.0]), &bouncy(1.0));
    let apexes = peaks(&rig.watch(26.0, |rig| rig.position(body)[1] - 0.25));
    assert_eq!(apexes.len(), 20);
    apexes.into_iter().for_each(|apex| assert_near(apex, 2.0, 0.005));
}

#[test]
fn a_flat_crate_rebounds_like_a_ball_and_stays_flat() {
    let mut rig = Rig::new();
    rig.add_of(floor(), &bouncy(0.3));
    let body = rig.add_of(cube([0.0, 2.5, 0.0]), &bouncy(0.6));
    assert_near(
        peaks(&rig.watch(1.2, |rig| rig.position(body)[1] - 0.5))[0],
        0.72,
        0.003,
    );
    assert_near(length(rig.body(body).angular_velocity), 0.0, 0.01);
}

#[test]
fn a_ball_rebounds_from_a_light_resting_crate_as_from_the_ground() {
    let mut rig = Rig::new();
    rig.add(floor());
    rig.add(cube([0.0, 0.5, 0.0]));
    let body = rig.add_of(ball(0.5, [0.0, 3.5, 0.0]), &bouncy(0.8));
    assert_near(peaks(&rig.watch(1.5, |rig| rig.position(body)[1] - 1.5))[0], 1.28, 0.02);
}

#[test]
fn a_head_on_impact_keeps_momentum() {
    let mut rig = Rig::weightless();
    let light = rig.add_of(ball(0.5, [-2.0, 0.0, 0.0]).moving([3.0, 0.0, 0.0]), &bouncy(0.5));
    let heavy = rig.add_of(ball(0.5, [0.0; 3]), &with(|it: &mut Material| it.density = 50_000.0));
    rig.run(1.0);
    assert_near(rig.velocity(heavy)[0], 3.0 * 1.5 / 51.0, 1e-4);
    assert_near(rig.velocity(light)[0], 3.0 * (1.0 - 25.0) / 51.0, 1e-4);
}

#[test]
fn a_blow_passes_down_a_row_of_balls() {
    let mut rig = Rig::weightless();
    let first = rig.add_of(ball(0.5, [-2.0, 0.0, 0.0]).moving([2.0, 0.0, 0.0]), &bouncy(1.0));
    let row = [0.0, 1.0, 2.0, 3.0].map(|x| rig.add_of(ball(0.5, [x, 0.0, 0.0]), &bouncy(1.0)));
    rig.run(1.0);
    [first, row[0], row[1], row[2]]
        .into_iter()
        .for_each(|body| assert_near(rig.velocity(body)[0], 0.0, 0.01));
    assert_near(rig.velocity(row[3])[0], 2.0, 0.01);
}

#[test]
fn a_bounce_reports_one_beginning_with_its_impulse_and_one_end() {
    let mut rig = Rig::weightless();
    let bodies = [
        rig.add(floor()),
        rig.add_of(cube([2.0, 1.0, 0.0]).moving([0.0, -4.0, 0.0]), &bouncy(0.5)),
    ];
    let events = rig.watch(1.0, |rig| rig.world.events().to_vec()).concat();
    let [Event::ContactBegin(begin), Event::ContactEnd(end)] = events[..] else {
        panic!("{events:?}")
    };
    assert_eq!(
        (begin.bodies, end.bodies, begin.normal),
        (bodies, bodies, [0.0, 1.0, 0.0])
    );
    assert_near(begin.impulse, 6000.0, 1.0);
    assert_near(
        length([begin.point[0] - 2.0, begin.point[1], begin.point[2]]),
        0.0,
        1e-3,
    );
}

#[test]
fn each_combining_rule_gives_its_own_rebound() {
    use feelwright_physics::Combine::*;
    for (rule, restitution) in [
        (Maximum, 0.9),
        (Minimum, 0.4),
        (Average, 0.65),
        (GeometricMean, 0.6),
        (Multiply, 0.36),
    ] {
        let mut rig = Rig::tuned(|it| it.restitution_rule = rule);
        rig.add_of(floor(), &bouncy(0.4));
        let body = rig.add_of(ball(0.25, [0.0, 2.25, 0.0]), &bouncy(0.9));
        assert_near(
            peaks(&rig.watch(1.5, |rig| rig.position(body)[1] - 0.25))[0],
            2.0 * restitution * restitution,
            0.01,
        );
    }
}

#[test]
fn simultaneous_impacts_of_perfectly_bouncy_bodies_never_add_energy() {
    let mut rig = Rig::weightless();
    for place in 0..27_u8 {
        let position = [place % 3, place / 3 % 3, place / 9].map(|it| f32::from(it) * 1.01 - 1.01);
        let body = if place % 2 == 0 {
            ball(0.5, position)
        } else {
            cube(position)
        };
        rig.add_of(
            body.moving(position.map(|it| -4.0 * it + 0.1 * f32::from(place))),
            &bouncy(1.0),
        );
    }
    let start = rig.energy();
    assert!(most(rig.watch(1.0, Rig::energy)) <= start * 1.001);
}
