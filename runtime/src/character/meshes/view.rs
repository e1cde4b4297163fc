//! What a game or a renderer can see of a character's hidden meshes, props and morph weights.

use std::sync::Arc;

use feelwright_animation::{Input, JointId, Matrix, PoseScratch};
use feelwright_math::{Affine, Transform, Vec3};

use super::settings::{MAX_MORPH_WEIGHT, Morph, MorphMode};
use crate::character::view::CharacterView;
use crate::model::Model;

/// One of a character's props.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PropView<'a> {
    /// The prop's name in the character's settings.
    pub name: &'a str,
    /// The model to draw, in its rest pose.
    pub model: &'a Arc<Model>,
    /// Whether the prop is to be drawn.
    pub is_visible: bool,
    joint: Option<JointId>,
    prop_to_bone: Affine,
}

impl PropView<'_> {
    /// The matrix from the prop's space to the world's, given its character's
    /// [placement](CharacterView::placement) and [joints](CharacterView::joints).
    pub fn placement(&self, character_placement: Matrix, joints: &[Matrix]) -> Matrix {
        let joint_to_model = self.joint.and_then(|joint| joints.get(joint.index()));
        let bone = joint_to_model.map_or(Affine::IDENTITY, |matrix| Affine::from(*matrix));

        // Exporters often leave a scale of 0.01 or 100 on a whole skeleton, which a prop must not take on.
        let bone_to_model = Affine::from(Transform {
            scale: Vec3::splat(1.0),
            ..bone.to_transform()
        });
        (Affine::from(character_placement) * bone_to_model * self.prop_to_bone).into()
    }
}

impl<'a> CharacterView<'a> {
    /// Whether the mesh or the prop of a name is hidden. A mesh's name is [`Mesh::name`](crate::model::Mesh::name).
    pub fn is_hidden(&self, name: &str) -> bool {
        !self.state.visibility().is_visible(self.character.asset.meshes(), name)
    }

    /// The names of its meshes and its props that are hidden.
    pub fn hidden(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.state.visibility().hidden(self.character.asset.meshes())
    }

    /// Each of its props, visible or not.
    pub fn props(&self) -> impl Iterator<Item = PropView<'a>> + use<'a> {
        let meshes = self.character.asset.meshes();
        let visibility = self.state.visibility();
        let props = self.authored.props.names().zip(&meshes.props);
        props.map(move |(name, prop)| PropView {
            name,
            model: &prop.model,
            is_visible: visibility.is_visible(meshes, name),
            joint: prop.joint,
            prop_to_bone: prop.prop_to_bone,
        })
    }

    /// The weight of each of its skeleton's [morph targets](feelwright_animation::Skeleton::morph_targets), from its
    /// clips and its morph settings.
    pub fn morph_weights<'p>(&self, blend: f32, scratch: &'p mut PoseScratch) -> &'p [f32] {
        let weights = self.animator.morph_weights(blend, scratch);
        self.apply_morph_settings(weights);
        weights
    }

    /// Changes the weights that clips have given to its morph targets, as its morph settings say.
    #[doc(hidden)]
    pub fn apply_morph_settings(&self, weights: &mut [f32]) {
        let bound_targets = &self.character.asset.meshes().morph_targets;
        for (morph, targets) in self.authored.morphs.values().zip(bound_targets) {
            let own_weight = self.weight_of(morph);
            for target in targets {
                let Some(weight) = weights.get_mut(*target) else {
                    continue;
                };
                match morph.mode {
                    MorphMode::Replace => *weight = own_weight,
                    MorphMode::Add => *weight += own_weight,
                }
            }
        }
    }

    fn weight_of(&self, morph: &Morph) -> f32 {
        let factor = match self.animator.get(&morph.weight_by) {
            Some(Input::Float(value)) => value,
            Some(Input::Bool(is_on)) => f32::from(is_on),
            // The setting names no parameter.
            Some(_) | None => 1.0,
        };
        (morph.weight * factor).clamp(-MAX_MORPH_WEIGHT, MAX_MORPH_WEIGHT)
    }
}
