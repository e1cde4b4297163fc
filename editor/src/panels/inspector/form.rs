//! Controls for any parameter, built from its declaration.

use std::mem::discriminant;

use eframe::egui::Ui;
use eframe::egui::color_picker::{Alpha, color_edit_button_hsva};
use eframe::egui::ecolor::Hsva;
use egui_phosphor::regular as icons;
use feelwright_params::{Collection, Field, Kind, ParamPath, Record, Value};

use crate::app::Action;
use crate::panels::{Desk, title};
use crate::project::{Change, Edit, Thing};
use crate::widgets::{self, Number, Row, sentence};
use crate::{files, theme};

pub struct Form<'a, 'd> {
    pub desk: &'a mut Desk<'d>,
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
    pub fn show(ui: &mut Ui, desk: &mut Desk<'d>, path: &ParamPath, label: &str, field: &Field, kind: &Kind) {
        let Some(mut value) = desk.project.value(path).cloned() else { return };
        let (label, name) = (label.to_owned(), label.to_owned());
        let mut form = Form { desk, changed: None };
        form.any(ui, &Slot { path: path.clone(), listed: false, label, name, depth: 0, field }, kind, &mut value);
        if let Some(changed) = form.changed
            && let Some(new) = value.get(&changed[path.len()..])
        {
            let label = format!("{} of {}", sentence(changed.name()), title(&Thing::around(&changed)));
            let alike = desk
                .selections()
                .filter(|it| Thing::at(it) == Thing::at(desk.selection))
                .map(|it| it.join(&changed[desk.selection.len()..]));
            let edits = alike
                .filter(|path| desk.project.value(path).is_some())
                .map(|path| Edit::Set(path, new.clone()))
                .collect();
            desk.actions.push(Action::Change(Change { label, edits }));
        }
    }

    pub fn mark(&mut self, slot: &Slot, changed: bool) {
        if changed {
            self.changed = Some(slot.path.clone());
        }
    }

    pub fn row<'s>(&self, slot: &'s Slot) -> Row<'s> {
        let has_problem = self.desk.project.has_problem(&slot.path);
        Row { label: &slot.label, tooltip: slot.field.doc, unit: slot.field.unit, depth: slot.depth, has_problem }
    }

    pub fn any(&mut self, ui: &mut Ui, slot: &Slot, kind: &Kind, value: &mut Value) {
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
        let repertoire = Thing::Character.name_in(&slot.path).and_then(|it| self.desk.project.repertoire(it));
        let unmatched =
            repertoire.and_then(|it| it.unmatched.get(slot.path.parent().name())).map_or(&[][..], Vec::as_slice);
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
            let slot = Slot { path, listed: outer.listed, label, name, depth: outer.depth + 1, field };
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
                let face = if file.as_os_str().is_empty() { "Choose…".to_owned() } else { files::name(file) };
                let clicked = super::link(ui, icons::FOLDER_OPEN, &face) && !slot.listed;
                self.desk.actions.extend(clicked.then(|| Action::ChooseFile(slot.path.clone())));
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

    fn text(&self, ui: &mut Ui, slot: &Slot, text: &str) -> Option<String> {
        let Some(collection) = slot.field.names else { return widgets::text_field(ui, &slot.name, text) };
        let (project, path) = (self.desk.project, &slot.path);
        // A rule or a mount says whose bones it means.
        let named = project.value(&path.parent().child("character"));
        let character =
            if let Some(Value::Text(name)) = named { name } else { Thing::Character.name_in(path).unwrap_or_default() };
        let graph = project.scene().characters.get(character).map(|it| &it.graph);
        // The machine that a transition is in, or else the thing itself.
        let owner = Thing::around(path);
        let owner =
            if matches!(Thing::at(&owner), Thing::Transition | Thing::Node) { owner.parent().parent() } else { owner };
        let entries = |list: ParamPath| project.value(&list).map(Value::names);
        let optional = |names: Option<Vec<_>>| names.map(|names| [vec![""], names].concat());
        let names: Option<Vec<_>> = match collection {
            Collection::Materials => Some(std::iter::once("").chain(project.scene().materials.names()).collect()),
            Collection::Layers => Some(std::iter::once("").chain(project.scene().layers.names()).collect()),
            Collection::Bodies => {
                let others = project.scene().bodies.names().filter(|name| Some(*name) != Thing::Body.name_in(path));
                if Thing::at(&owner) == Thing::Rule {
                    optional(Some(others.chain(project.scene().characters.names()).collect()))
                } else {
                    Some(others.collect())
                }
            }
            Collection::Effects => Some(project.scene().effects.names().collect()),
            Collection::Takes => optional(Some(project.scene().takes.names().collect())),
            Collection::Emitters => entries(owner.parent()),
            Collection::Characters => Some(project.scene().characters.names().collect()),
            Collection::Events => graph.map(|graph| {
                let events = graph.clips.values().flat_map(|clip| &clip.events).map(|it| it.name.as_str());
                events.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
            }),
            Collection::Clips => optional(Some(project.clips(character))),
            Collection::Bones => project
                .model(character)
                .map(|it| it.rig().skeleton())
                .and_then(|it| optional(Some(it.joints().map(|joint| it.name(joint)).collect()))),
            Collection::Parameters => optional(graph.map(|graph| graph.parameters.names().collect())),
            Collection::Masks => optional(graph.map(|graph| graph.masks.names().collect())),
            Collection::States => entries(owner.child("states")),
            Collection::InnerStates => match project.value(&path.parent().child("source")) {
                Some(Value::Text(source)) => optional(entries(owner.join(["states", source, "states"]))),
                _ => None,
            },
            Collection::Nodes => optional(entries(owner.child("nodes"))),
            _ => None,
        };
        widgets::choice(ui, &slot.name, text, names.into_iter().flatten()).map(str::to_owned)
    }
}

/// What an optional value starts as when it is switched on.
fn first_value(field: &Field, kind: &Kind) -> Value {
    match kind {
        Kind::Number => Value::Number(field.slider.as_ref().map_or(1.0, |it| it.start().midpoint(*it.end()).ceil())),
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
        Number { label: &format!("{} {name}", whole.label), range: whole.range.clone(), slider: None, width }
            .real(ui, part)
    };
    parts.iter_mut().zip(names).enumerate().filter_map(|(place, part)| edit(part).then_some(place)).last()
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
    let kept = ui.data(|data| data.get_temp::<([u8; 4], Hsva)>(id)).filter(|(bytes, _)| *bytes == before);
    let mut picked =
        kept.map_or(Hsva { a: f32::from(alpha) / 255.0, ..Hsva::from_srgb([red, green, blue]) }, |it| it.1);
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
    let Value::Variant(current, _) = value else { return false };
    let labels: Vec<_> = variants.iter().map(|variant| sentence(variant.name)).collect();
    let picked = widgets::choice(ui, name, &sentence(current), labels.iter().map(String::as_str));
    let Some(picked) = variants.iter().find(|variant| Some(sentence(variant.name).as_str()) == picked) else {
        return false;
    };
    let was = variants.iter().find(|variant| variant.name == *current);
    let kept = |field: &Field| {
        let alike = |old: &&Field| {
            old.unit == field.unit
                && !matches!(old.kind, Kind::Choice(_))
                && discriminant(&old.kind) == discriminant(&field.kind)
        };
        let old = was.and_then(|was| was.field(field.name)).filter(alike).and_then(|_| value.child(field.name));
        (field.name, old.unwrap_or(&field.default).clone())
    };
    *value = Value::Variant(picked.name, picked.fields.iter().map(kept).collect());
    true
}
