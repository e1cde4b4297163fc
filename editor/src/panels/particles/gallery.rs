//! The gallery of sample effects, each with a thumbnail that the renderer makes of it.

use std::sync::LazyLock;

use eframe::egui::{
    Align2, Color32, Rect, Response, ScrollArea, Sense, StrokeKind, TextureId, Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use eframe::egui_wgpu::RenderState;
use feelwright_params::{Memory, Param};
use feelwright_render::wgpu_30::Renderer;
use feelwright_render::{Camera, View};
use feelwright_runtime::particles::Effect;
use feelwright_runtime::{Frame, Loader, World};

use crate::document::{Change, Edit, ItemKind, effect_scene, key};
use crate::io::{paths, source};
use crate::ui::{Action, PanelContext, theme};
use crate::util::text::sentence;
use crate::util::with;

/// The width and the height of a tile, in points.
const TILE_SIZE: [f32; 2] = [134.0, 100.0];

/// Thumbnails have this many pixels to a point, so that they stay sharp on a dense display.
const THUMBNAIL_SCALE: u32 = 2;

/// A burst is caught after this many ticks, before it fades. Chosen by trial.
const BURST_TICKS: u32 = 13;

/// An effect that keeps emitting is caught after this many ticks, once it is under way. Chosen by trial.
const CONTINUOUS_TICKS: u32 = 200;

/// The sample effects that are built into the editor, each after its name.
pub fn samples() -> &'static [(String, Effect)] {
    static SAMPLES: LazyLock<Vec<(String, Effect)>> = LazyLock::new(|| {
        let mut loader = Loader::new(source::samples());
        let mut samples = Vec::new();
        for (path, _) in feelwright_presets::FILES {
            if path.starts_with("presets/effects/")
                && let Ok(effect) = loader.load(path)
            {
                samples.push((paths::file_stem(path.as_ref()), effect));
            }
        }
        samples
    });
    &SAMPLES
}

pub struct Gallery {
    gpu: RenderState,
    /// The renderer for thumbnails. It is only kept while some are still to be made.
    renderer: Option<Renderer>,
    /// The thumbnails that have been tried so far, in the order of [`samples`]. One that failed is `None`.
    thumbnails: Vec<Option<TextureId>>,
}

impl Gallery {
    pub fn new(gpu: RenderState) -> Self {
        Self {
            gpu,
            renderer: None,
            thumbnails: Vec::new(),
        }
    }

    /// Shows the gallery. Returns whether a sample was picked.
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) -> bool {
        if self.make_next_thumbnail(samples()) {
            ui.ctx().request_repaint();
        }

        let mut picked = None;
        let tiles = |ui: &mut Ui| {
            for (index, (name, effect)) in samples().iter().enumerate() {
                if tile(ui, name, self.thumbnails.get(index).copied().flatten()).clicked() {
                    picked = Some((name, effect));
                }
            }
        };
        theme::panel().show(ui, |ui| {
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| ui.horizontal_wrapped(tiles));
        });

        if let Some((name, effect)) = picked {
            start_from_sample(context, name, effect);
        }
        picked.is_some()
    }

    /// Makes one thumbnail in each frame, so that opening the gallery does not stall the interface.
    /// Returns whether there was one left to try.
    fn make_next_thumbnail(&mut self, samples: &[(String, Effect)]) -> bool {
        let Some((name, effect)) = samples.get(self.thumbnails.len()) else {
            self.renderer = None;
            return false;
        };

        let thumbnail = thumbnail_frame(name, effect).map(|frame| self.render_thumbnail(&frame));
        self.thumbnails.push(thumbnail);
        true
    }

    fn render_thumbnail(&mut self, frame: &Frame) -> TextureId {
        let RenderState { device, queue, .. } = &self.gpu;
        let [width, height] = TILE_SIZE;
        let view = with!(View {
            camera: Camera::framing(frame, width / height),
            grid: false
        });

        let renderer = self.renderer.get_or_insert_with(|| Renderer::new(device, queue));
        let texture = renderer.texture(TILE_SIZE.map(|side| side as u32 * THUMBNAIL_SCALE));
        renderer.draw(frame, &view, &texture);

        // Hand the texture to egui, which keeps it alive.
        let texture_view = texture.create_view(&Default::default());
        let mut egui_renderer = self.gpu.renderer.write();
        egui_renderer.register_native_texture(device, &texture_view, wgpu::FilterMode::Linear)
    }
}

/// Plays an effect by itself up to a moment that shows it well.
fn thumbnail_frame(name: &str, effect: &Effect) -> Option<Frame> {
    let scene = effect_scene(name, effect.clone());
    let settings = Loader::new(Memory::default()).build(&scene).ok()?;

    let mut emitters = effect.emitters.values();
    let is_burst = emitters.all(|emitter| emitter.rate + emitter.per_metre == 0.0);
    let ticks = if is_burst { BURST_TICKS } else { CONTINUOUS_TICKS };

    let mut world = World::new(&settings);
    for _ in 0..ticks {
        world.step();
    }
    Some(Frame::new(&world))
}

/// Adds a sample to the scene. An effect that is open alone takes the sample's emitters and prewarm instead.
fn start_from_sample(context: &mut PanelContext, name: &str, sample: &Effect) {
    let project = context.project;
    let effects = ItemKind::Effect.slot();

    if project.owns(&effects) {
        let effect = with!(Effect {
            position: project.free_spot().into(),
            prewarm: sample.prewarm,
            emitters: sample.emitters.clone()
        });
        let (change, path) = project.plan_add(&effects, name, effect.to_value());
        context.request(Action::Create(change, path));
    } else if ItemKind::at(project.root()) == ItemKind::Effect {
        let emitters = ItemKind::Emitter.slot_in(project.root());
        let prewarm = project.root().child(key!(Effect.prewarm));
        context.request(Action::Change(Change {
            label: format!("Start from {name}"),
            edits: vec![
                Edit::set(emitters, &sample.emitters),
                Edit::set(prewarm, &sample.prewarm),
            ],
        }));
    }
}

/// A sample's thumbnail, if it has been made, with its name over it.
fn tile(ui: &mut Ui, name: &str, thumbnail: Option<TextureId>) -> Response {
    let (rect, response) = ui.allocate_exact_size(TILE_SIZE.into(), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Start from {name}")));

    // Thumbnails are dark in either theme, so the background and the text are the dark theme's.
    let painter = ui.painter();
    painter.rect_filled(rect, 0, theme::DARK.deep);
    if let Some(thumbnail) = thumbnail {
        let whole_texture = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        painter.image(thumbnail, rect, whole_texture, Color32::WHITE);
    }
    painter.text(
        rect.left_top() + vec2(6.0, 4.0),
        Align2::LEFT_TOP,
        sentence(name),
        theme::strong_font(),
        theme::DARK.bright,
    );

    if response.hovered() {
        painter.rect_stroke(rect, 0, (2.0, theme::colors().accent), StrokeKind::Inside);
    }
    response
}

#[cfg(test)]
mod tests {
    use egui_kittest::wgpu::{create_render_state, default_wgpu_setup};
    use feelwright_runtime::particles::Mount;

    use super::*;

    #[test]
    fn a_sample_that_does_not_build_is_tried_once_and_passed_over() {
        let broken = with!(Effect {
            mount: Mount::Body {
                body: "nobody".to_owned()
            }
        });
        let samples = [("broken".to_owned(), broken), ("plain".to_owned(), Effect::default())];
        let mut gallery = Gallery::new(create_render_state(default_wgpu_setup(), Default::default()));

        let did_work = [(); 3].map(|()| gallery.make_next_thumbnail(&samples));

        assert_eq!(did_work, [true, true, false]);
        let are_made: Vec<_> = gallery.thumbnails.iter().map(Option::is_some).collect();
        assert_eq!(are_made, [false, true]);
    }
}
