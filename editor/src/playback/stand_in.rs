//! A copy that stands in for a template while the designer works on it.

use feelwright_runtime::commands::SpawnCharacter;
use feelwright_runtime::{Character, Command};

/// Spawns a copy where a character is authored. The copy has the character's own name, so every panel that shows the
/// character finds it.
pub fn spawn_stand_in(name: &str, character: &Character) -> Command {
    SpawnCharacter::new(name, name, character.position, character.facing).into()
}
