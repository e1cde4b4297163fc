//! The scene, drawn by the game's own renderer.

mod canvas;
mod chrome;
mod figures;
mod follow;
mod gizmo;
mod limbs;
mod pick;
mod shape;
mod sketch;
mod tool;

use canvas::Canvas;
use eframe::egui::{self, Align, Color32, Layout, PointerButton, Rect, Response, Sense, Ui, UiBuilder, pos2};
use eframe::egui_wgpu::RenderState;
use feelwright_params::{Param, ParamPath};
use feelwright_render::{Backdrop, Camera, Highlight, Line, Overlay, Study, View};
use glam::Vec3;

use super::sidebar::DraggedFile;
use crate::document::ItemKind;
use crate::ui::{Action, theme};
use crate::ui::{PanelContext, Preview, ViewSide};
use crate::util::with;

#[derive(Clone, Copy)]
enum Framing {
    Scene,
    Selection,
}

/// Of camera swing for each point dragged.
const DEGREES_A_POINT: f32 = 0.3;

pub struct Viewport {
    pub view: View,
    pub preview: Option<Preview>,
    pub canvas: Canvas,
    tools: tool::Tools,
    gizmo: gizmo::Gizmo,
    /// What to frame as soon as the run has caught up with it.
    framing: Option<Framing>,
    follower: follow::Follower,
}

impl Viewport {
    pub fn new(gpu: RenderState) -> Self {
        let mut view = View::default();
        view.highlight_color = rgb(theme::DARK.accent);
        Self {
            view,
            preview: None,
            canvas: Canvas::new(gpu),
            tools: Default::default(),
            gizmo: Default::default(),
            framing: Some(Framing::Scene),
            follower: Default::default(),
        }
    }

    pub fn frame_scene(&mut self) {
        self.framing = Some(Framing::Scene);
    }

    pub fn frame_selection(&mut self) {
        self.framing = Some(Framing::Selection);
    }

    pub fn look(&mut self, side: Option<ViewSide>) {
        let (camera, usual) = (&mut self.view.camera, Camera::default());
        (camera.yaw, camera.pitch) = match side {
            Some(ViewSide::Front) => (0.0, 0.0),
            Some(ViewSide::Right) => (90.0, 0.0),
            Some(ViewSide::Top) => (0.0, 90.0),
            None => (usual.yaw, usual.pitch),
        };
        camera.orthographic = side.is_some();
    }

    fn frame(&mut self, context: &PanelContext, framing: Framing, aspect: f32) {
        self.follower = Default::default();
        match pick::bounds(context).filter(|_| matches!(framing, Framing::Selection)) {
            Some([low, high]) => {
                let room = ((high - low) * 0.3).max(Vec3::splat(0.3));
                self.view.camera.fit([low - room, high + room].map(Into::into), aspect);
            }
            None => self.view.camera = Camera::framing(context.frame(), aspect),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, "Scene view"));
        let (shown, aspect) = (context.simulation.shown(), rect.aspect_ratio());
        if let Some(framing) = self
            .framing
            .take_if(|_| context.simulation.shows_latest_settings() && aspect.is_normal())
        {
            self.frame(context, framing, aspect);
        }
        let ray = response.interact_pointer_pos().map(|pointer| {
            let at = (pointer - rect.center()) / (rect.size() * 0.5);
            self.view.camera.ray([at.x, -at.y], aspect).map(Vec3::from)
        });
        self.tools.apply(context, &response, ray);
        if !self.tools.is_holding() {
            self.steer(ui, context, &response);
        }
        context.requests.instrumentation.physics_debug =
            self.view.overlays.iter().any(|overlay| overlay.needs_workings());
        let (solid, glass) = match &shown.ghost {
            Some(ghost) if context.view_state.is_flipped => (ghost, Some(&**shown)),
            ghost => (&**shown, ghost.as_ref()),
        };
        (self.view.blend, self.view.pixels_per_point) = (solid.blend, ui.pixels_per_point());
        self.mark_selection(context);
        self.study(context);
        self.follower.update(ui, context, solid, &mut self.view.camera);
        self.view.lines.extend(figures::trails(context));
        self.stage(context);
        let mut view = self.view.clone();
        view.camera = view.camera.shaken(solid.frame.shake(solid.blend));
        let texture = self.canvas.draw(
            (shown.answered, context.view_state.is_flipped),
            solid,
            glass,
            &view,
            rect.size() * ui.pixels_per_point(),
        );
        ui.painter().image(
            texture,
            rect,
            Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
            Color32::WHITE,
        );
        self.canvas.report(context.view_state);
        let world = sketch::Sketch {
            ui,
            camera: &view.camera,
            rect,
            placement: glam::Affine3A::IDENTITY,
        };
        figures::show(world, context);
        shape::show(world, context);
        self.gizmo.show(world, context);
        if let Some((file, pointer)) = response
            .dnd_release_payload::<DraggedFile>()
            .zip(ui.ctx().pointer_latest_pos())
        {
            context.request(Action::Place(
                file.0.clone(),
                pick::spot(&shown.frame, world.ray(pointer)),
            ));
        }
        limbs::show(world, context)
            .into_iter()
            .for_each(|limb| limbs::mass(ui, context, limb));
        // Painted over the picture, since a contact is usually hidden between its bodies.
        if let Some([x, y]) = worst(context).and_then(|point| self.view.camera.project(point, aspect)) {
            let at = rect.center() + egui::vec2(x, -y) * rect.size() * 0.5;
            ui.painter_at(rect)
                .circle(at, 7.0, theme::colors().problem, (2.0, theme::colors().bright));
        }
        let inside = UiBuilder::new().max_rect(rect.shrink(theme::PADDING.into()));
        self.bar(&mut ui.new_child(inside.clone()), context);
        self.notes(&mut ui.new_child(inside.layout(Layout::bottom_up(Align::Min))), context);
    }

    fn steer(&mut self, ui: &Ui, context: &mut PanelContext, response: &Response) {
        let (camera, drag) = (&mut self.view.camera, response.drag_delta());
        if response.dragged_by(PointerButton::Primary) && !ui.input(|input| input.modifiers.shift) {
            camera.orbit(-drag.x * DEGREES_A_POINT, drag.y * DEGREES_A_POINT);
        } else if response.dragged() {
            context.view_state.followed_character = None;
            camera.pan(-drag.x / response.rect.height(), drag.y / response.rect.height());
        }
        if response.hovered() {
            camera.zoom(ui.input(|input| (-input.smooth_scroll_delta.y * 0.003).exp() / input.zoom_delta()));
        }
    }

    /// The backdrop, and which emitters show.
    fn stage(&mut self, context: &PanelContext) {
        self.view.backdrop = context.view_state.backdrop.unwrap_or(Backdrop::Scenery);
        self.view.grid = context.view_state.backdrop.is_none();
        let effects = context.project.scene().effects.iter();
        let emitters = effects.flat_map(|(effect, it)| it.emitters.names().map(move |name| [effect, name]));
        let solo = context
            .view_state
            .solo
            .as_ref()
            .filter(|it| context.project.value(it).is_some());
        let is_muted = |[effect, name]: &[&str; 2]| {
            let path = ParamPath::new(["effects", effect, "emitters", name]);
            solo.map_or(context.view_state.muted.contains(&path), |solo| *solo != path)
        };
        self.view.muted = emitters
            .filter(is_muted)
            .map(|names| names.map(str::to_owned))
            .collect();
    }

    fn mark_selection(&mut self, context: &PanelContext) {
        let mark = |path: &ParamPath| match ItemKind::at(path) {
            ItemKind::Body => Some(Highlight::Body(path.name().to_owned())),
            ItemKind::Heap | ItemKind::Scene => context
                .selection
                .followed_body()
                .map(|it| Highlight::Body(it.to_owned())),
            ItemKind::Joint => Some(Highlight::Joint(path.name().to_owned())),
            ItemKind::Character => Some(Highlight::Character(path.name().to_owned())),
            _ => None,
        };
        self.view.highlights = context.selection.all().filter_map(mark).collect();
        let effect = context
            .frame()
            .effects()
            .find(|it| Some(it.name) == context.selected(ItemKind::Effect));
        let cross = |at: Vec3| {
            Vec3::AXES.map(|axis| {
                Line::new(
                    (at - axis * 0.15).into(),
                    (at + axis * 0.15).into(),
                    self.view.highlight_color,
                )
            })
        };
        self.view.lines = effect
            .into_iter()
            .flat_map(|effect| cross(effect.position.into()))
            .collect();
    }

    /// A clip's preview, a mask's tint, and where characters have been.
    fn study(&mut self, context: &mut PanelContext) {
        let tinted = || {
            let character = context.selected(ItemKind::Character)?;
            let graph = &context.project.scene().characters.get(character)?.graph;
            let named = [
                context.selection.primary().child("mask"),
                context.selection.primary().join(["kind", "mask"]),
            ]
            .into_iter()
            .find_map(|it| String::from_value(context.project.value(&it)?));
            let mask = graph
                .masks
                .get(context.selected(ItemKind::Mask).or(named.as_deref())?)?;
            Some(with!(Study {
                character: character.to_owned(),
                tint: Some(context.project.model(character)?.rig().skeleton().weigh(mask))
            }))
        };
        self.view.study = self.preview.as_ref().map(|it| it.pose.clone()).or_else(tinted);
        context.requests.instrumentation.history |= self.view.overlays.contains(&Overlay::Paths);
        let (records, tick) = (&context.simulation.shown().records, context.frame().tick());
        let path = |place: usize| {
            records
                .iter()
                .filter(|it| it.tick <= tick)
                .filter_map(|it| it.roots.get(place).copied())
                .collect()
        };
        let played = (0..context.frame().characters().count())
            .filter(|_| self.view.overlays.contains(&Overlay::Paths))
            .map(path);
        self.view.paths = self
            .preview
            .as_ref()
            .map_or_else(|| played.collect(), |it| vec![it.root_path.clone()]);
    }
}

fn rgb(color: Color32) -> [u8; 3] {
    [color.r(), color.g(), color.b()]
}

/// Where the solver did worst, while that is being measured.
fn worst(context: &PanelContext) -> Option<[f32; 3]> {
    context
        .simulation
        .shown()
        .passes_as_set()
        .last()
        .filter(|pass| pass.residual > 0.0)
        .map(|pass| pass.worst_point)
}
