//! Choosing what a press should lead to, and reading how much room its timing has.

use std::collections::HashSet;

use eframe::egui::{Label, RichText, Ui};
use egui_phosphor::regular as icons;
use feelwright_runtime::physics::BodyKind;
use feelwright_runtime::tuning::{Leniency, Outcome, Platform, StateEntry, Victim};
use feelwright_runtime::{Goal, Take};

use super::{choose, paragraph};
use crate::analysis::metrics::MetricId;
use crate::analysis::{PressTiming, window_ticks};
use crate::document::take::{InputId, authored_character, leniency_of, remove_leniency};
use crate::document::{ItemKind, first_free_name, key, leaf_states_of};
use crate::panels::metrics::add_targets;
use crate::panels::timeline::editing::TakeEditor;
use crate::panels::timeline::input_lane::timing_of;
use crate::ui::widgets::Row;
use crate::ui::{Action, Pane, PanelContext, theme, widgets};
use crate::util::text::{capitalised, counted};
use crate::util::with;

const NOT_MEASURED: &str = "Not measured";

pub fn rows(ui: &mut Ui, context: &mut PanelContext, editor: &mut TakeEditor, input: &InputId) {
    let take = context.simulation.played_take();
    let name = leniency_of(take, input).into_iter().next();
    let leniency = name.as_deref().and_then(|name| take.leniency.get(name));
    let current = leniency.map_or(NOT_MEASURED.to_owned(), |leniency| describe(&leniency.outcome));

    let row = Row {
        tooltip: "Choose what this press should lead to, and see the ticks at which it would have worked.",
        ..Row::new("Leniency", "")
    };
    if let Some(outcome) = choose(ui, row, "Outcome of the press", &current, outcomes(context, input)) {
        editor.edit(context, "Measure a press's leniency", |take| match outcome {
            Some(outcome) => set_outcome(take, input, outcome),
            None => remove_leniency(take, input),
        });
    }
    if let Some(name) = name {
        result_row(ui, context, &input.character, &name);
    }
}

/// Gives a press's leniency an outcome. One that the press has already keeps its name, which targets may use.
fn set_outcome(take: &mut Take, input: &InputId, outcome: Outcome) {
    let button = input.control.name();
    let free_name = || first_free_name(&button.to_lowercase(), |name| take.leniency.get(name).is_none());
    let name = leniency_of(take, input).into_iter().next().unwrap_or_else(free_name);

    let mut leniency = take.leniency.get(&name).cloned().unwrap_or_else(|| {
        with!(Leniency {
            tick: input.start,
            character: input.character.clone(),
            button: button.to_owned(),
        })
    });
    leniency.outcome = outcome;
    take.leniency.insert(name, leniency);
}

/// The length of the window beside the ghost's, and a button that makes a target of it.
fn result_row(ui: &mut Ui, context: &mut PanelContext, character: &str, name: &str) {
    let timing = match context.analyses.timings().and_then(|timings| timings.get(name)) {
        Some(Ok(timing)) => timing,
        Some(Err(cause)) => return paragraph(ui, &capitalised(cause), theme::colors().problem),
        None => return paragraph(ui, "Trying the press at each tick…", theme::colors().faint),
    };
    let ticks = window_ticks(timing.window.as_ref());

    let mut is_clicked = false;
    let values = |ui: &mut Ui| {
        let text = format!("Works for {}", counted(ticks as usize, "tick"));
        ui.add(Label::new(RichText::new(text).color(theme::colors().live)));
        if let Some(ghost) = timing_of(context.analyses.ghost_timings(), name) {
            let text = format!("Ghost: {}", window_ticks(ghost.window.as_ref()));
            ui.add(Label::new(RichText::new(text).color(theme::colors().ghost)).truncate());
        }
    };
    Row::new("Window", "").show_with(ui, values, |ui| {
        let button = |ui: &mut Ui| widgets::icon_button(ui, icons::TARGET, "Set a target for this window");
        is_clicked = ui.add_enabled_ui(context.can_keep_take(), button).inner.clicked();
    });
    paragraph(ui, &slack(timing), theme::colors().faint);

    let path = ItemKind::Character.path(character).join([key!(Take.leniency), name]);
    if is_clicked && let Ok(metric_id) = MetricId::parse(&path.to_string(), context.project.scene()) {
        let mut target = metric_id.target(context.project.scene(), ticks.max(1.0));
        target.goal = Goal::AtLeast;
        add_targets(context, vec![(metric_id.label(), target)]);
        context.request(Action::Reveal(Pane::Metrics));
    }
}

/// Where the window is, as seen from the press.
fn slack(timing: &PressTiming) -> String {
    let Some(window) = &timing.window else {
        return "No tick near the press leads to that.".to_owned();
    };
    let [first, last] = [*window.start(), *window.end()];
    let press = timing.press_tick;
    let ticks = |count: u32| counted(count as usize, "tick");

    let mut text = if press < first {
        format!("The press is {} too early.", ticks(first - press))
    } else if press > last {
        format!("The press is {} too late.", ticks(press - last))
    } else {
        format!(
            "It could come {} earlier, or {} later.",
            ticks(press - first),
            ticks(last - press)
        )
    };
    let ends = [timing.works.first_key_value(), timing.works.last_key_value()];
    if ends.into_iter().flatten().any(|(tick, _)| window.contains(tick)) {
        text += " The window reaches the end of the ticks that were tried.";
    }
    text
}

fn describe(outcome: &Outcome) -> String {
    match outcome {
        Outcome::LandsOn(platform) if platform.near.is_some() => format!("Lands on this part of {}", platform.body),
        Outcome::LandsOn(platform) if platform.body.is_empty() => "Lands".to_owned(),
        Outcome::LandsOn(platform) => format!("Lands on {}", platform.body),
        Outcome::Enters(entry) => format!("Enters {}", entry.state),
        Outcome::Hits(hit) if !hit.victim.is_empty() => format!("Hits {}", hit.victim),
        // That leaves a hit of anything.
        _ => "Hits anything".to_owned(),
    }
}

/// The outcomes to choose from. Those that follow the press in this run come first.
fn outcomes(context: &PanelContext, input: &InputId) -> Vec<(String, Option<Outcome>)> {
    let scene = context.simulation.settings().scene();
    let log = context.event_log();
    let is_after = |character: &str, tick: u64| character == input.character && tick > input.start.into();
    let lands_on = |body: &str, near| {
        Outcome::LandsOn(with!(Platform {
            body: body.to_owned(),
            near: near
        }))
    };
    let hits = |victim: &str| {
        Outcome::Hits(with!(Victim {
            victim: victim.to_owned()
        }))
    };
    let mut outcomes = Vec::new();

    let entry = log
        .state_entries
        .iter()
        .find(|entry| is_after(&entry.character, entry.tick));
    if let Some(landing) = log
        .landings
        .iter()
        .find(|landing| is_after(&landing.character, landing.tick))
    {
        outcomes.extend([None, Some(landing.position)].map(|near| lands_on(&landing.body, near)));
    }
    outcomes.extend(entry.map(|entry| Outcome::Enters(StateEntry::new(&entry.state))));

    if let Some(character) = authored_character(scene, context.simulation.played_take(), &input.character) {
        if !character.hitboxes.is_empty() {
            let others = scene.characters.names().filter(|name| *name != input.character);
            outcomes.extend(std::iter::once("").chain(others).map(hits));
        }
        let states = leaf_states_of(&character.graph).into_iter();
        outcomes.extend(states.map(|state| Outcome::Enters(StateEntry::new(state))));
    }
    let platforms = scene
        .bodies
        .iter()
        .filter(|(_, body)| body.kind != BodyKind::Dynamic && !body.sensor);
    outcomes.extend(platforms.map(|(name, _)| lands_on(name, None)));

    let mut seen = HashSet::new();
    let labelled = outcomes.into_iter().map(|outcome| (describe(&outcome), Some(outcome)));
    let distinct = labelled.filter(|(label, _)| seen.insert(label.clone()));
    std::iter::once((NOT_MEASURED.to_owned(), None))
        .chain(distinct)
        .collect()
}
