//! The words for a character's moves.

use feelwright_runtime::moves::{MoveKind, MovementMode};

/// A move's `kind` in `run --json`. Scripts rely on these, so they never change.
pub fn event_kind(kind: MoveKind) -> &'static str {
    words(kind).0
}

/// What a character does in a move, to follow its name: "dashes".
pub fn verb(kind: MoveKind) -> &'static str {
    words(kind).1
}

fn words(kind: MoveKind) -> (&'static str, &'static str) {
    match kind {
        MoveKind::Dash => ("dash", "dashes"),
        MoveKind::DashEnd => ("dash_end", "ends its dash"),
        MoveKind::AirJump => ("air_jump", "jumps in the air"),
        MoveKind::WallJump => ("wall_jump", "jumps off a wall"),
        MoveKind::WallSlide => ("wall_slide", "slides down a wall"),
        MoveKind::Sprint => ("sprint", "sprints"),
        MoveKind::Crouch => ("crouch", "crouches"),
        MoveKind::Stand => ("stand", "stands up"),
        MoveKind::Strafe => ("strafe", "strafes"),
        MoveKind::LedgeGrab => ("ledge_grab", "grabs a ledge"),
        MoveKind::Mantle => ("mantle", "climbs a ledge"),
        MoveKind::Pound => ("pound", "starts a ground pound"),
        MoveKind::PoundLand => ("pound_land", "lands a ground pound"),
        MoveKind::Bounce => ("bounce", "bounces"),
        MoveKind::Drop => ("drop", "drops through a platform"),
        MoveKind::Checkpoint => ("checkpoint", "reaches a checkpoint"),
        MoveKind::Respawn => ("respawn", "respawns"),
        // The enum may grow.
        _ => ("move", "moves"),
    }
}

/// A movement mode's name in `run --json`.
pub fn mode_name(mode: MovementMode) -> &'static str {
    match mode {
        MovementMode::Ground => "ground",
        MovementMode::Air => "air",
        MovementMode::WallSlide => "wall_slide",
        MovementMode::Dash => "dash",
        MovementMode::Hang => "hang",
        MovementMode::Mantle => "mantle",
        MovementMode::Pound => "pound",
        // The enum may grow.
        _ => "other",
    }
}
