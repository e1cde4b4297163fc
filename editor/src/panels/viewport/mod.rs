//! The viewport: the scene as the game's own renderer draws it, with the editor's handles and notices on top.
//!
//! A frame has three stages. The pointer works a tool or moves the camera, the renderer draws the run into a texture,
//! and egui paints over that texture.

mod bounds;
mod camera_control;
mod camera_guides;
mod comparison;
mod emitter_handles;
mod figures;
mod game_view;
mod gizmo;
mod height_figure;
mod hit_handles;
mod legends;
mod notices;
mod picking;
mod pose_handles;
mod projection;
mod prop_handles;
mod ragdoll_handles;
mod reach;
mod render_target;
mod ruler;
mod scene_painter;
mod table_notice;
mod throw_handle;
mod toolbar;
mod tools;
mod trails;
mod view_setup;

use camera_control::{CameraControl, FrameTarget};
use eframe::egui::{
    Align, Color32, Id, Layout, Margin, Panel, Rect, Response, Sense, Ui, UiBuilder, Vec2, WidgetInfo, WidgetType,
    pos2, vec2,
};
use eframe::egui_wgpu::RenderState;
use feelwright_render::{Camera, View};
use gizmo::Gizmo;
pub use height_figure::{PERSON_HEIGHT, drawn_height_range};
pub use picking::Picked;
use projection::Ray;
use render_target::{RenderTarget, ShownRuns};
use scene_painter::ScenePainter;
use throw_handle::ThrowHandle;
use tools::Tools;

use super::sidebar::DraggedFile;
use crate::document::ItemKind;
use crate::ui::{Action, PanelContext, Preview, ViewSide, theme, widgets};

/// What egui remembers the rectangles of the floating rows under.
const PLATES: &str = "viewport plates";

/// The Viewport tab.
pub struct Viewport {
    /// What the renderer is told to draw. The camera and the overlays last, and the rest is set in each frame.
    view: View,
    /// A pose that another panel wants shown in place of the run.
    preview: Option<Preview>,
    render_target: RenderTarget,
    camera_control: CameraControl,
    tools: Tools,
    gizmo: Gizmo,
    throw_handle: ThrowHandle,
    /// The size of the picture in the last frame, in points.
    size: Vec2,
}

impl Viewport {
    pub fn new(gpu: RenderState) -> Self {
        let mut view = View::default();
        view.highlight_color = rgb(theme::DARK.accent);

        let mut viewport = Self {
            view,
            preview: None,
            render_target: RenderTarget::new(gpu),
            camera_control: CameraControl::default(),
            tools: Tools::default(),
            gizmo: Gizmo::default(),
            throw_handle: ThrowHandle::default(),
            size: Vec2::ZERO,
        };
        viewport.frame_scene();
        viewport
    }

    #[cfg(test)]
    pub fn camera(&self) -> Camera {
        self.view.camera
    }

    pub fn camera_mut(&mut self) -> &mut Camera {
        &mut self.view.camera
    }

    /// Shows a pose in place of the run, or with `None` the run again. Returns whether that is a change.
    pub fn set_preview(&mut self, preview: Option<Preview>) -> bool {
        let is_changed = self.preview != preview;
        self.preview = preview;
        is_changed
    }

    /// Switches the drawing of the scene on or off. Handles and notices are shown either way.
    #[cfg(test)]
    pub fn set_drawn(&mut self, is_drawn: bool) {
        self.render_target.set_enabled(is_drawn);
    }

    /// Waits for the arc of a throw.
    #[cfg(test)]
    pub fn settle(&mut self) {
        self.throw_handle.settle();
    }

    /// Moves the camera to take in the whole scene, once the run has caught up with the latest edit.
    pub fn frame_scene(&mut self) {
        self.camera_control.request_framing(FrameTarget::Scene);
    }

    /// Moves the camera to take in the selection, once the run has caught up with the latest edit.
    pub fn frame_selection(&mut self) {
        self.camera_control.request_framing(FrameTarget::Selection);
    }

    /// Frames the scene if the selection turns out to be out of view, as an item that has just been added may be.
    pub fn reveal_selection(&mut self) {
        self.camera_control.request_framing(FrameTarget::SceneIfHidden);
    }

    /// Looks from a side with an orthographic camera, or with `None` from the default angle in perspective.
    pub fn look_from(&mut self, side: Option<ViewSide>) {
        self.camera_control.look_from(&mut self.view.camera, side);
    }

    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let strip = Panel::bottom("legends").resizable(false).show_separator_line(false);
        let strip = strip.frame(theme::panel().inner_margin(Margin::symmetric(theme::PADDING, 2)));
        strip.show(ui, |ui| legends::show(ui, context, &self.view.overlays));

        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, "Scene view"));

        self.size = rect.size();
        self.handle_input(&response, context, rect);
        let shaken_camera = self.draw_scene(ui, context, rect);

        // Handles are projected through the camera that the picture was drawn with, so that they shake with it.
        let painter = ScenePainter::new(ui, &shaken_camera, rect);
        if context.view_state.is_game_view {
            game_view::show(&painter, context, rect);
        }
        figures::show(&painter, context);
        reach::show(&painter, context);
        height_figure::show(&painter, context);
        emitter_handles::show(&painter, context);
        hit_handles::show(&painter, context, self.preview.as_ref());
        for bone in self.preview.iter().flat_map(|preview| &preview.source_bones) {
            painter.line(*bone, crate::ui::theme::DARK.ghost);
        }
        pose_handles::show(&painter, context);
        if ItemKind::at(context.selection.primary()) == ItemKind::Prop {
            prop_handles::show(&painter, context, self.preview.as_ref(), &mut self.gizmo);
        } else {
            self.gizmo.show(&painter, context);
        }
        ruler::show(&painter, context);
        self.throw_handle.show(&painter, context);
        place_dropped_file(&response, &painter, context);
        if let Some(limb) = ragdoll_handles::show(&painter, context) {
            ragdoll_handles::show_mass_field(ui, context, &limb);
        }
        self.mark_worst_constraint(ui, context, rect);

        // The toolbar floats at the top, and the notices pile up from the bottom.
        ui.data_mut(|data| data.remove::<Vec<Rect>>(Id::new(PLATES)));
        let inside = UiBuilder::new().max_rect(rect.shrink(theme::PADDING.into()));
        let top = &mut ui.new_child(inside.clone());
        toolbar::show(top, context, &mut self.view, &mut self.tools);
        let bottom = &mut ui.new_child(inside.layout(Layout::bottom_up(Align::Min)));
        notices::show_run_status(bottom, context, self.preview.is_some());
        table_notice::show(bottom, context);
        ruler::show_readout(bottom, context);
        self.throw_handle.show_readout(bottom, context);
        notices::show_picture_status(bottom, context, &self.view, self.render_target.warnings());
    }

    /// Gives the pointer to the current tool, and then to the camera unless the tool is holding a body.
    fn handle_input(&mut self, response: &Response, context: &mut PanelContext, rect: Rect) {
        let camera = &mut self.view.camera;
        let arc = self.throw_handle.whole_arc();
        self.camera_control
            .apply_framing(camera, context, rect.aspect_ratio(), arc);

        let pointer = response.interact_pointer_pos();
        let ray = pointer.map(|pointer| Ray::through(camera, rect, pointer));
        self.tools.update(context, response, ray);
        let is_measuring = ruler::update(context, response, camera);
        if !self.tools.is_holding() && !is_measuring {
            self.camera_control.navigate(camera, response, context);
        }
    }

    /// Has the renderer draw the run, and paints the result. Returns the camera that it used, with the run's shake.
    fn draw_scene(&mut self, ui: &Ui, context: &mut PanelContext, rect: Rect) -> Camera {
        let runs = ShownRuns::of(context);
        self.view.blend = runs.solid.blend;
        self.view.pixels_per_point = ui.pixels_per_point();
        view_setup::update(&mut self.view, context, self.preview.as_ref());
        let game_camera = self
            .camera_control
            .follow(&mut self.view.camera, context, runs.solid, rect.aspect_ratio());
        self.view.lines.extend(camera_guides::lines(context, &self.view.camera));

        // The game's view has the shake in it. The free one is shaken as a copy, so that the shake does not build up.
        let mut view = self.view.clone();
        if game_camera.is_none() {
            view.camera = view.camera.shaken(runs.solid.frame.shake(runs.solid.blend));
        }

        let size_in_pixels = rect.size() * ui.pixels_per_point();
        let texture = self.render_target.draw(&runs, &view, size_in_pixels);
        let whole_texture = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
        ui.painter().image(texture, rect, whole_texture, Color32::WHITE);
        self.render_target.report_costs(context.view_state);

        view.camera
    }

    /// egui paints this mark and not the renderer, since a contact is usually hidden between its bodies.
    fn mark_worst_constraint(&self, ui: &Ui, context: &PanelContext, rect: Rect) {
        if let Some(point) = worst_constraint_point(context)
            && let Some(center) = projection::to_screen(&self.view.camera, rect, point.into())
        {
            let colors = theme::colors();
            ui.painter_at(rect)
                .circle(center, 7.0, colors.problem, (2.0, colors.bright));
        }
    }
}

/// Adds a file that is dragged from the browser to the scene, where it is dropped.
fn place_dropped_file(response: &Response, painter: &ScenePainter, context: &mut PanelContext) {
    if let Some(file) = response.dnd_release_payload::<DraggedFile>()
        && let Some(pointer) = response.ctx.pointer_latest_pos()
    {
        let drop_point = picking::drop_point(context.frame(), painter.ray_through(pointer));
        context.request(Action::Place(file.0.clone(), drop_point));
    }
}

/// Where the solver's last pass had most to correct. It is known only while a panel is measuring convergence.
fn worst_constraint_point(context: &PanelContext) -> Option<[f32; 3]> {
    let last_pass = context.simulation.shown().passes_as_set().last()?;
    (last_pass.residual > 0.0).then_some(last_pass.worst_point)
}

/// A row of controls on a translucent plate, which floats over the picture.
fn floating_row(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::CONTROL + 2.0 * theme::GAP));
    let plate = theme::floating()
        .show(&mut widgets::strip(ui, rect), contents)
        .response
        .rect;
    ui.data_mut(|data| data.get_temp_mut_or_default::<Vec<Rect>>(Id::new(PLATES)).push(plate));
}

/// Where the floating rows were in the last frame, for labels in the scene to keep clear of.
fn plates(ui: &Ui) -> Vec<Rect> {
    ui.data(|data| data.get_temp(Id::new(PLATES))).unwrap_or_default()
}

/// A colour in the form that the renderer takes.
fn rgb(color: Color32) -> [u8; 3] {
    [color.r(), color.g(), color.b()]
}
