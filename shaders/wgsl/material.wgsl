// Shades a point of a model's material, as glTF 2.0 specifies. It follows `lighting.wgsl`.

// It mirrors `MaterialUniform` in `materials.rs`, which describes each field.
struct Material {
    emission: vec3f,
    roughness: f32,
    specular: vec3f,
    metallic: f32,
    alpha_cutoff: f32,
    normal_scale: f32,
    occlusion_strength: f32,
    flags: u32,
}

// These mirror the constants in `materials.rs`. The first five say which maps the material has.
const HAS_BASE_COLOR_MAP = 1u;
const HAS_REFLECTANCE_MAP = 2u;
const HAS_NORMAL_MAP = 4u;
const HAS_OCCLUSION_MAP = 8u;
const HAS_EMISSION_MAP = 16u;
const BLENDED = 32u;
const DOUBLE_SIDED = 64u;
const FLAT_SHADED = 128u;
const SPECULAR_GLOSSINESS = 256u;
const UNLIT = 512u;

// The maps are in the order of `MapKind::ALL`.
@group(2) @binding(0) var<uniform> material: Material;
@group(2) @binding(1) var base_color_map: texture_2d<f32>;
@group(2) @binding(2) var reflectance_map: texture_2d<f32>;
@group(2) @binding(3) var normal_map: texture_2d<f32>;
@group(2) @binding(4) var occlusion_map: texture_2d<f32>;
@group(2) @binding(5) var emission_map: texture_2d<f32>;
@group(2) @binding(6) var base_color_sampler: sampler;
@group(2) @binding(7) var reflectance_sampler: sampler;
@group(2) @binding(8) var normal_sampler: sampler;
@group(2) @binding(9) var occlusion_sampler: sampler;
@group(2) @binding(10) var emission_sampler: sampler;

// The head-on reflectance of a dielectric: ((n - 1) / (n + 1))² for glTF's refractive index of 1.5.
const DIELECTRIC_REFLECTANCE = 0.04;
// The sun is a point, so its highlight on a smoother surface than this would fall between the pixels.
const MIN_ROUGHNESS = 0.08;
// About the share of the light that bounces more than once between the microfacets of the roughest surface.
const MULTIPLE_SCATTERING = 0.6;

// A material at one point, with its maps applied.
struct MaterialSample {
    diffuse: vec3f,
    // The head-on reflectance, F0.
    specular: vec3f,
    roughness: f32,
    // The share of the ambient light that arrives.
    occlusion: f32,
    emission: vec3f,
}

// The unit axes of a normal map's space, in world space.
struct TangentFrame {
    tangent: vec3f,
    bitangent: vec3f,
    normal: vec3f,
}

fn material_is(flag: u32) -> bool {
    return (material.flags & flag) != 0u;
}

fn sample_base_color(color: vec4f, uv: vec2f) -> vec4f {
    if material_is(HAS_BASE_COLOR_MAP) {
        return color * textureSample(base_color_map, base_color_sampler, uv);
    }
    return color;
}

fn sample_material(
    base_color: vec3f,
    reflectance_uv: vec2f,
    occlusion_uv: vec2f,
    emission_uv: vec2f,
) -> MaterialSample {
    var point: MaterialSample;

    var texel = vec4f(1.0);
    if material_is(HAS_REFLECTANCE_MAP) {
        texel = textureSample(reflectance_map, reflectance_sampler, reflectance_uv);
    }
    if material_is(SPECULAR_GLOSSINESS) {
        // The two colours together may reflect no more light than arrives. The specular one gives way, because files
        // leave it at its default of white, which would hide their diffuse map.
        let spare = 1.0 - max(base_color.r, max(base_color.g, base_color.b));
        point.diffuse = base_color;
        point.specular = min(material.specular * texel.rgb, vec3f(max(spare, DIELECTRIC_REFLECTANCE)));
        point.roughness = 1.0 - (1.0 - material.roughness) * texel.a;
    } else {
        let metallic = material.metallic * texel.b;
        point.diffuse = base_color * (1.0 - metallic);
        point.specular = mix(vec3f(DIELECTRIC_REFLECTANCE), base_color, metallic);
        point.roughness = material.roughness * texel.g;
    }

    point.occlusion = 1.0;
    if material_is(HAS_OCCLUSION_MAP) {
        let occlusion = textureSample(occlusion_map, occlusion_sampler, occlusion_uv).r;
        point.occlusion = mix(1.0, occlusion, material.occlusion_strength);
    }

    point.emission = material.emission;
    if material_is(HAS_EMISSION_MAP) {
        point.emission *= textureSample(emission_map, emission_sampler, emission_uv).rgb;
    }
    return point;
}

// Returns the unit vector along the part of a direction that is perpendicular to a normal, or zero if there is none.
fn along_surface(direction: vec3f, normal: vec3f) -> vec3f {
    let projected = direction - normal * dot(normal, direction);
    return projected * inverseSqrt(max(dot(projected, projected), 1e-36));
}

// Returns the frame of a vertex tangent, whose W is the sign of the bitangent. If W is zero, the mesh has no tangents,
// and the frame comes from how the position and the texture coordinates change across the screen.
fn tangent_frame(normal: vec3f, vertex_tangent: vec4f, position: vec3f, uv: vec2f) -> TangentFrame {
    // Invert the Jacobian of the texture coordinates. Only the sign of its determinant matters to a direction.
    let uv_dx = dpdx(uv);
    let uv_dy = dpdy(uv);
    let orientation = sign(uv_dx.x * uv_dy.y - uv_dy.x * uv_dx.y);
    let along_u = (dpdx(position) * uv_dy.y - dpdy(position) * uv_dx.y) * orientation;
    let along_v = (dpdy(position) * uv_dx.x - dpdx(position) * uv_dy.x) * orientation;

    // A normal map's Y points up the image, which is against V.
    let has_tangent = vertex_tangent.w != 0.0;
    let tangent = along_surface(select(along_u, vertex_tangent.xyz, has_tangent), normal);
    let bitangent = cross(normal, tangent);
    let bitangent_sign = sign(select(-dot(bitangent, along_v), vertex_tangent.w, has_tangent));
    return TangentFrame(tangent, bitangent * bitangent_sign, normal);
}

// Returns the normal map's normal, in world space.
fn sample_normal(frame: TangentFrame, uv: vec2f) -> vec3f {
    let texel = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
    let tilt = (frame.tangent * texel.x + frame.bitangent * texel.y) * material.normal_scale;
    return normalize(tilt + frame.normal * max(texel.z, 1e-3));
}

// Returns π·D·V, where D is the Trowbridge-Reitz (GGX) distribution and V is the height-correlated Smith visibility:
// D = α² / (π·((n·h)²·(α² - 1) + 1)²), and V = ½ / (n·l·√((n·v)²·(1 - α²) + α²) + n·v·√((n·l)²·(1 - α²) + α²)).
fn ggx_lobe(alpha: f32, n_dot_h: f32, n_dot_l: f32, n_dot_v: f32) -> f32 {
    let alpha_squared = alpha * alpha;
    let spread = n_dot_h * n_dot_h * (alpha_squared - 1.0) + 1.0;
    let masking = n_dot_l * sqrt(mix(n_dot_v * n_dot_v, 1.0, alpha_squared));
    let shadowing = n_dot_v * sqrt(mix(n_dot_l * n_dot_l, 1.0, alpha_squared));
    return alpha_squared / (spread * spread) * 0.5 / max(masking + shadowing, 1e-4);
}

// Schlick's approximation of Fresnel reflectance: F = F0 + (F90 - F0)·(1 - cos θ)⁵.
fn schlick(head_on: vec3f, grazing: vec3f, cosine: f32) -> vec3f {
    return mix(head_on, grazing, pow(max(1.0 - cosine, 1e-6), 5.0));
}

// Returns the light that a point sends to the eye. `sunlit` is the share of the sun that reaches it.
fn shade_material(point: MaterialSample, normal: vec3f, towards_eye: vec3f, sunlit: f32) -> vec3f {
    let roughness = max(point.roughness, MIN_ROUGHNESS);
    let alpha = roughness * roughness;
    let halfway = normalize(towards_eye + globals.towards_sun);
    let n_dot_l = saturate(dot(normal, globals.towards_sun));
    let n_dot_v = saturate(dot(normal, towards_eye));

    // The sun is reflected by glTF's microfacet model. The light that this model loses on a rough surface is given back
    // as diffuse light, without which a rough metal would be too dark.
    let fresnel = schlick(point.specular, vec3f(1.0), saturate(dot(towards_eye, halfway)));
    let lobe = ggx_lobe(alpha, saturate(dot(normal, halfway)), n_dot_l, n_dot_v);
    let scattered = point.specular * MULTIPLE_SCATTERING * alpha;
    let direct = SUN_COLOR * n_dot_l * sunlit * (point.diffuse + fresnel * lobe + scattered);

    // The surroundings are reflected from the mirror direction, which roughness draws towards the normal.
    let mirrored = mix(reflect(-towards_eye, normal), normal, alpha);
    let reflectance = schlick(point.specular, max(point.specular, vec3f(1.0 - roughness)), n_dot_v);
    let headlight = HEADLIGHT_STRENGTH * n_dot_v;
    let ambient_diffuse = point.diffuse * (ambient_light(normal) + headlight);
    let ambient_specular = reflectance * (ambient_light(mirrored) + headlight);

    return direct + (ambient_diffuse + ambient_specular) * point.occlusion + point.emission;
}
