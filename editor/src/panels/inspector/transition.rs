//! A transition's further sources, and what can be done with several selected transitions.

use eframe::egui::{Button, Checkbox, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::{Field, Param, ParamPath};
use feelwright_runtime::animation::Transition;

use super::{link, wide_button};
use crate::document::{Change, CopiedSettings, Edit, ItemKind, key, nested_state_names};
use crate::ui::widgets::{self, Row};
use crate::ui::{Action, PanelContext, theme};
use crate::util::text::counted;

/// A list with more states than this gets a search field.
const MAX_STATES_WITHOUT_SEARCH: usize = 12;

/// The width of the list of states, in points.
const LIST_WIDTH: f32 = 220.0;

/// Sees to a field of the selected transition that takes no ordinary row. Returns whether the field is such a one.
pub fn show_own_field(ui: &mut Ui, context: &mut PanelContext, field: &Field) -> bool {
    let path = context.selection.primary();
    let value = context
        .project
        .value(path)
        .filter(|_| ItemKind::at(path) == ItemKind::Transition);
    let Some(transition) = value.and_then(Transition::from_value) else {
        return false;
    };

    // An end that is no state machine has no inner states to choose from.
    let has_no_choice = |end: &str, inner: &str| {
        let state = ItemKind::State.path_in(&path.parent().parent(), end);
        inner.is_empty() && !context.project.is_sub_machine(&state)
    };
    if field.name == key!(Transition.within) {
        has_no_choice(&transition.source, &transition.within)
    } else if field.name == key!(Transition.enter_at) {
        has_no_choice(&transition.target, &transition.enter_at)
    } else if field.name == key!(Transition.also_from) {
        show_further_sources(ui, context, field, &transition);
        true
    } else {
        false
    }
}

fn show_further_sources(ui: &mut Ui, context: &mut PanelContext, field: &Field, transition: &Transition) {
    let path = context.selection.primary();
    let row = Row {
        tooltip: field.doc,
        has_problem: context.project.has_problem(&path.child(field.name)),
        ..Row::new("Also from", "")
    };
    let is_mixed = selected_siblings(context).any(|(_, other)| other.also_from != transition.also_from);
    let summary = if is_mixed {
        widgets::MIXED.into()
    } else if transition.also_from.is_empty() {
        theme::faint("No other state")
    } else {
        transition.also_from.join(", ").into()
    };
    row.show(ui, |ui| {
        let button = Button::new(summary)
            .right_text(theme::icon(icons::CARET_DOWN))
            .truncate()
            .min_size(vec2(ui.available_width(), theme::CONTROL));
        let button = widgets::named(ui.add_enabled(!transition.from_any, button), "Also from");
        widgets::menu(&button, |ui| show_source_list(ui, context, transition));
    });
}

/// A box to tick for each state of the transition's machine.
fn show_source_list(ui: &mut Ui, context: &mut PanelContext, transition: &Transition) {
    let path = context.selection.primary();
    let characters = &context.project.scene().characters;
    let character = context
        .selected(ItemKind::Character)
        .and_then(|name| characters.get(name));
    let graph_depth = ItemKind::Graph.slot_in(&ItemKind::Character.path("")).len();
    let machine_in_graph = &path[graph_depth..path.len() - 2];
    let Some(scope) = character.and_then(|character| character.graph.scope_at(machine_in_graph)) else {
        return;
    };

    // A name that is no state's is listed too, so that it can be unticked.
    let mut names = nested_state_names(scope);
    names.extend(
        transition
            .also_from
            .iter()
            .filter(|name| scope.locate(name).is_none())
            .cloned(),
    );
    ui.set_width(LIST_WIDTH);
    if names.len() > MAX_STATES_WITHOUT_SEARCH {
        let search = widgets::menu_search(ui);
        names.retain(|name| widgets::matches(name, &search));
    }

    for name in names {
        let is_listed = transition.also_from.contains(&name);
        let is_source = name == transition.source && transition.within.is_empty();
        let mut is_ticked = is_listed || is_source;
        ui.visuals_mut().widgets.inactive.bg_stroke = (1.0, theme::colors().edge).into();
        let tick = ui.add_enabled(is_listed || !is_source, Checkbox::new(&mut is_ticked, &name));
        if widgets::named(tick, &format!("Also from {name}")).changed() {
            set_source(context, &name, is_ticked);
        }
    }
}

/// Adds a state to the further sources of each selected transition, or takes it out of them.
fn set_source(context: &mut PanelContext, state: &str, is_source: bool) {
    let mut edits = Vec::new();
    for (path, mut transition) in selected_siblings(context) {
        let leaves_it_anyway = transition.from_any || (transition.source == state && transition.within.is_empty());
        transition.also_from.retain(|source| source != state);
        if is_source && !leaves_it_anyway {
            transition.also_from.push(state.to_owned());
        }
        edits.push(Edit::set(path.child(key!(Transition.also_from)), &transition.also_from));
    }

    let label = format!("Sources of {}", context.selection.primary().name());
    context.request(Action::Change(Change { label, edits }));
}

/// The selected transitions that are in the same machine as the first.
fn selected_siblings<'a>(context: &PanelContext<'a>) -> impl Iterator<Item = (&'a ParamPath, Transition)> + use<'a> {
    let (project, selection) = (context.project, context.selection);
    let list = selection.primary().parent();
    let siblings = selection.all().filter(move |path| path.parent() == list);
    siblings.filter_map(|path| Some((path, Transition::from_value(project.value(path)?)?)))
}

/// While several transitions are selected, offers to copy the first one's settings, and to join them.
pub fn show_for_several(ui: &mut Ui, context: &mut PanelContext) {
    let is_transition = |path: &&ParamPath| ItemKind::at(path) == ItemKind::Transition;
    let selected: Vec<_> = context.selection.all().filter(is_transition).cloned().collect();
    let [first, others @ ..] = &selected[..] else { return };
    if others.is_empty() {
        return;
    }

    widgets::section(ui, &counted(selected.len(), "transition"), |_| {});
    let choices = [
        (
            format!("Copy the settings of {}", first.name()),
            CopiedSettings::WithoutConditions,
        ),
        ("Copy its conditions too".to_owned(), CopiedSettings::WithConditions),
    ];
    for (label, copied) in choices {
        if wide_button(ui, icons::COPY, &label) {
            context.request(Action::Change(
                context.project.plan_copy_settings(first, others, copied),
            ));
        }
        ui.add_space(theme::GAP);
    }

    match context.project.plan_join(&selected) {
        Ok((change, joined)) => {
            if wide_button(ui, icons::GIT_MERGE, "Join into one transition") {
                context.request(Action::Create(change, joined));
            }
        }
        Err(reason) => link::show_note(ui, &format!("They cannot be joined into one: {reason}.")),
    }
    ui.add_space(theme::GAP * 2.0);
}
