// The lines of the grid, which are drawn on the level's own surfaces, or on the plane y = 0 if there is no level.

const GRID_COLOR = vec3f(0.55, 0.60, 0.70);
const MINOR_LINE_OPACITY = 0.07;
const MAJOR_LINE_OPACITY = 0.15;
const CELLS_PER_MAJOR_LINE = 5.0;
// The grid is drawn on surfaces whose normal has a Y above this, which are those up to 60° steep.
const MIN_GRID_NORMAL_Y = 0.5;

// Returns how much of a pixel is covered by anti-aliased lines at the whole numbers of `cells`.
fn grid_coverage(cells: vec2f, cells_per_pixel: vec2f) -> f32 {
    let cells_from_line = abs(fract(cells - 0.5) - 0.5);
    let coverage = saturate(1.0 - cells_from_line / (max(cells_per_pixel, vec2f(1e-6)) * globals.pixels_per_point));

    // Lines fade out before they are close enough together to shimmer.
    let visibility = 1.0 - smoothstep(vec2f(0.05), vec2f(0.3), cells_per_pixel);
    return max(coverage.x * visibility.x, coverage.y * visibility.y);
}

// Returns the grid's opacity at a point. `pixel_size` is `fwidth(world.xz)`, which cannot be taken inside a branch.
fn grid_opacity(world: vec3f, pixel_size: vec2f) -> f32 {
    let cells = world.xz / globals.grid_spacing;
    let cells_per_pixel = pixel_size / globals.grid_spacing;
    let minor = grid_coverage(cells, cells_per_pixel) * MINOR_LINE_OPACITY;
    let major = grid_coverage(cells / CELLS_PER_MAJOR_LINE, cells_per_pixel / CELLS_PER_MAJOR_LINE) * MAJOR_LINE_OPACITY;

    let distance_fade = 1.0 - smoothstep(0.05, 0.5, distance(world, globals.eye) / globals.fog_distance);
    return max(minor, major) * distance_fade;
}

// Lays the grid over the light of a surface, if the grid is on and the surface faces up.
fn add_grid(light: vec3f, world: vec3f, normal: vec3f, pixel_size: vec2f) -> vec3f {
    if globals.grid_spacing == 0.0 || normal.y < MIN_GRID_NORMAL_Y {
        return light;
    }
    return mix(light, GRID_COLOR, grid_opacity(world, pixel_size));
}
