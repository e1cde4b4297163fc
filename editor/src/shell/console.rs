//! The console that the program starts in, and telling of a failure where there is none to read it in.
//!
//! On Windows the program is a console one, so that its commands can print. Started from the desktop, it is given a
//! console window of its own, which closes with it.

#![cfg_attr(windows, allow(unsafe_code))]

/// Closes the console window, or leaves it to the shell that it belongs to. The editor has no use for it.
pub fn leave() {
    #[cfg(windows)]
    {
        use windows_sys::Win32::System::Console::{
            FreeConsole, GetConsoleMode, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
            SetStdHandle,
        };

        // The console's handles die with it, and a program that inherited them could not be started. Pipes and files stay.
        for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
            // SAFETY: the mode is written to a local number. The standard library takes a null handle for no stream.
            unsafe {
                if GetConsoleMode(GetStdHandle(stream), &mut 0) != 0 {
                    SetStdHandle(stream, std::ptr::null_mut());
                }
            }
        }

        // SAFETY: it takes no arguments.
        unsafe { FreeConsole() };
    }
}

/// Whether what is printed will be gone once this process ends, because no shell shares its console.
pub fn closes_with_process() -> bool {
    #[cfg(windows)]
    {
        let mut processes = [0; 2];
        // SAFETY: the length is that of the array.
        unsafe { windows_sys::Win32::System::Console::GetConsoleProcessList(processes.as_mut_ptr(), 2) == 1 }
    }
    #[cfg(not(windows))]
    false
}

/// Shows a message in a box of the system's own, and waits for it to be closed. Linux has no such box.
pub fn show_message(message: &str) {
    if cfg!(any(windows, target_os = "macos")) {
        rfd::MessageDialog::new()
            .set_level(rfd::MessageLevel::Error)
            .set_title("Feelwright")
            .set_description(message)
            .show();
    }
}
