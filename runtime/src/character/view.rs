//! What there is to see of a character.

use std::sync::Arc;

use feelwright_animation::{Animator, Level, Matrix, Poser};
use feelwright_math::Affine;
use feelwright_physics::Pose;

use super::{Actor, Role};
use crate::model::Model;
use crate::{Character, Limb, Settings};

/// A character at a tick. In its methods, `blend` runs from 0 at the previous tick to 1 at this one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CharacterView<'a> {
    /// Its name.
    pub name: &'a str,
    /// Where its origin is, in metres.
    pub position: [f32; 3],
    /// Degrees about the vertical, with all that it has turned by.
    pub facing: f32,
    /// How its controller moved it in the last tick, over what it stands on, in metres a second.
    pub velocity: [f32; 3],
    /// Whether its controller stands on something.
    pub grounded: bool,
    /// Whether its ragdoll has it, with no muscles.
    pub limp: bool,
    /// The world's X and Z of its player's stick.
    pub stick: [f32; 2],
    /// How much of it is worth drawing, from where the viewer is.
    pub level: Level,
    /// What to draw.
    pub model: &'a Arc<Model>,
    /// Its state, and its pose before any ragdoll.
    pub animator: &'a Animator,
    /// Its settings.
    pub authored: &'a Character,
    actor: &'a Actor,
    role: Role<'a>,
}

impl<'a> CharacterView<'a> {
    pub(crate) fn all(
        settings: &'a Settings,
        actors: &'a [Actor],
        viewer: Option<[f32; 3]>,
    ) -> impl Iterator<Item = Self> {
        settings.roles().zip(actors).map(move |((name, role), actor)| {
            let (position, authored) = (actor.stands[1].position, role.character);
            Self {
                name,
                position: position.into(),
                facing: actor.stands[1].facing as f32,
                velocity: actor.mover.map_or([0.0; 3], |it| it.achieved.into()),
                grounded: actor.mover.is_some_and(|it| it.footing.is_some()),
                limp: actor.doll.limp.is_some(),
                stick: [actor.pad.stick.x, actor.pad.stick.z],
                level: viewer
                    .map(|viewer| authored.detail.at((position - viewer.into()).length()))
                    .unwrap_or_default(),
                model: &role.cast.model,
                animator: &actor.animator,
                authored,
                actor,
                role,
            }
        })
    }

    /// Each joint's matrix in the model's space, with its ragdoll.
    pub fn joints<'p>(&self, blend: f32, poser: &'p mut Poser) -> &'p [Matrix] {
        self.actor.joints(self.role, blend, poser)
    }

    /// Whether its ragdoll has any say in its pose, so that its animator's is not the one to draw.
    pub fn has_ragdoll_pose(&self) -> bool {
        self.actor.has_doll()
    }

    /// From the model's space to the world's.
    pub fn placement(&self, blend: f32) -> Matrix {
        self.actor.placement(self.authored, blend).into()
    }

    /// Each limb of its ragdoll, simulated or not: its bone's name, and where the axes that it is authored along are.
    pub fn limbs(&self, blend: f32, poser: &mut Poser) -> Vec<(&'a str, &'a Limb, Pose)> {
        let (placement, joints) = (self.actor.placement(self.authored, blend), self.joints(blend, poser));
        let bones = self.role.cast.anatomy.bones.iter();
        bones
            .map(|it| {
                (
                    it.name.as_str(),
                    &it.limb,
                    it.socket(placement * Affine::from(joints[it.joint])).into(),
                )
            })
            .collect()
    }
}
