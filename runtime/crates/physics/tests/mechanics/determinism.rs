//! The same scene gives the same bits, however it is restored, threaded or searched for pairs.

use feelwright_physics::{Body, BodyKind, BroadPhase, JointKind, Solver, World};

use crate::support::*;

/// Adds a cubic pile, `side` bodies each way, that uses most features: every convex shape, compounds, a sensor,
/// restitution, rolling resistance, continuous collision and joints.
fn add_mixed_pile(sim: &mut Simulation, side: usize) {
    sim.add(floor());
    sim.add(cuboid([2.0; 3], [0.0; 3]).fixed().sensor());
    let mut material = bouncy(0.3);
    material.rolling_resistance = 0.02;

    let mut previous = None;
    for index in 0..side * side * side {
        // Each level is shifted and tilted a little further, so that the pile topples.
        let [column, level, row] = [index % side, index / side % side, index / side / side].map(|cell| cell as f32);
        let position = [
            1.02 * column + 0.11 * level,
            0.8 + 1.3 * level,
            1.02 * row + 0.07 * level,
        ];
        let body = pile_body(index, position).with_rotation([0.0, 0.0, 3.0 * level]);
        let body = sim.add_with_material(body.with_ccd(index % 7 == 0), &material);

        if index % 9 == 8 {
            sim.add_joint(previous, body, JointKind::Fixed { anchor: position });
        }
        previous = Some(body);
    }
}

/// Cycles through the shapes.
fn pile_body(index: usize, position: [f32; 3]) -> Body {
    match index % 5 {
        0 => cube(position),
        1 => ball(0.5, position),
        2 => capsule(0.3, 0.5, position),
        3 => hull_cuboid([0.9; 3], position),
        _ => compound(&[ball(0.25, [-0.25, 0.0, 0.0]), ball(0.25, [0.25, 0.0, 0.0])], position),
    }
}

#[test]
fn a_fresh_world_restored_at_every_tick_gives_the_same_bits() {
    let mut sim = Simulation::with_sleep();
    add_mixed_pile(&mut sim, 3);
    let mut snapshot = sim.world.state().clone();

    for tick in 0..300 {
        // A fresh world has nothing in its caches or scratch buffers, so any state that hides there shows up.
        let mut fresh = World::new(Solver::default());
        fresh.restore(&Solver::default(), &snapshot);
        fresh.step(1.0 / DEFAULT_TICK_RATE);
        snapshot.clone_from(fresh.state());

        sim.step();

        assert_eq!(snapshot.hash(), sim.world.state().hash(), "at tick {tick}");
    }
}

#[test]
fn threads_do_not_change_the_result() {
    let hash_with_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let mut sim = Simulation::new();
            add_mixed_pile(&mut sim, 7);
            sim.run(1.5);
            sim.world.state().hash()
        })
    };

    assert_eq!(hash_with_threads(1), hash_with_threads(3));
}

/// Adds 300 heaps that do not touch each other. Some are on a moving platform, and their materials and joints differ.
fn add_many_heaps(sim: &mut Simulation) {
    sim.add(cuboid([300.0, 1.0, 300.0], [0.0, -0.5, 0.0]).fixed());
    let platform = cuboid([70.0, 0.2, 8.0], [30.0, 0.1, 12.0]).with_velocity([0.0, 0.0, 0.3]);
    sim.add(platform.with(|body| body.kind = BodyKind::Kinematic));
    let materials = [bouncy(0.4), with_rolling_resistance(0.05), with_friction(0.9, 0.3)];

    for heap in 0..300 {
        let [x, z] = [heap % 20, heap / 20].map(|cell| 6.0 * cell as f32);
        let mut previous = None;
        for level in 0..7 {
            let index = heap * 7 + level;
            let position = [x + 0.13 * level as f32, 0.8 + 1.15 * level as f32, z];
            let body = pile_body(index + heap, position).with_ccd(index % 11 == 0);
            let body = sim.add_with_material(body, &materials[(heap + level / 3) % 3]);

            if level > 0 && index % 3 == 0 {
                sim.add_joint(previous, body, JointKind::Fixed { anchor: position });
            }
            previous = Some(body);
        }
    }
}

#[test]
fn threads_that_have_islands_of_their_own_do_not_change_the_result() {
    let hashes_with_threads = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| {
            let mut sim = Simulation::with_sleep();
            add_many_heaps(&mut sim);

            // A new world starts out on all its threads, however busy the machine is.
            let step_anew = |_| {
                let snapshot = sim.world.state().clone();
                sim.world = World::new(Solver::default());
                sim.world.restore(&Solver::default(), &snapshot);
                sim.run(0.1);
                sim.world.state().hash()
            };
            (0..20).map(step_anew).collect::<Vec<_>>()
        })
    };

    assert_eq!(hashes_with_threads(1), hashes_with_threads(3));
}

/// The final hash of a pile under fire, with the broad phase chosen anew at each tick.
fn hash_with_broad_phase(broad_phase_at_tick: impl Fn(usize) -> BroadPhase) -> u64 {
    let mut sim = Simulation::new();
    add_mixed_pile(&mut sim, 4);

    let mut last_shot = None;
    for tick in 0..150 {
        let solver = default_with::<Solver>(|solver| solver.broad_phase = broad_phase_at_tick(tick));
        sim.world.set_solver(&solver);

        // Each shot replaces the last, so that the broad phase sees bodies come and go.
        if tick % 20 == 0 {
            if let Some(shot) = last_shot {
                assert!(sim.world.remove(shot));
            }
            last_shot = Some(sim.add(ball(0.3, [-9.0, 1.0, 1.0]).with_velocity([60.0, 0.0, 0.0])));
        }
        sim.step();
    }
    sim.world.state().hash()
}

#[test]
fn every_broad_phase_gives_the_same_bits_also_when_switched_in_mid_run() {
    let all = [
        BroadPhase::Tree,
        BroadPhase::Grid,
        BroadPhase::Sweep,
        BroadPhase::BruteForce,
    ];
    let expected = hash_with_broad_phase(|_| all[0]);

    for &broad_phase in &all[1..] {
        assert_eq!(hash_with_broad_phase(|_| broad_phase), expected, "with {broad_phase:?}");
    }

    let switching = hash_with_broad_phase(|tick| all[tick / 7 % all.len()]);
    assert_eq!(switching, expected, "when switching every seven ticks");
}

#[test]
fn a_shuffled_order_changes_the_bits_by_its_seed_and_not_the_outcome() {
    let hash_with_shuffle = |seed| {
        let mut sim = Simulation::with_solver(|solver| solver.shuffle = seed);
        let top = sim.add_floor_and_stack(10);
        sim.run(2.0);

        // The stack stands in any order.
        assert_vector_near(sim.position(top), [0.0, 9.5, 0.0], 0.015);
        sim.world.state().hash()
    };

    let shuffled = hash_with_shuffle(Some(1));

    assert_eq!(hash_with_shuffle(Some(1)), shuffled, "with the same seed");
    assert_ne!(hash_with_shuffle(Some(2)), shuffled, "with another seed");
    assert_ne!(hash_with_shuffle(None), shuffled, "with no shuffle");
}
