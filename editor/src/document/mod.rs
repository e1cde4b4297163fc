//! What is open in the editor: documents, their history, and the scene that they add up to.
//!
//! The rest of the editor sees only a scene, and names items by their paths in it. A preset that is opened alone is
//! placed in a scene made to show it, and this module translates between the two.
//!
//! A method whose name starts with `plan_` only works out a [`Change`]. [`Project::apply`] makes it.

mod clip_files;
mod clipboard;
mod compound_edits;
mod consequences;
mod copies;
mod difference;
mod edit;
mod graphs;
mod history;
mod imports;
mod item_kind;
mod last_good;
mod mends;
mod merge;
mod naming;
mod open_preset;
mod opening;
mod placement;
mod preview;
mod project;
mod ragdoll_edits;
mod ready_controllers;
pub mod recovery;
mod reload;
mod renaming;
mod saving;
mod schema;
mod shared_renames;
mod state_names;
pub mod take;
pub mod templates;
mod undo;
mod variants;
pub mod wording;

pub use clip_files::{ClipOwner, FileGroup};
pub use clipboard::Clipboard;
pub use difference::{Difference, changed_paths, differences, played_values};
pub use edit::{Change, Edit};
pub use graphs::{CopiedSettings, Regrouping, Route, Usable, nested_state_names};
pub use imports::{ImportedModels, Reimported};
pub use item_kind::ItemKind;
pub use mends::{Mend, MissingName, is_rest_pose_file};
pub use merge::{Dispute, Merge, Side};
pub use naming::{first_free_name, transition_name};
pub use opening::{TakeFile, read_take, scene_of_take};
pub use placement::Placement;
pub use preview::effect_scene;
pub use project::Project;
pub use ready_controllers::ReadyController;
pub use reload::ReloadedFiles;
pub use renaming::{follow_renames, follow_take_renames, has_renamed_state, renamed_character};
pub(crate) use schema::key;
pub use state_names::leaf_states_of;
pub use variants::MAX_VARIANT_GHOSTS;
