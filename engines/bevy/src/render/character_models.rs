//! Posing the glTF scenes of characters: their joints, morph targets, hidden meshes and props.

use std::sync::Arc;

use bevy::ecs::system::SystemParam;
use bevy::math::Affine3A;
use bevy::mesh::morph::MorphWeights;
use bevy::prelude::*;
use feelwright_runtime::CharacterView;
use feelwright_runtime::animation::{Matrix, PoseScratch};
use feelwright_runtime::model::Model;

use super::models::ModelInstance;
use super::rig::{Rig, RigFinder};
use crate::entities::{CharacterStatus, root_transform};
use crate::input::HostDriven;
use crate::simulation::Simulation;

/// The children that draw a character.
#[derive(Component)]
pub struct CharacterModels {
    /// The character's model and then each of its props, with the child that shows it.
    instances: Vec<(Arc<Model>, Entity)>,
    /// `None` until Bevy has spawned the model's scene.
    pub rig: Option<Rig>,
}

/// Gives each character its models, and others in their place when those change.
pub fn add_models(
    mut commands: Commands,
    simulation: Res<Simulation>,
    assets: Res<AssetServer>,
    characters: Query<(Entity, &CharacterStatus, Option<&CharacterModels>)>,
    departed: Query<(Entity, &CharacterModels), Without<CharacterStatus>>,
) {
    for (entity, known) in &departed {
        known.despawn(&mut commands);
        commands.entity(entity).try_remove::<CharacterModels>();
    }

    for (entity, status, known) in &characters {
        let Some(view) = simulation.character_of(status.handle) else {
            continue;
        };
        let models = || std::iter::once(view.model).chain(view.props().map(|prop| prop.model));
        if let Some(known) = known {
            let shown = known.instances.iter().map(|(model, _)| Arc::as_ptr(model));
            if shown.eq(models().map(Arc::as_ptr)) {
                continue;
            }
            known.despawn(&mut commands);
        }

        let prop_files = view.authored.props.values().map(|prop| &prop.model.0);
        let files = std::iter::once(&view.authored.model.0).chain(prop_files);
        let mut instances = Vec::new();
        for (model, file) in models().zip(files) {
            let child = commands.spawn((ModelInstance::new(file, &simulation, &assets), ChildOf(entity)));
            instances.push((model.clone(), child.id()));
        }
        commands
            .entity(entity)
            .try_insert(CharacterModels { instances, rig: None });
    }
}

impl CharacterModels {
    fn despawn(&self, commands: &mut Commands) {
        for (_, child) in &self.instances {
            commands.entity(*child).try_despawn();
        }
    }
}

/// What posing writes.
#[derive(SystemParam)]
pub struct Nodes<'w, 's> {
    transforms: Query<'w, 's, &'static mut Transform, Without<CharacterStatus>>,
    visibilities: Query<'w, 's, &'static mut Visibility>,
    morphs: Query<'w, 's, &'static mut MorphWeights>,
}

pub fn pose_models(
    mut scratch: Local<PoseScratch>,
    mut characters: Query<(&CharacterStatus, &Transform, Has<HostDriven>, &mut CharacterModels)>,
    mut nodes: Nodes,
    finder: RigFinder,
    simulation: Res<Simulation>,
) {
    let blend = simulation.blend();
    for (status, transform, is_host_driven, mut models) in &mut characters {
        let Some(view) = simulation.character_of(status.handle) else {
            continue;
        };
        let models = models.bypass_change_detection();
        let (_, body) = models.instances[0];

        // A model keeps to an entity that the game moves and interpolates, until its ragdoll carries it away.
        let root = if is_host_driven && view.has_ragdoll_pose() {
            *transform
        } else {
            root_transform(&view, blend)
        };
        let world_to_root = root.compute_affine().inverse();
        let placement = view.placement(blend);
        nodes.place(body, world_to_root, placement);
        if models.instances.len() > 1 {
            let joints = view.joints(blend, &mut scratch);
            for (prop, (_, child)) in view.props().zip(&models.instances[1..]) {
                nodes.place(*child, world_to_root, prop.placement(placement, joints));
                nodes.show(*child, prop.is_visible);
            }
        }

        // Find the joints when the scene has been spawned, and again when it has been replaced.
        let scene_root = finder.scene_root(body);
        if scene_root != models.rig.as_ref().map(|rig| rig.root) {
            models.rig = scene_root.map(|root| finder.find(root, view.model));
        }
        if let Some(rig) = &models.rig {
            nodes.pose(rig, &view, blend, &mut scratch);
        }
    }
}

impl Nodes<'_, '_> {
    fn pose(&mut self, rig: &Rig, view: &CharacterView, blend: f32, scratch: &mut PoseScratch) {
        // Bevy can be set to turn a scene to face -Z, and the placement has the model's own way in it already.
        self.set_transform(rig.root, Transform::IDENTITY);
        for (entity, local) in rig.joints.iter().zip(view.local_pose(blend, scratch)) {
            let transform = Transform {
                translation: local.translation.into(),
                rotation: Quat::from_array(local.rotation),
                scale: local.scale.into(),
            };
            if let Some(entity) = entity {
                self.set_transform(*entity, transform);
            }
        }

        for (name, primitive) in &rig.meshes {
            self.show(*primitive, !view.is_hidden(name));
        }

        // The targets of one node are next to each other, in the file's order.
        let targets = view.model.rig().skeleton().morph_targets();
        if targets.is_empty() {
            return;
        }
        let mut weights = view.morph_weights(blend, scratch).iter();
        for of_node in targets.chunk_by(|one, next| one.joint == next.joint) {
            let node = rig.joints[of_node[0].joint.index()];
            let mut morph = node.and_then(|node| self.morphs.get_mut(node).ok());
            for (index, weight) in weights.by_ref().take(of_node.len()).enumerate() {
                if let Some(slot) = morph.as_mut().and_then(|morph| morph.weights_mut().get_mut(index)) {
                    *slot = *weight;
                }
            }
        }
    }

    /// Puts a child of a character where a matrix from the runtime has it in the world.
    fn place(&mut self, child: Entity, world_to_root: Affine3A, placement: Matrix) {
        let to_root = world_to_root * Affine3A::from_cols_array_2d(&placement);
        self.set_transform(child, Transform::from_matrix(to_root.into()));
    }

    fn set_transform(&mut self, entity: Entity, transform: Transform) {
        // Below a joint that is scaled to nothing, no transform can be worked out, and none shows.
        if transform.is_finite()
            && let Ok(mut known) = self.transforms.get_mut(entity)
        {
            known.set_if_neq(transform);
        }
    }

    fn show(&mut self, entity: Entity, is_visible: bool) {
        if let Ok(mut visibility) = self.visibilities.get_mut(entity) {
            visibility.set_if_neq(if is_visible {
                Visibility::Inherited
            } else {
                Visibility::Hidden
            });
        }
    }
}
