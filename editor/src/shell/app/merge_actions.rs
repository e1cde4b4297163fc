//! Settling files that have been changed both here and by another program.

use super::App;
use crate::document::Merge;
use crate::io::paths;
use crate::shell::dialog::Dialog;
use crate::shell::failure::{Failure, OrFail};

impl App {
    /// Merges each file in conflict that needs no question asked. Returns the question about the first that does.
    pub(super) fn merge_conflicts(&mut self) -> Option<Dialog> {
        while let Some(file) = self.state.project().conflict().map(ToOwned::to_owned) {
            let outcome = match self.state.project_mut().plan_merge(&file) {
                Ok(merge) if !merge.disputes.is_empty() => return Some(Dialog::Merge(merge)),
                Ok(merge) => self.merge(&merge).map_err(|failure| failure.cause),
                Err(problem) => Err(problem.message),
            };
            if let Err(obstacle) = outcome {
                return Some(Dialog::Conflict { file, obstacle });
            }
        }
        None
    }

    pub(super) fn merge(&mut self, merge: &Merge) -> Result<(), Failure> {
        let outcome = self.state.project_mut().merge(merge);
        outcome.or_fail("The two versions were not merged")?;
        self.state.follow_project();

        let name = paths::file_name(merge.file());
        self.status = format!("Merged another program's changes to {name} with yours");
        Ok(())
    }
}
