//! Measures how long the GPU takes over each pass of a picture, with timestamp queries.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use wgpu::BufferUsages;

use super::buffer::create_buffer;

/// A stage of drawing a picture. The variants are in the order in which they run.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Pass {
    /// Poses crowds, and skins characters in the compute shader.
    Skinning,
    /// Draws the shadow map.
    Shadows,
    /// Draws bodies, characters, the backdrop and lines.
    Scene,
    /// Works out the colour, size and order of the particles of large emitters, and draws all particles.
    Particles,
    /// Makes the particles' bloom, and the final picture.
    Finish,
}

impl Pass {
    /// Every pass, in order.
    pub const ALL: &[Self] = &[
        Self::Skinning,
        Self::Shadows,
        Self::Scene,
        Self::Particles,
        Self::Finish,
    ];

    /// Returns the index of the query for the pass's start. The query for its end is the next.
    fn start_query(self) -> u32 {
        QUERIES_PER_PASS * self as u32
    }
}

const QUERIES_PER_PASS: u32 = 2;
const QUERY_COUNT: usize = QUERIES_PER_PASS as usize * Pass::ALL.len();
const BYTES_PER_QUERY: u64 = size_of::<u64>() as u64;

/// The time that the GPU spent on each pass of one picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timings([f32; Pass::ALL.len()]);

impl Timings {
    /// Returns the time that a pass took, which is zero if the picture did not need it.
    pub fn milliseconds(&self, pass: Pass) -> f32 {
        self.0[pass as usize]
    }
}

/// A set of passes, as one bit for each.
#[derive(Clone, Copy, Default)]
pub struct PassSet(u8);

impl PassSet {
    fn insert(&mut self, pass: Pass) {
        self.0 |= 1 << pass as u8;
    }

    fn contains(self, pass: Pass) -> bool {
        self.0 & 1 << pass as u8 != 0
    }

    fn is_empty(self) -> bool {
        self.0 == 0
    }

    fn iter(self) -> impl Iterator<Item = Pass> {
        Pass::ALL.iter().copied().filter(move |&pass| self.contains(pass))
    }
}

/// Hands out the timestamp writes of one picture's passes, or none if that picture is not being timed.
pub struct Timestamps<'a> {
    query_set: Option<&'a wgpu::QuerySet>,
    started: PassSet,
}

impl<'a> Timestamps<'a> {
    pub fn new(timer: Option<&'a GpuTimer>) -> Self {
        let idle_timer = timer.filter(|timer| timer.pending.is_none());
        Self {
            query_set: idle_timer.map(|timer| &timer.query_set),
            started: PassSet::default(),
        }
    }

    /// Returns the passes whose timestamps were handed out.
    pub fn timed_passes(&self) -> PassSet {
        self.started
    }

    /// Returns the writes for a render pass that is the whole of a [`Pass`], or the last of its several.
    pub fn for_render_pass(&mut self, pass: Pass) -> Option<wgpu::RenderPassTimestampWrites<'a>> {
        Some(wgpu::RenderPassTimestampWrites {
            query_set: self.query_set?,
            beginning_of_pass_write_index: self.start(pass),
            end_of_pass_write_index: Some(pass.start_query() + 1),
        })
    }

    /// Returns the writes for a render pass that more of the same [`Pass`] will follow. Only the first has any.
    pub fn for_leading_render_pass(&mut self, pass: Pass) -> Option<wgpu::RenderPassTimestampWrites<'a>> {
        let query_set = self.query_set?;
        let start_query = self.start(pass)?;
        Some(wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(start_query),
            end_of_pass_write_index: None,
        })
    }

    /// Returns the writes for a compute pass that is the whole of a [`Pass`].
    pub fn for_compute_pass(&mut self, pass: Pass) -> Option<wgpu::ComputePassTimestampWrites<'a>> {
        Some(wgpu::ComputePassTimestampWrites {
            query_set: self.query_set?,
            beginning_of_pass_write_index: self.start(pass),
            end_of_pass_write_index: Some(pass.start_query() + 1),
        })
    }

    /// Returns the writes for a compute pass that starts a [`Pass`], more of which will follow.
    pub fn for_leading_compute_pass(&mut self, pass: Pass) -> Option<wgpu::ComputePassTimestampWrites<'a>> {
        let query_set = self.query_set?;
        let start_query = self.start(pass)?;
        Some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(start_query),
            end_of_pass_write_index: None,
        })
    }

    /// Marks a pass as started. Returns the query for its start, unless it had started already.
    fn start(&mut self, pass: Pass) -> Option<u32> {
        if self.started.contains(pass) {
            return None;
        }
        self.started.insert(pass);
        Some(pass.start_query())
    }
}

/// The timestamps of a picture that has been submitted, on their way back to the CPU.
struct PendingReadback {
    passes: PassSet,
    is_mapped: Arc<AtomicBool>,
}

/// Times one picture at a time. Pictures that are drawn before its result has been read go untimed.
pub struct GpuTimer {
    query_set: wgpu::QuerySet,
    /// Queries resolve into this buffer, which cannot also be mapped.
    resolve_buffer: wgpu::Buffer,
    readback_buffer: wgpu::Buffer,
    pending: Option<PendingReadback>,
}

impl GpuTimer {
    /// Returns `None` on a device that has no timestamps.
    pub fn new(device: &wgpu::Device) -> Option<Self> {
        if !device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return None;
        }

        let query_set = device.create_query_set(&wgpu::QuerySetDescriptor {
            label: Some("Timestamps"),
            ty: wgpu::QueryType::Timestamp,
            count: QUERY_COUNT as u32,
        });
        let new_buffer = |usage| create_buffer(device, "Timestamps", usage, QUERY_COUNT as u64 * BYTES_PER_QUERY);
        Some(Self {
            query_set,
            resolve_buffer: new_buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC),
            readback_buffer: new_buffer(BufferUsages::COPY_DST | BufferUsages::MAP_READ),
            pending: None,
        })
    }

    /// Records the copy of some passes' timestamps to the CPU. Resolving a query that was not written could wait for
    /// ever, so `passes` must hold only those that were timed.
    pub fn request_readback(&mut self, encoder: &mut wgpu::CommandEncoder, passes: PassSet) {
        if passes.is_empty() {
            return;
        }

        // A resolve's offset must be coarsely aligned, so each pair resolves to the start and is copied into place.
        for pass in passes.iter() {
            let start = pass.start_query();
            let offset = u64::from(start) * BYTES_PER_QUERY;
            let bytes = u64::from(QUERIES_PER_PASS) * BYTES_PER_QUERY;
            encoder.resolve_query_set(
                &self.query_set,
                start..start + QUERIES_PER_PASS,
                &self.resolve_buffer,
                0,
            );
            encoder.copy_buffer_to_buffer(&self.resolve_buffer, 0, &self.readback_buffer, offset, bytes);
        }

        let is_mapped = Arc::new(AtomicBool::new(false));
        self.pending = Some(PendingReadback {
            passes,
            is_mapped: Arc::clone(&is_mapped),
        });
        encoder.map_buffer_on_submit(&self.readback_buffer, wgpu::MapMode::Read, .., move |_| {
            is_mapped.store(true, Ordering::Release);
        });
    }

    /// Returns the pending picture's timings if they have arrived. A timestamp counts periods of `period_nanoseconds`.
    pub fn read(&mut self, period_nanoseconds: f32) -> Option<Timings> {
        let pending = self
            .pending
            .take_if(|pending| pending.is_mapped.load(Ordering::Acquire))?;
        let mapped = self.readback_buffer.get_mapped_range(..).ok()?;
        let timestamps: [u64; QUERY_COUNT] = bytemuck::pod_read_unaligned(&mapped);
        drop(mapped);
        self.readback_buffer.unmap();

        let mut timings = Timings::default();
        for pass in pending.passes.iter() {
            let start = pass.start_query() as usize;
            let periods = timestamps[start + 1].saturating_sub(timestamps[start]);
            timings.0[pass as usize] = periods as f32 * period_nanoseconds * 1e-6;
        }
        Some(timings)
    }
}
