//! Following a take's pins: finding the tick at which each one comes in a run, and moving the commands to match.
//!
//! The result is an ordinary take, so whatever plays takes needs to know nothing of pins.

mod fitting;
mod watch;

use self::watch::AnchorWatch;
use super::World;
use crate::build::Settings;
use crate::replay::{Anchor, Command, Pin, Take, TimedCommand};

/// A pin is waited for this many times as long as the recording took to reach it, and for some seconds more.
const PATIENCE_FACTOR: u64 = 4;
const PATIENCE_SECONDS: u64 = 5;

/// A take as it plays under some settings.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FollowedTake {
    /// The take at the settings' tick rate, with each pin and the commands after it at the ticks that they come at.
    pub take: Take,
    /// The ticks, in that take, of the pins whose anchors never came. Each keeps its distance from the pin before it.
    pub missed_pins: Vec<u32>,
}

/// A pin's tick in the take, and the tick at which it came in the run.
#[derive(Clone, Copy, Default)]
struct Arrival {
    recorded: u32,
    played: u32,
}

impl Arrival {
    /// When a later tick of the take comes, if no other pin moves it.
    fn shifted(self, tick: u32) -> u32 {
        tick - self.recorded + self.played
    }
}

/// A world that is given a take's commands, from one pin to the next.
struct PinnedRun<'a> {
    world: World,
    /// The commands that have not been given yet.
    remaining: &'a [TimedCommand],
    last_pin: Arrival,
}

impl Take {
    /// The take to [`cue`](Self::cue) under some settings: at their tick rate, and with its pins followed. If the take
    /// has pins, this simulates the run as far as the last of them.
    pub fn follow_pins(&self, settings: &Settings) -> FollowedTake {
        let take = self.at_rate(settings.scene().tick_rate);
        let mut missed_pins = Vec::new();
        if take.pins.is_empty() {
            return FollowedTake { take, missed_pins };
        }

        // Play from pin to pin. One that never comes is played again, at its own tick.
        let mut run = PinnedRun::new(&take, settings);
        let mut arrivals = vec![Arrival::default()];
        for pin in take.pins.iter().take_while(|pin| pin.tick <= take.end) {
            let has_anchor = pin.anchor != Anchor::Tick;
            if !has_anchor || !run.wait_for(pin) {
                let planned = run.last_pin.shifted(pin.tick);
                run.play_to(planned.into(), pin.tick);
                missed_pins.extend(has_anchor.then_some(planned));
            }
            run.pass(pin);
            arrivals.push(run.last_pin);
        }
        if arrivals.iter().all(|arrival| arrival.played == arrival.recorded) {
            return FollowedTake { take, missed_pins };
        }

        // A tick keeps its distance from the pin before it, unless the next pin has come by then.
        let take = take.with_ticks(|tick| {
            let next = arrivals.partition_point(|arrival| arrival.recorded <= tick);
            let latest = arrivals.get(next).map_or(u32::MAX, |arrival| arrival.played);
            arrivals[next - 1].shifted(tick).min(latest)
        });
        FollowedTake { take, missed_pins }
    }
}

impl<'a> PinnedRun<'a> {
    fn new(take: &'a Take, settings: &Settings) -> Self {
        Self {
            world: World::new(take.settings_at_start(settings).as_ref().unwrap_or(settings)),
            remaining: &take.commands,
            last_pin: Arrival::default(),
        }
    }

    /// Plays until a pin is due, and returns whether its anchor came. If it did not, the run is as it was before.
    fn wait_for(&mut self, pin: &Pin) -> bool {
        let snapshot = self.world.snapshot();
        let remaining = self.remaining;
        let recorded_wait = u64::from(pin.tick - self.last_pin.recorded);
        let tick_rate = u64::from(self.world.settings().scene().tick_rate);
        let deadline = self.world.tick() + PATIENCE_FACTOR * recorded_wait + PATIENCE_SECONDS * tick_rate;

        self.arm(pin);
        let mut watch = AnchorWatch::new(pin, &self.world);
        let mut count = 0;
        while count <= pin.skip && self.world.tick() < deadline {
            self.step(pin.tick);
            count += u32::from(watch.has_come(&self.world));
        }

        let has_come = count > pin.skip;
        if has_come {
            self.play_to(self.world.tick() + u64::from(pin.delay), pin.tick);
        } else {
            self.world.restore(&snapshot);
            self.remaining = remaining;
        }
        has_come
    }

    /// Plays to where a pin's anchor starts to count. A place counts only after the last press before the pin, since an
    /// early pass would cost the take that press. An event counts at once.
    fn arm(&mut self, pin: &Pin) {
        let is_press = |command: &Command| match command {
            Command::SetButton { down, .. } => *down,
            Command::Press(press) => press.down,
            _ => false,
        };
        let before_pin = &self.remaining[..self.remaining.partition_point(|timed| timed.tick < pin.tick)];
        let is_own = |timed: &&TimedCommand| timed.command.character() == Some(&pin.character);
        let last_press = before_pin.iter().filter(is_own).rfind(|timed| is_press(&timed.command));

        if let Some(press) = last_press.filter(|_| matches!(pin.anchor, Anchor::Place(_))) {
            self.play_to(self.last_pin.shifted(press.tick).into(), pin.tick);
        }
    }

    fn play_to(&mut self, tick: u64, pinned_tick: u32) {
        while self.world.tick() < tick {
            self.step(pinned_tick);
        }
    }

    /// Simulates a tick. The commands from the take's `pinned_tick` on are held back.
    fn step(&mut self, pinned_tick: u32) {
        let now = self.world.tick();
        let last_pin = self.last_pin;
        self.give_while(|tick| tick < pinned_tick && u64::from(last_pin.shifted(tick)) <= now);
        self.world.step();
    }

    /// Lets a pin come at the present tick. If that is early, the commands before it are all given now.
    fn pass(&mut self, pin: &Pin) {
        self.give_while(|tick| tick < pin.tick);
        self.last_pin = Arrival {
            recorded: pin.tick,
            played: self.world.tick() as u32,
        };
    }

    fn give_while(&mut self, is_due: impl Fn(u32) -> bool) {
        while let Some((timed, rest)) = self.remaining.split_first()
            && is_due(timed.tick)
        {
            // A command whose target has since gone does nothing, as in any playing of the take.
            _ = self.world.command(&timed.command);
            self.remaining = rest;
        }
    }
}
