//! The undo history. A step keeps each file as it was before and after, so no inverse can be forgotten.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use feelwright_params::{Document, Problem};
use feelwright_runtime::Command;

/// Older steps are forgotten.
const MAX_STEPS: usize = 1000;

/// Something as it was on either side of a step.
#[derive(Clone)]
pub(super) struct BeforeAfter<T> {
    pub before: T,
    pub after: T,
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Undo,
    Redo,
}

/// What a step changed.
#[derive(Clone)]
pub(super) enum StepChange {
    /// Documents, by their files. `None` is for a file that does not exist on that side.
    Files(BTreeMap<PathBuf, BeforeAfter<Option<Document>>>),
    /// A graph's parameter was moved while it played. Each side is the commands that bring it about.
    Live(BeforeAfter<Vec<Command>>),
}

#[derive(Clone)]
pub(super) struct Step {
    pub label: String,
    pub change: StepChange,
    /// The preset that was open when the step was made.
    pub file: PathBuf,
    /// The presets that led to that one, outermost first.
    pub parents: Vec<PathBuf>,
}

#[derive(Clone, Default)]
pub(super) struct History {
    steps: Vec<Step>,
    /// How many of the steps are in effect. The rest can be redone.
    applied: usize,
    /// Whether the last step belongs to a drag that is still under way, and so may grow.
    in_gesture: bool,
}

impl<T> BeforeAfter<T> {
    /// The side that is in effect after moving in a direction.
    pub fn side(&self, direction: Direction) -> &T {
        match direction {
            Direction::Undo => &self.before,
            Direction::Redo => &self.after,
        }
    }
}

impl StepChange {
    fn is_empty(&self) -> bool {
        match self {
            Self::Files(files) => files.values().all(|file| file.before == file.after),
            Self::Live(commands) => commands.before == commands.after,
        }
    }

    /// Extends this change to end where a later one does. A change of the other kind is handed back.
    fn merge(&mut self, later: Self) -> Result<(), Self> {
        match (self, later) {
            (Self::Files(files), Self::Files(later_files)) => {
                for (path, BeforeAfter { before, after }) in later_files {
                    files.entry(path).or_insert(BeforeAfter { before, after: None }).after = after;
                }
            }
            (Self::Live(commands), Self::Live(later_commands)) => commands.after = later_commands.after,
            (Self::Files(_), later @ Self::Live(_)) | (Self::Live(_), later @ Self::Files(_)) => return Err(later),
        }
        Ok(())
    }
}

impl History {
    /// Adds a step, in place of any that could be redone.
    pub fn push(&mut self, step: Step) {
        if step.change.is_empty() {
            return;
        }
        self.steps.truncate(self.applied);

        // Within one gesture, changes with the same label are one step.
        let unmerged = match self.steps.last_mut() {
            Some(last) if self.in_gesture && last.label == step.label => last.change.merge(step.change).err(),
            Some(_) | None => Some(step.change),
        };
        if let Some(change) = unmerged {
            self.steps.push(Step { change, ..step });
        }

        // A drag that comes back to where it began leaves nothing to undo.
        let cancelled_out = self.steps.pop_if(|last| last.change.is_empty());
        self.in_gesture = cancelled_out.is_none();

        let excess = self.steps.len().saturating_sub(MAX_STEPS);
        self.steps.drain(..excess);
        self.applied = self.steps.len();
    }

    pub fn is_in_gesture(&self) -> bool {
        self.in_gesture
    }

    pub fn end_gesture(&mut self) {
        self.in_gesture = false;
    }

    /// Forgets the steps that could be redone.
    pub fn clear_redo(&mut self) {
        self.steps.truncate(self.applied);
    }

    pub fn labels(&self) -> Vec<&str> {
        self.steps.iter().map(|step| step.label.as_str()).collect()
    }

    pub fn applied(&self) -> usize {
        self.applied
    }

    /// The step that moving in a direction would cross.
    pub fn next(&self, direction: Direction) -> Option<&Step> {
        match direction {
            Direction::Undo => self.steps[..self.applied].last(),
            Direction::Redo => self.steps.get(self.applied),
        }
    }

    /// Moves across one step, and returns it for the caller to put into effect.
    pub fn cross(&mut self, direction: Direction) -> Option<Step> {
        let step = self.next(direction)?.clone();
        match direction {
            Direction::Undo => self.applied -= 1,
            Direction::Redo => self.applied += 1,
        }
        self.end_gesture();
        Some(step)
    }

    /// This history as it would be had the project always been in a folder.
    pub fn moved_into(
        &self,
        folder: &Path,
        move_document: impl Fn(&Document) -> Result<Document, Problem>,
    ) -> Result<Self, Problem> {
        let mut moved = self.clone();
        for step in &mut moved.steps {
            for file in step.parents.iter_mut().chain([&mut step.file]) {
                *file = folder.join(&*file);
            }

            if let StepChange::Files(files) = &mut step.change {
                for (path, sides) in std::mem::take(files) {
                    let before = sides.before.as_ref().map(&move_document).transpose()?;
                    let after = sides.after.as_ref().map(&move_document).transpose()?;
                    files.insert(folder.join(path), BeforeAfter { before, after });
                }
            }
        }
        Ok(moved)
    }
}
