//! The tree of every item in the open preset, and selecting in it.

mod tree;

use eframe::egui::style::ScrollAnimation;
use eframe::egui::{
    Align2, FontId, Label, Rect, Response, RichText, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2,
};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use tree::{Fold, Row, Tree};

use crate::document::ItemKind;
use crate::panels::{add, icon, title};
use crate::ui::{Action, PanelContext, UiCommand, theme, widgets};

const CARET_FONT_SIZE: f32 = 10.0;

#[derive(Default)]
pub struct Outliner {
    tree: Tree,
    search: String,
    /// Whether the tree has given way to the list of all that can be added.
    is_adding: bool,
    /// The selected item that was last brought into view.
    revealed: ParamPath,
}

impl Outliner {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let selected = context.selection.primary();
        let selection_changed = self.revealed != *selected;
        let search_changed = self.show_top_row(ui);
        if search_changed || selection_changed {
            self.tree.invalidate();
        }
        if selection_changed {
            self.revealed = selected.clone();
            self.expand_list_around_selection(context);
        }

        self.is_adding &= !selection_changed && !search_changed;
        let rows = if self.is_adding {
            tree::lists(context.project, context.selection.character()).into()
        } else {
            self.tree.rows(context.project, &self.search)
        };
        if rows.is_empty() {
            widgets::hint(ui, "Nothing matches.");
            return;
        }

        ui.spacing_mut().item_spacing.y = 0.0;
        let scroll_area = ScrollArea::vertical().auto_shrink(false);
        scroll_area.show_rows(ui, theme::ROW, rows.len(), |ui, visible_rows| {
            if selection_changed && let Some(index) = index_of(&rows, selected) {
                scroll_to_row(ui, index, visible_rows.start);
            }
            for row in &rows[visible_rows] {
                ui.push_id(&row.path, |ui| self.show_row(ui, context, row, &rows));
            }
        });
    }

    /// The Add button and the search field. Returns whether the search has changed.
    fn show_top_row(&mut self, ui: &mut Ui) -> bool {
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::CONTROL));
        let mut row = widgets::strip(ui, rect);
        let add = widgets::toggle(&mut row, icons::PLUS, "Add", self.is_adding);
        self.is_adding ^= add
            .on_hover_text("List every kind of thing that can be added")
            .clicked();
        widgets::search(&mut row, "Search the scene", &mut self.search).changed()
    }

    /// Expands a collapsed list that hides the selection. Graphs and ragdolls stay collapsed: other panes draw them.
    fn expand_list_around_selection(&mut self, context: &PanelContext) {
        let selected = context.selection.primary();
        let hides_selection =
            |row: &&Row| row.fold == Fold::Collapsed && row.is_list_heading() && selected.starts_with(&row.path);

        let rows = self.tree.rows(context.project, &self.search);
        if let Some(heading) = rows.iter().find(hides_selection) {
            self.tree.toggle(&heading.path);
        }
    }

    fn show_row(&mut self, ui: &mut Ui, context: &mut PanelContext, row: &Row, all_rows: &[Row]) {
        let is_selected = context.selection.contains(&row.path);
        let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), theme::ROW), Sense::click());
        response.widget_info(|| {
            let label = format!("Outline {}", title(&row.path));
            WidgetInfo::selected(WidgetType::SelectableLabel, true, is_selected, label)
        });

        if is_selected {
            ui.painter()
                .rect_filled(rect, theme::RADIUS, theme::colors().accent_fill);
        } else if response.hovered() {
            ui.painter().rect_filled(rect, theme::RADIUS, theme::colors().field);
        }

        // From left to right: the indent, the caret, the title, and at the far end a plus button.
        let indent = f32::from(row.depth) * theme::INDENT;
        let mut strip = widgets::strip(ui, rect.with_min_x(rect.left() + indent));
        let caret = show_caret(ui, &mut strip, row.fold);
        show_title(&mut strip, context, row, is_selected);
        if let Some(list) = &row.add_list {
            let button_rect = rect.with_min_x(rect.right() - theme::ROW);
            let whole_row = self.is_adding.then_some(&response);
            add::button_in_row(&mut widgets::strip(ui, button_rect), context, list, whole_row);
        }

        // A right click selects too, so that the context menu acts on this row. It keeps a selection that has the row.
        let is_heading = row.is_list_heading();
        let selects = response.clicked() || (response.secondary_clicked() && !is_selected);
        if self.is_adding {
            return;
        }
        if caret.clicked() || (is_heading && response.clicked()) {
            self.tree.toggle(&row.path);
        } else if response.clicked() && ui.input(|input| input.modifiers.shift) {
            let range = range_selection(all_rows, context.selection.primary(), &row.path);
            context.request(Action::Select(range));
        } else if selects && !is_heading {
            select_item(context, &response, &row.path);
        }

        if context.project.can_remove(&row.path) {
            response.context_menu(|ui| show_item_menu(ui, context));
        }
    }
}

fn index_of(rows: &[Row], path: &ParamPath) -> Option<usize> {
    rows.iter().position(|row| row.path == *path)
}

/// Only the visible rows are laid out, so the place of any row is worked out from that of the first visible one.
fn scroll_to_row(ui: &Ui, index: usize, first_visible_index: usize) {
    let offset = (index as f32 - first_visible_index as f32) * theme::ROW;
    let rect = Rect::from_min_size(ui.max_rect().min + vec2(0.0, offset), vec2(1.0, theme::ROW));
    ui.scroll_to_rect_animation(rect, None, ScrollAnimation::none());
}

/// Adds the arrow that folds a branch to a row's strip. A leaf gets a gap of the same width.
fn show_caret(ui: &Ui, strip: &mut Ui, fold: Fold) -> Response {
    let size = vec2(theme::INDENT, theme::ROW);
    let arrow = match fold {
        Fold::Leaf => return strip.allocate_exact_size(size, Sense::hover()).1,
        Fold::Collapsed => icons::CARET_RIGHT,
        Fold::Expanded => icons::CARET_DOWN,
    };

    let (rect, response) = strip.allocate_exact_size(size, Sense::click());
    let font = FontId {
        size: CARET_FONT_SIZE,
        ..theme::icon_font()
    };
    ui.painter()
        .text(rect.center(), Align2::CENTER_CENTER, arrow, font, theme::colors().faint);
    response
}

fn show_title(ui: &mut Ui, context: &PanelContext, row: &Row, is_selected: bool) {
    let colors = theme::colors();
    let text_color = if context.project.has_problem(&row.path) {
        colors.problem
    } else if is_selected {
        colors.bright
    } else if row.is_list_heading() {
        colors.faint
    } else {
        colors.text
    };

    // A heading is bold, and an item has an icon.
    let mut text = RichText::new(title(&row.path)).color(text_color);
    if row.is_list_heading() {
        text = text.font(theme::strong_font());
    } else {
        let icon_color = if is_selected { colors.bright } else { colors.faint };
        ui.label(theme::icon(icon(ItemKind::at(&row.path))).color(icon_color));
    }
    ui.add(Label::new(text).truncate());
}

/// What a click with Shift selects: the anchor, then every entry of the clicked row's list that lies between the two.
fn range_selection(rows: &[Row], anchor: &ParamPath, clicked: &ParamPath) -> Vec<ParamPath> {
    let mut paths = vec![anchor.clone()];
    if let Some(anchor_index) = index_of(rows, anchor)
        && let Some(clicked_index) = index_of(rows, clicked)
    {
        let between = &rows[anchor_index.min(clicked_index)..=anchor_index.max(clicked_index)];
        for row in between {
            if row.path != *anchor && row.path.parent() == clicked.parent() {
                paths.push(row.path.clone());
            }
        }
    }
    paths
}

/// Selects an item that was clicked, and goes to where it is worked on. A double click frames it in the viewport.
fn select_item(context: &mut PanelContext, response: &Response, path: &ParamPath) {
    context.click(&response.ctx, path.clone());
    if response.double_clicked() {
        context.command(UiCommand::FrameSelection);
    }
    context.request(Action::GoToWorkplace(path.clone()));
}

fn show_item_menu(ui: &mut Ui, context: &mut PanelContext) {
    for command in [UiCommand::Rename, UiCommand::Duplicate, UiCommand::Delete] {
        if ui.button(command.label()).clicked() {
            context.command(command);
        }
    }
}
