//! Taking every character through the phases of a tick.

use std::collections::HashMap;
use std::time::Instant;

use feelwright_physics::BodyHandle;
use rayon::prelude::*;

use super::Characters;
use super::early_moves::EarlyMoves;
use super::member::{CharacterEntry, Member};
use crate::build::Settings;
use crate::character::{CharacterHandle, MoveKind, StepContext};
use crate::world::bodies::BodyRegistry;
use crate::world::event::Event;
use crate::world::event_queue::{EventQueue, GraphOutputCounts};
use crate::world::pending_events::PendingEvents;
use crate::world::removed_bodies::RemovedBodies;

/// The fewest graphs that are worth handing to another thread. Chosen by trial.
const MIN_GRAPHS_PER_THREAD: usize = 128;

/// A world's characters, with the other parts of the world that they act on.
pub(in crate::world) struct CharacterSystem<'a> {
    pub characters: &'a mut Characters,
    pub bodies: &'a BodyRegistry,
    pub settings: &'a Settings,
    pub context: StepContext<'a>,
    pub early_moves: &'a mut EarlyMoves,
    pub events: &'a mut EventQueue,
    pub pending_events: &'a mut PendingEvents,
    pub removed_bodies: &'a mut RemovedBodies,
}

impl CharacterSystem<'_> {
    /// Decides which characters are frozen in the tick that is beginning.
    pub fn begin_tick(&mut self) {
        let seconds = self.settings.tick_seconds();
        for entry in self.characters.members.iter_mut() {
            entry.item.state.begin_tick(seconds);
        }
    }

    /// Steps every graph. Each touches only its own character, so they can share the threads.
    pub fn animate(&mut self) {
        profiling::scope!("Animation");
        let seconds = self.context.seconds;
        let animate = |entry: &mut CharacterEntry| entry.item.state.animate(entry.item.asset.settings(), seconds);

        let members = &mut self.characters.members;
        let has_threads = || rayon::current_num_threads() > 1 && self.early_moves.governor.uses_threads();
        if members.len() >= 2 * MIN_GRAPHS_PER_THREAD && has_threads() {
            let batches = members.slots_mut().par_iter_mut().with_min_len(MIN_GRAPHS_PER_THREAD);
            batches.filter_map(Option::as_mut).for_each(animate);
        } else {
            for entry in members.iter_mut() {
                animate(entry);
            }
        }
    }

    /// Moves every controller, and aims every active ragdoll.
    pub fn before_physics(&mut self) {
        self.find_targets();
        let members = &mut self.characters.members;
        let controllers = || {
            members
                .iter()
                .filter_map(|entry| Some((entry, entry.item.state.controller()?)))
        };

        let stood_on = &mut self.context.scratch.bodies;
        stood_on.clear();
        stood_on.extend(controllers().filter_map(|(_, controller)| controller.ground_body()));
        stood_on.sort_unstable();

        // Controllers look ahead by each other's velocities, which are still those of the last tick. A capsule that is
        // stood on keeps that velocity, as the best guess at how it will carry its rider. So does one that the game
        // moves.
        let mut controller_count = 0;
        for (entry, controller) in controllers() {
            controller_count += 1;
            let state = &entry.item.state;
            if stood_on.binary_search(&controller.body()).is_err() && !state.is_host_driven() {
                controller.coast(self.context.physics, state.root().position, self.context.seconds);
            }
        }

        let seconds = self.context.seconds;
        let targets = &self.context.scratch.targets;
        for (entry, targets) in members.iter_mut().zip(targets) {
            let Member { asset, state, .. } = &mut entry.item;
            state.choose_root_motion(asset.settings(), targets.warp, seconds);
        }

        // The characters move in turn, though threads may work many of the moves out first.
        let start = EarlyMoves::may_pay(controller_count).then(Instant::now);
        self.early_moves.work_out(
            members.slots(),
            controller_count,
            targets,
            self.context.physics,
            seconds,
        );

        for ((index, entry), early_move) in members.iter_mut().enumerate().zip(self.early_moves.iter()) {
            let Member { asset, state, .. } = &mut entry.item;
            let strafe_target = self.context.scratch.targets[index].strafe;
            state.before_physics(asset.with_settings(), strafe_target, early_move, &mut self.context);
        }
        if let Some(start) = start {
            self.early_moves.governor.record_tick(start.elapsed(), controller_count);
        }
    }

    /// Ends every character's tick. One that has been limp for long enough gets up.
    pub fn after_physics(&mut self) {
        let Characters { members, owners, .. } = self.characters;
        for entry in members.iter_mut() {
            change_entry(
                entry,
                owners,
                self.removed_bodies,
                &mut self.context,
                |member, context| {
                    let character = member.asset.with_settings();
                    member.state.after_physics(character, context);
                    if member.state.is_due_to_get_up(character.settings) {
                        member.state.get_up(character, context);
                    }
                },
            );
        }
    }

    /// Reports what each character's graph has passed, and whether it jumped, landed, made a move or was crushed.
    pub fn report_events(&mut self) {
        for entry in self.characters.members.iter() {
            let name = &*entry.name;
            let state = &entry.item.state;
            if state.is_frozen() {
                continue;
            }
            self.events
                .push_graph_output(name, state.animator(), GraphOutputCounts::default());

            // A rising platform can catch a character at the start of a tick, and a buffered jump then follows at once.
            let locomotion = state.locomotion();
            let landed_first = locomotion.has_jumped && !locomotion.is_grounded;
            if landed_first && let Some(speed) = locomotion.landing_speed {
                self.events.push_character_event(Event::Land, name, speed);
            }
            if locomotion.has_jumped {
                self.events
                    .push_character_event(Event::Jump, name, locomotion.velocity.y);
            }
            if !landed_first && let Some(speed) = locomotion.landing_speed {
                self.events.push_character_event(Event::Land, name, speed);
            }

            let Some(controller) = state.controller() else { continue };
            for kind in controller.moves_made() {
                let landing_speed = locomotion.landing_speed.filter(|_| kind == MoveKind::PoundLand);
                let speed = landing_speed.unwrap_or(locomotion.velocity.length());
                self.events.push_move_event(name, kind, speed);
            }
            if let Some(speed) = controller.crushing_speed() {
                self.events.push_character_event(Event::Crushed, name, speed);
            }
        }
    }

    /// Changes a character in a way that may swap its bodies for others. Returns `None` if it has been removed.
    pub(super) fn change<T>(
        &mut self,
        handle: CharacterHandle,
        change: impl FnOnce(&mut Member, &mut StepContext) -> T,
    ) -> Option<T> {
        let Characters { members, owners, .. } = self.characters;
        let entry = members.get_mut(handle)?;
        Some(change_entry(
            entry,
            owners,
            self.removed_bodies,
            &mut self.context,
            change,
        ))
    }
}

/// Changes a character, and then notes which bodies it has lost and gained. The lost ones keep its name for a tick.
pub(super) fn change_entry<T>(
    entry: &mut CharacterEntry,
    owners: &mut HashMap<BodyHandle, CharacterHandle>,
    removed_bodies: &mut RemovedBodies,
    context: &mut StepContext,
    change: impl FnOnce(&mut Member, &mut StepContext) -> T,
) -> T {
    let mut old_bodies = std::mem::take(&mut context.scratch.bodies);
    old_bodies.clear();
    old_bodies.extend(entry.item.state.bodies());

    let result = change(&mut entry.item, context);

    if !entry.item.state.bodies().eq(old_bodies.iter().copied()) {
        for body in &old_bodies {
            owners.remove(body);
            removed_bodies.remember(*body, &entry.name, &entry.item.like);
        }
        owners.extend(entry.item.state.bodies().map(|body| (body, entry.handle)));
    }
    context.scratch.bodies = old_bodies;
    result
}
