//! Choosing the tick rates at which a scene's targets must hold.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use eframe::egui::{Button, RichText, Ui, vec2};
use feelwright_params::ParamPath;
use feelwright_runtime::Scene;
use feelwright_runtime::tuning::Tuning;

use crate::analysis::USUAL_TICK_RATES;
use crate::document::{Edit, key};
use crate::ui::{PanelContext, theme, widgets};

const LEGAL_RATES: RangeInclusive<u32> = 1..=2000;

const FIELD_WIDTH: f32 = 56.0;

/// A toggle for each usual or chosen rate, and a field for any other. `error` says why what was typed is no rate.
pub fn show(ui: &mut Ui, context: &mut PanelContext, error: &mut Option<String>) {
    let own_rate = context.project.base_settings().scene().tick_rate;
    let chosen: BTreeSet<u32> = context.project.scene().tuning.tick_rates.iter().copied().collect();
    let mut edited = chosen.clone();

    ui.label(theme::strong("Tick rates"));
    let offered: BTreeSet<_> = USUAL_TICK_RATES
        .iter()
        .chain(&chosen)
        .chain([&own_rate])
        .copied()
        .collect();
    for rate in offered {
        let is_on = rate == own_rate || chosen.contains(&rate);
        let button = Button::new(format!("{rate} Hz"))
            .selected(is_on)
            .frame_when_inactive(is_on);
        let response = widgets::named(ui.add_enabled(rate != own_rate, button), &format!("Test at {rate} Hz"));
        if response
            .on_disabled_hover_text("The scene's own rate is always tested")
            .clicked()
        {
            *error = None;
            if !edited.remove(&rate) {
                edited.insert(rate);
            }
        }
    }

    let field = |ui: &mut Ui| widgets::text_field_with_hint(ui, "Another tick rate", "", "Other");
    if let Some(text) = ui.allocate_ui(vec2(FIELD_WIDTH, theme::CONTROL), field).inner {
        let rate = parse_rate(&text);
        edited.extend(rate.as_ref().ok().filter(|rate| **rate != own_rate));
        *error = rate.err();
    }
    if let Some(error) = error {
        ui.label(RichText::new(&*error).color(theme::colors().problem));
    }

    if edited != chosen {
        let path = ParamPath::new([key!(Scene.tuning), key!(Tuning.tick_rates)]);
        context.edit("Tick rates to test", Edit::set(path, &Vec::from_iter(edited)));
    }
}

fn parse_rate(text: &str) -> Result<u32, String> {
    let digits = text.trim().to_lowercase();
    let rate = digits.trim_end_matches("hz").trim().parse().ok();
    rate.filter(|rate| LEGAL_RATES.contains(rate)).ok_or_else(|| {
        format!(
            "“{text}” is not a whole number from {} to {}",
            LEGAL_RATES.start(),
            LEGAL_RATES.end()
        )
    })
}
