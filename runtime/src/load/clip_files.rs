//! The clips that a graph takes from one other file: carrying them over, and warning of a poor match.

use std::collections::BTreeSet;
use std::sync::Arc;

use feelwright_animation::{BodyPart, Clip, ClipFile, Figure, Humanoid, Retarget, Retargeting, Rig};
use feelwright_params::{Finding, Named, ParamPath};

use crate::model::Model;

/// This many of a file's clips are measured to tell whether it is a poor match.
const MEASURED_CLIPS: usize = 8;

/// A match is poor if the limbs are off by more than this many degrees on average. Chosen by trial.
const MAX_LIMB_ANGLE: f32 = 12.0;

/// A match is poor if planted feet sink or float by more than this share of the leg's length. Chosen by trial.
const MAX_FOOT_LIFT: f32 = 0.15;

/// The parts that a clip cannot do without. A spine, a neck, a collarbone or toes can be missing from either figure.
const MAIN_PARTS: [BodyPart; 8] = [
    BodyPart::LeftUpperArm,
    BodyPart::RightUpperArm,
    BodyPart::LeftForearm,
    BodyPart::RightForearm,
    BodyPart::LeftShin,
    BodyPart::RightShin,
    BodyPart::LeftFoot,
    BodyPart::RightFoot,
];

/// One of a graph's clip files, carried over to the character's model.
#[derive(Debug)]
#[non_exhaustive]
pub struct ImportedClips {
    /// The file that the clips come from.
    pub source: Arc<Model>,
    /// The roles of that file's bones, with the designer's corrections.
    pub humanoid: Humanoid,
    /// The two figures, if both are humanoids.
    pub retargeting: Option<Retargeting>,
    /// The clips as they play on the model, under the names that they have there, and in the file's order.
    pub clips: Named<Clip>,
    /// The file's animated bones that found no match.
    pub(super) unmatched: Vec<String>,
    /// Why the clips will not look as they do in their own file.
    pub warnings: Vec<String>,
}

impl ImportedClips {
    /// The path of a finding starts at the entry.
    pub(super) fn new(
        entry_name: &str,
        entry: &ClipFile,
        source: Arc<Model>,
        rig: &Rig,
        roles: &Humanoid,
    ) -> Result<Self, Finding> {
        let finding_at = |field, message| Finding::new(ParamPath::new([field]), message);
        let original = source.rig();
        if original.clips().is_empty() {
            return Err(finding_at("file", format!("{} has no clips", entry.file.0.display())));
        }

        let humanoid = original.humanoid().corrected(original.skeleton(), &entry.roles);
        let humanoid = humanoid.map_err(|message| finding_at("roles", message))?;
        let retargeting = pair_figures(original, &humanoid, rig, roles);

        let (clips, unmatched) = if entry.retarget == Retarget::Humanoid {
            let retargeting = retargeting
                .as_ref()
                .map_err(|message| finding_at("retarget", message.clone()))?;
            let baked = retargeting.bake(original.clips(), &entry.bones);
            baked.map_err(|message| finding_at("retarget", message))?
        } else {
            let matched = original.clips_for(rig.skeleton(), &entry.bones);
            matched.map_err(|message| finding_at("bones", message))?
        };

        // A file's only clip takes the entry's name. Several clips keep their own names under it.
        let name_of = |name| {
            if clips.len() == 1 {
                entry_name.to_owned()
            } else {
                format!("{entry_name}/{name}")
            }
        };
        let mut imported = Self {
            clips: clips.iter().map(|(name, clip)| (name_of(name), clip.clone())).collect(),
            humanoid,
            retargeting: retargeting.ok(),
            unmatched,
            warnings: Vec::new(),
            source,
        };
        imported.warnings = imported.find_warnings(entry.retarget);
        Ok(imported)
    }

    /// The clip as it is in the file, given the name that it has on the model.
    pub fn original(&self, name: &str) -> Option<&Clip> {
        let (_, clip) = self.source.rig().clips().at(self.clips.position(name)?)?;
        Some(clip)
    }

    fn is_mostly_unmatched(&self) -> bool {
        let matched: BTreeSet<_> = self.clips.values().flat_map(Clip::joints).collect();
        self.unmatched.len() > matched.len()
    }

    fn find_warnings(&self, method: Retarget) -> Vec<String> {
        let mut warnings = Vec::new();
        let are_people =
            |retargeting: &&Retargeting| retargeting.source().is_upright() && retargeting.target().is_upright();
        let Some(retargeting) = self.retargeting.as_ref().filter(are_people) else {
            // Only people can be measured against each other.
            if method == Retarget::Humanoid {
                warnings.push("the file or the model does not stand upright, so the clips will not suit it".to_owned());
            } else if self.is_mostly_unmatched() {
                let count = self.unmatched.len();
                warnings.push(format!(
                    "{count} of its bones match none of the model's, so its clips will move little"
                ));
            }
            return warnings;
        };

        let remedy = if method == Retarget::Humanoid {
            warnings.extend(missing_parts(retargeting));
            "check the roles of the bones"
        } else {
            "set `retarget` to `Humanoid`"
        };

        let pairs = self
            .source
            .rig()
            .clips()
            .values()
            .zip(self.clips.values())
            .take(MEASURED_CLIPS);
        let errors: Vec<_> = pairs
            .map(|(original, result)| retargeting.error(original, result))
            .collect();
        let limb_angle = errors.iter().map(|error| error.limb_angle).fold(0.0, f32::max);
        if limb_angle > MAX_LIMB_ANGLE {
            warnings.push(format!("its limbs are {limb_angle:.0}° off on this model; {remedy}"));
        }

        let lifts = errors.iter().filter_map(|error| error.foot_lift);
        if let Some(lift) = lifts.max_by(|one, other| one.abs().total_cmp(&other.abs()))
            && lift.abs() > MAX_FOOT_LIFT
        {
            let place = if lift < 0.0 { "under" } else { "above" };
            let percent = 100.0 * lift.abs();
            warnings.push(format!(
                "its feet are {place} the floor by {percent:.0}% of this model's legs; {remedy}"
            ));
        }
        warnings
    }
}

fn pair_figures(
    source: &Rig,
    source_roles: &Humanoid,
    target: &Rig,
    target_roles: &Humanoid,
) -> Result<Retargeting, String> {
    let advice = "correct its roles, or retarget by name";
    let source =
        Figure::new(source, source_roles).map_err(|cause| format!("the file is no humanoid, as {cause}; {advice}"))?;
    let target =
        Figure::new(target, target_roles).map_err(|cause| format!("the model is no humanoid, as {cause}; {advice}"))?;
    Ok(Retargeting::new(source, target))
}

/// A warning for each figure that lacks main parts which the other has.
fn missing_parts(retargeting: &Retargeting) -> impl Iterator<Item = String> {
    let [source, target] = [retargeting.source(), retargeting.target()].map(Figure::humanoid);
    [("file", source, target), ("model", target, source)]
        .into_iter()
        .filter_map(|(noun, own, other)| {
            let missing = MAIN_PARTS
                .into_iter()
                .filter(|part| own.joint(*part).is_none() && other.joint(*part).is_some());
            let names: Vec<_> = missing.map(BodyPart::name).collect();
            (!names.is_empty()).then(|| format!("the {noun} has no bone for these parts: {}", names.join(", ")))
        })
}
