//! Slow work that the designer waits for, such as opening a project. It runs in the background behind a modal.

use std::time::{Duration, Instant};

use eframe::egui::{self, Context, Frame, Key, Modal, Ui};

use crate::ui::theme;
use crate::util::{Job, Poll, Waker};

/// A task that takes less than this is over before its modal is shown.
const SHOWN_AFTER: Duration = Duration::from_millis(150);

pub struct ModalTask<Output> {
    title: String,
    started: Instant,
    job: Job<Output>,
}

/// How a task ended.
pub enum TaskEnd<Output> {
    Done(Output),
    Cancelled,
    Panicked,
}

impl<Output: Send + 'static> ModalTask<Output> {
    /// Starts `work`, which is given a function that says whether its result is still wanted.
    pub fn start(
        title: String,
        waker: &Waker,
        work: impl FnOnce(&dyn Fn() -> bool) -> Output + Send + 'static,
    ) -> Self {
        let job = Job::spawn(waker, move |progress| {
            let output = work(&|| !progress.is_cancelled());
            progress.publish(output);
        });
        Self {
            title,
            started: Instant::now(),
            job,
        }
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    /// Lets the work run on to its end, without its modal or its result.
    pub fn detach(self) {
        self.job.detach();
    }

    /// Shows the task's progress. Returns how it ended, once it has; drop the task then.
    pub fn show(&self, ctx: &Context) -> Option<TaskEnd<Output>> {
        ctx.request_repaint();
        match self.job.poll() {
            Poll::Ready(output) => return Some(TaskEnd::Done(output)),
            Poll::Finished => return Some(TaskEnd::Panicked),
            Poll::Pending => {}
        }
        if self.started.elapsed() < SHOWN_AFTER {
            return None;
        }

        let frame = Frame::popup(&ctx.global_style()).inner_margin(16);
        let modal = Modal::new(egui::Id::new("modal task")).frame(frame);
        let cancel_clicked = modal
            .show(ctx, |ui| ui.horizontal(|ui| self.progress_row(ui)).inner)
            .inner;
        let is_cancelled = cancel_clicked || ctx.input(|input| input.key_pressed(Key::Escape));
        is_cancelled.then_some(TaskEnd::Cancelled)
    }

    /// Returns whether Cancel was clicked.
    fn progress_row(&self, ui: &mut Ui) -> bool {
        ui.spinner();
        ui.label(theme::strong(&self.title));
        ui.label(theme::faint(format!("{} s", self.started.elapsed().as_secs())));
        ui.add_space(theme::ROW);
        ui.button("Cancel").clicked()
    }

    /// Waits for the task to end.
    #[cfg(test)]
    pub fn wait(&self) -> TaskEnd<Output> {
        self.job.wait().map_or(TaskEnd::Panicked, TaskEnd::Done)
    }
}
