//! Finding what is under the pointer, by casting a ray into a frame.

use feelwright_params::ParamPath;
use feelwright_runtime::animation::PoseScratch;
use feelwright_runtime::{BodyView, CharacterView, Frame, Origin};
use glam::{Affine3A, Vec3};

use super::projection::Ray;
use crate::document::ItemKind;
use crate::ui::DropPoint;

/// How far a ray reaches for bodies and for the ground, in metres.
const MAX_DISTANCE: f32 = 2000.0;

// These three were chosen by trial.

/// A particle that is no more opaque than this can hardly be seen, and is clicked through.
const MIN_PARTICLE_ALPHA: f32 = 0.1;
/// A particle is hit within this share of its size from its centre.
const PARTICLE_RADIUS_SHARE: f32 = 0.4;
/// An effect's origin is hit within this many metres, so that an effect with no particles can be clicked.
const EFFECT_RADIUS: f32 = 0.15;

/// Something that a ray can hit.
pub enum Picked<'a> {
    Body(BodyView<'a>),
    /// The scene's character of this name, or a copy of it.
    Character(&'a str),
    /// The effect that has this name.
    Effect(&'a str),
}

impl Picked<'_> {
    /// The item to select for it. A body that a command spawned is not in the scene, and selects the scene itself.
    pub fn path(&self, frame: &Frame) -> ParamPath {
        match self {
            Self::Body(body) => body_path(frame, body).unwrap_or_default(),
            Self::Character(name) => ItemKind::Character.path(name),
            Self::Effect(name) => ItemKind::Effect.path(name),
        }
    }
}

/// The item of the scene that a body comes from.
fn body_path(frame: &Frame, body: &BodyView) -> Option<ParamPath> {
    match body.origin {
        Origin::Authored => Some(ItemKind::Body.path(body.name)),
        Origin::Heap(index) => {
            let (name, _) = frame.settings().scene().heaps.at(index)?;
            Some(ItemKind::Heap.path(name))
        }
        Origin::Spawned => None,
        // `Origin` is non-exhaustive.
        _ => None,
    }
}

pub struct Hit<'a> {
    /// How far along the ray it is, in metres.
    pub distance: f32,
    pub picked: Picked<'a>,
}

impl<'a> Hit<'a> {
    fn new(distance: f32, picked: Picked<'a>) -> Self {
        Self { distance, picked }
    }
}

/// The nearest body, character or effect along a ray. `blend` is the interpolation factor that the frame is drawn at.
pub fn pick(frame: &Frame, blend: f32, ray: Ray) -> Option<Hit<'_>> {
    let bodies = frame
        .bodies()
        .filter_map(|body| Some(Hit::new(distance_to_body(&body, blend, ray)?, Picked::Body(body))));

    let characters = frame.characters().filter_map(|character| {
        let distance = distance_to_character(&character, blend, ray)?;
        Some(Hit::new(distance, Picked::Character(character.like)))
    });

    // An effect is hit at any of its particles, or at its origin.
    let particles = frame.streams().flat_map(|emitter| {
        let visible = emitter
            .sprites
            .iter()
            .filter(|sprite| sprite.color[3] > MIN_PARTICLE_ALPHA);
        visible.filter_map(move |sprite| {
            let distance = distance_to_disc(sprite.position.into(), sprite.size * PARTICLE_RADIUS_SHARE, ray)?;
            Some(Hit::new(distance, Picked::Effect(emitter.effect)))
        })
    });
    let effect_origins = frame.effects().filter_map(|effect| {
        let distance = distance_to_disc(effect.position.into(), EFFECT_RADIUS, ray)?;
        Some(Hit::new(distance, Picked::Effect(effect.name)))
    });

    let hits = bodies.chain(characters).chain(particles).chain(effect_origins);
    hits.min_by(|first, second| first.distance.total_cmp(&second.distance))
}

/// A sensor is clicked through, and so is a body that the ray starts in.
pub fn distance_to_body(body: &BodyView, blend: f32, ray: Ray) -> Option<f32> {
    if body.blueprint.body().sensor {
        return None;
    }

    let pose = body.status.pose_at(blend);
    let reach = ray.direction * MAX_DISTANCE;
    let distance = body.blueprint.ray_distance(pose, ray.origin.into(), reach.into())?;
    (distance > 0.0).then_some(distance)
}

/// How far along a ray the box around a posed character begins.
fn distance_to_character(character: &CharacterView, blend: f32, ray: Ray) -> Option<f32> {
    let mut scratch = PoseScratch::default();
    let corners = character.model.bounds(character.joints(blend, &mut scratch), |mesh| {
        !character.is_hidden(&mesh.name)
    })?;

    // The box is aligned with the model's axes. The direction is not normalised there, so distances stay in metres.
    let world_to_model = Affine3A::from_cols_array_2d(&character.placement(blend)).inverse();
    let origin = world_to_model.transform_point3(ray.origin);
    let direction = world_to_model.transform_vector3(ray.direction);

    // By the slab test, the ray is in the box from its last entry into a pair of faces to its first exit from one.
    let [to_min, to_max] = corners.map(|corner| (Vec3::from(corner) - origin) / direction);
    let entry = to_min.min(to_max).max_element();
    let exit = to_min.max(to_max).min_element();
    (0.0..=exit).contains(&entry).then_some(entry)
}

/// How far along a ray it meets a disc that faces it.
fn distance_to_disc(center: Vec3, radius: f32, ray: Ray) -> Option<f32> {
    let distance = (center - ray.origin).dot(ray.direction);
    let is_hit = distance > 0.0 && center.distance(ray.point_at(distance)) < radius;
    is_hit.then_some(distance)
}

/// Where a dropped file lands: on a body if that is what a ray hits first, or else on the plane at height zero.
pub fn drop_point(frame: &Frame, ray: Ray) -> Option<DropPoint> {
    if let Some(hit) = pick(frame, 1.0, ray)
        && let Picked::Body(body) = hit.picked
    {
        return Some(DropPoint {
            position: ray.point_at(hit.distance),
            body: Some(body.name.to_owned()),
        });
    }

    let ground_distance = -ray.origin.y / ray.direction.y;
    if !(0.0..MAX_DISTANCE).contains(&ground_distance) {
        return None;
    }
    Some(DropPoint {
        position: ray.point_at(ground_distance),
        body: None,
    })
}
