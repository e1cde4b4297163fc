//! Light bodies that bear heavy ones, and the shorter substeps that only their islands get.

use feelwright_physics::{BallMotor, BodyHandle, BodyKind, JointKind};

use crate::support::*;

/// Stacks 0.5 m boxes of these masses, the last a little off centre, and returns that one.
fn add_stack(sim: &mut Simulation, masses: &[f32]) -> BodyHandle {
    let at = |level: usize, x: f32| cuboid([0.5; 3], [x, 0.25 + 0.5 * level as f32, 0.5 * x]);
    let (top, lower) = masses.split_last().unwrap();
    for (level, &mass) in lower.iter().enumerate() {
        sim.add(at(level, 0.0).with_mass(mass));
    }
    sim.add(at(lower.len(), 0.02).with_mass(*top))
}

#[test]
fn a_light_box_bears_a_thousand_times_its_weight() {
    for (tick_rate, masses) in [
        (60.0, &[1.0, 1000.0][..]),
        (30.0, &[1.0, 1000.0]),
        (60.0, &[1.0, 30.0, 900.0]),
    ] {
        let mut sim = Simulation::new().at_tick_rate(tick_rate);
        sim.add(floor());
        let top = add_stack(&mut sim, masses);
        let start = sim.position(top);

        sim.run(3.0);

        assert_vector_near(sim.position(top), start, 0.02);
    }
}

#[test]
fn a_swinging_chain_with_a_heavy_end_stretches_by_under_two_percent() {
    const LINKS: u8 = 30;
    const PITCH: f32 = 0.31;
    let mut sim = Simulation::new();
    let mut last = None;
    for index in 0..LINKS {
        let x = f32::from(index) * PITCH;
        let mass = if index == LINKS - 1 { 100.0 } else { 1.0 };
        let link = sim.add(cuboid([0.3, 0.1, 0.1], [x + 0.5 * PITCH, 0.0, 0.0]).with_mass(mass));
        let joint = JointKind::Ball {
            anchor: [x, 0.0, 0.0],
            axis: [1.0, 0.0, 0.0],
            swing_limit: None,
            twist_limit: None,
            motor: BallMotor::Off,
        };
        sim.add_joint(last, link, joint);
        last = Some(link);
    }
    let end = last.unwrap();
    let rest_length = length(sim.position(end));

    let reach = maximum(sim.record(2.0, |sim| length(sim.position(end))));

    assert_near(reach, rest_length, 0.02 * rest_length);
}

#[test]
fn other_islands_keep_their_own_substeps() {
    let path_of_tumbler = |masses: &[f32]| {
        let mut sim = Simulation::new();
        sim.add(floor());
        let tumbler = sim.add(cube([5.0, 1.0, 0.0]).with_rotation([20.0, 0.0, 30.0]));
        add_stack(&mut sim, masses);
        sim.record(1.0, |sim| sim.position(tumbler))
    };

    assert_eq!(path_of_tumbler(&[1.0, 1000.0]), path_of_tumbler(&[1.0, 1.0]));
}

#[test]
fn a_platform_under_a_high_mass_ratio_moves_once_and_carries_it() {
    let mut sim = Simulation::new();
    let platform = floor().with(|body| body.kind = BodyKind::Kinematic);
    let platform = sim.add(platform.with_velocity([0.0, 0.1, 0.0]));
    let top = add_stack(&mut sim, &[1.0, 1000.0]);

    sim.run(1.0);

    assert_near(sim.position(platform)[1], -0.4, 1e-4);
    assert_near(sim.position(top)[1], 0.85, 0.02);
}

#[test]
fn the_residuals_of_short_substeps_are_reported_among_the_ordinary_passes() {
    let mut sim = Simulation::new();
    sim.add(floor());
    add_stack(&mut sim, &[1.0, 1000.0]);

    let passes = sim.world.convergence(sim.world.solver(), 1.0 / DEFAULT_TICK_RATE);

    let substeps: Vec<_> = passes.iter().map(|pass| pass.substep).collect();
    assert_eq!(substeps, [0, 0, 1, 1, 2, 2, 3, 3]);
    assert!(passes.iter().all(|pass| pass.residual > 0.0), "{passes:?}");
}
