//! Feelwright's sample scenes and presets.
//!
//! They refer to the mannequin as `assets/mannequin.glb`, beside the `presets` folder.

macro_rules! files {
    ($($path:literal),* $(,)?) => {
        &[$((concat!("presets/", $path), include_str!(concat!("../", $path)))),*]
    };
}

/// The path and the text of every sample.
pub static FILES: &[(&str, &str)] = files![
    "characters/mannequin.ron",
    "characters/player.ron",
    "effects/dust.ron",
    "effects/explosion.ron",
    "effects/fire.ron",
    "effects/fireworks.ron",
    "effects/fountain.ron",
    "effects/rain.ron",
    "effects/smoke.ron",
    "effects/snow.ron",
    "effects/sparks.ron",
    "effects/trail.ron",
    "graphs/fighter.ron",
    "graphs/locomotion.ron",
    "graphs/player.ron",
    "materials/ground.ron",
    "materials/ice.ron",
    "materials/metal.ron",
    "materials/rubber.ron",
    "materials/wood.ron",
    "scenes/basics.ron",
    "scenes/bullets.ron",
    "scenes/chains.ron",
    "scenes/crowd.ron",
    "scenes/explosion.ron",
    "scenes/fighter.ron",
    "scenes/materials.ron",
    "scenes/playground.ron",
    "scenes/pyramid.ron",
    "scenes/rules.ron",
    "scenes/side_view.ron",
    "scenes/stress.ron",
    "scenes/swarm.ron",
    "scenes/tower.ron",
    "takes/playground.ron",
];

/// The path of the scene that the editor starts on.
pub const PLAYGROUND: &str = "presets/scenes/playground.ron";
