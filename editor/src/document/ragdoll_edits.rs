//! The edits that change several limbs of a ragdoll together: fitting, scaling the mass, and mirroring.

use feelwright_params::{Param, ParamPath};
use feelwright_runtime::{Limb, LimbJoint, Ragdoll};
use glam::Vec3;

use super::mends::Spelling;
use super::{Change, Edit, ItemKind, Project, key};
use crate::util::round_to_digits;

/// The significant digits that a scaled mass keeps. They are enough for a drag to keep the limbs' proportions.
const MASS_DIGITS: usize = 5;

impl Project {
    /// Plans to replace a character's limbs with ones that are fitted to its model.
    pub fn plan_fit_limbs(&self, name: &str) -> Option<Change> {
        let character = self.scene().characters.get(name)?;
        let limbs = character.fit_limbs(self.model(name)?);
        let ragdoll = ragdoll_path(name);
        let set_limbs = Edit::set(ItemKind::Limb.slot_in(&ragdoll), &limbs);
        let mut change = Change::new(format!("Fit the limbs of {name}"), set_limbs);

        // A share that the designer has tuned stays.
        if character.ragdoll.inherit_velocity == Ragdoll::default().inherit_velocity {
            let share = ragdoll.child(key!(Ragdoll.inherit_velocity));
            change.edits.push(Edit::set(share, &Ragdoll::FITTED_INHERIT_VELOCITY));
        }
        Some(change)
    }

    /// Plans to scale the mass of every limb of a character by the same factor.
    pub fn plan_scale_mass(&self, name: &str, factor: f32) -> Option<Change> {
        let limbs = &self.scene().characters.get(name)?.ragdoll.limbs;
        let scale = |(bone, limb): (&str, &Limb)| {
            let mass = ItemKind::Limb.path_in(&ragdoll_path(name), bone).child(key!(Limb.mass));
            Edit::set(mass, &round_to_digits(limb.mass * factor, MASS_DIGITS))
        };
        Some(Change {
            label: format!("Total mass of {name}"),
            edits: limbs.iter().map(scale).collect(),
        })
    }

    /// The limb on the other side of the body from this one, going by the names of their bones.
    pub fn opposite_limb(&self, limb: &ParamPath) -> Option<ParamPath> {
        let character = self.scene().characters.get(ItemKind::Character.name_in(limb)?)?;
        let spelling = Spelling::new(limb.name());
        let mut bones = character.ragdoll.limbs.names();
        let opposite = bones.find(|bone| Spelling::new(bone).is_opposite_of(&spelling))?;
        Some(limb.parent().child(opposite))
    }

    /// Adds to a change the mirror image of what it does to each limb, unless it sets the opposite limb too.
    pub fn with_mirrored_limbs(&self, mut change: Change) -> Change {
        let items = change.items_set();
        let mut mirrored = Vec::new();
        for limb in items.iter().filter(|item| ItemKind::at(item) == ItemKind::Limb) {
            if let Some(opposite) = self.opposite_limb(limb).filter(|opposite| !items.contains(opposite)) {
                mirrored.extend(self.mirror_edits(limb, &opposite, &change).unwrap_or_default());
            }
        }
        change.edits.extend(mirrored);
        change
    }

    /// The edits that give the opposite limb the mirror image of each field that a change alters. Its other fields may
    /// differ on purpose, and stay.
    fn mirror_edits(&self, limb: &ParamPath, opposite: &ParamPath, change: &Change) -> Option<Vec<Edit>> {
        let before = self.value(limb)?;
        let after: Limb = self.value_after(limb, change)?;
        let image = mirror_image(&after, self.sideways_axis(limb, opposite)?).to_value();

        let mut edits = Vec::new();
        for (field, value) in after.to_value().into_fields() {
            if before.child(field) != Some(&value) {
                edits.push(Edit::Set(opposite.child(field), image.child(field)?.clone()));
            }
        }
        Some(edits)
    }

    /// The index of the model's axis along which two limbs' bones are furthest apart in the rest pose.
    fn sideways_axis(&self, limb: &ParamPath, opposite: &ParamPath) -> Option<usize> {
        let skeleton = self.model(ItemKind::Character.name_in(limb)?)?.rig().skeleton();
        let rest_pose = skeleton.rest_matrices();
        let origin = |limb: &ParamPath| {
            let [.., translation] = rest_pose[skeleton.find(limb.name()).ok()?.index()];
            Some(Vec3::from(translation))
        };
        Some((origin(limb)? - origin(opposite)?).abs().max_position())
    }
}

fn ragdoll_path(character: &str) -> ParamPath {
    ItemKind::Ragdoll.slot_in(&ItemKind::Character.path(character))
}

/// A limb, reflected along one of the model's axes.
fn mirror_image(limb: &Limb, sideways: usize) -> Limb {
    // Subtracting from zero never gives -0, which would be written in the file.
    let negate = |coordinate: f32| 0.0 - coordinate;
    let reflect = |vector: &mut [f32; 3]| vector[sideways] = negate(vector[sideways]);

    let mut image = limb.clone();
    reflect(&mut image.start);
    reflect(&mut image.end);
    match &mut image.joint {
        LimbJoint::Ball { axis, .. } => reflect(axis),
        // A mirror reverses the sense of a turn. Reversing the axis as well lets the hinge keep its limits.
        LimbJoint::Hinge { axis, .. } => {
            reflect(axis);
            *axis = axis.map(negate);
        }
        // `LimbJoint` is non-exhaustive. A joint that is not listed above is copied as it is.
        _ => {}
    }
    image
}
