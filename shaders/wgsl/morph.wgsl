// Applies morph targets to a vertex before it is skinned. It follows `skin.wgsl`, and the module that uses it declares
// `morph_deltas`. `morphs.rs` gives the layout of the deltas and of the weights.

const WORDS_PER_DELTA = 7u;

// A vertex in the bind pose. Its normal need not be a unit vector.
struct MorphedVertex {
    position: vec3f,
    normal: vec3f,
}

fn load_morph_weight(first_pose_row: u32, morph_target: u32) -> f32 {
    return bitcast<f32>(palette[first_pose_row - 1u - morph_target / 4u][morph_target % 4u]);
}

fn load_morph_vector(word: u32) -> vec3f {
    return bitcast<vec3f>(vec3u(morph_deltas[word], morph_deltas[word + 1u], morph_deltas[word + 2u]));
}

// `normal` must be a unit vector, and `mode` is the instance's skinning mode.
fn morph_vertex(position: vec3f, normal: vec3f, vertex_index: u32, first_pose_row: u32, mode: u32) -> MorphedVertex {
    var morphed = MorphedVertex(position, normal);
    if (mode & MORPHED) == 0u {
        return morphed;
    }

    let end = morph_deltas[vertex_index + 1u];
    for (var word = morph_deltas[vertex_index]; word < end; word += WORDS_PER_DELTA) {
        let weight = load_morph_weight(first_pose_row, morph_deltas[word]);
        if weight != 0.0 {
            morphed.position += load_morph_vector(word + 1u) * weight;
            morphed.normal += load_morph_vector(word + 4u) * weight;
        }
    }

    // The deltas may cancel the normal, which could then not be normalised.
    if dot(morphed.normal, morphed.normal) < 1e-12 {
        morphed.normal = normal;
    }
    return morphed;
}
