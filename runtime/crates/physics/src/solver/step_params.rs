//! The numbers that hold for a whole tick, and the stages that every constraint goes through.

use feelwright_math::Vec3;

use super::softness::Softness;
use crate::Solver;
use crate::parallel::Parallelism;

/// The damping ratio of a penetrating contact. It is well over 1, so that bodies are eased apart and do not spring
/// apart. Chosen by trial.
const CONTACT_DAMPING_RATIO: f32 = 4.0;
/// The damping ratio of a stretched joint. It is over 1, so that the joint does not overshoot. Chosen by trial.
const JOINT_DAMPING_RATIO: f32 = 2.0;
/// The most cycles that a constraint's spring may make in a substep, before scaling by `√(iterations + 1)`. A stiffer
/// spring would ring, because so few passes cannot converge on it. Chosen by trial; at one iteration, it allows just
/// under a quarter of the substep rate.
const MAX_CYCLES_PER_SUBSTEP: f32 = 0.165;

/// What is done to every constraint in turn.
#[derive(Clone, Copy)]
pub(super) enum Stage {
    /// Applies the impulses of the last substep again.
    WarmStart,
    /// Sets the impulses to zero, in place of a warm start.
    ClearImpulses,
    /// Makes a soft pass, with a bias that removes position error.
    Solve,
    /// Makes a rigid pass without that bias.
    Relax,
}

/// The solver's settings, worked out for one tick.
pub(super) struct StepParams {
    pub tick_seconds: f32,
    pub substeps: u32,
    /// The number of solving passes in each substep.
    pub iterations: u32,
    /// The length `h` of a substep.
    pub substep_seconds: f32,
    /// The number of substeps in a second, `1 / h`.
    pub substep_rate: f32,
    pub gravity: Vec3,
    /// The fastest that penetration is pushed out, in metres a second.
    pub max_push_speed: f32,
    /// Impacts at or below this speed do not bounce.
    pub bounce_threshold: f32,
    pub joint_softness: Softness,
    pub contact_softness: Softness,
    pub parallel: Parallelism,
}

impl StepParams {
    pub fn new(solver: &Solver, substeps: u32, tick_seconds: f32, parallel: Parallelism) -> Self {
        let substeps = substeps.max(1);
        let iterations = solver.iterations.max(1);
        let substep_seconds = tick_seconds / substeps as f32;

        let max_hertz = MAX_CYCLES_PER_SUBSTEP * (iterations as f32 + 1.0).sqrt() / substep_seconds;
        let joint_hertz = solver.joint_stiffness.min(max_hertz);
        let contact_hertz = solver.contact_stiffness.min(max_hertz);

        Self {
            tick_seconds,
            substeps,
            iterations,
            substep_seconds,
            substep_rate: 1.0 / substep_seconds,
            gravity: solver.gravity.into(),
            max_push_speed: solver.push_speed,
            bounce_threshold: solver.bounce_threshold,
            joint_softness: Softness::implicit(joint_hertz, JOINT_DAMPING_RATIO, substep_seconds),
            contact_softness: Softness::implicit(contact_hertz, CONTACT_DAMPING_RATIO, substep_seconds),
            parallel,
        }
    }
}
