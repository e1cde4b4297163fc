//! What the run measures, beside its ghost, and the targets that it should meet.

mod targets;

use eframe::egui::{Label, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::Param;

use super::Desk;
use crate::app::Action;
use crate::measure::metrics::{Gauge, Metric, RateFix};
use crate::project::Edit;
use crate::{theme, widgets};

#[derive(Default)]
pub struct MetricsPane {
    targets: targets::Targets,
}

impl MetricsPane {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        desk.needs_survey = true;
        ui.columns_const(|[left, right]| {
            theme::panel().show(left, |ui| readings(ui, desk));
            theme::panel().show(right, |ui| self.targets.show(ui, desk));
        });
    }

    #[cfg(test)]
    pub fn settle(&mut self) {
        self.targets.settle();
    }
}

/// Unless it has been switched: how a character jumps and stops, and how far the followed body goes.
pub fn is_drawn(desk: &Desk, gauge: &Gauge) -> bool {
    desk.viewing.drawn.get(gauge).copied().unwrap_or(match gauge.metric {
        Metric::JumpHeight | Metric::JumpDistance | Metric::StoppingDistance => true,
        Metric::ReboundHeight | Metric::DistanceToRest => desk.followed == Some(&gauge.subject),
        _ => false,
    })
}

fn readings(ui: &mut Ui, desk: &mut Desk) {
    let Some(survey) = desk.surveys.now() else {
        return widgets::hint(
            ui,
            if desk.driven.is_some() {
                "The take is measured when you stop playing."
            } else {
                "Measuring…"
            },
        );
    };
    // What never moved has nothing to say.
    let says = |it: &&crate::measure::metrics::Reading| {
        it.value >= 0.005
            || desk
                .surveys
                .ghost()
                .and_then(|ghost| ghost.reading(&it.gauge))
                .is_some_and(|it| it.value >= 0.005)
    };
    let only_in_ghost = desk
        .surveys
        .ghost()
        .into_iter()
        .flat_map(|it| &it.readings)
        .filter(|it| survey.reading(&it.gauge).is_none());
    let mut gauges: Vec<_> = survey
        .readings
        .iter()
        .chain(only_in_ghost)
        .filter(says)
        .map(|it| &it.gauge)
        .collect();
    let subjects: Vec<_> = gauges.iter().map(|it| &it.subject).collect();
    gauges.sort_by_key(|gauge| {
        (
            Some(gauge.subject.as_str()) != desk.followed,
            subjects.iter().position(|it| **it == gauge.subject),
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
                for gauge in group {
                    ui.push_id(gauge.path(), |ui| reading(ui, desk, gauge));
                    let fixes = survey
                        .rate_fixes
                        .iter()
                        .filter(|it| gauge.metric == Metric::FootSlide && it.character == gauge.subject);
                    fixes.for_each(|fix| _ = rate_fix(ui, desk, fix));
                }
            }
        });
}

fn reading(ui: &mut Ui, desk: &mut Desk, gauge: &Gauge) {
    let [now, was] = [desk.surveys.now(), desk.surveys.ghost()].map(|survey| survey.map(|it| it.reading(gauge)));
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let (name, values) = rect
        .with_max_x(rect.right() - 1.5 * theme::ROW)
        .split_left_right_at_fraction(0.52);
    let (row, is_drawn, called) = (
        &mut widgets::strip(ui, name),
        is_drawn(desk, gauge),
        format!("{} of {}", gauge.label().to_lowercase(), gauge.subject),
    );
    if widgets::icon_toggle(row, icons::RULER, &format!("Draw the {called}"), is_drawn).clicked() {
        desk.viewing.drawn.insert(gauge.clone(), !is_drawn);
    }
    if row
        .link(RichText::new(gauge.label()).color(theme::colors().text))
        .on_hover_text(format!("{}\nClick to go there", gauge.path()))
        .clicked()
    {
        desk.actions.extend(now.flatten().map(|it| Action::Seek(it.tick)));
    }
    let cells = <[_; 2]>::from(values.split_left_right_at_fraction(0.5));
    for ((reading, cell), (color, whose)) in [now, was]
        .into_iter()
        .zip(cells)
        .zip([(theme::colors().bright, "The"), (theme::colors().ghost, "The ghost's")])
    {
        let Some(text) = reading.map(|it| it.map_or("None".to_owned(), |it| gauge.metric.written(it.value))) else {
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
        .add_enabled_ui(super::take::can_keep(desk), |ui| {
            widgets::icon_button(ui, icons::TARGET, &format!("Set a target for the {called}"))
        })
        .inner
        .clicked()
    {
        let value = now
            .or(was)
            .flatten()
            .map_or(0.0, |it| (it.value * 100.0).round() / 100.0);
        targets::add(desk, gauge, gauge.target(desk.project.scene(), value));
    }
}

fn rate_fix(ui: &mut Ui, desk: &mut Desk, RateFix { node, factor, .. }: &RateFix) -> Option<()> {
    let path = node.join(["kind", "speed"]);
    let speed = (f32::from_value(desk.project.value(&path)?)? * factor * 100.0).round() / 100.0;
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let row = &mut widgets::strip(ui, rect.with_min_x(rect.left() + theme::ROW));
    let label = format!("Play {} at {speed}× to plant its feet", node.name());
    let is_current = desk.surveys.current(desk.simulation).is_some();
    row.add_enabled_ui(is_current, |ui| widgets::button(ui, icons::FOOTPRINTS, &label))
        .inner
        .clicked()
        .then(|| desk.edit(format!("Speed of {}", node.name()), Edit::set(path, &speed)))
}
