// Overlay lines of a fixed width on the screen.

struct Line {
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) color: vec4f,
    // In points.
    @location(3) width: f32,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    // Across a dot, from -1 to 1. Zero on a line.
    @location(1) across: vec2f,
}

// The end `own` of a segment, moved along it to the near plane if it is behind that.
fn in_front(own: vec4f, other: vec4f) -> vec4f {
    let share = (globals.near - own.w) / (other.w - own.w);
    return select(own, mix(own, other, share), own.w < globals.near && other.w > globals.near);
}

@vertex fn line_vertex(@builtin(vertex_index) index: u32, line: Line) -> Point {
    let at = corner(index);
    let first = globals.clip_from_world * vec4f(line.start, 1.0);
    let second = globals.clip_from_world * vec4f(line.end, 1.0);
    let start = in_front(first, second);
    let end = in_front(second, first);
    // The nudge gives a line of no length a direction, so that it is drawn as a dot.
    let along = normalize((end.xy / end.w - start.xy / start.w) * globals.pixels + vec2f(1e-3, 0.0));
    let offset = (along * at.x + vec2f(-along.y, along.x) * at.y) * line.width * globals.pixels_per_point;
    let own = select(start, end, at.x > 0.0);
    let clip = vec4f(own.xy + offset / globals.pixels * own.w, min(own.z * 1.006, own.w), own.w);
    return Point(clip, vec4f(linear_from_srgb(line.color.rgb), 1.0) * line.color.a, at * f32(all(line.start == line.end)));
}

fn ink(point: Point) -> vec4f {
    return point.color * (1.0 - smoothstep(0.8, 1.0, length(point.across)));
}

@fragment fn line_fragment(point: Point) -> @location(0) vec4f {
    return ink(point);
}

@fragment fn hidden_line_fragment(point: Point) -> @location(0) vec4f {
    return ink(point) * 0.16;
}
