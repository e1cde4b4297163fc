//! A background computation that runs again whenever its input changes.

use super::{Job, Poll, Progress, Waker};

/// Holds the latest result of a computation. One run goes at a time, and the next starts from the newest input.
pub struct CachedJob<Input, Output> {
    /// The input of the latest run, unless that run was cancelled.
    input: Option<Input>,
    running: Option<Job<Output>>,
    result: Option<Output>,
    /// Whether the last run to end panicked.
    has_panicked: bool,
}

impl<Input, Output> Default for CachedJob<Input, Output> {
    fn default() -> Self {
        Self {
            input: None,
            running: None,
            result: None,
            has_panicked: false,
        }
    }
}

impl<Input: Clone + PartialEq + Send + 'static, Output: Send + 'static> CachedJob<Input, Output> {
    /// Sees that `work` runs on `input`. Returns the latest result, which may be for an earlier input.
    pub fn get(&mut self, waker: &Waker, input: &Input, work: fn(&Input, &Progress<Output>)) -> Option<&Output> {
        self.collect_results();

        if self.input.as_ref() != Some(input) {
            if let Some(job) = &self.running {
                // The next run starts once this one has given up, so a dragged slider never piles up threads.
                job.cancel();
                self.input = None;
            } else {
                let input = input.clone();
                self.input = Some(input.clone());
                self.running = Some(Job::spawn(waker, move |progress| work(&input, progress)));
            }
        }

        self.result.as_ref()
    }

    /// The latest result, without starting anything.
    pub fn result(&self) -> Option<&Output> {
        self.result.as_ref()
    }

    fn collect_results(&mut self) {
        while let Some(job) = &self.running {
            match job.poll() {
                Poll::Ready(result) => self.result = Some(result),
                Poll::Finished => self.end_run(),
                Poll::Pending => break,
            }
        }
    }

    /// A run that panicked leaves no result, since an earlier one would pass for its own. It is tried once more.
    fn end_run(&mut self) {
        let has_panicked = self.running.take().is_some_and(|job| job.has_panicked());
        if has_panicked {
            self.result = None;
            if !self.has_panicked {
                self.input = None;
            }
        }
        self.has_panicked = has_panicked;
    }

    /// Waits for the run that is under way.
    #[cfg(test)]
    pub fn settle(&mut self) {
        if let Some(job) = &self.running {
            while let Some(result) = job.wait() {
                self.result = Some(result);
            }
            self.end_run();
        }
    }
}

/// Runs the same work for the run and, if its input differs, for the ghost. Returns both results, the run's first.
pub fn results_with_ghost<'a, Input: Clone + PartialEq + Send + 'static, Output: Send + 'static>(
    [job, ghost_job]: &'a mut [CachedJob<Input, Output>; 2],
    waker: &Waker,
    input: Input,
    ghost_input: Option<Input>,
    work: fn(&Input, &Progress<Output>),
) -> Option<(&'a Output, Option<&'a Output>)> {
    let ghost_result = match ghost_input {
        Some(ghost_input) if ghost_input != input => ghost_job.get(waker, &ghost_input, work),
        Some(_) | None => None,
    };
    let result = job.get(waker, &input, work)?;
    Some((result, ghost_result))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_that_panics_is_reported_and_tried_once_more() {
        let waker = Waker::new(|| {});
        let mut job = CachedJob::default();
        let mut run = |divisor: u32| {
            job.get(&waker, &divisor, |divisor, progress| progress.publish(6 / divisor));
            job.settle();
            (job.result().copied(), waker.take_panic())
        };
        let panic = Some("attempt to divide by zero".to_owned());

        assert_eq!(run(2), (Some(3), None));
        assert_eq!(run(0), (None, panic.clone()));
        assert_eq!(run(0), (None, panic));
        assert_eq!(run(0), (None, None));
        assert_eq!(run(3), (Some(2), None));
    }
}
