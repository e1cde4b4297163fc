//! What a game or a renderer can see of a character's hits, and of what they have done to it.

use feelwright_animation::PoseScratch;

use super::hits::WorldCapsule;
use super::view::CharacterView;

/// A hitbox or a hurt shape in the world: all the points within a radius of a line segment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct HitShape<'a> {
    /// The name of the hitbox, the hurtbox or the limb. That of the controller's capsule is empty.
    pub name: &'a str,
    /// The centres of its two ends.
    pub ends: [[f32; 3]; 2],
    /// Its radius, in metres.
    pub radius: f32,
    /// Whether it could hit, or be hit, in the last tick.
    pub is_live: bool,
}

/// The latest swing of a character, for an overlay.
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct SwingTrail {
    /// The ends of a hitbox's axis, at the start and at the end of each piece of the sweep.
    pub pieces: Vec<[[[f32; 3]; 2]; 2]>,
    /// The point of each hit, and its direction.
    pub hits: Vec<[[f32; 3]; 2]>,
}

impl<'a> HitShape<'a> {
    fn new(name: &'a str, capsule: WorldCapsule, is_live: bool) -> Self {
        Self {
            name,
            ends: capsule.ends.map(Into::into),
            radius: capsule.radius,
            is_live,
        }
    }
}

impl<'a> CharacterView<'a> {
    /// Whether a rule's freeze held it still in the last tick.
    pub fn is_frozen(&self) -> bool {
        self.state.is_frozen()
    }

    /// Whether a window kept it from being hit in the last tick.
    pub fn is_invulnerable(&self) -> bool {
        self.state.is_invulnerable(self.authored)
    }

    /// The colour of a rule's flash in sRGB, and the share of its own colour that this covers, from 0 to 1.
    pub fn flash(&self, blend: f32) -> [f32; 4] {
        self.state.looks().flash(blend)
    }

    /// Each of its hitboxes, live or not.
    pub fn hitboxes(&self, blend: f32, scratch: &mut PoseScratch) -> Vec<HitShape<'a>> {
        if self.authored.hitboxes.is_empty() {
            return Vec::new();
        }

        let model_to_world = self.state.model_to_world(self.authored, blend);
        let joints = self.joints(blend, scratch);
        let hitboxes = self.authored.hitboxes.iter().zip(&self.character.asset.hits().hitboxes);
        let shapes = hitboxes.map(|((name, hitbox), asset)| {
            let capsule = asset.capsule.placed(model_to_world, joints);
            HitShape::new(name, capsule, self.state.is_in_window(&hitbox.window))
        });
        shapes.collect()
    }

    /// Each shape on which it can be hit: its hurtboxes, its limbs or its capsule.
    pub fn hurt_shapes(&self, blend: f32, scratch: &mut PoseScratch) -> Vec<HitShape<'a>> {
        let is_live = !self.is_invulnerable();
        let mut shapes = Vec::new();
        self.state
            .visit_hurt_shapes(self.character, blend, scratch, |name, capsule| {
                shapes.push(HitShape::new(name, capsule, is_live));
            });
        shapes
    }

    /// The way that its hitboxes went in its latest swing, and where they hit.
    #[doc(hidden)]
    pub fn swing_trail(&self) -> SwingTrail {
        let swing = self.state.swing();
        let pieces = swing
            .trail()
            .iter()
            .map(|piece| piece.map(|capsule| capsule.ends.map(Into::into)));
        SwingTrail {
            pieces: pieces.collect(),
            hits: swing.marks().iter().map(|mark| mark.map(Into::into)).collect(),
        }
    }
}
