//! The ready controllers that a designer starts from, each with its camera. Their values are those of the samples.

use feelwright_params::{Declared, Param, ParamPath, Role};
use feelwright_runtime::{Character, Controller, FollowCamera};

use super::{Change, Edit, ItemKind, Project, key};
use crate::io::source;

/// A controller and a camera that suit one kind of game.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum ReadyController {
    Precise2d,
    Floaty3d,
    HeavyAction,
    TopDown,
}

impl ReadyController {
    pub const ALL: [Self; 4] = [Self::Precise2d, Self::Floaty3d, Self::HeavyAction, Self::TopDown];

    pub fn label(self) -> &'static str {
        match self {
            Self::Precise2d => "Precise 2D",
            Self::Floaty3d => "Floaty 3D",
            Self::HeavyAction => "Heavy action",
            Self::TopDown => "Top-down",
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Precise2d => "A side view with instant turns, a dash in eight directions, wall jumps and ledges.",
            Self::Floaty3d => "Momentum, a high double jump, wall jumps, ledges, a sprint and a ground pound.",
            Self::HeavyAction => "A view over the shoulder, slow turns, a dodge into a sprint, and strafing.",
            Self::TopDown => "A fixed view from above, quick turns, a dash, and strafing.",
        }
    }

    /// The name of its sample character, and of its sample camera.
    fn file_name(self) -> &'static str {
        match self {
            Self::Precise2d => "precise_2d.ron",
            Self::Floaty3d => "floaty_3d.ron",
            Self::HeavyAction => "heavy_action.ron",
            Self::TopDown => "top_down.ron",
        }
    }
}

impl Project {
    /// Plans to give a character a ready controller, and to make the scene's camera follow it in that style.
    /// Returns `None` if there is no such character.
    pub fn plan_ready_controller(&self, name: &str, ready: ReadyController) -> Option<Change> {
        let character = self.scene().characters.get(name)?;
        let sample: Character = source::sample(&format!("characters/{}", ready.file_name()));
        let mut camera: FollowCamera = source::sample(&format!("cameras/{}", ready.file_name()));

        let size = character.controller.height / sample.controller.height;
        let controller = fit_controller(sample.controller, &character.controller, size);
        let controller_path = ItemKind::Controller.slot_in(&ItemKind::Character.path(name));
        let mut edits = self.behaviour_edits(&controller_path, &controller);

        // A character that is open alone has no scene of its own, and so no camera.
        let camera_path = ItemKind::Camera.slot();
        if self.owns(&camera_path) {
            // The camera backs away from a large character. For a small one it stays put, to keep its jumps in view.
            camera.distance = scaled(camera.distance, size.max(1.0));
            camera.height = scaled(camera.height, size);
            camera.shoulder = scaled(camera.shoulder, size);
            edits.extend(self.behaviour_edits(&camera_path, &camera));
            let followed = camera_path.child(key!(FollowCamera.character));
            edits.push(Edit::set(followed, &name.to_owned()));
        }

        let label = format!("Start {name} from {}", ready.label());
        Some(Change { label, edits })
    }

    /// An edit for each of a record's fields that differs, apart from those that place it in a level.
    fn behaviour_edits<T: Declared + Param>(&self, path: &ParamPath, record: &T) -> Vec<Edit> {
        let values = record.to_value();
        let mut edits = Vec::new();
        for field in T::record().fields.iter().filter(|field| field.role == Role::Behaviour) {
            let field_path = path.child(field.name);
            if let Some(value) = values.child(field.name)
                && self.value(&field_path) != Some(value)
            {
                edits.push(Edit::Set(field_path, value.clone()));
            }
        }
        edits
    }
}

/// A ready controller for a character that is `size` times as tall as the sample. It keeps whatever ties the
/// character's own controller to its model, its graph and its scene.
fn fit_controller(mut ready: Controller, own: &Controller, size: f32) -> Controller {
    ready.radius = own.radius;
    ready.height = own.height;
    ready.layer.clone_from(&own.layer);
    ready.mask.clone_from(&own.mask);
    ready.bindings.clone_from(&own.bindings);
    ready.strafe.target.clone_from(&own.strafe.target);

    // These lengths are those of a body. The lengths of moves stay as they are, since levels are built to them.
    let body_lengths = [
        &mut ready.step_height,
        &mut ready.ground_snap,
        &mut ready.head_correction,
        &mut ready.foot_correction,
        &mut ready.crouch.height,
        &mut ready.ledge.hand_height,
        &mut ready.ledge.mantle_height,
    ];
    for length in body_lengths {
        *length = scaled(*length, size);
    }
    ready
}

/// A length times a factor, to the centimetre.
fn scaled(metres: f32, factor: f32) -> f32 {
    (metres * factor * 100.0).round() / 100.0
}
