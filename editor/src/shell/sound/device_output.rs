//! The mixer that plays through the system's default audio device.

use kira::{AudioManager, AudioManagerSettings, DefaultBackend};

pub type Mixer = AudioManager<DefaultBackend>;

/// Opens the default device, if there is one.
pub fn open() -> Option<Mixer> {
    // With no device, ALSA would print a page of errors. This sends them to a buffer.
    #[cfg(target_os = "linux")]
    let _alsa_errors = alsa::Output::local_error_handler();

    Mixer::new(AudioManagerSettings::default()).ok()
}
