//! The pipelines: which shaders each runs, what it reads, and how it tests depth and blends.

use wgpu::{BindGroupLayout, CompareFunction, PrimitiveTopology, RenderPipeline, VertexBufferLayout};

use super::bindings::Layouts;
use super::shaders::{ComputeShaders, RenderShaders, WORKGROUP_SIZE};
use super::targets::{DEPTH_FORMAT, HDR_FORMAT, MSAA_SAMPLES};
use super::{Renderer, bodies, lines, models};

/// The slope-scaled depth bias of shadow casters. Too little leaves shadow acne, and too much detaches a shadow from
/// its caster. Chosen by trial.
const SHADOW_SLOPE_BIAS: f32 = 1.5;

/// The pipelines with which one pass draws the plain meshes of crowds.
pub struct FigurePipelines {
    pub one_sided: RenderPipeline,
    pub double_sided: RenderPipeline,
}

/// Every pipeline that a picture may need.
pub struct Pipelines {
    /// `None` on a device without compute shaders.
    pub compute: Option<ComputePipelines>,

    // The shadow pass.
    pub body_shadow: RenderPipeline,
    pub skinned_shadow: RenderPipeline,
    pub figure_shadow: FigurePipelines,

    // The scene pass.
    pub body: RenderPipeline,
    pub skinned: RenderPipeline,
    pub figure: FigurePipelines,
    pub sky: RenderPipeline,
    pub grid: RenderPipeline,
    pub blended_backs: RenderPipeline,
    pub blended_fronts: RenderPipeline,
    pub ghost_shield: RenderPipeline,
    pub ghost_body_depth: RenderPipeline,
    pub ghost_skinned_depth: RenderPipeline,
    pub ghost_body: RenderPipeline,
    pub ghost_skinned: RenderPipeline,
    pub hidden_lines: RenderPipeline,
    pub visible_lines: RenderPipeline,

    // The particle pass.
    pub particles: RenderPipeline,
    pub round_particles: RenderPipeline,
    pub puff_particles: RenderPipeline,

    // Post-processing.
    pub bloom_threshold: RenderPipeline,
    pub bloom_downsample: RenderPipeline,
    pub bloom_upsample: RenderPipeline,
    pub finish: RenderPipeline,
    pub finish_with_particles: RenderPipeline,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, layouts: &Layouts) -> Self {
        let shaders = RenderShaders::new(device);
        let Layouts {
            shared,
            empty,
            shadow_map,
            sampled_texture,
            texture,
            material,
            particles,
        } = layouts;

        // Each family shares a module, vertex buffers and bind groups. Its members differ in entry points and state.
        let body = Family {
            device,
            module: &shaders.solids,
            vertex_layouts: bodies::VERTEX_LAYOUTS,
            bind_groups: &[shared],
            cull_mode: None,
        };
        let lit_body = Family {
            bind_groups: &[shared, shadow_map],
            ..body
        };
        let skinned = Family {
            vertex_layouts: models::VERTEX_LAYOUTS,
            ..body
        };
        let lit_skinned = Family {
            bind_groups: &[shared, shadow_map, material],
            ..skinned
        };
        let skinned_caster = Family {
            bind_groups: &[shared, empty, material],
            ..skinned
        };
        let line = Family {
            module: &shaders.lines,
            vertex_layouts: lines::VERTEX_LAYOUTS,
            ..body
        };

        // The rest make their vertices from the vertex index alone.
        let backdrop = Family {
            module: &shaders.backdrop,
            vertex_layouts: &[],
            ..body
        };
        let particle = Family {
            module: &shaders.particles,
            bind_groups: &[shared, texture, sampled_texture, particles],
            ..backdrop
        };
        let finish = Family {
            module: &shaders.finish,
            bind_groups: &[shared, texture],
            ..backdrop
        };
        let bloom = Family {
            bind_groups: &[shared, texture, sampled_texture],
            ..finish
        };
        let composite = Family {
            bind_groups: &[shared, texture, sampled_texture, texture],
            ..finish
        };

        // With reversed Z a greater depth is nearer. The sky lies at the very depth that the buffer is cleared to.
        let where_visible = RenderState::SceneQuad(CompareFunction::Greater);
        let where_hidden = RenderState::SceneQuad(CompareFunction::Less);
        let where_empty = RenderState::SceneQuad(CompareFunction::GreaterEqual);

        Self {
            compute: ComputePipelines::new(device),

            body_shadow: body.depth_only("body_shadow"),
            skinned_shadow: skinned_caster.shaded("skinned_shadow", "skinned_shadow_fragment", RenderState::Shadow),
            figure_shadow: skinned_caster.for_figures("figure_shadow", None, RenderState::Shadow),

            body: lit_body.shaded("body_vertex", "body_fragment", RenderState::Opaque),
            skinned: lit_skinned.shaded("skinned_vertex", "skinned_fragment", RenderState::Opaque),
            figure: lit_skinned.for_figures("figure_vertex", Some("figure_fragment"), RenderState::Opaque),
            sky: backdrop.shaded("sky_vertex", "sky_fragment", where_empty),
            grid: backdrop.shaded("grid_vertex", "grid_fragment", where_visible),
            blended_backs: lit_skinned.shaded("skinned_vertex", "blended_back_fragment", RenderState::Translucent),
            blended_fronts: lit_skinned.shaded("skinned_vertex", "blended_front_fragment", RenderState::Translucent),
            ghost_shield: lit_skinned.shaded("shield_vertex", "shield_fragment", RenderState::SceneDepth),
            ghost_body_depth: body.shaded("ghost_body", "ghost_depth_fragment", RenderState::SceneDepth),
            ghost_skinned_depth: lit_skinned.shaded("ghost_skinned", "ghost_depth_fragment", RenderState::SceneDepth),
            ghost_body: body.shaded("ghost_body", "ghost_fragment", RenderState::NearestLayer),
            ghost_skinned: lit_skinned.shaded("ghost_skinned", "ghost_fragment", RenderState::NearestLayer),
            hidden_lines: line.shaded("line_vertex", "hidden_line_fragment", where_hidden),
            visible_lines: line.shaded("line_vertex", "line_fragment", where_visible),

            particles: particle.shaded("particle_vertex", "particle_fragment", RenderState::Particles),
            round_particles: particle.shaded("round_vertex", "round_fragment", RenderState::Particles),
            puff_particles: particle.shaded("puff_vertex", "puff_fragment", RenderState::Particles),

            bloom_threshold: bloom.shaded("fullscreen_vertex", "threshold_fragment", RenderState::Bloom),
            bloom_downsample: bloom.shaded("fullscreen_vertex", "downsample_fragment", RenderState::Bloom),
            bloom_upsample: bloom.shaded("fullscreen_vertex", "upsample_fragment", RenderState::Bloom),
            finish: finish.shaded("fullscreen_vertex", "finish_fragment", RenderState::Output),
            finish_with_particles: composite.shaded("fullscreen_vertex", "composite_fragment", RenderState::Output),
        }
    }
}

/// The pipelines of the skinning pass.
pub struct ComputePipelines {
    pub skin: wgpu::ComputePipeline,
    pub pose_crowd: wgpu::ComputePipeline,
}

impl ComputePipelines {
    fn new(device: &wgpu::Device) -> Option<Self> {
        if device.limits().max_compute_invocations_per_workgroup < WORKGROUP_SIZE {
            return None;
        }

        let shaders = ComputeShaders::new(device);
        Some(Self {
            skin: create_compute_pipeline(device, &shaders.skin, "skin"),
            pose_crowd: create_compute_pipeline(device, &shaders.pose_crowd, "pose"),
        })
    }
}

/// Creates a compute pipeline whose bind group layout is derived from its shader.
pub fn create_compute_pipeline(
    device: &wgpu::Device,
    module: &wgpu::ShaderModule,
    entry_point: &str,
) -> wgpu::ComputePipeline {
    device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: Some(entry_point),
        layout: None,
        module,
        entry_point: Some(entry_point),
        compilation_options: Default::default(),
        cache: None,
    })
}

/// The fixed-function state of a render pipeline: its topology, target, depth test and blending.
#[derive(Clone, Copy)]
enum RenderState {
    /// Triangles write depth into the shadow map.
    Shadow,
    /// Triangles replace the scene's colour and depth.
    Opaque,
    /// Triangles blend over the scene where they are in front of it.
    Translucent,
    /// Triangles replace the scene's depth, and leave its colour.
    SceneDepth,
    /// Triangles blend over the scene where it has their own depth.
    NearestLayer,
    /// Quads blend over the scene where their depth passes this test.
    SceneQuad(CompareFunction),
    /// Triangles blend into the particle target, which has no depth buffer.
    Particles,
    /// A full-screen quad blends into a level of the bloom chain.
    Bloom,
    /// A full-screen quad writes the final picture.
    Output,
}

impl RenderState {
    fn topology(self) -> PrimitiveTopology {
        match self {
            Self::Shadow
            | Self::Opaque
            | Self::Translucent
            | Self::SceneDepth
            | Self::NearestLayer
            | Self::Particles => PrimitiveTopology::TriangleList,
            Self::SceneQuad(_) | Self::Bloom | Self::Output => PrimitiveTopology::TriangleStrip,
        }
    }

    fn sample_count(self) -> u32 {
        match self {
            Self::Opaque | Self::Translucent | Self::SceneDepth | Self::NearestLayer | Self::SceneQuad(_) => {
                MSAA_SAMPLES
            }
            Self::Shadow | Self::Particles | Self::Bloom | Self::Output => 1,
        }
    }

    fn color_target(self) -> Option<wgpu::ColorTargetState> {
        let blended = |write_mask| wgpu::ColorTargetState {
            format: HDR_FORMAT,
            blend: Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING),
            write_mask,
        };
        match self {
            Self::Shadow => None,
            Self::Opaque => Some(HDR_FORMAT.into()),
            // The scene's alpha holds the depth of opaque geometry, for particles to fade against, so it is spared.
            Self::Translucent | Self::NearestLayer | Self::SceneQuad(_) => Some(blended(wgpu::ColorWrites::COLOR)),
            Self::SceneDepth => Some(blended(wgpu::ColorWrites::empty())),
            Self::Particles | Self::Bloom => Some(blended(wgpu::ColorWrites::ALL)),
            Self::Output => Some(Renderer::FORMAT.into()),
        }
    }

    fn depth_stencil(self) -> Option<wgpu::DepthStencilState> {
        let test_only = |compare| wgpu::DepthStencilState {
            format: DEPTH_FORMAT,
            depth_write_enabled: Some(false),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        };
        let test_and_write = |compare| wgpu::DepthStencilState {
            depth_write_enabled: Some(true),
            ..test_only(compare)
        };

        match self {
            // Unlike the scene, the shadow map does not reverse Z.
            Self::Shadow => {
                let mut state = test_and_write(CompareFunction::Less);
                state.bias.slope_scale = SHADOW_SLOPE_BIAS;
                Some(state)
            }
            Self::Opaque | Self::SceneDepth => Some(test_and_write(CompareFunction::Greater)),
            Self::Translucent => Some(test_only(CompareFunction::Greater)),
            Self::NearestLayer => Some(test_only(CompareFunction::Equal)),
            Self::SceneQuad(compare) => Some(test_only(compare)),
            Self::Particles | Self::Bloom | Self::Output => None,
        }
    }
}

/// Creates render pipelines that have the same shader module and the same inputs.
#[derive(Clone, Copy)]
struct Family<'a> {
    device: &'a wgpu::Device,
    module: &'a wgpu::ShaderModule,
    vertex_layouts: &'a [Option<VertexBufferLayout<'a>>],
    bind_groups: &'a [&'a BindGroupLayout],
    cull_mode: Option<wgpu::Face>,
}

impl Family<'_> {
    /// Creates a pipeline for the shadow pass that has no fragment shader.
    fn depth_only(&self, vertex_entry: &str) -> RenderPipeline {
        self.create(vertex_entry, None, RenderState::Shadow)
    }

    fn shaded(&self, vertex_entry: &str, fragment_entry: &str, state: RenderState) -> RenderPipeline {
        self.create(vertex_entry, Some(fragment_entry), state)
    }

    fn for_figures(&self, vertex_entry: &str, fragment_entry: Option<&str>, state: RenderState) -> FigurePipelines {
        let culling = Self {
            cull_mode: Some(wgpu::Face::Back),
            ..*self
        };
        FigurePipelines {
            one_sided: culling.create(vertex_entry, fragment_entry, state),
            double_sided: self.create(vertex_entry, fragment_entry, state),
        }
    }

    fn create(&self, vertex_entry: &str, fragment_entry: Option<&str>, state: RenderState) -> RenderPipeline {
        let bind_group_layouts: Vec<_> = self.bind_groups.iter().copied().map(Some).collect();
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &bind_group_layouts,
            immediate_size: 0,
        });

        let vertex = wgpu::VertexState {
            module: self.module,
            entry_point: Some(vertex_entry),
            compilation_options: Default::default(),
            buffers: self.vertex_layouts,
        };
        let targets: Vec<_> = state.color_target().into_iter().map(Some).collect();
        let fragment = fragment_entry.map(|entry| wgpu::FragmentState {
            module: self.module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            targets: &targets,
        });

        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(fragment_entry.unwrap_or(vertex_entry)),
            layout: Some(&layout),
            vertex,
            primitive: wgpu::PrimitiveState {
                topology: state.topology(),
                cull_mode: self.cull_mode,
                ..Default::default()
            },
            depth_stencil: state.depth_stencil(),
            multisample: wgpu::MultisampleState {
                count: state.sample_count(),
                ..Default::default()
            },
            fragment,
            multiview_mask: None,
            cache: None,
        })
    }
}
