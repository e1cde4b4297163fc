//! The selected item's problems, at the foot of the inspector, where they move no row by coming and going.

use eframe::egui::{Label, Rect, RichText, ScrollArea, Sense, Ui, UiBuilder, vec2};

use crate::document::ItemKind;
use crate::ui::{PanelContext, theme};
use crate::util::text::capitalised;

/// The bar's height in points. Longer messages scroll inside it.
pub const HEIGHT: f32 = 64.0;

/// Shows the bar at the bottom of the room that is left, if the item has a problem. Returns the height that it took.
pub fn show(ui: &mut Ui, context: &mut PanelContext) -> f32 {
    // A problem in an item inside this one is shown when that item is selected.
    let item = context.selection.primary();
    let problems = context.project.problems();
    let own_problems: Vec<_> = problems.filter(|(path, _)| ItemKind::around(path) == *item).collect();

    // The child is made in any case, so that the ids of the rows do not depend on it.
    let room = ui.available_rect_before_wrap();
    let rect = Rect::from_min_max(room.left_bottom() - vec2(0.0, HEIGHT - theme::GAP), room.max);
    let mut bar = ui.new_child(UiBuilder::new().id_salt("problems").max_rect(rect.shrink(theme::GAP)));
    if own_problems.is_empty() {
        return 0.0;
    }

    let color = theme::colors().problem;
    ui.painter().rect_filled(rect, theme::RADIUS, color.gamma_multiply(0.1));
    let scroll_area = ScrollArea::vertical().auto_shrink(false).min_scrolled_height(0.0);
    scroll_area.show(&mut bar, |ui| {
        for (path, problem) in own_problems {
            let message = RichText::new(capitalised(&problem.message)).color(color);
            let label = Label::new(message).wrap().selectable(false).sense(Sense::click());
            if ui.add(label).clicked() {
                context.view_state.reveal_field(path);
            }
            ui.add_space(theme::GAP);
        }
    });
    HEIGHT
}
