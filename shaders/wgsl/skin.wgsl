// Skinning by a palette of matrices, which the vertex shader and the compute shader share.

// A matrix is three rows of four.
@group(0) @binding(1) var<storage, read> palette: array<mat3x4f>;

const NONE = 0xffffffffu;

// A vertex's bones, strongest first.
struct Influences {
    joints: array<vec4u, 2>,
    weights: array<vec4f, 2>,
}

fn mix_joints(joints: vec4u, weights: vec4f) -> mat3x4f {
    return palette[joints.x] * weights.x + palette[joints.y] * weights.y
        + palette[joints.z] * weights.z + palette[joints.w] * weights.w;
}

// With `most` of 4 or under, the rest of the weight is shared among the bones that are kept.
fn blend_joints(bones: Influences, first: u32, most: u32) -> mat3x4f {
    if most <= 4u {
        let kept = select(vec4f(0.0), bones.weights[0], vec4u(0u, 1u, 2u, 3u) < vec4u(most));
        if most <= 2u {
            let joints = bones.joints[0].xy + first;
            return (palette[joints.x] * kept.x + palette[joints.y] * kept.y) * (1.0 / (kept.x + kept.y));
        }
        return mix_joints(bones.joints[0] + first, kept / dot(kept, vec4f(1.0)));
    }
    var rows = mix_joints(bones.joints[0] + first, bones.weights[0]);
    if bones.weights[1].x > 0.0 {
        rows += mix_joints(bones.joints[1] + first, bones.weights[1]);
    }
    return rows;
}

// In the world. The fourth parts are unused.
struct Moved {
    position: vec4f,
    normal: vec4f,
}

fn moved(position: vec3f, normal: vec3f, rows: mat3x4f) -> Moved {
    // The cofactors carry a normal correctly under an uneven scale.
    let cofactors = mat3x3f(
        cross(rows[1].xyz, rows[2].xyz),
        cross(rows[2].xyz, rows[0].xyz),
        cross(rows[0].xyz, rows[1].xyz),
    );
    return Moved(vec4f(vec4f(position, 1.0) * rows, 1.0), vec4f(normalize(normal * cofactors), 0.0));
}
