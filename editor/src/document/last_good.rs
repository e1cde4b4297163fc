//! Keeping a scene running while part of it is unfinished.

use std::collections::BTreeSet;

use feelwright_params::{Declared, Finding, Param, Value};
use feelwright_runtime::{Loader, Scene, Settings};

/// Settings in which each part that has a finding is as it last worked, or is left out.
pub fn settings(loader: &mut Loader, authored: &Value, findings: &[Finding], good: Option<&Scene>) -> Option<Settings> {
    /// Leaving out a material breaks its bodies, and so on.
    const ROUNDS: usize = 6;
    let (mut value, mut findings, good) = (authored.clone(), findings.to_vec(), good.map(Scene::to_value));
    for _ in 0..ROUNDS {
        for part in findings
            .iter()
            .map(|finding| part(&value, &finding.path))
            .collect::<BTreeSet<_>>()
        {
            replace(&mut value, part, good.as_ref().and_then(|good| good.get(part)));
        }
        match loader.build(&Scene::from_value(&value)?) {
            Ok(settings) => return Some(settings),
            Err(remaining) => findings = remaining,
        }
    }
    loader.build(&Scene::default()).ok()
}

/// The part that stands or falls with a parameter: a graph, an entry of one of the scene's lists, or a field.
fn part<'a>(scene: &Value, path: &'a [String]) -> &'a [String] {
    match path {
        [_, _, field, ..] if field == "graph" => &path[..3],
        [list, _, ..] if matches!(scene.child(list), Some(Value::Named(_))) => &path[..2],
        _ => &path[..path.len().min(1)],
    }
}

fn replace(scene: &mut Value, part: &[String], good: Option<&Value>) -> Option<()> {
    let (name, parent) = part.split_last()?;
    let (field, _) = Scene::record().describe(scene, part)?;
    let good = good.filter(|good| scene.get(part) != Some(good));
    match (scene.get_mut(parent)?, good) {
        (Value::Named(entries), None) => entries.retain(|(entry, _)| entry != name),
        (_, good) => *scene.get_mut(part)? = good.unwrap_or(&field.default).clone(),
    }
    Some(())
}
