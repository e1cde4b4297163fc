//! The bar that floats at the top of the viewport, with its tools and the menus for overlays and the view.

use eframe::egui::{Button, Response, Ui};
use egui_phosphor::regular as icons;
use feelwright_render::{Camera, Overlay, View};
use feelwright_runtime::{Command, FollowCamera};

use super::floating_row;
use super::tools::Tools;
use crate::document::{Edit, ItemKind, key};
use crate::ui::{Action, PanelContext, UiCommand, ViewSide, theme, widgets};
use crate::util::text::sentence;

const MENU_WIDTH: f32 = 220.0;

pub fn show(ui: &mut Ui, context: &mut PanelContext, view: &mut View, tools: &mut Tools) {
    floating_row(ui, |ui| {
        tools.show_buttons(ui, context);
        ui.separator();
        overlay_menu(ui, context, &mut view.overlays);
        camera_menu(ui, context, &view.camera);
    });
}

/// A button with a caret, which opens a menu. `name` is its label for screen readers, which the title may add to.
fn menu_button(ui: &mut Ui, icon: &str, name: &str, title: String) -> Response {
    let face = (theme::icon(icon), title, theme::icon(icons::CARET_DOWN).size(10.0));
    widgets::named(ui.add(Button::new(face).frame_when_inactive(false)), name)
}

/// A row of a menu that is switched on and off. Returns whether it was clicked.
fn switch(ui: &mut Ui, icon: &str, label: &str, is_on: bool) -> bool {
    let tick = theme::icon(if is_on { icons::CHECK } else { "" });
    let button = Button::new((theme::icon(icon), label)).right_text(tick).selected(is_on);
    widgets::named(ui.add(button), label).clicked()
}

fn overlay_menu(ui: &mut Ui, context: &mut PanelContext, shown: &mut Vec<Overlay>) {
    let count = shown.len() + usize::from(context.view_state.shows_reach);
    let title = if count == 0 {
        "Overlays".to_owned()
    } else {
        format!("Overlays ({count})")
    };

    widgets::menu(&menu_button(ui, icons::STACK, "Overlays", title), |ui| {
        ui.set_min_width(MENU_WIDTH);
        for &overlay in Overlay::ALL {
            let is_on = shown.contains(&overlay);
            if switch(ui, overlay_icon(overlay), &sentence(overlay.name()), is_on) {
                shown.retain(|other| *other != overlay);
                shown.extend((!is_on).then_some(overlay));
            }
        }

        ui.separator();
        let has_camera = context.frame().camera(1.0).is_some();
        let state = &mut context.view_state;
        state.shows_reach ^= switch(ui, icons::RAINBOW, "Reach of the character's moves", state.shows_reach);
        if has_camera {
            state.hides_camera_guides ^= switch(ui, icons::FRAME_CORNERS, "Camera guides", !state.hides_camera_guides);
        }
    });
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

/// The menu that says what the viewport looks through, and changes it.
fn camera_menu(ui: &mut Ui, context: &mut PanelContext, camera: &Camera) {
    let is_game_view = context.game_camera().is_some();
    let title = if is_game_view { "Game camera" } else { "Free camera" };

    widgets::menu(
        &menu_button(ui, icons::VIDEO_CAMERA, "Choose the view", title.to_owned()),
        |ui| {
            ui.set_min_width(MENU_WIDTH);
            if context.frame().camera(1.0).is_some() {
                game_camera_switches(ui, context, is_game_view);
                ui.separator();
            }

            let sides = [None, Some(ViewSide::Front), Some(ViewSide::Right), Some(ViewSide::Top)];
            for command in [UiCommand::FrameSelection, UiCommand::FrameScene]
                .into_iter()
                .chain(sides.map(UiCommand::LookFrom))
            {
                let keys = command.shortcuts().first().map(|keys| ui.ctx().format_shortcut(keys));
                let button = Button::new(command.label()).shortcut_text(keys.unwrap_or_default());
                if widgets::named(ui.add(button), &command.label()).clicked() {
                    context.command(command);
                    ui.close();
                }
            }

            ui.separator();
            let has_viewer = context.frame().viewer().is_some();
            if switch(
                ui,
                icons::EYE,
                "Put the game's viewer here, for level of detail",
                has_viewer,
            ) {
                let position = (!has_viewer).then(|| camera.eye());
                context.request(Action::WorldCommand(Command::SetViewer { position }));
                ui.close();
            }
        },
    );
}

fn game_camera_switches(ui: &mut Ui, context: &mut PanelContext, is_game_view: bool) {
    if switch(ui, icons::VIDEO_CAMERA, &UiCommand::GameView.label(), is_game_view) {
        context.command(UiCommand::GameView);
        ui.close();
    }

    // The side view is a setting of the camera, so any other preset that is opened alone does not offer it.
    let field = ItemKind::Camera.slot().child(key!(FollowCamera.side_view));
    let is_side_view = context.project.scene().camera.side_view;
    if context.project.owns(&field) && switch(ui, icons::ARROWS_HORIZONTAL, "Follow it from the side", is_side_view) {
        context.edit("Side view", Edit::set(field, &!is_side_view));
        context.view_state.is_game_view = true;
        ui.close();
    }
}
