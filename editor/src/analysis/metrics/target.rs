//! Measuring the one metric that a target is about, and checking the target.

use std::collections::BTreeSet;

use feelwright_params::{Finding, ParamPath};
use feelwright_runtime::{Scene, Settings, Target};

use super::{Meter, Metric, MetricId};
use crate::analysis::{leniency, reach};
use crate::document::key;
use crate::playback::RunInputs;

/// A metric of one event is looked for once in this many ticks, so that the run can stop soon after the event.
const POLL_INTERVAL: u64 = 16;

/// Why a target is not met.
#[derive(Clone)]
pub struct MissedTarget {
    /// The target's field that is at fault. The path is empty if the target is well formed, and simply missed.
    pub field: ParamPath,
    pub cause: String,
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
    let absence = || metric_id.metric.absence().to_owned();
    if let (Metric::Leniency, Some(name)) = (metric_id.metric, &metric_id.state) {
        return leniency::measure(inputs, name, is_wanted);
    }
    if let Metric::Move(metric) = metric_id.metric
        && metric.is_reach()
    {
        return reach::measure_one(&inputs.settings, &metric_id.subject, metric, is_wanted).ok_or_else(absence);
    }

    let mut meter = Meter::for_subject(&metric_id.subject);
    let mut value = None;

    inputs.play(|world| {
        meter.observe(world, inputs.take());

        let tick = world.tick();
        let may_be_known = !metric_id.metric.needs_whole_run() && tick.is_multiple_of(POLL_INTERVAL);
        if may_be_known || tick == u64::from(inputs.take().end) {
            let reading = meter
                .readings(tick)
                .into_iter()
                .find(|reading| reading.metric_id == *metric_id);
            value = reading.map(|reading| reading.value);
        }
        value.is_none() && is_wanted()
    });
    value.ok_or_else(absence)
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
    let value = measure(
        &inputs_for(target, &at_tick_rate(settings, tick_rate)?),
        metric_id,
        is_wanted,
    )?;
    if metric_id.metric.unit() == "ticks" {
        Ok(value * settings.scene().tick_rate as f32 / tick_rate as f32)
    } else {
        Ok(value)
    }
}

/// Measures a target at each of its scene's tick rates. If it is met at all of them, returns its value at the scene's own.
pub fn check_target(target: &Target, settings: &Settings, is_wanted: &dyn Fn() -> bool) -> Result<f32, MissedTarget> {
    let metric_id = MetricId::of(target, settings).map_err(|cause| MissedTarget {
        field: ParamPath::new([key!(Target.metric)]),
        cause,
    })?;

    let own_rate = settings.scene().tick_rate;

    let mut values = Vec::new();
    for tick_rate in tick_rates(settings.scene()) {
        let outcome = match measure_at_rate(target, &metric_id, settings, tick_rate, is_wanted) {
            Ok(value) if target.is_met_by(value) => {
                values.push(value);
                continue;
            }
            Ok(value) => format!("is {}", metric_id.metric.written(value)),
            Err(absence) => absence,
        };
        let at_rate = if tick_rate == own_rate {
            String::new()
        } else {
            format!(" at {tick_rate} Hz")
        };
        let goal = metric_id.goal(target);
        return Err(MissedTarget {
            field: ParamPath::default(),
            cause: format!("`{}` should be {goal}, but{at_rate} {outcome}", target.metric),
        });
    }
    Ok(values[0])
}
