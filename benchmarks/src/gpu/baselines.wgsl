// The bare shaders that the renderer's passes are compared with.

// As many bytes as a skinned vertex has.
struct Vertex {
    position: vec4f,
    normal: vec4f,
}

@group(0) @binding(0) var<storage, read> source: array<Vertex>;
@group(0) @binding(1) var<storage, read_write> destination: array<Vertex>;

// The number of vertices in one model. A dispatch runs over them along X, and over the model's instances along Y.
override vertices: u32;

// Copies every vertex from a place of its own.
@compute @workgroup_size(64)
fn copy(@builtin(global_invocation_id) id: vec3u) {
    if id.x < vertices {
        destination[id.y * vertices + id.x] = source[id.y * vertices + id.x];
    }
}

// Copies one model's vertices for every instance, which is how skinning reads them.
@compute @workgroup_size(64)
fn repeat(@builtin(global_invocation_id) id: vec3u) {
    if id.x < vertices {
        destination[id.y * vertices + id.x] = source[id.x];
    }
}

// It mirrors `SIZE` in `mod.rs`.
const VIEWPORT_SIZE = vec2f(1920.0, 1080.0);
// The steps of the R2 low-discrepancy sequence, as fractions of 2³². Integer overflow takes the fractional part.
const R2_STEPS = vec2u(3242174889u, 2447445414u);

// Scatters quads of 4 × 4 pixels evenly over the picture.
@vertex
fn square(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> @builtin(position) vec4f {
    let centre = vec2f(vec2u(instance) * R2_STEPS) / 2147483648.0 - 1.0;
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) - 0.5;

    // Clip space is 2 wide, so 4 pixels are 8 / size.
    return vec4f(centre + corner * 8.0 / VIEWPORT_SIZE, 0.5, 1.0);
}

// Adds a faint colour: with premultiplied blending, an alpha of zero covers nothing.
@fragment
fn glow() -> @location(0) vec4f {
    return vec4f(0.01, 0.005, 0.002, 0.0);
}
