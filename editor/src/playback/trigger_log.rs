//! What became of each trigger that was fired in a run.

use feelwright_params::ParamPath;
use feelwright_runtime::CharacterView;
use feelwright_runtime::animation::{Condition, Graph, Reason, Verdict};

/// One firing of one of a graph's triggers.
#[derive(Clone, Debug)]
pub struct FiredTrigger {
    /// The tick at the end of the first step that saw the trigger.
    pub tick: u64,
    pub character: String,
    pub name: String,
    /// What that step made of each transition that waits for the trigger.
    pub attempts: Vec<Attempt>,
    /// How and at which tick the trigger stopped waiting, once it has.
    pub ending: Option<(TriggerEnding, u64)>,
}

#[derive(Clone, Debug)]
pub struct Attempt {
    /// The transition's path in the graph.
    pub transition: ParamPath,
    /// Why the transition did or did not fire, in words.
    pub reason: String,
    /// The transition whose cross-fade held it up. The path leads nowhere if that one is in another machine.
    pub held_by: Option<ParamPath>,
    pub has_fired: bool,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum TriggerEnding {
    /// A transition fired on it.
    Used,
    /// Its buffer ran out, or it was fired again, before any transition used it.
    Lost,
}

/// Whether the last step could add anything to the log of a character's triggers.
pub(super) fn has_news(log: &[FiredTrigger], character: &CharacterView) -> bool {
    let is_waiting = |trigger: &FiredTrigger| trigger.character == character.name && trigger.ending.is_none();

    // A limp character's graph stands still, and so do its triggers.
    !character.limp && (character.animator.new_triggers().next().is_some() || log.iter().any(is_waiting))
}

/// Adds the triggers that the step to a tick was the first to see, and ends those that no longer wait.
pub(super) fn record(log: &mut Vec<FiredTrigger>, character: &CharacterView, tick: u64) {
    let animator = character.animator;
    let verdicts = animator.verdicts();
    let attempts_on = |trigger: &str| -> Vec<Attempt> {
        let relevant = verdicts
            .iter()
            .filter(|verdict| waits_for(animator.graph(), verdict, trigger));
        relevant.map(Attempt::new).collect()
    };

    for name in animator.new_triggers() {
        log.push(FiredTrigger {
            tick,
            character: character.name.to_owned(),
            name: name.to_owned(),
            attempts: attempts_on(name),
            ending: None,
        });
    }

    for trigger in log {
        if trigger.character != character.name || trigger.ending.is_some() {
            continue;
        }
        let is_replaced = trigger.tick < tick && animator.new_triggers().any(|name| name == trigger.name);
        if !is_replaced && attempts_on(&trigger.name).iter().any(|attempt| attempt.has_fired) {
            trigger.ending = Some((TriggerEnding::Used, tick));
        } else if is_replaced || animator.get(&trigger.name).is_none() {
            trigger.ending = Some((TriggerEnding::Lost, tick));
        }
    }
}

/// Forgets what happened at a tick and after it.
pub(super) fn forget_from(log: &mut Vec<FiredTrigger>, tick: u64) {
    log.retain(|trigger| trigger.tick < tick);
    for trigger in log {
        trigger.ending.take_if(|(_, end)| *end >= tick);
    }
}

impl Attempt {
    pub fn new(verdict: &Verdict) -> Self {
        let held_by = match verdict.reason {
            Reason::HeldBy(name) => Some(verdict.transition.parent().child(name)),
            _ => None,
        };
        Self {
            held_by,
            transition: verdict.transition.clone(),
            reason: verdict.reason.to_string(),
            has_fired: verdict.reason == Reason::Fired,
        }
    }
}

/// Whether a verdict's transition has a trigger among its conditions.
fn waits_for(graph: &Graph, verdict: &Verdict, trigger: &str) -> bool {
    let machine = graph.scope_at(&verdict.transition.parent().parent());
    let transition = machine.and_then(|machine| machine.transitions.get(verdict.transition.name()));
    let mut conditions = transition.into_iter().flat_map(|transition| &transition.conditions);
    conditions.any(|condition| matches!(condition, Condition::Fired { parameter } if parameter == trigger))
}
