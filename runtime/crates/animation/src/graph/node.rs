//! The nodes of a blend tree, as they are authored. `blend_tree` compiles and evaluates them.

use feelwright_params::Param;

/// One node of a blend tree.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// Where the node is on the editor's canvas. The output is at the origin.
    #[param(layout)]
    pub position: [f32; 2],
    /// What the node does, such as playing a clip or blending poses.
    pub kind: NodeKind,
}

/// The kinds of node in a blend tree, each with its settings.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub enum NodeKind {
    /// Plays a clip.
    Clip {
        /// The clip to play.
        #[param(names = Clips)]
        clip: String,
        /// Start the clip again when it ends, if the clip's own settings allow that. Otherwise it holds its last pose.
        #[param(default = true)]
        looped: bool,
        /// How fast the clip plays: 1 is the speed it was made at, and 2 is twice as fast.
        #[param(default = 1.0, unit = "×", range = 0.01..=100.0, slider = 0.1..=3.0)]
        speed: f32,
        /// Keep in step with the state's other synced clips, so that their feet land together. Switch it off for an
        /// idle.
        #[param(default = true)]
        sync: bool,
    },
    /// Blends two poses by a parameter.
    Blend {
        /// The parameter that drives the blend: 0 shows the first pose, and 1 the second.
        #[param(names = Parameters)]
        parameter: String,
        /// The node whose pose shows when the parameter is 0.
        #[param(names = Nodes)]
        first: String,
        /// The node whose pose shows when the parameter is 1.
        #[param(names = Nodes)]
        second: String,
    },
    /// A 1D blend space: places poses along a line, and blends the two on either side of a parameter's value.
    Space1d {
        /// The parameter that picks the position on the line, such as speed.
        #[param(names = Parameters)]
        parameter: String,
        /// The poses and their positions on the line, in any order.
        samples: Vec<Sample>,
    },
    /// A 2D blend space: places poses on a plane, and blends those around the point that two parameters give.
    Space2d {
        /// The parameter that picks the horizontal position on the plane.
        #[param(names = Parameters)]
        x: String,
        /// The parameter that picks the vertical position on the plane.
        #[param(names = Parameters)]
        y: String,
        /// Whether the poses may be anywhere, or must form a full grid.
        spread: Spread,
        /// The poses and their positions on the plane. There can be at most 64.
        samples: Vec<Sample2d>,
    },
    /// Adds one pose's movement to another pose. The movement is measured from each clip's reference pose.
    Additive {
        /// The node whose pose the movement is added to.
        #[param(names = Nodes)]
        base: String,
        /// The node whose movement is added.
        #[param(names = Nodes)]
        addition: String,
        /// How much of the movement is added. Raise it above 1 to exaggerate the movement.
        #[param(default = 1.0, range = 0.0..=4.0, slider = 0.0..=1.0)]
        weight: f32,
        /// A parameter that multiplies the weight, so that the game can vary how much is added.
        #[param(names = Parameters)]
        weight_by: String,
    },
    /// Takes some bones from one pose and the rest from another.
    Mask {
        /// The node that poses the bones outside the mask.
        #[param(names = Nodes)]
        base: String,
        /// The node that poses the bones inside the mask.
        #[param(names = Nodes)]
        overlay: String,
        /// The mask that says which bones come from the overlay. Leave it empty to take all of them.
        #[param(names = Masks)]
        mask: String,
        /// Whether the overlay's rotations are relative to each bone's parent or to the whole model.
        space: Space,
        /// How much of the overlay shows: none at 0, and all of it at 1.
        #[param(default = 1.0, range = 0.0..=1.0, slider = 0.0..=1.0)]
        weight: f32,
        /// A parameter that multiplies the weight, so that the game can fade the overlay in and out.
        #[param(names = Parameters)]
        weight_by: String,
    },
    /// Speeds up or slows down every clip that feeds this node.
    Speed {
        /// The node to play faster or slower.
        #[param(names = Nodes)]
        input: String,
        /// How fast the input plays: 1 leaves it unchanged, 2 is twice as fast, and -1 plays it backwards.
        #[param(default = 1.0, unit = "×", range = -100.0..=100.0, slider = 0.0..=3.0)]
        rate: f32,
        /// A parameter that multiplies the rate, so that the game can vary the speed.
        #[param(names = Parameters)]
        rate_by: String,
    },
}

/// What a pose's rotations are relative to.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Space {
    /// Each rotation is relative to the bone's parent, so the arms follow the hips.
    Local,
    /// Each rotation is relative to the whole model, so an aim holds while the hips twist.
    Model,
}

/// The layout of the poses in a 2D blend space.
#[doc(alias = "BlendSpaceLayout")]
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Spread {
    /// The poses may be anywhere on the plane, and those around the point are blended.
    Free,
    /// The poses must fill whole rows and columns, and the four around the point are blended bilinearly.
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

    /// The same names as [`Self::inputs`], to be rewired.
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
