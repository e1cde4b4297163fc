//! The scene, drawn by the game's own renderer.

mod canvas;
mod pick;

use canvas::Canvas;
use eframe::egui::{self, Align, Color32, Layout, PointerButton, Rect, Response, RichText, Sense, Ui, UiBuilder, pos2};
use eframe::egui_wgpu::RenderState;
use egui_phosphor::regular as icons;
use feelwright_render::{Camera, Highlight, Line, Overlay, View};
use glam::Vec3;

use super::Desk;
use crate::app::{Action, Order, Pane};
use crate::project::Thing;
use crate::{theme, widgets};

/// Of camera swing for each point dragged.
const DEGREES_A_POINT: f32 = 0.3;

pub struct Viewport {
    pub view: View,
    canvas: Canvas,
    /// Whether to frame the scene as soon as the run has caught up with it.
    framing: bool,
}

impl Viewport {
    pub fn new(gpu: RenderState) -> Self {
        let mut view = View::default();
        view.highlight_color = [theme::ACCENT.r(), theme::ACCENT.g(), theme::ACCENT.b()];
        Self { view, canvas: Canvas::new(gpu), framing: true }
    }

    pub fn frame_scene(&mut self) {
        self.framing = true;
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Scene view"));
        let (shown, aspect) = (desk.simulation.shown(), rect.aspect_ratio());
        if self.framing && desk.simulation.shows_latest_settings() && aspect.is_normal() {
            (self.view.camera, self.framing) = (Camera::framing(&shown.frame, aspect), false);
        }
        self.steer(ui, &response);
        if let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            let at = (pointer - rect.center()) / (rect.size() * 0.5);
            let ray = [self.view.camera.eye(), self.view.camera.direction([at.x, -at.y], aspect)].map(Vec3::from);
            desk.select(pick::pick(&shown.frame, shown.blend, ray).unwrap_or_default());
        }
        (self.view.blend, self.view.pixels_per_point) = (shown.blend, ui.pixels_per_point());
        self.mark_selection(desk);
        let texture = self.canvas.draw(shown, &self.view, rect.size() * ui.pixels_per_point());
        ui.painter().image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        let inside = UiBuilder::new().max_rect(rect.shrink(theme::PADDING.into()));
        self.tools(&mut ui.new_child(inside.clone()), desk);
        self.notes(&mut ui.new_child(inside.layout(Layout::bottom_up(Align::Min))), desk);
    }

    fn steer(&mut self, ui: &Ui, response: &Response) {
        let (camera, drag) = (&mut self.view.camera, response.drag_delta());
        if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            camera.orbit(-drag.x * DEGREES_A_POINT, drag.y * DEGREES_A_POINT);
        } else if response.dragged() {
            camera.pan(-drag.x / response.rect.height(), drag.y / response.rect.height());
        }
        if response.hovered() {
            camera.zoom(ui.input(|input| (-input.smooth_scroll_delta.y * 0.003).exp() / input.zoom_delta()));
        }
    }

    fn mark_selection(&mut self, desk: &Desk) {
        let character =
            Some(desk.selection).filter(|it| Thing::at(it) == Thing::Character).map(|it| it.name().to_owned());
        let body = desk.selected(Thing::Body).map(str::to_owned);
        self.view.highlights =
            body.map(Highlight::Body).into_iter().chain(character.map(Highlight::Character)).collect();
        let effect = desk.frame().effects().find(|it| Some(it.name) == desk.selected(Thing::Effect));
        let cross = |at: Vec3| {
            Vec3::AXES
                .map(|axis| Line::new((at - axis * 0.15).into(), (at + axis * 0.15).into(), self.view.highlight_color))
        };
        self.view.lines = effect.into_iter().flat_map(|effect| cross(effect.position.into())).collect();
    }

    fn tools(&mut self, ui: &mut Ui, desk: &mut Desk) {
        floating(ui, |ui| {
            for overlay in Overlay::ALL {
                let glyph =
                    if *overlay == Overlay::Lifetime { icons::HOURGLASS_MEDIUM } else { icons::CUBE_TRANSPARENT };
                let on = self.view.overlays.contains(overlay);
                if widgets::toggle(ui, glyph, &widgets::sentence(overlay.name()), on).clicked() {
                    self.view.overlays.retain(|it| it != overlay);
                    self.view.overlays.extend((!on).then_some(*overlay));
                }
            }
            if widgets::icon_button(ui, icons::CORNERS_OUT, &Order::Frame.label()).clicked() {
                desk.order(Order::Frame);
            }
            let help = "Drag to orbit. Drag with Shift, or with the right or middle button, to pan. Scroll to zoom. Click to select.";
            ui.label(theme::icon(icons::QUESTION).color(theme::FAINT)).on_hover_text(help);
        });
    }

    /// Legends, and what is not shown as it was authored.
    fn notes(&self, ui: &mut Ui, desk: &mut Desk) {
        let problems = desk.project.problems().len();
        if problems > 0 {
            floating(ui, |ui| {
                ui.label(theme::icon(icons::WARNING).color(theme::PROBLEM));
                ui.label("Unfinished parts play as they last worked.");
                if ui.button(format!("Show {}", widgets::counted(problems, "problem"))).clicked() {
                    desk.actions.push(Action::Reveal(Pane::Problems));
                }
            });
        }
        for warning in self.canvas.warnings() {
            floating(ui, |ui| _ = ui.label(RichText::new(warning).color(theme::PROBLEM)));
        }
        for overlay in &self.view.overlays {
            floating(ui, |ui| {
                for swatch in overlay.legend() {
                    let [red, green, blue] = swatch.color;
                    widgets::swatch(ui, Color32::from_rgb(red, green, blue), swatch.label);
                }
            });
        }
    }
}

fn floating(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), theme::CONTROL + 2.0 * theme::GAP));
    theme::floating().show(&mut widgets::strip(ui, rect), content);
}
