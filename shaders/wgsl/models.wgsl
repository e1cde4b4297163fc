// Draws skinned models, lit or into the shadow map. It follows `skin.wgsl`, `morph.wgsl` and `material.wgsl`.
//
// Back faces are culled in the fragment shaders, because any joint may mirror its triangles and so reverse their
// winding.

// The parts of a blended mesh whose alpha reaches this are drawn as opaque, so that depth sorts them exactly. Many
// exporters mark a whole character as blended. It allows for a texel that is one or two levels short of 255.
const OPAQUE_ALPHA = 0.99;

// Added to the skinning mode of an instance that is a body's mesh. It mirrors the constant in `models.rs`.
const LEVEL = 1024u;
// A level's model has a look of its own, so it gets the grid only within this many metres of height zero.
const MODEL_GRID_REACH = 0.02;

// The output of `compute_skin.wgsl`.
@group(0) @binding(2) var<storage, read> skinned_vertices: array<SkinnedVertex>;
// It follows the material's own bindings, and is the same for all of a model's meshes.
@group(2) @binding(11) var<storage, read> morph_deltas: array<u32>;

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
    @location(8) reflectance_and_normal_uvs: vec4f,
    @location(9) occlusion_and_emission_uvs: vec4f,
    @location(10) tangent: vec4f,
    // The instance's first pose row, skinning mode, first skinned vertex and first tint row.
    @location(11) instance: vec4u,
    @location(12) selected: f32,
    // A colour in sRGB, and the share of the lit surface that it covers.
    @location(13) flash: vec4f,
}

struct ModelVaryings {
    @builtin(position) clip: vec4f,
    // The position relative to the eye, whose derivatives stay precise far from the origin.
    @location(0) from_eye: vec3f,
    // W is the handedness, as in `SkinnedVertex`.
    @location(1) normal: vec4f,
    // W is the sign of the bitangent, or 0 if the mesh has no tangents.
    @location(2) tangent: vec4f,
    @location(3) uv: vec2f,
    @location(4) reflectance_and_normal_uvs: vec4f,
    @location(5) occlusion_and_emission_uvs: vec4f,
    @location(6) color: vec4f,
    // A colour, and the share of the surface's own colour that it covers.
    @location(7) tint: vec4f,
    @location(8) @interpolate(flat) selected: f32,
    @location(9) @interpolate(flat) flash: vec4f,
    @location(10) @interpolate(flat) skinning_mode: u32,
}

struct ShadowVaryings {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) alpha: f32,
    @location(2) handedness: f32,
}

// A pixel of a model, lit.
struct ModelPixel {
    light: vec3f,
    alpha: f32,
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
    let morphed = morph_vertex(in.position, in.normal, vertex_index, first_pose_row, skinning_mode);
    let rows = blend_joints(influences_of(in), first_pose_row, skinning_mode);
    return transform_vertex(morphed.position, morphed.normal, rows);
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

    // Few meshes have tangents, so the compute shader leaves them to be skinned here.
    var tangent = vec4f(0.0);
    if in.tangent.w != 0.0 {
        let rows = blend_joints(influences_of(in), in.instance.x, in.instance.y);
        tangent = vec4f(vec4f(in.tangent.xyz, 0.0) * rows, in.tangent.w * skinned.normal.w);
    }

    return ModelVaryings(
        globals.clip_from_world * skinned.position,
        skinned.position.xyz - globals.eye,
        skinned.normal,
        tangent,
        in.uv,
        in.reflectance_and_normal_uvs,
        in.occlusion_and_emission_uvs,
        in.color,
        tint,
        in.selected,
        vec4f(pow(in.flash.rgb, vec3f(2.2)), in.flash.a),
        in.instance.y,
    );
}

@vertex
fn skinned_shadow(in: ModelInput, @builtin(vertex_index) index: u32) -> ShadowVaryings {
    let skinned = skin_vertex(in, index);
    return ShadowVaryings(globals.shadow_from_world * skinned.position, in.uv, in.color.a, skinned.normal.w);
}

// Returns whether a pixel shows the front of its triangle, which is wound anticlockwise unless it has been mirrored.
fn shows_front(is_anticlockwise: bool, handedness: f32) -> bool {
    return is_anticlockwise == (handedness > 0.0);
}

fn is_culled(is_front: bool) -> bool {
    return !is_front && !material_is(DOUBLE_SIDED);
}

// A mesh casts the shadow of what the sun would see of it, so an inside-out hull does not shade what it outlines.
@fragment
fn skinned_shadow_fragment(in: ShadowVaryings, @builtin(front_facing) is_anticlockwise: bool) {
    let alpha = sample_base_color(vec4f(in.alpha), in.uv).a;

    // A blended mesh covers a share of each 3 × 3 texels, which the shadow's filter averages into a paler shadow.
    var cutoff = material.alpha_cutoff;
    if material_is(BLENDED) {
        let cell = vec2u(in.clip.xy) % 3u;
        cutoff = (f32((cell.x + cell.y) % 3u * 3u + cell.y) + 0.5) / 9.0;
    }

    if alpha < cutoff || is_culled(shows_front(is_anticlockwise, in.handedness)) {
        discard;
    }
}

// The callers discard pixels only after this, because sampling needs the derivatives of a pixel's neighbours.
fn shade_model(in: ModelVaryings, is_front: bool) -> ModelPixel {
    let base_color = sample_base_color(in.color, in.uv);
    let albedo = mix(base_color.rgb, in.tint.rgb, in.tint.a);
    let occlusion_uv = in.occlusion_and_emission_uvs.xy;
    let emission_uv = in.occlusion_and_emission_uvs.zw;
    let point = sample_material(albedo, in.reflectance_and_normal_uvs.xy, occlusion_uv, emission_uv);

    // Find the normal of the triangle's front, and reverse it on the back. A flat one is found facing the eye.
    let side = select(-1.0, 1.0, is_front);
    var front_normal = normalize(in.normal.xyz);
    if material_is(FLAT_SHADED) {
        front_normal = normalize(cross(dpdy(in.from_eye), dpdx(in.from_eye))) * side;
    }
    var normal = front_normal * side;
    if material_is(HAS_NORMAL_MAP) {
        let uv = in.reflectance_and_normal_uvs.zw;
        normal = sample_normal(tangent_frame(front_normal, in.tangent, in.from_eye, uv), uv) * side;
    }

    var light = albedo;
    if !material_is(UNLIT) {
        let sunlit = sun_visibility(globals.eye + in.from_eye, front_normal * side);
        light = shade_material(point, normal, normalize(-in.from_eye), sunlit);
    }
    light = mix(light, in.flash.rgb, in.flash.a);
    return ModelPixel(add_glow_and_fog(light, -in.from_eye, normal, in.selected), base_color.a);
}

@fragment
fn skinned_fragment(in: ModelVaryings, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4f {
    let is_front = shows_front(is_anticlockwise, in.normal.w);
    let pixel = shade_model(in, is_front);
    let grid_pixel_size = fwidth(in.from_eye.xz);
    let cutoff = select(material.alpha_cutoff, OPAQUE_ALPHA, material_is(BLENDED));
    if pixel.alpha < cutoff || is_culled(is_front) {
        discard;
    }

    var light = pixel.light;
    let world = globals.eye + in.from_eye;
    if (in.skinning_mode & LEVEL) != 0u && abs(world.y) < MODEL_GRID_REACH {
        light = add_grid(light, world, normalize(in.normal.xyz), grid_pixel_size);
    }

    // Alpha carries the depth, for particles to fade against.
    return vec4f(light, in.clip.z);
}

// Returns the premultiplied colour of one side of a blended mesh, or nothing where it has been drawn as opaque.
fn blend_side(in: ModelVaryings, is_anticlockwise: bool, wants_front: bool) -> vec4f {
    let pixel = shade_model(in, wants_front);
    if pixel.alpha >= OPAQUE_ALPHA || shows_front(is_anticlockwise, in.normal.w) != wants_front {
        return vec4f(0.0);
    }
    return vec4f(pixel.light, 1.0) * saturate(pixel.alpha);
}

@fragment
fn blended_back_fragment(in: ModelVaryings, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4f {
    return blend_side(in, is_anticlockwise, false);
}

@fragment
fn blended_front_fragment(in: ModelVaryings, @builtin(front_facing) is_anticlockwise: bool) -> @location(0) vec4f {
    return blend_side(in, is_anticlockwise, true);
}
