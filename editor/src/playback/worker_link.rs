//! The interface's end of the simulation's thread: it sends requests, and knows which the shown frame answers.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{Sender, channel};

use feelwright_runtime::{Event, Settings};

use super::RunInputs;
use super::playback_frame::PlaybackFrame;
use super::replayer::Replayer;
use super::worker::{Request, Worker};
use crate::util::{Job, Poll, Waker};

/// Requests are numbered from 1, and a frame says how many it answers.
pub struct WorkerLink {
    requests: Sender<Request>,
    job: Job<Box<PlaybackFrame>>,
    shown: Box<PlaybackFrame>,
    /// The sounds and the rumbles of the frames that have been shown, until they are taken.
    feedback: Vec<Event>,
    reached: Arc<AtomicU64>,
    /// The number of the last request.
    last_request: u64,
    /// The number of the last request that brought new settings.
    last_settings: u64,
    /// The number of the last request that moved the cursor.
    last_move: u64,
    /// The number of the last request that replaced the run.
    last_load: u64,
    waker: Waker,
}

impl WorkerLink {
    /// Starts the thread, on a run with no commands. The window is woken whenever there is a new frame.
    pub fn new(settings: &Settings, waker: &Waker) -> Self {
        let mut replayer = Replayer::new(settings, &[]);
        let shown = PlaybackFrame::new(&mut replayer);
        let reached = Arc::new(AtomicU64::new(0));
        let worker = Worker::new(replayer, reached.clone());

        let (requests, inbox) = channel();
        Self {
            requests,
            job: Job::spawn(waker, move |progress| worker.serve(&inbox, progress)),
            shown,
            feedback: Vec::new(),
            reached,
            last_request: 0,
            last_settings: 0,
            last_move: 0,
            last_load: 0,
            waker: waker.clone(),
        }
    }

    pub fn has_panicked(&self) -> bool {
        self.job.has_panicked()
    }

    /// Whether the thread has published a frame since it was started.
    pub fn has_answered(&self) -> bool {
        self.shown.answered > 0
    }

    /// Starts a new thread at tick 0 of a run. The last frame stays until that thread has answered a request.
    pub fn restart(&mut self, inputs: RunInputs) {
        // The world is made on the new thread, in case making it is what panics.
        let reached = self.reached.clone();
        let (requests, inbox) = channel();
        self.requests = requests;
        self.job = Job::spawn(&self.waker, move |progress| {
            Worker::new(Replayer::from_inputs(&inputs), reached).serve(&inbox, progress);
        });

        self.shown.answered = 0;
        self.last_request = 0;
        self.last_settings = 0;
        self.last_move = 0;
        self.last_load = 0;
    }

    /// Makes the thread panic, and waits until it has.
    #[cfg(test)]
    pub fn cause_panic(&mut self) {
        self.send(Request::Panic);
        self.job.join();
    }

    pub fn send(&mut self, request: Request) {
        let brings_settings = matches!(request, Request::Patch(_) | Request::Resimulate(_) | Request::Load(_));
        let moves_cursor = matches!(
            request,
            Request::Play(_) | Request::PlayToEnd | Request::Seek(_) | Request::StepTo(_)
        );
        let replaces_run = matches!(request, Request::Load(_));
        if self.requests.send(request).is_ok() {
            self.last_request += 1;
        }

        if brings_settings {
            self.last_settings = self.last_request;
        }
        if moves_cursor {
            self.last_move = self.last_request;
        }
        if replaces_run {
            self.last_load = self.last_request;
        }
    }

    /// Shows the next frame that has been published. Returns whether there was one.
    pub fn show_next(&mut self) -> bool {
        let Poll::Ready(frame) = self.job.poll() else {
            return false;
        };
        self.show(frame);
        true
    }

    /// Waits for the next frame, and shows it.
    #[cfg(test)]
    pub fn wait_for_next(&mut self) {
        let frame = self.job.wait().expect("the simulation's thread has ended");
        self.show(frame);
    }

    fn show(&mut self, mut frame: Box<PlaybackFrame>) {
        self.feedback.append(&mut frame.feedback);
        let previous = std::mem::replace(&mut self.shown, frame);
        _ = self.requests.send(Request::Recycle(previous));
    }

    pub fn shown(&self) -> &PlaybackFrame {
        &self.shown
    }

    pub fn take_feedback(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.feedback)
    }

    /// The tick that the thread has got to, which may be ahead of the shown frame.
    pub fn reached_tick(&self) -> u64 {
        self.reached.load(Ordering::Relaxed)
    }

    pub fn shows_every_request(&self) -> bool {
        self.shown.answered >= self.last_request
    }

    pub fn shows_last_settings(&self) -> bool {
        self.shown.answered >= self.last_settings
    }

    pub fn shows_last_move(&self) -> bool {
        self.shown.answered >= self.last_move
    }

    pub fn shows_last_load(&self) -> bool {
        self.shown.answered >= self.last_load
    }
}
