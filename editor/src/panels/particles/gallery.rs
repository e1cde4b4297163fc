//! The sample effects, each with a picture that the renderer has taken of it.

use std::sync::LazyLock;

use eframe::egui::{
    Align2, Color32, Rect, ScrollArea, Sense, StrokeKind, TextureId, Ui, WidgetInfo, WidgetType, pos2, vec2,
};
use eframe::egui_wgpu::RenderState;
use feelwright_params::{Memory, Param, ParamPath};
use feelwright_render::wgpu_30::Renderer;
use feelwright_render::{Camera, View};
use feelwright_runtime::particles::Effect;
use feelwright_runtime::{Frame, Loader, World};

use crate::document::{Edit, ItemKind, effect_scene};
use crate::io::{paths, store};
use crate::ui::{Action, PanelContext, theme};
use crate::util::text::sentence;
use crate::util::with;

/// In points.
const TILE: [f32; 2] = [134.0, 100.0];

/// By name.
pub fn samples() -> &'static [(String, Effect)] {
    static ALL: LazyLock<Vec<(String, Effect)>> = LazyLock::new(|| {
        let mut loader = Loader::new(store::samples());
        let paths = feelwright_presets::FILES
            .iter()
            .map(|(path, _)| path)
            .filter(|it| it.starts_with("presets/effects/"));
        paths
            .filter_map(|path| Some((paths::file_stem(path.as_ref()), loader.load(path).ok()?)))
            .collect()
    });
    &ALL
}

pub struct Gallery {
    gpu: RenderState,
    /// While pictures are still to be taken.
    renderer: Option<Renderer>,
    pictures: Vec<TextureId>,
}

impl Gallery {
    pub fn new(gpu: RenderState) -> Self {
        Self {
            gpu,
            renderer: None,
            pictures: Vec::new(),
        }
    }

    /// Returns whether an effect was taken.
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) -> bool {
        match samples()
            .get(self.pictures.len())
            .and_then(|(name, effect)| self.photograph(name, effect))
        {
            Some(picture) => {
                self.pictures.push(picture);
                ui.ctx().request_repaint();
            }
            None => self.renderer = None,
        }
        let tiles = |ui: &mut Ui| {
            let clicked = samples()
                .iter()
                .enumerate()
                .filter(|(place, (name, _))| tile(ui, name, self.pictures.get(*place)));
            clicked.last()
        };
        let tiles = |ui: &mut Ui| {
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| ui.horizontal_wrapped(tiles).inner)
                .inner
        };
        let Some((_, (name, effect))) = theme::panel().show(ui, tiles).inner else {
            return false;
        };
        let (project, list) = (context.project, ParamPath::new(["effects"]));
        if project.owns(&list) {
            let placed = with!(Effect {
                position: project.free_spot().into(),
                emitters: effect.emitters.clone()
            });
            let (change, made) = project.plan_add(&list, name, placed.to_value());
            context.request(Action::Create(change, made));
        } else if ItemKind::at(project.root()) == ItemKind::Effect {
            context.edit(
                format!("Start from {name}"),
                Edit::set(project.root().child("emitters"), &effect.emitters),
            );
        }
        true
    }

    /// A burst is caught early, and anything else once it is under way.
    fn photograph(&mut self, name: &str, effect: &Effect) -> Option<TextureId> {
        let mut world = World::new(
            &Loader::new(Memory::default())
                .build(&effect_scene(name, effect.clone()))
                .ok()?,
        );
        let is_burst = effect.emitters.values().all(|it| it.rate + it.per_metre == 0.0);
        (0..if is_burst { 13 } else { 200 }).for_each(|_| world.step());
        let frame = Frame::new(&world);
        let view = with!(View {
            camera: Camera::framing(&frame, TILE[0] / TILE[1]),
            grid: false
        });
        let renderer = self
            .renderer
            .get_or_insert_with(|| Renderer::new(&self.gpu.device, &self.gpu.queue));
        let texture = renderer.texture(TILE.map(|side| side as u32 * 2));
        renderer.draw(&frame, &view, &texture);
        let view = texture.create_view(&Default::default());
        Some(
            self.gpu
                .renderer
                .write()
                .register_native_texture(&self.gpu.device, &view, wgpu::FilterMode::Linear),
        )
    }
}

fn tile(ui: &mut Ui, name: &str, picture: Option<&TextureId>) -> bool {
    let (rect, response) = ui.allocate_exact_size(TILE.into(), Sense::click());
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Start from {name}")));
    let painter = ui.painter();
    painter.rect_filled(rect, 0, theme::DARK.deep);
    picture.into_iter().for_each(|id| {
        _ = painter.image(
            *id,
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        )
    });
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
    response.clicked()
}
