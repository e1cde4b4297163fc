//! What an answer leans on: the aids without which it would miss, the tick rates at which it does, and its bounds.

use std::collections::BTreeSet;

use feelwright_params::{Param, ParamPath, Value};
use feelwright_runtime::animation::Parameter;
use feelwright_runtime::moves::Ledge;
use feelwright_runtime::{Controller, Settings};

use super::{Candidate, SolveProblem, with_fields};
use crate::analysis::metrics::measure_at_rate;
use crate::document::{ItemKind, key};

/// The rates that games most often run at. An answer is tried at these even if the scene has not chosen them.
pub const USUAL_TICK_RATES: [u32; 3] = [30, 60, 120];

/// Something that forgives a player, and the value of a field that switches it off.
struct Aid {
    name: String,
    path: ParamPath,
    off: Value,
}

/// A sentence for each thing that a candidate, which meets its targets, leans on.
pub(super) fn describe(problem: &SolveProblem, answer: &Candidate, is_wanted: &dyn Fn() -> bool) -> Vec<String> {
    let Ok(settings) = problem.settings_at(&answer.values) else {
        return Vec::new();
    };
    let own_rate = settings.scene().tick_rate;
    let mut sentences = Vec::new();

    for aid in aids(problem, &settings) {
        if let Ok(unaided) = with_fields(&problem.loader, &settings, vec![(aid.path, aid.off)])
            && let Some(miss) = first_miss(problem, &unaided, own_rate, is_wanted)
        {
            sentences.push(format!("It leans on {}: without that, {miss}.", aid.name));
        }
    }

    for rate in USUAL_TICK_RATES
        .into_iter()
        .filter(|rate| !problem.tick_rates.contains(rate))
    {
        if let Some(miss) = first_miss(problem, &settings, rate, is_wanted) {
            sentences.push(format!("It leans on the tick rate: at {rate} Hz, {miss}."));
        }
    }

    for (param, value) in problem.params.iter().zip(&answer.values) {
        if *value != param.current && [param.bounds.start(), param.bounds.end()].contains(&value) {
            sentences.push(format!("{} is at its bound.", problem.name_of(param)));
        }
    }
    for (aim, values) in problem.aims.iter().zip(answer.readings.iter().flatten()) {
        if aim.is_limit() && aim.falls_short(aim.error(values)) {
            sentences.push(format!("{} has little or no margin.", aim.metric_id.label()));
        }
    }
    sentences
}

/// The first target that is missed under some settings at a tick rate, as the end of a sentence.
fn first_miss(
    problem: &SolveProblem,
    settings: &Settings,
    tick_rate: u32,
    is_wanted: &dyn Fn() -> bool,
) -> Option<String> {
    problem.aims.iter().find_map(|aim| {
        let metric_id = &aim.metric_id;
        match measure_at_rate(&aim.target, metric_id, settings, tick_rate, is_wanted) {
            Ok(value) if aim.target.is_met_by(value) => None,
            Ok(value) => Some(format!(
                "{} is {}",
                metric_id.label().to_lowercase(),
                metric_id.written(value)
            )),
            Err(absence) => Some(absence),
        }
    })
}

/// The aids that are on for the characters that the targets are about.
fn aids(problem: &SolveProblem, settings: &Settings) -> Vec<Aid> {
    let subjects: BTreeSet<_> = problem.aims.iter().map(|aim| aim.metric_id.subject_path()).collect();
    let mut aids = Vec::new();
    for subject in subjects
        .iter()
        .filter(|subject| ItemKind::at(subject) == ItemKind::Character)
    {
        let Some(character) = settings.scene().characters.get(subject.name()) else {
            continue;
        };

        let controller = ItemKind::Controller.slot_in(subject);
        let zero = || Value::Number(0.0);
        let of_controller = [
            ("coyote time", vec![key!(Controller.coyote_time)], zero()),
            ("the jump buffer", vec![key!(Controller.jump_buffer)], zero()),
            ("head correction", vec![key!(Controller.head_correction)], zero()),
            ("foot correction", vec![key!(Controller.foot_correction)], zero()),
            ("apex hang", vec![key!(Controller.apex_hang)], zero()),
            (
                "grabbing ledges",
                vec![key!(Controller.ledge), key!(Ledge.enabled)],
                Value::Bool(false),
            ),
        ];
        let values = character.controller.to_value();
        for (name, keys, off) in of_controller {
            if character.controller.enabled && values.get(&ParamPath::new(&keys)) != Some(&off) {
                let name = name.to_owned();
                aids.push(Aid {
                    name,
                    path: controller.join(keys),
                    off,
                });
            }
        }

        let graph = ItemKind::Graph.slot_in(subject);
        for (name, parameter) in character.graph.parameters.iter() {
            if matches!(parameter, Parameter::Trigger { buffer } if *buffer > 0.0) {
                aids.push(Aid {
                    name: format!("the buffer of {name}"),
                    path: ItemKind::Parameter
                        .path_in(&graph, name)
                        .child(key!(Parameter::Trigger.buffer)),
                    off: zero(),
                });
            }
        }
    }
    aids
}
