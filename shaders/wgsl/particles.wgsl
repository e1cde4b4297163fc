// Draws particles of every kind in one call, pulling each quad's data from storage buffers. It follows
// `particle_quads.wgsl`.

// One instance is this many quads, since a GPU is slow to start an instance. It mirrors `wgpu_30/particles.rs`.
const QUADS_PER_INSTANCE = 1024u;
// The scene's depth is a half float with 11 significant bits, so what lies on a surface is given that much room.
const SCENE_DEPTH_TOLERANCE = 1.001;
// A position outside the clip volume.
const OFF_SCREEN = vec4f(2.0, 2.0, 0.0, 1.0);

// The scene's alpha holds its depth.
@group(1) @binding(0) var scene: texture_2d<f32>;
@group(2) @binding(0) var atlas: texture_2d<f32>;
@group(2) @binding(1) var atlas_sampler: sampler;
@group(3) @binding(0) var<storage> particles: array<Particle>;
@group(3) @binding(1) var<storage> materials: array<Material>;
// The index of the particle behind each quad. It is bound at exactly the number of quads.
@group(3) @binding(2) var<storage> draw_order: array<u32>;

// A picture that has only round sprites needs less carried to each pixel.
struct RoundVaryings {
    @builtin(position) clip: vec4f,
    // The position within the sprite, from -1 to 1, then the fade distance in metres.
    @location(0) local_and_fade: vec3f,
    @location(1) color: vec4f,
}

// A picture that also has puffs carries no more than that, since the time of a small quad grows with each number that it
// carries. So one word holds whether it is a puff, the high half of its fade distance, and its variation.
struct PuffVaryings {
    @builtin(position) clip: vec4f,
    // The position within the sprite, from -1 to 1.
    @location(0) local: vec2f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat) parameters: u32,
}
const IS_PUFF_BIT = 0x80000000u;
const FADE_BITS = 0x7fff0000u;
const VARIATION_BITS = 0xffffu;

fn place_vertex(vertex_index: u32, instance_index: u32, rotates: bool) -> ParticleVaryings {
    let quad = instance_index * QUADS_PER_INSTANCE + vertex_index / 4u;
    let quad_count = arrayLength(&draw_order);
    let camera = QuadCamera(globals.clip_from_world, globals.eye, globals.right, globals.up);
    var corner = place_corner(camera, draw_order[min(quad, quad_count - 1u)], vertex_index & 3u, rotates);

    // The spare quads of the last instance collapse to a point.
    corner.clip = select(OFF_SCREEN, corner.clip, quad < quad_count);
    return corner;
}

@vertex
fn particle_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> ParticleVaryings {
    return place_vertex(vertex, instance, true);
}

@vertex
fn round_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> RoundVaryings {
    let corner = place_vertex(vertex, instance, false);
    return RoundVaryings(corner.clip, vec3f(corner.local, corner.parameters.x), corner.color);
}

@vertex
fn puff_vertex(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> PuffVaryings {
    let corner = place_vertex(vertex, instance, true);

    // Half of the lowest bit that is kept rounds the fade distance to the nearest, which is within 0.4%.
    let kind = select(0u, IS_PUFF_BIT, corner.sprite_kind == SPRITE_PUFF);
    let fade = (bitcast<u32>(corner.parameters.x) + 0x8000u) & FADE_BITS;
    let variation = u32(round(corner.parameters.y * VARIATIONS_PER_SEED));
    return PuffVaryings(corner.clip, corner.local, corner.color, kind | fade | variation);
}

// Soft particles: returns 0 behind the scene, rising to 1 at `fade_distance` metres in front of it. This pass has no
// depth buffer, so this is also its depth test.
fn depth_fade(pixel: vec4f, fade_distance: f32) -> f32 {
    let scene_depth = linear_depth(textureLoad(scene, vec2i(pixel.xy), 0).a);
    let gap = scene_depth * SCENE_DEPTH_TOLERANCE - linear_depth(pixel.z);
    return saturate(gap / max(fade_distance, 1e-6));
}

@fragment
fn round_fragment(in: RoundVaryings) -> @location(0) vec4f {
    let falloff = radial_falloff(in.local_and_fade.xy);
    return in.color * (depth_fade(in.clip, in.local_and_fade.z) * falloff * falloff);
}

@fragment
fn puff_fragment(in: PuffVaryings) -> @location(0) vec4f {
    let falloff = radial_falloff(in.local);
    if falloff <= 0.0 {
        discard;
    }

    let color = in.color * depth_fade(in.clip, bitcast<f32>(in.parameters & FADE_BITS));
    if (in.parameters & IS_PUFF_BIT) == 0u {
        return color * falloff * falloff;
    }
    return shade_puff(color, in.local, f32(in.parameters & VARIATION_BITS) / VARIATIONS_PER_SEED);
}

@fragment
fn particle_fragment(in: ParticleVaryings) -> @location(0) vec4f {
    return shade_sprite(in, depth_fade(in.clip, in.parameters.x));
}
