//! Controls for any parameter, built from its declaration.

use std::mem::discriminant;

use eframe::egui::color_picker::{Alpha, color_edit_button_hsva};
use eframe::egui::ecolor::Hsva;
use eframe::egui::{Button, Rect, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{Field, Kind, ParamPath, Record, Value};

use crate::document::{Change, Edit, ItemKind};
use crate::io::paths;
use crate::panels::title;
use crate::ui::widgets::{Number, Row};
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::sentence;

pub struct Form<'a, 'd> {
    pub context: &'a mut PanelContext<'d>,
    /// The innermost parameter that was changed.
    changed: Option<ParamPath>,
}

/// Where a value is, and how its row is headed.
#[derive(Clone)]
pub struct Slot<'a> {
    /// What is inside a list has the list's path.
    pub path: ParamPath,
    pub listed: bool,
    pub label: String,
    /// What a screen reader calls it, which tells it from the same field of other items.
    pub name: String,
    pub depth: u8,
    pub field: &'a Field,
}

impl<'d> Form<'_, 'd> {
    /// Shows the parameter at a path, and asks for the edit that the designer makes to it.
    pub fn show(
        ui: &mut Ui,
        context: &mut PanelContext<'d>,
        path: &ParamPath,
        label: &str,
        field: &Field,
        kind: &Kind,
    ) {
        let Some(mut value) = context.project.value(path).cloned() else {
            return;
        };
        let (label, name) = (label.to_owned(), label.to_owned());
        let mut form = Form { context, changed: None };
        form.any(
            ui,
            &Slot {
                path: path.clone(),
                listed: false,
                label,
                name,
                depth: 0,
                field,
            },
            kind,
            &mut value,
        );
        if let Some(changed) = form.changed
            && let Some(new) = value.get(&changed[path.len()..])
        {
            let label = format!("{} of {}", sentence(changed.name()), title(&ItemKind::around(&changed)));
            let alike = context
                .selection
                .all()
                .filter(|it| ItemKind::at(it) == ItemKind::at(context.selection.primary()))
                .map(|it| it.join(&changed[context.selection.primary().len()..]));
            let edits = alike
                .filter(|path| context.project.value(path).is_some())
                .map(|path| Edit::Set(path, new.clone()))
                .collect();
            context.request(Action::Change(Change { label, edits }));
        }
    }

    pub fn mark(&mut self, slot: &Slot, changed: bool) {
        if changed {
            self.changed = Some(slot.path.clone());
        }
    }

    pub fn row<'s>(&self, slot: &'s Slot) -> Row<'s> {
        let has_problem = self.context.project.has_problem(&slot.path);
        // The others have theirs with their menu.
        let tooltip = if slot.listed || matches!(slot.field.kind, Kind::Record(_)) {
            slot.field.doc
        } else {
            ""
        };
        Row {
            label: &slot.label,
            tooltip,
            unit: slot.field.unit,
            depth: slot.depth,
            has_problem,
            is_wide: false,
        }
    }

    pub fn any(&mut self, ui: &mut Ui, slot: &Slot, kind: &Kind, value: &mut Value) {
        let top = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width() * 0.34, theme::ROW));
        self.rows(ui, slot, kind, value);
        if !slot.listed && !matches!(kind, Kind::Record(_)) {
            self.resets(ui, slot, top, value);
        }
    }

    /// A mark beside a label where the value is not the saved one, and a menu on the label to go back to that or to
    /// the default.
    fn resets(&mut self, ui: &mut Ui, slot: &Slot, label: Rect, value: &mut Value) {
        let saved = self.context.project.saved_value(&slot.path).filter(|it| *it != value);
        let mut chosen = None;
        let response = ui.interact(label, ui.id().with((&slot.name, "label")), Sense::click());
        response.widget_info(|| {
            WidgetInfo::labeled(
                WidgetType::Other,
                true,
                format!("Label of {}", slot.name.to_lowercase()),
            )
        });
        response
            .on_hover_text(format!("{}\nRight-click to reset it.", slot.field.doc))
            .context_menu(|ui| {
                let default = Some(&slot.field.default)
                    .filter(|it| *it != value && self.context.selection.primary() != &slot.path);
                for (label, offered) in [("Reset to the default", default), ("Revert to the saved value", saved)] {
                    if ui.add_enabled(offered.is_some(), Button::new(label)).clicked() {
                        chosen = offered;
                    }
                }
            });
        if saved.is_some() {
            let dot = Rect::from_center_size(label.right_center(), vec2(12.0, theme::ROW));
            let (response, tip) = (
                ui.interact(dot, ui.id().with((&slot.name, "mark")), Sense::click()),
                format!("{} is not as it was saved", slot.name),
            );
            response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &tip));
            ui.painter().circle_filled(
                dot.center(),
                if response.hovered() { 4.0 } else { 2.5 },
                theme::colors().accent,
            );
            chosen =
                chosen.or(saved.filter(|_| response.on_hover_text(format!("{tip}. Click to revert it.")).clicked()));
        }
        chosen.into_iter().for_each(|it| value.clone_from(it));
        self.mark(slot, chosen.is_some());
    }

    fn rows(&mut self, ui: &mut Ui, slot: &Slot, kind: &Kind, value: &mut Value) {
        ui.push_id(&slot.name, |ui| match (kind, &mut *value) {
            (Kind::List(item), Value::List(items)) => self.list(ui, slot, item, items),
            (Kind::Named(item), Value::Named(entries)) => self.bone_map(ui, slot, item, entries),
            _ => {
                self.row(slot).show(ui, |ui| self.control(ui, slot, kind, value));
                self.inner_fields(ui, slot, kind, value);
            }
        });
    }

    /// A row for each of a clip file's bones that has been given a match, or that needs one.
    fn bone_map(&mut self, ui: &mut Ui, slot: &Slot, kind: &Kind, entries: &mut Vec<(String, Value)>) {
        let repertoire = ItemKind::Character
            .name_in(&slot.path)
            .and_then(|it| self.context.project.clip_library(it));
        let unmatched = repertoire
            .and_then(|it| it.unmatched.get(slot.path.parent().name()))
            .map_or(&[][..], Vec::as_slice);
        self.row(slot).readout(ui, &[format!("{} unmatched", unmatched.len())]);
        let new: Vec<_> = unmatched
            .iter()
            .filter(|bone| entries.iter().all(|(given, _)| given != *bone))
            .map(|bone| (bone.clone(), kind.blank()))
            .collect();
        entries.extend(new);
        for (bone, value) in &mut *entries {
            self.any(
                ui,
                &Slot {
                    listed: true,
                    label: bone.clone(),
                    name: format!("Match for {bone}"),
                    depth: slot.depth + 1,
                    ..slot.clone()
                },
                kind,
                value,
            );
        }
        entries.retain(|(_, value)| *value != kind.blank());
    }

    /// The rows of a record, or of the variant that is chosen.
    pub fn inner_fields(&mut self, ui: &mut Ui, outer: &Slot, kind: &Kind, value: &mut Value) {
        for field in kind.record_of(value).iter().flat_map(|record| &record.fields) {
            let label = sentence(field.name);
            let (path, name) = match outer.listed {
                true => (outer.path.clone(), format!("{} {}", outer.name, label.to_lowercase())),
                false => (outer.path.child(field.name), label.clone()),
            };
            let slot = Slot {
                path,
                listed: outer.listed,
                label,
                name,
                depth: outer.depth + 1,
                field,
            };
            if let Some(child) = value.get_mut(&[field.name.to_owned()]) {
                self.any(ui, &slot, &field.kind, child);
            }
        }
    }

    /// What goes in a row's value column.
    pub fn control(&mut self, ui: &mut Ui, slot: &Slot, kind: &Kind, value: &mut Value) {
        let (field, name) = (slot.field, slot.name.as_str());
        let number = Number {
            label: name,
            range: field.range.clone(),
            slider: field.slider.clone(),
            width: ui.available_width(),
        };
        let changed = match (kind, &mut *value) {
            (_, Value::Bool(on)) => widgets::check(ui, name, *on).then(|| *on = !*on).is_some(),
            (_, Value::Integer(count)) => number.whole(ui, count),
            (_, Value::Number(amount)) => number.real(ui, amount),
            (Kind::Color, Value::Vector(parts)) => color(ui, name, parts),
            (Kind::Span, Value::Vector(ends)) => span(ui, &number, ends),
            (_, Value::Vector(parts)) => vector(ui, &number, &["x", "y", "z", "w"], parts).is_some(),
            (_, Value::Text(text)) => self.text(ui, slot, text).map(|new| *text = new).is_some(),
            (_, Value::File(file)) => {
                let face = if file.as_os_str().is_empty() {
                    "Choose…".to_owned()
                } else {
                    paths::file_name(file)
                };
                let clicked = super::link(ui, icons::FOLDER_OPEN, &face) && !slot.listed;
                self.context
                    .requests
                    .actions
                    .extend(clicked.then(|| Action::ChooseFile(slot.path.clone())));
                false
            }
            (Kind::Optional(inner), Value::Optional(given)) => {
                let toggled = widgets::check(ui, &format!("Use {}", name.to_lowercase()), given.is_some());
                given.iter_mut().for_each(|item| self.control(ui, slot, inner, item));
                if toggled {
                    *given = given.is_none().then(|| Box::new(first_value(field, inner)));
                }
                toggled
            }
            (Kind::Choice(variants), _) => variant(ui, name, variants(), value),
            _ => false,
        };
        self.mark(slot, changed);
    }
}

/// What an optional value starts as when it is switched on.
fn first_value(field: &Field, kind: &Kind) -> Value {
    match kind {
        Kind::Number => Value::Number(
            field
                .slider
                .as_ref()
                .map_or(1.0, |it| it.start().midpoint(*it.end()).ceil()),
        ),
        Kind::Span => {
            let reach: f32 = if field.unit == "°" { 45.0 } else { 1.0 };
            Value::Vector(vec![field.range.start().max(-reach), reach])
        }
        _ => kind.blank(),
    }
}

/// Returns which part changed.
fn vector(ui: &mut Ui, whole: &Number, names: &[&str], parts: &mut [f32]) -> Option<usize> {
    let width = (whole.width + theme::GAP) / parts.len() as f32 - theme::GAP;
    let mut edit = |(part, name): (&mut f32, &&str)| {
        Number {
            label: &format!("{} {name}", whole.label),
            range: whole.range.clone(),
            slider: None,
            width,
        }
        .real(ui, part)
    };
    parts
        .iter_mut()
        .zip(names)
        .enumerate()
        .filter_map(|(place, part)| edit(part).then_some(place))
        .last()
}

/// One end pushes the other along.
fn span(ui: &mut Ui, number: &Number, ends: &mut [f32]) -> bool {
    let moved = vector(ui, number, &["from", "to"], ends);
    if let Some(end) = moved.filter(|_| !ends.is_sorted()) {
        ends.fill(ends[end]);
    }
    moved.is_some()
}

pub fn color(ui: &mut Ui, name: &str, parts: &mut [f32]) -> bool {
    let before @ [red, green, blue, alpha]: [u8; 4] = std::array::from_fn(|part| (parts[part] * 255.0).round() as u8);
    // The picker's own form is remembered, or the hue would be lost on the way through a grey.
    let id = ui.id().with(name);
    let kept = ui
        .data(|data| data.get_temp::<([u8; 4], Hsva)>(id))
        .filter(|(bytes, _)| *bytes == before);
    let mut picked = kept.map_or(
        Hsva {
            a: f32::from(alpha) / 255.0,
            ..Hsva::from_srgb([red, green, blue])
        },
        |it| it.1,
    );
    ui.spacing_mut().interact_size.x = ui.available_width();
    if !widgets::named(color_edit_button_hsva(ui, &mut picked, Alpha::OnlyBlend), name).changed() {
        return false;
    }
    let after = picked.to_srgba_unmultiplied();
    ui.data_mut(|data| data.insert_temp(id, (after, picked)));
    for ((part, before), after) in parts.iter_mut().zip(before).zip(after) {
        if before != after {
            *part = (f32::from(after) / 0.255).round() / 1000.0;
        }
    }
    before != after
}

/// Fields that the two variants share keep their values.
fn variant(ui: &mut Ui, name: &str, variants: &'static [Record], value: &mut Value) -> bool {
    let Value::Variant(current, _) = value else {
        return false;
    };
    let labels: Vec<_> = variants.iter().map(|variant| sentence(variant.name)).collect();
    let picked = widgets::choice(ui, name, &sentence(current), labels.iter().map(String::as_str));
    let Some(picked) = variants
        .iter()
        .find(|variant| Some(sentence(variant.name).as_str()) == picked)
    else {
        return false;
    };
    let was = variants.iter().find(|variant| variant.name == *current);
    let kept = |field: &Field| {
        let alike = |old: &&Field| {
            old.unit == field.unit
                && !matches!(old.kind, Kind::Choice(_))
                && discriminant(&old.kind) == discriminant(&field.kind)
        };
        let old = was
            .and_then(|was| was.field(field.name))
            .filter(alike)
            .and_then(|_| value.child(field.name));
        (field.name, old.unwrap_or(&field.default).clone())
    };
    *value = Value::Variant(picked.name, picked.fields.iter().map(kept).collect());
    true
}
