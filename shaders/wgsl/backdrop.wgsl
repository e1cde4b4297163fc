// Draws the sky, and the grid on the plane y = 0 of a scene that has no level. It follows `grid.wgsl`.

// With nothing to lie on, the grid is only a faint aid.
const BARE_GRID_STRENGTH = 0.6;

struct SkyVaryings {
    @builtin(position) clip: vec4f,
    // The direction of the view ray, not normalised.
    @location(0) direction: vec3f,
}

// Covers the picture with a quad on the far plane.
@vertex
fn sky_vertex(@builtin(vertex_index) index: u32) -> SkyVaryings {
    let ndc = quad_corner(index);
    let forward = cross(globals.up, globals.right);
    let offset = globals.right * ndc.x * globals.tan_half_width + globals.up * ndc.y * globals.tan_half_height;
    return SkyVaryings(vec4f(ndc, 0.0, 1.0), forward + offset);
}

@fragment
fn sky_fragment(in: SkyVaryings) -> @location(0) vec4f {
    return vec4f(sky_color(normalize(in.direction)), 1.0);
}

struct GridVaryings {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
}

// Lays a quad on the ground below the eye, just large enough for the grid to fade out within it.
@vertex
fn grid_vertex(@builtin(vertex_index) index: u32) -> GridVaryings {
    let ground = globals.eye.xz + quad_corner(index) * globals.fog_distance * 0.5;
    let world = vec3f(ground.x, 0.0, ground.y);
    return GridVaryings(globals.clip_from_world * vec4f(world, 1.0), world);
}

@fragment
fn grid_fragment(in: GridVaryings) -> @location(0) vec4f {
    let alpha = grid_opacity(in.world, fwidth(in.world.xz)) * BARE_GRID_STRENGTH;
    return vec4f(GRID_COLOR * alpha, alpha);
}
