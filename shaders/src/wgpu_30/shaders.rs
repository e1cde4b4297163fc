//! Assembles shader modules from the files in `wgsl/`. WGSL has no imports, so a module is several files joined.

use super::targets::SHADOW_MAP_SIZE;
use crate::engines::{HELPERS_WGSL, PARTICLE_QUADS_WGSL};

/// The number of threads in a workgroup. It mirrors `@workgroup_size` in both of the [`ComputeShaders`].
pub const WORKGROUP_SIZE: u32 = 64;

const BACKDROP: &str = include_str!("../../wgsl/backdrop.wgsl");
const BODIES: &str = include_str!("../../wgsl/bodies.wgsl");
const COMMON: &str = include_str!("../../wgsl/common.wgsl");
const COMPUTE_SKIN: &str = include_str!("../../wgsl/compute_skin.wgsl");
const CROWD: &str = include_str!("../../wgsl/crowd.wgsl");
const FIGURES: &str = include_str!("../../wgsl/figures.wgsl");
const FINISH: &str = include_str!("../../wgsl/finish.wgsl");
const GHOST: &str = include_str!("../../wgsl/ghost.wgsl");
const GRID: &str = include_str!("../../wgsl/grid.wgsl");
const LIGHTING: &str = include_str!("../../wgsl/lighting.wgsl");
const LINES: &str = include_str!("../../wgsl/lines.wgsl");
const MATERIAL: &str = include_str!("../../wgsl/material.wgsl");
const MODELS: &str = include_str!("../../wgsl/models.wgsl");
const MORPH: &str = include_str!("../../wgsl/morph.wgsl");
const PARTICLES: &str = include_str!("../../wgsl/particles.wgsl");
const PARTICLE_POOLS: &str = include_str!("../../wgsl/particle_pools.wgsl");
const RADIX_SORT: &str = include_str!("../../wgsl/radix_sort.wgsl");
const SKIN: &str = include_str!("../../wgsl/skin.wgsl");

/// The modules of the render pipelines.
pub struct RenderShaders {
    /// Bodies and models: lit, as shadow casters, and as ghosts.
    pub solids: wgpu::ShaderModule,
    pub backdrop: wgpu::ShaderModule,
    pub particles: wgpu::ShaderModule,
    pub lines: wgpu::ShaderModule,
    pub finish: wgpu::ShaderModule,
}

impl RenderShaders {
    pub fn new(device: &wgpu::Device) -> Self {
        let prelude = format!("const SHADOW_MAP_SIZE = {SHADOW_MAP_SIZE};\n{HELPERS_WGSL}{COMMON}");
        Self {
            solids: create_module(
                device,
                "solids",
                &[
                    &prelude, SKIN, MORPH, LIGHTING, GRID, BODIES, MATERIAL, MODELS, FIGURES, GHOST,
                ],
            ),
            backdrop: create_module(device, "backdrop", &[&prelude, GRID, BACKDROP]),
            particles: create_module(device, "particles", &[&prelude, PARTICLE_QUADS_WGSL, PARTICLES]),
            lines: create_module(device, "lines", &[&prelude, LINES]),
            finish: create_module(device, "finish", &[&prelude, FINISH]),
        }
    }
}

/// The modules of the compute pipelines that pose and skin models.
pub struct ComputeShaders {
    pub skin: wgpu::ShaderModule,
    pub pose_crowd: wgpu::ShaderModule,
}

impl ComputeShaders {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            skin: create_module(device, "skin", &[SKIN, MORPH, COMPUTE_SKIN]),
            pose_crowd: create_module(device, "pose_crowd", &[CROWD]),
        }
    }
}

pub fn particle_pools_module(device: &wgpu::Device) -> wgpu::ShaderModule {
    create_module(device, "particle_pools", &[PARTICLE_POOLS])
}

pub fn radix_sort_module(device: &wgpu::Device) -> wgpu::ShaderModule {
    create_module(device, "radix_sort", &[RADIX_SORT])
}

fn create_module(device: &wgpu::Device, label: &str, sources: &[&str]) -> wgpu::ShaderModule {
    device.create_shader_module(wgpu::ShaderModuleDescriptor {
        label: Some(label),
        source: wgpu::ShaderSource::Wgsl(sources.concat().into()),
    })
}
