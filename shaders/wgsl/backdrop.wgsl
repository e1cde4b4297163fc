// Draws the sky, and the grid on the plane y = 0.

const GRID_COLOR = vec3f(0.55, 0.60, 0.70);
const MINOR_LINE_OPACITY = 0.07;
const MAJOR_LINE_OPACITY = 0.15;
const CELLS_PER_MAJOR_LINE = 5.0;
// The grid is drawn a little nearer than it is, so that it shows on a floor whose top is at zero.
const GRID_DEPTH_BIAS = 1.003;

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
    let clip = globals.clip_from_world * vec4f(world, 1.0);
    return GridVaryings(bias_depth(clip, GRID_DEPTH_BIAS), world);
}

// Returns how much of a pixel is covered by anti-aliased lines at the whole numbers of `cells`.
fn grid_coverage(cells: vec2f) -> f32 {
    let cells_per_pixel = fwidth(cells);
    let cells_from_line = abs(fract(cells - 0.5) - 0.5);
    let coverage = saturate(1.0 - cells_from_line / (cells_per_pixel * globals.pixels_per_point));

    // Lines fade out before they are close enough together to shimmer.
    let visibility = 1.0 - smoothstep(vec2f(0.05), vec2f(0.3), cells_per_pixel);
    return max(coverage.x * visibility.x, coverage.y * visibility.y);
}

@fragment
fn grid_fragment(in: GridVaryings) -> @location(0) vec4f {
    let cells = in.world.xz / globals.grid_spacing;
    let minor = grid_coverage(cells) * MINOR_LINE_OPACITY;
    let major = grid_coverage(cells / CELLS_PER_MAJOR_LINE) * MAJOR_LINE_OPACITY;

    let distance_fade = 1.0 - smoothstep(0.05, 0.5, distance(in.world, globals.eye) / globals.fog_distance);
    let alpha = max(minor, major) * distance_fade;
    return vec4f(GRID_COLOR * alpha, alpha);
}
