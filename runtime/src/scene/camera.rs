//! How the camera follows a character. `world/camera` runs it.

use feelwright_params::{Named, Param};
use feelwright_physics::Mask;

/// The game's camera, which follows one character. Nothing in the simulation depends on it.
#[derive(Clone, Debug, Param, PartialEq)]
#[param(preset)]
#[non_exhaustive]
pub struct FollowCamera {
    /// How far the camera is from the character.
    #[param(default = 7.0, unit = "m", range = 0.1..=1e4, slider = 2.0..=20.0)]
    #[param(group = "Framing")]
    pub distance: f32,
    /// The height of the point that the camera looks at, above the character's feet.
    #[param(default = 1.1, unit = "m", range = -100.0..=100.0, slider = 0.0..=3.0)]
    pub height: f32,
    /// How far the camera and the point that it looks at are moved to the right, for a view over the shoulder.
    #[param(unit = "m", range = -100.0..=100.0, slider = -1.5..=1.5)]
    pub shoulder: f32,
    /// Which way the camera looks until the player turns it. At 0 it looks along -Z, and at 90 along -X.
    #[param(default = 24.0, unit = "°", range = -360.0..=360.0, slider = -180.0..=180.0)]
    pub yaw: f32,
    /// How far the camera looks down until the player tilts it. At 90 it looks straight down.
    #[param(default = 14.0, unit = "°", range = -90.0..=90.0, slider = -10.0..=90.0)]
    pub pitch: f32,
    /// The angle from the bottom of the picture to its top. Raise it for more perspective and a sense of speed.
    #[param(default = 36.0, unit = "°", range = 1.0..=150.0, slider = 10.0..=90.0)]
    pub field_of_view: f32,
    /// Makes the camera look squarely along -Z, with little perspective. It takes the place of the yaw, the pitch and
    /// the field of view, and the player cannot orbit.
    pub side_view: bool,
    /// The width of the game's picture, divided by its height. It frames the game's view in the editor, and decides
    /// when the character is off screen.
    #[param(default = 1.778, range = 0.1..=10.0, slider = 0.5..=2.4)]
    pub aspect_ratio: f32,
    /// How long the camera trails behind the character. Raise it for a softer follow; at 0 the camera is bolted on.
    #[param(default = 0.15, unit = "s", range = 0.0..=10.0, slider = 0.0..=1.0)]
    #[param(group = "Following")]
    pub lag: f32,
    /// The lag for moving up and down. Raise it to smooth out jumps. With none, the camera's own lag applies.
    #[param(unit = "s", range = 0.0..=10.0, slider = 0.0..=1.0)]
    pub vertical_lag: Option<f32>,
    /// The lag for moving towards the camera and away from it. With none, the camera's own lag applies.
    #[param(unit = "s", range = 0.0..=10.0, slider = 0.0..=1.0)]
    pub depth_lag: Option<f32>,
    /// The width, height and depth of a box in which the character moves without moving the camera. It turns with the
    /// camera's yaw.
    #[param(unit = "m", range = 0.0..=1000.0, slider = 0.0..=4.0)]
    pub dead_zone: [f32; 3],
    /// How the camera leads a moving character.
    #[param(group = "")]
    pub look_ahead: LookAhead,
    /// How the camera keeps its height during a jump.
    pub hold_height: HoldHeight,
    /// How the player turns the camera.
    pub orbit: CameraOrbit,
    /// How the camera swings back behind the character.
    pub recentring: Recentring,
    /// How the camera keeps out of walls.
    pub collision: CameraCollision,
    /// The box that the point which the camera looks at stays in.
    #[param(placement)]
    pub bounds: CameraBounds,
    /// The character to follow. With none, it is the first that has a controller, or else the first.
    #[param(names = Characters, placement)]
    #[param(group = "Following")]
    pub character: String,
    /// Places in which the camera blends to other settings. Where zones overlap, the later one wins.
    #[param(placement)]
    #[param(group = "")]
    pub zones: Named<CameraZone>,
}

/// Shows more of what a character is running towards.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct LookAhead {
    /// The camera aims at where the character will be after this long, along the ground. At 0 it does not look ahead.
    #[param(unit = "s", range = 0.0..=10.0, slider = 0.0..=1.5)]
    pub time: f32,
    /// The furthest that the camera aims ahead, however fast the character moves.
    #[param(default = 3.0, unit = "m", range = 0.0..=1000.0, slider = 0.0..=8.0)]
    pub max_distance: f32,
    /// How long the aim takes to move ahead, and to come back. Raise it so that a quick turn does not swing the view.
    #[param(default = 0.8, unit = "s", range = 0.0..=10.0, slider = 0.0..=2.0)]
    pub ease_time: f32,
}

/// Keeps the camera at the height of the last ground while the character is in the air.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct HoldHeight {
    /// Holds the camera's height until the character lands, so that a jump does not move the view.
    pub enabled: bool,
    /// How far the character can rise before the camera follows. Keep it above the height of a jump.
    #[param(default = 2.0, unit = "m", range = 0.0..=1000.0, slider = 0.0..=6.0)]
    pub max_rise: f32,
    /// How far the character can fall below the held height before the camera follows.
    #[param(default = 0.3, unit = "m", range = 0.0..=1000.0, slider = 0.0..=3.0)]
    pub max_fall: f32,
    /// How long the camera takes to reach the new height after a landing.
    #[param(default = 0.4, unit = "s", range = 0.0..=10.0, slider = 0.0..=1.5)]
    pub ease_time: f32,
}

/// Lets the player turn the camera about the character.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct CameraOrbit {
    /// Lets the player turn and tilt the camera. Switch it off for a fixed angle, as in a top-down game.
    #[param(default = true)]
    pub enabled: bool,
    /// The lowest pitch that the player can tilt to. Below 0 the camera looks up.
    #[param(default = -20.0, unit = "°", range = -90.0..=90.0)]
    pub min_pitch: f32,
    /// The highest pitch that the player can tilt to.
    #[param(default = 80.0, unit = "°", range = -90.0..=90.0)]
    pub max_pitch: f32,
    /// How long the camera takes to make a turn that the player asks for. At 0 it turns at once.
    #[param(default = 0.1, unit = "s", range = 0.0..=10.0, slider = 0.0..=0.5)]
    pub ease_time: f32,
}

/// Swings the camera back behind the character, and back to its own pitch.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct Recentring {
    /// Swings the camera behind the character whenever the player leaves it alone.
    pub enabled: bool,
    /// How long after the player last turned the camera it starts to swing back.
    #[param(default = 1.0, unit = "s", range = 0.0..=100.0, slider = 0.0..=4.0)]
    pub delay: f32,
    /// How long the swing takes. Raise it so that running sideways bends the path less.
    #[param(default = 2.0, unit = "s", range = 0.0..=100.0, slider = 0.0..=6.0)]
    pub ease_time: f32,
    /// The camera stays where it is if it has further than this to swing, so the character can run towards it.
    #[param(default = 135.0, unit = "°", range = 0.0..=180.0)]
    pub max_angle: f32,
}

/// Pulls the camera in front of whatever static or kinematic body comes between it and the character.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct CameraCollision {
    /// Keeps the camera out of walls, floors and ceilings. It passes through characters, dynamic bodies and one-way
    /// platforms.
    pub enabled: bool,
    /// The gap that the camera keeps from a wall. At most nine tenths of the radius of the character's capsule is used.
    #[param(default = 0.2, unit = "m", range = 0.01..=100.0, slider = 0.05..=0.5)]
    pub radius: f32,
    /// How long the camera takes to move back out once the way is clear. It moves in at once.
    #[param(default = 0.6, unit = "s", range = 0.0..=10.0, slider = 0.0..=2.0)]
    pub ease_time: f32,
    /// The layers that the camera keeps out of. Leave out those of thin things, such as railings.
    pub mask: Mask,
}

/// A box along the world's axes, for the point that the camera looks at.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct CameraBounds {
    /// Keeps the point that the camera looks at in the box, so that the view stops at the edge of a level.
    pub enabled: bool,
    /// The corner with the lowest X, Y and Z.
    #[param(default = [-20.0, 0.0, -20.0], unit = "m", range = -1e6..=1e6)]
    pub min: [f32; 3],
    /// The corner with the highest X, Y and Z.
    #[param(default = [20.0, 20.0, 20.0], unit = "m", range = -1e6..=1e6)]
    pub max: [f32; 3],
}

/// A box along the world's axes. While the character's feet are in it, its values take the place of the camera's own.
#[derive(Clone, Debug, Param, PartialEq)]
#[non_exhaustive]
pub struct CameraZone {
    /// The centre of the zone.
    #[param(unit = "m", range = -1e6..=1e6)]
    #[param(group = "Region")]
    pub position: [f32; 3],
    /// The zone's size along X, Y and Z.
    #[param(default = [6.0, 6.0, 6.0], unit = "m", range = 0.001..=1e6)]
    pub size: [f32; 3],
    /// How long the camera takes to change over, on the way in and on the way out. At 0 it cuts.
    #[param(default = 1.0, unit = "s", range = 0.0..=100.0, slider = 0.0..=3.0)]
    pub blend_time: f32,
    /// How far the camera is from the character in the zone.
    #[param(unit = "m", range = 0.1..=1e4, slider = 2.0..=20.0)]
    #[param(group = "Framing")]
    pub distance: Option<f32>,
    /// The height of the point that the camera looks at in the zone.
    #[param(unit = "m", range = -100.0..=100.0, slider = 0.0..=3.0)]
    pub height: Option<f32>,
    /// How far the camera is moved to the right in the zone.
    #[param(unit = "m", range = -100.0..=100.0, slider = -1.5..=1.5)]
    pub shoulder: Option<f32>,
    /// Which way the camera looks in the zone. The player cannot turn it there.
    #[param(unit = "°", range = -360.0..=360.0, slider = -180.0..=180.0)]
    pub yaw: Option<f32>,
    /// How far the camera looks down in the zone. The player cannot tilt it there.
    #[param(unit = "°", range = -90.0..=90.0, slider = -10.0..=90.0)]
    pub pitch: Option<f32>,
    /// The field of view in the zone.
    #[param(unit = "°", range = 1.0..=150.0, slider = 10.0..=90.0)]
    pub field_of_view: Option<f32>,
    /// How long the camera trails behind the character in the zone, along every axis.
    #[param(unit = "s", range = 0.0..=10.0, slider = 0.0..=1.0)]
    #[param(group = "Following")]
    pub lag: Option<f32>,
    /// The width, height and depth of the dead zone while the character is in this zone.
    #[param(unit = "m", range = 0.0..=1000.0, slider = 0.0..=4.0)]
    pub dead_zone: Option<[f32; 3]>,
    /// How far into the future the camera aims in the zone.
    #[param(unit = "s", range = 0.0..=10.0, slider = 0.0..=1.5)]
    pub look_ahead_time: Option<f32>,
    /// The camera's bounds in the zone. Give both corners the same place to hold the camera still, as for one room.
    #[param(group = "")]
    pub bounds: CameraBounds,
}
