//! What a game or an editor can see of a mechanic.

use feelwright_math::Persist;
use feelwright_params::{Param, Value};

use super::{Mechanic, RunningMechanic};

/// One of a game's own mechanics at a tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MechanicView<'a> {
    /// The mechanic's name in the scene.
    pub name: &'a str,
    /// The lines that it drew in the last tick.
    pub lines: &'a [DebugLine],
    mechanic: &'a RunningMechanic,
}

/// A line that a mechanic draws, to show what it is doing.
#[derive(Clone, Copy, Debug, PartialEq, Persist)]
#[non_exhaustive]
pub struct DebugLine {
    /// Where in the world the line starts.
    pub from: [f32; 3],
    /// Where in the world the line ends.
    pub to: [f32; 3],
    /// Red, green and blue in sRGB.
    pub color: [u8; 3],
}

impl<'a> MechanicView<'a> {
    pub(super) fn new(mechanic: &'a RunningMechanic) -> Self {
        Self {
            name: &mechanic.name,
            lines: &mechanic.output.lines,
            mechanic,
        }
    }

    /// A copy of the mechanic's state, or `None` if the mechanic is not an `M`.
    pub fn state<M: Mechanic>(&self) -> Option<M::State> {
        let is_of_type = self.mechanic.runner.type_name() == M::record().name;
        M::State::from_value(&self.mechanic.state).filter(|_| is_of_type)
    }

    /// The mechanic's state, for a tool that does not know its type.
    #[doc(hidden)]
    pub fn state_value(&self) -> &'a Value {
        &self.mechanic.state
    }

    /// The mechanic's state, as it would be written in a file.
    #[doc(hidden)]
    pub fn state_text(&self) -> String {
        self.mechanic.runner.state_text(&self.mechanic.state)
    }

    /// The latest reading of one of its metrics, or `None` if it has reported none.
    pub fn reading(&self, metric: &str) -> Option<f32> {
        let mut readings = self.mechanic.output.readings.iter();
        readings.find(|(name, _)| *name == metric).map(|(_, value)| *value)
    }
}
