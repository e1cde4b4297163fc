//! What is the same for a whole picture. It mirrors `Globals` in `common.wgsl`.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::{proj, view};
use glam::{Mat4, Vec3};

use super::targets::SHADOW_SIDE;
use crate::{Backdrop, View};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Globals {
    clip_from_world: Mat4,
    shadow_from_world: Mat4,
    eye: Vec3,
    haze: f32,
    right: Vec3,
    tan_half_width: f32,
    up: Vec3,
    tan_half_height: f32,
    sun: Vec3,
    shadow_texel: f32,
    highlight: Vec3,
    grid_step: f32,
    pixels: [f32; 2],
    pixels_per_point: f32,
    near: f32,
    backdrop: [f32; 4],
}

impl Globals {
    pub fn new(view: &View, size: [u32; 2]) -> Self {
        let (camera, pixels) = (&view.camera, size.map(|side| side as f32));
        let (aspect, sun) = (pixels[0] / pixels[1], Vec3::new(-0.42, 0.74, 0.52).normalize());
        // The shadowed area grows in steps and moves by whole texels, so that its edges do not crawl.
        let reach = (((camera.distance * 1.1).max(2.0).log2() * 2.0).ceil() * 0.5).exp2();
        let shadow_texel = 2.0 * reach / SHADOW_SIDE as f32;
        let towards_sun = view::look_to_mat4(Vec3::ZERO, -sun, Vec3::Y);
        let Vec3 { x, y, z } =
            (towards_sun.transform_point3(camera.target.into()) / shadow_texel).round() * shadow_texel;
        let lens = proj::directx::orthographic(
            x - reach,
            x + reach,
            y - reach,
            y + reach,
            -z - 4.0 * reach,
            4.0 * reach - z,
        );
        Self {
            clip_from_world: camera.clip_from_world(aspect),
            shadow_from_world: lens * towards_sun,
            eye: camera.eye().into(),
            haze: camera.distance.max(4.0) * 10.0,
            right: camera.turn() * Vec3::X,
            tan_half_width: camera.tan_half_height() * aspect,
            up: camera.turn() * Vec3::Y,
            tan_half_height: camera.tan_half_height(),
            sun,
            shadow_texel,
            highlight: Vec3::from(view.highlight_color.map(|level| (f32::from(level) / 255.0).powf(2.2))),
            grid_step: 10_f32.powf((camera.distance / 8.0).log10().floor().max(0.0)),
            pixels,
            pixels_per_point: view.pixels_per_point,
            near: camera.near(),
            backdrop: match view.backdrop {
                Backdrop::Scenery => [0.0; 4],
                Backdrop::Dark => [0.002, 0.002, 0.003, 1.0],
                Backdrop::Light => [0.68, 0.7, 0.73, 1.0],
            },
        }
    }
}
