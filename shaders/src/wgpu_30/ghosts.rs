//! Other runs, which are drawn as translucent glass beside the one that a picture is of.

use feelwright_runtime::Frame;

use super::bindings::Layouts;
use super::bodies::Bodies;
use super::buffer::{DynamicBuffer, Uploads};
use super::characters::Characters;
use super::globals::Globals;
use crate::View;

/// A frame of another run, to draw translucent in one colour.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Ghost<'a> {
    /// The frame whose bodies, characters and particles are drawn.
    pub frame: &'a Frame,
    /// The frame's own interpolation factor, in place of [`View::blend`].
    pub blend: f32,
    /// The colour, in sRGB.
    pub color: [u8; 3],
}

impl<'a> Ghost<'a> {
    /// Creates a pale blue ghost.
    pub fn new(frame: &'a Frame, blend: f32) -> Self {
        Self {
            frame,
            blend,
            color: [195, 230, 255],
        }
    }
}

/// The GPU buffers of one ghost, which are reused from one picture to the next.
pub(super) struct GhostDrawables {
    /// A copy of the picture's globals, with the ghost's colour.
    globals: DynamicBuffer,
    pub bodies: Bodies,
    pub characters: Characters,
}

impl GhostDrawables {
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            globals: DynamicBuffer::new(device, "Ghost's globals", wgpu::BufferUsages::UNIFORM),
            bodies: Bodies::new(device),
            characters: Characters::new(device),
        }
    }

    /// Uploads a ghost apart from its particles, and returns the shared bind group to draw it with.
    pub fn prepare(
        &mut self,
        uploads: &mut Uploads,
        layouts: &Layouts,
        ghost: &Ghost,
        view: &View,
        size: [u32; 2],
    ) -> wgpu::BindGroup {
        let ghost_view = view.for_ghost(ghost.blend);
        self.globals
            .write(uploads, &[Globals::new(view, size).with_ghost_color(ghost.color)]);
        self.bodies.prepare(uploads, ghost.frame, &ghost_view);
        self.characters.prepare(uploads, layouts, ghost.frame, &ghost_view);

        let shared = self.characters.shared_buffers(self.globals.buffer());
        shared.bind(uploads.device, layouts)
    }
}
