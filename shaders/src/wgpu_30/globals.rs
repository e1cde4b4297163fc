//! The uniforms that are the same for a whole picture: the camera, the sun and the backdrop.
//!
//! The constants here only affect how a picture looks, and were chosen by trial.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec3};

use super::crowd_culling::Projection;
use super::targets::SHADOW_MAP_SIZE;
use crate::pixels::SRGB_GAMMA;
use crate::{Backdrop, Camera, View};

/// The direction towards the sun, before it is normalised.
const TOWARDS_SUN: Vec3 = Vec3::new(-0.42, 0.74, 0.52);

/// The shadow map reaches at least this many times the camera's distance to each side of its target. Raising it
/// shadows more of the scene, more coarsely.
const SHADOW_EXTENT_PER_DISTANCE: f32 = 1.1;
/// The least that the shadow map reaches to each side of the target, in metres.
const MIN_SHADOW_HALF_EXTENT: f32 = 2.0;
/// The shadow volume is this many times as deep as it is wide, so that things out of sight still cast shadows.
const SHADOW_DEPTH_PER_EXTENT: f32 = 4.0;

/// Fog is complete at this many times the camera's distance.
const FOG_PER_DISTANCE: f32 = 10.0;
/// Fog comes no closer once the camera's distance is below this, in metres.
const MIN_FOG_CAMERA_DISTANCE: f32 = 4.0;

/// The grid's spacing is the largest power of ten that fits this many times into the camera's distance, or one metre.
const GRID_CELLS_PER_DISTANCE: f32 = 8.0;

/// The uniform buffer's contents. It mirrors `Globals` in `common.wgsl`, which describes each field.
///
/// WGSL aligns a `vec3f` to 16 bytes, so a scalar follows each to fill the gap.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Globals {
    clip_from_world: Mat4,
    shadow_from_world: Mat4,
    eye: Vec3,
    fog_distance: f32,
    right: Vec3,
    tan_half_width: f32,
    up: Vec3,
    tan_half_height: f32,
    towards_sun: Vec3,
    shadow_texel_size: f32,
    highlight_color: Vec3,
    grid_spacing: f32,
    viewport_size: [f32; 2],
    pixels_per_point: f32,
    near: f32,
    backdrop: [f32; 4],
    ghost_color: [f32; 4],
}

impl Globals {
    pub fn new(view: &View, size: [u32; 2]) -> Self {
        let camera = &view.camera;
        let viewport_size = size.map(|side| side as f32);
        let aspect = viewport_size[0] / viewport_size[1];

        let towards_sun = TOWARDS_SUN.normalize();
        let shadow = ShadowProjection::new(camera, towards_sun);

        let grid_exponent = (camera.distance / GRID_CELLS_PER_DISTANCE).log10().floor().max(0.0);
        let backdrop = match view.backdrop {
            Backdrop::Scenery => [0.0; 4],
            Backdrop::Dark => [0.002, 0.002, 0.003, 1.0],
            Backdrop::Light => [0.68, 0.7, 0.73, 1.0],
        };

        Self {
            clip_from_world: camera.clip_from_world(aspect),
            shadow_from_world: shadow.clip_from_world,
            eye: camera.eye().into(),
            fog_distance: camera.distance.max(MIN_FOG_CAMERA_DISTANCE) * FOG_PER_DISTANCE,
            right: camera.rotation() * Vec3::X,
            tan_half_width: camera.tan_half_height() * aspect,
            up: camera.rotation() * Vec3::Y,
            tan_half_height: camera.tan_half_height(),
            towards_sun,
            shadow_texel_size: shadow.texel_size,
            highlight_color: to_linear(view.highlight_color).into(),
            grid_spacing: if view.grid { 10_f32.powf(grid_exponent) } else { 0.0 },
            viewport_size,
            pixels_per_point: view.pixels_per_point,
            near: camera.near(),
            backdrop,
            ghost_color: [0.0; 4],
        }
    }

    /// Returns how the scene pass sees the world.
    pub fn scene_projection(&self) -> Projection {
        Projection {
            clip_from_world: self.clip_from_world,
            height: self.viewport_size[1],
        }
    }

    /// Returns how the shadow pass sees the world.
    pub fn shadow_projection(&self) -> Projection {
        Projection {
            clip_from_world: self.shadow_from_world,
            height: SHADOW_MAP_SIZE as f32,
        }
    }

    /// The globals for drawing a ghost whose colour is given in sRGB.
    pub fn with_ghost_color(self, color: [u8; 3]) -> Self {
        let [red, green, blue] = to_linear(color);
        Self {
            ghost_color: [red, green, blue, 1.0],
            ..self
        }
    }
}

fn to_linear(srgb: [u8; 3]) -> [f32; 3] {
    srgb.map(|level| (f32::from(level) / 255.0).powf(SRGB_GAMMA))
}

/// The orthographic projection of the one shadow map, which is centred on the camera's target.
struct ShadowProjection {
    clip_from_world: Mat4,
    /// The side of one texel, in metres.
    texel_size: f32,
}

impl ShadowProjection {
    /// Stabilises the map by texel snapping, so that the edges of shadows do not crawl as the camera moves.
    fn new(camera: &Camera, towards_sun: Vec3) -> Self {
        // The extent is rounded up to a power of √2, so that zooming changes it in steps.
        let wanted_half_extent = (camera.distance * SHADOW_EXTENT_PER_DISTANCE).max(MIN_SHADOW_HALF_EXTENT);
        let half_extent = ((wanted_half_extent.log2() * 2.0).ceil() * 0.5).exp2();
        let half_depth = SHADOW_DEPTH_PER_EXTENT * half_extent;
        let texel_size = 2.0 * half_extent / SHADOW_MAP_SIZE as f32;

        // The centre moves by whole texels in the sun's space.
        let sun_from_world = view::look_to_mat4(Vec3::ZERO, -towards_sun, Vec3::Y);
        let centre = (sun_from_world.transform_point3(camera.target.into()) / texel_size).round() * texel_size;

        let clip_from_sun = proj::directx::orthographic(
            centre.x - half_extent,
            centre.x + half_extent,
            centre.y - half_extent,
            centre.y + half_extent,
            -centre.z - half_depth,
            half_depth - centre.z,
        );
        Self {
            clip_from_world: clip_from_sun * sun_from_world,
            texel_size,
        }
    }
}
