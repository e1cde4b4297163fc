//! Setting unsaved edits aside, so that they outlive a crash.

use std::path::Path;

use feelwright_params::Problem;

use crate::document::Project;
use crate::document::recovery::RecoveryWriter;
use crate::playback::Simulation;
use crate::util::Waker;

pub struct Autosave {
    /// `None` for an editor that has no home folder, and so keeps nothing.
    writer: Option<RecoveryWriter>,
}

impl Autosave {
    pub fn new(home: Option<&Path>, waker: &Waker) -> Self {
        Self {
            writer: home.map(|home| RecoveryWriter::new(home, waker)),
        }
    }

    /// Sets aside the project's unsaved edits, together with a take that has been played and not kept.
    pub fn update(&self, project: &Project, simulation: &Simulation) {
        let Some(writer) = &self.writer else { return };
        let mut unsaved = project.unsaved_work();
        if let Some(unsaved) = &mut unsaved
            && simulation.take_name().is_none()
        {
            unsaved.take = simulation.take().cloned();
        }
        writer.update(unsaved);
    }

    /// Leaves nothing to recover.
    pub fn clear(&self) {
        if let Some(writer) = &self.writer {
            writer.update(None);
        }
    }

    /// The latest failure to set work aside since this was last asked.
    pub fn take_failure(&self) -> Option<Problem> {
        self.writer.as_ref()?.take_failure()
    }
}
