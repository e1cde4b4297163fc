// Draws skinned models, lit or into the shadow map. It follows `skin.wgsl` and `lighting.wgsl`.

// The output of `compute_skin.wgsl`.
@group(0) @binding(2) var<storage, read> skinned_vertices: array<SkinnedVertex>;
@group(2) @binding(0) var base_color: texture_2d<f32>;
@group(2) @binding(1) var base_color_sampler: sampler;

// It mirrors `ModelVertex`, then `ModelInstance`, in `models.rs`.
struct ModelInput {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) strong_joints: vec4u,
    @location(5) weak_joints: vec4u,
    @location(6) strong_weights: vec4f,
    @location(7) weak_weights: vec4f,
    // The roughness and the alpha cutoff.
    @location(8) material: vec2f,
    // The instance's first pose row, skinning mode, first skinned vertex and first tint row.
    @location(9) instance: vec4u,
    @location(10) selected: f32,
}

struct ModelVaryings {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    // The roughness, the alpha cutoff, and 1 if the instance is selected.
    @location(4) @interpolate(flat) material: vec3f,
    // A colour, and the share of the surface's own colour that it covers.
    @location(5) tint: vec4f,
}

fn influences_of(in: ModelInput) -> Influences {
    return Influences(array(in.strong_joints, in.weak_joints), array(in.strong_weights, in.weak_weights));
}

// Returns a vertex in world space: as the compute shader left it, or else skinned here.
fn skin_vertex(in: ModelInput, vertex_index: u32) -> SkinnedVertex {
    let first_pose_row = in.instance.x;
    let skinning_mode = in.instance.y;
    let first_skinned_vertex = in.instance.z;

    if first_skinned_vertex != NONE {
        return skinned_vertices[first_skinned_vertex + vertex_index];
    }
    return transform_vertex(in.position, in.normal, blend_joints(influences_of(in), first_pose_row, skinning_mode));
}

@vertex
fn skinned_vertex(in: ModelInput, @builtin(vertex_index) index: u32) -> ModelVaryings {
    let skinned = skin_vertex(in, index);

    // A joint's tint is kept in the palette as a matrix's first row, and is blended as one.
    let first_tint_row = in.instance.w;
    var tint = vec4f(0.0);
    if first_tint_row != NONE {
        tint = blend_joints(influences_of(in), first_tint_row, MAX_INFLUENCES)[0];
    }

    let material = vec3f(in.material, in.selected);
    let clip = globals.clip_from_world * skinned.position;
    return ModelVaryings(clip, skinned.position.xyz, skinned.normal.xyz, in.uv, in.color, material, tint);
}

@vertex
fn skinned_shadow(in: ModelInput, @builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return globals.shadow_from_world * skin_vertex(in, index).position;
}

@fragment
fn skinned_fragment(in: ModelVaryings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let roughness = in.material.x;
    let alpha_cutoff = in.material.y;
    let selected = in.material.z;

    let surface = in.color * textureSample(base_color, base_color_sampler, in.uv);
    if surface.a < alpha_cutoff {
        discard;
    }

    // Every mesh is two-sided.
    let normal = select(-in.normal, in.normal, is_front);
    let albedo = mix(surface.rgb, in.tint.rgb, in.tint.a);

    // Alpha carries the depth, for particles to fade against.
    return vec4f(shade(in.world, normal, albedo, roughness, selected), in.clip.z);
}
