//! How a character jumps, stops and responds to its player.

use feelwright_runtime::moves::MoveKind;
use feelwright_runtime::{CharacterView, Command, Event, Take, World};
use glam::{Vec3, Vec3Swizzles};

use super::attacks::AttackMeter;
use super::feet::{FootMeter, RateFix};
use super::moves::MoveMeter;
use super::{Metric, Reading};

/// A state that comes more seconds than this after an input is not a response to it.
const MAX_RESPONSE_SECONDS: f32 = 0.5;

/// Slower than this over the ground, in metres a second, a character has stopped.
const STOPPED_SPEED: f32 = 1e-3;

/// A tick that starts more metres than this from where the last one ended follows a teleport.
const MIN_TELEPORT: f32 = 0.01;

pub struct CharacterMeter {
    name: String,
    /// The scene's character that it is, or is a copy of.
    like: String,
    /// Where the character was a tick ago.
    last_position: Vec3,
    /// Where it was drawn a tick ago, which step smoothing makes another place.
    last_drawn: Vec3,
    /// Whether its stick was pushed a tick ago.
    was_steered: bool,
    layers: Vec<LayerWatch>,
    jump: Option<Jump>,
    /// When and where the stick was let go, while the character is slowing down.
    braking: Option<Start>,
    moves: MoveMeter,
    attacks: AttackMeter,
    feet: FootMeter,
    readings: Vec<Reading>,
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

/// A jump that has not landed yet.
struct Jump {
    start: Start,
    /// The highest point so far.
    apex: Vec3,
}

impl CharacterMeter {
    pub fn new(world: &World, character: &CharacterView) -> Self {
        let playing = character.animator.playing();
        Self {
            name: character.name.to_owned(),
            like: character.like.to_owned(),
            last_position: character.position.into(),
            last_drawn: drawn_position(character, 1.0),
            was_steered: is_steered(character.stick),
            layers: playing
                .map(|layer| LayerWatch {
                    state: layer.state.to_owned(),
                    input_tick: None,
                })
                .collect(),
            jump: None,
            braking: None,
            moves: MoveMeter::default(),
            attacks: AttackMeter::default(),
            feet: FootMeter::new(world, character),
            readings: Vec::new(),
        }
    }

    pub fn observe(&mut self, world: &World, character: &CharacterView, take: &Take) {
        // Inputs arrive during a hit-stop too, but nothing moves then.
        self.observe_responses(world, character, take);
        if world.is_stopped() {
            return;
        }

        // A character that has been placed anew is in the middle of no jump and no stop.
        let tick_start = drawn_position(character, 0.0);
        if self.last_drawn.distance(tick_start) > MIN_TELEPORT {
            self.last_position = tick_start;
            self.interrupt();
        }

        self.attacks.observe(world, character, self.last_position);
        let position = Vec3::from(character.position);
        if character.is_frozen() {
            self.last_position = position;
            self.last_drawn = drawn_position(character, 1.0);
            return;
        }

        self.observe_jump(world, position);
        self.moves.observe(world, character, self.tick_start(world));
        self.observe_braking(world, character);
        self.feet.observe(world, character, position - self.last_position);

        self.last_position = position;
        self.last_drawn = drawn_position(character, 1.0);
        self.was_steered = is_steered(character.stick);
    }

    /// Gives up on whatever is being measured.
    fn interrupt(&mut self) {
        self.jump = None;
        self.braking = None;
        self.moves.interrupt();
    }

    /// The start of the tick that has just been simulated.
    fn tick_start(&self, world: &World) -> Start {
        Start {
            tick: world.tick() - 1,
            position: self.last_position,
        }
    }

    /// Keeps a reading, if it is the first of its metric.
    fn keep_first(&mut self, reading: Reading) {
        if self.readings.iter().all(|kept| kept.metric_id != reading.metric_id) {
            self.readings.push(reading);
        }
    }

    fn observe_jump(&mut self, world: &World, position: Vec3) {
        if let Some(jump) = &mut self.jump
            && position.y > jump.apex.y
        {
            jump.apex = position;
        }

        for event in world.events() {
            if matches!(event, Event::Jump(jump) if jump.character == self.name) {
                self.jump = Some(Jump {
                    start: self.tick_start(world),
                    apex: position,
                });
            } else if matches!(event, Event::Launched(launch) if launch.character == self.name) {
                // What follows is the throw's doing, and says nothing of the controller.
                self.interrupt();
            } else if matches!(event, Event::Move(made) if made.character == self.name && spoils_jump(made.kind)) {
                self.jump = None;
                self.braking = None;
            } else if matches!(event, Event::Land(landing) if landing.character == self.name)
                && let Some(jump) = self.jump.take()
            {
                self.measure_jump(world, &jump, position);
            }
        }
    }

    fn measure_jump(&mut self, world: &World, &Jump { start, apex }: &Jump, landing: Vec3) {
        let take_off = start.position;
        let height = apex.y - take_off.y;
        let seconds = (world.tick() - start.tick) as f32 * world.settings().tick_seconds();
        let distance = landing.xz().distance(take_off.xz());

        self.keep_first(Reading::new(
            Metric::JumpHeight,
            &self.name,
            height,
            start.tick,
            [apex.with_y(take_off.y), apex],
        ));
        self.keep_first(Reading::new(
            Metric::AirTime,
            &self.name,
            seconds,
            start.tick,
            [apex; 2],
        ));
        self.keep_first(Reading::new(
            Metric::JumpDistance,
            &self.name,
            distance,
            start.tick,
            [take_off, landing],
        ));
    }

    fn observe_braking(&mut self, world: &World, character: &CharacterView) {
        // Braking begins when the stick is let go on the ground. Steering again, or leaving the ground, spoils it.
        if is_steered(character.stick) || !character.grounded {
            self.braking = None;
        } else if self.braking.is_none() && self.was_steered {
            self.braking = Some(self.tick_start(world));
        }

        if let Some(start) = self.braking
            && Vec3::from(character.velocity).xz().length() < STOPPED_SPEED
        {
            let stop = Vec3::from(character.position);
            let distance = stop.xz().distance(start.position.xz());
            self.keep_first(Reading::new(
                Metric::StoppingDistance,
                &self.name,
                distance,
                start.tick,
                [start.position, stop],
            ));
            self.braking = None;
        }
    }

    /// Counts the ticks from an input to the next change of state in any layer.
    fn observe_responses(&mut self, world: &World, character: &CharacterView, take: &Take) {
        let last_tick = world.tick() - 1;
        let had_input = self.had_input_at(take, last_tick);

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
            if let Some(input_tick) = layer.input_tick.take()
                && (last_tick - input_tick) as f32 * world.settings().tick_seconds() < MAX_RESPONSE_SECONDS
            {
                self.measure_response(world, character, playing.state, input_tick);
            }
        }
    }

    fn measure_response(&mut self, world: &World, character: &CharacterView, state: &str, input_tick: u64) {
        let ticks = (world.tick() - input_tick) as f32;
        let head = Vec3::from(character.position) + Vec3::Y * character.authored.controller.height;
        let mut reading = Reading::new(Metric::TicksTo, &self.name, ticks, input_tick, [head; 2]);
        reading.metric_id.state = Some(state.to_owned());
        self.keep_first(reading);

        // One input has one response.
        for layer in &mut self.layers {
            layer.input_tick = None;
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

    pub fn readings(&self) -> Vec<Reading> {
        let mut readings = self.readings.clone();
        readings.extend(self.moves.readings().cloned());
        readings.extend(self.attacks.readings().cloned());
        readings.extend(self.feet.reading(&self.name));
        readings.sort_by_key(|reading| reading.metric_id.metric);
        readings
    }

    pub fn rate_fixes(&self) -> Vec<RateFix> {
        self.feet.rate_fixes(&self.name, &self.like)
    }
}

fn is_steered(stick: [f32; 2]) -> bool {
    stick != [0.0; 2]
}

fn drawn_position(character: &CharacterView, blend: f32) -> Vec3 {
    let [.., origin] = character.placement(blend);
    origin.into()
}

/// Whether a move makes the jump or the stop that it comes in something else than a plain one.
fn spoils_jump(kind: MoveKind) -> bool {
    use MoveKind::{AirJump, Bounce, Dash, DashEnd, LedgeGrab, Mantle, Pound, WallJump, WallSlide};
    matches!(
        kind,
        AirJump | WallJump | WallSlide | Dash | DashEnd | LedgeGrab | Mantle | Pound | Bounce
    )
}
