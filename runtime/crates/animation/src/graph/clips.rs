//! What a graph says about clips. Times are the clip's own, before any trim.

use feelwright_params::{FileRef, Named, Param, Span};

/// How a clip is cut and marked.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct ClipSettings {
    /// The clip that it is cut from, so that one long clip can give several. With none, the clip of its own name.
    #[param(names = Clips)]
    pub source: String,
    /// The part that plays.
    #[param(unit = "s", range = 0.0..=1e6)]
    pub trim: Option<Span>,
    /// Start again at the end. Otherwise it holds its last pose, wherever it is played.
    #[param(default = true)]
    pub looped: bool,
    /// Curve through its keys (Catmull-Rom), for a clip with too few of them.
    pub smooth: bool,
    /// When it is added to a pose, the clip whose first frame its movement is measured from. With none, its own.
    #[param(names = Clips)]
    pub reference: String,
    /// What is taken out of the pose, and moves the character instead.
    pub root_motion: RootMotion,
    /// What the game is told as the clip plays.
    pub events: Vec<ClipEvent>,
    /// When each foot lands. Synced clips that have these land together.
    pub feet: Vec<Footfall>,
}

/// The parts of a clip's movement that carry the character.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct RootMotion {
    /// Sideways.
    pub x: bool,
    /// Up and down.
    pub y: bool,
    /// Forwards and back.
    pub z: bool,
    /// Turning.
    pub yaw: bool,
    /// The bone that carries it. With none, the topmost that the clip moves.
    #[param(names = Bones)]
    pub bone: String,
}

/// A moment that the game is told of.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct ClipEvent {
    /// What the game knows it by.
    #[param(default = "event".to_owned())]
    pub name: String,
    /// When.
    #[param(unit = "s", range = 0.0..=1e6)]
    pub time: f32,
}

/// The moment at which a foot lands.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Footfall {
    /// Which.
    pub foot: Foot,
    /// When.
    #[param(unit = "s", range = 0.0..=1e6)]
    pub time: f32,
}

/// One of two feet.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Foot {
    /// The one towards the model's +X.
    Left,
    /// The other.
    Right,
}

/// A file of clips for the same skeleton. Each is called `entry/clip`, or only `entry` if it is the file's one clip.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct ClipFile {
    /// A glTF file, .glb or .gltf.
    pub file: FileRef,
    /// For the file's bones whose names match none of the model's: the model's bone that each one moves.
    #[param(names = Bones)]
    pub bones: Named<String>,
}
