// Poses one bone of one figure of a crowd, between the two nearest poses of its clip.

struct Extra {
    placement: mat3x4f,
    // Of its clip's first pose, which so many more follow.
    first_bone: u32,
    intervals: u32,
    bones: u32,
    among: u32,
}

// A matrix is three rows of four.
@group(0) @binding(0) var<storage, read> poses: array<mat3x4f>;
@group(0) @binding(1) var<storage, read> extras: array<Extra>;
// How far each is through its clip, from 0 to 1.
@group(0) @binding(2) var<storage, read> times: array<f32>;
@group(0) @binding(3) var<storage, read_write> palette: array<mat3x4f>;

@compute @workgroup_size(64) fn pose(@builtin(global_invocation_id) id: vec3u) {
    let place = id.x / extras[0].bones;
    if place >= extras[0].among {
        return;
    }
    let extra = extras[place];
    let time = times[place] * f32(extra.intervals);
    let last = min(u32(time), extra.intervals - 1u);
    let first = extra.first_bone + last * extra.bones + id.x % extra.bones;
    let bone = poses[first] * (f32(last + 1u) - time) + poses[first + extra.bones] * (time - f32(last));
    palette[id.x] = mat4x4f(bone[0], bone[1], bone[2], vec4f(0.0, 0.0, 0.0, 1.0)) * extra.placement;
}
