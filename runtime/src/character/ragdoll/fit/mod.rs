//! Fitting a ragdoll to a model's skin.
//!
//! 1. Each vertex goes to the joint that weighs on it most.
//! 2. A joint with too little skin gives its vertices to the one above it.
//! 3. Each joint that still has vertices becomes a limb, with a capsule round them and a joint guessed from its
//!    humanoid role, or else from its name.
//! 4. The mass of the whole figure is shared out between the limbs.
//!
//! Every threshold here is chosen by trial.

mod capsule;
mod joint_guess;

use feelwright_animation::{BodyPart, Humanoid, JointId, Skeleton, Skin};
use feelwright_math::{Quat, Vec3, cbrt};
use feelwright_params::Named;

use self::capsule::fit_capsule;
use self::joint_guess::{guess_joint, is_connecting_bone, is_long_bone};
use super::settings::{Limb, Ragdoll};
use crate::character::settings::Character;
use crate::model::Model;

/// A joint whose skin spans less than this share of the skeleton rides on its parent, as fingers and toes do.
const MIN_LIMB_SHARE: f32 = 0.115;

/// A neck or a collarbone must be this many times larger than that to become a limb.
const CONNECTING_BONE_FACTOR: f32 = 1.8;

/// The most twist bones that hang from one another along a limb.
const MAX_TWIST_BONES: usize = 4;

/// The skeleton counts as at least this share of the skin's size, for a model with few bones or bunched ones.
const MIN_SKELETON_SHARE: f32 = 0.6;

/// The least radius of a capsule, as a share of the skeleton's size.
const MIN_RADIUS_SHARE: f32 = 0.015;

/// A child joint gives a limb its direction if it is within this cosine, about 26°, of the way to the capsule.
const ALIGNED_CHILD_COSINE: f32 = 0.9;

/// The mass in kilograms of a figure of the reference height. Others go by the square of their height.
const REFERENCE_MASS: f32 = 70.0;

/// The height in metres of the figure that has the reference mass.
const REFERENCE_HEIGHT: f32 = 1.8;

/// The least share of the whole mass that a limb has, since joints between very unequal masses stretch.
const MIN_MASS_SHARE: f32 = 0.015;

impl Ragdoll {
    /// The `inherit_velocity` of a newly fitted ragdoll. A runner's limbs follow through, and its legs stay together.
    #[doc(hidden)]
    pub const FITTED_INHERIT_VELOCITY: f32 = 0.3;
}

impl Character {
    /// Limbs for the character's ragdoll, fitted to its model at its scale. A model with no mesh gives none.
    #[doc(hidden)]
    pub fn fit_limbs(&self, model: &Model) -> Named<Limb> {
        // A correction that names no bone is reported when the character is built.
        let guessed = model.rig().humanoid();
        let corrected = guessed.corrected(model.rig().skeleton(), &self.graph.roles);
        let mut figure = Figure::new(model, corrected.as_ref().unwrap_or(guessed), self.scale);
        let height = figure.skin_size();
        let size = figure.skeleton_size().max(MIN_SKELETON_SHARE * height);
        figure.merge_small_joints(size * MIN_LIMB_SHARE);

        let forward = Quat::from_degrees([0.0, -self.forward.correction(), 0.0]).rotate(Vec3::Z);
        let mut limbs = Vec::new();
        for joint in figure.skeleton.joints() {
            if let Some(limb) = figure.fit_limb(joint, size * MIN_RADIUS_SHARE, forward) {
                limbs.push((figure.skeleton.name(joint), limb));
            }
        }

        // So far the masses are only relative. Scale them to the figure, and round each up to 10 g.
        let relative_total: f32 = limbs.iter().map(|(_, limb)| limb.mass).sum();
        let relative_height = height / REFERENCE_HEIGHT;
        let total_mass = REFERENCE_MASS * relative_height * relative_height;
        for (_, limb) in &mut limbs {
            let share = (limb.mass / relative_total).max(MIN_MASS_SHARE);
            limb.mass = (share * total_mass * 100.0).ceil() / 100.0;
        }

        limbs.into_iter().collect()
    }
}

/// A model in its rest pose, in metres.
struct Figure<'a> {
    skeleton: &'a Skeleton,
    humanoid: &'a Humanoid,
    /// The position of each joint.
    origins: Vec<Vec3>,
    /// For each joint, the vertices that belong to it.
    vertices: Vec<Vec<Vec3>>,
}

impl<'a> Figure<'a> {
    fn new(model: &'a Model, humanoid: &'a Humanoid, scale: f32) -> Self {
        let skeleton = model.rig().skeleton();
        let rest_pose = skeleton.rest_matrices();
        let palette: Vec<_> = model.skin().palette(&rest_pose).collect();
        let palette_joints: Vec<_> = model.skin().joints().collect();

        // Weapons and other rigid meshes count only if there is no skinned mesh.
        let has_skin = model.meshes().iter().any(|mesh| mesh.skinned);
        let meshes = model.meshes().iter().filter(|mesh| mesh.skinned == has_skin);

        let mut vertices = vec![Vec::new(); rest_pose.len()];
        for vertex in meshes.flat_map(|mesh| &mesh.vertices) {
            let influences = vertex.joints.into_iter().map(u32::from).zip(vertex.weights);
            let influences = influences.filter(|(_, weight)| *weight > 0.0);
            let Some((strongest, _)) = influences.clone().max_by(|(_, one), (_, other)| one.total_cmp(other)) else {
                continue;
            };

            let point = Vec3::from(Skin::point(&palette, influences, vertex.position)) * scale;
            if point.is_finite() {
                vertices[palette_joints[strongest as usize].index()].push(point);
            }
        }

        let origins = rest_pose.iter().map(|matrix| Vec3::from(matrix[3]) * scale).collect();
        Self {
            skeleton,
            humanoid,
            origins,
            vertices,
        }
    }

    /// The longest side of the box around all the vertices.
    fn skin_size(&self) -> f32 {
        longest_side(self.vertices.iter().flatten().copied())
    }

    /// The longest side of the box around the joints that have vertices.
    fn skeleton_size(&self) -> f32 {
        let joints = self.origins.iter().zip(&self.vertices);
        longest_side(
            joints
                .filter(|(_, vertices)| !vertices.is_empty())
                .map(|(origin, _)| *origin),
        )
    }

    /// Gives the vertices of each joint that should not be a limb to the nearest joint above it that has any.
    fn merge_small_joints(&mut self, min_limb_size: f32) {
        let skeleton = self.skeleton;

        // Children go first, so that a hand is measured with its fingers.
        for joint in skeleton.joints().rev() {
            let mut ancestors = std::iter::successors(skeleton.parent(joint), |ancestor| skeleton.parent(*ancestor));
            let Some(heir) =
                ancestors.find(|ancestor| self.is_long_bone(*ancestor) || !self.vertices[ancestor.index()].is_empty())
            else {
                continue;
            };

            let factor = if is_connecting_bone(skeleton, joint, self.humanoid.part(joint)) {
                CONNECTING_BONE_FACTOR
            } else {
                1.0
            };
            let is_small = longest_side(self.vertices[joint.index()].iter().copied()) < min_limb_size * factor;

            // A limb is stored under its bone's name, so that name must lead back to this joint.
            let is_found_by_name = skeleton.find(skeleton.name(joint)) == Ok(joint);
            if (is_small && !self.is_long_bone(joint)) || self.is_twist_bone(joint) || !is_found_by_name {
                let vertices = std::mem::take(&mut self.vertices[joint.index()]);
                self.vertices[heir.index()].extend(vertices);
            }
        }
    }

    fn is_long_bone(&self, joint: JointId) -> bool {
        self.humanoid.part(joint).is_some_and(is_long_bone)
    }

    /// Whether a joint only helps one of the long bones to bend its skin: it hangs from that, and has no role.
    fn is_twist_bone(&self, joint: JointId) -> bool {
        let ancestors = std::iter::successors(self.skeleton.parent(joint), |ancestor| self.skeleton.parent(*ancestor));
        let nearest_role = ancestors
            .take(MAX_TWIST_BONES)
            .find_map(|ancestor| self.humanoid.part(ancestor));

        // Where the next part of the limb was not found, this joint may be it.
        let has_next_part = |part| {
            BodyPart::ALL
                .iter()
                .any(|next| next.parent() == Some(part) && self.humanoid.joint(*next).is_some())
        };
        self.humanoid.part(joint).is_none()
            && nearest_role.is_some_and(|part| is_long_bone(part) && has_next_part(part))
    }

    /// The limb round a joint's vertices, if it has any. Its mass is only relative to those of the others.
    fn fit_limb(&self, joint: JointId, min_radius: f32, forward: Vec3) -> Option<Limb> {
        let origin = self.origins[joint.index()];
        let capsule = fit_capsule(&self.vertices[joint.index()], min_radius)?;
        let direction = self.limb_direction(joint, capsule.centre() - origin);

        // Mass goes by volume to the power 2/3. By volume itself, a big head would drag the rest about.
        let volume = capsule.volume_over_pi();
        Some(Limb {
            start: (capsule.start - origin).map(round_to_thousandths).into(),
            end: (capsule.end - origin).map(round_to_thousandths).into(),
            radius: round_to_thousandths(capsule.radius).max(0.001),
            mass: cbrt(volume * volume),
            joint: guess_joint(self.name_to_guess_from(joint), direction, forward),
        })
    }

    /// A bone's role says what it is more surely than its own name.
    fn name_to_guess_from(&self, joint: JointId) -> &str {
        self.humanoid
            .part(joint)
            .map_or(self.skeleton.name(joint), |part| part.name())
    }

    /// The unit vector that a limb points along: towards a child joint that lines up with its capsule, or else
    /// towards the capsule's centre.
    fn limb_direction(&self, joint: JointId, to_centre: Vec3) -> Vec3 {
        let origin = self.origins[joint.index()];
        let children = self
            .skeleton
            .joints()
            .filter(|child| self.skeleton.parent(*child) == Some(joint));
        let to_aligned_child = children
            .filter_map(|child| (self.origins[child.index()] - origin).normalized())
            .find(|direction| direction.dot(to_centre) > ALIGNED_CHILD_COSINE * to_centre.length());
        to_aligned_child.or(to_centre.normalized()).unwrap_or(Vec3::Y)
    }
}

/// Rounds a number so that it reads well in a file. Adding zero turns -0 into 0.
fn round_to_thousandths(value: f32) -> f32 {
    (value * 1e3).round() / 1e3 + 0.0
}

/// The longest side of the axis-aligned box around some points.
fn longest_side(points: impl Iterator<Item = Vec3> + Clone) -> f32 {
    let highest = points.clone().reduce(Vec3::max);
    let lowest = points.reduce(Vec3::min);
    let sides = highest
        .zip(lowest)
        .map_or(Vec3::ZERO, |(highest, lowest)| highest - lowest);
    sides.x.max(sides.y).max(sides.z)
}
