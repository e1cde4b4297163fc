//! Telling which character the game's camera starts on, before a run has started.

use feelwright_runtime::Scene;

/// The character that a scene's camera names, or else its first that can be played and is in the world at tick 0.
pub fn first_followed(scene: &Scene) -> Option<&str> {
    if !scene.camera.character.is_empty() {
        return Some(&scene.camera.character);
    }
    let mut characters = scene.characters.iter();
    let (name, _) = characters.find(|(_, character)| character.controller.enabled && !character.waits)?;
    Some(name)
}
