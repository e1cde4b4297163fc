use feelwright_physics::*;

use crate::rig::*;

pub fn heap(rig: &mut Rig, side: usize) {
    rig.add(floor());
    rig.add(block([2.0; 3], [0.0; 3]).fixed().tweak(|it| it.sensor = true));
    let mut before = None;
    for place in 0..side * side * side {
        let [x, y, z] = [place % side, place / side % side, place / side / side].map(|it| it as f32);
        let position = [1.02 * x + 0.11 * y, 0.8 + 1.3 * y, 1.02 * z + 0.07 * y];
        let dumbbell = compound(&[ball(0.25, [-0.25, 0.0, 0.0]), ball(0.25, [0.25, 0.0, 0.0])], position);
        let bodies = [
            cube(position),
            ball(0.5, position),
            capsule(0.3, 0.5, position),
            hull_block([0.9; 3], position),
            dumbbell,
        ];
        let body = bodies[place % 5]
            .clone()
            .turned([0.0, 0.0, 3.0 * y])
            .tweak(|it| it.ccd = place % 7 == 0);
        let body = rig.add_of(
            body,
            &with(|it: &mut Material| (it.restitution, it.rolling_resistance) = (0.3, 0.02)),
        );
        if place % 9 == 8 {
            rig.join(before, body, JointKind::Fixed { anchor: position });
        }
        before = Some(body);
    }
}

#[test]
fn a_fresh_world_restored_at_every_tick_gives_the_same_bits() {
    let mut rig = Rig::tuned(|it| it.sleep.enabled = true);
    heap(&mut rig, 3);
    let mut state = rig.world.state().clone();
    for _ in 0..300 {
        let mut fresh = World::new(Solver::default());
        fresh.restore(&Solver::default(), &state);
        fresh.step(1.0 / 60.0);
        state.clone_from(fresh.state());
        rig.step();
        assert_eq!(state.hash(), rig.world.state().hash());
    }
}

#[test]
fn threads_do_not_change_the_result() {
    let hashes = [1, 3].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
            .install(|| {
                let mut rig = Rig::new();
                heap(&mut rig, 7);
                rig.run(1.5);
                rig.world.state().hash()
            })
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_removed_bodys_handle_never_names_its_successor() {
    let mut rig = Rig::new();
    let first = rig.add(cube([0.0; 3]));
    assert!(rig.world.remove(first));
    let second = rig.add(cube([1.0; 3]));
    assert!(rig.world.body(first).is_none() && !rig.world.remove(first));
    assert_eq!(rig.position(second), [1.0; 3]);
}

#[test]
fn every_broad_phase_gives_the_same_bits_also_when_switched_in_mid_run() {
    let all = [
        BroadPhase::Tree,
        BroadPhase::Grid,
        BroadPhase::Sweep,
        BroadPhase::BruteForce,
    ];
    let hashes = [0, 1, 2, 3, 4].map(|run| {
        let mut rig = Rig::new();
        heap(&mut rig, 4);
        let mut shot = None;
        for tick in 0..150 {
            rig.world.set_solver(&with(|it: &mut Solver| {
                it.broad_phase = all[if run == 4 { tick / 7 % 4 } else { run }]
            }));
            if tick % 20 == 0 {
                shot.into_iter().for_each(|shot| assert!(rig.world.remove(shot)));
                shot = Some(rig.add(ball(0.3, [-9.0, 1.0, 1.0]).moving([60.0, 0.0, 0.0])));
            }
            rig.step();
        }
        rig.world.state().hash()
    });
    assert_eq!(hashes, [hashes[0]; 5]);
}

#[test]
fn a_shuffled_order_changes_the_bits_by_its_seed_and_not_the_outcome() {
    let [plain, first, again, second] = [None, Some(1), Some(1), Some(2)].map(|seed| {
        let mut rig = Rig::tuned(|it| it.shuffle = seed);
        rig.add(floor());
        let cubes = (0..10_u8)
            .map(|level| rig.add(cube([0.0, 0.5 + f32::from(level), 0.0])))
            .collect::<Vec<_>>();
        rig.run(2.0);
        assert_near(distance(rig.position(cubes[9]), [0.0, 9.5, 0.0]), 0.0, 0.015);
        rig.world.state().hash()
    });
    assert!(first == again && first != second && first != plain);
}

#[test]
fn a_body_that_goes_non_finite_is_set_aside_and_the_rest_carries_on() {
    let faults: [fn(&mut World, BodyHandle) -> bool; 3] = [
        |world, body| world.set_velocity(body, [f32::NAN; 3]),
        |world, body| world.apply_force(body, [f32::INFINITY, 0.0, 0.0], None),
        // Finite at the start of the tick, and not by its end.
        |world, body| {
            world
                .grab(body, [0.0; 3])
                .is_some_and(|hand| world.drag(hand, [f32::NAN; 3]))
        },
    ];
    for fault in faults {
        let mut rig = Rig::new();
        rig.add(floor());
        let [below, above] = [0.5, 1.5].map(|height| rig.add(cube([0.0, height, 0.0])));
        rig.run(0.2);
        assert!(fault(&mut rig.world, below));
        let aside: Vec<_> = rig
            .events(2.0)
            .into_iter()
            .filter(|it| matches!(it, Event::SetAside(_)))
            .collect();
        assert_eq!(aside, [Event::SetAside(below)]);
        assert!(rig.body(below).set_aside);
        [below, above]
            .into_iter()
            .for_each(|body| assert_near(distance(rig.position(body), [0.0, 0.5, 0.0]), 0.0, 0.01));
    }
}
