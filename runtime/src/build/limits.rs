//! Limits on the totals that a small scene can inflate, by asking for many copies of something.
//!
//! Each total is added up before anything is built, so a scene that is too large is refused before its memory is asked
//! for. Every limit is far above what a game needs. The totals also share one budget, which is in `memory.rs`.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use feelwright_animation::{Graph, Scope};
use feelwright_params::{Finding, Param, ParamPath};
use feelwright_physics::{Body, BodyKind, Shape, max_contacts};

use super::memory::{Item, MemoryEstimate};
use crate::load::{Loader, model_file};
use crate::model::Model;
use crate::scene::{Heap, Scene, Target};

/// The bytes that a particle is counted as, against which its extra state is measured.
const POOL_BYTES_PER_PARTICLE: usize = 48;

/// Stepping an emitter takes about as long as stepping this many particles, however few it has.
const MIN_PREWARMED_PARTICLES: usize = 64;

/// How much of something is left for the rest of a scene.
struct Allowance {
    limit: u64,
    used: u64,
    /// What is counted, and how to have less of it.
    what: &'static str,
    /// What each one takes of the scene's memory, if it takes any to speak of.
    item: Option<Item>,
}

impl Allowance {
    fn new(limit: u64, item: Option<Item>, what: &'static str) -> Self {
        Self {
            limit,
            used: 0,
            what,
            item,
        }
    }

    /// Counts some copies of an amount. A refusal is a finding about the item at `path`.
    fn spend(&mut self, memory: &mut MemoryEstimate, copies: u64, amount: usize, path: &[&str]) -> Result<(), Finding> {
        let count = copies.saturating_mul(amount as u64);
        if let Some(item) = self.item {
            memory.add(item, count, path);
        }

        self.used = self.used.saturating_add(count);
        if self.used > self.limit {
            let message = format!("a scene can have at most {} {}", self.limit, self.what);
            return Err(Finding::new(ParamPath::new(path), message));
        }
        Ok(())
    }
}

/// Finds the first item, if there is one, that takes a total past its limit. `value_count` is the scene's own.
pub(super) fn check_limits(scene: &Scene, value_count: usize, loader: &mut Loader) -> Result<(), Finding> {
    // No file is read for these.
    let memory = &mut MemoryEstimate::default();
    memory.add(Item::Value, value_count as u64, &[]);
    check_bodies(scene, memory)?;
    check_stairs(scene, memory)?;
    check_effects(scene, memory)?;
    check_characters(scene, memory)?;
    check_crowds(scene, memory)?;
    check_targets(scene, memory)?;
    memory.add(Item::Contact, most_contacts(scene), &[]);
    memory.check()?;

    check_assets(scene, loader, memory)?;
    memory.check()
}

/// The most contacts that a tick could have, wherever the scene's bodies went.
fn most_contacts(scene: &Scene) -> u64 {
    let has_parts = |shape: &Shape| matches!(shape, Shape::Compound { .. } | Shape::Mesh { .. } | Shape::Stairs(_));
    let listed = scene.bodies.values().map(|body| (1, body));
    let heaped = scene.heaps.values().map(|heap| (heap.count as usize, &heap.body));

    // A character has a body for each limb, and one for its controller.
    let characters = scene.characters.values();
    let mut moving: usize = characters.map(|character| character.ragdoll.limbs.len() + 1).sum();
    let mut all = moving;
    let mut any_has_parts = scene.heaps.values().flat_map(|heap| &heap.shapes).any(has_parts);
    for (count, body) in listed.chain(heaped) {
        all += count;
        if body.kind != BodyKind::Static {
            moving += count;
        }
        any_has_parts |= has_parts(&body.shape);
    }

    let contacts = match moving {
        0 => 0,
        _ if any_has_parts => max_contacts(None),
        _ => max_contacts(Some(all)).min(moving.saturating_mul(all)),
    };
    contacts as u64
}

fn check_bodies(scene: &Scene, memory: &mut MemoryEstimate) -> Result<(), Finding> {
    let mut bodies = Allowance::new(1_000_000, Some(Item::Body), "bodies");
    let mut name_bytes = Allowance::new(
        64 << 20,
        Some(Item::NameByte),
        "bytes in the names of its heaps' bodies; shorten the heap's name",
    );
    let mut values = Allowance::new(
        20_000_000,
        Some(Item::HeapValue),
        "hull points, parts and listed names in its heaps' bodies; simplify the body, or lower the count",
    );

    bodies.spend(memory, 1, scene.bodies.len(), &["bodies"])?;
    for (name, heap) in scene.heaps.iter() {
        let path = ["heaps", name, "count"];
        let count = heap.count.into();
        bodies.spend(memory, count, 1, &path)?;
        name_bytes.spend(memory, count, name.len(), &path)?;

        // A body is built for each of the heap's shapes, even for one that goes unused.
        values.spend(
            memory,
            count.max(heap.shapes.len() as u64),
            extra_values_per_body(heap),
            &path,
        )?;
    }
    Ok(())
}

/// How many more values than a plain body each of a heap's bodies has, on average.
fn extra_values_per_body(heap: &Heap) -> usize {
    let per_shape = heap.shapes.to_value().tree_size().checked_div(heap.shapes.len());
    let per_body = heap.body.to_value().tree_size() + per_shape.unwrap_or(0);
    per_body.saturating_sub(Body::default().to_value().tree_size())
}

/// Each step is a part of a collider, though a flight is only a few values. A heap's bodies share their colliders.
fn check_stairs(scene: &Scene, memory: &mut MemoryEstimate) -> Result<(), Finding> {
    let mut steps = Allowance::new(1_000_000, Some(Item::Step), "steps in its stairs");
    for (name, body) in scene.bodies.iter() {
        steps.spend(memory, 1, count_steps(&body.shape), &["bodies", name, "shape"])?;
    }
    for (name, heap) in scene.heaps.iter() {
        for shape in heap.shapes.iter().chain([&heap.body.shape]) {
            steps.spend(memory, 1, count_steps(shape), &["heaps", name])?;
        }
    }
    Ok(())
}

fn count_steps(shape: &Shape) -> usize {
    if let Shape::Stairs(stairs) = shape {
        stairs.steps as usize
    } else if let Shape::Compound { parts } = shape {
        parts.iter().map(|part| count_steps(&part.shape)).sum()
    } else {
        0
    }
}

/// Every copy of an effect is made with its world, and has its own pools and its own copy of the settings.
fn check_effects(scene: &Scene, memory: &mut MemoryEstimate) -> Result<(), Finding> {
    let mut emitters = Allowance::new(
        200_000,
        Some(Item::Emitter),
        "emitters, counting each copy of an effect; lower the copies",
    );
    let mut values = Allowance::new(
        20_000_000,
        Some(Item::EffectValue),
        "values in its effects, counting each copy; lower the copies",
    );
    let mut particles = Allowance::new(
        64_000_000,
        Some(Item::Particle),
        "particles in its pools; lower the caps or the copies",
    );
    let mut prewarmed = Allowance::new(
        1_000_000,
        None,
        "particles in the pools of effects that prewarm; lower the caps or the copies",
    );

    for (name, effect) in scene.effects.iter() {
        let path = ["effects", name];
        let copies = if effect.waits { effect.copies.into() } else { 1 };
        emitters.spend(memory, copies, effect.emitters.len().max(1), &path)?;
        values.spend(memory, copies, effect.to_value().tree_size(), &path)?;
        for emitter in effect.emitters.values() {
            // Particles that trigger sub-emitters wait in a second pool when they die.
            let pools = if emitter.on_death.is_empty() { 1 } else { 2 };
            let extra_pools = emitter.extra_bytes().div_ceil(POOL_BYTES_PER_PARTICLE) as u64;
            let cap = emitter.cap as usize;
            particles.spend(memory, copies * (pools + extra_pools), cap, &path)?;
            if effect.prewarm > 0.0 {
                prewarmed.spend(memory, copies, cap.max(MIN_PREWARMED_PARTICLES), &path)?;
            }
        }
    }
    Ok(())
}

fn check_characters(scene: &Scene, memory: &mut MemoryEstimate) -> Result<(), Finding> {
    let mut limbs = Allowance::new(200_000, Some(Item::Limb), "ragdoll limbs");
    let mut limb_pairs = Allowance::new(
        10_000_000,
        Some(Item::LimbPair),
        "pairs of limbs within its ragdolls; use fewer limbs in each",
    );
    let mut exits = Allowance::new(
        100_000_000,
        Some(Item::Exit),
        "ways out of its characters' states; use fewer transitions from many states",
    );

    for (name, character) in scene.characters.iter() {
        let path = ["characters", name];
        let limb_count = character.ragdoll.limbs.len();
        limbs.spend(memory, 1, limb_count, &path)?;

        // Any two limbs of a ragdoll may be listed as a pair that does not collide.
        limb_pairs.spend(memory, limb_count as u64, limb_count / 2, &path)?;
        for scope in state_machines(&character.graph) {
            exits.spend(memory, 1, StateCounts::of(scope).exits, &path)?;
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

            // A further source that is nested is counted as if it were the whole machine.
            for name in &transition.also_from {
                let source = scope.states.position(name);
                exits = exits.saturating_add(source.map_or(leaves, |index| inner[index].leaves));
            }
        }
        Self {
            leaves: leaves.max(1),
            exits,
        }
    }
}

fn check_crowds(scene: &Scene, memory: &mut MemoryEstimate) -> Result<(), Finding> {
    let mut figures = Allowance::new(5_000_000, Some(Item::Figure), "figures in its crowds");
    let mut clips = Allowance::new(10_000, None, "clips in its crowds");

    for (name, crowd) in scene.crowds.iter() {
        figures.spend(memory, crowd.count.into(), 1, &["crowds", name, "count"])?;
        clips.spend(memory, 1, crowd.clips.len(), &["crowds", name, "clips"])?;
    }
    Ok(())
}

/// Checking a scene plays a run for each of its targets.
fn check_targets(scene: &Scene, memory: &mut MemoryEstimate) -> Result<(), Finding> {
    let mut ticks = Allowance::new(
        10_000_000,
        None,
        "ticks in the runs of its targets; end the take sooner, or shorten the duration",
    );

    // A target is measured at every tick rate, and under every variant too.
    let rates = scene.tuning.tick_rates.iter().chain([&scene.tick_rate]);
    let ticks_a_second = rates.copied().map(f64::from).sum::<f64>() * (scene.variants.len() + 1) as f64;
    for (name, target) in scene.targets.iter() {
        let run_ticks = run_seconds(scene, target) * ticks_a_second;
        ticks.spend(memory, run_ticks.round() as u64, 1, &["targets", name])?;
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
fn check_assets(scene: &Scene, loader: &mut Loader, memory: &mut MemoryEstimate) -> Result<(), Finding> {
    let mut models = ModelMemory {
        bytes: Allowance::new(
            2 << 30,
            Some(Item::ModelByte),
            "bytes of models and clips once they are loaded",
        ),
        counted: HashSet::new(),
        collided_with: HashSet::new(),
        unreadable: HashSet::new(),
    };
    let mut joints = Allowance::new(
        4_000_000,
        Some(Item::Joint),
        "joints in its characters, counting each again for every layer and mask",
    );
    let mut morph_targets = Allowance::new(
        4_000_000,
        Some(Item::Joint),
        "morph targets in its characters, counting each again for every layer",
    );
    let mut prop_nodes = Allowance::new(1_000_000, Some(Item::Joint), "nodes in its characters' props");

    for (name, body) in scene.bodies.iter() {
        models.add_shape(&body.shape, loader, memory, &["bodies", name])?;
    }
    for (name, heap) in scene.heaps.iter() {
        for shape in heap.shapes.iter().chain([&heap.body.shape]) {
            models.add_shape(shape, loader, memory, &["heaps", name])?;
        }
    }

    // A particle that is drawn as a model has a matrix for each of the model's nodes.
    let mut particle_nodes = Allowance::new(
        1_000_000,
        Some(Item::Joint),
        "nodes in the models of its particles; lower the caps or the copies",
    );
    for (name, effect) in scene.effects.iter() {
        let path = ["effects", name];
        let copies: u64 = if effect.waits { effect.copies.into() } else { 1 };
        for emitter in effect.emitters.values() {
            if let Some(file) = model_file(emitter)
                && let Some(model) = models.add_model(file, loader, memory, &path)?
            {
                let node_count = model.rig().skeleton().joints().len();
                particle_nodes.spend(memory, copies * u64::from(emitter.cap), node_count, &path)?;
            }
        }
    }

    // Characters that take the same clips to the same model share them.
    let mut clip_libraries = HashSet::new();
    for (name, character) in scene.characters.iter() {
        let path = ["characters", name];
        let graph = &character.graph;
        let Some(model) = models.add_model(&character.model.0, loader, memory, &path)? else {
            continue;
        };
        let poses = 1 + graph.layers.len() + graph.masks.len();
        joints.spend(memory, poses as u64, model.rig().skeleton().joints().len(), &path)?;

        let target_count = model.rig().skeleton().morph_targets().len();
        morph_targets.spend(memory, 1 + graph.layers.len() as u64, target_count, &path)?;
        for prop in character.props.values() {
            if let Some(prop_model) = models.add_model(&prop.model.0, loader, memory, &path)? {
                prop_nodes.spend(memory, 1, prop_model.rig().skeleton().joints().len(), &path)?;
            }
        }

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
            if let Some(source) = models.add_model(file, loader, memory, &path)? {
                models.bytes.spend(memory, copies, source.footprint().clips, &path)?;
                clip_bytes += source.footprint().clips;
                clip_count += source.rig().clips().len();
            }
        }

        // Compressing, smoothing and mirroring make copies too. Such a clip is taken to be of the average size.
        if tolerance.is_some() {
            models.bytes.spend(memory, copies, model.footprint().clips, &path)?;
        }
        let smoothed = graph.clips.values().filter(|clip| clip.smooth || clip.mirror).count();
        models
            .bytes
            .spend(memory, smoothed as u64, clip_bytes / clip_count.max(1), &path)?;
    }
    Ok(())
}

/// The memory of a scene's models, each of which is loaded once.
struct ModelMemory<'a> {
    bytes: Allowance,
    counted: HashSet<&'a Path>,
    collided_with: HashSet<&'a Path>,
    unreadable: HashSet<&'a Path>,
}

impl<'a> ModelMemory<'a> {
    fn add_shape(
        &mut self,
        shape: &'a Shape,
        loader: &mut Loader,
        memory: &mut MemoryEstimate,
        path: &[&str],
    ) -> Result<(), Finding> {
        if let Shape::Mesh { model: file, .. } = shape
            && let Some(model) = self.add_model(&file.0, loader, memory, path)?
            && self.collided_with.insert(&file.0)
        {
            let triangles: usize = model.meshes().iter().map(|mesh| mesh.indices.len() / 3).sum();
            memory.add(Item::CollisionTriangle, triangles as u64, path);
        }
        Ok(())
    }

    /// Reads a model, and counts it if it is new.
    fn add_model(
        &mut self,
        file: &'a Path,
        loader: &mut Loader,
        memory: &mut MemoryEstimate,
        path: &[&str],
    ) -> Result<Option<Arc<Model>>, Finding> {
        if self.unreadable.contains(file) {
            return Ok(None);
        }
        let Ok(model) = loader.model(file) else {
            self.unreadable.insert(file);
            return Ok(None);
        };
        if self.counted.insert(file) {
            self.bytes.spend(memory, 1, model.footprint().total, path)?;
        }
        Ok(Some(model))
    }
}
