// Lights a surface by the sun and the sky, with shadows and fog.

@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;

const SUN_COLOR = vec3f(1.05, 0.97, 0.86);
// The ambient light on a surface that faces straight up, and on one that faces straight down.
const AMBIENT_SKY = vec3f(0.27, 0.31, 0.40);
const AMBIENT_GROUND = vec3f(0.13, 0.12, 0.12);
// A weak light from the camera keeps shapes readable in shadow.
const HEADLIGHT_STRENGTH = 0.10;
const SPECULAR_STRENGTH = 0.004;
// A selected surface glows this much all over, and this much more at its silhouette.
const SELECTION_GLOW = 0.01;
const SELECTION_RIM = 0.45;
// A shadow is looked up this many texels off the surface. Less leaves shadow acne, and more shrinks shadows.
const NORMAL_OFFSET_TEXELS = 2.0;

// Returns the share of the sun that reaches a point, by percentage-closer filtering over 3 × 3 texels.
fn sun_visibility(world: vec3f, normal: vec3f) -> f32 {
    let lifted = world + normal * globals.shadow_texel_size * NORMAL_OFFSET_TEXELS;
    let ndc = (globals.shadow_from_world * vec4f(lifted, 1.0)).xyz;
    let uv = uv_from_ndc(ndc.xy);

    let texel = 1.0 / f32(SHADOW_MAP_SIZE);
    var lit_taps = 0.0;
    for (var tap = 0; tap < 9; tap++) {
        let offset = vec2f(f32(tap % 3 - 1), f32(tap / 3 - 1)) * texel;
        lit_taps += textureSampleCompareLevel(shadow_map, shadow_sampler, uv + offset, ndc.z);
    }

    // Shadows fade out towards the edge of the map, so that the edge does not show.
    let edge_fade = smoothstep(0.9, 1.0, max(abs(ndc.x), abs(ndc.y)));
    return mix(lit_taps / 9.0, 1.0, edge_fade);
}

// Returns the light of a hemisphere of sky and one of ground, on a surface that faces in a direction.
fn ambient_light(direction: vec3f) -> vec3f {
    return mix(AMBIENT_GROUND, AMBIENT_SKY, direction.y * 0.5 + 0.5);
}

// Adds the glow of a selection to a surface's light, and then fog. `selected` scales the glow, from 0 to 1.
fn add_glow_and_fog(light: vec3f, eye_offset: vec3f, normal: vec3f, selected: f32) -> vec3f {
    let towards_eye = normalize(eye_offset);
    let rim = pow(1.0 - min(abs(dot(normal, towards_eye)), 1.0), 3.0);
    let selection = globals.highlight_color * selected * (SELECTION_GLOW + SELECTION_RIM * rim);

    // Fog blends towards the sky that lies behind the surface.
    let fog = smoothstep(0.15, 1.0, length(eye_offset) / globals.fog_distance);
    return mix(light + selection, sky_color(-towards_eye), fog);
}

// Returns the light that a collision shape sends to the eye. Models are shaded in `material.wgsl`.
fn shade(world: vec3f, interpolated_normal: vec3f, albedo: vec3f, roughness: f32, selected: f32) -> vec3f {
    let eye_offset = globals.eye - world;
    let towards_eye = normalize(eye_offset);
    let normal = normalize(interpolated_normal);

    // Lambertian diffuse light comes from the sun, a hemisphere of sky and ground, and the headlight.
    let sun = SUN_COLOR * max(dot(normal, globals.towards_sun), 0.0) * sun_visibility(world, normal);
    let ambient = ambient_light(normal);
    let headlight = HEADLIGHT_STRENGTH * max(dot(normal, towards_eye), 0.0);

    // The sun's specular light is normalised Blinn-Phong: (n·h)^s · (s + 8). Roughness takes s from 512 down to 4.
    let shininess = exp2(mix(9.0, 2.0, roughness));
    let halfway = normalize(towards_eye + globals.towards_sun);
    let specular = pow(max(dot(normal, halfway), 0.0), shininess) * (shininess + 8.0) * SPECULAR_STRENGTH;

    let light = albedo * (sun + ambient + headlight) + sun * specular;
    return add_glow_and_fog(light, eye_offset, normal, selected);
}
