//! Handing a run's sounds and rumbles to the speakers and the gamepads.

use feelwright_runtime::Event;

use super::App;

impl App {
    /// Plays what the ticks that have just been shown asked for.
    pub(super) fn play_feedback(&mut self) {
        if let Some(message) = self.sounds.prepare(self.state.project().settings()) {
            self.status = message;
        }

        let events = self.state.simulation_mut().take_feedback();
        if self.preferences.get().is_muted {
            return;
        }
        for event in events {
            if let Event::Sound(sound) = event {
                self.sounds.play(&sound.sound, sound.pitch, sound.volume);
            } else if let Event::Rumble(rumble) = event
                && let Some(gamepads) = self.live_play.gamepads()
            {
                self.rumbler.start(gamepads, &rumble);
            }
        }
    }

    /// Muting also cuts off whatever is still playing.
    pub(super) fn toggle_mute(&mut self) {
        self.preferences.get_mut().is_muted ^= true;
        self.sounds.stop_all();
        self.rumbler.stop_all();
    }
}
