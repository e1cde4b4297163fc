//! The table's headings and cells.

use eframe::egui::{AtomExt, Button, Color32, Label, Rect, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_runtime::tuning::Variant;

use crate::analysis::table::{Cell, Column, Row, TargetTable};
use crate::document::{Edit, ItemKind, key};
use crate::ui::{Action, PanelContext, TableRun, theme, widgets};
use crate::util::text::capitalised;

const TITLE_WIDTH: f32 = 230.0;

/// Columns share the room that there is, within these widths.
const MIN_CELL_WIDTH: f32 = 96.0;
const MAX_CELL_WIDTH: f32 = 200.0;

/// Where the cells of one line of the table are.
#[derive(Clone, Copy)]
struct Line {
    rect: Rect,
    cell_width: f32,
}

impl Line {
    /// Takes the room for a line.
    fn next(ui: &mut Ui, table: &TargetTable, cell_width: f32) -> Self {
        let width = TITLE_WIDTH + cell_width * table.columns.len() as f32;
        let (_, rect) = ui.allocate_space(vec2(width, theme::ROW));
        Self { rect, cell_width }
    }

    fn title(self) -> Rect {
        let rect = Rect::from_min_size(self.rect.min, vec2(TITLE_WIDTH, theme::ROW));
        rect.shrink2(vec2(theme::PADDING.into(), 0.0))
    }

    /// The room of some columns, less a gap around it.
    fn cells(self, first: usize, count: usize) -> Rect {
        let corner = self.rect.min + vec2(TITLE_WIDTH + self.cell_width * first as f32, 0.0);
        Rect::from_min_size(corner, vec2(self.cell_width * count as f32, theme::ROW)).shrink(1.0)
    }
}

pub fn show(ui: &mut Ui, context: &mut PanelContext, table: &TargetTable) {
    let room = ui.available_width() - TITLE_WIDTH - theme::INDENT;
    let cell_width = (room / table.columns.len() as f32).clamp(MIN_CELL_WIDTH, MAX_CELL_WIDTH);

    ScrollArea::both().auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        show_headings(ui, context, table, cell_width);

        let first_without_take = table.rows.iter().position(|row| row.take().is_none());
        for (index, row) in table.rows.iter().enumerate() {
            if Some(index) == first_without_take {
                let line = Line::next(ui, table, cell_width);
                widgets::strip(ui, line.title()).label(theme::strong("With no take"));
            }

            let line = Line::next(ui, table, cell_width);
            if !ui.is_rect_visible(line.rect) {
                continue;
            }
            show_title(&mut widgets::strip(ui, line.title()), context, row);
            for (column_index, (column, cell)) in table.cells_of(index).enumerate() {
                show_cell(
                    &mut widgets::strip(ui, line.cells(column_index, 1)),
                    context,
                    row,
                    column,
                    cell,
                );
            }
        }
    });
}

/// A line of variants, each over a line of its tick rates.
fn show_headings(ui: &mut Ui, context: &mut PanelContext, table: &TargetTable, cell_width: f32) {
    let variants = Line::next(ui, table, cell_width);
    let mut first = 0;
    for columns in table.columns.chunk_by(|one, other| one.variant == other.variant) {
        let rect = variants.cells(first, columns.len());
        ui.painter().rect_filled(rect, theme::RADIUS, theme::colors().field);
        show_variant(
            &mut widgets::strip(ui, rect.shrink2(vec2(theme::GAP, 0.0))),
            context,
            &columns[0],
        );
        first += columns.len();
    }

    let rates = Line::next(ui, table, cell_width);
    for (index, column) in table.columns.iter().enumerate() {
        let rect = rates.cells(index, 1).shrink2(vec2(theme::GAP, 0.0));
        widgets::strip(ui, rect).label(theme::faint(format!("{} Hz", column.tick_rate)));
    }
}

/// A variant's name, and the switch that makes its misses fail `check`.
fn show_variant(ui: &mut Ui, context: &mut PanelContext, column: &Column) {
    widgets::from_right(ui, |ui| {
        if let Some(name) = &column.variant {
            let label = format!("{name} must pass");
            let help = "Whether a target that is missed under this variant fails `feelwright check`";
            if ui.available_width() > 1.5 * MIN_CELL_WIDTH {
                ui.label(theme::faint("Must pass")).on_hover_text(help);
            }
            let check = ui.scope(|ui| widgets::check(ui, &label, column.must_pass));
            check.response.on_hover_text(help);
            if check.inner {
                let path = ItemKind::Variant.path(name).child(key!(Variant.must_pass));
                context.edit(label, Edit::set(path, &!column.must_pass));
            }
        }
        let mut rest = widgets::strip(ui, ui.available_rect_before_wrap());
        rest.add(Label::new(theme::strong(column.variant_label())).truncate());
    });
}

fn show_title(ui: &mut Ui, context: &mut PanelContext, row: &Row) {
    match row {
        Row::Take(name) => {
            ui.label(theme::icon(icons::FILM_SLATE));
            ui.add(Label::new(theme::strong(name)).truncate());
        }
        Row::Target(target) => {
            ui.add_space(theme::INDENT);
            widgets::from_right(ui, |ui| {
                ui.label(theme::faint(row.goal().unwrap_or_default()));
                let mut rest = widgets::strip(ui, ui.available_rect_before_wrap());
                let link = rest.link(RichText::new(&target.name).color(theme::colors().text));
                if link
                    .on_hover_text(format!("{}: {}", target.name, target.target.metric))
                    .clicked()
                {
                    context.select(ItemKind::Target.path(&target.name));
                }
            });
        }
    }
}

fn show_cell(ui: &mut Ui, context: &mut PanelContext, row: &Row, column: &Column, cell: Option<&Cell>) {
    ui.spacing_mut().button_padding.x = theme::GAP;
    let (icon, color, verdict) = appearance(cell, column);
    let text = cell.map_or_else(String::new, |cell| capitalised(&row.describe(cell)));
    let is_shown = is_shown(context, row, column);
    let button = Button::new((
        theme::icon(icon).color(color),
        RichText::new(&text).color(color).atom_shrink(true),
    ))
    .right_text("")
    .truncate()
    .min_size(ui.available_size())
    .selected(is_shown)
    .frame_when_inactive(is_shown);

    // The label has all that the cell has no room for.
    let mut label = format!("{}, {}: {verdict}", row.name(), column.label());
    let details = match cell {
        Some(Cell::Played(playback)) => playback.faults(),
        Some(_) => vec![text],
        None => Vec::new(),
    };
    for detail in details {
        label += &format!(". {}", capitalised(&detail));
    }

    let response = widgets::named(ui.add_enabled(column.settings.is_ok(), button), &label);
    let response = response.on_disabled_hover_text(&label);
    if response
        .on_hover_text(format!("{label}\nClick to play this run"))
        .clicked()
    {
        context.request(Action::OpenTableRun(TableRun {
            take: row.take().map(str::to_owned),
            idle_seconds: match row {
                Row::Take(_) => 0.0,
                Row::Target(row) => row.target.duration,
            },
            variant: column.variant.clone(),
            tick_rate: column.tick_rate,
        }));
    }
}

/// A cell's icon, its colour and its verdict in words. A failure that `check` allows is not in the colour of problems.
fn appearance(cell: Option<&Cell>, column: &Column) -> (&'static str, Color32, &'static str) {
    let colors = theme::colors();
    let failure_color = if column.is_binding() {
        colors.problem
    } else {
        colors.series[4]
    };
    match cell {
        None => (icons::CIRCLE_DASHED, colors.faint, "measuring"),
        Some(Cell::Played(playback)) if playback.faults().is_empty() => (icons::PLAY, colors.faint, "plays"),
        Some(Cell::Played(_)) => (icons::WARNING, colors.series[4], "plays with faults"),
        Some(Cell::Met(_)) => (icons::CHECK_CIRCLE, colors.live, "passes"),
        Some(Cell::Missed(..) | Cell::NoValue(_)) => (icons::X_CIRCLE, failure_color, "fails"),
        Some(Cell::Broken(_)) => (icons::WARNING_CIRCLE, failure_color, "cannot run"),
        Some(Cell::Skipped(_)) => (icons::MINUS_CIRCLE, colors.faint, "not run"),
    }
}

/// Whether the viewport shows a cell's run.
fn is_shown(context: &PanelContext, row: &Row, column: &Column) -> bool {
    let simulation = context.simulation;
    let is_row_played = match row.take() {
        Some(take) => simulation.take_name().is_some_and(|(name, _)| name == take),
        None => simulation.take_name().is_none() && simulation.take().is_some_and(|take| take.commands.is_empty()),
    };
    is_row_played
        && column.variant.as_deref() == context.project.active_variant()
        && column.tick_rate == simulation.settings().scene().tick_rate
}
