//! The bar that floats at the top of the viewport, with its tools, overlays and camera buttons.

use eframe::egui::Ui;
use egui_phosphor::regular as icons;
use feelwright_render::{Camera, Overlay, View};
use feelwright_runtime::{Command, FollowCamera};

use super::floating_row;
use super::tools::Tools;
use crate::document::{Edit, ItemKind, key};
use crate::ui::{Action, PanelContext, UiCommand, theme, widgets};
use crate::util::text::sentence;

const HELP: &str =
    "Drag to orbit. Drag with Shift, or with the right or middle button, to pan. Scroll to zoom. Click to select.";

pub fn show(ui: &mut Ui, context: &mut PanelContext, view: &mut View, tools: &mut Tools) {
    floating_row(ui, |ui| {
        tools.show_buttons(ui, context);

        ui.separator();
        show_overlay_toggles(ui, &mut view.overlays);
        let shows_reach = &mut context.view_state.shows_reach;
        *shows_reach ^=
            widgets::icon_toggle(ui, icons::RAINBOW, "Reach of the character's moves", *shows_reach).clicked();

        ui.separator();
        if widgets::icon_button(ui, icons::CORNERS_OUT, &UiCommand::FrameScene.label()).clicked() {
            context.command(UiCommand::FrameScene);
        }
        show_camera_toggles(ui, context);
        show_viewer_toggle(ui, context, &view.camera);
        ui.label(theme::icon(icons::QUESTION).color(theme::colors().faint))
            .on_hover_text(HELP);
    });
}

fn show_overlay_toggles(ui: &mut Ui, shown: &mut Vec<Overlay>) {
    for &overlay in Overlay::ALL {
        let is_on = shown.contains(&overlay);
        if widgets::icon_toggle(ui, overlay_icon(overlay), &sentence(overlay.name()), is_on).clicked() {
            if is_on {
                shown.retain(|other| *other != overlay);
            } else {
                shown.push(overlay);
            }
        }
    }
}

fn overlay_icon(overlay: Overlay) -> &'static str {
    match overlay {
        Overlay::Colliders => icons::CUBE_TRANSPARENT,
        Overlay::Contacts => icons::ARROWS_IN_LINE_VERTICAL,
        Overlay::Bounds => icons::BOUNDING_BOX,
        Overlay::Joints => icons::LINK_SIMPLE,
        Overlay::Velocities => icons::ARROW_UP_RIGHT,
        Overlay::Islands => icons::CIRCLES_THREE,
        Overlay::Skeleton => icons::BONE,
        Overlay::Paths => icons::PATH,
        Overlay::Hits => icons::SWORD,
        Overlay::Lifetime => icons::HOURGLASS_MEDIUM,
        // `Overlay` is non-exhaustive.
        _ => icons::QUESTION,
    }
}

/// The toggles for the game's camera, which a scene with no character lacks.
fn show_camera_toggles(ui: &mut Ui, context: &mut PanelContext) {
    if context.frame().camera(1.0).is_none() {
        return;
    }

    let is_game_view = context.view_state.is_game_view;
    if widgets::icon_toggle(ui, icons::VIDEO_CAMERA, &UiCommand::GameView.label(), is_game_view).clicked() {
        context.command(UiCommand::GameView);
    }
    let shows_guides = !context.view_state.hides_camera_guides;
    if widgets::icon_toggle(ui, icons::FRAME_CORNERS, "Camera guides", shows_guides).clicked() {
        context.view_state.hides_camera_guides = shows_guides;
    }

    // The side view is a setting of the camera, so any other preset that is opened alone does not offer it.
    let field = ItemKind::Camera.slot().child(key!(FollowCamera.side_view));
    if field.starts_with(context.project.root()) {
        let is_side_view = context.project.scene().camera.side_view;
        if widgets::icon_toggle(ui, icons::ARROWS_HORIZONTAL, "Follow it from the side", is_side_view).clicked() {
            context.edit("Side view", Edit::set(field, &!is_side_view));
            context.view_state.is_game_view = true;
        }
    }
}

/// The toggle that puts the viewer for level of detail where the camera is, or takes the viewer away.
fn show_viewer_toggle(ui: &mut Ui, context: &mut PanelContext, camera: &Camera) {
    let has_viewer = context.frame().viewer().is_some();
    let label = "Put the game's viewer here, for level of detail";
    if widgets::icon_toggle(ui, icons::EYE, label, has_viewer).clicked() {
        let position = if has_viewer { None } else { Some(camera.eye()) };
        context.request(Action::WorldCommand(Command::SetViewer { position }));
    }
}
