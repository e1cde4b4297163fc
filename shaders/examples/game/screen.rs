//! A window, with Feelwright's renderer drawing into it.

use std::sync::Arc;

use feelwright_render::View;
use feelwright_render::wgpu_30::wgpu::util::TextureBlitter;
use feelwright_render::wgpu_30::{Renderer, choose_adapter, device_descriptor, wgpu};
use feelwright_runtime::Frame;
use winit::window::Window;

use crate::Outcome;

pub struct Screen {
    window: Arc<Window>,
    title: String,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    /// What the renderer draws into, while it fits the window, and what copies that there.
    picture: Option<wgpu::Texture>,
    blitter: TextureBlitter,
}

impl Screen {
    pub fn new(window: Arc<Window>) -> Outcome<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(
            window.clone(),
        )));
        let (surface, adapters) = (
            instance.create_surface(window.clone())?,
            pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())),
        );
        let adapter = choose_adapter(adapters.iter().filter(|it| it.is_surface_supported(&surface)))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&device_descriptor(&adapter)))?;
        let mut configuration = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or("the window cannot be drawn in")?;
        // The picture is already encoded as sRGB, and must not be encoded again.
        let formats = surface.get_capabilities(&adapter).formats;
        configuration.format = formats
            .into_iter()
            .find(|it| it.remove_srgb_suffix() == *it && it.add_srgb_suffix() != *it)
            .unwrap_or(configuration.format);
        configuration.present_mode = wgpu::PresentMode::AutoVsync;
        let (renderer, blitter) = (
            Renderer::new(&device, &queue),
            TextureBlitter::new(&device, configuration.format),
        );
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

    pub fn draw(&mut self, frame: &Frame, view: &View, title: &str) {
        self.window.request_redraw();
        if self.title != title {
            title.clone_into(&mut self.title);
            self.window.set_title(title);
        }
        let size = <[u32; 2]>::from(self.window.inner_size()).map(|side| side.max(1));
        self.picture.take_if(|it| [it.width(), it.height()] != size);
        let picture = self.picture.get_or_insert_with(|| {
            [self.configuration.width, self.configuration.height] = size;
            self.surface.configure(&self.device, &self.configuration);
            self.renderer.texture(size)
        });
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        let (Success(target) | Suboptimal(target)) = self.surface.get_current_texture() else {
            return self.picture = None;
        };
        self.renderer.draw(frame, view, picture);
        let [from, to] = [&*picture, &target.texture].map(|it| it.create_view(&Default::default()));
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.blitter.copy(&self.device, &mut encoder, &from, &to);
        self.queue.submit([encoder.finish()]);
        self.queue.present(target);
    }
}
