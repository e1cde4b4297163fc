// Put before every other shader: what is the same for a whole picture.

struct Globals {
    clip_from_world: mat4x4f,
    shadow_from_world: mat4x4f,
    eye: vec3f,
    // How far off things have faded into the sky, in metres.
    haze: f32,
    right: vec3f,
    tan_half_width: f32,
    up: vec3f,
    tan_half_height: f32,
    // Towards the sun.
    sun: vec3f,
    // The side of one texel of the shadow map, in metres.
    shadow_texel: f32,
    highlight: vec3f,
    // The spacing of the grid's fine lines, in metres.
    grid_step: f32,
    pixels: vec2f,
    pixels_per_point: f32,
    // The distance of the near plane; or, without perspective, minus the depth that is seen.
    near: f32,
    // A plain colour, and how much of the sky it hides.
    backdrop: vec4f,
}

@group(0) @binding(0) var<uniform> globals: Globals;

fn sky(direction: vec3f) -> vec3f {
    let horizon = vec3f(0.085, 0.100, 0.130);
    let above = mix(horizon, vec3f(0.018, 0.026, 0.048), smoothstep(0.0, 0.45, direction.y));
    let own = mix(above, vec3f(0.030, 0.034, 0.042), smoothstep(0.0, 0.5, -direction.y));
    return mix(own, globals.backdrop.rgb, globals.backdrop.a);
}

fn metres_from_depth(depth: f32) -> f32 {
    return select(globals.near / max(depth, 1e-7), globals.near * (depth - 1.0), globals.near < 0.0);
}

fn linear_from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

// The corners of a square from -1 to 1, as a triangle strip.
fn corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}
