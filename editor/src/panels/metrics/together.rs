//! Choosing the parameters that solving varies together, with their bounds.

use std::cell::LazyCell;

use eframe::egui::{Label, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_runtime::Scene;
use feelwright_runtime::tuning::{Bounds, Tuning};

use super::next_row;
use crate::analysis::TunableParam;
use crate::document::{Edit, key};
use crate::ui::{PanelContext, theme, widgets};

const BOUND_WIDTH: f32 = 56.0;

fn list_path() -> ParamPath {
    ParamPath::new([key!(Scene.tuning), key!(Tuning.vary)])
}

/// Adds a parameter, with no bounds, to those that are varied together.
pub fn add_param(context: &mut PanelContext, path: &str) {
    if context.project.scene().tuning.vary.get(path).is_none() {
        context.edit(
            format!("Vary {path}"),
            Edit::set(list_path().child(path), &Bounds::default()),
        );
    }
}

/// A drop-down list of every number of the scene.
pub fn pick_param(ui: &mut Ui, context: &PanelContext, label: &str, current: &str) -> Option<String> {
    // Listing the parameters walks the whole scene, so it is put off until an open list asks for its first option.
    let params = LazyCell::new(|| {
        let paths = context.project.value(&[]).map(TunableParam::all).unwrap_or_default();
        Vec::from_iter(paths.into_iter().map(|path| (words(context, &path), path)))
    });
    let options = std::iter::once(&params).flat_map(|params| params.iter().map(|(words, _)| words.as_str()));
    let picked = widgets::choice(ui, label, &words(context, current), options)?;
    let (_, path) = params.iter().find(|(words, _)| words == picked)?;
    Some(path.clone())
}

/// What the inspector calls the parameter at a path. A path that leads to none is left as it is.
fn words(context: &PanelContext, path: &str) -> String {
    let scene = context.project.value(&[]).filter(|_| !path.is_empty());
    let param = scene.and_then(|scene| TunableParam::new(scene, path).ok());
    param.map_or_else(|| path.to_owned(), |param| param.words)
}

/// A row for each parameter that is varied, and one that adds another. Returns why a typed bound was refused.
pub fn param_rows(ui: &mut Ui, context: &mut PanelContext, paths: &[&str]) -> Result<(), String> {
    let mut outcome = Ok(());
    for path in paths {
        let shown = ui.push_id(path, |ui| {
            widgets::from_right(&mut next_row(ui), |ui| param_row(ui, context, path))
        });
        outcome = outcome.and(shown.inner);
    }

    let mut row = next_row(ui);
    row.label(theme::faint("Also vary"));
    if let Some(path) = pick_param(&mut row, context, "Another parameter to vary", "") {
        add_param(context, &path);
    }
    outcome
}

/// From the right: a button that drops the parameter, its two bounds, and its path.
fn param_row(ui: &mut Ui, context: &mut PanelContext, path: &str) -> Result<(), String> {
    let listed = context.project.scene().tuning.vary.get(path);
    let drop = |ui: &mut Ui| widgets::icon_button(ui, icons::X, &format!("Stop varying {path}"));
    if ui.add_enabled_ui(listed.is_some(), drop).inner.clicked() {
        context.edit(format!("Stop varying {path}"), Edit::Remove(list_path().child(path)));
    }

    let declared = path
        .parse()
        .ok()
        .and_then(|path: ParamPath| context.project.describe(&path));
    let unit = declared.map_or("", |(field, _)| field.unit);
    let before = listed.cloned().unwrap_or_default();
    let mut bounds = before.clone();
    let most = bound_field(ui, "Most", path, unit, &mut bounds.most);
    let least = bound_field(ui, "Least", path, unit, &mut bounds.least);
    if bounds != before {
        context.edit(format!("Bounds of {path}"), Edit::set(list_path().child(path), &bounds));
    }

    widgets::strip(ui, ui.available_rect_before_wrap()).add(Label::new(words(context, path)).truncate());
    most.and(least)
}

/// A field for one bound, which is empty if there is none.
fn bound_field(ui: &mut Ui, name: &str, path: &str, unit: &str, bound: &mut Option<f32>) -> Result<(), String> {
    let (_, rect) = ui.allocate_space(vec2(BOUND_WIDTH, theme::CONTROL));
    let current = bound.map(|bound| bound.to_string()).unwrap_or_default();
    let label = format!("{name} of {path}");
    let Some(typed) = widgets::text_field_with_hint(&mut widgets::strip(ui, rect), &label, &current, name) else {
        return Ok(());
    };

    *bound = match typed.trim() {
        "" => None,
        text => Some(widgets::parse_quantity(ui.ctx(), text, unit)? as f32),
    };
    Ok(())
}
