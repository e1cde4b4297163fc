//! The commands that place bodies, and attach them to characters.

use feelwright_params::Param;

/// Puts a body somewhere, without sweeping or interpolating the way.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct PlaceBody {
    /// The body to place.
    #[param(names = Bodies)]
    pub body: String,
    /// Where the body's origin goes.
    #[param(unit = "m", range = -1e6..=1e6)]
    pub position: [f32; 3],
    /// The body's new rotation about the world's X, then Y, then Z. With none, it keeps the one that it has.
    #[param(unit = "°", range = -1e5..=1e5)]
    pub rotation: Option<[f32; 3]>,
    /// Lets the body carry on moving, as through a portal. Otherwise it starts at rest.
    pub keeps_velocity: bool,
}

impl PlaceBody {
    /// A move that leaves the body turned as it is, and at rest.
    pub fn new(body: impl Into<String>, position: [f32; 3]) -> Self {
        Self {
            body: body.into(),
            position,
            ..Self::default()
        }
    }
}

/// Puts a body on a character's bone. It follows the bone as a kinematic body, and passes through that character.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct AttachBody {
    /// The body to attach.
    #[param(names = Bodies)]
    pub body: String,
    /// The character that holds the body.
    #[param(names = Characters)]
    pub character: String,
    /// The bone that the body follows. With none, it follows the character's origin.
    #[param(names = Bones)]
    pub bone: String,
    /// Where the body is, along the bone's own axes.
    #[param(unit = "m", range = -1e3..=1e3)]
    pub offset: [f32; 3],
    /// How the body is turned, about the bone's X, then Y, then Z.
    #[param(unit = "°", range = -1e5..=1e5)]
    pub rotation: [f32; 3],
}

impl AttachBody {
    /// An attachment at the bone itself.
    pub fn new(body: impl Into<String>, character: impl Into<String>, bone: impl Into<String>) -> Self {
        Self {
            body: body.into(),
            character: character.into(),
            bone: bone.into(),
            ..Self::default()
        }
    }
}

/// Lets go of an attached body, which keeps its speed.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct DetachBody {
    /// The body to let go of.
    #[param(names = Bodies)]
    pub body: String,
}

impl DetachBody {
    /// The release of a body.
    pub fn new(body: impl Into<String>) -> Self {
        Self { body: body.into() }
    }
}
