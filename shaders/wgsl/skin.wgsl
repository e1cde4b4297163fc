// Skinning by a palette of matrices, which the vertex shader and the compute shader share.

// Laid out in `palette.rs`. A matrix is three rows of four.
@group(0) @binding(1) var<storage, read> palette: array<vec4u>;

const NONE = 0xffffffffu;
const PACKED = 256u;

// A vertex's bones, strongest first.
struct Influences {
    joints: array<vec4u, 2>,
    weights: array<vec4f, 2>,
}

fn matrix_at(row: u32) -> mat3x4f {
    return mat3x4f(bitcast<vec4f>(palette[row]), bitcast<vec4f>(palette[row + 1u]), bitcast<vec4f>(palette[row + 2u]));
}

fn unpack_bone(first: u32, joint: u32) -> mat3x4f {
    let bits = palette[first + 4u + joint];
    let q = normalize(vec4f(unpack2x16snorm(bits.x), unpack2x16snorm(bits.y)));
    let rest = vec4f(unpack2x16snorm(bits.z), unpack2x16snorm(bits.w)) * bitcast<vec4f>(palette[first + 3u]);
    let twice = 2.0 * rest.w;
    let level = q.w * q.w - 0.5;
    return mat3x4f(
        vec4f((q.xyz * q.x + vec3f(level, -q.w * q.z, q.w * q.y)) * twice, rest.x),
        vec4f((q.xyz * q.y + vec3f(q.w * q.z, level, -q.w * q.x)) * twice, rest.y),
        vec4f((q.xyz * q.z + vec3f(-q.w * q.y, q.w * q.x, level)) * twice, rest.z),
    );
}

fn mix_two(first: u32, joints: vec2u, weights: vec2f, is_packed: bool) -> mat3x4f {
    if is_packed {
        return unpack_bone(first, joints.x) * weights.x + unpack_bone(first, joints.y) * weights.y;
    }
    return matrix_at(first + 3u * joints.x) * weights.x + matrix_at(first + 3u * joints.y) * weights.y;
}

// `manner` is the most bones to follow, which share all the weight, and may have `PACKED` added.
fn blend_joints(bones: Influences, first: u32, manner: u32) -> mat3x4f {
    let is_packed = manner >= PACKED;
    let most = manner % PACKED;
    let strong = select(vec4f(0.0), bones.weights[0], vec4u(0u, 1u, 2u, 3u) < vec4u(most));
    var total = dot(strong, vec4f(1.0));
    var rows = mix_two(first, bones.joints[0].xy, strong.xy, is_packed);
    if strong.z > 0.0 {
        rows += mix_two(first, bones.joints[0].zw, strong.zw, is_packed);
    }
    if most > 4u && bones.weights[1].x > 0.0 {
        rows += mix_two(first, bones.joints[1].xy, bones.weights[1].xy, is_packed);
        rows += mix_two(first, bones.joints[1].zw, bones.weights[1].zw, is_packed);
        total += dot(bones.weights[1], vec4f(1.0));
    }
    rows *= 1.0 / total;
    if is_packed {
        return mat4x4f(rows[0], rows[1], rows[2], vec4f(0.0, 0.0, 0.0, 1.0)) * matrix_at(first);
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
