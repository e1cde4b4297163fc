//! Turning key presses into commands.

use eframe::egui::{Context, Event, InputState, KeyboardShortcut};
use feelwright_runtime::Scene;

use super::input_devices::has_key;
use crate::ui::{Menu, UiCommand};

/// The commands whose shortcuts were pressed in this frame. It consumes those key presses.
///
/// While the keyboard is in use for typing or playing, only the commands that may interrupt that are looked for.
pub fn pressed(ctx: &Context, keyboard_is_in_use: bool) -> Vec<UiCommand> {
    let may_be_shortcut = |event: &Event| matches!(event, Event::Key { .. } | Event::Copy | Event::Paste(_));
    if !ctx.input(|input| input.events.iter().any(may_be_shortcut)) {
        return Vec::new();
    }

    // List every binding. Those with Shift or Alt go first, since egui would also match them to the same key without it.
    let mut bindings = Vec::new();
    for command in Menu::all_commands(&[]) {
        if !keyboard_is_in_use || command.interrupts() {
            bindings.extend(command.shortcuts().into_iter().map(|keys| (keys, command.clone())));
        }
    }
    bindings.sort_by_key(|(keys, _)| !(keys.modifiers.shift || keys.modifiers.alt));

    let mut commands = Vec::new();
    for (keys, command) in bindings {
        let presses = ctx.input_mut(|input| consume(input, &keys, &command));
        commands.extend(std::iter::repeat_n(command, presses));
    }
    commands
}

/// The commands that flip between variants whose keys were pressed in this frame, for while a character is played.
///
/// A key that presses one of the scene's buttons is left to that button.
pub fn pressed_during_play(ctx: &Context, scene: &Scene) -> Vec<UiCommand> {
    let mut commands = Vec::new();
    for event in ctx.input(|input| input.events.clone()) {
        let Event::Key {
            key,
            physical_key,
            pressed: true,
            repeat: false,
            modifiers,
        } = event
        else {
            continue;
        };

        // Buttons go by a key's position, and shortcuts by its letter.
        let position = physical_key.unwrap_or(key);
        if scene.all_buttons().values().any(|mapping| has_key(mapping, position)) {
            continue;
        }

        // Shift also walks, so it may be held with any of these. The command that needs it is looked for first.
        let is_pressed =
            |keys: &KeyboardShortcut| keys.logical_key == key && modifiers.matches_logically(keys.modifiers);
        let mut flips = [UiCommand::PreviousVariant, UiCommand::NextVariant].into_iter();
        commands.extend(flips.find(|command| command.shortcuts().iter().any(is_pressed)));
    }
    commands
}

/// How often a shortcut was pressed. A slow frame may hold several presses.
fn consume(input: &mut InputState, keys: &KeyboardShortcut, command: &UiCommand) -> usize {
    // The window system reports Ctrl+C and Ctrl+V as events of their own, and not as key presses.
    let is_clipboard_event = |event: &Event| {
        matches!(
            (command, event),
            (UiCommand::Copy, Event::Copy) | (UiCommand::Paste, Event::Paste(_))
        )
    };
    if input.events.iter().any(is_clipboard_event) {
        return 1;
    }
    input.count_and_consume_key(keys.modifiers, keys.logical_key)
}
