//! A list of changed values in the inspector's words, grouped by the items that own them.

use std::ops::Range;

use eframe::egui::{Label, RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;

use crate::document::wording::{SEPARATOR, item_words};
use crate::document::{Difference, ItemKind};
use crate::panels::icon;
use crate::ui::{PanelContext, theme, widgets};

pub struct ChangeList<'a> {
    rows: Vec<ChangeRow<'a>>,
}

enum ChangeRow<'a> {
    Owner(ParamPath),
    Value(&'a Difference),
}

impl<'a> ChangeList<'a> {
    pub fn new(differences: impl IntoIterator<Item = &'a Difference>) -> Self {
        let with_owner = |difference: &'a Difference| (ItemKind::around(&difference.path), difference);
        let mut owned: Vec<_> = differences.into_iter().map(with_owner).collect();
        owned.sort_by(|(one, _), (other, _)| one.cmp(other));

        let mut rows = Vec::new();
        for group in owned.chunk_by(|(one, _), (other, _)| one == other) {
            rows.push(ChangeRow::Owner(group[0].0.clone()));
            rows.extend(group.iter().map(|(_, difference)| ChangeRow::Value(difference)));
        }
        Self { rows }
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Shows some of the rows. Each value has a button that takes it back, whose label starts with `verb`. Returns
    /// the value whose button was clicked.
    pub fn show(
        &self,
        ui: &mut Ui,
        context: &mut PanelContext,
        visible: Range<usize>,
        verb: &str,
    ) -> Option<&'a Difference> {
        let mut clicked = None;
        for row in &self.rows[visible] {
            let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
            let ui = &mut widgets::strip(ui, rect);
            match row {
                ChangeRow::Owner(item) => owner_row(ui, context, item),
                ChangeRow::Value(difference) => {
                    if ui.push_id(&difference.path, |ui| value_row(ui, difference, verb)).inner {
                        clicked = Some(*difference);
                    }
                }
            }
        }
        clicked
    }
}

/// A value with its owner, such as "hero › Idle to Dodge › Exit time".
pub fn full_name(difference: &Difference) -> String {
    let owner = item_words(&ItemKind::around(&difference.path));
    format!("{owner}{SEPARATOR}{}", difference.label)
}

/// A link that selects the item.
fn owner_row(ui: &mut Ui, context: &mut PanelContext, item: &ParamPath) {
    ui.label(theme::icon(icon(ItemKind::at(item))).color(theme::colors().faint));
    let words = item_words(item);
    let link = ui.link(theme::strong(&words));
    if widgets::named(link, &format!("Select {words}")).clicked() {
        context.select(item.clone());
    }
}

/// Returns whether the row's button was clicked.
fn value_row(ui: &mut Ui, difference: &Difference, verb: &str) -> bool {
    let name = full_name(difference);
    widgets::from_right(ui, |ui| {
        let button = widgets::icon_button(ui, icons::ARROW_U_UP_LEFT, &format!("{verb} {name}"));

        // The label and the values share the room that the button leaves.
        let room = ui.available_rect_before_wrap();
        let (label_rect, values_rect) = room.split_left_right_at_fraction(0.5);
        let label_rect = label_rect.with_min_x(room.left() + theme::INDENT + 2.0 * theme::GAP);
        let label = Label::new(&difference.label).truncate().show_tooltip_when_elided(false);
        widgets::strip(ui, label_rect)
            .add(label)
            .on_hover_text(format!("{name}\n{}", difference.path));
        let values = RichText::new(&difference.summary).color(theme::colors().bright);
        widgets::strip(ui, values_rect).add(Label::new(values).truncate());
        button.clicked()
    })
}
