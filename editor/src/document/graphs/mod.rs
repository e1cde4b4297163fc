//! Questions about a character's state machines, and the edits that reach across them.

mod folding;
mod homes;
mod moved_paths;
mod rerouting;
mod routes;
mod state_ends;
mod transitions;
mod uses;

pub use folding::Regrouping;
pub(super) use routes::outermost_state;
pub use routes::{Route, nested_state_names};
pub use transitions::CopiedSettings;
pub use uses::Usable;
