// From linear light of any strength to sRGB, with the particles laid over the scene and a bloom around what glows.

@group(1) @binding(0) var scene: texture_2d<f32>;
@group(2) @binding(0) var source: texture_2d<f32>;
@group(2) @binding(1) var smoothly: sampler;
@group(3) @binding(0) var particles: texture_2d<f32>;

struct Point {
    @builtin(position) pixel: vec4f,
    @location(0) uv: vec2f,
}

@vertex fn finish_vertex(@builtin(vertex_index) index: u32) -> Point {
    return Point(vec4f(corner(index), 0.0, 1.0), corner(index) * vec2f(0.5, -0.5) + 0.5);
}

// The mean of four smooth samples, so many of the source's texels to each side.
fn around(uv: vec2f, reach: f32) -> vec3f {
    let step = reach / vec2f(textureDimensions(source));
    var sum = vec3f(0.0);
    for (var index = 0u; index < 4u; index++) {
        sum += min(textureSampleLevel(source, smoothly, uv + corner(index) * step, 0.0).rgb, vec3f(64.0));
    }
    return sum * 0.25;
}

// Only light beyond white blooms.
@fragment fn glow_fragment(point: Point) -> @location(0) vec4f {
    let color = around(point.uv, 1.0);
    let most = max(color.r, max(color.g, color.b));
    return vec4f(color * max(most - 1.0, 0.0) / max(most, 1.0), 1.0);
}

@fragment fn shrink_fragment(point: Point) -> @location(0) vec4f {
    return vec4f(around(point.uv, 1.0), 1.0);
}

// Blended over the next finer level.
@fragment fn spread_fragment(point: Point) -> @location(0) vec4f {
    return vec4f(around(point.uv, 0.75), 1.0) * 0.6;
}

// Ordinary colours pass unchanged, so that overlays match their legends. Brighter ones roll off towards white.
fn tone(color: vec3f) -> vec3f {
    let knee = 0.75;
    let over = max(color - knee, vec3f(0.0)) / (1.0 - knee);
    return min(color, vec3f(knee)) + (1.0 - knee) * over / (1.0 + over);
}

fn encode(light: vec3f, pixel: vec2f) -> vec4f {
    let color = tone(clamp(light, vec3f(0.0), vec3f(6e4)));
    let encoded = select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
    // Half a level of noise hides the bands in a dark sky.
    let noise = fract(dot(pixel, vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(encoded + noise / 255.0, 1.0);
}

@fragment fn finish_fragment(point: Point) -> @location(0) vec4f {
    return encode(textureLoad(scene, vec2i(point.pixel.xy), 0).rgb, point.pixel.xy);
}

@fragment fn compose_fragment(point: Point) -> @location(0) vec4f {
    let over = textureLoad(particles, vec2i(point.pixel.xy), 0);
    let light = textureLoad(scene, vec2i(point.pixel.xy), 0).rgb * saturate(1.0 - over.a) + over.rgb;
    return encode(light + textureSampleLevel(source, smoothly, point.uv, 0.0).rgb * 0.25, point.pixel.xy);
}
