//! A graph's settings for its clips. Times are in seconds of the untrimmed clip.

use feelwright_math::Persist;
use feelwright_params::{FileRef, Named, Param, Span};

/// How a clip is trimmed and looped, with its events, foot markers and root motion.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct ClipSettings {
    /// The model's clip that this one is cut from, so that one long clip can give several. Leave it empty to use the
    /// clip with this entry's name.
    #[param(names = Clips)]
    pub source: String,
    /// The start and the end of the part of the clip that plays. With no trim, all of it plays.
    #[param(unit = "s", range = 0.0..=1e6)]
    pub trim: Option<Span>,
    /// Start the clip again when it ends. With this off, the clip holds its last pose in every node that plays it.
    #[param(default = true)]
    pub looped: bool,
    /// Which way the clip plays. Its root motion, events and windows go the same way.
    pub direction: PlayDirection,
    /// Swap the clip's left and right, with its root motion and its foot markers.
    pub mirror: bool,
    /// Follow a smooth curve (Catmull-Rom) through the keys in place of straight lines. Use it for a clip with too few
    /// keys.
    pub smooth: bool,
    /// When this clip is played additively, its movement is measured from the first frame of the clip named here. Leave
    /// it empty to use this clip's own first frame.
    #[param(names = Clips)]
    pub reference: String,
    /// The movement that is taken out of the pose and moves the character instead.
    pub root_motion: RootMotion,
    /// Named moments, such as a footstep or a hit, that are reported to the game as the clip passes them.
    pub events: Vec<ClipEvent>,
    /// Named stretches of the clip, such as when a sword cuts or when an attack can be cancelled. Hitboxes, transitions
    /// and rules refer to them by name.
    pub windows: Named<ClipWindow>,
    /// Markers for when each foot lands. Synced clips that have them put the same foot down together, and rules can
    /// start from them.
    pub feet: Vec<Footfall>,
}

/// Which way a clip plays.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum PlayDirection {
    /// Plays from the start to the end.
    Forwards,
    /// Plays from the end to the start.
    Backwards,
    /// Plays to the end and back again, which counts as one cycle. Foot markers are not used.
    PingPong,
}

/// The parts of a clip's movement that move the character itself.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct RootMotion {
    /// Let the clip's sideways movement move the character.
    pub x: bool,
    /// Let the clip's movement up and down move the character.
    pub y: bool,
    /// Let the clip's movement forwards and back move the character.
    pub z: bool,
    /// Let the clip's turning about the vertical axis turn the character.
    pub yaw: bool,
    /// The bone that the root motion is read from. Leave it empty to use the topmost bone that the clip moves.
    #[param(names = Bones)]
    pub bone: String,
    /// Take the chosen movement out of the pose without moving the character. Use it for a walk or a run that travels,
    /// when the stick is to move the character.
    pub in_place: bool,
}

/// A moment in a clip that is reported to the game.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct ClipEvent {
    /// The name that the game receives when the clip passes this event.
    #[param(default = "event".to_owned())]
    pub name: String,
    /// When the event happens, from the start of the untrimmed clip.
    #[param(unit = "s", range = 0.0..=1e6)]
    pub time: f32,
    /// Numbers that the game receives with the event.
    pub values: Vec<ClipValue>,
}

/// A stretch of a clip. It is open while a state that plays the clip is its layer's current one.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct ClipWindow {
    /// When the window opens, from the start of the untrimmed clip.
    #[param(unit = "s", range = 0.0..=1e6)]
    pub start: f32,
    /// When the window closes, from the start of the untrimmed clip.
    #[param(default = 0.1, unit = "s", range = 0.0..=1e6)]
    pub end: f32,
    /// Numbers that the game receives when the window opens and closes, and with each of its hits.
    pub values: Vec<ClipValue>,
}

/// A number for the game, such as the damage of a blow.
#[derive(Clone, Debug, Param, PartialEq, Persist)]
#[non_exhaustive]
pub struct ClipValue {
    /// The name by which the game finds the number.
    #[param(default = "value".to_owned())]
    pub name: String,
    /// The number that the game receives.
    pub value: f32,
}

/// The moment at which a foot lands.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Footfall {
    /// The foot that lands.
    pub foot: Foot,
    /// When the foot lands, from the start of the untrimmed clip.
    #[param(unit = "s", range = 0.0..=1e6)]
    pub time: f32,
}

/// The left or the right foot.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq, Persist)]
#[non_exhaustive]
pub enum Foot {
    /// The left foot, which is on the model's +X side.
    Left,
    /// The right foot, which is on the model's -X side.
    Right,
}

/// Another file with clips for the character. Each clip is called `entry/clip`, or only `entry` if the file has
/// just one.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct ClipFile {
    /// The glTF file (.glb or .gltf) that the clips come from.
    pub file: FileRef,
    /// How the clips are carried over to the model's skeleton.
    pub retarget: Retarget,
    /// Corrects the humanoid roles that were found for the file's bones. Each entry gives the bone for a part of the
    /// body, such as "left thigh", or an empty name if there is none.
    pub roles: Named<String>,
    /// Matches bones by hand. For each of the file's bones whose name matches none in the model, choose the model's
    /// bone that it moves.
    #[param(names = Bones)]
    pub bones: Named<String>,
}

/// How clips are carried over from one skeleton to another.
#[derive(Clone, Copy, Debug, Eq, Param, PartialEq)]
#[non_exhaustive]
pub enum Retarget {
    /// Copies each bone's rotation to the bone of the same name. Both skeletons must have the same rest pose.
    ByName,
    /// Points each part of the body as the clip does, whatever the names, axes, rest poses and proportions are.
    Humanoid,
}
