//! Tying a moment of a take to a place or to an event. `world/pins` finds when those come in a run.

use feelwright_params::Param;

/// Ties a tick of a take to something that a character does. The commands from that tick on wait for it, and then follow
/// each other as they were recorded.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Pin {
    /// The tick of the take that is pinned.
    #[param(range = 0.0..=1e8)]
    pub tick: u32,
    /// The character to watch.
    #[param(names = Characters)]
    pub character: String,
    /// What the take waits for.
    pub anchor: Anchor,
    /// How many times the anchor is let pass, counted from the pin before this one. A place is counted from the last
    /// press before this pin, if that is later.
    #[param(range = 0.0..=1e6)]
    pub skip: u32,
    /// How long after the anchor the take goes on.
    #[param(unit = "ticks", range = 0.0..=1e5)]
    pub delay: u32,
}

impl Pin {
    /// A pin with no delay, on the first time that its anchor comes.
    pub fn new(tick: u32, character: impl Into<String>, anchor: Anchor) -> Self {
        Self {
            tick,
            character: character.into(),
            anchor,
            ..Self::default()
        }
    }
}

/// What a pin waits for.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Anchor {
    /// Nothing: the pin stays as long after the one before it as it was recorded.
    Tick,
    /// The character passes a place.
    Place(Place),
    /// The character lands.
    Landing,
    /// The character jumps.
    Jump,
    /// The character stops rising, in the air.
    Apex,
    /// The character's graph enters a state.
    State(StateEntry),
    /// A window of the character's clips opens.
    Window(WindowOpening),
    /// The character hits something.
    Hit,
}

/// A place that a character passes, going one way.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The body that the place moves with. With none, the place is fixed in the world.
    #[param(names = Bodies)]
    pub body: String,
    /// Where the character's feet are, measured from that body's position along the world's axes.
    #[param(unit = "m")]
    pub position: [f32; 3],
    /// The way that the character is going.
    #[param(default = [1.0, 0.0, 0.0], range = -1.0..=1.0)]
    pub direction: [f32; 3],
    /// How far to the side, above or below the character may pass.
    #[param(default = 3.0, unit = "m", range = 0.0..=1e4)]
    pub radius: f32,
    /// Whether a character that passes in a jump must land first.
    pub on_ground: bool,
}

/// A graph's entering a state.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct StateEntry {
    /// The name of the state, after those of the states around it: Air/Jump.
    pub state: String,
}

impl StateEntry {
    /// The entering of the state of that name.
    pub fn new(state: impl Into<String>) -> Self {
        Self { state: state.into() }
    }
}

/// The opening of a clip's window.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct WindowOpening {
    /// The name of the window.
    pub window: String,
}

impl WindowOpening {
    /// The opening of the window of that name.
    pub fn new(window: impl Into<String>) -> Self {
        Self { window: window.into() }
    }
}
