//! The editor, driven through its real interface by pointer and keyboard.

mod animation;
mod assertions;
mod building;
mod camera;
mod comparing;
mod consequences;
mod courses;
mod designer;
mod effects;
mod figures;
mod files;
mod first_run;
mod folding;
mod game;
mod graphs;
mod hits;
mod imports;
mod inspecting;
mod interface;
mod keys;
mod large_graphs;
mod live_link;
mod live_link_processes;
mod measuring;
mod mends;
mod merging;
mod meshes;
mod newcomers;
mod physics;
mod physics_answers;
mod plots;
mod posing;
mod ragdolls;
mod ready_controllers;
mod recovery;
mod retargeting;
mod snippets;
mod sounds;
mod state_machines;
mod stored;
mod stress;
mod take_editing;
mod takes;
mod timeline;
mod variants;
mod viewport;
mod workspaces;

/// Moves a file or a folder as another program would. On Windows that has to wait while the editor is reading it.
fn move_path(from: &std::path::Path, to: &std::path::Path) {
    feelwright_params::retry_while_held(|| std::fs::rename(from, to)).unwrap();
}
