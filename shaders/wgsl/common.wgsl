// The uniforms and helpers that every render shader starts with. `shaders.rs` joins the files into modules.
//
// Colours are linear unless a comment says sRGB. Depth is reversed: 1 at the near plane and 0 at the far one.
// The colours, strengths and fades in these shaders only affect the look, and were chosen by trial unless a comment
// derives them.

// What is the same for a whole picture. It mirrors `Globals` in `globals.rs`.
struct Globals {
    clip_from_world: mat4x4f,
    // From world space to the shadow map's clip space.
    shadow_from_world: mat4x4f,
    // The camera's position.
    eye: vec3f,
    // The distance at which things have faded into the sky, in metres.
    fog_distance: f32,
    // The camera's X axis, in world space.
    right: vec3f,
    // The tangent of half the horizontal field of view.
    tan_half_width: f32,
    // The camera's Y axis, in world space.
    up: vec3f,
    // The tangent of half the vertical field of view.
    tan_half_height: f32,
    towards_sun: vec3f,
    // The side of one texel of the shadow map, in metres.
    shadow_texel_size: f32,
    // The colour that marks a selection.
    highlight_color: vec3f,
    // The spacing of the grid's minor lines, in metres, or 0 if the grid is off.
    grid_spacing: f32,
    // The picture's width and height, in pixels.
    viewport_size: vec2f,
    pixels_per_point: f32,
    // The distance of the near plane or, for an orthographic camera, minus the length of the depth range.
    near: f32,
    // A plain colour, and the share of the sky that it hides.
    backdrop: vec4f,
    // The colour of the ghost that is being drawn. Each ghost has a copy of the globals. Alpha is unused.
    ghost_color: vec4f,
}

@group(0) @binding(0) var<uniform> globals: Globals;

const SKY_ZENITH = vec3f(0.018, 0.026, 0.048);
const SKY_HORIZON = vec3f(0.085, 0.100, 0.130);
const SKY_NADIR = vec3f(0.030, 0.034, 0.042);

// Returns the colour of the background in a unit direction.
fn sky_color(direction: vec3f) -> vec3f {
    let upper = mix(SKY_HORIZON, SKY_ZENITH, smoothstep(0.0, 0.45, direction.y));
    let gradient = mix(upper, SKY_NADIR, smoothstep(0.0, 0.5, -direction.y));
    return mix(gradient, globals.backdrop.rgb, globals.backdrop.a);
}

// Turns a depth into metres along the view axis: from the eye in perspective, and from the near plane otherwise.
fn linear_depth(depth: f32) -> f32 {
    let perspective = globals.near / max(depth, 1e-7);
    let orthographic = globals.near * (depth - 1.0);
    return select(perspective, orthographic, globals.near < 0.0);
}

// Scales a position's depth without moving it on the screen. A factor above 1 brings it nearer.
fn bias_depth(clip: vec4f, factor: f32) -> vec4f {
    return clip * vec4f(1.0, 1.0, factor, 1.0);
}
