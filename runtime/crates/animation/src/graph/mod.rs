//! What a designer authors.

mod clips;
mod node;
mod transition;

pub use clips::{ClipEvent, ClipFile, ClipSettings, Foot, Footfall, RootMotion};
use feelwright_params::{FileRef, Named, Param};
pub use node::{Node, NodeKind, Sample, Sample2d, Space, Spread};
pub use transition::{Condition, Fade, Transition};

/// A state machine, wherever in a graph it is.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scope<'a> {
    /// The state that it starts in.
    pub start: &'a str,
    /// Its states.
    pub states: &'a Named<State>,
    /// The ways between them.
    pub transitions: &'a Named<Transition>,
    /// Where the editor draws its any-state.
    pub any_position: [f32; 2],
    /// Notes on its canvas.
    pub comments: &'a Named<Comment>,
}

/// Declares a struct that is a state machine besides what its own fields make it.
macro_rules! with_machine {
    ($(#[$($meta:tt)*])* $name:ident { $($before:tt)* } { $($after:tt)* }) => {
        #[derive(Clone, Debug, Param, PartialEq)]
        $(#[$($meta)*])*
        #[non_exhaustive]
        pub struct $name {
            $($before)*
            /// The state that plays first. With none named, it is the first in the list.
            #[param(names = States)]
            pub start: String,
            /// What the character can be doing.
            pub states: Named<State>,
            /// The ways from one of those states to another.
            pub transitions: Named<Transition>,
            /// Where the box that stands for any state is in the editor.
            #[param(default = [0.0, -120.0], layout)]
            pub any_position: [f32; 2],
            /// Notes on its canvas.
            #[param(layout)]
            pub comments: Named<Comment>,
            $($after)*
        }

        impl $name {
            /// Its state machine.
            pub fn scope(&self) -> Scope<'_> {
                let Self { start, states, transitions, any_position, comments, .. } = self;
                Scope { start, states, transitions, any_position: *any_position, comments }
            }
        }
    };
}

with_machine! {
    /// A character's animation logic: a state machine whose states are blend trees, and layers over it.
    #[param(preset)]
    Graph {
        /// The values that a game sets to steer the graph.
        pub parameters: Named<Parameter>,
    } {
        /// More state machines, each played over those before it.
        pub layers: Named<Layer>,
        /// Choices of bones, for layers and mask nodes.
        pub masks: Named<BoneMask>,
        /// Trims, events and root motion, by the name of a clip.
        pub clips: Named<ClipSettings>,
        /// Other files to take clips from.
        pub clip_files: Named<ClipFile>,
        /// The model that shows this graph when it is opened alone. With none, the mannequin does.
        #[param(layout)]
        pub preview_model: FileRef,
    }
}

with_machine! {
    /// A state machine that plays over what is below it.
    Layer {
        /// How much of it shows.
        #[param(default = 1.0, range = 0.0..=1.0, slider = 0.0..=1.0)]
        pub weight: f32,
        /// A parameter that multiplies the weight.
        #[param(names = Parameters)]
        pub weight_by: String,
        /// Add its movement to what is below, in place of replacing that.
        pub additive: bool,
        /// The bones that it moves. With none, it moves all.
        #[param(names = Masks)]
        pub mask: String,
        /// What its rotations are relative to.
        pub space: Space,
    } {}
}

with_machine! {
    /// One thing that a character can be doing: a blend tree, a state machine of its own, or with neither, nothing.
    State {
        /// Where its box is in the editor.
        #[param(layout)]
        pub position: [f32; 2],
        /// The node whose pose it shows.
        #[param(names = Nodes)]
        pub output: String,
        /// Its blend tree. Nodes that do not lead to the output are ignored.
        pub nodes: Named<Node>,
    } {}
}

impl Graph {
    /// The state at a path such as `states.Air.states.Jump` or `layers.Arms.states.Aim`.
    pub fn state(&self, path: &[String]) -> Option<&State> {
        let [outer @ .., list, name] = path else { return None };
        self.scope_at(outer).filter(|_| list == "states")?.states.get(name)
    }

    /// The state machine of the graph, of the layer or of the state at a path.
    #[doc(hidden)]
    pub fn scope_at(&self, path: &[String]) -> Option<Scope<'_>> {
        match path {
            [] => Some(self.scope()),
            [list, name] if list == "layers" => self.layers.get(name).map(Layer::scope),
            _ => self.state(path).map(State::scope),
        }
    }
}

/// A note for whoever reads the graph.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Comment {
    /// Where it is in the editor.
    #[param(layout)]
    pub position: [f32; 2],
    /// What it says.
    pub text: String,
}

/// A weight for each bone. Those that no branch reaches have none.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct BoneMask {
    /// One further from the root overrides one nearer to it.
    pub branches: Vec<Branch>,
}

/// A bone and all that hangs from it.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Branch {
    /// Where it begins.
    #[param(names = Bones)]
    pub bone: String,
    /// 1 takes it in, and 0 leaves it out.
    #[param(default = 1.0, range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub weight: f32,
    /// How many bones it fades in over, so that a spine does not kink.
    #[param(range = 0.0..=100.0, slider = 0.0..=5.0)]
    pub feather: u32,
}

/// A value that a game sets.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Parameter {
    /// A number, such as a speed.
    Float {
        /// Its value until the game sets one.
        value: f32,
        /// The low end of its slider. A game may go beyond it.
        min: f32,
        /// The high end of its slider. A game may go beyond it.
        #[param(default = 1.0)]
        max: f32,
    },
    /// Yes or no, such as being on the ground.
    Bool {
        /// Its value until the game sets one.
        value: bool,
    },
    /// Something that happens, such as a button press. The transition that it fires uses it up.
    Trigger {
        /// How long it waits for a transition to use it. Raise it to forgive early presses.
        #[param(default = 0.1, unit = "s", range = 0.0..=60.0, slider = 0.0..=0.5)]
        buffer: f32,
    },
}
