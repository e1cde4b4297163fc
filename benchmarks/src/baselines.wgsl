// What the renderer's passes are compared with.

struct Bytes {
    low: vec4f,
    high: vec4f,
}

@group(0) @binding(0) var<storage, read> sources: array<Bytes>;
@group(0) @binding(1) var<storage, read_write> results: array<Bytes>;

// The vertices of one model along X, and its wearers along Y.
override vertices: u32;

// Every vertex from a place of its own.
@compute @workgroup_size(64) fn copy(@builtin(global_invocation_id) id: vec3u) {
    if id.x < vertices {
        results[id.y * vertices + id.x] = sources[id.y * vertices + id.x];
    }
}

// One model's vertices for every wearer, as skinning reads them.
@compute @workgroup_size(64) fn repeat(@builtin(global_invocation_id) id: vec3u) {
    if id.x < vertices {
        results[id.y * vertices + id.x] = sources[id.x];
    }
}

// Squares of 4 × 4 pixels, all over the picture.
@vertex fn square(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> @builtin(position) vec4f {
    let middle = vec2f(vec2u(instance) * vec2u(3242174889u, 2447445414u)) / 2147483648.0 - 1.0;
    return vec4f(middle + (vec2f(f32(index & 1u), f32(index >> 1u)) - 0.5) * 8.0 / vec2f(1920.0, 1080.0), 0.5, 1.0);
}

@fragment fn glow() -> @location(0) vec4f {
    return vec4f(0.01, 0.005, 0.002, 0.0);
}
