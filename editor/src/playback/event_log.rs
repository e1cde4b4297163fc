//! What happened in a run, tick by tick, in words.

use std::collections::BTreeSet;
use std::sync::Arc;

use feelwright_runtime::animation::Reason;
use feelwright_runtime::physics::{BodyHandle, ContactEvent};
use feelwright_runtime::{Character, Event, Scene, Take, World};

use super::move_log::MoveLog;
use super::span_log::SpanLog;
use super::trigger_log::{self, FiredTrigger};
use crate::document::take::authored_character;
use crate::util::moves;

/// Each list is in order of tick. Cloning the log is cheap, since the lists are shared until they change.
#[derive(Clone, Default)]
pub struct EventLog {
    pub state_entries: Arc<Vec<StateEntry>>,
    pub triggers: Arc<Vec<FiredTrigger>>,
    pub moves: MoveLog,
    /// The hardest of the contacts that began in each tick.
    pub contacts: Arc<Vec<LogLine>>,
    /// Clip events, jumps, landings and the like.
    pub events: Arc<Vec<LogLine>>,
    pub spans: SpanLog,
    pub hits: Arc<Vec<LoggedHit>>,
    pub landings: Arc<Vec<Landing>>,
    /// The name of each rule that ran.
    pub rules: Arc<Vec<LogLine>>,
    /// The log covers the ticks up to this one, which it does not have yet.
    next_tick: u64,
}

/// A layer of a character's graph entering a state.
#[derive(Clone, Debug)]
pub struct StateEntry {
    pub tick: u64,
    pub character: String,
    /// `None` for the base layer.
    pub layer: Option<String>,
    pub state: String,
    /// The transition that fired. It is `None` at the start, and when an edit changed the state.
    pub transition: Option<String>,
    /// The tick at which the character was next removed, if it was.
    pub removed_at: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct LogLine {
    pub tick: u64,
    pub text: Arc<str>,
}

#[derive(Clone, Debug)]
pub struct LoggedHit {
    pub tick: u64,
    pub attacker: String,
    pub victim: String,
}

/// A character's coming down on a body.
#[derive(Clone, Debug)]
pub struct Landing {
    pub tick: u64,
    pub character: String,
    pub body: String,
    pub position: [f32; 3],
}

impl EventLog {
    /// A log whose first tick is a world's.
    pub fn starting_at(world: &World) -> Self {
        let mut log = Self {
            next_tick: world.tick(),
            ..Self::default()
        };
        log.record(world);
        log
    }

    /// The scene's character of a name, or else the one that a take or this log knows it to be a copy of.
    pub fn authored_character<'a>(&self, scene: &'a Scene, take: &Take, name: &str) -> Option<&'a Character> {
        let logged = || scene.characters.get(&self.spans.characters.get(name)?.template);
        authored_character(scene, take, name).or_else(logged)
    }

    /// The first tick that the log does not have yet.
    pub fn next_tick(&self) -> u64 {
        self.next_tick
    }

    /// Whether the log has a step after a tick in which a character was not held still, and so saw its input.
    pub(super) fn has_stepped_since(&self, character: &str, tick: u64) -> bool {
        self.next_tick > tick + 1 && !self.spans.is_held_since(character, tick)
    }

    /// Adds the step that led to a world's tick, if that tick is the next one for the log.
    pub fn record(&mut self, world: &World) {
        let tick = world.tick();
        if tick != self.next_tick {
            return;
        }
        self.next_tick += 1;

        // During a hit-stop the animators still report the transitions of the tick before it.
        if !world.is_stopped() {
            self.record_removals(world);
            self.record_state_entries(world);
            for character in world.characters().filter(|character| !character.is_frozen()) {
                if trigger_log::has_news(&self.triggers, &character) {
                    trigger_log::record(Arc::make_mut(&mut self.triggers), &character, tick);
                }
                self.moves.record(&character, tick);
            }
        }

        self.spans.record(world);
        self.record_outcomes(world);
        if let Some(contact) = hardest_new_contact(world) {
            let [first, second] = contact.bodies.map(|body| body_name(world, body));
            let text = format!("{second} meets {first}, {:.1} N·s", contact.impulse).into();
            Arc::make_mut(&mut self.contacts).push(LogLine { tick, text });
        }

        let events = world.lifecycle_events().iter().chain(world.events());
        for text in events.filter_map(|event| describe(world, event)) {
            Arc::make_mut(&mut self.events).push(LogLine {
                tick,
                text: text.into(),
            });
        }
    }

    /// Adds the last step's hits and landings, and the rules that it ran.
    fn record_outcomes(&mut self, world: &World) {
        let tick = world.tick();
        for event in world.events() {
            if let Event::Hit(hit) = event {
                Arc::make_mut(&mut self.hits).push(LoggedHit {
                    tick,
                    attacker: hit.character.clone(),
                    victim: hit.victim.clone(),
                });
            } else if let Event::Land(landing) = event
                && let Some(character) = world.character(&landing.character)
                && let Some(body) = character.ground().and_then(|ground| world.body_name(ground))
            {
                Arc::make_mut(&mut self.landings).push(Landing {
                    tick,
                    character: landing.character.clone(),
                    body: body.to_owned(),
                    position: character.position,
                });
            }
        }

        // A heap that collapses may run one rule a thousand times in a tick.
        for name in world.fired_rules().collect::<BTreeSet<_>>() {
            Arc::make_mut(&mut self.rules).push(LogLine {
                tick,
                text: name.into(),
            });
        }
    }

    /// Ends the states of each character that has just been removed.
    fn record_removals(&mut self, world: &World) {
        for event in world.lifecycle_events() {
            let Event::CharacterRemoved(removed) = event else {
                continue;
            };
            let entries = Arc::make_mut(&mut self.state_entries).iter_mut().rev();
            let own = entries.filter(|entry| entry.character == removed.name);
            for entry in own.take_while(|entry| entry.removed_at.is_none()) {
                entry.removed_at = Some(world.tick());
            }
        }
    }

    fn record_state_entries(&mut self, world: &World) {
        for character in world.characters() {
            let verdicts = character.animator.verdicts();
            for playing in character.animator.playing() {
                // A transition may lead back into the same state, and an edit may change the state with no transition.
                let fired = verdicts
                    .iter()
                    .find(|verdict| verdict.layer == playing.layer && verdict.reason == Reason::Fired);
                let is_same_layer =
                    |entry: &&StateEntry| entry.character == character.name && entry.layer.as_deref() == playing.layer;
                let last_entry = self
                    .state_entries
                    .iter()
                    .rfind(is_same_layer)
                    .filter(|entry| entry.removed_at.is_none());
                if fired.is_none() && last_entry.is_some_and(|entry| entry.state == playing.state) {
                    continue;
                }

                Arc::make_mut(&mut self.state_entries).push(StateEntry {
                    tick: world.tick(),
                    character: character.name.to_owned(),
                    layer: playing.layer.map(str::to_owned),
                    state: playing.state.to_owned(),
                    transition: fired.map(|verdict| verdict.transition.name().to_owned()),
                    removed_at: None,
                });
            }
        }
    }

    /// Forgets a tick and all after it.
    pub fn forget_from(&mut self, tick: u64) {
        if self.next_tick <= tick {
            return;
        }
        self.next_tick = tick;
        Arc::make_mut(&mut self.state_entries).retain(|entry| entry.tick < tick);
        for entry in Arc::make_mut(&mut self.state_entries) {
            entry.removed_at.take_if(|removed_at| *removed_at >= tick);
        }
        trigger_log::forget_from(Arc::make_mut(&mut self.triggers), tick);
        self.moves.forget_from(tick);
        self.spans.forget_from(tick);
        Arc::make_mut(&mut self.hits).retain(|hit| hit.tick < tick);
        Arc::make_mut(&mut self.landings).retain(|landing| landing.tick < tick);
        Arc::make_mut(&mut self.rules).retain(|line| line.tick < tick);
        Arc::make_mut(&mut self.contacts).retain(|line| line.tick < tick);
        Arc::make_mut(&mut self.events).retain(|line| line.tick < tick);
    }
}

fn hardest_new_contact(world: &World) -> Option<&ContactEvent> {
    let contacts = world.events().iter().filter_map(|event| match event {
        Event::ContactBegin(contact) => Some(contact),
        _ => None,
    });
    contacts.max_by(|a, b| a.impulse.total_cmp(&b.impulse))
}

/// An event in words, if it is one for the log's list of events.
fn describe(world: &World, event: &Event) -> Option<String> {
    Some(match event {
        Event::Clip(clip_event) => format!("{}: {}", clip_event.character, clip_event.name),
        Event::Jump(jump) => format!("{} jumps", jump.character),
        Event::Land(landing) => format!("{} lands at {:.1} m/s", landing.character, landing.speed),
        Event::Knocked(knock) => format!("{} is knocked over", knock.character),
        Event::Crushed(crush) => format!("{} is crushed", crush.character),
        Event::Move(made) => format!("{} {}", made.character, moves::verb(made.kind)),
        Event::Hit(hit) if hit.limb.is_empty() => format!("{} hits {} with {}", hit.character, hit.victim, hit.hitbox),
        Event::Hit(hit) => format!(
            "{} hits {} on {} with {}",
            hit.character, hit.victim, hit.limb, hit.hitbox
        ),
        Event::WindowOpened(window) => format!("{}: {} opens", window.character, window.name),
        Event::WindowClosed(window) => format!("{}: {} closes", window.character, window.name),
        Event::CharacterAdded(added) => format!("{} is added, like {}", added.name, added.like),
        Event::CharacterRemoved(removed) => format!("{} is removed", removed.name),
        Event::Raised(raised) if raised.character.is_empty() => raised.name.clone(),
        Event::Raised(raised) => format!("{}: {}", raised.character, raised.name),
        Event::Sound(sound) => format!(
            "{} sounds, at pitch {:.2} and volume {:.2}",
            sound.sound, sound.pitch, sound.volume
        ),
        Event::Rumble(rumble) => format!("The pad rumbles for {:.2} s", rumble.duration),
        Event::SetAside(body) => format!("{} is set aside", body_name(world, *body)),
        Event::TooManyPairs => "Too many bodies overlap, so some do not collide".to_owned(),
        Event::SensorEnter(overlap) => {
            let [sensor, visitor] = overlap.bodies.map(|body| body_name(world, body));
            format!("{visitor} enters {sensor}")
        }
        // Contacts have a list of their own, and a mechanic may launch a character in every tick. The ends of contacts
        // and overlaps are not logged, and nor are bodies that come and go.
        _ => return None,
    })
}

fn body_name(world: &World, body: BodyHandle) -> &str {
    world.body_name(body).unwrap_or("something")
}
