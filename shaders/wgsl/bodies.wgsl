// Draws rigid bodies as their collision shapes, lit or into the shadow map. It follows `lighting.wgsl`.

// These mirror `Pattern` in `bodies.rs`.
const PATTERN_BORDER = 0u;
const PATTERN_STRIPE = 1u;

// The width of a box's border, and half the width of a stripe, as a share of the shape's half size.
const MARKING_SHARE = 0.16;
// The widest that a border gets, in metres.
const MAX_BORDER_WIDTH = 0.05;
const BORDER_DARKENING = 0.38;
const STRIPE_COLOR = vec3f(0.75);
const STRIPE_OPACITY = 0.8;
// Spheres and capsules are glossier than shapes with flat faces.
const ROUND_ROUGHNESS = 0.4;
const FLAT_ROUGHNESS = 0.9;
// A selected body glows less than a model does, as it is outlined too.
const BODY_SELECTION_STRENGTH = 0.4;

// It mirrors `ShapeVertex` in `meshes.rs`, then `ShapeInstance` in `bodies.rs`.
struct BodyInput {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // The rows of the matrix from local space to world space.
    @location(2) row_x: vec4f,
    @location(3) row_y: vec4f,
    @location(4) row_z: vec4f,
    // XYZ scales the mesh. W then pulls its upper and lower halves apart, which makes a sphere a capsule.
    @location(5) size: vec4f,
    // The colour in sRGB, then 1 if the body is selected.
    @location(6) color: vec4f,
    @location(7) pattern: u32,
}

struct BodyVaryings {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    // The position in the shape's own space, in metres.
    @location(2) local: vec3f,
    @location(3) @interpolate(flat) half_size: vec3f,
    // The linear colour, then 1 if the body is selected.
    @location(4) @interpolate(flat) color: vec4f,
    @location(5) @interpolate(flat) pattern: u32,
}

fn transform_body(in: BodyInput) -> BodyVaryings {
    let rows = mat3x4f(in.row_x, in.row_y, in.row_z);
    let local = in.position * in.size.xyz + vec3f(0.0, sign(in.position.y) * in.size.w, 0.0);
    let world = vec4f(local, 1.0) * rows;
    let normal = vec4f(in.normal, 0.0) * rows;

    let clip = globals.clip_from_world * vec4f(world, 1.0);
    let color = vec4f(linear_from_srgb(in.color.rgb), in.color.a);
    return BodyVaryings(clip, world, normal, local, in.size.xyz, color, in.pattern);
}

@vertex
fn body_vertex(in: BodyInput) -> BodyVaryings {
    return transform_body(in);
}

@vertex
fn body_shadow(in: BodyInput) -> @builtin(position) vec4f {
    return globals.shadow_from_world * vec4f(transform_body(in).world, 1.0);
}

@fragment
fn body_fragment(in: BodyVaryings) -> @location(0) vec4f {
    // Each marking is anti-aliased over the width of one pixel.
    let pixel_size = max(fwidth(in.local), vec3f(1e-6));

    // A box's darker border tells neighbours apart. It covers the points that are near a face on two axes.
    let smallest_half_size = min(in.half_size.x, min(in.half_size.y, in.half_size.z));
    let border_width = min(smallest_half_size * MARKING_SHARE, MAX_BORDER_WIDTH);
    let near_face = saturate((abs(in.local) - in.half_size + border_width) / pixel_size + 0.5);
    let border = max(near_face.x * near_face.y, near_face.z * max(near_face.x, near_face.y));

    // A stripe shows the spin of a round shape.
    let stripe = saturate((in.half_size.x * MARKING_SHARE - abs(in.local.x)) / pixel_size.x + 0.5);

    var albedo = in.color.rgb;
    if in.pattern == PATTERN_BORDER {
        albedo *= 1.0 - BORDER_DARKENING * border;
    } else if in.pattern == PATTERN_STRIPE {
        albedo = mix(albedo, STRIPE_COLOR, stripe * STRIPE_OPACITY);
    }
    let roughness = select(FLAT_ROUGHNESS, ROUND_ROUGHNESS, in.pattern == PATTERN_STRIPE);

    // Alpha carries the depth, for particles to fade against.
    let color = shade(in.world, in.normal, albedo, roughness, in.color.a * BODY_SELECTION_STRENGTH);
    return vec4f(color, in.clip.z);
}
