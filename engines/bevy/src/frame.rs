//! A copy of the latest tick, which particles and overlays are drawn from.

use bevy::prelude::*;
use feelwright_render::View;
use feelwright_runtime::Frame;

use crate::simulation::Simulation;

/// Keeps one frame, and captures it again only when the world has changed.
#[derive(Default)]
pub struct FrameCache {
    frame: Option<Frame>,
    has_physics_debug: bool,
}

impl FrameCache {
    /// The frame of the latest tick, with what a view's overlays need.
    pub fn get(&mut self, simulation: &Res<Simulation>, view: &View) -> &Frame {
        let is_new = self.frame.is_none();
        let frame = self.frame.get_or_insert_with(|| Frame::new(simulation));
        if simulation.is_changed() && !is_new {
            frame.capture(simulation);
        }

        self.has_physics_debug &= !is_new && !simulation.is_changed();
        if !self.has_physics_debug && view.overlays.iter().any(|overlay| overlay.needs_workings()) {
            frame.capture_workings(simulation);
            self.has_physics_debug = true;
        }
        frame
    }

    /// Call this in a frame that does not ask for the frame, since a change may then go unnoticed.
    pub fn forget(&mut self) {
        self.frame = None;
    }
}
