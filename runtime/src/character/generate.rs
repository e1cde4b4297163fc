//! Fitting a ragdoll to a model's skin.

use feelwright_animation::{JointId, Skin};
use feelwright_math::{Quat, Vec3, cbrt};
use feelwright_params::{Named, Span};

use crate::model::Model;
use crate::{Character, Limb, LimbJoint};

/// A bone whose flesh is smaller than this share of the skeleton rides on its parent, as fingers and toes do.
const SMALLEST: f32 = 0.115;
/// Of a figure 1.8 m long, in kilograms.
const WEIGHT: f32 = 70.0;

impl Character {
    /// Limbs for its ragdoll, fitted to its model at its scale. A model with no mesh has none.
    #[doc(hidden)]
    pub fn fit_limbs(&self, model: &Model) -> Named<Limb> {
        let (skeleton, mut flesh) = (model.rig().skeleton(), flesh(model, self.scale));
        let origins: Vec<_> = skeleton
            .rest_matrices()
            .iter()
            .map(|it| Vec3::from(it[3]) * self.scale)
            .collect();
        let whole = extent(flesh.iter().flatten().copied());
        let bones = extent(
            origins
                .iter()
                .zip(&flesh)
                .filter(|(_, own)| !own.is_empty())
                .map(|(at, _)| *at),
        );
        let size = bones.max(0.6 * whole);
        for joint in skeleton.joints().rev() {
            let mut above = std::iter::successors(skeleton.parent(joint), |it| skeleton.parent(*it));
            let Some(parent) = above.find(|it| !flesh[it.index()].is_empty()) else {
                continue;
            };
            let is_called =
                |joint, words: &[&str]| words.iter().any(|it| skeleton.name(joint).to_lowercase().contains(it));
            // Some rigs call the collarbone a shoulder, and some the upper arm.
            let holds_arm = || {
                skeleton.joints().any(|it| {
                    skeleton.parent(it) == Some(joint) && is_called(it, &["arm"]) && !is_called(it, &["fore", "lower"])
                })
            };
            let is_link =
                is_called(joint, &["clavicle", "neck", "collar"]) || is_called(joint, &["shoulder"]) && holds_arm();
            let is_small =
                extent(flesh[joint.index()].iter().copied()) < size * SMALLEST * if is_link { 1.8 } else { 1.0 };
            // A limb is found again by its name.
            if is_small || skeleton.find(skeleton.name(joint)) != Ok(joint) {
                let own = std::mem::take(&mut flesh[joint.index()]);
                flesh[parent.index()].extend(own);
            }
        }
        let ahead = Quat::from_degrees([0.0, -self.forward.correction(), 0.0]).rotate(Vec3::Z);
        let limb = |joint: JointId| {
            let (own, origin) = (&flesh[joint.index()], origins[joint.index()]);
            let ([start, end], radius) = capsule(own, size * 0.015)?;
            let child = skeleton
                .joints()
                .filter(|it| skeleton.parent(*it) == Some(joint))
                .map(|it| origins[it.index()] - origin);
            let middle = (start + end) * 0.5 - origin;
            let along = child
                .filter_map(Vec3::normalized)
                .find(|it| it.dot(middle) > 0.9 * middle.length());
            let joint_kind = joint_for(
                skeleton.name(joint),
                along.or(middle.normalized()).unwrap_or(Vec3::Y),
                ahead,
            );
            let volume = radius * radius * ((end - start).length() + radius * 4.0 / 3.0);
            let [start, end] = [start, end].map(|it| (it - origin).map(rounded).into());
            // Masses are kept nearer to each other than volumes are, or a big head would drag the rest about.
            let mass = cbrt(volume * volume);
            Some((
                skeleton.name(joint),
                Limb {
                    start,
                    end,
                    radius: rounded(radius).max(0.001),
                    mass,
                    joint: joint_kind,
                },
            ))
        };
        let mut limbs: Vec<_> = skeleton.joints().filter_map(limb).collect();
        let (sum, total) = (
            limbs.iter().map(|(_, it)| it.mass).sum::<f32>(),
            WEIGHT * (whole / 1.8) * (whole / 1.8),
        );
        limbs
            .iter_mut()
            .for_each(|(_, it)| it.mass = ((it.mass / sum).max(0.015) * total * 100.0).ceil() / 100.0);
        limbs.into_iter().collect()
    }
}

fn rounded(value: f32) -> f32 {
    (value * 1e3).round() / 1e3 + 0.0
}

/// By joint: the vertices that follow it most, at rest. Weapons and other rigid meshes count only if there is no skin.
fn flesh(model: &Model, scale: f32) -> Vec<Vec<Vec3>> {
    let rest = model.rig().skeleton().rest_matrices();
    let (palette, joints): (Vec<_>, Vec<_>) = (model.skin().palette(&rest).collect(), model.skin().joints().collect());
    let (mut flesh, has_skin) = (vec![Vec::new(); rest.len()], model.meshes().iter().any(|it| it.skinned));
    for vertex in model
        .meshes()
        .iter()
        .filter(|it| it.skinned == has_skin)
        .flat_map(|it| &it.vertices)
    {
        let influences = || {
            vertex
                .joints
                .into_iter()
                .map(u32::from)
                .zip(vertex.weights)
                .filter(|it| it.1 > 0.0)
        };
        let Some((strongest, _)) = influences().max_by(|one, other| one.1.total_cmp(&other.1)) else {
            continue;
        };
        let point = Vec3::from(Skin::point(&palette, influences(), vertex.position)) * scale;
        flesh[joints[strongest as usize].index()].extend(Some(point).filter(|it| it.is_finite()));
    }
    flesh
}

/// The longest side of the box around some points.
fn extent(points: impl Iterator<Item = Vec3> + Clone) -> f32 {
    let sides = points
        .clone()
        .reduce(Vec3::max)
        .zip(points.reduce(Vec3::min))
        .map_or(Vec3::ZERO, |(high, low)| high - low);
    sides.x.max(sides.y).max(sides.z)
}

/// The ends and the radius of a capsule along the way in which some points spread most.
fn capsule(points: &[Vec3], thinnest: f32) -> Option<([Vec3; 2], f32)> {
    let mean = points.iter().copied().reduce(|sum, it| sum + it)? * (1.0 / points.len() as f32);
    let spread = |axis: Vec3, _| {
        points
            .iter()
            .fold(Vec3::ZERO, |sum, it| sum + (*it - mean) * (*it - mean).dot(axis))
            .normalized()
            .unwrap_or(axis)
    };
    let axis = (0..24).fold(Vec3::from([0.48, 0.8, 0.36]), spread);
    let span = |way: Vec3| {
        let mut along: Vec<_> = points.iter().map(|it| (*it - mean).dot(way)).collect();
        along.sort_by(f32::total_cmp);
        [along[along.len() / 50], along[along.len() - 1 - along.len() / 50]]
    };
    let across = [axis.perpendicular(), axis.cross(axis.perpendicular())];
    let centre = across
        .iter()
        .fold(mean, |centre, way| centre + *way * span(*way).iter().sum::<f32>() * 0.5);
    let radius = (across.iter().map(|way| span(*way)[1] - span(*way)[0]).sum::<f32>() / 4.0).max(thinnest);
    let [low, high] = span(axis);
    let half = ((high - low) / 2.0 - radius * 0.8).max(0.0);
    Some((
        [-half, half].map(|it| centre + axis * (low.midpoint(high) + it)),
        radius,
    ))
}

/// Guessed from a bone's name. Knees bend back and elbows forward.
fn joint_for(name: &str, along: Vec3, ahead: Vec3) -> LimbJoint {
    let name: String = name
        .to_lowercase()
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .collect();
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    let is_knee = has(&["knee", "calf", "shin", "lowerleg", "leglower", "leg02"])
        || name.ends_with("leftleg")
        || name.ends_with("rightleg");
    let bend = if is_knee {
        Some(-ahead)
    } else {
        has(&["elbow", "forearm", "lowerarm", "armlower"]).then_some(ahead)
    };
    if let Some(axis) = bend.and_then(|bend| along.cross(bend).normalized()) {
        return LimbJoint::Hinge {
            axis: axis.map(rounded).into(),
            limit: Span(-5.0, 130.0),
        };
    }
    let (swing, twist) = match () {
        () if has(&["spine", "chest", "torso", "waist"]) => (20.0, 15.0),
        () if has(&["head", "neck"]) => (40.0, 40.0),
        () if has(&["foot", "ankle", "hand", "wrist"]) => (30.0, 15.0),
        () if has(&["arm", "shoulder"]) => (85.0, 45.0),
        () if has(&["leg", "thigh"]) => (55.0, 25.0),
        () => (35.0, 20.0),
    };
    LimbJoint::Ball {
        axis: along.map(rounded).into(),
        swing,
        twist,
    }
}
