//! How a character jumps, stops and responds to its player.

use std::collections::BTreeMap;

use feelwright_runtime::moves::MoveKind;
use feelwright_runtime::{CharacterView, Command, Event, Take, World};
use glam::Vec3;

use super::attacks::AttackMeter;
use super::feet::{FootMeter, RateFix};
use super::flight::{FlightMeter, has_made};
use super::jumps::JumpMeter;
use super::moves::MoveMeter;
use super::occurrence::{Interruption, OccurrenceLog};
use super::{Metric, MetricId, Occurrence};

/// A state that comes more seconds than this after an input is not a response to it.
const MAX_RESPONSE_SECONDS: f32 = 0.5;

/// A tick that starts more metres than this from where the last one ended follows a teleport.
const MIN_TELEPORT: f32 = 0.01;

pub(super) struct CharacterMeter {
    pub name: String,
    /// The scene's character that it is, or is a copy of.
    like: String,
    /// The tick at which the character was last seen.
    last_tick: u64,
    /// Where the character was a tick ago.
    last_position: Vec3,
    /// Where it was drawn a tick ago, which step smoothing makes another place.
    last_drawn: Vec3,
    /// Whether its stick was pushed a tick ago.
    was_steered: bool,
    layers: Vec<LayerWatch>,
    /// Where its head was at the tick of each input.
    pub input_places: BTreeMap<u64, Vec3>,
    jumps: JumpMeter,
    flights: FlightMeter,
    moves: MoveMeter,
    attacks: AttackMeter,
    feet: FootMeter,
}

/// One layer of the character's graph.
struct LayerWatch {
    state: String,
    /// The tick of the latest input that no change of state has answered.
    input_tick: Option<u64>,
}

/// When and where a movement began.
#[derive(Clone, Copy)]
pub(super) struct Start {
    pub tick: u64,
    pub position: Vec3,
}

impl CharacterMeter {
    pub fn new(world: &World, character: &CharacterView) -> Self {
        let playing = character.animator.playing();
        Self {
            name: character.name.to_owned(),
            like: character.like.to_owned(),
            last_tick: world.tick(),
            last_position: character.position.into(),
            last_drawn: drawn_position(character, 1.0),
            was_steered: is_steered(character.stick),
            layers: playing
                .map(|layer| LayerWatch {
                    state: layer.state.to_owned(),
                    input_tick: None,
                })
                .collect(),
            input_places: BTreeMap::new(),
            jumps: JumpMeter::default(),
            flights: FlightMeter::default(),
            moves: MoveMeter::default(),
            attacks: AttackMeter::default(),
            feet: FootMeter::new(world, character),
        }
    }

    pub fn observe(&mut self, world: &World, character: &CharacterView, take: &Take, log: &mut OccurrenceLog) {
        self.last_tick = world.tick();

        // Inputs arrive during a hit-stop too, but nothing moves then.
        self.observe_responses(world, character, take, log);
        if !world.is_stopped() {
            self.observe_motion(world, character, log);
        }
        if world.tick() == u64::from(take.end) {
            self.fail_lost_jump(world, character, log);
        }
    }

    fn observe_motion(&mut self, world: &World, character: &CharacterView, log: &mut OccurrenceLog) {
        let last_tick = world.tick() - 1;
        if has_made(world, character, MoveKind::Respawn) {
            self.flights.respawn(world, character, log);
            self.jumps.fail(&self.name, log);
        }

        // A character that has been placed anew is in the middle of no jump and no stop.
        let tick_start = drawn_position(character, 0.0);
        if self.last_drawn.distance(tick_start) > MIN_TELEPORT {
            self.last_position = tick_start;
            self.fail_lost_jump(world, character, log);
            self.interrupt(Interruption::By("a teleport", last_tick), log);
        }

        self.attacks.observe(world, character, self.last_position, log);
        let position = Vec3::from(character.position);
        if character.is_frozen() {
            self.last_position = position;
            self.last_drawn = drawn_position(character, 1.0);
            return;
        }

        let start = Start {
            tick: last_tick,
            position: self.last_position,
        };
        self.jumps.observe_jump(world, character, start, log);
        self.flights.observe(world, character, start, log);

        // What follows a throw is its doing, and says nothing of the controller.
        let is_launch = |event: &Event| matches!(event, Event::Launched(launch) if launch.character == self.name);
        if world.events().iter().any(is_launch) {
            self.interrupt(Interruption::By("a launch", last_tick), log);
        }
        self.moves.observe(world, character, start, log);
        self.jumps.observe_braking(character, self.was_steered, start, log);
        self.feet.observe(world, character, position - self.last_position);

        self.last_position = position;
        self.last_drawn = drawn_position(character, 1.0);
        self.was_steered = is_steered(character.stick);
    }

    /// Ends a jump that is falling for ever, before something else cuts it short.
    fn fail_lost_jump(&mut self, world: &World, character: &CharacterView, log: &mut OccurrenceLog) {
        if self.flights.end_if_lost(world, character, log) {
            self.jumps.fail(&self.name, log);
        }
    }

    /// Gives up on whatever movement is being measured.
    fn interrupt(&mut self, interruption: Interruption, log: &mut OccurrenceLog) {
        self.jumps.interrupt(&self.name, interruption, log);
        self.flights.interrupt(&self.name, interruption, log);
        self.moves.interrupt(&self.name, interruption, log);
    }

    /// Logs what is still under way when the run ends, and what is known only then.
    pub fn finish(&mut self, end_tick: u64, log: &mut OccurrenceLog) {
        let interruption = if self.last_tick < end_tick {
            Interruption::By("its removal", self.last_tick)
        } else {
            Interruption::EndOfRun
        };
        self.interrupt(interruption, log);
        self.moves.end_stretch(&self.name, log);
        self.attacks.interrupt(&self.name, interruption, log);
        self.feet.log_plants(&self.name, log);
    }

    /// Counts the ticks from an input to the next change of state in any layer.
    fn observe_responses(&mut self, world: &World, character: &CharacterView, take: &Take, log: &mut OccurrenceLog) {
        let last_tick = world.tick() - 1;
        let had_input = self.had_input_at(take, last_tick);
        let head = Vec3::from(character.position) + Vec3::Y * character.authored.controller.height;
        if had_input {
            self.input_places.insert(last_tick, head);
        }

        for (index, playing) in character.animator.playing().enumerate() {
            let Some(layer) = self.layers.get_mut(index) else {
                continue;
            };
            if had_input {
                layer.input_tick = Some(last_tick);
            }
            if layer.state == playing.state {
                continue;
            }

            playing.state.clone_into(&mut layer.state);
            let metric_id = MetricId::in_state(Metric::TicksTo, &self.name, playing.state);
            let is_recent =
                |tick: &u64| (last_tick - tick) as f32 * world.settings().tick_seconds() < MAX_RESPONSE_SECONDS;
            let Some(input_tick) = layer.input_tick.take().filter(is_recent) else {
                let (state, tick) = (playing.state, world.tick());
                let reason = format!(
                    "it enters {state} at tick {tick}, with no unanswered input in the {MAX_RESPONSE_SECONDS} s before"
                );
                log.skip(metric_id, tick, reason);
                continue;
            };
            let ticks = (world.tick() - input_tick) as f32;
            log.add(metric_id, Occurrence::measured(ticks, input_tick, [head; 2]));

            // One input has one response.
            for layer in &mut self.layers {
                layer.input_tick = None;
            }
        }
    }

    /// Whether a take has an input for this character at a tick. Releasing a button or only turning the stick is none.
    fn had_input_at(&self, take: &Take, tick: u64) -> bool {
        let first = take.commands.partition_point(|timed| u64::from(timed.tick) < tick);
        let at_tick = take.commands[first..]
            .iter()
            .take_while(|timed| u64::from(timed.tick) == tick);
        let mut own = at_tick
            .map(|timed| &timed.command)
            .filter(|command| command.character() == Some(&self.name));

        own.any(|command| match command {
            Command::SetButton { down, .. } => *down,
            Command::Move { stick, .. } => is_steered(*stick) != self.was_steered,
            Command::Press(press) => press.down,
            Command::HostMove(report) => report.motion.jumped,
            Command::SpawnCharacter(_) | Command::PlaceCharacter(_) | Command::HostRelease(_) | Command::Aim(_) => {
                false
            }
            Command::SetPoseTarget(_) => false,
            // Every other command to a character sets a parameter, throws it or makes it limp.
            _ => true,
        })
    }

    pub fn rate_fixes(&self) -> Vec<RateFix> {
        self.feet.rate_fixes(&self.name, &self.like)
    }
}

pub(super) fn is_steered(stick: [f32; 2]) -> bool {
    stick != [0.0; 2]
}

fn drawn_position(character: &CharacterView, blend: f32) -> Vec3 {
    let [.., origin] = character.placement(blend);
    origin.into()
}
