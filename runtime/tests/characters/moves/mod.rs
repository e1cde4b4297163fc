//! The controller's moves. Each gives the number that was typed, at 30, 60 and 120 Hz.

mod dash;
mod forgiveness;
mod graph;
mod jumps;
mod ledges;
mod stances;
mod stored;
mod surfaces;

use feelwright_runtime::moves::{ButtonMove, MoveKind, MoveRefusal, MovementMode};
use feelwright_runtime::{Button, CharacterView, Event, Problems, Settings, World};
use glam::Vec3;

use crate::common::{max, try_scene};
use crate::game::{Game, HERO};
use crate::level::tuple;

const TICK_RATES: [u32; 3] = [30, 60, 120];

/// A floor whose top is at a height of 0.
const FLOOR: &str = r#""floor": (kind: Static, shape: Box(size: (400.0, 1.0, 400.0)), position: (0.0, -0.5, 0.0)),"#;

/// The RON of a static box between two corners, with any more fields.
fn block(name: &str, low: [f32; 3], high: [f32; 3], fields: &str) -> String {
    let [low, high] = [low, high].map(Vec3::from);
    let kind = if fields.contains("kind:") { "" } else { "kind: Static," };
    let size = tuple(high - low);
    let position = tuple(low.midpoint(high));
    format!("{name:?}: ({kind} shape: Box(size: {size:?}), position: {position:?}, {fields}),")
}

/// A ramp that rises along +X from the origin at some degrees.
fn ramp(degrees: f32) -> String {
    format!(
        r#""ramp": (kind: Static, shape: Hull(points: [(0, 0, -5), (0, 0, 5), (40, 0, -5), (40, 0, 5), (40, {0:?}, -5), (40, {0:?}, 5)])),"#,
        40.0 * degrees.to_radians().tan()
    )
}

/// A scene with a hero whose controller has only the given fields set.
#[derive(Clone, Default)]
struct Setup {
    controller: String,
    bodies: String,
    position: Vec3,
    /// More fields of the hero.
    character: String,
    /// More fields of the scene.
    scene: String,
}

impl Setup {
    /// The hero at the origin, on the floor.
    fn new(controller: &str) -> Self {
        Self {
            controller: controller.to_owned(),
            bodies: FLOOR.to_owned(),
            ..Self::default()
        }
    }

    fn at(mut self, position: [f32; 3]) -> Self {
        self.position = position.into();
        self
    }

    fn with(mut self, body: &str) -> Self {
        self.bodies += body;
        self
    }

    fn without_floor(mut self) -> Self {
        self.bodies = self.bodies.replace(FLOOR, "");
        self
    }

    fn character(mut self, fields: &str) -> Self {
        self.character += fields;
        self
    }

    fn scene(mut self, fields: &str) -> Self {
        self.scene += fields;
        self
    }

    fn settings(&self, tick_rate: u32) -> Result<Settings, Problems> {
        let Self {
            controller,
            bodies,
            character,
            scene,
            ..
        } = self;
        let position = tuple(self.position);
        try_scene(&format!(
            r#"tick_rate: {tick_rate}, bodies: {{{bodies}}}, characters: {{"{HERO}": (model: "assets/mannequin.glb",
            position: {position:?}, controller: (enabled: true, {controller}), {character})}}, {scene}"#
        ))
    }

    /// A run at each tick rate. A failing test's output ends with the rate at which it failed.
    fn runs(self) -> impl Iterator<Item = Run> {
        TICK_RATES.into_iter().map(move |tick_rate| {
            println!("At {tick_rate} Hz");
            Run {
                game: Game {
                    world: World::new(&self.settings(tick_rate).unwrap()),
                },
                tick_rate,
                path: vec![self.position],
                events: Vec::new(),
            }
        })
    }
}

/// A game that is scripted in seconds, and that remembers what happened.
struct Run {
    game: Game,
    tick_rate: u32,
    /// Where the hero's feet were at each tick.
    path: Vec<Vec3>,
    events: Vec<Event>,
}

impl Run {
    fn tick(&mut self) -> &mut Self {
        self.game.step(1);
        self.path.push(self.game.position());
        self.events.extend_from_slice(self.game.world.events());
        self
    }

    fn wait(&mut self, seconds: f32) -> &mut Self {
        for _ in 0..(seconds * self.tick_rate as f32).round() as u32 {
            self.tick();
        }
        self
    }

    /// Steps until something holds, and returns how many seconds that took.
    #[track_caller]
    fn until(&mut self, holds: impl Fn(&Self) -> bool) -> f32 {
        for ticks in 0..10 * self.tick_rate {
            if holds(self) {
                return ticks as f32 / self.tick_rate as f32;
            }
            self.tick();
        }
        panic!("it did not happen in 10 s; the hero is at {}", self.position());
    }

    #[track_caller]
    fn until_mode(&mut self, mode: MovementMode) -> f32 {
        self.until(|run| run.hero().mode() == mode)
    }

    fn stick(&mut self, x: f32, z: f32) -> &mut Self {
        self.game.stick(x, z);
        self
    }

    /// Presses a button anew, and holds it.
    fn press(&mut self, button: Button) -> &mut Self {
        self.game.release(button).press(button);
        self
    }

    fn release(&mut self, button: Button) -> &mut Self {
        self.game.release(button);
        self
    }

    fn hero(&self) -> CharacterView<'_> {
        self.game.hero()
    }

    fn position(&self) -> Vec3 {
        self.game.position()
    }

    fn velocity(&self) -> Vec3 {
        self.hero().velocity.into()
    }

    fn tick_seconds(&self) -> f32 {
        1.0 / self.tick_rate as f32
    }

    /// The greatest height of the feet in the next seconds.
    fn apex_within(&mut self, seconds: f32) -> f32 {
        let first = self.path.len();
        self.wait(seconds);
        max(self.path[first..].iter().map(|point| point.y))
    }

    fn count(&self, kind: MoveKind) -> usize {
        let is_it = |event: &&Event| matches!(event, Event::Move(made) if made.kind == kind);
        self.events.iter().filter(is_it).count()
    }

    fn jumps(&self) -> usize {
        self.events
            .iter()
            .filter(|event| matches!(event, Event::Jump(_)))
            .count()
    }

    /// Why the last tick refused a move.
    fn refusal(&self, tried: ButtonMove) -> Option<MoveRefusal> {
        self.hero().attempt(tried)?.refusal
    }
}
