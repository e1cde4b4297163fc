//! Pictures without a window.

use feelwright_runtime::Frame;

use super::{Error, RenderStats, Renderer, buffer, choose_adapter, device_descriptor};
use crate::View;

/// A renderer on the best adapter there is. `WGPU_BACKEND` narrows the choice.
pub fn headless() -> Result<Renderer, Error> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = choose_adapter(&pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())))?;
    let opened = pollster::block_on(adapter.request_device(&device_descriptor(&adapter)));
    let (device, queue) = opened.map_err(|error| Error::NoDriver(error.to_string()))?;
    Ok(Renderer::new(&device, &queue))
}

/// A picture in memory.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// Width and height.
    pub size: [u32; 2],
    /// Red, green, blue and alpha in sRGB, row by row from the top.
    pub pixels: Vec<[u8; 4]>,
    /// What it took.
    pub work: RenderStats,
}

impl Renderer {
    /// Draws a frame and waits for its pixels.
    pub fn picture(&mut self, frame: &Frame, view: &View, size: [u32; 2]) -> Result<Picture, Error> {
        let failed = |error: &dyn std::fmt::Display| Error::Readback(error.to_string());
        let texture = self.texture(size);
        let size @ [width, height] = [texture.width(), texture.height()];
        let stride = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let bytes = u64::from(stride) * u64::from(height);
        if bytes > self.device.limits().max_buffer_size {
            return Err(failed(&"it is too large for this GPU"));
        }
        let work = self.draw(frame, view, &texture);
        let buffer = buffer::allocate(
            &self.device,
            "Picture",
            wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            bytes,
        );
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(stride),
            ..Default::default()
        };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            },
            texture.size(),
        );
        self.queue.submit([encoder.finish()]);
        // A failure to map shows when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device
            .poll(wgpu::PollType::wait_indefinitely())
            .map_err(|error| failed(&error))?;
        let mapped = buffer.get_mapped_range(..).map_err(|error| failed(&error))?;
        let rows = mapped
            .chunks(stride as usize)
            .flat_map(|row| &row.as_chunks().0[..width as usize]);
        Ok(Picture {
            size,
            pixels: rows.copied().collect(),
            work,
        })
    }
}
