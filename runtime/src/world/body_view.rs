//! What a game or a renderer can see of a body.

use std::sync::Arc;

use feelwright_physics::{Blueprint, BodyHandle, BodyStatus};

use crate::build::Origin;
use crate::model::Model;

/// A body at a tick.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BodyView<'a> {
    /// The body's name.
    pub name: &'a str,
    /// The handle by which events and queries refer to the body.
    pub handle: BodyHandle,
    /// The body's shape, mass and material.
    pub blueprint: &'a Blueprint,
    /// The model to draw, if the body's shape is a mesh.
    pub model: Option<&'a Arc<Model>>,
    /// Whether the body comes from the scene, a heap or a command.
    pub origin: Origin,
    /// The body's pose and motion.
    pub status: BodyStatus,
}
