//! The card of a press or of a stick move: what became of it, its ticks, its pin and its leniency.

use eframe::egui::Ui;
use feelwright_params::ParamPath;

use super::{choose, heading, leniency, paragraph, pin};
use crate::document::ItemKind;
use crate::document::take::{Control, Grip, Hold, InputId, set_stick};
use crate::panels::timeline::editing::{self, PickedHold, TakeEditor};
use crate::panels::timeline::inputs::InputCache;
use crate::ui::widgets::{Number, Row};
use crate::ui::{Action, PanelContext, theme};
use crate::util::text::capitalised;

/// Shows a hold, if the take has it.
pub fn show(
    ui: &mut Ui,
    context: &mut PanelContext,
    editor: &mut TakeEditor,
    inputs: &mut InputCache,
    picked: &PickedHold,
) -> Option<()> {
    let holds = inputs.holds(context, &picked.character);
    let hold = holds.get(&picked.control)?.get(picked.index)?;
    let input = InputId {
        character: picked.character.clone(),
        control: picked.control.clone(),
        start: hold.start,
    };

    let presses = inputs.presses(context, &picked.character);
    let press = presses
        .get(&picked.control)
        .and_then(|presses| presses.get(picked.index));
    let is_lost = press.is_some_and(|press| press.is_lost);
    let fate = if is_lost { " did nothing" } else { "" };
    let title = format!("{} at tick {}{fate}", picked.control.name(), hold.start);
    heading(ui, context, editor, &title, "Delete this input");
    if let Some(press) = press {
        let reasons: Vec<_> = press.reasons.iter().map(|reason| capitalised(reason) + ".").collect();
        let color = if is_lost {
            theme::colors().lost
        } else {
            theme::colors().faint
        };
        paragraph(ui, &reasons.join(" "), color);
        transition_links(ui, context, &picked.character, &press.transitions);
    }

    if let Some(reason) = editing::why_locked(context) {
        paragraph(ui, reason, theme::colors().faint);
        return Some(());
    }
    tick_row(ui, context, editor, &input, hold);
    pin::rows(ui, context, editor, &input.character, input.start);
    match hold.octant {
        Some(octant) => direction_row(ui, context, editor, &input, hold, octant),
        None => leniency::rows(ui, context, editor, &input),
    }
    Some(())
}

/// A link to each of some transitions of a character's graph.
fn transition_links(ui: &mut Ui, context: &mut PanelContext, character: &str, transitions: &[ParamPath]) {
    let graph = ItemKind::Graph.slot_in(&ItemKind::Character.path(character));
    for path in transitions.iter().map(|transition| graph.join(transition.iter())) {
        if context.project.value(&path).is_some() && ui.link(format!("Go to {}", path.name())).clicked() {
            context.request(Action::GoToWorkplace(path.clone()));
            context.select(path);
        }
    }
}

/// The hold's start and its length.
fn tick_row(ui: &mut Ui, context: &mut PanelContext, editor: &mut TakeEditor, input: &InputId, hold: &Hold) {
    let length = hold
        .end
        .filter(|_| !matches!(input.control, Control::Trigger(_)))
        .map(|end| end - hold.start);
    let label = if length.is_some() { "Start, length" } else { "Start" };
    let fields = [
        (Grip::Whole, "Start of the input", Some(hold.start)),
        (Grip::End, "Length of the input", length),
    ];

    Row::new(label, "ticks").show(ui, |ui| {
        let width = (ui.available_width() - theme::GAP) / 2.0;
        for (grip, label, value) in fields {
            let Some(before) = value else { continue };
            let mut value = before;
            let field = Number {
                label,
                range: 0.0..=1e8,
                slider: None,
                width,
            };
            if field.whole(ui, &mut value)
                && let Some(draft) = editor.draft(context)
            {
                editor.retime(context, draft, input, grip, i64::from(value) - i64::from(before));
            }
        }
    });
}

fn direction_row(
    ui: &mut Ui,
    context: &mut PanelContext,
    editor: &mut TakeEditor,
    input: &InputId,
    hold: &Hold,
    octant: u8,
) {
    let options = Hold::DIRECTIONS.into_iter().map(str::to_owned).zip(0..).collect();
    let current = Hold::DIRECTIONS[usize::from(octant)];
    if let Some(octant) = choose(
        ui,
        Row::new("Direction", ""),
        "Direction of the stick",
        current,
        options,
    ) {
        editor.edit(context, "Turn a stick move", |take| {
            set_stick(take, &input.character, hold.start, hold.end, Hold::stick_in(octant));
        });
    }
}
