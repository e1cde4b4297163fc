//! Vibrating gamepads.

use std::collections::VecDeque;

use feelwright_runtime::RumbleEvent;
use gilrs::Gilrs;
use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};

/// The most rumbles that overlap. A further one ends the oldest.
const MAX_RUMBLES: usize = 16;

#[derive(Default)]
pub struct Rumbler {
    /// The latest rumbles, oldest first. Dropping one stops it.
    effects: VecDeque<Effect>,
}

impl Rumbler {
    /// Starts a rumble on every pad that has motors.
    pub fn start(&mut self, gamepads: &mut Gilrs, rumble: &RumbleEvent) {
        let with_motors = gamepads.gamepads().filter(|(_, pad)| pad.is_ff_supported());
        let pads: Vec<_> = with_motors.map(|(id, _)| id).collect();
        if pads.is_empty() || rumble.duration == 0.0 {
            return;
        }

        let [strong, weak] = motor_effects(rumble);
        let effect = EffectBuilder::new()
            .add_effect(strong)
            .add_effect(weak)
            .repeat(Repeat::For(strong.scheduling.play_for))
            .gamepads(&pads)
            .finish(gamepads);

        // This fails for a pad that has just been unplugged, which is the same as having none.
        if let Ok(effect) = effect
            && effect.play().is_ok()
        {
            if self.effects.len() == MAX_RUMBLES {
                self.effects.pop_front();
            }
            self.effects.push_back(effect);
        }
    }

    pub fn stop_all(&mut self) {
        self.effects.clear();
    }
}

/// What the strong motor does, and then the weak one.
fn motor_effects(rumble: &RumbleEvent) -> [BaseEffect; 2] {
    let magnitude = |share: f32| (share * f32::from(u16::MAX)).round() as u16;
    let motors = [
        BaseEffectType::Strong {
            magnitude: magnitude(rumble.strong_motor),
        },
        BaseEffectType::Weak {
            magnitude: magnitude(rumble.weak_motor),
        },
    ];

    let milliseconds = (rumble.duration * 1e3).round().max(1.0);
    let scheduling = Replay {
        play_for: Ticks::from_ms(milliseconds as u32),
        ..Replay::default()
    };
    motors.map(|kind| BaseEffect {
        kind,
        scheduling,
        ..BaseEffect::default()
    })
}

#[cfg(test)]
mod tests {
    use feelwright_params::Memory;
    use feelwright_runtime::commands::Raise;
    use feelwright_runtime::{Event, Settings, World};

    use super::*;

    #[test]
    fn each_motor_gets_its_own_share_for_the_duration() {
        let scene = r#"Scene(version: 1, rules: {"a": (
            when: Raised(event: "hit"),
            then: [Rumble(strong_motor: 1.0, weak_motor: 0.25, duration: 0.2)],
        )})"#;
        let mut files = Memory::default();
        files.insert("scene.ron", scene.as_bytes());
        let mut world = World::new(&Settings::load_from(files, "scene.ron").unwrap());
        world.command(&Raise::new("hit").into()).unwrap();
        world.step();
        let [_, Event::Rumble(rumble)] = world.events() else {
            panic!("the events are {:?}", world.events());
        };

        let [strong, weak] = motor_effects(rumble);

        assert_eq!(strong.kind, BaseEffectType::Strong { magnitude: 65_535 });
        assert_eq!(weak.kind, BaseEffectType::Weak { magnitude: 16_384 });
        assert_eq!(strong.scheduling.play_for, Ticks::from_ms(200));
        assert_eq!(weak.scheduling, strong.scheduling);
    }
}
