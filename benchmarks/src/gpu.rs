//! The renderer's passes, timed by the GPU beside bare ones.

use feelwright_render::wgpu_30::{Pass, RenderStats, Renderer, choose_adapter, device_descriptor, wgpu};
use feelwright_render::{Camera, View};
use feelwright_runtime::{Frame, World};

use crate::Outcome;
use crate::samples::load;
use crate::timing::seconds;

const SIZE: [u32; 2] = [1920, 1080];

struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    module: wgpu::ShaderModule,
    repeats: usize,
    /// Divides the loads.
    ease: u32,
}

/// The least milliseconds that some pictures took.
struct Cost {
    pass: f32,
    all: f32,
    cpu: f64,
    work: RenderStats,
}

impl Gpu {
    fn buffer(&self, usage: wgpu::BufferUsages, size: u64) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    fn wait(&self) {
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .expect("the device is there");
    }

    /// The least milliseconds between the two stamps that some work writes.
    fn bare(&self, work: impl Fn(&mut wgpu::CommandEncoder, &wgpu::QuerySet)) -> f32 {
        use wgpu::BufferUsages as Usage;
        let stamps = self.device.create_query_set(&wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2,
        });
        let once = |_| {
            let [resolved, readable] = [
                Usage::QUERY_RESOLVE | Usage::COPY_SRC,
                Usage::COPY_DST | Usage::MAP_READ,
            ]
            .map(|it| self.buffer(it, 16));
            let mut encoder = self.device.create_command_encoder(&Default::default());
            work(&mut encoder, &stamps);
            encoder.resolve_query_set(&stamps, 0..2, &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, &readable, 0, 16);
            encoder.map_buffer_on_submit(&readable, wgpu::MapMode::Read, .., |_| {});
            self.queue.submit([encoder.finish()]);
            self.wait();
            let bytes = readable.get_mapped_range(..).expect("the work is done");
            let [start, end] = [0, 1].map(|it| u64::from_le_bytes(bytes.as_chunks().0[it]));
            (end - start) as f32 * self.queue.get_timestamp_period() * 1e-6
        };
        (0..self.repeats).map(once).fold(f32::MAX, f32::min)
    }

    fn ours(&mut self, frame: &Frame, camera: Camera, pass: Pass) -> Cost {
        let (texture, mut view) = (self.renderer.texture(SIZE), View::default());
        view.camera = camera;
        let mut cost = Cost {
            pass: f32::MAX,
            all: f32::MAX,
            cpu: f64::MAX,
            work: RenderStats::default(),
        };
        for _ in 0..self.repeats {
            cost.cpu = cost
                .cpu
                .min(seconds(|| cost.work = self.renderer.draw(frame, &view, &texture)) * 1e3);
            self.wait();
            let timings = self.renderer.timings().expect("the picture is done");
            cost.pass = cost.pass.min(timings.milliseconds(pass));
            cost.all = cost.all.min(Pass::ALL.iter().map(|it| timings.milliseconds(*it)).sum());
        }
        cost
    }

    fn skinning(&mut self) -> Outcome {
        let one = load("presets/scenes/crowd.ron", "")?;
        let vertices: u32 = one
            .crowds()
            .flat_map(|(_, it)| it.model.meshes())
            .map(|it| it.vertices.len() as u32)
            .sum();
        let wearers = (10_000_000 / self.ease).div_ceil(vertices);
        let buffers = [(); 2].map(|()| self.buffer(wgpu::BufferUsages::STORAGE, u64::from(vertices * wearers) * 32));
        let [copy, repeat] = ["copy", "repeat"].map(|entry| {
            let compilation_options = wgpu::PipelineCompilationOptions {
                constants: &[("vertices", vertices.into())],
                ..Default::default()
            };
            let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
                label: None,
                layout: None,
                module: &self.module,
                entry_point: Some(entry),
                compilation_options,
                cache: None,
            });
            let entries = &[0, 1].map(|binding| wgpu::BindGroupEntry {
                binding,
                resource: buffers[binding as usize].as_entire_binding(),
            });
            let bindings = self.device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries,
            });
            self.bare(|encoder, query_set| {
                let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(0),
                    end_of_pass_write_index: Some(1),
                });
                let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                    label: None,
                    timestamp_writes,
                });
                pass.set_pipeline(&pipeline);
                pass.set_bind_group(0, &bindings, &[]);
                pass.dispatch_workgroups(vertices.div_ceil(64), wearers, 1);
            })
        });
        println!(
            "  {wearers} × {vertices} vertices of 32 bytes: a copy {copy:.3} ms; a copy from one model {repeat:.3} ms"
        );
        for palette in ["Matrices", "Packed"] {
            let character = |it: u32| {
                let place = format!("position: ({}, 0, {})", it % 40, it / 40);
                format!(
                    r#""c{it}": (from: "presets/characters/mannequin.ron", graph: (from: "presets/graphs/locomotion.ron"), {place}, skinning: Compute, palette: {palette}),"#
                )
            };
            let frame = frame(&format!(
                "characters: {{{}}}",
                (0..wearers).map(character).collect::<String>()
            ))?;
            let Cost { pass, cpu, work, .. } = self.ours(&frame, Camera::framing(&frame, 1.78), Pass::Skinning);
            let ratios = format!("{:.2} and {:.2} times those", pass / copy, pass / repeat);
            println!(
                "  skinning, {palette}: {pass:.3} ms, {ratios}; {} bytes sent, {cpu:.2} ms of CPU",
                work.upload_bytes
            );
        }
        Ok(())
    }

    fn particles(&mut self) -> Outcome {
        let (count, format) = (1_000_000 / self.ease, wgpu::TextureFormat::Rgba16Float);
        let (blend, module) = (Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING), &self.module);
        let targets = &[Some(wgpu::ColorTargetState {
            format,
            blend,
            write_mask: wgpu::ColorWrites::ALL,
        })];
        let pipeline = self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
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
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets,
            }),
            multiview_mask: None,
            cache: None,
        });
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
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let view = &texture.create_view(&Default::default());
        let bare = self.bare(|encoder, query_set| {
            let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view,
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
        });
        // A sheet that fills the picture, at a hundred pixels to the metre.
        let emitter =
            "rate: 0, shape: Box(size: (19.2, 10.8, 0.01)), speed: (0, 0), size: (0.04, 0.04), blending: Additive";
        let mut camera = Camera::default();
        (
            camera.target,
            camera.yaw,
            camera.pitch,
            camera.field_of_view,
            camera.distance,
        ) = ([0.0; 3], 0.0, 0.0, 90.0, 5.4);
        for picture in ["Round", "Puff"] {
            let emitter = format!("cap: {count}, bursts: [(count: {count})], picture: {picture}, {emitter}");
            let frame = frame(&format!(r#"effects: {{"e": (emitters: {{"e": ({emitter})}})}}"#))?;
            let Cost { pass, cpu, work, .. } = self.ours(&frame, camera, Pass::Particles);
            println!(
                "  {} particles, {picture}: {pass:.2} ms; a bare draw {bare:.2} ms: {:.2} times; {cpu:.1} ms of CPU",
                work.particles,
                pass / bare
            );
        }
        Ok(())
    }

    fn crowd(&mut self) -> Outcome {
        let leader = r#"characters: {"a": (from: "presets/characters/mannequin.ron")}"#;
        let frame = frame(&format!(
            r#"{leader}, crowds: {{"c": (count: {}, character: "a", clips: ["Walk", "Run"])}}"#,
            5000 / self.ease
        ))?;
        let Cost { pass, all, cpu, work } = self.ours(&frame, Camera::framing(&frame, 1.78), Pass::Skinning);
        println!(
            "  a crowd of {}: posing {pass:.3} ms, the picture {all:.1} ms; {} bytes sent, {cpu:.2} ms of CPU",
            5000 / self.ease,
            work.upload_bytes
        );
        Ok(())
    }
}

fn frame(fields: &str) -> Result<Frame, feelwright_runtime::Problems> {
    let mut world = World::new(&load("own.ron", fields)?);
    (0..3).for_each(|_| world.step());
    Ok(Frame::new(&world))
}

pub fn all() -> Outcome {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = choose_adapter(&pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())))?;
    let ((device, queue), info) = (
        pollster::block_on(adapter.request_device(&device_descriptor(&adapter)))?,
        adapter.get_info(),
    );
    let (mut renderer, is_real) = (
        Renderer::new(&device, &queue),
        info.device_type != wgpu::DeviceType::Cpu,
    );
    println!(
        "  {}, {:?} {}{}",
        info.name,
        info.backend,
        info.driver_info,
        if is_real {
            ""
        } else {
            ": software, so a hundredth of each load"
        }
    );
    if !renderer.set_timing(true) {
        return Err("this driver has no timestamps".into());
    }
    let (module, (repeats, ease)) = (
        device.create_shader_module(wgpu::include_wgsl!("baselines.wgsl")),
        if is_real { (10, 1) } else { (2, 100) },
    );
    let mut gpu = Gpu {
        device,
        queue,
        renderer,
        module,
        repeats,
        ease,
    };
    gpu.skinning()?;
    gpu.particles()?;
    gpu.crowd()
}
