//! The renderer for wgpu 30.

mod atlas;
mod bodies;
mod buffer;
mod characters;
mod globals;
mod headless;
mod images;
mod lines;
mod particles;
mod pipelines;
mod targets;

use feelwright_runtime::Frame;
pub use headless::{Picture, headless};
pub use wgpu;

use crate::View;
use bodies::Bodies;
use buffer::Growing;
use characters::Characters;
use lines::Lines;
use particles::Particles;
use pipelines::{Layouts, Pipelines};
use targets::{Shadows, Targets};

/// Why nothing can be drawn.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no driver, or it would not start.
    #[error("no graphics driver could be started ({0}). {DRIVER_ADVICE}")]
    NoDriver(String),
    /// The driver lacks something that the renderer needs.
    #[error("the graphics driver `{0}` is too old: Vulkan, DirectX 12, Metal or OpenGL 4.3 is needed. {DRIVER_ADVICE}")]
    TooOld(String),
    /// A picture did not come back from the device.
    #[error("the picture could not be read back: {0}")]
    Readback(String),
}

const DRIVER_ADVICE: &str = if cfg!(target_os = "linux") {
    "Install your GPU's Vulkan driver, or Mesa's software one: on Debian and Ubuntu, \
     `sudo apt install libvulkan1 mesa-vulkan-drivers`; on Fedora, `sudo dnf install vulkan-loader mesa-vulkan-drivers`"
} else if cfg!(windows) {
    "Install the latest driver from your GPU's maker; without a GPU, Windows 10 and later draw in software"
} else {
    "Update the system, which brings its graphics driver"
};

/// The best of some adapters that the renderer works on: a GPU before a software driver, and OpenGL last of each.
pub fn choose_adapter<'a>(adapters: impl IntoIterator<Item = &'a wgpu::Adapter>) -> Result<wgpu::Adapter, Error> {
    use wgpu::DeviceType::{Cpu, DiscreteGpu};
    let (usable, old): (Vec<_>, Vec<_>) = adapters
        .into_iter()
        .partition(|adapter| adapter.get_downlevel_capabilities().flags.contains(wgpu::DownlevelFlags::VERTEX_STORAGE));
    let rank = |info: wgpu::AdapterInfo| {
        (info.device_type == Cpu, info.backend == wgpu::Backend::Gl, info.device_type != DiscreteGpu)
    };
    usable.into_iter().min_by_key(|adapter| rank(adapter.get_info())).cloned().ok_or_else(|| match old.first() {
        Some(adapter) => Error::TooOld(adapter.get_info().name),
        None => Error::NoDriver("none was found".to_owned()),
    })
}

/// What to ask an adapter for.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    wgpu::DeviceDescriptor { label: Some("Feelwright"), required_limits: adapter.limits(), ..Default::default() }
}

/// What a picture took.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Work {
    /// Particles, and lengths of ribbon, that were drawn.
    pub particles: u32,
    /// Draw calls for them.
    pub particle_draws: u32,
    /// Dispatches of the compute shader that skins.
    pub skinning_dispatches: u32,
}

/// Draws frames, lit and shadowed, with characters skinned on the GPU.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    layouts: Layouts,
    pipelines: Pipelines,
    shadows: Shadows,
    targets: Option<Targets>,
    globals: Growing,
    bodies: Bodies,
    characters: Characters,
    ghost: (Bodies, Characters),
    particles: Particles,
    lines: Lines,
}

impl Renderer {
    /// The format of the textures that it draws into. What it writes is already encoded as sRGB.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    /// The device must allow storage buffers in vertex shaders.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let layouts = Layouts::new(device);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            pipelines: Pipelines::new(device, &layouts),
            shadows: Shadows::new(device, &layouts),
            targets: None,
            globals: Growing::new(device, wgpu::BufferUsages::UNIFORM),
            bodies: Bodies::new(device),
            characters: Characters::new(device),
            ghost: (Bodies::new(device), Characters::new(device)),
            particles: Particles::new(device, queue, &layouts),
            lines: Lines::new(device),
            layouts,
        }
    }

    /// A texture that [`Renderer::draw`] can draw into, no larger than the device allows.
    pub fn texture(&self, size: [u32; 2]) -> wgpu::Texture {
        let size = size.map(|side| side.clamp(1, self.device.limits().max_texture_dimension_2d));
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
        targets::attachment(&self.device, size, Self::FORMAT, 1, usage)
    }

    /// What could not be drawn as it should in the last picture, such as an image that would not decode.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.characters.warnings().chain(self.particles.warnings.iter().map(String::as_str))
    }

    /// Draws a frame over the whole of a texture of [`Renderer::FORMAT`], and submits the work.
    pub fn draw(&mut self, frame: &Frame, view: &View, into: &wgpu::Texture) -> Work {
        self.draw_beside(frame, None, view, into)
    }

    /// The same, with the bodies and characters of another frame, at a blend of its own, as a translucent ghost.
    pub fn draw_beside(
        &mut self,
        frame: &Frame,
        ghost: Option<(&Frame, f32)>,
        view: &View,
        into: &wgpu::Texture,
    ) -> Work {
        let (device, queue, size) = (&self.device, &self.queue, [into.width(), into.height()]);
        self.globals.write(device, queue, &[globals::Globals::new(view, size)]);
        self.bodies.prepare(device, queue, frame, view);
        self.characters.prepare(device, queue, &self.layouts, frame, view);
        self.particles.prepare(device, queue, &self.layouts, frame, view);
        self.lines.prepare(device, queue, frame, view);
        let bindings = |characters: &Characters| {
            let [palette, moved] = characters.buffers();
            pipelines::bind(
                device,
                &self.layouts.shared,
                [self.globals.buffer(), palette, moved].map(wgpu::Buffer::as_entire_binding),
            )
        };
        let shared = bindings(&self.characters);
        let ghost = ghost.map(|(frame, blend)| {
            let ((bodies, characters), view) = (&mut self.ghost, &view.of_ghost(blend));
            bodies.prepare(device, queue, frame, view);
            characters.prepare(device, queue, &self.layouts, frame, view);
            (&*bodies, &*characters, bindings(characters))
        });
        self.targets.take_if(|targets| targets.size != size);
        let targets = self.targets.get_or_insert_with(|| Targets::new(device, &self.layouts, size));
        let (pipelines, mut encoder) = (&self.pipelines, device.create_command_encoder(&Default::default()));

        let casts = [&self.characters].into_iter().chain(ghost.as_ref().map(|it| it.1));
        let skinning_dispatches = casts.map(|it| it.skin(device, &mut encoder)).sum();
        let mut pass = self.shadows.pass(&mut encoder);
        pass.set_bind_group(0, &shared, &[]);
        self.bodies.draw(&mut pass, &pipelines.body_shadow);
        self.characters.draw(&mut pass, &pipelines.skinned_shadow);
        drop(pass);

        let mut pass = targets.scene_pass(&mut encoder);
        pass.set_bind_group(0, &shared, &[]);
        pass.set_bind_group(1, &self.shadows.bindings, &[]);
        self.characters.draw(&mut pass, &pipelines.skinned);
        self.bodies.draw(&mut pass, &pipelines.body);
        for backdrop in [Some(&pipelines.sky), view.grid.then_some(&pipelines.grid)].into_iter().flatten() {
            pass.set_pipeline(backdrop);
            pass.draw(0..4, 0..1);
        }
        if let Some((bodies, characters, bindings)) = &ghost {
            pass.set_bind_group(0, bindings, &[]);
            bodies.draw(&mut pass, &pipelines.ghost_body);
            characters.draw(&mut pass, &pipelines.ghost_skinned);
        }
        self.lines.draw(&mut pass, pipelines);
        drop(pass);

        let mut work = Work { skinning_dispatches, particles: self.particles.count(), particle_draws: 0 };
        if work.particles > 0 {
            let mut pass = targets.particle_pass(&mut encoder, &shared);
            pass.set_pipeline(&pipelines.particles);
            work.particle_draws = self.particles.draw(device, &self.layouts, &mut pass);
        }
        targets.finish(&mut encoder, (&shared, pipelines), work.particles > 0, &into.create_view(&Default::default()));
        queue.submit([encoder.finish()]);
        work
    }
}
