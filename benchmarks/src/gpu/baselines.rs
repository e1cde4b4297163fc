//! The bare GPU passes that the renderer's are compared with.

use feelwright_render::wgpu_30::wgpu::{self, BufferUsages};

use super::{SIZE, wait_for};

/// The size of a vertex, both as skinning reads it and as skinning writes it.
const VERTEX_BYTES: u64 = 32;
/// It mirrors `@workgroup_size` in `baselines.wgsl`.
const WORKGROUP_SIZE: u32 = 64;
/// The format that the renderer draws particles into.
const TARGET_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// The size of a pass's two timestamps.
const TIMESTAMP_PAIR_BYTES: u64 = 16;

/// The least milliseconds that copying some vertices took.
pub struct CopyTimes {
    /// Every vertex is read from a place of its own.
    pub distinct_ms: f32,
    /// Every instance reads the same model, as in skinning.
    pub shared_ms: f32,
}

pub struct Baselines {
    device: wgpu::Device,
    queue: wgpu::Queue,
    module: wgpu::ShaderModule,
    repeats: usize,
}

impl Baselines {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, repeats: usize) -> Self {
        Self {
            device: device.clone(),
            queue: queue.clone(),
            module: device.create_shader_module(wgpu::include_wgsl!("baselines.wgsl")),
            repeats,
        }
    }

    /// Times compute shaders that only copy as many bytes as skinning `instances` models would write.
    pub fn time_copies(&self, vertices: u32, instances: u32) -> CopyTimes {
        let bytes = u64::from(vertices * instances) * VERTEX_BYTES;
        let source = self.create_buffer(BufferUsages::STORAGE, bytes);
        let destination = self.create_buffer(BufferUsages::STORAGE, bytes);

        let time_entry_point = |entry_point| {
            let pipeline = self.copy_pipeline(entry_point, vertices);
            let bind_group = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries: &[
                    wgpu::BindGroupEntry {
                        binding: 0,
                        resource: source.as_entire_binding(),
                    },
                    wgpu::BindGroupEntry {
                        binding: 1,
                        resource: destination.as_entire_binding(),
                    },
                ],
            });

            self.best_milliseconds(|encoder, query_set| {
                let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                    label: None,
                    timestamp_writes: Some(wgpu::ComputePassTimestampWrites {
                        query_set,
                        beginning_of_pass_write_index: Some(0),
                        end_of_pass_write_index: Some(1),
                    }),
                });
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &bind_group, &[]);
                pass.dispatch_workgroups(vertices.div_ceil(WORKGROUP_SIZE), instances, 1);
            })
        };
        CopyTimes {
            distinct_ms: time_entry_point("copy"),
            shared_ms: time_entry_point("repeat"),
        }
    }

    /// Returns the least milliseconds of one instanced draw of small, blended quads that read no data.
    pub fn time_quads(&self, count: u32) -> f32 {
        let pipeline = self.quad_pipeline();
        let target = self.create_target();

        self.best_milliseconds(|encoder, query_set| {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &target,
                    depth_slice: None,
                    resolve_target: None,
                    ops: Default::default(),
                })],
                timestamp_writes: Some(wgpu::RenderPassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(0),
                    end_of_pass_write_index: Some(1),
                }),
                ..Default::default()
            });
            pass.set_pipeline(&pipeline);
            pass.draw(0..4, 0..count);
        })
    }

    /// Runs a pass several times, and returns the least time between the timestamps that it writes to queries 0 and 1.
    fn best_milliseconds(&self, record_pass: impl Fn(&mut wgpu::CommandEncoder, &wgpu::QuerySet)) -> f32 {
        let query_set = self.device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        });

        let mut best = f32::MAX;
        for _ in 0..self.repeats {
            // Queries resolve into a buffer that cannot be mapped, so they are copied to one that can.
            let resolved = self.create_buffer(
                BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC,
                TIMESTAMP_PAIR_BYTES,
            );
            let readback = self.create_buffer(BufferUsages::COPY_DST | BufferUsages::MAP_READ, TIMESTAMP_PAIR_BYTES);
            let mut encoder = self.device.create_command_encoder(&Default::default());
            record_pass(&mut encoder, &query_set);
            encoder.resolve_query_set(&query_set, 0..2, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, &readback, 0, TIMESTAMP_PAIR_BYTES);
            encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., |_| {});
            self.queue.submit([encoder.finish()]);
            wait_for(&self.device);

            let bytes = readback.get_mapped_range(..).expect("the work is done");
            let [start, end] = [0, 1].map(|query| u64::from_le_bytes(bytes.as_chunks().0[query]));
            best = best.min((end - start) as f32 * self.queue.get_timestamp_period() * 1e-6);
        }
        best
    }

    fn copy_pipeline(&self, entry_point: &str, vertices: u32) -> wgpu::ComputePipeline {
        self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.module,
            entry_point: Some(entry_point),
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &[("vertices", vertices.into())],
                ..Default::default()
            },
            cache: None,
        })
    }

    /// Creates a pipeline that blends as the renderer's particles do.
    fn quad_pipeline(&self) -> wgpu::RenderPipeline {
        let target = wgpu::ColorTargetState {
            format: TARGET_FORMAT,
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            write_mask: wgpu::ColorWrites::ALL,
        };

        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            depth_stencil: None,
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(target)],
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    fn create_target(&self) -> wgpu::TextureView {
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: SIZE[0],
                height: SIZE[1],
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: TARGET_FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        texture.create_view(&Default::default())
    }

    fn create_buffer(&self, usage: BufferUsages, size: u64) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }
}
