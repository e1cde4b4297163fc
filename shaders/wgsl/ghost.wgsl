// The bodies and characters of another run, as pale glass. It follows solids.wgsl.

struct GhostPoint {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
}

// A little further off than it is, so that it is hidden wherever the two runs agree.
fn ghost(world: vec3f, normal: vec3f) -> GhostPoint {
    return GhostPoint(globals.clip_from_world * vec4f(world, 1.0) * vec4f(1.0, 1.0, 0.999, 1.0), world, normal);
}

@vertex fn ghost_body(body: Body) -> GhostPoint {
    let point = place_body(body);
    return ghost(point.world, point.normal);
}

@vertex fn ghost_skinned(vertex: Skinned, @builtin(vertex_index) index: u32) -> GhostPoint {
    let own = skin(vertex, index);
    return ghost(own.position.xyz, own.normal.xyz);
}

@fragment fn ghost_fragment(point: GhostPoint) -> @location(0) vec4f {
    let normal = normalize(point.normal);
    let facing = dot(normal, normalize(globals.eye - point.world));
    let cover = select(0.0, mix(0.6, 0.22, sqrt(saturate(facing))), facing > -0.05);
    return vec4f(vec3f(0.55, 0.8, 1.0) * (0.7 + 0.3 * dot(normal, globals.sun)) * cover, cover);
}
