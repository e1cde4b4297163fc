//! Finding the names in a take's pins and leniency that its scene does not have.

use feelwright_params::unknown_name;
use feelwright_runtime::tuning::{Anchor, Leniency, Outcome, Pin};
use feelwright_runtime::{Character, Command, Scene, Take};

use super::authored_character;
use crate::document::leaf_states_of;

/// A sentence for each pin and each leniency that names something unknown.
pub fn unknown_names(scene: &Scene, take: &Take) -> Vec<String> {
    let of_pins = take.pins.iter().filter_map(|pin| {
        let cause = check_pin(scene, take, pin).err()?;
        Some(format!("the pin at tick {}: {cause}", pin.tick))
    });
    let of_leniency = take.leniency.iter().filter_map(|(name, leniency)| {
        let cause = check_leniency(scene, take, leniency).err()?;
        Some(format!("the leniency `{name}`: {cause}"))
    });
    of_pins.chain(of_leniency).collect()
}

fn check_pin(scene: &Scene, take: &Take, pin: &Pin) -> Result<(), String> {
    let character = find_character(scene, take, &pin.character)?;
    match &pin.anchor {
        Anchor::Place(place) => check_thing("body", scene, take, &place.body),
        Anchor::State(entry) => check_state(character, &entry.state),
        Anchor::Window(opening) => character.graph.check_window(&opening.window),
        // No other anchor names anything.
        _ => Ok(()),
    }
}

pub fn check_leniency(scene: &Scene, take: &Take, leniency: &Leniency) -> Result<(), String> {
    let character = find_character(scene, take, &leniency.character)?;
    match &leniency.outcome {
        Outcome::LandsOn(platform) => check_thing("body", scene, take, &platform.body),
        Outcome::Enters(entry) => check_state(character, &entry.state),
        Outcome::Hits(hit) => check_thing("character or body", scene, take, &hit.victim),
        // The enum may grow.
        _ => Ok(()),
    }
}

fn find_character<'a>(scene: &'a Scene, take: &Take, name: &str) -> Result<&'a Character, String> {
    authored_character(scene, take, name).ok_or_else(|| unknown_name("character", name, scene.characters.names()))
}

fn check_state(character: &Character, state: &str) -> Result<(), String> {
    let states = leaf_states_of(&character.graph);
    if states.iter().any(|known| known == state) {
        return Ok(());
    }
    Err(unknown_name("state", state, states.iter().map(String::as_str)))
}

/// Checks the name of a body or a character, which may be empty, of one that the take spawns, or of a heap's body.
fn check_thing(noun: &str, scene: &Scene, take: &Take, name: &str) -> Result<(), String> {
    let authored = scene.bodies.names().chain(scene.characters.names());
    let is_spawned = |command: &Command| match command {
        Command::Spawn { name: spawned, .. } => spawned == name,
        Command::SpawnCharacter(spawn) => spawn.name == name,
        _ => false,
    };

    let is_known = name.is_empty()
        || authored.clone().any(|known| known == name)
        || scene.heaps.names().any(|heap| name.starts_with(heap))
        || take.commands.iter().any(|timed| is_spawned(&timed.command));
    if is_known {
        Ok(())
    } else {
        Err(unknown_name(noun, name, authored))
    }
}
