// Linear blend skinning, which the vertex shader and the compute shader share.
//
// A vertex p with joints j and weights w moves to (Σ w_j · M_j / Σ w_j) · p. An affine matrix is kept as its three
// rows, which are the columns of a `mat3x4f`, so it is applied as `vec4f(p, 1.0) * matrix`.

// Every pose in the picture, in rows of 16 bytes. `palette.rs` gives the layout.
@group(0) @binding(1) var<storage, read> palette: array<vec4u>;

// These mirror the constants in `models.rs`.
const NONE = 0xffffffffu;
const MAX_INFLUENCES = 8u;
const PACKED_PALETTE = 256u;
const MORPHED = 512u;

const ROWS_PER_MATRIX = 3u;
// A packed pose starts with the matrix from model space to world space. Its ranges and its joints are at these rows.
const PACKED_RANGES_ROW = 3u;
const PACKED_JOINTS_ROW = 4u;

// The joints that a vertex follows, and their weights, strongest first.
struct Influences {
    joints: array<vec4u, 2>,
    weights: array<vec4f, 2>,
}

// A vertex in world space.
struct SkinnedVertex {
    position: vec4f,
    // W is the handedness: -1 if the vertex is mirrored, which reverses its triangles' winding, and otherwise 1.
    normal: vec4f,
}

fn load_matrix(row: u32) -> mat3x4f {
    return mat3x4f(bitcast<vec4f>(palette[row]), bitcast<vec4f>(palette[row + 1u]), bitcast<vec4f>(palette[row + 2u]));
}

// Returns the matrix of one joint of a packed pose, in model space.
fn load_packed_joint(first_row: u32, joint: u32) -> mat3x4f {
    let bits = palette[first_row + PACKED_JOINTS_ROW + joint];
    let ranges = bitcast<vec4f>(palette[first_row + PACKED_RANGES_ROW]);
    let q = normalize(vec4f(unpack2x16snorm(bits.x), unpack2x16snorm(bits.y)));
    let translation_and_scale = vec4f(unpack2x16snorm(bits.z), unpack2x16snorm(bits.w)) * ranges;

    // A unit quaternion (v, w) is the rotation 2 · (v·vᵀ + (w² - ½)·I + w·[v]×).
    let twice_scale = 2.0 * translation_and_scale.w;
    let diagonal = q.w * q.w - 0.5;
    return mat3x4f(
        vec4f((q.xyz * q.x + vec3f(diagonal, -q.w * q.z, q.w * q.y)) * twice_scale, translation_and_scale.x),
        vec4f((q.xyz * q.y + vec3f(q.w * q.z, diagonal, -q.w * q.x)) * twice_scale, translation_and_scale.y),
        vec4f((q.xyz * q.z + vec3f(-q.w * q.y, q.w * q.x, diagonal)) * twice_scale, translation_and_scale.z),
    );
}

// Returns the weighted sum of two joints' matrices.
fn blend_pair(first_row: u32, joints: vec2u, weights: vec2f, is_packed: bool) -> mat3x4f {
    if is_packed {
        return load_packed_joint(first_row, joints.x) * weights.x + load_packed_joint(first_row, joints.y) * weights.y;
    }
    let rows = first_row + ROWS_PER_MATRIX * joints;
    return load_matrix(rows.x) * weights.x + load_matrix(rows.y) * weights.y;
}

// Returns a vertex's matrix to world space. `mode` is the most joints to follow, plus flags such as
// `PACKED_PALETTE`.
fn blend_joints(influences: Influences, first_row: u32, mode: u32) -> mat3x4f {
    let is_packed = (mode & PACKED_PALETTE) != 0u;
    let max_influences = mode % PACKED_PALETTE;

    // The weights are sorted, so a pair that starts with a zero can be skipped.
    let strongest = select(vec4f(0.0), influences.weights[0], vec4u(0u, 1u, 2u, 3u) < vec4u(max_influences));
    var total_weight = dot(strongest, vec4f(1.0));
    var blended = blend_pair(first_row, influences.joints[0].xy, strongest.xy, is_packed);
    if strongest.z > 0.0 {
        blended += blend_pair(first_row, influences.joints[0].zw, strongest.zw, is_packed);
    }

    // The weakest four are followed all together, or not at all.
    if max_influences > 4u && influences.weights[1].x > 0.0 {
        blended += blend_pair(first_row, influences.joints[1].xy, influences.weights[1].xy, is_packed);
        blended += blend_pair(first_row, influences.joints[1].zw, influences.weights[1].zw, is_packed);
        total_weight += dot(influences.weights[1], vec4f(1.0));
    }

    // The joints that were followed share the weight of those that were not.
    blended *= 1.0 / total_weight;

    // Packed joints are in model space. Both matrices are transposed, so they multiply in reverse order.
    if is_packed {
        return mat4x4f(blended[0], blended[1], blended[2], vec4f(0.0, 0.0, 0.0, 1.0)) * load_matrix(first_row);
    }
    return blended;
}

fn transform_vertex(position: vec3f, normal: vec3f, rows: mat3x4f) -> SkinnedVertex {
    // The cofactor matrix is a multiple of the inverse transpose, so it carries a normal correctly under uneven scale.
    let cofactors = mat3x3f(
        cross(rows[1].xyz, rows[2].xyz),
        cross(rows[2].xyz, rows[0].xyz),
        cross(rows[0].xyz, rows[1].xyz),
    );

    // That multiple is the determinant, whose sign would turn a mirrored normal inwards.
    let handedness = select(1.0, -1.0, dot(rows[0].xyz, cofactors[0]) < 0.0);
    let world_normal = normalize(normal * cofactors) * handedness;
    return SkinnedVertex(vec4f(vec4f(position, 1.0) * rows, 1.0), vec4f(world_normal, handedness));
}
