use crate::rig::*;

/// How far a flat box slides down a slope in two seconds.
fn slide(degrees: f32, friction: [f32; 2], push: f32) -> f32 {
    let ((sin, cos), material) = (degrees.to_radians().sin_cos(), rough(friction[0], friction[1]));
    let mut rig = Rig::new();
    rig.add_of(
        floor()
            .turned([0.0, 0.0, degrees])
            .tweak(|it| it.position = [0.5 * sin, -0.5 * cos, 0.0]),
        &material,
    );
    let body = block([1.0, 0.2, 1.0], [-0.1 * sin, 0.1 * cos, 0.0]).turned([0.0, 0.0, degrees]);
    let body = rig.add_of(body.moving([-push * cos, -push * sin, 0.0]), &material);
    rig.run(2.0);
    -(rig.position(body)[0] * cos + rig.position(body)[1] * sin)
}

#[test]
fn static_friction_holds_and_kinetic_friction_takes_over_once_pushed() {
    assert_near(slide(30.0, [0.7, 0.4], 0.0), 0.0, 0.001);
    assert_near(
        slide(30.0, [0.7, 0.4], 1.0),
        2.0 + 2.0 * G * (0.5 - 0.4 * 0.75f32.sqrt()),
        0.03,
    );
    assert_near(
        slide(30.0, [0.5, 0.5], 0.0),
        2.0 * G * (0.5 - 0.5 * 0.75f32.sqrt()),
        0.02,
    );
}

#[test]
fn a_skid_is_as_long_and_as_straight_on_any_heading() {
    for heading in [0.0f32, 30.0, 45.0, 200.0] {
        let ((z, x), mut rig) = (heading.to_radians().sin_cos(), Rig::new());
        rig.add(floor());
        let body = rig.add(block([2.0, 0.4, 0.6], [0.0, 0.2, 0.0]).moving([5.0 * x, 0.0, 5.0 * z]));
        rig.run(2.0);
        let (end, right) = (rig.position(body), 25.0 / G);
        assert_near(length([end[0] - right * x, 0.0, end[2] - right * z]), 0.0, 0.04);
    }
}

#[test]
fn a_sliding_ball_ends_up_rolling_at_five_sevenths() {
    let mut rig = Rig::new();
    rig.add(floor());
    let body = rig.add(ball(0.5, [0.0, 0.5, 0.0]).moving([7.0, 0.0, 0.0]));
    rig.run(2.0);
    assert_near(rig.velocity(body)[0], 5.0, 0.01);
    assert_near(rig.position(body)[1], 0.5, 0.001);
}

#[test]
fn rolling_resistance_slows_a_ball_and_holds_it_on_the_slope_that_it_says() {
    let material = with(|it: &mut feelwright_physics::Material| it.rolling_resistance = 0.1);
    let mut rig = Rig::new();
    rig.add(floor());
    let rolling = ball(0.5, [0.0, 0.5, 0.0])
        .moving([3.0, 0.0, 0.0])
        .tweak(|it| it.angular_velocity[2] = -6_f32.to_degrees());
    let rolling = rig.add_of(rolling, &material);
    rig.run(6.0);
    assert_near(rig.position(rolling)[0], 9.0 / (2.0 * 0.1 * G * 5.0 / 7.0), 0.1);
    let [held, loose] = [0.095, 0.11].map(|slope| {
        let mut rig = Rig::tuned(|it| it.gravity[0] = slope * G);
        rig.add(floor());
        let body = rig.add_of(ball(0.5, [0.0, 0.5, 0.0]), &material);
        rig.run(5.0);
        rig.position(body)[0]
    });
    assert!(held < 0.005 && loose > 0.5, "{held} {loose}");
}
