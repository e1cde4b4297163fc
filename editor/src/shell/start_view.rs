//! The start view: bringing in a character, the recent projects, and the samples with their pictures.

use std::path::Path;

use eframe::egui::{
    Button, ColorImage, Context, Frame, Id, Image, Label, Modal, Rect, RichText, ScrollArea, Sense, StrokeKind,
    TextureHandle, TextureOptions, Ui, vec2,
};
use egui_phosphor::regular as icons;

use super::samples::{SAMPLES, Sample};
use crate::io::paths;
use crate::ui::{PanelContext, UiCommand, theme, widgets};

const ACTIONS_WIDTH: f32 = 230.0;
const PICTURE_WIDTH: f32 = 192.0;
const PICTURE_HEIGHT: f32 = 108.0;
const CARD_GAP: f32 = 12.0;

/// The view is this large, or as large as the window leaves room for.
const MAX_WIDTH: f32 = ACTIONS_WIDTH + 4.0 * (PICTURE_WIDTH + CARD_GAP) + 2.0 * CARD_GAP;
const MAX_HEIGHT: f32 = 600.0;
const WINDOW_MARGIN: f32 = 100.0;

pub struct StartView {
    /// Each sample's picture, in their order.
    pictures: Vec<Option<TextureHandle>>,
}

impl StartView {
    pub fn new(ctx: &Context) -> Self {
        let load = |sample: &Sample| {
            let pixels = image::load_from_memory(sample.picture).ok()?.into_rgb8();
            let size = [pixels.width() as usize, pixels.height() as usize];
            Some(ctx.load_texture(sample.file, ColorImage::from_rgb(size, &pixels), TextureOptions::LINEAR))
        };
        Self {
            pictures: SAMPLES.iter().map(load).collect(),
        }
    }

    /// Returns whether the view stays open. It also closes when another project has been opened.
    pub fn show(&self, ctx: &Context, context: &mut PanelContext) -> bool {
        let frame = Frame::popup(&ctx.global_style()).inner_margin(20);
        let modal = Modal::new(Id::new("start view")).frame(frame).show(ctx, |ui| {
            let room = ctx.content_rect().size() - vec2(WINDOW_MARGIN, WINDOW_MARGIN);
            let (_, rect) = ui.allocate_space(room.min(vec2(MAX_WIDTH, MAX_HEIGHT)));
            let (actions, samples) = rect.split_left_right_at_x(rect.left() + ACTIONS_WIDTH);
            show_actions(&mut widgets::column(ui, actions), context);

            let ui = &mut widgets::column(ui, samples.with_min_x(samples.left() + 2.0 * CARD_GAP));
            let mut is_closed = false;
            ui.horizontal(|ui| {
                ui.label(theme::strong("Samples"));
                is_closed =
                    widgets::from_right(ui, |ui| widgets::icon_button(ui, icons::X, "Close the start view")).clicked();
            });
            ui.add_space(theme::GAP);
            ui.spacing_mut().scroll.dormant_handle_opacity = 1.0;
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.spacing_mut().item_spacing = vec2(CARD_GAP, CARD_GAP);
                ui.horizontal_wrapped(|ui| {
                    for (sample, picture) in SAMPLES.iter().zip(&self.pictures) {
                        show_sample(ui, context, sample, picture.as_ref());
                    }
                });
            });
            is_closed
        });
        !modal.inner && !modal.should_close()
    }
}

fn show_actions(ui: &mut Ui, context: &mut PanelContext) {
    let colors = theme::colors();
    ui.spacing_mut().item_spacing.y = theme::GAP;
    ui.label(RichText::new("Feelwright").heading().size(22.0).color(colors.bright));
    ui.label(theme::faint(
        "Play once, change a number, and watch the same run again beside its ghost.",
    ));
    ui.add_space(CARD_GAP);

    let label = UiCommand::BringCharacter.label();
    let face = (
        theme::icon(icons::PERSON_SIMPLE_WALK).color(colors.bright),
        theme::strong(&label),
    );
    let bring = Button::new(face)
        .fill(colors.accent_fill)
        .min_size(vec2(ACTIONS_WIDTH, 1.5 * theme::ROW));
    if widgets::named(ui.add(bring), &label).clicked() {
        context.command(UiCommand::BringCharacter);
    }
    ui.label(theme::faint("From a glTF, FBX or VRM file, with any clip files.").small());
    ui.add_space(theme::GAP);
    for (icon, command) in [
        (icons::FILE_PLUS, UiCommand::New),
        (icons::FOLDER_OPEN, UiCommand::Open),
    ] {
        if widgets::button(ui, icon, &command.label()).clicked() {
            context.command(command);
        }
    }

    ui.add_space(CARD_GAP);
    ui.label(theme::strong("Recent projects"));
    let recent = &context.preferences.recent;
    if recent.is_empty() {
        ui.label(theme::faint("A project is listed here once you have saved it.").small());
    }
    for file in recent {
        let button = Button::new(project_name(file)).frame_when_inactive(false).truncate();
        if ui.add(button).on_hover_text(file.display().to_string()).clicked() {
            context.command(UiCommand::OpenRecent(file.clone()));
        }
    }
}

/// Most scenes have the same file name, so the project's folder comes before it. A saved sample's is one further up.
fn project_name(file: &Path) -> String {
    let mut folders = paths::project_folder(file).ancestors();
    let folder = folders.find(|folder| !folder.ends_with("presets")).unwrap_or(file);
    format!("{} › {}", paths::file_name(folder), paths::file_name(file))
}

fn show_sample(ui: &mut Ui, context: &mut PanelContext, sample: &Sample, picture: Option<&TextureHandle>) {
    let command = UiCommand::OpenSample(sample.file);
    let size = vec2(PICTURE_WIDTH, PICTURE_HEIGHT + theme::ROW + theme::INDENT + theme::GAP);
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let picture_rect = Rect::from_min_size(rect.min, vec2(PICTURE_WIDTH, PICTURE_HEIGHT));

    if let Some(picture) = picture {
        Image::new(picture)
            .corner_radius(theme::RADIUS)
            .paint_at(ui, picture_rect);
    }
    if response.hovered() || response.has_focus() {
        ui.painter().rect_stroke(
            picture_rect,
            theme::RADIUS,
            (2.0, theme::colors().accent),
            StrokeKind::Inside,
        );
    }
    let mut caption = widgets::column(ui, rect.with_min_y(picture_rect.bottom() + theme::GAP));
    caption.add(Label::new(theme::strong(command.label())).truncate());
    caption.add(Label::new(theme::faint(sample.summary).small()).truncate());

    if widgets::named(response, &format!("Open the sample {}", command.label())).clicked() {
        context.command(command);
    }
}
