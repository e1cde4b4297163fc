// Draws the bodies and characters of another run as pale glass. It follows `bodies.wgsl` and `models.wgsl`.
//
// Ghosts take three steps. The solid characters' depth is brought forward, which shields them from a ghost that
// overlaps them. The ghosts' depth is drawn. Then only the nearest surface is coloured, so that layers do not pile up.

// A ghost is more opaque at its silhouette than where it faces the eye.
const GHOST_EDGE_OPACITY = 0.7;
const GHOST_FACE_OPACITY = 0.26;
// A ghost is drawn a little further off than it is, so that it is hidden wherever the two runs agree.
const GHOST_DEPTH_BIAS = 0.999;
// A solid character hides the parts of ghosts that are less than this many metres in front of it.
const SHIELD_DISTANCE = 1.5;
// Surfaces that face away are left out, with this allowance for smoothed normals at the silhouette.
const MIN_GHOST_FACING = -0.05;

struct GhostVaryings {
    // Two pipelines must find the very same depth.
    @builtin(position) @invariant clip: vec4f,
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

// Returns the cosine of the angle between a ghost's normal and the way to the eye.
fn ghost_facing(in: GhostVaryings) -> f32 {
    return dot(normalize(in.normal), normalize(globals.eye - in.world));
}

@fragment
fn ghost_depth_fragment(in: GhostVaryings) -> @location(0) vec4f {
    if ghost_facing(in) <= MIN_GHOST_FACING {
        discard;
    }
    return vec4f(0.0);
}

@fragment
fn ghost_fragment(in: GhostVaryings) -> @location(0) vec4f {
    let normal = normalize(in.normal);
    let facing = ghost_facing(in);
    let front_opacity = mix(GHOST_EDGE_OPACITY, GHOST_FACE_OPACITY, sqrt(saturate(facing)));
    let opacity = select(0.0, front_opacity, facing > MIN_GHOST_FACING);

    // The sunlight wraps all the way round, and there are no shadows.
    let light = 0.7 + 0.3 * dot(normal, globals.towards_sun);
    return vec4f(globals.ghost_color.rgb * light * opacity, opacity);
}

// Draws a solid character where it is on the screen, but nearer.
@vertex
fn shield_vertex(in: ModelInput, @builtin(vertex_index) index: u32) -> ShadowVaryings {
    let skinned = skin_vertex(in, index);
    var clip = globals.clip_from_world * skinned.position;

    // In perspective, W is the distance from the eye. No point comes more than half the way, so none passes the eye.
    if globals.near > 0.0 {
        clip = bias_depth(clip, 1.0 / (1.0 - SHIELD_DISTANCE / max(clip.w, 2.0 * SHIELD_DISTANCE)));
    } else {
        clip.z -= SHIELD_DISTANCE / globals.near;
    }

    // A level shields nothing, or it would hide the ghosts that stand on it. Its triangles are collapsed.
    if (in.instance.y & LEVEL) != 0u {
        clip = vec4f(0.0, 0.0, 0.0, 1.0);
    }
    return ShadowVaryings(clip, in.uv, in.color.a, skinned.normal.w);
}

// The holes in a mesh, and its translucent parts, shield nothing.
@fragment
fn shield_fragment(in: ShadowVaryings) -> @location(0) vec4f {
    let alpha = sample_base_color(vec4f(in.alpha), in.uv).a;
    if alpha < select(material.alpha_cutoff, OPAQUE_ALPHA, material_is(BLENDED)) {
        discard;
    }
    return vec4f(0.0);
}
