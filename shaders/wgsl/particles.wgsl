// Particles of every form and picture, in one draw. Colours are premultiplied, so an additive one covers nothing.

struct Speck {
    position: vec3f,
    size: f32,
    // Its velocity, or the way along its ribbon.
    axis: vec3f,
    // In radians, or the share of the way along its ribbon.
    angle: f32,
    // sRGB and opacity, 16 bits each.
    color: vec2u,
    // Its frame in the low half, and its variation in the high.
    frame: u32,
    style: u32,
}

struct Style {
    // Of its image in the atlas: a corner, then the size of a frame.
    area: vec4f,
    brightness: f32,
    covers: f32,
    softness: f32,
    stretch: f32,
    form: u32,
    picture: u32,
    columns: u32,
    // The coarsest level of the atlas at which a frame is still clear of its neighbours.
    coarsest: f32,
}

const STRETCHED = 1u;
const RIBBON = 2u;
const PUFF = 1u;
const IMAGE = 2u;
const DISC = 3u;

// Its alpha is the scene's depth.
@group(1) @binding(0) var scene: texture_2d<f32>;
@group(2) @binding(0) var atlas: texture_2d<f32>;
@group(2) @binding(1) var atlas_sampler: sampler;
@group(3) @binding(0) var<storage> specks: array<Speck>;
@group(3) @binding(1) var<storage> styles: array<Style>;
// The specks to draw, bound at exactly their number.
@group(3) @binding(2) var<storage> order: array<u32>;

// Each instance is so many squares, since a GPU is slow to start an instance.
const BATCH = 1024u;

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) at: vec2f,
    @location(1) color: vec4f,
    @location(2) @interpolate(flat) area: vec4f,
    // How far in front of a surface it has faded in, its variation, and its coarsest level.
    @location(3) @interpolate(flat) look: vec3f,
    @location(4) @interpolate(flat) picture: u32,
}

// At right angles to an axis, and to the way that it is seen.
fn across(axis: vec3f, position: vec3f) -> vec3f {
    let side = cross(globals.eye - position, axis);
    return select(globals.up, normalize(side), dot(side, side) > 1e-12);
}

// For a picture of round particles alone, which have less to carry to each pixel.
struct RoundPoint {
    @builtin(position) clip: vec4f,
    // From -1 to 1 across it, and how far in front of a surface it has faded in.
    @location(0) at: vec3f,
    @location(1) color: vec4f,
}

fn place_corner(index: u32, batch: u32, turns: bool) -> Point {
    let nth = batch * BATCH + index / 4u;
    let place = order[min(nth, arrayLength(&order) - 1u)];
    var at = corner(index & 3u);
    let style = styles[specks[place].style];
    // A length of ribbon runs from one speck to the next.
    let speck = specks[place + select(0u, index & 1u, style.form == RIBBON)];
    let radius = speck.size * 0.5;
    var offset: vec3f;
    if style.form == RIBBON {
        offset = across(speck.axis, speck.position) * at.y * radius;
        at.x = select(0.0, speck.angle * 2.0 - 1.0, style.picture == IMAGE);
    } else if style.form == STRETCHED {
        let side = across(speck.axis, speck.position);
        let along = normalize(cross(side, globals.eye - speck.position));
        offset = (side * at.y + along * at.x) * radius + speck.axis * style.stretch * 0.5 * (at.x - 1.0);
    } else {
        var turned = at;
        if turns {
            turned = mat2x2f(cos(speck.angle), sin(speck.angle), -sin(speck.angle), cos(speck.angle)) * at;
        }
        offset = (globals.right * turned.x + globals.up * turned.y) * radius;
    }
    let own = vec4f(unpack2x16unorm(speck.color.x), unpack2x16unorm(speck.color.y));
    let color = vec4f(linear_from_srgb(own.rgb) * style.brightness, style.covers) * own.a;
    let frame = speck.frame & 0xffffu;
    let area = vec4f(style.area.xy + style.area.zw * vec2f(vec2u(frame % style.columns, frame / style.columns)), style.area.zw);
    let look = vec3f(style.softness * speck.size, f32(speck.frame >> 16u) / 1024.0, style.coarsest);
    // The last batch's spare squares have no size.
    let clip = select(vec4f(2.0, 2.0, 0.0, 1.0), globals.clip_from_world * vec4f(speck.position + offset, 1.0), nth < arrayLength(&order));
    return Point(clip, at, color, area, look, style.picture);
}

@vertex fn particle_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) batch: u32) -> Point {
    return place_corner(index, batch, true);
}

@vertex fn round_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) batch: u32) -> RoundPoint {
    let point = place_corner(index, batch, false);
    return RoundPoint(point.clip, vec3f(point.at, point.look.x), point.color);
}

// How much of a particle shows in front of the scene.
fn clearance(clip: vec4f, softness: f32) -> f32 {
    let behind = metres_from_depth(textureLoad(scene, vec2i(clip.xy), 0).a);
    // The depth has 11 bits, so what lies on a surface is given that much room.
    return saturate((behind * 1.001 - metres_from_depth(clip.z)) / max(softness, 1e-6));
}

@fragment fn round_fragment(point: RoundPoint) -> @location(0) vec4f {
    let soft = saturate(1.0 - dot(point.at.xy, point.at.xy));
    return point.color * (clearance(point.clip, point.at.z) * soft * soft);
}

// Lumps from -1 to 1, made of waves that bend each other.
fn lumps(at: vec2f, seed: f32) -> f32 {
    let coarse = sin(at.yx * 3.1 + seed * vec2f(1.0, 1.7));
    let middle = sin((at + coarse * 0.35) * 5.3 + seed * vec2f(2.3, 0.7));
    let fine = sin((at.yx + middle * 0.2) * 11.0 + seed * vec2f(0.4, 3.1));
    return coarse.x * coarse.y * 0.45 + middle.x * middle.y * 0.38 + fine.x * fine.y * 0.17;
}

@fragment fn particle_fragment(point: Point) -> @location(0) vec4f {
    let blur = vec2f(length(dpdx(point.at)), length(dpdy(point.at)));
    let slopes = mat2x2f(dpdx(point.at), dpdy(point.at));
    let color = point.color * clearance(point.clip, point.look.x);
    let soft = saturate(1.0 - dot(point.at, point.at));
    switch point.picture {
        case PUFF: {
            let lump = lumps(point.at, point.look.y);
            return color * vec4f(vec3f(1.0 + lump * 0.35), 1.0) * smoothstep(0.0, 1.0, soft * (0.8 + lump * 0.75));
        }
        case IMAGE: {
            let texels = point.area.zw * 0.5 * vec2f(textureDimensions(atlas));
            let level = clamp(log2(max(length(slopes[0] * texels), length(slopes[1] * texels))), 0.0, point.look.z);
            let inside = saturate(1.0 - exp2(ceil(level)) * 0.5 / texels);
            let uv = point.area.xy + point.area.zw * (clamp(point.at, -inside, inside) * vec2f(0.5, -0.5) + 0.5);
            return color * textureSampleLevel(atlas, atlas_sampler, uv, level);
        }
        case DISC: {
            return color * saturate((1.0 - length(point.at)) / blur.x);
        }
        default: {
            return color * soft * soft;
        }
    }
}
