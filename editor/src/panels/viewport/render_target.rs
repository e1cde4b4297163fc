//! The texture that the renderer draws into and egui shows, and what drawing it costs.

use eframe::egui::{TextureId, Vec2};
use eframe::egui_wgpu::RenderState;
use feelwright_render::View;
use feelwright_render::wgpu_30::{Ghost, RenderStats, Renderer};

use super::rgb;
use crate::playback::RunView;
use crate::ui::{PanelContext, ViewState, theme};

/// The profiler's costs are kept for so many ticks on either side of the one that was drawn last.
const KEPT_TICKS: u64 = 300;

/// The run and its ghosts, as they are to be drawn.
pub struct ShownRuns<'a> {
    pub solid: &'a RunView,
    pub translucent: Option<&'a RunView>,
    variant_ghosts: &'a [Option<RunView>],
    version: RunsVersion,
}

/// Two `ShownRuns` look the same if this is equal, which saves comparing their frames.
#[derive(Clone, Copy, PartialEq)]
struct RunsVersion {
    /// How many requests the simulation's thread has answered.
    answered: u64,
    is_flipped: bool,
}

impl<'a> ShownRuns<'a> {
    /// The run is solid and the ghost translucent, unless the designer has flipped them.
    pub fn of(context: &PanelContext<'a>) -> Self {
        let version = RunsVersion {
            answered: context.simulation.shown().answered,
            is_flipped: context.view_state.is_flipped,
        };

        let variant_ghosts = &context.simulation.shown().variant_ghosts;
        match context.run_views() {
            (run, Some(ghost)) if version.is_flipped => Self {
                solid: ghost,
                translucent: Some(run),
                variant_ghosts,
                version,
            },
            (run, ghost) => Self {
                solid: run,
                translucent: ghost,
                variant_ghosts,
                version,
            },
        }
    }

    /// Every run but the solid one, each in its colour.
    fn ghosts(&self) -> Vec<Ghost<'a>> {
        let pale = |run: &'a RunView| Ghost::new(&run.frame, run.blend);
        let mut ghosts = Vec::from_iter(self.translucent.map(pale));
        for (color, run) in self.variant_ghosts.iter().enumerate() {
            if let Some(mut ghost) = run.as_ref().map(pale) {
                ghost.color = rgb(theme::DARK.variant_ghost(color));
                ghosts.push(ghost);
            }
        }
        ghosts
    }
}

/// All that decides what a picture looks like.
#[derive(PartialEq)]
struct PictureInputs {
    runs: RunsVersion,
    view: View,
    size: [u32; 2],
}

pub struct RenderTarget {
    gpu: RenderState,
    renderer: Renderer,
    texture: wgpu::Texture,
    /// What egui knows the texture by.
    texture_id: TextureId,
    /// The size in pixels that was last asked for, which the texture's own size need not equal.
    requested_size: [u32; 2],
    /// Tests turn this off, since drawing takes most of a frame on a software driver.
    is_enabled: bool,

    /// What the picture in the texture was drawn from.
    drawn: Option<PictureInputs>,
    drawn_tick: u64,
    drawn_stats: RenderStats,

    /// The tick of the picture whose timings the GPU has yet to give back.
    timed_tick: Option<u64>,
    /// Whether the GPU was timing pictures in the last frame.
    was_timing: bool,
}

impl RenderTarget {
    pub fn new(gpu: RenderState) -> Self {
        // The real size is not known until the first frame is laid out.
        let size = [1, 1];
        let renderer = Renderer::new(&gpu.device, &gpu.queue);
        let texture = renderer.texture(size);
        let texture_view = texture.create_view(&Default::default());
        let mut egui_renderer = gpu.renderer.write();
        let texture_id = egui_renderer.register_native_texture(&gpu.device, &texture_view, wgpu::FilterMode::Linear);
        drop(egui_renderer);

        Self {
            gpu,
            renderer,
            texture,
            texture_id,
            requested_size: size,
            is_enabled: true,
            drawn: None,
            drawn_tick: 0,
            drawn_stats: RenderStats::default(),
            timed_tick: None,
            was_timing: false,
        }
    }

    #[cfg(test)]
    pub fn set_enabled(&mut self, is_enabled: bool) {
        self.is_enabled = is_enabled;
    }

    /// Draws the runs, unless the texture has that very picture already. Returns the texture for egui to paint.
    pub fn draw(&mut self, runs: &ShownRuns, view: &View, size_in_pixels: Vec2) -> TextureId {
        let size = [size_in_pixels.x, size_in_pixels.y].map(|side| side.round() as u32);
        if size != self.requested_size {
            self.resize(size);
        }

        let inputs = Some(PictureInputs {
            runs: runs.version,
            view: view.clone(),
            size,
        });
        if self.is_enabled && self.drawn != inputs {
            let solid = &runs.solid.frame;
            self.drawn_stats = self.renderer.draw_among(solid, &runs.ghosts(), view, &self.texture);
            self.drawn = inputs;
            self.drawn_tick = solid.tick();

            // The GPU times only the first picture since its last answer.
            if self.timed_tick.is_none() {
                self.timed_tick = Some(self.drawn_tick);
            }
        }
        self.texture_id
    }

    /// Replaces the texture, under the id that egui has for it.
    fn resize(&mut self, size: [u32; 2]) {
        self.requested_size = size;
        self.texture = self.renderer.texture(size);

        let texture_view = self.texture.create_view(&Default::default());
        self.gpu.renderer.write().update_egui_texture_from_wgpu_texture(
            &self.gpu.device,
            &texture_view,
            wgpu::FilterMode::Linear,
            self.texture_id,
        );
    }

    /// Hands the costs of recent pictures to the profiler, and times the GPU for as long as a panel asks for that.
    pub fn report_costs(&mut self, view_state: &mut ViewState) {
        // Timings arrive some frames late, and are filed under the tick that they measured.
        if let Some(timings) = self.renderer.timings()
            && let Some(tick) = self.timed_tick.take()
        {
            view_state.gpu_timings.insert(tick, timings);
        }
        if self.drawn.is_some() {
            view_state.render_stats.insert(self.drawn_tick, self.drawn_stats);
        }

        let is_recent = |tick: &u64| tick.abs_diff(self.drawn_tick) <= KEPT_TICKS;
        view_state.render_stats.retain(|tick, _| is_recent(tick));
        view_state.gpu_timings.retain(|tick, _| is_recent(tick));

        // A panel must ask again in each frame.
        let is_wanted = std::mem::take(&mut view_state.wants_timings);
        let is_timing = self.renderer.set_timing(is_wanted);
        view_state.lacks_timings = is_wanted && !is_timing;

        // No answer will come for a picture that was drawn while timing was off.
        if !(is_timing && self.was_timing) {
            self.timed_tick = None;
        }
        self.was_timing = is_timing;
    }

    /// What the renderer could not draw as it was authored.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.renderer.warnings()
    }
}
