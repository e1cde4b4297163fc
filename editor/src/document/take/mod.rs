//! Reading a take as presses and stick moves, and editing those. Nothing here simulates.

mod edits;
mod holds;
mod renames;

pub use edits::{Grip, Retimed, add_press, remove_input, retime, set_stick};
pub use holds::{Control, Hold, InputId, authored_character, holds_of};
pub(super) use renames::rename_in_notes;
