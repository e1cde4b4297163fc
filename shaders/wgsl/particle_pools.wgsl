// Turns the pools of emitters into the particles that `particles.wgsl` draws, as `SpriteContext::sprite` and
// `GpuParticle::new` do on the CPU. Each thread takes one quad, and writes its entry in the draw order and its sort key.
//
// The particles that the CPU listed come first in `particles`, and those of the pools follow. In the draw order the two
// kinds keep the order of their emitters, which decides between quads that are equally far away.

// It mirrors `Picture` in `particle_pools.rs`.
struct Picture {
    eye: vec3f,
    // Particles are drawn as they were this long before the end of their tick.
    rewind_seconds: f32,
    forward: vec3f,
    // The number of particles that the CPU listed.
    listed_count: u32,
}

// It mirrors `GpuPool` in `particles/pools.rs`.
struct Pool {
    // The transforms from simulation space to world space, at the end of the last step and at its start.
    rotation: vec4f,
    previous_rotation: vec4f,
    position: vec3f,
    // One over the length of that step, or 0 if the simulation space is the world's.
    steps_per_second: f32,
    previous_position: vec3f,
    material: u32,
    tint: vec4f,
    // Where its quads are in the draw order, before any sorting.
    first_quad: u32,
    count: u32,
    // The number of particles in the pools before it.
    pooled_before: u32,
    first_batch: u32,
    // The indices of each curve's first segment and its last.
    size_curve: vec2u,
    color_curve: vec2u,
    speed_curve: vec2u,
    first_attribute: u32,
    // The flipbook's frames, and how many it shows in a second. With a negative rate it plays once over a life.
    frame_count: u32,
    frame_rate: f32,
}

// It mirrors `GpuSegment` in `particles/pools.rs`. `CurveSegment` describes each field.
struct Segment {
    start_value: vec4f,
    end_value: vec4f,
    leaving: vec4f,
    arriving: vec4f,
    start: f32,
    end: f32,
}

// It mirrors `Particle` in `particle_quads.wgsl`.
struct Particle {
    position: vec3f,
    size: f32,
    axis: vec3f,
    angle: f32,
    color: vec2u,
    frame_and_variation: u32,
    material: u32,
}

// These two mirror `Batch` and `RenderAttributes` in the particles' crate.
const LANES = 8u;
struct Batch {
    position: array<array<f32, LANES>, 3>,
    velocity: array<array<f32, LANES>, 3>,
    age: array<f32, LANES>,
    lifetime: array<f32, LANES>,
}
struct Attributes {
    size: f32,
    angle: f32,
    spin: f32,
}

@group(0) @binding(0) var<uniform> picture: Picture;
// It is bound at exactly the number of pools.
@group(0) @binding(1) var<storage, read> pools: array<Pool>;
@group(0) @binding(2) var<storage, read> segments: array<Segment>;
@group(0) @binding(3) var<storage, read> batches: array<Batch>;
@group(0) @binding(4) var<storage, read> attributes: array<Attributes>;
// The draw order of the quads that the CPU listed.
@group(0) @binding(5) var<storage, read> listed_order: array<u32>;
@group(0) @binding(6) var<storage, read_write> particles: array<Particle>;
// It is bound at exactly the number of quads.
@group(0) @binding(7) var<storage, read_write> draw_order: array<u32>;
@group(0) @binding(8) var<storage, read_write> sort_keys: array<u32>;

// Returns the value of a curve when the share `spent` of a life has passed.
fn evaluate_curve(curve: vec2u, spent: f32) -> vec4f {
    var index = curve.x;
    while index < curve.y && segments[index + 1u].start <= spent {
        index++;
    }
    let segment = segments[index];

    // This is a cubic Hermite spline from 0 to 1.
    let t = saturate((spent - segment.start) / (segment.end - segment.start));
    let amount = t * t * (3.0 - 2.0 * t) + t * (1.0 - t) * (segment.leaving * (1.0 - t) - segment.arriving * t);
    return segment.start_value + (segment.end_value - segment.start_value) * saturate(amount);
}

fn rotate(quaternion: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

fn rotate_bits_left(bits: u32, count: u32) -> u32 {
    return (bits << count) | (bits >> (32u - count));
}

// Returns the 16 bits that `variation` in the particles' crate and `GpuParticle::new` together give.
fn variation(lifetime: f32, birth: Attributes) -> u32 {
    let size_bits = rotate_bits_left(bitcast<u32>(birth.size), 11u);
    let angle_bits = rotate_bits_left(bitcast<u32>(birth.angle), 22u);
    let hash = ((bitcast<u32>(lifetime) ^ size_bits ^ angle_bits) * 0x9e3779b9u) >> 16u;
    return max(hash, 1u) - 1u;
}

fn flipbook_frame(pool: Pool, age: f32, spent: f32) -> u32 {
    if pool.frame_rate < 0.0 {
        return min(u32(spent * f32(pool.frame_count)), pool.frame_count - 1u);
    }
    return u32(age * pool.frame_rate) % pool.frame_count;
}

// Returns the particle at an index in a pool, ready to draw.
fn make_particle(pool: Pool, index: u32) -> Particle {
    // Read its lane of its batch.
    let batch = &batches[pool.first_batch + index / LANES];
    let lane = index % LANES;
    let own_position = vec3f(batch.position[0][lane], batch.position[1][lane], batch.position[2][lane]);
    let own_velocity = vec3f(batch.velocity[0][lane], batch.velocity[1][lane], batch.velocity[2][lane]);
    let age = batch.age[lane];
    let lifetime = batch.lifetime[lane];
    let birth = attributes[pool.first_attribute + index];
    let spent = select(1.0, age / lifetime, age < lifetime);

    // Go to world space. The velocity includes the effect's own motion at this point.
    let position = pool.position + rotate(pool.rotation, own_position);
    let previous_position = pool.previous_position + rotate(pool.previous_rotation, own_position);
    let effect_velocity = (position - previous_position) * pool.steps_per_second;
    let velocity = rotate(pool.rotation, own_velocity * evaluate_curve(pool.speed_curve, spent).x) + effect_velocity;

    let color = evaluate_curve(pool.color_curve, spent) * pool.tint;
    return Particle(
        position - velocity * min(picture.rewind_seconds, age),
        birth.size * evaluate_curve(pool.size_curve, spent).x,
        velocity,
        radians(birth.angle + birth.spin * age),
        vec2u(pack2x16unorm(color.rg), pack2x16unorm(color.ba)),
        flipbook_frame(pool, age, spent) | (variation(lifetime, birth) << 16u),
        pool.material,
    );
}

// Returns the last pool that starts at or before a quad, or else the first, by binary search.
fn find_pool(quad: u32) -> Pool {
    var low = 0u;
    var high = arrayLength(&pools);
    while high - low > 1u {
        let middle = (low + high) / 2u;
        if pools[middle].first_quad <= quad {
            low = middle;
        } else {
            high = middle;
        }
    }
    return pools[low];
}

@compute @workgroup_size(256)
fn expand(@builtin(global_invocation_id) id: vec3u) {
    let quad = id.x;
    if quad >= arrayLength(&draw_order) {
        return;
    }

    // A quad lies before the first pool, in a pool, or after one.
    let pool = find_pool(quad);
    var index: u32;
    if quad < pool.first_quad {
        index = listed_order[quad];
    } else if quad < pool.first_quad + pool.count {
        index = picture.listed_count + pool.pooled_before + quad - pool.first_quad;
        particles[index] = make_particle(pool, quad - pool.first_quad);
    } else {
        index = listed_order[quad - pool.pooled_before - pool.count];
    }
    draw_order[quad] = index;

    // The bits of floats that are not negative sort as the floats do, and inverting them puts the furthest first.
    let depth = dot(particles[index].position - picture.eye, picture.forward);
    sort_keys[quad] = ~select(0u, bitcast<u32>(depth), depth > 0.0);
}
