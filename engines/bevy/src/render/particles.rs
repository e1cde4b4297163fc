//! Drawing the particles of every emitter in one call, with the editor's own sorting and shading.

use bevy::asset::{AssetEventSystems, RenderAssetUsages};
use bevy::camera::visibility::{NoFrustumCulling, VisibilitySystems};
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;
use bytemuck::Pod;
use feelwright_render::View;
use feelwright_render::engines::ParticleList;
use feelwright_runtime::{Frame, Settings};

use super::camera::SceneCamera;
use super::mesh_particles::MeshParticles;
use super::particle_material::{self, NO_PARTICLE_BYTE, ParticleMaterial, pack_atlas, quads_mesh};
use crate::frame::FrameCache;
use crate::simulation::Simulation;

/// The buffers have room for at least so many particles, and a sixteenth as many emitters.
const MIN_CAPACITY: usize = 1024;

/// The most particles that fit in a storage buffer of 128 MiB, as a power of two.
const MAX_PARTICLES: u32 = 1 << 21;

/// Draws the scene's particles as the editor does. It needs storage buffers, which WebGL 2 lacks.
#[derive(Debug, Default)]
pub struct ParticlePlugin;

impl Plugin for ParticlePlugin {
    fn build(&self, app: &mut App) {
        // The changed buffers, transforms and visibilities must all be seen in this same frame.
        let draw_particles = draw_particles
            .before(TransformSystems::Propagate)
            .before(VisibilitySystems::VisibilityPropagate)
            .before(AssetEventSystems);
        app.add_plugins(particle_material::plugin)
            .add_systems(PostUpdate, draw_particles);
    }
}

/// The entity that draws the quads, with its assets.
struct Batch {
    entity: Entity,
    material: ParticleMaterial,
    /// How many particles, quads and emitters the buffers have room for.
    capacity: [usize; 3],
}

#[derive(SystemParam)]
struct QuadParticles<'w, 's> {
    commands: Commands<'w, 's>,
    /// The particles, and the texture of their atlas.
    list: Local<'s, Option<(ParticleList, Handle<Image>)>>,
    batch: Local<'s, Option<Batch>>,
    images: ResMut<'w, Assets<Image>>,
    buffers: ResMut<'w, Assets<ShaderBuffer>>,
    materials: ResMut<'w, Assets<ParticleMaterial>>,
}

/// The cameras that particles may be sorted for.
#[derive(SystemParam)]
struct Viewers<'w, 's> {
    cameras: Query<'w, 's, (Entity, &'static Camera, Has<SceneCamera>), With<Camera3d>>,
    transforms: TransformHelper<'w, 's>,
    #[cfg(feature = "gizmos")]
    overlays: Option<Res<'w, crate::overlays::Overlays>>,
}

fn draw_particles(
    mut frames: Local<FrameCache>,
    mut quads: QuadParticles,
    mut solids: MeshParticles,
    mut meshes: ResMut<Assets<Mesh>>,
    viewers: Viewers,
    simulation: Option<Res<Simulation>>,
) {
    // A frame is a copy of the whole world, which a scene with no effects is spared.
    let Some(simulation) = simulation.filter(|simulation| !simulation.settings().scene().effects.is_empty()) else {
        frames.forget();
        quads.despawn();
        return solids.despawn();
    };

    let view = viewers.view(&simulation);
    let frame = frames.get(&simulation, &view);
    quads.draw(frame, &view, viewers.camera(), &mut meshes);
    solids.draw(frame, &view, &simulation, &mut meshes);
}

impl Viewers<'_, '_> {
    fn view(&self, simulation: &Simulation) -> View {
        let mut view = View::default();
        view.blend = simulation.blend();
        #[cfg(feature = "gizmos")]
        if let Some(overlays) = &self.overlays {
            view.overlays.clone_from(overlays);
        }
        view
    }

    /// Where the scene's camera is, or else any other that is active.
    fn camera(&self) -> GlobalTransform {
        let active = self.cameras.iter().filter(|(_, camera, _)| camera.is_active);
        let chosen = active.max_by_key(|(_, camera, is_scenes)| (*is_scenes, -camera.order));
        let transform = chosen.and_then(|(entity, ..)| self.transforms.compute_global_transform(entity).ok());
        transform.unwrap_or_default()
    }
}

impl QuadParticles<'_, '_> {
    fn draw(&mut self, frame: &Frame, view: &View, camera: GlobalTransform, meshes: &mut Assets<Mesh>) {
        self.update_atlas(frame.settings());
        let Some((list, atlas)) = &mut *self.list else { return };
        list.clear();
        list.push_frame(frame, view);
        list.sort(camera.translation().into(), camera.forward().to_array());
        if list.keep_first(MAX_PARTICLES) {
            warn_once!("Only {MAX_PARTICLES} of the particles are drawn");
            list.particles.truncate(MAX_PARTICLES as usize);
        }

        // A buffer that keeps its size keeps its place in the material's bind group. So each is padded to a capacity,
        // which grows in steps, and falls back only when there is nothing to draw.
        let needed = [list.particles.len(), list.draw_order.len(), 16 * list.materials.len()];
        let wanted = needed.map(|count| count.max(MIN_CAPACITY).next_power_of_two());
        let fits = |batch: &Batch| {
            let has_room = batch
                .capacity
                .iter()
                .zip(wanted)
                .all(|(capacity, wanted)| *capacity >= wanted);
            let is_oversized = list.particles.is_empty() && batch.capacity != wanted;
            has_room && !is_oversized && batch.material.atlas == *atlas
        };
        if let Some(outgrown) = self.batch.take_if(|batch| !fits(batch)) {
            self.commands.entity(outgrown.entity).try_despawn();
        }

        let batch = self.batch.get_or_insert_with(|| {
            let material = ParticleMaterial {
                particles: self.buffers.reserve_handle(),
                materials: self.buffers.reserve_handle(),
                draw_order: self.buffers.reserve_handle(),
                atlas: atlas.clone(),
            };
            let entity = self.commands.spawn((
                Name::new("Particles"),
                Mesh3d(meshes.add(quads_mesh(wanted[1]))),
                MeshMaterial3d(self.materials.add(material.clone())),
                NoFrustumCulling,
                NotShadowCaster,
            ));
            Batch {
                entity: entity.id(),
                material,
                capacity: wanted,
            }
        });

        let [particle_room, quad_room, emitter_room] = batch.capacity;
        let uploads = [
            (&batch.material.particles, padded(&list.particles, particle_room, 0)),
            (
                &batch.material.draw_order,
                padded(&list.draw_order, quad_room, NO_PARTICLE_BYTE),
            ),
            (&batch.material.materials, padded(&list.materials, emitter_room / 16, 0)),
        ];
        for (handle, buffer) in uploads {
            self.buffers
                .insert(handle, buffer)
                .expect("the batch keeps its handles alive");
        }
    }

    /// Packs the atlas again if the scene has an image that is new to it.
    fn update_atlas(&mut self, settings: &Settings) {
        let has_all = |(list, _): &(ParticleList, _)| settings.textures().all(|image| list.atlas.find(image).is_some());
        if self.list.as_ref().is_some_and(has_all) {
            return;
        }

        let (atlas, texture) = pack_atlas(settings.textures().cloned().collect());
        for warning in settings
            .textures()
            .filter_map(|image| atlas.find(image)?.as_ref().err())
        {
            warn!("{warning}");
        }
        *self.list = Some((ParticleList::new(atlas), self.images.add(texture)));
    }

    fn despawn(&mut self) {
        if let Some(batch) = self.batch.take() {
            self.commands.entity(batch.entity).try_despawn();
        }
    }
}

/// A buffer with room for so many items. The bytes after the last item are all `filler`.
fn padded<T: Pod>(items: &[T], capacity: usize, filler: u8) -> ShaderBuffer {
    let size = capacity * size_of::<T>();
    let mut bytes = Vec::with_capacity(size);
    bytes.extend_from_slice(bytemuck::cast_slice(items));
    bytes.resize(size, filler);

    let mut buffer = ShaderBuffer::with_size(size, RenderAssetUsages::RENDER_WORLD);
    buffer.data = Some(bytes);
    buffer
}
