//! Debug overlays: which there are, and the order in which their lines are drawn.
//!
//! The sizes of the marks in this folder only affect how an overlay looks, and were chosen by trial.

mod bodies;
mod characters;
mod colors;
mod hits;
mod joints;
mod pen;

pub use colors::Swatch;
pub(crate) use colors::lifetime_color;
use feelwright_runtime::Frame;
use feelwright_runtime::physics::Pose;
use glam::{Affine3A, Quat};
pub use pen::Line;

use crate::View;

/// A layer of debug drawing over the scene.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Overlay {
    /// Outlines the collision shape of each body and character.
    Colliders,
    /// Marks each contact point, coloured by its age, with a line along its normal that grows with its impulse.
    Contacts,
    /// Outlines the box that the broad phase gives each body.
    Bounds,
    /// Shows joints, their axes and their limits.
    Joints,
    /// Shows where each body will be in a quarter of a second, and the axis that it spins about.
    Velocities,
    /// Colours the groups of bodies that sleep and wake together.
    Islands,
    /// Shows each character's bones.
    Skeleton,
    /// Shows the way that root motion has taken each character, from [`View::paths`].
    Paths,
    /// Colours particles by the share of their life that is left.
    Lifetime,
    /// Outlines hitboxes and hurt shapes, with the trail of each swing and the point of each hit.
    Hits,
}

impl Overlay {
    /// Every overlay.
    pub const ALL: &[Self] = &[
        Self::Colliders,
        Self::Contacts,
        Self::Bounds,
        Self::Joints,
        Self::Velocities,
        Self::Islands,
        Self::Skeleton,
        Self::Paths,
        Self::Lifetime,
        Self::Hits,
    ];

    /// Returns the overlay's name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Colliders => "colliders",
            Self::Contacts => "contacts",
            Self::Bounds => "bounds",
            Self::Joints => "joints",
            Self::Velocities => "velocities",
            Self::Islands => "islands",
            Self::Skeleton => "skeleton",
            Self::Paths => "paths",
            Self::Lifetime => "lifetime",
            Self::Hits => "hits",
        }
    }

    /// Returns the overlay's colours, with what each means.
    pub fn legend(self) -> &'static [Swatch] {
        match self {
            Self::Colliders => &[
                colors::AWAKE,
                colors::ASLEEP,
                colors::STATIC,
                colors::SENSOR,
                colors::CONTROLLER,
                colors::RAGDOLL,
            ],
            Self::Contacts => &colors::CONTACT_AGES,
            Self::Bounds => &[colors::AWAKE, colors::ASLEEP, colors::STATIC],
            Self::Joints => &[colors::JOINT, colors::LIMIT],
            Self::Velocities => &[colors::VELOCITY, colors::SPIN],
            Self::Islands => &colors::ISLANDS,
            Self::Skeleton => &[colors::BONE],
            Self::Paths => &[colors::ROOT_PATH, colors::FACING],
            Self::Lifetime => &colors::LIFETIME,
            Self::Hits => &[
                colors::LIVE_HITBOX,
                colors::IDLE_HITBOX,
                colors::SWEEP,
                colors::HIT,
                colors::HURT_SHAPE,
                colors::INVULNERABLE,
            ],
        }
    }

    /// Returns a remark to show with the legend, for an overlay whose colours do not explain it all.
    pub fn note(self) -> Option<&'static str> {
        match self {
            Self::Contacts => Some("Each 10 cm of a normal is ten times the impulse"),
            Self::Velocities => Some("An arrow is a quarter of a second"),
            Self::Islands => Some("One colour for each"),
            Self::Colliders
            | Self::Bounds
            | Self::Joints
            | Self::Skeleton
            | Self::Paths
            | Self::Lifetime
            | Self::Hits => None,
        }
    }

    /// Returns whether the overlay draws the physics debug data in [`Frame::workings`], which must then be captured.
    #[doc(alias = "needs_physics_debug")]
    pub fn needs_workings(self) -> bool {
        match self {
            Self::Contacts | Self::Bounds | Self::Islands => true,
            Self::Colliders
            | Self::Joints
            | Self::Velocities
            | Self::Skeleton
            | Self::Paths
            | Self::Lifetime
            | Self::Hits => false,
        }
    }
}

/// Returns a body's pose as a matrix.
pub(crate) fn pose_matrix(pose: Pose) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_array(pose.rotation), pose.position.into())
}

/// Calls `emit` with every line of a view's overlays and highlights. Later lines are drawn over earlier ones.
pub fn emit_lines(frame: &Frame, view: &View, emit: &mut dyn FnMut(Line)) {
    // Sensors, ropes, springs and the selection show even with every overlay off.
    bodies::draw_outlines(frame, view, emit);
    joints::draw_connectors(frame, view, emit);
    if view.shows_overlay(Overlay::Joints) {
        joints::draw_all_gizmos(frame, view, emit);
    }
    joints::draw_selected_gizmos(frame, view, emit);

    if view.shows_overlay(Overlay::Islands) {
        bodies::draw_islands(frame, view, emit);
    }
    if view.shows_overlay(Overlay::Bounds) {
        bodies::draw_bounds(frame, emit);
    }
    if view.shows_overlay(Overlay::Contacts) {
        bodies::draw_contacts(frame, emit);
    }
    if view.shows_overlay(Overlay::Velocities) {
        bodies::draw_velocities(frame, view, emit);
    }

    if view.shows_overlay(Overlay::Colliders) {
        characters::draw_colliders(frame, view, emit);
    }
    if view.shows_overlay(Overlay::Skeleton) {
        characters::draw_skeletons(frame, view, emit);
    }
    if view.shows_overlay(Overlay::Paths) {
        characters::draw_root_paths(frame, view, emit);
    }
    if view.shows_overlay(Overlay::Hits) {
        hits::draw(frame, view, emit);
    }

    // A game's mechanic has no other way to be seen.
    for line in frame.mechanics().flat_map(|mechanic| mechanic.lines) {
        emit(Line::new(line.from, line.to, line.color));
    }

    for &line in &view.lines {
        emit(line);
    }
}
