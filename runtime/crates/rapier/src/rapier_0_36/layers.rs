//! Converts collision layers and masks to Rapier's interaction groups.
//!
//! The first of Rapier's 32 groups is for bodies with no layer, and the scene's layers follow in order.

use feelwright_runtime::Scene;
use feelwright_runtime::physics::{Body, Mask};
use rapier3d::prelude::*;

/// How many layers get a group of their own. Any further layers share the last group.
pub(super) const MAX_LAYERS: usize = 31;

/// The group that a body is in, and the groups that it collides with.
pub(super) fn interaction_groups(body: &Body, scene: &Scene) -> InteractionGroups {
    let union_of = |layers: &[String]| layers.iter().map(|layer| group(layer, scene)).collect::<Group>();
    let filter = match &body.mask {
        Mask::All => Group::ALL,
        Mask::Only { layers } => union_of(layers),
        Mask::Except { layers } => !union_of(layers),
        // An unknown kind of mask filters nothing out.
        _ => Group::ALL,
    };

    // Two bodies collide only if each one's mask has the other's layer.
    InteractionGroups::new(group(&body.layer, scene), filter, InteractionTestMode::And)
}

fn group(layer: &str, scene: &Scene) -> Group {
    let bit = match scene.layers.position(layer) {
        Some(index) => (index + 1).min(MAX_LAYERS),
        None => 0,
    };
    Group::from_bits_retain(1 << bit)
}
