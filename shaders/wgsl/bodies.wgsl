// Draws rigid bodies as their collision shapes, lit or into the shadow map. It follows `lighting.wgsl` and
// `grid.wgsl`.

// These mirror `Pattern` in `bodies.rs`.
const PATTERN_BORDER = 0u;
const PATTERN_STRIPE = 1u;
// These mirror `Role` in `bodies.rs`.
const ROLE_LOOSE = 0u;
const ROLE_GROUND = 2u;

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

// Every edge of the level has a pale outline, so that a dark body stands out from the sky. Widths are in points.
const OUTLINE_WIDTH = 1.0;
const OUTLINE_LIGHTENING = 0.16;
// The top edge of a wall is a ledge, and has a wider and paler lip.
const LIP_WIDTH = 2.0;
const LIP_LIGHTENING = 0.55;
// An edge is a top edge if the way out over it has a Y above this, so the side of a ramp up to 60° steep has one.
const MIN_TOP_EDGE_Y = 0.5;
// The lines fade out on a face whose middle is fewer than this many points from the edge, which they would fill.
const MIN_OUTLINED_REACH = 3.0;

// It mirrors `ShapeVertex` in `meshes.rs`, then `ShapeInstance` in `bodies.rs`.
struct BodyInput {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(8) edge: vec4f,
    // The rows of the matrix from local space to world space.
    @location(2) row_x: vec4f,
    @location(3) row_y: vec4f,
    @location(4) row_z: vec4f,
    // XYZ scales the mesh. W then pulls its upper and lower halves apart, which makes a sphere a capsule.
    @location(5) size: vec4f,
    // The colour in sRGB, then 1 if the body is selected.
    @location(6) color: vec4f,
    // The pattern, then the role.
    @location(7) markings: vec2u,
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
    @location(5) @interpolate(flat) markings: vec2u,
    // The world's Y axis, in the shape's own space.
    @location(6) @interpolate(flat) up: vec3f,
    // The Y of the way out over a hull's nearest edge, then the share of the way from that edge to the face's middle.
    @location(7) edge: vec2f,
    // A box's normal, in its own space.
    @location(8) @interpolate(flat) face: vec3f,
}

fn transform_body(in: BodyInput) -> BodyVaryings {
    let rows = mat3x4f(in.row_x, in.row_y, in.row_z);
    let local = in.position * in.size.xyz + vec3f(0.0, sign(in.position.y) * in.size.w, 0.0);
    let world = vec4f(local, 1.0) * rows;
    let normal = vec4f(in.normal, 0.0) * rows;

    let clip = globals.clip_from_world * vec4f(world, 1.0);
    let color = vec4f(linear_from_srgb(in.color.rgb), in.color.a);
    let edge = vec2f(dot(in.edge.xyz, in.row_y.xyz), in.edge.w);
    return BodyVaryings(clip, world, normal, local, in.size.xyz, color, in.markings, in.row_y.xyz, edge, in.normal);
}

@vertex
fn body_vertex(in: BodyInput) -> BodyVaryings {
    return transform_body(in);
}

@vertex
fn body_shadow(in: BodyInput) -> @builtin(position) vec4f {
    return globals.shadow_from_world * vec4f(transform_body(in).world, 1.0);
}

// Returns how far towards white one edge of a face takes a pixel. `gap` is the pixel's distance from the edge, and
// `reach` is that of the face's middle, both in pixels. `outward_y` is the Y of the way out over the edge.
fn edge_lightening(gap: f32, reach: f32, outward_y: f32) -> f32 {
    let is_top = outward_y > MIN_TOP_EDGE_Y;
    let width = select(OUTLINE_WIDTH, LIP_WIDTH, is_top) * globals.pixels_per_point;
    let lightening = select(OUTLINE_LIGHTENING, LIP_LIGHTENING, is_top);
    let fade = saturate(reach / (MIN_OUTLINED_REACH * globals.pixels_per_point));
    return lightening * saturate(width - gap + 0.5) * fade;
}

// Returns the greatest lightening from the edges of a box's face.
fn box_lightening(in: BodyVaryings, pixel_size: vec3f) -> f32 {
    let gaps = (in.half_size - abs(in.local)) / pixel_size;
    let reaches = in.half_size / pixel_size;
    let outward_ys = in.up * sign(in.local);

    // The axis of the face's own normal has no edges. Along that one, every pixel is on the surface.
    var lightening = 0.0;
    for (var axis = 0; axis < 3; axis++) {
        if in.face[axis] == 0.0 {
            lightening = max(lightening, edge_lightening(gaps[axis], reaches[axis], outward_ys[axis]));
        }
    }
    return lightening;
}

@fragment
fn body_fragment(in: BodyVaryings) -> @location(0) vec4f {
    // Each marking is anti-aliased over the width of one pixel.
    let pixel_size = max(fwidth(in.local), vec3f(1e-6));
    let edge_pixel_size = max(fwidth(in.edge.y), 1e-6);
    let grid_pixel_size = fwidth(in.world.xz);
    let pattern = in.markings.x;
    let role = in.markings.y;

    // A box's darker border tells neighbours apart. It covers the points that are near a face on two axes.
    let smallest_half_size = min(in.half_size.x, min(in.half_size.y, in.half_size.z));
    let border_width = min(smallest_half_size * MARKING_SHARE, MAX_BORDER_WIDTH);
    let near_face = saturate((abs(in.local) - in.half_size + border_width) / pixel_size + 0.5);
    let border = max(near_face.x * near_face.y, near_face.z * max(near_face.x, near_face.y));

    // A stripe shows the spin of a round shape.
    let stripe = saturate((in.half_size.x * MARKING_SHARE - abs(in.local.x)) / pixel_size.x + 0.5);

    var albedo = in.color.rgb;
    if pattern == PATTERN_BORDER {
        albedo *= 1.0 - BORDER_DARKENING * border;
    } else if pattern == PATTERN_STRIPE {
        albedo = mix(albedo, STRIPE_COLOR, stripe * STRIPE_OPACITY);
    }
    let roughness = select(FLAT_ROUGHNESS, ROUND_ROUGHNESS, pattern == PATTERN_STRIPE);

    if role != ROLE_LOOSE && pattern == PATTERN_BORDER {
        albedo = mix(albedo, vec3f(1.0), box_lightening(in, pixel_size));
    } else if role != ROLE_LOOSE && pattern != PATTERN_STRIPE {
        let lightening = edge_lightening(in.edge.y / edge_pixel_size, 1.0 / edge_pixel_size, in.edge.x);
        albedo = mix(albedo, vec3f(1.0), lightening);
    }

    var color = shade(in.world, in.normal, albedo, roughness, in.color.a * BODY_SELECTION_STRENGTH);
    if role == ROLE_GROUND {
        color = add_grid(color, in.world, in.normal, grid_pixel_size);
    }

    // Alpha carries the depth, for particles to fade against.
    return vec4f(color, in.clip.z);
}
