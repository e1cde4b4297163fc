//! Windows, hitboxes, and the rules that make a hit felt, at 30, 60 and 120 Hz.

mod duel;
mod hitboxes;
mod reactions;
mod refusals;
mod stored;
mod triggers;
mod windows;

use feelwright_runtime::hits::HitEvent;
use feelwright_runtime::{Button, CharacterView, Command, Event, Problems, Settings, World};
use glam::Vec3;

use crate::common::{sample_files, try_scene_among};

const TICK_RATES: [u32; 3] = [30, 60, 120];

const ATTACKER: &str = "attacker";
const VICTIM: &str = "victim";

/// A boxer whose punch is live from 0.3 s to 0.4 s. From 0.5 s to 0.7 s it can be cancelled into another, or a roll.
const BOXER: &str = r#"from: "presets/characters/mannequin.ron",
    controller: (bindings: [(parameter: "attack", signal: AttackButton), (parameter: "roll", signal: DodgeButton)]),
    hitboxes: {"fist": (bone: "hand_r", radius: 0.15, window: "active")},
    invulnerable_in: "evade",
    graph: (
        parameters: {
            "attack": Trigger(buffer: 0.05), "roll": Trigger(buffer: 0.05), "hurt": Trigger(buffer: 0.05),
            "anger": Float(value: 0.0, min: 0.0, max: 9.0), "bruised": Bool(value: false),
        },
        start: "Idle",
        states: {
            "Idle": (output: "c", nodes: {"c": (kind: Clip(clip: "Idle"))}),
            "Combo": (states: {
                "First": (output: "c", nodes: {"c": (kind: Clip(clip: "Attack"))}),
                "Second": (output: "c", nodes: {"c": (kind: Clip(clip: "Attack"))}),
            }, transitions: {
                "Chain": (source: "First", target: "Second", duration: 0.0,
                    conditions: [Fired(parameter: "attack"), InWindow(window: "cancel")]),
            }),
            "Roll": (output: "c", nodes: {"c": (kind: Clip(clip: "Roll"))}),
            "Flinch": (output: "c", nodes: {"c": (kind: Clip(clip: "Hit", looped: false))}),
        },
        transitions: {
            "Punch": (source: "Idle", target: "Combo", duration: 0.0, conditions: [Fired(parameter: "attack")]),
            "Rest": (source: "Combo", target: "Idle", exit_time: Some(1.0)),
            "Dodge": (source: "Idle", target: "Roll", duration: 0.0, conditions: [Fired(parameter: "roll")]),
            "Cancel": (source: "Combo", target: "Roll", conditions: [Fired(parameter: "roll"), InWindow(window: "cancel")]),
            "Rise": (source: "Roll", target: "Idle", exit_time: Some(1.0)),
            "Flinch": (from_any: true, target: "Flinch", duration: 0.05, conditions: [Fired(parameter: "hurt")]),
            "Recover": (source: "Flinch", target: "Idle", exit_time: Some(1.0)),
        },
        clips: {
            "Attack": (looped: false, events: [(name: "grunt", time: 0.2, values: [(name: "effort", value: 0.5)])], windows: {
                "active": (start: 0.3, end: 0.4, values: [(name: "damage", value: 12.0)]),
                "cancel": (start: 0.5, end: 0.7),
            }),
            "Run": (),
            "Roll": (looped: false, windows: {"evade": (start: 0.0, end: 0.6)}),
        },
    ),"#;

/// A scene of two boxers on a floor. The attacker is at the origin, and the victim faces it from 1 m along +Z.
#[derive(Clone, Default)]
struct Ring {
    bodies: String,
    characters: String,
    /// More fields of the scene.
    scene: String,
    overrides: Vec<String>,
}

impl Ring {
    fn body(mut self, entry: &str) -> Self {
        self.bodies += entry;
        self
    }

    fn boxer(mut self, name: &str, fields: &str) -> Self {
        self.characters += &format!(r#"{name:?}: (from: "boxer.ron", {fields}),"#);
        self
    }

    fn scene(mut self, fields: &str) -> Self {
        self.scene += fields;
        self
    }

    /// Adds a rule with some actions, for any hit.
    fn on_hit(self, actions: &str) -> Self {
        self.scene(&format!(r#"rules: {{"hit": (when: Hit(), then: [{actions}])}},"#))
    }

    /// Overrides a value of a character, as in `victim.position=(0, 0, 2)`.
    fn set(mut self, assignment: &str) -> Self {
        self.overrides.push(format!("characters.{assignment}"));
        self
    }

    fn settings(&self, tick_rate: u32) -> Result<Settings, Problems> {
        let Self {
            bodies,
            characters,
            scene,
            overrides,
        } = self;
        let mut files = sample_files();
        files.insert("boxer.ron", format!("Character(version: 1, {BOXER})").into_bytes());

        let fields = format!(
            r#"tick_rate: {tick_rate}, {scene}
            bodies: {{"floor": (kind: Static, shape: Box(size: (99.0, 1.0, 99.0)), position: (0.0, -0.5, 0.0)), {bodies}}},
            characters: {{
                "{ATTACKER}": (from: "boxer.ron"),
                "{VICTIM}": (from: "boxer.ron", position: (0.0, 0.0, 1.0), facing: 180.0), {characters}
            }}"#
        );
        let overrides: Vec<_> = overrides.iter().map(String::as_str).collect();
        try_scene_among(files, &fields, &overrides)
    }

    /// A bout at each tick rate. A failing test's output ends with the rate at which it failed.
    fn bouts(self) -> impl Iterator<Item = Bout> {
        TICK_RATES.into_iter().map(move |tick_rate| {
            println!("At {tick_rate} Hz");
            Bout {
                world: World::recording(&self.settings(tick_rate).unwrap()),
                tick_rate,
                events: Vec::new(),
            }
        })
    }
}

/// A run that is scripted in seconds, and that remembers what happened.
struct Bout {
    world: World,
    tick_rate: u32,
    /// Each event, with its tick.
    events: Vec<(u64, Event)>,
}

impl Bout {
    fn tick(&mut self) -> &mut Self {
        self.world.step();
        let tick = self.world.tick();
        let events = self.world.events().iter().chain(self.world.graph_events());
        self.events.extend(events.map(|event| (tick, event.clone())));
        self
    }

    fn ticks_in(&self, seconds: f32) -> u64 {
        (seconds * self.tick_rate as f32).round() as u64
    }

    fn wait(&mut self, seconds: f32) -> &mut Self {
        for _ in 0..self.ticks_in(seconds) {
            self.tick();
        }
        self
    }

    /// Presses a button anew, and holds it.
    fn press(&mut self, character: &str, button: Button) -> &mut Self {
        for down in [false, true] {
            let character = character.to_owned();
            self.world
                .command(&Command::SetButton {
                    character,
                    button,
                    down,
                })
                .unwrap();
        }
        self
    }

    fn punch(&mut self) -> &mut Self {
        self.press(ATTACKER, Button::Attack)
    }

    /// Punches, and stops in the tick of the hit.
    #[track_caller]
    fn land_a_punch(&mut self) -> &mut Self {
        let earlier_hits = self.hits().len();
        self.punch();
        for _ in 0..2 * self.tick_rate {
            if self.tick().hits().len() > earlier_hits {
                return self;
            }
        }
        panic!("the punch missed");
    }

    fn character(&self, name: &str) -> CharacterView<'_> {
        self.world.character(name).unwrap()
    }

    fn position(&self, name: &str) -> Vec3 {
        self.character(name).position.into()
    }

    fn state(&self, name: &str) -> &str {
        self.character(name).animator.state().unwrap()
    }

    fn hits(&self) -> Vec<&HitEvent> {
        let hits = self.events.iter().filter_map(|(_, event)| match event {
            Event::Hit(hit) => Some(hit),
            _ => None,
        });
        hits.collect()
    }

    fn victims(&self) -> Vec<&str> {
        self.hits().into_iter().map(|hit| hit.victim.as_str()).collect()
    }

    /// The ticks of the events that a test picks out.
    fn ticks_of(&self, is_it: impl Fn(&Event) -> bool) -> Vec<u64> {
        let picked = self.events.iter().filter(|(_, event)| is_it(event));
        picked.map(|(tick, _)| *tick).collect()
    }
}
