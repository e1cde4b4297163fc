//! Trims, events and foot markers that lie beyond the end of a clip which has been shortened.

use feelwright_params::{Finding, Param, Span, Value};
use feelwright_runtime::animation::{BakedClip, ClipSettings, Footfall, Graph, Rig};

use super::clips::source_of;
use super::{Mend, RigHistory, Survey};
use crate::document::{Edit, ItemKind, key};
use crate::util::text::counted;

/// A new value for the field of a clip's settings that is at fault.
struct Retiming {
    label: String,
    value: Value,
}

impl Survey {
    /// Brings each clip's times inside the clip. With `is_reported`, each such change is a break.
    pub(super) fn fit_markers(
        &mut self,
        character: &str,
        graph: &mut Graph,
        rig: &Rig,
        history: &RigHistory,
        is_reported: bool,
    ) {
        let graph_path = ItemKind::Graph.slot_in(&ItemKind::Character.path(character));
        let names: Vec<_> = graph.clips.names().map(str::to_owned).collect();

        for name in names {
            let source = source_of(graph, &name).to_owned();
            let Some(duration) = rig.clips().get(&source).map(|clip| clip.duration()) else {
                continue;
            };
            let earlier_duration = |seconds| history.duration_reaching(character, &source, seconds);

            // Baking stops at its first fault, and checks the fields in this order.
            for field in [
                key!(ClipSettings.trim),
                key!(ClipSettings.events),
                key!(ClipSettings.feet),
            ] {
                let Some(finding) = fault_in(graph, rig, &name, field) else {
                    continue;
                };
                let mut message = finding.message;
                let retiming = if field == key!(ClipSettings.trim) {
                    fit_trim(graph, &name, duration)
                } else if field == key!(ClipSettings.events) {
                    fit_events(graph, &name, duration)
                } else {
                    message = format!("a foot marker is beyond the end of `{name}`, which lasts {duration} s");
                    fit_feet(graph, rig, &name, duration, earlier_duration)
                };

                if is_reported && let Some(Retiming { label, value }) = retiming {
                    let path = ItemKind::Clip.path_in(&graph_path, &name).child(field);
                    let edit = Edit::Set(path.clone(), value);
                    self.report(path, message, Mend::Edit { label, edit });
                }
            }
        }
    }
}

fn fault_in(graph: &Graph, rig: &Rig, clip: &str, field: &str) -> Option<Finding> {
    let finding = BakedClip::new(graph, rig, clip).err()?;
    (finding.path.name() == field).then_some(finding)
}

/// Slides a trim that starts too late back, until it ends with the clip.
fn fit_trim(graph: &mut Graph, clip: &str, duration: f32) -> Option<Retiming> {
    let settings = graph.clips.get_mut(clip)?;
    let Span(start, end) = settings.trim.filter(|Span(start, end)| start < end)?;

    let new_start = to_milliseconds(duration - (end - start));
    settings.trim = (new_start > 0.0).then(|| Span(new_start, to_milliseconds(duration)));
    let label = match settings.trim {
        Some(_) => format!("Start {clip} at {new_start} s"),
        None => format!("Play all of {clip}"),
    };
    let value = settings.trim.to_value();
    Some(Retiming { label, value })
}

/// Moves each late event to the end of the clip.
fn fit_events(graph: &mut Graph, clip: &str, duration: f32) -> Option<Retiming> {
    let events = &mut graph.clips.get_mut(clip)?.events;
    let end = to_milliseconds(duration);

    let mut moved = Vec::new();
    for event in events.iter_mut().filter(|event| event.time > duration) {
        event.time = end;
        moved.push(event.name.clone());
    }

    let label = match moved.as_slice() {
        [name] => format!("Move {name} to {end} s"),
        _ => format!("Move {} to {end} s", counted(moved.len(), "event")),
    };
    let value = events.to_value();
    Some(Retiming { label, value })
}

/// Scales all the foot markers to the clip's new length, which keeps the rhythm of the stride.
fn fit_feet(
    graph: &mut Graph,
    rig: &Rig,
    clip: &str,
    duration: f32,
    earlier_duration: impl Fn(f32) -> Option<f32>,
) -> Option<Retiming> {
    // Markers that are all inside the clip are at fault for another reason than its length.
    let feet = &mut graph.clips.get_mut(clip)?.feet;
    let last = feet.iter().map(|footfall| footfall.time).fold(0.0, f32::max);
    if last <= duration {
        return None;
    }

    let scale = duration / earlier_duration(last).unwrap_or_else(|| stride_duration(feet, last));
    for footfall in feet {
        footfall.time = to_milliseconds(footfall.time * scale);
    }

    // A trim may now cut between the two feet of a stride.
    let mut label = format!("Fit the foot markers to {clip}");
    if fault_in(graph, rig, clip, key!(ClipSettings.feet)).is_some() {
        graph.clips.get_mut(clip)?.feet.clear();
        label = format!("Remove the foot markers of {clip}");
    }
    let value = graph.clips.get(clip)?.feet.to_value();
    Some(Retiming { label, value })
}

/// How long a loop with these markers was, if its steps were even. It reaches the last marker at least.
fn stride_duration(feet: &[Footfall], last: f32) -> f32 {
    let first = feet.iter().map(|footfall| footfall.time).fold(last, f32::min);
    let step = (last - first) / feet.len().saturating_sub(1).max(1) as f32;
    last.max(step * feet.len() as f32)
}

/// Rounds a time down, so that it stays inside its clip. The allowance keeps 0.3 from becoming 0.299.
fn to_milliseconds(seconds: f32) -> f32 {
    (seconds * 1000.0 + 0.01).floor() / 1000.0
}
