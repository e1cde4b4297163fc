//! What a state plays, and the transitions that leave it and enter it.

use eframe::egui::{Ui, UiBuilder, vec2};
use feelwright_params::{Param, ParamPath};
use feelwright_runtime::animation::{Node, NodeKind, State, Transition};

use super::link;
use crate::document::{Edit, ItemKind, Route, key};
use crate::ui::widgets::{self, Number, Row};
use crate::ui::{PanelContext, theme};

/// The width of a transition's priority, in points.
const PRIORITY_WIDTH: f32 = 44.0;

/// Which of a state's transitions a list has.
#[derive(Clone, Copy)]
enum Way {
    Out,
    In,
}

/// Shows nothing while several items are selected, since these rows are about one state.
pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    if !context.selection.others().is_empty() {
        return;
    }
    let path = context.selection.primary();
    let Some(state) = context.project.value(path).and_then(State::from_value) else {
        return;
    };

    show_clips(ui, context, &state);
    show_transitions(ui, context, Way::Out, &context.project.transitions_out_of(path));
    show_transitions(ui, context, Way::In, &context.project.transitions_into(path));
    widgets::section(ui, "Settings", |_| {});
}

/// A state that plays one clip has a list to pick it from. A blend tree has a link to each of its clips' nodes.
fn show_clips(ui: &mut Ui, context: &mut PanelContext, state: &State) {
    let path = context.selection.primary();
    let mut players = Vec::new();
    for (name, node) in state.nodes.iter() {
        if let NodeKind::Clip { clip, .. } = &node.kind {
            players.push((ItemKind::Node.path_in(path, name), clip));
        }
    }

    match &players[..] {
        [] => {}
        [(node, clip)] => show_clip_choice(ui, context, node, clip),
        _ => {
            widgets::section(ui, "Clips", |_| {});
            for (node, clip) in &players {
                let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
                link::show(
                    &mut widgets::strip(ui, rect),
                    context,
                    node,
                    clip,
                    &format!("Plays {clip}"),
                );
            }
        }
    }
}

fn show_clip_choice(ui: &mut Ui, context: &mut PanelContext, node: &ParamPath, clip: &str) {
    let clips = context
        .project
        .clips(context.selected(ItemKind::Character).unwrap_or_default());
    let row = Row {
        tooltip: "The clip that the state plays.",
        has_problem: context.project.has_problem(node),
        ..Row::new("Clip", "")
    };

    if let Some(picked) = row.show(ui, |ui| widgets::choice(ui, "Clip", clip, clips.into_iter()))
        && let Some(mut edited) = context.project.value(node).and_then(Node::from_value)
        && let NodeKind::Clip { clip, .. } = &mut edited.kind
    {
        picked.clone_into(clip);
        let label = format!("Clip of {}", context.selection.primary().name());
        context.edit(label, Edit::set(node.clone(), &edited));
    }
}

fn show_transitions(ui: &mut Ui, context: &mut PanelContext, way: Way, routes: &[Route]) {
    let (title, tooltip) = match way {
        Way::Out => (
            "Transitions out",
            "They are tried from the top, and the first that is ready fires.",
        ),
        Way::In => ("Transitions in", "The highest priority is at the top."),
    };
    widgets::section(ui, title, |ui| {
        if !routes.is_empty() {
            ui.label(theme::faint("Priority").small()).on_hover_text(tooltip);
        }
    });
    if routes.is_empty() {
        link::show_note(ui, "None");
    }

    // A new priority moves its row, so the row's id must not depend on its place, or a drag would pass to another.
    for route in routes {
        let row = UiBuilder::new().id(ui.id().with((way as u8, &route.path)));
        ui.scope_builder(row, |ui| show_transition(ui, context, way, route));
    }
}

fn show_transition(ui: &mut Ui, context: &mut PanelContext, way: Way, route: &Route) {
    let name = route.path.name();
    let (text, label) = match way {
        Way::Out => (format!("To {}", route.target_words()), format!("Out by {name}")),
        Way::In => (format!("From {}", route.source_words()), format!("In by {name}")),
    };

    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let (link_rect, priority_rect) = rect.split_left_right_at_x(rect.right() - PRIORITY_WIDTH);
    link::show(&mut widgets::strip(ui, link_rect), context, &route.path, &text, &label);

    let field = route.path.child(key!(Transition.priority));
    let number = Number {
        label: &format!("{label}, priority"),
        range: 0.0..=1e6,
        slider: None,
        width: PRIORITY_WIDTH,
    };
    let mut priority = route.transition.priority;
    if number.whole(&mut widgets::strip(ui, priority_rect), &mut priority) {
        context.edit(format!("Priority of {name}"), Edit::set(field, &priority));
    }

    let mut note = format!("{name}: {}", when_words(&route.transition));
    if matches!(way, Way::Out) && route.transition.from_any {
        note.push_str(", from any state");
    }
    link::show_note(ui, &note);
    ui.add_space(theme::GAP);
}

/// A transition's conditions and its exit time.
fn when_words(transition: &Transition) -> String {
    let mut parts: Vec<_> = transition.conditions.iter().map(ToString::to_string).collect();
    parts.extend(
        transition
            .exit_time
            .map(|cycles| format!("after {:.0}%", cycles * 100.0)),
    );
    if parts.is_empty() {
        "no condition yet".to_owned()
    } else {
        parts.join(", ")
    }
}
