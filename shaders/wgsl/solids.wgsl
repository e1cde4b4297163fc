// Bodies and skinned characters: lit by the sun and the sky, and drawn into the shadow map.

// What the compute shader has skinned.
@group(0) @binding(2) var<storage, read> computed: array<Moved>;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;
@group(2) @binding(0) var image: texture_2d<f32>;
@group(2) @binding(1) var image_sampler: sampler;

fn sunlight(world: vec3f, normal: vec3f) -> f32 {
    let at = (globals.shadow_from_world * vec4f(world + normal * globals.shadow_texel * 2.0, 1.0)).xyz;
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let texel = 1.0 / f32(SHADOW_SIDE);
    var lit = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2f(f32(tap % 3 - 1), f32(tap / 3 - 1)) * texel;
        lit += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + offset, at.z);
    }
    return mix(lit / 9.0, 1.0, smoothstep(0.9, 1.0, max(abs(at.x), abs(at.y))));
}

fn shade(world: vec3f, facing: vec3f, albedo: vec3f, roughness: f32, selected: f32) -> vec4f {
    let offset = globals.eye - world;
    let to_eye = normalize(offset);
    let normal = normalize(facing);
    let sun = vec3f(1.05, 0.97, 0.86) * max(dot(normal, globals.sun), 0.0) * sunlight(world, normal);
    let ambient = mix(vec3f(0.13, 0.12, 0.12), vec3f(0.27, 0.31, 0.40), normal.y * 0.5 + 0.5);
    let fill = 0.10 * max(dot(normal, to_eye), 0.0);
    let tightness = exp2(mix(9.0, 2.0, roughness));
    let gleam = pow(max(dot(normal, normalize(to_eye + globals.sun)), 0.0), tightness) * (tightness + 8.0) * 0.004;
    let rim = pow(1.0 - min(abs(dot(normal, to_eye)), 1.0), 3.0);
    let color = albedo * (sun + ambient + fill) + sun * gleam + globals.highlight * selected * (0.01 + 0.45 * rim);
    return vec4f(mix(color, sky(-to_eye), smoothstep(0.15, 1.0, length(offset) / globals.haze)), 1.0);
}

const BOX = 0u;
const ROUND = 1u;

struct Body {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) row_x: vec4f,
    @location(3) row_y: vec4f,
    @location(4) row_z: vec4f,
    // Scales the mesh. w then pulls its upper and lower halves apart, which makes a ball a capsule.
    @location(5) size: vec4f,
    // sRGB, and whether it is selected.
    @location(6) color: vec4f,
    @location(7) pattern: u32,
}

struct BodyPoint {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) local: vec3f,
    @location(3) @interpolate(flat) size: vec3f,
    @location(4) @interpolate(flat) color: vec4f,
    @location(5) @interpolate(flat) pattern: u32,
}

fn place_body(body: Body) -> BodyPoint {
    let rows = mat3x4f(body.row_x, body.row_y, body.row_z);
    let local = body.position * body.size.xyz + vec3f(0.0, sign(body.position.y) * body.size.w, 0.0);
    let world = vec4f(local, 1.0) * rows;
    let color = vec4f(linear_from_srgb(body.color.rgb), body.color.a);
    let clip = globals.clip_from_world * vec4f(world, 1.0);
    return BodyPoint(clip, world, vec4f(body.normal, 0.0) * rows, local, body.size.xyz, color, body.pattern);
}

@vertex fn body_vertex(body: Body) -> BodyPoint {
    return place_body(body);
}

@vertex fn body_shadow(body: Body) -> @builtin(position) vec4f {
    return globals.shadow_from_world * vec4f(place_body(body).world, 1.0);
}

// Boxes get a darker frame, so that neighbours can be told apart, and round things a band that shows their spin.
@fragment fn body_fragment(point: BodyPoint) -> @location(0) vec4f {
    let blur = max(fwidth(point.local), vec3f(1e-6));
    let least = min(point.size.x, min(point.size.y, point.size.z));
    let framed = saturate((abs(point.local) - point.size + min(least * 0.16, 0.05)) / blur + 0.5);
    let frame = max(framed.x * framed.y, framed.z * max(framed.x, framed.y));
    let band = saturate((point.size.x * 0.16 - abs(point.local.x)) / blur.x + 0.5);
    var albedo = point.color.rgb;
    if point.pattern == BOX {
        albedo *= 1.0 - 0.38 * frame;
    } else if point.pattern == ROUND {
        albedo = mix(albedo, vec3f(0.75), band * 0.8);
    }
    let roughness = select(0.9, 0.4, point.pattern == ROUND);
    return vec4f(shade(point.world, point.normal, albedo, roughness, point.color.a * 0.4).rgb, point.clip.z);
}

struct Skinned {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) joints_low: vec4u,
    @location(5) joints_high: vec4u,
    @location(6) weights_low: vec4f,
    @location(7) weights_high: vec4f,
    // Roughness and alpha cutoff.
    @location(8) finish: vec2f,
    // Of the character: its first joint, its most influences, its first computed vertex and its first tint.
    @location(9) places: vec4u,
    @location(10) selected: f32,
}

struct SkinnedPoint {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    // Roughness, alpha cutoff, and whether it is selected.
    @location(4) @interpolate(flat) finish: vec3f,
    // Linear, and how much of the surface it covers.
    @location(5) tint: vec4f,
}

fn influences(vertex: Skinned) -> Influences {
    return Influences(array(vertex.joints_low, vertex.joints_high), array(vertex.weights_low, vertex.weights_high));
}

fn skin(vertex: Skinned, index: u32) -> Moved {
    if vertex.places.z != NONE {
        return computed[vertex.places.z + index];
    }
    return moved(vertex.position, vertex.normal, blend_joints(influences(vertex), vertex.places.x, vertex.places.y));
}

@vertex fn skinned_vertex(vertex: Skinned, @builtin(vertex_index) index: u32) -> SkinnedPoint {
    let own = skin(vertex, index);
    // A bone's tint is kept in the palette as a matrix's first row, and is blended as one.
    var tint = vec4f(0.0);
    if vertex.places.w != NONE {
        tint = blend_joints(influences(vertex), vertex.places.w, 8u)[0];
    }
    let finish = vec3f(vertex.finish, vertex.selected);
    let clip = globals.clip_from_world * own.position;
    return SkinnedPoint(clip, own.position.xyz, own.normal.xyz, vertex.uv, vertex.color, finish, tint);
}

@vertex fn skinned_shadow(vertex: Skinned, @builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return globals.shadow_from_world * skin(vertex, index).position;
}

@fragment fn skinned_fragment(point: SkinnedPoint, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let albedo = point.color * textureSample(image, image_sampler, point.uv);
    if albedo.a < point.finish.y {
        discard;
    }
    let color = mix(albedo.rgb, point.tint.rgb, point.tint.a);
    let lit = shade(point.world, select(-point.normal, point.normal, front), color, point.finish.x, point.finish.z);
    return vec4f(lit.rgb, point.clip.z);
}
