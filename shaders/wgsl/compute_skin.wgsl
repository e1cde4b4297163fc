// Skins every vertex of a model, along X, for the characters that wear it, a few at a time along Y.

// Both mirror the structs in `models.rs`.
struct Source {
    position: vec3f,
    normal: u32,
    bones: vec4u,
}

struct Wearer {
    first_joint: u32,
    influences: u32,
    first_moved: u32,
    first_tint: u32,
    selected: f32,
}

const WEARERS_EACH = 8u;

@group(0) @binding(0) var<storage, read> sources: array<Source>;
@group(0) @binding(2) var<storage, read> wearers: array<Wearer>;
@group(0) @binding(3) var<storage, read_write> results: array<Moved>;
@group(0) @binding(4) var<storage, read> weaker: array<vec4u>;

fn joints_of(bones: vec4u) -> vec4u {
    return vec4u(bones.x & 0xffffu, bones.x >> 16u, bones.y & 0xffffu, bones.y >> 16u);
}

fn weights_of(bones: vec4u) -> vec4f {
    return vec4f(unpack2x16unorm(bones.z), unpack2x16unorm(bones.w));
}

@compute @workgroup_size(64) fn skin(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&sources) {
        return;
    }
    let own = sources[id.x];
    var rest = vec4u(0u);
    if own.normal >> 30u != 0u {
        rest = weaker[id.x];
    }
    let bones = Influences(array(joints_of(own.bones), joints_of(rest)), array(weights_of(own.bones), weights_of(rest)));
    let normal = vec3f((vec3u(own.normal) >> vec3u(0u, 10u, 20u)) & vec3u(1023u)) - 511.0;
    for (var place = id.y * WEARERS_EACH; place < min((id.y + 1u) * WEARERS_EACH, arrayLength(&wearers)); place++) {
        let wearer = wearers[place];
        if wearer.first_moved != NONE {
            results[wearer.first_moved + id.x] = moved(own.position, normal, blend_joints(bones, wearer.first_joint, wearer.influences));
        }
    }
}
