//! Choosing the variant and the tick rate that the run has, and the variants that are its ghosts.

use feelwright_runtime::Take;

use super::EditorState;
use crate::analysis::metrics::at_tick_rate;
use crate::shell::failure::{Failure, OrFail};
use crate::ui::TableRun;

impl EditorState {
    /// Makes a variant the active one, or with `None` the base.
    pub fn use_variant(&mut self, name: Option<&str>) -> Result<(), Failure> {
        self.project.use_variant(name).or_fail("That variant cannot be used")?;
        self.follow_project();
        Ok(())
    }

    /// Makes the variant that is some steps after the active one the active one.
    pub fn flip_variant(&mut self, steps: isize) -> Result<(), Failure> {
        let next = self.project.variant_after(steps).map(str::to_owned);
        self.use_variant(next.as_deref())
    }

    /// Starts or stops showing a variant as a ghost. Ghosts play a take, so a live run that nobody plays becomes one.
    pub fn toggle_variant_ghost(&mut self, name: &str, is_being_played: bool) -> Result<(), Failure> {
        let toggled = self.project.toggle_variant_ghost(name);
        toggled.map_err(|cause| Failure::new("That ghost cannot be shown", cause))?;

        let is_shown = self.project.variant_ghosts().any(|(_, shown)| shown == name);
        if is_shown && !is_being_played && self.simulation.take().is_none() {
            self.simulation.set_looping(true);
        }
        self.sync_variants();
        Ok(())
    }

    /// Loops the run behind a cell of the table.
    pub fn open_table_run(&mut self, run: &TableRun) -> Result<(), Failure> {
        self.show_column(run.variant.as_deref(), Some(run.tick_rate))?;
        let name = run.take.as_deref();
        let take = name.and_then(|name| self.kept_take(name)).unwrap_or_else(|| {
            let mut idle = Take::new(self.simulation.settings());
            idle.end = (run.idle_seconds * run.tick_rate as f32).round() as u32;
            idle
        });
        self.play_take(name, &take);
        Ok(())
    }

    /// Runs a variant or the base, at a tick rate or its own. That is no edit, so it leaves no ghost behind.
    pub fn show_column(&mut self, variant: Option<&str>, tick_rate: Option<u32>) -> Result<(), Failure> {
        const NOT_SHOWN: &str = "That run cannot be shown";
        let base = self.project.base_settings();
        let settings = variant
            .and_then(|name| self.project.variant_settings(name))
            .unwrap_or(base);
        let own_rate = settings.scene().tick_rate;
        let settings = at_tick_rate(settings, tick_rate.unwrap_or(own_rate)).or_fail(NOT_SHOWN)?;

        self.project.use_variant(variant).or_fail(NOT_SHOWN)?;
        self.view_state.table_tick_rate = tick_rate;
        self.simulation.apply_edit_without_ghost(&settings);
        self.follow_project();
        Ok(())
    }
}
