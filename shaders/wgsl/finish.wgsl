// From linear light of any strength to sRGB.

@group(1) @binding(0) var light: texture_2d<f32>;

@vertex fn finish_vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(corner(index), 0.0, 1.0);
}

// Ordinary colours pass unchanged, so that overlays match their legends. Brighter ones roll off towards white.
fn tone(color: vec3f) -> vec3f {
    let knee = 0.75;
    let over = max(color - knee, vec3f(0.0)) / (1.0 - knee);
    return min(color, vec3f(knee)) + (1.0 - knee) * over / (1.0 + over);
}

@fragment fn finish_fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let color = tone(clamp(textureLoad(light, vec2i(pixel.xy), 0).rgb, vec3f(0.0), vec3f(6e4)));
    let encoded = select(1.055 * pow(color, vec3f(1.0 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
    // Half a level of noise hides the bands in a dark sky.
    let noise = fract(dot(pixel.xy, vec2f(0.7548777, 0.5698403))) - 0.5;
    return vec4f(encoded + noise / 255.0, 1.0);
}
