//! Draws the blended meshes of all models from the furthest to the nearest, which is the painter's algorithm.

use glam::Vec3;

use super::buffer::DynamicBuffer;
use super::models::{GpuModel, Submesh};
use super::pipelines::Pipelines;

/// One instance of one blended mesh.
pub struct BlendedMesh<'a> {
    /// The bind group 0 that holds the instance's pose.
    pub shared: &'a wgpu::BindGroup,
    pub model: &'a GpuModel,
    pub submesh: &'a Submesh,
    pub instances: &'a DynamicBuffer,
    /// An index into `instances`.
    pub instance: u32,
    /// The point by which the mesh is sorted, in world space.
    pub centre: Vec3,
}

/// Sorts the meshes and draws them, and returns the number of draw calls. It leaves the last one's bind group 0 set.
pub fn draw_back_to_front(
    pass: &mut wgpu::RenderPass,
    pipelines: &Pipelines,
    mut meshes: Vec<BlendedMesh>,
    eye: Vec3,
) -> u32 {
    // The sort is stable, so meshes with one centre keep the file's order.
    let distance = |mesh: &BlendedMesh| mesh.centre.distance_squared(eye);
    meshes.sort_by(|first, second| distance(second).total_cmp(&distance(first)));

    let mut draws = 0;
    for mesh in meshes {
        let instances = mesh.instance..mesh.instance + 1;
        pass.set_bind_group(0, mesh.shared, &[]);
        pass.set_vertex_buffer(1, mesh.instances.buffer().slice(..));

        // The inside of a convex mesh lies behind its outside.
        if mesh.submesh.is_double_sided() {
            pass.set_pipeline(&pipelines.blended_backs);
            draws += mesh.model.draw_submesh(pass, mesh.submesh, instances.clone());
        }
        pass.set_pipeline(&pipelines.blended_fronts);
        draws += mesh.model.draw_submesh(pass, mesh.submesh, instances);
    }
    draws
}
