//! What a mechanic can do in its step.

use super::MechanicOutput;
use super::view::DebugLine;
use crate::replay::Command;
use crate::scene::MechanicMetric;
use crate::world::World;
use crate::world::command_error::CommandError;

/// A mechanic's way to read the world, change it, and report to the editor.
#[derive(Debug)]
pub struct MechanicContext<'a> {
    world: &'a mut World,
    output: &'a mut MechanicOutput,
}

impl<'a> MechanicContext<'a> {
    pub(super) fn new(world: &'a mut World, output: &'a mut MechanicOutput) -> Self {
        Self { world, output }
    }

    /// The world, with its characters, its bodies and its physics queries.
    pub fn world(&self) -> &World {
        self.world
    }

    /// The seconds that this tick simulates. Slow motion shortens them.
    pub fn seconds(&self) -> f32 {
        self.world.step_seconds()
    }

    /// Carries out a command at once. It is not recorded, since playing a take runs the mechanic again.
    pub fn command(&mut self, command: impl Into<Command>) -> Result<(), CommandError> {
        self.world.execute(&command.into())
    }

    /// Gives one of the mechanic's [`METRICS`](super::Mechanic::METRICS) a reading, which stands until the next.
    pub fn report(&mut self, metric: MechanicMetric, value: f32) {
        let readings = &mut self.output.readings;
        match readings.iter_mut().find(|(name, _)| *name == metric.name) {
            Some((_, reading)) => *reading = value,
            None => readings.push((metric.name, value)),
        }
    }

    /// Draws a line in the world for this tick, in an sRGB colour. The editor and `feelwright-render` show it.
    pub fn line(&mut self, from: [f32; 3], to: [f32; 3], color: [u8; 3]) {
        self.output.lines.push(DebugLine { from, to, color });
    }
}
