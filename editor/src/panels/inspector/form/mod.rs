//! The rows that edit any parameter, built from its declaration.
//!
//! A form walks a copy of the parameter's value, and its controls change the copy in place. The part that changed
//! then becomes an edit.

mod color_field;
mod controls;
mod derived;
mod game_value;
mod lists;
mod overrides;
mod references;
mod reset;

pub use color_field::color;
use eframe::egui::{Rect, Ui, vec2};
use feelwright_params::{Declared, Field, Kind, Param, ParamPath, Record, Value};
use feelwright_runtime::commands::AttachBody;
use feelwright_runtime::moves::Dash;
use feelwright_runtime::{Binding, Signal};

use crate::document::{Change, Edit, ItemKind, key};
use crate::panels::title;
use crate::ui::widgets::Row;
use crate::ui::{Action, PanelContext, theme};
use crate::util::text::sentence;

/// The share of a row's width that opens the reset menu. It ends a little short of the value column.
const RESET_AREA_SHARE: f32 = 0.34;

/// Shows the parameter at a path, and asks for the edit that the designer makes to it.
pub fn show(ui: &mut Ui, context: &mut PanelContext, path: &ParamPath, label: &str, declaration: &Field, kind: &Kind) {
    let Some(mut value) = context.project.value(path).cloned() else {
        return;
    };

    let field = FormField {
        path: path.clone(),
        is_in_list: false,
        label: label.to_owned(),
        accessible_name: label.to_owned(),
        depth: 0,
        declaration,
    };
    let mut form = Form {
        context,
        changed_path: None,
        command_character: None,
    };
    form.show_field(ui, &field, kind, &mut value);

    if let Some(changed_path) = form.changed_path
        && let Some(new_value) = value.get(&changed_path[path.len()..])
    {
        let change = plan_set_in_selection(context, &changed_path, new_value);
        context.request(Action::Change(change));
    }
}

/// Shows a command, which is no part of the project, and lets the designer change it in place.
pub fn show_command_form(ui: &mut Ui, context: &mut PanelContext, declaration: &Field, command: &mut Value) {
    // No path leads to a command, just as none leads into a list.
    let field = FormField {
        path: ParamPath::new([declaration.name]),
        is_in_list: true,
        label: "Command".to_owned(),
        accessible_name: "Command".to_owned(),
        depth: 0,
        declaration,
    };
    let character = command.child(key!(AttachBody.character)).and_then(String::from_value);
    let mut form = Form {
        context,
        changed_path: None,
        command_character: Some(character.unwrap_or_default()),
    };
    form.show_field(ui, &field, &declaration.kind, command);
}

/// Plans to set a parameter of the primary item, and the same parameter of every other selected item of its kind.
fn plan_set_in_selection(context: &PanelContext, path: &ParamPath, value: &Value) -> Change {
    let primary = context.selection.primary();
    let path_in_item = &path[primary.len()..];

    // An item may lack the parameter, as a sphere lacks a box's size.
    let edits = context
        .selection
        .all()
        .filter(|item| ItemKind::at(item) == ItemKind::at(primary))
        .map(|item| item.join(path_in_item))
        .filter(|parameter| context.project.value(parameter).is_some())
        .map(|parameter| Edit::Set(parameter, value.clone()))
        .collect();

    let label = format!("{} of {}", sentence(path.name()), title(&ItemKind::around(path)));
    Change { label, edits }
}

/// One walk over a parameter's value.
struct Form<'form, 'frame> {
    context: &'form mut PanelContext<'frame>,
    /// The innermost parameter that the designer changed in this frame.
    changed_path: Option<ParamPath>,
    /// Set if the value is a command, to the character that it names. Its names then refer to the running world.
    command_character: Option<String>,
}

/// Where a value of a form is, and how its row is labelled.
#[derive(Clone)]
struct FormField<'a> {
    /// Paths never hold indices, so everything inside a list has the list's path.
    path: ParamPath,
    is_in_list: bool,
    label: String,
    /// What screen readers and tests call the control. It differs between the elements of a list.
    accessible_name: String,
    /// How many levels the label is indented by.
    depth: u8,
    declaration: &'a Field,
}

impl FormField<'_> {
    /// A field of the record or the variant that this one holds.
    fn inner_field<'a>(&self, declaration: &'a Field) -> FormField<'a> {
        let label = sentence(declaration.name);
        let path = if self.is_in_list {
            self.path.clone()
        } else {
            self.path.child(declaration.name)
        };
        let accessible_name = if self.is_in_list {
            format!("{} {}", self.accessible_name, label.to_lowercase())
        } else {
            label.clone()
        };

        FormField {
            path,
            is_in_list: self.is_in_list,
            label,
            accessible_name,
            depth: self.depth + 1,
            declaration,
        }
    }

    /// An element of the list or the map that this field holds.
    fn element(&self, label: String, accessible_name: String) -> Self {
        Self {
            path: self.path.clone(),
            is_in_list: true,
            label,
            accessible_name,
            depth: self.depth + 1,
            declaration: self.declaration,
        }
    }
}

impl<'frame> Form<'_, 'frame> {
    /// Shows the row of a value of any kind, and the rows of all that is inside it.
    fn show_field(&mut self, ui: &mut Ui, field: &FormField, kind: &Kind, value: &mut Value) {
        let label_size = vec2(ui.available_width() * RESET_AREA_SHARE, theme::ROW);
        let label_rect = Rect::from_min_size(ui.cursor().min, label_size);
        self.tint_override(ui, field);

        ui.push_id(&field.accessible_name, |ui| match (kind, &mut *value) {
            (Kind::List(element_kind), Value::List(elements)) => self.show_list(ui, field, element_kind, elements),
            (Kind::Named(entry_kind), Value::Named(entries)) => self.show_bone_map(ui, field, entry_kind, entries),
            _ => {
                self.row(field).show(ui, |ui| self.show_control(ui, field, kind, value));
                self.show_inner_fields(ui, field, kind, value);
            }
        });

        // A list is reset as a whole, and a record one field at a time.
        if !field.is_in_list && !matches!(kind, Kind::Record(_)) {
            self.show_reset_controls(ui, field, label_rect, value);
            self.show_override_button(ui, field, label_rect);
            derived::show_under(ui, self.context.project, &field.path, field.depth);
        }
    }

    /// Shows the fields of a record, or of the chosen variant. Other values have none.
    fn show_inner_fields(&mut self, ui: &mut Ui, outer: &FormField, kind: &Kind, value: &mut Value) {
        let Some(record) = kind.record_of(value) else {
            return;
        };
        for declaration in &record.fields {
            if is_unused_button(record, declaration, value) || is_of_disabled_move(&outer.path, declaration, value) {
                continue;
            }
            if let Some(inner_value) = value.get_mut(&[declaration.name.to_owned()]) {
                self.show_field(ui, &outer.inner_field(declaration), &declaration.kind, inner_value);
            }
        }
    }

    fn row<'a>(&self, field: &'a FormField) -> Row<'a>
    where
        'frame: 'a,
    {
        let own_scale = game_value::scale_of(self.context.project, field);

        // A reset menu lies over its label, and shows the tooltip itself.
        let has_reset_menu = !field.is_in_list && !matches!(field.declaration.kind, Kind::Record(_));
        Row {
            label: &field.label,
            tooltip: if has_reset_menu { "" } else { field.declaration.doc },
            unit: own_scale.map_or(field.declaration.unit, |scale| scale.unit),
            depth: field.depth,
            has_problem: self.context.project.has_problem(&field.path),
            is_wide: false,
        }
    }

    fn mark_changed(&mut self, field: &FormField) {
        self.changed_path = Some(field.path.clone());
    }
}

/// Only one signal follows a button that its binding names.
fn is_unused_button(record: &Record, field: &Field, owner: &Value) -> bool {
    let is_button_of_binding = std::ptr::eq(record, Binding::record()) && field.name == key!(Binding.button);
    is_button_of_binding && Binding::from_value(owner).is_some_and(|binding| binding.signal != Signal::Button)
}

/// A controller's move shows only its switch until that is on.
fn is_of_disabled_move(owner_path: &ParamPath, field: &Field, owner: &Value) -> bool {
    let switch = key!(Dash.enabled);
    let is_move = ItemKind::at(&owner_path.parent()) == ItemKind::Controller;
    is_move && field.name != switch && owner.child(switch) == Some(&Value::Bool(false))
}
