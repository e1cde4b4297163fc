// Places and shades the quads of particles. The Bevy plugin uses this too, so that both draw the same picture.
//
// It follows `helpers.wgsl`. The module also needs the storage arrays `particles` and `materials`, the texture `atlas`
// and its `atlas_sampler`.
//
// Colours have premultiplied alpha, so one blend state serves both modes: an additive particle has an alpha of zero.

// It mirrors `GpuParticle` in `particles/mod.rs`.
struct Particle {
    position: vec3f,
    size: f32,
    // The velocity or, in a ribbon, the tangent or, in a blade, the vector from tip to base.
    axis: vec3f,
    // The rotation in radians or, in a ribbon, the share of the way along it. A flat sprite has a quaternion in `axis`
    // and `angle` together.
    angle: f32,
    // The colour in sRGB and the opacity, in 16 bits each.
    color: vec2u,
    // The flipbook frame in the low half, and the random variation in the high half.
    frame_and_variation: u32,
    material: u32,
}

// It mirrors `GpuMaterial` in `particles/mod.rs`, which describes each field.
struct Material {
    atlas_rect: vec4f,
    brightness: f32,
    coverage: f32,
    softness: f32,
    stretch_seconds: f32,
    quad_mode: u32,
    sprite_kind: u32,
    columns: u32,
    max_mip_level: f32,
}

// These mirror `QuadMode` and `SpriteKind` in `particles/mod.rs`. Zero is a billboard, and the round sprite.
const QUAD_STRETCHED = 1u;
const QUAD_RIBBON = 2u;
const QUAD_FLAT = 3u;
const QUAD_BLADE = 4u;
const SPRITE_PUFF = 1u;
const SPRITE_IMAGE = 2u;
const SPRITE_DISC = 3u;
const SPRITE_RING = 4u;
const SPRITE_ARC = 5u;

// The radii at which the ring sprite starts and is brightest, as shares of its outer radius.
const RING_INNER_RADIUS = 0.6;
const RING_PEAK_RADIUS = 0.94;

// A particle's 16 bits of variation are divided by this to give its noise seed.
const VARIATIONS_PER_SEED = 1024.0;

// What a quad needs of the camera that it faces.
struct QuadCamera {
    clip_from_world: mat4x4f,
    eye: vec3f,
    // The camera's X and Y axes, in world space.
    right: vec3f,
    up: vec3f,
}

struct ParticleVaryings {
    @builtin(position) clip: vec4f,
    // The position within the sprite, from -1 to 1.
    @location(0) local: vec2f,
    @location(1) color: vec4f,
    // The corner and the size of its flipbook frame, in the atlas's texture coordinates.
    @location(2) @interpolate(flat) frame_rect: vec4f,
    // Its fade distance in metres, its noise seed, and its coarsest mip level.
    @location(3) @interpolate(flat) parameters: vec3f,
    @location(4) @interpolate(flat) sprite_kind: u32,
}

// Returns the unit vector that is at right angles both to an axis and to the line of sight.
fn sideways(camera: QuadCamera, axis: vec3f, position: vec3f) -> vec3f {
    // An axis that is zero, or that points at the eye, has no such vector.
    let side = cross(camera.eye - position, axis);
    return select(camera.up, normalize(side), dot(side, side) > 1e-12);
}

// Returns the corner and the size of one frame of a flipbook. Frames run along each row, from the top.
fn flipbook_rect(material: Material, frame: u32) -> vec4f {
    let cell = vec2u(frame % material.columns, frame / material.columns);
    let frame_size = material.atlas_rect.zw;
    return vec4f(material.atlas_rect.xy + frame_size * vec2f(cell), frame_size);
}

// Places one corner, from 0 to 3, of a particle's quad. A round sprite looks the same at any angle, so its caller can
// skip the rotation.
fn place_corner(camera: QuadCamera, particle_index: u32, corner_index: u32, rotates: bool) -> ParticleVaryings {
    let material = materials[particles[particle_index].material];

    // A strip's quad joins two particles, and its odd corners belong to the second.
    let is_strip = material.quad_mode == QUAD_RIBBON || material.quad_mode == QUAD_BLADE;
    let particle = particles[particle_index + select(0u, corner_index & 1u, is_strip)];
    let radius = particle.size * 0.5;

    // Find the corner's offset from the particle, in world space.
    var local = quad_corner(corner_index);
    var offset: vec3f;
    if material.quad_mode == QUAD_RIBBON {
        // An image runs once along the whole ribbon. Any other sprite gives it its cross-section.
        offset = sideways(camera, particle.axis, particle.position) * local.y * radius;
        local.x = select(0.0, particle.angle * 2.0 - 1.0, material.sprite_kind == SPRITE_IMAGE);
    } else if material.quad_mode == QUAD_STRETCHED {
        // The head stays at the particle, and the tail is drawn back along its velocity.
        let side = sideways(camera, particle.axis, particle.position);
        let along = normalize(cross(side, camera.eye - particle.position));
        let tail = particle.axis * material.stretch_seconds * 0.5 * (local.x - 1.0);
        offset = (side * local.y + along * local.x) * radius + tail;
    } else if material.quad_mode == QUAD_FLAT {
        // Rotate a corner of a square in the XZ plane by the quaternion.
        let corner = vec3f(local.x, 0.0, -local.y) * radius;
        offset = corner + 2.0 * cross(particle.axis, cross(particle.axis, corner) + particle.angle * corner);
    } else if material.quad_mode == QUAD_BLADE {
        // An image has its top at the tip. Any other sprite has its centre there, and so fades towards the base.
        let towards_base = 0.5 - 0.5 * local.y;
        offset = particle.axis * towards_base;
        let in_image = vec2f(particle.angle * 2.0 - 1.0, local.y);
        local = select(vec2f(0.0, towards_base), in_image, material.sprite_kind == SPRITE_IMAGE);
    } else {
        var rotated = local;
        if rotates {
            let angle = particle.angle;
            rotated = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle)) * local;
        }
        offset = (camera.right * rotated.x + camera.up * rotated.y) * radius;
    }

    let srgb = vec4f(unpack2x16unorm(particle.color.x), unpack2x16unorm(particle.color.y));
    let color = vec4f(linear_from_srgb(srgb.rgb) * material.brightness, material.coverage) * srgb.a;
    let frame_rect = flipbook_rect(material, particle.frame_and_variation & 0xffffu);
    let noise_seed = f32(particle.frame_and_variation >> 16u) / VARIATIONS_PER_SEED;
    let parameters = vec3f(material.softness * particle.size, noise_seed, material.max_mip_level);

    let clip = camera.clip_from_world * vec4f(particle.position + offset, 1.0);
    return ParticleVaryings(clip, local, color, frame_rect, parameters, material.sprite_kind);
}

// Returns 1 - r², which is 1 at the centre of a sprite and 0 at its rim.
fn radial_falloff(local: vec2f) -> f32 {
    return saturate(1.0 - dot(local, local));
}

// Returns noise from -1 to 1: three octaves of sine waves, each domain-warped by the one before.
fn puff_noise(local: vec2f, seed: f32) -> f32 {
    let coarse = sin(local.yx * 3.1 + seed * vec2f(1.0, 1.7));
    let middle = sin((local + coarse * 0.35) * 5.3 + seed * vec2f(2.3, 0.7));
    let fine = sin((local.yx + middle * 0.2) * 11.0 + seed * vec2f(0.4, 3.1));
    return coarse.x * coarse.y * 0.45 + middle.x * middle.y * 0.38 + fine.x * fine.y * 0.17;
}

// Returns the colour of a pixel of a puff. The noise varies both the brightness and the outline.
fn shade_puff(color: vec4f, local: vec2f, seed: f32) -> vec4f {
    let noise = puff_noise(local, seed);
    let shading = vec4f(vec3f(1.0 + noise * 0.35), 1.0);
    return color * shading * smoothstep(0.0, 1.0, radial_falloff(local) * (0.8 + noise * 0.75));
}

// Samples a flipbook frame without bleeding from its neighbours. The derivatives are those of `in.local` on the screen.
fn sample_frame(in: ParticleVaryings, derivative_x: vec2f, derivative_y: vec2f) -> vec4f {
    // Choose the mip level as a sampler would, but none so coarse that frames merge.
    let texels_per_unit = in.frame_rect.zw * 0.5 * vec2f(textureDimensions(atlas));
    let texels_per_pixel = max(length(derivative_x * texels_per_unit), length(derivative_y * texels_per_unit));
    let level = clamp(log2(texels_per_pixel), 0.0, in.parameters.z);

    // Stay half a texel of that level inside the frame, so that filtering reads nothing beyond it.
    let limit = saturate(1.0 - exp2(ceil(level)) * 0.5 / texels_per_unit);
    let uv = in.frame_rect.xy + in.frame_rect.zw * uv_from_ndc(clamp(in.local, -limit, limit));
    return textureSampleLevel(atlas, atlas_sampler, uv, level);
}

// Returns the colour of a pixel of any sprite, scaled by a fade from 0 to 1.
fn shade_sprite(in: ParticleVaryings, fade: f32) -> vec4f {
    // Derivatives must be taken before the switch, while control flow is still uniform.
    let derivative_x = dpdx(in.local);
    let derivative_y = dpdy(in.local);

    let color = in.color * fade;
    let falloff = radial_falloff(in.local);
    switch in.sprite_kind {
        case SPRITE_PUFF: {
            return shade_puff(color, in.local, in.parameters.y);
        }
        case SPRITE_IMAGE: {
            return color * sample_frame(in, derivative_x, derivative_y);
        }
        case SPRITE_DISC: {
            // The edge is anti-aliased over one pixel.
            return color * saturate((1.0 - length(in.local)) / length(derivative_x));
        }
        case SPRITE_RING: {
            let distance = length(in.local);
            let inside = smoothstep(RING_INNER_RADIUS, RING_PEAK_RADIUS, distance);
            return color * inside * inside * (1.0 - smoothstep(RING_PEAK_RADIUS, 1.0, distance));
        }
        case SPRITE_ARC: {
            // It is brightest at the tip, so that edge is anti-aliased over a pixel or two.
            let pixel_width = abs(derivative_x.y) + abs(derivative_y.y);
            return color * falloff * falloff * saturate(in.local.y / max(1.5 * pixel_width, 1e-6));
        }
        default: {
            return color * falloff * falloff;
        }
    }
}
