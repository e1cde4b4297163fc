//! Limits on the totals that a small scene can inflate, by asking for many copies of something.
//!
//! Each total is added up before anything is built, so a scene that is too large is refused before its memory is asked
//! for. Every limit is far above what a game needs, and keeps its own total well within 4 GiB.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use feelwright_animation::{Graph, Scope};
use feelwright_params::{Finding, Param, ParamPath};
use feelwright_physics::{Body, Shape};

use crate::load::Loader;
use crate::model::Model;
use crate::scene::{Heap, Scene, Target};

/// How much of something is left for the rest of a scene.
struct Allowance {
    limit: u64,
    used: u64,
    /// What is counted, and how to have less of it.
    what: &'static str,
}

impl Allowance {
    fn new(limit: u64, what: &'static str) -> Self {
        Self { limit, used: 0, what }
    }

    /// Counts some copies of an amount. A refusal is a finding about the item at `path`.
    fn spend(&mut self, copies: u64, amount: usize, path: &[&str]) -> Result<(), Finding> {
        self.used = self.used.saturating_add(copies.saturating_mul(amount as u64));
        if self.used > self.limit {
            let message = format!("a scene can have at most {} {}", self.limit, self.what);
            return Err(Finding::new(ParamPath::new(path), message));
        }
        Ok(())
    }
}

/// Finds the first item, if there is one, that takes a total past its limit. No file is read.
pub(super) fn check_totals(scene: &Scene) -> Result<(), Finding> {
    check_bodies(scene)?;
    check_effects(scene)?;
    check_characters(scene)?;
    check_crowds(scene)?;
    check_targets(scene)
}

fn check_bodies(scene: &Scene) -> Result<(), Finding> {
    let mut bodies = Allowance::new(1_000_000, "bodies");
    let mut name_bytes = Allowance::new(
        64 << 20,
        "bytes in the names of its heaps' bodies; shorten the heap's name",
    );
    let mut values = Allowance::new(
        20_000_000,
        "hull points, parts and listed names in its heaps' bodies; simplify the body, or lower the count",
    );

    bodies.spend(1, scene.bodies.len(), &["bodies"])?;
    for (name, heap) in scene.heaps.iter() {
        let path = ["heaps", name, "count"];
        let count = heap.count.into();
        bodies.spend(count, 1, &path)?;
        name_bytes.spend(count, name.len(), &path)?;

        // A body is built for each of the heap's shapes, even for one that goes unused.
        values.spend(count.max(heap.shapes.len() as u64), extra_values_per_body(heap), &path)?;
    }
    Ok(())
}

/// How many more values than a plain body each of a heap's bodies has, on average.
fn extra_values_per_body(heap: &Heap) -> usize {
    let per_shape = heap.shapes.to_value().tree_size().checked_div(heap.shapes.len());
    let per_body = heap.body.to_value().tree_size() + per_shape.unwrap_or(0);
    per_body.saturating_sub(Body::default().to_value().tree_size())
}

/// Every copy of an effect is made with its world, and has its own pools and its own copy of the settings.
fn check_effects(scene: &Scene) -> Result<(), Finding> {
    let mut emitters = Allowance::new(200_000, "emitters, counting each copy of an effect; lower the copies");
    let mut values = Allowance::new(
        20_000_000,
        "values in its effects, counting each copy; lower the copies",
    );
    let mut particles = Allowance::new(64_000_000, "particles in its pools; lower the caps or the copies");

    for (name, effect) in scene.effects.iter() {
        let path = ["effects", name];
        let copies = if effect.waits { effect.copies.into() } else { 1 };
        emitters.spend(copies, effect.emitters.len().max(1), &path)?;
        values.spend(copies, effect.to_value().tree_size(), &path)?;
        for emitter in effect.emitters.values() {
            // Particles that trigger sub-emitters wait in a second pool when they die.
            let pools = if emitter.on_death.is_empty() { 1 } else { 2 };
            particles.spend(copies * pools, emitter.cap as usize, &path)?;
        }
    }
    Ok(())
}

fn check_characters(scene: &Scene) -> Result<(), Finding> {
    let mut limbs = Allowance::new(200_000, "ragdoll limbs");
    let mut exits = Allowance::new(
        100_000_000,
        "ways out of its characters' states; use fewer transitions from many states",
    );

    for (name, character) in scene.characters.iter() {
        let path = ["characters", name];
        limbs.spend(1, character.ragdoll.limbs.len(), &path)?;
        for scope in state_machines(&character.graph) {
            exits.spend(1, StateCounts::of(scope).exits, &path)?;
        }
    }
    Ok(())
}

/// The outermost state machine of each of a graph's layers.
fn state_machines(graph: &Graph) -> impl Iterator<Item = Scope<'_>> {
    std::iter::once(graph.scope()).chain(graph.layers.values().map(|layer| layer.scope()))
}

/// The size of a state machine once it is flattened.
struct StateCounts {
    leaves: usize,
    /// The transitions, each counted for every leaf state that it can leave.
    exits: usize,
}

impl StateCounts {
    fn of(scope: Scope) -> Self {
        let inner: Vec<_> = scope.states.values().map(|state| Self::of(state.scope())).collect();
        let leaves: usize = inner.iter().map(|state| state.leaves).sum();

        let mut exits = inner.iter().map(|state| state.exits).fold(0, usize::saturating_add);
        for transition in scope.transitions.values() {
            let source = scope
                .states
                .position(&transition.source)
                .filter(|_| !transition.from_any);
            exits = exits.saturating_add(source.map_or(leaves, |index| inner[index].leaves));
        }
        Self {
            leaves: leaves.max(1),
            exits,
        }
    }
}

fn check_crowds(scene: &Scene) -> Result<(), Finding> {
    let mut figures = Allowance::new(5_000_000, "figures in its crowds");
    let mut clips = Allowance::new(10_000, "clips in its crowds");

    for (name, crowd) in scene.crowds.iter() {
        figures.spend(crowd.count.into(), 1, &["crowds", name, "count"])?;
        clips.spend(1, crowd.clips.len(), &["crowds", name, "clips"])?;
    }
    Ok(())
}

/// Checking a scene plays a run for each of its targets.
fn check_targets(scene: &Scene) -> Result<(), Finding> {
    let mut ticks = Allowance::new(
        10_000_000,
        "ticks in the runs of its targets; end the take sooner, or shorten the duration",
    );
    for (name, target) in scene.targets.iter() {
        let run_ticks = run_seconds(scene, target) * f64::from(scene.tick_rate);
        ticks.spend(run_ticks.round() as u64, 1, &["targets", name])?;
    }
    Ok(())
}

fn run_seconds(scene: &Scene, target: &Target) -> f64 {
    match scene.takes.get(&target.take) {
        Some(take) => f64::from(take.end) / f64::from(take.tick_rate.max(1)),
        None => target.duration.into(),
    }
}

/// Finds the first item, if there is one, whose models take a total past its limit. It reads them one by one. A model
/// that cannot be read counts as nothing, and is reported when its item is built.
pub(super) fn check_assets(scene: &Scene, loader: &mut Loader) -> Result<(), Finding> {
    let mut memory = ModelMemory {
        bytes: Allowance::new(2 << 30, "bytes of models and clips once they are loaded"),
        counted: HashSet::new(),
        unreadable: HashSet::new(),
    };
    let mut joints = Allowance::new(
        4_000_000,
        "joints in its characters, counting each again for every layer and mask",
    );

    for (name, body) in scene.bodies.iter() {
        memory.add_shape(&body.shape, loader, &["bodies", name])?;
    }
    for (name, heap) in scene.heaps.iter() {
        for shape in heap.shapes.iter().chain([&heap.body.shape]) {
            memory.add_shape(shape, loader, &["heaps", name])?;
        }
    }

    // Characters that take the same clips to the same model share them.
    let mut clip_libraries = HashSet::new();
    for (name, character) in scene.characters.iter() {
        let path = ["characters", name];
        let graph = &character.graph;
        let Some(model) = memory.add_model(&character.model.0, loader, &path)? else {
            continue;
        };
        let poses = 1 + graph.layers.len() + graph.masks.len();
        joints.spend(poses as u64, model.rig().skeleton().joints().len(), &path)?;

        let files: Vec<_> = graph
            .clip_files
            .iter()
            .map(|(name, entry)| (name, &entry.file.0))
            .collect();
        let tolerance = character.tolerance().map(f32::to_bits);
        let copies = u64::from(clip_libraries.insert((&character.model.0, files.clone(), tolerance)));
        let mut clip_bytes = model.footprint().clips;
        let mut clip_count = model.rig().clips().len();
        for (_, file) in files {
            if let Some(source) = memory.add_model(file, loader, &path)? {
                memory.bytes.spend(copies, source.footprint().clips, &path)?;
                clip_bytes += source.footprint().clips;
                clip_count += source.rig().clips().len();
            }
        }

        // Compressing and smoothing make copies too. A smoothed clip is taken to be of the average size.
        if tolerance.is_some() {
            memory.bytes.spend(copies, model.footprint().clips, &path)?;
        }
        let smoothed = graph.clips.values().filter(|clip| clip.smooth).count();
        memory
            .bytes
            .spend(smoothed as u64, clip_bytes / clip_count.max(1), &path)?;
    }
    Ok(())
}

/// The memory of a scene's models, each of which is loaded once.
struct ModelMemory<'a> {
    bytes: Allowance,
    counted: HashSet<&'a Path>,
    unreadable: HashSet<&'a Path>,
}

impl<'a> ModelMemory<'a> {
    fn add_shape(&mut self, shape: &'a Shape, loader: &mut Loader, path: &[&str]) -> Result<(), Finding> {
        if let Shape::Mesh { model, .. } = shape {
            self.add_model(&model.0, loader, path)?;
        }
        Ok(())
    }

    /// Reads a model, and counts it if it is new.
    fn add_model(&mut self, file: &'a Path, loader: &mut Loader, path: &[&str]) -> Result<Option<Arc<Model>>, Finding> {
        if self.unreadable.contains(file) {
            return Ok(None);
        }
        let Ok(model) = loader.model(file) else {
            self.unreadable.insert(file);
            return Ok(None);
        };
        if self.counted.insert(file) {
            self.bytes.spend(1, model.footprint().total, path)?;
        }
        Ok(Some(model))
    }
}
