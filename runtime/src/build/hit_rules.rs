//! Checks on the names in the rules that start from hits, windows and states, and that act on characters.

use std::collections::BTreeSet;

use feelwright_animation::Parameter;
use feelwright_params::unknown_name;

use super::validate::check_optional;
use crate::character::Character;
use crate::scene::{HitTrigger, Scene};

/// Checks all of a hit's trigger but its victim.
pub(super) fn check_hit(scene: &Scene, trigger: &HitTrigger) -> Result<(), String> {
    check_optional("character", &trigger.character, &scene.characters)?;

    let attackers = named_or_all(scene, &trigger.character);
    check_among(
        "hitbox",
        &trigger.hitbox,
        attackers.clone().flat_map(|attacker| attacker.hitboxes.names()),
    )?;

    // Only a clip with a window can hit.
    let clips = attackers.flat_map(|attacker| attacker.graph.clips.iter());
    let with_windows = clips.filter(|(_, clip)| !clip.windows.is_empty()).map(|(name, _)| name);
    check_among("clip with windows", &trigger.clip, with_windows)?;

    let victims = named_or_all(scene, &trigger.victim);
    let limbs = victims.flat_map(|victim| victim.hurtboxes.names().chain(victim.ragdoll.limbs.names()));
    check_among("hurtbox or limb", &trigger.limb, limbs)
}

/// Checks the window of a character that is known to exist.
pub(super) fn check_window(scene: &Scene, character: &str, window: &str) -> Result<(), String> {
    let character = scene.characters.get(character);
    character.map_or(Ok(()), |character| character.graph.check_window(window))
}

/// Checks the state of a character that is known to exist.
pub(super) fn check_state(scene: &Scene, character: &str, state: &str) -> Result<(), String> {
    if state.is_empty() {
        return Err("no state is chosen; pick one".to_owned());
    }
    let character = scene.characters.get(character);
    let names = character
        .map(|character| character.graph.state_names())
        .unwrap_or_default();
    check_among("state", state, names.into_iter())
}

/// Checks that some character has a trigger of a name or, with `is_trigger` off, a float or a bool. Which character an
/// action is for is known only when it runs.
pub(super) fn check_parameter(scene: &Scene, name: &str, is_trigger: bool) -> Result<(), String> {
    let noun = if is_trigger { "trigger" } else { "float or bool" };
    if name.is_empty() {
        return Err(format!("no parameter is chosen; pick a {noun}"));
    }

    let parameters = scene
        .characters
        .values()
        .flat_map(|character| character.graph.parameters.iter());
    let of_type = parameters.filter(|(_, parameter)| matches!(parameter, Parameter::Trigger { .. }) == is_trigger);
    check_among(noun, name, of_type.map(|(name, _)| name))
}

/// The character of a name or, if there is none, every character.
fn named_or_all<'a>(scene: &'a Scene, name: &str) -> impl Iterator<Item = &'a Character> + Clone + use<'a> {
    let named = scene.characters.get(name);
    let everyone = scene
        .characters
        .values()
        .take(if named.is_some() { 0 } else { usize::MAX });
    named.into_iter().chain(everyone)
}

/// Checks that a name is empty or one of some known ones.
fn check_among<'a>(noun: &str, name: &str, known: impl Iterator<Item = &'a str> + Clone) -> Result<(), String> {
    if name.is_empty() || known.clone().any(|each| each == name) {
        Ok(())
    } else {
        Err(unknown_name(noun, name, BTreeSet::from_iter(known)))
    }
}
