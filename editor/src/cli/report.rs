//! What `feelwright run` says about a tick. The field names here are the keys of its JSON, which scripts rely on.

use std::io::{self, Write};

use feelwright_runtime::particles::Activity;
use feelwright_runtime::physics::{BodyHandle, ContactEvent};
use feelwright_runtime::{BodyView, CharacterEvent, CharacterView, EffectView, Event, World};
use serde::{Serialize, Serializer};

#[derive(Serialize)]
pub struct TickReport<'a> {
    tick: u64,
    time: f64,
    hash: String,
    bodies: ByName<'a, BodyReport>,
    emitters: ByName<'a, EffectReport>,
    characters: ByName<'a, CharacterReport<'a>>,
    events: Vec<EventReport>,
}

/// A JSON object whose keys keep their order.
struct ByName<'a, T>(Vec<(&'a str, T)>);

#[derive(Serialize)]
struct BodyReport {
    position: [f32; 3],
    rotation: [f32; 4],
    velocity: [f32; 3],
    /// In degrees a second.
    angular_velocity: [f32; 3],
    asleep: bool,
}

#[derive(Serialize)]
struct EffectReport {
    alive: u64,
    state: &'static str,
    spawned: u64,
    dropped: u64,
    dropped_copies: u64,
}

#[derive(Serialize)]
struct CharacterReport<'a> {
    position: [f32; 3],
    state: Option<&'a str>,
    grounded: bool,
    limp: bool,
}

#[derive(Serialize)]
pub struct EventReport {
    tick: u64,
    kind: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bodies: Vec<String>,
    #[serde(flatten)]
    detail: Option<EventDetail>,
}

/// The fields that an event has besides its tick, its kind and its bodies.
#[derive(Serialize)]
#[serde(untagged)]
enum EventDetail {
    Clip {
        name: String,
        character: String,
        clip: String,
        weight: f32,
    },
    Contact {
        point: [f32; 3],
        normal: [f32; 3],
        impulse: f32,
    },
    Character {
        character: String,
        speed: f32,
    },
}

impl<'a> TickReport<'a> {
    pub fn new(world: &'a World, events: Vec<EventReport>) -> Self {
        let bodies = world.bodies().map(|body| (body.name, BodyReport::new(&body)));
        let effects = world.effects().map(|effect| (effect.name, EffectReport::new(&effect)));
        let characters = world
            .characters()
            .map(|character| (character.name, CharacterReport::new(&character)));

        Self {
            tick: world.tick(),
            time: world.tick() as f64 / f64::from(world.settings().scene().tick_rate),
            hash: format!("{:016x}", world.hash()),
            bodies: ByName(bodies.collect()),
            emitters: ByName(effects.collect()),
            characters: ByName(characters.collect()),
            events,
        }
    }

    /// Writes the report for a person to read, with no line break at its end.
    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { tick, time, hash, .. } = self;
        write!(
            out,
            "tick {tick}, {time:.3} s, hash {hash}, {} events",
            self.events.len()
        )?;

        for (name, body) in &self.bodies.0 {
            write!(out, "\n  {name:<16} at {:.3?}, ", body.position)?;
            if body.asleep {
                write!(out, "asleep")?;
            } else {
                write!(out, "velocity {:.3?}", body.velocity)?;
            }
        }

        for (name, effect) in &self.emitters.0 {
            write!(
                out,
                "\n  {name:<16} {}, {} alive, {} dropped",
                effect.state, effect.alive, effect.dropped
            )?;
            if effect.dropped_copies > 0 {
                write!(out, ", dropped copies: {}", effect.dropped_copies)?;
            }
        }

        for (name, character) in &self.characters.0 {
            let state = character.state.unwrap_or("no state");
            write!(out, "\n  {name:<16} at {:.3?}, in {state}", character.position)?;
        }
        Ok(())
    }
}

impl<T: Serialize> Serialize for ByName<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, item)| (name, item)))
    }
}

impl BodyReport {
    fn new(body: &BodyView) -> Self {
        let status = body.status;
        Self {
            position: status.pose.position,
            rotation: status.pose.rotation,
            velocity: status.velocity,
            angular_velocity: status.angular_velocity.map(f32::to_degrees),
            asleep: status.asleep,
        }
    }
}

impl EffectReport {
    fn new(effect: &EffectView) -> Self {
        Self {
            alive: effect.tally.alive,
            state: match effect.activity {
                Activity::Emitting => "emitting",
                Activity::Draining => "draining",
                _ => "dormant",
            },
            spawned: effect.tally.spawned,
            dropped: effect.tally.dropped,
            dropped_copies: effect.dropped_copies,
        }
    }
}

impl<'a> CharacterReport<'a> {
    fn new(character: &CharacterView<'a>) -> Self {
        Self {
            position: character.position,
            state: character.animator.state(),
            grounded: character.grounded,
            limp: character.limp,
        }
    }
}

impl EventReport {
    /// Describes an event of the tick that a world has just simulated.
    pub fn new(world: &World, event: &Event) -> Option<Self> {
        Some(match event {
            Event::ContactBegin(contact) => Self::contact(world, "contact_begin", contact),
            Event::ContactEnd(contact) => Self::contact(world, "contact_end", contact),
            Event::SensorEnter(contact) => Self::contact(world, "sensor_enter", contact),
            Event::SensorExit(contact) => Self::contact(world, "sensor_exit", contact),
            Event::SetAside(body) => Self::with_detail(world, "set_aside", &[*body], None),
            Event::TooManyPairs => Self::with_detail(world, "too_many_pairs", &[], None),

            Event::Jump(jump) => Self::character(world, "jump", jump),
            Event::Land(landing) => Self::character(world, "land", landing),
            Event::Knocked(knock) => Self::character(world, "knocked", knock),
            Event::Crushed(crush) => Self::character(world, "crushed", crush),
            Event::Clip(event) => {
                let detail = EventDetail::Clip {
                    name: event.name.clone(),
                    character: event.character.clone(),
                    clip: event.clip.clone(),
                    weight: event.weight,
                };
                Self::with_detail(world, "clip_event", &[], Some(detail))
            }

            // The enum may grow. An event that is not known here is left out.
            _ => return None,
        })
    }

    fn contact(world: &World, kind: &'static str, contact: &ContactEvent) -> Self {
        let detail = EventDetail::Contact {
            point: contact.point,
            normal: contact.normal,
            impulse: contact.impulse,
        };
        Self::with_detail(world, kind, &contact.bodies, Some(detail))
    }

    fn character(world: &World, kind: &'static str, event: &CharacterEvent) -> Self {
        let detail = EventDetail::Character {
            character: event.character.clone(),
            speed: event.speed,
        };
        Self::with_detail(world, kind, &[], Some(detail))
    }

    fn with_detail(world: &World, kind: &'static str, bodies: &[BodyHandle], detail: Option<EventDetail>) -> Self {
        let name = |body: &BodyHandle| world.body_name(*body).unwrap_or_default().to_owned();
        Self {
            tick: world.tick(),
            kind,
            bodies: bodies.iter().map(name).collect(),
            detail,
        }
    }
}
