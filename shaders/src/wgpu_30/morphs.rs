//! Encodes morph targets for `morph.wgsl`: each model's deltas once, and each instance's weights in every picture.
//!
//! The vertices on the GPU already have the targets' rest weights applied, and an instance sends only how far its
//! weights are from those. So whatever is drawn at rest, such as a crowd or a prop, does no morphing at all.
//!
//! The deltas are an array of 32-bit words, grouped by vertex as the rows of a sparse matrix are (CSR):
//!
//! | Words | Hold |
//! | --- | --- |
//! | One for each vertex, and one more | The word at which that vertex's deltas start, and the previous vertex's end |
//! | Seven for each delta | The index of its target, its change of position, and its change of normal |

use feelwright_runtime::animation::MorphTarget;
use feelwright_runtime::model::Mesh;
use glam::Vec3;
use wgpu::BufferUsages;

use super::buffer::{create_static_buffer, max_storage_bytes};
use super::palette::Row;

/// It mirrors the constant in `morph.wgsl`.
const WORDS_PER_DELTA: usize = 7;

const WEIGHTS_PER_ROW: usize = 4;

/// A vertex with its morph targets at their rest weights.
#[derive(Clone, Copy)]
pub struct RestVertex {
    pub position: Vec3,
    /// It is not normalised.
    pub normal: Vec3,
}

/// Returns a mesh's vertices with the rest weights applied.
pub fn rest_vertices(mesh: &Mesh, targets: &[MorphTarget]) -> Vec<RestVertex> {
    let unmorphed = mesh.vertices.iter().map(|vertex| RestVertex {
        position: vertex.position.into(),
        normal: vertex.normal.into(),
    });
    let mut vertices: Vec<_> = unmorphed.collect();

    for morph in &mesh.morphs {
        let weight = targets[morph.target].rest_weight;
        for delta in &morph.deltas {
            let vertex = &mut vertices[delta.vertex as usize];
            vertex.position += Vec3::from(delta.position) * weight;
            vertex.normal += Vec3::from(delta.normal) * weight;
        }
    }
    vertices
}

/// Uploads the deltas of some meshes, whose vertices follow one another in one vertex buffer. Returns `None` if there
/// are no deltas, and an error if there are more than the device can bind.
pub fn upload_deltas(
    device: &wgpu::Device,
    meshes: &[&Mesh],
    targets: &[MorphTarget],
) -> Result<Option<wgpu::Buffer>, String> {
    let morphs = meshes.iter().flat_map(|mesh| &mesh.morphs);
    let delta_count: usize = morphs.map(|morph| morph.deltas.len()).sum();
    if delta_count == 0 {
        return Ok(None);
    }

    let vertex_count: usize = meshes.iter().map(|mesh| mesh.vertices.len()).sum();
    let word_count = vertex_count + 1 + delta_count * WORDS_PER_DELTA;
    if (word_count * size_of::<u32>()) as u64 > max_storage_bytes(&device.limits()) {
        return Err("a model's morph targets are too large for this GPU, and stay at rest".to_owned());
    }

    let mut words = vec![0; word_count];
    words[0] = vertex_count as u32 + 1;
    let mut first_vertex = 0;
    for mesh in meshes {
        write_deltas(mesh, targets, first_vertex, &mut words);
        first_vertex += mesh.vertices.len();
    }
    Ok(Some(create_static_buffer(
        device,
        "Morph deltas",
        BufferUsages::STORAGE,
        &words,
    )))
}

/// Returns a buffer to bind for a model that has no deltas. The shaders never read it.
pub fn placeholder_deltas(device: &wgpu::Device) -> wgpu::Buffer {
    create_static_buffer(device, "No morph deltas", BufferUsages::STORAGE, &[0_u32])
}

/// Writes one mesh's deltas by a counting sort. The start of its first vertex must have been written.
fn write_deltas(mesh: &Mesh, targets: &[MorphTarget], first_vertex: usize, words: &mut [u32]) {
    // Add up the sizes of the vertices' lists, to find where each starts.
    let mut sizes = vec![0; mesh.vertices.len()];
    for delta in mesh.morphs.iter().flat_map(|morph| &morph.deltas) {
        sizes[delta.vertex as usize] += WORDS_PER_DELTA as u32;
    }
    for (vertex, size) in (first_vertex..).zip(sizes) {
        words[vertex + 1] = words[vertex] + size;
    }

    let mut next_words = words[first_vertex..][..mesh.vertices.len()].to_vec();
    let rest = rest_vertices(mesh, targets);
    for morph in &mesh.morphs {
        for delta in &morph.deltas {
            // The shader starts from the rest normal at a length of 1, so a delta shrinks or grows along with it.
            let vertex = delta.vertex as usize;
            let normal = Vec3::from(delta.normal) / rest[vertex].normal.length();
            let normal = if normal.is_finite() {
                normal.into()
            } else {
                delta.normal
            };

            let entry = &mut words[next_words[vertex] as usize..][..WORDS_PER_DELTA];
            entry[0] = morph.target as u32;
            entry[1..4].copy_from_slice(&delta.position.map(f32::to_bits));
            entry[4..].copy_from_slice(&normal.map(f32::to_bits));
            next_words[vertex] += WORDS_PER_DELTA as u32;
        }
    }
}

/// Appends how far some weights are from the rest weights, unless they are all at rest.
///
/// The rows go just before the instance's pose, and in reverse order, so that the shader finds them by counting back.
pub fn push_weights(weights: &[f32], targets: &[MorphTarget], rows: &mut Vec<Row>) {
    let difference = |index: usize| match weights.get(index).zip(targets.get(index)) {
        Some((weight, target)) => weight - target.rest_weight,
        None => 0.0,
    };
    if (0..targets.len()).all(|index| difference(index) == 0.0) {
        return;
    }

    for row in (0..targets.len().div_ceil(WEIGHTS_PER_ROW)).rev() {
        rows.push(std::array::from_fn(|lane| {
            difference(row * WEIGHTS_PER_ROW + lane).to_bits()
        }));
    }
}
