//! Where a character's hitboxes and hurt shapes are.

use feelwright_animation::PoseScratch;
use feelwright_math::Vec3;

use super::CharacterState;
use crate::character::asset::CharacterRef;
use crate::character::hits::{Swing, WorldCapsule};
use crate::character::settings::Character;

/// How many places of a hitbox are sampled for each second that it is live. Between them it moves in straight lines.
const SAMPLES_PER_SECOND: f32 = 480.0;

/// The most pieces that one tick's sweep has.
const MAX_PIECES: f32 = 16.0;

impl CharacterState {
    pub fn swing(&self) -> &Swing {
        &self.swing
    }

    pub fn swing_mut(&mut self) -> &mut Swing {
        &mut self.swing
    }

    /// How far the character's origin moved in the last tick.
    pub fn distance_moved(&self) -> f32 {
        (self.root.current.position - self.root.previous.position).length()
    }

    /// Ends the swings whose windows have closed.
    pub fn begin_swing_tick(&mut self, seconds: f32) {
        self.swing.begin_tick(&self.animator, seconds);
    }

    /// The part of the last tick for which a window was open, from 0 to 1.
    pub fn span_of_window(&self, name: &str) -> Option<[f32; 2]> {
        let spans = self
            .animator
            .windows()
            .filter(|window| window.name == name)
            .filter_map(|window| window.span);
        spans.reduce(|one, other| [one[0].min(other[0]), one[1].max(other[1])])
    }

    /// Whether a window was open for any of the last tick. In a freeze, that is whether it stands open.
    pub fn is_in_window(&self, name: &str) -> bool {
        if self.is_frozen() {
            self.animator.is_in_window(name)
        } else {
            self.span_of_window(name).is_some()
        }
    }

    pub fn is_invulnerable(&self, character: &Character) -> bool {
        !character.invulnerable_in.is_empty() && self.is_in_window(&character.invulnerable_in)
    }

    /// Lists the places of a hitbox at even times through a span of the last tick, along its bone's real arc.
    pub fn sample_hitbox(
        &self,
        character: CharacterRef,
        hitbox: usize,
        [from, to]: [f32; 2],
        seconds: f32,
        scratch: &mut PoseScratch,
        places: &mut Vec<WorldCapsule>,
    ) {
        let capsule = &character.asset.hits().hitboxes[hitbox].capsule;
        let pieces = ((to - from) * seconds * SAMPLES_PER_SECOND)
            .ceil()
            .clamp(1.0, MAX_PIECES) as u8;

        places.clear();
        for sample in 0..=pieces {
            let share = from + (to - from) * f32::from(sample) / f32::from(pieces);
            let joints = self.animator.joints_within_step(share, scratch);
            self.apply_modifiers(character, share, joints);
            self.overlay_ragdoll(character, share, joints);
            places.push(capsule.placed(self.model_to_world(character.settings, share), joints));
        }
    }

    /// Calls `visit` with each shape on which the character can be hit, and its name. The capsule's name is empty.
    pub fn visit_hurt_shapes<'c>(
        &self,
        character: CharacterRef<'c>,
        blend: f32,
        scratch: &mut PoseScratch,
        mut visit: impl FnMut(&'c str, WorldCapsule),
    ) {
        // A character that lies on the ground is not where its capsule would be.
        let settings = character.settings;
        let uses_limbs = settings.hurt_limbs || (settings.hurtboxes.is_empty() && self.is_limp());
        if !uses_limbs && settings.hurtboxes.is_empty() {
            return visit("", self.upright_capsule(settings, blend));
        }

        let model_to_world = self.model_to_world(settings, blend);
        let joints = self.joints(character, blend, scratch);
        for (name, capsule) in settings.hurtboxes.names().zip(&character.asset.hits().hurtboxes) {
            visit(name, capsule.placed(model_to_world, joints));
        }
        for limb in character.asset.ragdoll().limbs().iter().filter(|_| uses_limbs) {
            let transform = limb.transform_in(model_to_world, joints);
            let ends = [limb.settings.start, limb.settings.end].map(|end| transform.transform_point(end.into()));
            visit(
                &limb.name,
                WorldCapsule {
                    ends,
                    radius: limb.settings.radius,
                },
            );
        }
    }

    /// The controller's capsule in the character's stance, whether or not the controller is enabled.
    fn upright_capsule(&self, character: &Character, blend: f32) -> WorldCapsule {
        let controller = &character.controller;
        let height = if self.move_status().is_crouched {
            controller.crouch.height
        } else {
            controller.height
        };
        let radius = controller.radius;
        let feet = self.root.previous.lerp(self.root.current, blend).position;
        WorldCapsule {
            ends: [radius, (height - radius).max(radius)].map(|height| feet + Vec3::Y * height),
            radius,
        }
    }
}
