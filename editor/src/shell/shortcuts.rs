//! Turning key presses into commands.

use eframe::egui::{Context, Event, InputState, KeyboardShortcut};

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
        if ctx.input_mut(|input| consume(input, &keys, &command)) {
            commands.push(command);
        }
    }
    commands
}

fn consume(input: &mut InputState, keys: &KeyboardShortcut, command: &UiCommand) -> bool {
    // The window system reports Ctrl+C and Ctrl+V as events of their own, and not as key presses.
    let is_clipboard_event = |event: &Event| {
        matches!(
            (command, event),
            (UiCommand::Copy, Event::Copy) | (UiCommand::Paste, Event::Paste(_))
        )
    };
    input.events.iter().any(is_clipboard_event) || input.consume_shortcut(keys)
}
