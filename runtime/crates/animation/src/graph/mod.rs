//! The animation graph as a designer authors it. Its parts refer to one another by name.

mod clips;
mod move_limits;
mod node;
mod transition;

pub use clips::{
    ClipEvent, ClipFile, ClipSettings, ClipValue, ClipWindow, Foot, Footfall, PlayDirection, Retarget, RootMotion,
};
use feelwright_params::{FileRef, Named, Param, unknown_name};
pub use move_limits::MoveLimits;
pub use node::{Node, NodeKind, Sample, Sample2d, Space, Spread};
pub use transition::{Condition, Fade, Transition};

/// A view of one state machine, whether it belongs to the graph, to a layer or to a state.
#[doc(alias = "StateMachineView")]
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Scope<'a> {
    /// The name of the state that the machine starts in. If it is empty, the first state is used.
    pub start: &'a str,
    /// The machine's states.
    pub states: &'a Named<State>,
    /// The transitions between those states.
    pub transitions: &'a Named<Transition>,
    /// Where the editor draws the machine's Any state box.
    pub any_position: [f32; 2],
    /// The notes on the machine's canvas.
    pub comments: &'a Named<Comment>,
}

impl<'a> Scope<'a> {
    /// The states that lead down to the one with a name such as `Idle` or `Air/Jump`, outermost first.
    #[doc(hidden)]
    pub fn locate<'n>(&self, name: &'n str) -> Option<Vec<(&'n str, &'a State)>> {
        // A state's own name may have a slash in it, so the whole name is tried first.
        if let Some(state) = self.states.get(name) {
            return Some(vec![(name, state)]);
        }
        name.match_indices('/').find_map(|(slash, _)| {
            let outer_name = &name[..slash];
            let outer = self.states.get(outer_name)?;
            let mut chain = outer.scope().locate(&name[slash + 1..])?;
            chain.insert(0, (outer_name, outer));
            Some(chain)
        })
    }
}

/// Declares a struct that holds a state machine. The machine's fields go between the struct's own two groups of fields,
/// and not in a struct of their own, so that they are at the same level in a file.
macro_rules! with_state_machine {
    ($(#[$($meta:tt)*])* $name:ident { $($before:tt)* } { $($after:tt)* }) => {
        #[derive(Clone, Debug, Param, PartialEq)]
        $(#[$($meta)*])*
        #[non_exhaustive]
        pub struct $name {
            $($before)*
            /// The state that plays first. Leave it empty to use the first state in the list.
            #[param(names = States)]
            pub start: String,
            /// The things that the character can be doing, such as standing or jumping.
            pub states: Named<State>,
            /// The rules for when and how one state changes to another.
            pub transitions: Named<Transition>,
            /// Where the Any state box is on the editor's canvas.
            #[param(default = [0.0, -120.0], layout)]
            pub any_position: [f32; 2],
            /// Notes on the editor's canvas. They do not affect the animation.
            #[param(layout)]
            pub comments: Named<Comment>,
            $($after)*
        }

        impl $name {
            /// A view of the state machine that this holds.
            pub fn scope(&self) -> Scope<'_> {
                let Self { start, states, transitions, any_position, comments, .. } = self;
                Scope { start, states, transitions, any_position: *any_position, comments }
            }
        }
    };
}

with_state_machine! {
    /// A character's animation logic: a state machine whose states are blend trees, and layers over it.
    #[param(preset)]
    Graph {
        /// The values that a game sets to steer the graph.
        pub parameters: Named<Parameter>,
    } {
        /// More state machines that play at the same time, each over those before it in the list.
        pub layers: Named<Layer>,
        /// Named sets of bones, such as the upper body, that layers and mask nodes can be limited to.
        pub masks: Named<BoneMask>,
        /// The trim, events and root motion of each clip, by the clip's name.
        pub clips: Named<ClipSettings>,
        /// Files besides the model to take clips from.
        pub clip_files: Named<ClipFile>,
        /// Corrects the humanoid roles that were found for the model's bones. Each entry gives the bone for a part of the
        /// body, such as "left thigh", or an empty name if there is none.
        #[param(names = Bones)]
        pub roles: Named<String>,
        /// The model that previews this graph when the graph is opened alone. Leave it empty to use the mannequin.
        #[param(layout)]
        pub preview_model: FileRef,
    }
}

with_state_machine! {
    /// A state machine that plays over the layers below it.
    Layer {
        /// How much of the layer shows: none at 0, and all of it at 1.
        #[param(default = 1.0, range = 0.0..=1.0, slider = 0.0..=1.0)]
        pub weight: f32,
        /// A parameter that multiplies the weight, so that the game can fade the layer in and out.
        #[param(names = Parameters)]
        pub weight_by: String,
        /// Add the layer's movement to the pose below. With this off, the layer replaces that pose.
        pub additive: bool,
        /// The mask that says which bones the layer moves. Leave it empty to move all of them.
        #[param(names = Masks)]
        pub mask: String,
        /// Whether the layer's rotations are relative to each bone's parent or to the whole model.
        pub space: Space,
    } {}
}

with_state_machine! {
    /// One thing that a character can be doing. It holds a blend tree or a state machine of its own; with neither, it
    /// plays nothing.
    State {
        /// Where the state's box is on the editor's canvas.
        #[param(layout)]
        pub position: [f32; 2],
        /// The node whose pose the state shows.
        #[param(names = Nodes)]
        pub output: String,
        /// The nodes of the state's blend tree. Nodes that do not lead to the output are ignored.
        pub nodes: Named<Node>,
    } {
        /// What the character's controller may do while this state, or one inside it, plays.
        #[param(folded)]
        pub moves: MoveLimits,
    }
}

impl Graph {
    /// The state at a path such as `states.Air.states.Jump` or `layers.Arms.states.Aim`.
    pub fn state(&self, path: &[String]) -> Option<&State> {
        match path {
            [outer @ .., list, name] if list == "states" => self.scope_at(outer)?.states.get(name),
            _ => None,
        }
    }

    /// The name of every window of every clip, with repeats.
    #[doc(hidden)]
    pub fn window_names(&self) -> impl Iterator<Item = &str> + Clone {
        self.clips.values().flat_map(|clip| clip.windows.names())
    }

    /// Fails, with a suggestion, unless some clip has a window of that name.
    #[doc(hidden)]
    pub fn check_window(&self, name: &str) -> Result<(), String> {
        if name.is_empty() {
            Err("no window is chosen; give a clip one, and pick it".to_owned())
        } else if self.window_names().any(|known| known == name) {
            Ok(())
        } else {
            Err(unknown_name("window", name, self.window_names()))
        }
    }

    /// The own name of every state, in any layer and at any depth, with repeats.
    #[doc(hidden)]
    pub fn state_names(&self) -> Vec<&str> {
        let mut machines: Vec<_> = self
            .layers
            .values()
            .map(|layer| &layer.states)
            .chain([&self.states])
            .collect();
        let mut names = Vec::new();
        while let Some(states) = machines.pop() {
            names.extend(states.names());
            machines.extend(states.values().map(|state| &state.states));
        }
        names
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
    /// Where the note is on the editor's canvas.
    #[param(layout)]
    pub position: [f32; 2],
    /// The text of the note.
    pub text: String,
}

/// A weight for each bone. A bone that is in none of the branches has a weight of 0.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct BoneMask {
    /// The parts of the skeleton to include or leave out. A branch that starts further from the root overrides one that
    /// starts nearer to it.
    pub branches: Vec<Branch>,
}

/// A bone and all the bones below it in the skeleton.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Branch {
    /// The bone at which the branch starts.
    #[param(names = Bones)]
    pub bone: String,
    /// How much the mask includes these bones: 1 includes them fully, and 0 leaves them out.
    #[param(default = 1.0, range = 0.0..=1.0, slider = 0.0..=1.0)]
    pub weight: f32,
    /// How many bones the weight fades in over. Raise it if the spine kinks where the branch starts.
    #[param(range = 0.0..=100.0, slider = 0.0..=5.0)]
    pub feather: u32,
}

/// A value that a game sets to steer the graph.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Parameter {
    /// A number, such as a speed.
    Float {
        /// The parameter's value until the game sets one.
        value: f32,
        /// The low end of the parameter's slider. A game may set a lower value.
        min: f32,
        /// The high end of the parameter's slider. A game may set a higher value.
        #[param(default = 1.0)]
        max: f32,
    },
    /// A switch that is on or off, such as being on the ground.
    Bool {
        /// Whether the parameter is on until the game sets it.
        value: bool,
    },
    /// A one-off signal, such as a button press. The transition that it fires uses it up.
    Trigger {
        /// How long the trigger waits for a transition to use it. Raise it to forgive early presses.
        #[param(default = 0.1, unit = "s", range = 0.0..=60.0, slider = 0.0..=0.5)]
        buffer: f32,
    },
}
