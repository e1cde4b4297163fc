//! Expanding a heap into its bodies.

use feelwright_math::{Rng, Vec3, vec3};
use feelwright_params::{Finding, Named, ParamPath};

use super::bodies::{BodyAsset, Origin};
use super::finding_at;
use crate::load::Loader;
use crate::scene::{Heap, Pattern, Scene};

/// Adds a heap's bodies, each under the heap's name and a number from 1. The path of a finding starts at the heap.
pub(super) fn add_heap(
    bodies: &mut Named<BodyAsset>,
    scene: &Scene,
    name: &str,
    heap: &Heap,
    origin: Origin,
    loader: &mut Loader,
) -> Result<(), Finding> {
    // Build each shape once. The bodies are copies of these templates, which share their colliders.
    let shapes = if heap.shapes.is_empty() {
        std::slice::from_ref(&heap.body.shape)
    } else {
        &heap.shapes
    };
    let mut templates = Vec::new();
    for shape in shapes {
        let mut body = heap.body.clone();
        body.shape.clone_from(shape);
        templates.push(BodyAsset::load(scene, &body, origin, loader).map_err(|finding| blame(heap, finding))?);
    }

    for (index, (position, template)) in positions(heap).into_iter().zip(templates.iter().cycle()).enumerate() {
        let body_name = format!("{name} {}", index + 1);
        if bodies.get(&body_name).is_some() {
            let message = format!("its body `{body_name}` would have the name of another; rename one of them");
            return Err(finding_at("count", message));
        }

        let blueprint = template
            .blueprint
            .moved(position)
            .map_err(|finding| blame(heap, finding))?;
        bodies.insert(
            body_name,
            BodyAsset {
                blueprint,
                model: template.model.clone(),
                origin,
            },
        );
    }
    Ok(())
}

/// Moves a finding about one of a heap's bodies to the field of the heap that caused it.
fn blame(heap: &Heap, finding: Finding) -> Finding {
    if finding.path.name() == "shape" && !heap.shapes.is_empty() {
        finding_at("shapes", finding.message)
    } else {
        finding.under(&ParamPath::new(["body"]))
    }
}

/// The position of each of a heap's bodies, from the bottom up.
fn positions(heap: &Heap) -> Vec<[f32; 3]> {
    match heap.pattern {
        Pattern::Pile { width, depth, jitter } => pile_positions(heap, width.max(1), depth.max(1), jitter),
        Pattern::Pyramid => pyramid_positions(heap),
    }
}

fn pile_positions(heap: &Heap, width: u32, depth: u32, jitter: f32) -> Vec<[f32; 3]> {
    // The seed is fixed, so that a pile is the same every time that it is built.
    let mut rng = Rng::new(0);

    let mut positions = Vec::with_capacity(heap.count as usize);
    for index in 0..heap.count {
        let column = index % width;
        let row = index / width % depth;
        let layer = index / width / depth;
        let cell = vec3(centred(column, width), layer as f32, centred(row, depth));

        let nudge_x = rng.between(-jitter, jitter);
        let nudge_z = rng.between(-jitter, jitter);
        positions.push(cell_position(heap, cell, vec3(nudge_x, 0.0, nudge_z)));
    }
    positions
}

fn pyramid_positions(heap: &Heap) -> Vec<[f32; 3]> {
    // A base of n holds n(n + 1)/2 bodies. Take the narrowest that holds them all; its top may be left unfinished.
    let holds_all = |base: &u64| base * (base + 1) / 2 >= heap.count.into();
    let base = (1..).find(holds_all).unwrap_or(1) as u32;

    let cells = (0..base).flat_map(|row| {
        let row_length = base - row;
        (0..row_length).map(move |column| vec3(centred(column, row_length), row as f32, 0.0))
    });
    cells
        .take(heap.count as usize)
        .map(|cell| cell_position(heap, cell, Vec3::ZERO))
        .collect()
}

/// Takes a cell, which is counted in spacings from the middle of the lowest layer, to the world.
fn cell_position(heap: &Heap, cell: Vec3, nudge: Vec3) -> [f32; 3] {
    (Vec3::from(heap.body.position) + cell.scale(heap.spacing.into()) + nudge).into()
}

/// How far an item is from the middle of a row of `count` items, in spacings.
pub(super) fn centred(index: u32, count: u32) -> f32 {
    index as f32 - (count - 1) as f32 / 2.0
}
