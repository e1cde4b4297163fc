//! What keeps the selected body's island awake, with a link to the culprit.

use eframe::egui::{Label, Ui};
use egui_phosphor::regular as icons;
use feelwright_params::ParamPath;
use feelwright_runtime::physics::{AwakeCause, AwakeIsland, BodyHandle, JointHandle};
use feelwright_runtime::{BodyView, Frame};

use crate::document::ItemKind;
use crate::panels::viewport::Picked;
use crate::ui::widgets::{self, Row};
use crate::ui::{Action, PanelContext, theme};
use crate::util::text::fixed;

/// What is to blame, and how to select it.
struct Culprit {
    name: String,
    item: ParamPath,
    /// The running body to follow, which tells one of a heap's bodies from the rest.
    body: Option<String>,
}

/// Says why a body is awake. It shows nothing for one that sleeps, or is not dynamic.
pub fn show(ui: &mut Ui, context: &mut PanelContext, body: &BodyView) {
    context.requests.instrumentation.awake_island = true;
    let measured = context.simulation.shown().awake_island;
    let Some((_, island)) = measured.filter(|(handle, _)| *handle == body.handle) else {
        return;
    };

    let size = if island.body_count == 1 {
        "This body alone".to_owned()
    } else {
        format!("{} bodies", island.body_count)
    };
    let row = Row {
        tooltip: "Bodies that touch or are joined sleep and wake together.",
        ..Row::new("Island", "")
    };
    row.readout(ui, &[size]);

    let frame = context.frame();
    let culprit = find_culprit(frame, island.cause);
    let name = culprit.as_ref().map_or("a body that is gone", |culprit| &culprit.name);
    ui.add_space(theme::GAP);
    ui.add(Label::new(explain(frame, &island, name)).wrap());
    ui.add_space(theme::GAP);

    // A link to what is selected already would do nothing.
    if let Some(culprit) = culprit
        && culprit.body.as_deref() != Some(body.name)
        && context.project.owns(&culprit.item)
        && widgets::button(ui, icons::ARROW_RIGHT, &format!("Select {}", culprit.name)).clicked()
    {
        context.select(culprit.item);
        if let Some(body) = culprit.body {
            context.request(Action::FollowBody(body));
        }
    }
}

/// A sentence on what keeps an island awake, given the culprit's name.
fn explain(frame: &Frame, island: &AwakeIsland, name: &str) -> String {
    let sleep = &frame.settings().scene().physics.sleep;
    let until_sleep = fixed(island.seconds_to_sleep, 2);
    match island.cause {
        AwakeCause::SleepOff => "Awake because sleep is switched off in the physics settings.".to_owned(),
        AwakeCause::Grab(_) => format!("Awake because {name} is grabbed."),
        AwakeCause::Motor(_) => format!("Awake because the motor of {name} is running."),
        AwakeCause::Kinematic(_) => format!("Awake because {name} is moving, and touches the island."),
        AwakeCause::Moving(_) => format!(
            "Awake because {name} moves at {} m/s, above the sleep speed of {} m/s.",
            fixed(island.speed, 3),
            sleep.speed
        ),
        AwakeCause::Disturbed(_) => format!(
            "Awake because {name} has only just been placed, pushed or stopped. Left alone, it sleeps in {until_sleep} s."
        ),
        AwakeCause::Resting => format!("Resting, and asleep in {until_sleep} s."),
        // `AwakeCause` is non-exhaustive.
        _ => "Awake.".to_owned(),
    }
}

fn find_culprit(frame: &Frame, cause: AwakeCause) -> Option<Culprit> {
    match cause {
        AwakeCause::SleepOff => Some(Culprit {
            name: "the physics settings".to_owned(),
            item: ItemKind::Solver.slot(),
            body: None,
        }),
        AwakeCause::Motor(joint) => joint_culprit(frame, joint),
        AwakeCause::Grab(body)
        | AwakeCause::Kinematic(body)
        | AwakeCause::Moving(body)
        | AwakeCause::Disturbed(body) => body_culprit(frame, body),
        AwakeCause::Resting => None,
        // `AwakeCause` is non-exhaustive.
        _ => None,
    }
}

fn joint_culprit(frame: &Frame, handle: JointHandle) -> Option<Culprit> {
    let mut names = frame.settings().scene().joints.names();
    let name = names.find(|name| frame.joint(name).is_some_and(|joint| joint.handle == handle))?;
    Some(Culprit {
        name: name.to_owned(),
        item: ItemKind::Joint.path(name),
        body: None,
    })
}

/// The named body, or else the character whose capsule or limb a body is.
fn body_culprit(frame: &Frame, handle: BodyHandle) -> Option<Culprit> {
    if let Some(body) = frame.body_of(handle) {
        return Some(Culprit {
            name: body.name.to_owned(),
            item: Picked::Body(body).path(frame),
            body: Some(body.name.to_owned()),
        });
    }

    let mut characters = frame.characters();
    let character = characters.find(|character| character.bodies().any(|body| body == handle))?;
    Some(Culprit {
        name: character.name.to_owned(),
        item: ItemKind::Character.path(character.like),
        body: None,
    })
}
