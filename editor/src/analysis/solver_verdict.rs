//! Picks the cheapest solver setting that holds a scene, from its trials.

use super::Trial;

/// What a scene's trials come to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    /// No trial ends with a body that bears weight or a joint that is stretched.
    NothingToHold,
    /// This is the cheapest trial that holds.
    Cheapest(Trial),
    /// Every trial sinks too far, and this one sinks least.
    NothingHolds(Trial),
}

impl Verdict {
    /// Judges some trials and that of the scene's own counts. One holds if it sinks at most `max_sink` millimetres.
    pub fn of(trials: &[Trial], present: Trial, max_sink: f32) -> Self {
        let all = || trials.iter().copied().chain([present]);
        if all().all(|trial| trial.sink == 0.0) {
            return Self::NothingToHold;
        }

        // Timings are noisy. They only decide between trials of which neither has fewer of both counts.
        let holding = || all().filter(|trial| trial.sink <= max_sink);
        let has_leaner_rival = |trial: &Trial| {
            holding().any(|rival| {
                rival.substeps <= trial.substeps && rival.iterations <= trial.iterations && !rival.has_counts_of(trial)
            })
        };
        let cheapest = holding()
            .filter(|trial| !has_leaner_rival(trial))
            .min_by(|one, other| one.milliseconds.total_cmp(&other.milliseconds));

        match cheapest {
            Some(trial) => Self::Cheapest(trial),
            None => {
                let firmest = all().min_by(|one, other| one.sink.total_cmp(&other.sink));
                Self::NothingHolds(firmest.unwrap_or(present))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn trial(substeps: u32, iterations: u32, sink: f32, milliseconds: f32) -> Trial {
        Trial {
            substeps,
            iterations,
            sink,
            milliseconds,
        }
    }

    #[test]
    fn the_cheapest_that_holds_wins_and_a_lucky_timing_does_not() {
        let fallen = trial(1, 1, 900.0, 0.1);
        let many_iterations = trial(1, 20, 9.0, 0.9);
        let lean = trial(4, 1, 8.0, 0.4);
        let lucky = trial(4, 2, 7.0, 0.3);
        let trials = [fallen, many_iterations, lean, lucky];
        let between = trial(3, 1, 9.5, 0.35);

        assert_eq!(Verdict::of(&trials, fallen, 10.0), Verdict::Cheapest(lean));
        assert_eq!(Verdict::of(&trials, between, 10.0), Verdict::Cheapest(between));
        assert_eq!(Verdict::of(&trials, fallen, 5.0), Verdict::NothingHolds(lucky));
    }
}
