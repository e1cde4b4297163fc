//! The nodes of a blend tree.

use feelwright_params::Param;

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
        /// Start again at the end, if the clip's settings allow. Otherwise it holds its last pose.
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
    /// Places poses on a plane, and mixes those around a pair of parameters.
    Space2d {
        /// The place across.
        #[param(names = Parameters)]
        x: String,
        /// The place up.
        #[param(names = Parameters)]
        y: String,
        /// How the poses are placed.
        spread: Spread,
        /// The poses, at most 64.
        samples: Vec<Sample2d>,
    },
    /// Adds one pose's movement to another. The movement is measured from each clip's reference.
    Additive {
        /// The pose that is added to.
        #[param(names = Nodes)]
        base: String,
        /// The movement.
        #[param(names = Nodes)]
        addition: String,
        /// How much of it is added.
        #[param(default = 1.0, range = 0.0..=4.0, slider = 0.0..=1.0)]
        weight: f32,
        /// A parameter that multiplies the weight.
        #[param(names = Parameters)]
        weight_by: String,
    },
    /// Takes some bones from another pose.
    Mask {
        /// The pose of the other bones.
        #[param(names = Nodes)]
        base: String,
        /// The pose of the masked bones.
        #[param(names = Nodes)]
        overlay: String,
        /// Which bones. With none, all.
        #[param(names = Masks)]
        mask: String,
        /// What the overlay's rotations are relative to.
        space: Space,
        /// How much of it shows.
        #[param(default = 1.0, range = 0.0..=1.0, slider = 0.0..=1.0)]
        weight: f32,
        /// A parameter that multiplies the weight.
        #[param(names = Parameters)]
        weight_by: String,
    },
    /// Plays all that feeds it faster or slower.
    Speed {
        /// What it plays.
        #[param(names = Nodes)]
        input: String,
        /// 2 is twice as fast.
        #[param(default = 1.0, unit = "×", range = 0.0..=100.0, slider = 0.0..=3.0)]
        rate: f32,
        /// A parameter that multiplies the rate.
        #[param(names = Parameters)]
        rate_by: String,
    },
}

/// What a pose's rotations are relative to.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Space {
    /// Each bone's parent: the arms follow the hips.
    Local,
    /// The whole model: an aim holds while the hips twist.
    Model,
}

/// How a 2D blend space's poses are placed.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Spread {
    /// Anywhere.
    Free,
    /// In full rows and columns, mixed bilinearly.
    Grid,
}

/// A pose on the plane of a blend space.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Sample2d {
    /// The node that gives the pose.
    #[param(names = Nodes)]
    pub node: String,
    /// The parameters' values at which only this pose shows.
    pub at: [f32; 2],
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

impl NodeKind {
    /// The names of the nodes that feed it, in order. An input with no wire has an empty name.
    pub fn inputs(&self) -> Vec<&str> {
        match self {
            Self::Clip { .. } => Vec::new(),
            Self::Blend { first, second, .. }
            | Self::Additive {
                base: first,
                addition: second,
                ..
            }
            | Self::Mask {
                base: first,
                overlay: second,
                ..
            } => vec![first, second],
            Self::Space1d { samples, .. } => samples.iter().map(|sample| sample.node.as_str()).collect(),
            Self::Space2d { samples, .. } => samples.iter().map(|sample| sample.node.as_str()).collect(),
            Self::Speed { input, .. } => vec![input],
        }
    }

    /// The same, to rewire.
    #[doc(hidden)]
    pub fn inputs_mut(&mut self) -> Vec<&mut String> {
        match self {
            Self::Clip { .. } => Vec::new(),
            Self::Blend { first, second, .. }
            | Self::Additive {
                base: first,
                addition: second,
                ..
            }
            | Self::Mask {
                base: first,
                overlay: second,
                ..
            } => vec![first, second],
            Self::Space1d { samples, .. } => samples.iter_mut().map(|sample| &mut sample.node).collect(),
            Self::Space2d { samples, .. } => samples.iter_mut().map(|sample| &mut sample.node).collect(),
            Self::Speed { input, .. } => vec![input],
        }
    }
}
