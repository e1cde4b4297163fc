//! Measuring the one metric that a target is about, and checking the target.

use std::collections::BTreeSet;

use feelwright_params::Finding;
use feelwright_runtime::{Scene, Settings, Target};

use super::metric::SubjectKind;
use super::{Meter, Metric, MetricId};
use crate::analysis::{leniency, reach};
use crate::playback::{EventLog, RunInputs};

/// A metric of one event is looked for once in this many ticks, so that the run can stop soon after the event.
const POLL_INTERVAL: u64 = 16;

/// A metric's value, and the words that say which occurrences it comes from.
pub struct Measured {
    pub value: f32,
    pub provenance: String,
}

impl From<f32> for Measured {
    fn from(value: f32) -> Self {
        Self {
            value,
            provenance: String::new(),
        }
    }
}

/// The run that a target is measured on: its take, or else the scene left to itself.
pub fn inputs_for(target: &Target, settings: &Settings) -> RunInputs {
    match settings.scene().takes.get(&target.take) {
        Some(take) => RunInputs::new(settings, take),
        None => RunInputs::idle(settings, target.duration),
    }
}

/// One metric of a run, or why it has no value, as the end of a sentence. It gives up when `is_wanted` returns false.
pub fn measure(inputs: &RunInputs, metric_id: &MetricId, is_wanted: &dyn Fn() -> bool) -> Result<f32, String> {
    measure_in_detail(inputs, metric_id, is_wanted).map(|measured| measured.value)
}

fn measure_in_detail(
    inputs: &RunInputs,
    metric_id: &MetricId,
    is_wanted: &dyn Fn() -> bool,
) -> Result<Measured, String> {
    let metric = metric_id.metric;
    if let (Metric::Leniency, Some(name)) = (metric, &metric_id.state) {
        return leniency::measure(inputs, name, is_wanted).map(Measured::from);
    }
    if let Metric::Move(of_move) = metric
        && of_move.is_reach()
    {
        let reach = reach::measure_one(&inputs.settings, &metric_id.subject, of_move, is_wanted);
        return reach.map(Measured::from).ok_or_else(|| metric.absence().to_owned());
    }

    let may_stop_early = metric_id.summary.is_none() && !metric.needs_whole_run();
    let has_presses = metric.subject_kind() == SubjectKind::Character;
    let mut meter = Meter::for_subject(&metric_id.subject);
    let mut event_log = EventLog::default();
    let mut first_value = None;
    let mut has_ended = false;

    inputs.play(|world| {
        meter.observe(world, inputs.take());
        if has_presses {
            event_log.record(world);
        }
        if may_stop_early && world.tick().is_multiple_of(POLL_INTERVAL) {
            first_value = meter.first_value(metric_id);
        }
        has_ended = world.tick() == u64::from(inputs.take().end);
        first_value.is_none() && is_wanted()
    });

    if let Some(value) = first_value {
        return Ok(value.into());
    }
    if !has_ended {
        return Err("it was not measured to the end".to_owned());
    }
    let measurements = meter.finish(inputs, &event_log);
    Ok(Measured {
        value: measurements.value(metric_id)?,
        provenance: measurements.provenance(metric_id),
    })
}

/// The tick rates at which a scene's targets must hold: its own first, and then the others in rising order.
pub fn tick_rates(scene: &Scene) -> Vec<u32> {
    let others: BTreeSet<_> = scene
        .tuning
        .tick_rates
        .iter()
        .filter(|rate| **rate != scene.tick_rate)
        .collect();
    [&scene.tick_rate].into_iter().chain(others).copied().collect()
}

/// The same settings at a tick rate, or why they cannot run at it.
pub fn at_tick_rate(settings: &Settings, tick_rate: u32) -> Result<Settings, String> {
    if tick_rate == settings.scene().tick_rate {
        return Ok(settings.clone());
    }
    let mut scene = settings.scene().clone();
    scene.tick_rate = tick_rate;
    let first_message = |findings: Vec<Finding>| findings.first().map(Finding::to_string).unwrap_or_default();
    settings.loader().build(&scene).map_err(first_message)
}

/// A target's metric at a tick rate. A figure in ticks is given in the settings' own, so that one target fits every rate.
pub fn measure_at_rate(
    target: &Target,
    metric_id: &MetricId,
    settings: &Settings,
    tick_rate: u32,
    is_wanted: &dyn Fn() -> bool,
) -> Result<f32, String> {
    measure_at_rate_in_detail(target, metric_id, settings, tick_rate, is_wanted).map(|measured| measured.value)
}

/// The same, with the occurrences that the value comes from.
pub fn measure_at_rate_in_detail(
    target: &Target,
    metric_id: &MetricId,
    settings: &Settings,
    tick_rate: u32,
    is_wanted: &dyn Fn() -> bool,
) -> Result<Measured, String> {
    let inputs = inputs_for(target, &at_tick_rate(settings, tick_rate)?);
    let mut measured = measure_in_detail(&inputs, metric_id, is_wanted)?;
    if metric_id.unit() == "ticks" {
        measured.value = measured.value * settings.scene().tick_rate as f32 / tick_rate as f32;
    }
    Ok(measured)
}

/// Measures a target at each of its scene's tick rates. If it is met at all of them, returns its value at the scene's own.
pub fn check_target(target: &Target, settings: &Settings, is_wanted: &dyn Fn() -> bool) -> Result<f32, String> {
    let metric_id = MetricId::of(target, settings)?;
    let own_rate = settings.scene().tick_rate;

    let mut values = Vec::new();
    for tick_rate in tick_rates(settings.scene()) {
        let outcome = match measure_at_rate_in_detail(target, &metric_id, settings, tick_rate, is_wanted) {
            Ok(Measured { value, .. }) if target.is_met_by(value) => {
                values.push(value);
                continue;
            }
            Ok(Measured { value, provenance }) => format!("is {}{provenance}", metric_id.written(value)),
            Err(absence) => absence,
        };
        let at_rate = if tick_rate == own_rate {
            String::new()
        } else {
            format!(" at {tick_rate} Hz")
        };
        let goal = metric_id.goal(target);
        return Err(format!("`{}` should be {goal}, but{at_rate} {outcome}", target.metric));
    }
    Ok(values[0])
}
