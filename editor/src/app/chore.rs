//! Work that the designer waits for, done away from the interface's thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use eframe::egui::{self, Frame, Modal};

use super::App;
use crate::theme;

/// One that takes less is over before it is shown.
const NOTICEABLE: Duration = Duration::from_millis(150);

/// What to do with the result.
pub type Then = Box<dyn FnOnce(&mut App) + Send>;

pub struct Chore {
    title: String,
    began: Instant,
    is_wanted: Arc<AtomicBool>,
    thread: JoinHandle<Then>,
}

impl App {
    /// `work` may ask whether it is still wanted.
    pub(super) fn begin(&mut self, title: String, work: impl FnOnce(&dyn Fn() -> bool) -> Then + Send + 'static) {
        let is_wanted = Arc::new(AtomicBool::new(true));
        let flag = is_wanted.clone();
        let thread = std::thread::spawn(move || work(&|| flag.load(Ordering::Relaxed)));
        self.chore = Some(Chore {
            title,
            began: Instant::now(),
            is_wanted,
            thread,
        });
    }

    /// Waits for the chore, if there is one.
    pub fn finish_chore(&mut self) {
        match self.chore.take().map(|it| it.thread.join()) {
            Some(Ok(then)) => then(self),
            Some(Err(_)) => self.fail(
                "That could not be done",
                &"It stopped on a fault in Feelwright. Nothing was changed.",
            ),
            None => {}
        }
    }

    pub(super) fn show_chore(&mut self) {
        let Some(chore) = &self.chore else { return };
        self.context.request_repaint();
        if chore.thread.is_finished() {
            return self.finish_chore();
        }
        if chore.began.elapsed() < NOTICEABLE {
            return;
        }
        let modal = Modal::new(egui::Id::new("chore"))
            .frame(Frame::popup(&self.context.global_style()).inner_margin(16))
            .show(&self.context, |ui| {
                ui.horizontal(|ui| {
                    ui.spinner();
                    ui.label(theme::strong(&chore.title));
                    ui.label(theme::faint(format!("{} s", chore.began.elapsed().as_secs())));
                    ui.add_space(theme::ROW);
                    ui.button("Cancel").clicked()
                })
            });
        if modal.inner.inner || self.context.input(|input| input.key_pressed(egui::Key::Escape)) {
            chore.is_wanted.store(false, Ordering::Relaxed);
            (self.status, self.chore) = (format!("Cancelled: {}", chore.title), None);
        }
    }
}
