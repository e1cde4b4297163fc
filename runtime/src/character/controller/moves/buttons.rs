//! The buttons that a controller's moves are on.

use crate::character::controller::settings::Controller;

/// One button in one tick.
#[derive(Clone, Copy, Default)]
pub(in crate::character) struct ButtonState {
    pub is_held: bool,
    /// Whether it has gone down since the last tick, even if it is up again.
    pub was_pressed: bool,
}

impl ButtonState {
    /// Whether it is held, or was tapped between two ticks.
    pub(super) fn is_down(self) -> bool {
        self.is_held || self.was_pressed
    }
}

/// Each move's button. That of a move which is not enabled is never down.
#[derive(Clone, Copy, Default)]
pub(in crate::character) struct MoveButtons {
    pub(super) dash: ButtonState,
    pub(super) sprint: ButtonState,
    pub(super) crouch: ButtonState,
    pub(super) pound: ButtonState,
    pub(super) strafe: ButtonState,
}

impl MoveButtons {
    /// Looks up each enabled move's button by its name.
    pub fn read(settings: &Controller, state_of: impl Fn(&str) -> ButtonState) -> Self {
        let read = |is_enabled: bool, name: &str| {
            if is_enabled {
                state_of(name)
            } else {
                ButtonState::default()
            }
        };

        let mut strafe = read(settings.strafe.enabled, &settings.strafe.button);
        strafe.is_held |= settings.strafe.enabled && settings.strafe.always;
        Self {
            dash: read(settings.dash.enabled, &settings.dash.button),
            sprint: read(settings.sprint.enabled, &settings.sprint.button),
            crouch: read(settings.crouch.enabled, &settings.crouch.button),
            pound: read(settings.pound.enabled, &settings.pound.button),
            strafe,
        }
    }
}
