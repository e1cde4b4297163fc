//! Saving what the viewport shows as a picture or a GIF.

use std::path::{Path, PathBuf};

use feelwright_render::wgpu_30;

use super::App;
use super::file_actions::FileTask;
use crate::analysis::comparison::{Comparison, Exposure};
use crate::io::picture::{self, PictureFormat};
use crate::io::save::SetAside;
use crate::shell::failure::{Failure, OrFail};
use crate::shell::modal_task::TaskMonitor;
use crate::util::text::capitalised;

const NOT_SAVED: &str = "The comparison was not saved";

impl App {
    /// A name that ends in the other format's extension gets that format. Any other name gets an extension added.
    pub(super) fn save_comparison(&mut self, format: PictureFormat, mut file: PathBuf) -> Result<(), Failure> {
        let format = PictureFormat::of(&file).unwrap_or_else(|| {
            file.add_extension(format.extension());
            format
        });
        picture::check_replaceable(&file).or_fail(NOT_SAVED)?;

        let context = self
            .state
            .panel_context(self.preferences.get(), self.layout.workspace(), None, &self.waker);
        let planned = self.panels.viewport.comparison(&context, format);
        let (comparison, exposure) = planned.map_err(|cause| capitalised(&cause)).or_fail(NOT_SAVED)?;

        // The run would only compete with the task for the GPU.
        self.state.simulation_mut().set_playing(false);
        self.start_task("Saving the comparison".to_owned(), move |task| {
            let outcome = draw_and_write(&comparison, exposure, &file, task);
            FileTask::ComparisonSaved { file, outcome }
        });
        Ok(())
    }

    pub(super) fn end_comparison(
        &mut self,
        file: &Path,
        outcome: Result<Option<SetAside>, String>,
    ) -> Result<(), Failure> {
        let set_aside = outcome.or_fail(NOT_SAVED)?;
        self.report_written(format!("Saved {}", file.display()), set_aside.as_slice());
        Ok(())
    }
}

fn draw_and_write(
    comparison: &Comparison,
    exposure: Exposure,
    file: &Path,
    task: &TaskMonitor,
) -> Result<Option<SetAside>, String> {
    // A device of its own can fail without taking the window with it.
    let mut renderer = wgpu_30::headless().map_err(|error| error.to_string())?;
    let drawn = comparison.draw(&mut renderer, exposure, &|share| task.report(file, share))?;
    if !task.is_wanted() {
        return Ok(None);
    }
    picture::write(file, &drawn.bytes).map_err(|problem| problem.to_string())
}
