//! Solving for several parameters or several targets together.
//!
//! The method is Gauss-Newton with bounds. Each round measures how every error changes with every parameter, by finite
//! differences. It then finds a short step that meets the aims of that linear model, by projecting onto each aim in turn
//! (Kaczmarz's method), and tries shares of that step. Where the metrics are flat or have no value, it scans each
//! parameter's range instead. Parameters are counted in shares of their usual ranges, so that none outweighs another.

use super::{Candidate, Search, SolveProblem};

// The constants below trade the number of runs against the chance of missing an answer. None is derived.

pub(super) const CANDIDATES_PER_PARAM: usize = 50;

/// The first difference is wide, since a metric in ticks moves in steps. It narrows to the least as the search closes in.
const FIRST_DIFFERENCE: f32 = 0.1;
const MIN_DIFFERENCE: f32 = 2e-3;

/// No step is longer than this along any parameter, unless the parameter is already far beyond its usual range.
const MAX_STEP: f32 = 0.5;

/// The shares of a step that are tried, until one is better.
const STEP_SHARES: [f32; 4] = [1.0, 0.5, 2.0, 0.2];

const PROJECTION_SWEEPS: usize = 200;

/// A scan tries each parameter at this many steps across its usual range.
const SCAN_STEPS: u8 = 6;

/// It goes on to these shares of the usual range, which lie outside it, as far as the bounds allow.
const OUTER_SCAN_SHARES: [f32; 5] = [-3.0, -1.0, 2.0, 4.0, 10.0];

/// How each aim's error changes with each parameter, per share of its usual range.
type Jacobian = Vec<Vec<f32>>;

pub(super) fn run(search: &mut Search) -> Option<()> {
    let problem = search.problem;
    let start: Vec<_> = problem.params.iter().map(|param| param.start()).collect();
    let mut current = search.try_values(&start)?;
    let mut difference = FIRST_DIFFERENCE;
    let mut has_scanned = false;

    while cost(problem, &current) > (0, 0.0) {
        let mut better = None;
        if let Some(errors) = errors(problem, &current) {
            let jacobian = measure_slopes(search, &current, &errors, difference)?;
            let step = model_step(problem, &current, &errors, &jacobian);
            better = try_step(search, &current, &step)?;
            if better.is_some() {
                let length = step.iter().fold(0.0, |longest: f32, share| longest.max(share.abs()));
                difference = length.clamp(MIN_DIFFERENCE, FIRST_DIFFERENCE);
            }
        }
        if better.is_none() && !has_scanned {
            better = scan(search, &current)?;
            has_scanned = better.is_none();
        }

        match better {
            Some(better) => current = better,
            None if difference > MIN_DIFFERENCE => difference = (difference / 4.0).max(MIN_DIFFERENCE),
            None => break,
        }
    }
    Some(())
}

/// How many metrics have no value, and then how far the others fall short of their aims.
fn cost(problem: &SolveProblem, candidate: &Candidate) -> (usize, f32) {
    let miss = problem.miss(candidate);
    (miss.unmeasured, miss.shortfall)
}

fn errors(problem: &SolveProblem, candidate: &Candidate) -> Option<Vec<f32>> {
    let pairs = problem.aims.iter().zip(&candidate.readings);
    pairs
        .map(|(aim, reading)| Some(aim.error(reading.as_ref().ok()?)))
        .collect()
}

/// Moves each parameter by itself: upwards, or else downwards if that is out of bounds, changes nothing or loses a metric.
fn measure_slopes(search: &mut Search, at: &Candidate, errors_at: &[f32], difference: f32) -> Option<Jacobian> {
    let problem = search.problem;
    let mut jacobian = vec![vec![0.0; problem.params.len()]; problem.aims.len()];
    for (column, param) in problem.params.iter().enumerate() {
        for way in [1.0, -1.0] {
            let mut values = at.values.clone();
            values[column] = param.nudged(at.values[column], way * difference);
            let moved = (values[column] - at.values[column]) / param.usual_width();
            if values == at.values {
                continue;
            }

            let Some(errors) = errors(problem, &search.try_values(&values)?).filter(|errors| errors != errors_at)
            else {
                continue;
            };
            for (row, slopes) in jacobian.iter_mut().enumerate() {
                slopes[column] = (errors[row] - errors_at[row]) / moved;
            }
            break;
        }
    }
    Some(jacobian)
}

/// A short step that meets every aim of the linear model within the bounds, or else a compromise between them.
fn model_step(problem: &SolveProblem, at: &Candidate, errors: &[f32], jacobian: &Jacobian) -> Vec<f32> {
    let mut step = vec![0.0; problem.params.len()];
    for sweep in 0..PROJECTION_SWEEPS {
        // Aims that conflict would pull the step back and forth for ever, so the later sweeps pull less and less.
        let relaxation = (2.0 * (1.0 - sweep as f32 / PROJECTION_SWEEPS as f32)).min(1.0);

        for ((aim, error), slopes) in problem.aims.iter().zip(errors).zip(jacobian) {
            let predicted = error
                + slopes
                    .iter()
                    .zip(&step)
                    .map(|(slope, share)| slope * share)
                    .sum::<f32>();
            let squared_length: f32 = slopes.iter().map(|slope| slope * slope).sum();

            // A limit is aimed past by half its slack, and left alone once it is kept.
            let past = if aim.is_limit() {
                aim.slack / 2.0 * predicted.signum()
            } else {
                0.0
            };
            if squared_length == 0.0 || (aim.is_limit() && !aim.falls_short(predicted)) {
                continue;
            }
            for (index, param) in problem.params.iter().enumerate() {
                let wanted = step[index] - relaxation * (predicted + past) * slopes[index] / squared_length;
                let room = |bound: f32| (bound - at.values[index]) / param.usual_width();
                let [least, most] = [*param.bounds.start(), *param.bounds.end()].map(room);
                let longest = MAX_STEP * room(*param.usual_range().start()).abs().max(1.0);
                step[index] = wanted.max(least.max(-longest)).min(most.min(longest));
            }
        }
    }
    step
}

/// The first share of a step that is better than where it starts. The outer `None` is for a search that must end.
fn try_step(search: &mut Search, from: &Candidate, step: &[f32]) -> Option<Option<Candidate>> {
    let problem = search.problem;
    for share in STEP_SHARES {
        let mut values = from.values.clone();
        for ((value, param), length) in values.iter_mut().zip(&problem.params).zip(step) {
            if *length != 0.0 && param.usual_width() > 0.0 {
                *value = param.nearest_legal(*value + share * length * param.usual_width());
            }
        }
        if values == from.values {
            continue;
        }
        let candidate = search.try_values(&values)?;
        if cost(problem, &candidate) < cost(problem, from) {
            return Some(Some(candidate));
        }
    }
    Some(None)
}

/// Tries each parameter by itself across its usual range and beyond, nearest values first, until one is better.
fn scan(search: &mut Search, from: &Candidate) -> Option<Option<Candidate>> {
    let problem = search.problem;
    let mut moves = Vec::new();
    for (index, param) in problem.params.iter().enumerate() {
        let inner_shares = (0..=SCAN_STEPS).map(|step| f32::from(step) / f32::from(SCAN_STEPS));
        for share in inner_shares.chain(OUTER_SCAN_SHARES) {
            let value = param.nearest_legal(param.usual_range().start() + param.usual_width() * share);
            let distance = (value - from.values[index]).abs() / param.usual_width();
            moves.extend((distance > 0.0).then_some((distance, index, value)));
        }
    }
    moves.sort_by(|(one, ..), (other, ..)| one.total_cmp(other));
    moves.dedup();

    for (_, index, value) in moves {
        let mut values = from.values.clone();
        values[index] = value;
        let candidate = search.try_values(&values)?;
        if cost(problem, &candidate) < cost(problem, from) {
            return Some(Some(candidate));
        }
    }
    Some(None)
}
