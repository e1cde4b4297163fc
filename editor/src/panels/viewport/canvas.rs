//! The texture that the renderer draws into and egui shows.

use eframe::egui::{TextureId, Vec2};
use eframe::egui_wgpu::RenderState;
use feelwright_render::View;
use feelwright_render::wgpu_30::{Renderer, Work};

use crate::playback::RunView;
use crate::ui::ViewState;

pub struct Canvas {
    gpu: RenderState,
    renderer: Renderer,
    texture: wgpu::Texture,
    id: TextureId,
    /// As it was asked for.
    size: [u32; 2],
    /// What the last picture took, and its tick.
    pub work: Work,
    tick: u64,
    /// The tick of the picture that the GPU is timing.
    timed: Option<u64>,
    was_timing: bool,
    /// It draws nothing, which saves a software driver most of a frame.
    pub skips_drawing: bool,
    /// What the texture shows: which publication, whether flipped, how, and at what size.
    drawn: Option<((u64, bool), View, [u32; 2])>,
}

impl Canvas {
    pub fn new(gpu: RenderState) -> Self {
        let renderer = Renderer::new(&gpu.device, &gpu.queue);
        let texture = renderer.texture([1, 1]);
        let view = texture.create_view(&Default::default());
        let id = gpu
            .renderer
            .write()
            .register_native_texture(&gpu.device, &view, wgpu::FilterMode::Linear);
        Self {
            gpu,
            renderer,
            texture,
            id,
            size: [1, 1],
            work: Work::default(),
            tick: 0,
            timed: None,
            was_timing: false,
            skips_drawing: false,
            drawn: None,
        }
    }

    /// Draws only if the picture would differ from the last.
    pub fn draw(
        &mut self,
        key: (u64, bool),
        solid: &RunView,
        glass: Option<&RunView>,
        view: &View,
        pixels: Vec2,
    ) -> TextureId {
        let size = [pixels.x, pixels.y].map(|side| side.round() as u32);
        if std::mem::replace(&mut self.size, size) != size {
            self.texture = self.renderer.texture(size);
            let (view, mut egui) = (self.texture.create_view(&Default::default()), self.gpu.renderer.write());
            egui.update_egui_texture_from_wgpu_texture(&self.gpu.device, &view, wgpu::FilterMode::Linear, self.id);
        }
        let wanted = Some((key, view.clone(), size));
        if self.drawn != wanted && !self.skips_drawing {
            self.work =
                self.renderer
                    .draw_beside(&solid.frame, glass.map(|it| (&it.frame, it.blend)), view, &self.texture);
            (self.drawn, self.tick) = (wanted, solid.frame.tick());
            self.timed.get_or_insert(self.tick);
        }
        self.id
    }

    /// Passes on what recent pictures took.
    pub fn report(&mut self, view_state: &mut ViewState) {
        const TICKS_KEPT: u64 = 300;
        let timings = self.renderer.timings();
        view_state
            .gpu_timings
            .extend(self.timed.take_if(|_| timings.is_some()).zip(timings));
        view_state
            .render_stats
            .extend(self.drawn.is_some().then_some((self.tick, self.work)));
        view_state
            .render_stats
            .retain(|tick, _| tick.abs_diff(self.tick) <= TICKS_KEPT);
        view_state
            .gpu_timings
            .retain(|tick, _| tick.abs_diff(self.tick) <= TICKS_KEPT);
        let is_wanted = std::mem::take(&mut view_state.wants_timings);
        let is_timing = self.renderer.set_timing(is_wanted);
        (view_state.lacks_timings, self.timed) = (
            is_wanted && !is_timing,
            self.timed.filter(|_| is_timing && self.was_timing),
        );
        self.was_timing = is_timing;
    }

    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.renderer.warnings()
    }
}
