//! Work on a background thread. The editor's own code starts a thread in no other way than as a [`Job`].

use std::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, TryRecvError, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::JoinHandle;
use std::time::Duration;

/// Asks the window to draw another frame, from any thread. It also carries a job's panic to the window.
#[derive(Clone)]
pub struct Waker {
    wake: Arc<dyn Fn() + Send + Sync>,
    /// The message of the latest panic in a job, until it is taken.
    panic: Arc<Mutex<Option<String>>>,
}

impl Waker {
    pub fn new(wake: impl Fn() + Send + Sync + 'static) -> Self {
        Self {
            wake: Arc::new(wake),
            panic: Arc::default(),
        }
    }

    pub fn wake(&self) {
        (self.wake)();
    }

    /// The message of the latest panic in a job, if there has been one since this was last asked.
    pub fn take_panic(&self) -> Option<String> {
        self.lock_panic().take()
    }

    fn lock_panic(&self) -> MutexGuard<'_, Option<String>> {
        // Each change is one assignment, so a panic cannot leave it half made.
        self.panic.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A background thread that publishes any number of results. Dropping the job cancels it, without waiting.
pub struct Job<Output> {
    results: Receiver<Output>,
    is_cancelled: Arc<AtomicBool>,
    has_panicked: Arc<AtomicBool>,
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

        let has_panicked = Arc::new(AtomicBool::new(false));
        let panic_flag = has_panicked.clone();
        let waker = waker.clone();
        let thread = std::thread::spawn(move || {
            if let Err(payload) = catch_unwind(AssertUnwindSafe(|| work(&progress))) {
                *waker.lock_panic() = Some(panic_message(&*payload).to_owned());
                panic_flag.store(true, Ordering::Release);
            }

            // The channel closes first, so that the frame that is woken sees the job as finished.
            drop(progress);
            waker.wake();
        });

        Self {
            results,
            is_cancelled,
            has_panicked,
            thread: Some(thread),
        }
    }
}

fn panic_message(payload: &(dyn Any + Send)) -> &str {
    let literal = payload.downcast_ref::<&str>().copied();
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    literal.or(formatted).unwrap_or("it gave no message")
}

impl<Output> Job<Output> {
    /// Whether the work has ended in a panic.
    pub fn has_panicked(&self) -> bool {
        self.has_panicked.load(Ordering::Acquire)
    }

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
            // The thread catches its own panics.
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
