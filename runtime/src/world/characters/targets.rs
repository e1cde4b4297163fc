//! Finding what characters strafe round and warp to. That is done before any moves, so their order does not matter.

use feelwright_math::{Vec3, cos};

use super::member::CharacterEntry;
use super::system::CharacterSystem;
use crate::character::FacedTargets;

impl CharacterSystem<'_> {
    pub(super) fn find_targets(&mut self) {
        let mut targets = std::mem::take(&mut self.context.scratch.targets);
        targets.clear();
        targets.extend(self.characters.iter().map(|entry| FacedTargets {
            strafe: self.strafe_target(entry),
            warp: self.warp_target(entry),
        }));
        self.context.scratch.targets = targets;
    }

    fn strafe_target(&self, entry: &CharacterEntry) -> Option<Vec3> {
        let strafe = &entry.settings().controller.strafe;
        if !strafe.enabled || strafe.target.is_empty() {
            return None;
        }

        if let Some(target) = self.characters.named(&strafe.target) {
            return Some(target.item.state.root().position);
        }
        let body = self.context.physics.body(self.bodies.handle(&strafe.target)?)?;
        Some(body.pose.position.into())
    }

    /// The nearest other character on its feet that is within the range and the angle of a warp whose window is open.
    fn warp_target(&self, entry: &CharacterEntry) -> Option<Vec3> {
        let state = &entry.item.state;
        let (warp, _) = state.open_warp(entry.settings())?;
        let feet = state.root().position;
        let forward = state.root().forward();
        let least_cosine = cos(warp.angle.to_radians());

        let is_candidate = |other: &&CharacterEntry| {
            other.handle != entry.handle
                && !other.item.state.is_limp()
                && warp.mask.includes(&other.settings().controller.layer)
        };
        let is_in_reach = |position: &Vec3| {
            let offset = *position - feet;
            let level = Vec3 { y: 0.0, ..offset };
            offset.length() <= warp.range && level.dot(forward) >= least_cosine * level.length()
        };
        let positions = self
            .characters
            .iter()
            .filter(is_candidate)
            .map(|other| other.item.state.root().position);
        positions
            .filter(is_in_reach)
            .min_by(|one, other| (*one - feet).length().total_cmp(&(*other - feet).length()))
    }
}
