//! Finding the few rules that an event may set off, without trying them all.

use std::collections::HashMap;

use crate::scene::{RuleTrigger, Scene};

/// A scene's rules, each under one name that an event must mention to set it off. Rules are given by their positions.
#[derive(Debug, Default)]
pub(crate) struct RuleIndex {
    /// It is only looked up and never iterated, so it cannot affect a result.
    by_name: HashMap<String, Vec<usize>>,
}

impl RuleIndex {
    pub fn new(scene: &Scene) -> Self {
        let mut index = Self::default();
        for (position, rule) in scene.rules.values().enumerate() {
            let name = required_name(&rule.when).to_owned();
            index.by_name.entry(name).or_default().push(position);
        }
        index
    }

    /// The rules that need a name, in the scene's order. The empty name gives those that match anyone.
    pub fn rules_needing(&self, name: &str) -> &[usize] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }
}

/// The most selective name that a trigger insists on, or the empty name if it insists on none.
fn required_name(trigger: &RuleTrigger) -> &str {
    match trigger {
        RuleTrigger::Contact { body, layer, other, .. } => first_given(&[body, other, layer]),
        RuleTrigger::Sensor { sensor, body } => first_given(&[sensor, body]),
        RuleTrigger::Clip { character, .. }
        | RuleTrigger::Jump { character }
        | RuleTrigger::Land { character, .. }
        | RuleTrigger::Knocked { character, .. }
        | RuleTrigger::Move { character, .. }
        | RuleTrigger::Crushed { character } => character,
        RuleTrigger::Hit(trigger) => first_given(&[&trigger.character, &trigger.victim]),
        RuleTrigger::Window(trigger) => &trigger.character,
        RuleTrigger::State(trigger) => &trigger.character,
        RuleTrigger::Footfall(trigger) => &trigger.character,
        RuleTrigger::Raised { event, .. } => event,
    }
}

fn first_given<'a>(names: &[&'a String]) -> &'a str {
    names.iter().find(|name| !name.is_empty()).map_or("", |name| name)
}
