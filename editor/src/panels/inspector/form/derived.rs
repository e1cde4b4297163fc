//! The values that follow from a controller's typed ones, such as gravity. Each is shown under the last that it needs.

use eframe::egui::{Label, Ui};
use feelwright_params::{Param, ParamPath};
use feelwright_runtime::Controller;
use feelwright_runtime::moves::{Dash, JumpArc, Ledge, Sprint, Wall};

use crate::document::{ItemKind, Project, key};
use crate::ui::theme;
use crate::ui::widgets::Row;
use crate::util::text::fixed;

/// A value that is worked out from a controller.
struct Derived {
    /// The path in the controller of the parameter that it is shown under.
    under: &'static [&'static str],
    label: &'static str,
    unit: &'static str,
    tooltip: &'static str,
    value: fn(&Controller) -> f32,
}

const DERIVED: [Derived; 10] = [
    Derived {
        under: &[key!(Controller.time_to_top)],
        label: "Acceleration",
        unit: "m/s²",
        tooltip: "The top speed, divided by the time to top speed.",
        value: |controller| controller.top_speed / controller.time_to_top,
    },
    Derived {
        under: &[key!(Controller.time_to_stop)],
        label: "Braking",
        unit: "m/s²",
        tooltip: "The top speed, divided by the time to stop.",
        value: |controller| controller.top_speed / controller.time_to_stop,
    },
    Derived {
        under: &[key!(Controller.time_to_apex)],
        label: "Launch speed",
        unit: "m/s",
        tooltip: "The upward speed at which a jump leaves the ground. It follows from the height, the time and any apex hang.",
        value: |controller| JumpArc::of(controller).launch_speed,
    },
    Derived {
        under: &[key!(Controller.time_to_apex)],
        label: "Gravity",
        unit: "m/s²",
        tooltip: "The character's own gravity on the way up. It follows from the height, the time and any apex hang.",
        value: |controller| JumpArc::of(controller).gravity,
    },
    Derived {
        under: &[key!(Controller.fall_gravity)],
        label: "Gravity in a fall",
        unit: "m/s²",
        tooltip: "The character's own gravity on the way down.",
        value: |controller| JumpArc::of(controller).fall_gravity,
    },
    Derived {
        under: &[key!(Controller.air_jump_height)],
        label: "Launch speed",
        unit: "m/s",
        tooltip: "The upward speed at which an air jump starts.",
        value: |controller| JumpArc::of(controller).jump_speed_for(controller.air_jump_height),
    },
    Derived {
        under: &[key!(Controller.dash), key!(Dash.ease)],
        label: "Peak speed",
        unit: "m/s",
        tooltip: "The greatest speed of a dash. It follows from the distance, the duration and the ease.",
        value: |Controller { dash, .. }| dash.ease.peak() * dash.distance / dash.duration,
    },
    Derived {
        under: &[key!(Controller.wall), key!(Wall.jump_height)],
        label: "Launch speed",
        unit: "m/s",
        tooltip: "The upward speed at which a wall jump starts.",
        value: |controller| JumpArc::of(controller).jump_speed_for(controller.wall.jump_height),
    },
    Derived {
        under: &[key!(Controller.sprint), key!(Sprint.speed)],
        label: "Time to reach",
        unit: "s",
        tooltip: "The time from standing to the sprint's speed.",
        value: |controller| controller.time_to_top * controller.sprint.speed / controller.top_speed,
    },
    Derived {
        under: &[key!(Controller.ledge), key!(Ledge.hand_height)],
        label: "With one jump",
        unit: "m",
        tooltip: "The highest ledge that the hands reach at the top of one jump.",
        value: |controller| controller.jump_height + controller.ledge.hand_height,
    },
];

/// Shows the values that belong under a parameter, if it is a controller's and has any.
pub(super) fn show_under(ui: &mut Ui, project: &Project, parameter: &ParamPath, depth: u8) {
    let item = ItemKind::around(parameter);
    if ItemKind::at(&item) != ItemKind::Controller {
        return;
    }

    for derived in DERIVED
        .iter()
        .filter(|derived| parameter[item.len()..] == *derived.under)
    {
        let Some(controller) = project.value(&item).and_then(Controller::from_value) else {
            return;
        };

        // A time of 0 makes a change instant.
        let value = (derived.value)(&controller);
        let text = if value.is_finite() {
            fixed(value, 2)
        } else {
            "No limit".to_owned()
        };
        let row = Row {
            tooltip: derived.tooltip,
            depth: depth + 1,
            ..Row::new(derived.label, derived.unit)
        };
        row.show(ui, |ui| {
            ui.add(Label::new(theme::faint(format!("= {text}"))).truncate())
        });
    }
}
