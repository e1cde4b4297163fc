//! What is under the pointer.

use feelwright_params::ParamPath;
use feelwright_runtime::animation::Poser;
use feelwright_runtime::{BodyView, CharacterView, Frame, Origin};
use glam::{Affine3A, Vec3};

use crate::document::ItemKind;
use crate::ui::{DropPoint, PanelContext};

/// In metres.
const FURTHEST: f32 = 2000.0;

pub enum Picked<'a> {
    Body(BodyView<'a>),
    Character(&'a str),
    Effect(&'a str),
}

impl Picked<'_> {
    /// What to select for it. A body that a command added has nothing in the scene.
    pub fn path(&self, frame: &Frame) -> ParamPath {
        match self {
            Self::Body(body) => match body.origin {
                Origin::Authored => ParamPath::new(["bodies", body.name]),
                Origin::Heap(place) => ParamPath::new(
                    frame
                        .settings()
                        .scene()
                        .heaps
                        .at(place)
                        .iter()
                        .flat_map(|(name, _)| ["heaps", name]),
                ),
                _ => ParamPath::default(),
            },
            Self::Character(name) => ParamPath::new(["characters", name]),
            Self::Effect(name) => ParamPath::new(["effects", name]),
        }
    }
}

/// The nearest thing along a ray, which is an origin and a unit direction, and how far along it is. Sensors are
/// clicked through.
pub fn pick(frame: &Frame, blend: f32, ray @ [origin, direction]: [Vec3; 2]) -> Option<(f32, Picked<'_>)> {
    let bodies = frame
        .bodies()
        .filter(|body| !body.blueprint.body().sensor)
        .filter_map(|body| {
            let distance = body.blueprint.ray_distance(
                body.status.pose_at(blend),
                origin.into(),
                (direction * FURTHEST).into(),
            )?;
            (distance > 0.0).then_some((distance, Picked::Body(body)))
        });
    let characters = frame
        .characters()
        .filter_map(|it| Some((character(&it, blend, ray)?, Picked::Character(it.name))));
    // A particle that can hardly be seen is clicked through.
    let sprites = frame.streams().flat_map(|stream| {
        stream
            .sprites
            .iter()
            .filter(|it| it.color[3] > 0.1)
            .map(move |it| (stream.effect, it.position, it.size * 0.4))
    });
    let effects = sprites
        .chain(frame.effects().map(|it| (it.name, it.position, 0.15)))
        .filter_map(|(effect, position, radius)| {
            let along = (Vec3::from(position) - origin).dot(direction);
            (along > 0.0 && Vec3::from(position).distance(origin + direction * along) < radius)
                .then_some((along, Picked::Effect(effect)))
        });
    bodies
        .chain(characters)
        .chain(effects)
        .min_by(|a, b| a.0.total_cmp(&b.0))
}

/// How far along the ray the box around a posed character begins.
fn character(character: &CharacterView, blend: f32, [origin, direction]: [Vec3; 2]) -> Option<f32> {
    let bounds = character
        .model
        .bounds(character.joints(blend, &mut Poser::default()), |_| true)?;
    let back = Affine3A::from_cols_array_2d(&character.placement(blend)).inverse();
    let [one, other] =
        bounds.map(|corner| (Vec3::from(corner) - back.transform_point3(origin)) / back.transform_vector3(direction));
    Some(one.min(other).max_element()).filter(|enter| (0.0..=one.max(other).min_element()).contains(enter))
}

/// Where a ray meets a body, or else the ground.
pub fn spot(frame: &Frame, ray @ [origin, direction]: [Vec3; 2]) -> Option<DropPoint> {
    match pick(frame, 1.0, ray) {
        Some((distance, Picked::Body(body))) => Some(DropPoint {
            position: origin + direction * distance,
            body: Some(body.name.to_owned()),
        }),
        _ => Some(-origin.y / direction.y)
            .filter(|it| (0.0..FURTHEST).contains(it))
            .map(|it| DropPoint {
                position: origin + direction * it,
                body: None,
            }),
    }
}

/// The box around what is selected, as it is now.
pub fn bounds(context: &PanelContext) -> Option<[Vec3; 2]> {
    let (frame, mut corners) = (context.frame(), Vec::<Vec3>::new());
    let is_selected = |list: &str, name: &str| {
        context
            .selection
            .all()
            .any(|it| it.get(..2).is_some_and(|it| it == [list, name]))
    };
    let bodies = frame
        .bodies()
        .filter(|it| context.selection.contains(&Picked::Body(*it).path(frame)) && it.origin != Origin::Spawned);
    corners.extend(
        bodies
            .flat_map(|it| it.blueprint.bounds(it.status.pose))
            .map(Vec3::from),
    );
    for character in frame.characters().filter(|it| is_selected("characters", it.name)) {
        let placement = Affine3A::from_cols_array_2d(&character.placement(1.0));
        corners.extend(
            character
                .model
                .rest_bounds()
                .into_iter()
                .flatten()
                .map(|it| placement.transform_point3(it.into())),
        );
    }
    corners.extend(
        frame
            .effects()
            .filter(|it| is_selected("effects", it.name))
            .flat_map(|it| [-0.5, 1.0].map(|by| Vec3::from(it.position) + by)),
    );
    corners.extend(
        frame
            .streams()
            .filter(|it| is_selected("effects", it.effect))
            .flat_map(|it| it.sprites)
            .map(|it| Vec3::from(it.position)),
    );
    corners.extend(
        context
            .selected(ItemKind::Joint)
            .and_then(|it| frame.joint(it))
            .into_iter()
            .flat_map(|it| it.anchors.map(Vec3::from)),
    );
    corners.retain(|it| it.is_finite());
    Some([
        corners.iter().copied().reduce(Vec3::min)?,
        corners.iter().copied().reduce(Vec3::max)?,
    ])
}
