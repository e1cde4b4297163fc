//! What `feelwright run` says about a tick.

use std::io::{self, Write};

use feelwright_runtime::particles::Activity;
use feelwright_runtime::{Event, Moment, World};
use serde::{Serialize, Serializer};

/// A JSON object whose keys keep their order.
struct Object<'a, T>(Vec<(&'a str, T)>);

impl<T: Serialize> Serialize for Object<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, item)| (name, item)))
    }
}

#[derive(Serialize)]
pub struct Report<'a> {
    tick: u64,
    time: f64,
    hash: String,
    bodies: Object<'a, Body>,
    emitters: Object<'a, Effect>,
    characters: Object<'a, Character<'a>>,
    events: Vec<Happening>,
}

#[derive(Serialize)]
struct Body {
    position: [f32; 3],
    rotation: [f32; 4],
    velocity: [f32; 3],
    angular_velocity: [f32; 3],
    asleep: bool,
}

#[derive(Serialize)]
struct Effect {
    alive: u64,
    state: &'static str,
    spawned: u64,
    dropped: u64,
}

#[derive(Serialize)]
struct Character<'a> {
    position: [f32; 3],
    state: Option<&'a str>,
    grounded: bool,
    limp: bool,
}

#[derive(Serialize)]
pub struct Happening {
    tick: u64,
    kind: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bodies: Vec<String>,
    #[serde(flatten)]
    detail: Option<Detail>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Detail {
    Cue {
        name: String,
        character: String,
        clip: String,
        weight: f32,
    },
    Place {
        point: [f32; 3],
        normal: [f32; 3],
        impulse: f32,
    },
    Moment {
        character: String,
        speed: f32,
    },
}

impl Happening {
    pub fn new(world: &World, event: &Event) -> Option<Self> {
        let (tick, name) = (world.tick(), |body| {
            world.body_name(body).unwrap_or_default().to_owned()
        });
        let of_character = |kind, detail| {
            Some(Self {
                tick,
                kind,
                bodies: Vec::new(),
                detail: Some(detail),
            })
        };
        let moment = |it: &Moment| Detail::Moment {
            character: it.character.clone(),
            speed: it.speed,
        };
        let (kind, touch) = match event {
            Event::ContactBegin(touch) => ("contact_begin", touch),
            Event::ContactEnd(touch) => ("contact_end", touch),
            Event::SensorEnter(touch) => ("sensor_enter", touch),
            Event::SensorExit(touch) => ("sensor_exit", touch),
            Event::SetAside(body) => {
                eprintln!(
                    "warning: at tick {tick}, `{}` was set aside, because its motion stopped being finite",
                    name(*body)
                );
                return Some(Self {
                    tick,
                    kind: "set_aside",
                    bodies: vec![name(*body)],
                    detail: None,
                });
            }
            Event::Clip(it) => {
                let (name, character, clip) = (it.name.clone(), it.character.clone(), it.clip.clone());
                return of_character(
                    "clip_event",
                    Detail::Cue {
                        name,
                        character,
                        clip,
                        weight: it.weight,
                    },
                );
            }
            Event::Jump(it) => return of_character("jump", moment(it)),
            Event::Land(it) => return of_character("land", moment(it)),
            Event::Knocked(it) => return of_character("knocked", moment(it)),
            _ => return None,
        };
        let detail = Some(Detail::Place {
            point: touch.point,
            normal: touch.normal,
            impulse: touch.impulse,
        });
        Some(Self {
            tick,
            kind,
            bodies: touch.bodies.map(name).into(),
            detail,
        })
    }
}

impl<'a> Report<'a> {
    pub fn new(world: &'a World, events: Vec<Happening>) -> Self {
        let bodies = world.bodies().map(|body| {
            let (status, pose) = (body.status, body.status.pose);
            let (velocity, angular_velocity) = (status.velocity, status.angular_velocity.map(f32::to_degrees));
            (
                body.name,
                Body {
                    position: pose.position,
                    rotation: pose.rotation,
                    velocity,
                    angular_velocity,
                    asleep: status.asleep,
                },
            )
        });
        let emitters = world.effects().map(|effect| {
            let state = match effect.activity {
                Activity::Emitting => "emitting",
                Activity::Draining => "draining",
                _ => "dormant",
            };
            let tally = effect.tally;
            (
                effect.name,
                Effect {
                    alive: tally.alive,
                    state,
                    spawned: tally.spawned,
                    dropped: tally.dropped,
                },
            )
        });
        let characters = world.characters().map(|it| {
            (
                it.name,
                Character {
                    position: it.position,
                    state: it.animator.state(),
                    grounded: it.grounded,
                    limp: it.limp,
                },
            )
        });
        Self {
            tick: world.tick(),
            time: world.tick() as f64 / f64::from(world.settings().scene().tick_rate),
            hash: format!("{:016x}", world.hash()),
            bodies: Object(bodies.collect()),
            emitters: Object(emitters.collect()),
            characters: Object(characters.collect()),
            events,
        }
    }

    pub fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(
            out,
            "tick {}, {:.3} s, hash {}, {} events",
            self.tick,
            self.time,
            self.hash,
            self.events.len()
        )?;
        for (
            name,
            Body {
                position,
                velocity,
                asleep,
                ..
            },
        ) in &self.bodies.0
        {
            let motion = if *asleep {
                "asleep".to_owned()
            } else {
                format!("velocity {velocity:.3?}")
            };
            write!(out, "\n  {name:<16} at {position:.3?}, {motion}")?;
        }
        for (
            name,
            Effect {
                alive, state, dropped, ..
            },
        ) in &self.emitters.0
        {
            write!(out, "\n  {name:<16} {state}, {alive} alive, {dropped} dropped")?;
        }
        for (name, Character { position, state, .. }) in &self.characters.0 {
            write!(
                out,
                "\n  {name:<16} at {position:.3?}, in {}",
                state.unwrap_or("no state")
            )?;
        }
        Ok(())
    }
}
