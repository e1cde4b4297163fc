//! Bind group layouts, and helpers that make bind groups.

use feelwright_runtime::model::shading::MapKind;
use wgpu::{BindGroupLayout, BindingResource, BindingType, BufferBindingType, SamplerBindingType, TextureSampleType};

/// The bind group layouts of the render pipelines.
pub struct Layouts {
    /// Group 0 of every render pipeline, which holds the [`SharedBuffers`].
    pub shared: BindGroupLayout,
    /// Takes the place of the shadow map in the pass that draws it.
    pub empty: BindGroupLayout,
    /// The shadow map and its comparison sampler.
    pub shadow_map: BindGroupLayout,
    /// A colour texture and a filtering sampler.
    pub sampled_texture: BindGroupLayout,
    /// A colour texture with no sampler, which is read a texel at a time.
    pub texture: BindGroupLayout,
    /// The factors of a model's material, then the texture of each kind of map, then the sampler of each, and then the
    /// model's morph deltas.
    pub material: BindGroupLayout,
    /// The particles, their materials and their draw order.
    pub particles: BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let uniform = buffer_type(BufferBindingType::Uniform);
        let storage = buffer_type(BufferBindingType::Storage { read_only: true });
        let color_texture = texture_type(TextureSampleType::Float { filterable: true });
        let depth_texture = texture_type(TextureSampleType::Depth);
        let filtering_sampler = BindingType::Sampler(SamplerBindingType::Filtering);
        let comparison_sampler = BindingType::Sampler(SamplerBindingType::Comparison);
        let material = [
            &[uniform][..],
            &[color_texture; MapKind::COUNT],
            &[filtering_sampler; MapKind::COUNT],
            &[storage],
        ]
        .concat();

        Self {
            shared: create_layout(device, &[uniform, storage, storage]),
            empty: create_layout(device, &[]),
            shadow_map: create_layout(device, &[depth_texture, comparison_sampler]),
            sampled_texture: create_layout(device, &[color_texture, filtering_sampler]),
            texture: create_layout(device, &[color_texture]),
            material: create_layout(device, &material),
            particles: create_layout(device, &[storage; 3]),
        }
    }
}

/// The buffers of bind group 0.
#[derive(Clone, Copy)]
pub struct SharedBuffers<'a> {
    pub globals: &'a wgpu::Buffer,
    /// The skinning matrices.
    pub palette: &'a wgpu::Buffer,
    /// The output of the skinning compute shader.
    pub skinned_vertices: &'a wgpu::Buffer,
}

impl SharedBuffers<'_> {
    pub fn bind(self, device: &wgpu::Device, layouts: &Layouts) -> wgpu::BindGroup {
        let buffers = [self.globals, self.palette, self.skinned_vertices];
        create_bind_group(device, &layouts.shared, buffers.map(wgpu::Buffer::as_entire_binding))
    }
}

/// Creates a bind group whose bindings are numbered from 0, in the order given.
pub fn create_bind_group<'a>(
    device: &wgpu::Device,
    layout: &BindGroupLayout,
    resources: impl IntoIterator<Item = BindingResource<'a>>,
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

/// Binds only the first bytes of a buffer, so that `arrayLength` in a shader counts the items that are in use.
pub fn buffer_prefix(buffer: &wgpu::Buffer, bytes: usize) -> BindingResource<'_> {
    BindingResource::Buffer(wgpu::BufferBinding {
        buffer,
        offset: 0,
        size: wgpu::BufferSize::new(bytes as u64),
    })
}

/// Creates a layout whose bindings are numbered from 0, in the order given.
fn create_layout(device: &wgpu::Device, types: &[BindingType]) -> BindGroupLayout {
    let entries: Vec<_> = (0..)
        .zip(types)
        .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
            ty,
            count: None,
        })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}

fn buffer_type(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: None,
    }
}

fn texture_type(sample_type: TextureSampleType) -> BindingType {
    BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    }
}
