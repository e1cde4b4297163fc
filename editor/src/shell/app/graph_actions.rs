//! Folding states into a sub-machine, and unfolding one.

use super::App;
use crate::document::Regrouping;
use crate::shell::failure::{Failure, OrFail};

impl App {
    pub(super) fn fold_selection(&mut self) -> Result<(), Failure> {
        let plan = self.state.project().plan_fold(&self.state.selection().to_vec());
        self.regroup(plan.or_fail("The states were not folded")?)
    }

    pub(super) fn unfold_selection(&mut self) -> Result<(), Failure> {
        let plan = self.state.project().plan_unfold(self.state.selection().primary());
        self.regroup(plan.or_fail("The state machine was not unfolded")?)
    }

    fn regroup(&mut self, plan: Regrouping) -> Result<(), Failure> {
        self.state.apply_and_select(plan.change, &plan.to_select)?;
        if !plan.raised.is_empty() {
            self.status = format!(
                "Raised the priority of {}, to win the same ties",
                plan.raised.join(", ")
            );
        }
        Ok(())
    }
}
