//! The top of the inspector: the selected item's name, under those of the items that it is in.

use eframe::egui::{RichText, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;

use crate::document::{Change, Edit, ItemKind};
use crate::panels::{icon, title};
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::sentence;

/// The height of the line that names the item's owners, in points.
const OWNERS_HEIGHT: f32 = 18.0;

const NAME_LABEL: &str = "Name";

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    let path = context.selection.primary();
    show_owners(ui, context, path);
    show_title_bar(ui, context, path);
}

/// The way down to the item, as in "hero › Graph › Idle", with a link to each owner.
fn show_owners(ui: &mut Ui, context: &mut PanelContext, path: &ParamPath) {
    let mut owners: Vec<_> = (1..path.len())
        .map(|length| ParamPath::new(&path[..length]))
        .filter(|owner| ItemKind::at(owner) != ItemKind::Field)
        .collect();
    if owners.is_empty() && !path.is_empty() {
        owners.push(ParamPath::default());
    }
    owners.retain(|owner| context.project.owns(owner));

    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), OWNERS_HEIGHT));
    widgets::from_right(&mut widgets::strip(ui, rect), |ui| {
        let selected_count = 1 + context.selection.others().len();
        if selected_count > 1 {
            ui.label(theme::faint(format!("Edits apply to all {selected_count} that are selected")).small());
        }

        let mut line = widgets::strip(ui, ui.available_rect_before_wrap());
        line.spacing_mut().item_spacing.x = theme::GAP;
        for owner in owners {
            let name = title(&owner);
            let link = line.link(RichText::new(&name).color(theme::colors().accent));
            if widgets::named(link, &format!("Go to {name}")).clicked() {
                context.select(owner);
            }
            line.label(theme::faint("›"));
        }
    });
}

fn show_title_bar(ui: &mut Ui, context: &mut PanelContext, path: &ParamPath) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW + theme::GAP));
    let mut bar = widgets::strip(ui, rect);

    let kind = ItemKind::at(path);
    bar.label(theme::icon(icon(kind)).color(theme::colors().accent))
        .on_hover_text(sentence(kind.noun()));

    // Only the entries of a list can be deleted and renamed.
    if context.project.can_remove(path) {
        widgets::from_right(&mut bar, |ui| {
            if widgets::icon_button(ui, icons::TRASH, &format!("Delete {}", kind.noun())).clicked() {
                context.request(Action::Remove(path.clone()));
            }
            show_name_field(ui, context, path);
        });
    } else {
        bar.label(theme::strong(title(path)));
    }
}

fn show_name_field(ui: &mut Ui, context: &mut PanelContext, path: &ParamPath) {
    if context.view_state.rename_requested {
        context.view_state.rename_requested = false;
        widgets::start_typing(ui, NAME_LABEL, path.name());
    }

    if let Some(new_name) = widgets::text_field(ui, NAME_LABEL, path.name()) {
        // A rename changes the item's path, so the item is selected again at the new one.
        let new_path = path.parent().child(&new_name);
        let change = Change::new(format!("Rename {}", path.name()), Edit::Rename(path.clone(), new_name));
        context.request(Action::Create(change, new_path));
    }
}
