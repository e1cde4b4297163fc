//! The sample scenes as the start view offers them. `editor/scripts/sample-pictures` renders their pictures.

pub struct Sample {
    pub file: &'static str,
    pub summary: &'static str,
    /// A JPEG of 320 by 180 pixels.
    pub picture: &'static [u8],
}

macro_rules! sample {
    ($name:literal, $summary:literal) => {
        Sample {
            file: concat!("presets/scenes/", $name, ".ron"),
            summary: $summary,
            picture: include_bytes!(concat!("../../pictures/", $name, ".jpg")),
        }
    };
}

pub const SAMPLES: &[Sample] = &[
    sample!("playground", "Run, jump and throw. Start here"),
    sample!("precise_2d", "A tight 2D platformer course"),
    sample!("floaty_3d", "A floaty 3D platformer course"),
    sample!("fighter", "A duel with combos and hit-stop"),
    sample!("brawler", "40 states, and a dodge that is lost"),
    sample!("basics", "A ball, crates and a character"),
    sample!("materials", "Bounce and friction, side by side"),
    sample!("chains", "A wrecking ball, a bridge and joints"),
    sample!("tower", "Twenty crates and a solver"),
    sample!("pyramid", "A wall to knock down"),
    sample!("bullets", "Fast bodies and thin walls"),
    sample!("side_view", "Physics in 2D"),
    sample!("explosion", "One burst of fire and smoke"),
    sample!("rules", "Effects that events start"),
    sample!("arena", "A scene for a game's own code"),
    sample!("crowd", "A stress test for animation"),
    sample!("stress", "A stress test for physics"),
    sample!("swarm", "A stress test for particles"),
];
