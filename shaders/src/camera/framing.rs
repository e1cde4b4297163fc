//! Places a camera so that a scene's contents fill the picture.
//!
//! The constants here only affect how a scene is first shown, and were chosen by trial.

use feelwright_runtime::particles::{Bounce, CollisionResponse, Effect, Instance, Mount};
use feelwright_runtime::physics::BodyKind;
use feelwright_runtime::{BodyView, EffectView, Frame};
use glam::{Affine3A, Vec3};

use super::Camera;

/// A static body whose diagonal is longer than this is the ground, and a body that has moved further than this has
/// left the scene. In metres.
const SCENE_EXTENT: f32 = 40.0;
/// The height assumed for a crowd's figures, and for a character that has no mesh, in metres.
const FIGURE_HEIGHT: f32 = 1.8;
/// The picture shows this many times the size of the box that is fitted to it.
const FIT_MARGIN: f32 = 1.05;
/// The closest that fitting brings the eye to the target, in metres.
const MIN_FIT_DISTANCE: f32 = 0.1;

/// An effect's bounds are estimated from a trial run with at most this many particles in each emitter.
const TRIAL_PARTICLE_CAP: u32 = 100;
/// The number of steps in the trial run.
const TRIAL_STEPS: u32 = 40;
/// The length of each step of the trial run.
const TRIAL_STEP_SECONDS: f32 = 0.1;
/// A particle that is no more opaque than this is left out of its effect's bounds.
const MIN_VISIBLE_OPACITY: f32 = 0.1;
/// How far a particle counts as reaching from its centre, as a share of its width.
const VISIBLE_RADIUS_SHARE: f32 = 0.3;
/// One point in this many is dropped as an outlier, at each end of each axis.
const POINTS_PER_OUTLIER: usize = 100;
/// The least room that is kept around an effect's origin, in metres.
const EFFECT_MARGIN: f32 = 0.2;

impl Camera {
    /// Returns a camera that shows all that moves in a frame, in a picture `aspect` times as wide as it is high.
    pub fn framing(frame: &Frame, aspect: f32) -> Self {
        let mut camera = Self::default();
        if is_planar(frame) {
            camera.use_side_view();
        }

        let mut points = points_of_interest(frame);
        points.retain(|point| point.is_finite());
        let min = points.iter().copied().reduce(Vec3::min);
        let max = points.iter().copied().reduce(Vec3::max);
        if let (Some(min), Some(max)) = (min, max) {
            camera.fit([min.into(), max.into()], aspect);
        }
        camera
    }

    /// Moves the camera, without turning it, so that a box given by its lowest and highest corner fills the picture.
    pub fn fit(&mut self, bounds: [[f32; 3]; 2], aspect: f32) {
        let centre = (Vec3::from(bounds[0]) + Vec3::from(bounds[1])) * 0.5;

        // A corner at (x, y, z) in view space shows once (distance - z) · tan(fov / 2) ≥ max(|x| / aspect, |y|).
        let mut distance = MIN_FIT_DISTANCE;
        for corner_bits in 0..8 {
            let corner = Vec3::from(std::array::from_fn(|axis| bounds[corner_bits >> axis & 1][axis]));
            let in_view = self.rotation().inverse() * (corner - centre);
            let half_height = (in_view.x.abs() / aspect).max(in_view.y.abs()) * FIT_MARGIN;
            distance = distance.max(in_view.z + half_height / self.tan_half_height());
        }

        self.distance = distance;
        self.target = centre.into();
    }
}

/// Returns whether a frame has dynamic bodies, and all of them are held to a plane.
fn is_planar(frame: &Frame) -> bool {
    let mut dynamic_bodies = frame
        .bodies()
        .filter(|body| body.blueprint.body().kind == BodyKind::Dynamic)
        .peekable();
    dynamic_bodies.peek().is_some() && dynamic_bodies.all(|body| body.blueprint.body().planar)
}

/// Returns the points that the picture should contain.
fn points_of_interest(frame: &Frame) -> Vec<Vec3> {
    let mut points = Vec::new();

    // Each body brings the spot on the ground below it, so that a fall stays in the picture.
    for body in frame.bodies().filter(|body| !is_ground(body) && !has_left_scene(body)) {
        let [x, _, z] = body.status.pose.position;
        points.extend(body_bounds(&body));
        points.push(Vec3::new(x, 0.0, z));
    }

    for character in frame.characters() {
        let world_from_model = Affine3A::from_cols_array_2d(&character.placement(1.0));
        let bounds = character
            .model
            .rest_bounds()
            .unwrap_or([[-0.5, 0.0, -0.5], [0.5, FIGURE_HEIGHT, 0.5]]);
        points.extend(bounds.map(|corner| world_from_model.transform_point3(corner.into())));
    }

    for (_, crowd) in frame.settings().crowds() {
        for figure in &crowd.extras {
            let feet = Vec3::from(figure.placement[3]);
            points.extend([feet, feet + Vec3::Y * FIGURE_HEIGHT]);
        }
    }

    for (effect, authored) in frame.effects().zip(frame.settings().scene().effects.values()) {
        points.extend(estimate_effect_bounds(authored, &effect));
    }

    // With nothing else to look at, the ground and the bodies that have left will do.
    if points.is_empty() {
        points.extend(frame.bodies().flat_map(|body| body_bounds(&body)));
    }

    points.extend(frame.joints().iter().flat_map(|joint| joint.anchors.map(Vec3::from)));
    points
}

fn body_bounds(body: &BodyView) -> [Vec3; 2] {
    body.blueprint.bounds(body.status.pose).map(Vec3::from)
}

fn is_ground(body: &BodyView) -> bool {
    if body.blueprint.body().kind != BodyKind::Static {
        return false;
    }
    let [min, max] = body_bounds(body);
    min.distance(max) > SCENE_EXTENT
}

fn has_left_scene(body: &BodyView) -> bool {
    let start = Vec3::from(body.blueprint.body().position);
    Vec3::from(body.status.pose.position).distance(start) > SCENE_EXTENT
}

/// Returns the lowest and the highest corner of a box around most of the places that an effect's particles reach.
fn estimate_effect_bounds(authored: &Effect, effect: &EffectView) -> [Vec3; 2] {
    let origin = Vec3::from(effect.position);
    let mut points = sample_particle_positions(authored, effect);

    // Whatever carries a mounted effect may swing it round, at the radius of its offset.
    let margin = if authored.mount == Mount::World {
        EFFECT_MARGIN
    } else {
        Vec3::from(authored.position).length() + EFFECT_MARGIN
    };

    // Take percentiles on each axis, so that a few stray particles do not make the rest look small.
    let outliers = points.len() / POINTS_PER_OUTLIER;
    let mut min = Vec3::ZERO;
    let mut max = Vec3::ZERO;
    for axis in 0..3 {
        points.sort_by(|first, second| first[axis].total_cmp(&second[axis]));
        min[axis] = points[outliers][axis].min(origin[axis] - margin);
        max[axis] = points[points.len() - 1 - outliers][axis].max(origin[axis] + margin);
    }

    // What is under the ground cannot be seen, unless the effect itself is down there.
    min.y = min.y.max(origin.y.min(0.0));
    [min, max]
}

/// Runs a thinned copy of an effect, and returns its origin and the places where its particles were visible.
fn sample_particle_positions(authored: &Effect, effect: &EffectView) -> Vec<Vec3> {
    let thinned_emitters = authored.emitters.iter().map(|(name, emitter)| {
        let mut emitter = emitter.clone();
        emitter.cap = emitter.cap.min(TRIAL_PARTICLE_CAP);

        // The trial has no scene to collide with, so the ground stands in for it.
        if let Some(collision) = emitter.collision.scene() {
            emitter.bounce = Bounce::Plane {
                normal: [0.0, 1.0, 0.0],
                height: effect.position[1].min(0.0),
                restitution: collision.restitution,
                friction: collision.friction,
                kills: collision.response != CollisionResponse::Bounce,
            };
        }
        (name, emitter)
    });
    let mut thinned = authored.clone();
    thinned.emitters = thinned_emitters.collect();

    let mut instance = Instance::new(&thinned);
    instance.jump_to(effect.position, effect.rotation);
    instance.restart(0, 1.0);

    let mut points = vec![Vec3::from(effect.position)];
    for _ in 0..TRIAL_STEPS {
        instance.step(TRIAL_STEP_SECONDS);
        for sprite in instance
            .sprites()
            .filter(|sprite| sprite.color[3] > MIN_VISIBLE_OPACITY)
        {
            let centre = Vec3::from(sprite.position);
            let radius = sprite.size * VISIBLE_RADIUS_SHARE;
            points.extend([centre - radius, centre + radius]);
        }
    }
    points
}
