//! Feelwright's sample scenes and presets, embedded as text.
//!
//! The samples expect the mannequin at `assets/mannequin.glb` and the sounds in `assets/sounds`, with the `assets`
//! folder beside the `presets` folder.

/// Embeds each file, and pairs its text with its path under `presets/`.
macro_rules! embed_files {
    ($($path:literal),* $(,)?) => {
        &[$((concat!("presets/", $path), include_str!(concat!("../", $path)))),*]
    };
}

/// Every sample, as its path and its text. Each path starts with `presets/`.
pub static FILES: &[(&str, &str)] = embed_files![
    "cameras/floaty_3d.ron",
    "cameras/heavy_action.ron",
    "cameras/precise_2d.ron",
    "cameras/top_down.ron",
    "characters/brawler.ron",
    "characters/duelist.ron",
    "characters/floaty_3d.ron",
    "characters/heavy_action.ron",
    "characters/mannequin.ron",
    "characters/platformer.ron",
    "characters/player.ron",
    "characters/precise_2d.ron",
    "characters/top_down.ron",
    "effects/debris.ron",
    "effects/dust.ron",
    "effects/explosion.ron",
    "effects/fire.ron",
    "effects/fireworks.ron",
    "effects/fountain.ron",
    "effects/impact.ron",
    "effects/rain.ron",
    "effects/ricochet.ron",
    "effects/shock_ring.ron",
    "effects/smoke.ron",
    "effects/snow.ron",
    "effects/sparks.ron",
    "effects/sword_ribbon.ron",
    "effects/trail.ron",
    "effects/whirl.ron",
    "graphs/brawler.ron",
    "graphs/duel.ron",
    "graphs/fighter.ron",
    "graphs/locomotion.ron",
    "graphs/platformer.ron",
    "graphs/player.ron",
    "materials/ground.ron",
    "materials/ice.ron",
    "materials/metal.ron",
    "materials/mud.ron",
    "materials/rubber.ron",
    "materials/wood.ron",
    "scenes/arena.ron",
    "scenes/basics.ron",
    "scenes/brawler.ron",
    "scenes/bullets.ron",
    "scenes/chains.ron",
    "scenes/crowd.ron",
    "scenes/explosion.ron",
    "scenes/fighter.ron",
    "scenes/floaty_3d.ron",
    "scenes/materials.ron",
    "scenes/playground.ron",
    "scenes/precise_2d.ron",
    "scenes/pyramid.ron",
    "scenes/rules.ron",
    "scenes/side_view.ron",
    "scenes/stress.ron",
    "scenes/swarm.ron",
    "scenes/tower.ron",
    "takes/brawler.ron",
    "takes/fighter.ron",
    "takes/floaty_3d.ron",
    "takes/playground.ron",
    "takes/precise_2d.ron",
];

/// The path of the scene that the editor opens at start-up.
pub const PLAYGROUND: &str = "presets/scenes/playground.ron";
