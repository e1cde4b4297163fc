//! The selected thing's parameters, and what it is doing now.

mod bones;
mod form;
mod listed;
mod names;
mod now;
mod pad;
mod ragdoll;

use eframe::egui::{Button, Label, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{Declared, Field, Kind, ParamPath, Record, Role, Value};
use feelwright_runtime::Scene;
use form::Form;
pub use form::color;

use super::{Desk, add, icon, title};
use crate::app::{Action, Pane};
use crate::project::{Change, Edit, Thing};
use crate::widgets::{self, Row, sentence};
use crate::{files, theme};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let (project, path) = (desk.project, desk.selection);
    let Some(value) = project.value(path) else {
        return widgets::hint(ui, "Select something to see its parameters.");
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.push_id(path, |ui| {
        heading(ui, desk);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            match Thing::at(path) {
                Thing::Node => _ = pad::show(ui, desk),
                Thing::Ragdoll => ragdoll::show(ui, desk),
                Thing::Mask => {
                    _ = ScrollArea::vertical()
                        .max_height(ui.available_height() * 0.65)
                        .show(ui, |ui| bones::show(ui, desk))
                }
                _ => {}
            }
            match project.describe(path) {
                None => fields(ui, desk, Scene::record(), value),
                Some((_, Kind::Record(record))) => {
                    source(ui, desk, record());
                    fields(ui, desk, record(), value);
                }
                Some((field, kind)) => Form::show(ui, desk, path, "Type", field, kind),
            }
            if Thing::at(path) == Thing::GraphLayer {
                bones::offer(ui, desk);
            }
            now::show(ui, desk);
        });
    });
}

fn heading(ui: &mut Ui, desk: &mut Desk) {
    let (path, thing) = (desk.selection, Thing::at(desk.selection));
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::BAR_HEIGHT));
    let row = &mut widgets::strip(ui, rect);
    row.label(theme::icon(icon(thing)).color(theme::colors().accent))
        .on_hover_text(sentence(thing.noun()));
    if desk.project.can_remove(path) {
        widgets::from_right(row, |ui| {
            if widgets::icon_button(ui, icons::TRASH, &format!("Delete {}", thing.noun())).clicked() {
                desk.actions.push(Action::Remove(path.clone()));
            }
            if std::mem::take(&mut desk.viewing.wants_name) {
                widgets::start_typing(ui, "Name", path.name());
            }
            if let Some(name) = widgets::text_field(ui, "Name", path.name()) {
                let change = Change::new(
                    format!("Rename {}", path.name()),
                    Edit::Rename(path.clone(), name.clone()),
                );
                desk.actions.push(Action::Make(change, path.parent().child(&name)));
            }
        });
    } else {
        row.label(theme::strong(title(path)));
    }
    if !desk.also.is_empty() {
        ui.label(theme::faint(format!(
            "Edits apply to all {} that are selected",
            desk.also.len() + 1
        )));
        ui.add_space(theme::GAP);
    }
    for (_, problem) in desk
        .project
        .problems()
        .filter(|(at, _)| Thing::around(at) == *path)
        .take(4)
    {
        ui.add(Label::new(RichText::new(widgets::capitalised(&problem.message)).color(theme::colors().problem)).wrap());
        ui.add_space(theme::GAP);
    }
}

/// Where the values of something that can be a preset are kept.
fn source(ui: &mut Ui, desk: &mut Desk, record: &Record) {
    let slot = desk.selection;
    if !record.preset || slot == desk.project.root() {
        return;
    }
    let row = Row {
        tooltip: "A preset is a file that several scenes can share. Edits here go to that file.",
        ..Row::new("Preset", "")
    };
    let Some(file) = desk.project.origin(slot) else {
        if row.show(ui, |ui| link(ui, icons::FILE_PLUS, "Extract to a preset…")) {
            desk.actions.push(Action::Extract(slot.clone()));
        }
        return;
    };
    let (mut export, is_take) = (false, Thing::at(slot) == Thing::Take);
    let open = row.show_with(
        ui,
        |ui| {
            link(
                ui,
                if is_take { icons::PLAY } else { icons::ARROW_SQUARE_OUT },
                &format!("{} {}", if is_take { "Play" } else { "Open" }, files::name(&file)),
            )
        },
        |ui| export = widgets::icon_button(ui, icons::EXPORT, "Export this preset…").clicked(),
    );
    desk.actions.extend(export.then(|| Action::Export(file.clone())));
    desk.actions.extend(open.then(|| {
        if is_take {
            Action::PlayTake(Some(slot.name().to_owned()))
        } else {
            Action::OpenAlone(file)
        }
    }));
}

/// A button as wide as its row. Returns whether it was clicked.
fn link(ui: &mut Ui, glyph: &str, text: &str) -> bool {
    let button = Button::new((theme::icon(glyph), text))
        .truncate()
        .min_size(vec2(ui.available_width(), theme::CONTROL));
    widgets::named(ui.add(button), text).clicked()
}

/// Parameters first. Then whatever can be selected by itself, as links.
fn fields(ui: &mut Ui, desk: &mut Desk, record: &'static Record, value: &Value) {
    let path = desk.selection;
    let has = |list: &str| value.child(list).is_some_and(|it| !it.names().is_empty());
    // A state is a tree or a machine, and the other half of its fields say nothing.
    let unused: &[_] = match Thing::at(path) {
        Thing::State if has("states") && !has("nodes") => &["output", "nodes"],
        Thing::State if !has("states") => &["start", "states", "transitions"],
        _ => &[],
    };
    // The graph's preview model is layout, but there is nowhere else to set it.
    let is_hidden = |field: &Field| {
        field.role == Role::Layout && !(matches!(field.kind, Kind::File) && path == desk.project.root())
    };
    let shown = |field: &&Field| !unused.contains(&field.name) && !is_hidden(field);
    let is_list = |field: &&Field| {
        matches!(field.kind, Kind::Named(_)) && Thing::listed_in(&path.child(field.name)) != Thing::Part
    };
    let (lists, others): (Vec<_>, Vec<_>) = record.fields.iter().filter(shown).partition(is_list);
    for field in others {
        let (child, label) = (path.child(field.name), sentence(field.name));
        match Thing::at(&child) {
            Thing::Part => Form::show(ui, desk, &child, &label, field, &field.kind),
            thing => {
                let row = Row {
                    tooltip: field.doc,
                    has_problem: desk.project.has_problem(&child),
                    ..Row::new(&label, "")
                };
                if row.show(ui, |ui| link(ui, icon(thing), &format!("Edit {}", thing.noun()))) {
                    go_to(desk, child);
                }
            }
        }
    }
    // The outliner lists the scene's own.
    for field in lists.into_iter().filter(|_| !path.is_empty()) {
        let list = path.child(field.name);
        widgets::section(ui, &sentence(field.name), |ui| add::button(ui, desk, &list));
        for name in value.child(field.name).map(Value::names).unwrap_or_default() {
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
            if widgets::button(&mut widgets::strip(ui, rect), icon(Thing::listed_in(&list)), name).clicked() {
                go_to(desk, list.child(name));
            }
        }
    }
}

fn go_to(desk: &mut Desk, path: ParamPath) {
    let pane = if Thing::at(&path) == Thing::Clip {
        Pane::Clips
    } else {
        Pane::Graph
    };
    desk.actions
        .extend(Thing::Graph.name_in(&path).map(|_| Action::Reveal(pane)));
    desk.select(path);
}
