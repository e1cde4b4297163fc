//! Work on a background thread. The editor's own code starts a thread in no other way than as a [`Job`].

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::Duration;

/// Asks the window to draw another frame, from any thread.
#[derive(Clone)]
pub struct Waker(Arc<dyn Fn() + Send + Sync>);

impl Waker {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self(Arc::new(wake))
    }

    pub fn wake(&self) {
        (self.0)();
    }
}

/// A background thread that publishes any number of results. Dropping the job cancels it, without waiting.
pub struct Job<Output> {
    results: Receiver<Output>,
    is_cancelled: Arc<AtomicBool>,
    /// `None` once the thread has been joined.
    thread: Option<JoinHandle<()>>,
}

/// What a job has for its owner.
pub enum Poll<Output> {
    /// The oldest result that has not been taken yet.
    Ready(Output),
    /// There is no new result, and the work goes on.
    Pending,
    /// The work has ended, and every result has been taken.
    Finished,
}

/// The working thread's end of a [`Job`].
pub struct Progress<Output> {
    results: Sender<Output>,
    is_cancelled: Arc<AtomicBool>,
    waker: Waker,
}

struct WakeOnDrop(Waker);

impl Drop for WakeOnDrop {
    fn drop(&mut self) {
        self.0.wake();
    }
}

impl<Output: Send + 'static> Job<Output> {
    /// Starts `work` on a new thread. The window is woken for each result, and when the work ends.
    pub fn spawn(waker: &Waker, work: impl FnOnce(&Progress<Output>) + Send + 'static) -> Self {
        let (sender, results) = channel();
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let progress = Progress {
            results: sender,
            is_cancelled: is_cancelled.clone(),
            waker: waker.clone(),
        };

        let wake_at_end = WakeOnDrop(waker.clone());
        let thread = std::thread::spawn(move || {
            // Locals are dropped in reverse order, also in a panic. The channel therefore closes first, and the frame
            // that is woken sees the job as finished.
            let _wake_at_end = wake_at_end;
            let progress = progress;
            work(&progress);
        });

        Self {
            results,
            is_cancelled,
            thread: Some(thread),
        }
    }
}

impl<Output> Job<Output> {
    /// Takes the next result, without waiting.
    pub fn poll(&self) -> Poll<Output> {
        match self.results.try_recv() {
            Ok(result) => Poll::Ready(result),
            Err(TryRecvError::Empty) => Poll::Pending,
            Err(TryRecvError::Disconnected) => Poll::Finished,
        }
    }

    /// Waits for the next result. Returns `None` if the work ends without another.
    pub fn wait(&self) -> Option<Output> {
        self.results.recv().ok()
    }

    /// Asks the work to give up. Results that it still publishes can be taken as usual.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        if let Some(thread) = &self.thread {
            thread.thread().unpark();
        }
    }

    /// Lets the work run on to its end, with nobody to take its results.
    pub fn detach(mut self) {
        // Dropping the job then cancels a flag that the thread does not read.
        self.is_cancelled = Arc::default();
    }

    /// Cancels the work, and waits for its thread to end.
    pub fn join(&mut self) {
        self.cancel();
        if let Some(thread) = self.thread.take() {
            // A panic has already been printed by the thread itself.
            _ = thread.join();
        }
    }
}

impl<Output> Drop for Job<Output> {
    fn drop(&mut self) {
        self.cancel();
    }
}

impl<Output> Progress<Output> {
    /// Hands a result, which may be a partial one, to the job's owner.
    pub fn publish(&self, result: Output) {
        // The owner may have dropped the job, and then nobody wants the result.
        _ = self.results.send(result);
        self.waker.wake();
    }

    /// Whether the result is no longer wanted, so that long work should give up.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Ordering::Relaxed)
    }

    /// Sleeps for up to `duration`. Cancelling the job ends the sleep.
    pub fn sleep(&self, duration: Duration) {
        if !self.is_cancelled() {
            std::thread::park_timeout(duration);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_arrive_in_order_and_then_the_job_is_finished() {
        let job = Job::spawn(&Waker::new(|| {}), |progress| {
            progress.publish(1);
            progress.publish(2);
        });

        assert_eq!(job.wait(), Some(1));
        assert_eq!(job.wait(), Some(2));
        assert_eq!(job.wait(), None);
        assert!(matches!(job.poll(), Poll::Finished));
    }

    #[test]
    fn a_detached_job_is_not_cancelled() {
        let (go, wait_for_go) = channel();
        let (report, reports) = channel();
        let job = Job::<()>::spawn(&Waker::new(|| {}), move |progress| {
            wait_for_go.recv().unwrap();
            report.send(progress.is_cancelled()).unwrap();
        });

        job.detach();
        go.send(()).unwrap();

        assert_eq!(reports.recv(), Ok(false));
    }

    #[test]
    fn joining_ends_a_sleep_and_keeps_the_last_result() {
        let mut job = Job::spawn(&Waker::new(|| {}), |progress| {
            while !progress.is_cancelled() {
                progress.sleep(Duration::from_secs(3600));
            }
            progress.publish("cancelled");
        });

        job.join();

        assert_eq!(job.wait(), Some("cancelled"));
    }
}
