// Draws the bodies and characters of another run as pale glass. It follows `bodies.wgsl` and `models.wgsl`.

// A ghost is more opaque at its silhouette than where it faces the eye.
const GHOST_EDGE_OPACITY = 0.6;
const GHOST_FACE_OPACITY = 0.22;
// A ghost is drawn a little further off than it is, so that it is hidden wherever the two runs agree.
const GHOST_DEPTH_BIAS = 0.999;

struct GhostVaryings {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
}

fn project_ghost(world: vec3f, normal: vec3f) -> GhostVaryings {
    let clip = globals.clip_from_world * vec4f(world, 1.0);
    return GhostVaryings(bias_depth(clip, GHOST_DEPTH_BIAS), world, normal);
}

@vertex
fn ghost_body(in: BodyInput) -> GhostVaryings {
    let body = transform_body(in);
    return project_ghost(body.world, body.normal);
}

@vertex
fn ghost_skinned(in: ModelInput, @builtin(vertex_index) index: u32) -> GhostVaryings {
    let skinned = skin_vertex(in, index);
    return project_ghost(skinned.position.xyz, skinned.normal.xyz);
}

@fragment
fn ghost_fragment(in: GhostVaryings) -> @location(0) vec4f {
    let normal = normalize(in.normal);
    let facing = dot(normal, normalize(globals.eye - in.world));

    // Surfaces that face away are left out, with a little allowance for smoothed normals at the silhouette.
    let front_opacity = mix(GHOST_EDGE_OPACITY, GHOST_FACE_OPACITY, sqrt(saturate(facing)));
    let opacity = select(0.0, front_opacity, facing > -0.05);

    // The sunlight wraps all the way round, and there are no shadows.
    let light = 0.7 + 0.3 * dot(normal, globals.towards_sun);
    return vec4f(globals.ghost_color.rgb * light * opacity, opacity);
}
