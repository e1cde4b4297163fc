use feelwright_physics::{Blueprint, BodyHandle, BodyKind, Material, PassKind};

use crate::rig::*;

fn column(rig: &mut Rig, count: usize) -> BodyHandle {
    rig.add(floor());
    (0..count)
        .map(|level| rig.add(cube([0.0, 0.5 + level as f32, 0.0])))
        .collect::<Vec<_>>()[count - 1]
}

#[test]
fn twenty_cubes_stand() {
    let mut rig = Rig::new();
    let top = column(&mut rig, 20);
    rig.run(30.0);
    let [x, y, z] = rig.position(top);
    assert_near(x.hypot(z), 0.0, 0.01);
    assert_near(y, 19.5, 0.05);
}

#[test]
fn a_light_cube_bears_a_hundred_times_its_weight() {
    let mut rig = Rig::new();
    column(&mut rig, 1);
    let heavy = rig.add_of(cube([0.0, 1.5, 0.0]), &with(|it: &mut Material| it.density = 100_000.0));
    rig.run(10.0);
    assert_near(rig.position(heavy)[1], 1.5, 0.02);
}

#[test]
fn one_substep_of_many_iterations_holds_a_stack() {
    for iterations in [8, 20] {
        let mut rig = Rig::tuned(|it| (it.substeps, it.iterations) = (1, iterations));
        let top = column(&mut rig, 10);
        rig.run(20.0);
        assert_near(length(rig.position(top)), 9.5, 0.03);
        assert_near(length(rig.velocity(top)), 0.0, 0.01);
    }
}

#[test]
fn a_warm_start_and_more_iterations_each_leave_less_to_correct() {
    let residuals = |warm_start, iterations| {
        let mut rig = Rig::tuned(|it| (it.warm_start, it.iterations) = (warm_start, iterations));
        column(&mut rig, 5);
        rig.run(1.0);
        let before = rig.world.state().hash();
        let passes = rig.world.convergence(rig.world.solver(), 1.0 / 60.0);
        assert_eq!(
            (passes.len() as u32, rig.world.state().hash()),
            (4 * (iterations + 1), before)
        );
        passes
            .iter()
            .rfind(|pass| pass.kind == PassKind::Solve)
            .unwrap()
            .residual
    };
    assert!(residuals(true, 1) < 0.1 * residuals(false, 1));
    assert!(residuals(false, 20) < 0.5 * residuals(false, 1));
}

#[test]
fn a_dropped_cube_tumbles_flat_and_sleeps() {
    let mut rig = Rig::tuned(|it| it.sleep.enabled = true);
    rig.add(floor());
    let body = rig.add_of(cube([0.0, 1.5, 0.0]).turned([20.0, 10.0, 30.0]), &bouncy(0.4));
    rig.run(6.0);
    assert!(rig.body(body).asleep);
    assert_near(rig.position(body)[1], 0.5, 0.002);
}

#[test]
fn lowering_the_floor_wakes_what_sleeps_on_it() {
    let mut rig = Rig::tuned(|it| it.sleep.enabled = true);
    let (ground, body) = (rig.add(floor()), rig.add(cube([0.0, 0.5, 0.0])));
    rig.run(2.0);
    assert!(rig.body(body).asleep);
    rig.world.replace(
        ground,
        &Blueprint::new(&floor().tweak(|it| it.position[1] -= 1.0), &Material::default()).unwrap(),
    );
    let heights = rig.watch(0.6, |rig| (rig.body(body).asleep, rig.position(body)[1]));
    assert!(!heights[0].0);
    assert_eq!(heights.iter().position(|&(_, y)| y < -0.499), Some(27));
}

#[test]
fn a_ball_wakes_the_whole_stack_that_it_hits() {
    let mut rig = Rig::tuned(|it| it.sleep.enabled = true);
    let top = column(&mut rig, 4);
    rig.run(2.0);
    assert!(rig.body(top).asleep);
    rig.add(ball(0.4, [-2.0, 0.6, 0.0]).moving([20.0, 0.0, 0.0]));
    rig.run(0.2);
    assert!(!rig.body(top).asleep);
}

#[test]
fn a_platform_carries_a_box() {
    let mut rig = Rig::tuned(|it| it.sleep.enabled = true);
    let velocity = [0.02, 0.01, 0.0];
    rig.add(
        block([4.0, 0.5, 4.0], [0.0, -0.25, 0.0])
            .moving(velocity)
            .tweak(|it| it.kind = BodyKind::Kinematic),
    );
    let body = rig.add(cube([0.0, 0.5, 0.0]));
    rig.run(5.0);
    assert_near(rig.position(body)[0], 0.1, 0.002);
    assert_near(rig.position(body)[1], 0.55, 0.002);
}

#[test]
fn overlap_is_pushed_out_without_leaving_any_speed() {
    let mut rig = Rig::weightless();
    let [left, right] = [0.0, 0.4].map(|x| rig.add(cube([x, 0.0, 0.0])));
    rig.run(1.0);
    assert_near(length(rig.velocity(right)), 0.0, 0.01);
    assert_near(rig.position(right)[0] - rig.position(left)[0], 1.0, 0.01);
}

#[test]
fn without_the_cache_or_the_warm_start_a_stack_sinks_further() {
    let [full, uncached, cold] = [(true, true), (false, true), (true, false)].map(|switches| {
        let mut rig = Rig::tuned(|it| (it.contact_cache, it.warm_start) = switches);
        let top = column(&mut rig, 6);
        rig.run(2.0);
        5.5 - rig.position(top)[1]
    });
    assert!(full * 1.2 < uncached && uncached < cold, "{full} {uncached} {cold}");
}

#[test]
fn removing_its_support_wakes_a_body_and_ends_their_contact() {
    let mut rig = Rig::tuned(|it| it.sleep.enabled = true);
    let ground = rig.add(floor());
    let [below, above, apart] = [[0.0, 0.5, 0.0], [0.0, 1.5, 0.0], [5.0, 0.5, 0.0]].map(|at| rig.add(cube(at)));
    rig.run(1.5);
    assert_eq!(
        rig.world.islands().collect::<Vec<_>>(),
        [(below, below), (above, below), (apart, apart)]
    );
    let borne: f32 = rig
        .world
        .contacts()
        .filter(|it| it.bodies == [ground, below])
        .map(|it| it.impulse)
        .sum();
    assert_near(borne * 60.0, 2000.0 * G, 100.0);
    rig.world.remove(below);
    rig.step();
    assert!(!rig.body(above).asleep && rig.body(apart).asleep);
    assert_eq!(
        rig.world
            .events()
            .iter()
            .filter(|it| matches!(it, feelwright_physics::Event::ContactEnd(_)))
            .count(),
        2
    );
}

#[test]
fn more_substeps_or_iterations_keep_a_tall_stack_standing_and_sink_it_less() {
    let sinks = [(4, 1), (4, 4), (16, 1), (16, 20)].map(|counts| {
        let mut rig = Rig::tuned(|it| (it.substeps, it.iterations) = counts);
        let top = column(&mut rig, 20);
        rig.run(10.0);
        distance(rig.position(top), [0.0, 19.5, 0.0])
    });
    assert!(sinks.is_sorted_by(|more, less| more > less), "{sinks:?}");
}
