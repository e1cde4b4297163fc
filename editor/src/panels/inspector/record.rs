//! The fields of the selected item: a form for each parameter, and a button for each item inside it.

use eframe::egui::{Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{Field, Kind, Param, ParamPath, Record, Role, Value};
use feelwright_runtime::Character;
use feelwright_runtime::animation::{Graph, State};
use feelwright_runtime::particles::{Emitter, RenderMode};
use feelwright_runtime::physics::{Body, Material};
use feelwright_runtime::tuning::Variant;

use super::{flipbook, fold, form, meshes, transition, wide_button};
use crate::document::{Edit, ItemKind, Project, key};
use crate::panels::{add, icon};
use crate::ui::widgets::Row;
use crate::ui::{Action, Pane, PanelContext, theme, widgets};
use crate::util::text::sentence;

/// Shows the fields in their groups, and then the lists of items.
pub fn show(ui: &mut Ui, context: &mut PanelContext, record: &Record, value: &Value) {
    let path = context.selection.primary();
    let (item_lists, other_fields): (Vec<_>, Vec<_>) =
        shown_fields(context.project, path, record, value).partition(|field| is_item_list(path, field));

    for group in fold::groups(path, other_fields.into_iter()) {
        if group.show_heading(ui, context, path, 0) {
            for field in group.fields {
                show_field(ui, context, field);
            }
        }
    }

    if ItemKind::at(path) == ItemKind::Character && !context.view_state.inspector.is_searching() {
        meshes::show_checklist(ui, context);
    }

    // The scene's own lists are left to the outliner.
    if !path.is_empty() {
        for field in item_lists {
            let list = path.child(field.name);
            if context.view_state.inspector.shows(&list) {
                let names = value.child(field.name).map(Value::names).unwrap_or_default();
                show_item_list(ui, context, &list, &names);
            }
        }
    }
}

/// Shows one field of the selected item, and any editor that belongs under it.
fn show_field(ui: &mut Ui, context: &mut PanelContext, field: &Field) {
    let item = context.selection.primary();
    let path = item.child(field.name);
    if !context.view_state.inspector.shows(&path) {
        return;
    }
    if ItemKind::at(&path) != ItemKind::Field {
        return show_inner_item(ui, context, path, field);
    }
    if transition::show_own_field(ui, context, field) {
        return;
    }

    form::show(ui, context, &path, &sentence(field.name), field, &field.kind);
    if ItemKind::at(item) == ItemKind::Emitter && field.name == key!(Emitter.picture) {
        flipbook::show(ui, context, &path);
    }
    if ItemKind::at(item) == ItemKind::Character && field.name == key!(Character.scale) {
        meshes::show_height(ui, context);
    }
    if ItemKind::at(item) == ItemKind::Body && field.name == key!(Body.material) {
        offer_new_material(ui, context, &path);
    }
}

/// A button that gives a body with no material one of its own, named after it.
fn offer_new_material(ui: &mut Ui, context: &mut PanelContext, slot: &ParamPath) {
    let name = context.project.value(slot).and_then(String::from_value);
    let has_none = name.is_some_and(|name| name.is_empty()) && context.selection.all().count() == 1;
    if !has_none || !Row::new("", "").show(ui, |ui| wide_button(ui, icons::PLUS, "New material")) {
        return;
    }

    let list = ItemKind::Material.slot();
    let (mut change, material) = context
        .project
        .plan_add(&list, slot.parent().name(), Material::default().to_value());
    change.edits.push(Edit::set(slot.clone(), &material.name().to_owned()));
    context.request(Action::Create(change, material));
}

/// The fields of the value at a path that the inspector has rows for.
pub fn shown_fields<'a>(
    project: &Project,
    path: &ParamPath,
    record: &'a Record,
    value: &Value,
) -> impl Iterator<Item = &'a Field> + use<'a> {
    let unused_keys = unused_keys(path, value);
    let is_open_preset = path == project.root();
    let fields = record.fields.iter();
    fields.filter(move |field| !unused_keys.contains(&field.name) && !is_hidden(field, is_open_preset))
}

/// The fields that have no effect on an item. A state holds a blend tree or a state machine, and has fields for both.
fn unused_keys(path: &ParamPath, item: &Value) -> &'static [&'static str] {
    const BLEND_TREE_KEYS: &[&str] = &[key!(State.output), key!(State.nodes)];
    const STATE_MACHINE_KEYS: &[&str] = &[key!(State.start), key!(State.states), key!(State.transitions)];

    if ItemKind::at(path) == ItemKind::Emitter {
        return unused_emitter_keys(item);
    }
    // Roles have an editor of their own.
    if matches!(ItemKind::at(path), ItemKind::Graph | ItemKind::ClipFile) {
        return &[key!(Graph.roles)];
    }
    if ItemKind::at(path) == ItemKind::Character {
        // The checklist of meshes takes the place of this list.
        return &[key!(Character.hidden_meshes)];
    }
    if ItemKind::at(path) == ItemKind::Variant {
        // The list of changes takes the place of this map.
        return &[key!(Variant.values)];
    }
    if ItemKind::at(path) != ItemKind::State {
        return &[];
    }

    let holds = |kind: ItemKind| item.child(kind.key()).is_some_and(|list| !list.names().is_empty());
    if !holds(ItemKind::State) {
        STATE_MACHINE_KEYS
    } else if !holds(ItemKind::Node) {
        BLEND_TREE_KEYS
    } else {
        // A state that holds both shows both.
        &[]
    }
}

/// The fields that an emitter's form makes no use of.
fn unused_emitter_keys(emitter: &Value) -> &'static [&'static str] {
    // A blade spawns by itself, and its arc stays where it is left.
    const UNUSED_BY_BLADE: &[&str] = &[
        key!(Emitter.rate),
        key!(Emitter.per_metre),
        key!(Emitter.bursts),
        key!(Emitter.shape),
        key!(Emitter.offset),
        key!(Emitter.rotation),
        key!(Emitter.inherit),
        key!(Emitter.spread),
        key!(Emitter.speed),
        key!(Emitter.size),
        key!(Emitter.angle),
        key!(Emitter.spin),
        key!(Emitter.gravity),
        key!(Emitter.drag),
        key!(Emitter.turbulence),
        key!(Emitter.swirl_size),
        key!(Emitter.attractors),
        key!(Emitter.vortices),
        key!(Emitter.speed_over_life),
        key!(Emitter.bounce),
        key!(Emitter.collision),
        key!(Emitter.mesh),
        key!(Emitter.trail),
        key!(Emitter.softness),
    ];

    match emitter.child(key!(Emitter.form)).and_then(RenderMode::from_value) {
        Some(RenderMode::Blade) => UNUSED_BY_BLADE,
        Some(RenderMode::Mesh) => &[key!(Emitter.blade), key!(Emitter.picture)],
        Some(_) | None => &[key!(Emitter.blade), key!(Emitter.mesh)],
    }
}

/// Layout fields, such as a node's position, are hidden. A graph's preview model is not, as nothing else can set it.
fn is_hidden(field: &Field, is_open_preset: bool) -> bool {
    let is_preview_model = is_open_preset && matches!(field.kind, Kind::File);
    field.role == Role::Layout && !is_preview_model
}

/// Whether a field is a list whose entries can each be selected.
fn is_item_list(owner: &ParamPath, field: &Field) -> bool {
    matches!(field.kind, Kind::Named(_)) && ItemKind::listed_in(&owner.child(field.name)) != ItemKind::Field
}

/// A row with a button that selects a single item inside this one, such as a character's controller.
fn show_inner_item(ui: &mut Ui, context: &mut PanelContext, path: ParamPath, field: &Field) {
    let label = sentence(field.name);
    let row = Row {
        tooltip: field.doc,
        has_problem: context.project.has_problem(&path),
        ..Row::new(&label, "")
    };

    let kind = ItemKind::at(&path);
    if row.show(ui, |ui| wide_button(ui, icon(kind), &format!("Edit {}", kind.noun()))) {
        select_and_reveal(context, path);
    }
}

/// A section with a button that selects each entry of a list.
fn show_item_list(ui: &mut Ui, context: &mut PanelContext, list: &ParamPath, names: &[&str]) {
    widgets::section(ui, &sentence(list.name()), |ui| add::button(ui, context, list));

    let entry_icon = icon(ItemKind::listed_in(list));
    for name in names {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        if widgets::button(&mut widgets::strip(ui, rect), entry_icon, name).clicked() {
            select_and_reveal(context, list.child(name));
        }
    }
}

/// Selects an item. If it is a graph or a part of one, also brings the pane that draws it to the front.
fn select_and_reveal(context: &mut PanelContext, path: ParamPath) {
    if ItemKind::at(&path) == ItemKind::Clip {
        context.request(Action::Reveal(Pane::Clips));
    } else if ItemKind::Graph.name_in(&path).is_some() {
        context.request(Action::Reveal(Pane::Graph));
    }
    context.select(path);
}
