//! What the tests that drive the interface look at, and wait for.

use feelwright_params::ParamPath;
use feelwright_render::Camera;

use super::App;
use crate::analysis::TakeAnalyses;
use crate::document::Project;
use crate::playback::Simulation;
use crate::shell::modal_task::ModalTask;
use crate::shell::window::DeviceLoss;
use crate::ui::{Action, Preferences, Workspace};

impl App {
    pub fn project(&self) -> &Project {
        self.state.project()
    }

    pub fn simulation(&self) -> &Simulation {
        self.state.simulation()
    }

    pub fn analyses(&self) -> &TakeAnalyses {
        self.state.analyses()
    }

    pub fn selection(&self) -> &ParamPath {
        self.state.selection().primary()
    }

    pub fn preferences(&self) -> &Preferences {
        self.preferences.get()
    }

    pub fn device_loss(&self) -> &DeviceLoss {
        self.window.device_loss()
    }

    pub fn camera(&self) -> Camera {
        self.panels.viewport.camera()
    }

    /// The left channel of what the speakers would play in the next seconds.
    pub fn mix(&mut self, seconds: f32) -> Vec<f32> {
        self.sounds.mix(seconds)
    }

    pub fn panic_in_simulation(&mut self) {
        self.state.simulation_mut().cause_panic();
    }

    /// Carries out an action as if a panel had asked for it.
    pub fn request(&mut self, action: Action) {
        self.attempt(|app| app.perform(action));
    }

    /// Asks for paths in a dialog of our own, since a test cannot answer the system's.
    pub fn use_typed_paths(&mut self) {
        self.preferences.get_mut().type_paths = true;
    }

    pub fn workspace(&self) -> Workspace {
        self.layout.workspace()
    }

    pub fn hide_guide(&mut self) {
        self.preferences.get_mut().shows_guide = false;
    }

    /// Drawing the viewport is slow on a software driver, so tests switch it on only to look at it.
    pub fn set_viewport_drawn(&mut self, is_drawn: bool) {
        self.panels.viewport.set_drawn(is_drawn);
    }

    /// Waits for all the background work that the last frame started.
    pub fn settle(&mut self) {
        if let Some(end) = self.task.as_ref().map(ModalTask::wait) {
            self.attempt(|app| app.end_task(end));
        }
        self.state.simulation_mut().settle();
        self.panels.settle();
        self.state.settle_analyses();
    }
}
