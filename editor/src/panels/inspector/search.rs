//! The inspector's search, which matches the labels, the groups and the tooltips of fields.

use std::collections::BTreeSet;

use eframe::egui::{Key, Label, TextEdit, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{Declared, Field, Kind, ParamPath, Record, Value};
use feelwright_runtime::Scene;

use super::record::shown_fields;
use crate::document::{ItemKind, Project};
use crate::panels::icon;
use crate::ui::{PanelContext, theme, widgets};
use crate::util::text::sentence;

const LABEL: &str = "Search the fields";

/// Shows the search field, and works out what matches it.
pub fn show_field(ui: &mut Ui, context: &mut PanelContext) {
    let view = &mut context.view_state.inspector;
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW + theme::GAP));
    widgets::from_right(&mut widgets::strip(ui, rect), |ui| {
        let clear = |ui: &mut Ui| widgets::icon_button(ui, icons::X, "Clear the search of the fields");
        let is_cleared = !view.search.is_empty() && clear(ui).clicked();

        let field = TextEdit::singleline(&mut view.search)
            .id(ui.id().with(LABEL))
            .hint_text(LABEL)
            .desired_width(ui.available_width());
        let response = widgets::named(ui.add(field), LABEL);
        let is_escaped = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Escape));
        if is_cleared || is_escaped {
            view.search.clear();
        }
    });

    let is_searching = !view.search.trim().is_empty();
    view.matches = is_searching.then(|| matches_in(context.project, context.selection.primary(), &view.search));
}

/// Says so if nothing matches. Otherwise lists the matches in the items inside this one, such as its controller.
pub fn show_other_results(ui: &mut Ui, context: &mut PanelContext) {
    let view = &context.view_state.inspector;
    let Some(matches) = &view.matches else {
        return;
    };
    if matches.is_empty() {
        ui.add_space(theme::GAP);
        let notice = format!("No field here matches “{}”", view.search.trim());
        ui.add(Label::new(theme::faint(notice)).wrap());
        return;
    }

    // A struct that matches is one result, whatever is in it.
    let selected = context.selection.primary();
    let is_result = |path: &&ParamPath| {
        let owner = path.parent();
        owner.len() > selected.len() && ItemKind::at(&owner) != ItemKind::Field
    };
    let results: Vec<_> = matches.iter().filter(is_result).cloned().collect();
    for path in results {
        let owner = path.parent();
        let label = format!("{} › {}", sentence(owner.name()), sentence(path.name()));
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        if widgets::button(&mut widgets::strip(ui, rect), icon(ItemKind::at(&owner)), &label).clicked() {
            context.view_state.reveal_field(path.clone());
            context.select(path);
        }
    }
}

/// The paths of the fields of an item that match a search, and of the fields that hold those.
fn matches_in(project: &Project, item: &ParamPath, text: &str) -> BTreeSet<ParamPath> {
    let mut search = Search {
        project,
        text,
        matches: BTreeSet::new(),
    };
    let Some(value) = project.value(item) else {
        return search.matches;
    };

    let described = project.describe(item);
    let record = described.map_or(Some(Scene::record()), |(_, kind)| kind.record_of(value));
    if let Some(record) = record
        && search.visit_fields(item, record, value, "")
    {
        search.matches.insert(item.clone());
    }
    search.matches
}

struct Search<'a> {
    project: &'a Project,
    text: &'a str,
    matches: BTreeSet<ParamPath>,
}

impl Search<'_> {
    /// Returns whether any field matches. `headings` are those that the record is under, which count as its fields' own.
    fn visit_fields(&mut self, owner: &ParamPath, record: &Record, value: &Value, headings: &str) -> bool {
        let mut has_match = false;
        for field in shown_fields(self.project, owner, record, value) {
            let Some(inner) = value.child(field.name) else {
                continue;
            };
            let path = owner.child(field.name);

            // The scene's own lists are left to the outliner.
            if owner.is_empty() && matches!(field.kind, Kind::Named(_)) {
                continue;
            }

            // The name of an item is no heading, or a search for it would list every field of the item.
            let words = format!("{headings} {} {}", field.group, sentence(field.name));
            let is_item = ItemKind::at(&path) != ItemKind::Field;
            let holds_match = match field.kind.record_of(inner) {
                Some(record) => self.visit_fields(&path, record, inner, if is_item { "" } else { &words }),
                None => self.is_in_elements(field, inner),
            };
            if holds_match || widgets::matches(&format!("{words} {}", field.doc), self.text) {
                self.matches.insert(path);
                has_match = true;
            }
        }
        has_match
    }

    /// Whether a field of an element of a list matches. Such a list is shown whole.
    fn is_in_elements(&self, list: &Field, value: &Value) -> bool {
        let (Kind::List(kind), Value::List(elements)) = (&list.kind, value) else {
            return false;
        };
        let records = elements.iter().filter_map(|element| kind.record_of(element));
        records.flat_map(|record| &record.fields).any(|field| {
            let words = format!("{} {}", sentence(field.name), field.doc);
            widgets::matches(&words, self.text)
        })
    }
}
