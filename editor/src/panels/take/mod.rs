//! The take that is being tuned: its lanes, and how the run differs from its ghost.

pub mod lanes;

use eframe::egui::{Label, Panel, RichText, ScrollArea, Ui, vec2};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_runtime::PresetKind;

use super::title;
use crate::document::{Change, Difference, ItemKind};
use crate::ui::PanelContext;
use crate::ui::{Action, UiCommand, theme, widgets};
use crate::util::text::sentence;

const LIVE: &str = "Live run";

pub fn show(ui: &mut Ui, context: &mut PanelContext) {
    context.requests.needs_analysis = true;
    let side = Panel::right("ghost")
        .default_size(290.0)
        .size_range(220.0..=520.0)
        .frame(theme::panel());
    side.show(ui, |ui| ghost(ui, context));
    widgets::toolbar(ui, |ui| toolbar(ui, context));
    theme::panel().show(ui, |ui| {
        ui.add(Label::new(theme::faint(provenance(context)).small()).wrap());
        lanes::show(ui, context);
    });
}

fn toolbar(ui: &mut Ui, context: &mut PanelContext) {
    let (takes, kept) = (
        &context.project.settings().scene().takes,
        context.simulation.take_name(),
    );
    let current = kept.map_or(
        if context.simulation.take().is_some() {
            "Not kept yet"
        } else {
            LIVE
        },
        |(name, _)| name,
    );
    let (_, cell) = ui.allocate_space(vec2(120.0, theme::CONTROL));
    if let Some(name) = widgets::choice(
        &mut widgets::strip(ui, cell),
        "Take to play",
        current,
        takes.names().chain([LIVE]),
    ) {
        context.request(Action::PlayTake(takes.get(name).map(|_| name.to_owned())));
    }
    if widgets::toggle(
        ui,
        icons::GAME_CONTROLLER,
        "Play it yourself",
        context.played_character.is_some(),
    )
    .on_hover_text(crate::ui::PLAY_HELP)
    .clicked()
    {
        context.command(UiCommand::PlayCharacter);
    }
    for (order, glyph) in [
        (UiCommand::MarkIn, icons::ARROW_LINE_LEFT),
        (UiCommand::MarkOut, icons::ARROW_LINE_RIGHT),
    ] {
        if widgets::icon_button(ui, glyph, &order.label()).clicked() {
            context.command(order);
        }
    }
    let button = ui
        .add_enabled_ui(can_keep(context), |ui| widgets::button(ui, icons::FLOPPY_DISK, "Keep…"))
        .inner;
    widgets::menu(&button, |ui| {
        ui.set_max_width(220.0);
        let (typed, list) = (widgets::menu_field(ui, "Name of the take"), ParamPath::new(["takes"]));
        let new = context
            .project
            .free_name(&list, Some(typed.trim()).filter(|it| !it.is_empty()).unwrap_or("take"));
        let is_new = ui.button(format!("Keep as {new}")).clicked()
            || ui.input(|input| input.key_pressed(eframe::egui::Key::Enter));
        let replaced = kept
            .map(|(name, _)| name.to_owned())
            .filter(|name| ui.button(format!("Replace {name}")).clicked());
        context.requests.actions.extend(
            replaced
                .or(is_new.then_some(new))
                .inspect(|_| ui.close())
                .map(Action::KeepTake),
        );
    });
}

pub fn can_keep(context: &PanelContext) -> bool {
    context.project.kind() == PresetKind::Scene && context.analyses.current(context.simulation).is_some()
}

/// Whether the take plays as it was recorded, and why it may not.
fn provenance(context: &PanelContext) -> String {
    let megabytes = context.simulation.shown().keyframe_bytes as f32 / 1e6;
    let Some(take) = context.simulation.take() else {
        return format!(
            "All that you do is recorded. Shift+drag on the timeline to loop a stretch. Keyframes take {megabytes:.1} MB."
        );
    };
    let caveats = context
        .analyses
        .latest()
        .map(|it| it.caveats.clone())
        .unwrap_or_default();
    let why = if caveats.is_empty() {
        String::new()
    } else {
        format!("This take {}. ", caveats.join(", and "))
    };
    match context
        .analyses
        .latest()
        .map(|it| (it.inputs.take.hashes.is_empty(), it.first_divergence()))
    {
        None => "Measuring…".to_owned(),
        Some((true, _)) if take.hashes.is_empty() => {
            "Change any value, and this stretch plays again beside its ghost.".to_owned()
        }
        Some((true, _)) => why,
        Some((_, Some(tick))) => format!("{why}It has left its recording by tick {tick}."),
        Some((_, None)) => format!("{why}It plays exactly as it was recorded."),
    }
}

fn first_difference(context: &PanelContext) -> Option<u64> {
    context.analyses.latest()?.first_difference(context.analyses.ghost()?)
}

fn ghost(ui: &mut Ui, context: &mut PanelContext) {
    ui.spacing_mut().item_spacing.y = 0.0;
    let ghost = context.simulation.ghost();
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let row = &mut widgets::strip(ui, rect);
    row.label(theme::icon(icons::GHOST).color(theme::colors().ghost));
    row.label(theme::strong("Ghost"));
    widgets::from_right(row, |ui| {
        for (order, glyph) in [
            (UiCommand::DropGhost, icons::X),
            (UiCommand::FlipGhost, icons::SWAP),
            (UiCommand::PinGhost, icons::PUSH_PIN),
        ] {
            let on = order == UiCommand::FlipGhost && context.view_state.is_flipped;
            if (ghost.is_some() || order == UiCommand::PinGhost)
                && widgets::icon_toggle(ui, glyph, &order.label(), on).clicked()
            {
                context.command(order);
            }
        }
    });
    let Some(ghost) = ghost else {
        return widgets::hint(
            ui,
            "Change a value while a take loops. The run as it was stays here as a ghost.",
        );
    };
    match first_difference(context) {
        Some(tick) if ui.link(format!("They first differ at tick {tick}")).clicked() => {
            context.request(Action::Seek(tick))
        }
        Some(_) => {}
        None if context.analyses.ghost().is_none() => _ = ui.label(theme::faint("Measuring…")),
        None => _ = ui.label(theme::faint("They are the same at every tick")),
    }
    ui.add_space(theme::GAP);
    ScrollArea::vertical()
        .auto_shrink(false)
        .show_rows(ui, theme::ROW, ghost.differences.len(), |ui, range| {
            ghost.differences[range]
                .iter()
                .for_each(|it| _ = ui.push_id(&it.path, |ui| difference(ui, context, it)));
        });
}

fn difference(ui: &mut Ui, context: &mut PanelContext, difference: &Difference) {
    let (path, owner) = (&difference.path, ItemKind::around(&difference.path));
    let label = if owner == *path {
        title(path)
    } else {
        sentence(path.name())
    };
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    widgets::from_right(&mut widgets::strip(ui, rect), |ui| {
        if widgets::icon_button(ui, icons::ARROW_U_UP_LEFT, &format!("Revert {path}")).clicked() {
            context.request(Action::Change(Change::new(
                format!("Revert {label}"),
                difference.reversal(),
            )));
        }
        let ui = &mut widgets::strip(ui, ui.available_rect_before_wrap());
        if ui
            .link(RichText::new(&label).color(theme::colors().text))
            .on_hover_text(path.to_string())
            .clicked()
        {
            context.select(owner);
        }
        ui.add(Label::new(RichText::new(difference.summary()).color(theme::colors().bright)).truncate());
    });
}
