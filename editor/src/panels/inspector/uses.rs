//! Links to every use of the selected parameter, clip or window, and of a clip's events.

use std::collections::BTreeSet;
use std::sync::Arc;

use eframe::egui::{Label, ScrollArea, Ui, vec2};
use feelwright_params::{Param, ParamPath};
use feelwright_runtime::animation::ClipSettings;

use super::link;
use crate::document::wording::{SEPARATOR, item_words};
use crate::document::{ItemKind, Usable};
use crate::ui::{PanelContext, theme, widgets};
use crate::util::text::sentence;

/// The width of a menu of uses, in points.
const MENU_WIDTH: f32 = 320.0;

/// The uses that were found at a revision of the project.
type FoundUses = (u64, Arc<[ParamPath]>);

/// Shows nothing unless the selected item is one that is used by name.
pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let path = context.selection.primary();
    let kind = ItemKind::at(path);
    if !matches!(kind, ItemKind::Parameter | ItemKind::Clip | ItemKind::Window) {
        return;
    }
    show_list(ui, context, "Uses", Usable::Item(path));

    if kind == ItemKind::Clip
        && let Some(clip) = context.project.value(path).and_then(ClipSettings::from_value)
    {
        for name in BTreeSet::from_iter(clip.events.iter().map(|event| event.name.as_str())) {
            show_list(
                ui,
                context,
                &format!("Uses of the event {name}"),
                Usable::Event { clip: path, name },
            );
        }
    }
}

/// The uses of an item, as the contents of a menu.
pub fn show_uses_in_menu(ui: &mut Ui, context: &mut PanelContext, item: &ParamPath) {
    ui.set_width(MENU_WIDTH);
    let title = format!("Uses of {}", item.name());
    ScrollArea::vertical().show(ui, |ui| show_list(ui, context, &title, Usable::Item(item)));
}

fn show_list(ui: &mut Ui, context: &mut PanelContext, title: &str, used: Usable) {
    // Finding them reads the whole scene, so it is done once for each edit.
    let id = ui.id().with(used);
    let revision = context.project.revision();
    let known = ui.data(|data| data.get_temp::<FoundUses>(id));
    let (_, uses) = known
        .filter(|(found_at, _)| *found_at == revision)
        .unwrap_or_else(|| (revision, context.project.uses_of(used).into()));
    ui.data_mut(|data| data.insert_temp::<FoundUses>(id, (revision, uses.clone())));

    widgets::section(ui, title, |_| {});
    if uses.is_empty() {
        link::show_note(ui, "Not used");
    }

    // The selected character's own name goes without saying.
    let own_prefix = format!(
        "{}{SEPARATOR}",
        context.selected(ItemKind::Character).unwrap_or_default()
    );
    for field in uses.iter() {
        let item = ItemKind::around(field);
        let words = item_words(&item);
        let words = words.strip_prefix(&own_prefix).unwrap_or(&words);
        let mut role = sentence(ItemKind::at(&item).noun());
        if *field != item {
            role = format!("{role}, {}", field.name().replace('_', " "));
        }

        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
        let row = &mut widgets::strip(ui, rect);
        link::show(row, context, &item, words, &format!("Used by {words}"));
        row.add(Label::new(theme::faint(role).small()).truncate());
    }
}
