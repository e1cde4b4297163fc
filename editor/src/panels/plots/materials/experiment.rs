//! Running one experiment on a pair of materials in the background: for the run, for its ghost, and in Rapier.

use crate::analysis::{Engine, MaterialPair};
use crate::panels::plots::chart::{RunAndGhost, Series, SeriesStyle};
use crate::ui::theme;
use crate::util::{CachedJob, Progress, Waker, results_with_ghost};

pub struct Experiment<Output> {
    /// The job for the run's materials, then the one for the ghost's.
    jobs: [CachedJob<MaterialPair, Output>; 2],
    rapier_job: CachedJob<MaterialPair, Output>,
}

/// What an experiment is to be run on.
pub struct ExperimentInput {
    pub pair: MaterialPair,
    /// The same two materials, as the ghost has them.
    pub ghost_pair: Option<MaterialPair>,
    pub compares_rapier: bool,
}

/// The latest results of an experiment.
pub struct Results<'a, Output> {
    /// The results in our own engine.
    pub measured: RunAndGhost<&'a Output>,
    pub rapier: Option<&'a Output>,
}

impl<Output> Default for Experiment<Output> {
    fn default() -> Self {
        Self {
            jobs: Default::default(),
            rapier_job: CachedJob::default(),
        }
    }
}

impl<Output: Send + 'static> Experiment<Output> {
    /// Keeps the results up to date with the input. There are none until the run's pair has been measured once.
    pub fn results(
        &mut self,
        waker: &Waker,
        input: &ExperimentInput,
        measure: fn(&MaterialPair, &Progress<Output>),
    ) -> Option<Results<'_, Output>> {
        let pair = input.pair.clone();
        let (run, ghost) = results_with_ghost(&mut self.jobs, waker, pair, input.ghost_pair.clone(), measure)?;

        let rapier = if input.compares_rapier {
            let rapier_pair = MaterialPair {
                engine: Engine::Rapier,
                ..input.pair.clone()
            };
            self.rapier_job.get(waker, &rapier_pair, measure)
        } else {
            None
        };

        Some(Results {
            measured: RunAndGhost { run, ghost },
            rapier,
        })
    }

    /// Waits for the jobs that are under way.
    #[cfg(test)]
    pub fn settle(&mut self) {
        for job in &mut self.jobs {
            job.settle();
        }
        self.rapier_job.settle();
    }
}

impl<Output> Results<'_, Output> {
    /// One curve of our own engine's results, with the ghost's.
    pub fn measured_series(&self, style: SeriesStyle, points_of: impl Fn(&Output) -> Vec<[f64; 2]>) -> Series {
        Series::compared("Measured", theme::colors().series[2], style, self.measured, points_of)
    }

    /// One curve of Rapier's results, if there are any.
    pub fn rapier_series(&self, points_of: impl Fn(&Output) -> Vec<[f64; 2]>) -> Option<Series> {
        let points = points_of(self.rapier?);
        Some(Series::new(
            "Rapier",
            theme::colors().series[3],
            SeriesStyle::Line,
            points,
        ))
    }
}

/// The curve that theory predicts, for the measured ones to be held against.
pub fn ideal_series(points: impl IntoIterator<Item = [f64; 2]>) -> Series {
    Series::new("Ideal", theme::colors().faint, SeriesStyle::Dashes, points)
}
