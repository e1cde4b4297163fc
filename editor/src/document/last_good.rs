//! Keeping a scene running while part of it has mistakes.

use std::collections::BTreeSet;

use feelwright_params::{Declared, Finding, Param, Value};
use feelwright_runtime::{Controller, Loader, Scene, Settings};

use super::{ItemKind, key};

/// How often faulty parts are replaced before giving up. Leaving out a material breaks its bodies, leaving those out
/// breaks their joints, and so on. Each part may take two rounds, since its last good value is tried first.
const MAX_ROUNDS: usize = 12;

/// Settings in which each part that has a finding is as it was in `last_good`, or else is left out.
pub(super) fn settings(
    loader: &mut Loader,
    authored: &Value,
    findings: &[Finding],
    last_good: Option<&Scene>,
) -> Option<Settings> {
    let last_good = last_good.map(Scene::to_value);
    let mut scene = authored.clone();
    let mut findings = findings.to_vec();

    let mut restored_parts = BTreeSet::new();
    for _ in 0..MAX_ROUNDS {
        let faulty_parts: BTreeSet<_> = findings
            .iter()
            .map(|finding| part_around(&scene, &finding.path))
            .collect();
        for part in faulty_parts {
            // A last good value gets one try. If a part and the item around it took turns, neither would ever go.
            let is_first_try = restored_parts.insert(part.to_vec());
            let good_part = last_good
                .as_ref()
                .and_then(|good| good.get(part))
                .filter(|_| is_first_try);
            replace_part(&mut scene, part, good_part);
        }

        match loader.build(&Scene::from_value(&scene)?) {
            Ok(settings) => return Some(settings),
            Err(remaining) => findings = remaining,
        }
    }

    // Nothing of the scene could be saved, so an empty one runs.
    loader.build(&Scene::default()).ok()
}

/// The part that stands or falls with a parameter: a graph, bindings, an entry of one of the scene's lists, or a field.
fn part_around<'a>(scene: &Value, path: &'a [String]) -> &'a [String] {
    match path {
        [_, _, field, ..] if field == ItemKind::Graph.key() => &path[..3],
        // A character outlives the loss of its graph, and so of the parameters that its bindings name.
        [_, _, _, field] if field == key!(Controller.bindings) => path,
        // A camera keeps its framing when it loses the character that it names.
        [slot, _, ..] if slot == ItemKind::Camera.key() => &path[..2],
        [list, _, ..] if matches!(scene.child(list), Some(Value::Named(_))) => &path[..2],
        _ => &path[..path.len().min(1)],
    }
}

/// Puts a part's last good value in its place. With none, an entry is removed and a field takes its default.
fn replace_part(scene: &mut Value, part: &[String], good: Option<&Value>) -> Option<()> {
    let (name, parent) = part.split_last()?;
    let (field, _) = Scene::record().describe(scene, part)?;

    // A value that once worked and is faulty now, because of another part, is no help.
    let good = good.filter(|good| scene.get(part) != Some(good));

    if good.is_none()
        && let Value::Named(entries) = scene.get_mut(parent)?
    {
        entries.retain(|(entry, _)| entry != name);
    } else {
        *scene.get_mut(part)? = good.unwrap_or(&field.default).clone();
    }
    Some(())
}
