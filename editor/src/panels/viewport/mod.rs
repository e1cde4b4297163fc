//! The scene, drawn by the game's own renderer.

mod canvas;
mod figures;
mod follow;
mod limbs;
mod pick;
mod shape;
mod sketch;
mod tool;

use crate::starter::with;
use canvas::Canvas;
use eframe::egui::{self, Align, Color32, Layout, PointerButton, Rect, Response, RichText, Sense, Ui, UiBuilder, pos2};
use eframe::egui_wgpu::RenderState;
use egui_phosphor::regular as icons;
use feelwright_params::{Param, ParamPath};
use feelwright_render::{Backdrop, Camera, Highlight, Line, Overlay, Study, View};
use feelwright_runtime::Command;
use glam::Vec3;

use super::{Desk, Preview};
use crate::app::{Action, Order, Pane};
use crate::project::{Edit, Thing};
use crate::{theme, widgets};

/// Of camera swing for each point dragged.
const DEGREES_A_POINT: f32 = 0.3;

pub struct Viewport {
    pub view: View,
    pub preview: Option<Preview>,
    pub canvas: Canvas,
    tools: tool::Tools,
    /// Whether to frame the scene as soon as the run has caught up with it.
    framing: bool,
    follower: follow::Follower,
}

impl Viewport {
    pub fn new(gpu: RenderState) -> Self {
        let mut view = View::default();
        view.highlight_color = rgb(theme::ACCENT);
        Self {
            view,
            preview: None,
            canvas: Canvas::new(gpu),
            tools: Default::default(),
            framing: true,
            follower: Default::default(),
        }
    }

    pub fn frame_scene(&mut self) {
        self.framing = true;
    }

    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Scene view"));
        let (shown, aspect) = (desk.simulation.shown(), rect.aspect_ratio());
        if self.framing && desk.simulation.shows_latest_settings() && aspect.is_normal() {
            (self.view.camera, self.framing, self.follower) =
                (Camera::framing(&shown.frame, aspect), false, Default::default());
        }
        let ray = response.interact_pointer_pos().map(|pointer| {
            let at = (pointer - rect.center()) / (rect.size() * 0.5);
            [self.view.camera.eye(), self.view.camera.direction([at.x, -at.y], aspect)].map(Vec3::from)
        });
        self.tools.apply(desk, &response, ray);
        if !self.tools.is_holding() {
            self.steer(ui, desk, &response);
        }
        desk.watch.workings = self.view.overlays.iter().any(|overlay| overlay.needs_workings());
        let (solid, glass) = match &shown.ghost {
            Some(ghost) if desk.viewing.is_flipped => (ghost, Some(&**shown)),
            ghost => (&**shown, ghost.as_ref()),
        };
        (self.view.blend, self.view.pixels_per_point) = (solid.blend, ui.pixels_per_point());
        self.mark_selection(desk);
        self.study(desk);
        self.follower.update(ui, desk, solid, &mut self.view.camera);
        self.view.lines.extend(figures::trails(desk));
        self.stage(desk);
        let mut view = self.view.clone();
        view.camera = view.camera.shaken(solid.frame.shake(solid.blend));
        let texture = self.canvas.draw(
            (shown.answered, desk.viewing.is_flipped),
            solid,
            glass,
            &view,
            rect.size() * ui.pixels_per_point(),
        );
        ui.painter().image(texture, rect, Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)), Color32::WHITE);
        let tick = shown.frame.tick();
        desk.viewing.draws.retain(|at, _| at.abs_diff(tick) <= 300);
        desk.viewing.draws.insert(tick, self.canvas.work.particle_draws);
        let world = sketch::Sketch { ui, camera: &view.camera, rect, placement: glam::Affine3A::IDENTITY };
        figures::show(world, desk);
        shape::show(world, desk);
        limbs::show(world, desk).into_iter().for_each(|limb| limbs::mass(ui, desk, limb));
        // Painted over the picture, since a contact is usually hidden between its bodies.
        if let Some([x, y]) = worst(desk).and_then(|point| self.view.camera.project(point, aspect)) {
            let at = rect.center() + egui::vec2(x, -y) * rect.size() * 0.5;
            ui.painter_at(rect).circle(at, 7.0, theme::PROBLEM, (2.0, theme::BRIGHT));
        }
        let inside = UiBuilder::new().max_rect(rect.shrink(theme::PADDING.into()));
        self.bar(&mut ui.new_child(inside.clone()), desk);
        self.notes(&mut ui.new_child(inside.layout(Layout::bottom_up(Align::Min))), desk);
    }

    fn steer(&mut self, ui: &Ui, desk: &mut Desk, response: &Response) {
        let (camera, drag) = (&mut self.view.camera, response.drag_delta());
        if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            camera.orbit(-drag.x * DEGREES_A_POINT, drag.y * DEGREES_A_POINT);
        } else if response.dragged() {
            desk.viewing.followed = None;
            camera.pan(-drag.x / response.rect.height(), drag.y / response.rect.height());
        }
        if response.hovered() {
            camera.zoom(ui.input(|input| (-input.smooth_scroll_delta.y * 0.003).exp() / input.zoom_delta()));
        }
    }

    /// The backdrop, and which emitters show.
    fn stage(&mut self, desk: &Desk) {
        self.view.backdrop = desk.viewing.backdrop.unwrap_or(Backdrop::Scenery);
        self.view.grid = desk.viewing.backdrop.is_none();
        let effects = desk.project.scene().effects.iter();
        let emitters = effects.flat_map(|(effect, it)| it.emitters.names().map(move |name| [effect, name]));
        let solo = desk.viewing.solo.as_ref().filter(|it| desk.project.value(it).is_some());
        let is_muted = |[effect, name]: &[&str; 2]| {
            let path = ParamPath::new(["effects", effect, "emitters", name]);
            solo.map_or(desk.viewing.muted.contains(&path), |solo| *solo != path)
        };
        self.view.muted = emitters.filter(is_muted).map(|names| names.map(str::to_owned)).collect();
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

    /// A clip's preview, a mask's tint, and where characters have been.
    fn study(&mut self, desk: &mut Desk) {
        let tinted = || {
            let character = desk.selected(Thing::Character)?;
            let graph = &desk.project.scene().characters.get(character)?.graph;
            let named = [desk.selection.child("mask"), desk.selection.join(["kind", "mask"])]
                .into_iter()
                .find_map(|it| String::from_value(desk.project.value(&it)?));
            let mask = graph.masks.get(desk.selected(Thing::Mask).or(named.as_deref())?)?;
            Some(with!(Study {
                character: character.to_owned(),
                tint: Some(desk.project.model(character)?.rig().skeleton().weigh(mask))
            }))
        };
        self.view.study = self.preview.as_ref().map(|it| it.study.clone()).or_else(tinted);
        desk.watch.history |= self.view.overlays.contains(&Overlay::Paths);
        let (records, tick) = (&desk.simulation.shown().records, desk.frame().tick());
        let path = |place: usize| {
            records.iter().filter(|it| it.tick <= tick).filter_map(|it| it.roots.get(place).copied()).collect()
        };
        let played =
            (0..desk.frame().characters().count()).filter(|_| self.view.overlays.contains(&Overlay::Paths)).map(path);
        self.view.paths = self.preview.as_ref().map_or_else(|| played.collect(), |it| vec![it.path.clone()]);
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
            let character = desk.character.or(desk.project.scene().characters.names().next());
            if widgets::icon_toggle(ui, icons::VIDEO_CAMERA, "Follow the character", desk.viewing.followed.is_some())
                .clicked()
            {
                desk.viewing.followed = character.filter(|_| desk.viewing.followed.is_none()).map(str::to_owned);
            }
            let side_view = desk.project.scene().camera.side_view;
            if character.is_some()
                && desk.project.root().is_empty()
                && widgets::icon_toggle(ui, icons::ARROWS_HORIZONTAL, "Follow it from the side", side_view).clicked()
            {
                desk.edit("Side view", Edit::set(ParamPath::new(["camera", "side_view"]), &!side_view));
                desk.viewing.followed = desk.viewing.followed.take().or(character.map(str::to_owned));
            }
            let viewer = desk.frame().viewer();
            if widgets::icon_toggle(ui, icons::EYE, "Put the game's viewer here, for level of detail", viewer.is_some())
                .clicked()
            {
                desk.actions
                    .push(Action::Live(Command::SetViewer { position: viewer.xor(Some(self.view.camera.eye())) }));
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
        if let Some(character) = desk.driven {
            floating(ui, |ui| {
                ui.label(theme::strong(format!("Playing {character}")));
                ui.label(crate::app::HELP);
            });
        }
        if desk.simulation.ghost().is_some() {
            floating(ui, |ui| {
                widgets::swatch(ui, theme::SERIES[0], "This run");
                widgets::swatch(ui, theme::GHOST, "The ghost");
                ui.label(if desk.viewing.is_flipped {
                    theme::strong("Flipped: the ghost is solid. G flips back")
                } else {
                    theme::faint("G flips").small()
                });
            });
        }
        if self.preview.is_some() {
            floating(ui, |ui| _ = ui.label("Showing the clip that is open below, in place of the run"));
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
        if !self.view.muted.is_empty() {
            floating(ui, |ui| _ = ui.label(format!("{} muted", widgets::counted(self.view.muted.len(), "emitter"))));
        }
        let unshown = desk.frame().settings().warnings().iter().map(|it| it.message.as_str()).take(3);
        for warning in self.canvas.warnings().chain(unshown).chain(aside.iter().map(String::as_str)) {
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
        Overlay::Skeleton => icons::BONE,
        Overlay::Paths => icons::PATH,
        _ => icons::HOURGLASS_MEDIUM,
    }
}
