//! What the run measures, beside its ghost, and the targets that it should meet.

mod targets;

use eframe::egui::{Label, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::Param;

use crate::analysis::metrics::{Metric, MetricId, RateFix};
use crate::document::Edit;
use crate::ui::PanelContext;
use crate::ui::{Action, theme, widgets};

#[derive(Default)]
pub struct MetricsPane {
    targets: targets::Targets,
}

impl MetricsPane {
    pub fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        context.requests.needs_analysis = true;
        ui.columns_const(|[left, right]| {
            theme::panel().show(left, |ui| readings(ui, context));
            theme::panel().show(right, |ui| self.targets.show(ui, context));
        });
    }

    #[cfg(test)]
    pub fn settle(&mut self) {
        self.targets.settle();
    }
}

/// Unless it has been switched: how a character jumps and stops, and how far the followed body goes.
pub fn is_drawn(context: &PanelContext, metric_id: &MetricId) -> bool {
    context
        .view_state
        .drawn_metrics
        .get(metric_id)
        .copied()
        .unwrap_or(match metric_id.metric {
            Metric::JumpHeight | Metric::JumpDistance | Metric::StoppingDistance => true,
            Metric::ReboundHeight | Metric::DistanceToRest => {
                context.selection.followed_body() == Some(&metric_id.subject)
            }
            _ => false,
        })
}

fn readings(ui: &mut Ui, context: &mut PanelContext) {
    let Some(analysis) = context.analyses.latest() else {
        return widgets::hint(
            ui,
            if context.played_character.is_some() {
                "The take is measured when you stop playing."
            } else {
                "Measuring…"
            },
        );
    };
    // What never moved has nothing to say.
    let says = |it: &&crate::analysis::metrics::Reading| {
        it.value >= 0.005
            || context
                .analyses
                .ghost()
                .and_then(|ghost| ghost.reading(&it.metric_id))
                .is_some_and(|it| it.value >= 0.005)
    };
    let only_in_ghost = context
        .analyses
        .ghost()
        .into_iter()
        .flat_map(|it| &it.readings)
        .filter(|it| analysis.reading(&it.metric_id).is_none());
    let mut gauges: Vec<_> = analysis
        .readings
        .iter()
        .chain(only_in_ghost)
        .filter(says)
        .map(|it| &it.metric_id)
        .collect();
    let subjects: Vec<_> = gauges.iter().map(|it| &it.subject).collect();
    gauges.sort_by_key(|metric_id| {
        (
            Some(metric_id.subject.as_str()) != context.selection.followed_body(),
            subjects.iter().position(|it| **it == metric_id.subject),
        )
    });
    if gauges.is_empty() {
        return widgets::hint(
            ui,
            "Nothing jumps, bounces or comes to rest in this run. Play a character, or drop a body.",
        );
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    ScrollArea::vertical()
        .id_salt("readings")
        .auto_shrink(false)
        .show(ui, |ui| {
            for group in gauges.chunk_by(|one, next| one.subject == next.subject) {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
                widgets::strip(ui, rect).label(theme::strong(&group[0].subject));
                for metric_id in group {
                    ui.push_id(metric_id.path(), |ui| reading(ui, context, metric_id));
                    let fixes = analysis
                        .rate_fixes
                        .iter()
                        .filter(|it| metric_id.metric == Metric::FootSlide && it.character == metric_id.subject);
                    fixes.for_each(|fix| _ = rate_fix(ui, context, fix));
                }
            }
        });
}

fn reading(ui: &mut Ui, context: &mut PanelContext, metric_id: &MetricId) {
    let [now, was] =
        [context.analyses.latest(), context.analyses.ghost()].map(|analysis| analysis.map(|it| it.reading(metric_id)));
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let (name, values) = rect
        .with_max_x(rect.right() - 1.5 * theme::ROW)
        .split_left_right_at_fraction(0.52);
    let (row, is_drawn, called) = (
        &mut widgets::strip(ui, name),
        is_drawn(context, metric_id),
        format!("{} of {}", metric_id.label().to_lowercase(), metric_id.subject),
    );
    if widgets::icon_toggle(row, icons::RULER, &format!("Draw the {called}"), is_drawn).clicked() {
        context.view_state.drawn_metrics.insert(metric_id.clone(), !is_drawn);
    }
    if row
        .link(RichText::new(metric_id.label()).color(theme::colors().text))
        .on_hover_text(format!("{}\nClick to go there", metric_id.path()))
        .clicked()
    {
        context
            .requests
            .actions
            .extend(now.flatten().map(|it| Action::Seek(it.tick)));
    }
    let cells = <[_; 2]>::from(values.split_left_right_at_fraction(0.5));
    for ((reading, cell), (color, whose)) in [now, was]
        .into_iter()
        .zip(cells)
        .zip([(theme::colors().bright, "The"), (theme::colors().ghost, "The ghost's")])
    {
        let Some(text) = reading.map(|it| it.map_or("None".to_owned(), |it| metric_id.metric.written(it.value))) else {
            continue;
        };
        let label = widgets::strip(ui, cell).add(Label::new(RichText::new(&text).color(color)).truncate());
        widgets::named(
            label.on_hover_text(format!("{whose} {called}")),
            &format!("{whose} {called} is {text}"),
        );
    }
    let end = &mut widgets::strip(ui, rect.with_min_x(values.right()));
    if end
        .add_enabled_ui(super::take::can_keep(context), |ui| {
            widgets::icon_button(ui, icons::TARGET, &format!("Set a target for the {called}"))
        })
        .inner
        .clicked()
    {
        let value = now
            .or(was)
            .flatten()
            .map_or(0.0, |it| (it.value * 100.0).round() / 100.0);
        targets::add(context, metric_id, metric_id.target(context.project.scene(), value));
    }
}

fn rate_fix(ui: &mut Ui, context: &mut PanelContext, RateFix { node, factor, .. }: &RateFix) -> Option<()> {
    let path = node.join(["kind", "speed"]);
    let speed = (f32::from_value(context.project.value(&path)?)? * factor * 100.0).round() / 100.0;
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let row = &mut widgets::strip(ui, rect.with_min_x(rect.left() + theme::ROW));
    let label = format!("Play {} at {speed}× to plant its feet", node.name());
    let is_current = context.analyses.current(context.simulation).is_some();
    row.add_enabled_ui(is_current, |ui| widgets::button(ui, icons::FOOTPRINTS, &label))
        .inner
        .clicked()
        .then(|| context.edit(format!("Speed of {}", node.name()), Edit::set(path, &speed)))
}
