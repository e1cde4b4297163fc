// Post-processing: blooms the particles, lays them over the scene, tone-maps, and encodes as sRGB.
//
// The bloom is a mip chain. Light beyond white is downsampled level by level, then upsampled again, with each level
// blended over the next larger one.

@group(1) @binding(0) var scene: texture_2d<f32>;
// The level of the bloom chain that this pass reads.
@group(2) @binding(0) var bloom_source: texture_2d<f32>;
@group(2) @binding(1) var bilinear: sampler;
@group(3) @binding(0) var particles: texture_2d<f32>;

// The bloom takes no sample as brighter than this, so that one very bright pixel cannot flood it.
const MAX_BLOOM_INPUT = 64.0;
// The share that each level takes from the smaller one. Raising it widens the bloom.
const BLOOM_SCATTER = 0.6;
// The share of the bloom that is added to the picture.
const BLOOM_STRENGTH = 0.25;
// Tone mapping leaves a channel alone up to this value.
const TONE_MAP_KNEE = 0.75;
// This is just under the largest half float, so clamping to it turns an overflow into a finite number.
const MAX_LIGHT = 6e4;
// The steps of the R2 low-discrepancy sequence: 1/ρ and 1/ρ², where ρ is the real root of x³ = x + 1.
const R2_STEPS = vec2f(0.7548777, 0.5698403);

struct FullscreenVaryings {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn fullscreen_vertex(@builtin(vertex_index) index: u32) -> FullscreenVaryings {
    let ndc = quad_corner(index);
    return FullscreenVaryings(vec4f(ndc, 0.0, 1.0), uv_from_ndc(ndc));
}

// Returns the mean of four bilinear samples, taken diagonally at `radius` of the source's texels to each side.
fn blur(uv: vec2f, radius: f32) -> vec3f {
    let offset = radius / vec2f(textureDimensions(bloom_source));
    var sum = vec3f(0.0);
    for (var tap = 0u; tap < 4u; tap++) {
        let color = textureSampleLevel(bloom_source, bilinear, uv + quad_corner(tap) * offset, 0.0).rgb;
        sum += min(color, vec3f(MAX_BLOOM_INPUT));
    }
    return sum * 0.25;
}

// Downsamples the particles and keeps only the light beyond white, with its hue unchanged.
@fragment
fn threshold_fragment(in: FullscreenVaryings) -> @location(0) vec4f {
    let color = blur(in.uv, 1.0);
    let peak = max(color.r, max(color.g, color.b));
    return vec4f(color * max(peak - 1.0, 0.0) / max(peak, 1.0), 1.0);
}

@fragment
fn downsample_fragment(in: FullscreenVaryings) -> @location(0) vec4f {
    return vec4f(blur(in.uv, 1.0), 1.0);
}

// The result is premultiplied, and blends over the next larger level.
@fragment
fn upsample_fragment(in: FullscreenVaryings) -> @location(0) vec4f {
    return vec4f(blur(in.uv, 0.75), 1.0) * BLOOM_SCATTER;
}

// Ordinary colours pass unchanged, so that overlays match their legends. Above the knee, each channel rolls off
// towards 1 along the Reinhard curve x / (1 + x), scaled so that the slope is continuous.
fn tone_map(color: vec3f) -> vec3f {
    let headroom = 1.0 - TONE_MAP_KNEE;
    let excess = max(color - TONE_MAP_KNEE, vec3f(0.0)) / headroom;
    return min(color, vec3f(TONE_MAP_KNEE)) + headroom * excess / (1.0 + excess);
}

// Encodes a colour with the sRGB transfer function.
fn srgb_from_linear(color: vec3f) -> vec3f {
    return select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
}

// Turns linear light of any strength into the colour of an output pixel.
fn output_color(light: vec3f, pixel: vec2f) -> vec4f {
    let encoded = srgb_from_linear(tone_map(clamp(light, vec3f(0.0), vec3f(MAX_LIGHT))));

    // Dithering by up to half a level hides the bands in a dark sky.
    let dither = fract(dot(pixel, R2_STEPS)) - 0.5;
    return vec4f(encoded + dither / 255.0, 1.0);
}

// Finishes a picture that has no particles.
@fragment
fn finish_fragment(in: FullscreenVaryings) -> @location(0) vec4f {
    return output_color(textureLoad(scene, vec2i(in.pixel.xy), 0).rgb, in.pixel.xy);
}

// Finishes a picture that has particles: they go over the scene with premultiplied alpha, and their bloom is added.
@fragment
fn composite_fragment(in: FullscreenVaryings) -> @location(0) vec4f {
    let texel = vec2i(in.pixel.xy);
    let foreground = textureLoad(particles, texel, 0);
    let light = textureLoad(scene, texel, 0).rgb * saturate(1.0 - foreground.a) + foreground.rgb;

    let bloom = textureSampleLevel(bloom_source, bilinear, in.uv, 0.0).rgb;
    return output_color(light + bloom * BLOOM_STRENGTH, in.pixel.xy);
}
