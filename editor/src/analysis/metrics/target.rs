//! Measuring the one metric that a target is about, and checking the target.

use feelwright_params::ParamPath;
use feelwright_runtime::{Settings, Target};

use super::{Meter, Metric, MetricId};
use crate::analysis::reach;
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

/// One metric of a run, if what it measures happens. It gives up when `is_wanted` returns false.
pub fn measure(inputs: &RunInputs, metric_id: &MetricId, is_wanted: &dyn Fn() -> bool) -> Option<f32> {
    if let Metric::Move(metric) = metric_id.metric
        && metric.is_reach()
    {
        return reach::measure_one(&inputs.settings, &metric_id.subject, metric, is_wanted);
    }

    let mut meter = Meter::for_subject(&metric_id.subject);
    let mut value = None;

    inputs.play(|world| {
        meter.observe(world, &inputs.take);

        let tick = world.tick();
        let may_be_known = !metric_id.metric.needs_whole_run() && tick.is_multiple_of(POLL_INTERVAL);
        if may_be_known || tick == u64::from(inputs.take.end) {
            let reading = meter
                .readings(tick)
                .into_iter()
                .find(|reading| reading.metric_id == *metric_id);
            value = reading.map(|reading| reading.value);
        }
        value.is_none() && is_wanted()
    });
    value
}

/// Measures a target under some settings. Returns its metric's value if the target is met.
pub fn check_target(target: &Target, settings: &Settings, is_wanted: &dyn Fn() -> bool) -> Result<f32, MissedTarget> {
    let metric_id = MetricId::of(target, settings).map_err(|cause| MissedTarget {
        field: ParamPath::new([key!(Target.metric)]),
        cause,
    })?;

    let outcome = match measure(&inputs_for(target, settings), &metric_id, is_wanted) {
        Some(value) if target.is_met_by(value) => return Ok(value),
        Some(value) => format!("is {}", metric_id.metric.written(value)),
        None => metric_id.metric.absence().to_owned(),
    };
    Err(MissedTarget {
        field: ParamPath::default(),
        cause: format!(
            "`{}` should be {}, but {outcome}",
            target.metric,
            metric_id.goal(target)
        ),
    })
}
