//! Renders without a window, and reads pictures back from the GPU.

use std::fmt::Display;

use feelwright_runtime::Frame;
use wgpu::BufferUsages;

use super::buffer::create_buffer;
use super::{Error, Ghost, RenderStats, Renderer, choose_adapter, device_descriptor};
use crate::View;

const BYTES_PER_PIXEL: u32 = 4;

/// Creates a renderer on the best adapter there is. The environment variable `WGPU_BACKEND` narrows the choice.
pub fn headless() -> Result<Renderer, Error> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let adapter = choose_adapter(&adapters)?;

    let requested = pollster::block_on(adapter.request_device(&device_descriptor(&adapter)));
    let (device, queue) = requested.map_err(|error| Error::NoDriver(error.to_string()))?;
    let scopes = ErrorScopes::push(&device);
    let renderer = Renderer::new(&device, &queue);
    scopes.pop()?;
    Ok(renderer)
}

/// Catches a device's errors, on which wgpu would otherwise panic. The fields are dropped in order, the innermost first.
struct ErrorScopes {
    out_of_memory: wgpu::ErrorScopeGuard,
    internal: wgpu::ErrorScopeGuard,
    validation: wgpu::ErrorScopeGuard,
}

impl ErrorScopes {
    fn push(device: &wgpu::Device) -> Self {
        Self {
            validation: device.push_error_scope(wgpu::ErrorFilter::Validation),
            internal: device.push_error_scope(wgpu::ErrorFilter::Internal),
            out_of_memory: device.push_error_scope(wgpu::ErrorFilter::OutOfMemory),
        }
    }

    /// Fails if there was any error. A lack of memory comes first, since every use of what was not made is an error too.
    fn pop(self) -> Result<(), Error> {
        let out_of_memory = pollster::block_on(self.out_of_memory.pop());
        let internal = pollster::block_on(self.internal.pop());
        let validation = pollster::block_on(self.validation.pop());
        if out_of_memory.is_some() {
            return Err(Error::OutOfMemory);
        }

        match internal.or(validation) {
            Some(error) => {
                // wgpu spreads its causes over several indented lines.
                let text = error.to_string();
                Err(Error::Refused(text.split_whitespace().collect::<Vec<_>>().join(" ")))
            }
            None => Ok(()),
        }
    }
}

/// A rendered picture in CPU memory.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// The width and the height, in pixels.
    pub size: [u32; 2],
    /// Each pixel's red, green, blue and alpha in sRGB, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
    /// Counts of the work that the picture took.
    #[doc(alias = "stats")]
    pub work: RenderStats,
}

impl Renderer {
    /// Draws a frame and waits for its pixels. Fails if the device runs out of memory, or if a limit of its is passed.
    pub fn picture(&mut self, frame: &Frame, view: &View, size: [u32; 2]) -> Result<Picture, Error> {
        self.picture_among(frame, &[], view, size)
    }

    /// Like [`Renderer::picture`], with the ghosts of [`Renderer::draw_among`].
    pub fn picture_among(
        &mut self,
        frame: &Frame,
        ghosts: &[Ghost],
        view: &View,
        size: [u32; 2],
    ) -> Result<Picture, Error> {
        // An error of the device's is the cause of any failure to read back.
        let scopes = ErrorScopes::push(&self.device);
        let picture = self.draw_and_read(frame, ghosts, view, size);
        scopes.pop()?;
        picture
    }

    fn draw_and_read(
        &mut self,
        frame: &Frame,
        ghosts: &[Ghost],
        view: &View,
        size: [u32; 2],
    ) -> Result<Picture, Error> {
        // The texture is smaller than was asked for if the device allows no more.
        let texture = self.texture(size);
        if readback_bytes(&texture) > self.device.limits().max_buffer_size {
            return Err(readback_error("it is too large for this GPU"));
        }

        let stats = self.draw_among(frame, ghosts, view, &texture);
        Ok(Picture {
            size: [texture.width(), texture.height()],
            pixels: read_pixels(&self.device, &self.queue, &texture)?,
            work: stats,
        })
    }
}

/// Copies a texture to the CPU, and waits for it.
fn read_pixels(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Result<Vec<[u8; 4]>, Error> {
    // A texture cannot be mapped, so copy it into a buffer that can.
    let usage = BufferUsages::COPY_DST | BufferUsages::MAP_READ;
    let buffer = create_buffer(device, "Picture", usage, readback_bytes(texture));
    let row_bytes = padded_row_bytes(texture);
    let destination = wgpu::TexelCopyBufferInfo {
        buffer: &buffer,
        layout: wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(row_bytes),
            ..Default::default()
        },
    };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
    queue.submit([encoder.finish()]);

    // The callback does nothing, because a failure to map shows when the range is asked for.
    buffer.map_async(wgpu::MapMode::Read, .., |_| {});
    device
        .poll(wgpu::PollType::wait_indefinitely())
        .map_err(readback_error)?;
    let mapped = buffer.get_mapped_range(..).map_err(readback_error)?;

    // A software driver shares our memory, and may have left too little of it.
    let width = texture.width() as usize;
    let mut pixels = Vec::new();
    let reserved = pixels.try_reserve_exact(width * texture.height() as usize);
    reserved.map_err(|_| Error::OutOfMemory)?;

    // Drop the padding at the end of each row.
    for row in mapped.chunks(row_bytes as usize) {
        pixels.extend_from_slice(&row.as_chunks().0[..width]);
    }
    Ok(pixels)
}

/// Returns the size of one row of a texture in a buffer, where wgpu requires rows to be aligned.
fn padded_row_bytes(texture: &wgpu::Texture) -> u32 {
    (texture.width() * BYTES_PER_PIXEL).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

fn readback_bytes(texture: &wgpu::Texture) -> u64 {
    u64::from(padded_row_bytes(texture)) * u64::from(texture.height())
}

fn readback_error(cause: impl Display) -> Error {
    Error::Readback(cause.to_string())
}
