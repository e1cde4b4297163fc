// Draws the plain meshes of a crowd's figures: those that are opaque, and have no map but a base colour. It follows
// `models.wgsl`, and gives the same picture.
//
// A crowd is millions of triangles that are smaller than a pixel. So these shaders carry as little as they can to each
// pixel, and discard none, which lets the depth test run first. Their pipelines cull back faces instead.

struct FigureVaryings {
    @builtin(position) clip: vec4f,
    @location(0) from_eye: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec3f,
}

// A figure has no morph weights, and its palette is always matrices.
fn skin_figure(in: ModelInput) -> SkinnedVertex {
    return transform_vertex(in.position, in.normal, blend_joints(influences_of(in), in.instance.x, MAX_INFLUENCES));
}

@vertex
fn figure_vertex(in: ModelInput) -> FigureVaryings {
    let skinned = skin_figure(in);
    let clip = globals.clip_from_world * skinned.position;
    return FigureVaryings(clip, skinned.position.xyz - globals.eye, skinned.normal.xyz, in.uv, in.color.rgb);
}

@vertex
fn figure_shadow(in: ModelInput) -> @builtin(position) vec4f {
    return globals.shadow_from_world * skin_figure(in).position;
}

@fragment
fn figure_fragment(in: FigureVaryings, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    // All else is zero, since a figure is never tinted, selected or flashed.
    var model: ModelVaryings;
    model.from_eye = in.from_eye;
    model.normal = vec4f(in.normal, 1.0);
    model.uv = in.uv;
    model.color = vec4f(in.color, 1.0);

    // Alpha carries the depth, for particles to fade against.
    return vec4f(shade_model(model, is_front).light, in.clip.z);
}
