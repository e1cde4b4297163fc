//! A window, with Feelwright's renderer drawing into it.

use std::sync::Arc;

use feelwright_render::View;
use feelwright_render::wgpu_30::wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
use feelwright_render::wgpu_30::wgpu::util::TextureBlitter;
use feelwright_render::wgpu_30::{Renderer, choose_adapter, device_descriptor, wgpu};
use feelwright_runtime::Frame;
use winit::window::Window;

use crate::Result;

pub struct Screen {
    window: Arc<Window>,
    title: String,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    /// The texture that the renderer draws into. `None` means that the surface must be configured first.
    picture: Option<wgpu::Texture>,
    /// Copies the picture to the surface, whose format may not be the renderer's.
    blitter: TextureBlitter,
}

impl Screen {
    pub fn new(window: Arc<Window>) -> Result<Self> {
        let descriptor = wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(window.clone()));
        let instance = wgpu::Instance::new(descriptor);
        let surface = instance.create_surface(window.clone())?;

        // Open the best adapter that can present to this window.
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
        let adapter = choose_adapter(adapters.iter().filter(|adapter| adapter.is_surface_supported(&surface)))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&device_descriptor(&adapter)))?;

        // The size is set when the first frame is drawn.
        let mut configuration = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or("the window cannot be drawn in")?;
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let formats = surface.get_capabilities(&adapter).formats;
        if let Some(format) = formats.into_iter().find(stores_srgb_unchanged) {
            configuration.format = format;
        }

        let renderer = Renderer::new(&device, &queue);
        let blitter = TextureBlitter::new(&device, configuration.format);
        window.request_redraw();
        Ok(Self {
            window,
            title: String::new(),
            surface,
            configuration,
            device,
            queue,
            renderer,
            picture: None,
            blitter,
        })
    }

    pub fn set_title(&mut self, title: &str) {
        if self.title != title {
            title.clone_into(&mut self.title);
            self.window.set_title(title);
        }
    }

    /// Draws and presents a frame, and asks winit for the next.
    pub fn draw(&mut self, frame: &Frame, view: &View) {
        self.window.request_redraw();

        // The surface and the picture follow the window's size.
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.max(1));
        let picture = match &self.picture {
            Some(picture) if [picture.width(), picture.height()] == size => picture.clone(),
            _ => self.resize(size),
        };

        // With no texture to present, skip this frame and configure the surface afresh for the next.
        let (Success(target) | Suboptimal(target)) = self.surface.get_current_texture() else {
            self.picture = None;
            return;
        };

        self.renderer.draw(frame, view, &picture);

        let source = picture.create_view(&Default::default());
        let destination = target.texture.create_view(&Default::default());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.blitter.copy(&self.device, &mut encoder, &source, &destination);
        self.queue.submit([encoder.finish()]);
        self.queue.present(target);
    }

    /// Configures the surface at a size, and returns a new picture to match.
    fn resize(&mut self, size: [u32; 2]) -> wgpu::Texture {
        [self.configuration.width, self.configuration.height] = size;
        self.surface.configure(&self.device, &self.configuration);

        let picture = self.renderer.texture(size);
        self.picture = Some(picture.clone());
        picture
    }
}

/// Returns whether a format is the plain twin of an sRGB one. The picture is already encoded as sRGB, and a surface
/// with an sRGB format would encode it again.
fn stores_srgb_unchanged(format: &wgpu::TextureFormat) -> bool {
    format.remove_srgb_suffix() == *format && format.add_srgb_suffix() != *format
}
