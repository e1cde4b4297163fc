//! What `feelwright run` says about a tick. The field names here are the keys of its JSON, which scripts rely on.

use std::collections::BTreeMap;
use std::io::{self, Write};

use feelwright_runtime::animation::{ClipValue, PoseScratch};
use feelwright_runtime::particles::Activity;
use feelwright_runtime::physics::{BodyHandle, ContactEvent};
use feelwright_runtime::{
    AnimationEvent, BodyChange, BodyView, CharacterChange, CharacterEvent, CharacterView, EffectView, Event,
    MechanicView, World,
};
use glam::Affine3A;
use serde::{Serialize, Serializer};

use crate::util::moves;

#[derive(Serialize)]
pub struct TickReport<'a> {
    tick: u64,
    time: f64,
    hash: String,
    bodies: ByName<'a, BodyReport>,
    emitters: ByName<'a, EffectReport>,
    characters: ByName<'a, CharacterReport<'a>>,
    #[serde(skip_serializing_if = "ByName::is_empty")]
    mechanics: ByName<'a, MechanicReport<'a>>,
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
    mode: &'static str,
    limp: bool,
    frozen: bool,
    velocity: [f32; 3],
    /// In degrees.
    facing: f32,
    like: &'a str,
    /// Each bone's position in the world.
    #[serde(skip_serializing_if = "Option::is_none")]
    joints: Option<ByName<'a, [f32; 3]>>,
}

#[derive(Serialize)]
struct MechanicReport<'a> {
    /// The state, as it would be written in a file.
    state: String,
    metrics: ByName<'a, f32>,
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
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        values: BTreeMap<String, f32>,
    },
    Hit {
        character: String,
        victim: String,
        hitbox: String,
        clip: String,
        limb: String,
        point: [f32; 3],
        normal: [f32; 3],
        direction: [f32; 3],
        #[serde(skip_serializing_if = "BTreeMap::is_empty")]
        values: BTreeMap<String, f32>,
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
    Sound {
        name: String,
        file: String,
        point: [f32; 3],
        pitch: f32,
        volume: f32,
    },
    Rumble {
        character: String,
        point: [f32; 3],
        strong_motor: f32,
        weak_motor: f32,
        duration: f32,
    },
    Presence {
        character: String,
        like: String,
    },
    Raised {
        name: String,
        character: String,
        point: [f32; 3],
        strength: f32,
    },
}

impl<'a> TickReport<'a> {
    pub fn new(world: &'a World, events: Vec<EventReport>, has_joints: bool) -> Self {
        let bodies = world.bodies().map(|body| (body.name, BodyReport::new(&body)));
        let effects = world.effects().map(|effect| (effect.name, EffectReport::new(&effect)));
        let characters = world
            .characters()
            .map(|character| (character.name, CharacterReport::new(&character, has_joints)));
        let mechanics = world
            .mechanics()
            .map(|mechanic| (mechanic.name, MechanicReport::new(world, &mechanic)));

        Self {
            tick: world.tick(),
            time: world.tick() as f64 / f64::from(world.settings().scene().tick_rate),
            hash: format!("{:016x}", world.hash()),
            bodies: ByName(bodies.collect()),
            emitters: ByName(effects.collect()),
            characters: ByName(characters.collect()),
            mechanics: ByName(mechanics.collect()),
            events,
        }
    }

    /// Writes the report for a person to read, with no line break at its end. Events are only counted.
    pub fn write_text(&self, event_count: usize, out: &mut dyn Write) -> io::Result<()> {
        let Self { tick, time, hash, .. } = self;
        write!(out, "tick {tick}, {time:.3} s, hash {hash}, {event_count} events")?;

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
            for (bone, position) in character.joints.iter().flat_map(|joints| &joints.0) {
                write!(out, "\n    {bone:<14} at {position:.3?}")?;
            }
        }

        for (name, mechanic) in &self.mechanics.0 {
            let state: Vec<_> = mechanic.state.split_whitespace().collect();
            write!(out, "\n  {name:<16} {}", state.join(" "))?;
        }
        Ok(())
    }
}

impl<T> ByName<'_, T> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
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
    fn new(character: &CharacterView<'a>, has_joints: bool) -> Self {
        Self {
            position: character.position,
            state: character.animator.state(),
            grounded: character.grounded,
            mode: moves::mode_name(character.mode()),
            limp: character.limp,
            frozen: character.is_frozen(),
            velocity: character.velocity,
            facing: character.facing,
            like: character.like,
            joints: has_joints.then(|| joint_positions(character)),
        }
    }
}

/// Where each bone is drawn. Of several joints that share a name, only the one that the name means is listed.
fn joint_positions<'a>(character: &CharacterView<'a>) -> ByName<'a, [f32; 3]> {
    let skeleton = character.model.rig().skeleton();
    let model_to_world = Affine3A::from_cols_array_2d(&character.placement(1.0));
    let mut scratch = PoseScratch::default();
    let matrices = character.joints(1.0, &mut scratch);

    let mut positions = Vec::new();
    for joint in skeleton.joints() {
        let name = skeleton.name(joint);
        if skeleton.find(name) == Ok(joint) {
            let [.., translation] = matrices[joint.index()];
            positions.push((name, model_to_world.transform_point3(translation.into()).into()));
        }
    }
    ByName(positions)
}

impl MechanicReport<'_> {
    fn new(world: &World, mechanic: &MechanicView) -> Self {
        let settings = world.settings().scene().mechanics.get(mechanic.name);
        let metrics = settings.into_iter().flat_map(|settings| settings.metrics());
        let readings = metrics.filter_map(|metric| Some((metric.name, mechanic.reading(metric.name)?)));
        Self {
            state: mechanic.state_text(),
            metrics: ByName(readings.collect()),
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
            Event::Launched(launch) => Self::character(world, "launched", launch),
            Event::Crushed(crush) => Self::character(world, "crushed", crush),
            Event::Move(event) => {
                let detail = EventDetail::Character {
                    character: event.character.clone(),
                    speed: event.speed,
                };
                Self::with_detail(world, moves::event_kind(event.kind), &[], Some(detail))
            }
            Event::Clip(event) => Self::clip(world, "clip_event", event),
            Event::WindowOpened(event) => Self::clip(world, "window_open", event),
            Event::WindowClosed(event) => Self::clip(world, "window_close", event),
            Event::Hit(hit) => {
                let detail = EventDetail::Hit {
                    character: hit.character.clone(),
                    victim: hit.victim.clone(),
                    hitbox: hit.hitbox.clone(),
                    clip: hit.clip.clone(),
                    limb: hit.limb.clone(),
                    point: hit.point,
                    normal: hit.normal,
                    direction: hit.direction,
                    values: by_name(&hit.values),
                };
                Self::with_detail(world, "hit", &[], Some(detail))
            }

            Event::Sound(event) => {
                let detail = EventDetail::Sound {
                    name: event.sound.clone(),
                    file: event.file.clone(),
                    point: event.position,
                    pitch: event.pitch,
                    volume: event.volume,
                };
                Self::with_detail(world, "sound", &[], Some(detail))
            }
            Event::Rumble(event) => {
                let detail = EventDetail::Rumble {
                    character: event.character.clone(),
                    point: event.position,
                    strong_motor: event.strong_motor,
                    weak_motor: event.weak_motor,
                    duration: event.duration,
                };
                Self::with_detail(world, "rumble", &[], Some(detail))
            }

            Event::CharacterAdded(change) => Self::presence(world, "character_added", change),
            Event::CharacterRemoved(change) => Self::presence(world, "character_removed", change),
            Event::BodyAdded(change) => Self::body_presence(world, "body_added", change),
            Event::BodyRemoved(change) => Self::body_presence(world, "body_removed", change),
            Event::Raised(event) => {
                let detail = EventDetail::Raised {
                    name: event.name.clone(),
                    character: event.character.clone(),
                    point: event.position,
                    strength: event.strength,
                };
                Self::with_detail(world, "raised", &[], Some(detail))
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

    fn clip(world: &World, kind: &'static str, event: &AnimationEvent) -> Self {
        let detail = EventDetail::Clip {
            name: event.name.clone(),
            character: event.character.clone(),
            clip: event.clip.clone(),
            weight: event.weight,
            values: by_name(&event.values),
        };
        Self::with_detail(world, kind, &[], Some(detail))
    }

    fn presence(world: &World, kind: &'static str, change: &CharacterChange) -> Self {
        let detail = EventDetail::Presence {
            character: change.name.clone(),
            like: change.like.clone(),
        };
        Self::with_detail(world, kind, &[], Some(detail))
    }

    fn body_presence(world: &World, kind: &'static str, change: &BodyChange) -> Self {
        Self {
            bodies: vec![change.name.clone()],
            ..Self::with_detail(world, kind, &[], None)
        }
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

fn by_name(values: &[ClipValue]) -> BTreeMap<String, f32> {
    values.iter().map(|each| (each.name.clone(), each.value)).collect()
}
