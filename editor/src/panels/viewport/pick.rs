//! What is under the pointer.

use feelwright_params::ParamPath;
use feelwright_runtime::animation::Poser;
use feelwright_runtime::{CharacterView, Frame};
use glam::{Affine3A, Vec3};

/// The nearest thing along a ray, which is an origin and a unit direction.
pub fn pick(frame: &Frame, blend: f32, ray @ [origin, direction]: [Vec3; 2]) -> Option<ParamPath> {
    let bodies = frame.bodies().filter_map(|body| {
        let distance = body.blueprint.ray_distance(body.status.pose_at(blend), origin.into(), direction.into())?;
        Some((distance, ["bodies", body.name]))
    });
    let characters = frame.characters().filter_map(|it| Some((character(&it, blend, ray)?, ["characters", it.name])));
    // A particle stands for the effect that is nearest to it. One that can hardly be seen is clicked through.
    let sprites = frame.sprites().iter().filter(|it| it.color[3] > 0.1).map(|it| (it.position, it.size * 0.4));
    let effects =
        sprites.chain(frame.effects().map(|effect| (effect.position, 0.15))).filter_map(|(position, radius)| {
            let position = Vec3::from(position);
            let along = (position - origin).dot(direction);
            (along > 0.0 && position.distance(origin + direction * along) < radius).then_some(())?;
            let away = |at: [f32; 3]| position.distance(at.into());
            Some((
                along,
                ["effects", frame.effects().min_by(|a, b| away(a.position).total_cmp(&away(b.position)))?.name],
            ))
        });
    bodies.chain(characters).chain(effects).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, path)| ParamPath::new(path))
}

/// How far along the ray the box around a posed character begins.
fn character(character: &CharacterView, blend: f32, [origin, direction]: [Vec3; 2]) -> Option<f32> {
    let bounds = character.model.bounds(character.animator.joints(blend, &mut Poser::default()), |_| true)?;
    let back = Affine3A::from_cols_array_2d(&character.placement()).inverse();
    let [one, other] =
        bounds.map(|corner| (Vec3::from(corner) - back.transform_point3(origin)) / back.transform_vector3(direction));
    Some(one.min(other).max_element()).filter(|enter| (0.0..=one.max(other).min_element()).contains(enter))
}
