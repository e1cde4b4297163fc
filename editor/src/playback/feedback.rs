//! Collecting the sounds and the rumbles of the ticks that the designer plays or steps through.
//!
//! A tick may be simulated many times: for a seek, after an edit, or to fill in a plot. Those must stay silent.

use feelwright_runtime::{Event, World};

/// The most events that one displayed frame plays. A heap that collapses may raise thousands.
const MAX_EVENTS_PER_FRAME: usize = 32;

#[derive(Default)]
pub struct FeedbackCollector {
    /// The ticks after this one are heard. With `None`, none is.
    heard_after: Option<u64>,
    events: Vec<Event>,
}

impl FeedbackCollector {
    /// Starts to listen after a tick, unless it is listening already.
    pub fn listen_after(&mut self, tick: u64) {
        self.heard_after.get_or_insert(tick);
    }

    pub fn stop_listening(&mut self) {
        self.heard_after = None;
    }

    /// Keeps the events of the tick that a world has just simulated, if that tick is still to be heard.
    pub fn collect(&mut self, world: &World) {
        if self.heard_after.is_none_or(|tick| world.tick() <= tick) {
            return;
        }
        self.heard_after = Some(world.tick());

        let is_feedback = |event: &&Event| matches!(event, Event::Sound(_) | Event::Rumble(_));
        let room = MAX_EVENTS_PER_FRAME - self.events.len();
        self.events
            .extend(world.events().iter().filter(is_feedback).take(room).cloned());
    }

    /// Hands over what has been collected, and stops listening.
    pub fn finish_frame(&mut self) -> Vec<Event> {
        self.stop_listening();
        std::mem::take(&mut self.events)
    }
}
