//! Resting contact: how well stacks stand, and what each solver setting contributes to that.

use feelwright_physics::{BodyKind, PassKind, Solver};

use crate::support::*;

#[test]
fn twenty_cubes_stand() {
    let mut sim = Simulation::new();
    let top = sim.add_floor_and_stack(20);

    sim.run(30.0);

    let [x, y, z] = sim.position(top);
    assert_near(x.hypot(z), 0.0, 0.01);
    assert_near(y, 19.5, 0.05);
}

#[test]
fn a_light_cube_bears_a_hundred_times_its_weight() {
    let mut sim = Simulation::new();
    sim.add_floor_and_stack(1);
    let heavy = sim.add_with_material(cube([0.0, 1.5, 0.0]), &dense(100_000.0));

    sim.run(10.0);

    assert_near(sim.position(heavy)[1], 1.5, 0.02);
}

#[test]
fn one_substep_of_many_iterations_holds_a_stack() {
    for iterations in [8, 20] {
        let mut sim = Simulation::with_solver(|solver| {
            solver.substeps = 1;
            solver.iterations = iterations;
        });
        let top = sim.add_floor_and_stack(10);

        sim.run(20.0);

        assert_near(length(sim.position(top)), 9.5, 0.03);
        assert_vector_near(sim.velocity(top), [0.0; 3], 0.01);
    }
}

/// The residual of the last solving pass in a tick of a settled stack. It also checks the report that this comes from.
fn final_residual(change_solver: impl FnOnce(&mut Solver)) -> f32 {
    let mut sim = Simulation::with_solver(change_solver);
    sim.add_floor_and_stack(5);
    sim.run(1.0);
    let hash_before = sim.world.state().hash();

    let solver = sim.world.solver();
    let passes = sim.world.convergence(solver, 1.0 / DEFAULT_TICK_RATE);

    // Each of the four substeps makes its iterations, and then one pass to relax.
    assert_eq!(passes.len() as u32, 4 * (solver.iterations + 1));
    assert_eq!(sim.world.state().hash(), hash_before, "measuring changed the world");

    let last_solve = passes.iter().rfind(|pass| pass.kind == PassKind::Solve).unwrap();
    last_solve.residual
}

#[test]
fn a_warm_start_and_more_iterations_each_leave_less_to_correct() {
    let residual = |warm_start, iterations| {
        final_residual(|solver| {
            solver.warm_start = warm_start;
            solver.iterations = iterations;
        })
    };

    let cold = residual(false, 1);
    let warm = residual(true, 1);
    let iterated = residual(false, 20);

    assert!(warm < 0.1 * cold, "a warm start leaves {warm}, against {cold}");
    assert!(
        iterated < 0.5 * cold,
        "twenty iterations leave {iterated}, against {cold}"
    );
}

#[test]
fn without_the_contact_cache_or_the_warm_start_a_stack_sinks_further() {
    let sinkage = |contact_cache, warm_start| {
        let mut sim = Simulation::with_solver(|solver| {
            solver.contact_cache = contact_cache;
            solver.warm_start = warm_start;
        });
        let top = sim.add_floor_and_stack(6);
        sim.run(2.0);
        5.5 - sim.position(top)[1]
    };

    let with_both = sinkage(true, true);
    let uncached = sinkage(false, true);
    let cold = sinkage(true, false);

    assert!(
        with_both * 1.2 < uncached,
        "it sinks {with_both} m with the cache and {uncached} m without"
    );
    assert!(
        uncached < cold,
        "it sinks {uncached} m with no cache and {cold} m with no warm start"
    );
}

#[test]
fn more_substeps_or_iterations_keep_a_tall_stack_standing_and_sink_it_less() {
    let mut errors = Vec::new();
    for (substeps, iterations) in [(4, 1), (4, 4), (16, 1), (16, 20)] {
        let mut sim = Simulation::with_solver(|solver| {
            solver.substeps = substeps;
            solver.iterations = iterations;
        });
        let top = sim.add_floor_and_stack(20);
        sim.run(10.0);
        errors.push(distance(sim.position(top), [0.0, 19.5, 0.0]));
    }

    assert!(
        errors.is_sorted_by(|earlier, later| earlier > later),
        "the errors do not keep falling: {errors:?}"
    );
}

#[test]
fn a_platform_carries_a_box() {
    // The platform is so slow that the box would otherwise count as resting, and sleep.
    let mut sim = Simulation::with_sleep();
    let platform = cuboid([4.0, 0.5, 4.0], [0.0, -0.25, 0.0]).with_velocity([0.02, 0.01, 0.0]);
    sim.add(platform.with(|body| body.kind = BodyKind::Kinematic));
    let body = sim.add(cube([0.0, 0.5, 0.0]));

    sim.run(5.0);

    assert_near(sim.position(body)[0], 0.1, 0.002);
    assert_near(sim.position(body)[1], 0.55, 0.002);
}

#[test]
fn penetration_is_pushed_out_without_leaving_any_speed() {
    let mut sim = Simulation::without_gravity();
    let left = sim.add(cube([0.0, 0.0, 0.0]));
    let right = sim.add(cube([0.4, 0.0, 0.0]));

    sim.run(1.0);

    assert_vector_near(sim.velocity(right), [0.0; 3], 0.01);
    assert_near(sim.position(right)[0] - sim.position(left)[0], 1.0, 0.01);
}
