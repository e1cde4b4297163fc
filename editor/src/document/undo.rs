//! Undo and redo: recording the project's changes in its history, and putting steps into effect.

use feelwright_params::Problem;
use feelwright_runtime::Command;

use super::Project;
use super::history::{BeforeAfter, Direction, Step, StepChange};

impl Project {
    pub(super) fn record(&mut self, label: String, change: StepChange) {
        self.history.push(Step {
            label,
            change,
            file: self.file().to_owned(),
            parents: self.parents.clone(),
        });
    }

    /// Records commands that were sent to the simulation, with the commands that take them back.
    pub fn record_live(&mut self, label: String, commands: Vec<Command>, undo: Vec<Command>) {
        self.record(
            label,
            StepChange::Live(BeforeAfter {
                before: undo,
                after: commands,
            }),
        );
    }

    /// Makes the next change start a new step.
    pub fn end_gesture(&mut self) {
        self.history.end_gesture();
        self.check_variants();
    }

    /// Takes back the gesture that is under way, and leaves nothing to redo.
    pub fn cancel_gesture(&mut self) -> Result<Vec<Command>, Problem> {
        if !self.history.is_in_gesture() {
            return Ok(Vec::new());
        }
        let commands = self.undo();
        self.history.clear_redo();
        commands
    }

    /// The label of each step, oldest first, and how many of the steps are in effect.
    pub fn steps(&self) -> (Vec<&str>, usize) {
        (self.history.labels(), self.history.applied())
    }

    pub fn undo_label(&self) -> Option<&str> {
        Some(&self.history.next(Direction::Undo)?.label)
    }

    pub fn redo_label(&self) -> Option<&str> {
        Some(&self.history.next(Direction::Redo)?.label)
    }

    /// Undoes one step. Returns the commands that the simulation must be sent.
    pub fn undo(&mut self) -> Result<Vec<Command>, Problem> {
        self.cross_step(Direction::Undo)
    }

    /// Redoes one step. Returns the commands that the simulation must be sent.
    pub fn redo(&mut self) -> Result<Vec<Command>, Problem> {
        self.cross_step(Direction::Redo)
    }

    fn cross_step(&mut self, direction: Direction) -> Result<Vec<Command>, Problem> {
        let Some(step) = self.history.cross(direction) else {
            return Ok(Vec::new());
        };

        // Put one side of the step into effect, and see whether the open preset shows it.
        let mut commands = Vec::new();
        let mut is_visible = step.file == self.file();
        match &step.change {
            StepChange::Live(sides) => commands.clone_from(sides.side(direction)),
            StepChange::Files(files) => {
                is_visible |= files
                    .iter()
                    .all(|(path, sides)| self.open.uses(path) && sides.side(direction).is_some());
                for (path, sides) in files {
                    match sides.side(direction) {
                        Some(document) => self.loader.library_mut().insert(document.clone()),
                        None => self.loader.library_mut().forget(path),
                    }
                }
            }
        }

        // An undo that cannot be seen would look like none, so go to the preset in which the step was made.
        let file = if is_visible {
            self.file().to_owned()
        } else {
            self.parents = step.parents;
            step.file
        };
        self.refresh(&file)?;
        Ok(commands)
    }
}
