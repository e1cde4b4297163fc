//! The help for playing a character.

use feelwright_runtime::Scene;

/// Says which keys do what while a character is played.
pub fn play_help(scene: &Scene) -> String {
    let mut parts = Vec::new();
    for (name, mapping) in scene.all_buttons().iter() {
        let keys: Vec<_> = mapping.keys.iter().map(|key| format!("{key:?}")).collect();
        if !keys.is_empty() {
            parts.push(format!("{}: {name}", keys.join(" or ")));
        }
    }
    format!("WASD moves, Shift walks, Esc ends. {}.", parts.join(", "))
}
