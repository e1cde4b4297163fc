//! Opening the window, and saying why if that fails.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use eframe::egui::ViewportBuilder;
use eframe::egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};
use feelwright_render::wgpu_30;
use feelwright_runtime::link_protocol::home_folder;

use super::app::App;
use super::console;
use super::window::DeviceLoss;
use crate::cli::import_monitor;
use crate::document::Project;

const ICON: &[u8] = include_bytes!("../../icon/feelwright.png");

/// A graphics device that is lost within so many seconds of the start would be lost again, so there is no restart.
const MIN_SECONDS_FOR_RESTART: u64 = 10;

/// Runs the editor until it is closed. A path that cannot be opened is reported before any window is.
pub fn launch(path: Option<&Path>) -> Result<(), String> {
    let project = match path {
        Some(path) => Project::open_watched(path, &import_monitor()),
        None => Project::sample(feelwright_presets::PLAYGROUND),
    };
    let project = project.map_err(|problem| {
        let message = problem.to_string();
        if console::closes_with_process() {
            console::show_message(&message);
        }
        message
    })?;

    // Drawing on a lost device may panic before the window has closed. Unsaved work is set aside either way.
    let started = Instant::now();
    let device_loss = DeviceLoss::default();
    let outcome = catch_unwind(AssertUnwindSafe(|| run_window(project, path.is_none(), &device_loss)));

    let message = match (device_loss.cause(), outcome) {
        (Some(cause), _) => {
            let lost = format!("the graphics device was lost ({cause})");
            let offer = "will offer to recover any unsaved work";
            if started.elapsed().as_secs() > MIN_SECONDS_FOR_RESTART && restart(device_loss.project_file()).is_ok() {
                return Err(format!("{lost}. The editor is starting again, and {offer}"));
            }
            format!("{lost}. Start the editor again, and it {offer}")
        }
        (None, Ok(Ok(()))) => return Ok(()),
        (None, Ok(Err(error))) => explain(&error),
        (None, Err(panic)) => resume_unwind(panic),
    };

    // Started from a desktop, the editor has no terminal to say so in.
    console::show_message(&message);
    Err(message)
}

fn run_window(project: Project, shows_start_view: bool, device_loss: &DeviceLoss) -> eframe::Result {
    let create_app: eframe::AppCreator = Box::new(|creation| {
        let gpu = creation
            .wgpu_render_state
            .clone()
            .ok_or("the window has no graphics device")?;
        let mut app = App::new(
            &creation.egui_ctx,
            gpu.clone(),
            device_loss.clone(),
            project,
            home_folder().as_deref(),
        );
        if shows_start_view {
            app.show_start_view();
        }

        let loss_by_error = device_loss.clone();
        gpu.device
            .on_uncaptured_error(Arc::new(move |error| handle_gpu_error(&error, &loss_by_error)));

        // Closing the window destroys the device too, which is no loss.
        let device_loss = device_loss.clone();
        gpu.device.set_device_lost_callback(move |reason, message| {
            if reason != wgpu::DeviceLostReason::Destroyed {
                device_loss.report(message);
            }
        });

        console::leave();
        Ok(Box::new(app))
    });
    eframe::run_native("Feelwright", window_options(), create_app)
}

/// Treats a device that has run out of memory as lost, since whatever failed to be made there stays unusable.
fn handle_gpu_error(error: &wgpu::Error, device_loss: &DeviceLoss) {
    if let wgpu::Error::OutOfMemory { .. } = error {
        device_loss.report("it ran out of memory".to_owned());
    }

    // After a loss, other errors only follow from it. Before one, they are faults of ours, as wgpu takes them to be.
    assert!(device_loss.cause().is_some(), "wgpu error: {error}");
}

fn window_options() -> eframe::NativeOptions {
    let icon = eframe::icon_data::from_png_bytes(ICON).expect("the icon is a PNG file");
    let viewport = ViewportBuilder::default()
        .with_icon(icon)
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 560.0])
        .with_drag_and_drop(true);
    let mut options = eframe::NativeOptions {
        viewport,
        ..Default::default()
    };

    // The Quit of winit's own menu ends the process without asking. With no menu, Cmd+Q reaches our shortcut.
    #[cfg(target_os = "macos")]
    {
        use winit::platform::macos::EventLoopBuilderExtMacOS;
        options.event_loop_builder = Some(Box::new(|builder| {
            builder.with_default_menu(false);
        }));
    }

    // The viewport draws on the window's device, so the renderer chooses the adapter and the limits.
    options.wgpu_options.wgpu_setup = WgpuSetup::CreateNew(WgpuSetupCreateNew {
        native_adapter_selector: Some(Arc::new(|adapters, surface| {
            let can_present =
                |adapter: &&wgpu::Adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface));
            wgpu_30::choose_adapter(adapters.iter().filter(can_present)).map_err(|error| error.to_string())
        })),
        device_descriptor: Arc::new(wgpu_30::device_descriptor),
        ..WgpuSetupCreateNew::without_display_handle()
    });
    options
}

/// Starts another editor, on a project's file or else on the start view.
fn restart(file: Option<PathBuf>) -> std::io::Result<()> {
    Command::new(std::env::current_exe()?).args(file).spawn()?;
    Ok(())
}

/// Why the window could not be opened, in words that say what to do.
fn explain(error: &eframe::Error) -> String {
    use eframe::egui_wgpu::WgpuError::CustomNativeAdapterSelectionError;
    match error {
        eframe::Error::Wgpu(CustomNativeAdapterSelectionError(message)) => message.clone(),
        eframe::Error::Wgpu(cause) => wgpu_30::Error::NoDriver(cause.to_string()).to_string(),
        other => format!(
            "no window could be opened ({other}). The editor needs a desktop; `feelwright --help` lists the commands that do not"
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn running_out_of_memory_loses_the_device_and_later_errors_do_not_panic() {
        let device_loss = DeviceLoss::default();
        let source = || Box::new(std::io::Error::other("the driver's cause"));
        let out_of_memory = wgpu::Error::OutOfMemory { source: source() };
        let consequence = wgpu::Error::Validation {
            source: source(),
            description: "the texture is invalid".to_owned(),
        };

        handle_gpu_error(&out_of_memory, &device_loss);
        handle_gpu_error(&consequence, &device_loss);

        assert_eq!(device_loss.cause().unwrap(), "it ran out of memory");
    }
}
