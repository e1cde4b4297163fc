// Skins every vertex of a model, along X, for every character that wears it, along Y.

// Both mirror the structs in `characters.rs`.
struct Vertex {
    position: array<f32, 3>,
    normal: array<f32, 3>,
    surface: array<f32, 6>,
    joints: array<u32, 4>,
    weights: array<f32, 8>,
    finish: array<f32, 2>,
}

struct Wearer {
    first_joint: u32,
    influences: u32,
    first_moved: u32,
    first_tint: u32,
    selected: f32,
}

@group(0) @binding(0) var<storage, read> vertices: array<Vertex>;
@group(0) @binding(2) var<storage, read> wearers: array<Wearer>;
@group(0) @binding(3) var<storage, read_write> results: array<Moved>;

fn unpacked(low: u32, high: u32) -> vec4u {
    return vec4u(low & 0xffffu, low >> 16u, high & 0xffffu, high >> 16u);
}

@compute @workgroup_size(64) fn skin(@builtin(global_invocation_id) id: vec3u) {
    let wearer = wearers[id.y];
    if id.x >= arrayLength(&vertices) || wearer.first_moved == NONE {
        return;
    }
    let own = vertices[id.x];
    let w = own.weights;
    let bones = Influences(
        array(unpacked(own.joints[0], own.joints[1]), unpacked(own.joints[2], own.joints[3])),
        array(vec4f(w[0], w[1], w[2], w[3]), vec4f(w[4], w[5], w[6], w[7])),
    );
    let position = vec3f(own.position[0], own.position[1], own.position[2]);
    let normal = vec3f(own.normal[0], own.normal[1], own.normal[2]);
    results[wearer.first_moved + id.x] = moved(position, normal, blend_joints(bones, wearer.first_joint, wearer.influences));
}
