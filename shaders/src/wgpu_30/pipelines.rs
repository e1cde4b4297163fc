//! The shaders, with how each is fed and blended.

use wgpu::CompareFunction::{Greater, GreaterEqual, Less};
use wgpu::{BindGroupLayout, BindingType, RenderPipeline, SamplerBindingType, TextureSampleType, VertexBufferLayout};

use super::targets::{DEPTH, LIGHT, SAMPLES, SHADOW_SIDE};
use super::{Renderer, bodies, characters, lines, models};

pub struct Layouts {
    /// The globals, the joint palette and computed vertices.
    pub shared: BindGroupLayout,
    pub shadows: BindGroupLayout,
    pub image: BindGroupLayout,
    pub light: BindGroupLayout,
    /// Particles, their styles and their order.
    pub specks: BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let layout = |types: &[BindingType]| {
            let entry = |(binding, ty): (u32, &BindingType)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty: *ty,
                count: None,
            };
            let entries: Vec<_> = (0..).zip(types).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            })
        };
        let buffer = |ty| BindingType::Buffer {
            ty,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let color = texture(TextureSampleType::Float { filterable: true });
        let storage = wgpu::BufferBindingType::Storage { read_only: true };
        Self {
            shared: layout(&[
                buffer(wgpu::BufferBindingType::Uniform),
                buffer(storage),
                buffer(storage),
            ]),
            shadows: layout(&[
                texture(TextureSampleType::Depth),
                BindingType::Sampler(SamplerBindingType::Comparison),
            ]),
            image: layout(&[color, BindingType::Sampler(SamplerBindingType::Filtering)]),
            light: layout(&[color]),
            specks: layout(&[buffer(storage); 3]),
        }
    }
}

/// Binds resources in order.
pub fn bind<const N: usize>(
    device: &wgpu::Device,
    layout: &BindGroupLayout,
    resources: [wgpu::BindingResource; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    })
}

pub const fn per_vertex<T>(attributes: &'static [wgpu::VertexAttribute]) -> Option<VertexBufferLayout<'static>> {
    Some(VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes,
    })
}

pub const fn per_instance<T>(attributes: &'static [wgpu::VertexAttribute]) -> Option<VertexBufferLayout<'static>> {
    Some(VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes,
    })
}

/// Where a pipeline draws, and how.
#[derive(Clone, Copy)]
enum Stage {
    /// Triangles into the shadow map.
    Shadow,
    /// Opaque triangles.
    Solid,
    /// Triangles that blend over the scene.
    Ghost,
    /// Squares that blend over the scene where their depth passes this test.
    Over(wgpu::CompareFunction),
    /// Squares that blend over a texture of light, with no depth.
    Light,
    /// Triangles that do the same.
    Specks,
    /// One square over the final picture.
    Finish,
}

pub struct Pipelines {
    pub body_shadow: RenderPipeline,
    pub skinned_shadow: RenderPipeline,
    pub body: RenderPipeline,
    pub skinned: RenderPipeline,
    pub ghost_body: RenderPipeline,
    pub ghost_skinned: RenderPipeline,
    pub sky: RenderPipeline,
    pub grid: RenderPipeline,
    pub particles: RenderPipeline,
    pub round_particles: RenderPipeline,
    pub lines: RenderPipeline,
    pub hidden_lines: RenderPipeline,
    /// The steps of the bloom.
    pub glow: RenderPipeline,
    pub shrink: RenderPipeline,
    pub spread: RenderPipeline,
    /// For a picture with no particles, and for one with some.
    pub finish: RenderPipeline,
    pub compose: RenderPipeline,
    /// For skinning and for posing crowds. `None` on a device without compute shaders.
    pub compute: Option<[wgpu::ComputePipeline; 2]>,
}

impl Pipelines {
    pub fn new(
        device: &wgpu::Device,
        Layouts {
            shared,
            shadows,
            image,
            light,
            specks,
        }: &Layouts,
    ) -> Self {
        let module = |label, source| {
            let source = format!(
                "const SHADOW_SIDE = {SHADOW_SIDE};\n{}{source}",
                include_str!("../../wgsl/common.wgsl")
            );
            device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: Some(label),
                source: wgpu::ShaderSource::Wgsl(source.into()),
            })
        };
        let solids = module(
            "solids",
            concat!(
                include_str!("../../wgsl/skin.wgsl"),
                include_str!("../../wgsl/solids.wgsl"),
                include_str!("../../wgsl/ghost.wgsl")
            ),
        );
        let backdrop = module("backdrop", include_str!("../../wgsl/backdrop.wgsl"));
        let particles = module("particles", include_str!("../../wgsl/particles.wgsl"));
        let lines = module("lines", include_str!("../../wgsl/lines.wgsl"));
        let finish = module("finish", include_str!("../../wgsl/finish.wgsl"));
        let make = |module, entries: &[&str], stage, groups: &[&BindGroupLayout], buffers| {
            pipeline(device, module, entries, stage, groups, buffers)
        };
        let (body, skinned, over) = (bodies::BUFFERS, models::BUFFERS, Stage::Over(Greater));
        let bloom = |entry| {
            make(
                &finish,
                &["finish_vertex", entry],
                Stage::Light,
                &[shared, light, image],
                &[],
            )
        };
        let specks = |entries: [&str; 2]| {
            make(
                &particles,
                &entries,
                Stage::Specks,
                &[shared, light, image, specks],
                &[],
            )
        };
        let computed = [
            (
                "skin",
                concat!(
                    include_str!("../../wgsl/skin.wgsl"),
                    include_str!("../../wgsl/compute_skin.wgsl")
                ),
            ),
            ("pose", include_str!("../../wgsl/crowd.wgsl")),
        ];
        Self {
            compute: (device.limits().max_compute_invocations_per_workgroup >= characters::WORKGROUP)
                .then(|| computed.map(|it| compute(device, it))),
            body_shadow: make(&solids, &["body_shadow"], Stage::Shadow, &[shared], body),
            skinned_shadow: make(&solids, &["skinned_shadow"], Stage::Shadow, &[shared], skinned),
            body: make(
                &solids,
                &["body_vertex", "body_fragment"],
                Stage::Solid,
                &[shared, shadows],
                body,
            ),
            skinned: make(
                &solids,
                &["skinned_vertex", "skinned_fragment"],
                Stage::Solid,
                &[shared, shadows, image],
                skinned,
            ),
            ghost_body: make(
                &solids,
                &["ghost_body", "ghost_fragment"],
                Stage::Ghost,
                &[shared],
                body,
            ),
            ghost_skinned: make(
                &solids,
                &["ghost_skinned", "ghost_fragment"],
                Stage::Ghost,
                &[shared],
                skinned,
            ),
            sky: make(
                &backdrop,
                &["sky_vertex", "sky_fragment"],
                Stage::Over(GreaterEqual),
                &[shared],
                &[],
            ),
            grid: make(&backdrop, &["grid_vertex", "grid_fragment"], over, &[shared], &[]),
            particles: specks(["particle_vertex", "particle_fragment"]),
            round_particles: specks(["round_vertex", "round_fragment"]),
            lines: make(
                &lines,
                &["line_vertex", "line_fragment"],
                over,
                &[shared],
                lines::BUFFERS,
            ),
            hidden_lines: make(
                &lines,
                &["line_vertex", "hidden_line_fragment"],
                Stage::Over(Less),
                &[shared],
                lines::BUFFERS,
            ),
            glow: bloom("glow_fragment"),
            shrink: bloom("shrink_fragment"),
            spread: bloom("spread_fragment"),
            compose: make(
                &finish,
                &["finish_vertex", "compose_fragment"],
                Stage::Finish,
                &[shared, light, image, light],
                &[],
            ),
            finish: make(
                &finish,
                &["finish_vertex", "finish_fragment"],
                Stage::Finish,
                &[shared, light],
                &[],
            ),
        }
    }
}

fn compute(device: &wgpu::Device, (label, source): (&str, &str)) -> wgpu::ComputePipeline {
    let (label, source) = (Some(label), wgpu::ShaderSource::Wgsl(source.into()));
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
    let (layout, entry_point, compilation_options, cache) = Default::default();
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout,
        module,
        entry_point,
        compilation_options,
        cache,
    })
}

/// `entries` names the vertex shader, then the fragment shader if there is one.
fn pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    entries: &[&str],
    stage: Stage,
    groups: &[&BindGroupLayout],
    buffers: &[Option<VertexBufferLayout>],
) -> RenderPipeline {
    use wgpu::PrimitiveTopology::{TriangleList, TriangleStrip};
    let blended = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
    let (topology, compare, format, blend, count) = match stage {
        Stage::Shadow => (TriangleList, Some(Less), LIGHT, None, 1),
        Stage::Solid => (TriangleList, Some(Greater), LIGHT, None, SAMPLES),
        Stage::Ghost => (TriangleList, Some(Greater), LIGHT, blended, SAMPLES),
        Stage::Over(compare) => (TriangleStrip, Some(compare), LIGHT, blended, SAMPLES),
        Stage::Light => (TriangleStrip, None, LIGHT, blended, 1),
        Stage::Specks => (TriangleList, None, LIGHT, blended, 1),
        Stage::Finish => (TriangleStrip, None, Renderer::FORMAT, None, 1),
    };
    let groups: Vec<_> = groups.iter().copied().map(Some).collect();
    let layout = wgpu::PipelineLayoutDescriptor {
        label: None,
        bind_group_layouts: &groups,
        immediate_size: 0,
    };
    // The scene's alpha holds the depth of its solids, for particles to fade against.
    let write_mask = if matches!(stage, Stage::Over(_) | Stage::Ghost) {
        wgpu::ColorWrites::COLOR
    } else {
        wgpu::ColorWrites::ALL
    };
    let targets = [Some(wgpu::ColorTargetState {
        format,
        blend,
        write_mask,
    })];
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: entries.last().copied(),
        layout: Some(&device.create_pipeline_layout(&layout)),
        vertex: wgpu::VertexState {
            module,
            entry_point: entries.first().copied(),
            compilation_options: Default::default(),
            buffers,
        },
        primitive: wgpu::PrimitiveState {
            topology,
            ..Default::default()
        },
        depth_stencil: compare.map(|compare| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(blend.is_none()),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: wgpu::DepthBiasState {
                slope_scale: if count == 1 { 1.5 } else { 0.0 },
                ..Default::default()
            },
        }),
        multisample: wgpu::MultisampleState {
            count,
            ..Default::default()
        },
        fragment: entries.get(1).map(|entry| wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            targets: &targets,
        }),
        multiview_mask: None,
        cache: None,
    })
}
