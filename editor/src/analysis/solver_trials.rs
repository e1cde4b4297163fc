//! What more substeps and iterations buy in a scene, and what they cost.
//!
//! A trial plays the scene from its start with one pair of counts, just as it would play if it were given them.

use std::collections::BTreeMap;
use std::time::Instant;

use feelwright_params::Named;
use feelwright_runtime::physics::{self, BodyHandle, JointKind};
use feelwright_runtime::{Loader, Phase, Scene, Settings, World};
use glam::Vec3;

use crate::util::Progress;

/// Every pair of one of these and one of [`ITERATIONS`] is tried.
pub const SUBSTEPS: [u32; 5] = [1, 2, 4, 8, 16];
const ITERATIONS: [u32; 5] = [1, 2, 4, 8, 20];
pub const TRIAL_COUNT: usize = SUBSTEPS.len() * ITERATIONS.len();

/// How long a trial plays before its sink is measured.
const TRIAL_SECONDS: f32 = 5.0;

/// The counts that are trusted to hold up whatever can stand. Substeps stiffen contacts more than iterations do.
const REFERENCE_COUNTS: Counts = Counts {
    substeps: 16,
    iterations: 4,
};

/// A body stands if it ends within this many metres of where it began. This is a judgement, like the next.
const STANDING_DISTANCE: f32 = 0.1;

/// A body that stands is also slower than this, in metres a second.
const STANDING_SPEED: f32 = 0.05;

/// A contact holds a body up if its normal is within 60° of the vertical.
const MIN_SUPPORT_COSINE: f32 = 0.5;

/// A scene to try solvers on. Two are equal if they differ only in what is tried, or in what moves no body.
#[derive(Clone)]
pub struct TrialScene {
    pub settings: Settings,
    /// The loader that builds the scene again with each pair of counts.
    pub loader: Loader,
}

#[derive(Clone, Copy, Eq, PartialEq)]
struct Counts {
    substeps: u32,
    iterations: u32,
}

/// A scene at the end of a trial.
struct Outcome {
    world: World,
    /// The time of the physics in a tick in which bodies were awake.
    milliseconds: f32,
}

/// The height of each body that stands under the reference counts, if its contacts were rigid. They are by name.
type RigidHeights = Vec<(String, f32)>;

/// What one pair of counts measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trial {
    pub substeps: u32,
    pub iterations: u32,
    /// The scene's [`sink`], in millimetres.
    pub sink: f32,
    /// The time of a tick.
    pub milliseconds: f32,
}

impl Trial {
    pub fn has_counts_of(&self, other: &Self) -> bool {
        self.substeps == other.substeps && self.iterations == other.iterations
    }
}

impl PartialEq for TrialScene {
    fn eq(&self, other: &Self) -> bool {
        let a = self.settings.scene();
        let b = other.settings.scene();
        let mut solver_with_same_counts = b.physics.clone();
        solver_with_same_counts.substeps = a.physics.substeps;
        solver_with_same_counts.iterations = a.physics.iterations;

        std::ptr::eq(a, b)
            || (a.tick_rate == b.tick_rate
                && a.order == b.order
                && a.physics == solver_with_same_counts
                && a.materials == b.materials
                && a.material_pairs == b.material_pairs
                && a.layers == b.layers
                && a.bodies == b.bodies
                && a.heaps == b.heaps
                && a.joints == b.joints
                && a.lifts == b.lifts
                && a.characters == b.characters
                && a.rules == b.rules)
    }
}

/// Tries the reference counts and then every other pair, the cheapest first. Publishes the trials so far after each.
pub fn run_trials(scene: &TrialScene, progress: &Progress<Vec<Trial>>) {
    let mut trials = Vec::new();
    progress.publish(trials.clone());

    // The cost of a tick grows with the passes: each substep has its iterations and one more.
    let pairs_with = |substeps| ITERATIONS.map(|iterations| Counts { substeps, iterations });
    let mut all_counts: Vec<_> = SUBSTEPS.into_iter().flat_map(pairs_with).collect();
    all_counts.sort_by_key(|counts| (*counts != REFERENCE_COUNTS, counts.substeps * (counts.iterations + 1)));

    // A chart joins the points of a line in their order.
    try_counts(scene, &all_counts, &|| !progress.is_cancelled(), &mut |trial| {
        trials.push(trial);
        trials.sort_by_key(|trial| (trial.substeps, trial.iterations));
        progress.publish(trials.clone());
    });
}

/// Whether [`run_trials`] tries these substeps and iterations.
pub fn is_among_trials([substeps, iterations]: [u32; 2]) -> bool {
    SUBSTEPS.contains(&substeps) && ITERATIONS.contains(&iterations)
}

/// Tries some other substeps and iterations, against the same reference.
pub fn run_one_trial(
    &(ref scene, [substeps, iterations]): &(TrialScene, [u32; 2]),
    progress: &Progress<Option<Trial>>,
) {
    progress.publish(None);
    let all_counts = [REFERENCE_COUNTS, Counts { substeps, iterations }];
    try_counts(scene, &all_counts, &|| !progress.is_cancelled(), &mut |trial| {
        if [trial.substeps, trial.iterations] == [substeps, iterations] {
            progress.publish(Some(trial));
        }
    });
}

/// Reports a trial of each pair of counts, of which the first is the reference. It stops once it is not wanted.
fn try_counts(
    TrialScene { settings, loader }: &TrialScene,
    all_counts: &[Counts],
    is_wanted: &dyn Fn() -> bool,
    report: &mut dyn FnMut(Trial),
) {
    let mut loader = loader.clone();
    let mut scene = without_scenery(settings.scene());
    let mut rigid_heights = RigidHeights::new();
    for &counts in all_counts {
        scene.physics.substeps = counts.substeps;
        scene.physics.iterations = counts.iterations;
        let Some(outcome) = loader
            .build(&scene)
            .ok()
            .and_then(|settings| play(&settings, is_wanted))
        else {
            return;
        };
        if counts == REFERENCE_COUNTS {
            rigid_heights = standing_bodies(&outcome.world);
        }

        report(Trial {
            substeps: counts.substeps,
            iterations: counts.iterations,
            sink: sink(&outcome.world, &rigid_heights) * 1e3,
            milliseconds: outcome.milliseconds,
        });
    }
}

/// A scene without its particles, crowds, takes and targets, which take time to build or to play and move no body.
fn without_scenery(scene: &Scene) -> Scene {
    let mut bare = scene.clone();
    bare.crowds = Named::default();
    bare.takes = Named::default();
    bare.targets = Named::default();

    // The effects themselves stay, since rules name them.
    for name in scene.effects.names() {
        if let Some(effect) = bare.effects.get_mut(name) {
            effect.emitters = Named::default();
        }
    }
    bare
}

/// Plays one trial. Returns `None` if it is no longer wanted.
fn play(settings: &Settings, is_wanted: &dyn Fn() -> bool) -> Option<Outcome> {
    let mut world = World::new(settings);
    let mut times = Vec::new();
    for _ in 0..(TRIAL_SECONDS / settings.tick_seconds()).round() as u32 {
        if !is_wanted() {
            return None;
        }

        // Ticks in which everything sleeps cost the same at any counts, and are not timed.
        let is_timed = times.is_empty() || world.physics().totals().awake > 0;
        let milliseconds = step_and_time_physics(&mut world);
        if is_timed {
            times.push(milliseconds);
        }
    }

    // The lower quartile is the least disturbed by other work on the machine.
    times.sort_by(f32::total_cmp);
    let milliseconds = *times.get(times.len() / 4)?;
    Some(Outcome { world, milliseconds })
}

/// Steps a world, and returns the milliseconds that its rigid bodies took.
fn step_and_time_physics(world: &mut World) -> f32 {
    let mut milliseconds = 0.0;
    let mut phase_start = Instant::now();
    world.step_observed(&mut |phase| {
        if matches!(phase, Phase::Physics(_)) {
            milliseconds += phase_start.elapsed().as_secs_f32() * 1e3;
        }
        phase_start = Instant::now();
    });
    milliseconds
}

fn up_in(world: &physics::World) -> Vec3 {
    -Vec3::from(world.solver().gravity).normalize_or(Vec3::NEG_Y)
}

/// The bodies that have stayed where they began, at the end of a trial.
fn standing_bodies(world: &World) -> RigidHeights {
    let up = up_in(world.physics());
    let depths = sink_depths(world.physics());
    let start = World::new(world.settings());

    let mut heights = RigidHeights::new();
    for body in world.bodies() {
        let position = Vec3::from(body.status.pose.position);
        if let Some(depth) = depths.get(&body.handle)
            && let Some(at_start) = start.body(body.name)
            && position.distance(at_start.status.pose.position.into()) < STANDING_DISTANCE
            && Vec3::from(body.status.velocity).length() < STANDING_SPEED
        {
            heights.push((body.name.to_owned(), up.dot(position) + depth));
        }
    }
    heights
}

/// The solver's worst error, in metres: the deepest that a body has sunk, or the widest that a joint has pulled apart.
fn sink(world: &World, rigid_heights: &RigidHeights) -> f32 {
    // A body that could have stood is measured by its height, since a stack that has fallen has shallow contacts.
    let up = up_in(world.physics());
    let mut depths = sink_depths(world.physics());
    for (name, height) in rigid_heights {
        if let Some(body) = world.body(name) {
            depths.insert(body.handle, height - up.dot(body.status.pose.position.into()));
        }
    }

    let holds_anchors_together = |kind: &Option<JointKind>| {
        matches!(
            kind,
            Some(JointKind::Ball { .. } | JointKind::Hinge { .. } | JointKind::Fixed { .. })
        )
    };
    let joints = world
        .physics()
        .joints()
        .filter(|joint| holds_anchors_together(&joint.kind));
    let gaps = joints.map(|joint| Vec3::from(joint.anchors[0]).distance(joint.anchors[1].into()));

    depths.into_values().chain(gaps).fold(0.0, f32::max)
}

/// How far each body is below where rigid contacts would hold it: the sum of the penetrations in the stack under it.
fn sink_depths(world: &physics::World) -> BTreeMap<BodyHandle, f32> {
    // Going upwards, the depth of a contact's lower body is known before its upper body needs it.
    let up = up_in(world);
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

#[cfg(test)]
mod tests {
    use feelwright_params::Memory;
    use feelwright_runtime::physics::{Body, Shape};

    use super::*;
    use crate::document::templates;
    use crate::util::with;

    #[test]
    fn a_trials_sink_is_what_the_scene_does_with_its_counts() {
        // Ten crates, under one that is a hundred times as heavy.
        let mut scene = templates::floor_scene();
        for level in 0..=10_u8 {
            let body = with!(Body {
                shape: Shape::Box { size: [1.0; 3] },
                mass: Some(if level == 10 { 50_000.0 } else { 500.0 }),
                position: [0.0, f32::from(level) + 0.5, 0.0]
            });
            scene.bodies.insert(format!("crate {level}"), body);
        }
        let mut loader = Loader::new(Memory::default());
        let trial_scene = TrialScene {
            settings: loader.build(&scene).unwrap(),
            loader: loader.clone(),
        };

        let others = [(16, 2), (4, 1), (1, 1)].map(|(substeps, iterations)| Counts { substeps, iterations });
        let mut trials = Vec::new();
        let all_counts = [&[REFERENCE_COUNTS], &others[..]].concat();
        try_counts(&trial_scene, &all_counts, &|| true, &mut |trial| trials.push(trial));
        assert_eq!(trials.len(), 4);

        // Whether the tower stands or falls, its top ends the furthest below its place.
        let mut figures = Vec::new();
        for trial in &trials[1..] {
            scene.physics.substeps = trial.substeps;
            scene.physics.iterations = trial.iterations;
            let mut world = World::new(&loader.build(&scene).unwrap());
            for _ in 0..5 * scene.tick_rate {
                world.step();
            }
            let real_sink = 1e3 * (10.5 - world.body("crate 10").unwrap().status.pose.position[1]);
            figures.push((trial.sink, real_sink));
        }
        let agree = |(shown, real): &(f32, f32)| (shown - real).abs() < 0.1 + 0.05 * real;
        assert!(
            figures.iter().all(agree),
            "the shown and the real sinks are {figures:?}"
        );
    }
}
