//! A world that remembers how it got to where it is, and so can go to any tick.

use std::collections::BTreeMap;

use feelwright_runtime::{Command, Phase, Settings, Snapshot, World};

/// When there are this many keyframes, every other one is dropped.
const MOST_KEYFRAMES: usize = 128;
const FIRST_STRIDE: u64 = 16;

enum Entry {
    Command(Command),
    /// An edit made while playing.
    Patch(Settings),
}

pub struct Player {
    world: World,
    /// What was done on arriving at each tick.
    log: BTreeMap<u64, Vec<Entry>>,
    /// One every `stride` ticks from 0, each from before that tick's entries.
    keyframes: Vec<Snapshot>,
    stride: u64,
    /// The furthest tick that has been played.
    end: u64,
}

impl Player {
    pub fn new(settings: &Settings) -> Self {
        let world = World::new(settings);
        Self { keyframes: vec![world.snapshot()], world, log: BTreeMap::new(), stride: FIRST_STRIDE, end: 0 }
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    pub fn end(&self) -> u64 {
        self.end
    }

    /// `ended` is called after each phase.
    pub fn step(&mut self, ended: &mut dyn FnMut(Phase)) {
        self.world.step_observed(ended);
        self.end = self.end.max(self.world.tick());
        if self.world.tick() == self.keyframes.len() as u64 * self.stride {
            self.keyframes.push(self.world.snapshot());
        }
        if self.keyframes.len() > MOST_KEYFRAMES {
            self.stride *= 2;
            self.keyframes.retain(|keyframe| keyframe.tick() % self.stride == 0);
        }
        self.arrive();
    }

    fn arrive(&mut self) {
        for entry in self.log.get(&self.world.tick()).into_iter().flatten() {
            match entry {
                // An edit may since have removed its target, and then it does nothing.
                Entry::Command(command) => _ = self.world.command(command),
                Entry::Patch(settings) => self.world.apply(settings),
            }
        }
    }

    /// Jumps as near to a tick as it can without passing it. Stepping does the rest.
    pub fn approach(&mut self, tick: u64) {
        let keyframe = &self.keyframes[((tick / self.stride) as usize).min(self.keyframes.len() - 1)];
        if !(keyframe.tick()..=tick).contains(&self.world.tick()) {
            self.world.restore(keyframe);
            self.arrive();
        }
    }

    /// Carries out a command now. The run goes a new way from here, so what was ahead is forgotten.
    pub fn command(&mut self, command: Command) {
        if self.world.command(&command).is_ok() {
            self.end = self.world.tick();
            self.log.split_off(&(self.end + 1));
            self.note(Entry::Command(command));
        }
    }

    /// Switches to edited settings from this tick on.
    pub fn patch(&mut self, settings: Settings) {
        self.world.apply(&settings);
        self.forget_patches(self.world.tick() + 1);
        self.note(Entry::Patch(settings));
    }

    fn note(&mut self, entry: Entry) {
        self.keyframes.truncate((self.world.tick() / self.stride) as usize + 1);
        self.log.entry(self.world.tick()).or_default().push(entry);
    }

    fn forget_patches(&mut self, from: u64) {
        let ahead = self.log.range_mut(from..);
        ahead.for_each(|(_, entries)| entries.retain(|entry| matches!(entry, Entry::Command(_))));
    }

    /// Goes back to tick 0 with edited settings, keeping the commands, so that the same run plays under them.
    pub fn start_over(&mut self, settings: &Settings) {
        self.forget_patches(0);
        *self = Self { log: std::mem::take(&mut self.log), end: self.end, ..Self::new(settings) };
        self.arrive();
    }
}

#[cfg(test)]
mod tests {
    use feelwright_params::Memory;
    use feelwright_runtime::Loader;

    use super::*;
    use crate::starter::with;

    fn settings(pull: f32) -> Settings {
        let mut scene = crate::starter::stage();
        scene.physics.gravity[1] = pull;
        scene.bodies.insert("crate", with!(feelwright_runtime::physics::Body { position: [0.0, 2.0, 0.0] }));
        Loader::new(Memory::default()).build(&scene).unwrap()
    }

    fn go(player: &mut Player, tick: u64) -> u64 {
        player.approach(tick);
        (player.world().tick()..tick).for_each(|_| player.step(&mut |_| {}));
        player.world().hash()
    }

    fn kick() -> Command {
        Command::SetVelocity { body: "crate".into(), velocity: [1.0, 5.0, 0.0] }
    }

    #[test]
    fn every_tick_is_found_again_through_commands_patches_and_thinned_keyframes() {
        let (mut player, mut hashes) = (Player::new(&settings(-10.0)), Vec::new());
        for tick in 0..5000 {
            match tick {
                0 | 32 | 4000 => player.command(kick()),
                45 | 64 => player.patch(settings(-(tick as f32))),
                _ => {}
            }
            hashes.push(player.world().hash());
            player.step(&mut |_| {});
        }
        assert!(player.keyframes.len() <= MOST_KEYFRAMES);
        for tick in [4999, 0, 64, 63, 32, 4001, 31, 46, 4000, 2500] {
            assert_eq!(go(&mut player, tick), hashes[tick as usize], "tick {tick}");
        }
    }

    #[test]
    fn starting_over_plays_the_same_commands_under_new_settings() {
        let [mut edited, mut fresh] = [-10.0, -3.0].map(|pull| Player::new(&settings(pull)));
        for player in [&mut edited, &mut fresh] {
            go(player, 20);
            player.command(kick());
        }
        edited.patch(settings(-50.0));
        edited.start_over(&settings(-3.0));
        assert_eq!(go(&mut edited, 90), go(&mut fresh, 90));
    }
}
