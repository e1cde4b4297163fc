//! How long the GPU takes over each part of a picture.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use wgpu::BufferUsages;

use super::buffer::allocate;

/// A part of a picture, in order.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Pass {
    /// Posing crowds, and skinning in the compute shader.
    Skinning,
    /// The shadow map.
    Shadows,
    /// Solids, the backdrop and lines.
    Scene,
    /// Particles.
    Particles,
    /// Their bloom, and the final picture.
    Finish,
}

impl Pass {
    /// Every one.
    pub const ALL: &[Self] = &[
        Self::Skinning,
        Self::Shadows,
        Self::Scene,
        Self::Particles,
        Self::Finish,
    ];
}

const STAMPS: usize = 2 * Pass::ALL.len();
const BYTES: u64 = (STAMPS * size_of::<u64>()) as u64;

/// What the GPU spent on one picture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Timings([f32; Pass::ALL.len()]);

impl Timings {
    /// Zero for one that the picture did not need.
    pub fn milliseconds(&self, pass: Pass) -> f32 {
        self.0[pass as usize]
    }
}

/// It times one picture at a time, and lets those go by that are drawn before that has been read.
pub struct Stopwatch {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readable: wgpu::Buffer,
    /// Of the picture that is being timed: a bit for each pass that it has, and whether its stamps have come back.
    awaited: Option<(u8, Arc<AtomicBool>)>,
}

/// Where one picture's passes write their stamps, if it is being timed.
pub struct Stamps<'a> {
    queries: Option<&'a wgpu::QuerySet>,
    pub used: u8,
}

impl<'a> Stamps<'a> {
    pub fn new(stopwatch: Option<&'a Stopwatch>) -> Self {
        Self {
            queries: stopwatch.filter(|it| it.awaited.is_none()).map(|it| &it.queries),
            used: 0,
        }
    }

    /// A part may be several passes: this one `begins` it, `ends` it, or both.
    pub fn render(&mut self, pass: Pass, [begins, ends]: [bool; 2]) -> Option<wgpu::RenderPassTimestampWrites<'a>> {
        let (query_set, first) = (self.queries.filter(|_| begins || ends)?, 2 * pass as u32);
        self.used |= 1 << pass as u8;
        Some(wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: begins.then_some(first),
            end_of_pass_write_index: ends.then_some(first + 1),
        })
    }

    pub fn compute(&mut self, pass: Pass) -> Option<wgpu::ComputePassTimestampWrites<'a>> {
        let wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index,
            end_of_pass_write_index,
        } = self.render(pass, [true; 2])?;
        Some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index,
            end_of_pass_write_index,
        })
    }
}

impl Stopwatch {
    /// `None` on a device that has no timestamps.
    pub fn new(device: &wgpu::Device) -> Option<Self> {
        let queries = wgpu::QuerySetDescriptor {
            label: Some("Timestamps"),
            ty: wgpu::QueryType::Timestamp,
            count: STAMPS as u32,
        };
        device
            .features()
            .contains(wgpu::Features::TIMESTAMP_QUERY)
            .then(|| Self {
                queries: device.create_query_set(&queries),
                resolved: allocate(
                    device,
                    "Timestamps",
                    BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
                    BYTES,
                ),
                readable: allocate(
                    device,
                    "Timestamps",
                    BufferUsages::COPY_DST | BufferUsages::MAP_READ,
                    BYTES,
                ),
                awaited: None,
            })
    }

    /// Sends for the stamps of the passes that were `used`. Asking for one that was not written could wait for ever.
    pub fn stop(&mut self, encoder: &mut wgpu::CommandEncoder, used: u8) {
        for pass in (0..Pass::ALL.len() as u32).filter(|pass| used & 1 << pass != 0) {
            encoder.resolve_query_set(&self.queries, 2 * pass..2 * pass + 2, &self.resolved, 0);
            encoder.copy_buffer_to_buffer(&self.resolved, 0, &self.readable, u64::from(pass) * 16, 16);
        }
        if used != 0 {
            let is_back = Arc::clone(&self.awaited.insert((used, Arc::default())).1);
            encoder.map_buffer_on_submit(&self.readable, wgpu::MapMode::Read, .., move |_| {
                is_back.store(true, Ordering::Release)
            });
        }
    }

    /// `period` is the nanoseconds in one step of a stamp.
    pub fn read(&mut self, period: f32) -> Option<Timings> {
        let (used, _) = self.awaited.take_if(|(_, is_back)| is_back.load(Ordering::Acquire))?;
        let stamps: [u64; STAMPS] = bytemuck::pod_read_unaligned(&self.readable.get_mapped_range(..).ok()?);
        self.readable.unmap();
        let spent = |pass: usize| {
            if used & 1 << pass == 0 {
                0
            } else {
                stamps[2 * pass + 1].saturating_sub(stamps[2 * pass])
            }
        };
        Some(Timings(std::array::from_fn(|pass| spent(pass) as f32 * period * 1e-6)))
    }
}
