//! Undo and redo. A step keeps each file as it was before and after, so no inverse can be forgotten.

use std::collections::BTreeMap;
use std::path::PathBuf;

use feelwright_params::{Document, Problem};
use feelwright_runtime::Command;

use super::Project;

/// Older steps are forgotten.
const MOST_STEPS: usize = 1000;

/// Pairs are before, then after.
#[derive(Clone)]
pub enum Step {
    Files(BTreeMap<PathBuf, [Option<Document>; 2]>),
    /// A graph's parameter was moved while it played.
    Live([Vec<Command>; 2]),
}

#[derive(Clone)]
pub struct Entry {
    label: String,
    pub step: Step,
    /// The presets that led to the one that was open, and that one.
    pub trail: Vec<PathBuf>,
}

#[derive(Clone, Default)]
pub struct History {
    pub entries: Vec<Entry>,
    /// How many of the entries are in effect.
    done: usize,
    /// Whether the last entry may still grow.
    in_gesture: bool,
}

impl Step {
    fn is_nothing(&self) -> bool {
        match self {
            Self::Files(files) => files.values().all(|[before, after]| before == after),
            Self::Live([before, after]) => before == after,
        }
    }
}

impl Project {
    pub(super) fn record(&mut self, label: String, step: Step) {
        if step.is_nothing() {
            return;
        }
        let trail = [&self.trail[..], &[self.file().to_owned()]].concat();
        let History {
            entries,
            done,
            in_gesture,
        } = &mut self.history;
        entries.truncate(*done);
        let growing = entries.last_mut().filter(|last| *in_gesture && last.label == label);
        match (growing.map(|last| &mut last.step), step) {
            (Some(Step::Files(files)), Step::Files(more)) => {
                for (path, [before, after]) in more {
                    files.entry(path).or_insert([before, None])[1] = after;
                }
            }
            (Some(Step::Live([_, after])), Step::Live([_, latest])) => *after = latest,
            (_, step) => entries.push(Entry { label, step, trail }),
        }
        // A drag that comes back to where it began leaves nothing to undo.
        *in_gesture = entries.pop_if(|last| last.step.is_nothing()).is_none();
        entries.drain(..entries.len().saturating_sub(MOST_STEPS));
        *done = entries.len();
    }

    /// Notes that commands were sent to the simulation: those that take them back, then they.
    pub fn record_live(&mut self, label: String, commands: [Vec<Command>; 2]) {
        self.record(label, Step::Live(commands));
    }

    /// The next change starts a new step.
    pub fn end_gesture(&mut self) {
        self.history.in_gesture = false;
    }

    /// Takes back the gesture that is under way, and leaves nothing to redo.
    pub fn cancel_gesture(&mut self) -> Result<Vec<Command>, Problem> {
        if !self.history.in_gesture {
            return Ok(Vec::new());
        }
        let commands = self.undo();
        self.history.entries.truncate(self.history.done);
        commands
    }

    /// The label of each step, oldest first, and how many are in effect.
    pub fn steps(&self) -> (Vec<&str>, usize) {
        (
            self.history.entries.iter().map(|it| it.label.as_str()).collect(),
            self.history.done,
        )
    }

    pub fn undo_label(&self) -> Option<&str> {
        Some(&self.history.entries[self.history.done.checked_sub(1)?].label)
    }

    pub fn redo_label(&self) -> Option<&str> {
        Some(&self.history.entries.get(self.history.done)?.label)
    }

    /// Returns the commands that the simulation must be sent.
    pub fn undo(&mut self) -> Result<Vec<Command>, Problem> {
        let Some(entry) = self.history.done.checked_sub(1) else {
            return Ok(Vec::new());
        };
        self.history.done = entry;
        self.travel(entry, 0)
    }

    /// Returns the commands that the simulation must be sent.
    pub fn redo(&mut self) -> Result<Vec<Command>, Problem> {
        if self.redo_label().is_none() {
            return Ok(Vec::new());
        }
        self.history.done += 1;
        self.travel(self.history.done - 1, 1)
    }

    /// Puts one side of an entry into effect, and goes to where it was made if it would not show from here.
    fn travel(&mut self, entry: usize, side: usize) -> Result<Vec<Command>, Problem> {
        self.end_gesture();
        let Entry { step, mut trail, .. } = self.history.entries[entry].clone();
        let (mut command, mut shows) = (Vec::new(), trail.last().is_some_and(|file| file == self.file()));
        match step {
            Step::Live(commands) => command.clone_from(&commands[side]),
            Step::Files(files) => {
                shows |= files
                    .iter()
                    .all(|(path, sides)| self.open.preset.files.contains_key(path) && sides[side].is_some());
                for (path, sides) in files {
                    match &sides[side] {
                        Some(document) => self.loader.library_mut().insert(document.clone()),
                        None => self.loader.library_mut().forget(&path),
                    }
                }
            }
        }
        let file = trail
            .pop()
            .filter(|_| !shows)
            .inspect(|_| self.trail = trail)
            .unwrap_or_else(|| self.file().to_owned());
        self.refresh(&file).map(|()| command)
    }
}
