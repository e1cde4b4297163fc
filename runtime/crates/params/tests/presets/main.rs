//! Reading, editing and writing presets, on a small schema of the tests' own.

mod assignments;
mod editing;
mod errors;
mod fixture;
mod loading;
mod ron_forms;
mod stored_journal;
mod stored_names;
mod variants;
