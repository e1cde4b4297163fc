//! The native window: its title, and whether it is closing.

use std::sync::{Arc, OnceLock};

use eframe::egui::{Context, ViewportCommand};

use crate::document::Project;
use crate::io::paths;

/// Why the graphics device was lost, once it has been. wgpu's callback sets it, from any thread.
pub type DeviceLoss = Arc<OnceLock<String>>;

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
        self.device_loss.get().is_some()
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

    /// Shows the open file's name in the title bar, with a dot if it has unsaved edits.
    pub fn update_title(&mut self, ctx: &Context, project: &Project) {
        let mark = if project.is_edited() { " •" } else { "" };
        let title = format!("{}{mark} – Feelwright", paths::file_name(project.file()));
        if title != self.title {
            self.title.clone_from(&title);
            ctx.send_viewport_cmd(ViewportCommand::Title(title));
        }
    }
}
