//! What more substeps and iterations buy in a scene, and what they cost.

use std::collections::BTreeMap;
use std::time::Instant;

use feelwright_runtime::physics::{self, Solver};
use feelwright_runtime::{Scene, Settings, World};
use glam::Vec3;

use crate::util::Progress;

pub const SUBSTEPS: [u32; 5] = [1, 2, 4, 8, 16];
pub const ITERATIONS: [u32; 5] = [1, 2, 4, 8, 20];
/// Seconds for which the scene plays on the default solver, and then on each that is tried.
const SECONDS: [f32; 2] = [2.0, 0.75];

/// A scene to try solvers on. Two are the same if they differ only in what is tried, or outside the physics.
#[derive(Clone)]
pub struct Trials(pub Settings);

impl PartialEq for Trials {
    fn eq(&self, other: &Self) -> bool {
        let key = |scene: &Scene| (scene.tick_rate, tried(scene, [1, 1]));
        let (a, b) = (self.0.scene(), other.0.scene());
        std::ptr::eq(a, b)
            || (key(a), &a.materials, &a.bodies, &a.heaps, &a.joints)
                == (key(b), &b.materials, &b.bodies, &b.heaps, &b.joints)
    }
}

#[derive(Clone, Copy)]
pub struct Trial {
    pub substeps: u32,
    pub iterations: u32,
    /// In millimetres.
    pub sink: f32,
    /// For a tick.
    pub milliseconds: f32,
}

fn tried(scene: &Scene, counts: [u32; 2]) -> Solver {
    let mut solver = scene.physics.clone();
    ([solver.substeps, solver.iterations], solver.sleep.enabled) = (counts, false);
    solver
}

/// Publishes the trials so far after each one, cheapest first.
pub fn trials(Trials(settings): &Trials, progress: &Progress<Vec<Trial>>) {
    let (scene, seconds, usual) = (settings.scene(), settings.tick_seconds(), Solver::default());
    let run = |from: &physics::World, counts, duration: f32| {
        let mut world = physics::World::new(usual.clone());
        world.restore(&tried(scene, counts), from.state());
        let mut times = Vec::new();
        for _ in 0..(duration / seconds).ceil() as u32 {
            let start = Some(Instant::now()).filter(|_| !progress.is_cancelled())?;
            world.step(seconds);
            times.push(start.elapsed().as_secs_f32() * 1e3);
        }
        // The lower quartile, which other work on the machine disturbs least.
        times.sort_by(f32::total_cmp);
        Some((world, times[times.len() / 4]))
    };
    progress.publish(Vec::new());
    let Some((settled, _)) = run(
        World::new(settings).physics(),
        [usual.substeps, usual.iterations],
        SECONDS[0],
    ) else {
        return;
    };
    let mut all: Vec<_> = SUBSTEPS
        .into_iter()
        .flat_map(|substeps| ITERATIONS.map(|iterations| [substeps, iterations]))
        .collect();
    all.sort_by_key(|[substeps, iterations]| substeps * (iterations + 1));
    let mut done = Vec::new();
    for counts @ [substeps, iterations] in all {
        let Some((world, milliseconds)) = run(&settled, counts, SECONDS[1]) else {
            return;
        };
        done.push(Trial {
            substeps,
            iterations,
            sink: sink(&world) * 1e3,
            milliseconds,
        });
        progress.publish(done.clone());
    }
}

/// How far the most sunken body is below where rigid contacts would hold it: the overlaps under it, added up. A
/// joint that has pulled apart by more counts instead.
fn sink(world: &physics::World) -> f32 {
    let up = -Vec3::from(world.solver().gravity).normalize_or(Vec3::NEG_Y);
    let mut contacts: Vec<_> = world.contacts().collect();
    contacts.sort_by(|one, other| up.dot(one.point.into()).total_cmp(&up.dot(other.point.into())));
    let mut sunk = BTreeMap::<_, f32>::new();
    for contact in contacts
        .iter()
        .filter(|contact| up.dot(contact.normal.into()).abs() > 0.5)
    {
        let upper = usize::from(up.dot(contact.normal.into()) > 0.0);
        let total = sunk.get(&contact.bodies[1 - upper]).unwrap_or(&0.0) + contact.depth;
        sunk.entry(contact.bodies[upper])
            .and_modify(|most| *most = most.max(total))
            .or_insert(total);
    }
    use physics::JointKind::{Ball, Fixed, Hinge};
    let pinned = world
        .joints()
        .filter(|joint| matches!(joint.kind, Some(Ball { .. } | Hinge { .. } | Fixed { .. })));
    let gaps = pinned.map(|joint| Vec3::from(joint.anchors[0]).distance(joint.anchors[1].into()));
    sunk.into_values().chain(gaps).fold(0.0, f32::max)
}
