// Fills a crowd's palette. Each thread poses one joint of one figure, between the two nearest samples of its clip.
//
// An affine matrix is kept as its three rows, as in `skin.wgsl`.

// It mirrors `GpuFigure` in `crowds.rs`.
struct Figure {
    world_from_model: mat3x4f,
    // The index of the first matrix of its clip's first sample.
    first_matrix: u32,
    // The number of samples that follow the first.
    intervals: u32,
    // These two are the same for every figure of a crowd.
    joint_count: u32,
    figure_count: u32,
}

// The skinning matrices in model space, by clip, then sample, then joint.
@group(0) @binding(0) var<storage, read> samples: array<mat3x4f>;
@group(0) @binding(1) var<storage, read> figures: array<Figure>;
// How far each figure is through its clip, from 0 to 1.
@group(0) @binding(2) var<storage, read> phases: array<f32>;
// The skinning matrices in world space, by figure, then joint.
@group(0) @binding(3) var<storage, read_write> palette: array<mat3x4f>;

@compute @workgroup_size(64)
fn pose(@builtin(global_invocation_id) id: vec3u) {
    let figure_index = id.x / figures[0].joint_count;
    if figure_index >= figures[0].figure_count {
        return;
    }
    let figure = figures[figure_index];
    let joint = id.x % figure.joint_count;

    // Find the samples on either side. The time is counted in intervals.
    let time = phases[figure_index] * f32(figure.intervals);
    let interval = min(u32(time), figure.intervals - 1u);
    let before = figure.first_matrix + interval * figure.joint_count + joint;
    let after = before + figure.joint_count;

    // The samples are close enough together for their matrices to be blended linearly.
    let rows = samples[before] * (f32(interval + 1u) - time) + samples[after] * (time - f32(interval));
    palette[id.x] = mat4x4f(rows[0], rows[1], rows[2], vec4f(0.0, 0.0, 0.0, 1.0)) * figure.world_from_model;
}
