//! The renderer, which uploads a frame and records its passes in order.

use feelwright_runtime::Frame;

use super::bindings::{Layouts, create_bind_group};
use super::blending::draw_back_to_front;
use super::bodies::Bodies;
use super::buffer::{DynamicBuffer, Uploads};
use super::characters::Characters;
use super::crowds::Crowds;
use super::ghosts::{Ghost, GhostDrawables};
use super::globals::Globals;
use super::gpu_timer::{GpuTimer, Pass, Timestamps, Timings};
use super::lines::Lines;
use super::meshes::QUAD_VERTICES;
use super::particles::Particles;
use super::pipelines::Pipelines;
use super::targets::{PassEncoder, RenderTargets, ShadowMap, create_attachment};
use crate::View;

/// Counts of the work that one picture took.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct RenderStats {
    /// The number of particles and ribbon segments that were drawn.
    pub particles: u32,
    /// The number of draw calls for particles.
    pub particle_draws: u32,
    /// The number of dispatches of the compute shaders that skin characters and pose crowds.
    pub skinning_dispatches: u32,
    /// The number of draw calls of every kind.
    pub draws: u32,
    /// The number of bytes sent to the GPU, apart from models and images, which are sent once.
    pub upload_bytes: u64,
}

/// Draws frames, lit and shadowed, with characters skinned on the GPU.
///
/// It is a forward renderer. A picture takes these passes, in this order:
///
/// 1. [`Pass::Skinning`] poses crowds, and skins the characters that ask for the compute shader.
/// 2. [`Pass::Shadows`] draws depth as the sun sees it.
/// 3. [`Pass::Scene`] draws opaque geometry, the sky, the grid, blended meshes, lines and ghosts, into a
///    multisampled HDR target.
/// 4. [`Pass::Particles`] turns the pools of large emitters into sorted quads. It then draws all particles into a
///    target of their own, fading them against the scene's depth.
/// 5. [`Pass::Finish`] blooms the particles, lays them over the scene, tone-maps, and encodes as sRGB.
pub struct Renderer {
    pub(super) device: wgpu::Device,
    pub(super) queue: wgpu::Queue,
    staging_belt: wgpu::util::StagingBelt,
    timer: Option<GpuTimer>,
    layouts: Layouts,
    pipelines: Pipelines,
    shadow_map: ShadowMap,
    /// The intermediate textures, at the size of the last picture.
    targets: Option<RenderTargets>,
    drawables: Drawables,
}

impl Renderer {
    /// The format of the textures that the renderer draws into. What it writes is already encoded as sRGB.
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    /// Creates a renderer. The device must allow storage buffers in vertex shaders.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> Self {
        let layouts = Layouts::new(device);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            staging_belt: Uploads::create_staging_belt(device),
            timer: None,
            pipelines: Pipelines::new(device, &layouts),
            shadow_map: ShadowMap::new(device, &layouts),
            targets: None,
            drawables: Drawables::new(device, queue, &layouts),
            layouts,
        }
    }

    /// Creates a texture that [`Renderer::draw`] can draw into, no larger than the device allows.
    pub fn texture(&self, size: [u32; 2]) -> wgpu::Texture {
        let size = size.map(|side| side.clamp(1, self.device.limits().max_texture_dimension_2d));
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC;
        create_attachment(&self.device, size, Self::FORMAT, 1, usage)
    }

    /// Returns what could not be drawn as it should in the last picture, such as an image that would not decode.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        let Drawables {
            characters,
            particles,
            crowds,
            ..
        } = &self.drawables;
        characters
            .warnings()
            .chain(particles.warnings())
            .chain(crowds.warnings())
    }

    /// Starts or stops timing pictures on the GPU. Returns whether it is timing: the device may have no timestamps.
    pub fn set_timing(&mut self, on: bool) -> bool {
        if !on {
            self.timer = None;
        } else if self.timer.is_none() {
            self.timer = GpuTimer::new(&self.device);
        }
        self.timer.is_some()
    }

    /// Returns the timings of the first picture since the last answer, once the GPU has finished it. It never waits.
    pub fn timings(&mut self) -> Option<Timings> {
        let timer = self.timer.as_mut()?;
        self.device.poll(wgpu::PollType::Poll).ok()?;
        timer.read(self.queue.get_timestamp_period())
    }

    /// Draws a frame over the whole of a texture of [`Renderer::FORMAT`], and submits the work.
    pub fn draw(&mut self, frame: &Frame, view: &View, into: &wgpu::Texture) -> RenderStats {
        self.draw_beside(frame, None, view, into)
    }

    /// Draws a frame as [`Renderer::draw`] does, with the bodies, characters and particles of another as a ghost.
    ///
    /// The ghost's frame comes with an interpolation factor of its own, in place of [`View::blend`].
    #[doc(alias = "draw_with_ghost")]
    pub fn draw_beside(
        &mut self,
        frame: &Frame,
        ghost: Option<(&Frame, f32)>,
        view: &View,
        into: &wgpu::Texture,
    ) -> RenderStats {
        let ghost = ghost.map(|(ghost_frame, ghost_blend)| Ghost::new(ghost_frame, ghost_blend));
        self.draw_among(frame, ghost.as_slice(), view, into)
    }

    /// Draws a frame as [`Renderer::draw`] does, with any number of ghosts, each in its own colour.
    pub fn draw_among(&mut self, frame: &Frame, ghosts: &[Ghost], view: &View, into: &wgpu::Texture) -> RenderStats {
        profiling::scope!("Feelwright picture");
        let size = [into.width(), into.height()];

        // Upload first. The copies go into the same command buffer as the passes, ahead of them.
        let mut uploads = Uploads::new(&self.device, &self.queue, &mut self.staging_belt);
        let shared = self.drawables.prepare(&mut uploads, &self.layouts, frame, view, size);
        self.drawables
            .particles
            .prepare(&mut uploads, &self.layouts, frame, ghosts, view);
        let ghost_shared = self
            .drawables
            .prepare_ghosts(&mut uploads, &self.layouts, ghosts, view, size);
        let mut stats = RenderStats {
            particles: self.drawables.particles.count(),
            upload_bytes: uploads.bytes_sent(),
            ..RenderStats::default()
        };

        // The intermediate textures are kept until the size changes.
        if self.targets.as_ref().is_some_and(|targets| targets.size() != size) {
            self.targets = None;
        }
        let targets = self
            .targets
            .get_or_insert_with(|| RenderTargets::new(&self.device, &self.layouts, size));

        // Record the passes, in order.
        let passes = Passes {
            device: &self.device,
            layouts: &self.layouts,
            pipelines: &self.pipelines,
            shadow_map: &self.shadow_map,
            targets,
            drawables: &self.drawables,
            shared,
            ghost_shared,
        };
        let mut pass_encoder = PassEncoder {
            encoder: uploads.encoder(),
            timestamps: Timestamps::new(self.timer.as_ref()),
        };
        stats.skinning_dispatches = passes.record_skinning(&mut pass_encoder);
        stats.draws += passes.record_shadows(&mut pass_encoder);
        stats.draws += passes.record_scene(&mut pass_encoder, frame, view);
        stats.particle_draws = passes.record_particles(&mut pass_encoder);
        stats.draws += stats.particle_draws;
        stats.draws += passes.record_finish(&mut pass_encoder, into);

        // Timestamps are resolved in the same submission, after the last pass has written its own.
        let timed_passes = pass_encoder.timestamps.timed_passes();
        if let Some(timer) = &mut self.timer {
            timer.request_readback(uploads.encoder(), timed_passes);
        }
        uploads.submit();
        stats
    }
}

/// All that can be in a picture, with the GPU buffers that are reused from one picture to the next.
struct Drawables {
    globals: DynamicBuffer,
    bodies: Bodies,
    characters: Characters,
    crowds: Crowds,
    particles: Particles,
    lines: Lines,
    /// As many as the picture with the most ghosts had.
    ghosts: Vec<GhostDrawables>,
}

impl Drawables {
    fn new(device: &wgpu::Device, queue: &wgpu::Queue, layouts: &Layouts) -> Self {
        Self {
            globals: DynamicBuffer::new(device, "Globals", wgpu::BufferUsages::UNIFORM),
            bodies: Bodies::new(device),
            characters: Characters::new(device),
            crowds: Crowds::default(),
            particles: Particles::new(device, queue, layouts),
            lines: Lines::new(device),
            ghosts: Vec::new(),
        }
    }

    /// Uploads a frame apart from its sprites, and returns the shared bind group to draw it with.
    fn prepare(
        &mut self,
        uploads: &mut Uploads,
        layouts: &Layouts,
        frame: &Frame,
        view: &View,
        size: [u32; 2],
    ) -> wgpu::BindGroup {
        let globals = Globals::new(view, size);
        self.globals.write(uploads, &[globals]);
        self.bodies.prepare(uploads, frame, view);
        self.characters.prepare(uploads, layouts, frame, view);
        self.lines.prepare(uploads, frame, view);

        // Writing may replace a buffer with a larger one, so bind groups are made only after it.
        let shared = self.characters.shared_buffers(self.globals.buffer());
        self.crowds.prepare(uploads, layouts, frame, view, shared);
        self.crowds.cull(uploads, &globals);
        shared.bind(uploads.device, layouts)
    }

    /// Uploads the ghosts apart from their sprites, and returns the shared bind group to draw each with.
    fn prepare_ghosts(
        &mut self,
        uploads: &mut Uploads,
        layouts: &Layouts,
        ghosts: &[Ghost],
        view: &View,
        size: [u32; 2],
    ) -> Vec<wgpu::BindGroup> {
        let count = self.ghosts.len().max(ghosts.len());
        self.ghosts.resize_with(count, || GhostDrawables::new(uploads.device));

        let mut bind_groups = Vec::new();
        for (drawables, ghost) in self.ghosts.iter_mut().zip(ghosts) {
            bind_groups.push(drawables.prepare(uploads, layouts, ghost, view, size));
        }
        bind_groups
    }
}

/// Records the passes of a picture that has been uploaded. Each method returns its number of draw calls or dispatches.
struct Passes<'a> {
    device: &'a wgpu::Device,
    layouts: &'a Layouts,
    pipelines: &'a Pipelines,
    shadow_map: &'a ShadowMap,
    targets: &'a RenderTargets,
    drawables: &'a Drawables,
    /// Bind group 0 for the frame.
    shared: wgpu::BindGroup,
    /// Bind group 0 for each of the picture's ghosts.
    ghost_shared: Vec<wgpu::BindGroup>,
}

impl Passes<'_> {
    fn record_skinning(&self, pass_encoder: &mut PassEncoder) -> u32 {
        let Drawables {
            crowds,
            characters,
            ghosts,
            ..
        } = self.drawables;
        let Some(pipelines) = &self.pipelines.compute else {
            return 0;
        };

        // Any further ghosts are those of an earlier picture, and are ignored.
        let ghosts = &ghosts[..self.ghost_shared.len()];
        let skins_ghost = ghosts.iter().any(|ghost| ghost.characters.needs_compute());
        if !(crowds.needs_compute() || characters.needs_compute() || skins_ghost) {
            return 0;
        }

        let mut pass = pass_encoder.encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some("Skinning"),
            timestamp_writes: pass_encoder.timestamps.for_compute_pass(Pass::Skinning),
        });
        let mut dispatches = crowds.dispatch_posing(self.device, &mut pass, &pipelines.pose_crowd);
        dispatches += characters.dispatch_skinning(self.device, &mut pass, &pipelines.skin);
        for ghost in ghosts.iter().filter(|ghost| ghost.characters.needs_compute()) {
            dispatches += ghost
                .characters
                .dispatch_skinning(self.device, &mut pass, &pipelines.skin);
        }
        dispatches
    }

    fn record_shadows(&self, pass_encoder: &mut PassEncoder) -> u32 {
        let Self {
            drawables, pipelines, ..
        } = self;
        let mut pass = self.shadow_map.begin_pass(pass_encoder);
        pass.set_bind_group(1, &create_bind_group(self.device, &self.layouts.empty, []), &[]);

        // Crowds set a bind group 0 of their own, so they go first.
        let mut draws = drawables.crowds.draw_shadows(&mut pass, pipelines);
        pass.set_bind_group(0, &self.shared, &[]);
        draws += drawables.bodies.draw(&mut pass, &pipelines.body_shadow);
        draws += drawables.characters.draw(&mut pass, &pipelines.skinned_shadow);
        draws
    }

    fn record_scene(&self, pass_encoder: &mut PassEncoder, frame: &Frame, view: &View) -> u32 {
        let Self {
            drawables, pipelines, ..
        } = self;
        let mut pass = self.targets.begin_scene_pass(pass_encoder);
        pass.set_bind_group(1, self.shadow_map.bind_group(), &[]);

        // Draw opaque geometry. Crowds set a bind group 0 of their own, so they go first.
        let mut draws = drawables.crowds.draw(&mut pass, pipelines);
        pass.set_bind_group(0, &self.shared, &[]);
        draws += drawables.characters.draw(&mut pass, &pipelines.skinned);
        draws += drawables.bodies.draw(&mut pass, &pipelines.body);

        // The sky fills the pixels that are still empty. A level has the grid on its own surfaces.
        pass.set_pipeline(&pipelines.sky);
        pass.draw(QUAD_VERTICES, 0..1);
        draws += 1;
        if view.grid && !view.shows_level(frame) {
            pass.set_pipeline(&pipelines.grid);
            pass.draw(QUAD_VERTICES, 0..1);
            draws += 1;
        }

        // The blended meshes of characters, bodies and crowds are sorted together.
        let mut blended = Vec::new();
        drawables.characters.list_blended(&self.shared, &mut blended);
        drawables.crowds.list_blended(&mut blended);
        draws += draw_back_to_front(&mut pass, pipelines, blended, view.camera.eye().into());

        // Lines read only those globals that are the same in every bind group 0. Ghosts spoil the depth, so go last.
        draws += drawables.lines.draw(&mut pass, pipelines);
        draws += self.record_ghosts(&mut pass);
        draws
    }

    /// Draws the ghosts in the three steps that `ghost.wgsl` describes.
    fn record_ghosts(&self, pass: &mut wgpu::RenderPass) -> u32 {
        let Self {
            drawables, pipelines, ..
        } = self;
        if self.ghost_shared.is_empty() {
            return 0;
        }

        pass.set_bind_group(0, &self.shared, &[]);
        let mut draws = drawables.characters.draw(pass, &pipelines.ghost_shield);

        let depth_pipelines = [&pipelines.ghost_body_depth, &pipelines.ghost_skinned_depth];
        let color_pipelines = [&pipelines.ghost_body, &pipelines.ghost_skinned];
        for [body_pipeline, skinned_pipeline] in [depth_pipelines, color_pipelines] {
            for (ghost, ghost_shared) in drawables.ghosts.iter().zip(&self.ghost_shared) {
                pass.set_bind_group(0, ghost_shared, &[]);
                draws += ghost.bodies.draw(pass, body_pipeline);
                draws += ghost.characters.draw(pass, skinned_pipeline);
            }
        }
        draws
    }

    fn record_particles(&self, pass_encoder: &mut PassEncoder) -> u32 {
        if !self.has_particles() {
            return 0;
        }
        self.drawables.particles.record_pools(self.device, pass_encoder);
        let mut pass = self.targets.begin_particle_pass(pass_encoder, &self.shared);
        self.drawables
            .particles
            .draw(self.device, self.layouts, self.pipelines, &mut pass)
    }

    fn record_finish(&self, pass_encoder: &mut PassEncoder, output: &wgpu::Texture) -> u32 {
        let output = output.create_view(&Default::default());

        // Only particles bloom, so a picture without any skips the whole chain.
        let mut draws = 0;
        let mut pipeline = &self.pipelines.finish;
        if self.has_particles() {
            draws += self.targets.record_bloom(pass_encoder, &self.shared, self.pipelines);
            pipeline = &self.pipelines.finish_with_particles;
        }
        draws += self
            .targets
            .record_output(pass_encoder, &self.shared, pipeline, &output);
        draws
    }

    fn has_particles(&self) -> bool {
        self.drawables.particles.count() > 0
    }
}
