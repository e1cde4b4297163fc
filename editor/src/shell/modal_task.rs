//! Slow work that the designer waits for, such as opening a project. It runs in the background behind a modal.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use eframe::egui::{self, Context, Frame, Key, Modal, ProgressBar, Ui};

use crate::io::paths;
use crate::ui::theme;
use crate::util::{Job, Poll, Waker};

/// A task that takes less than this is over before its modal is shown.
const SHOWN_AFTER: Duration = Duration::from_millis(150);

const BAR_WIDTH: f32 = 360.0;

pub struct ModalTask<Output> {
    title: String,
    started: Instant,
    job: Job<Output>,
    stage: SharedStage,
}

/// How far a task has got.
#[derive(Clone)]
struct Stage {
    /// The name of the file that is being worked on.
    file: String,
    /// The share of the whole task that is done.
    share: f32,
}

/// Each change is one assignment, so a panic cannot leave it half made. It is `None` until the work reports.
type SharedStage = Arc<Mutex<Option<Stage>>>;

/// The working thread's end of a [`ModalTask`].
pub struct TaskMonitor<'a> {
    is_cancelled: &'a dyn Fn() -> bool,
    stage: SharedStage,
}

impl TaskMonitor<'_> {
    /// Whether the task's result is still wanted.
    pub fn is_wanted(&self) -> bool {
        !(self.is_cancelled)()
    }

    /// Shows the share of the task that is done, and says whether to go on.
    pub fn report(&self, file: &Path, share: f32) -> ControlFlow<()> {
        let file = paths::file_name(file);
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = Some(Stage { file, share });
        if self.is_wanted() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    }
}

/// How a task ended.
pub enum TaskEnd<Output> {
    Done(Output),
    Cancelled,
    Panicked,
}

impl<Output: Send + 'static> ModalTask<Output> {
    /// Starts `work` on a thread of its own.
    pub fn start(title: String, waker: &Waker, work: impl FnOnce(&TaskMonitor) -> Output + Send + 'static) -> Self {
        let stage = SharedStage::default();
        let reported_stage = stage.clone();
        let job = Job::spawn(waker, move |progress| {
            let output = work(&TaskMonitor {
                is_cancelled: &|| progress.is_cancelled(),
                stage: reported_stage,
            });
            progress.publish(output);
        });
        Self {
            title,
            started: Instant::now(),
            job,
            stage,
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
        let contents = |ui: &mut Ui| {
            let cancel_clicked = ui.horizontal(|ui| self.progress_row(ui)).inner;
            self.progress_bar(ui);
            cancel_clicked
        };
        let cancel_clicked = modal.show(ctx, contents).inner;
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

    /// Shows nothing for work that does not report its progress.
    fn progress_bar(&self, ui: &mut Ui) {
        let stage = self.stage.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if let Some(Stage { file, share }) = stage {
            ui.add_space(theme::GAP);
            ui.add(
                ProgressBar::new(share)
                    .desired_width(BAR_WIDTH)
                    .desired_height(theme::GAP),
            );
            ui.label(theme::faint(format!("{:.0}%, {file}", share * 100.0)));
        }
    }

    /// Waits for the task to end.
    #[cfg(test)]
    pub fn wait(&self) -> TaskEnd<Output> {
        self.job.wait().map_or(TaskEnd::Panicked, TaskEnd::Done)
    }
}
