//! What a designer authors.

use feelwright_params::{FileRef, Named, Param};

/// A character's animation logic: a state machine whose states are blend trees.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct Graph {
    /// The values that a game sets to steer the graph.
    pub parameters: Named<Parameter>,
    /// The state that plays first. With none named, it is the first in the list.
    #[param(names = States)]
    pub start: String,
    /// What the character can be doing.
    pub states: Named<State>,
    /// The ways from one state to another. When two could fire, the earlier does.
    pub transitions: Named<Transition>,
    /// The model that shows this graph when it is opened alone. With none, the mannequin does.
    #[param(layout)]
    pub preview_model: FileRef,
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

/// One thing that a character can be doing, as a blend tree.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct State {
    /// Where its box is in the editor.
    #[param(layout)]
    pub position: [f32; 2],
    /// The node whose pose it shows.
    #[param(names = Nodes)]
    pub output: String,
    /// Its blend tree. Nodes that do not lead to the output are ignored.
    pub nodes: Named<Node>,
}

/// One node of a blend tree.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Where it is in the editor. The output is at the origin.
    #[param(layout)]
    pub position: [f32; 2],
    /// What it does.
    pub kind: NodeKind,
}

/// What a node does.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum NodeKind {
    /// Plays a clip.
    Clip {
        /// One of the model's clips.
        #[param(names = Clips)]
        clip: String,
        /// Start again at the end. Otherwise it holds its last pose.
        #[param(default = true)]
        looped: bool,
        /// 1 plays it as it was made, 2 twice as fast.
        #[param(default = 1.0, unit = "×", range = 0.01..=100.0, slider = 0.1..=3.0)]
        speed: f32,
        /// Keep in step with the state's other synced clips, so that feet agree. Switch it off for an idle.
        #[param(default = true)]
        sync: bool,
    },
    /// Mixes two poses.
    Blend {
        /// 0 shows the first pose and 1 the second.
        #[param(names = Parameters)]
        parameter: String,
        /// The pose at 0.
        #[param(names = Nodes)]
        first: String,
        /// The pose at 1.
        #[param(names = Nodes)]
        second: String,
    },
    /// Places poses along a line, and mixes the two on either side of a parameter.
    Space1d {
        /// The place on the line.
        #[param(names = Parameters)]
        parameter: String,
        /// The poses, in any order.
        samples: Vec<Sample>,
    },
}

/// A pose on the line of a blend space.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Sample {
    /// The node that gives the pose.
    #[param(names = Nodes)]
    pub node: String,
    /// The parameter's value at which only this pose shows.
    pub at: f32,
}

/// A way from one state to another.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Transition {
    /// The state that it leaves.
    #[param(names = States)]
    pub source: String,
    /// The state that it enters.
    #[param(names = States)]
    pub target: String,
    /// How long the fade takes. Lower it for a snappier response.
    #[param(default = 0.2, unit = "s", range = 0.0..=60.0, slider = 0.0..=1.0)]
    pub duration: f32,
    /// Wait until the source has played this much: 1 is once through.
    #[param(unit = "cycles", range = 0.0..=1000.0, slider = 0.0..=2.0)]
    pub exit_time: Option<f32>,
    /// It fires when all of these hold.
    pub conditions: Vec<Condition>,
}

/// A test of a parameter.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum Condition {
    /// A number is greater than a value.
    Above {
        /// A float parameter.
        #[param(names = Parameters)]
        parameter: String,
        /// What it must exceed.
        value: f32,
    },
    /// A number is less than a value.
    Below {
        /// A float parameter.
        #[param(names = Parameters)]
        parameter: String,
        /// What it must stay under.
        value: f32,
    },
    /// A bool is on.
    On {
        /// A bool parameter.
        #[param(names = Parameters)]
        parameter: String,
    },
    /// A bool is off.
    Off {
        /// A bool parameter.
        #[param(names = Parameters)]
        parameter: String,
    },
    /// A trigger has been fired.
    Fired {
        /// A trigger parameter.
        #[param(names = Parameters)]
        parameter: String,
    },
}

impl NodeKind {
    /// The names of the nodes that feed it, in order. An input with no wire has an empty name.
    pub fn inputs(&self) -> Vec<&str> {
        match self {
            Self::Clip { .. } => Vec::new(),
            Self::Blend { first, second, .. } => vec![first, second],
            Self::Space1d { samples, .. } => samples.iter().map(|sample| sample.node.as_str()).collect(),
        }
    }
}
