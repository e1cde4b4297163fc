//! `feelwright run`.

use std::io::{self, Write};
use std::num::{NonZeroU16, NonZeroU64};
use std::path::{Path, PathBuf};

use feelwright_params::Disk;
use feelwright_runtime::particles::Activity;
use feelwright_runtime::{Event, Loader, Settings, World};
use serde::{Serialize, Serializer};

use super::Failure;

#[derive(clap::Args)]
pub struct Arguments {
    /// The scene to simulate
    scene: PathBuf,
    /// Ticks to simulate [default: five seconds' worth]
    #[arg(long, value_name = "N")]
    steps: Option<u64>,
    /// Report tick 0, every Kth tick and the last [default: 1 with --json; otherwise only the last]
    #[arg(long, value_name = "K")]
    every: Option<NonZeroU64>,
    /// Override a parameter, as in materials.rubber.restitution=0.6
    #[arg(long = "set", value_name = "PATH=VALUE")]
    assignments: Vec<String>,
    /// Threads to simulate on; the results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroU16>,
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
}

pub fn load(scene: &Path, assignments: &[String]) -> Result<Settings, Failure> {
    let mut loader = Loader::new(Disk);
    let mut preset = loader.open(scene)?;
    for assignment in assignments {
        preset.assign(assignment).map_err(|cause| Failure::Input(format!("--set {assignment}: {cause}")))?;
    }
    loader.warnings(&preset).iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(loader.settings(&preset)?)
}

pub fn run(arguments: &Arguments, out: &mut dyn Write) -> Result<(), Failure> {
    let settings = load(&arguments.scene, &arguments.assignments)?;
    if let Some(threads) = arguments.threads {
        let started = rayon::ThreadPoolBuilder::new().num_threads(threads.get().into()).build_global();
        started.map_err(|error| Failure::Input(format!("--threads {threads}: {error}")))?;
    }
    let steps = arguments.steps.unwrap_or(u64::from(settings.scene().tick_rate) * 5);
    let every = arguments.every.map(NonZeroU64::get).or(arguments.json.then_some(1));
    let (mut world, mut events) = (World::new(&settings), Vec::new());
    loop {
        if world.tick() == steps || every.is_some_and(|every| world.tick() % every == 0) {
            let report = Report::new(&world, std::mem::take(&mut events));
            match arguments.json {
                true => serde_json::to_writer(&mut *out, &report).map_err(io::Error::from)?,
                false => report.print(out)?,
            }
            writeln!(out)?;
        }
        if world.tick() == steps {
            return Ok(());
        }
        world.step();
        events.extend(world.events().iter().filter_map(|event| Happening::new(&world, event)));
    }
}

/// A JSON object whose keys keep their order.
struct Object<'a, T>(Vec<(&'a str, T)>);

impl<T: Serialize> Serialize for Object<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, item)| (name, item)))
    }
}

#[derive(Serialize)]
struct Report<'a> {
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
}

#[derive(Serialize)]
struct Happening {
    tick: u64,
    kind: &'static str,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    bodies: Vec<String>,
    #[serde(flatten)]
    cue: Option<Cue>,
    #[serde(flatten)]
    place: Option<Place>,
}

#[derive(Serialize)]
struct Cue {
    name: String,
    character: String,
    clip: String,
    weight: f32,
}

#[derive(Serialize)]
struct Place {
    point: [f32; 3],
    normal: [f32; 3],
    impulse: f32,
}

impl Happening {
    fn new(world: &World, event: &Event) -> Option<Self> {
        let (tick, name) = (world.tick(), |body| world.body_name(body).unwrap_or_default().to_owned());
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
                return Some(Self { tick, kind: "set_aside", bodies: vec![name(*body)], cue: None, place: None });
            }
            Event::Clip(it) => {
                let cue = Some(Cue {
                    name: it.name.clone(),
                    character: it.character.clone(),
                    clip: it.clip.clone(),
                    weight: it.weight,
                });
                return Some(Self { tick, kind: "clip_event", bodies: Vec::new(), cue, place: None });
            }
            _ => return None,
        };
        let place = Some(Place { point: touch.point, normal: touch.normal, impulse: touch.impulse });
        Some(Self { tick, kind, bodies: touch.bodies.map(name).into(), cue: None, place })
    }
}

impl<'a> Report<'a> {
    fn new(world: &'a World, events: Vec<Happening>) -> Self {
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
            (effect.name, Effect { alive: tally.alive, state, spawned: tally.spawned, dropped: tally.dropped })
        });
        let characters =
            world.characters().map(|it| (it.name, Character { position: it.position, state: it.animator.state() }));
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

    fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "tick {}, {:.3} s, hash {}, {} events", self.tick, self.time, self.hash, self.events.len())?;
        for (name, Body { position, velocity, asleep, .. }) in &self.bodies.0 {
            let motion = if *asleep { "asleep".to_owned() } else { format!("velocity {velocity:.3?}") };
            write!(out, "\n  {name:<16} at {position:.3?}, {motion}")?;
        }
        for (name, Effect { alive, state, dropped, .. }) in &self.emitters.0 {
            write!(out, "\n  {name:<16} {state}, {alive} alive, {dropped} dropped")?;
        }
        for (name, Character { state, .. }) in &self.characters.0 {
            write!(out, "\n  {name:<16} in {}", state.unwrap_or("no state"))?;
        }
        Ok(())
    }
}
