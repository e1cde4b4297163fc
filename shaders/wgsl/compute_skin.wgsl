// Skins a model in a compute shader, once for all the passes that draw it. It follows `skin.wgsl` and
// `morph.wgsl`.
//
// The dispatch runs over the model's vertices along X, and over its instances, a few at a time, along Y.

// It mirrors `PackedVertex` in `models.rs`.
struct PackedVertex {
    position: vec3f,
    // Ten bits for each axis, then one bit that is set if the vertex has more than four influences.
    normal: u32,
    // Four joints and then their weights, in 16 bits each.
    influences: vec4u,
}

// It mirrors `ModelInstance` in `models.rs`, which describes each field.
struct ModelInstance {
    first_pose_row: u32,
    skinning_mode: u32,
    first_skinned_vertex: u32,
    first_tint_row: u32,
    selected: f32,
    flash: u32,
}

// A thread unpacks its vertex once for this many instances. It mirrors the constant in `characters.rs`.
const INSTANCES_PER_THREAD = 8u;

// Binding 1 is the palette.
@group(0) @binding(0) var<storage, read> vertices: array<PackedVertex>;
@group(0) @binding(2) var<storage, read> instances: array<ModelInstance>;
@group(0) @binding(3) var<storage, read_write> skinned_vertices: array<SkinnedVertex>;
// The fifth to eighth influences of each vertex.
@group(0) @binding(4) var<storage, read> extra_influences: array<vec4u>;
@group(0) @binding(5) var<storage, read> morph_deltas: array<u32>;

fn unpack_joints(bits: vec4u) -> vec4u {
    return vec4u(bits.x & 0xffffu, bits.x >> 16u, bits.y & 0xffffu, bits.y >> 16u);
}

fn unpack_weights(bits: vec4u) -> vec4f {
    return vec4f(unpack2x16unorm(bits.z), unpack2x16unorm(bits.w));
}

fn unpack_normal(bits: u32) -> vec3f {
    return vec3f((vec3u(bits) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) / 511.0 - 1.0;
}

@compute @workgroup_size(64)
fn skin(@builtin(global_invocation_id) id: vec3u) {
    let vertex_index = id.x;
    if vertex_index >= arrayLength(&vertices) {
        return;
    }

    // Most vertices have four influences or fewer, and skip the second read.
    let vertex = vertices[vertex_index];
    var extra = vec4u(0u);
    if vertex.normal >> 30u != 0u {
        extra = extra_influences[vertex_index];
    }
    let influences = Influences(
        array(unpack_joints(vertex.influences), unpack_joints(extra)),
        array(unpack_weights(vertex.influences), unpack_weights(extra)),
    );
    let normal = unpack_normal(vertex.normal);

    let end = min((id.y + 1u) * INSTANCES_PER_THREAD, arrayLength(&instances));
    for (var index = id.y * INSTANCES_PER_THREAD; index < end; index++) {
        // An instance with no place in the output is left to the vertex shader.
        let instance = instances[index];
        if instance.first_skinned_vertex != NONE {
            let mode = instance.skinning_mode;
            let morphed = morph_vertex(vertex.position, normal, vertex_index, instance.first_pose_row, mode);
            let rows = blend_joints(influences, instance.first_pose_row, mode);
            let output = instance.first_skinned_vertex + vertex_index;
            skinned_vertices[output] = transform_vertex(morphed.position, morphed.normal, rows);
        }
    }
}
