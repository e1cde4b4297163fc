//! Reading a take as presses and stick moves, and editing those. Nothing here simulates.

mod edits;
mod holds;
mod names;
mod play_over;
mod renames;

pub use edits::{Grip, add_press, leniency_of, remove_input, remove_leniency, retime, set_stick};
pub use holds::{Control, Hold, InputId, authored_character, holds_of};
pub use names::{check_leniency, unknown_names};
pub use play_over::{is_players, played_over};
pub(super) use renames::rename_in_notes;
