// Billboards. Colours are premultiplied, so one draw serves both blendings: an additive particle covers nothing.

struct Particle {
    @location(0) position: vec3f,
    @location(1) size: f32,
    // sRGB and opacity.
    @location(2) color: vec4f,
    // Brightness; how much it covers what is behind; and 1 for a crisp disc in place of a soft puff.
    @location(3) look: vec3f,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
    @location(1) @interpolate(flat) color: vec4f,
    @location(2) @interpolate(flat) crisp: f32,
}

@vertex fn particle_vertex(@builtin(vertex_index) index: u32, particle: Particle) -> Point {
    let at = corner(index);
    let world = particle.position + (globals.right * at.x + globals.up * at.y) * particle.size * 0.5;
    let color = vec4f(linear_from_srgb(particle.color.rgb) * particle.look.x, particle.look.y) * particle.color.a;
    return Point(globals.clip_from_world * vec4f(world, 1.0), at, color, particle.look.z);
}

@fragment fn particle_fragment(point: Point) -> @location(0) vec4f {
    let soft = saturate(1.0 - dot(point.at, point.at));
    let disc = saturate((1.0 - length(point.at)) / fwidth(point.at.x));
    return point.color * mix(soft * soft, disc, point.crisp);
}
