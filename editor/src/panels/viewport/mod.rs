//! The scene, drawn by the game's own renderer.

mod canvas;
mod pick;
mod tool;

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
    tools: tool::Tools,
    /// Whether to frame the scene as soon as the run has caught up with it.
    framing: bool,
}

impl Viewport {
    pub fn new(gpu: RenderState) -> Self {
        let mut view = View::default();
        view.highlight_color = rgb(theme::ACCENT);
        Self { view, canvas: Canvas::new(gpu), tools: Default::default(), framing: true }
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
        let ray = response.interact_pointer_pos().map(|pointer| {
            let at = (pointer - rect.center()) / (rect.size() * 0.5);
            [self.view.camera.eye(), self.view.camera.direction([at.x, -at.y], aspect)].map(Vec3::from)
        });
        self.tools.apply(desk, &response, ray);
        if !self.tools.is_holding() {
            self.steer(ui, &response);
        }
        desk.watch.workings = self.view.overlays.iter().any(|overlay| overlay.needs_workings());
        (self.view.blend, self.view.pixels_per_point) = (shown.blend, ui.pixels_per_point());
        self.mark_selection(desk);
        let texture = self.canvas.draw(shown, &self.view, rect.size() * ui.pixels_per_point());
        ui.painter().image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        // Painted over the picture, since a contact is usually hidden between its bodies.
        if let Some([x, y]) = worst(desk).and_then(|point| self.view.camera.project(point, aspect)) {
            let at = rect.center() + egui::vec2(x, -y) * rect.size() * 0.5;
            ui.painter_at(rect).circle(at, 7.0, theme::PROBLEM, (2.0, theme::BRIGHT));
        }
        let inside = UiBuilder::new().max_rect(rect.shrink(theme::PADDING.into()));
        self.bar(&mut ui.new_child(inside.clone()), desk);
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
        let body = desk
            .followed
            .filter(|_| matches!(Thing::at(desk.selection), Thing::Body | Thing::Heap | Thing::Scene))
            .map(str::to_owned);
        let joint = desk.selected(Thing::Joint).map(|name| Highlight::Joint(name.to_owned()));
        self.view.highlights =
            body.map(Highlight::Body).into_iter().chain(joint).chain(character.map(Highlight::Character)).collect();
        let effect = desk.frame().effects().find(|it| Some(it.name) == desk.selected(Thing::Effect));
        let cross = |at: Vec3| {
            Vec3::AXES
                .map(|axis| Line::new((at - axis * 0.15).into(), (at + axis * 0.15).into(), self.view.highlight_color))
        };
        self.view.lines = effect.into_iter().flat_map(|effect| cross(effect.position.into())).collect();
    }

    fn bar(&mut self, ui: &mut Ui, desk: &mut Desk) {
        floating(ui, |ui| {
            self.tools.bar(ui);
            ui.separator();
            for overlay in Overlay::ALL {
                let on = self.view.overlays.contains(overlay);
                if widgets::icon_toggle(ui, glyph(*overlay), &widgets::sentence(overlay.name()), on).clicked() {
                    self.view.overlays.retain(|it| it != overlay);
                    self.view.overlays.extend((!on).then_some(*overlay));
                }
            }
            ui.separator();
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
        if let Some(reason) = desk.simulation.paused_because() {
            floating(ui, |ui| _ = ui.label(theme::strong(format!("Paused: {reason}"))));
        }
        let aside = desk.frame().bodies().filter(|body| body.status.set_aside).take(3);
        let aside: Vec<_> =
            aside.map(|body| format!("{} was set aside, because its motion stopped being finite", body.name)).collect();
        if worst(desk).is_some() {
            floating(ui, |ui| {
                widgets::swatch(ui, theme::PROBLEM, "The constraint that the last pass had to correct most")
            });
        }
        for warning in self.canvas.warnings().chain(aside.iter().map(String::as_str)) {
            floating(ui, |ui| _ = ui.label(RichText::new(warning).color(theme::PROBLEM)));
        }
        for overlay in &self.view.overlays {
            floating(ui, |ui| {
                ui.label(theme::strong(widgets::sentence(overlay.name())).size(11.0));
                for swatch in overlay.legend() {
                    let [red, green, blue] = swatch.color;
                    widgets::swatch(ui, Color32::from_rgb(red, green, blue), swatch.label);
                }
                overlay.note().into_iter().for_each(|note| _ = ui.label(theme::faint(note).small()));
            });
        }
    }
}

fn floating(ui: &mut Ui, content: impl FnOnce(&mut Ui)) {
    let (_, rect) = ui.allocate_space(egui::vec2(ui.available_width(), theme::CONTROL + 2.0 * theme::GAP));
    theme::floating().show(&mut widgets::strip(ui, rect), content);
}

fn rgb(color: Color32) -> [u8; 3] {
    [color.r(), color.g(), color.b()]
}

/// Where the solver did worst, while that is being measured.
fn worst(desk: &Desk) -> Option<[f32; 3]> {
    desk.simulation.shown().passes_as_set().last().filter(|pass| pass.residual > 0.0).map(|pass| pass.worst_point)
}

fn glyph(overlay: Overlay) -> &'static str {
    match overlay {
        Overlay::Colliders => icons::CUBE_TRANSPARENT,
        Overlay::Contacts => icons::ARROWS_IN_LINE_VERTICAL,
        Overlay::Bounds => icons::BOUNDING_BOX,
        Overlay::Joints => icons::LINK_SIMPLE,
        Overlay::Velocities => icons::ARROW_UP_RIGHT,
        Overlay::Islands => icons::CIRCLES_THREE,
        _ => icons::HOURGLASS_MEDIUM,
    }
}
