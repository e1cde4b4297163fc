//! The presets and models in the project's folder, to open or to drag into the scene.

use std::io::Read;
use std::path::{Path, PathBuf};

use eframe::egui::{self, Button, CursorIcon, Label, ScrollArea, Sense, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::Problem;
use feelwright_runtime::PresetKind;

use crate::document::ItemKind;
use crate::io::paths;
use crate::panels::icon;
use crate::ui::{Action, PanelContext, UiCommand, theme, widgets};
use crate::util::{CachedJob, Progress};

/// A scene that lies loose in a home folder does not make all of that a project.
const MOST_FOLDERS: usize = 2000;

pub struct DraggedFile(pub PathBuf);

/// Each file, with the kind of preset that it says it is.
type Listing = Vec<(PathBuf, Option<PresetKind>)>;

#[derive(Default)]
pub struct Browser {
    search: String,
    /// From a folder, and a count that asks for another look.
    pub files: CachedJob<(PathBuf, u32), Result<Listing, Problem>>,
    looks: u32,
    /// When the pointer last came by.
    visited: u64,
}

fn is_listed(file: &Path) -> bool {
    paths::is_preset(file) || paths::is_model(file)
}

/// From the first word outside a comment.
fn kind(start: &[u8]) -> Option<PresetKind> {
    let text = String::from_utf8_lossy(start).replace('\0', "");
    let line = text
        .lines()
        .map(|it| it.trim_start_matches(|it: char| !it.is_ascii_graphic()))
        .find(|it| !it.is_empty() && !it.starts_with("//"))?;
    PresetKind::named(line.split('(').next()?.trim())
}

fn scan((folder, _): &(PathBuf, u32), progress: &Progress<Result<Listing, Problem>>) {
    let sniff = |file: PathBuf| {
        let mut start = Vec::new();
        if paths::is_preset(&file) && file.is_file() {
            _ = std::fs::File::open(&file).and_then(|it| it.take(4096).read_to_end(&mut start));
        }
        (file, kind(&start))
    };
    progress
        .publish(paths::files_under(folder, is_listed, MOST_FOLDERS).map(|all| all.into_iter().map(sniff).collect()));
}

impl Browser {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        widgets::search(ui, "Search the project", &mut self.search);
        let (folder, now) = (context.project.folder(), ui.ctx().cumulative_frame_nr());
        if ui.rect_contains_pointer(ui.max_rect()) {
            self.looks += u32::from(std::mem::replace(&mut self.visited, now) + 1 < now);
        }
        let untitled: Listing = context
            .project
            .untitled_files()
            .iter()
            .map(|(file, bytes)| (file.to_owned(), kind(&bytes[..bytes.len().min(4096)])))
            .collect();
        let listing = match folder
            .is_absolute()
            .then(|| self.files.get(context.waker, &(folder.to_owned(), self.looks), scan))
        {
            None => &untitled,
            Some(None) => return widgets::hint(ui, "Looking…"),
            Some(Some(Err(problem))) => return widgets::hint(ui, &problem.to_string()),
            Some(Some(Ok(listing))) => listing,
        };
        let within = |file: &Path| {
            file.strip_prefix(folder)
                .unwrap_or(file)
                .to_string_lossy()
                .replace('\\', "/")
        };
        let mut found: Vec<_> = listing
            .iter()
            .filter(|(file, _)| widgets::matches(&within(file), &self.search))
            .collect();
        found.sort_by_key(|(file, _)| file.parent());
        let recent = context
            .preferences
            .recent
            .iter()
            .filter(|it| *it != context.project.file() && widgets::matches(&it.to_string_lossy(), &self.search));
        let groups = found.chunk_by(|one, next| one.0.parent() == next.0.parent());
        let mut rows: Vec<_> = groups
            .flat_map(|group| {
                [Row::Heading(group[0].0.parent().map(within).unwrap_or_default())]
                    .into_iter()
                    .chain(group.iter().map(|(file, kind)| Row::File(file, *kind)))
            })
            .collect();
        rows.retain(|it| !matches!(it, Row::Heading(text) if text.is_empty()));
        rows.extend(
            recent
                .clone()
                .next()
                .map(|_| Row::Heading("Recent projects".to_owned()))
                .into_iter()
                .chain(recent.map(|it| Row::Recent(it))),
        );
        if rows.is_empty() {
            return widgets::hint(ui, "Nothing matches.");
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical()
            .auto_shrink(false)
            .show_rows(ui, theme::ROW, rows.len(), |ui, range| {
                range.for_each(|place| _ = ui.push_id(place, |ui| rows[place].show(ui, context)));
            });
    }
}

enum Row<'a> {
    Heading(String),
    File(&'a Path, Option<PresetKind>),
    Recent(&'a Path),
}

impl Row<'_> {
    fn show(&self, ui: &mut Ui, context: &mut PanelContext) {
        let button = |ui: &mut Ui, glyph, file: &Path| {
            let is_open = file == context.project.file();
            let button = Button::new((theme::icon(glyph), paths::file_name(file)))
                .right_text("")
                .truncate()
                .selected(is_open)
                .frame_when_inactive(is_open);
            widgets::named(
                ui.add(
                    button
                        .sense(Sense::click_and_drag())
                        .min_size(vec2(ui.available_width(), theme::ROW)),
                ),
                &format!("File {}", paths::file_name(file)),
            )
        };
        match *self {
            Self::Heading(ref text) => {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
                widgets::strip(ui, rect).add(Label::new(theme::faint(text).font(theme::strong_font())).truncate());
            }
            Self::Recent(file) => {
                if button(ui, icons::CLOCK_COUNTER_CLOCKWISE, file)
                    .on_hover_text(file.display().to_string())
                    .clicked()
                {
                    context.command(UiCommand::OpenRecent(file.to_owned()));
                }
            }
            Self::File(file, kind) => {
                let row = button(ui, glyph(file, kind), file);
                row.dnd_set_drag_payload(DraggedFile(file.to_owned()));
                if row.dragged() {
                    ui.ctx().set_cursor_icon(CursorIcon::Grabbing);
                    egui::Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), row.id, egui::PopupAnchor::Pointer)
                        .show(|ui| ui.label(paths::file_name(file)));
                }
                context
                    .requests
                    .actions
                    .extend(row.double_clicked().then(|| Action::Open(file.to_owned())));
                let offers = [
                    Some(("Open", Action::Open(file.to_owned()))),
                    Some(("Add to the scene", Action::Place(file.to_owned(), None)))
                        .filter(|_| kind != Some(PresetKind::Scene)),
                    Some(("Add as a level", Action::AddLevel(file.to_owned()))).filter(|_| paths::is_model(file)),
                ];
                row.on_hover_text("Double-click to open it, or drag it into the viewport")
                    .context_menu(|ui| {
                        context.requests.actions.extend(
                            offers
                                .into_iter()
                                .flatten()
                                .filter(|(label, _)| ui.button(*label).clicked())
                                .map(|(_, action)| action),
                        );
                    });
            }
        }
    }
}

fn glyph(file: &Path, kind: Option<PresetKind>) -> &'static str {
    icon(match kind {
        None if paths::is_model(file) => ItemKind::Body,
        Some(PresetKind::Scene) => ItemKind::Scene,
        Some(PresetKind::Solver) => ItemKind::Solver,
        Some(PresetKind::Material) => ItemKind::Material,
        Some(PresetKind::Effect) => ItemKind::Effect,
        Some(PresetKind::Emitter) => ItemKind::Emitter,
        Some(PresetKind::Character) => ItemKind::Character,
        Some(PresetKind::Graph) => ItemKind::Graph,
        Some(PresetKind::Take) => ItemKind::Take,
        _ => ItemKind::ClipFile,
    })
}
