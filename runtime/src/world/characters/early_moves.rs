//! Working out many characters' moves at once, on several threads, before they are made one after another.
//!
//! No result changes: a move is worked out again in its turn unless only static bodies are in its way.

use feelwright_physics::{self as physics, Filter, Governor};
use rayon::prelude::*;

use super::member::CharacterEntry;
use crate::character::{EarlyMove, FacedTargets, MoveContext};

// These were chosen by trial.
/// The number of slots that a thread takes at a time.
const SLOTS_PER_TASK: usize = 32;
/// With fewer controllers than this, waking a thread costs more than it saves.
const MIN_CONTROLLERS: usize = 64;
/// A character whose early move was of no use tries again after this many ticks, since a crowd stays a crowd.
const TICKS_BETWEEN_TRIES: u8 = 7;

/// One attempt for each character. They are no part of a snapshot.
#[derive(Debug, Default)]
pub(crate) struct EarlyMoves {
    tasks: Vec<Task>,
    /// Judges by the time that all the moves of a tick take.
    pub(super) governor: Governor,
}

#[derive(Debug, Default)]
struct Task {
    /// The index of the task's first character among all those that are there.
    first_index: usize,
    filter: Filter,
    attempts: Vec<Attempt>,
}

#[derive(Debug, Default)]
struct Attempt {
    early_move: Option<EarlyMove>,
    ticks_to_next_try: u8,
}

impl EarlyMoves {
    /// Whether there are enough controllers and threads for early moves to be worth a try.
    pub(super) fn may_pay(controller_count: usize) -> bool {
        controller_count >= MIN_CONTROLLERS && rayon::current_num_threads() > 1
    }

    /// Works out this tick's moves, if that pays. `targets` are those of each character.
    pub(super) fn work_out(
        &mut self,
        slots: &[Option<CharacterEntry>],
        controller_count: usize,
        targets: &[FacedTargets],
        physics: &physics::World,
        seconds: f32,
    ) {
        if !Self::may_pay(controller_count) || !self.governor.uses_threads() {
            self.tasks.clear();
            return;
        }

        self.tasks
            .resize_with(slots.len().div_ceil(SLOTS_PER_TASK), Task::default);
        let mut count = 0;
        for (task, slots) in self.tasks.iter_mut().zip(slots.chunks(SLOTS_PER_TASK)) {
            task.first_index = count;
            count += slots.iter().flatten().count();
            task.attempts.resize_with(count - task.first_index, Attempt::default);
        }

        let tasks = self.tasks.par_iter_mut().zip(slots.par_chunks(SLOTS_PER_TASK));
        tasks.for_each(|(task, slots)| task.work_out(slots, targets, physics, seconds));
    }

    /// The early move of each character in turn, and then `None` without end.
    pub(super) fn iter(&self) -> impl Iterator<Item = Option<&EarlyMove>> {
        let attempts = self.tasks.iter().flat_map(|task| &task.attempts);
        let early_moves = attempts.map(|attempt| attempt.early_move.as_ref());
        early_moves.chain(std::iter::repeat(None))
    }
}

impl Task {
    fn work_out(
        &mut self,
        slots: &[Option<CharacterEntry>],
        targets: &[FacedTargets],
        physics: &physics::World,
        seconds: f32,
    ) {
        let characters = slots.iter().flatten().zip(&targets[self.first_index..]);
        for (attempt, (entry, targets)) in self.attempts.iter_mut().zip(characters) {
            if attempt.ticks_to_next_try > 0 {
                attempt.ticks_to_next_try -= 1;
                continue;
            }

            let context = MoveContext {
                physics,
                filter: &mut self.filter,
                strafe_target: targets.strafe,
                seconds,
            };
            attempt.early_move = entry.item.state.move_early(entry.item.asset.with_settings(), context);
            if attempt.early_move.is_none() {
                attempt.ticks_to_next_try = TICKS_BETWEEN_TRIES;
            }
        }
    }
}
