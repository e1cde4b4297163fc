//! What more substeps and iterations buy in a scene, and what they cost.

use std::collections::BTreeMap;
use std::time::Instant;

use feelwright_runtime::physics::{self, BodyHandle, JointKind, Solver};
use feelwright_runtime::{Scene, Settings, World};
use glam::Vec3;

use crate::util::Progress;

/// Every pair of one of these and one of [`ITERATIONS`] is tried.
pub const SUBSTEPS: [u32; 5] = [1, 2, 4, 8, 16];
pub const ITERATIONS: [u32; 5] = [1, 2, 4, 8, 20];

/// How long the scene first plays on the default solver, so that every trial starts from it at rest.
const SETTLING_SECONDS: f32 = 2.0;
const TRIAL_SECONDS: f32 = 0.75;

/// A contact holds a body up if its normal is within 60° of the vertical.
const MIN_SUPPORT_COSINE: f32 = 0.5;

/// A scene to try solvers on. Two are equal if they differ only in what is tried, or outside the physics.
#[derive(Clone)]
pub struct TrialScene(pub Settings);

/// What one pair of counts measured.
#[derive(Clone, Copy)]
pub struct Trial {
    pub substeps: u32,
    pub iterations: u32,
    /// The scene's [`sink`], in millimetres.
    pub sink: f32,
    /// The time of a tick.
    pub milliseconds: f32,
}

impl PartialEq for TrialScene {
    fn eq(&self, other: &Self) -> bool {
        let a = self.0.scene();
        let b = other.0.scene();
        std::ptr::eq(a, b)
            || (a.tick_rate == b.tick_rate
                && trial_solver(a, 1, 1) == trial_solver(b, 1, 1)
                && a.materials == b.materials
                && a.bodies == b.bodies
                && a.heaps == b.heaps
                && a.joints == b.joints)
    }
}

/// Tries every pair of counts, the cheapest first, and publishes the trials so far after each.
pub fn run_trials(TrialScene(settings): &TrialScene, progress: &Progress<Vec<Trial>>) {
    let mut trials = Vec::new();
    progress.publish(trials.clone());

    let default = Solver::default();
    let solver = trial_solver(settings.scene(), default.substeps, default.iterations);
    let mut settled = copy_with_solver(World::new(settings).physics(), &solver);
    if time_steps(&mut settled, settings, SETTLING_SECONDS, progress).is_none() {
        return;
    }

    // The cost of a tick grows with the passes: each substep has its iterations and one more.
    let pairs_with = |substeps| ITERATIONS.map(|iterations| (substeps, iterations));
    let mut counts: Vec<_> = SUBSTEPS.into_iter().flat_map(pairs_with).collect();
    counts.sort_by_key(|(substeps, iterations)| substeps * (iterations + 1));

    for (substeps, iterations) in counts {
        let mut world = copy_with_solver(&settled, &trial_solver(settings.scene(), substeps, iterations));
        let Some(milliseconds) = time_steps(&mut world, settings, TRIAL_SECONDS, progress) else {
            return;
        };
        trials.push(Trial {
            substeps,
            iterations,
            sink: sink(&world) * 1e3,
            milliseconds,
        });
        progress.publish(trials.clone());
    }
}

/// The scene's solver with other counts. Sleep is off, since a sleeping body would neither sink nor cost anything.
fn trial_solver(scene: &Scene, substeps: u32, iterations: u32) -> Solver {
    let mut solver = scene.physics.clone();
    solver.substeps = substeps;
    solver.iterations = iterations;
    solver.sleep.enabled = false;
    solver
}

fn copy_with_solver(original: &physics::World, solver: &Solver) -> physics::World {
    let mut copy = physics::World::new(Solver::default());
    copy.restore(solver, original.state());
    copy
}

/// Steps a world for some seconds. Returns the milliseconds of a tick, or `None` if the job was cancelled.
fn time_steps(
    world: &mut physics::World,
    settings: &Settings,
    seconds: f32,
    progress: &Progress<Vec<Trial>>,
) -> Option<f32> {
    let mut times = Vec::new();
    for _ in 0..(seconds / settings.tick_seconds()).ceil() as u32 {
        if progress.is_cancelled() {
            return None;
        }
        let start = Instant::now();
        world.step(settings.tick_seconds());
        times.push(start.elapsed().as_secs_f32() * 1e3);
    }

    // The lower quartile is the least disturbed by other work on the machine.
    times.sort_by(f32::total_cmp);
    Some(times[times.len() / 4])
}

/// The solver's worst error, in metres: the deepest that a body has sunk, or the widest that a joint has pulled apart.
fn sink(world: &physics::World) -> f32 {
    let holds_anchors_together = |kind: &Option<JointKind>| {
        matches!(
            kind,
            Some(JointKind::Ball { .. } | JointKind::Hinge { .. } | JointKind::Fixed { .. })
        )
    };
    let joints = world.joints().filter(|joint| holds_anchors_together(&joint.kind));
    let gaps = joints.map(|joint| Vec3::from(joint.anchors[0]).distance(joint.anchors[1].into()));

    sink_depths(world).into_values().chain(gaps).fold(0.0, f32::max)
}

/// How far each body is below where rigid contacts would hold it: the sum of the penetrations in the stack under it.
fn sink_depths(world: &physics::World) -> BTreeMap<BodyHandle, f32> {
    // Going upwards, the depth of a contact's lower body is known before its upper body needs it.
    let up = -Vec3::from(world.solver().gravity).normalize_or(Vec3::NEG_Y);
    let mut contacts: Vec<_> = world.contacts().collect();
    contacts.sort_by(|a, b| up.dot(a.point.into()).total_cmp(&up.dot(b.point.into())));

    let mut depths = BTreeMap::<_, f32>::new();
    for contact in contacts {
        let cosine = up.dot(contact.normal.into());
        if cosine.abs() > MIN_SUPPORT_COSINE {
            let [first, second] = contact.bodies;
            let [lower, upper] = if cosine > 0.0 { [first, second] } else { [second, first] };
            let depth = depths.get(&lower).unwrap_or(&0.0) + contact.depth;
            let deepest = depths.entry(upper).or_insert(depth);
            *deepest = deepest.max(depth);
        }
    }
    depths
}
