//! Choosing the parameters that solving varies together, with their bounds.

use std::cell::LazyCell;

use eframe::egui::{Label, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_runtime::tuning::{Bounds, Tuning};
use feelwright_runtime::{Scene, Target};

use super::next_row;
use crate::analysis::TunableParam;
use crate::analysis::metrics::MetricId;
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

/// The path of the parameter that a target varies. If it names none, that is the usual one for its metric, or else empty.
pub fn varied_by(target: &Target, scene: &Scene) -> String {
    if !target.vary.is_empty() {
        return target.vary.clone();
    }
    let metric_id = MetricId::parse(&target.metric, scene).ok();
    let usual = metric_id.and_then(|metric_id| metric_id.usual_parameter(scene));
    usual.unwrap_or_default().to_string()
}

/// A drop-down list of every number of the scene. Those that are likely to bear on some targets come first.
pub fn pick_param(
    ui: &mut Ui,
    context: &PanelContext,
    label: &str,
    current: &str,
    targets: &[&Target],
) -> Option<String> {
    // Listing the parameters walks the whole scene, so it is put off until an open list asks for its first option.
    let params = LazyCell::new(|| {
        let scene = context.project.scene();
        let metric_ids = targets
            .iter()
            .filter_map(|target| MetricId::parse(&target.metric, scene).ok());
        let owners: Vec<_> = metric_ids
            .flat_map(|metric_id| metric_id.parameter_owners(scene))
            .collect();

        let mut paths = context.project.value(&[]).map(TunableParam::all).unwrap_or_default();
        paths.sort_by_cached_key(|text| {
            let path: ParamPath = text.parse().unwrap_or_default();
            owners
                .iter()
                .position(|owner| path.starts_with(owner))
                .unwrap_or(owners.len())
        });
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
pub fn param_rows(ui: &mut Ui, context: &mut PanelContext, paths: &[&str], targets: &[&Target]) -> Result<(), String> {
    let mut outcome = Ok(());
    for path in paths {
        let shown = ui.push_id(path, |ui| {
            widgets::from_right(&mut next_row(ui), |ui| param_row(ui, context, path))
        });
        outcome = outcome.and(shown.inner);
    }

    let mut row = next_row(ui);
    row.label(theme::faint("Also vary"));
    if let Some(path) = pick_param(&mut row, context, "Another parameter to vary", "", targets) {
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
