//! The presses that led to no move and no transition.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use super::occurrence::OccurrenceLog;
use super::{Metric, MetricId, Occurrence, Outcome};
use crate::playback::presses::{JudgedPress, judge_presses};
use crate::playback::{EventLog, RunInputs};

/// Logs each press between the marks that a character lost. `places` has where the character was at each input.
pub(super) fn log_lost_presses(
    inputs: &RunInputs,
    event_log: &EventLog,
    character: &str,
    places: &BTreeMap<u64, Vec3>,
    log: &mut OccurrenceLog,
) {
    let take = inputs.take();
    let mut presses = judge_presses(inputs.settings.scene(), take, character, event_log);
    presses.retain(|press| (take.start..take.end).contains(&press.tick));
    if presses.is_empty() {
        return;
    }
    let (lost, used): (Vec<_>, Vec<_>) = presses.into_iter().partition(|press| press.is_lost);

    let occurrence_of = |press: &JudgedPress| {
        let tick = press.tick.into();
        let occurrence = match places.get(&tick) {
            Some(place) => Occurrence::measured(1.0, tick, [*place; 2]),
            None => Occurrence::new(tick, Outcome::Measured(1.0)),
        };
        occurrence.with_note(format!("{}: {}", press.control.name(), reasons(press)))
    };
    let metric_id = MetricId::new(Metric::LostPresses, character);
    log.lists.insert(metric_id, lost.iter().map(occurrence_of).collect());

    // A lost press is a response that never came, for each state that its button leads to elsewhere in the run.
    let is_response = |metric_id: &MetricId| metric_id.metric == Metric::TicksTo && metric_id.subject == character;
    for (_, responses) in log.lists.iter_mut().filter(|(metric_id, _)| is_response(metric_id)) {
        let measured = responses.iter().filter(|response| response.value().is_some());
        let answered_ticks: BTreeSet<_> = measured.map(|response| response.tick).collect();
        let answered = used.iter().filter(|press| answered_ticks.contains(&press.tick.into()));
        let controls: BTreeSet<_> = answered.map(|press| &press.control).collect();

        for press in lost.iter().filter(|press| controls.contains(&press.control)) {
            let (button, tick) = (press.control.name(), press.tick);
            let reason = format!("its press of {button} at tick {tick} is lost ({})", reasons(press));
            responses.push(Occurrence::new(tick.into(), Outcome::Failed(reason)).with_note("lost".to_owned()));
        }
    }
}

/// What became of a press, without the name of its button at the start.
fn reasons(press: &JudgedPress) -> String {
    let reasons = press.reasons.join(". ");
    let heading = format!("{}: ", press.control.name());
    reasons.strip_prefix(&heading).unwrap_or(&reasons).to_owned()
}
