//! Taking every character through the phases of a tick, and through an edit of the settings.

use rayon::prelude::*;

use super::Characters;
use crate::build::Settings;
use crate::character::{CharacterState, StepContext};
use crate::scene::CharacterIndex;
use crate::world::event::Event;
use crate::world::event_queue::EventQueue;
use crate::world::removed_bodies::RemovedBodies;

/// The fewest graphs that are worth handing to another thread. Chosen by trial.
const MIN_GRAPHS_PER_THREAD: usize = 128;

/// A world's characters, with the other parts of the world that they act on.
pub(in crate::world) struct CharacterSystem<'a> {
    pub characters: &'a mut Characters,
    pub settings: &'a Settings,
    pub context: StepContext<'a>,
    pub events: &'a mut EventQueue,
    pub removed_bodies: &'a mut RemovedBodies,
}

impl CharacterSystem<'_> {
    /// Brings the characters in line with the settings. Those that kept their names carry on.
    pub fn apply_settings(&mut self, old: Option<&Settings>) {
        let mut old_states: Vec<_> = self.characters.states.drain(..).map(Some).collect();

        for (name, character) in self.settings.characters() {
            let state = if let Some(old) = old
                && let Some(old_index) = old.scene().character_index(name)
                && let Some(mut state) = old_states[old_index.0].take()
            {
                state.apply_settings(old.character(old_index), character, &mut self.context);
                state
            } else {
                CharacterState::new(character, &mut self.context)
            };
            self.characters.states.push(state);
        }

        // What was not carried over has been deleted or renamed.
        for state in old_states.into_iter().flatten() {
            state.despawn(self.context.physics);
        }
    }

    /// Steps every graph. Each touches only its own character, so they can share the threads.
    pub fn animate(&mut self) {
        profiling::scope!("Animation");
        let settings = self.settings;
        let seconds = self.context.seconds;
        let animate = |index: usize, state: &mut CharacterState| {
            state.animate(settings.character(CharacterIndex(index)).settings, seconds);
        };

        let states = &mut self.characters.states;
        if states.len() >= 2 * MIN_GRAPHS_PER_THREAD && rayon::current_num_threads() > 1 {
            let batches = states.par_iter_mut().enumerate().with_min_len(MIN_GRAPHS_PER_THREAD);
            batches.for_each(|(index, state)| animate(index, state));
        } else {
            for (index, state) in states.iter_mut().enumerate() {
                animate(index, state);
            }
        }
    }

    /// Moves every controller, and aims every active ragdoll.
    pub fn before_physics(&mut self) {
        // Controllers look ahead by each other's velocities, which are still those of the last tick. A capsule that is
        // stood on keeps that velocity, as the best guess at how it will carry its rider.
        let states = &self.characters.states;
        for state in states {
            let Some(controller) = state.controller() else { continue };
            let mut others = states.iter().filter_map(CharacterState::controller);
            if !others.any(|other| other.is_standing_on(controller.body())) {
                controller.coast(self.context.physics, state.root().position, self.context.seconds);
            }
        }

        for ((_, character), state) in self.settings.characters().zip(&mut self.characters.states) {
            state.before_physics(character, &mut self.context);
        }
    }

    /// Ends every character's tick. One that has been limp for long enough gets up.
    pub fn after_physics(&mut self) {
        for index in self.characters.indices() {
            let character = self.settings.character(index);
            let state = self.characters.get_mut(index);
            state.after_physics(character, &mut self.context);

            if state.is_due_to_get_up(character.settings) {
                self.remember_bodies(index);
                self.characters.get_mut(index).get_up(character, &mut self.context);
            }
        }
    }

    /// Reports each character's clip events, and whether it jumped, landed or was crushed.
    pub fn report_events(&mut self) {
        for (name, state) in self.settings.scene().characters.names().zip(&self.characters.states) {
            for event in state.animator().events() {
                self.events.push_animation_event(name, &event);
            }

            let Some(controller) = state.controller() else { continue };

            // A rising platform can catch a character at the start of a tick, and a buffered jump then follows at once.
            let landed_first = controller.has_jumped() && !controller.is_grounded();
            if landed_first && let Some(speed) = controller.landing_speed() {
                self.events.push_character_event(Event::Land, name, speed);
            }
            if controller.has_jumped() {
                self.events
                    .push_character_event(Event::Jump, name, controller.achieved_velocity().y);
            }
            if !landed_first && let Some(speed) = controller.landing_speed() {
                self.events.push_character_event(Event::Land, name, speed);
            }

            if let Some(speed) = controller.crushing_speed() {
                self.events.push_character_event(Event::Crushed, name, speed);
            }
        }
    }

    /// Keeps the name of a character's bodies before they may be swapped for others, so that events can still use it.
    pub(super) fn remember_bodies(&mut self, index: CharacterIndex) {
        let name = self.settings.scene().character_name(index);
        for body in self.characters.get(index).bodies() {
            self.removed_bodies.remember(body, name);
        }
    }
}
