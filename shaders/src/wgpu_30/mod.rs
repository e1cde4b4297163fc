//! The renderer for wgpu 30.

mod atlas;
mod bodies;
mod buffer;
mod characters;
mod crowds;
mod globals;
mod headless;
mod images;
mod lines;
mod models;
mod palette;
mod particles;
mod pipelines;
mod stopwatch;
mod targets;

use feelwright_runtime::Frame;
pub use headless::{Picture, headless};
pub use stopwatch::{Pass, Timings};
pub use wgpu;

use crate::View;
pub use crate::former_names::Work;
use bodies::Bodies;
use buffer::{Growing, Uploads};
use characters::Characters;
use crowds::Crowds;
use lines::Lines;
use particles::Particles;
use pipelines::{Layouts, Pipelines};
use stopwatch::{Stamps, Stopwatch};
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
    let (usable, old): (Vec<_>, Vec<_>) = adapters.into_iter().partition(|adapter| {
        adapter
            .get_downlevel_capabilities()
            .flags
            .contains(wgpu::DownlevelFlags::VERTEX_STORAGE)
    });
    let rank = |info: wgpu::AdapterInfo| {
        (
            info.device_type == Cpu,
            info.backend == wgpu::Backend::Gl,
            info.device_type != DiscreteGpu,
        )
    };
    usable
        .into_iter()
        .min_by_key(|adapter| rank(adapter.get_info()))
        .cloned()
        .ok_or_else(|| match old.first() {
            Some(adapter) => Error::TooOld(adapter.get_info().name),
            None => Error::NoDriver("none was found".to_owned()),
        })
}

/// What to ask an adapter for.
pub fn device_descriptor(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    let required_features = adapter.features() & wgpu::Features::TIMESTAMP_QUERY;
    wgpu::DeviceDescriptor {
        label: Some("Feelwright"),
        required_features,
        required_limits: adapter.limits(),
        ..Default::default()
    }
}

/// What a picture took.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct RenderStats {
    /// Particles, and lengths of ribbon, that were drawn.
    pub particles: u32,
    /// Draw calls for them.
    pub particle_draws: u32,
    /// Dispatches of the compute shaders that skin characters and pose crowds.
    pub skinning_dispatches: u32,
    /// Draw calls of every kind.
    pub draws: u32,
    /// Sent to the GPU, apart from models and images, which are sent once.
    pub upload_bytes: u64,
}

/// Draws frames, lit and shadowed, with characters skinned on the GPU.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    ring: wgpu::util::StagingBelt,
    stopwatch: Option<Stopwatch>,
    layouts: Layouts,
    pipelines: Pipelines,
    shadows: Shadows,
    targets: Option<Targets>,
    globals: Growing,
    bodies: Bodies,
    characters: Characters,
    crowds: Crowds,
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
            ring: Uploads::ring(device),
            stopwatch: None,
            crowds: Crowds::default(),
            pipelines: Pipelines::new(device, &layouts),
            shadows: Shadows::new(device, &layouts),
            targets: None,
            globals: Growing::new(device, "Globals", wgpu::BufferUsages::UNIFORM),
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
        self.characters.warnings().chain(
            self.particles
                .warnings
                .iter()
                .chain(&self.crowds.warnings)
                .map(String::as_str),
        )
    }

    /// Starts or stops timing pictures on the GPU. Returns whether it is timing: the device may have no timestamps.
    pub fn set_timing(&mut self, on: bool) -> bool {
        self.stopwatch = on
            .then(|| self.stopwatch.take().or_else(|| Stopwatch::new(&self.device)))
            .flatten();
        self.stopwatch.is_some()
    }

    /// Of the first picture since the last answer, once the GPU has finished it. It never waits.
    pub fn timings(&mut self) -> Option<Timings> {
        let stopwatch = self.stopwatch.as_mut()?;
        self.device.poll(wgpu::PollType::Poll).ok()?;
        stopwatch.read(self.queue.get_timestamp_period())
    }

    /// Draws a frame over the whole of a texture of [`Renderer::FORMAT`], and submits the work.
    pub fn draw(&mut self, frame: &Frame, view: &View, into: &wgpu::Texture) -> RenderStats {
        self.draw_beside(frame, None, view, into)
    }

    /// The same, with the bodies and characters of another frame, at a blend of its own, as a translucent ghost.
    pub fn draw_beside(
        &mut self,
        frame: &Frame,
        ghost: Option<(&Frame, f32)>,
        view: &View,
        into: &wgpu::Texture,
    ) -> RenderStats {
        profiling::scope!("Feelwright picture");
        let Self {
            device,
            layouts,
            pipelines,
            globals,
            bodies,
            characters,
            crowds,
            particles,
            lines,
            ..
        } = self;
        let (mut uploads, size) = (
            Uploads::new(device, &self.queue, &mut self.ring),
            [into.width(), into.height()],
        );
        globals.write(&mut uploads, &[globals::Globals::new(view, size)]);
        bodies.prepare(&mut uploads, frame, view);
        characters.prepare(&mut uploads, layouts, frame, view);
        particles.prepare(&mut uploads, layouts, frame, view);
        lines.prepare(&mut uploads, frame, view);
        let bindings = |[palette, moved]: [&wgpu::Buffer; 2]| {
            pipelines::bind(
                device,
                &layouts.shared,
                [globals.buffer(), palette, moved].map(wgpu::Buffer::as_entire_binding),
            )
        };
        crowds.prepare(&mut uploads, layouts, (frame, view), |palette| {
            bindings([palette, characters.buffers()[1]])
        });
        let shared = bindings(characters.buffers());
        let ghost = ghost.map(|(frame, blend)| {
            let ((bodies, characters), view) = (&mut self.ghost, &view.of_ghost(blend));
            bodies.prepare(&mut uploads, frame, view);
            characters.prepare(&mut uploads, layouts, frame, view);
            (&*bodies, &*characters, bindings(characters.buffers()))
        });
        self.targets.take_if(|targets| targets.size != size);
        let targets = self.targets.get_or_insert_with(|| Targets::new(device, layouts, size));
        let mut work = RenderStats {
            particles: particles.count(),
            upload_bytes: uploads.bytes,
            ..RenderStats::default()
        };
        let (encoder, stamps) = (&mut uploads.encoder, &mut Stamps::new(self.stopwatch.as_ref()));

        let casts = [&*characters].into_iter().chain(ghost.as_ref().map(|it| it.1));
        if let Some([skin, pose]) = pipelines
            .compute
            .as_ref()
            .filter(|_| crowds.computes() || casts.clone().any(Characters::computes))
        {
            let timestamp_writes = stamps.compute(Pass::Skinning);
            let pass = &mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: Some("Skinning"),
                timestamp_writes,
            });
            work.skinning_dispatches =
                crowds.pose(device, pass, pose) + casts.map(|it| it.skin(device, pass, skin)).sum::<u32>();
        }

        let mut pass = self.shadows.pass(encoder, stamps);
        work.draws += crowds.draw(&mut pass, &pipelines.skinned_shadow);
        pass.set_bind_group(0, &shared, &[]);
        work.draws +=
            bodies.draw(&mut pass, &pipelines.body_shadow) + characters.draw(&mut pass, &pipelines.skinned_shadow);
        drop(pass);

        let mut pass = targets.scene_pass(encoder, stamps);
        pass.set_bind_group(1, &self.shadows.bindings, &[]);
        work.draws += crowds.draw(&mut pass, &pipelines.skinned);
        pass.set_bind_group(0, &shared, &[]);
        work.draws += characters.draw(&mut pass, &pipelines.skinned) + bodies.draw(&mut pass, &pipelines.body);
        for backdrop in [Some(&pipelines.sky), view.grid.then_some(&pipelines.grid)]
            .into_iter()
            .flatten()
        {
            pass.set_pipeline(backdrop);
            pass.draw(0..4, 0..1);
            work.draws += 1;
        }
        if let Some((bodies, characters, bindings)) = &ghost {
            pass.set_bind_group(0, bindings, &[]);
            work.draws +=
                bodies.draw(&mut pass, &pipelines.ghost_body) + characters.draw(&mut pass, &pipelines.ghost_skinned);
        }
        work.draws += lines.draw(&mut pass, pipelines);
        drop(pass);

        if work.particles > 0 {
            let mut pass = targets.particle_pass(encoder, &shared, stamps);

            work.particle_draws = particles.draw(device, (layouts, pipelines), &mut pass);
        }
        let into = &into.create_view(&Default::default());
        work.draws +=
            work.particle_draws + targets.finish((encoder, stamps), (&shared, pipelines), work.particles > 0, into);
        let used = stamps.used;
        self.stopwatch
            .iter_mut()
            .for_each(|stopwatch| stopwatch.stop(encoder, used));
        uploads.submit();
        work
    }
}
