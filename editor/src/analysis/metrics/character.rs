//! How a character jumps, stops and answers its player.

use feelwright_runtime::{CharacterView, Command, Event, Take, World};
use glam::{Vec3, Vec3Swizzles};

use super::feet::{Feet, RateFix};
use super::{Metric, Reading};

/// A state that comes more seconds than this after an input is not its answer.
const LONGEST_ANSWER: f32 = 0.5;

pub struct CharacterMeter {
    name: String,
    /// A tick ago.
    position: Vec3,
    is_steered: bool,
    /// By layer: its state, and the tick of the input that it has yet to answer.
    layers: Vec<(String, Option<u64>)>,
    /// The tick and the place at which it left the ground, and its highest point since.
    jump: Option<(u64, Vec3, Vec3)>,
    /// Where the stick was let go.
    braking: Option<(u64, Vec3)>,
    feet: Feet,
    readings: Vec<Reading>,
}

impl CharacterMeter {
    pub fn new(character: &CharacterView) -> Self {
        let layers = character
            .animator
            .playing()
            .map(|it| (it.state.to_owned(), None))
            .collect();
        let (name, position, is_steered) = (
            character.name.to_owned(),
            character.position.into(),
            character.stick != [0.0; 2],
        );
        Self {
            name,
            position,
            is_steered,
            layers,
            jump: None,
            braking: None,
            feet: Feet::new(character),
            readings: Vec::new(),
        }
    }

    fn keep(&mut self, reading: Reading) {
        if self.readings.iter().all(|it| it.metric_id != reading.metric_id) {
            self.readings.push(reading);
        }
    }

    pub fn note(&mut self, world: &World, character: &CharacterView, take: &Take) {
        self.note_states(world, character, take);
        if world.is_stopped() {
            return;
        }
        let (tick, at, is_steered) = (
            world.tick(),
            Vec3::from(character.position),
            character.stick != [0.0; 2],
        );
        self.jump
            .iter_mut()
            .filter(|(_, _, top)| at.y > top.y)
            .for_each(|(_, _, top)| *top = at);
        for event in world.events() {
            match (event, self.jump) {
                (Event::Jump(it), _) if it.character == self.name => self.jump = Some((tick - 1, self.position, at)),
                (Event::Land(it), Some((since, from, top))) if it.character == self.name => {
                    let seconds = (tick - since) as f32 * world.settings().tick_seconds();
                    self.keep(Reading::new(
                        Metric::JumpHeight,
                        &self.name,
                        top.y - from.y,
                        since,
                        [top.with_y(from.y), top],
                    ));
                    self.keep(Reading::new(Metric::AirTime, &self.name, seconds, since, [top; 2]));
                    self.keep(Reading::new(
                        Metric::JumpDistance,
                        &self.name,
                        at.xz().distance(from.xz()),
                        since,
                        [from, at],
                    ));
                    self.jump = None;
                }
                _ => {}
            }
        }
        self.braking = self
            .braking
            .or(self.is_steered.then_some((tick - 1, self.position)))
            .filter(|_| !is_steered && character.grounded);
        if let Some((since, from)) = self
            .braking
            .take_if(|_| Vec3::from(character.velocity).xz().length() < 1e-3)
        {
            self.keep(Reading::new(
                Metric::StoppingDistance,
                &self.name,
                at.xz().distance(from.xz()),
                since,
                [from, at],
            ));
        }
        self.feet.note(world, character, at - self.position);
        (self.position, self.is_steered) = (at, is_steered);
    }

    fn note_states(&mut self, world: &World, character: &CharacterView, take: &Take) {
        let left = world.tick() - 1;
        let commands = take.commands[take.commands.partition_point(|it| u64::from(it.tick) < left)..].iter();
        let mut own = commands
            .take_while(|it| u64::from(it.tick) == left)
            .map(|it| &it.command)
            .filter(|it| it.character() == Some(&self.name));
        let has_input = own.any(|command| match command {
            Command::SetButton { down, .. } => *down,
            Command::Move { stick, .. } => (*stick != [0.0; 2]) != self.is_steered,
            _ => true,
        });
        for (place, playing) in character.animator.playing().enumerate() {
            let Some((state, input)) = self.layers.get_mut(place) else {
                continue;
            };
            *input = has_input.then_some(left).or(*input);
            if state == playing.state {
                continue;
            }
            playing.state.clone_into(state);
            if let Some(since) = input
                .take()
                .filter(|it| (left - it) as f32 * world.settings().tick_seconds() < LONGEST_ANSWER)
            {
                let head = Vec3::from(character.position) + Vec3::Y * character.authored.controller.height;
                let mut reading = Reading::new(
                    Metric::TicksTo,
                    &self.name,
                    (world.tick() - since) as f32,
                    since,
                    [head; 2],
                );
                reading.metric_id.state = Some(playing.state.to_owned());
                self.keep(reading);
                // One input has one answer.
                self.layers.iter_mut().for_each(|(_, input)| *input = None);
            }
        }
    }

    pub fn readings(&self) -> Vec<Reading> {
        let mut readings: Vec<_> = self
            .readings
            .iter()
            .cloned()
            .chain(self.feet.reading(&self.name))
            .collect();
        readings.sort_by_key(|it| it.metric_id.metric);
        readings
    }

    pub fn rate_fixes(&self) -> Vec<RateFix> {
        self.feet.rate_fixes(&self.name)
    }
}
