//! The presets and models in the project's folder, to open or to drag into the scene.

mod listing;

use std::path::{Path, PathBuf};

use eframe::egui::{Button, CursorIcon, Label, PopupAnchor, Response, ScrollArea, Sense, Tooltip, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_runtime::PresetKind;
use listing::{ListedFile, ScanRequest, ScanResult};

use crate::document::ItemKind;
use crate::io::paths;
use crate::panels::icon;
use crate::ui::{Action, PanelContext, UiCommand, theme, widgets};
use crate::util::CachedJob;

/// The drag-and-drop payload of a file that is dragged out of the browser.
pub struct DraggedFile(pub PathBuf);

#[derive(Default)]
pub struct Browser {
    search: String,
    scan: CachedJob<ScanRequest, ScanResult>,
    scan_generation: u32,
    /// The number of the last frame in which the pointer was over the browser.
    last_hovered_frame: u64,
}

enum Row<'a> {
    Heading(String),
    File(&'a ListedFile),
    RecentProject(&'a Path),
}

impl Browser {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        widgets::search(ui, "Search the project", &mut self.search);
        self.rescan_when_pointer_enters(ui);

        // A project with a folder is scanned in the background. One without has its files in memory.
        let folder = context.project.folder();
        let untitled_files;
        let files = if folder.is_absolute() {
            let request = ScanRequest {
                folder: folder.to_owned(),
                generation: self.scan_generation,
            };
            match self.scan.get(context.waker, &request, listing::scan) {
                None => return widgets::hint(ui, "Looking…"),
                Some(Err(problem)) => return widgets::hint(ui, &problem.to_string()),
                Some(Ok(files)) => files,
            }
        } else {
            untitled_files = listing::untitled_files(context.project);
            &untitled_files
        };

        let mut rows = file_rows(files, folder, &self.search);
        rows.extend(recent_project_rows(context, &self.search));
        if rows.is_empty() {
            widgets::hint(ui, "Nothing matches.");
            return;
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll_area = ScrollArea::vertical().auto_shrink(false);
        scroll_area.show_rows(ui, theme::ROW, rows.len(), |ui, visible_rows| {
            for index in visible_rows {
                ui.push_id(index, |ui| match &rows[index] {
                    Row::Heading(text) => show_heading(ui, text),
                    Row::File(file) => show_file(ui, context, file),
                    Row::RecentProject(file) => show_recent_project(ui, context, file),
                });
            }
        });
    }

    /// Waits for the scan that is under way.
    #[cfg(test)]
    pub fn settle(&mut self) {
        self.scan.settle();
    }

    /// Keeps the list fresh for when it is about to be used, without watching the whole folder.
    fn rescan_when_pointer_enters(&mut self, ui: &Ui) {
        if ui.rect_contains_pointer(ui.max_rect()) {
            let frame_number = ui.ctx().cumulative_frame_nr();
            if self.last_hovered_frame + 1 < frame_number {
                self.scan_generation += 1;
            }
            self.last_hovered_frame = frame_number;
        }
    }
}

/// The files that match a search, under a heading for each subfolder.
fn file_rows<'a>(files: &'a [ListedFile], project_folder: &Path, search: &str) -> Vec<Row<'a>> {
    let relative_name = |path: &Path| {
        let relative_path = path.strip_prefix(project_folder).unwrap_or(path);
        relative_path.to_string_lossy().replace('\\', "/")
    };
    let mut matching: Vec<_> = files
        .iter()
        .filter(|file| widgets::matches(&relative_name(&file.path), search))
        .collect();
    matching.sort_by_key(|file| file.path.parent());

    let mut rows = Vec::new();
    for siblings in matching.chunk_by(|file, next| file.path.parent() == next.path.parent()) {
        // The project's own folder has no heading.
        let subfolder = siblings[0].path.parent().map(relative_name).unwrap_or_default();
        if !subfolder.is_empty() {
            rows.push(Row::Heading(subfolder));
        }
        rows.extend(siblings.iter().copied().map(Row::File));
    }
    rows
}

/// The other recent projects that match a search, under a heading if there are any.
fn recent_project_rows<'a>(context: &PanelContext<'a>, search: &str) -> Vec<Row<'a>> {
    let recent_files = context.preferences.recent.iter();
    let mut rows: Vec<_> = recent_files
        .filter(|file| *file != context.project.file() && widgets::matches(&file.to_string_lossy(), search))
        .map(|file| Row::RecentProject(file))
        .collect();

    if !rows.is_empty() {
        rows.insert(0, Row::Heading("Recent projects".to_owned()));
    }
    rows
}

fn show_heading(ui: &mut Ui, text: &str) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let label = Label::new(theme::faint(text).font(theme::strong_font())).truncate();
    widgets::strip(ui, rect).add(label);
}

fn show_recent_project(ui: &mut Ui, context: &mut PanelContext, file: &Path) {
    let response = file_button(ui, context, icons::CLOCK_COUNTER_CLOCKWISE, file);
    if response.on_hover_text(file.display().to_string()).clicked() {
        context.command(UiCommand::OpenRecent(file.to_owned()));
    }
}

fn show_file(ui: &mut Ui, context: &mut PanelContext, file: &ListedFile) {
    let response = file_button(ui, context, file_icon(file), &file.path);

    // While the file is dragged, its name follows the pointer. The viewport takes the drop.
    response.dnd_set_drag_payload(DraggedFile(file.path.clone()));
    if response.dragged() {
        ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
        Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), response.id, PopupAnchor::Pointer)
            .show(|ui| ui.label(paths::file_name(&file.path)));
    }

    if response.double_clicked() {
        context.request(Action::Open(file.path.clone()));
    }
    response
        .on_hover_text("Double-click to open this file, or drag it into the viewport.")
        .context_menu(|ui| show_file_menu(ui, context, file));
}

fn show_file_menu(ui: &mut Ui, context: &mut PanelContext, file: &ListedFile) {
    if ui.button("Open").clicked() {
        context.request(Action::Open(file.path.clone()));
    }
    if file.kind != Some(PresetKind::Scene) && ui.button("Add to the scene").clicked() {
        context.request(Action::Place(file.path.clone(), None));
    }
    if paths::is_importable(&file.path) && ui.button("Add as a level").clicked() {
        context.request(Action::AddLevel(file.path.clone()));
    }
}

/// A full-width button with a file's name, which is highlighted if the file is the open one.
fn file_button(ui: &mut Ui, context: &PanelContext, icon: &str, file: &Path) -> Response {
    let name = paths::file_name(file);
    let is_open = file == context.project.file();

    // An empty text on the right keeps the name on the left.
    let button = Button::new((theme::icon(icon), name.as_str()))
        .right_text("")
        .truncate()
        .selected(is_open)
        .frame_when_inactive(is_open)
        .sense(Sense::click_and_drag())
        .min_size(vec2(ui.available_width(), theme::ROW));
    widgets::named(ui.add(button), &format!("File {name}"))
}

/// A preset has the icon of its kind of item, and a model that of a body.
fn file_icon(file: &ListedFile) -> &'static str {
    let kind = match file.kind {
        Some(PresetKind::Scene) => ItemKind::Scene,
        Some(PresetKind::Camera) => ItemKind::Camera,
        Some(PresetKind::Solver) => ItemKind::Solver,
        Some(PresetKind::Material) => ItemKind::Material,
        Some(PresetKind::Effect) => ItemKind::Effect,
        Some(PresetKind::Emitter) => ItemKind::Emitter,
        Some(PresetKind::Character) => ItemKind::Character,
        Some(PresetKind::Graph) => ItemKind::Graph,
        Some(PresetKind::Take) => ItemKind::Take,
        None if paths::is_importable(&file.path) => ItemKind::Body,
        Some(_) | None => return icons::FILE,
    };
    icon(kind)
}
