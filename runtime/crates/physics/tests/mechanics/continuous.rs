use feelwright_physics::*;

use crate::rig::*;

fn fast(body: Body, velocity: [f32; 3]) -> Body {
    body.moving(velocity).tweak(|it| it.ccd = true)
}

#[test]
fn a_bullet_leaves_a_thin_wall_at_restitution_times_its_speed_wherever_in_a_tick_it_arrives() {
    let mut rig = Rig::weightless();
    rig.add(block([0.02, 50.0, 50.0], [0.0; 3]).fixed());
    let shot = |place: u8| {
        let at = [-10.0 - 0.43 * f32::from(place), 0.0, f32::from(place) - 6.0];
        [
            ball(0.025, at),
            block([0.05; 3], at),
            capsule(0.02, 0.1, at),
            hull_block([0.05; 3], at),
        ][usize::from(place % 4)]
        .clone()
    };
    let shots: Vec<_> = (0..12)
        .map(|place| rig.add_of(fast(shot(place), [300.0, 0.0, 0.0]), &bouncy(0.5)))
        .collect();
    rig.run(0.2);
    shots
        .into_iter()
        .for_each(|shot| assert_near(rig.velocity(shot)[0], -150.0, 1.5));
}

#[test]
fn two_bullets_meet_and_two_that_only_pass_close_do_not() {
    for (apart, speed) in [(0.0, 100.0), (0.13, -100.0)] {
        let mut rig = Rig::weightless();
        let [_, right] = [-1.0, 1.0].map(|side: f32| {
            rig.add_of(
                fast(
                    ball(0.05, [side, apart * side.max(0.0), 0.0]),
                    [-100.0 * side, 0.0, 0.0],
                ),
                &bouncy(1.0),
            )
        });
        rig.run(0.2);
        assert_near(rig.velocity(right)[0], speed, 0.5);
        assert!(rig.position(right)[0] * speed > 0.0);
    }
}

#[test]
fn only_continuous_collision_keeps_a_ricochet_in_a_small_room() {
    let [plain, continuous] = [false, true].map(|ccd| {
        let mut rig = Rig::weightless();
        for (axis, side) in (0..3).flat_map(|axis| [(axis, -1.0), (axis, 1.0)]) {
            let [size, at] = [(0.02, 2.1), (side, 0.0)]
                .map(|(own, other)| std::array::from_fn(|it| if it == axis { own } else { other }));
            rig.add(block(size, at).fixed());
        }
        let body = rig.add_of(
            ball(0.03, [0.0; 3])
                .moving([250.0, 170.0, -90.0])
                .tweak(|it| it.ccd = ccd),
            &with(|it: &mut Material| (it.restitution, it.kinetic_friction) = (1.0, 0.0)),
        );
        (
            most(rig.watch(5.0, |rig| most(rig.position(body).map(f32::abs)))),
            length(rig.velocity(body)),
        )
    });
    assert!(
        plain.0 > 1.0 && continuous.0 < 1.0 && continuous.1 > 250.0,
        "{plain:?} {continuous:?}"
    );
}

#[test]
fn a_pebble_that_is_struck_is_not_driven_through_a_moving_wall() {
    let mut rig = Rig::weightless();
    let wall = rig.add(
        block([0.02, 5.0, 5.0], [0.6, 0.0, 0.0])
            .moving([-1.0, 0.0, 0.0])
            .tweak(|it| it.mass = Some(1e4)),
    );
    let pebble = rig.add_of(fast(ball(0.05, [0.0; 3]), [0.0; 3]), &bouncy(1.0));
    rig.add_of(fast(ball(0.05, [-0.5, 0.0, 0.0]), [200.0, 0.0, 0.0]), &bouncy(1.0));
    assert!(most(rig.watch(0.3, |rig| rig.position(pebble)[0] - rig.position(wall)[0])) < 0.0);
}

#[test]
fn continuous_collision_changes_nothing_for_a_body_that_slides_along_the_ground() {
    let [plain, continuous] = [false, true].map(|ccd| {
        let mut rig = Rig::new();
        rig.add(floor());
        let body = rig.add(
            block([0.2; 3], [0.0, 0.1, 0.0])
                .moving([40.0, 0.0, 0.0])
                .tweak(|it| it.ccd = ccd),
        );
        rig.run(1.0);
        rig.position(body)
    });
    assert_eq!(plain, continuous);
}
