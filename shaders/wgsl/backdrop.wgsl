// The sky, and the grid on the plane y = 0.

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
}

@vertex fn sky_vertex(@builtin(vertex_index) index: u32) -> Point {
    let at = corner(index);
    let across = globals.right * at.x * globals.tan_half_width + globals.up * at.y * globals.tan_half_height;
    return Point(vec4f(at, 0.0, 1.0), cross(globals.up, globals.right) + across);
}

@fragment fn sky_fragment(point: Point) -> @location(0) vec4f {
    return vec4f(sky(normalize(point.world)), 1.0);
}

@vertex fn grid_vertex(@builtin(vertex_index) index: u32) -> Point {
    let at = globals.eye.xz + corner(index) * globals.haze * 0.5;
    let world = vec3f(at.x, 0.0, at.y);
    // Drawn a little nearer than it is, so that it shows on a floor whose top is at zero.
    return Point(globals.clip_from_world * vec4f(world, 1.0) * vec4f(1.0, 1.0, 1.003, 1.0), world);
}

fn grid_lines(cells: vec2f) -> f32 {
    let blur = fwidth(cells);
    let line = saturate(1.0 - abs(fract(cells - 0.5) - 0.5) / (blur * globals.pixels_per_point));
    // Lines fade out before they are close enough to shimmer.
    let clear = 1.0 - smoothstep(vec2f(0.05), vec2f(0.3), blur);
    return max(line.x * clear.x, line.y * clear.y);
}

@fragment fn grid_fragment(point: Point) -> @location(0) vec4f {
    let cells = point.world.xz / globals.grid_step;
    let fade = 1.0 - smoothstep(0.05, 0.5, distance(point.world, globals.eye) / globals.haze);
    let alpha = max(grid_lines(cells) * 0.07, grid_lines(cells / 5.0) * 0.15) * fade;
    return vec4f(vec3f(0.55, 0.60, 0.70) * alpha, alpha);
}
