//! Runs a scene on an engine, and measures its speed and its accuracy.

use std::collections::VecDeque;
use std::time::Instant;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::games::{debris_position, walk_direction};
use crate::{Caster, Engine, Hit, Lcg, Pose, Scene, Spawner, Walkers, terrain};

/// The number of steps in a run.
pub const STEPS: usize = 600;
/// The simulated time of one step.
pub const STEP_SECONDS: f32 = 1.0 / 60.0;

/// How many times a run makes all of its scene's queries.
const QUERY_ROUNDS: usize = 20;

const SPAWNS_PER_STEP: usize = 100;
/// Debris is removed after this many steps.
const DEBRIS_STEPS: usize = 30;
/// The untimed steps in which the crates fall asleep.
const SETTLING_STEPS: usize = 200;

/// A walker is stuck if it covers less than this many metres in the second half of a run, of a possible 20.
const MIN_WALKED_DISTANCE: f32 = 1.0;
/// A walker is under the ground if its feet are this many metres below the smooth surface.
const MAX_FOOT_DEPTH: f32 = 0.15;

/// The measurements of one run. A peer's process reports them as JSON.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Run {
    /// The real time that each step took.
    pub step_seconds: Vec<f64>,
    /// Where each of the scene's bodies ended.
    pub poses: Vec<Pose>,
    /// The widest that any joint opened, in metres.
    pub max_joint_gap: f32,
    /// The furthest that any joint went beyond a limit, in radians.
    pub max_limit_error: f32,
    /// The answer to each ray, and then to each sweep.
    pub hits: Vec<Option<Hit>>,
    pub stuck_walkers: usize,
    /// How many walkers were ever under the ground.
    pub sunken_walkers: usize,
}

impl Run {
    /// Steps an engine that has just loaded a scene. Only the steps themselves are timed.
    pub fn measure(engine: &mut impl Engine, scene: &Scene) -> Self {
        let mut run = Self::default();
        for step in 1..=STEPS {
            run.time(|| engine.step());

            if step == STEPS || !scene.joints.is_empty() {
                run.poses = (0..scene.bodies.len()).map(|body| engine.pose(body)).collect();
            }
            for joint in &scene.joints {
                let (gap, limit_error) = joint.errors(scene, &run.poses);
                run.max_joint_gap = run.max_joint_gap.max(gap);
                run.max_limit_error = run.max_limit_error.max(limit_error);
            }
        }
        run
    }

    /// Makes all of a scene's queries in each "step".
    pub fn measure_queries(engine: &mut impl Caster, scene: &Scene) -> Self {
        // An engine may index its bodies in its first step, or at its first queries.
        engine.step();
        let cast_all = || {
            let rays = scene.rays.iter().map(|ray| engine.cast_ray(*ray));
            let sweeps = scene.sweeps.iter().map(|sweep| engine.sweep(*sweep));
            rays.chain(sweeps).collect::<Vec<_>>()
        };

        let mut run = Self {
            hits: cast_all(),
            ..Self::default()
        };
        for _ in 0..QUERY_ROUNDS {
            run.hits = run.time(cast_all);
        }
        run
    }

    /// Times the spawns and the removals together with the step.
    pub fn measure_churn<E: Spawner>(engine: &mut E) -> Self {
        for _ in 0..SETTLING_STEPS {
            engine.step();
        }

        let mut run = Self::default();
        let mut random = Lcg::new(6);
        let mut debris = VecDeque::<E::Handle>::new();
        for _ in 0..STEPS {
            run.time(|| {
                let expired = debris.len().saturating_sub(SPAWNS_PER_STEP * (DEBRIS_STEPS - 1));
                for body in debris.drain(..expired) {
                    engine.remove(body);
                }
                debris.extend((0..SPAWNS_PER_STEP).map(|_| engine.spawn(debris_position(&mut random))));
                engine.step();
            });
        }
        run
    }

    /// Walks every walker in circles.
    pub fn measure_walkers(engine: &mut impl Walkers, scene: &Scene) -> Self {
        /// What has become of one walker.
        #[derive(Clone, Default)]
        struct Track {
            feet: Vec3,
            late_distance: f32,
            has_sunk: bool,
        }

        let mut run = Self::default();
        let mut tracks = vec![Track::default(); scene.walkers.len()];
        for step in 0..STEPS {
            let directions: Vec<_> = (0..tracks.len()).map(|walker| walk_direction(walker, step)).collect();
            run.time(|| engine.walk(&directions));

            for (walker, track) in tracks.iter_mut().enumerate() {
                let feet = engine.feet(walker);
                if step >= STEPS / 2 {
                    track.late_distance += feet.distance(track.feet);
                }
                track.has_sunk |= feet.y < terrain::height(feet.x, feet.z) - MAX_FOOT_DEPTH;
                track.feet = feet;
            }
        }

        run.stuck_walkers = tracks
            .iter()
            .filter(|track| track.late_distance < MIN_WALKED_DISTANCE)
            .count();
        run.sunken_walkers = tracks.iter().filter(|track| track.has_sunk).count();
        run
    }

    fn time<R>(&mut self, step: impl FnOnce() -> R) -> R {
        let start = Instant::now();
        let result = step();
        self.step_seconds.push(start.elapsed().as_secs_f64());
        result
    }

    /// Takes in a repeat of the run. It keeps the least time of each step, which is the one that the rest of the
    /// machine disturbed least, and the repeat's accuracy.
    pub fn keep_fastest(&mut self, mut repeat: Self) {
        for (new, old) in repeat.step_seconds.iter_mut().zip(&self.step_seconds) {
            *new = new.min(*old);
        }
        *self = repeat;
    }

    /// Returns the mean time of a step.
    pub fn mean_milliseconds(&self) -> f64 {
        self.step_seconds.iter().sum::<f64>() * 1e3 / self.step_seconds.len() as f64
    }
}
