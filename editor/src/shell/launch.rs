//! Opening the window.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use eframe::egui::ViewportBuilder;
use eframe::egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};
use feelwright_render::wgpu_30;

use super::app::App;
use super::preference_store::home_folder;
use crate::document::Project;

/// Runs the editor until it is closed. A path that cannot be opened is reported before any window is.
pub fn launch(path: Option<&Path>) -> Result<(), String> {
    let project = path.map_or_else(|| Project::sample(feelwright_presets::PLAYGROUND), Project::open);
    let project = project.map_err(|problem| problem.to_string())?;
    let viewport = ViewportBuilder::default()
        .with_inner_size([1440.0, 900.0])
        .with_min_inner_size([900.0, 560.0]);
    let mut options = eframe::NativeOptions {
        viewport: viewport.with_drag_and_drop(true),
        ..Default::default()
    };
    options.wgpu_options.wgpu_setup = WgpuSetup::CreateNew(WgpuSetupCreateNew {
        native_adapter_selector: Some(Arc::new(|adapters, surface| {
            let fits = |adapter: &&wgpu::Adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface));
            wgpu_30::choose_adapter(adapters.iter().filter(fits)).map_err(|error| error.to_string())
        })),
        device_descriptor: Arc::new(wgpu_30::device_descriptor),
        ..WgpuSetupCreateNew::without_display_handle()
    });
    let (began, lost) = (Instant::now(), Arc::new(OnceLock::new()));
    let create: eframe::AppCreator = Box::new(|creation| {
        let gpu = creation
            .wgpu_render_state
            .clone()
            .ok_or("the window has no graphics device")?;
        let lost = Arc::clone(&lost);
        let app = App::new(
            &creation.egui_ctx,
            gpu.clone(),
            lost.clone(),
            project,
            home_folder().as_deref(),
        );
        gpu.device.set_device_lost_callback(move |reason, message| {
            if reason != wgpu::DeviceLostReason::Destroyed {
                _ = lost.set(message);
            }
        });
        leave_console();
        Ok(Box::new(app))
    });
    // Drawing on a lost device may panic before the window has closed. Unsaved work is set aside either way.
    let outcome = catch_unwind(AssertUnwindSafe(|| eframe::run_native("Feelwright", options, create)));
    if let Some(cause) = lost.get() {
        // One that is lost at once would be lost again.
        let again = std::env::current_exe()
            .ok()
            .filter(|_| began.elapsed().as_secs() > 10)
            .and_then(|it| Command::new(it).args(path).spawn().ok());
        let next = if again.is_some() {
            "The editor is starting again, and"
        } else {
            "Start the editor again, and it"
        };
        return Err(format!(
            "the graphics device was lost ({cause}). {next} will offer to recover any unsaved work"
        ));
    }
    outcome.unwrap_or_else(|panic| resume_unwind(panic)).map_err(|error| {
        let message = explain(&error);
        // Started from a desktop, it has no terminal to say so in.
        if cfg!(any(windows, target_os = "macos")) {
            rfd::MessageDialog::new()
                .set_title("Feelwright")
                .set_description(&message)
                .show();
        }
        message
    })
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
