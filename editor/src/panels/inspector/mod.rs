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

use super::{add, icon, title};
use crate::document::{Change, Edit, ItemKind};
use crate::io::paths;
use crate::ui::PanelContext;
use crate::ui::widgets::Row;
use crate::ui::{Action, Pane, theme, widgets};
use crate::util::text::{capitalised, sentence};

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let (project, path) = (context.project, context.selection.primary());
    let Some(value) = project.value(path) else {
        return widgets::hint(ui, "Select something to see its parameters.");
    };
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.push_id(path, |ui| {
        heading(ui, context);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            match ItemKind::at(path) {
                ItemKind::Node => _ = pad::show(ui, context),
                ItemKind::Ragdoll => ragdoll::show(ui, context),
                ItemKind::Mask => {
                    _ = ScrollArea::vertical()
                        .max_height(ui.available_height() * 0.65)
                        .show(ui, |ui| bones::show(ui, context))
                }
                _ => {}
            }
            match project.describe(path) {
                None => fields(ui, context, Scene::record(), value),
                Some((_, Kind::Record(record))) => {
                    source(ui, context, record());
                    fields(ui, context, record(), value);
                }
                Some((field, kind)) => Form::show(ui, context, path, "Type", field, kind),
            }
            if ItemKind::at(path) == ItemKind::GraphLayer {
                bones::offer(ui, context);
            }
            now::show(ui, context);
        });
    });
}

fn heading(ui: &mut Ui, context: &mut PanelContext) {
    let (path, item_kind) = (context.selection.primary(), ItemKind::at(context.selection.primary()));
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::BAR_HEIGHT));
    let row = &mut widgets::strip(ui, rect);
    row.label(theme::icon(icon(item_kind)).color(theme::colors().accent))
        .on_hover_text(sentence(item_kind.noun()));
    if context.project.can_remove(path) {
        widgets::from_right(row, |ui| {
            if widgets::icon_button(ui, icons::TRASH, &format!("Delete {}", item_kind.noun())).clicked() {
                context.request(Action::Remove(path.clone()));
            }
            if std::mem::take(&mut context.view_state.rename_requested) {
                widgets::start_typing(ui, "Name", path.name());
            }
            if let Some(name) = widgets::text_field(ui, "Name", path.name()) {
                let change = Change::new(
                    format!("Rename {}", path.name()),
                    Edit::Rename(path.clone(), name.clone()),
                );
                context.request(Action::Create(change, path.parent().child(&name)));
            }
        });
    } else {
        row.label(theme::strong(title(path)));
    }
    if !context.selection.others().is_empty() {
        ui.label(theme::faint(format!(
            "Edits apply to all {} that are selected",
            context.selection.others().len() + 1
        )));
        ui.add_space(theme::GAP);
    }
    for (_, problem) in context
        .project
        .problems()
        .filter(|(at, _)| ItemKind::around(at) == *path)
        .take(4)
    {
        ui.add(Label::new(RichText::new(capitalised(&problem.message)).color(theme::colors().problem)).wrap());
        ui.add_space(theme::GAP);
    }
}

/// Where the values of something that can be a preset are kept.
fn source(ui: &mut Ui, context: &mut PanelContext, record: &Record) {
    let slot = context.selection.primary();
    if !record.preset || slot == context.project.root() {
        return;
    }
    let row = Row {
        tooltip: "A preset is a file that several scenes can share. Edits here go to that file.",
        ..Row::new("Preset", "")
    };
    let Some(file) = context.project.linked_preset(slot) else {
        if row.show(ui, |ui| link(ui, icons::FILE_PLUS, "Extract to a preset…")) {
            context.request(Action::Extract(slot.clone()));
        }
        return;
    };
    let (mut export, is_take) = (false, ItemKind::at(slot) == ItemKind::Take);
    let open = row.show_with(
        ui,
        |ui| {
            link(
                ui,
                if is_take { icons::PLAY } else { icons::ARROW_SQUARE_OUT },
                &format!("{} {}", if is_take { "Play" } else { "Open" }, paths::file_name(&file)),
            )
        },
        |ui| export = widgets::icon_button(ui, icons::EXPORT, "Export this preset…").clicked(),
    );
    context
        .requests
        .actions
        .extend(export.then(|| Action::Export(file.clone())));
    context.requests.actions.extend(open.then(|| {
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
fn fields(ui: &mut Ui, context: &mut PanelContext, record: &'static Record, value: &Value) {
    let path = context.selection.primary();
    let has = |list: &str| value.child(list).is_some_and(|it| !it.names().is_empty());
    // A state is a tree or a machine, and the other half of its fields say nothing.
    let unused: &[_] = match ItemKind::at(path) {
        ItemKind::State if has("states") && !has("nodes") => &["output", "nodes"],
        ItemKind::State if !has("states") => &["start", "states", "transitions"],
        _ => &[],
    };
    // The graph's preview model is layout, but there is nowhere else to set it.
    let is_hidden = |field: &Field| {
        field.role == Role::Layout && !(matches!(field.kind, Kind::File) && path == context.project.root())
    };
    let shown = |field: &&Field| !unused.contains(&field.name) && !is_hidden(field);
    let is_list = |field: &&Field| {
        matches!(field.kind, Kind::Named(_)) && ItemKind::listed_in(&path.child(field.name)) != ItemKind::Field
    };
    let (lists, others): (Vec<_>, Vec<_>) = record.fields.iter().filter(shown).partition(is_list);
    for field in others {
        let (child, label) = (path.child(field.name), sentence(field.name));
        match ItemKind::at(&child) {
            ItemKind::Field => Form::show(ui, context, &child, &label, field, &field.kind),
            item_kind => {
                let row = Row {
                    tooltip: field.doc,
                    has_problem: context.project.has_problem(&child),
                    ..Row::new(&label, "")
                };
                if row.show(ui, |ui| {
                    link(ui, icon(item_kind), &format!("Edit {}", item_kind.noun()))
                }) {
                    go_to(context, child);
                }
            }
        }
    }
    // The outliner lists the scene's own.
    for field in lists.into_iter().filter(|_| !path.is_empty()) {
        let list = path.child(field.name);
        widgets::section(ui, &sentence(field.name), |ui| add::button(ui, context, &list));
        for name in value.child(field.name).map(Value::names).unwrap_or_default() {
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
            if widgets::button(&mut widgets::strip(ui, rect), icon(ItemKind::listed_in(&list)), name).clicked() {
                go_to(context, list.child(name));
            }
        }
    }
}

fn go_to(context: &mut PanelContext, path: ParamPath) {
    let pane = if ItemKind::at(&path) == ItemKind::Clip {
        Pane::Clips
    } else {
        Pane::Graph
    };
    context
        .requests
        .actions
        .extend(ItemKind::Graph.name_in(&path).map(|_| Action::Reveal(pane)));
    context.select(path);
}
