//! A character that the game's own physics moves. The game is the *host*.
//!
//! The host's report takes effect at the point in the tick at which the controller would have moved the character. So
//! graphs, rules and mounts see the same timing either way.

use feelwright_math::{Digest, Hasher, Persist, Vec3};
use feelwright_params::Param;

use super::locomotion::Locomotion;
use super::root_transform::RootTransform;

/// Where the game's own physics has put a character, and how it is moving.
#[derive(Clone, Copy, Debug, Digest, Param, PartialEq)]
#[non_exhaustive]
pub struct HostMotion {
    /// Where the character's feet are at the end of the coming tick.
    #[param(unit = "m", range = -1e6..=1e6)]
    pub position: [f32; 3],
    /// The character's turn about the vertical. At 0 it faces +Z.
    #[param(unit = "°", range = -1e6..=1e6)]
    pub facing: f32,
    /// The character's velocity, relative to what it stands on.
    #[param(unit = "m/s", range = -1e6..=1e6)]
    pub velocity: [f32; 3],
    /// Whether the character stands on something. When this comes on, the character has landed.
    pub grounded: bool,
    /// Whether the character takes off in a jump in this tick.
    pub jumped: bool,
}

impl HostMotion {
    /// The motion of a character that does not jump in this tick.
    pub fn new(position: [f32; 3], facing: f32, velocity: [f32; 3], grounded: bool) -> Self {
        Self {
            position,
            facing,
            velocity,
            grounded,
            jumped: false,
        }
    }
}

/// What the host has said of a character, from its first report until it hands the character back.
#[derive(Clone, Copy, Debug, Default, Persist)]
pub(super) struct HostState {
    /// The report for the coming tick.
    report: Option<HostMotion>,
    /// `None` until a tick has used a report.
    locomotion: Option<Locomotion>,
}

impl Digest for HostState {
    /// A character with no host adds nothing to the hash, so its runs match the takes of every release.
    fn digest(&self, hasher: &mut Hasher) {
        if self.is_driving() {
            self.report.digest(hasher);
            self.locomotion.digest(hasher);
        }
    }
}

impl HostState {
    /// A character that the host was moving when the game was saved.
    pub fn resumed(locomotion: Locomotion) -> Self {
        Self {
            report: None,
            locomotion: Some(locomotion),
        }
    }

    pub fn is_driving(&self) -> bool {
        self.report.is_some() || self.locomotion.is_some()
    }

    pub fn locomotion(&self) -> Option<Locomotion> {
        self.locomotion
    }

    /// Keeps a report for the coming tick. A hit-stop can let several come first, and a jump in any of them counts.
    pub fn report(&mut self, motion: HostMotion) {
        let jumped = motion.jumped || self.report.is_some_and(|earlier| earlier.jumped);
        self.report = Some(HostMotion { jumped, ..motion });
    }

    /// Moves `root` to the reported place. With no new report, the character stays where it is and keeps its gait.
    pub fn step(&mut self, root: &mut RootTransform) {
        let Some(report) = self.report.take() else {
            if let Some(locomotion) = &mut self.locomotion {
                locomotion.has_jumped = false;
                locomotion.landing_speed = None;
            }
            return;
        };

        // The host's velocity is already level in the tick of a landing, so the speed is that of the tick before.
        let airborne = self.locomotion.filter(|before| !before.is_grounded);
        let landing = airborne.filter(|_| report.grounded);
        self.locomotion = Some(Locomotion {
            velocity: Vec3::from(report.velocity),
            is_grounded: report.grounded,
            has_jumped: report.jumped,
            landing_speed: landing.map(|before| (-before.velocity.y).max(0.0)),
        });

        // The root's facing counts whole turns, so go to the host's by the shorter way round.
        let turn = (f64::from(report.facing) - root.facing + 180.0).rem_euclid(360.0) - 180.0;
        root.facing += turn;
        root.position = report.position.into();
    }
}
