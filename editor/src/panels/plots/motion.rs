//! The followed body's motion around the cursor, as plots or as a log, and what pauses play for it.

use eframe::egui::{Label, Rect, RichText, ScrollArea, Sense, Ui, WidgetInfo, WidgetType, vec2};
use egui_phosphor::regular as icons;

use super::chart::{Axis, Chart, Series};
use crate::io::table::{Cell, Table};
use crate::playback::{BodyMotion, Breakpoints};
use crate::ui::widgets::Number;
use crate::ui::{Action, PanelContext, theme, widgets};
use crate::util::text::fixed;

const HEADINGS: [&str; 8] = [
    "Tick", "X (m)", "Y (m)", "Z (m)", "X (m/s)", "Y (m/s)", "Z (m/s)", "Hit",
];

#[derive(Default)]
pub struct MotionPane {
    /// They hold whether or not the pane is showing.
    pub breakpoints: Breakpoints,
    as_log: bool,
    only_hits: bool,
    /// The tick that the log was last scrolled to.
    scrolled_to: Option<u64>,
}

impl MotionPane {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let Some(body) = context
            .selection
            .followed_body()
            .filter(|body| context.frame().body(body).is_some())
        else {
            return widgets::hint(ui, "Select a body to follow its position and velocity.");
        };
        context.requests.instrumentation.history = true;
        widgets::toolbar(ui, |ui| self.toolbar(ui, context, body));
        if self.as_log {
            theme::panel().show(ui, |ui| self.log(ui, context));
            return;
        }
        ui.columns_const(|[left, right]| {
            chart(context, body, Axis::new("Position", "m"), |motion| motion.position).show_over_time(left, context);
            chart(context, body, Axis::new("Velocity", "m/s"), |motion| motion.velocity).show_over_time(right, context);
        });
    }

    fn toolbar(&mut self, ui: &mut Ui, context: &mut PanelContext, body: &str) {
        for (glyph, label, as_log) in [(icons::CHART_LINE, "Plots", false), (icons::LIST, "Log", true)] {
            if widgets::toggle(ui, glyph, label, self.as_log == as_log).clicked() {
                (self.as_log, self.scrolled_to) = (as_log, None);
            }
        }
        let flag = |ui: &mut Ui, label: &str, on: bool| {
            ui.add_space(theme::INDENT);
            (widgets::check(ui, label, on), ui.label(label)).0
        };
        let Breakpoints { contact, speed } = &mut self.breakpoints;
        *contact ^= flag(ui, "Pause on a contact", *contact);
        if flag(ui, "Pause above a speed", speed.is_some()) {
            *speed = speed.xor(Some(5.0));
        }
        if let Some(speed) = speed {
            Number {
                label: "Speed limit",
                range: 0.0..=1e5,
                slider: None,
                width: 50.0,
            }
            .real(ui, speed);
            ui.label(theme::faint("m/s"));
        }
        if self.as_log {
            self.only_hits ^= flag(ui, "Only hits", self.only_hits);
            let rows = self.rows(context);
            widgets::from_right(ui, |ui| {
                super::export_button(ui, context, "Motion log", || table(body, &rows))
            });
        }
    }

    fn rows<'a>(&self, context: &PanelContext<'a>) -> Vec<(u64, &'a BodyMotion)> {
        let rows = context
            .simulation
            .shown()
            .records
            .iter()
            .filter_map(|record| Some((record.tick, record.motion.as_ref()?)));
        rows.filter(|(_, motion)| !self.only_hits || !motion.hits.is_empty())
            .collect()
    }

    fn log(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let (rows, cursor) = (self.rows(context), context.frame().tick());
        ui.spacing_mut().item_spacing.y = 0.0;
        let (_, top) = ui.allocate_space(vec2(ui.available_width(), theme::CONTROL));
        columns(ui, top, HEADINGS.map(theme::faint));
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if self.scrolled_to.replace(cursor) != Some(cursor) {
            let above = rows.partition_point(|(tick, _)| *tick < cursor) as f32;
            area = area.vertical_scroll_offset((above * theme::CONTROL - ui.available_height() / 2.0).max(0.0));
        }
        area.show_rows(ui, theme::CONTROL, rows.len(), |ui, range| {
            for (tick, motion) in &rows[range] {
                let (rect, response) =
                    ui.allocate_exact_size(vec2(ui.available_width(), theme::CONTROL), Sense::click());
                response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("Go to tick {tick}")));
                if *tick == cursor || response.hovered() {
                    ui.painter().rect_filled(
                        rect,
                        theme::RADIUS,
                        if *tick == cursor {
                            theme::colors().accent_fill
                        } else {
                            theme::colors().field
                        },
                    );
                }
                let hits: Vec<_> = motion
                    .hits
                    .iter()
                    .map(|(other, impulse)| format!("{other}, {impulse:.1} N·s"))
                    .collect();
                let numbers = [motion.position, motion.velocity]
                    .concat()
                    .into_iter()
                    .map(|it| RichText::new(fixed(it, 3)));
                columns(
                    ui,
                    rect,
                    [theme::faint(tick.to_string())]
                        .into_iter()
                        .chain(numbers)
                        .chain([theme::strong(hits.join("; "))]),
                );
                context
                    .requests
                    .actions
                    .extend(response.clicked().then_some(Action::Seek(*tick)));
            }
        });
    }
}

/// The last takes what is left.
fn columns(ui: &mut Ui, row: Rect, texts: impl IntoIterator<Item = RichText>) {
    const WIDTH: f32 = 68.0;
    for (column, text) in (0_u8..).zip(texts) {
        let cell = row.with_min_x(row.left() + theme::GAP + WIDTH * f32::from(column));
        let cell = if usize::from(column) + 1 < HEADINGS.len() {
            cell.with_max_x(cell.left() + WIDTH)
        } else {
            cell
        };
        widgets::strip(ui, cell).add(Label::new(text).truncate());
    }
}

fn chart(context: &PanelContext, body: &str, axis: Axis, measure: fn(&BodyMotion) -> [f32; 3]) -> Chart {
    let parts = ["X", "Y", "Z"].into_iter().zip(theme::colors().series).enumerate();
    let series = parts.map(|(part, (name, color))| {
        Series::over_time(context, name, color, |it| {
            Some(measure(it.motion.as_ref()?)[part].into())
        })
    });
    Chart {
        title: format!("{} of {body}", axis.name),
        axes: [Axis::TIME, axis],
        series: series.collect(),
    }
}

fn table(body: &str, rows: &[(u64, &BodyMotion)]) -> Table {
    let row = |(tick, motion): &(u64, &BodyMotion)| {
        let numbers = [motion.position, motion.velocity].concat().into_iter().map(f64::from);
        let (names, impulses): (Vec<_>, Vec<_>) = motion.hits.iter().cloned().unzip();
        let hits = [
            Cell::Text(names.join("; ")),
            Cell::Number((impulses.into_iter().sum::<f32>() + 0.0).into()),
        ];
        [*tick as f64]
            .into_iter()
            .chain(numbers)
            .map(Cell::Number)
            .chain(hits)
            .collect()
    };
    let headings = HEADINGS
        .into_iter()
        .chain(["Impulse (N·s)"])
        .map(str::to_owned)
        .collect();
    Table {
        name: format!("Motion of {body}"),
        headings,
        rows: rows.iter().map(row).collect(),
    }
}
