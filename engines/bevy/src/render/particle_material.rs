//! The material, the buffers and the mesh by which Bevy draws all particles in one call.

use bevy::asset::{RenderAssetUsages, uuid_handle};
use bevy::image::ImageSampler;
use bevy::mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology};
use bevy::pbr::{MaterialPipeline, MaterialPipelineKey};
use bevy::prelude::*;
use bevy::render::render_resource::{
    AsBindGroup, Extent3d, RenderPipelineDescriptor, SpecializedMeshPipelineError, TextureDimension, TextureFormat,
};
use bevy::render::storage::ShaderBuffer;
use bevy::shader::ShaderRef;
use feelwright_render::engines::{Atlas, HELPERS_WGSL, PARTICLE_QUADS_WGSL, QUAD_INDICES, mip_chain};
use feelwright_runtime::model;

const SHADER: Handle<Shader> = uuid_handle!("5f0c8a52-6d1e-4b7a-9c35-e2a47b90d316");

/// Each byte of what fills the draw order beyond the last quad. It mirrors `NO_PARTICLE` in `particles.wgsl`.
pub const NO_PARTICLE_BYTE: u8 = 0xff;

/// The longest side of the atlas, in pixels, which every GPU that Bevy runs on allows.
const MAX_ATLAS_SIDE: u32 = 8192;

#[derive(AsBindGroup, Asset, Clone, TypePath)]
pub struct ParticleMaterial {
    #[storage(0, read_only)]
    pub particles: Handle<ShaderBuffer>,
    #[storage(1, read_only)]
    pub materials: Handle<ShaderBuffer>,
    #[storage(2, read_only)]
    pub draw_order: Handle<ShaderBuffer>,
    #[texture(3)]
    #[sampler(4)]
    pub atlas: Handle<Image>,
}

impl Material for ParticleMaterial {
    fn vertex_shader() -> ShaderRef {
        SHADER.into()
    }

    fn fragment_shader() -> ShaderRef {
        SHADER.into()
    }

    /// An additive particle has an alpha of zero, so this one mode serves both kinds.
    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    /// Particles come after every other blended mesh, as they do in the editor.
    fn depth_bias(&self) -> f32 {
        1e9
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.vertex.buffers = vec![layout.0.get_layout(&[Mesh::ATTRIBUTE_POSITION.at_shader_location(0)])?];
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}

pub fn plugin(app: &mut App) {
    let source = [include_str!("particles.wgsl"), HELPERS_WGSL, PARTICLE_QUADS_WGSL].concat();
    let shader = Shader::from_wgsl(source, "feelwright_bevy/particles.wgsl");
    let mut shaders = app.world_mut().resource_mut::<Assets<Shader>>();
    shaders
        .insert(&SHADER, shader)
        .expect("a handle with a UUID is never stale");
    app.add_plugins(MaterialPlugin::<ParticleMaterial>::default());
}

/// A mesh whose vertices only say which corner of which quad they are. The shader places them.
pub fn quads_mesh(count: usize) -> Mesh {
    let quads = 0..count as u32;
    let corners = quads
        .clone()
        .flat_map(|quad| [0.0, 1.0, 2.0, 3.0].map(|corner| [quad as f32, corner, 0.0]));
    let indices = quads.flat_map(|quad| QUAD_INDICES.map(|corner| 4 * quad + u32::from(corner)));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners.collect::<Vec<_>>())
        .with_inserted_indices(Indices::U32(indices.collect()))
}

/// Packs the emitters' images. Returns where each is, and the texture with its mip levels.
pub fn pack_atlas(images: Vec<model::Image>) -> (Atlas, Image) {
    let (atlas, pixels) = Atlas::pack(images, MAX_ATLAS_SIDE);
    let size = Extent3d {
        width: atlas.side(),
        height: atlas.side(),
        depth_or_array_layers: 1,
    };

    let format = TextureFormat::Rgba8UnormSrgb;
    let mut texture = Image::new_uninit(size, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD);
    let level_count = size.max_mips(TextureDimension::D2);
    texture.texture_descriptor.mip_level_count = level_count;
    texture.data = Some(mip_chain(pixels, level_count));
    texture.sampler = ImageSampler::linear();
    (atlas, texture)
}
