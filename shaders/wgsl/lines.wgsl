// Draws each overlay line as a quad that has a fixed width on the screen.

// A line is drawn a little nearer than it is, so that an outline shows on the surface that it traces.
const LINE_DEPTH_BIAS = 1.006;
// The opacity of a line where something hides it.
const HIDDEN_OPACITY = 0.16;

// It mirrors `GpuLine` in `lines.rs`.
struct Line {
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    // The colour in sRGB, and the opacity.
    @location(2) color: vec4f,
    // The width, in points.
    @location(3) width: f32,
}

struct LineVaryings {
    @builtin(position) clip: vec4f,
    @location(0) color: vec4f,
    // The position within a dot, from -1 to 1. It is zero all over a line.
    @location(1) dot_position: vec2f,
}

// Returns one end of a line in clip space, moved along the line to the near plane if it is behind that.
fn clip_to_near_plane(end: vec4f, other_end: vec4f) -> vec4f {
    let share = (globals.near - end.w) / (other_end.w - end.w);
    let crosses_plane = end.w < globals.near && other_end.w > globals.near;
    return select(end, mix(end, other_end, share), crosses_plane);
}

@vertex
fn line_vertex(@builtin(vertex_index) index: u32, line: Line) -> LineVaryings {
    // An end behind the eye would project to the wrong side of the screen.
    let unclipped_start = globals.clip_from_world * vec4f(line.start, 1.0);
    let unclipped_end = globals.clip_from_world * vec4f(line.end, 1.0);
    let start = clip_to_near_plane(unclipped_start, unclipped_end);
    let end = clip_to_near_plane(unclipped_end, unclipped_start);

    // Find the line's direction on the screen. The nudge gives a line of no length a direction, so it draws as a dot.
    let screen_span = (end.xy / end.w - start.xy / start.w) * globals.viewport_size;
    let along = normalize(screen_span + vec2f(1e-3, 0.0));
    let across = vec2f(-along.y, along.x);

    // Push each corner out from its end by half the width. Multiplying by W undoes the perspective divide.
    let corner = quad_corner(index);
    let offset = (along * corner.x + across * corner.y) * line.width * globals.pixels_per_point;
    let anchor = select(start, end, corner.x > 0.0);
    let biased_depth = min(anchor.z * LINE_DEPTH_BIAS, anchor.w);
    let clip = vec4f(anchor.xy + offset / globals.viewport_size * anchor.w, biased_depth, anchor.w);

    let color = vec4f(linear_from_srgb(line.color.rgb), 1.0) * line.color.a;
    let is_dot = all(line.start == line.end);
    return LineVaryings(clip, color, corner * f32(is_dot));
}

// Returns a line's premultiplied colour, with the corners of a dot rounded off.
fn line_color(in: LineVaryings) -> vec4f {
    return in.color * (1.0 - smoothstep(0.8, 1.0, length(in.dot_position)));
}

@fragment
fn line_fragment(in: LineVaryings) -> @location(0) vec4f {
    return line_color(in);
}

@fragment
fn hidden_line_fragment(in: LineVaryings) -> @location(0) vec4f {
    return line_color(in) * HIDDEN_OPACITY;
}
