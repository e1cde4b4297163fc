//! The inputs that fire a character's triggers, each with what became of its trigger.

use feelwright_runtime::animation::Parameter;
use feelwright_runtime::{Character, Command, Take};

use crate::document::take::Control;
use crate::playback::{EventLog, FiredTrigger, TriggerEnding};

/// A button's press, or a command, that fires a trigger.
pub struct TriggerPress<'a> {
    /// The tick of the input. The graph sees it in the next step that is simulated.
    pub tick: u64,
    pub control: Control,
    pub trigger: &'a str,
    /// `None` if the log has not got that far, or if the press changed nothing, as when its button was down already.
    pub fired: Option<&'a FiredTrigger>,
}

impl TriggerPress<'_> {
    pub fn is_lost(&self) -> bool {
        matches!(
            self.fired.and_then(|fired| fired.ending),
            Some((TriggerEnding::Lost, _))
        )
    }

    pub fn is_used(&self) -> bool {
        matches!(
            self.fired.and_then(|fired| fired.ending),
            Some((TriggerEnding::Used, _))
        )
    }

    /// What became of the press, as a sentence.
    pub fn summary(&self) -> String {
        let trigger = self.trigger;
        match self.fired.map(|fired| fired.ending) {
            Some(Some((TriggerEnding::Used, tick))) => format!("{trigger} is pressed here, and used by tick {tick}"),
            Some(Some((TriggerEnding::Lost, tick))) => format!("{trigger} is pressed here, and lost by tick {tick}"),
            Some(None) => format!("{trigger} is pressed here, and waits in its buffer"),
            None => format!("{trigger} is pressed here, and the graph has not seen it"),
        }
    }
}

/// A character's presses in a take, in order.
pub fn trigger_presses<'a>(
    take: &'a Take,
    name: &str,
    character: &'a Character,
    log: &'a EventLog,
) -> Vec<TriggerPress<'a>> {
    let mut presses = Vec::new();
    for timed in take
        .commands
        .iter()
        .filter(|timed| timed.command.character() == Some(name))
    {
        let Some((control, true)) = Control::of(&timed.command) else {
            continue;
        };
        for trigger in triggers_fired_by(&timed.command, character) {
            presses.push(TriggerPress {
                tick: timed.tick.into(),
                control: control.clone(),
                trigger,
                fired: None,
            });
        }
    }

    // A firing comes from the last press before it. If that press has one already, a signal fired the trigger.
    for fired in log.triggers.iter().filter(|fired| fired.character == name) {
        let earlier = presses.partition_point(|press| press.tick < fired.tick);
        if let Some(press) = presses[..earlier].iter_mut().rfind(|press| press.trigger == fired.name) {
            press.fired.get_or_insert(fired);
        }
    }
    presses
}

fn triggers_fired_by<'a>(command: &'a Command, character: &'a Character) -> Vec<&'a str> {
    let is_trigger = |name: &&str| matches!(character.graph.parameters.get(name), Some(Parameter::Trigger { .. }));

    if let Command::Fire { parameter, .. } = command {
        vec![parameter]
    } else if let Some(button) = pressed_button(command) {
        let bindings = character.controller.bindings.iter();
        let bound = bindings.filter(|binding| binding.button_name() == Some(&button));
        bound
            .map(|binding| binding.parameter.as_str())
            .filter(is_trigger)
            .collect()
    } else {
        Vec::new()
    }
}

/// The name of the button that a command presses.
pub fn pressed_button(command: &Command) -> Option<String> {
    match Control::of(command)? {
        (Control::Button(name), true) => Some(name),
        (Control::Button(_) | Control::Stick | Control::Trigger(_), _) => None,
    }
}
