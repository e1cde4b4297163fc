// Draws every particle in one call. The editor's own `helpers.wgsl` and `particle_quads.wgsl` are appended to this.

#import bevy_pbr::mesh_view_bindings::view
#ifdef DEPTH_PREPASS
#import bevy_pbr::prepass_utils::prepass_depth
#endif

// What fills the draw order beyond the last quad. It mirrors `particle_material.rs`.
const NO_PARTICLE = 0xffffffffu;
// A particle is drawn nearer by this factor, so that one which lies on a surface shows. The editor allows as much.
const DEPTH_TOLERANCE = 1.001;

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<storage> particles: array<Particle>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var<storage> materials: array<Material>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<storage> draw_order: array<u32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(3) var atlas: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(4) var atlas_sampler: sampler;

// A vertex's position holds the number of its quad, and then which corner it is.
@vertex
fn vertex(@location(0) quad_and_corner: vec3f) -> ParticleVaryings {
    let particle_index = draw_order[min(u32(quad_and_corner.x), arrayLength(&draw_order) - 1u)];
    if particle_index == NO_PARTICLE {
        var off_screen: ParticleVaryings;
        off_screen.clip = vec4f(2.0, 2.0, 0.0, 1.0);
        return off_screen;
    }

    let axes = view.world_from_view;
    let camera = QuadCamera(view.clip_from_world, view.world_position, axes[0].xyz, axes[1].xyz);
    var corner = place_corner(camera, particle_index, u32(quad_and_corner.y), true);
    corner.clip.z *= DEPTH_TOLERANCE;
    return corner;
}

// Turns a depth into metres along the view axis.
fn view_distance(depth: f32) -> f32 {
    let position = view.view_from_clip * vec4f(0.0, 0.0, max(depth, 1e-7), 1.0);
    return -position.z / position.w;
}

@fragment
fn fragment(in: ParticleVaryings) -> @location(0) vec4f {
    // A soft particle fades as it nears the scene. With no prepass, the depth test alone hides it.
    var fade = 1.0;
#ifdef DEPTH_PREPASS
    let gap = view_distance(prepass_depth(in.clip, 0u)) - view_distance(in.clip.z);
    fade = saturate(gap / max(in.parameters.x, 1e-6));
#endif
    return shade_sprite(in, fade);
}

