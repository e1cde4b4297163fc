//! The actions that play a sound and rumble a pad. They only report events, and change no state.

use feelwright_math::hash;

use super::triggers::TriggerMatch;
use crate::scene::{PlaySound, Rumble};
use crate::world::{Event, RumbleEvent, SoundEvent, World};

impl World {
    pub(super) fn report_sound(&mut self, play: &PlaySound, matched: &TriggerMatch) {
        let Some(sound) = self.settings.scene().sounds.get(&play.sound) else {
            return;
        };

        // The tick and the event's place in it seed the variation, so a replay repeats it with no generator to keep.
        let place_in_tick = self.events.as_slice().len() as u64;
        let (pitch, volume) = sound.vary(hash(&[self.state.ticks.total(), place_in_tick]));

        let event = SoundEvent {
            sound: self.events.copy_name(&play.sound),
            file: self.events.copy_name(&sound.file.0.to_string_lossy()),
            position: matched.point.into(),
            pitch,
            volume: volume * matched.strength,
        };
        self.events.push(Event::Sound(event));
    }

    pub(super) fn report_rumble(&mut self, rumble: &Rumble, matched: &TriggerMatch) {
        let character = matched.character.and_then(|handle| self.state.characters.get(handle));
        let event = RumbleEvent {
            character: self.events.copy_name(character.map_or("", |entry| &entry.name)),
            position: matched.point.into(),
            strong_motor: rumble.strong_motor * matched.strength,
            weak_motor: rumble.weak_motor * matched.strength,
            duration: rumble.duration,
        };
        self.events.push(Event::Rumble(event));
    }
}
