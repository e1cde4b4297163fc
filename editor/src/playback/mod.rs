//! Playing the scene in the editor.
//!
//! The world steps on a thread of its own. In each displayed frame, [`Simulation`] asks that thread for the ticks that
//! are due, and shows its answer to the previous request. The picture is therefore one frame behind and never waits.
//! A slow simulation loses time, while the interface keeps its frame rate.

mod event_log;
mod feedback;
mod followed;
pub mod game;
mod move_log;
mod pacing;
mod playback_frame;
pub mod presses;
mod replayer;
mod run;
mod run_inputs;
mod simulation;
mod span_log;
mod stand_in;
mod tick_record;
mod trigger_log;
mod worker;
mod worker_link;

pub use event_log::{EventLog, Landing, LogLine};
pub use followed::first_followed;
pub use move_log::PressedMove;
pub use pacing::Pace;
pub use playback_frame::RunView;
pub use run_inputs::RunInputs;
pub use simulation::{GhostedVariant, Simulation, VariantGhost};
pub use span_log::{Span, SpanKind};
pub use stand_in::spawn_stand_in;
pub use tick_record::{BodyMotion, Breakpoints, Instrumentation, PHASES, TickRecord};
pub use trigger_log::{Attempt, FiredTrigger, TriggerEnding};
