//! A world that remembers how it got to where it is, and so can go to any tick.

use std::collections::BTreeMap;

use std::sync::Arc;

use feelwright_runtime::{Command, Phase, Settings, Snapshot, Stamped, Take, World};

use super::RunInputs;
use crate::document::follow_renames;

/// When keyframes take more bytes than this, every other one is dropped.
const KEYFRAME_BUDGET: usize = 128 << 20;
const FIRST_STRIDE: u64 = 16;
/// A run with no marks is measured for this many seconds, and for a quarter of that after its last command.
const MEASURED_SECONDS: u32 = 20;

enum Entry {
    Command(Command),
    /// An edit made while playing.
    Patch(Settings),
}

pub struct Replayer {
    world: World,
    /// Those of tick 0.
    settings: Settings,
    /// What was done on arriving at each tick.
    log: BTreeMap<u64, Vec<Entry>>,
    /// The log's commands, while they are current.
    take: Option<Arc<Take>>,
    /// One every `stride` ticks from 0, each from before that tick's entries, and with its size.
    keyframes: Vec<(Snapshot, usize)>,
    stride: u64,
    budget: usize,
    /// The furthest tick that has been played.
    end: u64,
}

impl Replayer {
    pub fn new(settings: &Settings, commands: &[Stamped]) -> Self {
        let (world, mut log) = (World::new(settings), BTreeMap::<_, Vec<_>>::new());
        commands.iter().for_each(|it| {
            log.entry(it.tick.into())
                .or_default()
                .push(Entry::Command(it.command.clone()))
        });
        let (settings, keyframes) = (settings.clone(), vec![keyframe(&world)]);
        let mut player = Self {
            world,
            settings,
            log,
            take: None,
            keyframes,
            stride: FIRST_STRIDE,
            budget: KEYFRAME_BUDGET,
            end: 0,
        };
        player.arrive();
        player
    }

    pub fn of(RunInputs { settings, take, .. }: &RunInputs) -> Self {
        Self {
            end: take.end.into(),
            ..Self::new(settings, &take.commands)
        }
    }

    /// Its commands, with the names that things have in the latest settings, which are returned too.
    fn commands(&self) -> (Vec<Stamped>, &Settings) {
        let (mut commands, mut settings) = (Vec::new(), &self.settings);
        for (tick, entry) in self
            .log
            .iter()
            .flat_map(|(tick, entries)| entries.iter().map(move |it| (*tick, it)))
        {
            match entry {
                Entry::Command(command) => commands.push(Stamped::new(tick as u32, command.clone())),
                Entry::Patch(new) => follow_renames(
                    &mut commands,
                    std::mem::replace(&mut settings, new).scene(),
                    new.scene(),
                ),
            }
        }
        (commands, settings)
    }

    /// The same one for as long as its commands stay the same.
    pub fn take(&mut self) -> Arc<Take> {
        let take = self.take.take().unwrap_or_else(|| {
            let (mut take, rate) = (Take::default(), self.settings.scene().tick_rate);
            (take.commands, take.tick_rate) = (self.commands().0, rate);
            take.end = take
                .commands
                .last()
                .map_or(0, |last| last.tick + MEASURED_SECONDS / 4 * rate)
                .max(MEASURED_SECONDS * rate);
            Arc::new(take)
        });
        Arc::clone(self.take.insert(take))
    }

    pub fn keyframe_bytes(&self) -> usize {
        self.keyframes.iter().map(|(_, bytes)| bytes).sum()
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
            self.keyframes.push(keyframe(&self.world));
            while self.keyframe_bytes() > self.budget && self.keyframes.len() > 1 {
                self.stride *= 2;
                self.keyframes
                    .retain(|(keyframe, _)| keyframe.tick() % self.stride == 0);
            }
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
        let (keyframe, _) = &self.keyframes[((tick / self.stride) as usize).min(self.keyframes.len() - 1)];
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
        let ahead = self.log.range_mut(self.world.tick() + 1..);
        ahead.for_each(|(_, entries)| entries.retain(|entry| matches!(entry, Entry::Command(_))));
        self.note(Entry::Patch(settings));
    }

    fn note(&mut self, entry: Entry) {
        self.take = None;
        self.keyframes.truncate((self.world.tick() / self.stride) as usize + 1);
        self.log.entry(self.world.tick()).or_default().push(entry);
    }

    /// Goes back to tick 0 with edited settings, keeping the commands, so that the same run plays under them.
    pub fn start_over(&mut self, settings: &Settings) {
        let (mut commands, latest) = self.commands();
        follow_renames(&mut commands, latest.scene(), settings.scene());
        *self = Self {
            end: self.end,
            ..Self::new(settings, &commands)
        };
    }
}

fn keyframe(world: &World) -> (Snapshot, usize) {
    let snapshot = world.snapshot();
    let bytes = snapshot.bytes();
    (snapshot, bytes)
}

#[cfg(test)]
mod tests {
    use feelwright_params::Memory;
    use feelwright_runtime::Loader;

    use super::*;
    use crate::util::with;

    fn settings(pull: f32) -> Settings {
        let mut scene = crate::document::templates::floor_scene();
        scene.physics.gravity[1] = pull;
        scene.bodies.insert(
            "crate",
            with!(feelwright_runtime::physics::Body {
                position: [0.0, 2.0, 0.0]
            }),
        );
        Loader::new(Memory::default()).build(&scene).unwrap()
    }

    fn go(player: &mut Replayer, tick: u64) -> u64 {
        player.approach(tick);
        (player.world().tick()..tick).for_each(|_| player.step(&mut |_| {}));
        player.world().hash()
    }

    fn kick() -> Command {
        Command::SetVelocity {
            body: "crate".into(),
            velocity: [1.0, 5.0, 0.0],
        }
    }

    #[test]
    fn every_tick_is_found_again_through_commands_patches_and_thinned_keyframes() {
        let (mut player, mut hashes) = (Replayer::new(&settings(-10.0), &[]), Vec::new());
        player.budget = 40 * player.keyframe_bytes();
        for tick in 0..5000 {
            match tick {
                0 | 32 | 4000 => player.command(kick()),
                45 | 64 => player.patch(settings(-(tick as f32))),
                _ => {}
            }
            hashes.push(player.world().hash());
            player.step(&mut |_| {});
        }
        assert!(player.keyframe_bytes() <= player.budget && player.stride > FIRST_STRIDE);
        for tick in [4999, 0, 64, 63, 32, 4001, 31, 46, 4000, 2500] {
            assert_eq!(go(&mut player, tick), hashes[tick as usize], "tick {tick}");
        }
    }

    #[test]
    fn starting_over_plays_the_same_commands_under_new_settings() {
        let [mut edited, mut fresh] = [-10.0, -3.0].map(|pull| Replayer::new(&settings(pull), &[]));
        for player in [&mut edited, &mut fresh] {
            go(player, 20);
            player.command(kick());
        }
        edited.patch(settings(-50.0));
        edited.start_over(&settings(-3.0));
        assert_eq!(go(&mut edited, 90), go(&mut fresh, 90));
    }
}
