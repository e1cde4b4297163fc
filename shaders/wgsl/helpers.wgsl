// Small functions that need no bindings.

// Decodes a colour with the sRGB transfer function.
fn linear_from_srgb(color: vec3f) -> vec3f {
    return select(pow((color + 0.055) / 1.055, vec3f(2.4)), color / 12.92, color <= vec3f(0.04045));
}

// Returns a corner of the square from -1 to 1. The indices 0 to 3 make a triangle strip.
fn quad_corner(index: u32) -> vec2f {
    return vec2f(f32(index & 1u), f32(index >> 1u)) * 2.0 - 1.0;
}

// Turns a point that runs from -1 to 1 with Y up into texture coordinates, which run from 0 to 1 with Y down.
fn uv_from_ndc(ndc: vec2f) -> vec2f {
    return ndc * vec2f(0.5, -0.5) + 0.5;
}
