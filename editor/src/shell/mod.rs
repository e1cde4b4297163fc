//! The application around the panels: the window, its menus, docking and dialogs, and the dispatch of actions.

mod app;
mod autosave;
#[cfg(feature = "benchmark")]
pub mod benchmark;
mod console;
mod dialog;
mod editor_state;
mod failure;
mod file_picker;
mod file_watch;
mod guide;
mod input_devices;
mod launch;
mod layout;
mod live_play;
mod menu;
mod merge_dialog;
mod modal_task;
mod palette;
mod preference_store;
mod rumble;
pub(crate) mod samples;
mod shortcuts;
mod sound;
mod start_view;
mod window;

#[cfg(test)]
pub use app::App;
pub use launch::launch;
