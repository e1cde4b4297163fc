//! The rows that edit any parameter, built from its declaration.
//!
//! A form walks a copy of the parameter's value, and its controls change the copy in place. The part that changed
//! then becomes an edit.

mod color_field;
mod controls;
mod derived;
mod filling;
mod game_value;
mod lists;
mod multiple;
mod overrides;
mod references;
mod reset;

pub use color_field::color;
use eframe::egui::{Rect, Ui, vec2};
use feelwright_params::{Declared, Field, Kind, Param, ParamPath, Record, Value};
use feelwright_runtime::commands::AttachBody;
use feelwright_runtime::{Binding, Signal};

pub use self::filling::fill_names;
use self::multiple::Changed;
use self::references::Holder;
use super::fold::{self, Fold};
use super::reveal;
use crate::document::key;
use crate::ui::widgets::Row;
use crate::ui::{Action, PanelContext, theme};
use crate::util::text::sentence;

/// The share of a row's width that opens the reset menu. It ends a little short of the value column.
const RESET_AREA_SHARE: f32 = 0.34;

/// The field that switches a struct on and off.
const SWITCH: &str = "enabled";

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
        holder: context
            .project
            .value(&path.parent())
            .map(Holder::of)
            .unwrap_or_default(),
    };
    let mut form = Form {
        context,
        change: None,
        command_character: None,
    };
    form.show_field(ui, &field, kind, &mut value);

    if let Some((changed_path, changed)) = form.change
        && let Some(new_value) = value.get(&changed_path[path.len()..])
    {
        let change = multiple::plan_change(context, &changed_path, new_value, changed);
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
        holder: Holder::default(),
    };
    let character = command.child(key!(AttachBody.character)).and_then(String::from_value);
    let mut form = Form {
        context,
        change: None,
        command_character: Some(character.unwrap_or_default()),
    };
    form.show_field(ui, &field, &declaration.kind, command);
}

/// One walk over a parameter's value.
struct Form<'form, 'frame> {
    context: &'form mut PanelContext<'frame>,
    /// The innermost parameter that the designer changed in this frame, and the part of it.
    change: Option<(ParamPath, Changed)>,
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
    /// The struct or the variant that declares it.
    holder: Holder,
}

impl FormField<'_> {
    /// A field of the record or the variant that this one holds.
    fn inner_field<'a>(&self, declaration: &'a Field, holder: &Holder) -> FormField<'a> {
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
            holder: holder.clone(),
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
            holder: self.holder.clone(),
        }
    }
}

impl<'frame> Form<'_, 'frame> {
    /// Shows the row of a value of any kind, and the rows of all that is inside it.
    fn show_field(&mut self, ui: &mut Ui, field: &FormField, kind: &Kind, value: &mut Value) {
        if !field.is_in_list {
            if !self.context.view_state.inspector.shows(&field.path) {
                return;
            }
            if matches!(kind, Kind::Record(_)) {
                return self.show_struct(ui, field, kind, value);
            }

            // What is inside a list or an option has no row that a path leads to.
            let row = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), theme::ROW));
            let has_inner_rows = kind.record_of(value).is_some();
            reveal::highlight(ui, self.context, row, |revealed| {
                *revealed == field.path || (!has_inner_rows && revealed.starts_with(&field.path))
            });
        }

        let label_size = vec2(ui.available_width() * RESET_AREA_SHARE, theme::ROW);
        let label_rect = Rect::from_min_size(ui.cursor().min, label_size);
        self.tint_override(ui, field);

        ui.push_id(&field.accessible_name, |ui| match (kind, &mut *value) {
            (Kind::List(element_kind), Value::List(elements)) => self.show_list(ui, field, element_kind, elements),
            (Kind::Named(entry_kind), Value::Named(entries)) => self.show_bone_map(ui, field, entry_kind, entries),
            _ => {
                let others = self.other_values(field);
                self.row(field)
                    .show(ui, |ui| self.show_control(ui, field, kind, value, &others));

                // Items of different variants have no fields in common to show.
                if !multiple::is_mixed(value, &others) {
                    self.show_inner_fields(ui, field, kind, value);
                }
            }
        });

        // A list is reset as a whole.
        if !field.is_in_list {
            self.show_reset_controls(ui, field, label_rect, value);
            self.show_override_button(ui, field, label_rect);
            derived::show_under(ui, self.context.project, &field.path, field.depth);
        }
    }

    /// Shows a struct under a heading that folds. If it has a switch, as a move does, that is in the heading.
    fn show_struct(&mut self, ui: &mut Ui, field: &FormField, kind: &Kind, value: &mut Value) {
        let switch_path = field.path.child(SWITCH);
        let switch = value.child(SWITCH).and_then(bool::from_value);
        let fold = Fold {
            label: &field.label,
            tooltip: field.declaration.doc,
            place: &field.path,
            paths: std::slice::from_ref(&field.path),
            depth: field.depth,
            starts_open: switch.unwrap_or(!field.declaration.is_group_folded || !field.declaration.group.is_empty()),
        };

        let mut switched = None;
        let is_open = fold.show(ui, self.context, |ui, context| {
            if let Some(is_on) = switch {
                let is_mixed = multiple::is_mixed(&Value::Bool(is_on), &multiple::other_values(context, &switch_path));
                switched = multiple::check(ui, &format!("{} enabled", field.label), is_on, is_mixed);
            }
        });
        if switch.is_some() {
            let heading = Rect::from_min_size(
                ui.cursor().min - vec2(0.0, theme::ROW),
                vec2(ui.available_width(), theme::ROW),
            );
            reveal::highlight(ui, self.context, heading, |revealed| *revealed == switch_path);
        }
        if is_open {
            ui.push_id(&field.accessible_name, |ui| {
                self.show_inner_fields(ui, field, kind, value)
            });
        }

        // What is switched on is about to be tuned, so it opens.
        if let Some(is_on) = switched
            && let Some(switch) = value.get_mut(&[SWITCH.to_owned()])
        {
            *switch = Value::Bool(is_on);
            self.change = Some((switch_path, Changed::Whole));
            self.context.request(Action::Fold(fold::key_of(&field.path), is_on));
        }
    }

    /// Shows the fields of a record, or of the chosen variant. Other values have none.
    fn show_inner_fields(&mut self, ui: &mut Ui, outer: &FormField, kind: &Kind, value: &mut Value) {
        let Some(record) = kind.record_of(value) else {
            return;
        };
        let holder = Holder::of(value);
        let has_heading = !outer.is_in_list && matches!(kind, Kind::Record(_));
        let is_in_heading = |field: &Field| has_heading && field.name == SWITCH;
        let fields = record.fields.iter();
        let fields = fields.filter(|field| !is_unused_button(record, field, value) && !is_in_heading(field));

        // Nothing folds inside a list, since no path tells its elements apart.
        let groups = if outer.is_in_list {
            vec![fold::Group {
                name: "",
                fields: fields.collect(),
            }]
        } else {
            fold::groups(&outer.path, fields)
        };
        for group in groups {
            if !outer.is_in_list && !group.show_heading(ui, self.context, &outer.path, outer.depth + 1) {
                continue;
            }
            for declaration in group.fields {
                if let Some(inner_value) = value.get_mut(&[declaration.name.to_owned()]) {
                    self.show_field(
                        ui,
                        &outer.inner_field(declaration, &holder),
                        &declaration.kind,
                        inner_value,
                    );
                }
            }
        }
    }

    /// The values that the other selected items have for a field. A list's elements are shown only if they all agree.
    fn other_values(&self, field: &FormField) -> Vec<&'frame Value> {
        if field.is_in_list {
            return Vec::new();
        }
        multiple::other_values(self.context, &field.path)
    }

    fn row<'a>(&self, field: &'a FormField) -> Row<'a>
    where
        'frame: 'a,
    {
        let own_scale = game_value::scale_of(self.context.project, field);

        // A reset menu lies over its label, and shows the tooltip itself.
        let has_reset_menu = !field.is_in_list;
        Row {
            label: &field.label,
            tooltip: if has_reset_menu { "" } else { field.declaration.doc },
            unit: own_scale.map_or(field.declaration.unit, |scale| scale.unit),
            depth: field.depth,
            has_problem: self.context.project.has_problem(&field.path),
            is_wide: false,
        }
    }

    fn mark_changed(&mut self, field: &FormField, changed: Changed) {
        // The path of anything inside a list leads to the whole list.
        let changed = if field.is_in_list { Changed::Whole } else { changed };
        self.change = Some((field.path.clone(), changed));
    }
}

/// Only one signal follows a button that its binding names.
fn is_unused_button(record: &Record, field: &Field, owner: &Value) -> bool {
    let is_button_of_binding = std::ptr::eq(record, Binding::record()) && field.name == key!(Binding.button);
    is_button_of_binding && Binding::from_value(owner).is_some_and(|binding| binding.signal != Signal::Button)
}
