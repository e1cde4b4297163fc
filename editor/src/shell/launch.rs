//! Opening the window, and saying why if that fails.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use eframe::egui::ViewportBuilder;
use eframe::egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};
use feelwright_render::wgpu_30;

use super::app::App;
use super::preference_store::home_folder;
use super::window::DeviceLoss;
use crate::document::Project;

/// A graphics device that is lost within so many seconds of the start would be lost again, so there is no restart.
const MIN_SECONDS_FOR_RESTART: u64 = 10;

/// Runs the editor until it is closed. A path that cannot be opened is reported before any window is.
pub fn launch(path: Option<&Path>) -> Result<(), String> {
    let project = match path {
        Some(path) => Project::open(path),
        None => Project::sample(feelwright_presets::PLAYGROUND),
    };
    let project = project.map_err(|problem| problem.to_string())?;

    // Drawing on a lost device may panic before the window has closed. Unsaved work is set aside either way.
    let started = Instant::now();
    let device_loss = DeviceLoss::default();
    let outcome = catch_unwind(AssertUnwindSafe(|| run_window(project, &device_loss)));

    if let Some(cause) = device_loss.get() {
        let is_restarting = started.elapsed().as_secs() > MIN_SECONDS_FOR_RESTART && restart(path).is_ok();
        let next = if is_restarting {
            "The editor is starting again, and"
        } else {
            "Start the editor again, and it"
        };
        return Err(format!(
            "the graphics device was lost ({cause}). {next} will offer to recover any unsaved work"
        ));
    }

    match outcome {
        Ok(Ok(())) => Ok(()),
        Ok(Err(error)) => {
            // Started from a desktop, the editor has no terminal to say so in.
            let message = explain(&error);
            if cfg!(any(windows, target_os = "macos")) {
                rfd::MessageDialog::new()
                    .set_title("Feelwright")
                    .set_description(&message)
                    .show();
            }
            Err(message)
        }
        Err(panic) => resume_unwind(panic),
    }
}

fn run_window(project: Project, device_loss: &DeviceLoss) -> eframe::Result {
    let create_app: eframe::AppCreator = Box::new(|creation| {
        let gpu = creation
            .wgpu_render_state
            .clone()
            .ok_or("the window has no graphics device")?;
        let app = App::new(
            &creation.egui_ctx,
            gpu.clone(),
            device_loss.clone(),
            project,
            home_folder().as_deref(),
        );

        // Closing the window destroys the device too, which is no loss.
        let device_loss = device_loss.clone();
        gpu.device.set_device_lost_callback(move |reason, message| {
            if reason != wgpu::DeviceLostReason::Destroyed {
                _ = device_loss.set(message);
            }
        });

        leave_console();
        Ok(Box::new(app))
    });
    eframe::run_native("Feelwright", window_options(), create_app)
}

fn window_options() -> eframe::NativeOptions {
    let viewport = ViewportBuilder::default()
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 560.0])
        .with_drag_and_drop(true);
    let mut options = eframe::NativeOptions {
        viewport,
        ..Default::default()
    };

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

/// Starts another editor on the same path.
fn restart(path: Option<&Path>) -> std::io::Result<()> {
    Command::new(std::env::current_exe()?).args(path).spawn()?;
    Ok(())
}

/// The program is a console one on Windows, so that its commands can print. The editor has no use for that window.
#[allow(unsafe_code)]
fn leave_console() {
    #[cfg(windows)]
    // SAFETY: it takes no arguments, and the standard library treats writing to a console that has gone as success.
    unsafe {
        windows_sys::Win32::System::Console::FreeConsole();
    }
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
