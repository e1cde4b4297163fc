//! Work that is done in the background, again whenever its input changes.

use std::sync::mpsc::{Receiver, TryRecvError, channel};

use eframe::egui;

/// Holds the latest result. One run goes at a time, and the next starts from the newest input.
pub struct Job<Input, Output> {
    asked: Option<Input>,
    running: Option<Receiver<Output>>,
    result: Option<Output>,
}

impl<Input, Output> Default for Job<Input, Output> {
    fn default() -> Self {
        Self { asked: None, running: None, result: None }
    }
}

impl<Input: Clone + PartialEq + Send + 'static, Output: Send + 'static> Job<Input, Output> {
    /// The latest result, which may be for an earlier input.
    pub fn get(&mut self, context: &egui::Context, input: &Input, work: fn(&Input) -> Output) -> Option<&Output> {
        match self.running.as_ref().map(Receiver::try_recv) {
            Some(Ok(result)) => (self.result, self.running) = (Some(result), None),
            Some(Err(TryRecvError::Disconnected)) => (self.result, self.running) = (None, None),
            _ => {}
        }
        if self.running.is_none() && self.asked.as_ref() != Some(input) {
            let ((sender, receiver), context, input) = (channel(), context.clone(), input.clone());
            (self.asked, self.running) = (Some(input.clone()), Some(receiver));
            std::thread::spawn(move || {
                _ = sender.send(work(&input));
                context.request_repaint();
            });
        }
        self.result.as_ref()
    }

    /// Waits for the run that is under way.
    #[cfg(test)]
    pub fn settle(&mut self) {
        if let Some(running) = self.running.take() {
            self.result = running.recv().ok();
        }
    }
}
