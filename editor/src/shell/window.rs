//! The native window: its title, and whether it is closing.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use eframe::egui::{Context, ViewportCommand};

use crate::document::Project;
use crate::io::paths;

/// What outlives a window whose graphics device has been lost. Clones share it.
#[derive(Clone, Default)]
pub struct DeviceLoss {
    cause: Arc<OnceLock<String>>,
    /// The file of the project that the window shows, unless that has no folder.
    project_file: Arc<Mutex<Option<PathBuf>>>,
}

impl DeviceLoss {
    /// Notes that the device has been lost. The first cause is kept. wgpu calls this, from any thread.
    pub fn report(&self, cause: String) {
        _ = self.cause.set(cause);
    }

    /// Why the device was lost, once it has been.
    pub fn cause(&self) -> Option<&str> {
        self.cause.get().map(String::as_str)
    }

    /// What an editor that starts again should open.
    pub fn project_file(&self) -> Option<PathBuf> {
        self.project_file.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn follow(&self, project: &Project) {
        let file = project.file_on_disk().map(Path::to_owned);
        *self.project_file.lock().unwrap_or_else(PoisonError::into_inner) = file;
    }
}

#[derive(Default)]
pub struct Window {
    title: String,
    /// Whether the designer has agreed to quit, so that closing asks nothing more.
    is_quitting: bool,
    device_loss: DeviceLoss,
}

impl Window {
    pub fn new(device_loss: DeviceLoss) -> Self {
        Self {
            device_loss,
            ..Self::default()
        }
    }

    pub fn has_lost_device(&self) -> bool {
        self.device_loss.cause().is_some()
    }

    #[cfg(test)]
    pub fn device_loss(&self) -> &DeviceLoss {
        &self.device_loss
    }

    pub fn is_quitting(&self) -> bool {
        self.is_quitting
    }

    /// Closes the window, with no more questions about unsaved edits.
    pub fn quit(&mut self, ctx: &Context) {
        self.is_quitting = true;
        ctx.send_viewport_cmd(ViewportCommand::Close);
    }

    /// Keeps the window open, and brings it into view, if closing it now would lose edits. Returns whether it did so.
    pub fn intercept_close(&self, ctx: &Context, project: &Project) -> bool {
        let is_closing = ctx.input(|input| input.viewport().close_requested());
        let would_lose_edits = is_closing && !self.is_quitting && project.is_edited();
        if would_lose_edits {
            ctx.send_viewport_cmd(ViewportCommand::CancelClose);
            ctx.send_viewport_cmd(ViewportCommand::Minimized(false));
            ctx.send_viewport_cmd(ViewportCommand::Focus);
        }
        would_lose_edits
    }

    /// Notes which project is open, and shows its file's name in the title bar, with a dot if it has unsaved edits.
    pub fn follow_project(&mut self, ctx: &Context, project: &Project) {
        self.device_loss.follow(project);

        let mark = if project.is_edited() { " •" } else { "" };
        let title = format!("{}{mark} – Feelwright", paths::file_name(project.file()));
        if title != self.title {
            self.title.clone_from(&title);
            ctx.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}
