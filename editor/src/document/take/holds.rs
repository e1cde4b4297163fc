//! A character's input in a take, as stretches in which a button is down or the stick points one way.

use std::collections::BTreeMap;

use feelwright_runtime::commands::Press;
use feelwright_runtime::{Button, Character, Command, Scene, Take};

/// What a player works.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub enum Control {
    Stick,
    Button(String),
    /// A trigger of the character's graph, which a game fires by command.
    Trigger(String),
}

/// A press of a button, a firing of a trigger, or a push of the stick within one of eight directions.
#[derive(Clone, Debug)]
pub struct Hold {
    pub start: u32,
    /// `None` if the take never lets go. A trigger's is its start.
    pub end: Option<u32>,
    /// For the stick, its direction as eighths of a turn from +Z towards +X.
    pub octant: Option<u8>,
    /// The position in the take's commands of the one that begins the hold.
    pub first_command: usize,
    /// The position of the one that ends it: a release, or the first of the next hold.
    pub last_command: Option<usize>,
}

/// Names one hold of a take.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct InputId {
    pub character: String,
    pub control: Control,
    pub start: u32,
}

impl Control {
    pub fn name(&self) -> &str {
        match self {
            Self::Stick => "Stick",
            Self::Button(name) | Self::Trigger(name) => name,
        }
    }

    /// The control that a command works, and whether it is pushed afterwards.
    pub fn of(command: &Command) -> Option<(Self, bool)> {
        match command {
            Command::Move { stick, .. } => Some((Self::Stick, *stick != [0.0; 2])),
            Command::SetButton { button, down, .. } => Some((Self::Button(format!("{button:?}")), *down)),
            Command::Press(press) => Some((Self::Button(press.button.clone()), press.down)),
            Command::Fire { parameter, .. } => Some((Self::Trigger(parameter.clone()), true)),
            // No other command is a player's input.
            _ => None,
        }
    }

    /// Whether a command works this control for a character.
    pub fn is_worked_by(&self, command: &Command, character: &str) -> bool {
        command.character() == Some(character) && Self::of(command).is_some_and(|(control, _)| control == *self)
    }

    /// The command that pushes the control, or lets it go. A stick is pushed along +X. A trigger is only ever fired.
    pub fn command(&self, character: &str, down: bool) -> Command {
        let character = character.to_owned();
        match self {
            Self::Stick => Command::Move {
                character,
                stick: [f32::from(u8::from(down)), 0.0],
            },
            Self::Button(name) => match Button::named(name) {
                Some(button) => Command::SetButton {
                    character,
                    button,
                    down,
                },
                None => Press::new(character, name, down).into(),
            },
            Self::Trigger(name) => Command::Fire {
                character,
                parameter: name.clone(),
            },
        }
    }
}

impl Hold {
    /// What the stick's directions are called, by their octants.
    pub const DIRECTIONS: [&str; 8] = ["+Z", "+X +Z", "+X", "+X -Z", "-Z", "-X -Z", "-X", "-X +Z"];

    /// The stick, fully over in one of those directions.
    pub fn stick_in(octant: usize) -> [f32; 2] {
        let (x, z) = (octant as f32 * 45.0).to_radians().sin_cos();
        [x, z].map(|part| (part * 1e3).round() / 1e3 + 0.0)
    }
}

impl InputId {
    /// The holds of the control in a take, with this one's position among them.
    pub fn find(&self, take: &Take) -> Option<(Vec<Hold>, usize)> {
        let holds = holds_of(take, &self.character).remove(&self.control)?;
        let position = holds.iter().rposition(|hold| hold.start == self.start)?;
        Some((holds, position))
    }
}

/// The holds of each control that a take works for a character, in order.
pub fn holds_of(take: &Take, character: &str) -> BTreeMap<Control, Vec<Hold>> {
    let mut holds_by_control = BTreeMap::<_, Vec<Hold>>::new();
    let commands = take.commands.iter().enumerate();
    for (index, timed) in commands.filter(|(_, timed)| timed.command.character() == Some(character)) {
        let Some((control, is_down)) = Control::of(&timed.command) else {
            continue;
        };
        let is_instant = matches!(control, Control::Trigger(_));
        let octant = octant_of(&timed.command);
        let holds = holds_by_control.entry(control).or_default();

        // A button that is down already, and a stick that wavers within one direction, begin nothing new.
        if let Some(held) = holds.last_mut().filter(|last| last.end.is_none()) {
            if is_down && held.octant == octant {
                continue;
            }
            held.end = Some(timed.tick);
            held.last_command = Some(index);
        }
        if is_down {
            holds.push(Hold {
                start: timed.tick,
                end: is_instant.then_some(timed.tick),
                octant,
                first_command: index,
                last_command: is_instant.then_some(index),
            });
        }
    }
    holds_by_control.retain(|_, holds| !holds.is_empty());
    holds_by_control
}

fn octant_of(command: &Command) -> Option<u8> {
    let Command::Move { stick: [x, z], .. } = command else {
        return None;
    };
    Some((x.atan2(*z).to_degrees() / 45.0).round().rem_euclid(8.0) as u8)
}

/// The scene's character of a name, or else the one that a take spawns or loads a copy of under that name.
pub fn authored_character<'a>(scene: &'a Scene, take: &Take, name: &str) -> Option<&'a Character> {
    let template = || {
        take.commands.iter().find_map(|timed| match &timed.command {
            Command::SpawnCharacter(spawn) if spawn.name == name => scene.characters.get(&spawn.like),
            Command::Load(load) => scene.characters.get(load.save.template_of(name)?),
            _ => None,
        })
    };
    scene.characters.get(name).or_else(template)
}
