//! The components that steer a character. Only their changes become commands, which keeps a take small.

use bevy::prelude::*;
use feelwright_runtime::animation::Input;
use feelwright_runtime::commands::HostRelease;
use feelwright_runtime::{CommandError, HostMotion};

use crate::convert::facing_of;
use crate::entities::CharacterStatus;
use crate::simulation::{Simulation, SimulationSystems};

/// A character's stick and buttons. Write it in any schedule: a press and its release between two ticks both count.
#[derive(Clone, Component, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct CharacterInput {
    /// The stick along the world's X and Z. A length above 1 counts as 1.
    pub stick: Vec2,
    /// The direction to face while strafing, along the world's X and Z. With zero, the character keeps its facing.
    pub aim: Vec2,
    held: Vec<String>,
    /// The presses (`true`) and the releases that no tick has had yet, in order.
    unsent: Vec<(String, bool)>,
    sent_aim: Vec2,
}

impl CharacterInput {
    /// Presses one of the scene's buttons, or a built-in one: `Jump`, `Attack`, `Dodge`, `Aim` or `Special`.
    pub fn press(&mut self, button: &str) {
        self.set_pressed(button, true);
    }

    /// Lets a button go.
    pub fn release(&mut self, button: &str) {
        self.set_pressed(button, false);
    }

    /// Presses a button or lets it go, unless it is so already.
    pub fn set_pressed(&mut self, button: &str, is_pressed: bool) {
        if self.pressed(button) == is_pressed {
            return;
        }
        if is_pressed {
            self.held.push(button.to_owned());
        } else {
            self.held.retain(|held| held != button);
        }
        self.unsent.push((button.to_owned(), is_pressed));
    }

    /// Whether a button is down.
    pub fn pressed(&self, button: &str) -> bool {
        self.held.iter().any(|held| held == button)
    }

    /// Whether a button has gone down since the last tick. Ask in `FixedUpdate`, before [`SimulationSystems::Input`].
    pub fn just_pressed(&self, button: &str) -> bool {
        self.unsent
            .iter()
            .any(|(name, is_pressed)| *is_pressed && name == button)
    }
}

/// The parameters that a game gives to a character's animation graph. Those that the controller's bindings set need
/// no code.
#[derive(Clone, Component, Debug, Default)]
pub struct GraphParameters {
    /// The last value of each float and bool.
    values: Vec<(String, Input)>,
    unsent: Vec<(String, Input)>,
}

impl GraphParameters {
    /// Sets a float parameter.
    pub fn set_float(&mut self, parameter: &str, value: f32) {
        self.set(parameter, Input::Float(value));
    }

    /// Sets a bool parameter.
    pub fn set_bool(&mut self, parameter: &str, value: bool) {
        self.set(parameter, Input::Bool(value));
    }

    /// Fires a trigger.
    pub fn fire(&mut self, trigger: &str) {
        self.unsent.push((trigger.to_owned(), Input::Trigger));
    }

    fn set(&mut self, parameter: &str, input: Input) {
        match self.values.iter_mut().find(|(name, _)| name == parameter) {
            Some((_, known)) if *known == input => return,
            Some((_, known)) => *known = input,
            None => self.values.push((parameter.to_owned(), input)),
        }
        self.unsent.retain(|(name, _)| name != parameter);
        self.unsent.push((parameter.to_owned(), input));
    }
}

/// Has the game's own physics move a character. The entity's `Transform`, at its feet, then goes into each tick with
/// these values. Feelwright animates the character, and runs its rules and its effects.
///
/// Removing the component hands the character back to its controller.
#[derive(Clone, Component, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct HostDriven {
    /// The velocity relative to what the character stands on, in metres a second.
    pub velocity: Vec3,
    /// Whether the character stands on something. When this comes on, it has landed.
    pub grounded: bool,
    /// Set it when the character takes off in a jump. The tick clears it.
    pub jumped: bool,
}

pub fn plugin(app: &mut App) {
    let systems = (send_input, send_parameters, send_host_motion).chain();
    app.add_systems(FixedUpdate, systems.in_set(SimulationSystems::Input))
        .add_observer(release_from_host);
}

fn send_input(mut simulation: ResMut<Simulation>, mut characters: Query<(Ref<CharacterStatus>, &mut CharacterInput)>) {
    let world = simulation.quiet_world_mut();
    for (status, mut input) in &mut characters {
        // An input that nobody writes is left alone, so that commands and takes can steer the character.
        if !input.is_changed() && !status.is_added() {
            continue;
        }
        let input = input.bypass_change_detection();
        let handle = status.handle;

        // A character that has just come into the world knows nothing of what is held.
        if status.is_added() {
            input.unsent = input.held.iter().map(|button| (button.clone(), true)).collect();
            input.sent_aim = Vec2::ZERO;
        }

        // The world shortens a long stick too, but may round it otherwise.
        let stick = input.stick.clamp_length_max(1.0);
        let is_known = |known: [f32; 2]| stick.abs_diff_eq(known.into(), 1e-6);
        if world.character_of(handle).is_some_and(|view| !is_known(view.stick)) {
            report(&status, world.steer(handle, stick.into()));
        }
        if input.aim != input.sent_aim {
            input.sent_aim = input.aim;
            report(&status, world.aim(handle, input.aim.into()));
        }
        for (button, is_pressed) in input.unsent.drain(..) {
            report(&status, world.press(handle, &button, is_pressed));
        }
    }
}

fn send_parameters(
    mut simulation: ResMut<Simulation>,
    mut characters: Query<(Ref<CharacterStatus>, &mut GraphParameters)>,
) {
    let world = simulation.quiet_world_mut();
    for (status, mut parameters) in &mut characters {
        let GraphParameters { values, unsent } = parameters.bypass_change_detection();
        if status.is_added() {
            unsent.retain(|(_, input)| *input == Input::Trigger);
            unsent.extend(values.iter().cloned());
        }
        for (parameter, input) in unsent.drain(..) {
            report(&status, world.set_parameter(status.handle, &parameter, input));
        }
    }
}

fn send_host_motion(
    mut simulation: ResMut<Simulation>,
    mut characters: Query<(&CharacterStatus, &Transform, &mut HostDriven)>,
) {
    for (status, transform, mut host) in &mut characters {
        let feet = transform.translation.into();
        let mut motion = HostMotion::new(feet, facing_of(transform.rotation), host.velocity.into(), host.grounded);
        motion.jumped = std::mem::take(&mut host.bypass_change_detection().jumped);
        report(status, simulation.quiet_world_mut().host_move(status.handle, motion));
    }
}

fn release_from_host(
    removed: On<Remove, HostDriven>,
    statuses: Query<&CharacterStatus>,
    simulation: Option<ResMut<Simulation>>,
) {
    if let Some((status, mut simulation)) = statuses.get(removed.entity).ok().zip(simulation) {
        // The character may be going too.
        _ = simulation.command(HostRelease::new(&status.name));
    }
}

fn report(status: &CharacterStatus, result: Result<(), CommandError>) {
    if let Err(error) = result {
        warn!("The input of `{}` did nothing: {error}", status.name);
    }
}
