//! Work that is done in the background, again whenever its input changes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};

use eframe::egui;

/// Holds the latest result. One run goes at a time, and the next starts from the newest input.
pub struct Job<Input, Output> {
    asked: Option<Input>,
    running: Option<Running<Output>>,
    result: Option<Output>,
}

struct Running<Output> {
    results: Receiver<Output>,
    stale: Arc<AtomicBool>,
}

impl<Output> Drop for Running<Output> {
    fn drop(&mut self) {
        self.stale.store(true, Ordering::Relaxed);
    }
}

/// A run's line back to the interface.
pub struct Progress<Output> {
    results: Sender<Output>,
    stale: Arc<AtomicBool>,
    context: egui::Context,
}

impl<Output> Progress<Output> {
    /// Shows a result, which may be a part of the whole.
    pub fn publish(&self, result: Output) {
        _ = self.results.send(result);
        self.context.request_repaint();
    }

    /// Whether its input has changed since, so that a long run should give up.
    pub fn is_stale(&self) -> bool {
        self.stale.load(Ordering::Relaxed)
    }
}

impl<Input, Output> Default for Job<Input, Output> {
    fn default() -> Self {
        Self {
            asked: None,
            running: None,
            result: None,
        }
    }
}

impl<Input: Clone + PartialEq + Send + 'static, Output: Send + 'static> Job<Input, Output> {
    /// The latest result, which may be for an earlier input.
    pub fn get(
        &mut self,
        context: &egui::Context,
        input: &Input,
        work: fn(&Input, &Progress<Output>),
    ) -> Option<&Output> {
        while let Some(received) = self.running.as_ref().map(|running| running.results.try_recv()) {
            match received {
                Ok(result) => self.result = Some(result),
                Err(TryRecvError::Disconnected) => self.running = None,
                Err(TryRecvError::Empty) => break,
            }
        }
        match &self.running {
            None if self.asked.as_ref() != Some(input) => self.start(context.clone(), input.clone(), work),
            Some(running) if self.asked.as_ref() != Some(input) => {
                running.stale.store(true, Ordering::Relaxed);
                self.asked = None;
            }
            _ => {}
        }
        self.result.as_ref()
    }

    pub fn result(&self) -> Option<&Output> {
        self.result.as_ref()
    }

    fn start(&mut self, context: egui::Context, input: Input, work: fn(&Input, &Progress<Output>)) {
        let ((sender, results), stale) = (channel(), Arc::<AtomicBool>::default());
        (self.asked, self.running) = (
            Some(input.clone()),
            Some(Running {
                results,
                stale: stale.clone(),
            }),
        );
        std::thread::spawn(move || {
            work(
                &input,
                &Progress {
                    results: sender,
                    stale,
                    context: context.clone(),
                },
            );
            context.request_repaint();
        });
    }

    /// Waits for the run that is under way.
    #[cfg(test)]
    pub fn settle(&mut self) {
        self.result = self
            .running
            .take()
            .and_then(|running| running.results.iter().last())
            .or(self.result.take());
    }
}

/// The results of the same work for the run and, if its input is another, for the ghost.
pub fn beside<'a, Input: Clone + PartialEq + Send + 'static, Output: Send + 'static>(
    [own, ghost]: &'a mut [Job<Input, Output>; 2],
    context: &egui::Context,
    (input, other): (Input, Option<Input>),
    work: fn(&Input, &Progress<Output>),
) -> Option<(&'a Output, Option<&'a Output>)> {
    let ghost = other
        .filter(|it| *it != input)
        .and_then(|it| ghost.get(context, &it, work));
    Some((own.get(context, &input, work)?, ghost))
}
