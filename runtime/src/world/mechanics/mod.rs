//! Running a game's own mechanics.
//!
//! A mechanic's state is kept as a parameter [`Value`] between its steps. So it is cloned, hashed and saved like any
//! other state, and the world's state holds no type of the game's.

mod context;
mod runner;
mod saving;
mod view;

use std::sync::Arc;

use feelwright_math::{Digest, Hasher};
use feelwright_params::{Declared, Value};

pub use self::context::MechanicContext;
pub use self::runner::register_mechanic;
use self::runner::{Hook, Runner};
pub use self::view::{DebugLine, MechanicView};
use super::World;
use super::event::Event;
use crate::scene::{MechanicMetric, Scene};

/// A mechanic of a game's own, which the editor tunes, replays and solves as it does a built-in one.
///
/// The type's fields are its settings, declared with `#[derive(Param)]`. Call [`register_mechanic`] once, before any
/// scene is loaded. A scene then holds one as `mechanics: {"hook": Grapple(range: 12.0)}`.
///
/// A run repeats only if the steps depend on nothing but the settings, the state and the world: no clock, no global,
/// no random numbers from outside the state, and no order from a hash map.
pub trait Mechanic: Declared + Send + Sync + 'static {
    /// All that the mechanic carries over a tick. It starts at its default, and is hashed, rewound and saved with the
    /// world.
    type State: Declared + Default;

    /// What the mechanic measures with [`MechanicContext::report`].
    const METRICS: &'static [MechanicMetric] = &[];

    /// Runs at the start of each tick, after the game's commands and before anything moves. A hit-stop pauses it.
    fn step(&self, state: &mut Self::State, context: &mut MechanicContext);

    /// Runs at the end of each tick for each of its events, additions and removals too, after the scene's rules.
    fn on_event(&self, state: &mut Self::State, event: &Event, context: &mut MechanicContext) {
        _ = (state, event, context);
    }
}

/// The scene's mechanics whose types this program has, in the scene's order.
#[derive(Debug, Default)]
pub(crate) struct Mechanics(Vec<RunningMechanic>);

#[derive(Clone, Debug)]
struct RunningMechanic {
    name: Arc<str>,
    runner: Runner,
    state: Value,
    output: MechanicOutput,
}

/// What a mechanic has reported, for the editor to show. Nothing depends on it, so the hash leaves it out.
#[derive(Clone, Debug, Default)]
struct MechanicOutput {
    /// The latest reading of each metric that has had one.
    readings: Vec<(&'static str, f32)>,
    /// The lines of the latest simulated tick.
    lines: Vec<DebugLine>,
}

impl Digest for Mechanics {
    /// A state's text has each number exactly, and leaves out a field at its default. So a state can gain a field.
    fn digest(&self, hasher: &mut Hasher) {
        for mechanic in &self.0 {
            mechanic.runner.state_text(&mechanic.state).digest(hasher);
        }
    }
}

impl Clone for Mechanics {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }
}

impl Mechanics {
    pub fn views(&self) -> impl Iterator<Item = MechanicView<'_>> {
        self.0.iter().map(MechanicView::new)
    }

    /// Brings the mechanics in line with a scene. One that kept its name and its type keeps its state.
    pub(super) fn apply_settings(&mut self, scene: &Scene) {
        let mut previous = std::mem::take(&mut self.0);

        for (name, settings) in scene.mechanics.iter() {
            let Some(runner) = Runner::new(settings) else { continue };
            let is_same = |old: &RunningMechanic| *old.name == *name && old.runner.type_name() == runner.type_name();
            let mechanic = match previous.iter().position(is_same) {
                Some(position) => RunningMechanic {
                    runner,
                    ..previous.swap_remove(position)
                },
                None => RunningMechanic {
                    name: name.into(),
                    state: runner.initial_state(),
                    runner,
                    output: MechanicOutput::default(),
                },
            };
            self.0.push(mechanic);
        }
    }
}

impl World {
    pub(super) fn step_mechanics(&mut self) {
        for mechanic in &mut self.state.mechanics.0 {
            mechanic.output.lines.clear();
        }
        self.run_mechanics(Hook::Step);
    }

    pub(super) fn send_events_to_mechanics(&mut self) {
        if !self.state.mechanics.0.is_empty() {
            // A mechanic may change the world while it reads these.
            let events = [self.events.lifecycle(), self.events.as_slice()].concat();
            self.run_mechanics(Hook::Events(&events));
        }
    }

    fn run_mechanics(&mut self, hook: Hook) {
        // A mechanic works on a copy of itself, since its commands may change any part of the world, this list too.
        let mut index = 0;
        while let Some(mut mechanic) = self.state.mechanics.0.get(index).cloned() {
            let mut context = MechanicContext::new(self, &mut mechanic.output);
            mechanic.runner.run(hook, &mut mechanic.state, &mut context);

            if let Some(current) = self.state.mechanics.0.get_mut(index)
                && current.name == mechanic.name
                && current.runner.type_name() == mechanic.runner.type_name()
            {
                current.state = mechanic.state;
                current.output = mechanic.output;
            }
            index += 1;
        }
    }
}
